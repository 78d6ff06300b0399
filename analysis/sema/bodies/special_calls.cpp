// What is written like a call but is the language's own: `sizeof`, pack queries, `__getAddress`.
#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/bodies/statements.h"
#include "analysis/sema/services/conformance.h"
#include "analysis/sema/services/extent.h"
#include "analysis/sema/services/lookup.h"
#include "analysis/sema/services/overloads.h"
#include "analysis/sema/services/queries.h"
#include "analysis/sema/services/shapes.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/resolve.h"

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
constexpr Message<> notKnownReal{30085, "'__floatAsInt' needs a value that is known at compile time; use 'asint'"};
constexpr Message<TermId> notLayout{30086, "'{0}' is not a layout: it must conform to 'IBufferDataLayout'"};

ExprId checkSizeQuery(Context& cx, NodeId node, TermOp op) {
  ExprId operand = checkExpr(cx, cx.child(node, 1));
  const bool isType = cx[operand].kind == ExprKind::Type || cx[operand].kind == ExprKind::Overloads;
  if (cx[operand].kind == ExprKind::Overloads && cx[cx.overloadsOf(cx[operand]).items[0].decl].isFunction())
    return report(cx, cx.child(node, 1), hasNoSize, typeOf(cx, toValue(cx, operand)));
  TermId type = isType ? toType(cx, operand) : typeOf(cx, operand = toValue(cx, operand));
  if (op != TermOp::CountOf) {
    const bool hasSize = !isPack(cx, type) && !isInterface(cx, type) && cx[type].kind != TermKind::FunctionType;
    Terms operands{type};
    // The reference gives a `bool` one byte in a type that it knows while checking, and four in an instance.
    if (cx.child(node, 2))
      operands.push_back(checkType(cx, cx.child(node, 2)));
    else if (!cx[type].hasParameters && cx.module != libraryModule)
      operands.push_back(libraryType(cx, "ScalarDataLayout"));
    if (cx.child(node, 2) && !conforms(cx, operands[1], "IBufferDataLayout"))
      return report(cx, cx.child(node, 2), notLayout, operands[1]);
    if (cx.child(node, 2) && !cx[operands[1]].hasParameters && !canMeasureUnder(cx, operands[1]))
      return add(cx, {.kind = ExprKind::Unsupported, .type = intType(cx), .name = Name("a size under this layout")},
                 node);
    return hasSize || isInterface(cx, type) ? constantExpr(cx, operation(cx, op, operands), intType(cx), node)
                                            : report(cx, cx.child(node, 1), hasNoSize, type);
  }
  if (builtinOf(cx, type) == Builtin::Array)
    return constantExpr(cx, cx[type].args[1], intType(cx), node);
  if (builtinOf(cx, type) == Builtin::Tuple)
    type = cx[type].args[0];
  return isPack(cx, type) ? constantExpr(cx, packQuery(cx, op, type), intType(cx), node)
                          : report(cx, cx.child(node, 1), hasNoCount, type);
}

ExprId checkPackQuery(Context& cx, NodeId node, TermOp op) {
  const ExprId operand = checkExpr(cx, cx.child(node, 1));
  const bool isType = cx[operand].kind == ExprKind::Type;
  const TermId whole = isType ? cx[operand].term : typeOf(cx, toValue(cx, operand));
  const bool isTuple = builtinOf(cx, whole) == Builtin::Tuple;
  const TermId pack = isTuple ? cx[whole].args[0] : whole;
  if (!isPack(cx, pack))
    return report(cx, operand, notPack, whole);
  const bool trims = op >= TermOp::TrimFirst;
  const TermId subject = cx[operand].kind == ExprKind::Constant ? cx[operand].term : pack;
  if (!trims && subject != cx.nonEmptyPack && !holds(cx, {Clause::Kind::NonEmpty, false, subject, subject}))
    return pack == packOf(cx, {}) ? report(cx, operand, emptyPack) : report(cx, operand, maybeEmpty, pack);
  TermId result = packQuery(cx, op, pack);
  if (cx[operand].kind == ExprKind::Constant) {
    const TermId values = packQuery(cx, op, cx[operand].term);
    const TermId element = typeOfConstant(cx, cx[operand].term);
    return constantExpr(cx, values, trims ? expansionOf(cx, element, values) : element, node);
  }
  if (!trims && cx[pack].kind == TermKind::Expand && !cx[cx[pack].args[0]].hasParameters)
    result = cx[pack].args[0];
  if (trims && isTuple)
    result = libraryType(cx, "Tuple", {result});
  return isType ? typeExpr(cx, result, node)
                : add(cx,
                      {.kind = ExprKind::PackQuery,
                       .type = result,
                       .value = static_cast<int64_t>(op),
                       .operands = {operand}},
                      node);
}

} // namespace

ExprId checkSpecialCall(Context& cx, NodeId node, Name name) {
  const auto op = llvm::StringSwitch<std::optional<TermOp>>(name.text())
                      .Case("sizeof", TermOp::SizeOf)
                      .Case("alignof", TermOp::AlignOf)
                      .Case("countof", TermOp::CountOf)
                      .Case("__first", TermOp::First)
                      .Case("__last", TermOp::Last)
                      .Case("__trimFirst", TermOp::TrimFirst)
                      .Case("__trimLast", TermOp::TrimLast)
                      .Default(std::nullopt);
  if (const ExprId shape = checkShapeCall(cx, node, name))
    return shape;
  if (name == "__packBranch" && cx.children(node).size() == 4) {
    const TermId pack = checkGenericArgument(cx, cx.child(node, 1));
    const TermId ifEmpty = checkType(cx, cx.child(node, 2));
    const llvm::SaveAndRestore known(cx.nonEmptyPack, pack);
    const TermId otherwise = checkType(cx, cx.child(node, 3));
    return typeExpr(cx, operation(cx, TermOp::Select, {packQuery(cx, TermOp::CountOf, pack), otherwise, ifEmpty}),
                    node);
  }
  if (name == "__dispatch_kernel") {
    checkExpr(cx, cx.child(node, 1));
    checkArguments(cx, cx.children(node).drop_front(std::min<size_t>(2, cx.children(node).size())));
    return cx.child(node, 1) ? checkExpr(cx, cx.child(node, 1)) : report(cx, node, takesOne, name);
  }
  if ((!op && name != "__getAddress" && name != "__floatAsInt") || !lookup(cx, name).items.empty())
    return {};
  if (!cx.child(node, 1))
    return report(cx, node, takesOne, name);
  if (op)
    return *op <= TermOp::CountOf ? checkSizeQuery(cx, node, *op) : checkPackQuery(cx, node, *op);

  const ExprId operand = checkValue(cx, cx.child(node, 1));
  if (name == "__getAddress")
    return cx[operand].kind == ExprKind::Call || (cx[operand].kind == ExprKind::Accessor &&
                                                  builtinOf(cx, typeOf(cx, cx[operand].operands[0])) == Builtin::Opaque)
               ? report(cx, operand, noAddress)
               : addressOf(cx, node, operand);
  const auto value = evaluateReal(cx, operand);
  const auto scalar = shapeOf(cx, typeOf(cx, operand)).scalar;
  if (!scalar || !isReal(*scalar))
    return report(cx, operand, notRealConstant);
  if (!value)
    return report(cx, operand, notKnownReal);
  if (scalar == Scalar::Half) {
    llvm::APFloat real(*value);
    bool losesDigits = false;
    real.convert(llvm::APFloat::IEEEhalf(), llvm::APFloat::rmNearestTiesToEven, &losesDigits);
    return integer(cx, scalarType(cx, Scalar::Int16), real.bitcastToAPInt().getSExtValue(), node);
  }
  return scalar == Scalar::Float ? integer(cx, intType(cx), llvm::bit_cast<int32_t>(static_cast<float>(*value)), node)
                                 : integer(cx, scalarType(cx, Scalar::Int64), llvm::bit_cast<int64_t>(*value), node);
}

ExprId addressOf(Context& cx, NodeId node, ExprId storage) {
  const Expr& base = rootOf(cx, storage);
  if (cx[typeOf(cx, storage)].hasError)
    return absorb(cx);
  if (!cx[storage].isMutable && base.kind != ExprKind::Dereference && base.kind != ExprKind::Accessor &&
      base.kind != ExprKind::Global)
    return report(cx, storage, temporaryAddress);
  Terms arguments(cx[pointerType(cx, typeOf(cx, storage))].args);
  if (base.kind == ExprKind::Dereference && builtinOf(cx, typeOf(cx, base.operands[0])) == Builtin::Pointer)
    std::ranges::copy(cx[typeOf(cx, base.operands[0])].args.drop_front(), arguments.begin() + 1);
  else if ((base.kind == ExprKind::Global || base.kind == ExprKind::Local) &&
           cx[base.decl ? base.decl : cx[base.term].decl].has(Trait::GroupShared) && cx[node].kind == Kind::Call)
    arguments[2] = cx.terms.integer(1);
  return make(cx, ExprKind::AddressOf, libraryType(cx, "Ptr", arguments), node, {storage});
}

} // namespace patois::sema
