// `patois call`: one function on numbers from the command line.
#include "server/worker/callable.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

#include <array>
#include <charconv>

namespace patois::worker {

namespace {

using Json = nlohmann::ordered_json;
using probe::Action;

/// With no more digits than its type holds.
Json numberOf(const probe::Leaf& leaf, double value) {
  if (leaf.scalar == Scalar::Bool)
    return value != 0;
  if (!isReal(leaf.scalar))
    return isSigned(leaf.scalar) ? Json(static_cast<int64_t>(value)) : Json(static_cast<uint64_t>(value));
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.begin(), digits.end(), static_cast<float>(value)).ptr;
  if (leaf.scalar != Scalar::Double)
    std::from_chars(digits.begin(), end, value);
  return value;
}

/// By port: a number, or the list of its leaves.
Json byPort(llvm::ArrayRef<probe::Port> ports, llvm::ArrayRef<probe::Leaf> leaves, const Numbers& values,
            bool onlyDifferentiable) {
  Json all = Json::object();
  for (const probe::Port& port : ports) {
    const auto own = leaves.slice(port.first, port.count);
    if (onlyDifferentiable && llvm::none_of(own, [](const probe::Leaf& leaf) { return leaf.isDifferentiable; }))
      continue;
    Json list = Json::array();
    for (const auto [index, leaf] : llvm::enumerate(own))
      list.push_back(numberOf(leaf, values[port.first + index]));
    all[port.name] = port.count == 1 ? list[0] : list;
  }
  return all;
}

std::string toText(const Json& calls) {
  std::string text;
  for (size_t i = 0; i < calls.size(); ++i) {
    const std::string prefix = calls.size() == 1 ? "" : "[" + std::to_string(i) + "] ";
    for (const auto& [name, value] : calls[i]["outputs"].items())
      text += llvm::join_items("", prefix, name, " = ", value.dump(), "\n");
    const Json gradients = calls[i].value("gradients", Json::object());
    for (const auto& [output, gradient] : gradients.items())
      for (const auto& [name, value] : gradient.items())
        text += llvm::join_items("", prefix, "d ", output, " / d ", name, " = ", value.dump(), "\n");
  }
  return text;
}

llvm::Expected<TermId> findFunction(pipeline::Compilation& compilation, const std::string& name, size_t argumentCount) {
  sema::Program& program = compilation.program;
  auto terms = program.resolveName(compilation.module, name);
  llvm::erase_if(terms, [&](TermId term) { return !program[term].decl || !program[program[term].decl].isFunction(); });
  if (terms.empty())
    return llvm::createStringError("there is no function '" + name + "'");
  if (terms.size() > 1)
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

void call(Job& job) {
  const Request& request = job.request;
  pipeline::Compilation* compilation = job.load(request.language);
  if (!compilation)
    return;
  const std::string name = llvm::join(request.functions, "");
  llvm::Expected<TermId> function = findFunction(*compilation, name, request.arguments.size());
  if (!function)
    return job.fail(2, function.takeError());
  if (request.gradient && compilation->program.signatureOf(*function).differentiability != Differentiability::Backward)
    return job.fail(1, llvm::createStringError("'" + name + "' has no backward derivative; mark it [Differentiable]"));
  std::vector<Action> actions{Action::Evaluate};
  if (request.gradient)
    actions.push_back(Action::Backward);
  auto compiled = Callable::compile(*compilation, *function, actions, job.plan(false), false);
  if (!compiled)
    return job.fail(1, llvm::createStringError("cannot call '" + name + "': " + llvm::toString(compiled.takeError())));
  Callable& callable = **compiled;
  const probe::Shape& shape = callable.shape;
  auto points = callable.pointsOf(request.arguments);
  if (!points)
    return job.fail(2, points.takeError());

  std::vector<size_t> seeded;
  for (size_t i = 0; i < shape.outputs.size() && request.gradient; ++i)
    if (shape.outputs[i].isDifferentiable)
      seeded.push_back(i);
  std::vector<Question> questions;
  for (const Numbers& point : *points) {
    questions.push_back({Action::Evaluate, point, {}});
    for (const size_t output : seeded)
      questions.emplace_back(Question{Action::Backward, point, Numbers(shape.outputs.size())}).other[output] = 1;
  }
  job.progress({"running"});
  auto answers = callable.ask(questions);
  job.reply.log = callable.log;
  if (!answers)
    return job.fail(1, answers.takeError());

  Json calls = Json::array();
  for (auto answer = answers->begin(); answer != answers->end();) {
    Json& each = calls.emplace_back(Json{{"outputs", byPort(shape.results, shape.outputs, *answer++, false)}});
    for (const size_t output : seeded)
      each["gradients"][shape.outputs[output].name] = byPort(shape.arguments, shape.inputs, *answer++, true);
  }
  job.reply.output =
      request.format == "json" ? Json{{"function", name}, {"calls", calls}}.dump() + "\n" : toText(calls);
}

} // namespace patois::worker
