// Checks calls, and builds the typed call once overload resolution has chosen.
#include "analysis/sema/checker.h"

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

} // namespace

Exprs Checker::packElements(ExprId pack) {
  if (at(typeOf(pack)).kind != TermKind::Pack)
    return {pack};
  if (at(pack).kind == ExprKind::Pack)
    return Exprs(ArrayRef(at(pack).operands));
  Exprs elements;
  for (const TermId type : at(typeOf(pack)).args) {
    if (isPack(type))
      return {pack};
    elements.push_back(add({.kind = ExprKind::Field,
                            .isMutable = at(pack).isMutable,
                            .type = type,
                            .value = static_cast<int64_t>(elements.size()),
                            .operands = {pack}},
                           {}));
  }
  return elements;
}

Exprs Checker::checkArguments(ArrayRef<NodeId> nodes) {
  Exprs arguments;
  for (const NodeId node : nodes)
    llvm::append_range(arguments, packElements(checkValue(node)));
  return arguments;
}

ExprId Checker::checkCall(NodeId node) {
  const NodeId calleeNode = child(node, 0);
  if (at(calleeNode).kind == Kind::Name)
    if (const ExprId special = checkSpecialCall(node, at(calleeNode).name))
      return special;
  const ExprId callee = checkExpr(calleeNode);
  const Exprs arguments = checkArguments(children(node).drop_front());
  return callValue(node, callee, arguments);
}

ExprId Checker::callValue(NodeId node, ExprId callee, ArrayRef<ExprId> arguments) {
  if (at(callee).kind == ExprKind::Type)
    return construct(node, at(callee).term, arguments);
  if (at(callee).kind == ExprKind::Overloads) {
    const Overloads& set = overloadSets[at(callee).value];
    return at(set.items[0].decl).isType() ? constructGeneric(node, set, arguments) : call(node, set, arguments);
  }
  callee = openValue(toValue(callee));
  const Term& type = at(typeOf(callee));
  if (type.kind != TermKind::FunctionType) {
    Overloads operators = lookupMember(typeOf(callee), Name("()"));
    operators.base = callee;
    return operators.items.empty() ? report(node, notCallable, typeOf(callee)) : call(node, operators, arguments);
  }
  if (arguments.size() + 1 != type.args.size())
    return report(node, wrongCount, static_cast<int64_t>(type.args.size()) - 1);
  Exprs operands{callee};
  for (const auto& [index, argument] : llvm::enumerate(arguments))
    operands.push_back(passArgument(
        argument, {.type = type.args[index + 1], .passing = static_cast<Passing>(type.value >> (3 * index) & 7)}));
  return make(ExprKind::IndirectCall, type.args[0], node, operands);
}

ExprId Checker::callMember(NodeId node, ExprId base, StringRef name, ArrayRef<ExprId> arguments) {
  return callValue(node, member(node, base, Name(name)), arguments);
}

ExprId Checker::call(NodeId node, const Overloads& callee, ArrayRef<ExprId> arguments) {
  const auto best = bestCandidates(callee, arguments);
  if (best.size() == 1 && best[0].failure == Failure::None)
    return buildCall(node, callee, best[0], arguments);
  record(callee.node, best[0].primal ? best[0].primal : selfTerm(best[0].found.decl));
  // A function without a derivative is the mistake, whatever the arguments.
  if (callee.items.size() == 1 && !callee.derivatives.empty() && !checkDifferentiable(callee, best[0]))
    return absorb();
  return reportCallFailure(node, callee, best, arguments);
}

/// Whether the value surely comes from a shader parameter. A local may still turn out constant once loops are unrolled.
bool Checker::variesAtRunTime(ExprId value) {
  const Expr& expr = at(value);
  if (expr.kind == ExprKind::Global)
    return !at(at(expr.term).decl).has(Trait::Const) && !at(at(expr.term).decl).has(Trait::Static) &&
           builtinOf(expr.type) != Builtin::Opaque;
  if (expr.kind == ExprKind::Local)
    return at(expr.decl).kind != DeclKind::Parameter
               ? llvm::is_contained(cx->varyingLocals, expr.decl)
               : (attributeOf(cx->owner, Attr::Shader) || attributeOf(cx->owner, Attr::NumThreads));
  if (recursionDepth > maxTermDepth)
    return false;
  const llvm::SaveAndRestore depth(recursionDepth, recursionDepth + 1);
  return llvm::any_of(expr.operands, [&](ExprId operand) { return variesAtRunTime(operand); });
}

ExprId Checker::passArgument(ExprId argument, const SignatureParameter& parameter) {
  const TermId type = parameter.type;
  if (parameter.decl && at(parameter.decl).has(Trait::Constexpr) && variesAtRunTime(argument))
    report(argument, at(parameter.decl).module == libraryModule ? needsConstant : notConstexpr, parameter.name);
  if (at(type).hasOpened && eraseOpened(type) == eraseOpened(typeOf(argument))) {
    if (isInterface(typeOf(argument)))
      argument = add({.kind = ExprKind::Open,
                      .isMutable = at(argument).isMutable,
                      .type = type,
                      .place = at(argument).place,
                      .operands = {argument}},
                     {});
  } else if (parameter.passing == Passing::In || parameter.passing == Passing::ConstRef) {
    return convert(argument, type);
  }
  if (parameter.passing == Passing::In || parameter.passing == Passing::ConstRef || at(typeOf(argument)).hasError ||
      at(type).hasError)
    return argument;
  const Conversion::Kind how = at(type).hasOpened ? Conversion::Kind::Identity : classify(argument, type).kind;
  if (how == Conversion::Kind::Interface && at(argument).isMutable && !isInterface(eraseOpened(typeOf(argument))))
    return report(argument, concreteForInterface, typeOf(argument), type);
  const bool isWider = shapeOf(typeOf(argument)).scalar == Scalar::Double && shapeOf(type).scalar != Scalar::Double;
  const bool convertsBack =
      how == Conversion::Kind::Numeric &&
      (builtinOf(type) == Builtin::Array ||
       (classifyTypes(type, typeOf(argument)) &&
        (!isWider || cx->module == libraryModule || (parameter.decl && at(parameter.decl).module == libraryModule))));
  const bool isReference = at(type).decl && at(at(type).decl).has(Trait::Class) && parameter.passing == Passing::Ref;
  if ((!at(argument).isMutable && !isReference) ||
      (how != Conversion::Kind::Identity && how != Conversion::Kind::Upcast && !convertsBack))
    return report(argument, needsStorage, parameter.name);
  if (const Expr& element = at(argument);
      element.kind == ExprKind::Element && at(element.operands[0]).kind == ExprKind::Swizzle &&
      builtinOf(typeOf(at(element.operands[0]).operands[0])) == Builtin::Matrix && variesAtRunTime(element.operands[1]))
    report(argument, needsConstant, parameter.name);
  if (how == Conversion::Kind::Identity)
    return argument;
  const ExprId converted = convertsBack ? numericCast(argument, type) : upcast(argument, type);
  at(converted).isMutable = true;
  return converted;
}

ExprId Checker::thisArgument(NodeId node, const Overloads& callee, const Found& found, TermId type) {
  ExprId base = callee.base;
  if (!base && found.throughThis) {
    DeclId user = cx->owner;
    while (at(user).parent && at(user).parent != found.throughThis && user != found.throughThis)
      user = at(user).parent;
    const bool inLambda = at(enclosingType(cx->owner)).has(Trait::Lambda);
    if ((isInstanceMember(user) || at(user).kind == DeclKind::Constructor) &&
        (enclosingType(cx->owner) == found.throughThis || inLambda))
      base = thisExpr(node);
  }
  if (!base || at(base).kind == ExprKind::Type)
    return report(callee.node ? callee.node : node, needsObject, at(found.decl).name);
  return upcast(base, type);
}

ExprId Checker::buildCall(NodeId node, const Overloads& callee, const Candidate& chosen, ArrayRef<ExprId> arguments) {
  const DeclId decl = chosen.found.decl;
  const Signature& signature = chosen.signature;
  record(callee.node, chosen.primal);
  checkAvailability(callee.node ? callee.node : node, decl);
  if (!callee.derivatives.empty()) {
    record(callee.derivativeNode, chosen.callee);
    if (!checkDifferentiable(callee, chosen))
      return absorb();
  } else if (at(decl).has(Trait::Memberwise)) {
    return buildMemberwise(node, chosen, arguments);
  }

  if (isRequirement(decl) && isUntested(terms.named(at(decl).parent, chosen.found.outer)))
    report(callee.node ? callee.node : node, untested, requirementSelf(chosen.primal), at(decl).parent);

  Exprs operands;
  ArrayRef<SignatureParameter> parameters = signature.parameters;
  if (signature.hasThis || chosen.bindsThis) {
    const SignatureParameter& self = parameters.front();
    parameters = parameters.drop_front();
    const TermId primalType = chosen.bindsThis ? signatureOf(chosen.primal).parameters[0].type : self.type;
    ExprId object = thisArgument(node, callee, chosen.found, primalType);
    const bool isWritten = self.passing == Passing::InOut || self.passing == Passing::Ref;
    const bool isReference = at(self.type).decl && at(at(self.type).decl).has(Trait::Class);
    if (primalType != self.type)
      object = call(node, lookup(Name("diffPair"), true), {object});
    else if (isWritten && !attributeOf(decl, Attr::RefThis) && !at(object).isMutable && !isReference &&
             at(decl).kind != DeclKind::Subscript && !at(typeOf(object)).hasError)
      object = report(callee.node ? callee.node : node, mutatesImmutable, at(decl).name);
    else if (self.passing == Passing::InOut)
      checkReadable(object);
    operands.push_back(object);
  }
  for (const SignatureParameter& parameter : parameters) {
    if (at(parameter.type).kind == TermKind::Pack) {
      Exprs elements;
      for (const TermId element : at(parameter.type).args) {
        elements.push_back(
            passArgument(arguments.front(), {.name = parameter.name, .type = element, .passing = parameter.passing}));
        arguments = arguments.drop_front();
      }
      operands.push_back(make(ExprKind::Pack, parameter.type, node, elements));
    } else if (arguments.empty()) {
      const TermId initializer = terms.named(parameter.decl, at(chosen.primal).args);
      operands.push_back(add({.kind = ExprKind::Call, .type = parameter.type, .term = initializer}, node));
    } else {
      operands.push_back(passArgument(arguments.front(), parameter));
      arguments = arguments.drop_front();
    }
  }
  if (at(decl).kind == DeclKind::Subscript)
    return storageExpr(node, chosen.callee, signature.result, operands);
  if (const Name how = at(decl).module == libraryModule && callee.derivatives.empty()
                           ? attributeWord(decl, Attr::InlineOperation)
                           : Name())
    return inlineCall(node, how, signature.result, operands);
  checkThrowing(node, signature.error);
  const ExprId call = add({.kind = ExprKind::Call,
                           .type = signature.result,
                           .term = chosen.callee,
                           .operands = {operands.begin(), operands.end()}},
                          node);
  if (builtinOf(signature.result) != Builtin::Opaque || at(at(signature.result).decl).name != "Ref")
    return call;
  return add(
      {.kind = ExprKind::Dereference, .isMutable = true, .type = at(signature.result).args[0], .operands = {call}},
      node);
}

// The library marks with `[__inline(How)]` the functions that are one of the typed body's own forms.
ExprId Checker::inlineCall(NodeId node, Name how, TermId type, ArrayRef<ExprId> arguments) {
  if (how == "Zero")
    return make(ExprKind::Zero, type, node);
  if (how == "Aggregate")
    return make(ExprKind::Aggregate, type, node,
                at(arguments[0]).kind == ExprKind::Pack ? ArrayRef(at(arguments[0]).operands) : arguments);
  if (how == "Convert")
    return builtinOf(type) == Builtin::Optional ? convert(arguments[0], type) : numericCast(arguments[0], type);
  const ExprId select = make(ExprKind::Conditional, type, node, arguments);
  at(select).value = 1;
  return select;
}

/// `node` is a call, or a `throw` statement, which needs no `try`.
void Checker::checkThrowing(NodeId node, TermId error) {
  if (!node)
    return;
  const bool isStatement = at(node).kind == Kind::Throw;
  if (!error || (!isStatement && node != cx->triedCall)) {
    if (error || node == cx->triedCall)
      report(node, error ? throwWithoutTry : tryWithoutThrow);
    return;
  }
  constexpr Message<> throwInDefer{30113, "an error cannot leave a 'defer': catch it inside"};
  constexpr Message<> throwUncaught{30115, "nothing catches this error: declare 'throws', or use 'do' and 'catch'"};
  constexpr Message<TermId, TermId> throwsOther{30116, "this throws '{0}', but the function throws '{1}'"};
  for (const JumpTarget& target : llvm::reverse(cx->targets)) {
    const Stmt& statement = at(target.statement);
    if (statement.kind == StmtKind::Catch && (!statement.decl || typeOf(statement.decl) == error))
      return;
    if (statement.kind == StmtKind::Defer) {
      report(node, isStatement ? throwInDefer : uncaughtInDefer);
      return;
    }
  }
  const TermId declared = at(cx->owner).isFunction() && !cx->enclosing ? declaredSignature(cx->owner).error : TermId();
  if (!declared)
    report(node, isStatement ? throwUncaught : uncaught);
  else if (declared != error)
    report(node, isStatement ? throwsOther : otherError, error, declared);
}

void Checker::checkAvailability(NodeId node, DeclId decl) {
  if (attributeOf(decl, Attr::Deprecated))
    report(node, deprecated, decl, attributeWord(decl, Attr::Deprecated).text());
  if (const Place attribute = attributeOf(decl, Attr::RemovedSince)) {
    const syntax::Tree& tree = treeOf(attribute);
    const ArrayRef<NodeId> parts = tree.children(attribute.node);
    if (parts.size() == 3 && tree[parts[1]].value <= static_cast<uint64_t>(version()))
      report(node, removed, decl, tree[parts[2]].name.text());
  }
}

} // namespace patois::sema
