#include "library/footprint.h"

#include "analysis/syntax/parsed_unit.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::library {
namespace {

const preprocess::Expanded& textOf(const syntax::Unit& unit) {
  return static_cast<const syntax::ParsedUnit&>(unit).text();
}

bool haveSameText(const syntax::Unit& a, const syntax::Unit& b) {
  return &a.file() == &b.file() && textOf(a).probes == textOf(b).probes;
}

bool haveSameDeclarations(const syntax::Unit& a, const syntax::Unit& b) {
  return a.hash(0) == b.hash(0) && a.treeCount() == b.treeCount() && a.languageVersion() == b.languageVersion() &&
         a.isGlsl() == b.isGlsl() && hasErrors(a.diagnostics(0)) == hasErrors(b.diagnostics(0)) &&
         llvm::equal(llvm::make_first_range(textOf(a).probes), llvm::make_first_range(textOf(b).probes));
}

/// Its tree is 0 when the function has no body of its own. That of a prototype is its definition's.
Place bodyPlaceOf(sema::Program& program, Place function) {
  const DeclId decl = function.tree == 0 ? program.declAt(function) : DeclId();
  const sema::Body* body = decl && program[decl].isFunction() ? program.bodyOf(decl) : nullptr;
  if (!body || !program[body->decl].place || program[body->decl].has(Trait::Synthesized))
    return function;

  const Place place = program[body->decl].place;
  const syntax::Tree& tree = program.unit(place.unit).tree(place.tree);
  const NodeId content = tree.child(place.node, syntax::Body);
  const bool isLazy = content && tree[content].kind == syntax::Kind::LazyBody;
  return {place.unit, isLazy ? static_cast<uint32_t>(tree[content].value) : place.tree, place.node};
}

} // namespace

void Footprint::narrowTo(sema::Program& program, llvm::ArrayRef<Place> functions) {
  bodies.emplace();
  for (const Place function : functions)
    if (function && !program.isInLibrary(function)) {
      const Place body = bodyPlaceOf(program, function);
      (*bodies)[program.unit(body.unit).file().path()].insert(body.tree);
    }
}

Changes Footprint::findChanges() const {
  Changes changes;
  for (const auto& [path, before] : read) {
    const LoadedUnit now = units->current(path, options);
    if (before && now ? haveSameText(**before, **now) : before.getError() == now.getError())
      continue;
    if (!before || !now || !haveSameDeclarations(**before, **now))
      return {.matter = true, .touchDeclarations = true};

    changes.edited.push_back(path);
    changes.matter |= !bodies;
    if (bodies && bodies->contains(path))
      for (const uint32_t tree : bodies->at(path))
        changes.matter |= (*before)->hash(tree) != (*now)->hash(tree);
  }
  return changes;
}

std::set<std::string> Footprint::files() const {
  std::set<std::string> paths;
  for (const LoadedUnit& unit : llvm::make_second_range(read)) {
    if (!unit)
      continue;
    paths.insert((*unit)->file().path());
    for (const SourceFile* included : llvm::make_second_range(textOf(**unit).probes))
      if (included)
        paths.insert(included->path());
  }
  return paths;
}

} // namespace patois::library
