// The rules for the parameters and results of functions, constructors, subscripts and accessors.
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/derivatives.h"
#include "analysis/sema/services/queries.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

namespace patois::sema {
namespace {

constexpr Message<DeclId> defaultGap{30704, "'{0}' needs a default value, because a parameter before it has one"};
constexpr Message<DeclId> outDefault{30700, "'{0}' is written to, so it cannot have a default value"};
constexpr Message<> requirementBody{30317, "of an interface's requirements, only methods may have a body"};
constexpr Message<> extensionDefaultConstructor{30851, "an extension cannot add a constructor without parameters"};
constexpr Message<> getterParameters{31112, "only a 'set' accessor takes a parameter"};
constexpr Message<DeclId> differentiableReference{38034, "'{0}' is differentiable, so it cannot be '__constref'"};
constexpr Message<DeclId> unsizedParameter{30072, "'{0}' ends in an array without a size, so pass a pointer to it"};
constexpr Message<TermId> twoDerivatives{30311, "'{0}' cannot be both 'IDifferentiable' and 'IDifferentiablePtrType'"};
constexpr Message<DeclId> overridingRequirement{30312, "'{0}' is a requirement, so it cannot be an 'override'"};
constexpr Message<> someAccessors{30318, "either all accessors of a requirement have bodies, or none has"};
constexpr Message<> setterParameters{31108, "a 'set' accessor takes only the new value"};
constexpr Message<TermId, TermId> setterType{31109, "the new value has the type '{0}', not '{1}'"};
constexpr Message<Name> qualifiedValue{31206, "of parameters, only a texture can be '{0}'"};
constexpr Message<DeclId> kernelGradient{
    31214, "a CUDA kernel cannot return the gradient of '{0}'; mark it 'no_diff', or use a 'DiffTensorView'"};
constexpr Message<DeclId> differentiableThis{38036, "'{0}' differentiates 'this', so it cannot take it by reference"};
constexpr Message<TermId> endlessDerivative{39997,
                                            "'{0}' contains another instance of itself, so it has no derivative"};

void validateParameter(Context& cx, const SignatureParameter& parameter) {
  const DeclId decl = parameter.decl;
  if (parameter.hasDefault && (parameter.passing == Passing::Out || parameter.passing == Passing::InOut))
    report(cx, decl, outDefault, decl);
  if (cx.module == libraryModule)
    return;

  validateOptional(cx, decl, parameter.type);

  if (builtinOf(cx, parameter.type) != Builtin::Array && isUnsized(cx, parameter.type))
    report(cx, decl, unsizedParameter, decl);

  if (libraryNameOf(cx, parameter.type) == "_Texture" || cx[parameter.type].hasError)
    return;
  for (const Attr qualifier : {Attr::ReadOnly, Attr::WriteOnly, Attr::Restrict})
    if (const Place written = attributeOf(cx, decl, qualifier))
      report(cx, decl, qualifiedValue, cx[written.node].name);
}

void validateParameters(Context& cx, DeclId decl, const Signature& signature) {
  bool followsDefault = false;
  for (const SignatureParameter& parameter : signature.explicitParameters()) {
    validateVisibility(cx, decl, parameter.type);
    validateParameter(cx, parameter);

    const bool needsDefault =
        followsDefault && !isPack(cx, parameter.type) && !attributeOf(cx, parameter.decl, Attr::Uniform);
    if (needsDefault && !parameter.hasDefault)
      report(cx, parameter.decl, defaultGap, parameter.decl);
    followsDefault = parameter.hasDefault;
  }
}

void validateDifferentiatedType(Context& cx, DeclId parameter, TermId type) {
  const DeclId structure = cx[type].decl;
  const auto isInstance = [&](DeclId field) { return cx[typeOf(cx, field)].decl == structure; };
  if (llvm::any_of(fieldDecls(cx, structure), isInstance))
    report(cx, parameter, endlessDerivative, type);
  if (conforms(cx, type, "IDifferentiablePtrType") && conforms(cx, type, "IDifferentiable"))
    report(cx, structure, twoDerivatives, type);
}

void validateDifferentiable(Context& cx, DeclId decl, const Signature& signature) {
  const bool isKernel = static_cast<bool>(attributeOf(cx, decl, Attr::CudaKernel));
  for (const SignatureParameter& parameter : signature.explicitParameters()) {
    const TermId type = parameter.type;
    if (cx[parameter.decl].has(Trait::NoDiff))
      continue;
    if (isKind(cx, type, DeclKind::Struct) && cx[cx[type].decl].module == cx.module && cx.module != libraryModule)
      validateDifferentiatedType(cx, parameter.decl, type);

    if (parameter.passing == Passing::ConstRef && differentialOf(cx, type))
      report(cx, parameter.decl, differentiableReference, parameter.decl);
    if (isKernel && conforms(cx, type, "IDifferentiable"))
      report(cx, parameter.decl, kernelGradient, parameter.decl);
  }

  const bool carriesThis = signature.hasThis && !attributeOf(cx, decl, Attr::NoDiffThis);
  for (const Attr passing : {Attr::ConstRefThis, Attr::RefThis})
    if (const Place written = attributeOf(cx, decl, passing);
        written && carriesThis && differentialOf(cx, signature.parameters[0].type))
      report(cx, written, differentiableThis, decl);
}

void validateAccessor(Context& cx, DeclId decl) {
  const Decl& d = cx[decl];
  const auto lacksBody = [&](DeclId sibling) { return !cx[sibling].has(Trait::Defined); };
  if (isRequirement(cx, decl) && d.has(Trait::Defined) && llvm::any_of(cx[d.parent].members, lacksBody))
    report(cx, decl, someAccessors);

  if (d.parameters.empty())
    return;
  const TermId wanted = typeOf(cx, d.parent);
  if (d.name != "set")
    report(cx, d.parameters[0], getterParameters);
  else if (d.parameters.size() > 1)
    report(cx, d.parameters[1], setterParameters);
  else if (const TermId given = typeOf(cx, d.parameters[0]); given != wanted)
    report(cx, d.parameters[0], setterType, wanted, given);
}

void validateConstructor(Context& cx, DeclId decl) {
  const Decl& d = cx[decl];
  if (d.has(Trait::Defined) && isRequirement(cx, decl))
    report(cx, decl, requirementBody);
  if (d.parameters.empty() && cx[d.parent].kind == DeclKind::Extension)
    report(cx, decl, extensionDefaultConstructor);
}

} // namespace

void validateCallable(Context& cx, DeclId decl) {
  const Decl& d = cx[decl];
  const Signature& signature = declaredSignature(cx, decl);
  validateVisibility(cx, decl, signature.result);
  validateOptional(cx, decl, signature.result);
  validateParameters(cx, decl, signature);
  if (declaredDifferentiability(cx, decl) != Differentiability::None)
    validateDifferentiable(cx, decl, signature);

  if (d.kind == DeclKind::Constructor)
    validateConstructor(cx, decl);
  else if (d.kind == DeclKind::Accessor)
    validateAccessor(cx, decl);

  if (d.has(Trait::Override) && isRequirement(cx, decl) && !d.has(Trait::Defined))
    report(cx, decl, overridingRequirement, decl);
  else if (d.has(Trait::Override) && d.kind == DeclKind::Function && cx[d.parent].kind == DeclKind::Struct)
    validateOverride(cx, decl);

  if (d.isFunction())
    checkDerivativeAttributes(cx, decl);
}

} // namespace patois::sema
