// Makes declarations from syntax, without resolving anything that they mention.
#include "analysis/sema/checker.h"
#include "analysis/stdlib/library.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace patois::sema {
namespace {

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

} // namespace

DeclId Checker::newDecl(DeclKind kind, Name name, DeclId parent, Place where) {
  const DeclId id = decls.add({.kind = kind, .name = name, .parent = parent, .module = cx->module, .place = where});
  states.add({});
  if (parent) {
    at(id).generics = at(parent).generics;
    state(id).environment = state(parent).environment;
  }
  return id;
}

DeclId Checker::synthesize(DeclKind kind, Name name, DeclId parent, DeclId origin) {
  const DeclId id = newDecl(kind, name, parent, at(origin).place);
  at(id).module = at(origin).module;
  at(id).set(Trait::Synthesized);
  DeclState& s = state(id);
  s.typeStep = s.basesStep = s.clausesStep = s.derivativesStep = Progress::Done;
  s.isValidated = true;
  return id;
}

DeclId Checker::synthesizeParameter(DeclId function, Name name, TermId type, Passing passing) {
  const DeclId id = synthesize(DeclKind::Parameter, name, function, function);
  at(id).passing = passing;
  state(id).type = type;
  at(function).parameters.push_back(id);
  return id;
}

void Checker::addMember(DeclId container, DeclId member) {
  const Decl& d = at(member);
  if (at(container).kind != DeclKind::Namespace) {
    at(container).members.push_back(member);
  } else if (cx->module != libraryModule && d.kind != DeclKind::Namespace) {
    modules[cx->module].declarations.push_back(member);
    units[cx->unit].declarations.push_back(member);
  }
  if (d.kind == DeclKind::Function && d.name && cx->module != libraryModule && !llvm::isAlnum(d.name.text().back()))
    userOperators.insert(d.name);
  if (d.kind == DeclKind::Using)
    state(container).usings.push_back(member);
  else if (d.kind == DeclKind::Attribute)
    state(globalScope).names[Name(stdlib::attributeKey.str() + d.name.str())].push_back(member);
  else if (d.name)
    state(container).names[d.name].push_back(member);
}

DeclId Checker::declare(NodeId node, DeclId parent) {
  const Kind kind = at(node).kind;
  if (kind == Kind::Import || kind == Kind::Include || kind == Kind::Implementing)
    followLink(node);
  else if (kind == Kind::Namespace)
    declareNamespace(node, parent);
  else if (kind == Kind::BufferBlock)
    declareBlock(node, parent);
  const auto declKind = declKindOf(kind);
  if (!declKind)
    return {};

  const DeclId id = declareNode(node, *declKind, parent);
  Decl& d = at(id);
  if (d.kind == DeclKind::Global && !d.has(Trait::Static)) {
    if (at(parent).isFunction())
      d.kind = DeclKind::Local;
    else if (at(parent).isAggregate())
      d.kind = DeclKind::Field;
  }
  if (at(parent).isFunction())
    return id;
  addMember(parent, id);
  if (d.kind == DeclKind::Extension)
    unregisteredExtensions.push_back(id);
  const bool leaksCases = d.kind == DeclKind::Enum && !at(node).has(syntax::Scoped) &&
                          (attributeOf(id, Attr::UnscopedEnum) || d.name.text().starts_with("$") ||
                           (options.unscopedEnums && cx->module != libraryModule));
  if (leaksCases)
    for (const DeclId enumCase : d.members)
      state(parent).names[at(enumCase).name].push_back(enumCase);
  return id;
}

DeclId Checker::declareNode(NodeId node, DeclKind kind, DeclId parent) {
  const DeclId id = newDecl(kind, at(node).name, parent, place(node));
  declsByNode[{cx->unit, cx->treeNumber, node}] = id;
  Decl& d = at(id);
  const DeclKind around = at(parent).kind;
  const bool inherits = around == DeclKind::Interface || around == DeclKind::Enum || around == DeclKind::Property ||
                        around == DeclKind::Subscript;
  d.visibility = inherits ? at(parent).visibility : modules[cx->module].defaultVisibility;
  if (around == DeclKind::Struct && version() >= LanguageVersion::V2026 && at(parent).visibility == Visibility::Public)
    d.visibility = Visibility::Public;
  if (at(node).kind == Kind::Class)
    d.set(Trait::Class);
  if (at(node).has(syntax::Let))
    d.set(Trait::Const);
  readModifiers(id, node);
  declareGenerics(id, node);
  declareChildren(id, node);
  if (at(node).kind == Kind::FunctionExtension) {
    d.name = Name("$derivative");
    for (const NodeId target : list(node, syntax::Bases))
      derivativesByPrimalName[lastName(*cx->tree, target)].push_back(id);
  }
  return id;
}

void Checker::readModifiers(DeclId decl, NodeId node) {
  Decl& d = at(decl);
  bool isIn = false;
  for (const NodeId id : list(node, syntax::Modifiers)) {
    switch (const Attr attribute = at(id).attribute()) {
    case Attr::Public: d.visibility = Visibility::Public; break;
    case Attr::Internal: d.visibility = Visibility::Internal; break;
    case Attr::Private: d.visibility = Visibility::Private; break;
    case Attr::In: isIn = true; break;
    case Attr::Out: d.passing = Passing::Out; break;
    case Attr::InOut: d.passing = Passing::InOut; break;
    case Attr::Ref: d.passing = Passing::Ref; break;
    case Attr::ConstRef: d.passing = Passing::ConstRef; break;
    case Attr::Builtin:
      if (cx->module == libraryModule)
        d.builtin = builtinNamed(at(child(id, 1)).name.text());
      break;
    case Attr::ForwardDerivativeOf:
    case Attr::BackwardDerivativeOf:
    case Attr::PrimalSubstituteOf: derivativesByPrimalName[lastName(*cx->tree, child(id, 1))].push_back(decl); break;
    default:
      if (const auto trait = traitOf(attribute))
        d.set(*trait);
    }
  }
  if (d.has(Trait::Constexpr) && d.kind != DeclKind::Parameter)
    d.set(Trait::Const);
  // In `x : no_diff float` and `-> no_diff float` it is written on the type.
  if (const NodeId type = child(node, syntax::Type);
      type && (at(type).kind == Kind::NoDiff || (at(type).kind == Kind::ModifiedType && at(type).name == "no_diff")))
    d.set(Trait::NoDiff);
  if (isIn && d.passing == Passing::Out)
    d.passing = Passing::InOut;
  if (d.builtin == Builtin::Scalar)
    d.scalar = scalarNamed(d.name);
}

void Checker::declareGenerics(DeclId decl, NodeId node) {
  llvm::SmallVector<DeclId, 4> own;
  for (const NodeId generic : list(node, syntax::Generics)) {
    const syntax::Node& n = at(generic);
    if (n.kind == Kind::Error)
      continue;
    own.push_back(newDecl(n.kind == Kind::TypeParameter ? DeclKind::TypeParameter : DeclKind::ValueParameter, n.name,
                          decl, place(generic)));
    declsByNode[{cx->unit, cx->treeNumber, generic}] = own.back();
    if (n.has(syntax::Pack))
      at(own.back()).set(Trait::Pack);
  }
  if (at(decl).kind == DeclKind::Interface) {
    own.push_back(synthesize(DeclKind::TypeParameter, Name("This"), decl, decl));
    at(own.back()).set(Trait::This);
  }
  llvm::append_range(at(decl).generics, own);
  at(decl).ownGenericCount = static_cast<uint32_t>(own.size());
  if (!own.empty() || !list(node, syntax::Where).empty())
    state(decl).environment = decl;
  for (const DeclId generic : own)
    state(generic).environment = decl;
}

void Checker::declareChildren(DeclId decl, NodeId node) {
  Decl& d = at(decl);
  for (const NodeId parameter : list(node, syntax::Parameters))
    if (at(parameter).kind == Kind::Parameter)
      d.parameters.push_back(declareNode(parameter, DeclKind::Parameter, decl));
  const NodeId body = child(node, syntax::Body);
  if (body)
    d.set(Trait::Defined);
  if (body && at(body).kind == Kind::LazyBody)
    units[cx->unit].treeOwners[static_cast<uint32_t>(at(body).value)] = decl;
  if (body && at(body).kind == Kind::List)
    for (const NodeId member : children(body))
      declare(member, decl);

  if ((d.kind == DeclKind::Property || d.kind == DeclKind::Subscript) && d.members.empty())
    addMember(decl, synthesize(DeclKind::Accessor, Name("get"), decl, decl));
  // A setter's value is `newValue`, or what `set(name)` calls it; its type is the property's.
  if (d.kind == DeclKind::Accessor && d.name == "set" && (d.parameters.empty() || !at(d.parameters[0]).name)) {
    const NodeId spelt = d.parameters.empty() ? NodeId() : slotOf(d.parameters.pop_back_val(), syntax::Type);
    state(synthesizeParameter(decl, spelt ? at(spelt).name : Name("newValue"), {})).typeStep = Progress::NotStarted;
  }
}

void Checker::declareNamespace(NodeId node, DeclId parent) {
  const Name name = at(node).name;
  if (parent == globalScope)
    loadLibrary(name);
  DeclId space;
  for (const DeclId known : state(parent).names.lookup(name))
    if (at(known).kind == DeclKind::Namespace)
      space = known;
  if (!space) {
    space = newDecl(DeclKind::Namespace, name, parent, place(node));
    addMember(parent, space);
  }
  declsByNode[{cx->unit, cx->treeNumber, node}] = space;
  for (const NodeId member : list(node, syntax::Body))
    declare(member, space);
}

// `cbuffer N { T x; }` is a struct of the members and a ConstantBuffer of it, through which `x` is found.
void Checker::declareBlock(NodeId node, DeclId parent) {
  const DeclId contents = declareNode(node, DeclKind::Struct, parent);
  const NodeId instance = child(node, syntax::Extra);
  const Visibility visibility = at(contents).visibility;
  if (!instance)
    at(contents).name = Name("$" + at(node).name.str());
  addMember(parent, contents);
  if (instance) {
    declare(instance, parent);
    return;
  }
  const DeclId variable = newDecl(DeclKind::Global, at(node).name, parent, place(node));
  at(variable).set(Trait::Transparent);
  at(variable).visibility = visibility;
  state(variable).transparentOwner = contents;
  if (cx->module != libraryModule)
    modules[cx->module].declarations.push_back(variable);
  for (const DeclId field : at(contents).members) {
    at(field).visibility = std::max(at(field).visibility, visibility);
    state(field).transparentOwner = variable;
    state(parent).names[at(field).name].push_back(field);
  }
}

void Checker::loadLibrary(Name key) {
  if (!key || !loadedLibraryKeys.insert(key).second)
    return;
  const auto fragments = stdlib::find(key.text());
  const Enter enter(*this, globalScope);
  for (const auto& fragment : fragments)
    loadUnit(addUnit(fragment, libraryModule));
  if (const DeclId alias = fragments.empty() ? numericAlias(key) : DeclId())
    state(globalScope).names[key].push_back(alias);
}

DeclId Checker::libraryDecl(StringRef name) {
  if (const auto known = libraryDecls.find(name); known != libraryDecls.end())
    return known->second;
  const Name key(name);
  loadLibrary(key);
  for (const DeclId decl : state(globalScope).names.lookup(key))
    if (at(decl).module == libraryModule)
      return libraryDecls[name] = decl;
  return {};
}

Place Checker::attributeOf(DeclId decl, Attr wanted) {
  const Decl& d = at(decl);
  if (!d.place || d.has(Trait::Synthesized))
    return {};
  const syntax::Tree& tree = treeOf(d.place);
  const Kind kind = tree[d.place.node].kind;
  if (kind == Kind::TypeParameter || kind == Kind::ValueParameter)
    return {};
  for (const NodeId modifier : tree.list(d.place.node, syntax::Modifiers))
    if (tree[modifier].attribute() == wanted)
      return {d.place.unit, d.place.tree, modifier};
  return {};
}

Name Checker::attributeWord(DeclId decl, Attr kind) {
  const Place attribute = attributeOf(decl, kind);
  const NodeId argument = attribute ? treeOf(attribute).child(attribute.node, 1) : NodeId();
  return argument ? treeOf(attribute)[argument].name : Name();
}

NodeId Checker::slotOf(DeclId decl, syntax::DeclSlot slot) {
  const Decl& d = at(decl);
  return d.has(Trait::Synthesized) || !d.place ? NodeId() : treeOf(d.place).child(d.place.node, slot);
}

DeclId Checker::enclosingType(DeclId decl) {
  while (decl && !at(decl).isAggregate())
    decl = at(decl).parent;
  return decl;
}

bool Checker::isRequirement(DeclId decl) {
  const DeclId parent = at(decl).kind == DeclKind::Accessor ? at(at(decl).parent).parent : at(decl).parent;
  return parent && at(parent).kind == DeclKind::Interface && at(decl).kind >= DeclKind::AssociatedType &&
         at(decl).kind != DeclKind::TypeParameter && at(decl).kind != DeclKind::ValueParameter;
}

bool Checker::isInstanceMember(DeclId decl) {
  const Decl& d = at(decl);
  switch (d.kind) {
  case DeclKind::Accessor: return isInstanceMember(d.parent);
  case DeclKind::Field: return true;
  case DeclKind::Function:
  case DeclKind::Property:
  case DeclKind::Subscript: return !d.has(Trait::Static) && at(d.parent).isAggregate();
  default: return false;
  }
}

} // namespace patois::sema
