// What the checker keeps between questions. Nothing outside `sema/` includes this.
#pragma once

#include "analysis/sema/program.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

namespace patois::sema {

using llvm::ArrayRef;
using llvm::StringRef;
using syntax::Kind;
using syntax::Operator;

constexpr TermId errorTerm = TermTable::error;
/// Deeper types are refused, which is what ends runaway generic recursion.
constexpr uint16_t maxTermDepth = 128;
constexpr ModuleId libraryModule{0};
constexpr DeclId globalScope{0};

using Terms = llvm::SmallVector<TermId, 4>;
using Exprs = llvm::SmallVector<ExprId, 4>;

/// Each lazy step of a declaration has one, which is how cycles are found.
enum class Progress : uint8_t { NotStarted, Running, Done };

/// A bound on a generic parameter, a `where` clause, or an interface's constraint on its associated types.
struct Clause {
  enum class Kind : uint8_t {
    Conforms,
    /// The subject is rewritten to the bound.
    Equals,
    /// The subject converts to the bound.
    Converts,
    ConvertsImplicitly,
    NonEmpty,
    /// `__hasDiffTypeInfo(subject)`.
    HasDifferential,
    /// `countof(subject) == bound`.
    Count,
  };
  Kind kind = Kind::Conforms;
  bool isOptional = false;
  TermId subject;
  TermId bound;
};

struct DeclState {
  Progress typeStep = Progress::NotStarted;
  Progress basesStep = Progress::NotStarted;
  Progress clausesStep = Progress::NotStarted;
  Progress witnessesStep = Progress::NotStarted;
  Progress signatureStep = Progress::NotStarted;
  Progress flagsStep = Progress::NotStarted;
  Progress constantStep = Progress::NotStarted;
  Progress derivativesStep = Progress::NotStarted;
  Progress bodyStep = Progress::NotStarted;
  bool isValidated = false;
  /// The nearest declaration, this one included, that has generic parameters or `where` clauses.
  DeclId environment;
  /// For a member of a `cbuffer`: the variable that it is reached through.
  DeclId transparentOwner;
  /// Of a struct: its synthesised constructor, its `Differential` and its base field.
  DeclId memberwise;
  DeclId differential;
  DeclId baseField;
  TermId self;
  TermId type;
  TermId constant;
  CustomDerivatives derivatives;
  llvm::SmallVector<TermId, 0> bases;
  /// The witnesses that it declares, inherited ones too, derived before base.
  llvm::SmallVector<TermId, 0> witnesses;
  llvm::SmallVector<Clause, 0> clauses;
  llvm::SmallVector<DeclId, 0> usings;
  llvm::DenseMap<Name, llvm::SmallVector<DeclId, 1>> names{0};
  std::unique_ptr<Signature> signature;
  std::unique_ptr<Body> body;
};

/// A use of a generic type, whose bounds are checked once nothing is in the middle of being declared.
struct DeferredCheck {
  DeclId owner;
  Place place;
  TermId instance;
};

struct UnitState {
  std::shared_ptr<const syntax::Unit> syntax;
  /// As loaded, before any guess was flipped.
  std::shared_ptr<const syntax::Unit> loaded;
  ModuleId module;
  Findings findings;
  std::vector<FileLink> links;
  std::vector<DeclId> declarations;
  llvm::DenseMap<uint32_t, DeclId> treeOwners{0};
};

struct ModuleState : Module {
  std::vector<ModuleId> exports;
  /// Whose names it sees, and whose extensions apply in it.
  llvm::BitVector visible;
  llvm::BitVector reachable;
  Visibility defaultVisibility = Visibility::Public;
  bool isLoading = false;
  bool isInCycle = false;
  bool seesGlsl = false;
  bool entryPointsAreValidated = false;
  /// An import is missing, so an unknown name may be one of its names.
  bool hasMissingImport = false;
};

/// One source of a type's members: the type's own declaration, a base, an extension, or an interface.
struct Facet {
  /// The container with its arguments; for an interface, the witness.
  TermId reference;
  /// For an interface: the type or extension that declares the conformance. None when a bound promises it.
  TermId origin;
  /// Promised by `where optional`.
  bool isOptional = false;
};

/// The one store that all questions share: modules, declarations, terms, and every answer that is kept.
struct Declarations {
  Declarations(syntax::UnitSource& source, LanguageOptions options, Program::ImportSearch search);

  Decl& operator[](DeclId id) { return decls[id]; }
  const Decl& operator[](DeclId id) const { return decls[id]; }
  const Term& operator[](TermId id) const { return terms[id]; }
  DeclState& state(DeclId id) { return states[id]; }
  const syntax::Tree& treeOf(Place where) const { return units[where.unit].syntax->tree(where.tree); }
  FileRange rangeOf(Place where) const;

  syntax::UnitSource& source;
  LanguageOptions options;
  Program::ImportSearch importSearch;

  TermTable terms;
  Store<DeclId, Decl> decls;
  Store<DeclId, DeclState> states;
  Store<UnitId, UnitState> units;
  Store<ModuleId, ModuleState> modules;
  /// Where questions from outside stand: in the module opened last.
  ModuleId focus = libraryModule;
  Completions completions;

  llvm::StringMap<UnitId> unitsByPath;
  llvm::DenseMap<std::tuple<UnitId, uint32_t, NodeId>, DeclId> declsByNode;
  /// Functions with a `[...DerivativeOf]` or `[PrimalSubstituteOf]`, by the last name in its argument.
  llvm::DenseMap<Name, llvm::SmallVector<DeclId, 1>> derivativesByPrimalName;

  llvm::BumpPtrAllocator arena;
  llvm::DenseSet<Name> loadedLibraryKeys;
  /// The operators that users overload, for which the built-in meaning is not the only one.
  llvm::DenseSet<Name> userOperators;
  llvm::StringMap<DeclId> libraryDecls;
  std::array<TermId, 12> scalarTypes;
  std::vector<DeclId> unregisteredExtensions;
  /// By the declaration of the type that they extend; under none, those of a bare generic parameter.
  llvm::DenseMap<DeclId, llvm::SmallVector<DeclId, 2>> extensions;
  llvm::DenseMap<std::tuple<TermId, DeclId, ModuleId>, ArrayRef<Facet>> facetCache;
  /// By the conforming declaration and the requirement; none while it is being found, an error when there is none.
  llvm::DenseMap<std::pair<DeclId, TermId>, TermId> witnessTable;
  llvm::DenseMap<TermId, TermId> functionObjects;
  llvm::DenseMap<TermId, TermId> defaultValues;
  /// Functions whose `[...Of(f)]` has found its `f`.
  llvm::DenseSet<DeclId> usedDerivatives;
  /// Units that a flipped guess replaced; contexts further up may still read their trees.
  std::vector<std::shared_ptr<const syntax::Unit>> retiredUnits;
  std::vector<DeferredCheck> deferredChecks;
  int64_t openingCount = 0;
};

} // namespace patois::sema
