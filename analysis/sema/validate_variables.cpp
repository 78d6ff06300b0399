// The rules for globals, fields and parameters.
#include "analysis/sema/queries.h"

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
constexpr Message<StringRef, TermId> wrongRegister{31222, "a register that starts with '{0}' cannot hold a '{1}'"};
constexpr Message<DeclId> needsAccess{40000, "the payload's field '{0}' must say which stages 'read' and 'write' it"};
constexpr Message<Name> badAccessStage{40001, "'{0}' is not 'caller', 'anyhit', 'closesthit' or 'miss'"};

/// Of a buffer, a texture or a reference; empty for any other type.
StringRef opaqueNameOf(Checker& checker, TermId type) {
  return checker.builtinOf(type) == Builtin::Opaque ? checker.at(checker.at(type).decl).name.text() : "";
}

/// Whether the elements of `inner` hold `buffer`, directly or through a few more buffers of its kind.
bool leadsBackTo(Checker& checker, TermId buffer, TermId inner, int depth = 0) {
  return depth < 4 && checker.holdsType(
                          checker.at(inner).args[0],
                          [&](TermId held) {
                            return held == buffer || (checker.at(held).decl == checker.at(buffer).decl &&
                                                      leadsBackTo(checker, buffer, held, depth + 1));
                          });
}

void validateFieldType(Checker& checker, DeclId field, TermId type) {
  if (const NodeId width = checker.slotOf(field, syntax::Extra)) {
    const auto scalar = checker.shapeOf(checker.isKind(type, DeclKind::Enum) ? checker.typeOf(type) : type).scalar;
    if (!scalar || isReal(*scalar))
      checker.report(field, fieldNotInteger, field);
    else if (checker.integerOf(checker.checkConstant(width)) > bitWidth(*scalar))
      checker.report(field, fieldTooWide, field, type);
  }
  const StringRef name = opaqueNameOf(checker, type);
  if (name.ends_with("StructuredBuffer") && leadsBackTo(checker, type, type))
    checker.report(field, recursiveBuffer, checker.at(type).args[0]);
  if (name == "Ref")
    checker.report(field, referenceField, field);
}

/// `register`, and the `read` and `write` of a ray payload's fields.
void validateSemantics(Checker& checker, DeclId decl, TermId type) {
  bool hasAccess = false;
  for (const NodeId node : checker.children(checker.slotOf(decl, syntax::Modifiers))) {
    const syntax::Node& semantic = checker.at(node);
    if (semantic.kind != Kind::Semantic)
      continue;
    const NodeId slot = semantic.attribute() == Attr::Register ? checker.child(node, 0) : NodeId();
    if (slot && checker.at(slot).name.text().starts_with("t") && opaqueNameOf(checker, type).starts_with("RW"))
      checker.report(node, wrongRegister, "t", type);
    if (semantic.attribute() != Attr::PayloadAccess)
      continue;
    hasAccess = true;
    for (const NodeId stage : checker.children(node))
      if (const Name name = checker.at(stage).name;
          !llvm::is_contained({"caller", "anyhit", "closesthit", "miss"}, name.text()))
        checker.report(stage, badAccessStage, name);
  }
  const auto isPayload = [&](DeclId owner) { return owner && checker.attributeOf(owner, Attr::RayPayloadType); };
  if (checker.at(decl).kind == DeclKind::Field && !hasAccess && isPayload(checker.at(decl).parent) &&
      !isPayload(checker.at(type).decl))
    checker.report(decl, needsAccess, decl);
}

} // namespace

void Checker::validateVariable(DeclId decl) {
  const Decl& d = at(decl);
  const Decl& parent = at(d.parent);
  const TermId type = typeOf(decl);
  if (d.has(Trait::Transparent) || at(type).hasError)
    return;
  if (type == voidType() && parent.kind != DeclKind::Attribute && d.kind != DeclKind::Parameter)
    report(decl, voidVariable, decl);
  if (d.kind == DeclKind::Parameter)
    return;
  validateVisibility(decl, type);
  validateInitializer(decl);
  if (d.kind == DeclKind::Field && parent.kind != DeclKind::Struct && !d.has(Trait::Extern))
    report(decl, misplacedField, decl, parent.kind == DeclKind::Interface ? "an interface" : "an extension");
  if (state(decl).transparentOwner && isUnsizedArray(*this, type) && !holdsResource(*this, type) &&
      attributeOf(d.parent, Attr::ConstantBuffer))
    report(decl, unsizedInBlock, decl);
  else if (d.kind == DeclKind::Field && parent.kind == DeclKind::Struct && isUnsizedArray(*this, type) &&
           fieldDecls(d.parent).back() != decl && !holdsResource(*this, type))
    report(decl, unsizedNotLast, decl);
  if (specializationOf(*this, decl) && builtinOf(type) != Builtin::Scalar && !isKind(type, DeclKind::Enum))
    report(specializationOf(*this, decl), badSpecialization, decl);

  if (d.kind == DeclKind::Field)
    validateFieldType(*this, decl, type);
  validateSemantics(*this, decl, type);
  if (d.has(Trait::Static) && !d.has(Trait::Const) && parent.kind == DeclKind::Namespace && isResource(*this, type))
    report(decl, opaqueStatic, decl);
}

void Checker::validateInitializer(DeclId decl) {
  const Decl& d = at(decl);
  if (d.kind != DeclKind::Global || cx->module == libraryModule)
    return;
  if (builtinOf(typeOf(decl)) == Builtin::Scalar)
    constantOf(decl);
  const bool isAtTop = at(d.parent).kind == DeclKind::Namespace;
  const bool isLinked = d.has(Trait::Extern) || d.has(Trait::Export) || attributeOf(decl, Attr::ExternCpp);
  if (!d.has(Trait::Defined)) {
    if (d.has(Trait::Static) && d.has(Trait::Const) && !isLinked && !isRequirement(decl) && shapeOf(typeOf(decl)))
      report(decl, needsValue, decl);
    return;
  }
  const bool isSpecialization = specializationOf(*this, decl) || attributeOf(decl, Attr::Layout);
  if (d.has(Trait::GroupShared) || isRequirement(decl)) {
    report(decl, noInitializerAllowed, decl);
  } else if (isAtTop && !d.has(Trait::Static) &&
             (d.has(Trait::Const) || d.has(Trait::Uniform) || d.has(Trait::Constexpr))) {
    if (!isSpecialization && !isLinked && !units[cx->unit].syntax->isGlsl() && !options.allowGlsl &&
        !at(d.place.node).has(syntax::Let))
      report(decl, needsStatic, decl);
  } else if (isAtTop && d.has(Trait::Static) && d.has(Trait::Const) && builtinOf(typeOf(decl)) == Builtin::Scalar) {
    const Body* body = bodyOf(decl);
    for (uint32_t i = 0; body && i < body->exprs.size(); ++i) {
      const Expr& expr = (*body)[ExprId(i)];
      const DeclId used = expr.kind == ExprKind::Global ? at(expr.term).decl : DeclId();
      if (used && !at(used).has(Trait::Const) && (at(used).has(Trait::Transparent) || shapeOf(expr.type)) &&
          !specializationOf(*this, used) && !attributeOf(used, Attr::Layout)) {
        report(decl, notConstant, decl, used);
        return;
      }
    }
  }
}

} // namespace patois::sema
