// Lowers expressions to values, and calls with the copies that their `out` and `inout` arguments need.
#include "analysis/ir/walk.h"
#include "analysis/lower/lowerer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::lower {

using ir::Intrinsic;
using syntax::Operator;

namespace {

Intrinsic intrinsicFor(Operator op) {
  switch (op) {
  case Operator::Add: return Intrinsic::Add;
  case Operator::Subtract: return Intrinsic::Subtract;
  case Operator::Multiply: return Intrinsic::Multiply;
  case Operator::Divide: return Intrinsic::Divide;
  case Operator::Remainder: return Intrinsic::Remainder;
  case Operator::ShiftLeft: return Intrinsic::ShiftLeft;
  case Operator::ShiftRight: return Intrinsic::ShiftRight;
  case Operator::BitAnd: return Intrinsic::BitAnd;
  case Operator::BitOr: return Intrinsic::BitOr;
  case Operator::BitXor: return Intrinsic::BitXor;
  case Operator::Less: return Intrinsic::Less;
  case Operator::Greater: return Intrinsic::Greater;
  case Operator::LessEqual: return Intrinsic::LessEqual;
  case Operator::GreaterEqual: return Intrinsic::GreaterEqual;
  case Operator::Equal: return Intrinsic::Equal;
  case Operator::NotEqual: return Intrinsic::NotEqual;
  case Operator::And: return Intrinsic::And;
  case Operator::Or: return Intrinsic::Or;
  case Operator::Negate: return Intrinsic::Negate;
  case Operator::Not: return Intrinsic::Not;
  case Operator::BitNot: return Intrinsic::BitNot;
  default: llvm_unreachable("not an operator of the typed body");
  }
}

bool isDetach(sema::Program& program, const Expr& call) {
  const DeclId callee = call.kind == ExprKind::Call ? program[call.term].decl : DeclId();
  return callee && program[callee].name == "detach" && sema::intrinsicOf(program, callee) == "Detach";
}

} // namespace

ValueId Lowerer::value(ExprId id) {
  const Expr& expr = body[id];
  const llvm::SaveAndRestore atPlace(out.place, expr.place ? expr.place : out.place);
  return compute(expr, id);
}

llvm::SmallVector<ValueId, 4> Lowerer::values(llvm::ArrayRef<ExprId> operands) {
  llvm::SmallVector<ValueId, 4> results;
  for (const ExprId operand : operands)
    if (const ValueId result = value(operand))
      results.push_back(result);
  return results;
}

ValueId Lowerer::compute(const Expr& expr, ExprId id) {
  const ir::TypeId type = typeOf(expr.type);
  const auto operand = [&](size_t index) { return value(expr.operands[index]); };
  const auto wrap = [&](Intrinsic which) { return generic(type, which, values(expr.operands), expr.term); };
  switch (expr.kind) {
  case ExprKind::Integer:
  case ExprKind::Real: {
    const Builtin shape = program.builtinOf(expr.type);
    if (shape == Builtin::Scalar && isReal(program[program[expr.type].decl].scalar) == (expr.kind == ExprKind::Real))
      return constant(expr.type, expr.value);
    const TermId widest = program.scalarType(expr.kind == ExprKind::Real ? Scalar::Double : Scalar::Int64);
    return out.intrinsic(type, Intrinsic::Convert, {constant(widest, expr.value)});
  }
  case ExprKind::String: return out.emit(type, {.op = ir::Op::Constant, .text = expr.name});
  case ExprKind::Constant: openLocals(expr.term); return out.emit(type, {.op = ir::Op::Constant, .term = expr.term});
  case ExprKind::Zero: return out.zero(type);
  case ExprKind::Default: return wrap(Intrinsic::Default);
  case ExprKind::FunctionValue: return wrap(Intrinsic::FunctionValue);
  case ExprKind::ToInterface: return wrap(Intrinsic::ToInterface);
  case ExprKind::Open: return wrap(Intrinsic::Open);
  case ExprKind::Is: return wrap(Intrinsic::Is);
  case ExprKind::As: return wrap(Intrinsic::As);
  case ExprKind::Pack: return wrap(Intrinsic::Pack);
  case ExprKind::Each: return wrap(Intrinsic::Each);
  case ExprKind::PackQuery:
    return out.emit(type, {.op = ir::Op::Intrinsic,
                           .intrinsic = Intrinsic::PackQuery,
                           .operands = {operand(0)},
                           .immediates = {expr.value}});
  case ExprKind::Expand: return expand(expr, [&] { return operand(0); }, true);
  case ExprKind::Local:
  case ExprKind::This:
  case ExprKind::Global:
  case ExprKind::Field:
  case ExprKind::Element:
  case ExprKind::Swizzle:
  case ExprKind::Dereference:
  case ExprKind::Accessor: return read(access(id));
  case ExprKind::Call:
  case ExprKind::IndirectCall: return call(expr);
  case ExprKind::Try: return operand(0);
  case ExprKind::Operator: return operation(expr);
  case ExprKind::ShortCircuit: {
    const ValueId left = operand(0);
    const auto right = [&] { return operand(1); };
    const auto decided = [&] { return constant(expr.type, expr.op == Operator::Or ? 1 : 0); };
    return expr.op == Operator::And ? choose(left, type, right, decided) : choose(left, type, decided, right);
  }
  case ExprKind::Conditional:
    if (expr.value == 1 || body[expr.operands[0]].type != boolType())
      return wrap(Intrinsic::Select);
    return choose(operand(0), type, [&] { return operand(1); }, [&] { return operand(2); });
  case ExprKind::Convert: return convert(operand(0), expr.type);
  case ExprKind::Aggregate: return out.emit(type, ir::Op::Construct, values(expr.operands));
  case ExprKind::AddressOf:
    if (const ValueId address = addressOf(access(expr.operands[0]), Use::WritePart))
      return generic(type, Intrinsic::AddressOf, {address});
    return generic(type, Intrinsic::Unsupported, {}, {}, Name("taking the address of this expression"));
  case ExprKind::Assign: {
    const AccessId target = access(expr.operands[0]);
    const ValueId assigned = operand(1);
    write(target, assigned);
    return assigned;
  }
  case ExprKind::Modify: {
    const llvm::SaveAndRestore modifying(current, Argument{access(expr.operands[0]), {}});
    const ValueId assigned = operand(1);
    write(current.access, assigned);
    return expr.value == 1 ? current.value : assigned;
  }
  case ExprKind::Current: return current.value = read(current.access);
  case ExprKind::Let:
  case ExprKind::Sequence: {
    ValueId last;
    for (size_t i = 0; i < expr.operands.size(); ++i) {
      last = operand(i);
      if (i == 0 && expr.kind == ExprKind::Let)
        bind(expr.decl, last);
    }
    return types[type].kind == ir::TypeKind::Void ? ValueId() : last;
  }
  case ExprKind::NoDiff: {
    const llvm::SaveAndRestore underNoDiff(isUnderNoDiff, true);
    return drop(operand(0), Drop::NoDiff);
  }
  case ExprKind::SpirvAsm: return spirvAsm(expr, type);
  case ExprKind::Unsupported:
    if (expr.name == returnValueName)
      return read(access(id));
    return generic(type, Intrinsic::Unsupported, {}, {}, expr.name);
  default: return generic(type, Intrinsic::Unsupported, {}, {}, Name("this expression"));
  }
}

ValueId Lowerer::spirvAsm(const Expr& block, ir::TypeId type) {
  llvm::SmallVector<ValueId, 8> operands;
  for (const llvm::StringRef word : llvm::split(block.name.text(), ' ')) {
    if (!llvm::is_contained({"$", "$$", "&", "!"}, word) || operands.size() == block.operands.size())
      continue;
    const sema::ExprId operand = block.operands[operands.size()];
    const ValueId address = word == "&" ? addressOf(access(operand), Use::WritePart) : ValueId();
    operands.push_back(address ? address : value(operand));
  }
  return generic(type, Intrinsic::SpirvAsm, operands, {}, block.name);
}

ValueId Lowerer::operation(const Expr& expr) {
  if (expr.op == Operator::Plus)
    return value(expr.operands[0]);
  // In `x += f()` the call comes first, and may change `x`.
  if (expr.operands.size() == 2 && body[expr.operands[0]].kind == ExprKind::Current) {
    const ValueId right = value(expr.operands[1]);
    return out.intrinsic(typeOf(expr.type), intrinsicFor(expr.op), {value(expr.operands[0]), right});
  }
  return out.intrinsic(typeOf(expr.type), intrinsicFor(expr.op), values(expr.operands));
}

ValueId Lowerer::convert(ValueId value, TermId type) {
  if (!value || typeOf(type) == function.typeOf(value))
    return value;
  const ValueId converted = out.intrinsic(typeOf(type), Intrinsic::Convert, {value});
  // The type may turn out to be `float`, but generic code that does not know so carries no derivative in it.
  if (converted && program[type].hasParameters && !program.differentialOf(type, body.decl))
    return drop(converted, Drop::Type);
  return converted;
}

/// A static member reached through a variable has no operand that would tell what the variable holds.
void Lowerer::openLocals(TermId term) {
  const Term& known = program[term];
  if (!known.hasOpened)
    return;
  llvm::for_each(known.args, [&](TermId argument) { openLocals(argument); });
  if (known.kind != TermKind::Opened || known.value >= 0)
    return;
  if (const AccessId local = locals.lookup(DeclId(-known.value - 1)))
    generic(typeOf(term), Intrinsic::Open, {read(local)});
}

ValueId Lowerer::expand(const Expr& expr, llvm::function_ref<ValueId()> pattern, bool hasResult) {
  const ir::InstId region = out.control(ir::Op::Region, {}, 1);
  function.insts[region].term = expr.term;
  hasResult &=
      program.builtinOf(body[expr.operands[0]].type) != Builtin::Void && program.builtinOf(expr.type) != Builtin::Void;
  const ValueId result = hasResult ? out.addResult(region, typeOf(expr.type)) : ValueId();
  inside(region, 0, pattern);
  return result;
}

ValueId Lowerer::call(const Expr& expr) {
  if (isDetach(program, expr))
    return drop(value(expr.operands[0]), Drop::Detach);

  llvm::ArrayRef<ExprId> operands = expr.operands;
  Signature signature;
  ValueId callee;
  if (expr.kind == ExprKind::Call) {
    signature = program.signatureOf(expr.term);
  } else {
    const Term& type = program[body[operands[0]].type];
    for (const auto [index, parameter] : llvm::enumerate(type.args.drop_front()))
      signature.parameters.push_back(
          {.type = parameter, .passing = static_cast<Passing>(type.value >> (3 * index) & 7)});
    callee = value(operands[0]);
    operands = operands.drop_front();
  }
  signature.result = expr.type;

  llvm::SmallVector<Argument, 4> arguments;
  for (const auto [index, operand] : llvm::enumerate(operands)) {
    const bool isValue = passingOf(program, expr.term, signature, index) == ir::Passing::In;
    arguments.push_back(isValue ? Argument{{}, value(operand)} : Argument{access(operand), {}});
  }
  return invoke(callee ? TermId() : expr.term, signature, arguments, callee);
}

ValueId Lowerer::callAccessor(TermId accessor, const Access& storage, ValueId newValue) {
  const Signature signature = program.signatureOf(accessor);
  llvm::SmallVector<Argument, 4> arguments;
  if (signature.hasThis) {
    const bool isValue = passingOf(program, accessor, signature, 0) == ir::Passing::In;
    arguments.push_back(isValue ? Argument{{}, read(storage.bases[0])} : Argument{storage.bases[0], {}});
  }
  for (const ValueId index : storage.values)
    arguments.push_back({{}, index});
  if (newValue)
    arguments.push_back({{}, newValue});
  const llvm::SaveAndRestore atPlace(out.place, storage.expr->place);
  return invoke(accessor, signature, arguments);
}

ValueId Lowerer::invoke(TermId callee, const Signature& signature, llvm::MutableArrayRef<Argument> arguments,
                        ValueId pointer) {
  const auto passing = [&](size_t index) { return passingOf(program, callee, signature, index); };
  for (const auto [index, argument] : llvm::enumerate(arguments))
    if (argument.access)
      argument.value =
          addressOf(argument.access, passing(index) == ir::Passing::Reference ? Use::WritePart : Use::Write);
  const DeclId decl = callee ? program[callee].decl : DeclId();
  const bool mayShare = decl && !program.isInLibrary(program[decl].place);
  // A variable is copied if the callee could reach it in another way. For other memory that depends on its address
  // space, so specialisation decides.
  const auto passesAddress = [&](const Argument& argument) {
    const ValueId root = ir::rootOf(function, argument.value);
    if (!ir::isVariableOrParameter(function, root))
      return mayShare;
    return llvm::none_of(arguments, [&](const Argument& other) {
      return &other != &argument && other.access && other.value && ir::rootOf(function, other.value) == root;
    });
  };

  if (callee && !signature.hasThis)
    openLocals(callee);
  ir::Inst inst{.op = ir::Op::Call, .flags = static_cast<uint8_t>(isUnderNoDiff ? ir::NoDiff : 0), .term = callee};
  if (pointer)
    inst.operands.push_back(pointer);
  llvm::SmallVector<Argument, 2> copies;
  for (const auto [index, argument] : llvm::enumerate(arguments)) {
    ValueId operand = argument.value;
    if (argument.access && !(operand && (passing(index) == ir::Passing::Reference || passesAddress(argument)))) {
      const TermId type = accesses[argument.access].type;
      const AccessId source =
          operand ? accesses.add({.kind = Access::Pointer, .type = type, .values = {operand}}) : argument.access;
      operand = variable(type);
      if (passing(index) != ir::Passing::Out)
        store(operand, read(source));
      copies.push_back({source, operand});
    }
    if (operand)
      inst.operands.push_back(operand);
  }
  ValueId failed;
  ValueId error;
  if (signature.error)
    inst.operands.append({failed = variable(boolType()), error = variable(signature.error)});

  const bool givesAddress = decl && isRefAccessor(program[decl]);
  mark(ir::Mark::Enter);
  const ValueId result =
      out.emit(givesAddress ? pointerTo(signature.result) : typeOf(signature.result), std::move(inst));
  mark(ir::Mark::Leave);
  for (const Argument& copy : copies)
    write(copy.access, out.load(copy.value));
  if (failed)
    choose(
        out.load(failed), types.voidType(),
        [&] {
          throwValue(out.load(error), signature.error);
          return ValueId();
        },
        [] { return ValueId(); });
  return result;
}

} // namespace patois::lower
