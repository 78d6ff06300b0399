// Array lengths that depend on specialisation constants, which only the driver knows.
#include "compiler/specialize/specializer.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace patois::specialize {

using ir::Intrinsic;
using ir::ValueId;

/// None unless the term is arithmetic on integers and specialisation constants.
ValueId Specializer::evaluateLength(ir::Builder& out, TermId id) {
  const Term& term = program[id];
  const ir::TypeId integer = module.types.scalar(Scalar::Int32);
  const ir::TypeId flag = module.types.scalar(Scalar::Bool);
  const auto as = [&](ir::TypeId type, ValueId value) {
    return out.function.typeOf(value) == type ? value : out.intrinsic(type, Intrinsic::Convert, {value});
  };
  if (term.kind == TermKind::Integer)
    return out.integer(Scalar::Int32, term.value);
  if (term.kind == TermKind::Named && isSpecializationConstant(term.decl)) {
    const ir::GlobalId global = globalFor(id);
    const ir::TypeId pointer = module.types.pointer(module.globals[global].type, ir::AddressSpace::Device);
    return as(integer, out.load(out.emit(pointer, ir::Op::GlobalAddress, {}, {global.index})));
  }
  const auto op = static_cast<TermOp>(term.value);
  if (term.kind != TermKind::Operation || op > TermOp::Cast)
    return {};
  auto operands = llvm::map_to_vector(term.args.drop_front(op == TermOp::Cast ? 1 : 0),
                                      [&](TermId operand) { return evaluateLength(out, operand); });
  if (llvm::is_contained(operands, ValueId()))
    return {};
  if (op == TermOp::Cast)
    return operands[0];
  if (op == TermOp::Select)
    return out.intrinsic(integer, Intrinsic::Select, {as(flag, operands[0]), operands[1], operands[2]});
  // By `TermOp`.
  constexpr Intrinsic intrinsics[] = {
      Intrinsic::Add,       Intrinsic::Subtract,   Intrinsic::Multiply,  Intrinsic::Divide,       Intrinsic::Remainder,
      Intrinsic::ShiftLeft, Intrinsic::ShiftRight, Intrinsic::BitAnd,    Intrinsic::BitOr,        Intrinsic::BitXor,
      Intrinsic::Less,      Intrinsic::Greater,    Intrinsic::LessEqual, Intrinsic::GreaterEqual, Intrinsic::Equal,
      Intrinsic::NotEqual,  Intrinsic::And,        Intrinsic::Or};
  const ir::TypeId given = op >= TermOp::And ? flag : integer;
  ValueId result = operands[0];
  for (const ValueId operand : llvm::drop_begin(operands))
    result = as(integer, out.intrinsic(op >= TermOp::Less ? flag : integer, intrinsics[term.value],
                                       {as(given, result), as(given, operand)}));
  return result;
}

bool Specializer::declareLength(TermId term) {
  if (!options.isShader)
    return false;
  for (uint32_t i = 0; i < module.globals.size(); ++i)
    if (module.globals[ir::GlobalId(i)].length == term)
      return true;
  const ir::TypeId integer = module.types.scalar(Scalar::Int32);
  const ir::FunctionId id = module.functions.add({.name = program.print(term), .place = origin, .result = integer});
  ir::Builder out(module.types, module.functions[id]);
  out.block = out.function.body = out.newBlock();
  out.place = origin;
  const ValueId length = evaluateLength(out, term);
  out.append({.op = ir::Op::Return, .operands = {length ? length : out.zero(integer)}});
  if (length)
    module.globals.add({.name = out.function.name,
                        .kind = ir::GlobalKind::Static,
                        .type = integer,
                        .place = origin,
                        .initializer = id,
                        .length = term});
  return static_cast<bool>(length);
}

} // namespace patois::specialize
