#include "runtime/calls/search.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

#include <cmath>
#include <numeric>

namespace patois::calls {

namespace {

using probe::Action;
using probe::Site;

/// When many run in one launch. When each needs its own, the limit is on the work of binding their inputs.
constexpr size_t mostCheapVisits = 20000;
constexpr size_t mostDearVisits = 400;
constexpr size_t mostBindings = 20000;
constexpr size_t mostFreedoms = 48;
constexpr size_t mostSteps = 12;
constexpr size_t scatteredPoints = 96;
/// Points that are examined only in the hope of a slope that is not zero.
constexpr size_t mostFlatPoints = 16;

/// Of the step that would just reach the other side if the distance were linear. Those that go well past come first,
/// since differences cannot judge a point on the border.
constexpr std::array<double, 8> strides{1.3, 2, 1.05, 1.002, 1, 0.9, 0.5, 0.1};

size_t oppositeOf(size_t cell) { return cell ^ 1; }

size_t mostVisits(const Domain& domain) {
  constexpr size_t numbersForBinding = 256;
  const size_t bindings = domain.shape.inputs.size() + domain.regions.size() + domain.inputCount / numbersForBinding;
  return domain.sharesNothing() ? mostCheapVisits
                                : std::min(mostDearVisits, mostBindings / std::max<size_t>(bindings, 1));
}

Numbers moved(Numbers point, const Domain::Freedom& freedom, double step) {
  const double whole = std::copysign(std::ceil(std::abs(step)), step);
  for (const size_t index : freedom.indices)
    point[index] = freedom.nearestTo(point[index] + (isReal(freedom.scalar) ? step : whole));
  return point;
}

} // namespace

Search::Search(const Domain& domain, const Candidate& candidate, const Verdict& verdict, std::vector<Numbers> starts)
    : domain(domain), candidate(candidate), sites(candidate.callable->instruments.sites), verdict(verdict),
      starts(std::move(starts)), freedoms(domain.freedoms()), tangents(domain.inputCount), seeds(domain.outputCount),
      wasTried(verdict.reached.size()), visitsLeft(mostVisits(domain)) {
  for (double& seed : llvm::concat<double>(tangents, seeds))
    seed = 0.5 + std::ldexp(random() >> 24, -8);
}

std::optional<Numbers> Search::next() {
  while (!freedoms.empty()) {
    for (; !found.empty(); found.pop_front())
      if (isWorthExamining(found.front())) {
        Numbers point = std::move(found.front().point);
        found.pop_front();
        return point;
      }

    const auto cells = llvm::seq(verdict.reached.size());
    if (visitsLeft == 0 || (verdict.varies && llvm::none_of(cells, [&](size_t cell) { return isWanted(cell); })))
      break;
    const auto isMissed = [&](size_t cell) { return isWanted(cell) && sites[cell / 2].isReported; };
    if (!starts.empty())
      known = visit(std::exchange(starts, {}));
    else if (const std::optional<size_t> cell = nextTarget())
      approach(*cell);
    else if (!hasScattered && (!verdict.varies || llvm::any_of(cells, isMissed)))
      scatter();
    else
      break;
  }
  return std::nullopt;
}

bool Search::isWanted(size_t cell) const { return !verdict.reached[cell] && sites[cell / 2].isPossible.at(cell % 2); }

bool Search::isWorthExamining(const Visit& visit) const {
  // The report tells of one such point.
  if (visit.hasTrapped)
    return !verdict.has(Finding::Stopped);
  const auto isNew = [&](size_t cell) { return visit.nearness[cell] > 0 && isWanted(cell); };
  return visit.isFinite && ((!verdict.varies && visit.hasSlope && verdict.points < mostFlatPoints) ||
                            llvm::any_of(llvm::seq(visit.nearness.size()), isNew));
}

std::vector<Search::Visit> Search::visit(std::vector<Numbers> points) {
  visitsLeft -= std::min(visitsLeft, points.size());
  std::vector<Question> questions;
  const auto askAll = [&](Action action, const Numbers& other) {
    for (const Numbers& point : points)
      questions.push_back({action, point, other});
  };
  askAll(Action::Evaluate, {});
  if (candidate.hasForward)
    askAll(Action::Forward, tangents);
  if (candidate.hasBackward)
    askAll(Action::Backward, seeds);

  Observations seen;
  const auto answers = llvm::expectedToOptional(candidate.callable->ask(domain, questions, &seen));
  if (!answers && points.size() == 1)
    return {{.point = std::move(points[0]), .hasTrapped = seen.hasTrapped}};

  std::vector<Visit> visits;
  for (const auto [index, point] : llvm::enumerate(points)) {
    if (!answers) {
      // One of them stopped the launch.
      visits.push_back(std::move(visit({point}).front()));
      continue;
    }
    const bool isFinite = llvm::all_of((*answers)[index], [](double value) { return std::isfinite(value); });
    Visit& each = visits.emplace_back(Visit{point, Numbers(verdict.reached.size()), isFinite});
    for (size_t question = index; question < questions.size(); question += points.size()) {
      each.hasSlope |= question != index && !llvm::all_of((*answers)[question], std::logical_not());
      for (const auto [best, nearness] : llvm::zip(each.nearness, seen.nearness[question]))
        best = std::max(best, nearness);
    }
  }
  return visits;
}

std::optional<size_t> Search::nextTarget() {
  for (size_t cell = 0; cell < wasTried.size(); ++cell) {
    const auto isBeside = [&](const Visit& each) { return each.nearnessAt(oppositeOf(cell)) > 0; };
    if (sites[cell / 2].kind == Site::Test && !wasTried[cell] && isWanted(cell) && llvm::any_of(known, isBeside))
      return cell;
  }
  return std::nullopt;
}

Numbers Search::slopesAt(const Visit& from, size_t cell, double relativeStep) {
  const auto tried = llvm::ArrayRef(freedoms).take_front(mostFreedoms);
  std::vector<Numbers> points;
  for (const Domain::Freedom& freedom : tried) {
    const double value = from.point[freedom.indices[0]];
    const double step = relativeStep * std::max(std::abs(value), std::sqrt(relativeStep));
    points.push_back(moved(from.point, freedom, value + step > freedom.high ? -step : step));
  }

  const double distance = 1 / from.nearnessAt(oppositeOf(cell));
  Numbers slopes;
  for (const auto [freedom, near] : llvm::zip(tried, visit(std::move(points)))) {
    const double step = near.point[freedom.indices[0]] - from.point[freedom.indices[0]];
    const bool crosses = near.nearnessAt(cell) > 0;
    const double there = crosses ? -1 / near.nearnessAt(cell) : 1 / near.nearnessAt(oppositeOf(cell));
    const double slope = (there - distance) / step;
    slopes.push_back(std::isfinite(slope) ? slope : 0);
    if (crosses && (!isReal(freedom.scalar) || relativeStep >= 1))
      found.push_back(near);
  }
  return slopes;
}

void Search::approach(size_t cell) {
  wasTried[cell] = true;
  const auto isFurther = [&](const Visit& a, const Visit& b) {
    return std::pair(a.nearnessAt(oppositeOf(cell)) > 0 && a.isFinite, a.nearnessAt(oppositeOf(cell))) <
           std::pair(b.nearnessAt(oppositeOf(cell)) > 0 && b.isFinite, b.nearnessAt(oppositeOf(cell)));
  };
  Visit best = *llvm::max_element(known, isFurther);

  for (size_t i = 0; i < mostSteps && visitsLeft != 0; ++i) {
    // A distance that rounding has made a staircase has a slope only from afar.
    const double fine = candidate.callable->precision == Scalar::Half ? 3e-2 : 4e-3;
    Numbers slopes = slopesAt(best, cell, fine);
    if (llvm::all_of(slopes, std::logical_not()))
      slopes = slopesAt(best, cell, 2);
    const double squares = std::inner_product(slopes.begin(), slopes.end(), slopes.begin(), 0.0);
    if (squares == 0)
      break;

    const double distance = std::max(1 / best.nearnessAt(oppositeOf(cell)), 1e-12);
    std::vector<Numbers> points(strides.size(), best.point);
    for (const auto [point, stride] : llvm::zip(points, strides))
      for (const auto [freedom, slope] : llvm::zip(freedoms, slopes))
        point = moved(std::move(point), freedom, -stride * distance * slope / squares);
    std::vector<Visit> visits = visit(std::move(points));

    // A second is kept in case the first lies on a kink.
    size_t crossings = 0;
    for (const Visit& each : visits)
      if ((each.nearnessAt(cell) > 0 && each.isFinite && crossings++ < 2) || each.hasTrapped)
        found.push_back(each);
    const Visit& nearest = *llvm::max_element(visits, isFurther);
    if (crossings != 0 || !isFurther(best, nearest))
      break;
    best = nearest;
  }
  llvm::copy_if(found, std::back_inserter(known), [](const Visit& each) { return each.isFinite; });
}

void Search::scatter() {
  hasScattered = true;
  const auto fraction = [&] { return std::ldexp(random() >> 12, -20); };
  std::vector<Numbers> points;
  for (size_t i = 0; i < std::min(scatteredPoints, visitsLeft / 2); ++i) {
    Numbers& point = points.emplace_back(domain.point(i % domain.pointCount));
    // All of one size in every other point, since many tests compare the inputs with one another.
    const double common = std::pow(10, 5 * fraction() - 2);
    for (const Domain::Freedom& freedom : freedoms) {
      const double size = i % 2 == 0 ? common : std::pow(10, 4 * fraction() - 2);
      const double whole = std::floor(fraction() * (freedom.scalar == Scalar::Bool ? 2 : 17));
      for (const size_t index : freedom.indices) {
        const double real = size * (i % 4 < 2 ? fraction() : 2 * fraction() - 1);
        point[index] = freedom.nearestTo(isReal(freedom.scalar) ? real : whole);
      }
    }
  }

  const std::vector<Visit> visits = visit(std::move(points));
  llvm::append_range(found, visits);
  llvm::append_range(known, visits);
  wasTried.assign(wasTried.size(), false);
}

} // namespace patois::calls
