#include "analysis/sema/services/shapes.h"

#include "analysis/sema/bodies/expressions.h"
#include "analysis/sema/services/terms.h"
#include "analysis/sema/store/resolve.h"

#include <llvm/ADT/StringSwitch.h>

namespace patois::sema {
namespace {

constexpr Message<Name> badOperands{
    30417, "'{0}' takes packs of 'int' as shapes and an 'int' as an axis, all known at compile time"};
constexpr Message<TermId> ranksDiffer{30418, "the shapes in '{0}' have different ranks"};
constexpr Message<TermId> axisOutside{30419, "an axis in '{0}' is outside the shape"};
constexpr Message<TermId> sizesDiffer{30420, "the shapes in '{0}' differ on an axis that they are not joined on"};
constexpr Message<TermId> orderLength{30421, "the order in '{0}' needs one index for each axis"};
constexpr Message<TermId> orderOutside{30422, "an index of the order in '{0}' is outside the shape"};
constexpr Message<TermId> orderRepeats{30423, "the order in '{0}' names an axis twice"};
constexpr Message<TermId> noAxes{30424, "the shape in '{0}' has no axis"};
constexpr Message<TermId> noCommonAxis{30425, "the shapes in '{0}' differ on several axes, so they cannot be joined"};
constexpr Message<TermId> orderRepeatsSymbol{30426, "two indices of the order in '{0}' are always equal"};

using Problem = const Message<TermId>*;
using Sizes = std::optional<ArrayRef<TermId>>;

/// None while the rank is not known.
Sizes sizesOf(const Context& cx, TermId shape) {
  const auto isInnerPack = [&](TermId size) { return isPack(cx, size); };
  const bool hasRank = cx[shape].kind == TermKind::Pack && llvm::none_of(cx[shape].args, isInnerPack);
  return hasRank ? Sizes(cx[shape].args) : std::nullopt;
}

bool isOutside(const Context& cx, TermId axis, size_t rank) {
  const auto index = integerOf(cx, axis);
  return index && static_cast<uint64_t>(*index) >= rank;
}

Problem axesProblem(const Context& cx, Sizes shape, ArrayRef<TermId> axes) {
  if (!shape)
    return nullptr;
  if (llvm::any_of(axes, [&](TermId axis) { return isOutside(cx, axis, shape->size()); }))
    return &axisOutside;
  return shape->empty() ? &noAxes : nullptr;
}

Problem concatProblem(const Context& cx, Sizes left, Sizes right, TermId axis) {
  if (left && right && left->size() != right->size())
    return &ranksDiffer;
  if (const Problem problem = axesProblem(cx, left ? left : right, {axis}); problem || !left || !right)
    return problem;

  const auto joined = integerOf(cx, axis);
  size_t differences = 0;
  for (const auto& [index, a, b] : llvm::enumerate(*left, *right))
    differences += a != b && integerOf(cx, a) && integerOf(cx, b) && joined != static_cast<int64_t>(index);
  if (joined)
    return differences > 0 ? &sizesDiffer : nullptr;
  return differences > 1 ? &noCommonAxis : nullptr;
}

Problem permuteProblem(const Context& cx, Sizes shape, Sizes order) {
  if (!order)
    return nullptr;
  if (shape && shape->size() != order->size())
    return &orderLength;

  for (const TermId axis : *order)
    if (llvm::count(*order, axis) > 1)
      return integerOf(cx, axis) ? &orderRepeats : &orderRepeatsSymbol;
  return llvm::any_of(*order, [&](TermId axis) { return isOutside(cx, axis, order->size()); }) ? &orderOutside
                                                                                               : nullptr;
}

Problem problemOf(const Context& cx, const Term& term) {
  const Sizes shape = sizesOf(cx, term.args[0]);
  switch (static_cast<TermOp>(term.value)) {
  case TermOp::ShapeConcat: return concatProblem(cx, shape, sizesOf(cx, term.args[1]), term.args[2]);
  case TermOp::ShapePermute: return permuteProblem(cx, shape, sizesOf(cx, term.args[1]));
  default: return axesProblem(cx, shape, term.args.drop_front());
  }
}

/// How many of an operation's operands are shapes, and how many axes follow them.
std::pair<size_t, size_t> operandCountsOf(TermOp op) {
  switch (op) {
  case TermOp::ShapeConcat: return {2, 1};
  case TermOp::ShapePermute: return {2, 0};
  case TermOp::ShapeSwap: return {1, 2};
  default: return {1, 1};
  }
}

} // namespace

TermId foldShape(Context& cx, TermId id) {
  const Term& term = cx[id];
  const auto op = static_cast<TermOp>(term.value);
  const size_t shapeCount = operandCountsOf(op).first;
  const Sizes first = sizesOf(cx, term.args[0]);
  const Sizes last = sizesOf(cx, term.args[shapeCount - 1]);
  if (!first || !last || problemOf(cx, term))
    return id;

  llvm::SmallVector<size_t, 4> axes;
  for (const TermId axis : op == TermOp::ShapePermute ? *last : term.args.drop_front(shapeCount)) {
    if (!integerOf(cx, axis))
      return id;
    axes.push_back(cx[axis].value);
  }

  Terms sizes(*first);
  if (op == TermOp::ShapeConcat)
    sizes[axes[0]] = operation(cx, TermOp::Add, {sizes[axes[0]], (*last)[axes[0]]});
  else if (op == TermOp::ShapePermute)
    llvm::transform(axes, sizes.begin(), [&](size_t axis) { return (*first)[axis]; });
  else if (op == TermOp::ShapeSwap)
    std::swap(sizes[axes[0]], sizes[axes[1]]);
  else
    sizes[axes[0]] = cx.terms.integer(1);
  return packOf(cx, sizes);
}

bool checkShapes(Context& cx, NodeId node, TermId id) {
  const Term& term = cx[id];
  const bool isShape = term.kind == TermKind::Operation && static_cast<TermOp>(term.value) >= TermOp::ShapeConcat;
  if (const Problem problem = isShape ? problemOf(cx, term) : nullptr) {
    report(cx, node, *problem, id);
    return false;
  }
  return llvm::all_of(term.args, [&](TermId part) { return checkShapes(cx, node, part); });
}

ExprId checkShapeCall(Context& cx, NodeId node, Name name) {
  const auto op = llvm::StringSwitch<std::optional<TermOp>>(name.text())
                      .Case("__shapeConcat", TermOp::ShapeConcat)
                      .Case("__shapePermute", TermOp::ShapePermute)
                      .Case("__shapeSwap", TermOp::ShapeSwap)
                      .Case("__shapeReduce", TermOp::ShapeReduce)
                      .Default(std::nullopt);
  if (!op)
    return {};

  const auto [shapeCount, axisCount] = operandCountsOf(*op);
  const ArrayRef<NodeId> arguments = cx.children(node).drop_front();
  if (arguments.size() != shapeCount + axisCount)
    return report(cx, node, badOperands, name);

  Terms operands;
  for (const NodeId argument : arguments) {
    const TermId operand = evaluate(cx, checkValue(cx, argument));
    if (operand == errorTerm)
      return absorb(cx);
    if (!operand || isPack(cx, operand) != (operands.size() < shapeCount) || typeOfConstant(cx, operand) != intType(cx))
      return report(cx, argument, badOperands, name);
    operands.push_back(operand);
  }

  const TermId shape = operation(cx, *op, operands);
  return checkShapes(cx, node, shape) ? constantExpr(cx, shape, expansionOf(cx, intType(cx), shape), node) : absorb(cx);
}

} // namespace patois::sema
