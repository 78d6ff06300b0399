// Checks calls, and builds the typed call once overload resolution has chosen.
#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/bodies/statements.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/derivatives.h"
#include "analysis/sema/services/lookup.h"
#include "analysis/sema/services/overloads.h"
#include "analysis/sema/services/queries.h"
#include "analysis/sema/services/shapes.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {
namespace {

constexpr Message<TermId> notCallable{30016, "a value of type '{0}' cannot be called"};
constexpr Message<int64_t> wrongCount{39999, "this function takes {0} arguments"};
constexpr Message<Name> needsStorage{
    30047, "the parameter '{0}' is written to, so its argument must be a variable that can be assigned"};
constexpr Message<TermId, TermId> concreteForInterface{30077,
                                                       "a '{0}' cannot be passed where any '{1}' may be written back"};
constexpr Message<Name> needsConstant{40012, "the argument for '{0}' must be known at compile time"};
constexpr Message<TermId, DeclId> untested{30403, "'{0}' need not conform to '{1}'; put this inside 'if ({0} is {1})'"};
constexpr Message<Name> notConstexpr{40013, "'{0}' is 'constexpr', but this argument is known only at run time"};
constexpr Message<Name> mutatesImmutable{30050, "'{0}' changes its object, which cannot be changed here"};
constexpr Message<Name> needsObject{30100, "'{0}' is not static, so it needs an object"};
constexpr Message<> tryWithoutThrow{30091, "'try' is for calls that can throw, and this one cannot"};
constexpr Message<> throwWithoutTry{30094, "this call can throw, so it needs 'try'"};
constexpr Message<> uncaught{30093, "nothing catches this call's error: declare 'throws', or use 'do' and 'catch'"};
constexpr Message<> uncaughtInDefer{30114, "an error cannot leave a 'defer': catch it inside"};
constexpr Message<TermId, TermId> otherError{30095, "this call throws '{0}', but the function throws '{1}'"};
constexpr Message<DeclId, StringRef> deprecated{31200, "'{0}' is deprecated: {1}", Severity::Warning};
constexpr Message<DeclId, StringRef> removed{31207, "'{0}' is not in this version of the language: {1}"};
constexpr Message<TermId> needsNew{30066, "'{0}' is a class, so its objects are made with 'new'"};
constexpr Message<DeclId, DeclId> mutatesCopy{
    30067, "'{0}' would change a copy of '{1}', which cannot be copied; make it 'inout'"};

void checkMutated(Context& cx, NodeId node, DeclId method, ExprId object) {
  checkReadable(cx, object);

  const Expr& root = rootOf(cx, object);
  const bool isInput =
      root.kind == ExprKind::Local && cx[root.decl].kind == DeclKind::Parameter && cx[root.decl].passing == Passing::In;
  if (isInput && isNonCopyable(cx, root.type) && cx[method].kind == DeclKind::Function &&
      cx[method].module != libraryModule)
    report(cx, node, mutatesCopy, method, root.decl);
}

ExprId passArgument(Context& cx, ExprId argument, const SignatureParameter& parameter) {
  const TermId type = parameter.type;
  if (parameter.decl)
    checkQualifiers(cx, argument, parameter.decl);
  if (parameter.decl && cx[parameter.decl].has(Trait::Constexpr) && variesAtRunTime(cx, argument))
    report(cx, argument, cx[parameter.decl].module == libraryModule ? needsConstant : notConstexpr, parameter.name);
  if (cx[type].hasOpened && eraseOpened(cx, type) == eraseOpened(cx, typeOf(cx, argument))) {
    if (isInterface(cx, typeOf(cx, argument)))
      argument = add(cx,
                     {.kind = ExprKind::Open,
                      .isMutable = cx[argument].isMutable,
                      .type = type,
                      .place = cx[argument].place,
                      .operands = {argument}},
                     {});
  } else if (parameter.passing == Passing::In || parameter.passing == Passing::ConstRef) {
    return convert(cx, argument, type);
  }
  if (parameter.passing == Passing::In || parameter.passing == Passing::ConstRef || cx[typeOf(cx, argument)].hasError ||
      cx[type].hasError)
    return argument;
  const Conversion::Kind how = cx[type].hasOpened ? Conversion::Kind::Identity : classify(cx, argument, type).kind;
  if (how == Conversion::Kind::Interface && cx[argument].isMutable &&
      !isInterface(cx, eraseOpened(cx, typeOf(cx, argument))))
    return report(cx, argument, concreteForInterface, typeOf(cx, argument), type);
  const bool isWider =
      shapeOf(cx, typeOf(cx, argument)).scalar == Scalar::Double && shapeOf(cx, type).scalar != Scalar::Double;
  const bool convertsBack =
      how == Conversion::Kind::Numeric &&
      (builtinOf(cx, type) == Builtin::Array ||
       (classifyTypes(cx, type, typeOf(cx, argument)) &&
        (!isWider || cx.module == libraryModule || (parameter.decl && cx[parameter.decl].module == libraryModule))));
  const bool isReference = cx[type].decl && cx[cx[type].decl].has(Trait::Class) && parameter.passing == Passing::Ref;
  if ((!cx[argument].isMutable && !isReference) ||
      (how != Conversion::Kind::Identity && how != Conversion::Kind::Upcast && !convertsBack))
    return report(cx, argument, needsStorage, parameter.name);
  if (how == Conversion::Kind::Identity)
    return argument;
  const ExprId converted = convertsBack ? numericCast(cx, argument, type) : upcast(cx, argument, type);
  cx[converted].isMutable = true;
  return converted;
}

// The library marks with `[__inline(How)]` the functions that are one of the typed body's own forms.
ExprId inlineCall(Context& cx, NodeId node, Name how, TermId type, ArrayRef<ExprId> arguments) {
  if (how == "Zero")
    return make(cx, ExprKind::Zero, type, node);
  if (how == "Aggregate")
    return make(cx, ExprKind::Aggregate, type, node,
                cx[arguments[0]].kind == ExprKind::Pack ? ArrayRef(cx[arguments[0]].operands) : arguments);
  if (how == "Convert")
    return builtinOf(cx, type) == Builtin::Optional ? convert(cx, arguments[0], type)
                                                    : numericCast(cx, arguments[0], type);
  const ExprId select = make(cx, ExprKind::Conditional, type, node, arguments);
  cx[select].value = 1;
  return select;
}

} // namespace

Exprs packElements(Context& cx, ExprId pack) {
  if (cx[typeOf(cx, pack)].kind != TermKind::Pack)
    return {pack};
  if (cx[pack].kind == ExprKind::Pack)
    return Exprs(ArrayRef(cx[pack].operands));
  Exprs elements;
  for (const TermId type : cx[typeOf(cx, pack)].args) {
    if (isPack(cx, type))
      return {pack};
    elements.push_back(add(cx,
                           {.kind = ExprKind::Field,
                            .isMutable = cx[pack].isMutable,
                            .type = type,
                            .value = static_cast<int64_t>(elements.size()),
                            .operands = {pack}},
                           {}));
  }
  return elements;
}

Exprs checkArguments(Context& cx, ArrayRef<NodeId> nodes) {
  Exprs arguments;
  for (const NodeId node : nodes)
    llvm::append_range(arguments, packElements(cx, checkValue(cx, node)));
  return arguments;
}

ExprId checkCall(Context& cx, NodeId node) {
  const NodeId calleeNode = cx.child(node, 0);
  if (cx[calleeNode].kind == Kind::Name)
    if (const ExprId special = checkSpecialCall(cx, node, cx[calleeNode].name))
      return special;
  const ExprId callee = checkExpr(cx, calleeNode);
  const Exprs arguments = checkArguments(cx, cx.children(node).drop_front());
  if (const TermId type = cx[callee].term; cx[callee].kind == ExprKind::Type && isClass(cx, type))
    return report(cx, node, needsNew, type);
  return callValue(cx, node, callee, arguments);
}

ExprId callValue(Context& cx, NodeId node, ExprId callee, ArrayRef<ExprId> arguments) {
  if (cx[callee].kind == ExprKind::Type)
    return construct(cx, node, cx[callee].term, arguments);
  if (cx[callee].kind == ExprKind::Overloads) {
    const Overloads& set = cx.overloadsOf(cx[callee]);
    return cx[set.items[0].decl].isType() ? constructGeneric(cx, node, set, arguments) : call(cx, node, set, arguments);
  }
  callee = openValue(cx, toValue(cx, callee));
  const Term& type = cx[typeOf(cx, callee)];
  if (type.kind != TermKind::FunctionType) {
    Overloads operators = lookupMember(cx, typeOf(cx, callee), Name("()"));
    operators.base = callee;
    return operators.items.empty() ? report(cx, node, notCallable, typeOf(cx, callee))
                                   : call(cx, node, operators, arguments);
  }
  if (arguments.size() + 1 != type.args.size())
    return report(cx, node, wrongCount, static_cast<int64_t>(type.args.size()) - 1);
  Exprs operands{callee};
  for (const auto& [index, argument] : llvm::enumerate(arguments))
    operands.push_back(passArgument(
        cx, argument, {.type = type.args[index + 1], .passing = static_cast<Passing>(type.value >> (3 * index) & 7)}));
  return make(cx, ExprKind::IndirectCall, type.args[0], node, operands);
}

ExprId callMember(Context& cx, NodeId node, ExprId base, StringRef name, ArrayRef<ExprId> arguments) {
  return callValue(cx, node, member(cx, node, base, Name(name)), arguments);
}

ExprId call(Context& cx, NodeId node, const Overloads& callee, ArrayRef<ExprId> arguments) {
  const auto best = bestCandidates(cx, callee, arguments);
  if (best.size() == 1 && best[0].failure == Failure::None)
    return buildCall(cx, node, callee, best[0], arguments);
  record(cx, callee.node, best[0].primal ? best[0].primal : selfTerm(cx, best[0].found.decl));
  // A function without a derivative is the mistake, whatever the arguments.
  if (callee.items.size() == 1 && !callee.derivatives.empty() && !checkDifferentiable(cx, callee, best[0]))
    return absorb(cx);
  return reportCallFailure(cx, node, callee, best, arguments);
}

bool variesAtRunTime(Context& cx, ExprId value) {
  const Expr& expr = cx[value];
  if (expr.kind == ExprKind::Global)
    return !cx[cx[expr.term].decl].has(Trait::Const) && !cx[cx[expr.term].decl].has(Trait::Static) &&
           builtinOf(cx, expr.type) != Builtin::Opaque;
  if (expr.kind == ExprKind::Local)
    return cx[expr.decl].kind != DeclKind::Parameter
               ? llvm::is_contained(cx.varyingLocals, expr.decl)
               : (attributeOf(cx, cx.owner, Attr::Shader) || attributeOf(cx, cx.owner, Attr::NumThreads));
  if (cx.inquiry.recursionDepth > maxTermDepth)
    return false;
  const llvm::SaveAndRestore depth(cx.inquiry.recursionDepth, cx.inquiry.recursionDepth + 1);
  return llvm::any_of(expr.operands, [&](ExprId operand) { return variesAtRunTime(cx, operand); });
}

ExprId thisArgument(Context& cx, NodeId node, const Overloads& callee, const Found& found, TermId type) {
  ExprId base = callee.base;
  if (!base && found.throughThis) {
    DeclId user = cx.owner;
    while (cx[user].parent && cx[user].parent != found.throughThis && user != found.throughThis)
      user = cx[user].parent;
    const bool inLambda = cx[enclosingType(cx, cx.owner)].has(Trait::Lambda);
    if ((isInstanceMember(cx, user) || cx[user].kind == DeclKind::Constructor) &&
        (enclosingType(cx, cx.owner) == found.throughThis || inLambda))
      base = thisExpr(cx, node);
  }
  if (!base || cx[base].kind == ExprKind::Type)
    return report(cx, callee.node ? callee.node : node, needsObject, cx[found.decl].name);
  return upcast(cx, base, type);
}

ExprId buildCall(Context& cx, NodeId node, const Overloads& callee, const Candidate& chosen,
                 ArrayRef<ExprId> arguments) {
  const DeclId decl = chosen.found.decl;
  const Signature& signature = chosen.signature;
  record(cx, callee.node, chosen.primal);
  checkAvailability(cx, callee.node ? callee.node : node, decl);
  if (!callee.derivatives.empty()) {
    record(cx, callee.derivativeNode, chosen.callee);
    if (!checkDifferentiable(cx, callee, chosen))
      return absorb(cx);
  } else if (cx[decl].has(Trait::Memberwise)) {
    return buildMemberwise(cx, node, chosen, arguments);
  }

  if (isRequirement(cx, decl) && isUntested(cx, cx.terms.named(cx[decl].parent, chosen.found.outer)))
    report(cx, callee.node ? callee.node : node, untested, requirementSelf(cx, chosen.primal), cx[decl].parent);

  Exprs operands;
  ArrayRef<SignatureParameter> parameters = signature.parameters;
  if (signature.hasThis || chosen.bindsThis) {
    const SignatureParameter& self = parameters.front();
    parameters = parameters.drop_front();
    const TermId primalType = chosen.bindsThis ? signatureOf(cx, chosen.primal).parameters[0].type : self.type;
    ExprId object = thisArgument(cx, node, callee, chosen.found, primalType);
    const bool isWritten = self.passing == Passing::InOut || self.passing == Passing::Ref;
    const bool isReference = cx[self.type].decl && cx[cx[self.type].decl].has(Trait::Class);
    if (primalType != self.type)
      object = call(cx, node, lookup(cx, Name("diffPair"), true), {object});
    else if (isWritten && !attributeOf(cx, decl, Attr::RefThis) && !cx[object].isMutable && !isReference &&
             cx[decl].kind != DeclKind::Subscript && !cx[typeOf(cx, object)].hasError)
      object = report(cx, callee.node ? callee.node : node, mutatesImmutable, cx[decl].name);
    else if (self.passing == Passing::InOut)
      checkMutated(cx, node, decl, object);
    operands.push_back(object);
  }
  for (const SignatureParameter& parameter : parameters) {
    if (cx[parameter.type].kind == TermKind::Pack) {
      Exprs elements;
      for (const TermId element : cx[parameter.type].args) {
        elements.push_back(passArgument(cx, arguments.front(),
                                        {.name = parameter.name, .type = element, .passing = parameter.passing}));
        arguments = arguments.drop_front();
      }
      operands.push_back(make(cx, ExprKind::Pack, parameter.type, node, elements));
    } else if (arguments.empty()) {
      const TermId initializer = cx.terms.named(parameter.decl, cx[chosen.primal].args);
      operands.push_back(add(cx, {.kind = ExprKind::Call, .type = parameter.type, .term = initializer}, node));
    } else {
      operands.push_back(passArgument(cx, arguments.front(), parameter));
      arguments = arguments.drop_front();
    }
  }
  if (cx[decl].kind == DeclKind::Subscript)
    return storageExpr(cx, node, chosen.callee, signature.result, operands);
  if (const Name how = cx[decl].module == libraryModule && callee.derivatives.empty()
                           ? attributeWord(cx, decl, Attr::InlineOperation)
                           : Name())
    return inlineCall(cx, node, how, signature.result, operands);
  checkThrowing(cx, node, signature.error);
  if (!cx[decl].generics.empty() && cx[decl].module != libraryModule && !checkShapes(cx, node, signature.result))
    return absorb(cx);
  const ExprId call = add(cx,
                          {.kind = ExprKind::Call,
                           .type = signature.result,
                           .term = chosen.callee,
                           .operands = {operands.begin(), operands.end()}},
                          node);
  if (builtinOf(cx, signature.result) != Builtin::Opaque || cx[cx[signature.result].decl].name != "Ref")
    return call;
  return add(
      cx, {.kind = ExprKind::Dereference, .isMutable = true, .type = cx[signature.result].args[0], .operands = {call}},
      node);
}

void checkThrowing(Context& cx, NodeId node, TermId error) {
  if (!node)
    return;
  const bool isStatement = cx[node].kind == Kind::Throw;
  if (!error || (!isStatement && node != cx.triedCall)) {
    if (error || node == cx.triedCall)
      report(cx, node, error ? throwWithoutTry : tryWithoutThrow);
    return;
  }
  constexpr Message<> throwInDefer{30113, "an error cannot leave a 'defer': catch it inside"};
  constexpr Message<> throwUncaught{30115, "nothing catches this error: declare 'throws', or use 'do' and 'catch'"};
  constexpr Message<TermId, TermId> throwsOther{30116, "this throws '{0}', but the function throws '{1}'"};
  for (const JumpTarget& target : llvm::reverse(cx.targets)) {
    const Stmt& statement = cx[target.statement];
    if (statement.kind == StmtKind::Catch && (!statement.decl || typeOf(cx, statement.decl) == error))
      return;
    if (statement.kind == StmtKind::Defer) {
      report(cx, node, isStatement ? throwInDefer : uncaughtInDefer);
      return;
    }
  }
  const TermId declared =
      cx[cx.owner].isFunction() && !cx.isInLambda ? declaredSignature(cx, cx.owner).error : TermId();
  if (!declared)
    report(cx, node, isStatement ? throwUncaught : uncaught);
  else if (declared != error)
    report(cx, node, isStatement ? throwsOther : otherError, error, declared);
}

void checkAvailability(Context& cx, NodeId node, DeclId decl) {
  if (attributeOf(cx, decl, Attr::Deprecated))
    report(cx, node, deprecated, decl, attributeWord(cx, decl, Attr::Deprecated).text());
  if (const Place attribute = attributeOf(cx, decl, Attr::RemovedSince)) {
    const syntax::Tree& tree = cx.treeOf(attribute);
    const ArrayRef<NodeId> parts = tree.children(attribute.node);
    if (parts.size() == 3 && tree[parts[1]].value <= static_cast<uint64_t>(cx.version()))
      report(cx, node, removed, decl, tree[parts[2]].name.text());
  }
}

} // namespace patois::sema
