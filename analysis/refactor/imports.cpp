// Sorts a file's imports, and removes those that are repeated or give it nothing.
#include "analysis/refactor/site.h"

#include <llvm/ADT/SetVector.h>

namespace patois::refactor {
namespace {

using Modules = llvm::SetVector<ModuleId>;

/// One that has a line to itself.
struct Import {
  uint32_t line = 0;
  Name name;
  ModuleId module;
  /// It is exported, or has another modifier.
  bool isPassedOn = false;
  bool isNeedless = false;
};

std::vector<Import> importsOf(const ide::View& view) {
  std::vector<Import> imports;
  for (const auto& [place, target] : view.program.linksOf(view.unit)) {
    const FileRange range = ide::extentOf(view.program, place);
    if (!target || place.tree != 0 || view.tree(0)[place.node].kind != Kind::Import || range.file != &view.file)
      continue;
    const uint32_t line = view.file.lineColumn(range.begin).line;
    if (view.file.lineText(line).split("//").first.trim() == ide::textOf(range))
      imports.push_back({line, view.tree(0)[place.node].name, view.program.moduleOf(target),
                         !view.tree(0).list(place.node, syntax::Modifiers).empty()});
  }
  std::ranges::sort(imports, {}, &Import::line);
  return imports;
}

/// With `onlyExported`, those whose names an importer sees.
Modules reachOf(const sema::Program& program, llvm::ArrayRef<ModuleId> starts, bool onlyExported) {
  Modules reach(starts.begin(), starts.end());
  for (size_t done = 0; done < reach.size(); ++done)
    for (const UnitId unit : program.module(reach[done]).units)
      for (const auto& [place, target] : program.linksOf(unit))
        if (target &&
            (!onlyExported || !program.unit(unit).tree(place.tree).list(place.node, syntax::Modifiers).empty()))
          reach.insert(program.moduleOf(target));
  return reach;
}

/// From syntax, since a module is declared only when one of its names is looked up.
bool anyNode(const sema::Program& program, ModuleId module,
             llvm::function_ref<bool(const syntax::Tree&, NodeId)> test) {
  for (const UnitId unit : program.module(module).units) {
    const syntax::Tree& tree = program.unit(unit).tree(0);
    for (std::vector<NodeId> pending{tree.root}; !pending.empty();) {
      const NodeId node = pending.back();
      pending.pop_back();
      if (test(tree, node))
        return true;
      if (llvm::is_contained({Kind::File, Kind::Namespace, Kind::Enum, Kind::BufferBlock}, tree[node].kind))
        llvm::append_range(pending, tree.list(node, syntax::Body));
    }
  }
  return false;
}

bool hasModifier(const syntax::Tree& tree, NodeId node, llvm::function_ref<bool(Text)> test) {
  return llvm::any_of(tree.list(node, syntax::Modifiers),
                      [&](NodeId modifier) { return test(tree[modifier].name.text()); });
}

/// The order of such modules is that of their bindings.
bool hasParameters(const sema::Program& program, ModuleId module) {
  return anyNode(program, module, [](const syntax::Tree& tree, NodeId node) {
    return tree[node].kind == Kind::BufferBlock ||
           (tree[node].kind == Kind::Variable &&
            !hasModifier(tree, node, [](Text word) { return word == "static" || word == "groupshared"; }));
  });
}

/// It has parameters, extensions, operators, exports, derivatives, or types that an interface value may hold.
bool actsUnnamed(const sema::Program& program, ModuleId module) {
  return hasParameters(program, module) || anyNode(program, module, [](const syntax::Tree& tree, NodeId node) {
           const syntax::Node& own = tree[node];
           return own.kind == Kind::Extension || own.kind == Kind::FunctionExtension || own.kind == Kind::Using ||
                  (own.kind == Kind::Struct && !tree.list(node, syntax::Bases).empty()) ||
                  (own.kind == Kind::Function && !ide::isWordCharacter(own.name.text().front())) ||
                  hasModifier(tree, node,
                              [](Text word) { return word == "export" || word.ends_with("Of") || word == "shader"; });
         });
}

/// By spelling, so that inactive branches count too.
bool isNamedIn(const ide::View& view, ModuleId module) {
  return anyNode(view.program, module, [&](const syntax::Tree& tree, NodeId node) {
    Text name = ide::isDeclaration(tree[node].kind) && tree[node].kind != Kind::Namespace ? tree[node].name.text() : "";
    name.consume_back("Attribute");
    return !name.empty() &&
           llvm::any_of(view.expanded().files, [&](const auto& file) { return ide::containsWord(file->text(), name); });
  });
}

void markNeedless(const ide::View& view, std::vector<Import>& imports) {
  const sema::Program& program = view.program;
  // The imports of a header, or of one file of several, serve others too.
  const bool isAlone = program.module(view.module).units.size() == 1 && &view.parsed().file() == &view.file;
  const bool hasBranches = view.file.text().contains("#if");
  for (Import& import : imports) {
    std::vector<ModuleId> others;
    bool isRepeated = false;
    for (const Import& other : imports)
      if (&other != &import && !other.isNeedless) {
        others.push_back(other.module);
        isRepeated |= other.module == import.module && &other < &import && !hasBranches;
      }

    const Modules reachedAnyway = reachOf(program, others, false);
    const auto matters = [&](ModuleId module) {
      return hasParameters(program, module) || (!reachedAnyway.contains(module) && actsUnnamed(program, module));
    };
    const auto isSeenAndUsed = [&](ModuleId module) { return isNamedIn(view, module) || actsUnnamed(program, module); };
    import.isNeedless =
        !import.isPassedOn &&
        (isRepeated || (isAlone && llvm::none_of(reachOf(program, import.module, true), isSeenAndUsed) &&
                        llvm::none_of(reachOf(program, import.module, false), matters)));
  }
}

/// Of imports on neighbouring lines.
void organiseRun(const ide::View& view, llvm::ArrayRef<Import> run, std::vector<TextEdit>& edits) {
  const auto placesParameters = [&](const Import& import) {
    return llvm::any_of(reachOf(view.program, import.module, false),
                        [&](ModuleId module) { return hasParameters(view.program, module); });
  };
  std::vector<Import> kept;
  llvm::copy_if(run, std::back_inserter(kept), [](const Import& import) { return !import.isNeedless; });
  std::vector<Import> fixed;
  llvm::copy_if(kept, std::back_inserter(fixed), placesParameters);

  std::ranges::sort(kept, {}, [](const Import& import) { return std::pair(import.name.text().lower(), import.line); });
  auto nextFixed = fixed.begin();
  for (Import& import : kept)
    if (placesParameters(import))
      import = *nextFixed++;

  const SourceFile& file = view.file;
  for (const auto& [index, old] : llvm::enumerate(run)) {
    const FileRange line{&file, file.lineStart(old.line),
                         static_cast<uint32_t>(file.lineStart(old.line) + file.lineText(old.line).size())};
    if (index >= kept.size())
      edits.push_back(removalOf(line));
    else if (kept[index].line != old.line)
      edits.push_back({line, file.lineText(kept[index].line).str()});
  }
}

} // namespace

bool hasImports(const ide::View& view, FileRange /*selection*/) { return !importsOf(view).empty(); }

Plan organiseImports(const Request& request) {
  const ide::View& view = request.view;
  std::vector<Import> imports = importsOf(view);
  markNeedless(view, imports);

  Plan plan;
  for (llvm::MutableArrayRef<Import> rest = imports; !rest.empty();) {
    size_t length = 1;
    while (length < rest.size() && rest[length].line == rest[length - 1].line + 1)
      ++length;
    organiseRun(view, rest.take_front(length), plan.edits);
    rest = rest.drop_front(length);
  }
  require(!plan.edits.empty(), "the imports are in order already");

  // Ties between modules go by the order of their imports.
  plan.mayAlsoDo.emplace();
  plan.comparesWholeFile = true;
  return plan;
}

} // namespace patois::refactor
