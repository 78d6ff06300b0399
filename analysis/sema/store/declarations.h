// Declarations, and the answers that the checker keeps about them. Nothing outside `sema/` includes this.
#pragma once

#include "analysis/sema/store/module_graph.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

namespace patois::sema {

constexpr TermId errorTerm = TermTable::error;
/// Deeper types are refused, which is what ends runaway generic recursion.
constexpr uint16_t maxTermDepth = 128;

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

/// A use of a generic type, whose bounds are checked once nothing is in the middle of being declared.
struct DeferredCheck {
  DeclId owner;
  Place place;
  TermId instance;
};

/// What the answers of one item or one body have read. An edit drops them when one of the names changes its meaning.
struct Trail {
  /// Looked up in a namespace, whether or not anything was found.
  llvm::SmallVector<Name, 0> names;
  /// Those in which a look-up found something.
  llvm::SmallVector<ItemId, 0> items;
  llvm::SmallVector<DeferredCheck, 0> deferred;
};

struct CheckedBody : Body {
  Trail trail;
  /// Of the nodes of its own tree.
  llvm::DenseMap<NodeId, DeclId> declsByNode{0};
};

/// A declaration at the top of a file or of a namespace, with all that is in it. An edit keeps it or replaces it whole.
struct Item {
  UnitId unit;
  /// None once it has been dropped.
  NodeId node;
  DeclId scope;
  bool actsUnnamed = false;
  /// Whether it may have answers.
  bool isConsulted = false;
  /// What it adds to `Module::declarations`, and to the names of its scope.
  llvm::SmallVector<DeclId, 2> roots;
  llvm::SmallVector<std::pair<Name, DeclId>, 1> names;
  /// Every declaration that stands in it, locals and made-up ones too.
  llvm::SmallVector<DeclId, 6> decls;
  /// Of everything but its bodies.
  Findings findings;
  Trail trail;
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
  /// None for a namespace.
  ItemId item;
  /// The nearest declaration, this one included, that has generic parameters or `where` clauses.
  DeclId environment;
  /// A bit for each attribute written on it, modulo 32, so that most questions about one need no syntax.
  uint32_t attributes = 0;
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
  std::unique_ptr<CheckedBody> body;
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

/// The one store that all questions share: declarations, terms, and every answer that is kept.
struct Declarations {
  /// Nothing is declared until it is needed.
  explicit Declarations(ModuleGraph& graph);

  Decl& operator[](DeclId id) { return decls[id]; }
  const Decl& operator[](DeclId id) const { return decls[id]; }
  const Term& operator[](TermId id) const { return terms[id]; }
  DeclState& state(DeclId id) { return states[id]; }
  const syntax::Tree& treeOf(Place where) const { return units[where.unit].syntax->tree(where.tree); }
  FileRange rangeOf(Place where) const;

  ModuleGraph& graph;
  Store<UnitId, UnitState>& units = graph.units;
  Store<ModuleId, ModuleState>& modules = graph.modules;
  const LanguageOptions& options = graph.options;

  TermTable terms;
  Store<DeclId, Decl> decls;
  Store<DeclId, DeclState> states;
  Store<ItemId, Item> items;
  /// The items that may have answers, which are all that an edit has to look at.
  std::vector<ItemId> consulted;
  /// How many declarations edits have left behind.
  size_t garbage = 0;
  /// Where questions from outside stand: in the module opened last.
  ModuleId focus = libraryModule;
  Completions completions;

  /// Where users' modules open each namespace.
  llvm::DenseMap<DeclId, llvm::SmallVector<Place, 1>> openings;
  /// Functions with a `[...DerivativeOf]` or `[PrimalSubstituteOf]`, by the last name in its argument.
  llvm::DenseMap<Name, llvm::SmallVector<DeclId, 1>> derivativesByPrimalName;

  llvm::BumpPtrAllocator arena;
  llvm::DenseSet<Name> loadedLibraryKeys;
  /// The operators that users overload, for which the built-in meaning is not the only one.
  llvm::DenseSet<Name> userOperators;
  llvm::StringMap<DeclId> libraryDecls;
  std::array<TermId, 12> scalarTypes;
  TermId voidType;
  std::vector<DeclId> unregisteredExtensions;
  /// By the declaration of the type that they extend; under none, those of a bare generic parameter.
  llvm::DenseMap<DeclId, llvm::SmallVector<DeclId, 2>> extensions;
  /// By the type, the declaration whose clauses apply, `Reach::view`, and whether we are linking.
  llvm::DenseMap<std::tuple<TermId, DeclId, uint32_t, unsigned>, ArrayRef<Facet>> facetCache;
  /// By the conforming declaration and the requirement; none while it is being found, an error when there is none.
  llvm::DenseMap<std::pair<DeclId, TermId>, TermId> witnessTable;
  llvm::DenseMap<std::pair<TermId, ItemId>, TermId> functionObjects;
  llvm::DenseMap<TermId, TermId> defaultValues;
  /// By a function with `[...Of(f)]`, and `f`.
  llvm::DenseMap<std::pair<DeclId, DeclId>, CustomDerivatives> suppliedDerivatives;
  /// Units that a flipped guess replaced; contexts further up may still read their trees.
  std::vector<std::shared_ptr<const syntax::Unit>> retiredUnits;
  llvm::DenseSet<UnitId> flippedUnits;
  int64_t openingCount = 0;
};

} // namespace patois::sema
