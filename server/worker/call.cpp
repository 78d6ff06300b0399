// `patois call`: one function on numbers from the command line.
#include "runtime/calls/subject.h"
#include "runtime/data/json_numbers.h"
#include "runtime/data/outputs.h"
#include "server/worker/commands.h"
#include "server/worker/functions.h"
#include "server/worker/slangc.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <charconv>

namespace patois::worker {

namespace {

using Json = nlohmann::ordered_json;
using calls::Domain;
using calls::Numbers;
using calls::Region;
using probe::Action;

/// With no more digits than its type holds.
Json numberOf(Scalar scalar, double value) {
  if (scalar == Scalar::Bool)
    return value != 0;
  // The largest 64-bit integers round up to what their type cannot hold.
  constexpr double largestInteger = 0x1p62;
  if (!isReal(scalar))
    return static_cast<int64_t>(std::clamp(value, -largestInteger, largestInteger));
  if (!std::isfinite(value))
    return data::jsonOf(value);
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), static_cast<float>(value)).ptr;
  if (scalar != Scalar::Double)
    llvm::StringRef(digits.data(), end - digits.data()).getAsDouble(value);
  return value;
}

/// By port: a number, or the list of its leaves; with several threads, a list of those.
Json byPort(const Domain& domain, llvm::ArrayRef<probe::Port> ports, llvm::ArrayRef<probe::Leaf> leaves,
            const Numbers& values, bool onlyDifferentiable) {
  Json all = Json::object();
  for (const probe::Port& port : ports) {
    const auto own = leaves.slice(port.first, port.count);
    if (onlyDifferentiable && llvm::none_of(own, [](const probe::Leaf& leaf) { return leaf.isDifferentiable; }))
      continue;
    Json threads = Json::array();
    for (size_t thread = 0; thread < domain.shape.threadCount(); ++thread) {
      Json list = Json::array();
      for (const auto [index, leaf] : llvm::enumerate(own))
        list.push_back(numberOf(leaf.scalar, values[thread * leaves.size() + port.first + index]));
      threads.push_back(port.count == 1 ? list[0] : list);
    }
    all[port.name] = threads.size() == 1 ? threads[0] : threads;
  }
  return all;
}

/// As lists within lists. `next` is the index of its first scalar, and moves past the last.
Json contentsOf(const Region& region, const double* numbers, size_t axis, size_t& next) {
  if (axis > region.extents.size() || (axis == region.extents.size() && region.element.size() == 1)) {
    ++next;
    return numberOf(region.scalarAt(next - 1), numbers[next - 1]);
  }
  Json list = Json::array();
  for (size_t i = 0; i < (axis < region.extents.size() ? region.extents[axis] : region.element.size()); ++i)
    list.push_back(contentsOf(region, numbers, axis + 1, next));
  return list;
}

Json outputsOf(const Domain& domain, const Numbers& values) {
  Json all = byPort(domain, domain.shape.results, domain.shape.outputs, values, false);
  for (const Region& region : domain.regions)
    if (size_t next = 0; region.output != Region::none)
      all[region.name] = contentsOf(region, values.data() + region.output, 0, next);
  return all;
}

Json gradientsOf(const Domain& domain, const Numbers& values) {
  Json all = byPort(domain, domain.shape.ports, domain.shape.inputs, values, true);
  for (const Region& region : domain.regions)
    if (size_t next = 0; region.input != Region::none && region.gradient != Region::none)
      all[region.name] = contentsOf(region, values.data() + region.input, 0, next);
  return all;
}

/// What gradients are taken of: each output apart, or with threads or memory, the sum of them all.
std::vector<std::pair<std::string, Numbers>> seedsOf(const Domain& domain, bool onlyOne) {
  if (domain.outputCount != domain.shape.outputs.size() || (onlyOne && domain.outputCount > 1))
    return {{"sum", Numbers(domain.outputCount, 1)}};
  std::vector<std::pair<std::string, Numbers>> seeds;
  for (const auto [index, leaf] : llvm::enumerate(domain.shape.outputs))
    if (leaf.isDifferentiable)
      seeds.emplace_back(leaf.name, Numbers(domain.outputCount)).second[index] = 1;
  return seeds;
}

/// As JSON has it, but that what is not finite is spelled as in a table.
std::string textOf(const Json& value) {
  if (value.is_string())
    return data::numberText(Scalar::Double, data::numberIn(value).value_or(0));
  if (!value.is_array())
    return value.dump();
  std::vector<std::string> items;
  for (const Json& item : value)
    items.push_back(textOf(item));
  return "[" + llvm::join(items, ",") + "]";
}

/// Values cross to the function and back as doubles, which round a longer integer.
bool hasRoundedInteger(const Json& value) {
  constexpr double longestExact = 9007199254740991;
  if (value.is_structured())
    return std::any_of(value.begin(), value.end(), hasRoundedInteger);
  return value.is_number_integer() && std::abs(value.get<double>()) > longestExact;
}

std::string toText(const Json& calls) {
  std::string text;
  for (size_t i = 0; i < calls.size(); ++i) {
    const std::string prefix = calls.size() == 1 ? "" : "[" + std::to_string(i) + "] ";
    for (const auto& [name, value] : calls[i]["outputs"].items())
      text += llvm::join_items("", prefix, name, " = ", textOf(value), "\n");
    const Json gradients = calls[i].value("gradients", Json::object());
    for (const auto& [output, gradient] : gradients.items())
      for (const auto& [name, value] : gradient.items())
        text += llvm::join_items("", prefix, "d ", output, " / d ", name, " = ", textOf(value), "\n");
  }
  return text;
}

llvm::Expected<TermId> findFunction(const Request& request, pipeline::Compilation& compilation,
                                    const std::string& name) {
  const size_t argumentCount = request.arguments.size();
  sema::Program& program = compilation.program;
  auto terms = requestedFunctions(request, compilation, name);
  if (terms.empty())
    return llvm::createStringError("there is no function '" + name + "'");
  if (terms.size() > 1 && argumentCount != 0)
    llvm::erase_if(terms, [&](TermId term) {
      const auto isInput = [](const SignatureParameter& parameter) { return parameter.passing != Passing::Out; };
      return static_cast<size_t>(llvm::count_if(program.signatureOf(term).parameters, isInput)) != argumentCount;
    });
  if (terms.size() != 1)
    return llvm::createStringError("'" + name + "' is overloaded, and the number of arguments does not choose one");
  if (program[terms[0]].hasParameters)
    return llvm::createStringError("'" + name + "' is generic: name an instance, as in '" + name + "<float>'");
  return terms[0];
}

} // namespace

void call(Invocation& invocation) {
  const Request& request = invocation.request;
  pipeline::Compilation* compilation = invocation.load(request.language);
  if (!compilation)
    return;
  const std::string name = llvm::join(request.functions, "");
  llvm::Expected<TermId> function = findFunction(request, *compilation, name);
  if (!function)
    return invocation.refuse(function.takeError());
  if (request.gradient && compilation->program.signatureOf(*function).differentiability != Differentiability::Backward)
    return invocation.fail("'" + name + "' has no backward derivative; mark it [Differentiable]");
  std::vector<Action> actions{Action::Evaluate};
  if (request.gradient)
    actions.push_back(Action::Backward);
  const calls::Setup setup = setupFor(request, name, true);
  if (auto size = calls::groupSizeOf(setup); !size)
    return invocation.refuse(size.takeError());
  auto subject = calls::Subject::compile(*compilation,
                                         {.function = *function,
                                          .actions = actions,
                                          .plan = invocation.plan(false),
                                          .interpreter = invocation.interpreter(),
                                          .onlyDescribes = request.compiler == "slangc"},
                                         setup);
  if (!subject)
    return invocation.fail("cannot call '" + name + "': " + llvm::toString(subject.takeError()));
  // A lens starts the debugger without arguments.
  const bool invents = invocation.debugger && request.arguments.empty();
  llvm::Expected<Domain> domain =
      Domain::create(subject->shape, setup, request.seed, invents ? Domain::Unbound::Random : Domain::Unbound::Refuse);
  if (!domain)
    return invocation.refuse(domain.takeError());
  if (invents && !domain->isGiven())
    domain->pointCount = 1;
  std::unique_ptr<SlangcProbe> theirs;
  if (!subject->callable)
    if (llvm::Error error =
            compileWithSlangc(invocation, compilation->program.print(*function), subject->shape, actions)
                .moveInto(theirs))
      return invocation.refuse(std::move(error));
  calls::Callable& callable = theirs ? *theirs->callable : *subject->callable;

  const auto seeds = request.gradient ? seedsOf(*domain, invocation.debugger != nullptr)
                                      : std::vector<std::pair<std::string, Numbers>>();
  std::vector<calls::Question> questions;
  for (size_t i = 0; i < domain->pointCount; ++i)
    questions.push_back({Action::Evaluate, domain->point(i)});
  for (size_t i = 0; i < domain->pointCount; ++i)
    for (const auto& [output, seed] : seeds)
      questions.push_back({Action::Backward, questions[i].point, seed});
  invocation.progress({"running"});

  // The debugger is given the first launch, which must be that of the gradients.
  const auto postponed = static_cast<ptrdiff_t>(invocation.debugger ? domain->pointCount : 0);
  std::rotate(questions.begin(), questions.begin() + postponed, questions.end());
  calls::Observations seen;
  auto answers = callable.ask(*domain, questions, &seen);
  invocation.reply.log = callable.log;
  if (seen.finding) {
    llvm::consumeError(answers.takeError());
    return compilation->diagnostics.push_back(*seen.finding);
  }
  if (!answers)
    return invocation.fail(answers.takeError());
  std::rotate(answers->begin(), answers->end() - postponed, answers->end());

  Json calls = Json::array();
  const Numbers* gradient = answers->data() + domain->pointCount;
  for (size_t i = 0; i < domain->pointCount; ++i) {
    Json& each = calls.emplace_back(Json{{"outputs", outputsOf(*domain, (*answers)[i])}});
    for (const auto& [output, seed] : seeds)
      each["gradients"][output] = gradientsOf(*domain, *gradient++);
  }
  for (size_t i = 0; i < domain->pointCount; ++i)
    if (hasRoundedInteger(calls[i]) ||
        hasRoundedInteger(byPort(*domain, domain->shape.ports, domain->shape.inputs, domain->point(i), false)))
      return invocation.fail("'call' cannot carry an integer of over 53 bits exactly; run a kernel that calls '" +
                             name + "'");
  invocation.reply.output =
      request.format == "json"
          ? Json{{"compiler", request.compiler}, {"function", name}, {"calls", calls}}.dump() + "\n"
          : (theirs ? "From slangc:\n" : "") + toText(calls);
}

} // namespace patois::worker
