// Checks statements.
#include "analysis/sema/bodies/statements.h"

#include "analysis/language/capabilities.h"
#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/rules/validate.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/overloads.h"
#include "analysis/sema/services/queries.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {
namespace {

constexpr Message<> breakOutside{30003, "'break' must be inside a loop or a switch"};
constexpr Message<> continueOutside{30004, "'continue' must be inside a loop"};
constexpr Message<Name> unknownLabel{30053, "no statement around this one has the label '{0}'"};
constexpr Message<> breakLeavesDefer{30108, "'break' cannot leave a 'defer'"};
constexpr Message<> continueLeavesDefer{30109, "'continue' cannot leave a 'defer'"};
constexpr Message<> returnLeavesDefer{30110, "'return' cannot leave a 'defer'"};
constexpr Message<TermId> returnNeedsValue{30006, "this function returns '{0}', so 'return' needs a value"};
constexpr Message<TermId, TermId> lambdaResults{30111, "this returns '{0}', but the lambda returned '{1}' before"};
constexpr Message<> caseOutside{39999, "'case' and 'default' must be inside a switch"};
constexpr Message<> secondDefault{30602, "this switch has a 'default' already"};
constexpr Message<> repeatedCase{30605, "this switch has a case for that value already"};
constexpr Message<TermId> badSelector{30607, "a switch needs an integer or an enum, not '{0}'"};
constexpr Message<Name> redeclared{30200, "'{0}' is declared already in this block"};
constexpr Message<DeclId> needsInitializer{30620, "'{0}' needs a type or an initial value"};
constexpr Message<DeclId> voidLocal{30009, "'{0}' cannot have the type 'void'"};
constexpr Message<TermId> notOptional{30019, "'if let' needs an Optional, not '{0}'"};
constexpr Message<DeclId> discarded{30059, "the result of '{0}' must be used"};
constexpr Message<Name> unknownCase{29110, "there is no target, stage or capability '{0}'"};
constexpr Message<TermId> rivalDefaults{30622,
                                        "several constructors of '{0}' take no arguments; give an initial value"};
constexpr Message<Name> notStage{31100, "'{0}' is not a stage, so it cannot be a case of '__stage_switch'"};
constexpr Message<Name> notBreakable{30054, "'{0}' labels neither a loop nor a switch, so 'break' cannot leave it"};

bool hasRivalDefaults(Context& cx, TermId type) {
  if (!isKind(cx, type, DeclKind::Struct) || cx[cx[type].decl].module == libraryModule ||
      !hasUserConstructor(cx, cx[type].decl, true))
    return false;
  const auto best = bestCandidates(cx, constructorsOf(cx, type), {});
  return best.size() > 1 && best[0].failure == Failure::None;
}

/// Of the statement under any attributes and labels.
uint32_t siteOf(const syntax::Tree& tree, NodeId statement) {
  switch (statement ? tree[statement].kind : Kind::Error) {
  case Kind::Attributed: return siteOf(tree, tree.child(statement, 1));
  case Kind::Labeled: return siteOf(tree, tree.child(statement, 0));
  case Kind::For:
  case Kind::While:
  case Kind::DoWhile:
  case Kind::CompileTimeFor: return sites::Loop;
  case Kind::If: return sites::If;
  case Kind::Switch: return sites::Switch;
  case Kind::Error: return ~0U;
  default: return sites::OtherStatement;
  }
}

void bringIntoScope(Context& cx, DeclId local) {
  const Decl& d = cx[local];
  for (DeclId other = cx.lastLocal; other && other != cx.blockStart && d.name; other = cx[other].previousLocal) {
    if (cx[other].name == d.name && !d.isFunction()) {
      report(cx, local, redeclared, d.name);
      note(cx, cx[other].place, "the first is here");
      break;
    }
  }
  cx[local].previousLocal = cx.lastLocal;
  cx.lastLocal = local;
  cx.body->locals.push_back(local);
}

void checkLocal(Context& cx, NodeId node, llvm::SmallVectorImpl<StmtId>& statements) {
  const DeclId decl = declare(cx, node, cx.owner);
  if (!decl)
    return;
  if (cx[decl].kind != DeclKind::Local) {
    bringIntoScope(cx, decl);
    validate(cx, decl);
    std::vector<DeclId> definitions;
    collectDefinitions(cx, decl, definitions);
    for (const DeclId definition : definitions)
      if (const Body* body = bodyOf(cx, definition))
        llvm::append_range(cx.findings->diagnostics, body->findings.diagnostics);
    if (const Body* own = cx[decl].kind == DeclKind::Global ? bodyOf(cx, decl) : nullptr;
        own && !own->hasErrors && own->readsOuterLocals()) {
      const size_t reported = cx.findings->diagnostics.size();
      const ExprId value = convert(cx, checkValue(cx, cx.child(node, syntax::Body)), typeOf(cx, decl));
      cx.findings->diagnostics.resize(reported);
      statements.push_back(add(cx, Stmt{.kind = StmtKind::Declare, .value = value, .decl = decl}, node));
    }
    return;
  }
  const NodeId typeNode = cx.child(node, syntax::Type);
  const NodeId initializer = cx.child(node, syntax::Body);
  TermId type = typeNode ? applyLayoutModifiers(cx, decl, checkType(cx, typeNode)) : TermId();
  ExprId value = initializer ? checkValue(cx, initializer) : ExprId();
  if (!type) {
    constexpr Message<DeclId> listWithoutType{30019, "'{0}' needs a type for this list to initialize"};
    if (!value || cx[value].kind == ExprKind::InitList)
      value = report(cx, decl, value ? listWithoutType : needsInitializer, decl);
    const bool keepsOpened = cx[typeOf(cx, value)].kind != TermKind::Opened;
    type = keepsOpened ? typeOf(cx, value) : eraseOpened(cx, typeOf(cx, value));
  }
  if (value && isUnsizedArray(cx, type) && cx[value].kind == ExprKind::InitList)
    value = cx[value].operands.empty()
                ? make(cx, ExprKind::Zero, arrayType(cx, cx[type].args[0], cx.terms.integer(0)), node)
                : convertList(cx, value, type);
  if (value && isUnsizedArray(cx, type) && builtinOf(cx, typeOf(cx, value)) == Builtin::Array)
    type = arrayType(cx, cx[type].args[0], cx[typeOf(cx, value)].args[1]);
  if (value) {
    checkSource(cx, value);
    value = convert(cx, value, type);
  } else if (hasRivalDefaults(cx, type)) {
    report(cx, decl, rivalDefaults, type);
  } else if (isAbstract(cx, type) && llvm::any_of(constructorsOf(cx, type).items,
                                                  [&](const Found& f) { return cx[f.decl].parameters.empty(); })) {
    value = construct(cx, node, type, {});
  } else if (isKind(cx, type, DeclKind::Struct) || cx.options.zeroInitialize) {
    // A struct's own constructor and initializers run even without `= {}`.
    const ExprId initial = defaultValue(cx, node, type);
    value = (cx[initial].kind != ExprKind::Zero && builtinOf(cx, type) == Builtin::None) || cx.options.zeroInitialize
                ? initial
                : ExprId();
  }
  if (type == voidType(cx) && typeNode)
    report(cx, decl, voidLocal, decl);
  cx.state(decl).type = type;
  cx.state(decl).typeStep = Progress::Done;
  if (value && cx[decl].has(Trait::Const))
    succeeds(cx, [&] { cx.state(decl).constant = evaluate(cx, value); });
  bringIntoScope(cx, decl);
  validateStorage(cx, decl, type);
  if (!cx.list(node, syntax::Modifiers).empty())
    validateModifiers(cx, decl);
  statements.push_back(add(cx, Stmt{.kind = StmtKind::Declare, .value = value, .decl = decl}, node));
}

StmtId checkBlock(Context& cx, NodeId node, ArrayRef<NodeId> statements) {
  const llvm::SaveAndRestore scope(cx.lastLocal, cx.lastLocal);
  const llvm::SaveAndRestore start(cx.blockStart, cx.lastLocal);
  Stmt block;
  for (NodeId statement : statements) {
    if (statement && cx[statement].kind == Kind::Attributed && cx.child(statement, 1) &&
        cx[cx.child(statement, 1)].kind == Kind::Declarations)
      statement = cx.child(statement, 1);
    if (statement && cx[statement].kind == Kind::Declarations)
      for (const NodeId declaration : cx.children(statement))
        checkLocal(cx, declaration, block.children);
    else if (statement)
      block.children.push_back(checkStatement(cx, statement));
  }
  return add(cx, std::move(block), node);
}

StmtId checkLoop(Context& cx, NodeId node, ArrayRef<NodeId> attributes, Name label) {
  const Kind kind = cx[node].kind;
  // In HLSL a `for`'s variables outlive it; in Slang they do not.
  const llvm::SaveAndRestore scope(cx.lastLocal, cx.lastLocal);
  const llvm::SaveAndRestore start(cx.blockStart, cx.lastLocal);
  Stmt block;
  Stmt loop{.kind = StmtKind::Loop, .testsLast = kind == Kind::DoWhile, .forceUnroll = kind == Kind::CompileTimeFor};
  if (kind == Kind::CompileTimeFor) {
    const TermId from = cx.child(node, 0) ? checkConstant(cx, cx.child(node, 0)) : cx.terms.integer(0);
    const DeclId counter = synthesize(cx, DeclKind::Local, cx[node].name, cx.owner, cx.owner);
    cx.state(counter).type = intType(cx);
    block.children.push_back(
        add(cx, Stmt{.kind = StmtKind::Declare, .value = constantExpr(cx, from, intType(cx), node), .decl = counter},
            node));
    loop.value = binary(cx, node, Operator::Less, localExpr(cx, counter, node),
                        constantExpr(cx, checkConstant(cx, cx.child(node, 1)), intType(cx), node));
    loop.step =
        assign(cx, node, localExpr(cx, counter, node),
               binary(cx, node, Operator::Add, localExpr(cx, counter, node), integer(cx, intType(cx), 1, node)));
    bringIntoScope(cx, counter);
  } else if (kind == Kind::For) {
    if (const NodeId first = cx.child(node, 0); first && cx[first].kind == Kind::Declarations)
      for (const NodeId declaration : cx.children(first))
        checkLocal(cx, declaration, block.children);
    else if (first)
      block.children.push_back(checkStatement(cx, first));
    loop.value = cx.child(node, 1) ? checkCondition(cx, cx.child(node, 1)) : ExprId();
    loop.step = cx.child(node, 2) ? checkValue(cx, cx.child(node, 2)) : ExprId();
  } else {
    loop.value = checkCondition(cx, cx.child(node, 0));
  }
  for (const NodeId attribute : attributes) {
    loop.forceUnroll |= cx[attribute].attribute() == Attr::ForceUnroll;
    if (cx[attribute].attribute() == Attr::MaxIters && cx.child(attribute, 1))
      loop.bound = checkConstant(cx, cx.child(attribute, 1));
  }
  const StmtId id = add(cx, std::move(loop), node);
  cx.targets.push_back({id, label});
  const StmtId body = checkStatement(cx, cx.child(node, kind == Kind::For ? 3 : kind == Kind::CompileTimeFor ? 2 : 1));
  cx.targets.pop_back();
  cx[id].children = {body};
  block.children.push_back(id);
  return block.children.size() == 1 ? id : add(cx, std::move(block), node);
}

StmtId checkSwitch(Context& cx, NodeId node, Name label) {
  ExprId selector = checkValue(cx, cx.child(node, 0));
  const Shape shape = shapeOf(cx, typeOf(cx, selector));
  if (shape.scalar == Scalar::Bool && shape.rank == Shape::Rank::Scalar)
    selector = numericCast(cx, selector, intType(cx));
  else if ((shape.rank != Shape::Rank::Scalar || shape.category != Shape::Category::Integer) &&
           !conforms(cx, typeOf(cx, selector), "__EnumType"))
    selector = report(cx, selector, badSelector, typeOf(cx, selector));
  const StmtId id = add(cx, Stmt{.kind = StmtKind::Switch, .value = selector}, node);
  cx.targets.push_back({id, label});
  const NodeId content = cx.child(node, 1);
  const StmtId block =
      content && cx[content].kind == Kind::Block ? checkStatement(cx, content) : checkBlock(cx, node, {content});
  cx.targets.pop_back();
  // Cases may stand inside inner braces; they belong to the switch all the same.
  const auto flatten = [&](auto& self, StmtId from) -> void {
    for (const StmtId statement : cx[from].children) {
      const auto isCase = [&](StmtId inner) { return cx[inner].kind == StmtKind::Case; };
      if (cx[statement].kind == StmtKind::Block && llvm::any_of(cx[statement].children, isCase))
        self(self, statement);
      else
        cx[id].children.push_back(statement);
    }
  };
  flatten(flatten, block);
  llvm::DenseSet<TermId> seen;
  for (const StmtId statement : cx[id].children) {
    Stmt& entry = cx[statement];
    if (entry.kind != StmtKind::Case)
      continue;
    if (integerOf(cx, entry.bound) && !cx[typeOf(cx, selector)].hasError)
      entry.bound = operation(cx, TermOp::Cast, {typeOf(cx, selector), entry.bound});
    if (entry.bound != errorTerm && !seen.insert(entry.bound).second)
      report(cx, entry.place, entry.bound ? repeatedCase : secondDefault);
  }
  return id;
}

/// A statement with the attributes and the label written before it.
StmtId checkWrapped(Context& cx, NodeId node, ArrayRef<NodeId> attributes, Name label) {
  switch (node ? cx[node].kind : Kind::Empty) {
  case Kind::Attributed: {
    for (const NodeId attribute : cx.list(node, 0))
      validateAttribute(cx, attribute, {}, siteOf(*cx.tree, node));
    const StmtId checked = checkWrapped(cx, cx.child(node, 1), cx.list(node, 0), label);
    // What a loop or an `if` declares stands before it in a block.
    const bool isEnclosed = cx[checked].kind == StmtKind::Block && !cx[checked].children.empty();
    for (const NodeId attribute : cx.list(node, 0))
      if (llvm::is_contained({Attr::Unroll, Attr::DontUnroll, Attr::Flatten, Attr::Branch}, cx[attribute].attribute()))
        cx[isEnclosed ? cx[checked].children.back() : checked].hint = cx[attribute].attribute();
    return checked;
  }
  case Kind::Labeled: return checkWrapped(cx, cx.child(node, 0), attributes, cx[node].name);
  case Kind::For:
  case Kind::While:
  case Kind::DoWhile:
  case Kind::CompileTimeFor: return checkLoop(cx, node, attributes, label);
  case Kind::Switch: return checkSwitch(cx, node, label);
  default: break;
  }
  const bool isDefer = node && cx[node].kind == Kind::Defer;
  if (!isDefer && !label)
    return node && cx[node].kind > Kind::RequireCapabilityStatement ? add(cx, Stmt{}, node) : checkStatement(cx, node);
  const StmtId wrapper = add(cx, Stmt{.kind = isDefer ? StmtKind::Defer : StmtKind::Block}, node);
  cx.targets.push_back({wrapper, label});
  const StmtId inner = checkStatement(cx, isDefer ? cx.child(node, 0) : node);
  cx.targets.pop_back();
  cx[wrapper].children = {inner};
  return wrapper;
}

StmtId checkIf(Context& cx, NodeId node) {
  const NodeId condition = cx.child(node, 0);
  Stmt branch{.kind = StmtKind::If};
  StmtId holder;
  if (condition && cx[condition].kind == Kind::Variable) {
    const llvm::SaveAndRestore scope(cx.lastLocal, cx.lastLocal);
    const llvm::SaveAndRestore start(cx.blockStart, cx.lastLocal);
    ExprId optional = checkValue(cx, cx.child(condition, syntax::Body));
    if (builtinOf(cx, typeOf(cx, optional)) != Builtin::Optional)
      optional = report(cx, optional, notOptional, typeOf(cx, optional));
    const DeclId held = synthesize(cx, DeclKind::Local, Name("$optional"), cx.owner, cx.owner);
    cx.state(held).type = typeOf(cx, optional);
    holder = add(cx, Stmt{.kind = StmtKind::Declare, .value = optional, .decl = held}, condition);
    branch.value = member(cx, {}, localExpr(cx, held, condition), Name("hasValue"));
    const ExprId value = member(cx, {}, localExpr(cx, held, condition), Name("value"));
    const DeclId variable = declare(cx, condition, cx.owner);
    cx.state(variable).type = typeOf(cx, value);
    cx.state(variable).typeStep = Progress::Done;
    bringIntoScope(cx, variable);
    const StmtId binding = add(cx, Stmt{.kind = StmtKind::Declare, .value = value, .decl = variable}, condition);
    branch.children.push_back(add(cx, Stmt{.children = {binding, checkStatement(cx, cx.child(node, 1))}}, node));
  } else {
    const llvm::SaveAndRestore known(cx.tested, cx.tested);
    branch.value = checkCondition(cx, condition);
    const llvm::SaveAndRestore varying(cx.isUnderVaryingCondition,
                                       cx.isUnderVaryingCondition || variesAtRunTime(cx, branch.value));
    branch.children.push_back(checkStatement(cx, cx.child(node, 1)));
  }
  if (cx.child(node, 2))
    branch.children.push_back(checkStatement(cx, cx.child(node, 2)));
  const StmtId result = add(cx, std::move(branch), node);
  return holder ? add(cx, Stmt{.children = {holder, result}}, node) : result;
}

StmtId checkCase(Context& cx, NodeId node) {
  TermId selector;
  for (const JumpTarget& target : cx.targets)
    if (cx[target.statement].kind == StmtKind::Switch)
      selector = typeOf(cx, cx[target.statement].value);
  if (!selector)
    report(cx, node, caseOutside);

  const NodeId value = cx.child(node, 0);
  const TermId bound = value ? checkConstant(cx, value) : TermId();
  if (bound && bound != errorTerm && selector && isKind(cx, selector, DeclKind::Enum))
    convert(cx, checkValue(cx, value), selector);
  return add(cx, Stmt{.kind = StmtKind::Case, .bound = bound}, node);
}

StmtId checkJump(Context& cx, NodeId node) {
  const bool isBreak = cx[node].kind == Kind::Break;
  const Name label = cx[node].name;
  for (const JumpTarget& target : llvm::reverse(cx.targets)) {
    const StmtKind kind = cx[target.statement].kind;
    if (kind == StmtKind::Defer)
      return report(cx, node, isBreak ? breakLeavesDefer : continueLeavesDefer), add(cx, Stmt{}, node);
    if (label && target.label == label && kind == StmtKind::Block)
      report(cx, node, notBreakable, label);
    if (label ? target.label == label
              : kind == StmtKind::Loop ||
                    (isBreak && (kind == StmtKind::Switch || cx[target.statement].name == "$targets")))
      return add(cx, Stmt{.kind = isBreak ? StmtKind::Break : StmtKind::Continue, .target = target.statement}, node);
  }
  if (label)
    report(cx, node, unknownLabel, label);
  else
    report(cx, node, isBreak ? breakOutside : continueOutside);
  return add(cx, Stmt{}, node);
}

/// Only a lambda that declares its result converts what it returns.
bool convertsToDeclared(Context& cx, ExprId value) {
  const NodeId lambda = cx[cx[cx.owner].parent].place.node;
  return cx.child(lambda, 1) && classify(cx, value, cx.result);
}

StmtId checkReturn(Context& cx, NodeId node) {
  if (llvm::any_of(cx.targets, [&](const JumpTarget& target) { return cx[target.statement].kind == StmtKind::Defer; }))
    report(cx, node, returnLeavesDefer);
  ExprId value = cx.child(node, 0) ? checkValue(cx, cx.child(node, 0)) : ExprId();
  const TermId type = value ? eraseOpened(cx, typeOf(cx, value)) : voidType(cx);
  if (!cx.result)
    cx.result = type;
  const Decl& function = cx[cx.owner];
  if (function.kind == DeclKind::Constructor) {
    if (!value)
      return add(cx, Stmt{.kind = StmtKind::Return}, node);
    const StmtId store =
        add(cx, Stmt{.kind = StmtKind::Expression, .value = assign(cx, node, thisExpr(cx, node), value)}, node);
    return add(cx, Stmt{.children = {store, add(cx, Stmt{.kind = StmtKind::Return}, node)}}, node);
  }
  if (!value && cx.result != voidType(cx))
    report(cx, node, returnNeedsValue, cx.result);
  else if (value && cx.isInLambda && type != cx.result && !convertsToDeclared(cx, value))
    report(cx, value, lambdaResults, type, cx.result);
  else if (value)
    value = convert(cx, value, cx.result);
  if (!value || cx.result != voidType(cx))
    return add(cx, Stmt{.kind = StmtKind::Return, .value = value}, node);
  const StmtId effect = add(cx, Stmt{.kind = StmtKind::Expression, .value = value}, node);
  return add(cx, Stmt{.children = {effect, add(cx, Stmt{.kind = StmtKind::Return}, node)}}, node);
}

// `do S catch A catch B` is B around (A around S).
StmtId checkCatch(Context& cx, NodeId node) {
  const ArrayRef<NodeId> handlers = cx.children(node).drop_front();
  for (const NodeId handler : llvm::reverse(handlers)) {
    DeclId error;
    if (const NodeId parameter = cx.child(handler, 0)) {
      error = declareNode(cx, parameter, DeclKind::Local, cx.owner);
      cx.state(error).type = checkType(cx, cx.child(parameter, syntax::Type));
      cx.state(error).typeStep = Progress::Done;
    }
    cx.targets.push_back({add(cx, Stmt{.kind = StmtKind::Catch, .decl = error}, handler), {}});
  }
  StmtId inner = checkStatement(cx, cx.child(node, 0));
  for (const NodeId handler : handlers) {
    const StmtId id = cx.targets.pop_back_val().statement;
    const llvm::SaveAndRestore scope(cx.lastLocal, cx.lastLocal);
    const llvm::SaveAndRestore start(cx.blockStart, cx.lastLocal);
    if (cx[id].decl)
      bringIntoScope(cx, cx[id].decl);
    const StmtId body = checkStatement(cx, cx.child(handler, 1));
    cx[id].children = {inner, body};
    inner = id;
  }
  return inner;
}

} // namespace

StmtId add(Context& cx, Stmt stmt, NodeId node) {
  stmt.place = cx.place(node);
  return cx.body->stmts.add(std::move(stmt));
}

StmtId checkStatement(Context& cx, NodeId node) {
  if (!node)
    return add(cx, Stmt{}, node);
  const NodeId first = cx.child(node, 0);
  switch (cx[node].kind) {
  case Kind::Block: return checkBlock(cx, node, cx.children(node));
  case Kind::Declarations: return checkBlock(cx, node, {node});
  case Kind::ExpressionStatement: {
    const ExprId value = checkValue(cx, first);
    if (cx[value].kind == ExprKind::Call && cx[cx[value].term].decl &&
        attributeOf(cx, cx[cx[value].term].decl, Attr::NoDiscard))
      report(cx, value, discarded, cx[cx[value].term].decl);
    return cx[value].kind == ExprKind::InitList ? add(cx, Stmt{}, node)
                                                : add(cx, Stmt{.kind = StmtKind::Expression, .value = value}, node);
  }
  case Kind::If: return checkIf(cx, node);
  case Kind::Case:
  case Kind::Default: return checkCase(cx, node);
  case Kind::Break:
  case Kind::Continue: return checkJump(cx, node);
  case Kind::Return: return checkReturn(cx, node);
  case Kind::Discard: return add(cx, Stmt{.kind = StmtKind::Discard}, node);
  case Kind::Throw: {
    ExprId value = checkValue(cx, first);
    if (!cx[typeOf(cx, value)].hasError)
      checkThrowing(cx, node, typeOf(cx, value));
    return add(cx, Stmt{.kind = StmtKind::Throw, .value = value}, node);
  }
  case Kind::DoCatch: return checkCatch(cx, node);
  case Kind::TargetSwitch: {
    Stmt cases{.kind = StmtKind::TargetSwitch};
    const StmtId exit = add(cx, Stmt{.name = Name("$targets")}, node);
    cx.targets.push_back({exit, {}});
    for (const NodeId targetCase : cx.children(node)) {
      if (const Name name = cx[targetCase].name; name && !findCapability(name.text()))
        report(cx, targetCase, unknownCase, name);
      else if (name && cx[node].has(syntax::Stage) && !findStage(name.text()))
        report(cx, targetCase, notStage, name);
      cases.children.push_back(checkBlock(cx, targetCase, cx.children(targetCase)));
      cx[cases.children.back()].name = cx[targetCase].name;
    }
    cx.targets.pop_back();
    const StmtId choice = add(cx, std::move(cases), node);
    cx[exit].children = {choice};
    return exit;
  }
  case Kind::IntrinsicAsm:
    for (const NodeId argument : cx.children(node))
      checkExpr(cx, argument);
    return add(cx,
               Stmt{.kind = StmtKind::IntrinsicAsm, .name = cx.children(node).size() == 1 ? cx[first].name : Name()},
               node);
  case Kind::Empty:
  case Kind::RequireCapabilityStatement: return add(cx, Stmt{}, node);
  case Kind::Error: return absorb(cx), add(cx, Stmt{}, node);
  default: return checkWrapped(cx, node, {}, {});
  }
}

} // namespace patois::sema
