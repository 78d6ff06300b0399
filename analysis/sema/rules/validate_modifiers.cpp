// The rules for modifiers: where each may stand, and which exclude one another.
#include "analysis/language/image_formats.h"
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/items.h"
#include "analysis/sema/store/resolve.h"

namespace patois::sema {
namespace {

constexpr Message<Name, Name> clash{31202, "'{0}' cannot stand together with '{1}'"};
constexpr Message<Name> notAllowed{31201, "'{0}' is not allowed on this declaration"};
constexpr Message<> coherentPointer{30078, "a pointer cannot be coherent; use 'loadCoherent' and 'storeCoherent'"};
constexpr Message<Name> unknownQualifier{31216, "'layout' has no qualifier '{0}' that takes a value"};
constexpr Message<Name> bareQualifier{31217, "'{0}' is no qualifier of 'layout', or one that needs a value"};
constexpr Message<> removedVolatile{31230, "'volatile' is not in this version of the language; use 'Atomic<T>'"};

/// Those of one group exclude one another, and themselves.
Attr groupOf(Attr attribute) {
  switch (attribute) {
  case Attr::Public:
  case Attr::Private:
  case Attr::Internal: return Attr::Public;
  case Attr::RowMajor:
  case Attr::ColumnMajor: return Attr::RowMajor;
  case Attr::Out:
  case Attr::InOut:
  case Attr::Ref:
  case Attr::ConstRef: return Attr::Out;
  case Attr::Static:
  case Attr::Uniform:
  case Attr::ActualGlobal: return Attr::Static;
  case Attr::NoInterpolation:
  case Attr::NoPerspective:
  case Attr::PerVertex: return Attr::NoInterpolation;
  case Attr::Centroid:
  case Attr::Sample: return Attr::Centroid;
  case Attr::Prefix:
  case Attr::Postfix: return Attr::Prefix;
  case Attr::In:
  case Attr::Const:
  case Attr::Constexpr:
  case Attr::Export:
  case Attr::Exported:
  case Attr::ExternCpp:
  case Attr::GroupShared:
  case Attr::Inline:
  case Attr::Precise:
  case Attr::Offset:
  case Attr::NumThreads:
  case Attr::UnscopedEnum: return attribute;
  default: return Attr::Unknown;
  }
}

uint32_t siteOf(const Decl& decl, Kind written) {
  if (written == Kind::BufferBlock)
    return sites::Block;
  switch (decl.kind) {
  case DeclKind::Struct: return sites::Struct;
  case DeclKind::Interface: return sites::Interface;
  case DeclKind::Enum: return sites::Enum;
  case DeclKind::Extension: return sites::Extension;
  case DeclKind::Function: return sites::Function;
  case DeclKind::Constructor: return sites::Constructor;
  case DeclKind::Accessor: return sites::Accessor;
  case DeclKind::Property:
  case DeclKind::Subscript: return sites::Storage;
  case DeclKind::Global: return sites::Global;
  case DeclKind::Field: return sites::Field;
  case DeclKind::Parameter: return sites::Parameter;
  case DeclKind::Local: return sites::Local;
  default: return sites::OtherDeclaration;
  }
}

/// In `uniform struct {...} light;` the type and the variable share what stands before them, and each takes what suits
/// it.
bool isShared(const Context& cx, DeclId decl, NodeId modifier) {
  const Kind own = cx[cx[decl].place.node].kind;
  for (uint32_t index = 0; index < cx.tree->nodes.size(); ++index) {
    const NodeId other(index);
    const bool mayShare = llvm::is_contained({Kind::Struct, Kind::Class, Kind::Enum, Kind::Variable}, cx[other].kind);
    if (mayShare && cx[other].kind != own && llvm::is_contained(cx.list(other, syntax::Modifiers), modifier))
      return true;
  }
  return false;
}

/// A `static` member or local has the site of a global, but neither the host nor another stage can reach it.
bool needsOuterScope(const Context& cx, DeclId decl, Attr attribute) {
  const Decl& parent = cx[cx[decl].parent];
  if (cx[decl].kind != DeclKind::Global || parent.kind == DeclKind::Namespace || attribute == Attr::Unknown)
    return false;
  return attribute != Attr::GroupShared && isMisplaced(attribute, parent.isFunction() ? sites::Local : sites::Field);
}

/// Whether a modifier that its site admits means nothing on this declaration all the same.
bool isPointless(Context& cx, DeclId decl, Attr attribute) {
  const Decl& d = cx[decl];
  switch (attribute) {
  case Attr::GroupShared: return d.kind == DeclKind::Local && builtinOf(cx, typeOf(cx, decl)) != Builtin::Pointer;
  case Attr::Static:
  case Attr::Const: return d.isType() && cx[d.place.node].kind != Kind::BufferBlock;
  case Attr::Override: return !d.isFunction() || !enclosingType(cx, decl);
  default: return needsOuterScope(cx, decl, attribute);
  }
}

void validateLayout(Context& cx, NodeId layout) {
  for (const NodeId qualifier : cx.children(layout)) {
    const bool hasValue = cx[qualifier].kind == Kind::Assign;
    const Name name = cx[hasValue ? cx.child(qualifier, 0) : qualifier].name;
    if (!name || name == completionPlaceholder || findImageFormat(name.text()))
      continue;

    const Attr known = findAttribute(AttributeForm::Layout, name.text());
    if (known == Attr::Unknown)
      report(cx, qualifier, hasValue ? unknownQualifier : bareQualifier, name);
    else if (!hasValue && (known == Attr::Set || !infoOf(known).parameters.empty()))
      report(cx, qualifier, bareQualifier, name);
  }
}

void validateModifier(Context& cx, DeclId decl, NodeId node) {
  const Attr attribute = cx[node].attribute();
  const bool isPointer =
      cx[decl].isVariable() && attribute == Attr::Coherent && builtinOf(cx, typeOf(cx, decl)) == Builtin::Pointer;
  const bool isGlsl = cx.modules[cx.module].seesGlsl;

  if (isPointer)
    report(cx, decl, coherentPointer);
  else if (attribute == Attr::Volatile && cx.version() >= LanguageVersion::V2026 && !isGlsl)
    report(cx, node, removedVolatile);
  else if (attribute == Attr::Layout)
    validateLayout(cx, node);
}

void validateClashes(Context& cx, DeclId decl, NodeId node, ArrayRef<NodeId> earlier) {
  const Attr group = groupOf(cx[node].attribute());
  if (group == Attr::Unknown)
    return;

  for (const NodeId other : earlier)
    if (groupOf(cx[other].attribute()) == group)
      report(cx, node, clash, cx[node].name, cx[other].name);
  if (group == Attr::UnscopedEnum && cx[cx[decl].place.node].has(syntax::Scoped))
    report(cx, node, clash, cx[node].name, Name("enum class"));
}

} // namespace

bool isMisplaced(Attr attribute, uint32_t site) {
  return attribute != Attr::Unknown && (infoOf(attribute).sites & site) == 0;
}

void validateModifiers(Context& cx, DeclId decl) {
  const Decl& d = cx[decl];
  const ArrayRef<NodeId> modifiers = cx.children(slotOf(cx, decl, syntax::Modifiers));
  for (const auto& [index, node] : llvm::enumerate(modifiers)) {
    const Kind kind = cx[node].kind;
    if (kind == Kind::Error || (kind == Kind::Semantic && d.kind != DeclKind::Local))
      continue;

    const Attr attribute = cx[node].attribute();
    const uint32_t site = siteOf(d, cx[d.place.node].kind);
    const bool isOutOfPlace =
        isMisplaced(attribute, site) || (kind == Kind::Modifier && isPointless(cx, decl, attribute));
    if (isOutOfPlace && isShared(cx, decl, node))
      continue;

    if (kind == Kind::Attribute)
      validateAttribute(cx, node, decl, site);
    else if (isOutOfPlace)
      report(cx, node, notAllowed, cx[node].name);
    else
      validateModifier(cx, decl, node);
    validateClashes(cx, decl, node, modifiers.take_front(index));
  }
}

} // namespace patois::sema
