// Finds what a name can refer to: in the scopes around us, in a namespace, or among a type's members.
#include "analysis/sema/checker.h"
#include "analysis/stdlib/library.h"

namespace patois::sema {
namespace {

constexpr Message<Name> unknownName{30015, "cannot find '{0}'"};
constexpr Message<TermId, Name> unknownMember{30027, "'{0}' has no member '{1}'"};
constexpr Message<Name, StringRef> notVisible{30600, "'{0}' is {1}, so it cannot be used from here"};

/// A scope's distance leaves room for the ranks within it.
constexpr uint32_t scopeStep = 1024;

bool isOverloadable(const Decl& decl) { return decl.isFunction() || decl.kind == DeclKind::Subscript; }

} // namespace

bool Checker::isAccessible(DeclId decl) {
  const Decl& d = at(decl);
  if (d.visibility == Visibility::Public || at(cx->owner).has(Trait::Synthesized))
    return true;
  if (d.visibility == Visibility::Internal || d.module != cx->module)
    return d.module == cx->module;
  const auto headOf = [&](DeclId scope) {
    return at(scope).kind == DeclKind::Extension ? at(typeOf(scope)).decl : scope;
  };
  for (DeclId scope = cx->owner; scope; scope = at(scope).parent)
    if (scope == d.parent || headOf(scope) == headOf(d.parent))
      return true;
  return false;
}

void Checker::addFound(Overloads& result, Found found) {
  const auto isSame = [&](const Found& other) { return other.decl == found.decl && other.outer == found.outer; };
  // A declaration is not in scope in its own type: `typedef Foo Foo`, `space::Thing space`.
  if (found.decl == cx->owner && state(found.decl).typeStep == Progress::Running)
    return;
  if (!isAccessible(found.decl))
    result.hidden = found.decl;
  else if (llvm::none_of(result.items, isSame))
    result.items.push_back(found);
}

void Checker::findInType(TermId type, Overloads& result, uint32_t distance, DeclId throughThis) {
  for (const Facet& facet : facetsOf(type)) {
    const Term& container = at(facet.reference);
    const auto& names = state(container.decl).names;
    ++distance;
    if (const auto entry = names.find(result.name); entry != names.end())
      for (const DeclId decl : llvm::to_vector<4>(entry->second))
        addFound(result, {decl, container.args, distance, throughThis});
  }
}

void Checker::findInNamespace(DeclId space, Overloads& result, uint32_t distance, int depth) {
  if (space == globalScope)
    loadLibrary(result.name);
  const auto isVisible = [&](const Decl& decl) { return modules[cx->module].visible.test(decl.module.index); };
  const auto& names = state(space).names;
  if (const auto entry = names.find(result.name); entry != names.end()) {
    for (const DeclId decl : llvm::to_vector<4>(entry->second)) {
      const Decl& d = at(decl);
      const bool isSpace = d.kind == DeclKind::Namespace;
      const uint32_t rank = isSpace ? 3 : d.module == cx->module ? 0 : d.module == libraryModule ? 2 : 1;
      if (isSpace || isVisible(d))
        addFound(result, {decl, {}, distance + rank});
    }
  }
  if (space == globalScope && modules[cx->module].seesGlsl)
    findInNamespace(libraryDecl("__glsl"), result, distance + 4, depth + 1);
  // Namespaces may use one another in a circle.
  constexpr int maxUsingDepth = 4;
  for (size_t i = 0; i < state(space).usings.size() && depth < maxUsingDepth; ++i) {
    const DeclId directive = state(space).usings[i];
    // A `using` at the top of a file is its module's own; one in a namespace is part of that namespace.
    if ((space == globalScope ? at(directive).module == cx->module : isVisible(at(directive))) &&
        state(directive).typeStep != Progress::Running)
      if (const DeclId used = at(typeOf(directive)).decl; used && used != space)
        findInNamespace(used, result, distance + 4, depth + 1);
  }
}

void Checker::findInScope(DeclId scope, Overloads& result, uint32_t distance) {
  const Decl& d = at(scope);
  if (d.kind == DeclKind::Namespace) {
    findInNamespace(scope, result, distance);
    return;
  }
  const ArrayRef<TermId> outer = at(selfTerm(scope)).args;
  for (const DeclId parameter : d.parameters)
    if (at(parameter).name == result.name && (scope != cx->owner || cx->body->decl) && parameter != cx->owner)
      result.items.push_back({parameter, outer, distance});
  const auto findGeneric = [&] {
    for (const DeclId generic : d.ownGenerics())
      if (at(generic).name == result.name)
        result.items.push_back({generic, {}, distance});
  };
  // While an aggregate's own header is being resolved, its inherited members are not known yet.
  const DeclState& s = state(scope);
  const bool inHeader = llvm::is_contained(d.ownGenerics(), cx->owner) || s.typeStep == Progress::Running ||
                        s.basesStep == Progress::Running ||
                        (s.clausesStep == Progress::Running && d.kind != DeclKind::Interface);
  if (result.items.empty() &&
      (!d.isAggregate() || inHeader || s.clausesStep == Progress::Running || !s.names.contains(result.name)))
    findGeneric();
  if (!d.isAggregate() || !result.items.empty())
    return;
  if (!inHeader)
    findInType(selfType(scope), result, distance, scope);
  if (result.items.empty())
    for (const DeclId member : s.names.lookup(result.name))
      addFound(result, {member, outer, distance, scope});
  // A generic parameter wins over a member that only repeats it (`typealias T = T`).
  if (llvm::any_of(result.items, [&](const Found& found) { return state(found.decl).typeStep == Progress::Running; })) {
    const auto members = std::exchange(result.items, {});
    findGeneric();
    if (result.items.empty())
      result.items = members;
  }
  for (const DeclId directive : s.usings)
    if (const DeclId used = state(directive).typeStep == Progress::Running ? DeclId() : at(typeOf(directive)).decl)
      findInNamespace(used, result, distance);
}

Overloads Checker::lookup(Name name, bool onlyGlobal) {
  Overloads result{.name = name};
  uint32_t distance = 0;
  // The nearest scope that has the name decides, except that functions overload across scopes.
  const auto take = [&](Overloads scope) {
    const auto overloads = [&](const Found& found) { return isOverloadable(at(found.decl)); };
    const bool isFirst = result.items.empty();
    for (const Found& found : scope.items)
      if (isFirst || overloads(found))
        addFound(result, found);
    if (scope.hidden)
      result.hidden = scope.hidden;
    distance += scopeStep;
    return isFirst && !llvm::all_of(result.items, overloads);
  };
  // Among namespaces that a body uses, the outermost wins.
  const auto nestingOf = [&](DeclId space) {
    uint32_t depth = 0;
    for (; space; space = at(space).parent)
      depth += 8;
    return depth;
  };
  DeclId local = onlyGlobal ? DeclId() : cx->lastLocal;
  for (DeclId scope = onlyGlobal ? globalScope : cx->owner; scope; scope = at(scope).parent) {
    for (; local; local = at(local).previousLocal) {
      const Decl& d = at(local);
      if (d.name != name && d.kind != DeclKind::Using && d.kind != DeclKind::Enum)
        continue;
      Overloads found{.name = name};
      const ArrayRef<TermId> outer = at(selfTerm(d.parent)).args;
      if (d.name == name)
        found.items.push_back({local, outer, distance});
      else if (d.kind == DeclKind::Using && state(local).typeStep == Progress::Done && at(typeOf(local)).decl)
        findInNamespace(at(typeOf(local)).decl, found, nestingOf(at(typeOf(local)).decl));
      else if (d.kind == DeclKind::Enum && (attributeOf(local, Attr::UnscopedEnum) || options.unscopedEnums))
        findInType(selfTerm(local), found, distance, {});
      if (take(std::move(found)))
        return result;
    }
    Overloads found{.name = name};
    findInScope(scope, found, distance);
    if (take(std::move(found)))
      break;
    local = at(scope).previousLocal;
  }
  return result;
}

Overloads Checker::lookupMember(TermId type, Name name) {
  Overloads result{.name = name};
  findInType(type, result, 0, {});
  return result;
}

/// The members of a type or a namespace, or, given neither, everything in scope but the library's globals.
std::vector<TermId> Checker::visibleNames(TermId baseType, DeclId space) {
  std::vector<TermId> names;
  const auto addDecl = [&](DeclId decl, ArrayRef<TermId> outer) {
    const Decl& d = at(decl);
    const bool isSeen = d.kind == DeclKind::Namespace || at(d.parent).kind != DeclKind::Namespace ||
                        modules[cx->module].visible.test(d.module.index);
    if (!d.name || d.name.text().contains('$') || d.name.text().contains(' ') || !isSeen || !isAccessible(decl))
      return;
    Terms arguments(at(selfTerm(decl)).args);
    std::copy_n(outer.begin(), std::min(outer.size(), arguments.size()), arguments.begin());
    names.push_back(at(selfTerm(decl)).kind == TermKind::Named ? terms.named(decl, arguments) : selfTerm(decl));
  };
  const auto addMembers = [&](DeclId container, ArrayRef<TermId> outer) {
    llvm::SmallVector<DeclId, 32> members;
    for (const auto& entry : state(container).names)
      llvm::append_range(members, entry.second);
    llvm::sort(members);
    for (const DeclId member : members)
      if (container != globalScope || at(member).module != libraryModule)
        addDecl(member, outer);
  };
  const auto addType = [&](TermId type) {
    for (const Facet& facet : facetsOf(type))
      addMembers(at(facet.reference).decl, at(facet.reference).args);
  };
  if (baseType || space) {
    baseType ? addType(baseType) : addMembers(space, {});
    return names;
  }
  DeclId local = cx->lastLocal;
  for (DeclId scope = cx->owner; scope; local = at(scope).previousLocal, scope = at(scope).parent) {
    for (; local; local = at(local).previousLocal)
      addDecl(local, {});
    for (const DeclId decl : llvm::concat<const DeclId>(ArrayRef(at(scope).parameters), at(scope).ownGenerics()))
      addDecl(decl, {});
    if (at(scope).kind == DeclKind::Namespace)
      addMembers(scope, {});
    else if (at(scope).isAggregate() && state(scope).typeStep != Progress::Running)
      addType(selfType(scope));
    for (const DeclId directive : state(scope).usings)
      if (at(directive).module == cx->module && state(directive).typeStep != Progress::Running &&
          at(typeOf(directive)).decl)
        addMembers(at(typeOf(directive)).decl, {});
  }
  return names;
}

ExprId Checker::reportUnknown(const Overloads& result, TermId baseType) {
  if (result.hidden) {
    const bool isPrivate = at(result.hidden).visibility == Visibility::Private;
    const ExprId error = report(result.node, notVisible, result.name, isPrivate ? "private" : "internal to its module");
    note(at(result.hidden).place, "declared here; 'public' would make it visible");
    return error;
  }
  if (result.name == completionPlaceholder || (!baseType && modules[cx->module].hasMissingImport))
    return absorb();
  // A base or a bound that could not be resolved may have had the member.
  for (DeclId scope = baseType ? at(baseType).decl : cx->owner; scope; scope = at(scope).parent) {
    const auto isBroken = [&](TermId term) { return term && at(term).hasError; };
    const DeclState& s = state(scope);
    if (llvm::any_of(s.bases, isBroken) || (at(scope).kind == DeclKind::Extension && isBroken(s.type)) ||
        (baseType && llvm::any_of(s.clauses, [&](const Clause& clause) { return isBroken(clause.bound); })))
      return absorb();
  }

  const StringRef wanted = result.name.text();
  StringRef best;
  unsigned bestDistance = static_cast<unsigned>(wanted.size() + 2) / 3;
  const auto consider = [&](StringRef name) {
    const unsigned distance = wanted.edit_distance_insensitive(name, true, bestDistance);
    if (distance < bestDistance || (distance == bestDistance && best.empty() && wanted.size() > 3)) {
      best = name;
      bestDistance = distance;
    }
  };
  // Suggestions cost a pass over every name, which a flood of errors does not deserve.
  constexpr size_t maxSuggestions = 20;
  if (cx->findings->diagnostics.size() < maxSuggestions && !at(cx->owner).has(Trait::Synthesized)) {
    for (const TermId name : visibleNames(baseType, {}))
      consider(at(at(name).decl).name.text());
    if (!baseType)
      llvm::for_each(stdlib::names(), consider);
  }
  const ExprId error = baseType ? report(result.node, unknownMember, baseType, result.name)
                                : report(result.node, unknownName, result.name);
  if (!best.empty() && best != wanted)
    note({}, "did you mean '" + best.str() + "'?");
  return error;
}

} // namespace patois::sema
