// Follows values through a call: by the callee's summary, or by what its signature allows.
#include "analysis/lint/tensors.h"
#include "analysis/lint/tracer.h"
#include "analysis/lower/lower.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::lint {
using ir::ValueId;
using lower::Drop;
namespace {

/// The library's functions whose slope is zero wherever they have one.
bool isFlat(sema::Program& program, DeclId callee) {
  return program.isInLibrary(program[callee].place) &&
         llvm::is_contained({"floor", "ceil", "round", "rint", "trunc", "sign", "step"}, program[callee].name.text());
}

bool isRequirement(sema::Program& program, DeclId callee) {
  const DeclId member = program[callee].kind == DeclKind::Accessor ? program[callee].parent : callee;
  return program[member].parent && program[program[member].parent].kind == DeclKind::Interface;
}

std::optional<ir::Intrinsic> operationOf(sema::Program& program, DeclId callee) {
  const Name name = callee && program[callee].isFunction() ? sema::intrinsicOf(program, callee) : Name();
  return name ? ir::findIntrinsic(name.text()) : std::nullopt;
}

/// Those of a call of `fwd_diff` or `bwd_diff` are not the user's: they have the signature that it has.
sema::CustomDerivatives rulesOf(sema::Program& program, TermId callee) {
  const DeclId decl = callee ? program[callee].decl : DeclId();
  return decl && program[decl].isFunction() ? program.customDerivativesOf(callee) : sema::CustomDerivatives();
}

Signature signatureOfValue(sema::Program& program, TermId functionType) {
  const Term& type = program[functionType];
  Signature signature{.result = type.args[0]};
  for (const auto [index, parameter] : llvm::enumerate(type.args.drop_front()))
    signature.parameters.push_back({.type = parameter, .passing = static_cast<Passing>(type.value >> (3 * index) & 7)});
  return signature;
}

} // namespace

Strands Tracer::call(ir::InstId id, State& state) {
  const ir::Inst& inst = function.insts[id];
  Call call{.inst = inst,
            .callee = inst.term ? program[inst.term].decl : DeclId(),
            .signature =
                inst.term ? program.signatureOf(inst.term) : signatureOfValue(program, typeOf(inst.operands[0])),
            .operands = llvm::ArrayRef(inst.operands).drop_front(inst.term ? 0 : 1)};
  call.propagates = call.signature.differentiability != Differentiability::None;
  const auto& parameters = call.signature.parameters;

  // The address that a `ref` accessor gives is followed where it is used.
  const bool givesAddress = !inst.results.empty() && isPointer(inst.results[0]);
  if (givesAddress && !call.operands.empty() && isPointer(call.operands[0]))
    return {};

  const DeclId declared = inst.term ? program[lower::primalOf(program, inst.term)].decl : DeclId();
  const auto isAskedAt = [&](size_t index) {
    return declared && index < parameters.size() &&
           lower::isAskedFor(lower::dropAtParameter(program, declared, parameters[index].decl, true));
  };
  const bool isCut =
      lower::dropAt(inst) ||
      (call.callee && (isFlat(program, call.callee) || program.attributeOf(call.callee, Attr::TreatAsDifferentiable)));
  for (const auto [index, operand] : llvm::enumerate(call.operands)) {
    const bool isInput = index < parameters.size() && parameters[index].passing != Passing::Out;
    call.arguments.push_back(isInput && !isCut && !isAskedAt(index) ? contentsOf(operand, state) : Strands());
  }
  // An argument of the type `void` is no operand.
  call.arguments.resize(std::max(call.operands.size(), parameters.size()));

  Summary assumed{.outputs = std::vector<Strands>(call.operands.size() + 1)};
  const Summary& callee = isCut ? assumed : summaryFor(call, assumed);
  current = &inst;
  const auto outputAt = [&](size_t index, TermId type, bool isDifferentiable) {
    const Strands strands = translate(call, callee, callee.outputs[index], callee.isLinted && isDifferentiable);
    return heldIn(isDifferentiable ? strands : lose(strands, {.reason = Drop::Type, .culprit = type}), type);
  };

  summary.stored.add(lose(translate(call, callee, callee.stored, callee.isLinted), {.reason = Drop::Memory}));
  summary.keptInMemory.add(translate(call, callee, callee.keptInMemory, callee.isLinted));
  for (const auto [index, operand] : llvm::enumerate(call.operands)) {
    if (!isPointer(operand))
      continue;
    const bool isDifferentiable = index < parameters.size() && parameters[index].differentiable;
    store(operand, isAskedAt(index) ? Strands() : outputAt(index, typeOf(operand), isDifferentiable), state);
  }

  if (inst.results.empty() || (declared && lower::isAskedFor(lower::dropAtResult(program, declared, true))))
    return {};
  const TermId type = typeOf(inst.results[0]);
  Strands result = outputAt(call.operands.size(), type, call.signature.resultDifferentiable);
  if (!isCut && !call.operands.empty() && type && isDifferentiable(type) &&
      tensorAccessOf(program, call.callee, typeOf(call.operands[0])) == Tensor::WithoutGradient) {
    result.add({.origin = Strand::PlainTensor, .state = Strand::Plain, .source = id.index});
    summary.tensorReads[id.index] = inst.place;
  }
  return result;
}

const Summary& Tracer::summaryFor(const Call& call, Summary& assumed) {
  const bool isLibrary = call.callee && program.isInLibrary(program[call.callee].place);
  const bool takesNothing = llvm::all_of(call.arguments, [](const Strands& each) { return each.empty(); });
  const bool givesReals = mayHoldReals(program, call.signature.result) ||
                          llvm::any_of(call.signature.parameters, [&](const SignatureParameter& each) {
                            return each.passing != Passing::In && mayHoldReals(program, each.type);
                          });
  // Only a custom derivative gives a derivative to what has none.
  if (takesNothing && !call.propagates && (isLibrary || !givesReals))
    return assumed;

  const sema::CustomDerivatives rules = rulesOf(program, call.inst.term);
  const bool isTensor =
      !call.operands.empty() && tensorAccessOf(program, call.callee, typeOf(call.operands[0])) == Tensor::WithGradient;
  const bool isOpaque = !call.callee || isRequirement(program, call.callee) || rules.forward || rules.backward ||
                        (call.propagates && (isLibrary || isTensor)) || operationOf(program, call.callee);
  const DeclId followed = rules.primalSubstitute ? program[rules.primalSubstitute].decl : call.callee;
  const Summary* known = isOpaque ? nullptr : paths.summaryOf(followed);
  if (known && known->outputs.size() == assumed.outputs.size())
    return *known;
  return assumed = assume(call);
}

/// Each output of a callee that cannot be followed depends on each input.
Summary Tracer::assume(const Call& call) {
  const auto& parameters = call.signature.parameters;
  const std::optional<ir::Intrinsic> intrinsic = operationOf(program, call.callee);
  const ir::Effect effect = intrinsic ? ir::infoOf(*intrinsic).effect : ir::Effect::Pure;
  const bool addresses = effect == ir::Effect::Reads || intrinsic == ir::Intrinsic::BufferElement ||
                         intrinsic == ir::Intrinsic::TexelAddress;

  Strands inputs;
  for (const auto [index, parameter] : llvm::enumerate(parameters))
    if (parameter.passing != Passing::Out && (!addresses || mayHoldReals(program, parameter.type)))
      inputs.add({.isBits = intrinsic == ir::Intrinsic::BitCast, .source = static_cast<uint32_t>(index)});
  if (addresses && intrinsic != ir::Intrinsic::TextureSample && intrinsic != ir::Intrinsic::TextureGather)
    inputs = {};

  const bool usesMemory = call.propagates && keepsDerivativesInMemory(call);
  const auto outputOf = [&](TermId type, bool isDifferentiable) {
    Strands output = mayHoldReals(program, type) ? inputs : stepped(inputs);
    if (usesMemory && isDifferentiable)
      output.add({.origin = Strand::Rule});
    return output;
  };

  Summary assumed{.outputs = std::vector<Strands>(call.operands.size() + 1)};
  bool hasOutput = program.builtinOf(call.signature.result) != Builtin::Void;
  for (size_t index = 0; index < call.operands.size(); ++index) {
    if (!isPointer(call.operands[index]))
      continue;
    hasOutput = true;
    const bool isDeclared = index < parameters.size();
    const bool isDifferentiable = isDeclared && parameters[index].differentiable;
    // Such as a random number generator: a differentiable function may not assign a derivative to it.
    const bool isBystander = call.propagates && isDeclared && !isDifferentiable && parameters[index].decl &&
                             parameters[index].passing != Passing::Out;
    if (isBystander)
      assumed.outputs[index].add({.isCopy = true, .source = static_cast<uint32_t>(index)});
    else
      assumed.outputs[index] = outputOf(typeOf(call.operands[index]), isDifferentiable);
  }
  assumed.outputs.back() = outputOf(call.signature.result, call.signature.resultDifferentiable);

  const bool onlyPrints = intrinsic == ir::Intrinsic::Print || intrinsic == ir::Intrinsic::StaticAssert;
  if (call.propagates && (usesMemory || !hasOutput))
    assumed.keptInMemory = inputs;
  else if (!onlyPrints && (effect == ir::Effect::Writes || !hasOutput))
    assumed.stored = inputs;
  return assumed;
}

bool Tracer::keepsDerivativesInMemory(const Call& call) {
  const auto& parameters = call.signature.parameters;
  const sema::CustomDerivatives rules = rulesOf(program, call.inst.term);
  if (rules.forward || rules.backward) {
    const Summary* rule = rules.backward ? paths.summaryOf(program[rules.backward].decl) : nullptr;
    return (rule && !rule->stored.empty()) ||
           llvm::none_of(parameters, [](const SignatureParameter& each) { return each.differentiable; });
  }

  // An object that is not differentiable, with a method that is, may stand for such memory.
  return summary.signature.differentiability != Differentiability::None && call.signature.hasThis &&
         !parameters[0].differentiable && !scalarOf(program, parameters[0].type);
}

Strands Tracer::translate(const Call& call, const Summary& callee, const Strands& strands, bool isReported) {
  Strands result;
  for (const Strand& inner : strands) {
    Strands placed = passThrough(call, callee, inner, isReported);
    if (!inner.isCopy)
      placed = placed.blended();
    for (uint8_t step = inner.at.length; step-- > 0;)
      placed = placed.asField(inner.at.fields.at(step));
    if (inner.isBits)
      placed = placed.changed([](Strand& strand) { return strand.isBits = true; });
    result.add(inner.isStepped ? stepped(placed) : placed);
  }
  return result;
}

Strands Tracer::passThrough(const Call& call, const Summary& callee, const Strand& inner, bool isReported) {
  if (inner.origin == Strand::PlainTensor)
    return {};
  Strands given;
  if (inner.origin == Strand::Rule)
    given.add({.origin = Strand::Rule});
  else
    given = call.arguments[inner.source];
  for (uint8_t step = 0; step < inner.from.length; ++step)
    given = given.field(inner.from.fields.at(step));

  const SignatureParameter* parameter =
      inner.origin == Strand::Parameter ? &call.signature.parameters[inner.source] : nullptr;
  if (!call.propagates)
    return lose(given, {.reason = Drop::Callee, .culprit = call.inst.term});
  if (parameter && !parameter->differentiable)
    return lose(given, {.reason = Drop::Parameter, .culprit = call.inst.term, .parameter = parameter->decl});
  if (inner.state == Strand::Kept)
    return given;
  if (inner.state == Strand::Lost && !isReported)
    return lose(given, callee.losses[inner.loss]);

  return given.changed([](Strand& strand) {
    if (strand.state == Strand::Kept)
      strand.state = Strand::Plain;
    return true;
  });
}

} // namespace patois::lint
