// Lambdas and functions as values: each becomes a struct with `operator()` that conforms to `IFunc`.
#include "analysis/sema/checker.h"

namespace patois::sema {
namespace {

constexpr Message<TermId> capturesNonCopyable{30112, "a lambda copies what it captures, and '{0}' cannot be copied"};

} // namespace

TermId Checker::callableInterface(const Signature& signature) {
  Terms parameters;
  for (const SignatureParameter& parameter : signature.explicitParameters())
    parameters.push_back(parameter.type);
  const bool isDifferentiable = signature.differentiability != Differentiability::None &&
                                signature.resultDifferentiable &&
                                llvm::all_of(signature.explicitParameters(), [](auto& p) { return p.differentiable; });
  return libraryType(isDifferentiable ? "IDifferentiableFunc" : "IFunc", {signature.result, packOf(parameters)});
}

ExprId Checker::checkLambda(NodeId node) {
  const DeclId closure = synthesize(DeclKind::Struct, Name("$lambda"), cx->owner, cx->owner);
  at(closure).set(Trait::Lambda);
  at(closure).place = place(node);
  at(closure).previousLocal = cx->lastLocal;
  const DeclId function = synthesize(DeclKind::Function, Name("()"), closure, closure);
  at(function).set(Trait::Defined);
  addMember(closure, function);
  cx->body->locals.push_back(closure);
  for (const NodeId parameter : list(node, 0)) {
    const DeclId decl = declareNode(parameter, DeclKind::Parameter, function);
    at(function).parameters.push_back(decl);
    state(decl).type = child(parameter, syntax::Type) ? checkType(child(parameter, syntax::Type)) : typeOf(decl);
    state(decl).typeStep = Progress::Done;
  }
  const TermId declared = child(node, 1) ? checkType(child(node, 1)) : TermId();

  Body& body = *(state(function).body = std::make_unique<Body>(Body{.decl = function}));
  state(function).bodyStep = Progress::Done;
  Context& outer = *cx;
  llvm::SmallVector<std::pair<DeclId, DeclId>, 0> captures;
  {
    const Enter enter(*this, function, &body);
    cx->enclosing = &outer;
    cx->findings = outer.findings;
    cx->result = declared;
    const NodeId content = child(node, 2);
    if (content && at(content).kind == Kind::Block) {
      body.root = checkStatement(content);
    } else {
      ExprId value = checkValue(content);
      value = convert(value, cx->result = declared ? declared : eraseOpened(typeOf(value)));
      const StmtKind kind = cx->result == voidType() ? StmtKind::Expression : StmtKind::Return;
      body.root = add(Stmt{.children = {add(Stmt{.kind = kind, .value = value}, content)}}, node);
    }
    state(function).type = cx->result ? cx->result : voidType();
    captures = cx->captures;
    outer.wrongGuess = cx->wrongGuess ? cx->wrongGuess : outer.wrongGuess;
  }
  cx->body->hasErrors |= body.hasErrors;
  state(closure).bases = {callableInterface(declaredSignature(function))};
  // Its facets were asked for while its body was checked, before it had its conformance.
  state(closure).witnessesStep = Progress::NotStarted;
  facetCache.erase(
      {selfTerm(closure), at(selfTerm(closure)).hasParameters ? state(closure).environment : DeclId(), cx->module});

  Exprs values;
  for (const auto& [variable, field] : captures)
    values.push_back(variable ? useDeclaration({}, {variable}, at(selfTerm(variable)).args) : thisExpr(node));
  return make(values.empty() ? ExprKind::Zero : ExprKind::Aggregate, selfTerm(closure), node, values);
}

/// The lambda's copy of a variable around it, or of `this` when there is none.
ExprId Checker::capture(DeclId variable, NodeId node) {
  const DeclId closure = at(cx->owner).parent;
  auto* known = llvm::find_if(cx->captures, [&](const auto& entry) { return entry.first == variable; });
  if (known == cx->captures.end()) {
    DeclId owner = closure;
    while (owner && at(owner).has(Trait::Lambda))
      owner = enclosingType(at(owner).parent);
    const TermId type = variable ? typeOf(variable) : owner ? selfType(owner) : errorTerm;
    if (isKind(type, DeclKind::Struct) && attributeOf(at(type).decl, Attr::NonCopyable))
      report(node, capturesNonCopyable, type);
    const DeclId field = synthesize(DeclKind::Field, variable ? at(variable).name : Name("$this"), closure, closure);
    state(field).type = type;
    at(closure).members.push_back(field);
    known = &cx->captures.emplace_back(variable, field);
  }
  return fieldExpr(node, make(ExprKind::This, selfTerm(closure), node), selfTerm(known->second));
}

/// A plain function of a function type that calls a lambda without captures; none when the two do not fit.
TermId Checker::functionOfLambda(TermId closure, TermId type) {
  const DeclId function =
      synthesize(DeclKind::Function, Name("$lambda"), at(at(closure).decl).parent, at(closure).decl);
  state(function).type = at(type).args[0];
  for (const TermId parameter : at(type).args.drop_front())
    synthesizeParameter(function, Name("$argument"), parameter);
  const bool fits = synthesizeBody(function, [&] {
    Exprs arguments;
    for (const DeclId parameter : at(function).parameters)
      arguments.push_back(localExpr(parameter, {}));
    return callValue({}, make(ExprKind::Zero, closure, {}), arguments);
  });
  return fits ? terms.named(function, at(closure).args) : TermId();
}

TermId Checker::functionObjectOf(TermId function) {
  if (const TermId known = functionObjects.lookup(function))
    return known;
  const DeclId parent = at(function).hasParameters ? cx->owner : globalScope;
  const DeclId object = synthesize(DeclKind::Struct, Name("$function"), parent, cx->owner);
  const Signature signature = signatureOf(function, true);
  state(object).bases = {callableInterface(signature)};
  const DeclId method = synthesize(DeclKind::Function, Name("()"), object, object);
  addMember(object, method);
  state(method).type = signature.result;
  for (const SignatureParameter& parameter : signature.parameters)
    synthesizeParameter(method, parameter.name, parameter.type, parameter.passing);
  declaredSignature(method).differentiability = signature.differentiability;
  synthesizeBody(method, [&] {
    Expr call{.kind = ExprKind::Call, .type = signature.result, .term = function};
    for (const DeclId parameter : at(method).parameters)
      call.operands.push_back(localExpr(parameter, {}));
    return add(std::move(call), {});
  });
  if (!at(function).hasParameters)
    functionObjects[function] = selfTerm(object);
  return selfTerm(object);
}

} // namespace patois::sema
