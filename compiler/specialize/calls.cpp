// Calls: of an intrinsic, of a `ref` accessor, which is inlined, or of the instance that suits the arguments.
#include "analysis/ir/walk.h"
#include "analysis/lower/lower.h"
#include "compiler/specialize/attributes.h"
#include "compiler/specialize/instantiator.h"
#include "compiler/transforms/variables.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::specialize {

using ir::Intrinsic;
using ir::Op;
using ir::TypeId;
using ir::TypeKind;

std::optional<Intrinsic> Instantiator::intrinsicOf(TermId callee) {
  const Term& term = program[callee];
  const Name name =
      term.kind == TermKind::Named && program[term.decl].isFunction() ? sema::intrinsicOf(program, term.decl) : Name();
  std::optional<Intrinsic> which = name ? ir::findIntrinsic(name.text()) : std::nullopt;
  if (!name && term.kind == TermKind::Named && program.attributeOf(term.decl, Attr::ForeignIntrinsic))
    which = llvm::StringSwitch<std::optional<Intrinsic>>(attributesOf(program, term.decl).word(Attr::ForeignIntrinsic))
                .Case("cmpGT", Intrinsic::Greater)
                .Case("cmpGE", Intrinsic::GreaterEqual)
                .Case("cmpLT", Intrinsic::Less)
                .Case("cmpLE", Intrinsic::LessEqual)
                .Case("cmpEQ", Intrinsic::Equal)
                .Case("cmpNE", Intrinsic::NotEqual)
                .Default(std::nullopt);
  // Raw bits can become any value of the interfaces in the result.
  if (which == Intrinsic::BitCast || which == Intrinsic::BufferElement)
    map.expose(program.signatureOf(callee).result);
  return which;
}

ValueId Instantiator::call(TermId callee, Values arguments, TypeId result, ir::InstFlags flags) {
  const TermId primal = lower::primalOf(program, callee);
  if (program[callee].hasError || program[primal].kind != TermKind::Named)
    return refuse("this call", result);
  if (const TermId subject = subjectOf(callee))
    return dispatch(callee, subject, arguments, result, flags);

  if (const TermId resolved = primal == callee ? program.implementationOf(callee) : callee;
      program[resolved].kind == TermKind::Named) {
    const Decl& decl = program[program[resolved].decl];
    const std::optional<Intrinsic> which = intrinsicOf(resolved);
    if (primal == callee)
      checkCall(resolved, arguments);
    if (lower::isRefAccessor(decl))
      return which ? intrinsic(*which, arguments, result) : inlineAccessor(resolved, arguments, result);
    if (which && resolved == callee) {
      const sema::CustomDerivatives custom = program.customDerivativesOf(resolved);
      if (!custom.forward && !custom.backward && !custom.primalSubstitute)
        return intrinsic(*which, arguments, result);
    }
    // An unsized array is as long as the one that was passed for it.
    if (decl.name == "getCount" && !arguments.empty() && shapeOf(arguments[0]).kind == TypeKind::Array &&
        shapeOf(arguments[0]).count != 0 && !shapeOf(arguments[0]).term && program.isInLibrary(decl.place))
      return convert(out.integer(Scalar::Int32, shapeOf(arguments[0]).count), result);
  }
  return callInstance(callee, std::move(arguments), result, flags);
}

/// Where an argument does not fit its parameter, it is copied, or else the callee gets an instance for it.
ValueId Instantiator::callInstance(TermId callee, Values arguments, TypeId result, ir::InstFlags flags) {
  const bool isDerivative = lower::primalOf(program, callee) != callee;
  ir::FunctionId id = parent.functionFor(callee);
  const auto declared = parent.module.functions[id].parameters;
  if (declared.size() != arguments.size())
    return refuse("this call of '" + program.print(callee) + "'", result);
  llvm::SmallVector<TypeId, 4> actual;
  llvm::SmallVector<std::pair<ValueId, ValueId>, 2> copies;
  bool needsOwnInstance = false;
  // Each thread's copy of shared memory would undo what the others write. But a custom derivative takes a copy.
  const auto mayShare = [&](TypeId type) {
    if (isDerivative || parent.module.functions[id].fromLibrary)
      return false;
    if (!out.function.forwardDifferentiable || (flags & ir::NoDiff) != 0)
      return true;
    const bool hasRule = parent.customForward(id) || parent.customBackward(id);
    return !parent.primalSubstitute(id) && (!hasRule || transforms::holdsArray(types, type));
  };
  for (const auto [argument, parameter] : llvm::zip(arguments, declared)) {
    const bool isValue = parameter.passing == ir::Passing::In;
    const bool isReference = parameter.passing == ir::Passing::Reference;
    const TypeId given = isValue ? typeOf(argument) : shapeOf(argument).element;
    const bool isShared = !isValue && shapeOf(argument).space != ir::AddressSpace::Thread;
    const bool isUnsized =
        types[parameter.type].kind == TypeKind::Array && types[parameter.type].count == 0 && given != parameter.type;
    if (isUnsized || map.functionOf(given) ||
        (isShared && (isReference || (given == parameter.type && mayShare(given))))) {
      needsOwnInstance = true;
    } else if (isValue) {
      argument = coerce(argument, parameter.type);
    } else if (given != parameter.type || isShared ||
               (!isReference && !ir::isVariableOrParameter(out.function, ir::rootOf(out.function, argument)))) {
      copies.emplace_back(argument, out.variable(parameter.type));
      if (parameter.passing != ir::Passing::Out)
        out.store(copies.back().second, coerce(out.load(argument), parameter.type));
      argument = copies.back().second;
    }
    actual.push_back(typeOf(argument));
  }
  if (needsOwnInstance && isDerivative)
    return refuse("a derivative of a function with such a parameter", result);
  if (needsOwnInstance)
    id = parent.functionFor(callee, actual);
  const ValueId value =
      out.emit(parent.module.functions[id].result,
               {.op = Op::Call, .flags = flags, .operands = {arguments.begin(), arguments.end()}, .callee = id});
  for (const auto& [original, copy] : copies)
    out.store(original, coerce(out.load(copy), shapeOf(original).element));
  return value && types[result].kind != TypeKind::Void ? coerce(value, result) : ValueId();
}

/// Its address may be of any space, and derivatives follow addresses only within a function.
ValueId Instantiator::inlineAccessor(TermId accessor, const Values& arguments, TypeId result) {
  constexpr unsigned deepest = 64;
  if (inlinedDepth == deepest)
    return refuse("a recursive 'ref' accessor", result);
  const ir::Function* source = parent.genericCodeOf(accessor);
  if (!source)
    return out.zero(result);
  Frame inner(*source, accessor);
  inner.isInlined = true;
  const llvm::SaveAndRestore deeper(inlinedDepth, inlinedDepth + 1);
  const llvm::SaveAndRestore atPlace(out.place);
  body(inner, arguments);
  return inner.result.empty() ? refuse("a 'ref' accessor that returns nothing", result) : inner.result[0];
}

} // namespace patois::specialize
