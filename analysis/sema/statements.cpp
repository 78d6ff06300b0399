// Checks statements.
#include "analysis/language/capabilities.h"
#include "analysis/sema/queries.h"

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
constexpr Message<DeclId> unsizedLocal{30071, "the array '{0}' needs a size"};
constexpr Message<DeclId> voidLocal{30009, "'{0}' cannot have the type 'void'"};
constexpr Message<TermId> notOptional{30019, "'if let' needs an Optional, not '{0}'"};
constexpr Message<DeclId> discarded{30059, "the result of '{0}' must be used"};
constexpr Message<Name> unknownCase{29110, "there is no target, stage or capability '{0}'"};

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

} // namespace

StmtId Checker::add(Stmt stmt, NodeId node) {
  stmt.place = place(node);
  return cx->body->stmts.add(std::move(stmt));
}

void Checker::bringIntoScope(DeclId local) {
  const Decl& d = at(local);
  for (DeclId other = cx->lastLocal; other && other != cx->blockStart && d.name; other = at(other).previousLocal) {
    if (at(other).name == d.name && !d.isFunction()) {
      report(local, redeclared, d.name);
      note(at(other).place, "the first is here");
      break;
    }
  }
  at(local).previousLocal = cx->lastLocal;
  cx->lastLocal = local;
  cx->body->locals.push_back(local);
}

void Checker::checkLocal(NodeId node, llvm::SmallVectorImpl<StmtId>& statements) {
  const DeclId decl = declare(node, cx->owner);
  if (!decl)
    return;
  if (at(decl).kind != DeclKind::Local) {
    bringIntoScope(decl);
    validate(decl);
    std::vector<DeclId> definitions;
    collectDefinitions(decl, definitions);
    for (const DeclId definition : definitions)
      if (const Body* body = bodyOf(definition))
        llvm::append_range(cx->findings->diagnostics, body->findings.diagnostics);
    if (const Body* own = at(decl).kind == DeclKind::Global ? bodyOf(decl) : nullptr;
        own && !own->hasErrors && own->readsOuterLocals()) {
      const size_t reported = cx->findings->diagnostics.size();
      const ExprId value = convert(checkValue(child(node, syntax::Body)), typeOf(decl));
      cx->findings->diagnostics.resize(reported);
      statements.push_back(add(Stmt{.kind = StmtKind::Declare, .value = value, .decl = decl}, node));
    }
    return;
  }
  const NodeId typeNode = child(node, syntax::Type);
  const NodeId initializer = child(node, syntax::Body);
  TermId type = typeNode ? applyLayoutModifiers(decl, checkType(typeNode)) : TermId();
  ExprId value = initializer ? checkValue(initializer) : ExprId();
  if (!type) {
    constexpr Message<DeclId> listWithoutType{30019, "'{0}' needs a type for this list to initialize"};
    if (!value || at(value).kind == ExprKind::InitList)
      value = report(decl, value ? listWithoutType : needsInitializer, decl);
    const bool keepsOpened = at(typeOf(value)).kind != TermKind::Opened;
    type = keepsOpened ? typeOf(value) : eraseOpened(typeOf(value));
  }
  if (value && isUnsizedArray(*this, type) && at(value).kind == ExprKind::InitList)
    value = at(value).operands.empty() ? make(ExprKind::Zero, arrayType(at(type).args[0], terms.integer(0)), node)
                                       : convertList(value, type);
  if (value && isUnsizedArray(*this, type) && builtinOf(typeOf(value)) == Builtin::Array)
    type = arrayType(at(type).args[0], at(typeOf(value)).args[1]);
  if (value) {
    value = convert(value, type);
  } else if (isUnsizedArray(*this, type)) {
    report(decl, unsizedLocal, decl);
  } else if (isAbstract(type) &&
             llvm::any_of(constructorsOf(type).items, [&](const Found& f) { return at(f.decl).parameters.empty(); })) {
    value = construct(node, type, {});
  } else if (isKind(type, DeclKind::Struct) || options.zeroInitialize) {
    // A struct's own constructor and initializers run even without `= {}`.
    const ExprId initial = defaultValue(node, type);
    value = (at(initial).kind != ExprKind::Zero && builtinOf(type) == Builtin::None) || options.zeroInitialize
                ? initial
                : ExprId();
  }
  if (type == voidType() && typeNode)
    report(decl, voidLocal, decl);
  state(decl).type = type;
  state(decl).typeStep = Progress::Done;
  if (value && at(decl).has(Trait::Const))
    succeeds([&] { state(decl).constant = evaluate(value); });
  bringIntoScope(decl);
  if (!list(node, syntax::Modifiers).empty())
    validateModifiers(decl);
  statements.push_back(add(Stmt{.kind = StmtKind::Declare, .value = value, .decl = decl}, node));
}

StmtId Checker::checkBlock(NodeId node, ArrayRef<NodeId> statements) {
  const llvm::SaveAndRestore scope(cx->lastLocal, cx->lastLocal);
  const llvm::SaveAndRestore start(cx->blockStart, cx->lastLocal);
  Stmt block;
  for (NodeId statement : statements) {
    if (statement && at(statement).kind == Kind::Attributed && child(statement, 1) &&
        at(child(statement, 1)).kind == Kind::Declarations)
      statement = child(statement, 1);
    if (statement && at(statement).kind == Kind::Declarations)
      for (const NodeId declaration : children(statement))
        checkLocal(declaration, block.children);
    else if (statement)
      block.children.push_back(checkStatement(statement));
  }
  return add(std::move(block), node);
}

StmtId Checker::checkStatement(NodeId node) {
  if (!node)
    return add(Stmt{}, node);
  const NodeId first = child(node, 0);
  switch (at(node).kind) {
  case Kind::Block: return checkBlock(node, children(node));
  case Kind::Declarations: return checkBlock(node, {node});
  case Kind::ExpressionStatement: {
    const ExprId value = checkValue(first);
    if (at(value).kind == ExprKind::Call && at(at(value).term).decl &&
        attributeOf(at(at(value).term).decl, Attr::NoDiscard))
      report(value, discarded, at(at(value).term).decl);
    return at(value).kind == ExprKind::InitList ? add(Stmt{}, node)
                                                : add(Stmt{.kind = StmtKind::Expression, .value = value}, node);
  }
  case Kind::If: return checkIf(node);
  case Kind::Case:
  case Kind::Default: {
    const auto inSwitch = [&](const JumpTarget& target) { return at(target.statement).kind == StmtKind::Switch; };
    if (llvm::none_of(cx->targets, inSwitch))
      report(node, caseOutside);
    return add(Stmt{.kind = StmtKind::Case, .bound = first ? checkConstant(first) : TermId()}, node);
  }
  case Kind::Break:
  case Kind::Continue: return checkJump(node);
  case Kind::Return: return checkReturn(node);
  case Kind::Discard: return add(Stmt{.kind = StmtKind::Discard}, node);
  case Kind::Throw: {
    ExprId value = checkValue(first);
    if (!at(typeOf(value)).hasError)
      checkThrowing(node, typeOf(value));
    return add(Stmt{.kind = StmtKind::Throw, .value = value}, node);
  }
  case Kind::DoCatch: return checkCatch(node);
  case Kind::TargetSwitch: {
    Stmt cases{.kind = StmtKind::TargetSwitch};
    const StmtId exit = add(Stmt{.name = Name("$targets")}, node);
    cx->targets.push_back({exit, {}});
    for (const NodeId targetCase : children(node)) {
      if (const Name name = at(targetCase).name; name && !findCapability(name.text()))
        report(targetCase, unknownCase, name);
      cases.children.push_back(checkBlock(targetCase, children(targetCase)));
      at(cases.children.back()).name = at(targetCase).name;
    }
    cx->targets.pop_back();
    const StmtId choice = add(std::move(cases), node);
    at(exit).children = {choice};
    return exit;
  }
  case Kind::IntrinsicAsm:
    for (const NodeId argument : children(node))
      checkExpr(argument);
    return add(Stmt{.kind = StmtKind::IntrinsicAsm, .name = children(node).size() == 1 ? at(first).name : Name()},
               node);
  case Kind::Empty:
  case Kind::RequireCapabilityStatement: return add(Stmt{}, node);
  case Kind::Error: return absorb(), add(Stmt{}, node);
  default: return checkWrapped(node, {}, {});
  }
}

/// A statement with the attributes and the label written before it.
StmtId Checker::checkWrapped(NodeId node, ArrayRef<NodeId> attributes, Name label) {
  switch (node ? at(node).kind : Kind::Empty) {
  case Kind::Attributed: {
    for (const NodeId attribute : list(node, 0))
      validateAttribute(attribute, {}, siteOf(*cx->tree, node));
    const StmtId checked = checkWrapped(child(node, 1), list(node, 0), label);
    // What a loop or an `if` declares stands before it in a block.
    const bool isEnclosed = at(checked).kind == StmtKind::Block && !at(checked).children.empty();
    for (const NodeId attribute : list(node, 0))
      if (llvm::is_contained({Attr::Unroll, Attr::DontUnroll, Attr::Flatten, Attr::Branch}, at(attribute).attribute()))
        at(isEnclosed ? at(checked).children.back() : checked).hint = at(attribute).attribute();
    return checked;
  }
  case Kind::Labeled: return checkWrapped(child(node, 0), attributes, at(node).name);
  case Kind::For:
  case Kind::While:
  case Kind::DoWhile:
  case Kind::CompileTimeFor: return checkLoop(node, attributes, label);
  case Kind::Switch: return checkSwitch(node, label);
  default: break;
  }
  const bool isDefer = node && at(node).kind == Kind::Defer;
  if (!isDefer && !label)
    return node && at(node).kind > Kind::RequireCapabilityStatement ? add(Stmt{}, node) : checkStatement(node);
  const StmtId wrapper = add(Stmt{.kind = isDefer ? StmtKind::Defer : StmtKind::Block}, node);
  cx->targets.push_back({wrapper, label});
  const StmtId inner = checkStatement(isDefer ? child(node, 0) : node);
  cx->targets.pop_back();
  at(wrapper).children = {inner};
  return wrapper;
}

StmtId Checker::checkIf(NodeId node) {
  const NodeId condition = child(node, 0);
  Stmt branch{.kind = StmtKind::If};
  StmtId holder;
  if (condition && at(condition).kind == Kind::Variable) {
    const llvm::SaveAndRestore scope(cx->lastLocal, cx->lastLocal);
    const llvm::SaveAndRestore start(cx->blockStart, cx->lastLocal);
    ExprId optional = checkValue(child(condition, syntax::Body));
    if (builtinOf(typeOf(optional)) != Builtin::Optional)
      optional = report(optional, notOptional, typeOf(optional));
    const DeclId held = synthesize(DeclKind::Local, Name("$optional"), cx->owner, cx->owner);
    state(held).type = typeOf(optional);
    holder = add(Stmt{.kind = StmtKind::Declare, .value = optional, .decl = held}, condition);
    branch.value = member({}, localExpr(held, condition), Name("hasValue"));
    const ExprId value = member({}, localExpr(held, condition), Name("value"));
    const DeclId variable = declare(condition, cx->owner);
    state(variable).type = typeOf(value);
    state(variable).typeStep = Progress::Done;
    bringIntoScope(variable);
    const StmtId binding = add(Stmt{.kind = StmtKind::Declare, .value = value, .decl = variable}, condition);
    branch.children.push_back(add(Stmt{.children = {binding, checkStatement(child(node, 1))}}, node));
  } else {
    const llvm::SaveAndRestore known(cx->tested, cx->tested);
    branch.value = checkCondition(condition);
    const llvm::SaveAndRestore varying(cx->isUnderVaryingCondition,
                                       cx->isUnderVaryingCondition || variesAtRunTime(branch.value));
    branch.children.push_back(checkStatement(child(node, 1)));
  }
  if (child(node, 2))
    branch.children.push_back(checkStatement(child(node, 2)));
  const StmtId result = add(std::move(branch), node);
  return holder ? add(Stmt{.children = {holder, result}}, node) : result;
}

StmtId Checker::checkLoop(NodeId node, ArrayRef<NodeId> attributes, Name label) {
  const Kind kind = at(node).kind;
  // In HLSL a `for`'s variables outlive it; in Slang they do not.
  const llvm::SaveAndRestore scope(cx->lastLocal, cx->lastLocal);
  const llvm::SaveAndRestore start(cx->blockStart, cx->lastLocal);
  Stmt block;
  Stmt loop{.kind = StmtKind::Loop, .testsLast = kind == Kind::DoWhile, .forceUnroll = kind == Kind::CompileTimeFor};
  if (kind == Kind::CompileTimeFor) {
    const TermId from = child(node, 0) ? checkConstant(child(node, 0)) : terms.integer(0);
    const DeclId counter = synthesize(DeclKind::Local, at(node).name, cx->owner, cx->owner);
    state(counter).type = intType();
    block.children.push_back(
        add(Stmt{.kind = StmtKind::Declare, .value = constantExpr(from, intType(), node), .decl = counter}, node));
    loop.value = binary(node, Operator::Less, localExpr(counter, node),
                        constantExpr(checkConstant(child(node, 1)), intType(), node));
    loop.step = assign(node, localExpr(counter, node),
                       binary(node, Operator::Add, localExpr(counter, node), integer(intType(), 1, node)));
    bringIntoScope(counter);
  } else if (kind == Kind::For) {
    if (const NodeId first = child(node, 0); first && at(first).kind == Kind::Declarations)
      for (const NodeId declaration : children(first))
        checkLocal(declaration, block.children);
    else if (first)
      block.children.push_back(checkStatement(first));
    loop.value = child(node, 1) ? checkCondition(child(node, 1)) : ExprId();
    loop.step = child(node, 2) ? checkValue(child(node, 2)) : ExprId();
  } else {
    loop.value = checkCondition(child(node, 0));
  }
  for (const NodeId attribute : attributes) {
    loop.forceUnroll |= at(attribute).attribute() == Attr::ForceUnroll;
    if (at(attribute).attribute() == Attr::MaxIters && child(attribute, 1))
      loop.bound = checkConstant(child(attribute, 1));
  }
  const StmtId id = add(std::move(loop), node);
  cx->targets.push_back({id, label});
  const StmtId body = checkStatement(child(node, kind == Kind::For ? 3 : kind == Kind::CompileTimeFor ? 2 : 1));
  cx->targets.pop_back();
  at(id).children = {body};
  block.children.push_back(id);
  return block.children.size() == 1 ? id : add(std::move(block), node);
}

StmtId Checker::checkSwitch(NodeId node, Name label) {
  ExprId selector = checkValue(child(node, 0));
  const Shape shape = shapeOf(typeOf(selector));
  if (shape.scalar == Scalar::Bool && shape.rank == Shape::Rank::Scalar)
    selector = numericCast(selector, intType());
  else if ((shape.rank != Shape::Rank::Scalar || shape.category != Shape::Category::Integer) &&
           !conforms(typeOf(selector), "__EnumType"))
    selector = report(selector, badSelector, typeOf(selector));
  const StmtId id = add(Stmt{.kind = StmtKind::Switch, .value = selector}, node);
  cx->targets.push_back({id, label});
  const NodeId content = child(node, 1);
  const StmtId block =
      content && at(content).kind == Kind::Block ? checkStatement(content) : checkBlock(node, {content});
  cx->targets.pop_back();
  // Cases may stand inside inner braces; they belong to the switch all the same.
  const auto flatten = [&](auto& self, StmtId from) -> void {
    for (const StmtId statement : at(from).children) {
      const auto isCase = [&](StmtId inner) { return at(inner).kind == StmtKind::Case; };
      if (at(statement).kind == StmtKind::Block && llvm::any_of(at(statement).children, isCase))
        self(self, statement);
      else
        at(id).children.push_back(statement);
    }
  };
  flatten(flatten, block);
  llvm::DenseSet<TermId> seen;
  for (const StmtId statement : at(id).children) {
    Stmt& entry = at(statement);
    if (entry.kind != StmtKind::Case)
      continue;
    if (integerOf(entry.bound) && !at(typeOf(selector)).hasError)
      entry.bound = operation(TermOp::Cast, {typeOf(selector), entry.bound});
    if (entry.bound != errorTerm && !seen.insert(entry.bound).second)
      report(entry.place, entry.bound ? repeatedCase : secondDefault);
  }
  return id;
}

StmtId Checker::checkJump(NodeId node) {
  const bool isBreak = at(node).kind == Kind::Break;
  const Name label = at(node).name;
  for (const JumpTarget& target : llvm::reverse(cx->targets)) {
    const StmtKind kind = at(target.statement).kind;
    if (kind == StmtKind::Defer)
      return report(node, isBreak ? breakLeavesDefer : continueLeavesDefer), add(Stmt{}, node);
    if (label ? target.label == label
              : kind == StmtKind::Loop ||
                    (isBreak && (kind == StmtKind::Switch || at(target.statement).name == "$targets")))
      return add(Stmt{.kind = isBreak ? StmtKind::Break : StmtKind::Continue, .target = target.statement}, node);
  }
  if (label)
    report(node, unknownLabel, label);
  else
    report(node, isBreak ? breakOutside : continueOutside);
  return add(Stmt{}, node);
}

StmtId Checker::checkReturn(NodeId node) {
  if (llvm::any_of(cx->targets, [&](const JumpTarget& target) { return at(target.statement).kind == StmtKind::Defer; }))
    report(node, returnLeavesDefer);
  ExprId value = child(node, 0) ? checkValue(child(node, 0)) : ExprId();
  const TermId type = value ? eraseOpened(typeOf(value)) : voidType();
  if (!cx->result)
    cx->result = type;
  const Decl& function = at(cx->owner);
  if (function.kind == DeclKind::Constructor) {
    if (!value)
      return add(Stmt{.kind = StmtKind::Return}, node);
    const StmtId store = add(Stmt{.kind = StmtKind::Expression, .value = assign(node, thisExpr(node), value)}, node);
    return add(Stmt{.children = {store, add(Stmt{.kind = StmtKind::Return}, node)}}, node);
  }
  if (!value && cx->result != voidType())
    report(node, returnNeedsValue, cx->result);
  else if (value && cx->enclosing && !classify(value, cx->result))
    report(value, lambdaResults, type, cx->result);
  else if (value)
    value = convert(value, cx->result);
  if (!value || cx->result != voidType())
    return add(Stmt{.kind = StmtKind::Return, .value = value}, node);
  const StmtId effect = add(Stmt{.kind = StmtKind::Expression, .value = value}, node);
  return add(Stmt{.children = {effect, add(Stmt{.kind = StmtKind::Return}, node)}}, node);
}

// `do S catch A catch B` is B around (A around S).
StmtId Checker::checkCatch(NodeId node) {
  const ArrayRef<NodeId> handlers = children(node).drop_front();
  for (const NodeId handler : llvm::reverse(handlers)) {
    DeclId error;
    if (const NodeId parameter = child(handler, 0)) {
      error = declareNode(parameter, DeclKind::Local, cx->owner);
      state(error).type = checkType(child(parameter, syntax::Type));
      state(error).typeStep = Progress::Done;
    }
    cx->targets.push_back({add(Stmt{.kind = StmtKind::Catch, .decl = error}, handler), {}});
  }
  StmtId inner = checkStatement(child(node, 0));
  for (const NodeId handler : handlers) {
    const StmtId id = cx->targets.pop_back_val().statement;
    const llvm::SaveAndRestore scope(cx->lastLocal, cx->lastLocal);
    const llvm::SaveAndRestore start(cx->blockStart, cx->lastLocal);
    if (at(id).decl)
      bringIntoScope(at(id).decl);
    const StmtId body = checkStatement(child(handler, 1));
    at(id).children = {inner, body};
    inner = id;
  }
  return inner;
}

} // namespace patois::sema
