// The instructions that give values: each generic one becomes none, one, or one for each element of a pack.
#include "analysis/ir/walk.h"
#include "compiler/specialize/instantiator.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::specialize {

using ir::Intrinsic;
using ir::Op;
using ir::TypeId;
using ir::TypeKind;

bool Instantiator::givesAddress(const ir::Inst& inst) const {
  return !inst.results.empty() && parent.generic.types[frame->source.typeOf(inst.results[0])].kind == TypeKind::Pointer;
}

ValueId Instantiator::temporary(TypeId type, ValueId value) {
  const ValueId variable = out.variable(type);
  out.store(variable, value);
  return variable;
}

Values Instantiator::value(const ir::Inst& inst) {
  const TermId term = inst.results.empty() ? TermId() : termOf(inst.results[0]);
  const auto type = [&] { return term ? map.of(term) : types.voidType(); };
  const Values operands = gather(inst.operands);
  // Only in fields and results is a pack one value.
  const auto unpacked = [&](ValueId whole) {
    Values elements = isPack(term) ? Values() : listOf(types[type()].kind == TypeKind::Void ? ValueId() : whole);
    for (size_t i = 0; isPack(term) && i < program[term].args.size(); ++i)
      elements.push_back(part(whole, i));
    return elements;
  };
  Values results;
  switch (inst.op) {
  case Op::Constant:
    if (inst.term)
      return constant(concrete(inst.term), term);
    if (types[type()].kind == TypeKind::String)
      return {out.emit(type(), {.op = Op::Constant, .text = inst.text})};
    if (types[type()].scalar == Scalar::Float)
      return {out.real(Scalar::Float, static_cast<float>(llvm::bit_cast<double>(inst.immediates[0])))};
    return {out.emit(type(), Op::Constant, {}, inst.immediates)};
  case Op::Zero:
  case Op::Variable:
    for (const TypeId element : typesOf(term))
      results.push_back(inst.op == Op::Zero
                            ? out.zero(element)
                            : out.emit(types.pointer(element), {.op = Op::Variable, .flags = inst.flags}));
    return results;
  case Op::Load:
    for (const ValueId pointer : operands)
      results.push_back(out.load(pointer));
    return results;
  case Op::Construct: return listOf(construct(operands, type()));
  case Op::Extract:
  case Op::FieldAddress:
    if (isPack(termOf(inst.operands[0])))
      return {operands[inst.immediates[0]]};
    if (const sema::BitField* field = map.bitFieldOf(typeOf(operands[0]), inst.immediates[0]))
      return {readBits(operands[0], *field, type())};
    checkExtract(inst, operands[0]);
    return unpacked(part(operands[0], inst.immediates[0]));
  case Op::Insert: return {insert(operands[0], inst.immediates[0], operands[1])};
  case Op::InsertAt: return {out.emit(typeOf(operands[0]), Op::InsertAt, operands)};
  case Op::ExtractAt: {
    checkIndex(typeOf(operands[0]), operands[1]);
    const ir::Type& whole = shapeOf(operands[0]);
    const auto index = ir::constantOf(out.function, operands[1]);
    return {index && static_cast<uint64_t>(*index) < whole.count ? part(operands[0], *index)
                                                                 : out.emit(whole.element, Op::ExtractAt, operands)};
  }
  case Op::ElementAddress:
    checkIndex(shapeOf(operands[0]).element, operands[1]);
    return {out.elementAddress(operands[0], operands[1])};
  case Op::GlobalAddress:
    if (!inst.immediates.empty())
      return {out.emit(types.pointer(type()), Op::GlobalAddress, {},
                       {parent.initializationFlagFor(concrete(inst.term)).index})};
    return global(concrete(inst.term), term);
  case Op::Call: {
    const TypeId result = givesAddress(inst) ? types.pointer(type(), ir::AddressSpace::Device) : type();
    if (inst.term)
      return unpacked(call(concrete(inst.term), operands, result, inst.flags));
    const TermId callee = map.functionOf(typeOf(operands[0]));
    if (!callee)
      return listOf(refuse("a call of a function that is chosen at run time", result));
    return unpacked(call(callee, Values(llvm::drop_begin(operands)), result, inst.flags));
  }
  case Op::Intrinsic: return genericIntrinsic(inst, operands);
  default: llvm_unreachable("lowering does not make this instruction");
  }
}

Values Instantiator::constant(TermId term, TermId type) {
  const Term& known = program[term];
  if (known.kind == TermKind::Pack) {
    Values values;
    for (const auto [index, element] : llvm::enumerate(known.args))
      values.append(constant(element, isPack(type) ? program[type].args[index] : type));
    return values;
  }
  if (known.kind == TermKind::Integer)
    return {convert(out.integer(Scalar::Int64, known.value), map.of(type))};
  if (const TermId subject = subjectOf(term))
    return {split(subject, {}, map.of(type),
                  [&](const Case& each) { return constant(program.replace(term, {subject}, {each.type}), type)[0]; })};
  if (known.kind == TermKind::Named && program[known.decl].kind == DeclKind::Global)
    return {convert(out.load(global(term, program.typeOf(term))[0]), map.of(type))};
  if (const ValueId value = parent.options.isShader ? parent.evaluateLength(out, term) : ValueId())
    return {convert(value, map.of(type))};

  map.layOutMeasured(term);
  return {refuse("the constant '" + program.print(term) + "'", map.of(type))};
}

/// A constant is computed where it is used, unless it is a table.
Values Instantiator::global(TermId term, TermId type) {
  const TypeId stored = map.of(type);
  ValueId value;
  if (program[term].kind != TermKind::Named) {
    value = constant(term, type)[0];
  } else if (const TermId subject = subjectOf(term)) {
    value = split(subject, {}, stored, [&](const Case& each) {
      const auto actual = [&](TermId part) { return program.replace(part, {subject}, {each.type}); };
      return out.load(global(actual(term), actual(type))[0]);
    });
  } else if (term = program.implementationOf(term); program[term].hasError) {
    value = refuse("a constant that has more than one definition", stored);
  } else if (parent.isConstant(program[term].decl) && types[stored].kind != TypeKind::Array &&
             !parent.isInitializedInPlace(program[term].decl)) {
    const bool isWhole = types[stored].kind == TypeKind::Scalar && !isReal(types[stored].scalar);
    const TermId known = isWhole ? program.constantOf(term) : TermId();
    const TermId folded = known ? program.substitute(known, term) : known;
    value = folded && program[folded].kind == TermKind::Integer ? constant(folded, type)[0]
                                                                : call(term, {}, stored, ir::NoDiff);
  } else {
    parent.checkAttributes(program[term].decl);
    const ir::GlobalId id = parent.globalFor(term);
    const ir::Global& global = parent.module.globals[id];
    const ir::AddressSpace space = global.kind == ir::GlobalKind::Parameter ? ir::AddressSpace::Device
                                   : global.kind == ir::GlobalKind::Static  ? ir::AddressSpace::Thread
                                                                            : ir::AddressSpace::GroupShared;
    return {out.emit(types.pointer(global.type, space), Op::GlobalAddress, {}, {id.index})};
  }
  return {temporary(stored, value)};
}

Values Instantiator::genericIntrinsic(const ir::Inst& inst, const Values& operands) {
  const TermId term = inst.results.empty() ? TermId() : termOf(inst.results[0]);
  const TypeId type = term ? map.of(term) : types.voidType();
  Values results;
  switch (inst.intrinsic) {
  case Intrinsic::Pack: return operands;
  case Intrinsic::Detach:
    for (const ValueId operand : operands)
      results.push_back(out.emit(
          typeOf(operand),
          {.op = Op::Intrinsic, .intrinsic = Intrinsic::Detach, .operands = {operand}, .immediates = inst.immediates}));
    return results;
  case Intrinsic::Each:
    return {isPack(termOf(inst.operands[0])) ? operands[*frame->element] : part(operands[0], *frame->element)};
  case Intrinsic::PackQuery: return packQuery(inst, operands);
  case Intrinsic::Open:
    if (program[term].kind == TermKind::Opened)
      tags.emplace_back(term, findTag(operands[0], program[term].args[0]));
    return operands;
  case Intrinsic::ToInterface: return {toInterface(operands[0], termOf(inst.operands[0]), term)};
  case Intrinsic::Is:
  case Intrinsic::As: return {testType(inst, operands[0])};
  case Intrinsic::AddressOf: return {convert(operands[0], type)};
  case Intrinsic::FunctionValue: return {out.zero(map.closure(concrete(inst.term)))};
  case Intrinsic::Default:
    for (const TermId element : isPack(term) ? program[term].args : llvm::ArrayRef(term)) {
      const TermId callee = element && !map.rootOf(element) ? program.defaultValueOf(element) : TermId();
      const TypeId made = element ? map.of(element) : type;
      results.append(listOf(callee ? call(callee, {}, made, ir::NoDiff) : out.zero(made)));
    }
    return results;
  case Intrinsic::IsTarget: return {isTarget(inst.text.text())};
  case Intrinsic::Assembly: return listOf(assembly(inst.text, operands, type));
  case Intrinsic::SpirvAsm:
    // HLSL has a function for many of the library's instructions, and names the library's function for the rest.
    if (const bool isHlsl = parent.options.target == Target::Hlsl && frame->source.fromLibrary;
        isHlsl || parent.options.target == Target::Spirv)
      return listOf(
          out.emit(type, {.op = Op::Intrinsic,
                          .intrinsic = Intrinsic::SpirvAsm,
                          .operands = {operands.begin(), operands.end()},
                          .text = isHlsl ? Name(inst.text.str() + " ; __in " + out.function.name) : inst.text}));
    return listOf(
        out.emit(type, {.op = Op::Intrinsic,
                        .intrinsic = Intrinsic::Unsupported,
                        .text = Name(frame->source.fromLibrary ? "'" + out.function.name + "'" : "spirv_asm")}));
  case Intrinsic::Unsupported:
    // Only a target refuses it: a checkpoint report needs none.
    return listOf(out.emit(type, {.op = Op::Intrinsic, .intrinsic = Intrinsic::Unsupported, .text = inst.text}));
  case Intrinsic::Convert:
    if (givesAddress(inst))
      return operands;
    for (const auto [operand, element] : llvm::zip(operands, typesOf(term)))
      results.push_back(convert(operand, element));
    return results;
  default:
    return listOf(
        intrinsic(inst.intrinsic, operands, givesAddress(inst) ? types.pointer(type, ir::AddressSpace::Device) : type));
  }
}

/// Entry points of several stages may share a shader's function, so there the stage is left for later.
ValueId Instantiator::isTarget(llvm::StringRef name) {
  // As in the reference, the library asks a host's device for an optional atomic. A launch does without.
  if (name == "spvAtomicFloat16AddEXT" && program.isInLibrary(out.function.place))
    return out.integer(Scalar::Bool, parent.options.target == Target::Spirv && !parent.options.isLaunched ? 1 : 0);

  const std::optional<Stage> stage = name.contains('_') ? std::nullopt : findStage(name);
  if (!stage || !parent.options.isShader)
    return out.integer(Scalar::Bool, (stage ? *stage == Stage::Compute : parent.hasCapability(name)) ? 1 : 0);
  return out.emit(types.scalar(Scalar::Bool),
                  {.op = Op::Intrinsic, .intrinsic = Intrinsic::IsStage, .immediates = {static_cast<int64_t>(*stage)}});
}

/// The first or the last element, or all but that one, of a pack or a tuple.
Values Instantiator::packQuery(const ir::Inst& inst, const Values& operands) {
  const TermId whole = termOf(inst.operands[0]);
  const TermId term = inst.results.empty() ? TermId() : termOf(inst.results[0]);
  const bool isAddress = givesAddress(inst);
  Values elements = isPack(whole) ? operands : Values();
  for (size_t i = 0; !isPack(whole) && i < types[map.of(whole)].fields.size(); ++i)
    elements.push_back(part(isAddress && !isPack(term) ? out.load(operands[0]) : operands[0], i));

  const auto query = static_cast<TermOp>(inst.immediates[0]);
  const bool keepsOne = query == TermOp::First || query == TermOp::Last;
  const bool keepsFront = query == TermOp::First || query == TermOp::TrimLast;
  const size_t count = keepsOne ? 1 : elements.size() - 1;
  const Values kept(keepsFront ? llvm::ArrayRef(elements).take_front(count)
                               : llvm::ArrayRef(elements).take_back(count));
  if (isPack(whole) || isPack(term))
    return kept;
  const TypeId type = term ? map.of(term) : types.voidType();
  const ValueId value = keepsOne ? kept[0] : construct(kept, type);
  return {isAddress ? temporary(type, value) : value};
}

} // namespace patois::specialize
