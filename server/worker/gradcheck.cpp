// `patois gradcheck`: checks each differentiable function, and finds what is behind a mismatch.
#include "server/worker/gradcheck.h"

#include "runtime/calls/jacobian.h"
#include "runtime/calls/subject.h"
#include "server/worker/commands.h"
#include "server/worker/functions.h"
#include "server/worker/slangc.h"

#include <llvm/ADT/STLExtras.h>
#include <nlohmann/json.hpp>

#include <map>

namespace patois::worker {

namespace {

using Json = nlohmann::ordered_json;
using calls::Claim;
using calls::Mismatch;
using calls::Subject;
using probe::Action;

/// A larger point is found again by its seed.
constexpr size_t mostNumbersShown = 64;

/// The order of the candidates.
enum : uint8_t { ours, slangcPlain, slangcDebug };

struct Outcome {
  calls::Verdict verdict;
  /// Why it was not checked; empty when it was.
  std::string skipped;
  bool isWide = true;
  Json point = Json::object();
  std::vector<TermId> rules;

  /// Whether the derivatives of that candidate differ from the finite differences.
  bool isWrong(size_t candidate) const {
    return llvm::any_of(verdict.mismatches, [&](const Mismatch& each) { return each.claims[candidate].isWrong; });
  }
};

Json toJson(const Claim& claim) {
  return {{"forward", claim.forward ? Json(*claim.forward) : Json()},
          {"backward", claim.backward ? Json(*claim.backward) : Json()}};
}

class GradientChecker {
public:
  GradientChecker(Invocation& invocation, pipeline::Compilation& compilation)
      : invocation(invocation), compilation(compilation), program(compilation.program) {}

  llvm::Expected<Json> describe(TermId function) {
    Outcome outcome;
    if (llvm::Error error = check(function, true, outcome))
      return error;
    const calls::Verdict& verdict = outcome.verdict;
    Json entry = placeOf(function);
    entry["status"] = !verdict.mismatches.empty() ? "failed" : outcome.skipped.empty() ? "passed" : "skipped";
    if (!outcome.skipped.empty()) {
      entry["reason"] = outcome.skipped;
      return entry;
    }
    entry.update({{"compared", verdict.compared}, {"kinks", verdict.kinks}, {"double", outcome.isWide}});
    if (verdict.mismatches.empty())
      return entry;
    entry["point"] = outcome.point;
    const bool hasSlangc = verdict.mismatches[0].claims.size() > slangcPlain;
    const size_t shown =
        hasSlangc && !outcome.isWrong(slangcPlain) && outcome.isWrong(slangcDebug) ? slangcDebug : slangcPlain;
    for (const Mismatch& each : verdict.mismatches) {
      Json row = {{"output", each.output}, {"input", each.input}, {"differences", each.differences}};
      row.update(toJson(each.claims[0]));
      if (hasSlangc)
        row["slangc"] = toJson(each.claims[shown]);
      entry["mismatches"].push_back(std::move(row));
    }
    if (outcome.isWrong(ours)) {
      entry["wrong"].push_back("patois");
      blame(function, outcome, entry);
    }
    if (hasSlangc && outcome.isWrong(shown)) {
      entry["wrong"].push_back("slangc");
      entry["onlyWithDebugInformation"] = shown == slangcDebug;
    }
    return entry;
  }

private:
  Json placeOf(TermId function) {
    const FileRange range = program.rangeOf(program[program[function].decl].place);
    return {{"function", program.print(function)},
            {"file", range.file ? range.file->path() : ""},
            {"line", range.file ? range.file->lineColumn(range.begin).line : 0}};
  }

  /// The innermost custom derivative that fails alone. Failing that, those that could not be cleared alone.
  void blame(TermId function, const Outcome& outcome, Json& entry) {
    Json suspects = Json::array();
    for (const TermId rule : outcome.rules) {
      const Outcome& own = rule == function ? outcome : alone(rule);
      if (own.isWrong(ours)) {
        entry["fault"] = placeOf(derivativeAtFault(rule, own));
        return;
      }
      if (!own.verdict.varies)
        suspects.push_back(placeOf(derivativeAtFault(rule, outcome)));
    }
    if (!suspects.empty())
      entry["suspects"] = suspects;
  }

  TermId derivativeAtFault(TermId function, const Outcome& outcome) {
    const sema::CustomDerivatives custom = program.customDerivativesOf(function);
    const Mismatch& mismatch =
        *llvm::find_if(outcome.verdict.mismatches, [](const Mismatch& each) { return each.claims[0].isWrong; });
    const auto errorOf = [&](std::optional<double> claim) {
      return std::abs(claim.value_or(mismatch.differences) - mismatch.differences);
    };
    const double backward = errorOf(mismatch.claims[0].backward);
    const bool forwardIsCloser = errorOf(mismatch.claims[0].forward) < backward || std::isnan(backward);
    return asWritten(custom.backward && (forwardIsCloser || !custom.forward) ? custom.backward : custom.forward);
  }

  /// A derivative of another shape stands behind an adapter, whose last call it is.
  TermId asWritten(TermId derivative) {
    const DeclId decl = program[derivative].decl;
    const sema::Body* body = program[decl].has(Trait::Synthesized) ? program.bodyOf(decl) : nullptr;
    for (uint32_t i = 0; body && i < body->exprs.size(); ++i)
      if (const sema::Expr& expr = (*body)[sema::ExprId(i)];
          expr.kind == sema::ExprKind::Call && program[expr.term].decl)
        derivative = expr.term;
    return derivative;
  }

  const Outcome& alone(TermId function) {
    const auto [entry, isNew] = outcomes.try_emplace(function);
    if (isNew)
      llvm::consumeError(check(function, false, entry->second));
    return entry->second;
  }

  /// Forward mode is left out where it does not compile, where a rule is given for reverse mode alone, and where
  /// tangents would have to pass through memory.
  llvm::Expected<Subject> compile(calls::Recipe& recipe, const calls::Setup& setup) {
    const bool hasBackward = program.signatureOf(recipe.function).differentiability == Differentiability::Backward;
    const auto both = llvm::expectedToOptional(Subject::compile(
        compilation,
        {.function = recipe.function, .actions = {Action::Forward, Action::Backward}, .onlyDescribes = true}, setup));
    const auto hasForward = [&](TermId rule) { return static_cast<bool>(program.customDerivativesOf(rule).forward); };
    recipe.actions = {Action::Evaluate, Action::Record, Action::Replay};
    if (!hasBackward ||
        (both && llvm::all_of(both->rules, hasForward) && !calls::holdsGradients(both->shape, setup.pairs)))
      recipe.actions.push_back(Action::Forward);
    if (hasBackward)
      recipe.actions.push_back(Action::Backward);
    return Subject::compile(compilation, recipe, setup);
  }

  /// An error for inputs that do not fit, and for a failure of `slangc`.
  llvm::Error check(TermId function, bool isRequested, Outcome& outcome) {
    const auto skip = [&](std::string reason) {
      outcome.skipped = std::move(reason);
      return llvm::Error::success();
    };
    if (program[function].hasParameters)
      return skip("generic: name an instance with --function");
    if (program.attributeOf(program[function].decl, Attr::TreatAsDifferentiable))
      return skip("its derivative is zero on purpose");
    if (isRequested && invocation.request.compiler == "slangc" && !canBeNamed(program, function))
      return skip("slangc can differentiate it only through a function that calls it");
    calls::Setup setup = setupFor(invocation.request, program.print(function), isRequested);
    if (auto size = calls::groupSizeOf(setup); !size)
      return size.takeError();
    invocation.progress({"compiling"});
    calls::Recipe recipe{.function = function, .plan = invocation.plan(false), .widens = true};
    llvm::Expected<Subject> subject = compile(recipe, setup);
    if (!subject)
      return skip(llvm::toString(subject.takeError()));

    // Gradients that add up in memory often depend on the size of a float, where the values do not.
    recipe.omitsDerivatives = true;
    const std::optional<Subject> wider = subject->callable->isWide
                                             ? std::nullopt
                                             : llvm::expectedToOptional(Subject::compile(compilation, recipe, setup));
    calls::Callable& values = wider ? *wider->callable : *subject->callable;

    std::vector<calls::Candidate> candidates{{subject->callable.get(),
                                              llvm::is_contained(recipe.actions, Action::Forward),
                                              llvm::is_contained(recipe.actions, Action::Backward)}};
    std::vector<std::unique_ptr<SlangcProbe>> theirs;
    if (isRequested && invocation.request.compiler == "slangc") {
      llvm::erase_if(recipe.actions,
                     [](Action action) { return action == Action::Record || action == Action::Replay; });
      // With debug information it stores what it would otherwise compute again, and so has other faults.
      for (const std::vector<std::string>& flags : {std::vector<std::string>(), {"-g"}}) {
        if (llvm::Error error =
                compileWithSlangc(invocation, program.print(function), subject->shape, recipe.actions, flags)
                    .moveInto(theirs.emplace_back()))
          return error;
        candidates.push_back({&*theirs.back()->callable, candidates[0].hasForward, candidates[0].hasBackward});
      }
    }
    invocation.progress({"running"});
    const calls::Verdict& verdict = outcome.verdict;
    std::optional<calls::Domain> domain;
    // Code with its sizes built in may run past memory of the usual length.
    for (const uint64_t scale : {1, 32, 1024}) {
      setup.scale = scale;
      auto created =
          calls::Domain::create(subject->shape, setup, invocation.request.seed, calls::Domain::Unbound::Random);
      if (!created)
        return scale == 1 ? created.takeError() : skip(llvm::toString(created.takeError()));
      domain = std::move(*created);
      if (llvm::Error error = calls::compareJacobians(*domain, values, candidates).moveInto(outcome.verdict))
        return error;
      if (verdict.compared != 0 || verdict.stopped.empty() || domain->regions.empty())
        break;
    }
    outcome.isWide = values.isWide;
    outcome.rules = subject->rules;
    for (size_t i = 0; i < verdict.point.size() && outcome.point.size() < mostNumbersShown; ++i)
      if (domain->isWorthShowing(i))
        outcome.point[domain->inputName(i)] = verdict.point[i];
    if (verdict.compared != 0)
      return llvm::Error::success();
    return skip(!verdict.stopped.empty() ? verdict.stopped
                : verdict.kinks != 0     ? "every point is at a kink"
                                         : "no point gives a finite output with a differentiable input");
  }

  Invocation& invocation;
  pipeline::Compilation& compilation;
  sema::Program& program;
  std::map<TermId, Outcome> outcomes;
};

} // namespace

void gradcheck(Invocation& invocation) {
  const Request& request = invocation.request;
  pipeline::Compilation* compilation = invocation.load(request.language);
  if (!compilation)
    return;
  llvm::Expected<std::vector<TermId>> functions = differentiableFunctions(request, *compilation);
  if (!functions)
    return invocation.refuse(functions.takeError());

  GradientChecker checker(invocation, *compilation);
  Json entries = Json::array();
  for (const TermId function : *functions) {
    llvm::Expected<Json> entry = checker.describe(function);
    if (!entry)
      return invocation.refuse(entry.takeError());
    entries.push_back(std::move(*entry));
  }
  const Json report = {{"compiler", request.compiler}, {"functions", entries}};
  invocation.reply.output = request.format == "json"
                                ? report.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"
                                : gradcheckText(report);
  const auto any = [&](const char* status) {
    return llvm::any_of(entries, [&](const Json& entry) { return entry["status"] == status; });
  };
  if (any("failed"))
    invocation.reply.status = 1;
  else if (!any("passed"))
    invocation.refuse("no derivative could be checked");
}

} // namespace patois::worker
