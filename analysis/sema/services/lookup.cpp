// Finds what a name can refer to: in the scopes around us, in a namespace, or among a type's members.
#include "analysis/sema/services/lookup.h"

#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/items.h"
#include "analysis/sema/store/resolve.h"
#include "analysis/stdlib/library.h"

namespace patois::sema {
namespace {

constexpr Message<Name> unknownName{30015, "cannot find '{0}'"};
constexpr Message<TermId, Name> unknownMember{30027, "'{0}' has no member '{1}'"};
constexpr Message<Name, StringRef> notVisible{30600, "'{0}' is {1}, so it cannot be used from here"};

/// A scope's distance leaves room for the ranks within it.
constexpr uint32_t scopeStep = 1024;

/// Of a member of a namespace. A namespace itself is in sight when a module that opens it is.
bool isInSight(Context& cx, DeclId decl) {
  const Reach& reach = cx.reach();
  if (reach.sees(cx[decl].module))
    return true;
  return cx[decl].kind == DeclKind::Namespace &&
         llvm::any_of(cx.store.openings[decl], [&](Place place) { return reach.sees(cx.units[place.unit].module); });
}

bool isOverloadable(const Decl& decl) { return decl.isFunction() || decl.kind == DeclKind::Subscript; }

bool isAccessible(Context& cx, DeclId decl) {
  const Decl& d = cx[decl];
  if (d.visibility == Visibility::Public || cx[cx.owner].has(Trait::Synthesized))
    return true;
  if (d.visibility == Visibility::Internal || d.module != cx.module)
    return d.module == cx.module;
  const auto headOf = [&](DeclId scope) {
    return cx[scope].kind == DeclKind::Extension ? cx[typeOf(cx, scope)].decl : scope;
  };
  for (DeclId scope = cx.owner; scope; scope = cx[scope].parent)
    if (scope == d.parent || headOf(scope) == headOf(d.parent))
      return true;
  return false;
}

void findInType(Context& cx, TermId type, Overloads& result, uint32_t distance, DeclId throughThis) {
  for (const Facet& facet : facetsOf(cx, type)) {
    const Term& container = cx[facet.reference];
    const auto& names = cx.state(container.decl).names;
    ++distance;
    if (const auto entry = names.find(result.name); entry != names.end())
      for (const DeclId decl : llvm::to_vector<4>(entry->second))
        addFound(cx, result, {decl, container.args, distance, throughThis});
  }
}

void findInScope(Context& cx, DeclId scope, Overloads& result, uint32_t distance) {
  const Decl& d = cx[scope];
  if (d.kind == DeclKind::Namespace) {
    findInNamespace(cx, scope, result, distance);
    return;
  }
  const ArrayRef<TermId> outer = cx[selfTerm(cx, scope)].args;
  for (const DeclId parameter : d.parameters)
    if (cx[parameter].name == result.name && (scope != cx.owner || cx.body->decl) && parameter != cx.owner)
      result.items.push_back({parameter, outer, distance});
  const auto findGeneric = [&] {
    for (const DeclId generic : d.ownGenerics())
      if (cx[generic].name == result.name)
        result.items.push_back({generic, {}, distance});
  };
  // While an aggregate's own header is being resolved, its inherited members are not known yet.
  const DeclState& s = cx.state(scope);
  const bool inHeader = llvm::is_contained(d.ownGenerics(), cx.owner) || s.typeStep == Progress::Running ||
                        s.basesStep == Progress::Running ||
                        (s.clausesStep == Progress::Running && d.kind != DeclKind::Interface);
  if (result.items.empty() &&
      (!d.isAggregate() || inHeader || s.clausesStep == Progress::Running || !s.names.contains(result.name)))
    findGeneric();
  if (!d.isAggregate() || !result.items.empty())
    return;
  if (!inHeader)
    findInType(cx, selfType(cx, scope), result, distance, scope);
  if (result.items.empty())
    for (const DeclId member : s.names.lookup(result.name))
      addFound(cx, result, {member, outer, distance, scope});
  // A generic parameter wins over a member that only repeats it (`typealias T = T`).
  if (llvm::any_of(result.items,
                   [&](const Found& found) { return cx.state(found.decl).typeStep == Progress::Running; })) {
    const auto members = std::exchange(result.items, {});
    findGeneric();
    if (result.items.empty())
      result.items = members;
  }
  for (const DeclId directive : s.usings)
    if (const DeclId used =
            cx.state(directive).typeStep == Progress::Running ? DeclId() : cx[typeOf(cx, directive)].decl)
      findInNamespace(cx, used, result, distance);
}

} // namespace

void sortByModule(Context& cx, llvm::SmallVectorImpl<DeclId>& decls) {
  const auto isElsewhere = [&](DeclId decl) { return cx[decl].module != cx[decls[0]].module; };
  if (llvm::none_of(decls, isElsewhere))
    return;
  const Reach& reach = cx.reach();
  std::ranges::sort(decls, {}, [&](DeclId decl) {
    const Decl& d = cx[decl];
    const bool isLast = d.module == libraryModule || d.kind == DeclKind::Namespace;
    return isLast ? std::tuple(SIZE_MAX, 0U, decl.index)
                  : std::tuple(reach.rankOf(d.module), d.place.unit.index, d.place.node.index);
  });
}

llvm::SmallVector<DeclId, 8> visibleIn(Context& cx, DeclId container, Name name) {
  const bool isNamespace = cx[container].kind == DeclKind::Namespace;
  if (isNamespace) {
    declareVisible(cx, name);
    noteRead(cx, name);
  }

  llvm::SmallVector<DeclId, 8> members;
  const auto& names = cx.state(container).names;
  if (const auto entry = names.find(name); entry != names.end())
    llvm::copy_if(entry->second, std::back_inserter(members),
                  [&](DeclId decl) { return !isNamespace || isInSight(cx, decl); });
  sortByModule(cx, members);
  return members;
}

void addFound(Context& cx, Overloads& result, Found found) {
  const auto isSame = [&](const Found& other) { return other.decl == found.decl && other.outer == found.outer; };
  // A declaration is not in scope in its own type: `typedef Foo Foo`, `space::Thing space`.
  if (found.decl == cx.owner && cx.state(found.decl).typeStep == Progress::Running)
    return;
  noteRead(cx, found.decl);
  if (!isAccessible(cx, found.decl))
    result.hidden = found.decl;
  else if (llvm::none_of(result.items, isSame))
    result.items.push_back(found);
}

void findInNamespace(Context& cx, DeclId space, Overloads& result, uint32_t distance, int depth) {
  if (space == globalScope)
    loadLibrary(cx, result.name);
  for (const DeclId decl : visibleIn(cx, space, result.name)) {
    const Decl& d = cx[decl];
    const uint32_t rank = d.kind == DeclKind::Namespace ? 3
                          : d.module == cx.module       ? 0
                          : d.module == libraryModule   ? 2
                                                        : 1;
    addFound(cx, result, {decl, {}, distance + rank});
  }
  if (space == globalScope && cx.modules[cx.module].seesGlsl)
    findInNamespace(cx, libraryDecl(cx, "__glsl"), result, distance + 4, depth + 1);
  // Namespaces may use one another in a circle.
  constexpr int maxUsingDepth = 4;
  auto directives = depth < maxUsingDepth ? cx.state(space).usings : llvm::SmallVector<DeclId, 0>();
  llvm::erase_if(directives, [&](DeclId directive) { return !isInSight(cx, directive); });
  sortByModule(cx, directives);
  for (const DeclId directive : directives) {
    // A `using` at the top of a file is its module's own; one in a namespace is part of that namespace.
    if ((space != globalScope || cx[directive].module == cx.module) &&
        cx.state(directive).typeStep != Progress::Running)
      if (const DeclId used = cx[typeOf(cx, directive)].decl; used && used != space)
        findInNamespace(cx, used, result, distance + 4, depth + 1);
  }
}

Overloads lookup(Context& cx, Name name, bool onlyGlobal) {
  Overloads result{.name = name};
  uint32_t distance = 0;
  // The nearest scope that has the name decides, except that functions overload across scopes.
  const auto take = [&](Overloads scope) {
    const auto overloads = [&](const Found& found) { return isOverloadable(cx[found.decl]); };
    const bool isFirst = result.items.empty();
    for (const Found& found : scope.items)
      if (isFirst || overloads(found))
        addFound(cx, result, found);
    if (scope.hidden)
      result.hidden = scope.hidden;
    distance += scopeStep;
    return isFirst && !llvm::all_of(result.items, overloads);
  };
  // Among namespaces that a body uses, the outermost wins.
  const auto nestingOf = [&](DeclId space) {
    uint32_t depth = 0;
    for (; space; space = cx[space].parent)
      depth += 8;
    return depth;
  };
  DeclId local = onlyGlobal ? DeclId() : cx.lastLocal;
  for (DeclId scope = onlyGlobal ? globalScope : cx.owner; scope; scope = cx[scope].parent) {
    for (; local; local = cx[local].previousLocal) {
      const Decl& d = cx[local];
      if (d.name != name && d.kind != DeclKind::Using && d.kind != DeclKind::Enum)
        continue;
      Overloads found{.name = name};
      const ArrayRef<TermId> outer = cx[selfTerm(cx, d.parent)].args;
      if (d.name == name)
        found.items.push_back({local, outer, distance});
      else if (d.kind == DeclKind::Using && cx.state(local).typeStep == Progress::Done && cx[typeOf(cx, local)].decl)
        findInNamespace(cx, cx[typeOf(cx, local)].decl, found, nestingOf(cx[typeOf(cx, local)].decl));
      else if (d.kind == DeclKind::Enum && (attributeOf(cx, local, Attr::UnscopedEnum) || cx.options.unscopedEnums))
        findInType(cx, selfTerm(cx, local), found, distance, {});
      if (take(std::move(found)))
        return result;
    }
    Overloads found{.name = name};
    findInScope(cx, scope, found, distance);
    if (take(std::move(found)))
      break;
    local = cx[scope].previousLocal;
  }
  return result;
}

Overloads lookupMember(Context& cx, TermId type, Name name) {
  Overloads result{.name = name};
  findInType(cx, type, result, 0, {});
  return result;
}

std::vector<TermId> visibleNames(Context& cx, TermId baseType, DeclId space) {
  declareVisible(cx);
  std::vector<TermId> names;
  const auto addDecl = [&](DeclId decl, ArrayRef<TermId> outer) {
    const Decl& d = cx[decl];

    if (!d.name || d.name.text().contains('$') || d.name.text().contains(' ') || !isAccessible(cx, decl))
      return;
    Terms arguments(cx[selfTerm(cx, decl)].args);
    std::copy_n(outer.begin(), std::min(outer.size(), arguments.size()), arguments.begin());
    names.push_back(cx[selfTerm(cx, decl)].kind == TermKind::Named ? cx.terms.named(decl, arguments)
                                                                   : selfTerm(cx, decl));
  };
  const auto addMembers = [&](DeclId container, ArrayRef<TermId> outer) {
    llvm::SmallVector<DeclId, 32> members;
    const auto isListed = [&](DeclId member) {
      return cx[container].kind != DeclKind::Namespace ||
             (isInSight(cx, member) && (container != globalScope || cx[member].module != libraryModule));
    };
    for (const auto& entry : cx.state(container).names)
      llvm::copy_if(entry.second, std::back_inserter(members), isListed);
    // By their places, since ids depend on the edits so far.
    std::ranges::sort(members, {}, [&](DeclId member) {
      return std::pair(cx[member].module == libraryModule ? 0 : cx[member].place.node.index, member.index);
    });
    sortByModule(cx, members);
    for (const DeclId member : members)
      addDecl(member, outer);
  };
  const auto addType = [&](TermId type) {
    for (const Facet& facet : facetsOf(cx, type))
      addMembers(cx[facet.reference].decl, cx[facet.reference].args);
  };
  if (baseType || space) {
    baseType ? addType(baseType) : addMembers(space, {});
    return names;
  }
  DeclId local = cx.lastLocal;
  for (DeclId scope = cx.owner; scope; local = cx[scope].previousLocal, scope = cx[scope].parent) {
    for (; local; local = cx[local].previousLocal)
      addDecl(local, {});
    for (const DeclId decl : llvm::concat<const DeclId>(ArrayRef(cx[scope].parameters), cx[scope].ownGenerics()))
      addDecl(decl, {});
    if (cx[scope].kind == DeclKind::Namespace)
      addMembers(scope, {});
    else if (cx[scope].isAggregate() && cx.state(scope).typeStep != Progress::Running)
      addType(selfType(cx, scope));
    for (const DeclId directive : cx.state(scope).usings)
      if (cx[directive].module == cx.module && cx.state(directive).typeStep != Progress::Running &&
          cx[typeOf(cx, directive)].decl)
        addMembers(cx[typeOf(cx, directive)].decl, {});
  }
  return names;
}

ExprId reportUnknown(Context& cx, const Overloads& result, TermId baseType) {
  if (result.hidden) {
    const bool isPrivate = cx[result.hidden].visibility == Visibility::Private;
    const ExprId error =
        report(cx, result.node, notVisible, result.name, isPrivate ? "private" : "internal to its module");
    note(cx, cx[result.hidden].place, "declared here; 'public' would make it visible");
    return error;
  }
  if (result.name == completionPlaceholder || (!baseType && cx.modules[cx.module].hasMissingImport))
    return absorb(cx);
  // A base or a bound that could not be resolved may have had the member.
  for (DeclId scope = baseType ? cx[baseType].decl : cx.owner; scope; scope = cx[scope].parent) {
    const auto isBroken = [&](TermId term) { return term && cx[term].hasError; };
    const DeclState& s = cx.state(scope);
    if (llvm::any_of(s.bases, isBroken) || (cx[scope].kind == DeclKind::Extension && isBroken(s.type)) ||
        (baseType && llvm::any_of(s.clauses, [&](const Clause& clause) { return isBroken(clause.bound); })))
      return absorb(cx);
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
  if (cx.findings->diagnostics.size() < maxSuggestions && !cx[cx.owner].has(Trait::Synthesized)) {
    for (const TermId name : visibleNames(cx, baseType, {}))
      consider(cx[cx[name].decl].name.text());
    if (!baseType)
      llvm::for_each(stdlib::names(), consider);
  }
  const ExprId error = baseType ? report(cx, result.node, unknownMember, baseType, result.name)
                                : report(cx, result.node, unknownName, result.name);
  if (!best.empty() && best != wanted)
    note(cx, {}, "did you mean '" + best.str() + "'?");
  return error;
}

} // namespace patois::sema
