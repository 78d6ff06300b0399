// Works out what declarations need, from their `[require]` and from what they use.
#pragma once

#include "analysis/language/capability_set.h"
#include "analysis/sema/program.h"

#include <llvm/ADT/DenseMap.h>

#include <memory>

namespace patois::capabilities {

/// Something that added to a declaration's needs.
struct Use {
  Place place;
  /// None for a statement.
  DeclId decl;
  /// The statement's keyword.
  llvm::StringRef keyword;
  CapabilitySet needs;
  /// What the case of a `__target_switch` around it is for.
  CapabilitySet within;
};

struct Needs {
  /// By its own `[require]`, and by those around it.
  CapabilitySet declared;
  /// By its parameters, its body and its type.
  CapabilitySet used;
  /// What its users need. For a public declaration that declares anything, just that.
  CapabilitySet set;
  std::vector<Use> uses;
  /// Uses that can run nowhere together.
  Diagnostics conflicts;
};

struct Reach {
  /// When given, only this module's bodies are read. What others declare still counts.
  ModuleId onlyModule;
  /// When given, the library has this language wherever it has another, since patois compiles more of it than `slangc`.
  std::optional<Language> compiled;
};

/// Keeps its answers, so it must not outlive an edit.
class Inference {
public:
  explicit Inference(sema::Program& program, Reach reach = {}) : program(program), reach(reach) {}

  const Needs& of(DeclId decl);
  const CapabilitySet& declaredBy(DeclId decl);
  /// By its own `[require]` alone.
  CapabilitySet statedBy(DeclId decl);

  /// The chain of uses from a declaration to the first cause of something, in one language.
  std::vector<Note> trace(DeclId decl, Language language, llvm::function_ref<bool(const CapabilitySet&)> isCause);

  sema::Program& program;

private:
  friend class Collector;

  void infer(DeclId decl, Needs& needs);
  CapabilitySet ofLibrary(DeclId decl) const;
  const CapabilitySet& declaredBy(ModuleId module);

  Reach reach;
  llvm::DenseMap<DeclId, std::unique_ptr<Needs>> known;
  llvm::DenseMap<DeclId, std::unique_ptr<CapabilitySet>> declared;
  llvm::DenseMap<ModuleId, std::unique_ptr<CapabilitySet>> declaredByModules;
  unsigned depth = 0;
};

/// Of names joined by `+` and `|`. An unknown name needs nothing.
CapabilitySet evaluate(const syntax::Tree& tree, llvm::ArrayRef<NodeId> parts);

} // namespace patois::capabilities
