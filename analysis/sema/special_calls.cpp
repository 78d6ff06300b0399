// What is written like a call but is the language's own: `sizeof`, pack queries, `__getAddress`.
#include "analysis/sema/extent.h"
#include "analysis/sema/queries.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::sema {
namespace {

constexpr Message<Name> takesOne{39999, "'{0}' takes one argument"};
constexpr Message<TermId> hasNoSize{30099, "'{0}' has no size in memory"};
constexpr Message<TermId> hasNoCount{30083, "'countof' takes an array, a tuple or a pack, not '{0}'"};
constexpr Message<TermId> notPack{30410, "this takes a pack or a tuple, not '{0}'"};
constexpr Message<> emptyPack{30411, "this pack is empty"};
constexpr Message<TermId> maybeEmpty{30412, "'{0}' may be empty; add 'where nonempty(...)'"};
constexpr Message<> noAddress{31160, "'__getAddress' takes a variable, not a call's result or a buffer's element"};
constexpr Message<> temporaryAddress{30079, "this has no address: it is constant or temporary"};
constexpr Message<> notRealConstant{30084, "'__floatAsInt' takes a floating-point constant"};

} // namespace

/// None when the name is an ordinary one.
ExprId Checker::checkSpecialCall(NodeId node, Name name) {
  const auto op = llvm::StringSwitch<std::optional<TermOp>>(name.text())
                      .Case("sizeof", TermOp::SizeOf)
                      .Case("alignof", TermOp::AlignOf)
                      .Case("countof", TermOp::CountOf)
                      .Case("__first", TermOp::First)
                      .Case("__last", TermOp::Last)
                      .Case("__trimFirst", TermOp::TrimFirst)
                      .Case("__trimLast", TermOp::TrimLast)
                      .Default(std::nullopt);
  if (name == "__packBranch" && children(node).size() == 4) {
    const TermId pack = checkGenericArgument(child(node, 1));
    const TermId ifEmpty = checkType(child(node, 2));
    const llvm::SaveAndRestore known(cx->nonEmptyPack, pack);
    const TermId otherwise = checkType(child(node, 3));
    return typeExpr(operation(TermOp::Select, {packQuery(TermOp::CountOf, pack), otherwise, ifEmpty}), node);
  }
  if (name == "__dispatch_kernel") {
    checkExpr(child(node, 1));
    checkArguments(children(node).drop_front(std::min<size_t>(2, children(node).size())));
    return child(node, 1) ? checkExpr(child(node, 1)) : report(node, takesOne, name);
  }
  if ((!op && name != "__getAddress" && name != "__floatAsInt") || !lookup(name).items.empty())
    return {};
  if (!child(node, 1))
    return report(node, takesOne, name);
  if (op)
    return *op <= TermOp::CountOf ? checkSizeQuery(node, *op) : checkPackQuery(node, *op);

  const ExprId operand = checkValue(child(node, 1));
  if (name == "__getAddress")
    return at(operand).kind == ExprKind::Call || (at(operand).kind == ExprKind::Accessor &&
                                                  builtinOf(typeOf(at(operand).operands[0])) == Builtin::Opaque)
               ? report(operand, noAddress)
               : addressOf(node, operand);
  const auto value = evaluateReal(operand);
  const auto scalar = shapeOf(typeOf(operand)).scalar;
  if (!value || scalar < Scalar::Half)
    return report(operand, notRealConstant);
  if (scalar == Scalar::Half) {
    llvm::APFloat real(*value);
    bool losesDigits = false;
    real.convert(llvm::APFloat::IEEEhalf(), llvm::APFloat::rmNearestTiesToEven, &losesDigits);
    return integer(scalarType(Scalar::Int16), real.bitcastToAPInt().getSExtValue(), node);
  }
  return scalar == Scalar::Float ? integer(intType(), llvm::bit_cast<int32_t>(static_cast<float>(*value)), node)
                                 : integer(scalarType(Scalar::Int64), llvm::bit_cast<int64_t>(*value), node);
}

ExprId Checker::checkSizeQuery(NodeId node, TermOp op) {
  ExprId operand = checkExpr(child(node, 1));
  const bool isType = at(operand).kind == ExprKind::Type || at(operand).kind == ExprKind::Overloads;
  if (at(operand).kind == ExprKind::Overloads && at(overloadSets[at(operand).value].items[0].decl).isFunction())
    return report(child(node, 1), hasNoSize, typeOf(toValue(operand)));
  TermId type = isType ? toType(operand) : typeOf(operand = toValue(operand));
  if (op != TermOp::CountOf) {
    const bool hasSize = !isPack(type) && !isInterface(type) && at(type).kind != TermKind::FunctionType;
    Terms operands{type};
    // The reference gives a `bool` one byte in a type that it knows while checking, and four in an instance.
    if (child(node, 2))
      operands.push_back(checkType(child(node, 2)));
    else if (!at(type).hasParameters && cx->module != libraryModule)
      operands.push_back(libraryType("ScalarDataLayout"));
    if (child(node, 2) && !at(operands[1]).hasParameters && !canMeasureUnder(*this, operands[1]))
      return add({.kind = ExprKind::Unsupported, .type = intType(), .name = Name("a size under this layout")}, node);
    return hasSize || isInterface(type) ? constantExpr(operation(op, operands), intType(), node)
                                        : report(child(node, 1), hasNoSize, type);
  }
  if (builtinOf(type) == Builtin::Array)
    return constantExpr(at(type).args[1], intType(), node);
  if (builtinOf(type) == Builtin::Tuple)
    type = at(type).args[0];
  return isPack(type) ? constantExpr(packQuery(op, type), intType(), node) : report(child(node, 1), hasNoCount, type);
}

ExprId Checker::checkPackQuery(NodeId node, TermOp op) {
  const ExprId operand = checkExpr(child(node, 1));
  const bool isType = at(operand).kind == ExprKind::Type;
  const TermId whole = isType ? at(operand).term : typeOf(toValue(operand));
  const bool isTuple = builtinOf(whole) == Builtin::Tuple;
  const TermId pack = isTuple ? at(whole).args[0] : whole;
  if (!isPack(pack))
    return report(operand, notPack, whole);
  const bool trims = op >= TermOp::TrimFirst;
  const TermId subject = at(operand).kind == ExprKind::Constant ? at(operand).term : pack;
  if (!trims && subject != cx->nonEmptyPack && !holds({Clause::Kind::NonEmpty, false, subject, subject}))
    return pack == packOf({}) ? report(operand, emptyPack) : report(operand, maybeEmpty, pack);
  TermId result = packQuery(op, pack);
  if (at(operand).kind == ExprKind::Constant) {
    const TermId values = packQuery(op, at(operand).term);
    const TermId element = typeOfConstant(at(operand).term);
    return constantExpr(values, trims ? expansionOf(element, values) : element, node);
  }
  if (!trims && at(pack).kind == TermKind::Expand && !at(at(pack).args[0]).hasParameters)
    result = at(pack).args[0];
  if (trims && isTuple)
    result = libraryType("Tuple", {result});
  return isType ? typeExpr(result, node)
                : add({.kind = ExprKind::PackQuery,
                       .type = result,
                       .value = static_cast<int64_t>(op),
                       .operands = {operand}},
                      node);
}

ExprId Checker::addressOf(NodeId node, ExprId storage) {
  const Expr& base = rootOf(*this, storage);
  if (at(typeOf(storage)).hasError)
    return absorb();
  if (!at(storage).isMutable && base.kind != ExprKind::Dereference && base.kind != ExprKind::Accessor &&
      base.kind != ExprKind::Global)
    return report(storage, temporaryAddress);
  Terms arguments(at(pointerType(typeOf(storage))).args);
  if (base.kind == ExprKind::Dereference && builtinOf(typeOf(base.operands[0])) == Builtin::Pointer)
    std::ranges::copy(at(typeOf(base.operands[0])).args.drop_front(), arguments.begin() + 1);
  else if ((base.kind == ExprKind::Global || base.kind == ExprKind::Local) &&
           at(base.decl ? base.decl : at(base.term).decl).has(Trait::GroupShared) && at(node).kind == Kind::Call)
    arguments[2] = terms.integer(1);
  return make(ExprKind::AddressOf, libraryType("Ptr", arguments), node, {storage});
}

} // namespace patois::sema
