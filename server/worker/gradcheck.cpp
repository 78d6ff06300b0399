// `patois gradcheck`: checks each differentiable function, and finds what is behind a mismatch.
#include "server/worker/gradcheck.h"

#include "runtime/calls/check.h"
#include "runtime/calls/subject.h"
#include "runtime/interpreter/sanitizer.h"
#include "server/worker/commands.h"
#include "server/worker/functions.h"
#include "server/worker/gradcheck_report.h"
#include "server/worker/slangc.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetOperations.h>
#include <nlohmann/json.hpp>

#include <map>
#include <set>

namespace patois::worker {

namespace {

using Json = nlohmann::ordered_json;
using calls::Mismatch;
using calls::Subject;
using probe::Action;

/// The order of the candidates.
enum : uint8_t { ours, slangcPlain, slangcDebug };

struct Outcome {
  calls::Verdict verdict;
  /// Why it was not checked; empty when it was.
  std::string skipped;
  bool isWide = true;
  std::optional<calls::Domain> domain;
  std::vector<probe::Site> sites;
  std::vector<TermId> rules;

  /// Whether the derivatives of that candidate differ from the finite differences.
  bool isWrong(size_t candidate) const {
    return llvm::any_of(verdict.mismatches, [&](const Mismatch& each) { return each.claims[candidate].isWrong; });
  }
};

class GradientChecker {
public:
  GradientChecker(Invocation& invocation, pipeline::Compilation& compilation)
      : invocation(invocation), compilation(compilation), program(compilation.program) {}

  llvm::Expected<Json> describe(TermId function) {
    Outcome outcome;
    if (llvm::Error error = check(function, true, outcome))
      return error;
    Json entry = placeOf(function);
    entry["status"] = "skipped";
    if (!outcome.skipped.empty() || !outcome.domain) {
      entry["reason"] = outcome.skipped;
      return entry;
    }

    const calls::Verdict& verdict = outcome.verdict;
    entry.update({{"compared", verdict.compared},
                  {"kinks", verdict.kinks},
                  {"double", outcome.isWide},
                  {"points", verdict.points},
                  {"findings", findingsOf(program, *outcome.domain, verdict)}});
    if (verdict.fails())
      describeFailure(function, *outcome.domain, outcome, entry);
    else
      describeProof(outcome, entry);
    return entry;
  }

  /// Some function has a custom derivative that no point ran, of its own check or of any other.
  bool leavesRuleUnchecked() const { return !llvm::set_is_subset(unreachedRules, reachedRules); }
  /// Some function could be run, and its check proved nothing.
  bool isInconclusive = false;

private:
  Json placeOf(TermId function) {
    Json place = {{"function", program.print(function)}};
    place.update(worker::placeOf(program, program[program[function].decl].place));
    return place;
  }

  void describeFailure(TermId function, const calls::Domain& domain, const Outcome& outcome, Json& entry) {
    const calls::Verdict& verdict = outcome.verdict;
    const bool hasSlangc = !verdict.mismatches.empty() && verdict.mismatches[0].claims.size() > slangcPlain;
    const size_t shown =
        hasSlangc && !outcome.isWrong(slangcPlain) && outcome.isWrong(slangcDebug) ? slangcDebug : slangcPlain;
    entry.update({{"status", "failed"},
                  {"point", pointOf(domain, verdict.point)},
                  {"mismatches", mismatchesOf(verdict, shown)}});
    for (const calls::Finding& finding : verdict.findings)
      if (finding.fails && !entry.contains("reason"))
        entry["reason"] = finding.message;

    if (outcome.isWrong(ours)) {
      entry["wrong"].push_back("patois");
      blame(function, outcome, entry);
    }
    if (hasSlangc && outcome.isWrong(shown)) {
      entry["wrong"].push_back("slangc");
      entry["onlyWithDebugInformation"] = shown == slangcDebug;
    }
  }

  /// Nothing was wrong. That is a pass only if it could have been.
  void describeProof(const Outcome& outcome, Json& entry) {
    const calls::Verdict& verdict = outcome.verdict;
    std::string doubt;
    entry["unreached"] = Json::array();
    for (const auto& [site, side] :
         verdict.compared == 0 ? std::vector<Unreached>() : unreachedOf(outcome.sites, verdict)) {
      const bool isRule = site.kind == probe::Site::Rule;
      const TermId rule = isRule ? asWritten(site.rule) : TermId();
      const std::string message = isRule ? "no point runs the custom derivative " + program.print(rule)
                                  : site.kind == probe::Site::Case ? "no point takes this case"
                                  : side                           ? "no point makes this condition true"
                                                                   : "no point makes this condition false";
      Json& item =
          entry["unreached"].emplace_back(Json{{"kind", isRule ? "derivative" : "branch"}, {"message", message}});
      item.update(worker::placeOf(program, isRule ? program[program[rule].decl].place : site.place));
      if (isRule) {
        unreachedRules.insert(site.rule);
        doubt = message;
      }
    }
    for (const auto [index, site] : llvm::enumerate(outcome.sites))
      if (site.kind == probe::Site::Rule && verdict.reached[2 * index + 1] && verdict.varies)
        reachedRules.insert(site.rule);

    if (verdict.compared == 0)
      doubt = !verdict.findings.empty() ? verdict.findings[0].message
              : verdict.kinks != 0      ? "every point is at a kink"
                                        : "it has no differentiable input with a differentiable output";
    else if (doubt.empty() && !verdict.varies)
      doubt = "every slope at the points that were tried is zero";
    isInconclusive |= !doubt.empty();
    entry.update(doubt.empty() ? Json{{"status", "passed"}} : Json{{"reason", doubt}});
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
    calls::Recipe recipe{.function = function,
                         .plan = invocation.plan(false),
                         .interpreter = invocation.interpreter(),
                         .purpose = calls::Recipe::Comparing};
    llvm::Expected<Subject> subject = compile(recipe, setup);
    if (!subject)
      return skip(llvm::toString(subject.takeError()));

    // Gradients that add up in memory often depend on the size of a float, where the values do not.
    calls::Recipe onlyValues = recipe;
    onlyValues.omitsDerivatives = true;
    const std::optional<Subject> wider =
        subject->callable->precision == Scalar::Double
            ? std::nullopt
            : llvm::expectedToOptional(Subject::compile(compilation, onlyValues, setup));

    llvm::erase_if(recipe.actions, [](Action action) { return action == Action::Record || action == Action::Replay; });
    recipe.purpose = calls::Recipe::CheckingAsShipped;
    std::optional<Subject> shipped;
    if (subject->callable->precision != subject->narrowest || subject->shape.threadCount() > 1)
      if (llvm::Error error = Subject::compile(compilation, recipe, setup).moveInto(shipped))
        return skip(llvm::toString(std::move(error)));

    const auto candidateOf = [&](calls::Callable& callable) {
      return calls::Candidate{&callable, llvm::is_contained(recipe.actions, Action::Forward),
                              llvm::is_contained(recipe.actions, Action::Backward)};
    };
    calls::Examinee examinee{.values = (wider ? *wider : *subject).callable.get(),
                             .candidates = {candidateOf(*subject->callable)},
                             .asShipped = candidateOf(*(shipped ? *shipped : *subject).callable)};
    std::vector<std::unique_ptr<SlangcProbe>> theirs;
    if (isRequested && invocation.request.compiler == "slangc") {
      // With debug information it stores what it would otherwise compute again, and so has other faults.
      for (const std::vector<std::string>& flags : {std::vector<std::string>(), {"-g"}}) {
        if (llvm::Error error =
                compileWithSlangc(invocation, program.print(function), subject->shape, recipe.actions, flags)
                    .moveInto(theirs.emplace_back()))
          return error;
        examinee.candidates.push_back(candidateOf(*theirs.back()->callable));
      }
    }

    invocation.progress({"running"});
    outcome.isWide = examinee.values->precision == Scalar::Double;
    outcome.sites = subject->callable->instruments.sites;
    outcome.rules = subject->rules;
    if (llvm::Error error = examine(subject->shape, setup, examinee, outcome))
      return error;
    if (isRequested)
      findOrigins(recipe, setup, outcome);
    return llvm::Error::success();
  }

  /// Has the sanitizer say where each infinity or NaN was made.
  void findOrigins(calls::Recipe recipe, const calls::Setup& setup, Outcome& outcome) {
    recipe.purpose = calls::Recipe::Calling;
    recipe.plan.policy = autodiff::Policy::StoreEverything;
    recipe.interpreter = {.checks = {codeOf(interpreter::Check::NotFinite)}};

    std::optional<Subject> sanitized;
    for (calls::Finding& finding : outcome.verdict.findings) {
      if (finding.kind != calls::Finding::NotFinite && finding.kind != calls::Finding::Precision)
        continue;
      if (!sanitized && llvm::errorToBool(Subject::compile(compilation, recipe, setup).moveInto(sanitized)))
        return;

      std::vector<calls::Question> questions{{Action::Evaluate, finding.point}};
      if (llvm::is_contained(recipe.actions, Action::Backward))
        questions.push_back({Action::Backward, finding.point, calls::Numbers(outcome.domain->outputCount, 1)});
      calls::Observations seen;
      llvm::consumeError(sanitized->callable->ask(*outcome.domain, questions, &seen).takeError());
      if (seen.finding) {
        finding.place = seen.finding->place;
        finding.message += ": " + seen.finding->message;
      }
    }
  }

  /// Code with its sizes built in may run past memory of the usual length.
  llvm::Error examine(const probe::Shape& shape, calls::Setup setup, const calls::Examinee& examinee,
                      Outcome& outcome) {
    const calls::Verdict& verdict = outcome.verdict;
    for (const uint64_t scale : {1, 32, 1024}) {
      setup.scale = scale;
      auto domain = calls::Domain::create(shape, setup, invocation.request.seed, calls::Domain::Unbound::Random);
      if (!domain && scale == 1)
        return domain.takeError();
      if (!domain) {
        outcome.skipped = llvm::toString(domain.takeError());
        break;
      }

      if (llvm::Error error = calls::check(*domain, examinee).moveInto(outcome.verdict))
        return error;
      const bool mayBeShort = verdict.compared == 0 && verdict.has(calls::Finding::Stopped) && !domain->regions.empty();
      outcome.domain = std::move(*domain);
      if (!mayBeShort || verdict.fails())
        break;
    }
    return llvm::Error::success();
  }

  Invocation& invocation;
  pipeline::Compilation& compilation;
  sema::Program& program;
  std::map<TermId, Outcome> outcomes;
  std::set<TermId> reachedRules;
  std::set<TermId> unreachedRules;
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
  else if (checker.leavesRuleUnchecked())
    invocation.refuse("a custom derivative could not be checked; give inputs that reach it");
  else if (checker.isInconclusive && !request.functions.empty())
    invocation.refuse("a function that was named could not be checked");
}

} // namespace patois::worker
