// JSON-RPC messages over standard input and output.
#pragma once

#include "server/rpc/message_reader.h"
#include "server/system/loop.h"

#include <functional>

namespace patois::rpc {

class Connection {
public:
  /// Both are called on the loop's thread. A message is always an object.
  struct Listener {
    std::function<void(nlohmann::json)> message;
    std::function<void()> ended;
  };

  explicit Connection(Listener given);

  // Any thread may call these.
  void reply(const nlohmann::json& id, nlohmann::json result);
  void fail(const nlohmann::json& id, ErrorCode code, const std::string& message);
  void notify(const char* method, nlohmann::json params);
  void request(int64_t id, const char* method, nlohmann::json params);
  /// For the Debug Adapter Protocol, which has only the framing of JSON-RPC.
  void sendAsItIs(const nlohmann::json& message);
  /// Runs the task on the loop's thread, after what was sent or posted before.
  void post(std::function<void()> task) { streams->post(std::move(task)); }
  /// Writes what is pending, then lets the loop end.
  void close() { streams->close(); }

private:
  void send(nlohmann::json message);
  void receive(llvm::StringRef bytes);

  Listener listener;
  MessageReader reader;
  std::unique_ptr<system::Streams> streams;
};

} // namespace patois::rpc
