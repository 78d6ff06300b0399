// Lambdas and functions as values: each becomes a struct with `operator()` that conforms to `IFunc`.
#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/bodies/statements.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

namespace patois::sema {
namespace {

constexpr Message<TermId> capturesNonCopyable{30112, "a lambda copies what it captures, and '{0}' cannot be copied"};

TermId callableInterface(Context& cx, const Signature& signature) {
  Terms parameters;
  for (const SignatureParameter& parameter : signature.explicitParameters())
    parameters.push_back(parameter.type);
  const bool isDifferentiable = signature.differentiability != Differentiability::None &&
                                signature.resultDifferentiable &&
                                llvm::all_of(signature.explicitParameters(), [](auto& p) { return p.differentiable; });
  return libraryType(cx, isDifferentiable ? "IDifferentiableFunc" : "IFunc",
                     {signature.result, packOf(cx, parameters)});
}

} // namespace

ExprId checkLambda(Context& cx, NodeId node) {
  const DeclId closure = synthesize(cx, DeclKind::Struct, Name("$lambda"), cx.owner, cx.owner);
  cx[closure].set(Trait::Lambda);
  cx[closure].place = cx.place(node);
  cx[closure].previousLocal = cx.lastLocal;
  const DeclId function = synthesize(cx, DeclKind::Function, Name("()"), closure, closure);
  cx[function].set(Trait::Defined);
  addMember(cx, closure, function);
  cx.body->locals.push_back(closure);
  for (const NodeId parameter : cx.list(node, 0)) {
    const DeclId decl = declareNode(cx, parameter, DeclKind::Parameter, function);
    cx[function].parameters.push_back(decl);
    cx.state(decl).type =
        cx.child(parameter, syntax::Type) ? checkType(cx, cx.child(parameter, syntax::Type)) : typeOf(cx, decl);
    cx.state(decl).typeStep = Progress::Done;
  }
  const TermId declared = cx.child(node, 1) ? checkType(cx, cx.child(node, 1)) : TermId();

  CheckedBody& body = startBody(cx, function);
  cx.state(function).bodyStep = Progress::Done;

  llvm::SmallVector<std::pair<DeclId, DeclId>, 0> captures;
  {
    Context inner(cx, function, &body);
    inner.isInLambda = true;
    inner.findings = cx.findings;
    inner.trail = cx.trail;
    inner.result = declared;
    const NodeId content = inner.child(node, 2);
    if (content && inner[content].kind == Kind::Block) {
      body.root = checkStatement(inner, content);
    } else {
      ExprId value = checkValue(inner, content);
      value = convert(inner, value, inner.result = declared ? declared : eraseOpened(inner, typeOf(inner, value)));
      const StmtKind kind = inner.result == voidType(inner) ? StmtKind::Expression : StmtKind::Return;
      body.root = add(inner, Stmt{.children = {add(inner, Stmt{.kind = kind, .value = value}, content)}}, node);
    }
    inner.state(function).type = inner.result ? inner.result : voidType(inner);
    captures = inner.captures;
    cx.wrongGuess = inner.wrongGuess ? inner.wrongGuess : cx.wrongGuess;
  }
  cx.body->hasErrors |= body.hasErrors;
  cx.state(closure).bases = {callableInterface(cx, declaredSignature(cx, function))};
  // Its facets were asked for while its body was checked, before it had its conformance.
  cx.state(closure).witnessesStep = Progress::NotStarted;
  forgetFacetsOf(cx, selfTerm(cx, closure));

  Exprs values;
  for (const auto& [variable, field] : captures)
    values.push_back(variable ? useDeclaration(cx, {}, {variable}, cx[selfTerm(cx, variable)].args)
                              : thisExpr(cx, node));
  return make(cx, values.empty() ? ExprKind::Zero : ExprKind::Aggregate, selfTerm(cx, closure), node, values);
}

ExprId capture(Context& cx, DeclId variable, NodeId node) {
  const DeclId closure = cx[cx.owner].parent;
  auto* known = llvm::find_if(cx.captures, [&](const auto& entry) { return entry.first == variable; });
  if (known == cx.captures.end()) {
    DeclId owner = closure;
    while (owner && cx[owner].has(Trait::Lambda))
      owner = enclosingType(cx, cx[owner].parent);
    const TermId type = variable ? typeOf(cx, variable) : owner ? selfType(cx, owner) : errorTerm;
    if (isKind(cx, type, DeclKind::Struct) && attributeOf(cx, cx[type].decl, Attr::NonCopyable))
      report(cx, node, capturesNonCopyable, type);
    const DeclId field =
        synthesize(cx, DeclKind::Field, variable ? cx[variable].name : Name("$this"), closure, closure);
    cx.state(field).type = type;
    cx[closure].members.push_back(field);
    known = &cx.captures.emplace_back(variable, field);
  }
  return fieldExpr(cx, node, make(cx, ExprKind::This, selfTerm(cx, closure), node), selfTerm(cx, known->second));
}

TermId functionOfLambda(Context& cx, TermId closure, TermId type) {
  const DeclId function =
      synthesize(cx, DeclKind::Function, Name("$lambda"), cx[cx[closure].decl].parent, cx[closure].decl);
  cx.state(function).type = cx[type].args[0];
  for (const TermId parameter : cx[type].args.drop_front())
    synthesizeParameter(cx, function, Name("$argument"), parameter);
  const bool fits = synthesizeBody(cx, function, [&](Context& cx) {
    Exprs arguments;
    for (const DeclId parameter : cx[function].parameters)
      arguments.push_back(localExpr(cx, parameter, {}));
    return callValue(cx, {}, make(cx, ExprKind::Zero, closure, {}), arguments);
  });
  return fits ? cx.terms.named(function, cx[closure].args) : TermId();
}

TermId functionObjectOf(Context& cx, TermId function) {
  if (const TermId known = cx.store.functionObjects.lookup({function, cx.item}))
    return known;
  const DeclId parent = cx[function].hasParameters ? cx.owner : globalScope;
  const DeclId object = synthesize(cx, DeclKind::Struct, Name("$function"), parent, cx.owner);
  const Signature signature = signatureOf(cx, function, true);
  cx.state(object).bases = {callableInterface(cx, signature)};
  const DeclId method = synthesize(cx, DeclKind::Function, Name("()"), object, object);
  addMember(cx, object, method);
  cx.state(method).type = signature.result;
  for (const SignatureParameter& parameter : signature.parameters)
    synthesizeParameter(cx, method, parameter.name, parameter.type, parameter.passing);
  declaredSignature(cx, method).differentiability = signature.differentiability;
  synthesizeBody(cx, method, [&](Context& cx) {
    Expr call{.kind = ExprKind::Call, .type = signature.result, .term = function};
    for (const DeclId parameter : cx[method].parameters)
      call.operands.push_back(localExpr(cx, parameter, {}));
    return add(cx, std::move(call), {});
  });
  if (!cx[function].hasParameters)
    cx.store.functionObjects[{function, cx.item}] = selfTerm(cx, object);
  return selfTerm(cx, object);
}

} // namespace patois::sema
