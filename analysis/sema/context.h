// Where the checker stands. Every part of the checker is a function that takes this first.
#pragma once

#include "analysis/sema/store/declarations.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace patois::sema {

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

struct JumpTarget {
  StmtId statement;
  Name label;
};

/// One question from outside, and what all the declarations that wait for another on its behalf have in common.
struct Inquiry {
  struct FacetsInProgress {
    TermId type;
    llvm::SmallVectorImpl<Facet>* facets;
  };

  /// Set while specialising, when `extern` names stand for their definitions.
  bool isLinking = false;
  /// Steps that are recorded for `Program::explain`; null otherwise.
  std::vector<ResolutionStep>* explanation = nullptr;

  std::vector<FacetsInProgress> facetStack;
  /// Facets at or above this height of the stack rest on an unfinished answer, and are not cached.
  size_t unfinishedFrom = SIZE_MAX;
  int extensionsInProgress = 0;
  Terms defaultsInProgress;
  int recursionDepth = 0;
  /// The expressions, constants and bases that are being checked.
  unsigned nesting = 0;
};

/// Made on the stack for one body or one lazy step, and then gone. It keeps no link to its caller's context.
class Context {
public:
  /// For a question from outside: at the top of the module opened last.
  explicit Context(Declarations& store);
  /// In a declaration. Expressions go to a scratch body unless one is given.
  Context(Context& caller, DeclId decl, CheckedBody* body = nullptr);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// A function that does not depend on where we stand takes only the store.
  operator Declarations&() const { return store; }

  Decl& operator[](DeclId id) const { return store[id]; }
  const Term& operator[](TermId id) const { return terms[id]; }
  Expr& operator[](ExprId id) const { return body->exprs[id]; }
  Stmt& operator[](StmtId id) const { return body->stmts[id]; }
  const syntax::Node& operator[](NodeId id) const { return (*tree)[id]; }
  DeclState& state(DeclId id) const { return store.state(id); }
  const Overloads& overloadsOf(const Expr& expr) const { return *overloadSets[expr.value]; }

  NodeId child(NodeId id, unsigned slot) const { return tree->child(id, slot); }
  ArrayRef<NodeId> children(NodeId id) const { return tree->children(id); }
  ArrayRef<NodeId> list(NodeId id, unsigned slot) const { return tree->list(id, slot); }
  /// Made-up code has no nodes, and stands where its declaration does.
  Place place(NodeId id) const { return id ? Place{unit, treeNumber, id} : store[owner].place; }
  const syntax::Tree& treeOf(Place where) const { return store.treeOf(where); }
  const Reach& reach() const { return reachOf(store.graph, module); }
  LanguageVersion version() const { return modules[module].version; }

private:
  Inquiry ownInquiry;
  Body scratch;
  Trail scratchTrail;

public:
  Declarations& store;
  Inquiry& inquiry;
  TermTable& terms = store.terms;
  Store<UnitId, UnitState>& units = store.units;
  Store<ModuleId, ModuleState>& modules = store.modules;
  const LanguageOptions& options = store.options;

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
  /// The item that we stand in, and where what we read is noted.
  ItemId item;
  Trail* trail = &scratchTrail;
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
  /// In a lambda: what it takes from where it is written.
  bool isInLambda = false;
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
  /// What each `ExprKind::Overloads` stands for.
  std::vector<std::unique_ptr<Overloads>> overloadSets;
  /// Conversions by constructor do not chain.
  bool isInConstructorConversion = false;
  bool lastReportWasKept = false;
};

inline TermId typeOf(const Context& cx, ExprId id) { return cx[id].type; }

ExprId emit(Context& cx, Place where, uint32_t code, Severity severity, std::string message);
/// An error expression for a mistake that has been reported already.
ExprId absorb(Context& cx);
void note(Context& cx, Place where, std::string message);
/// Runs a check and drops what it reports. True when that was no error.
bool succeeds(Context& cx, llvm::function_ref<void()> check);
void record(Context& cx, NodeId node, TermId target, TermId type = {});
/// Notes that the answer being computed depends on what a name means in a namespace, or on a declaration.
void noteRead(Context& cx, Name name);
void noteRead(Context& cx, DeclId decl);
Diagnostics finish(const Declarations& store, Diagnostics diagnostics);

namespace reporting {

inline Place placeOf(const Context& /*cx*/, Place where) { return where; }
inline Place placeOf(const Context& cx, NodeId node) { return cx.place(node); }
inline Place placeOf(const Context& cx, ExprId expr) { return cx[expr].place; }
inline Place placeOf(const Context& cx, DeclId decl) { return cx[decl].place; }

inline bool isPoisoned(const Context& cx, TermId term) { return !term || cx[term].hasError; }
template <typename T>
bool isPoisoned(const Context& /*cx*/, const T& /*argument*/) {
  return false;
}

std::string text(Context& cx, TermId term);
std::string text(Context& cx, DeclId decl);
std::string text(Context& cx, Name name);
inline std::string text(Context& /*cx*/, StringRef value) { return value.str(); }
inline std::string text(Context& /*cx*/, int64_t value) { return std::to_string(value); }

} // namespace reporting

/// Says nothing when an argument is an erroneous term, since that has been reported.
template <typename Where, typename... Arguments>
ExprId report(Context& cx, Where where, const Message<Arguments...>& message,
              std::type_identity_t<Arguments>... arguments) {
  if ((reporting::isPoisoned(cx, arguments) || ...))
    return absorb(cx);
  return emit(cx, reporting::placeOf(cx, where), message.code, message.severity,
              fillMessage(message.format, {reporting::text(cx, arguments)...}));
}

} // namespace patois::sema
