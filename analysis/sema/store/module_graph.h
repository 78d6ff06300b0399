// The files that are loaded under one set of options, the modules that they make up, and who sees whom.
#pragma once

#include "analysis/sema/program.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/StringMap.h>

#include <bitset>
#include <map>

namespace patois::sema {

using llvm::ArrayRef;
using llvm::StringRef;
using syntax::Kind;
using syntax::Operator;

using ItemId = Id<struct ItemTag>;

constexpr ModuleId libraryModule{0};

struct UnitState {
  /// As the source gave it, shared with other threads.
  std::shared_ptr<const syntax::Unit> loaded;
  /// Once it is declared: with bodies of its own, in which guesses may have been flipped.
  std::shared_ptr<const syntax::Unit> syntax;
  ModuleId module;
  std::vector<FileLink> links;
  Diagnostics linkProblems;

  /// What the store has made of it.
  struct Declared {
    /// In source order.
    std::vector<ItemId> items;
    /// For each node of tree 0.
    std::vector<DeclId> declsByNode;
    /// By the number of a body's tree.
    std::vector<DeclId> treeOwners;
  } declared;
};

/// The modules that one module imports, directly or not, with itself and the library.
struct Reach {
  /// Each after those that it imports, and the library last. This order settles ties between modules.
  std::vector<ModuleId> modules;
  llvm::BitVector reached;
  /// Those whose names it sees.
  llvm::BitVector visible;
  /// Those that hold something which `actsUnnamed`, and a number that is equal wherever these are.
  std::vector<ModuleId> acting;
  uint32_t view = 0;

  bool reaches(ModuleId other) const { return other.index < reached.size() && reached.test(other.index); }
  bool sees(ModuleId other) const { return other.index < visible.size() && visible.test(other.index); }
  size_t rankOf(ModuleId other) const { return llvm::find(modules, other) - modules.begin(); }
};

/// A set of names that may hold others too.
class NameFilter {
public:
  void insert(Name name) { bits.set(bitOf(name)); }
  bool mayHold(Name name) const { return bits.test(bitOf(name)); }

private:
  static constexpr unsigned width = 13;
  static size_t bitOf(Name name) {
    return reinterpret_cast<uintptr_t>(name.text().data()) * 0x9E3779B97F4A7C15ULL >> (64 - width);
  }

  std::bitset<1 << width> bits;
};

struct ModuleState : Module {
  std::vector<ModuleId> exports;
  std::unique_ptr<Reach> reach;
  Visibility defaultVisibility = Visibility::Public;
  bool isLoading = false;
  bool isInCycle = false;
  bool seesGlsl = false;
  bool actsUnnamed = false;
  /// An import is missing, so an unknown name may be one of its names.
  bool hasMissingImport = false;
  /// In a link, or in the syntax of its declarations.
  bool hasErrors = false;

  /// Whether the store has its declarations.
  bool isDeclared = false;
  /// The modules that it sees and that may not be declared yet. Unset until it first looks up a name.
  std::optional<llvm::SmallVector<ModuleId, 4>> undeclared;
  /// The names of all its declarations.
  NameFilter names;
};

/// It only grows: when a link changes, the `Program` makes another, which is cheap because the source keeps the units.
struct ModuleGraph {
  ModuleGraph(syntax::UnitSource& source, LanguageOptions options, Program::ImportSearch search);

  syntax::UnitSource& source;
  LanguageOptions options;
  Program::ImportSearch importSearch;

  Store<UnitId, UnitState> units;
  Store<ModuleId, ModuleState> modules;
  /// A file has several when it is wrongly part of several modules.
  llvm::StringMap<llvm::SmallVector<UnitId, 1>> unitsByPath;
  /// By the size that their first file had when it was loaded.
  llvm::DenseMap<size_t, llvm::SmallVector<ModuleId, 1>> modulesBySize;
  llvm::DenseMap<const syntax::Unit*, UnitId> libraryUnits;
  std::map<std::vector<ModuleId>, uint32_t> views;
};

struct LoadedFile {
  ModuleId module;
  /// The file implements the module, which does not include it. It has been added, which changes the module.
  bool hasJoined = false;
};

/// Loads the module that a file declares or implements, with its imports.
LoadedFile loadFile(ModuleGraph& graph, const std::shared_ptr<const syntax::Unit>& file);
UnitId addLibraryUnit(ModuleGraph& graph, const std::shared_ptr<const syntax::Unit>& fragment);
/// Sets `hasErrors` and `names`, after a unit has been loaded or edited.
void survey(ModuleGraph& graph, ModuleId module);

const Reach& computeReach(ModuleGraph& graph, ModuleId module);
inline const Reach& reachOf(ModuleGraph& graph, ModuleId module) {
  const auto& known = graph.modules[module].reach;
  return known ? *known : computeReach(graph, module);
}

} // namespace patois::sema
