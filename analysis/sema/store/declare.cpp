// Makes declarations from syntax, without resolving anything that they mention.
#include "analysis/sema/store/declare.h"

#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/items.h"
#include "analysis/stdlib/library.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace patois::sema {
namespace {

uint32_t bitOf(Attr attribute) { return 1U << static_cast<unsigned>(attribute) % 32; }

std::optional<Trait> traitOf(Attr attribute) {
  switch (attribute) {
  case Attr::Static: return Trait::Static;
  case Attr::Const: return Trait::Const;
  case Attr::Uniform: return Trait::Uniform;
  case Attr::GroupShared: return Trait::GroupShared;
  case Attr::Extern: return Trait::Extern;
  case Attr::Export: return Trait::Export;
  case Attr::NoDiff: return Trait::NoDiff;
  case Attr::Mutating:
  case Attr::RefThis: return Trait::Mutating;
  case Attr::Nonmutating: return Trait::Nonmutating;
  case Attr::Override: return Trait::Override;
  case Attr::Prefix: return Trait::Prefix;
  case Attr::Postfix: return Trait::Postfix;
  case Attr::Constexpr: return Trait::Constexpr;
  case Attr::ReadOnlyReference: return Trait::ReadOnly;
  case Attr::Intrinsic:
  case Attr::InlineOperation: return Trait::Defined;
  default: return std::nullopt;
  }
}

Builtin builtinNamed(StringRef name) {
  return llvm::StringSwitch<Builtin>(name)
      .Case("Void", Builtin::Void)
      .Case("Scalar", Builtin::Scalar)
      .Case("Vector", Builtin::Vector)
      .Case("Matrix", Builtin::Matrix)
      .Case("Array", Builtin::Array)
      .Case("Pointer", Builtin::Pointer)
      .Case("Tuple", Builtin::Tuple)
      .Case("String", Builtin::String)
      .Case("NullPointer", Builtin::NullPointer)
      .Case("NoneLiteral", Builtin::NoneLiteral)
      .Case("Block", Builtin::Block)
      .Case("Optional", Builtin::Optional)
      .Case("Pair", Builtin::Pair)
      .Default(Builtin::Opaque);
}

Scalar scalarNamed(Name name) {
  for (int i = 0; i <= static_cast<int>(Scalar::Double); ++i)
    if (name == scalarName(static_cast<Scalar>(i)))
      return static_cast<Scalar>(i);
  return name == "intptr_t" ? Scalar::Int64 : Scalar::UInt64;
}

std::optional<DeclKind> declKindOf(Kind kind) {
  switch (kind) {
  case Kind::Struct:
  case Kind::Class: return DeclKind::Struct;
  case Kind::Interface: return DeclKind::Interface;
  case Kind::Enum: return DeclKind::Enum;
  case Kind::EnumCase: return DeclKind::EnumCase;
  case Kind::Extension: return DeclKind::Extension;
  case Kind::TypeAlias: return DeclKind::TypeAlias;
  case Kind::AssociatedType: return DeclKind::AssociatedType;
  case Kind::Variable: return DeclKind::Global;
  case Kind::FunctionExtension:
  case Kind::Function: return DeclKind::Function;
  case Kind::Constructor: return DeclKind::Constructor;
  case Kind::Subscript: return DeclKind::Subscript;
  case Kind::Property: return DeclKind::Property;
  case Kind::Accessor: return DeclKind::Accessor;
  case Kind::AttributeSyntax: return DeclKind::Attribute;
  case Kind::GlobalTypeParameter: return DeclKind::TypeParameter;
  case Kind::GlobalValueParameter: return DeclKind::ValueParameter;
  case Kind::Using: return DeclKind::Using;
  default: return std::nullopt;
  }
}

/// `f` of `Type.f<T>` and of `fwd_diff(f)`.
Name lastName(const syntax::Tree& tree, NodeId node) {
  while (node && tree[node].kind != Kind::Name && tree[node].kind != Kind::Member)
    node = tree.child(node, 0);
  if (!node)
    return {};
  const Name name = tree[node].name;
  return name == "__init" ? Name("$init") : name;
}

DeclId newDecl(Context& cx, DeclKind kind, Name name, DeclId parent, Place where, ItemId item) {
  const DeclId id =
      cx.store.decls.add({.kind = kind, .name = name, .parent = parent, .module = cx.module, .place = where});
  cx.store.states.add({.item = item});
  if (item)
    cx.store.items[item].decls.push_back(id);
  if (parent) {
    cx[id].generics = cx[parent].generics;
    cx.state(id).environment = cx.state(parent).environment;
  }
  return id;
}

DeclId newDeclAt(Context& cx, DeclKind kind, DeclId parent, NodeId node) {
  const DeclId id = newDecl(cx, kind, cx[node].name, parent, cx.place(node), cx.item);
  if (cx.treeNumber == 0)
    cx.units[cx.unit].declared.declsByNode[node.index] = id;
  else
    checkedTree(cx, cx.place(node))->declsByNode[node] = id;
  return id;
}

/// A namespace gets an item's names when the item is published.
void addName(Context& cx, DeclId container, Name name, DeclId decl) {
  if (cx[container].kind == DeclKind::Namespace)
    cx.store.items[cx.item].names.emplace_back(name, decl);
  else
    cx.state(container).names[name].push_back(decl);
}

void readModifiers(Context& cx, DeclId decl, NodeId node) {
  Decl& d = cx[decl];
  bool isIn = false;
  for (const NodeId id : cx.list(node, syntax::Modifiers)) {
    const Attr attribute = cx[id].attribute();
    cx.state(decl).attributes |= bitOf(attribute);
    switch (attribute) {
    case Attr::Public: d.visibility = Visibility::Public; break;
    case Attr::Internal: d.visibility = Visibility::Internal; break;
    case Attr::Private: d.visibility = Visibility::Private; break;
    case Attr::In: isIn = true; break;
    case Attr::Out: d.passing = Passing::Out; break;
    case Attr::InOut: d.passing = Passing::InOut; break;
    case Attr::Ref: d.passing = Passing::Ref; break;
    case Attr::ConstRef: d.passing = Passing::ConstRef; break;
    case Attr::Builtin:
      if (cx.module == libraryModule)
        d.builtin = builtinNamed(cx[cx.child(id, 1)].name.text());
      break;
    case Attr::ForwardDerivativeOf:
    case Attr::BackwardDerivativeOf:
    case Attr::PrimalSubstituteOf:
      cx.store.derivativesByPrimalName[lastName(*cx.tree, cx.child(id, 1))].push_back(decl);
      break;
    default:
      if (const auto trait = traitOf(attribute))
        d.set(*trait);
    }
  }
  if (d.has(Trait::Constexpr) && d.kind != DeclKind::Parameter)
    d.set(Trait::Const);
  // In `x : no_diff float` and `-> no_diff float` it is written on the type.
  if (const NodeId type = cx.child(node, syntax::Type);
      type && (cx[type].kind == Kind::NoDiff || (cx[type].kind == Kind::ModifiedType && cx[type].name == "no_diff")))
    d.set(Trait::NoDiff);
  if (isIn && d.passing == Passing::Out)
    d.passing = Passing::InOut;
  if (d.builtin == Builtin::Scalar)
    d.scalar = scalarNamed(d.name);
}

void declareGenerics(Context& cx, DeclId decl, NodeId node) {
  llvm::SmallVector<DeclId, 4> own;
  for (const NodeId generic : cx.list(node, syntax::Generics)) {
    const syntax::Node& n = cx[generic];
    if (n.kind == Kind::Error)
      continue;
    own.push_back(newDeclAt(cx, n.kind == Kind::TypeParameter ? DeclKind::TypeParameter : DeclKind::ValueParameter,
                            decl, generic));
    if (n.has(syntax::Pack))
      cx[own.back()].set(Trait::Pack);
  }
  if (cx[decl].kind == DeclKind::Interface) {
    own.push_back(synthesize(cx, DeclKind::TypeParameter, Name("This"), decl, decl));
    cx[own.back()].set(Trait::This);
  }
  llvm::append_range(cx[decl].generics, own);
  cx[decl].ownGenericCount = static_cast<uint32_t>(own.size());
  if (!own.empty() || !cx.list(node, syntax::Where).empty())
    cx.state(decl).environment = decl;
  for (const DeclId generic : own)
    cx.state(generic).environment = decl;
}

void declareChildren(Context& cx, DeclId decl, NodeId node) {
  Decl& d = cx[decl];
  for (const NodeId parameter : cx.list(node, syntax::Parameters))
    if (cx[parameter].kind == Kind::Parameter)
      d.parameters.push_back(declareNode(cx, parameter, DeclKind::Parameter, decl));
  const NodeId body = cx.child(node, syntax::Body);
  if (body)
    d.set(Trait::Defined);
  if (body && cx[body].kind == Kind::LazyBody)
    cx.units[cx.unit].declared.treeOwners[cx[body].value] = decl;
  if (body && cx[body].kind == Kind::List) {
    // Left to itself, the table starts with room for 64.
    cx.state(decl).names = decltype(DeclState::names)(cx.children(body).size());
    for (const NodeId member : cx.children(body))
      declare(cx, member, decl);
  }

  if ((d.kind == DeclKind::Property || d.kind == DeclKind::Subscript) && d.members.empty())
    addMember(cx, decl, synthesize(cx, DeclKind::Accessor, Name("get"), decl, decl));
  // A setter's value is `newValue`, or what `set(name)` calls it; its type is the property's.
  if (d.kind == DeclKind::Accessor && d.name == "set" && (d.parameters.empty() || !cx[d.parameters[0]].name)) {
    const NodeId spelt = d.parameters.empty() ? NodeId() : slotOf(cx, d.parameters.pop_back_val(), syntax::Type);
    cx.state(synthesizeParameter(cx, decl, spelt ? cx[spelt].name : Name("newValue"), {})).typeStep =
        Progress::NotStarted;
  }
}

// `cbuffer N { T x; }` is a struct of the members and a ConstantBuffer of it, through which `x` is found.
void declareBlock(Context& cx, NodeId node, DeclId parent) {
  const DeclId contents = declareNode(cx, node, DeclKind::Struct, parent);
  const NodeId instance = cx.child(node, syntax::Extra);
  const Visibility visibility = cx[contents].visibility;
  if (!instance)
    cx[contents].name = Name("$" + cx[node].name.str());
  addMember(cx, parent, contents);
  if (instance) {
    declare(cx, instance, parent);
    return;
  }
  const DeclId variable = newDecl(cx, DeclKind::Global, cx[node].name, parent, cx.place(node), cx.item);
  cx[variable].set(Trait::Transparent);
  cx[variable].visibility = visibility;
  cx[variable].passing = cx[contents].passing;
  cx.state(variable).transparentOwner = contents;
  cx.state(variable).attributes = cx.state(contents).attributes;
  if (cx[parent].kind == DeclKind::Namespace)
    cx.store.items[cx.item].roots.push_back(variable);
  for (const DeclId field : cx[contents].members) {
    cx[field].visibility = std::max(cx[field].visibility, visibility);
    cx.state(field).transparentOwner = variable;
    addName(cx, parent, cx[field].name, field);
  }
}

} // namespace

DeclId synthesize(Context& cx, DeclKind kind, Name name, DeclId parent, DeclId origin) {
  const DeclId id = newDecl(cx, kind, name, parent, cx[origin].place, cx.state(origin).item);
  cx[id].module = cx[origin].module;
  cx[id].set(Trait::Synthesized);
  DeclState& s = cx.state(id);
  s.typeStep = s.basesStep = s.clausesStep = s.derivativesStep = Progress::Done;
  s.isValidated = true;
  return id;
}

DeclId synthesizeParameter(Context& cx, DeclId function, Name name, TermId type, Passing passing) {
  const DeclId id = synthesize(cx, DeclKind::Parameter, name, function, function);
  cx[id].passing = passing;
  cx.state(id).type = type;
  cx[function].parameters.push_back(id);
  return id;
}

void addMember(Context& cx, DeclId container, DeclId member) {
  const Decl& d = cx[member];
  if (cx[container].kind == DeclKind::Namespace)
    cx.store.items[cx.item].roots.push_back(member);
  else
    cx[container].members.push_back(member);
  if (d.kind == DeclKind::Function && d.name && cx.module != libraryModule && !llvm::isAlnum(d.name.text().back()))
    cx.store.userOperators.insert(d.name);
  if (d.kind == DeclKind::Using)
    cx.state(container).usings.push_back(member);
  else if (d.kind == DeclKind::Attribute)
    cx.state(globalScope).names[Name(stdlib::attributeKey.str() + d.name.str())].push_back(member);
  else if (d.name)
    addName(cx, container, d.name, member);
}

DeclId declare(Context& cx, NodeId node, DeclId parent) {
  const Kind kind = cx[node].kind;
  if (kind == Kind::BufferBlock)
    declareBlock(cx, node, parent);
  const auto declKind = declKindOf(kind);
  if (!declKind)
    return {};

  const DeclId id = declareNode(cx, node, *declKind, parent);
  Decl& d = cx[id];
  if (d.kind == DeclKind::Global && !d.has(Trait::Static)) {
    if (cx[parent].isFunction())
      d.kind = DeclKind::Local;
    else if (cx[parent].isAggregate())
      d.kind = DeclKind::Field;
  }
  if (cx[parent].isFunction())
    return id;
  addMember(cx, parent, id);
  if (d.kind == DeclKind::Extension)
    cx.store.unregisteredExtensions.push_back(id);
  const bool leaksCases = d.kind == DeclKind::Enum && !cx[node].has(syntax::Scoped) &&
                          (attributeOf(cx, id, Attr::UnscopedEnum) || d.name.text().starts_with("$") ||
                           (cx.options.unscopedEnums && cx.module != libraryModule));
  if (leaksCases)
    for (const DeclId enumCase : d.members)
      addName(cx, parent, cx[enumCase].name, enumCase);
  return id;
}

DeclId declareNode(Context& cx, NodeId node, DeclKind kind, DeclId parent) {
  const DeclId id = newDeclAt(cx, kind, parent, node);
  Decl& d = cx[id];
  const DeclKind around = cx[parent].kind;
  const bool inherits = around == DeclKind::Interface || around == DeclKind::Enum || around == DeclKind::Property ||
                        around == DeclKind::Subscript;
  d.visibility = inherits ? cx[parent].visibility : cx.modules[cx.module].defaultVisibility;
  if (around == DeclKind::Struct && cx.version() >= LanguageVersion::V2026 &&
      cx[parent].visibility == Visibility::Public)
    d.visibility = Visibility::Public;
  if (cx[node].kind == Kind::Class)
    d.set(Trait::Class);
  if (cx[node].has(syntax::Let))
    d.set(Trait::Const);
  readModifiers(cx, id, node);
  declareGenerics(cx, id, node);
  declareChildren(cx, id, node);
  if (cx[node].kind == Kind::FunctionExtension) {
    d.name = Name("$derivative");
    for (const NodeId target : cx.list(node, syntax::Bases))
      cx.store.derivativesByPrimalName[lastName(*cx.tree, target)].push_back(id);
  }
  return id;
}

DeclId libraryDecl(Context& cx, StringRef name) {
  if (const auto known = cx.store.libraryDecls.find(name); known != cx.store.libraryDecls.end())
    return known->second;
  const Name key(name);
  loadLibrary(cx, key);
  for (const DeclId decl : cx.state(globalScope).names.lookup(key))
    if (cx[decl].module == libraryModule)
      return cx.store.libraryDecls[name] = decl;
  return {};
}

DeclId newNamespace(Context& cx, NodeId node, DeclId parent) {
  const DeclId space = newDecl(cx, DeclKind::Namespace, cx[node].name, parent, cx.place(node), {});
  cx.state(parent).names[cx[node].name].push_back(space);
  // Any of its openings may come to stand for it.
  cx.state(space).attributes = UINT32_MAX;
  return space;
}

Place attributeOf(const Declarations& store, DeclId decl, Attr wanted) {
  if ((store.states[decl].attributes & bitOf(wanted)) == 0 || !store[decl].place)
    return {};
  const Decl& d = store[decl];
  const syntax::Tree& tree = store.treeOf(d.place);
  for (const NodeId modifier : tree.list(d.place.node, syntax::Modifiers))
    if (tree[modifier].attribute() == wanted)
      return {d.place.unit, d.place.tree, modifier};
  return {};
}

Name attributeWord(const Declarations& store, DeclId decl, Attr kind) {
  const Place attribute = attributeOf(store, decl, kind);
  const NodeId argument = attribute ? store.treeOf(attribute).child(attribute.node, 1) : NodeId();
  return argument ? store.treeOf(attribute)[argument].name : Name();
}

NodeId slotOf(const Declarations& store, DeclId decl, syntax::DeclSlot slot) {
  const Decl& d = store[decl];
  return d.has(Trait::Synthesized) || !d.place ? NodeId() : store.treeOf(d.place).child(d.place.node, slot);
}

DeclId enclosingType(const Declarations& store, DeclId decl) {
  while (decl && !store[decl].isAggregate())
    decl = store[decl].parent;
  return decl;
}

bool isRequirement(const Declarations& store, DeclId decl) {
  const DeclId parent = store[decl].kind == DeclKind::Accessor ? store[store[decl].parent].parent : store[decl].parent;
  return parent && store[parent].kind == DeclKind::Interface && store[decl].kind >= DeclKind::AssociatedType &&
         store[decl].kind != DeclKind::TypeParameter && store[decl].kind != DeclKind::ValueParameter;
}

bool isInstanceMember(const Declarations& store, DeclId decl) {
  const Decl& d = store[decl];
  switch (d.kind) {
  case DeclKind::Accessor: return isInstanceMember(store, d.parent);
  case DeclKind::Field: return true;
  case DeclKind::Function:
  case DeclKind::Property:
  case DeclKind::Subscript: return !d.has(Trait::Static) && store[d.parent].isAggregate();
  default: return false;
  }
}

} // namespace patois::sema
