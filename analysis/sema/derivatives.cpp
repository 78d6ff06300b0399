// Differentiable functions: the signatures of their derivatives, and the custom derivatives that users attach.
#include "analysis/sema/checker.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {
namespace {

constexpr Message<> notFunction{33070, "only a function can be differentiated"};
constexpr Message<> ofBackward{38037, "the result of 'bwd_diff' cannot be differentiated again"};
constexpr Message<DeclId, StringRef> notDifferentiable{
    30097, "'{0}' has no {1} derivative; mark it '[Differentiable]' or give it a custom one"};
constexpr Message<StringRef, DeclId> wrongDerivative{31149, "this cannot be the {0} of '{1}'"};
constexpr Message<StringRef, DeclId> derivativeTypes{30019, "this function's parameters do not fit the {0} of '{1}'"};
constexpr Message<StringRef, DeclId> derivativeGenerics{
    39999, "this function's generic arguments cannot be inferred for the {0} of '{1}'"};
constexpr Message<DeclId> hiddenDerivative{
    31162, "'{0}' comes from an import that this module does not export; use '__exported import'"};
constexpr Message<> ignoredExtension{
    90200, "patois supports only 'fwd_diff' and 'bwd_diff' here, so its derivatives do not use this function",
    Severity::Warning};
constexpr Message<> noPrimal{31147, "this names no function that could have this derivative"};
constexpr Message<DeclId> ofRequirement{31152,
                                        "'{0}' is an interface's requirement, so it cannot be given a derivative"};
constexpr Message<DeclId, DeclId> weakSubstitute{
    31158, "'{0}' must be at least as differentiable as '{1}', which it stands in for"};

struct Role {
  Attr attribute;
  Attr inverseAttribute;
  const char* description;
  TermId CustomDerivatives::* slot;
};

constexpr Role roles[] = {
    {Attr::ForwardDerivative, Attr::ForwardDerivativeOf, "forward derivative", &CustomDerivatives::forward},
    {Attr::BackwardDerivative, Attr::BackwardDerivativeOf, "backward derivative", &CustomDerivatives::backward},
    {Attr::PrimalSubstitute, Attr::PrimalSubstituteOf, "primal substitute", &CustomDerivatives::primalSubstitute},
};
constexpr int forwardRole = 0;
constexpr int substituteRole = 2;

} // namespace

Differentiability Checker::declaredDifferentiability(DeclId decl) {
  const auto has = [&](Attr kind) { return static_cast<bool>(attributeOf(decl, kind)); };
  if (has(Attr::Differentiable) || has(Attr::BackwardDifferentiable) || has(Attr::TreatAsDifferentiable) ||
      has(Attr::BackwardDerivative) || has(Attr::MaybeDifferentiable))
    return Differentiability::Backward;
  if (has(Attr::ForwardDifferentiable) || has(Attr::ForwardDerivative) || has(Attr::HasTrivialForwardDerivative))
    return Differentiability::Forward;
  const Decl& d = at(decl);
  const bool inherits = d.kind == DeclKind::Accessor || (d.isFunction() && at(d.parent).kind == DeclKind::Interface);
  return inherits ? declaredDifferentiability(d.parent) : Differentiability::None;
}

void Checker::computeDifferentiability(DeclId decl) {
  Signature& signature = declaredSignature(decl);
  DeclState& s = state(decl);
  if (s.flagsStep != Progress::NotStarted || s.signatureStep != Progress::Done)
    return;
  s.flagsStep = Progress::Running;
  const Enter enter(*this, decl);
  const llvm::SaveAndRestore linking(isLinking, false);
  const Decl& d = at(decl);
  const DeclId storage = d.kind == DeclKind::Accessor ? d.parent : decl;
  for (SignatureParameter& parameter : signature.parameters) {
    const bool isExcluded = parameter.decl
                                ? at(parameter.decl).has(Trait::NoDiff)
                                : attributeOf(decl, Attr::NoDiffThis) || attributeOf(storage, Attr::NoDiffThis);
    parameter.differentiable = !isExcluded && differentialOf(parameter.type);
  }
  signature.resultDifferentiable =
      !d.has(Trait::NoDiff) && !at(storage).has(Trait::NoDiff) && differentialOf(signature.result);
  // An initializer, and a lambda in differentiable code, are differentiated with what they are part of.
  const bool followsContext = d.isVariable() || d.has(Trait::Memberwise);
  signature.differentiability = std::max(signature.differentiability, followsContext ? Differentiability::Backward
                                                                                     : declaredDifferentiability(decl));
  if (d.isFunction() && !d.has(Trait::Synthesized)) {
    for (const DeclId other : state(d.parent).names.lookup(d.name))
      if (other != decl && at(other).isFunction() && at(other).has(Trait::Defined) != d.has(Trait::Defined) &&
          definitionOf(other) == definitionOf(decl))
        signature.differentiability = std::max(signature.differentiability, declaredDifferentiability(other));
    if (derivativesByPrimalName.contains(at(storage).name) || attributeOf(decl, Attr::PrimalSubstitute)) {
      const CustomDerivatives& custom = customDerivativesOf(decl);
      if (custom.backward || custom.forward)
        signature.differentiability = std::max(
            signature.differentiability, custom.backward ? Differentiability::Backward : Differentiability::Forward);
      if (custom.primalSubstitute)
        signature.differentiability =
            std::max(signature.differentiability, signatureOf(custom.primalSubstitute, true).differentiability);
    }
  }
  s.flagsStep = Progress::Done;
}

Signature Checker::derivativeSignature(TermKind mode, const Signature& primal) {
  const bool isForward = mode == TermKind::Forward;
  Signature derivative{.result = isForward ? primal.result : voidType(), .error = primal.error};
  derivative.differentiability = isForward ? primal.differentiability : Differentiability::None;
  const auto differential = [&](TermId type) {
    const TermId found = differentialOf(type);
    return found ? found : errorTerm;
  };
  for (SignatureParameter parameter : primal.parameters) {
    const bool isPointer =
        parameter.differentiable && !isPack(parameter.type) && !conforms(parameter.type, "IDifferentiable");
    parameter.hasDefault &= !parameter.differentiable && isForward;
    if (!isForward && parameter.passing == Passing::Out) {
      if (!parameter.differentiable || isPointer)
        continue;
      parameter.type = differential(parameter.type);
      parameter.passing = Passing::In;
    } else if (parameter.differentiable) {
      parameter.type = pairOf(parameter.type);
      if (!isForward)
        parameter.passing = isPointer ? Passing::In : Passing::InOut;
    } else if (!isForward && parameter.passing == Passing::InOut) {
      parameter.passing = Passing::In;
    }
    derivative.parameters.push_back(parameter);
  }
  if (primal.resultDifferentiable && isForward) {
    derivative.result = pairOf(primal.result);
    derivative.resultDifferentiable = true;
  } else if (primal.resultDifferentiable && conforms(primal.result, "IDifferentiable")) {
    derivative.parameters.push_back(
        {.name = Name("resultGradient"), .type = differential(primal.result), .differentiable = true});
  }
  return derivative;
}

ExprId Checker::checkDerivative(NodeId node) {
  ExprId function = checkExpr(child(node, 0));
  if (at(function).kind == ExprKind::Type && !constructorsOf(at(function).term).items.empty())
    function = overloadsExpr(constructorsOf(at(function).term));
  else if (at(function).kind < ExprKind::Type && !lookupMember(typeOf(function), Name("()")).items.empty())
    function = member({}, function, Name("()"));
  if (at(function).kind != ExprKind::Overloads || !at(overloadSets[at(function).value].items[0].decl).isFunction())
    return at(function).kind == ExprKind::Error ? function : report(child(node, 0), notFunction);
  Overloads set = overloadSets[at(function).value];
  if (llvm::is_contained(set.derivatives, TermKind::Backward))
    return report(node, ofBackward);
  // `f.fwd_diff` is another spelling of `fwd_diff(f)`.
  const bool isForward =
      at(node).kind == Kind::Member ? at(node).name == "fwd_diff" : at(node).kind == Kind::ForwardDiff;
  set.derivatives.push_back(isForward ? TermKind::Forward : TermKind::Backward);
  set.derivativeNode = node;
  return overloadsExpr(std::move(set));
}

bool Checker::checkDifferentiable(const Overloads& callee, const Candidate& chosen) {
  const DeclId decl = chosen.found.decl;
  computeDifferentiability(decl);
  const bool needsBackward = callee.derivatives.back() == TermKind::Backward;
  if (declaredSignature(decl).differentiability >=
      (needsBackward ? Differentiability::Backward : Differentiability::Forward))
    return true;
  report(callee.node ? callee.node : callee.derivativeNode, notDifferentiable, decl,
         needsBackward ? "backward" : "forward");
  note(at(decl).place, "declared here");
  return false;
}

/// The functions that a declaration's `[...Of(f)]`, or its `__func_extension`, may mean.
llvm::SmallVector<DeclId, 2> Checker::primalsNamedBy(DeclId decl, int role) {
  const Enter enter(*this, decl);
  const Place attribute = attributeOf(decl, roles[role].inverseAttribute);
  NodeId target = attribute ? child(attribute.node, 1) : NodeId();
  for (const NodeId derivative : children(slotOf(decl, syntax::Bases)))
    if (role != substituteRole && at(derivative).kind == (role == forwardRole ? Kind::ForwardDiff : Kind::BackwardDiff))
      target = child(derivative, 0);
  llvm::SmallVector<DeclId, 2> primals;
  if (!target)
    return primals;
  const ExprId named = checkExpr(target);
  if (at(named).kind == ExprKind::Overloads)
    for (const Found& found : overloadSets[at(named).value].items)
      primals.push_back(found.decl);
  else if (at(named).kind != ExprKind::Error)
    report(target, noPrimal);
  return primals;
}

/// A function with exactly the signature that the role has for `primal`, which calls `callee`; none if that cannot be.
TermId Checker::bindDerivative(DeclId primal, int role, Overloads callee, Failure* why) {
  const Signature& original = declaredSignature(primal);
  const Signature wanted =
      role == substituteRole
          ? original
          : derivativeSignature(role == forwardRole ? TermKind::Forward : TermKind::Backward, original);
  const DeclId parent = at(primal).kind == DeclKind::Accessor ? at(at(primal).parent).parent : at(primal).parent;
  const DeclId adapter = cloneCallable(parent, selfTerm(primal), wanted);
  at(adapter).kind = DeclKind::Function;
  at(adapter).place = at(primal).place;
  at(adapter).module = at(primal).module == libraryModule ? at(callee.items[0].decl).module : at(primal).module;
  TermId target;
  const bool works = synthesizeBody(adapter, [&] {
    Exprs all;
    if (wanted.hasThis)
      all.push_back(thisExpr({}));
    for (const DeclId parameter : at(adapter).parameters)
      llvm::append_range(all, packElements(localExpr(parameter, {})));
    callee.node = {};
    callee.base = {};
    for (Found& found : callee.items)
      found.throughThis = {};
    // A method's derivative is another method, or a function that takes the object first, or one that ignores it.
    for (const bool passesObject : {false, true}) {
      for (const bool namesGenerics : {false, true}) {
        Overloads attempt = callee;
        const bool dropsObject = original.hasThis && !passesObject;
        if (dropsObject)
          attempt.base = typeOf(all[0]) == original.parameters[0].type ? all[0] : member({}, all[0], Name("p"));
        if (namesGenerics && !attempt.hasGenericArguments)
          for (const DeclId generic : at(adapter).ownGenerics())
            attempt.genericArguments.push_back(terms.parameter(generic));
        const ArrayRef<ExprId> arguments = ArrayRef(all).drop_front(dropsObject ? 1 : 0);
        const auto best = bestCandidates(attempt, arguments);
        if (why && !namesGenerics && best.size() == 1)
          *why = std::max(*why, best[0].failure);
        ExprId result;
        const auto passesAlike = [&] {
          const auto given = best[0].signature.explicitParameters();
          const auto expected = ArrayRef(wanted.parameters).drop_front(dropsObject ? 1 : 0);
          return llvm::all_of(llvm::zip(given, expected), [&](auto pair) {
            return std::get<0>(pair).passing == std::get<1>(pair).passing ||
                   builtinOf(std::get<1>(pair).type) != Builtin::Pair || std::get<1>(pair).passing == Passing::In ||
                   role == substituteRole || dropsObject || original.hasThis;
          });
        };
        if (best.size() == 1 && best[0].failure == Failure::None && passesAlike() &&
            succeeds([&] { result = buildCall({}, attempt, best[0], arguments); })) {
          target = best[0].callee;
          return result;
        }
      }
    }
    return absorb();
  });
  if (!works)
    return {};
  const Signature given = signatureOf(target, true);
  state(adapter).signature->differentiability = given.differentiability;
  return sameSignature(given, wanted) ? target : selfTerm(adapter);
}

const CustomDerivatives& Checker::customDerivativesOf(DeclId decl) {
  computeDifferentiability(decl);
  DeclState& s = state(decl);
  if (s.derivativesStep != Progress::NotStarted)
    return s.derivatives;
  s.derivativesStep = Progress::Running;
  const llvm::SaveAndRestore linking(isLinking, false);
  const Decl& d = at(decl);
  for (int role = 0; role <= substituteRole; ++role) {
    TermId& slot = s.derivatives.*roles[role].slot;
    const Enter enter(*this, decl);
    if (const Place attribute = attributeOf(decl, roles[role].attribute)) {
      const NodeId target = child(attribute.node, 1);
      const ExprId named = checkExpr(target);
      Failure why = Failure::NotCallable;
      if (at(named).kind == ExprKind::Overloads)
        slot = bindDerivative(decl, role, overloadSets[at(named).value], &why);
      if (at(named).kind == ExprKind::Overloads)
        record(overloadSets[at(named).value].node, slot && !at(at(slot).decl).has(Trait::Synthesized)
                                                       ? slot
                                                       : selfTerm(overloadSets[at(named).value].items[0].decl));
      if (!slot && at(named).kind != ExprKind::Error) {
        report(target,
               why == Failure::Type        ? derivativeTypes
               : why == Failure::Inference ? derivativeGenerics
                                           : wrongDerivative,
               roles[role].description, decl);
        const TermId expected =
            role == substituteRole
                ? selfTerm(decl)
                : terms.compound(role == forwardRole ? TermKind::Forward : TermKind::Backward, {selfTerm(decl)});
        note({}, "it needs the signature '" + printDeclaration(expected) + "'");
      }
    }
    const Name name = at(d.kind == DeclKind::Accessor ? d.parent : decl).name;
    for (const DeclId derivative : derivativesByPrimalName.lookup(name)) {
      if (slot || !llvm::is_contained(primalsNamedBy(derivative, role), decl))
        continue;
      Overloads callee{.name = at(derivative).name};
      const DeclId container = at(derivative).parent;
      TermId outer = container == d.parent ? selfTerm(container) : TermId();
      if (!outer && at(container).kind == DeclKind::Extension && at(d.parent).isAggregate())
        outer = applyExtension(container, selfType(d.parent));
      callee.items.push_back({derivative, outer ? at(outer).args : ArrayRef<TermId>()});
      slot = bindDerivative(decl, role, callee);
      if (slot)
        usedDerivatives.insert(derivative);
    }
  }
  s.derivativesStep = Progress::Done;
  return s.derivatives;
}

void Checker::checkDerivativeAttributes(DeclId decl) {
  for (const NodeId target : children(slotOf(decl, syntax::Bases)))
    if (at(target).kind != Kind::ForwardDiff && at(target).kind != Kind::BackwardDiff)
      report(target, ignoredExtension);
  for (int role = 0; role <= substituteRole; ++role) {
    if (const Place attribute = attributeOf(decl, roles[role].attribute);
        attribute && isRequirement(decl) && !at(decl).has(Trait::Defined)) {
      report(attribute, ofRequirement, decl);
    } else if (attribute) {
      const TermId custom = customDerivativesOf(decl).*roles[role].slot;
      const ModuleId from = custom && at(custom).decl ? at(at(custom).decl).module : cx->module;
      const ModuleState& module = modules[cx->module];
      if (at(decl).visibility == Visibility::Public && module.defaultVisibility != Visibility::Public &&
          llvm::is_contained(module.imports, from) && !llvm::is_contained(module.exports, from))
        report(attribute, hiddenDerivative, at(custom).decl);
      const TermId substitute = customDerivativesOf(decl).primalSubstitute;
      if (role == substituteRole && substitute &&
          signatureOf(substitute, true).differentiability < declaredDifferentiability(decl))
        report(attributeOf(decl, roles[role].attribute), weakSubstitute, at(substitute).decl, decl);
    }
    const auto primals = primalsNamedBy(decl, role);
    const Place attribute = attributeOf(decl, roles[role].inverseAttribute);
    const Place where = attribute ? attribute : at(decl).place;
    for (const DeclId primal : primals)
      if (at(primal).isFunction() && !isRequirement(primal))
        customDerivativesOf(primal);
    if (role == substituteRole && usedDerivatives.contains(decl) && primals.size() == 1 &&
        signatureOf(selfTerm(decl), true).differentiability < declaredDifferentiability(primals[0]))
      report(where, weakSubstitute, decl, primals[0]);
    if (primals.empty() || usedDerivatives.contains(decl) || at(primals[0]).module == libraryModule)
      continue;
    if (isRequirement(primals[0])) {
      report(where, ofRequirement, primals[0]);
    } else if (at(primals[0]).isFunction()) {
      report(where, wrongDerivative, roles[role].description, primals[0]);
      const TermId primal = selfTerm(primals[0]);
      note({}, "it needs the signature '" +
                   printDeclaration(
                       role == substituteRole
                           ? primal
                           : terms.compound(role == forwardRole ? TermKind::Forward : TermKind::Backward, {primal})) +
                   "'");
    }
  }
}

} // namespace patois::sema
