// Lowers declarations, and checks that each stands where its kind may.
#include "analysis/language/attributes.h"
#include "analysis/syntax/literals.h"
#include "analysis/syntax/lowering.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::syntax {
namespace {

using Text = llvm::StringRef;
constexpr Message<Text> missingPath{20001, "expected a module's name after '{0}'"};
constexpr Message<Text> constantPointer{20017,
                                        "'{0}' cannot qualify a type written with '*'; use 'Ptr<T, Access.Read>'"};
constexpr Message<> volatileType{20019, "'volatile' applies to variables, not to types"};
constexpr Message<> defaultInExtension{20104, "an extension's generic parameter cannot have a default"};
constexpr Message<> subscriptWithoutType{30901, "a subscript needs '-> Type' after its parameters"};
constexpr Message<Text, Text> misplaced{30102, "{0} cannot be declared {1}"};
constexpr Message<> anonymousScopedEnum{32001, "an 'enum class' needs a name"};
constexpr Message<> declaresNothing{39999, "this declares nothing; a name must follow the type"};
constexpr Message<Text> namespaceVisibility{36005, "a namespace cannot be '{0}'; mark its members"};

enum Home : uint8_t { InFile = 1, InType = 2, InInterface = 4, InFunction = 8 };

struct Placement {
  const char* what = "";
  uint8_t homes = InFile | InType | InInterface | InFunction;
};

Placement placementOf(Kind kind) {
  switch (kind) {
  case Kind::Module:
  case Kind::Implementing: return {"a module", InFile};
  case Kind::Import:
  case Kind::Include: return {"an import", InFile};
  case Kind::Namespace: return {"a namespace", InFile};
  case Kind::Using: return {"'using'", InFile | InFunction};
  case Kind::Struct:
  case Kind::Class:
  case Kind::Enum: return {"a type", InFile | InType | InFunction};
  case Kind::TypeAlias: return {"a type alias", InFile | InType | InFunction};
  case Kind::Interface: return {"an interface", InFile};
  case Kind::Extension: return {"an extension", InFile};
  case Kind::AssociatedType: return {"an associated type", InInterface};
  case Kind::Constraint: return {"a constraint", InInterface};
  case Kind::Function: return {"a function", InFile | InType | InInterface};
  case Kind::Subscript: return {"a subscript", InFile | InType | InInterface};
  case Kind::Property: return {"a property", InFile | InType | InInterface};
  case Kind::Constructor: return {"a constructor", InType | InInterface};
  default: return {};
  }
}

Name anonymousName(const Tree& tree) { return Name("$anonymous" + std::to_string(tree.nodes.size())); }

} // namespace

void Lowering::checkPlacement(NodeId declared, Kind parent) {
  const Node& node = tree[declared];
  const Placement placement = placementOf(node.kind);
  const bool isGlobal = parent == Kind::File || parent == Kind::Namespace;
  const Home home = isGlobal                    ? InFile
                    : parent == Kind::Interface ? InInterface
                    : parent == Kind::Block     ? InFunction
                                                : InType;
  if ((placement.homes & home) != 0)
    return;
  const char* here = home == InFile        ? "outside a type"
                     : home == InInterface ? "in an interface"
                     : home == InType      ? "in a type"
                                           : "in a function";
  problems.push_back(problem(node.focus, misplaced, placement.what, here));
  at(declared).kind = Kind::EmptyDeclaration;
}

NodeId Lowering::members(Concrete list, Kind parent) {
  Nodes items;
  for (const Concrete item : list)
    if (!item.is(Rule::token))
      declaration(item, parent, items);
  return addList(items, list);
}

void Lowering::declaration(Concrete node, Kind parent, Nodes& result) {
  const llvm::SaveAndRestore deeper(depth, depth + 2);
  if (isTooDeep(node) || (node[Field::name] && node[Field::name].first().inserted))
    return;
  const size_t before = result.size();
  declare(node, header(node), parent, result);
  for (const NodeId declared : llvm::drop_begin(result, before))
    checkPlacement(declared, parent);
}

NodeId Lowering::functionBody(Concrete braces) {
  if (!braces)
    return {};
  const auto* found = std::ranges::lower_bound(bodies, braces.first().index, {}, &BodyBounds::outlineIndex);
  if (found == bodies.end() || found->outlineIndex != braces.first().index)
    return block(braces);
  const NodeId id = add(Kind::LazyBody, braces, {});
  at(id).value = found - bodies.begin() + 1;
  return id;
}

void Lowering::declare(Concrete node, Declaration parts, Kind parent, Nodes& result) {
  const Concrete body = node[Field::body];
  const Text keyword = node[Field::keyword].text();
  const auto finish = [&](Kind kind) { result.push_back(add(kind, parts)); };
  if (node.is(Rule::extension_declaration) || node.is(Rule::function_extension))
    for (const NodeId generic : parts.generics)
      if (tree.child(generic, 1))
        problems.push_back(problem(tree[generic].focus, defaultInExtension));

  switch (node.rule()) {
  case Rule::variable_declaration: return variables(node, parts, result);
  case Rule::binding_declaration:
    parts.body = expression(node[Field::value]);
    parts.flags = keyword == "let" ? Let : keyword == "var" ? Var : 0;
    return finish(parts.flags != 0 ? Kind::Variable : Kind::GlobalValueParameter);
  case Rule::function_declaration: parts.body = functionBody(body); return finish(Kind::Function);
  case Rule::constructor_declaration:
    parts.name = Name("$init");
    parts.body = functionBody(body);
    return finish(Kind::Constructor);
  case Rule::function_extension:
    parts.bases = addList({expression(node[Field::target])});
    parts.body = functionBody(body);
    return finish(Kind::FunctionExtension);
  case Rule::accessor:
    parts.name = Name(keyword);
    parts.body = functionBody(body);
    return finish(Kind::Accessor);
  case Rule::subscript_declaration:
    if (!parts.type) {
      report(parts.focus, subscriptWithoutType);
      parts.type = add(Kind::Error, parts.focus, {});
    }
    parts.name = Name("$subscript");
    parts.body = members(body, Kind::Subscript);
    return finish(Kind::Subscript);
  case Rule::property_declaration:
    if (keyword == "semantic")
      return finish(Kind::EmptyDeclaration);
    parts.type = declaredType(parts.type, node);
    parts.body = members(body, Kind::Property);
    return finish(Kind::Property);
  case Rule::struct_declaration:
  case Rule::enum_declaration: return aggregate(node, parts, Kind::Variable, result);
  case Rule::enum_case: parts.body = expression(node[Field::value]); return finish(Kind::EnumCase);
  case Rule::interface_declaration: parts.body = members(body, Kind::Interface); return finish(Kind::Interface);
  case Rule::extension_declaration:
    parts.focus = node[Field::type];
    parts.body = members(body, Kind::Extension);
    return finish(Kind::Extension);
  case Rule::buffer_declaration: return result.push_back(bufferBlock(node, parts));
  case Rule::namespace_declaration: return result.push_back(namespaces(node, parts));
  case Rule::typedef_declaration:
    if (const Concrete definition = node[Field::definition]) {
      Declaration defined = header(definition);
      defined.modifiers.append(parts.modifiers);
      return aggregate(definition, defined, Kind::TypeAlias, result);
    }
    if (node[Field::type].text() == "volatile")
      report(node[Field::type], volatileType);
    return declarators(node, Kind::TypeAlias, parts, result);
  case Rule::typealias_declaration: return finish(Kind::TypeAlias);
  case Rule::associated_type_declaration:
    return finish(keyword == "type_param" ? Kind::GlobalTypeParameter : Kind::AssociatedType);
  case Rule::constraint_declaration:
    parts.bases = {};
    parts.where = {constraint(node)};
    return finish(Kind::Constraint);
  case Rule::module_declaration: return result.push_back(moduleReference(node, parts));
  case Rule::using_declaration: return finish(Kind::Using);
  case Rule::attribute_declaration: parts.type = {}; return finish(Kind::AttributeSyntax);
  case Rule::capability_declaration: {
    Nodes names;
    for (const Concrete child : node)
      if (child.role() == Field::name)
        names.push_back(expression(child));
    parts.name = {};
    parts.body = addList(names);
    return finish(Kind::RequireCapability);
  }
  case Rule::declaration_group:
    for (const Concrete item : body)
      if (!item.is(Rule::token) && keyword != "__ignored_block")
        declaration(item, parent, result);
    return;
  default:
    if (!parts.modifiers.empty())
      result.push_back(add(Kind::EmptyDeclaration, {.whole = node, .modifiers = parts.modifiers}));
  }
}

void Lowering::declarators(Concrete node, Kind kind, const Declaration& shared, Nodes& result) {
  NodeId base = shared.type;
  for (const Concrete declarator : node) {
    if (!declarator.is(Rule::declarator) || declarator[Field::name].first().inserted)
      continue;
    Declaration parts = header(declarator);
    parts.modifiers.insert(parts.modifiers.begin(), shared.modifiers.begin(), shared.modifiers.end());
    parts.generics = shared.generics;
    parts.type = declaredType(base, declarator);
    parts.body = expression(declarator[Field::value]);
    parts.whole = node;
    result.push_back(add(kind, parts));
    // In `int* a, b;` only `a` is a pointer.
    while (at(base).kind == Kind::PointerType)
      base = tree.child(base, 0);
  }
}

void Lowering::variables(Concrete node, Declaration& parts, Nodes& result) {
  const bool isPrecision = node.text() == "precision";
  if (!node[Rule::declarator] && !isPrecision && !node.last().inserted)
    report(node, declaresNothing);
  for (const Concrete modifier : node[Rule::modifiers])
    if (node[Field::type].is(Rule::pointer_type) && (modifier.text() == "const" || modifier.text() == "constexpr"))
      report(modifier, constantPointer, modifier.text());
  declarators(node, Kind::Variable, parts, result);
}

void Lowering::aggregate(Concrete node, Declaration& parts, Kind instances, Nodes& result) {
  const Text keyword = node[Field::keyword].text();
  const Kind kind = keyword == "enum" ? Kind::Enum : keyword == "class" ? Kind::Class : Kind::Struct;
  if (kind == Kind::Enum && node.keyword("class")) {
    parts.flags = Scoped;
    if (!parts.name)
      report(node.keyword("class"), anonymousScopedEnum);
  }
  parts.type = expression(node[Field::value]);
  parts.body = members(node[Field::body], kind);
  if (!parts.name)
    parts.name = anonymousName(tree);
  result.push_back(add(kind, parts));
  if (!node[Rule::declarator])
    return;
  Declaration shared{.modifiers = parts.modifiers, .type = add(Kind::Name, parts.focus, {})};
  at(shared.type).name = parts.name;
  const size_t before = result.size();
  declarators(node, instances, shared, result);
  // `typedef struct S {...} S;` names the type once.
  if (instances == Kind::TypeAlias && result.size() > before && at(result[before]).name == parts.name)
    result.erase(result.begin() + before);
}

NodeId Lowering::bufferBlock(Concrete node, Declaration& parts) {
  if (const Concrete keyword = node[Field::keyword])
    parts.modifiers.push_back(addNamed(Kind::Modifier, keyword, keyword));
  // GLSL may declare its built-in varyings again, which the library has already.
  if (parts.name == "gl_PerVertex" && !node[Rule::declarator])
    return add(Kind::EmptyDeclaration, {.whole = parts.whole});

  parts.body = members(node[Field::body], Kind::BufferBlock);
  if (node[Rule::declarator]) {
    Nodes instances;
    const bool isVarying = llvm::any_of(
        parts.modifiers, [&](NodeId modifier) { return at(modifier).name == "in" || at(modifier).name == "out"; });
    declarators(node, Kind::Variable,
                {.modifiers = isVarying ? parts.modifiers : Nodes(), .type = expression(parts.focus)}, instances);
    parts.extra = instances.empty() ? NodeId() : instances.front();
  }
  return add(Kind::BufferBlock, parts);
}

NodeId Lowering::namespaces(Concrete node, Declaration& parts) {
  llvm::SmallVector<Concrete> names;
  for (const Concrete child : node)
    if (child.role() == Field::name && names.size() < mostDepth)
      names.push_back(child);
  for (const NodeId modifier : parts.modifiers)
    if (const Node& word = tree[modifier]; word.attribute() == Attr::Internal || word.attribute() == Attr::Private)
      problems.push_back(problem(word.focus, namespaceVisibility, word.name.text()));

  parts.body = members(node[Field::body], Kind::Namespace);
  for (;;) {
    parts.focus = names.pop_back_val();
    parts.name = nameOf(parts.focus);
    const NodeId id = add(Kind::Namespace, parts);
    if (names.empty())
      return id;
    parts.body = addList({id});
  }
}

NodeId Lowering::moduleReference(Concrete node, Declaration& parts) {
  const Text keyword = node[Field::keyword].text();
  const Kind kind = llvm::StringSwitch<Kind>(keyword)
                        .Case("module", Kind::Module)
                        .Case("implementing", Kind::Implementing)
                        .Case("__include", Kind::Include)
                        .Default(Kind::Import);
  const Concrete path = node[Field::path];
  if (!path && kind != Kind::Module && !node.last().inserted)
    report(parts.focus, missingPath, keyword);
  if (path ? path.last().inserted : kind != Kind::Module)
    return add(Kind::EmptyDeclaration, parts);
  std::string name;
  for (const Concrete part : path)
    name += part.text();
  if (path.is(Rule::string_literal)) {
    // A file's name has no escapes: its backslashes separate folders.
    name = path.text().trim('"');
    parts.flags = Quoted;
  }
  parts.name = Name(name);
  parts.focus = path ? path : parts.focus;
  return add(kind, parts);
}

} // namespace patois::syntax
