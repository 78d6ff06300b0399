// The rules for globals, fields and parameters.
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/lookup.h"
#include "analysis/sema/services/queries.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

namespace patois::sema {
namespace {

constexpr Message<DeclId> voidVariable{30009, "'{0}' cannot have the type 'void'"};
constexpr Message<DeclId, StringRef> misplacedField{
    31400, "'{0}' would be a field, which {1} cannot have; make it 'static' or a property"};
constexpr Message<DeclId> referenceField{30030, "the field '{0}' cannot be a reference"};
constexpr Message<DeclId> unsizedInBlock{31215, "'{0}' has no size, so it cannot be in a constant buffer"};
constexpr Message<DeclId> unsizedNotLast{30070, "'{0}' has no size, so it must be the last field"};
constexpr Message<DeclId> opaqueStatic{
    30076, "'{0}' is a resource, so it cannot be a static global; make it a shader parameter"};
constexpr Message<DeclId> noInitializerAllowed{30623, "'{0}' cannot have an initial value"};
constexpr Message<DeclId> needsStatic{
    31224, "'{0}' is a shader parameter, so its initial value would be ignored; add 'static' to make it a constant"};
constexpr Message<DeclId> needsValue{31225, "the constant '{0}' needs a value"};
constexpr Message<DeclId, DeclId> notConstant{31226,
                                              "the value of '{0}' must be known at compile time, and '{1}' is not"};
constexpr Message<DeclId, TermId> fieldTooWide{31300, "the bit field '{0}' is wider than its type, '{1}'"};
constexpr Message<DeclId> fieldNotInteger{31301, "the bit field '{0}' must have an integer type"};
constexpr Message<DeclId> badSpecialization{31218, "the specialization constant '{0}' must be a scalar or an enum"};
constexpr Message<TermId> recursiveBuffer{38205, "'{0}' holds a buffer of itself"};
constexpr Message<DeclId> needsAccess{40000, "the payload's field '{0}' must say which stages 'read' and 'write' it"};
constexpr Message<Name> badAccessStage{40001, "'{0}' is not 'caller', 'anyhit', 'closesthit' or 'miss'"};
constexpr Message<TermId> blockInBuffer{30031, "a structured buffer cannot hold '{0}', which has no bytes in memory"};
constexpr Message<DeclId> unsizedVariable{30071, "'{0}' needs a size, because it is not a shader parameter"};
constexpr Message<DeclId> packVariable{30106, "only a parameter can be a pack; make '{0}' a tuple"};
constexpr Message<DeclId> variableRequirement{30303, "the requirement '{0}' must be 'static const', or a property"};
constexpr Message<TermId> realRequirement{30306, "a required constant must be an integer or a bool, not '{0}'"};
constexpr Message<DeclId, TermId> otherOriginal{31140, "the original '{0}' has the type '{1}'"};
constexpr Message<DeclId> originalIsNoField{31141, "the original '{0}' is not a field"};
constexpr Message<DeclId> severalOriginals{31142, "the extended type has several members named '{0}'"};
constexpr Message<DeclId> noOriginal{31143, "the extended type has no field '{0}' for this to repeat"};
constexpr Message<DeclId> staticParameter{31219, "the host sets '{0}', so it cannot be 'static'"};
constexpr Message<DeclId> twoSources{31220, "'{0}' cannot be both a push constant and a specialization constant"};
constexpr Message<DeclId> halfConstant{31223, "'{0}' is linked, so it must be both 'static' and 'const', or neither"};
constexpr Message<TermId> optionalResource{30902, "an 'Optional' cannot hold '{0}', which is or holds a resource"};

/// Of a buffer, a texture or a reference; empty for any other type.
StringRef opaqueNameOf(Context& cx, TermId type) {
  return builtinOf(cx, type) == Builtin::Opaque ? cx[cx[type].decl].name.text() : "";
}

/// Whether the elements of `inner` hold `buffer`, directly or through a few more buffers of its kind.
bool leadsBackTo(Context& cx, TermId buffer, TermId inner, int depth = 0) {
  return depth < 4 && holdsType(
                          cx, cx[inner].args[0],
                          [&](TermId held) {
                            return held == buffer ||
                                   (cx[held].decl == cx[buffer].decl && leadsBackTo(cx, buffer, held, depth + 1));
                          });
}

void validateFieldType(Context& cx, DeclId field, TermId type) {
  if (const NodeId width = slotOf(cx, field, syntax::Extra)) {
    const auto scalar = shapeOf(cx, isKind(cx, type, DeclKind::Enum) ? typeOf(cx, type) : type).scalar;
    if (!scalar || isReal(*scalar))
      report(cx, field, fieldNotInteger, field);
    else if (integerOf(cx, checkConstant(cx, width)) > bitWidth(*scalar))
      report(cx, field, fieldTooWide, field, type);
  }
  const StringRef name = opaqueNameOf(cx, type);
  if (name.ends_with("StructuredBuffer") && leadsBackTo(cx, type, type))
    report(cx, field, recursiveBuffer, cx[type].args[0]);
  if (name == "Ref")
    report(cx, field, referenceField, field);
}

/// The `read` and `write` of a ray payload's fields.
void validatePayloadAccess(Context& cx, DeclId decl, TermId type) {
  bool hasAccess = false;
  for (const NodeId node : cx.children(slotOf(cx, decl, syntax::Modifiers))) {
    const syntax::Node& semantic = cx[node];
    if (semantic.kind != Kind::Semantic)
      continue;
    if (semantic.attribute() != Attr::PayloadAccess)
      continue;
    hasAccess = true;
    for (const NodeId stage : cx.children(node))
      if (const Name name = cx[stage].name;
          !llvm::is_contained({"caller", "anyhit", "closesthit", "miss"}, name.text()))
        report(cx, stage, badAccessStage, name);
  }
  const auto isPayload = [&](DeclId owner) { return owner && attributeOf(cx, owner, Attr::RayPayloadType); };
  if (cx[decl].kind == DeclKind::Field && !hasAccess && isPayload(cx[decl].parent) && !isPayload(cx[type].decl))
    report(cx, decl, needsAccess, decl);
}

void validateInitializer(Context& cx, DeclId decl) {
  const Decl& d = cx[decl];
  if (d.kind != DeclKind::Global || cx.module == libraryModule)
    return;
  if (builtinOf(cx, typeOf(cx, decl)) == Builtin::Scalar)
    constantOf(cx, decl);
  const bool isAtTop = cx[d.parent].kind == DeclKind::Namespace;
  const bool isLinked = d.has(Trait::Extern) || d.has(Trait::Export) || attributeOf(cx, decl, Attr::ExternCpp);
  if (!d.has(Trait::Defined)) {
    if (d.has(Trait::Static) && d.has(Trait::Const) && !isLinked && !isRequirement(cx, decl))
      report(cx, decl, needsValue, decl);
    return;
  }
  const bool isSpecialization = specializationOf(cx, decl) || attributeOf(cx, decl, Attr::Layout);
  if (d.has(Trait::GroupShared) || isRequirement(cx, decl)) {
    report(cx, decl, noInitializerAllowed, decl);
  } else if (isAtTop && !d.has(Trait::Static) &&
             (d.has(Trait::Const) || d.has(Trait::Uniform) || d.has(Trait::Constexpr))) {
    if (!isSpecialization && !isLinked && !cx.units[cx.unit].syntax->isGlsl() && !cx.options.allowGlsl &&
        !cx[d.place.node].has(syntax::Let))
      report(cx, decl, needsStatic, decl);
  } else if (isAtTop && d.has(Trait::Static) && d.has(Trait::Const) &&
             builtinOf(cx, typeOf(cx, decl)) == Builtin::Scalar) {
    const Body* body = bodyOf(cx, decl);
    for (uint32_t i = 0; body && i < body->exprs.size(); ++i) {
      const Expr& expr = (*body)[ExprId(i)];
      const DeclId used = expr.kind == ExprKind::Global ? cx[expr.term].decl : DeclId();
      if (used && !cx[used].has(Trait::Const) && (cx[used].has(Trait::Transparent) || shapeOf(cx, expr.type)) &&
          !specializationOf(cx, used) && !attributeOf(cx, used, Attr::Layout)) {
        report(cx, decl, notConstant, decl, used);
        return;
      }
    }
  }
}

/// An extension repeats a field as `extern` to add attributes to it.
void validateRepeatedField(Context& cx, DeclId decl, TermId type) {
  const TermId extended = typeOf(cx, cx[decl].parent);
  auto originals = lookupMember(cx, extended, cx[decl].name).items;
  llvm::erase_if(originals, [&](const Found& found) { return cx[found.decl].has(Trait::Extern); });
  if (cx[extended].hasError)
    return;

  if (originals.size() != 1)
    report(cx, decl, originals.empty() ? noOriginal : severalOriginals, decl);
  else if (!cx[originals[0].decl].isVariable())
    report(cx, decl, originalIsNoField, decl);
  else if (const TermId original = typeOf(cx, cx.terms.named(originals[0].decl, originals[0].outer)); original != type)
    report(cx, decl, otherOriginal, decl, original);
}

void validateConstantRequirement(Context& cx, DeclId decl, TermId type) {
  if (builtinOf(cx, type) == Builtin::Scalar && isReal(cx[cx[type].decl].scalar))
    report(cx, decl, realRequirement, type);
  if (!cx[decl].has(Trait::Const))
    report(cx, decl, variableRequirement, decl);
}

/// Who gives the value: the host, the pipeline or another module.
void validateSource(Context& cx, DeclId decl) {
  const Decl& d = cx[decl];
  const bool isPushed = static_cast<bool>(attributeOf(cx, decl, Attr::PushConstant));
  const bool isSpecialized = static_cast<bool>(specializationOf(cx, decl));
  if (isPushed && isSpecialized)
    report(cx, decl, twoSources, decl);
  if ((isPushed || isSpecialized) && d.has(Trait::Static))
    report(cx, decl, staticParameter, decl);
}

/// Unlike a shader parameter or a field, it has storage of its own.
bool ownsStorage(const Context& cx, DeclId decl) {
  const Decl& d = cx[decl];
  return d.kind == DeclKind::Local ||
         (d.kind == DeclKind::Global && (d.has(Trait::Static) || d.has(Trait::GroupShared)));
}

void validateBuffer(Context& cx, DeclId decl, TermId type) {
  const StringRef name = libraryNameOf(cx, type);
  const auto isBlock = [&](TermId part) { return libraryNameOf(cx, part) == "ParameterBlock"; };
  if (name.ends_with("StructuredBuffer") && holdsType(cx, cx[type].args[0], isBlock))
    report(cx, decl, blockInBuffer, cx[type].args[0]);

  if ((name != "ConstantBuffer" && name != "ParameterBlock") || !isUnsized(cx, cx[type].args[0]))
    return;
  DeclId last = decl;
  TermId held = cx[type].args[0];
  for (; builtinOf(cx, held) != Builtin::Array; held = typeOf(cx, last))
    last = fieldDecls(cx, cx[held].decl).back();
  if (!holdsHandle(cx, held))
    report(cx, cx[last].module == cx.module ? last : decl, unsizedInBlock, last);
}

} // namespace

void validateOptional(Context& cx, DeclId decl, TermId type) {
  if (builtinOf(cx, type) == Builtin::Optional && cx.module != libraryModule && holdsHandle(cx, cx[type].args[0]))
    report(cx, decl, optionalResource, cx[type].args[0]);
}

void validateStorage(Context& cx, DeclId decl, TermId type) {
  const Decl& d = cx[decl];
  if (cx.module == libraryModule)
    return;

  if (isPack(cx, type) && slotOf(cx, decl, syntax::Type))
    report(cx, decl, packVariable, decl);
  if (ownsStorage(cx, decl) && !d.has(Trait::Extern) && !d.has(Trait::Defined) && isUnsized(cx, type))
    report(cx, decl, unsizedVariable, decl);
  if ((d.has(Trait::Extern) || d.has(Trait::Export)) && d.has(Trait::Static) != d.has(Trait::Const))
    report(cx, decl, halfConstant, decl);
  validateBuffer(cx, decl, type);
  validateOptional(cx, decl, type);
}

void validateVariable(Context& cx, DeclId decl) {
  const Decl& d = cx[decl];
  const Decl& parent = cx[d.parent];
  const TermId type = typeOf(cx, decl);
  validateRegister(cx, decl, type);
  if (d.has(Trait::Transparent) || cx[type].hasError)
    return;
  if (type == voidType(cx) && parent.kind != DeclKind::Attribute && d.name)
    report(cx, decl, voidVariable, decl);
  if (d.kind == DeclKind::Parameter)
    return;
  validateVisibility(cx, decl, type);
  validateInitializer(cx, decl);
  if (d.kind == DeclKind::Field && parent.kind != DeclKind::Struct && !d.has(Trait::Extern))
    report(cx, decl, misplacedField, decl, parent.kind == DeclKind::Interface ? "an interface" : "an extension");
  if (d.has(Trait::Extern) && parent.kind == DeclKind::Extension)
    validateRepeatedField(cx, decl, type);
  if (d.kind == DeclKind::Global && parent.kind == DeclKind::Interface && cx.module != libraryModule)
    validateConstantRequirement(cx, decl, type);

  if (cx.state(decl).transparentOwner && isUnsizedArray(cx, type) && !holdsResource(cx, type) &&
      attributeOf(cx, d.parent, Attr::ConstantBuffer))
    report(cx, decl, unsizedInBlock, decl);
  else if (d.kind == DeclKind::Field && parent.kind == DeclKind::Struct && isUnsized(cx, type) &&
           fieldDecls(cx, d.parent).back() != decl)
    report(cx, decl, unsizedNotLast, decl);
  if (specializationOf(cx, decl) && builtinOf(cx, type) != Builtin::Scalar && !isKind(cx, type, DeclKind::Enum))
    report(cx, specializationOf(cx, decl), badSpecialization, decl);

  if (d.kind == DeclKind::Field)
    validateFieldType(cx, decl, type);
  validatePayloadAccess(cx, decl, type);
  validateSource(cx, decl);
  validateStorage(cx, decl, type);
  if (d.has(Trait::Static) && !d.has(Trait::Const) && parent.kind == DeclKind::Namespace && holdsHandle(cx, type))
    report(cx, decl, opaqueStatic, decl);
}

} // namespace patois::sema
