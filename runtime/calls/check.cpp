#include "runtime/calls/check.h"

#include "runtime/calls/jacobian.h"
#include "runtime/calls/search.h"
#include "runtime/data/outputs.h"
#include "runtime/interpreter/sanitizer.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace patois::calls {

namespace {

using probe::Action;

constexpr size_t mostSoughtPoints = 40;
/// A value of at least this size that becomes zero has overflowed on the way, or cancelled.
constexpr double leastThatVanishes = 1e-2;

std::string textOf(double number) { return data::numberText(Scalar::Float, number); }

class Check {
public:
  Check(const Domain& domain, const Examinee& examinee) : domain(domain), examinee(examinee) {
    verdict.reached.resize(2 * examinee.candidates[0].callable->instruments.sites.size());
  }

  llvm::Error run() {
    std::vector<Numbers> seeded;
    for (size_t i = 0; i < domain.pointCount && !verdict.fails(); ++i)
      if (llvm::Error error =
              examine(seeded.emplace_back(domain.point(i)), domain.isGiven() ? Standing::Given : Standing::Seeded))
        return error;
    // Memory that is too short is lengthened first.
    if (verdict.compared == 0 && verdict.has(Finding::Stopped) && !domain.regions.empty())
      return llvm::Error::success();

    Search search(domain, examinee.candidates[0], verdict, std::move(seeded));
    for (size_t i = 0; i < mostSoughtPoints && !verdict.fails(); ++i) {
      const std::optional<Numbers> sought = search.next();
      if (!sought)
        break;
      if (llvm::Error error = examine(*sought, Standing::Sought))
        return error;
    }
    return llvm::Error::success();
  }

  Verdict verdict;

private:
  llvm::Error examine(const Numbers& point, Standing given) {
    verdict.point = point;
    standing = given;
    Observations seen;
    auto recorded = examinee.values->ask(domain, Question{Action::Record, point}, &seen);
    if (!recorded)
      return stop(recorded.takeError(), seen);
    const Numbers& outputs = recorded->front();
    const Directions directions = directionsAt(domain, point, outputs, random);
    if (const std::optional<size_t> output = directions.notFinite)
      add({Finding::NotFinite,
           domain.outputName(*output) + " is " + textOf(outputs[*output]),
           {},
           given == Standing::Given});
    if (directions.inputs.empty() || directions.outputs.empty())
      return llvm::Error::success();

    // A branch that was sought may be narrower than a step.
    Jacobian jacobian(domain, *examinee.values, point, directions);
    if (llvm::Error error = jacobian.estimate(outputs, given == Standing::Sought ? &seen.nearness.front() : nullptr)) {
      add({Finding::Stopped, "within a step of the point, " + llvm::toString(std::move(error))});
      return llvm::Error::success();
    }

    std::vector<Derivatives> claims;
    Observations ours;
    for (const Candidate& candidate : examinee.candidates) {
      Observations theirs;
      auto claimed = Derivatives::at(domain, candidate, point, directions, claims.empty() ? ours : theirs);
      if (!claimed)
        return claims.empty() ? stop(claimed.takeError(), ours) : claimed.takeError();
      if (!keepsValues(candidate, outputs, claimed->values, directions))
        return llvm::Error::success();
      claims.push_back(std::move(*claimed));
    }

    const size_t comparedBefore = verdict.compared;
    jacobian.judge(examinee.candidates, claims, domain.isDegenerate(point), verdict);
    if (verdict.compared != comparedBefore)
      count(ours);
    if (const auto name = firstNotFinite(claims[0], directions); name && verdict.mismatches.empty())
      add({Finding::NotFinite, *name, {}, given == Standing::Given});
    else
      examineAsShipped(outputs, directions);
    return llvm::Error::success();
  }

  void count(const Observations& seen) {
    ++verdict.points;
    for (const Numbers& nearness : seen.nearness)
      for (const auto [cell, value] : llvm::enumerate(nearness))
        verdict.reached[cell] = verdict.reached[cell] || value > 0;
  }

  void add(Finding finding) {
    const auto known = llvm::find_if(verdict.findings, [&](const Finding& other) {
      const bool isAlike = finding.place ? other.place == finding.place : other.message == finding.message;
      return other.kind == finding.kind && other.fails == finding.fails && isAlike;
    });
    if (known != verdict.findings.end()) {
      ++known->count;
      return;
    }
    finding.point = verdict.point;
    verdict.findings.push_back(std::move(finding));
  }

  /// A loop that is overrun by ordinary reals is at fault. An integer or a length that nobody chose may be.
  llvm::Error stop(llvm::Error error, const Observations& seen) {
    const bool isMeant =
        standing == Standing::Given || (standing == Standing::Seeded && seen.hasTrapped && !domain.inventsSizes());
    add({Finding::Stopped, llvm::toString(std::move(error)), seen.stoppedAt, isMeant});
    return llvm::Error::success();
  }

  /// False if an output that is finite in `double` is not in the candidate's precision.
  bool keepsValues(const Candidate& candidate, const Numbers& exact, const Numbers& own, const Directions& directions) {
    for (const Direction& output : directions.outputs) {
      for (const size_t index : llvm::make_first_range(output.terms)) {
        const bool vanishes =
            standing == Standing::Given && own[index] == 0 && std::abs(exact[index]) > leastThatVanishes;
        if (std::isfinite(own[index]) && !vanishes)
          continue;
        addPrecision(candidate, domain.outputName(index) + " is " + textOf(own[index]));
        return false;
      }
    }
    return true;
  }

  void addPrecision(const Candidate& candidate, const std::string& what) {
    const bool isOurs =
        candidate.callable == examinee.asShipped.callable || candidate.callable == examinee.candidates[0].callable;
    add({Finding::Precision,
         (isOurs ? std::string("in '") + scalarName(candidate.callable->precision) + "', " : "with slangc, ") + what +
             ", which it is not in 'double'",
         {},
         isOurs && standing != Standing::Sought});
  }

  static std::optional<std::string> firstNotFinite(const Derivatives& own, const Directions& directions) {
    for (const auto [column, input] : llvm::enumerate(directions.inputs))
      for (const auto [row, output] : llvm::enumerate(directions.outputs))
        for (const std::optional<double> slope : {own.backward(row, column, 0), own.forward(row, column, 0)})
          if (slope && !std::isfinite(*slope) && input.weights.empty() && output.weights.empty())
            return "d " + output.name + " / d " + input.name + " is " + textOf(*slope);
    return std::nullopt;
  }

  void examineAsShipped(const Numbers& outputs, const Directions& directions) {
    const Candidate& shipped = examinee.asShipped;
    Observations seen;
    auto own = Derivatives::at(domain, shipped, verdict.point, directions, seen);
    if (!own && seen.finding && seen.finding->code == codeOf(interpreter::Check::Race))
      return add({Finding::Race, llvm::toString(own.takeError()), seen.stoppedAt, true});
    if (!own)
      return llvm::cantFail(stop(own.takeError(), seen));

    if (verdict.mismatches.empty() && keepsValues(shipped, outputs, own->values, directions))
      if (const auto name = firstNotFinite(*own, directions))
        addPrecision(shipped, *name);
  }

  const Domain& domain;
  const Examinee& examinee;
  std::mt19937 random;
  Standing standing = Standing::Given;
};

} // namespace

llvm::Expected<Verdict> check(const Domain& domain, const Examinee& examinee) {
  Check check(domain, examinee);
  if (llvm::Error error = check.run())
    return error;
  return std::move(check.verdict);
}

} // namespace patois::calls
