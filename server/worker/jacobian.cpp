#include "server/worker/jacobian.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>
#include <random>

namespace patois::worker {

namespace {

using probe::Action;

constexpr unsigned pointCount = 8;
constexpr unsigned positivePoints = 4;

struct Precision {
  double step;
  double tolerance;
  /// Of the function's value.
  double roundoff;
};
constexpr Precision wide{1e-6, 1e-5, 1e-14};
constexpr Precision narrow{2e-3, 2e-2, 1e-6};

std::vector<size_t> differentiableOf(llvm::ArrayRef<probe::Leaf> leaves) {
  std::vector<size_t> indices;
  for (const auto [index, leaf] : llvm::enumerate(leaves))
    if (leaf.isDifferentiable)
      indices.push_back(index);
  return indices;
}

void compareAt(Callable& callable, const Numbers& point, bool hasBackward, Verdict& verdict) {
  const probe::Shape& shape = callable.shape;
  const Precision precision = callable.isWide ? wide : narrow;
  const std::vector<size_t> inputs = differentiableOf(shape.inputs);
  const std::vector<size_t> outputs = differentiableOf(shape.outputs);
  const auto stepOf = [&](size_t input) { return precision.step * std::clamp(std::abs(point[input]), 1e-2, 1e12); };

  constexpr std::array<double, 4> offsets{-1, -0.5, 0.5, 1};
  constexpr size_t perInput = offsets.size() + 1;
  std::vector<Question> questions{{Action::Perturb, point, point}};
  for (const size_t input : inputs) {
    for (const double offset : offsets)
      questions.emplace_back(Question{Action::Perturb, point, point}).other[input] += offset * stepOf(input);
    questions.emplace_back(Question{Action::Forward, point, Numbers(point.size())}).other[input] = 1;
  }
  for (size_t i = 0; hasBackward && i < outputs.size(); ++i)
    questions.emplace_back(Question{Action::Backward, point, Numbers(shape.outputs.size())}).other[outputs[i]] = 1;
  auto answers = callable.ask(questions);
  if (!answers) {
    verdict.stopped = llvm::toString(answers.takeError());
    return;
  }
  // Outside the function's domain there is nothing to compare.
  if (!llvm::all_of(outputs, [&](size_t output) { return std::isfinite(answers->front()[output]); }))
    return;

  for (const auto [column, input] : llvm::enumerate(inputs))
    for (const auto [row, output] : llvm::enumerate(outputs)) {
      const Numbers* around = &(*answers)[1 + column * perInput];
      const double value = answers->front()[output];
      const double h = stepOf(input);
      const double noise = precision.roundoff * (std::abs(value) + 1) / h;
      const auto agree = [&](double a, double b) {
        return a == b || std::abs(a - b) <= precision.tolerance * std::max(std::abs(a), std::abs(b)) + noise;
      };
      // From each side alone, exact to second order, so that only a kink or a jump sets them apart.
      const double left = (3 * value - 4 * around[1][output] + around[0][output]) / h;
      const double right = (-3 * value + 4 * around[2][output] - around[3][output]) / h;
      Mismatch entry{shape.outputs[output].name, shape.inputs[input].name, {}, around[offsets.size()][output], {}};
      if (std::isfinite(left) && std::isfinite(right) && agree(left, right))
        entry.differences = (around[3][output] - around[0][output]) / (2 * h);
      if (hasBackward)
        entry.backward = (*answers)[1 + inputs.size() * perInput + row][input];
      ++(entry.differences ? verdict.compared : verdict.kinks);
      if (entry.differences && !(agree(*entry.differences, entry.forward) &&
                                 agree(*entry.differences, entry.backward.value_or(entry.forward))))
        verdict.mismatches.push_back(std::move(entry));
    }
}

} // namespace

std::vector<Numbers> seededPoints(const probe::Shape& shape, uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<Numbers> points(pointCount);
  for (unsigned i = 0; i < pointCount; ++i)
    for (const probe::Leaf& leaf : shape.inputs) {
      const double fraction = std::ldexp(static_cast<double>(random() >> 8), -24);
      if (isReal(leaf.scalar))
        points[i].push_back(i < positivePoints ? 0.0625 + 0.875 * fraction : 4 * fraction - 2);
      else
        points[i].push_back(
            i == 0 ? 0 : std::floor(fraction * (leaf.scalar == Scalar::Bool || i < positivePoints ? 2 : 4)));
    }
  return points;
}

Verdict compareJacobians(Callable& callable, llvm::ArrayRef<Numbers> points, bool hasBackward) {
  Verdict verdict;
  for (size_t i = 0; i < points.size() && verdict.mismatches.empty(); ++i)
    compareAt(callable, verdict.point = points[i], hasBackward, verdict);
  return verdict;
}

} // namespace patois::worker
