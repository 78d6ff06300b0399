// Takes requests to their handlers, and moves the thread.
#include "server/worker/debug/adapter.h"

#include <llvm/Support/SaveAndRestore.h>

#include <map>

namespace patois::worker {
namespace {

using Move = debug::Command;

/// The protocol knows one thread, which is whichever the debugger follows.
constexpr int threadId = 1;

} // namespace

void serveDebugger(DebugChannel& channel) { Adapter(channel).serve(); }

Adapter::Adapter(DebugChannel& channel) : channel(channel) { channel.signalTo(wantsAttention); }

void Adapter::serve() {
  while (true)
    handleNext(true);
}

bool Adapter::handleNext(bool waits) {
  const std::optional<std::string> line = channel.pop(waits);
  if (!line)
    return false;

  const Json request = Json::parse(*line)["debug"];
  const std::string command = request["command"];
  try {
    if (command == "launch")
      launch(request);
    else
      respond(request, answer(command, request.value("arguments", Json::object())));
  } catch (const Refusal& refusal) {
    refuse(request, refusal.message);
  } catch (const Json::exception& error) {
    refuse(request, "the arguments of '" + command + "' are malformed: " + error.what());
  }

  if (command == "initialize")
    notify("initialized");
  return true;
}

Adapter::Json Adapter::answer(const std::string& command, const Json& arguments) {
  static const std::map<std::string, Move::Kind> moves{
      {"continue", Move::Continue}, {"stepIn", Move::StepIn},     {"next", Move::StepOver},
      {"stepOut", Move::StepOut},   {"stepBack", Move::StepBack}, {"reverseContinue", Move::ContinueBack}};
  static const std::map<std::string, Json (Adapter::*)(const Json&)> questions{
      {"initialize", &Adapter::initialize}, {"setExceptionBreakpoints", &Adapter::setExceptionBreakpoints},
      {"stackTrace", &Adapter::stackTrace}, {"scopes", &Adapter::scopes},
      {"variables", &Adapter::variables},   {"setVariable", &Adapter::setVariable},
      {"evaluate", &Adapter::evaluate}};

  if (const auto move = moves.find(command); move != moves.end())
    return resume({move->second});
  if (const auto question = questions.find(command); question != questions.end())
    return (this->*question->second)(arguments);
  if (command == "setBreakpoints" || command == "setFunctionBreakpoints")
    return setBreakpoints(arguments, command != "setBreakpoints");
  if (command == "exceptionInfo")
    return exceptionInfo();
  if (command == "patois/selectThread")
    return selectThread(arguments.value("thread", Json()));
  if (command == "threads") {
    const std::string name = current ? "Thread " + interpreter::textOf(current->inspector.thread.id) : "Kernel";
    return {{"threads", Json::array({{{"id", threadId}, {"name", name}}})}};
  }

  if (command == "configurationDone")
    isConfigured = true;
  else if (command == "pause")
    settings.wantsPause = !current;
  else
    throw Refusal{"there is no request '" + command + "'"};
  return Json::object();
}

void Adapter::send(const Json& message) {
  channel.send(debugPrefix.str() + message.dump(-1, ' ', false, Json::error_handler_t::replace) + "}");
}

void Adapter::respond(const Json& request, Json body) {
  send({{"type", "response"},
        {"request_seq", request["seq"]},
        {"command", request["command"]},
        {"success", true},
        {"body", std::move(body)}});
}

void Adapter::refuse(const Json& request, const std::string& message) {
  send({{"type", "response"},
        {"request_seq", request["seq"]},
        {"command", request["command"]},
        {"success", false},
        {"message", message}});
}

void Adapter::notify(const char* event, Json body) {
  send({{"type", "event"}, {"event", event}, {"body", std::move(body)}});
}

Adapter::Json Adapter::initialize(const Json& arguments) {
  firstLine = arguments.value("linesStartAt1", true) ? 1 : 0;
  firstColumn = arguments.value("columnsStartAt1", true) ? 1 : 0;

  Json offered{{"exceptionBreakpointFilters", exceptionFilters()}};
  for (const std::string feature :
       {"ConfigurationDoneRequest", "FunctionBreakpoints", "ConditionalBreakpoints", "HitConditionalBreakpoints",
        "LogPoints", "EvaluateForHovers", "StepBack", "SetVariable", "ExceptionInfoRequest", "TerminateRequest"})
    offered["supports" + feature] = true;
  return offered;
}

Adapter::Stopped& Adapter::requireStopped() {
  if (!current)
    throw Refusal{"no thread is stopped"};
  return *current;
}

Adapter::Json Adapter::resume(Move command) {
  requireStopped().command = command;
  return {{"allThreadsContinued", true}};
}

Adapter::Json Adapter::selectThread(const Json& thread) {
  requireStopped();
  return resume({Move::SelectThread, threadIn(thread)});
}

Move Adapter::stopped(const debug::Stop& stop, debug::Inspector& inspector) {
  constexpr std::array reasons{"entry", "step", "breakpoint", "pause", "exception"};
  Json body{{"reason", reasons[stop.reason]}, {"threadId", threadId}, {"allThreadsStopped", true}};
  if (!stop.breakpoints.empty())
    body["hitBreakpointIds"] = stop.breakpoints;
  if (stop.finding)
    body["text"] = stop.finding->codeText() + ": " + stop.finding->message;
  notify("stopped", body);

  Stopped state{stop, inspector};
  const llvm::SaveAndRestore whileStopped(current, &state);
  while (!state.command)
    handleNext(true);

  if (state.command->kind == Move::SelectThread)
    notify("continued", {{"threadId", threadId}, {"allThreadsContinued", true}});
  return *state.command;
}

void Adapter::attend() {
  // What follows a `pause` expects the thread to be stopped.
  while (!settings.wantsPause && handleNext(false)) {
  }
}

void Adapter::print(const std::string& text) { notify("output", {{"category", "stdout"}, {"output", text}}); }

} // namespace patois::worker
