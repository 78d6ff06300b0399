// The Debug Adapter Protocol, over `runtime/debug`. It serves requests from inside the launch: while a thread is
// stopped, and between two of its statements while it runs.
#pragma once

#include "runtime/debug/debugger.h"
#include "server/worker/debug/serve.h"
#include "server/worker/invocation.h"

#include <nlohmann/json.hpp>

namespace patois::worker {

class Adapter final : public debug::Client {
public:
  using Json = nlohmann::json;

  explicit Adapter(DebugChannel& channel);
  [[noreturn]] void serve();

private:
  /// Fails the request that is being served.
  struct Refusal {
    std::string message;
  };

  /// What a `variablesReference` stands for.
  struct Node {
    enum Kind : uint8_t { Locals, Gradients, Globals, Group, GroupColumn, Parts };
    Kind kind = Locals;
    /// Where expressions that set its variables are evaluated.
    size_t scope = 0;
    debug::Datum whole;
    size_t column = 0;
  };

  /// What lasts while a thread is stopped.
  struct Stopped {
    const debug::Stop& stop;
    debug::Inspector& inspector;
    std::vector<Node> nodes;
    std::vector<debug::GroupRow> group;
    std::optional<debug::Command> command;
  };

  // adapter.cpp
  /// False if there is no request, and it is not to wait for one.
  bool handleNext(bool waits);
  Json answer(const std::string& command, const Json& arguments);
  void send(const Json& message);
  void respond(const Json& request, Json body);
  void refuse(const Json& request, const std::string& message);
  void notify(const char* event, Json body = Json::object());
  Json initialize(const Json& arguments);
  Json resume(debug::Command command);
  Json selectThread(const Json& thread);
  Stopped& requireStopped();

  debug::Command stopped(const debug::Stop& stop, debug::Inspector& inspector) override;
  void attend() override;
  void print(const std::string& text) override;

  // launching.cpp
  void launch(const Json& request);
  llvm::Error debugLaunch(Invocation& invocation, const Json& request, const devices::InterpretedLaunch& launch);
  debug::Debugger::Start startOf(const Json& arguments) const;
  debug::Triple threadIn(const Json& value) const;
  debug::Moment writerOf(const Json& place) const;

  // breakpoints.cpp
  static Json exceptionFilters();
  Json setBreakpoints(const Json& arguments, bool ofFunctions);
  Json setExceptionBreakpoints(const Json& arguments);
  void locate(debug::Breakpoint& breakpoint) const;
  Json describe(const debug::Breakpoint& breakpoint) const;
  Json describe(const debug::Position& position) const;

  // inspecting.cpp
  Json stackTrace(const Json& arguments);
  Json scopes(const Json& arguments);
  Json variables(const Json& arguments);
  Json groupVariables(const Node& node);
  Json setVariable(const Json& arguments);
  Json evaluate(const Json& arguments);
  Json exceptionInfo();
  size_t scopeOf(const Json& arguments);
  Node nodeOf(const Json& arguments);
  size_t add(const Node& node);
  std::vector<debug::Variable> variablesOf(const Node& node, uint64_t start, uint64_t count);
  Json describe(const debug::Variable& variable, size_t scope);

  DebugChannel& channel;
  /// What the client's first line and column are numbered.
  int64_t firstLine = 1;
  int64_t firstColumn = 1;
  debug::Settings settings;
  int64_t lastBreakpoint = 0;
  bool isConfigured = false;
  bool hasLaunched = false;
  /// Null outside the launch.
  debug::Debugger* debugger = nullptr;
  debug::Expressions* expressions = nullptr;
  Stopped* current = nullptr;
};

} // namespace patois::worker
