// The checker. Lookup, inference, conversion and conformance all recurse into one another, so they are one class;
// each section below is implemented in the file that it names. Nothing outside `sema/` includes this.
#pragma once

#include "analysis/sema/state.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <deque>

namespace patois::sema {

using llvm::ArrayRef;
using llvm::StringRef;
using syntax::Kind;
using syntax::Operator;

constexpr TermId errorTerm = TermTable::error;
/// Deeper types are refused, which is what ends runaway generic recursion.
constexpr uint16_t maxTermDepth = 128;

class Checker {
public:
  Checker(syntax::UnitSource& source, LanguageOptions options, Program::ImportSearch search);

  /// Stands in a declaration, for as long as it lives. Expressions go to a scratch body unless one is given.
  class Enter {
  public:
    Enter(Checker& checker, DeclId decl, Body* body = nullptr);
    ~Enter() { checker.cx = outer; }
    Enter(const Enter&) = delete;
    Enter& operator=(const Enter&) = delete;

  private:
    Checker& checker;
    Context* outer;
    Context context;
    Body scratch;
  };

  Decl& at(DeclId id) { return decls[id]; }
  const Term& at(TermId id) const { return terms[id]; }
  Expr& at(ExprId id) const { return cx->body->exprs[id]; }
  Stmt& at(StmtId id) const { return cx->body->stmts[id]; }
  const syntax::Node& at(NodeId id) const { return (*cx->tree)[id]; }
  DeclState& state(DeclId id) { return states[id]; }
  NodeId child(NodeId id, unsigned slot) const { return cx->tree->child(id, slot); }
  ArrayRef<NodeId> children(NodeId id) const { return cx->tree->children(id); }
  ArrayRef<NodeId> list(NodeId id, unsigned slot) const { return cx->tree->list(id, slot); }
  /// Made-up code has no nodes, and stands where its declaration does.
  Place place(NodeId id) const { return id ? Place{cx->unit, cx->treeNumber, id} : decls[cx->owner].place; }
  const syntax::Tree& treeOf(Place where) const { return units[where.unit].syntax->tree(where.tree); }
  TermId typeOf(ExprId id) const { return at(id).type; }
  LanguageVersion version() const { return modules[cx->module].version; }

  // report.cpp
  template <typename Where, typename... Arguments>
  ExprId report(Where where, const Message<Arguments...>& message, std::type_identity_t<Arguments>... arguments) {
    if ((isPoisoned(arguments) || ...))
      return absorb();
    return emit(placeOf(where), message.code, message.severity, fillMessage(message.format, {text(arguments)...}));
  }
  ExprId emit(Place where, uint32_t code, Severity severity, std::string message);
  /// An error expression for a mistake that has been reported already.
  ExprId absorb();
  void note(Place where, std::string message);
  /// Runs a check and drops what it reports. True when that was no error.
  bool succeeds(llvm::function_ref<void()> check);
  void record(NodeId node, TermId target, TermId type = {});
  Diagnostics finish(Diagnostics diagnostics) const;
  FileRange rangeOf(Place where) const;

  // modules.cpp
  llvm::ErrorOr<ModuleId> open(StringRef path);
  bool refresh();
  UnitId addUnit(std::shared_ptr<const syntax::Unit> unit, ModuleId module);
  ModuleId loadModule(std::shared_ptr<const syntax::Unit> unit);
  void loadUnit(UnitId unit);
  void followLink(NodeId node);
  std::shared_ptr<const syntax::Unit> findFile(const syntax::Node& link, StringRef importer, std::string* searched);
  void computeVisibility();

  // declare.cpp
  DeclId newDecl(DeclKind kind, Name name, DeclId parent, Place where);
  DeclId synthesize(DeclKind kind, Name name, DeclId parent, DeclId origin);
  DeclId synthesizeParameter(DeclId function, Name name, TermId type, Passing passing = Passing::In);
  DeclId declare(NodeId node, DeclId parent);
  DeclId declareNode(NodeId node, DeclKind kind, DeclId parent);
  void declareNamespace(NodeId node, DeclId parent);
  void declareBlock(NodeId node, DeclId parent);
  void declareGenerics(DeclId decl, NodeId node);
  void declareChildren(DeclId decl, NodeId node);
  void readModifiers(DeclId decl, NodeId node);
  void addMember(DeclId container, DeclId member);
  void loadLibrary(Name key);
  DeclId libraryDecl(StringRef name);
  Place attributeOf(DeclId decl, Attr kind);
  Name attributeWord(DeclId decl, Attr kind);
  NodeId slotOf(DeclId decl, syntax::DeclSlot slot);
  DeclId enclosingType(DeclId decl);
  bool isRequirement(DeclId decl);
  bool isInstanceMember(DeclId decl);

  // builtins.cpp
  Builtin builtinOf(TermId type) const;
  bool isKind(TermId term, DeclKind kind) const;
  bool isInterface(TermId type) const;
  bool isAbstract(TermId type) const;
  bool isPack(TermId term) const;
  std::optional<int64_t> integerOf(TermId term) const;
  TermId libraryType(StringRef name, ArrayRef<TermId> arguments = {});
  TermId scalarType(Scalar scalar);
  TermId boolType() { return scalarType(Scalar::Bool); }
  TermId intType() { return scalarType(Scalar::Int32); }
  TermId voidType() { return libraryType("void"); }
  TermId vectorType(TermId element, TermId count);
  TermId arrayType(TermId element, TermId count) { return libraryType("Array", {element, count}); }
  TermId pointerType(TermId pointee);
  Shape shapeOf(TermId type);
  TermId withElement(TermId type, TermId element);
  TermId commonNumericType(TermId a, TermId b);
  DeclId numericAlias(Name name);

  // substitute.cpp
  TermId selfTerm(DeclId decl);
  TermId selfType(DeclId container);
  TermId substitute(TermId term, const Substitution& substitution);
  TermId substitute(TermId term, DeclId decl, ArrayRef<TermId> arguments);
  TermId substitute(TermId term, TermId instance) { return substitute(term, at(instance).decl, at(instance).args); }
  TermId substituteExpansion(TermId term, const Substitution& substitution);
  TermId named(DeclId decl, ArrayRef<TermId> arguments);
  TermId resolveAssociated(TermId term);
  TermId applyEqualities(TermId term);
  TermId linkedTerm(TermId term);
  TermId packOf(ArrayRef<TermId> elements);
  TermId expansionOf(TermId pattern, TermId pack);
  TermId elementOf(TermId pack);

  // arithmetic.cpp
  TermId operation(TermOp op, ArrayRef<TermId> operands);
  TermId packQuery(TermOp op, TermId pack);
  TermId polynomial(TermOp op, TermId left, TermId right);
  TermId typeOfConstant(TermId term);

  // constants.cpp
  TermId evaluate(ExprId expr);
  TermId evaluateOperator(const Expr& expr);
  std::optional<double> evaluateReal(ExprId expr, int depth = 0);
  TermId checkConstant(NodeId node);
  TermId constantOf(DeclId decl);
  TermId constantOf(TermId reference);
  TermId enumCaseValue(DeclId decl);

  // resolve.cpp
  TermId typeOf(DeclId decl);
  TermId typeOf(TermId reference);
  TermId resolveType(DeclId decl);
  TermId resolveVariableType(DeclId decl, NodeId node);
  TermId applyLayoutModifiers(DeclId decl, TermId type);
  TermId withLayout(TermId type, int layout);
  ArrayRef<TermId> basesOf(DeclId decl);
  ArrayRef<Clause> clausesOf(DeclId decl);
  void resolveClause(DeclId decl, NodeId node);
  void addBound(DeclId decl, TermId subject, NodeId bound, bool isOptional);
  Signature& declaredSignature(DeclId decl);
  Signature signatureOf(TermId callee, bool withDifferentiability = false);
  llvm::SmallVector<DeclId, 8> fieldDecls(DeclId decl);
  llvm::SmallVector<TermId, 8> fieldsOf(TermId type);
  TermId accessorOf(TermId storage, StringRef which);

  // facets.cpp
  ArrayRef<Facet> facetsOf(TermId type);
  void addDeclaredFacets(TermId container, TermId type, llvm::SmallVectorImpl<Facet>& facets);
  void addPromisedFacets(TermId type, TermId subject, llvm::SmallVectorImpl<Facet>& facets);
  void addInterfaceFacets(TermId interface, TermId type, bool isOptional, llvm::SmallVectorImpl<Facet>& facets);
  void addExtensionFacets(TermId head, TermId type, llvm::SmallVectorImpl<Facet>& facets);
  void forEachClause(TermId subject, llvm::function_ref<void(const Clause&)> visit);
  ArrayRef<TermId> witnessesOf(DeclId decl);
  TermId witnessOf(TermId interface, TermId type);
  const Facet* findConformance(TermId type, TermId interface);
  bool conforms(TermId type, TermId interface);
  bool conforms(TermId type, StringRef libraryInterface);
  bool isUntested(TermId witness);
  void registerExtensions();

  // lookup.cpp
  Overloads lookup(Name name, bool onlyGlobal = false);
  Overloads lookupMember(TermId type, Name name);
  void findInType(TermId type, Overloads& result, uint32_t distance, DeclId throughThis);
  void findInNamespace(DeclId space, Overloads& result, uint32_t distance, int depth = 0);
  void findInScope(DeclId scope, Overloads& result, uint32_t distance);
  void addFound(Overloads& result, Found found);
  bool isAccessible(DeclId decl);
  ExprId reportUnknown(const Overloads& result, TermId baseType);
  std::vector<TermId> visibleNames(TermId baseType, DeclId space);

  // generics.cpp
  Solver startSolving(DeclId decl, ArrayRef<TermId> outer, ArrayRef<TermId> given);
  void unify(Solver& solver, TermId pattern, TermId actual, bool isArgument);
  void unifyPacks(Solver& solver, TermId pattern, TermId actual);
  void bind(Solver& solver, size_t index, TermId actual, bool isArgument);
  void inferFromClauses(Solver& solver);
  bool finishSolving(Solver& solver);
  bool checkClauses(Solver& solver);
  bool holds(const Clause& clause);
  bool isConformanceVisible(const Solver& solver, const Clause& clause);
  bool promoteToBound(Solver& solver, const Clause& clause);
  TermId defaultArgument(DeclId parameter);
  TermId applyExtension(DeclId extension, TermId type);
  ExprId reportSolverFailure(NodeId node, const Solver& solver, bool isExplicit);

  // conversions.cpp
  Conversion classify(ExprId value, TermId to);
  Conversion classifyTypes(TermId from, TermId to, ExprId value = {});
  Conversion classifyNumeric(const Shape& from, const Shape& to, ExprId value);
  Conversion classifyConstructor(TermId from, TermId to, Candidate* chosen = nullptr);
  ExprId convert(ExprId value, TermId to);
  ExprId apply(Conversion conversion, ExprId value, TermId to);
  ExprId numericCast(ExprId value, TermId to);
  ExprId upcast(ExprId value, TermId to);
  ExprId openValue(ExprId value);
  TermId eraseOpened(TermId type);

  // overloads.cpp
  Candidate tryCandidate(const Overloads& callee, const Found& found, ArrayRef<ExprId> arguments);
  bool inferArguments(Candidate& candidate, const Overloads& callee, ArrayRef<ExprId> arguments);
  void openGenericArguments(Solver& solver, ArrayRef<ExprId> arguments);
  bool isMoreSpecific(const Candidate& a, const Candidate& b);
  void matchArguments(Candidate& candidate, ArrayRef<ExprId> arguments);
  int compareCandidates(const Candidate& a, const Candidate& b);
  int compareMembers(const Found& a, const Found& b);
  llvm::SmallVector<Candidate, 1> bestCandidates(const Overloads& callee, ArrayRef<ExprId> arguments);
  ExprId reportCallFailure(NodeId node, const Overloads& callee, ArrayRef<Candidate> best, ArrayRef<ExprId> arguments);
  std::string describeFailure(const Candidate& candidate, size_t argumentCount);

  // calls.cpp
  ExprId checkCall(NodeId node);
  Exprs checkArguments(ArrayRef<NodeId> nodes);
  Exprs packElements(ExprId pack);
  ExprId callValue(NodeId node, ExprId callee, ArrayRef<ExprId> arguments);
  ExprId call(NodeId node, const Overloads& callee, ArrayRef<ExprId> arguments);
  ExprId callMember(NodeId node, ExprId base, StringRef name, ArrayRef<ExprId> arguments);
  ExprId buildCall(NodeId node, const Overloads& callee, const Candidate& chosen, ArrayRef<ExprId> arguments);
  bool variesAtRunTime(ExprId value);
  ExprId passArgument(ExprId argument, const SignatureParameter& parameter);
  ExprId thisArgument(NodeId node, const Overloads& callee, const Found& found, TermId type);
  ExprId inlineCall(NodeId node, Name how, TermId type, ArrayRef<ExprId> arguments);
  void checkThrowing(NodeId node, TermId error);
  void checkAvailability(NodeId node, DeclId decl);

  // special_calls.cpp
  ExprId checkSpecialCall(NodeId node, Name name);
  ExprId checkSizeQuery(NodeId node, TermOp op);
  ExprId checkPackQuery(NodeId node, TermOp op);
  ExprId addressOf(NodeId node, ExprId storage);

  // construct.cpp
  ExprId construct(NodeId node, TermId type, ArrayRef<ExprId> arguments);
  ExprId constructNumeric(NodeId node, TermId type, ArrayRef<ExprId> arguments);
  ExprId constructGeneric(NodeId node, const Overloads& generic, ArrayRef<ExprId> arguments);
  ExprId explicitCast(ExprId value, TermId to);
  Overloads constructorsOf(TermId type);
  DeclId memberwiseOf(DeclId decl);
  ExprId buildMemberwise(NodeId node, const Candidate& chosen, ArrayRef<ExprId> arguments);
  bool hasUserConstructor(DeclId decl, bool withParameters);

  // initializers.cpp
  ExprId convertList(ExprId initList, TermId type);
  ExprId readAggregate(NodeId node, TermId type, ArrayRef<ExprId>& rest);
  ExprId readElement(NodeId node, TermId type, ArrayRef<ExprId>& rest);
  ExprId defaultValue(NodeId node, TermId type, bool usesConstructor = true);
  ExprId fillFields(NodeId node, TermId type, ArrayRef<ExprId> given);
  bool isPlainStruct(TermId type);
  bool initializerUsesThis(DeclId field);
  TermId defaultValueOf(TermId type);

  // operators.cpp
  ExprId checkUnary(NodeId node);
  ExprId checkBinary(NodeId node);
  ExprId checkAssignment(NodeId node);
  ExprId checkConditional(NodeId node);
  ExprId binary(NodeId node, Operator op, ExprId left, ExprId right);
  ExprId builtinBinary(NodeId node, Operator op, ExprId left, ExprId right);
  ExprId builtinUnary(NodeId node, Operator op, ExprId operand);
  ExprId pointerBinary(NodeId node, Operator op, ExprId left, ExprId right);
  ExprId overloadedOperator(NodeId node, StringRef name, ArrayRef<ExprId> operands, bool isRequired);
  ExprId increment(NodeId node, ExprId target);
  ExprId assign(NodeId node, ExprId target, ExprId value);
  bool requireMutable(ExprId target);
  void checkReadable(ExprId storage);
  TermId commonType(ExprId a, ExprId b);

  // expressions.cpp
  ExprId add(Expr expr, NodeId node);
  ExprId make(ExprKind kind, TermId type, NodeId node, ArrayRef<ExprId> operands = {});
  ExprId integer(TermId type, int64_t value, NodeId node);
  ExprId constantExpr(TermId term, TermId type, NodeId node);
  ExprId localExpr(DeclId decl, NodeId node);
  ExprId thisExpr(NodeId node);
  ExprId checkExpr(NodeId node);
  ExprId checkValue(NodeId node) { return toValue(checkExpr(node)); }
  ExprId checkCondition(NodeId node) { return convert(checkValue(node), boolType()); }
  ExprId toValue(ExprId expr);
  ExprId checkLiteral(NodeId node);
  ExprId checkParen(NodeId node);
  ExprId checkTypeTest(NodeId node);
  ExprId checkExpand(NodeId node);
  ExprId checkEach(NodeId node);
  ExprId checkOtherExpr(NodeId node);

  // names.cpp
  ExprId checkName(NodeId node);
  ExprId checkMember(NodeId node);
  ExprId checkIndex(NodeId node);
  ExprId member(NodeId node, ExprId base, Name name);
  ExprId subscript(NodeId node, ExprId base, ArrayRef<ExprId> indices);
  ExprId swizzle(NodeId node, ExprId base, StringRef letters);
  ExprId dereference(NodeId node, ExprId pointer);
  ExprId fieldExpr(NodeId node, ExprId base, TermId field);
  ExprId storageExpr(NodeId node, TermId storage, TermId type, ArrayRef<ExprId> operands);
  ExprId fromLookup(Overloads result);
  ExprId overloadsExpr(Overloads result);
  ExprId useDeclaration(const Overloads& result, const Found& found, ArrayRef<TermId> arguments);
  const Found* nearest(const Overloads& result);

  // type_expressions.cpp
  ExprId typeExpr(TermId type, NodeId node);
  TermId checkType(NodeId node) { return toType(checkExpr(node)); }
  TermId toType(ExprId expr);
  ExprId checkGeneric(NodeId node);
  ExprId instantiate(const Overloads& generic, const Found& found);
  TermId checkGenericArgument(NodeId node);
  ExprId checkArrayType(NodeId node, TermId element);
  ExprId checkFunctionType(NodeId node);
  void runDeferredChecks();

  // lambdas.cpp
  ExprId checkLambda(NodeId node);
  ExprId capture(DeclId variable, NodeId node);
  TermId functionObjectOf(TermId function);
  TermId functionOfLambda(TermId closure, TermId type);
  TermId callableInterface(const Signature& signature);

  // statements.cpp
  StmtId add(Stmt stmt, NodeId node);
  StmtId checkStatement(NodeId node);
  StmtId checkBlock(NodeId node, ArrayRef<NodeId> statements);
  StmtId checkIf(NodeId node);
  StmtId checkLoop(NodeId node, ArrayRef<NodeId> attributes, Name label);
  StmtId checkSwitch(NodeId node, Name label);
  StmtId checkJump(NodeId node);
  StmtId checkReturn(NodeId node);
  StmtId checkCatch(NodeId node);
  StmtId checkWrapped(NodeId node, ArrayRef<NodeId> attributes, Name label);
  void checkLocal(NodeId node, llvm::SmallVectorImpl<StmtId>& statements);
  void bringIntoScope(DeclId local);

  // bodies.cpp
  const Body* bodyOf(DeclId decl);
  NodeId checkFunctionBody(DeclId decl, Body& body);
  void checkInitializer(DeclId decl, Body& body);
  bool synthesizeBody(DeclId decl, llvm::function_ref<ExprId()> value);
  DeclId definitionOf(DeclId decl);
  void collectDefinitions(DeclId decl, std::vector<DeclId>& definitions);

  // witnesses.cpp
  TermId implementationOf(TermId reference);
  TermId satisfy(TermId requirement);
  TermId satisfyIn(DeclId origin, TermId requirement);
  TermId findTypeWitness(DeclId origin, TermId requirement);
  TermId findCallableWitness(DeclId origin, TermId requirement);
  TermId findDefault(TermId requirement);
  TermId synthesizeAdapter(DeclId origin, TermId requirement);
  DeclId cloneCallable(DeclId parent, TermId model, const Signature& signature);
  TermId alignGenerics(const Found& found, DeclId model);
  bool sameSignature(const Signature& a, const Signature& b);
  TermId requirementSelf(TermId reference);
  std::vector<Implementation> implementationsOf(TermId interface);

  // conformances.cpp
  void checkConformances(DeclId decl);
  void checkRequirement(DeclId decl, Place where, TermId requirement);
  void reportUnsatisfied(DeclId decl, Place where, TermId requirement);

  // differentials.cpp
  TermId differentialOf(TermId type);
  TermId pairOf(TermId type);
  TermId synthesizeDifferential(DeclId origin);
  TermId synthesizeDifferentialMethod(DeclId origin, TermId requirement);
  int differentialField(TermId field, TermId differential);
  Tangent tangentOf(TermId type);

  // derivatives.cpp
  void computeDifferentiability(DeclId decl);
  Differentiability declaredDifferentiability(DeclId decl);
  Signature derivativeSignature(TermKind mode, const Signature& primal);
  ExprId checkDerivative(NodeId node);
  bool checkDifferentiable(const Overloads& callee, const Candidate& chosen);
  const CustomDerivatives& customDerivativesOf(DeclId decl);
  TermId bindDerivative(DeclId primal, int role, Overloads callee, Failure* why = nullptr);
  void checkDerivativeAttributes(DeclId decl);
  llvm::SmallVector<DeclId, 2> primalsNamedBy(DeclId decl, int role);

  // validate*.cpp
  void validate(DeclId decl);
  void validateModifiers(DeclId decl);
  void validateAttribute(NodeId node, DeclId decl, uint32_t site);
  TermId userAttributeOf(NodeId node);
  void validateVariable(DeclId decl);
  void validateCallable(DeclId decl);
  void validateAggregate(DeclId decl);
  void validateComRules(DeclId decl);
  void validateGenerics(DeclId decl);
  void validateUniqueness(DeclId decl);
  void validateVisibility(DeclId decl, TermId type);
  void validateEntryPoints(ModuleId module);
  void validateVarying(const EntryPoint& entryPoint, DeclId decl, TermId type, bool isOutput, int& depthOutputs);
  void validateSemantic(const EntryPoint& entryPoint, DeclId decl, TermId type, bool isOutput, int& depthOutputs);
  void validateStageNeeds(const EntryPoint& entryPoint);
  void validateInitializer(DeclId decl);
  void validateAttributeValues(NodeId node, DeclId decl);
  std::vector<EntryPoint> entryPointsOf(ModuleId module);
  /// Whether a value of the type holds, at any depth, one of a type that passes the test.
  bool holdsType(TermId type, llvm::function_ref<bool(TermId)> test);

  // capabilities.cpp
  uint32_t targetsOf(DeclId decl);
  void validateCapabilities(DeclId decl);

  // program.cpp
  llvm::SmallVector<TermId, 1> resolveName(ModuleId module, StringRef text);

  // print.cpp
  std::string print(TermId term);
  std::string printList(ArrayRef<TermId> list);
  std::string printNamed(TermId term);
  std::string printOperation(const Term& term);
  std::string printDeclaration(TermId reference);
  std::string printCallable(TermId reference);

  syntax::UnitSource& source;
  LanguageOptions options;
  Program::ImportSearch importSearch;
  TermTable terms;
  Store<DeclId, Decl> decls;
  Store<DeclId, DeclState> states;
  Store<UnitId, UnitState> units;
  Store<ModuleId, ModuleState> modules;
  static constexpr ModuleId libraryModule{0};
  DeclId globalScope;
  /// Where questions from outside stand: in the module opened last.
  Context rootContext;
  Body rootBody;
  Context* cx = &rootContext;
  /// Set while specialising, when `extern` names stand for their definitions.
  bool isLinking = false;
  Completions completions;
  std::deque<Overloads> overloadSets;
  llvm::StringMap<UnitId> unitsByPath;
  llvm::DenseMap<std::tuple<UnitId, uint32_t, NodeId>, DeclId> declsByNode;
  /// Functions with a `[...DerivativeOf]` or `[PrimalSubstituteOf]`, by the last name in its argument.
  llvm::DenseMap<Name, llvm::SmallVector<DeclId, 1>> derivativesByPrimalName;
  /// Steps that are recorded for `Program::explain`; null otherwise.
  std::vector<ResolutionStep>* explanation = nullptr;

private:
  struct DeferredCheck {
    DeclId owner;
    Place place;
    TermId instance;
  };
  struct FacetsInProgress {
    TermId type;
    llvm::SmallVectorImpl<Facet>* facets;
  };

  static Place placeOf(Place where) { return where; }
  Place placeOf(NodeId node) const { return place(node); }
  Place placeOf(ExprId expr) const { return at(expr).place; }
  Place placeOf(DeclId decl) const { return decls[decl].place; }
  bool isPoisoned(TermId term) const { return !term || at(term).hasError; }
  template <typename T>
  static bool isPoisoned(const T& /*unused*/) {
    return false;
  }
  std::string text(TermId term) { return print(term); }
  std::string text(DeclId decl);
  static std::string text(Name name);
  static std::string text(StringRef value) { return value.str(); }
  static std::string text(int64_t value) { return std::to_string(value); }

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
  std::vector<FacetsInProgress> facetStack;
  /// Facets at or above this height of the stack rest on an unfinished answer, and are not cached.
  size_t unfinishedFrom = SIZE_MAX;
  int extensionsInProgress = 0;
  /// By the conforming declaration and the requirement; none while it is being found, an error when there is none.
  llvm::DenseMap<std::pair<DeclId, TermId>, TermId> witnessTable;
  llvm::DenseMap<TermId, TermId> functionObjects;
  llvm::DenseMap<TermId, TermId> defaultValues;
  Terms defaultsInProgress;
  /// Functions whose `[...Of(f)]` has found its `f`.
  llvm::DenseSet<DeclId> usedDerivatives;
  /// Units that a flipped guess replaced; contexts further up may still read their trees.
  std::vector<std::shared_ptr<const syntax::Unit>> retiredUnits;
  std::vector<DeferredCheck> deferredChecks;
  int recursionDepth = 0;
  /// The expressions, constants and bases that are being checked, in all the declarations that wait for another.
  unsigned nesting = 0;
  int64_t openingCount = 0;
  bool lastReportWasKept = false;
  bool isInConstructorConversion = false;
};

} // namespace patois::sema
