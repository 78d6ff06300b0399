#include "runtime/calls/jacobian.h"

#include "runtime/calls/directions.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace patois::calls {

namespace {

using probe::Action;

struct Precision {
  double step;
  double tolerance;
  /// Of the function's value.
  double roundoff;
};
constexpr Precision wide{1e-6, 1e-5, 1e-14};
constexpr Precision narrow{2e-3, 2e-2, 1e-6};
/// For a derivative in single precision: of itself, and of the largest in its row, from which it may be a difference.
constexpr double narrowTolerance = 5e-3;
constexpr double narrowCancellation = 1e-4;

constexpr std::array<double, 4> offsets{-1, -0.5, 0.5, 1};
/// Uneven, so that no ripple's period divides them all.
constexpr std::array<double, 3> rippleOffsets{-0.618, 0.271, 0.907};
/// Of a mismatch: how much of it a derivative may change by within a step.
constexpr double mostRipple = 0.05;

/// A tangent for each column if a candidate has them, then a gradient for each row, then the outputs.
using Answers = std::vector<Numbers>;

/// An entry of the Jacobian by finite differences.
struct Estimate {
  /// None at a kink.
  std::optional<double> value;
  double noise = 0;
};

bool agree(double a, double b, double tolerance, double noise) {
  return std::isfinite(a - b) && std::abs(a - b) <= tolerance * std::max(std::abs(a), std::abs(b)) + noise;
}

double stepAlong(const Direction& input, const Numbers& point, double step) {
  return step * std::clamp(input.magnitude(point) / static_cast<double>(input.terms.size()), 1e-2, 1e12);
}

class Comparison {
public:
  Comparison(const Domain& domain, Callable& values, llvm::ArrayRef<Candidate> candidates)
      : domain(domain), values(values), candidates(candidates), precision(values.isWide ? wide : narrow) {}

  llvm::Error compareAt(const Numbers& point) {
    auto recorded = values.ask(domain, Question{Action::Record, point});
    if (!recorded)
      return stop(recorded.takeError());
    directions = directionsAt(domain, point, recorded->front(), random);
    if (directions.inputs.empty() || directions.outputs.empty())
      return llvm::Error::success();
    if (llvm::Error error = estimate(point, recorded->front()))
      return stop(std::move(error));
    std::vector<Answers> answers;
    for (const Candidate& candidate : candidates) {
      if (llvm::Error error = differentiate(candidate, point).moveInto(answers.emplace_back()))
        return answers.size() == 1 ? stop(std::move(error)) : std::move(error);
      // The point may be in the function's domain in double precision alone.
      const auto overflows = [&](const Direction& output) { return !std::isfinite(output.dot(answers.back().back())); };
      if (llvm::any_of(directions.outputs, overflows))
        return llvm::Error::success();
    }
    isDegenerate = domain.isDegenerate(point);
    nearby.clear();
    for (size_t column = 0; column < directions.inputs.size(); ++column)
      for (size_t row = 0; row < directions.outputs.size(); ++row)
        judge(point, row, column, answers);
    return llvm::Error::success();
  }

  Verdict verdict;

private:
  llvm::Error stop(llvm::Error error) {
    verdict.stopped = llvm::toString(std::move(error));
    return llvm::Error::success();
  }

  llvm::Error estimate(const Numbers& point, const Numbers& outputs) {
    estimates.assign(directions.outputs.size(), {});
    for (const Direction& input : directions.inputs) {
      const double h = stepAlong(input, point, precision.step);
      std::vector<Question> questions;
      for (const double offset : offsets)
        questions.push_back({Action::Replay, input.addedTo(point, offset * h)});
      auto around = values.ask(domain, questions);
      if (!around)
        return around.takeError();
      for (const auto [output, row] : llvm::zip(directions.outputs, estimates)) {
        const double value = output.dot(outputs);
        std::array<double, offsets.size()> near{};
        llvm::transform(*around, near.begin(), [&](const Numbers& each) { return output.dot(each); });
        // From each side alone, exact to second order, so that only a kink or a jump sets them apart.
        const double left = (3 * value - 4 * near[1] + near[0]) / h;
        const double right = (-3 * value + 4 * near[2] - near[3]) / h;
        Estimate& entry = row.emplace_back(Estimate{.noise = precision.roundoff * (output.magnitude(outputs) + 1) / h});
        if (!agree(left, right, precision.tolerance, entry.noise))
          continue;
        // What halving the step changes bounds the error that curvature leaves.
        const double coarse = (near[3] - near[0]) / (2 * h);
        entry.value = (near[2] - near[1]) / h;
        entry.noise += std::abs(coarse - *entry.value);
      }
    }
    return llvm::Error::success();
  }

  llvm::Expected<Answers> differentiate(const Candidate& candidate, const Numbers& point) {
    std::vector<Question> questions;
    for (const Direction& input : directions.inputs)
      if (candidate.hasForward)
        questions.push_back({Action::Forward, point, input.addedTo(Numbers(domain.inputCount), 1)});
    for (const Direction& output : directions.outputs)
      if (candidate.hasBackward)
        questions.push_back({Action::Backward, point, output.addedTo(Numbers(domain.outputCount), 1)});
    questions.push_back({Action::Evaluate, point});
    return candidate.callable->ask(domain, questions);
  }

  const Numbers& gradientIn(const Answers& answers, const Candidate& candidate, size_t row) const {
    return answers[(candidate.hasForward ? directions.inputs.size() : 0) + row];
  }

  Claim claimIn(const Answers& answers, const Candidate& candidate, size_t row, size_t column) const {
    Claim claim;
    if (candidate.hasForward)
      claim.forward = directions.outputs[row].dot(answers[column]);
    if (candidate.hasBackward)
      claim.backward = directions.inputs[column].dot(gradientIn(answers, candidate, row));
    return claim;
  }

  void differentiateNear(const Numbers& point) {
    for (const double offset : rippleOffsets) {
      Numbers moved = point;
      for (const Direction& input : directions.inputs)
        moved = input.addedTo(moved, offset * stepAlong(input, point, wide.step));
      // Where the function stops, it has shown no ripple.
      nearby.push_back(llvm::expectedToOptional(differentiate(candidates[0], moved)));
    }
  }

  /// Differences give the mean slope over a step, so they cannot judge a derivative that swings within it, as that of
  /// `y + sin(y)` does for a huge `y`.
  bool ripples(const Numbers& point, const Mismatch& entry, size_t row, size_t column) {
    if (nearby.empty())
      differentiateNear(point);
    const auto swings = [&](std::optional<double> here, std::optional<double> there) {
      return std::isfinite(*there) && std::abs(*here - *there) > mostRipple * std::abs(*here - entry.differences);
    };
    return llvm::any_of(nearby, [&](const std::optional<Answers>& answers) {
      if (!answers)
        return false;
      const Claim& here = entry.claims[0];
      const Claim there = claimIn(*answers, candidates[0], row, column);
      return (!here.forward || swings(here.forward, there.forward)) &&
             (!here.backward || swings(here.backward, there.backward));
    });
  }

  void judge(const Numbers& point, size_t row, size_t column, llvm::ArrayRef<Answers> answers) {
    const Estimate& estimate = estimates[row][column];
    if (!estimate.value) {
      ++verdict.kinks;
      return;
    }
    const Direction& input = directions.inputs[column];
    double largest = 0;
    for (const Estimate& other : estimates[row])
      largest = std::max(largest, std::abs(other.value.value_or(0)));
    Mismatch entry{directions.outputs[row].name, input.name, *estimate.value};
    for (const auto [candidate, own] : llvm::zip(candidates, answers)) {
      Claim& claim = entry.claims.emplace_back(claimIn(own, candidate, row, column));
      double size = largest;
      if (claim.backward && std::isfinite(*claim.backward))
        size = std::max(size, input.magnitude(gradientIn(own, candidate, row)));
      const bool isWide = candidate.callable->isWide;
      const auto differs = [&](std::optional<double> claimed) {
        return claimed && (std::isfinite(*claimed) || !isDegenerate) &&
               !agree(entry.differences, *claimed, std::max(precision.tolerance, isWide ? 0 : narrowTolerance),
                      estimate.noise + (isWide ? precision.roundoff / precision.step : narrowCancellation) * size);
      };
      claim.isWrong = differs(claim.forward) || differs(claim.backward);
    }
    if (entry.claims[0].isWrong && ripples(point, entry, row, column)) {
      ++verdict.kinks;
      return;
    }
    ++verdict.compared;
    verdict.varies |= std::abs(*estimate.value) > estimate.noise;
    if (llvm::any_of(entry.claims, [](const Claim& claim) { return claim.isWrong; }))
      verdict.mismatches.push_back(std::move(entry));
  }

  const Domain& domain;
  Callable& values;
  llvm::ArrayRef<Candidate> candidates;
  Precision precision;
  std::mt19937 random;
  Directions directions;
  bool isDegenerate = false;
  /// By row, then column.
  std::vector<std::vector<Estimate>> estimates;
  /// The first candidate's, within a step of the point. Asked for at the first mismatch.
  std::vector<std::optional<Answers>> nearby;
};

} // namespace

llvm::Expected<Verdict> compareJacobians(const Domain& domain, Callable& values, llvm::ArrayRef<Candidate> candidates) {
  Comparison comparison(domain, values, candidates);
  Verdict& verdict = comparison.verdict;
  for (size_t i = 0; i < domain.pointCount && verdict.mismatches.empty(); ++i)
    if (llvm::Error error = comparison.compareAt(verdict.point = domain.point(i)))
      return error;
  return std::move(verdict);
}

} // namespace patois::calls
