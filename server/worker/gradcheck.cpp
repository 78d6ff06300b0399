// `patois gradcheck`: checks each differentiable function, and finds the custom derivative behind a mismatch.
#include "server/worker/jacobian.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>
#include <nlohmann/json.hpp>

#include <map>

namespace patois::worker {

namespace {

using Json = nlohmann::ordered_json;
using probe::Action;

constexpr size_t mostRows = 12;

struct Outcome {
  Verdict verdict;
  /// Why it was not checked; empty when it was.
  std::string skipped;
  bool isWide = true;
  std::vector<probe::Leaf> inputs;
  std::vector<TermId> rules;
  bool failed() const { return !verdict.mismatches.empty(); }
};

class Checker {
public:
  Checker(Job& job, pipeline::Compilation& compilation)
      : job(job), compilation(compilation), program(compilation.program) {}

  llvm::Expected<Json> describe(TermId function) {
    Outcome outcome;
    if (job.request.arguments.empty())
      outcome = atSeededPoints(function);
    else if (llvm::Error error = check(function, job.request.arguments, outcome))
      return error;
    Json entry = placeOf(function);
    entry["status"] = outcome.failed() ? "failed" : outcome.skipped.empty() ? "passed" : "skipped";
    if (!outcome.skipped.empty()) {
      entry["reason"] = outcome.skipped;
      return entry;
    }
    entry.update(
        {{"compared", outcome.verdict.compared}, {"kinks", outcome.verdict.kinks}, {"double", outcome.isWide}});
    if (!outcome.failed())
      return entry;
    for (const auto [leaf, value] : llvm::zip(outcome.inputs, outcome.verdict.point))
      entry["point"][leaf.name] = value;
    for (const Mismatch& each : outcome.verdict.mismatches)
      entry["mismatches"].push_back({{"output", each.output},
                                     {"input", each.input},
                                     {"differences", each.differences.value_or(0)},
                                     {"forward", each.forward},
                                     {"backward", each.backward ? Json(*each.backward) : Json()}});
    for (const TermId rule : outcome.rules)
      if (const Outcome& own = rule == function ? outcome : atSeededPoints(rule); own.failed()) {
        entry["fault"] = placeOf(derivativeAtFault(rule, own.verdict.mismatches.front()));
        break;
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

  TermId derivativeAtFault(TermId function, const Mismatch& mismatch) {
    const sema::CustomDerivatives custom = program.customDerivativesOf(function);
    const double truth = mismatch.differences.value_or(0);
    const bool forwardIsCloser =
        std::abs(mismatch.forward - truth) < std::abs(mismatch.backward.value_or(truth) - truth) ||
        std::isnan(mismatch.backward.value_or(0));
    return custom.backward && (forwardIsCloser || !custom.forward) ? custom.backward : custom.forward;
  }

  const Outcome& atSeededPoints(TermId function) {
    const auto [entry, isNew] = outcomes.try_emplace(function);
    if (isNew)
      llvm::cantFail(check(function, {}, entry->second));
    return entry->second;
  }

  /// An error only for arguments that do not fit.
  llvm::Error check(TermId function, llvm::ArrayRef<std::string> arguments, Outcome& outcome) {
    if (program[function].hasParameters || program.attributeOf(program[function].decl, "TreatAsDifferentiable")) {
      outcome.skipped = program[function].hasParameters ? "generic: name an instance with --function"
                                                        : "its derivative is zero on purpose";
      return llvm::Error::success();
    }
    const bool hasBackward = program.signatureOf(function).differentiability == Differentiability::Backward;
    std::vector<Action> actions{Action::Perturb, Action::Forward};
    if (hasBackward)
      actions.push_back(Action::Backward);
    job.progress({"compiling"});
    auto compiled = Callable::compile(compilation, function, actions, job.plan(false), true);
    if (!compiled) {
      outcome.skipped = llvm::toString(compiled.takeError());
      return llvm::Error::success();
    }
    Callable& callable = **compiled;
    auto points = arguments.empty() ? seededPoints(callable.shape, job.request.seed) : callable.pointsOf(arguments);
    if (!points)
      return points.takeError();
    job.progress({"running"});
    outcome = {compareJacobians(callable, *points, hasBackward), "", callable.isWide, callable.shape.inputs,
               callable.rules};
    if (outcome.verdict.compared == 0)
      outcome.skipped = !outcome.verdict.stopped.empty() ? outcome.verdict.stopped
                        : outcome.verdict.kinks != 0     ? "every point is at a kink"
                                                         : "no point gives a finite output with a differentiable input";
    return llvm::Error::success();
  }

  Job& job;
  pipeline::Compilation& compilation;
  sema::Program& program;
  std::map<TermId, Outcome> outcomes;
};

std::string textOf(const Json& number) {
  return number.is_null() ? "-" : llvm::formatv("{0}", llvm::format("%.8g", number.get<double>())).str();
}

void printFailure(const Json& entry, llvm::raw_ostream& out) {
  out << "FAILS\n  at";
  for (const auto& [name, value] : entry["point"].items())
    out << ' ' << name << '=' << textOf(value);
  constexpr const char* row = "  {0,-32} {1,16} {2,16} {3,16}\n";
  out << '\n' << llvm::formatv(row, "derivative", "differences", "forward", "backward");
  const Json& mismatches = entry["mismatches"];
  for (size_t i = 0; i < std::min(mismatches.size(), mostRows); ++i)
    out << llvm::formatv(row, "d " + mismatches[i].value("output", "") + " / d " + mismatches[i].value("input", ""),
                         textOf(mismatches[i]["differences"]), textOf(mismatches[i]["forward"]),
                         textOf(mismatches[i]["backward"]));
  if (mismatches.size() > mostRows)
    out << "  and " << mismatches.size() - mostRows << " more\n";
  if (const auto fault = entry.find("fault"); fault != entry.end())
    out << "  the custom derivative at fault is " << fault->value("function", "") << " (" << fault->value("file", "")
        << ':' << fault->value("line", 0) << ")\n";
}

std::string toText(const Json& entries) {
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const Json& entry : entries) {
    out << entry.value("file", "") << ':' << entry.value("line", 0) << ": " << entry.value("function", "") << ' ';
    if (entry["status"] == "failed") {
      printFailure(entry, out);
    } else if (entry["status"] == "skipped") {
      out << "is skipped: " << entry.value("reason", "") << '\n';
    } else {
      out << "passes (" << entry.value("compared", 0) << " derivatives";
      if (entry["kinks"] != 0)
        out << ", and " << entry.value("kinks", 0) << " left out at kinks";
      out << (entry.value("double", true) ? ")\n" : "; in single precision, because it reads the bits of a float)\n");
    }
  }
  return text;
}

} // namespace

void gradcheck(Job& job) {
  const Request& request = job.request;
  pipeline::Compilation* compilation = job.load(request.language);
  if (!compilation)
    return;
  sema::Program& program = compilation->program;
  const auto isDifferentiable = [&](TermId term) {
    const DeclId decl = program[term].decl;
    return decl && program[decl].isFunction() && !program[decl].has(Trait::Synthesized) &&
           program.signatureOf(term).differentiability != Differentiability::None;
  };
  std::vector<TermId> functions;
  if (request.functions.empty())
    for (const DeclId decl : program.definitionsOf(compilation->module))
      if (isDifferentiable(program.selfTerm(decl)))
        functions.push_back(program.selfTerm(decl));
  for (const std::string& name : request.functions.empty() ? request.instances : request.functions) {
    const size_t before = functions.size();
    llvm::copy_if(program.resolveName(compilation->module, name), std::back_inserter(functions), isDifferentiable);
    if (functions.size() == before)
      return job.fail(2, llvm::createStringError("there is no differentiable function '" + name + "'"));
  }

  Checker checker(job, *compilation);
  Json entries = Json::array();
  for (const TermId function : functions) {
    llvm::Expected<Json> entry = checker.describe(function);
    if (!entry)
      return job.fail(2, entry.takeError());
    entries.push_back(std::move(*entry));
  }
  job.reply.output = request.format == "json"
                         ? Json{{"functions", entries}}.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"
                         : toText(entries);
  const auto any = [&](const char* status) {
    return llvm::any_of(entries, [&](const Json& entry) { return entry["status"] == status; });
  };
  if (any("failed"))
    job.reply.status = 1;
  else if (!any("passed"))
    job.fail(2, llvm::createStringError("no derivative could be checked"));
}

} // namespace patois::worker
