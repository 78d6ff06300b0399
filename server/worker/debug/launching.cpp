// `launch` does what `run` or `call` does, with the debugger in the device's place.
#include "server/worker/commands.h"
#include "server/worker/debug/adapter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/SaveAndRestore.h>

#include <utility>

namespace patois::worker {
namespace {

std::string textOf(const Diagnostic& diagnostic) {
  const std::string kind = diagnostic.severity == Severity::Error ? "error" : "warning";
  const std::string text = kind + "[" + diagnostic.codeText() + "]: " + diagnostic.message;
  if (!diagnostic.range.file)
    return text;

  const LineColumn at = diagnostic.range.file->lineColumn(diagnostic.range.begin);
  return llvm::formatv("{0}:{1}:{2}: {3}", diagnostic.range.file->path(), at.line, at.column, text);
}

const Diagnostic* firstError(const Reply& reply) {
  const auto found =
      llvm::find_if(reply.diagnostics, [](const Diagnostic& each) { return each.severity == Severity::Error; });
  return found == reply.diagnostics.end() ? nullptr : &*found;
}

/// The request once more, with one file changed.
struct Variant {
  explicit Variant(Request changed) : request(std::move(changed)), invocation(request, [](const Progress&) {}) {}
  Request request;
  Invocation invocation;
};

llvm::Expected<std::shared_ptr<pipeline::Compilation>> loadWith(Request request, const SourceFile& file,
                                                                const std::string& addition) {
  if (normalPath(request.file) != file.path()) {
    request.language.entryPoints.clear();
    request.ownConstants.clear();
    request.ownConformances.clear();
  }
  request.file = file.path();
  request.unsaved[file.path()] = file.text().str() + addition;
  request.language.warningsAsErrors = false;

  const auto variant = std::make_shared<Variant>(std::move(request));
  if (pipeline::Compilation* compilation = variant->invocation.load(variant->request.language))
    return std::shared_ptr<pipeline::Compilation>(variant, compilation);
  const Reply& reply = variant->invocation.finish();
  return llvm::createStringError(firstError(reply) ? firstError(reply)->message : reply.failure);
}

/// `call` launches once more for the values that go with a gradient.
llvm::Error runUnwatched(const devices::InterpretedLaunch& launch) {
  interpreter::Machine machine(launch.code, launch.image.bytes, launch.block, launch.waveSize);
  bool goesOn = true;
  for (uint64_t i = 0; goesOn && i < interpreter::productOf(launch.groups); ++i)
    goesOn = machine.runGroup(interpreter::unflattened(i, launch.groups));
  return machine.fault ? llvm::createStringError(machine.fault->diagnostic.message) : llvm::Error::success();
}

} // namespace

void Adapter::launch(const Json& request) {
  if (hasLaunched)
    throw Refusal{"a session has one launch"};
  const Request asked = llvm::cantFail(decodeRequest(request["request"].get<std::string>()));

  Invocation invocation(asked, [](const Progress&) {});
  invocation.debugger = [&](const devices::InterpretedLaunch& ready) {
    return hasLaunched ? runUnwatched(ready) : debugLaunch(invocation, request, ready);
  };
  asked.command == Command::Run ? run(invocation) : call(invocation);

  const Reply& reply = invocation.finish();
  if (!hasLaunched)
    throw Refusal{firstError(reply) ? textOf(*firstError(reply)) : reply.failure};

  for (const Diagnostic& diagnostic : reply.diagnostics)
    notify("output", {{"category", "stderr"}, {"output", textOf(diagnostic) + "\n"}});
  if (!reply.failure.empty())
    notify("output", {{"category", "stderr"}, {"output", reply.failure + "\n"}});
  if (!reply.output.empty())
    print(reply.output);
  notify("exited", {{"exitCode", reply.status}});
  notify("terminated");
}

llvm::Error Adapter::debugLaunch(Invocation& invocation, const Json& request,
                                 const devices::InterpretedLaunch& launch) {
  const sema::Program& program = invocation.loaded()->program;
  const std::shared_ptr<const SourceFile> mainFile = *invocation.files.read(invocation.request.file);
  debug::Expressions evaluator(program, *mainFile, [&](const SourceFile& file, const std::string& addition) {
    return loadWith(invocation.request, file, addition);
  });

  const Json& arguments = request["arguments"];
  debug::Settings none;
  debug::Debugger own(launch, program, evaluator, arguments.value("noDebug", false) ? none : settings, *this);
  const llvm::SaveAndRestore withDebugger(debugger, &own);
  const llvm::SaveAndRestore withExpressions(expressions, &evaluator);

  const debug::Debugger::Start start = startOf(arguments);
  hasLaunched = true;
  respond(request, Json::object());
  for (debug::Breakpoint& breakpoint : settings.breakpoints) {
    locate(breakpoint);
    notify("breakpoint", {{"reason", "changed"}, {"breakpoint", describe(breakpoint)}});
  }
  while (!isConfigured)
    handleNext(true);

  if (arguments.value("findNaN", false))
    settings.checks.insert(codeOf(interpreter::Check::NotFinite));
  const std::optional<Diagnostic> crash = own.run(start);
  return crash ? llvm::createStringError(crash->message) : llvm::Error::success();
}

debug::Debugger::Start Adapter::startOf(const Json& arguments) const {
  if (arguments.contains("writerOf")) {
    const debug::Moment moment = writerOf(arguments["writerOf"]);
    return {moment.thread, moment.time};
  }

  const bool stopsOnEntry = arguments.value("stopOnEntry", false) && !arguments.value("noDebug", false);
  return {arguments.contains("thread") ? std::optional(threadIn(arguments["thread"])) : std::nullopt,
          stopsOnEntry ? 1U : 0U};
}

debug::Triple Adapter::threadIn(const Json& value) const {
  const auto isIndex = [](const Json& each) { return each.is_number_unsigned(); };
  if (!value.is_array() || value.empty() || value.size() > 3 || !llvm::all_of(value, isIndex))
    throw Refusal{"'thread' takes [x, y, z], not " + value.dump()};

  const debug::Triple extent = debugger->timeline.extent();
  debug::Triple thread{};
  for (size_t axis = 0; axis < value.size(); ++axis) {
    if (value[axis].get<uint64_t>() >= extent[axis])
      throw Refusal{"'thread' " + value.dump() + " is outside the launch, which has " + interpreter::textOf(extent) +
                    " threads"};
    thread[axis] = value[axis];
  }
  return thread;
}

debug::Moment Adapter::writerOf(const Json& place) const {
  if (!place.is_object() || !place.value("output", Json()).is_string() ||
      !place.value("index", Json()).is_number_unsigned())
    throw Refusal{R"('writerOf' takes {"output": NAME, "index": N}, not )" + place.dump()};

  const devices::InterpretedLaunch& launch = debugger->timeline.launch;
  const std::string name = place["output"];
  const uint64_t index = place["index"];
  const auto output = llvm::find_if(launch.image.outputs, [&](const data::Output& each) { return each.name == name; });
  if (output == launch.image.outputs.end())
    throw Refusal{"'writerOf': there is no output '" + name + "'"};

  layout::Layout& rules = output->rules ? *output->rules : *launch.kernel.layout;
  const uint64_t stride = std::max<uint64_t>(rules.strideOf(output->element, ir::AddressSpace::Device), 1);
  const auto moment = index < output->bytes / stride
                          ? debugger->timeline.findWriter(output->offset + index * stride, stride)
                          : std::nullopt;
  if (!moment)
    throw Refusal{"'writerOf': no thread writes " + name + "[" + std::to_string(index) + "]"};
  return *moment;
}

} // namespace patois::worker
