// Differentiable functions: the signatures of their derivatives, and the custom derivatives that users attach.
#include "analysis/sema/services/derivatives.h"

#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/lookup.h"
#include "analysis/sema/services/overloads.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {
namespace {

constexpr Message<> notFunction{33070, "only a function can be differentiated"};
constexpr Message<> ofBackward{38037, "the result of 'bwd_diff' cannot be differentiated again"};
constexpr Message<DeclId, StringRef> notDifferentiable{
    30027, "'{0}' has no {1} derivative; mark it '[Differentiable]' or give it a custom one"};
constexpr Message<StringRef, DeclId> wrongDerivative{31149, "this cannot be the {0} of '{1}'"};
constexpr Message<StringRef, DeclId> derivativeTypes{30019, "this function's parameters do not fit the {0} of '{1}'"};
constexpr Message<StringRef, DeclId> derivativeGenerics{
    39999, "this function's generic arguments cannot be inferred for the {0} of '{1}'"};
constexpr Message<DeclId> hiddenDerivative{
    31162, "'{0}' comes from an import that this module does not export; use '__exported import'"};
constexpr Message<> ignoredExtension{
    90200, "patois supports only 'fwd_diff' and 'bwd_diff' here, so its derivatives do not use this function",
    Severity::Warning};
constexpr Message<> noPrimal{33070, "this names no function that could have this derivative"};
constexpr Message<StringRef, DeclId> derivativeArity{
    39999, "this function has too many or too few parameters for the {0} of '{1}'"};
constexpr Message<StringRef, DeclId> derivativeResult{38106, "this function's result does not fit the {0} of '{1}'"};
constexpr Message<DeclId> ofRequirement{31152,
                                        "'{0}' is an interface's requirement, so it cannot be given a derivative"};
constexpr Message<DeclId, DeclId> weakSubstitute{
    31158, "'{0}' must be at least as differentiable as '{1}', which it stands in for"};
constexpr Message<DeclId, StringRef> secondDerivative{31146, "'{0}' has a {1} already"};
constexpr Message<DeclId> requirementAsDerivative{31153,
                                                  "'{0}' is an interface's requirement, so it cannot be a derivative"};
constexpr Message<> extendsNoDerivative{30126, "'__func_extension' takes 'fwd_diff(f)' or 'bwd_diff(f)'"};
constexpr Message<> extendsDispatch{30129,
                                    "a kernel's dispatch cannot be extended; only 'fwd_diff' and 'bwd_diff' can"};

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

/// The functions that a declaration's `[...Of(f)]`, or its `__func_extension`, may mean.
llvm::SmallVector<DeclId, 2> primalsNamedBy(Context& caller, DeclId decl, int role) {
  Context cx(caller, decl);
  const Place attribute = attributeOf(cx, decl, roles[role].inverseAttribute);
  NodeId target = attribute ? cx.child(attribute.node, 1) : NodeId();
  for (const NodeId derivative : cx.children(slotOf(cx, decl, syntax::Bases)))
    if (role != substituteRole && cx[derivative].kind == (role == forwardRole ? Kind::ForwardDiff : Kind::BackwardDiff))
      target = cx.child(derivative, 0);
  llvm::SmallVector<DeclId, 2> primals;
  if (!target)
    return primals;
  const ExprId named = checkExpr(cx, target);
  if (cx[named].kind == ExprKind::Overloads)
    for (const Found& found : cx.overloadsOf(cx[named]).items)
      primals.push_back(found.decl);
  else if (cx[named].kind != ExprKind::Error)
    report(cx, target, noPrimal);
  return primals;
}

Signature signatureFor(Context& cx, DeclId primal, int role) {
  const Signature& original = declaredSignature(cx, primal);
  if (role == substituteRole)
    return original;
  return derivativeSignature(cx, role == forwardRole ? TermKind::Forward : TermKind::Backward, original);
}

/// Why a function cannot have a role.
struct Misfit {
  Failure failure = Failure::NotCallable;
  /// The function whose parameters fit, so that only its result does not.
  DeclId withOtherResult;
};

/// A function with exactly the signature that the role has for `primal`, which calls `callee`; none if that cannot be.
TermId bindDerivative(Context& cx, DeclId primal, int role, Overloads callee, Misfit* why = nullptr) {
  const Signature& original = declaredSignature(cx, primal);
  const Signature wanted = signatureFor(cx, primal, role);
  const DeclId parent = cx[primal].kind == DeclKind::Accessor ? cx[cx[primal].parent].parent : cx[primal].parent;
  const DeclId adapter = cloneCallable(cx, parent, selfTerm(cx, primal), wanted);
  cx[adapter].kind = DeclKind::Function;
  cx[adapter].place = cx[primal].place;
  cx[adapter].module = cx[primal].module == libraryModule ? cx[callee.items[0].decl].module : cx[primal].module;
  TermId target;
  const bool works = synthesizeBody(cx, adapter, [&](Context& cx) {
    Exprs all;
    if (wanted.hasThis)
      all.push_back(thisExpr(cx, {}));
    for (const DeclId parameter : cx[adapter].parameters)
      llvm::append_range(all, packElements(cx, localExpr(cx, parameter, {})));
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
          attempt.base = typeOf(cx, all[0]) == original.parameters[0].type ? all[0] : member(cx, {}, all[0], Name("p"));
        if (namesGenerics && !attempt.hasGenericArguments)
          for (const DeclId generic : cx[adapter].ownGenerics())
            attempt.genericArguments.push_back(cx.terms.parameter(generic));
        const ArrayRef<ExprId> arguments = ArrayRef(all).drop_front(dropsObject ? 1 : 0);
        const auto best = bestCandidates(cx, attempt, arguments);
        if (why && !namesGenerics && best.size() == 1)
          why->failure = std::max(why->failure, best[0].failure);
        ExprId result;
        const auto passesAlike = [&] {
          const auto given = best[0].signature.explicitParameters();
          const auto expected = ArrayRef(wanted.parameters).drop_front(dropsObject ? 1 : 0);
          return llvm::all_of(llvm::zip(given, expected), [&](auto pair) {
            return std::get<0>(pair).passing == std::get<1>(pair).passing ||
                   builtinOf(cx, std::get<1>(pair).type) != Builtin::Pair ||
                   (std::get<1>(pair).passing == Passing::In && std::get<0>(pair).passing == Passing::ConstRef) ||
                   role == substituteRole || dropsObject || original.hasThis;
          });
        };
        if (best.size() == 1 && best[0].failure == Failure::None && passesAlike() &&
            succeeds(cx, [&] { result = buildCall(cx, {}, attempt, best[0], arguments); })) {
          target = best[0].callee;
          return result;
        }
      }
    }
    return absorb(cx);
  });
  if (!works && why && target)
    why->withOtherResult = cx[target].decl;
  if (!works)
    return {};
  const Signature given = signatureOf(cx, target, true);
  cx.state(adapter).signature->differentiability = given.differentiability;
  return sameSignature(given, wanted) ? target : selfTerm(cx, adapter);
}

void reportMisfit(Context& cx, Place where, DeclId primal, int role, const Misfit& misfit) {
  const StringRef description = roles[role].description;
  if (const DeclId function = misfit.withOtherResult)
    report(cx, cx[function].module == cx.module ? cx[function].place : where, derivativeResult, description, primal);
  else if (misfit.failure == Failure::Type)
    report(cx, where, derivativeTypes, description, primal);
  else if (misfit.failure == Failure::Inference)
    report(cx, where, derivativeGenerics, description, primal);
  else
    report(cx, where, misfit.failure == Failure::Arity ? derivativeArity : wrongDerivative, description, primal);

  TermId expected = selfTerm(cx, primal);
  if (role != substituteRole)
    expected = cx.terms.compound(role == forwardRole ? TermKind::Forward : TermKind::Backward, {expected});
  note(cx, {}, "it needs the signature '" + printDeclaration(cx, expected) + "'");
}

/// A function that names its original, as a callee from where that original stands.
Overloads calleeFor(Context& cx, DeclId primal, DeclId derivative) {
  const DeclId home = cx[primal].parent;
  const DeclId container = cx[derivative].parent;
  TermId outer = container == home ? selfTerm(cx, container) : TermId();
  if (!outer && cx[container].kind == DeclKind::Extension && cx[home].isAggregate())
    outer = applyExtension(cx, container, selfType(cx, home));

  Overloads callee{.name = cx[derivative].name};
  callee.items.push_back({derivative, outer ? cx[outer].args : ArrayRef<TermId>()});
  return callee;
}

/// Those that the function's own attributes name.
const CustomDerivatives& namedDerivativesOf(Context& cx, DeclId decl) {
  computeDifferentiability(cx, decl);
  DeclState& s = cx.state(decl);
  if (s.derivativesStep != Progress::NotStarted)
    return s.derivatives;
  s.derivativesStep = Progress::Running;
  const llvm::SaveAndRestore linking(cx.inquiry.isLinking, false);
  for (int role = 0; role <= substituteRole; ++role) {
    TermId& slot = s.derivatives.*roles[role].slot;
    Context inner(cx, decl);
    if (const Place attribute = attributeOf(inner, decl, roles[role].attribute)) {
      const NodeId target = inner.child(attribute.node, 1);
      const ExprId named = checkExpr(inner, target);
      if (!validateCustomDerivative(inner, attribute, decl, named, signatureFor(inner, decl, role).parameters.size()))
        continue;

      const Overloads& callee = inner.overloadsOf(inner[named]);
      Misfit why;
      slot = bindDerivative(inner, decl, role, callee, &why);
      const bool isWritten = slot && !inner[inner[slot].decl].has(Trait::Synthesized);
      record(inner, callee.node, isWritten ? slot : selfTerm(inner, callee.items[0].decl));
      if (!slot)
        reportMisfit(inner, inner.place(target), decl, role, why);
    }
  }

  s.derivativesStep = Progress::Done;
  return s.derivatives;
}

/// The functions whose `[...Of(f)]` may mean this one, in the modules that we reach or that it does.
llvm::SmallVector<DeclId, 1> suppliersOf(Context& cx, DeclId primal) {
  const Decl& d = cx[primal];
  auto suppliers = cx.store.derivativesByPrimalName.lookup(d.kind == DeclKind::Accessor ? cx[d.parent].name : d.name);
  llvm::erase_if(suppliers, [&](DeclId supplier) {
    const ModuleId module = cx[supplier].module;
    return d.has(Trait::Synthesized) || !cx[supplier].place ||
           (!cx.reach().reaches(module) && !reachOf(cx.store.graph, d.module).reaches(module));
  });
  sortByModule(cx, suppliers);
  return suppliers;
}

CustomDerivatives derivativesSuppliedBy(Context& caller, DeclId supplier, DeclId primal) {
  const auto [entry, isNew] = caller.store.suppliedDerivatives.try_emplace({supplier, primal});
  if (!isNew)
    return entry->second;
  Context cx(caller, primal);
  const llvm::SaveAndRestore linking(cx.inquiry.isLinking, false);

  CustomDerivatives supplied;
  for (int role = 0; role <= substituteRole; ++role) {
    if (!llvm::is_contained(primalsNamedBy(cx, supplier, role), primal))
      continue;
    supplied.*roles[role].slot = bindDerivative(cx, primal, role, calleeFor(cx, primal, supplier));
  }
  return cx.store.suppliedDerivatives[{supplier, primal}] = supplied;
}

/// Of a `__func_extension` of anything but a derivative.
const Message<>& problemOfExtension(Name operation) {
  if (operation == "__apply")
    return ignoredExtension;
  return operation == "__dispatch_kernel" ? extendsDispatch : extendsNoDerivative;
}

/// Whether it is the function that the primal has in that role.
bool supplies(Context& cx, DeclId supplier, DeclId primal, const Role& role) {
  if (!cx[primal].isFunction() || isRequirement(cx, primal) || namedDerivativesOf(cx, primal).*role.slot)
    return false;
  for (const DeclId each : suppliersOf(cx, primal))
    if (derivativesSuppliedBy(cx, each, primal).*role.slot)
      return each == supplier;
  return false;
}

} // namespace

Differentiability declaredDifferentiability(const Declarations& store, DeclId decl) {
  const auto has = [&](Attr kind) { return static_cast<bool>(attributeOf(store, decl, kind)); };
  if (has(Attr::Differentiable) || has(Attr::BackwardDifferentiable) || has(Attr::TreatAsDifferentiable) ||
      has(Attr::BackwardDerivative) || has(Attr::MaybeDifferentiable))
    return Differentiability::Backward;
  if (has(Attr::ForwardDifferentiable) || has(Attr::ForwardDerivative) || has(Attr::HasTrivialForwardDerivative))
    return Differentiability::Forward;
  const Decl& d = store[decl];
  const bool inherits = d.kind == DeclKind::Accessor || (d.isFunction() && store[d.parent].kind == DeclKind::Interface);
  return inherits ? declaredDifferentiability(store, d.parent) : Differentiability::None;
}

void computeDifferentiability(Context& caller, DeclId decl) {
  Signature& signature = declaredSignature(caller, decl);
  DeclState& s = caller.state(decl);
  if (s.flagsStep != Progress::NotStarted || s.signatureStep != Progress::Done)
    return;
  s.flagsStep = Progress::Running;
  Context cx(caller, decl);
  const llvm::SaveAndRestore linking(cx.inquiry.isLinking, false);
  const Decl& d = cx[decl];
  const DeclId storage = d.kind == DeclKind::Accessor ? d.parent : decl;
  for (SignatureParameter& parameter : signature.parameters) {
    const bool isExcluded = parameter.decl
                                ? cx[parameter.decl].has(Trait::NoDiff)
                                : attributeOf(cx, decl, Attr::NoDiffThis) || attributeOf(cx, storage, Attr::NoDiffThis);
    parameter.differentiable = !isExcluded && differentialOf(cx, parameter.type);
  }
  signature.resultDifferentiable =
      !d.has(Trait::NoDiff) && !cx[storage].has(Trait::NoDiff) && differentialOf(cx, signature.result);
  // An initializer, and a lambda in differentiable code, are differentiated with what they are part of.
  const bool followsContext = d.isVariable() || d.has(Trait::Memberwise);
  signature.differentiability = std::max(
      signature.differentiability, followsContext ? Differentiability::Backward : declaredDifferentiability(cx, decl));
  s.flagsStep = Progress::Done;
}

Signature derivativeSignature(Context& cx, TermKind mode, const Signature& primal) {
  const bool isForward = mode == TermKind::Forward;
  Signature derivative{.result = isForward ? primal.result : voidType(cx), .error = primal.error};
  derivative.differentiability = isForward ? primal.differentiability : Differentiability::None;
  const auto differential = [&](TermId type) {
    const TermId found = differentialOf(cx, type);
    return found ? found : errorTerm;
  };
  for (SignatureParameter parameter : primal.parameters) {
    const bool isPointer =
        parameter.differentiable && !isPack(cx, parameter.type) && !conforms(cx, parameter.type, "IDifferentiable");
    parameter.hasDefault &= !parameter.differentiable && isForward;
    if (!isForward && parameter.passing == Passing::Out) {
      if (!parameter.differentiable || isPointer)
        continue;
      parameter.type = differential(parameter.type);
      parameter.passing = Passing::In;
    } else if (parameter.differentiable) {
      parameter.type = pairOf(cx, parameter.type);
      if (!isForward)
        parameter.passing = isPointer ? Passing::In : Passing::InOut;
    } else if (!isForward && parameter.passing == Passing::InOut) {
      parameter.passing = Passing::In;
    }
    derivative.parameters.push_back(parameter);
  }
  if (primal.resultDifferentiable && isForward) {
    derivative.result = pairOf(cx, primal.result);
    derivative.resultDifferentiable = true;
  } else if (primal.resultDifferentiable && conforms(cx, primal.result, "IDifferentiable")) {
    derivative.parameters.push_back(
        {.name = Name("resultGradient"), .type = differential(primal.result), .differentiable = true});
  }
  return derivative;
}

ExprId checkDerivative(Context& cx, NodeId node) {
  ExprId function = checkExpr(cx, cx.child(node, 0));
  if (cx[function].kind == ExprKind::Type && !constructorsOf(cx, cx[function].term).items.empty())
    function = overloadsExpr(cx, constructorsOf(cx, cx[function].term));
  else if (cx[function].kind < ExprKind::Type && !lookupMember(cx, typeOf(cx, function), Name("()")).items.empty())
    function = member(cx, {}, function, Name("()"));
  if (cx[function].kind != ExprKind::Overloads || !cx[cx.overloadsOf(cx[function]).items[0].decl].isFunction())
    return cx[function].kind == ExprKind::Error ? function : report(cx, cx.child(node, 0), notFunction);
  Overloads set = cx.overloadsOf(cx[function]);
  if (llvm::is_contained(set.derivatives, TermKind::Backward))
    return report(cx, node, ofBackward);
  // `f.fwd_diff` is another spelling of `fwd_diff(f)`.
  const bool isForward =
      cx[node].kind == Kind::Member ? cx[node].name == "fwd_diff" : cx[node].kind == Kind::ForwardDiff;
  set.derivatives.push_back(isForward ? TermKind::Forward : TermKind::Backward);
  set.derivativeNode = node;
  return overloadsExpr(cx, std::move(set));
}

bool checkDifferentiable(Context& cx, const Overloads& callee, const Candidate& chosen) {
  const DeclId decl = chosen.found.decl;
  const bool needsBackward = callee.derivatives.back() == TermKind::Backward;
  if (differentiabilityOf(cx, decl) >= (needsBackward ? Differentiability::Backward : Differentiability::Forward))
    return true;
  report(cx, callee.node ? callee.node : callee.derivativeNode, notDifferentiable, decl,
         needsBackward ? "backward" : "forward");
  note(cx, cx[decl].place, "declared here");
  return false;
}

CustomDerivatives customDerivativesOf(Context& cx, DeclId decl) {
  CustomDerivatives custom = namedDerivativesOf(cx, decl);
  for (const DeclId supplier : suppliersOf(cx, decl)) {
    const CustomDerivatives supplied = derivativesSuppliedBy(cx, supplier, decl);
    for (const Role& role : roles)
      if (!(custom.*role.slot))
        custom.*role.slot = supplied.*role.slot;
  }
  return custom;
}

Differentiability differentiabilityOf(Context& cx, DeclId decl) {
  computeDifferentiability(cx, decl);
  Differentiability level = declaredSignature(cx, decl).differentiability;
  const Decl& d = cx[decl];
  if (!d.isFunction() || d.has(Trait::Synthesized) || level == Differentiability::Backward ||
      cx.state(decl).flagsStep != Progress::Done || cx.inquiry.recursionDepth > maxTermDepth)
    return level;
  const llvm::SaveAndRestore depth(cx.inquiry.recursionDepth, cx.inquiry.recursionDepth + 1);

  // A prototype and its definition are one function.
  for (const DeclId other : cx.state(d.parent).names.lookup(d.name))
    if (cx[other].isFunction() && cx[other].has(Trait::Defined) != d.has(Trait::Defined) &&
        definitionOf(cx, other) == definitionOf(cx, decl))
      level = std::max(level, declaredDifferentiability(cx, other));

  if (suppliersOf(cx, decl).empty() && !attributeOf(cx, decl, Attr::PrimalSubstitute))
    return level;
  const CustomDerivatives custom = customDerivativesOf(cx, decl);
  if (custom.backward || custom.forward)
    level = std::max(level, custom.backward ? Differentiability::Backward : Differentiability::Forward);
  if (custom.primalSubstitute)
    level = std::max(level, signatureOf(cx, custom.primalSubstitute, true).differentiability);
  return level;
}

void checkDerivativeAttributes(Context& cx, DeclId decl) {
  for (const NodeId target : cx.children(slotOf(cx, decl, syntax::Bases)))
    if (cx[target].kind != Kind::ForwardDiff && cx[target].kind != Kind::BackwardDiff)
      report(cx, target, problemOfExtension(cx[cx.child(target, 0) ? cx.child(target, 0) : target].name));
  for (int role = 0; role <= substituteRole; ++role) {
    if (const Place attribute = attributeOf(cx, decl, roles[role].attribute);
        attribute && isRequirement(cx, decl) && !cx[decl].has(Trait::Defined)) {
      report(cx, attribute, ofRequirement, decl);
    } else if (attribute) {
      const TermId custom = customDerivativesOf(cx, decl).*roles[role].slot;
      const ModuleId from = custom && cx[custom].decl ? cx[cx[custom].decl].module : cx.module;
      const ModuleState& module = cx.modules[cx.module];
      if (cx[decl].visibility == Visibility::Public && module.defaultVisibility != Visibility::Public &&
          llvm::is_contained(module.imports, from) && !llvm::is_contained(module.exports, from))
        report(cx, attribute, hiddenDerivative, cx[custom].decl);
      const TermId substitute = customDerivativesOf(cx, decl).primalSubstitute;
      if (role == substituteRole && substitute &&
          signatureOf(cx, substitute, true).differentiability < declaredDifferentiability(cx, decl))
        report(cx, attributeOf(cx, decl, roles[role].attribute), weakSubstitute, cx[substitute].decl, decl);
    }
    const auto primals = primalsNamedBy(cx, decl, role);
    const Place attribute = attributeOf(cx, decl, roles[role].inverseAttribute);
    const Place where = attribute ? attribute : cx[decl].place;
    const bool isUsed = llvm::any_of(primals, [&](DeclId primal) { return supplies(cx, decl, primal, roles[role]); });
    if (role == substituteRole && isUsed && primals.size() == 1 &&
        signatureOf(cx, selfTerm(cx, decl), true).differentiability < declaredDifferentiability(cx, primals[0]))
      report(cx, where, weakSubstitute, decl, primals[0]);
    if (primals.empty() || isUsed || cx[primals[0]].module == libraryModule)
      continue;
    if (isRequirement(cx, primals[0])) {
      report(cx, where, ofRequirement, primals[0]);
    } else if (isRequirement(cx, decl)) {
      report(cx, where, requirementAsDerivative, decl);
    } else if (primals.size() == 1 && cx[primals[0]].isFunction() &&
               customDerivativesOf(cx, primals[0]).*roles[role].slot) {
      report(cx, where, secondDerivative, primals[0], roles[role].description);
    } else if (cx[primals[0]].isFunction()) {
      Misfit why;
      Context inner(cx, primals[0]);
      bindDerivative(inner, primals[0], role, calleeFor(inner, primals[0], decl), &why);
      reportMisfit(cx, where, primals[0], role, why);
    }
  }
}

} // namespace patois::sema
