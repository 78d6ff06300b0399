// JSON-RPC messages over standard input and output, on a libuv loop.
#pragma once

#include "server/rpc/message_reader.h"

#include <uv.h>

#include <array>
#include <functional>
#include <mutex>
#include <vector>

namespace patois::rpc {

class Connection {
public:
  /// Both are called on the loop's thread. A message is always an object.
  struct Listener {
    std::function<void(nlohmann::json)> message;
    std::function<void()> ended;
  };

  Connection(uv_loop_t& loop, Listener listener);

  // Any thread may call these.
  void reply(const nlohmann::json& id, nlohmann::json result);
  void fail(const nlohmann::json& id, ErrorCode code, const std::string& message);
  void notify(const char* method, nlohmann::json params);
  void request(int64_t id, const char* method, nlohmann::json params);
  /// For the Debug Adapter Protocol, which has only the framing of JSON-RPC.
  void sendAsItIs(const nlohmann::json& message);
  /// Runs the task on the loop's thread, after what was sent or posted before.
  void post(std::function<void(uv_loop_t&)> task);
  /// Writes what is pending, then lets the loop end.
  void close();

private:
  void send(nlohmann::json message);
  void write(std::string frame);
  void startReading();
  void receive(llvm::StringRef bytes);
  void runPosted();
  void closeOutputWhenDone();

  uv_loop_t& loop;
  Listener listener;
  /// Null where the stream is a file, which libuv cannot poll.
  uv_stream_t* input = nullptr;
  uv_stream_t* output = nullptr;
  std::array<uv_pipe_t, 2> pipes{};
  uv_async_t wakeUp{};
  std::array<char, 65536> buffer{};
  MessageReader reader;
  size_t pendingWrites = 0;
  bool closing = false;

  std::mutex mutex;
  std::vector<std::function<void(uv_loop_t&)>> posted;
  bool acceptsPosts = true;
};

} // namespace patois::rpc
