// What the checker remembers about declarations and modules, and the values that its parts pass to one another.
#pragma once

#include "analysis/sema/program.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/StringMap.h>

namespace patois::sema {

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

struct Substitution {
  llvm::ArrayRef<DeclId> parameters;
  llvm::ArrayRef<TermId> arguments;
  llvm::ArrayRef<TermId> from;
  llvm::ArrayRef<TermId> to;
  /// Inside an Expand: the element that each Each stands for.
  int element = -1;
};

/// One result of looking up a name.
struct Found {
  DeclId decl;
  /// The generic arguments of the declarations around it.
  llvm::ArrayRef<TermId> outer;
  /// Smaller is nearer.
  uint32_t distance = 0;
  /// The type whose implicit `this` leads to it.
  DeclId throughThis;
};

/// A name whose meaning is settled by how it is used.
struct Overloads {
  Name name;
  llvm::SmallVector<Found, 2> items;
  ExprId base;
  /// A declaration that has the name but may not be seen from here.
  DeclId hidden;
  bool hasGenericArguments = false;
  Terms genericArguments;
  /// Forward or Backward, innermost first.
  llvm::SmallVector<TermKind, 2> derivatives;
  NodeId node;
  NodeId derivativeNode;
};

/// Why a candidate does not apply; later ones got further.
enum class Failure : uint8_t { NotCallable, Arity, GenericArity, Inference, Conflict, Constraint, Type, None };

/// The generic arguments of one declaration while they are being inferred.
struct Solver {
  DeclId decl;
  Terms arguments;
  /// How many were given and cannot change.
  size_t fixed = 0;
  /// Sizes of a vector that a scalar was passed for: 1, unless something else says.
  Terms singles;
  Failure failure = Failure::None;
  /// The parameter that could not be inferred, or the clause that does not hold, after substitution.
  DeclId culprit;
  Clause unmet;
  uint32_t cost = 0;
};

struct Candidate {
  Found found;
  /// The callee without and with its derivatives.
  TermId primal;
  TermId callee;
  Signature signature;
  Solver solver;
  Failure failure = Failure::NotCallable;
  /// The argument that does not convert, and what it should convert to.
  ExprId mismatch;
  TermId expected;
  uint32_t cost = 0;
  /// The object that a derivative was reached through stands for its first parameter.
  bool bindsThis = false;
};

namespace cost {
constexpr uint32_t lossy = 900;
constexpr uint32_t impossible = UINT32_MAX;
} // namespace cost

struct Conversion {
  enum class Kind : uint8_t {
    None,
    Identity,
    Retype,
    Numeric,
    Zero,
    List,
    Upcast,
    Interface,
    Optional,
    Dereference,
    Constructor,
    Target,
    Function,
    Lambda
  };
  Kind kind = Kind::None;
  uint32_t cost = cost::impossible;
  explicit operator bool() const { return kind != Kind::None; }
};

/// How a numeric type is made of scalars. It may be generic in every part.
struct Shape {
  enum class Rank : uint8_t { None, Scalar, Vector, Matrix, Unknown };
  enum class Category : uint8_t { Other, Bool, Integer, Real, Number, Logical };
  Rank rank = Rank::None;
  Category category = Category::Other;
  TermId element;
  /// A vector has only columns.
  TermId rows;
  TermId columns;
  std::optional<Scalar> scalar;
  explicit operator bool() const { return rank != Rank::None; }
};

struct JumpTarget {
  StmtId statement;
  Name label;
};

/// Where the checker stands.
struct Context {
  /// The innermost declaration, and the last local in scope.
  DeclId owner;
  DeclId lastLocal;
  /// The last local before the innermost block.
  DeclId blockStart;
  ModuleId module;
  UnitId unit;
  uint32_t treeNumber = 0;
  const syntax::Tree* tree = nullptr;
  Body* body = nullptr;
  Findings* findings = nullptr;
  /// Enclosing loops, switches, labels, defers and catches, outermost first.
  llvm::SmallVector<JumpTarget, 4> targets;
  /// What `return` converts to; none in a lambda until its first `return`.
  TermId result;
  /// The pack that the innermost `expand` ranges over; null outside one.
  TermId* expansion = nullptr;
  /// When that pack's elements are known, the pattern is checked once for each: this is the one.
  int expansionIndex = -1;
  /// Inside the last argument of `__packBranch`: the pack that it tested.
  TermId nonEmptyPack;
  /// For a lambda: where it is written, and what it takes from there.
  Context* enclosing = nullptr;
  llvm::SmallVector<std::pair<DeclId, DeclId>, 0> captures;
  /// Locals that take a value known only at run time, and whether we are under a condition that is.
  llvm::SmallVector<DeclId, 0> varyingLocals;
  bool isUnderVaryingCondition = false;
  /// Inside `if (T is I)`: the optional conformances that are known to hold.
  llvm::SmallVector<TermId, 0> tested;
  /// The call directly under `try`.
  NodeId triedCall;
  /// A guess of the parser that lookup has shown wrong.
  NodeId wrongGuess;
};

} // namespace patois::sema
