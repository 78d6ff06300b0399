#include "runtime/calls/jacobian.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace patois::calls {

namespace {

using probe::Action;

/// Of finite differences.
struct Precision {
  double step;
  double tolerance;
  /// Of the function's value.
  double roundoff;
};

/// Of a derivative: how far it may be off, as a share of itself, and of a larger one from which it may be a difference.
struct Slack {
  double relative;
  double cancellation;
};

Precision precisionOf(const Callable& values) {
  switch (values.precision) {
  case Scalar::Half: return {3e-2, 1e-1, 2e-3};
  case Scalar::Float: return {2e-3, 2e-2, 1e-6};
  default: return {1e-6, 1e-5, 1e-14};
  }
}

/// Each thread that adds to a `half` rounds the sum.
Slack slackOf(const Callable& callable, size_t threads) {
  const double roundings = std::sqrt(static_cast<double>(std::max<size_t>(threads, 16)));
  switch (callable.precision) {
  case Scalar::Half: return {2e-2, 1e-3 * roundings};
  case Scalar::Float: return {5e-3, 1e-4};
  default: return {0, 1e-8};
  }
}

constexpr std::array<double, 4> offsets{-1, -0.5, 0.5, 1};
/// Uneven, so that no ripple's period divides them all.
constexpr std::array<double, 3> rippleOffsets{-0.618, 0.271, 0.907};
constexpr double rippleStep = 1e-6;
/// Of a mismatch: how much of it a derivative may change by within a step.
constexpr double mostRipple = 0.05;

bool agree(double a, double b, double tolerance, double noise) {
  return std::isfinite(a - b) && std::abs(a - b) <= tolerance * std::max(std::abs(a), std::abs(b)) + noise;
}

double stepAlong(const Direction& input, const Numbers& point, double step) {
  return step * std::clamp(input.magnitude(point) / static_cast<double>(input.terms.size()), 1e-2, 1e12);
}

bool takeSameBranches(const Numbers& a, const Numbers& b) {
  return llvm::equal(llvm::map_range(a, std::logical_not()), llvm::map_range(b, std::logical_not()));
}

/// A negative seed gives no negative zero.
double perUnit(double change, double seed) { return change == 0 ? 0 : change / seed; }

} // namespace

llvm::Expected<Derivatives> Derivatives::at(const Domain& domain, const Candidate& candidate, const Numbers& point,
                                            const Directions& directions, Observations& seen) {
  std::vector<Question> questions;
  const auto add = [&](Action action, llvm::ArrayRef<Direction> all, size_t length) {
    for (const Direction& direction : all)
      for (const double seed : direction.seeds)
        questions.push_back({action, point, direction.addedTo(Numbers(length), seed)});
  };
  if (candidate.hasForward)
    add(Action::Forward, directions.inputs, domain.inputCount);
  const auto tangentCount = static_cast<ptrdiff_t>(questions.size());
  if (candidate.hasBackward)
    add(Action::Backward, directions.outputs, domain.outputCount);
  questions.push_back({Action::Evaluate, point});

  auto answers = candidate.callable->ask(domain, questions, &seen);
  if (!answers)
    return answers.takeError();
  Derivatives found;
  found.directions = &directions;
  found.values = std::move(answers->back());
  found.tangents.assign(answers->begin(), answers->begin() + tangentCount);
  found.gradients.assign(answers->begin() + tangentCount, answers->end() - 1);
  return found;
}

std::optional<double> Derivatives::forward(size_t row, size_t column, size_t seed) const {
  if (tangents.empty())
    return std::nullopt;
  return perUnit(directions->outputs[row].dot(tangents[2 * column + seed]), directions->inputs[column].seeds.at(seed));
}

std::optional<double> Derivatives::backward(size_t row, size_t column, size_t seed) const {
  if (gradients.empty())
    return std::nullopt;
  return perUnit(directions->inputs[column].dot(gradients[2 * row + seed]), directions->outputs[row].seeds.at(seed));
}

double Derivatives::backwardMagnitude(size_t row, size_t column) const {
  const double magnitude = gradients.empty() ? 0 : directions->inputs[column].magnitude(gradients[2 * row]);
  return std::isfinite(magnitude) ? magnitude : 0;
}

llvm::Error Jacobian::estimate(const Numbers& outputs, const Numbers* branches) {
  const Precision precision = precisionOf(values);
  estimates.assign(directions.outputs.size(), {});
  for (const Direction& input : directions.inputs) {
    if (!input.weights.empty()) {
      for (std::vector<Estimate>& row : estimates)
        row.push_back(sumOf(row, input.weights));
      continue;
    }

    const double h = stepAlong(input, point, precision.step);
    std::vector<Question> questions;
    for (const double offset : offsets)
      questions.push_back({Action::Replay, input.addedTo(point, offset * h)});
    Observations seen;
    auto around = values.ask(domain, questions, &seen);
    if (!around)
      return around.takeError();
    const bool strays = branches && llvm::any_of(seen.nearness, [&](const Numbers& each) {
                          return !takeSameBranches(each, *branches);
                        });

    std::vector<Estimate> column;
    for (const Direction& output : directions.outputs) {
      if (!output.weights.empty()) {
        column.push_back(sumOf(column, output.weights));
        continue;
      }
      const double value = output.dot(outputs);
      std::array<double, offsets.size()> near{};
      llvm::transform(*around, near.begin(), [&](const Numbers& each) { return output.dot(each); });

      // From each side alone, exact to second order, so that only a kink or a jump sets them apart.
      const double left = (3 * value - 4 * near[1] + near[0]) / h;
      const double right = (-3 * value + 4 * near[2] - near[3]) / h;
      Estimate& entry =
          column.emplace_back(Estimate{.noise = precision.roundoff * (output.magnitude(outputs) + 1) / h});
      if (strays || !agree(left, right, precision.tolerance, entry.noise))
        continue;

      // What halving the step changes bounds the error that curvature leaves.
      const double coarse = (near[3] - near[0]) / (2 * h);
      entry.value = (near[2] - near[1]) / h;
      entry.noise += std::abs(coarse - *entry.value);
      entry.magnitude = std::abs(*entry.value);
    }
    for (const auto [row, entry] : llvm::zip(estimates, column))
      row.push_back(entry);
  }
  return llvm::Error::success();
}

Jacobian::Estimate Jacobian::sumOf(llvm::ArrayRef<Estimate> terms, llvm::ArrayRef<double> weights) {
  Estimate sum{.value = 0};
  for (const auto [term, weight] : llvm::zip(terms, weights)) {
    if (!term.value)
      return {};
    sum.value = *sum.value + weight * *term.value;
    sum.noise += std::abs(weight) * term.noise;
    sum.magnitude += std::abs(weight) * term.magnitude;
  }
  return sum;
}

Claim Jacobian::claimOf(const Candidate& candidate, const Derivatives& own, size_t row, size_t column,
                        bool excusesInfinities) const {
  const Estimate& estimate = estimates[row][column];
  const double wanted = estimate.value.value_or(0);
  // Outputs that add into one `half` round one another's terms.
  const bool isHalf = candidate.callable->precision == Scalar::Half;
  double largest = own.backwardMagnitude(row, column);
  for (const std::vector<Estimate>& each :
       llvm::ArrayRef(estimates).slice(isHalf ? 0 : row, isHalf ? estimates.size() : 1))
    for (const auto [other, input] : llvm::zip(each, directions.inputs))
      largest = std::max(largest, input.weights.empty() ? std::abs(other.value.value_or(0)) : 0);

  const Slack slack = slackOf(*candidate.callable, domain.shape.threadCount());
  const double tolerance = std::max(precisionOf(values).tolerance, slack.relative);
  const double noise =
      estimate.noise + slack.cancellation * largest + tolerance * (estimate.magnitude - std::abs(wanted));
  Claim claim;
  const auto worseOf = [&](std::optional<double> first, std::optional<double> second) {
    if (!first || !second)
      return first;
    const double worse =
        std::abs(*first - wanted) > std::abs(*second - wanted) || std::isnan(*first) ? *first : *second;
    claim.isWrong |= (std::isfinite(worse) || !excusesInfinities) && !agree(wanted, worse, tolerance, noise);
    claim.dependsOnSeed |= std::isfinite(worse) && !agree(*first, *second, tolerance, noise);
    return std::optional(worse);
  };
  claim.forward = worseOf(own.forward(row, column, 0), own.forward(row, column, 1));
  claim.backward = worseOf(own.backward(row, column, 0), own.backward(row, column, 1));
  return claim;
}

/// Differences give the mean slope over a step, so they cannot judge a derivative that swings within it, as that of
/// `y + sin(y)` does for a huge `y`.
bool Jacobian::ripples(const Candidate& candidate, const Derivatives& own, size_t row, size_t column) {
  for (size_t i = nearby.size(); i < rippleOffsets.size(); ++i) {
    Numbers moved = point;
    for (const Direction& input : directions.inputs)
      if (input.weights.empty())
        moved = input.addedTo(moved, rippleOffsets.at(i) * stepAlong(input, point, rippleStep));
    // Where the function stops, it has shown no ripple.
    Observations unused;
    nearby.push_back(llvm::expectedToOptional(Derivatives::at(domain, candidate, moved, directions, unused)));
  }

  const double wanted = estimates[row][column].value.value_or(0);
  const auto swings = [&](std::optional<double> here, std::optional<double> there) {
    return !here || !there ||
           (std::isfinite(*there) && std::abs(*here - *there) > mostRipple * std::abs(*here - wanted));
  };
  return llvm::any_of(nearby, [&](const std::optional<Derivatives>& near) {
    return near && llvm::all_of(std::array<size_t, 2>{0, 1}, [&](size_t seed) {
             return swings(own.forward(row, column, seed), near->forward(row, column, seed)) &&
                    swings(own.backward(row, column, seed), near->backward(row, column, seed));
           });
  });
}

void Jacobian::judge(llvm::ArrayRef<Candidate> candidates, llvm::ArrayRef<Derivatives> claims, bool excusesInfinities,
                     Verdict& verdict) {
  // A sum of directions only shows a derivative that is not additive, and is not counted.
  std::vector<Mismatch> ofSums;
  for (const auto [column, input] : llvm::enumerate(directions.inputs)) {
    for (const auto [row, output] : llvm::enumerate(directions.outputs)) {
      const Estimate& estimate = estimates[row][column];
      const bool isSum = !input.weights.empty() || !output.weights.empty();
      if (!estimate.value) {
        verdict.kinks += isSum ? 0 : 1;
        continue;
      }

      Mismatch entry{output.name, input.name, *estimate.value};
      for (const auto [candidate, own] : llvm::zip(candidates, claims))
        entry.claims.push_back(claimOf(candidate, own, row, column, excusesInfinities));
      const bool isRipple = entry.claims[0].isWrong && ripples(candidates[0], claims[0], row, column);
      if (!isSum) {
        ++(isRipple ? verdict.kinks : verdict.compared);
        verdict.varies |= !isRipple && std::abs(*estimate.value) > estimate.noise;
      }
      if (!isRipple && llvm::any_of(entry.claims, [](const Claim& claim) { return claim.isWrong; }))
        (isSum ? ofSums : verdict.mismatches).push_back(std::move(entry));
    }
  }
  if (verdict.mismatches.empty())
    verdict.mismatches = std::move(ofSums);
}

} // namespace patois::calls
