// Checks an expression by its kind, and the kinds that need no file of their own.
#include "analysis/sema/bodies/expressions.h"

#include "analysis/sema/bodies/statements.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/conversions.h"
#include "analysis/sema/services/derivatives.h"
#include "analysis/sema/services/lookup.h"
#include "analysis/sema/services/overloads.h"
#include "analysis/sema/services/queries.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/declare.h"
#include "analysis/sema/store/resolve.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {
namespace {

constexpr Message<TermId> typeAsValue{30019, "'{0}' is a type, but a value is needed here"};
constexpr Message<DeclId> namespaceAsValue{30019, "'{0}' is a namespace, but a value is needed here"};
constexpr Message<Name> ambiguousName{39999, "'{0}' is overloaded or generic, and nothing here says which is meant"};
constexpr Message<> noThis{38101, "'this' is only available in a member of a type"};
constexpr Message<> staticThis{30120, "a static member has no 'this'"};
constexpr Message<> tryWithoutCall{30090, "'try' must stand directly before a call"};
constexpr Message<> noDiffWithoutCall{38031,
                                      "'no_diff' applies to a call or a subscript; use 'detach' for other values"};
constexpr Message<TermId> newWithoutClass{30065, "'new' makes objects of a class, and '{0}' is not one"};
constexpr Message<TermId, TermId> unrelatedTest{30304, "a '{0}' is never a '{1}'"};
constexpr Message<TermId> testsInterface{30301, "'is' tests for a concrete type, and '{0}' is an interface"};
constexpr Message<TermId> castsToInterface{30302, "'as' converts to a concrete type, and '{0}' is an interface"};
constexpr Message<> eachOutsideExpand{30104, "'each' must be inside an 'expand'"};
constexpr Message<TermId> eachOfNonPack{30103, "'each' takes a pack or a tuple, not '{0}'"};
constexpr Message<> expandWithoutEach{30105, "'expand' needs an 'each' inside it"};
constexpr Message<> assignsInCondition{30057, "this condition assigns; write '==', or put it in parentheses"};
constexpr Message<TermId, TermId> testsBaseStruct{
    30300, "only an interface value can turn out to be a '{1}', and '{0}' is a struct"};
constexpr Message<TermId> pointerToClass{30400, "'{0}' is a class, so there can be no pointer to it"};
constexpr Message<DeclId> idleNoDiff{38033, "'no_diff' has no derivative to drop, because '{0}' is not differentiable"};
constexpr Message<> constantType{20018, "'const' applies to variables, not to types"};
constexpr Message<Name> notOfTypes{31201, "'{0}' is not allowed on a type"};

/// The function around us if it is neither differentiable nor a derivative itself; otherwise none.
DeclId plainFunctionAround(Context& cx) {
  const DeclId function = cx.owner;
  if (!cx[function].isFunction() || cx[function].has(Trait::Synthesized) || cx[function].name == "$derivative" ||
      cx.module == libraryModule)
    return {};

  for (const Attr role :
       {Attr::ForwardDerivativeOf, Attr::BackwardDerivativeOf, Attr::PrimalSubstituteOf, Attr::PrimalSubstitute})
    if (attributeOf(cx, function, role))
      return {};
  return signatureOf(cx, selfTerm(cx, function), true).differentiability == Differentiability::None ? function
                                                                                                    : DeclId();
}

ExprId checkNoDiff(Context& cx, NodeId node) {
  NodeId inner = cx.child(node, 0);
  const ExprId operand = checkExpr(cx, inner);
  if (cx[operand].kind == ExprKind::Type)
    return operand;

  while (cx[inner].kind == Kind::Paren && cx.child(inner, 0))
    inner = cx.child(inner, 0);
  if (llvm::is_contained({Kind::Name, Kind::Member, Kind::FloatLiteral, Kind::IntLiteral}, cx[inner].kind))
    report(cx, node, noDiffWithoutCall);
  else if (const DeclId function = plainFunctionAround(cx))
    report(cx, node, idleNoDiff, function);

  const ExprId value = toValue(cx, operand);
  return make(cx, ExprKind::NoDiff, typeOf(cx, value), node, {value});
}

ExprId checkNew(Context& cx, NodeId node) {
  const NodeId operand = cx.child(node, 0);
  ExprId object;
  if (cx[operand].kind == Kind::Call) {
    const ExprId callee = checkExpr(cx, cx.child(operand, 0));
    object = callValue(cx, operand, callee, checkArguments(cx, cx.children(operand).drop_front()));
  } else {
    object = construct(cx, node, checkType(cx, operand), {});
  }

  const TermId type = typeOf(cx, object);
  return isClass(cx, type) ? object : report(cx, node, newWithoutClass, type);
}

ExprId checkPointerType(Context& cx, NodeId node) {
  const TermId pointee = checkType(cx, cx.child(node, 0));
  return isClass(cx, pointee) ? report(cx, node, pointerToClass, pointee)
                              : typeExpr(cx, pointerType(cx, pointee), node);
}

ExprId checkModifiedType(Context& cx, NodeId node) {
  const TermId type = checkType(cx, cx.child(node, 0));
  switch (findAttribute(AttributeForm::Modifier, cx[node].name.text())) {
  case Attr::RowMajor: return typeExpr(cx, withLayout(cx, type, 1), node);
  case Attr::ColumnMajor: return typeExpr(cx, withLayout(cx, type, 2), node);
  case Attr::Const: report(cx, node, constantType); break;
  case Attr::Normalized:
  case Attr::NoDiff:
  case Attr::Dyn:
  case Attr::Some:
  case Attr::Precision:
  // The parser has reported it.
  case Attr::Volatile: break;
  default: report(cx, node, notOfTypes, cx[node].name);
  }
  return typeExpr(cx, type, node);
}

ExprId reportUnrelated(Context& cx, NodeId node, TermId type, TermId tested) {
  const bool isDerived = isKind(cx, type, DeclKind::Struct) && findConformance(cx, tested, type);
  return report(cx, node, isDerived ? testsBaseStruct : unrelatedTest, type, tested);
}

ExprId checkOtherExpr(Context& cx, NodeId node) {
  const NodeId first = cx.child(node, 0);
  switch (cx[node].kind) {
  case Kind::Cast: {
    const ExprId target = checkExpr(cx, first);
    if (cx[target].kind != ExprKind::Type && cx[target].kind != ExprKind::Error && cx[node].has(syntax::Guessed))
      cx.wrongGuess = node;
    const ExprId operand = checkValue(cx, cx.child(node, 1));
    const bool isFunction =
        cx[target].kind == ExprKind::Overloads && cx[cx.overloadsOf(cx[target]).items[0].decl].isFunction();
    return isFunction ? callValue(cx, node, target, {operand}) : explicitCast(cx, operand, toType(cx, target));
  }
  case Kind::Try: {
    if (cx[first].kind != Kind::Call)
      return report(cx, node, tryWithoutCall);
    const llvm::SaveAndRestore tried(cx.triedCall, first);
    const ExprId call = checkValue(cx, first);
    return make(cx, ExprKind::Try, typeOf(cx, call), node, {call});
  }
  case Kind::NoDiff: return checkNoDiff(cx, node);
  case Kind::New: return checkNew(cx, node);
  case Kind::SpirvAsm: {
    Expr block{.kind = ExprKind::SpirvAsm, .type = voidType(cx)};
    std::string text;
    const NodeId* operand = cx.children(node).begin();
    for (const StringRef word : llvm::split(cx[node].name.text(), ' ')) {
      text.append(word).push_back(' ');
      if (!llvm::is_contained({"$", "$$", "&", "!"}, word) || operand == cx.children(node).end())
        continue;
      const ExprId value = word == "$" || word == "!" ? checkValue(cx, *operand) : checkExpr(cx, *operand);
      if (cx[value].kind == ExprKind::Type && cx[value].term == voidType(cx))
        text.insert(text.size() - 1, "void");
      else if (cx[value].kind == ExprKind::Type)
        block.operands.push_back(make(cx, ExprKind::Zero, cx[value].term, *operand));
      else
        block.operands.push_back(value);
      ++operand;
    }
    block.name = Name(text);
    return add(cx, std::move(block), node);
  }
  default: return absorb(cx);
  }
}

ExprId checkLiteral(Context& cx, NodeId node) {
  const syntax::Node& literal = cx[node];
  const StringRef suffix = literal.name.text();
  const auto value = static_cast<int64_t>(literal.value);
  if (literal.kind == Kind::BoolLiteral)
    return integer(cx, boolType(cx), value, node);
  if (literal.kind == Kind::StringLiteral)
    return add(cx, {.kind = ExprKind::String, .type = libraryType(cx, "String"), .name = literal.name}, node);
  if (literal.kind == Kind::FloatLiteral) {
    const Scalar scalar = suffix.contains('h') ? Scalar::Half : suffix.contains('l') ? Scalar::Double : Scalar::Float;
    return add(cx, {.kind = ExprKind::Real, .type = scalarType(cx, scalar), .value = value}, node);
  }
  const bool saysUnsigned = suffix.contains('u');
  if (suffix.contains('z'))
    return integer(cx, libraryType(cx, saysUnsigned ? "uintptr_t" : "intptr_t"), value, node);
  const bool mayBeUnsigned = saysUnsigned || literal.has(syntax::NonDecimal);
  Scalar scalar = saysUnsigned || value < 0 ? Scalar::UInt64 : Scalar::Int64;
  if (!suffix.contains("ll") && !saysUnsigned && literal.value <= INT32_MAX)
    scalar = Scalar::Int32;
  else if (!suffix.contains("ll") && mayBeUnsigned && literal.value <= UINT32_MAX)
    scalar = Scalar::UInt32;
  return integer(cx, scalarType(cx, scalar), value, node);
}

ExprId checkParen(Context& cx, NodeId node) {
  NodeId inner = cx.child(node, 0);
  const auto isComma = [&](NodeId id) { return cx[id].kind == Kind::Binary && cx[id].op == Operator::Comma; };
  if (inner && (!isComma(inner) || cx.version() < LanguageVersion::V2026)) {
    const ExprId result = checkExpr(cx, inner);
    if (cx[result].kind == ExprKind::Type && cx[node].has(syntax::Guessed))
      cx.wrongGuess = node;
    return result;
  }
  llvm::SmallVector<NodeId, 4> elements;
  for (; inner && isComma(inner); inner = cx.child(inner, 0))
    elements.insert(elements.begin(), cx.child(inner, 1));
  if (inner)
    elements.insert(elements.begin(), inner);
  return call(cx, node, lookup(cx, Name("makeTuple"), true), checkArguments(cx, elements));
}

ExprId checkTypeTest(Context& cx, NodeId node) {
  const ExprId operand = checkExpr(cx, cx.child(node, 0));
  const TermId tested = checkType(cx, cx.child(node, 1));
  const bool isTest = cx[node].kind == Kind::Is;
  const bool isOfType = cx[operand].kind == ExprKind::Type;
  const ExprId value = isOfType && isTest ? operand : toValue(cx, operand);
  const TermId type = isOfType && isTest ? cx[operand].term : typeOf(cx, value);
  const bool isDynamic = isInterface(cx, eraseOpened(cx, type));
  const TermId result = isTest ? boolType(cx) : libraryType(cx, "Optional", {tested});
  if (cx[type].hasError || cx[tested].hasError)
    return absorb(cx);
  if (isInterface(cx, tested) && !conforms(cx, type, tested) && !cx[type].hasParameters)
    return report(cx, cx.child(node, 1), isTest ? testsInterface : castsToInterface, tested);
  if (isTest && isKind(cx, tested, DeclKind::Interface))
    cx.tested.push_back(witnessOf(cx, tested, type));
  if (isTest && (isOfType || !isDynamic) && !cx[type].hasOpened) {
    const bool isKnown = !cx[type].hasParameters && !cx[tested].hasParameters && !cx[cx[type].decl].has(Trait::Extern);
    if (isKnown && !isOfType && type != tested && !conforms(cx, type, tested))
      return reportUnrelated(cx, node, type, tested);
    return constantExpr(cx,
                        isKnown || !cx[cx[type].decl ? cx[type].decl : globalScope].has(Trait::Extern)
                            ? operation(cx, TermOp::Is, {type, tested})
                            : cx.terms.compound(TermKind::Operation, {type, tested}, static_cast<int64_t>(TermOp::Is)),
                        result, node);
  }
  if (!isTest && classify(cx, value, tested) && (type == tested || !cx[type].hasParameters) && !shapeOf(cx, type))
    return convert(cx, convert(cx, value, tested), result);
  if (!isDynamic && !isAbstract(cx, type) && !cx[type].hasParameters && !cx[tested].hasParameters && type != tested)
    return reportUnrelated(cx, node, type, tested);
  return add(cx, {.kind = isTest ? ExprKind::Is : ExprKind::As, .type = result, .term = tested, .operands = {value}},
             node);
}

ExprId checkExpand(Context& cx, NodeId node) {
  // Each level checks its pattern twice or more.
  constexpr unsigned deepestExpand = 8;
  constexpr Message<std::string> expandTooDeep{
      90006, "'expand' nests more than {0} deep here; move the inner ones into a function"};
  const std::function<unsigned(NodeId)> depthOf = [&](NodeId id) {
    unsigned depth = 0;
    for (const NodeId inner : cx.children(id))
      depth = std::max(depth, inner ? depthOf(inner) : 0);
    return depth + (cx[id].kind == Kind::Expand ? 1 : 0);
  };
  if (depthOf(node) > deepestExpand)
    return report(cx, node, expandTooDeep, std::to_string(deepestExpand));

  TermId pack;
  const llvm::SaveAndRestore expansion(cx.expansion, &pack);
  const llvm::SaveAndRestore index(cx.expansionIndex, -1);
  const auto isKnown = [&] {
    return pack && cx[pack].kind == TermKind::Pack &&
           llvm::none_of(cx[pack].args, [&](TermId e) { return isPack(cx, e); });
  };
  succeeds(cx, [&] { checkExpr(cx, cx.child(node, 0)); });
  if (isKnown()) {
    Exprs elements;
    Terms types;
    for (cx.expansionIndex = 0; cx.expansionIndex < static_cast<int>(cx[pack].args.size()); ++cx.expansionIndex) {
      elements.push_back(checkExpr(cx, cx.child(node, 0)));
      types.push_back(cx[elements.back()].kind == ExprKind::Type ? cx[elements.back()].term
                                                                 : typeOf(cx, toValue(cx, elements.back())));
    }
    return !elements.empty() && cx[elements[0]].kind == ExprKind::Type
               ? typeExpr(cx, packOf(cx, types), node)
               : make(cx, ExprKind::Pack, packOf(cx, types), node, elements);
  }
  const ExprId pattern = checkExpr(cx, cx.child(node, 0));
  if (!pack)
    return cx[pattern].kind == ExprKind::Error ? pattern : report(cx, node, expandWithoutEach);
  if (cx[pattern].kind == ExprKind::Type)
    return typeExpr(cx, expansionOf(cx, cx[pattern].term, pack), node);
  const ExprId value = toValue(cx, pattern);
  const TermId type = expansionOf(cx, typeOf(cx, value), pack);
  if (const TermId constant = cx[value].kind == ExprKind::Integer ? TermId() : evaluate(cx, value))
    return constantExpr(cx, expansionOf(cx, constant, pack), type, node);
  return add(cx, {.kind = ExprKind::Expand, .type = type, .term = pack, .operands = {value}}, node);
}

ExprId checkEach(Context& cx, NodeId node) {
  const ExprId operand = checkExpr(cx, cx.child(node, 0));
  const bool isType = cx[operand].kind == ExprKind::Type;
  const ExprId value = isType ? operand : toValue(cx, operand);
  const TermId whole = isType ? cx[operand].term : typeOf(cx, value);
  const TermId pack = builtinOf(cx, whole) == Builtin::Tuple ? cx[whole].args[0] : whole;
  if (!isPack(cx, pack))
    return report(cx, node, eachOfNonPack, whole);
  if (!cx.expansion)
    return report(cx, node, eachOutsideExpand);
  if (!*cx.expansion)
    *cx.expansion = cx[pack].kind == TermKind::Expand ? cx[pack].args[1] : pack;
  const auto index = static_cast<size_t>(cx.expansionIndex);
  const bool isIndexed = cx[pack].kind == TermKind::Pack && index < cx[pack].args.size();
  const TermId element = isIndexed ? cx[pack].args[index] : applyEqualities(cx, elementOf(cx, pack));
  if (isType)
    return typeExpr(cx, isIndexed ? element : elementOf(cx, pack), node);
  if (cx[value].kind == ExprKind::Constant && !isIndexed)
    return constantExpr(cx, elementOf(cx, cx[value].term), element, node);
  return add(cx,
             {.kind = isIndexed ? ExprKind::Field : ExprKind::Each,
              .isMutable = cx[value].isMutable,
              .type = element,
              .value = cx.expansionIndex,
              .operands = {value}},
             node);
}

} // namespace

ExprId add(Context& cx, Expr expr, NodeId node) {
  if (!expr.place)
    expr.place = cx.place(node);
  cx.body->hasErrors |= cx[expr.type].hasError;
  return cx.body->exprs.add(std::move(expr));
}

ExprId make(Context& cx, ExprKind kind, TermId type, NodeId node, ArrayRef<ExprId> operands) {
  return add(cx, {.kind = kind, .type = type, .operands = {operands.begin(), operands.end()}}, node);
}

ExprId integer(Context& cx, TermId type, int64_t value, NodeId node) {
  return add(cx, {.kind = ExprKind::Integer, .type = type, .value = value}, node);
}

ExprId constantExpr(Context& cx, TermId term, TermId type, NodeId node) {
  if (cx[term].hasError)
    return absorb(cx);
  return integerOf(cx, term) ? integer(cx, type, cx[term].value, node)
                             : add(cx, {.kind = ExprKind::Constant, .type = type, .term = term}, node);
}

ExprId localExpr(Context& cx, DeclId decl, NodeId node) {
  const Decl& d = cx[decl];
  const bool isMutable = !d.has(Trait::Const) && d.passing != Passing::ConstRef;
  return add(cx, {.kind = ExprKind::Local, .isMutable = isMutable, .type = typeOf(cx, decl), .decl = decl}, node);
}

ExprId thisExpr(Context& cx, NodeId node) {
  if (cx.isInLambda)
    return capture(cx, {}, node);
  const DeclId type = enclosingType(cx, cx.owner);
  DeclId user = cx.owner;
  while (user && (cx[user].kind == DeclKind::Local || cx[user].kind == DeclKind::Parameter))
    user = cx[user].parent;
  if (!type || type == user)
    return report(cx, node, noThis);
  if (!isInstanceMember(cx, user) && cx[user].kind != DeclKind::Constructor)
    return report(cx, node, staticThis);
  const Decl& d = cx[user];
  const bool mutates = d.kind == DeclKind::Constructor || d.has(Trait::Mutating) ||
                       (d.kind == DeclKind::Accessor && d.name != "get" && !d.has(Trait::Nonmutating));
  return add(cx,
             {.kind = ExprKind::This, .isMutable = mutates || cx[type].has(Trait::Class), .type = selfType(cx, type)},
             node);
}

ExprId checkExpr(Context& cx, NodeId node) {
  if (!node)
    return absorb(cx);
  constexpr unsigned mostNesting = 4000;
  if (cx.inquiry.nesting >= mostNesting) {
    // In a context of its own, since that of a trial drops what is reported.
    constexpr Message<DeclId> tooDeep{90008, "'{0}' ends a chain of over 4,000 declarations that each need the next"};
    const DeclId owner = cx.owner;
    {
      Context inner(cx, owner);
      report(inner, owner, tooDeep, owner);
    }
    return absorb(cx);
  }
  const llvm::SaveAndRestore nested(cx.inquiry.nesting, cx.inquiry.nesting + 1);
  switch (cx[node].kind) {
  case Kind::Name: return checkName(cx, node);
  case Kind::IntLiteral:
  case Kind::FloatLiteral:
  case Kind::BoolLiteral:
  case Kind::StringLiteral: return checkLiteral(cx, node);
  case Kind::Member: return checkMember(cx, node);
  case Kind::Call: return checkCall(cx, node);
  case Kind::Index: return checkIndex(cx, node);
  case Kind::Generic: return checkGeneric(cx, node);
  case Kind::Unary: return checkUnary(cx, node);
  case Kind::Binary: return checkBinary(cx, node);
  case Kind::Assign: return checkAssignment(cx, node);
  case Kind::Conditional: return checkConditional(cx, node);
  case Kind::Paren: return checkParen(cx, node);
  case Kind::InitList: return make(cx, ExprKind::InitList, voidType(cx), node, checkArguments(cx, cx.children(node)));
  case Kind::Is:
  case Kind::As: return checkTypeTest(cx, node);
  case Kind::Lambda: return checkLambda(cx, node);
  case Kind::ForwardDiff:
  case Kind::BackwardDiff: return checkDerivative(cx, node);
  case Kind::Expand: return checkExpand(cx, node);
  case Kind::Each: return checkEach(cx, node);
  case Kind::PointerType: return checkPointerType(cx, node);
  case Kind::ModifiedType: return checkModifiedType(cx, node);
  case Kind::FunctionType: return checkFunctionType(cx, node);
  default: return checkOtherExpr(cx, node);
  }
}

ExprId toValue(Context& cx, ExprId id) {
  const Expr& expr = cx[id];
  if (expr.kind == ExprKind::Type)
    return report(cx, id, typeAsValue, expr.term);
  if (expr.kind == ExprKind::Namespace)
    return report(cx, id, namespaceAsValue, expr.decl);
  if (expr.kind != ExprKind::Overloads)
    return id;
  const Overloads& set = cx.overloadsOf(expr);
  auto items = set.items;
  llvm::erase_if(items, [&](const Found& item) {
    Solver solver = startSolving(cx, item.decl, item.outer, set.genericArguments);
    return !finishSolving(cx, solver);
  });
  const Found& found = items.empty() ? set.items[0] : items[0];
  Solver solver = startSolving(cx, found.decl, found.outer, set.genericArguments);
  const bool isOne = llvm::all_of(items, [&](const Found& other) {
    return other.decl == found.decl || other.distance > found.distance ||
           definitionOf(cx, other.decl) == definitionOf(cx, found.decl);
  });
  if (!isOne || !cx[found.decl].isFunction() || !finishSolving(cx, solver))
    return report(cx, id, ambiguousName, set.name);
  TermId function = cx.terms.named(found.decl, solver.arguments);
  record(cx, set.node, function);
  for (const TermKind mode : set.derivatives)
    function = cx.terms.compound(mode, {function});
  const Signature signature = signatureOf(cx, function);
  if (signature.hasThis)
    return thisArgument(cx, set.node, {.node = set.node}, {found.decl}, errorTerm);
  Terms parts{signature.result};
  int64_t passing = 0;
  for (const SignatureParameter& parameter : signature.parameters) {
    passing |= parts.size() <= 20 ? static_cast<int64_t>(parameter.passing) << (3 * (parts.size() - 1)) : 0;
    parts.push_back(parameter.type);
  }
  return add(cx,
             {.kind = ExprKind::FunctionValue,
              .type = cx.terms.compound(TermKind::FunctionType, parts, passing),
              .term = function,
              .place = expr.place},
             {});
}

ExprId checkValue(Context& cx, NodeId node) { return toValue(cx, checkExpr(cx, node)); }

ExprId checkCondition(Context& cx, NodeId node) {
  if (node && cx[node].kind == Kind::Assign && cx[node].op == Operator::None)
    report(cx, node, assignsInCondition);
  return convert(cx, checkValue(cx, node), boolType(cx));
}

} // namespace patois::sema
