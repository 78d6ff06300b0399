#include "server/worker/callable.h"

#include "analysis/ir/walk.h"
#include "compiler/transforms/passes.h"
#include "runtime/data/binder.h"
#include "runtime/data/npy.h"
#include "runtime/data/reports.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <cstring>

namespace patois::worker {

namespace {

llvm::Error firstError(llvm::ArrayRef<Diagnostic> diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics)
    if (diagnostic.severity == Severity::Error)
      return llvm::createStringError(diagnostic.message);
  return llvm::Error::success();
}

void findRules(specialize::Specializer& specializer, ir::FunctionId id, llvm::DenseSet<ir::FunctionId>& seen,
               std::vector<TermId>& rules) {
  const ir::Function& function = specializer.module.functions[id];
  if (!seen.insert(id).second || !function.body)
    return;
  ir::forEachInst(function, function.body, [&](ir::InstId each) {
    if (const ir::Inst& inst = function.insts[each]; inst.op == ir::Op::Call && !(inst.flags & ir::NoDiff))
      findRules(specializer, inst.callee, seen, rules);
  });
  if (specializer.customForward(id) || specializer.customBackward(id))
    rules.push_back(specializer.termOf(id));
}

bool appendNumbers(const llvm::json::Value& value, Numbers& numbers) {
  if (const llvm::json::Array* items = value.getAsArray())
    return llvm::all_of(*items, [&](const llvm::json::Value& item) { return appendNumbers(item, numbers); });
  if (const auto truth = value.getAsBoolean())
    numbers.push_back(*truth ? 1 : 0);
  else if (const auto number = value.getAsNumber())
    numbers.push_back(*number);
  else
    return false;
  return true;
}

llvm::Expected<Numbers> numbersOf(llvm::StringRef argument) {
  if (argument.ends_with(".npy"))
    return data::readNpy(argument);
  const auto value = llvm::expectedToOptional(llvm::json::parse(argument));
  if (Numbers numbers; value && appendNumbers(*value, numbers))
    return numbers;
  return llvm::createStringError("'" + argument + "' is not a number, a list such as [1, 2.5], or a .npy file");
}

} // namespace

llvm::Expected<std::unique_ptr<Callable>> Callable::compile(pipeline::Compilation& compilation, TermId function,
                                                            llvm::ArrayRef<probe::Action> actions,
                                                            autodiff::PlanOptions plan, bool widens) {
  auto callable = std::make_unique<Callable>();
  callable->device = devices::openCpu(1);
  callable->specialization = std::make_unique<specialize::Specialization>(
      compilation.program, compilation.module,
      specialize::Options{.targets = callable->device->targets(), .plan = plan});
  std::string problem;
  specialize::Specializer& specializer = callable->specialization->run([&](specialize::Specializer& attempt) {
    llvm::Expected<probe::Shape> shape = probe::addProbe(attempt, attempt.functionFor(function), actions);
    problem = shape ? "" : llvm::toString(shape.takeError());
    callable->shape = problem.empty() ? std::move(*shape) : probe::Shape();
  });
  if (llvm::Error error = firstError(specializer.diagnostics))
    return error;
  ir::Module& module = specializer.module;
  if (module.entryPoints.empty())
    return llvm::createStringError(problem);
  llvm::DenseSet<ir::FunctionId> seen;
  findRules(specializer, specializer.functionFor(function), seen, callable->rules);

  transforms::optimize(module);
  callable->isWide = widens && probe::widenReals(module);
  Diagnostics diagnostics;
  if (llvm::Error error = callable->device->load(module, {}, diagnostics).moveInto(callable->kernel))
    return error;
  if (llvm::Error error = firstError(diagnostics))
    return error;
  return callable;
}

llvm::Expected<std::vector<Numbers>> Callable::ask(llvm::ArrayRef<Question> questions) {
  Numbers cells(questions.size() * shape.rowLength());
  for (const auto [index, question] : llvm::enumerate(questions)) {
    double* row = &cells[index * shape.rowLength()];
    row[0] = static_cast<int>(question.action);
    llvm::copy(question.point, row + probe::Shape::pointAt);
    llvm::copy(question.other, row + shape.otherAt());
  }
  const size_t bytes = cells.size() * sizeof(double);
  data::Input input{.kind = data::Input::Buffer, .name = probe::bufferName, .isOutput = true};
  input.words.resize(bytes / sizeof(uint32_t));
  std::memcpy(input.words.data(), cells.data(), bytes);
  data::Binder binder(*kernel);
  if (llvm::Error error = binder.bind(input, SIZE_MAX, false))
    return error;
  if (auto times = device->run(binder.image, {static_cast<uint32_t>(questions.size()), 1, 1}, 1); !times)
    return times.takeError();
  log += data::logOf(*kernel, binder.image);
  if (llvm::Error error = firstError(data::faultsOf(*kernel, binder.image, true)))
    return error;

  std::memcpy(cells.data(), &binder.image.bytes[binder.image.outputs[0].offset], bytes);
  std::vector<Numbers> answers;
  for (const auto [index, question] : llvm::enumerate(questions)) {
    const double* first = cells.data() + index * shape.rowLength() + shape.answerAt();
    answers.emplace_back(first,
                         first + (question.action == probe::Action::Backward ? shape.inputs : shape.outputs).size());
  }
  return answers;
}

llvm::Expected<std::vector<Numbers>> Callable::pointsOf(llvm::ArrayRef<std::string> arguments) const {
  if (arguments.size() != shape.arguments.size()) {
    const auto names =
        llvm::map_to_vector(shape.arguments, [](const probe::Port& port) { return port.type + " " + port.name; });
    return llvm::createStringError(llvm::formatv("the function takes ({0}), which is not {1} argument{2}",
                                                 llvm::join(names, ", "), arguments.size(),
                                                 arguments.size() == 1 ? "" : "s"));
  }
  std::vector<Numbers> points(1, Numbers(shape.inputs.size()));
  for (const auto [argument, port] : llvm::zip(arguments, shape.arguments)) {
    llvm::Expected<Numbers> numbers = numbersOf(argument);
    if (!numbers)
      return numbers.takeError();
    if (port.count == 0)
      continue;
    const size_t count = numbers->size() / port.count;
    if (count == 0 || numbers->size() % port.count != 0)
      return llvm::createStringError(llvm::formatv("'{0} {1}' takes {2} numbers, or a multiple of that, not {3}",
                                                   port.type, port.name, port.count, numbers->size()));
    if (count != 1 && points.size() != 1 && count != points.size())
      return llvm::createStringError(
          llvm::formatv("'{0}' has {1} values, but an earlier argument has {2}", port.name, count, points.size()));
    points.resize(std::max(count, points.size()), Numbers(points[0]));
    for (size_t i = 0; i < points.size(); ++i)
      std::copy_n(&(*numbers)[(i % count) * port.count], port.count, &points[i][port.first]);
  }
  return points;
}

} // namespace patois::worker
