#include "server/rpc/connection.h"

#include <nlohmann/json.hpp>

namespace patois::rpc {
namespace {

using nlohmann::json;

template <typename Handle>
Connection& ownerOf(Handle* handle) {
  return *static_cast<Connection*>(handle->data);
}

struct Write {
  uv_write_t request{};
  std::string frame;
};

} // namespace

Connection::Connection(uv_loop_t& loop, Listener listener) : loop(loop), listener(std::move(listener)) {
  const auto open = [&](uv_file descriptor) -> uv_stream_t* {
    if (uv_guess_handle(descriptor) == UV_FILE)
      return nullptr;
    uv_pipe_t& pipe = pipes.at(descriptor);
    uv_pipe_init(&loop, &pipe, 0);
    uv_pipe_open(&pipe, descriptor);
    pipe.data = this;
    return reinterpret_cast<uv_stream_t*>(&pipe);
  };
  input = open(0);
  output = open(1);
  uv_async_init(&loop, &wakeUp, [](uv_async_t* handle) { ownerOf(handle).runPosted(); });
  wakeUp.data = this;
  post([this](uv_loop_t&) { startReading(); });
}

void Connection::startReading() {
  if (!input) {
    const uv_buf_t room = uv_buf_init(buffer.data(), static_cast<unsigned>(buffer.size()));
    uv_fs_t read{};
    for (int count = 0; (count = uv_fs_read(nullptr, &read, 0, &room, 1, -1, nullptr)) > 0;)
      receive({buffer.data(), static_cast<size_t>(count)});
    return listener.ended();
  }
  const int error = uv_read_start(
      input,
      [](uv_handle_t* handle, size_t, uv_buf_t* room) {
        auto& storage = ownerOf(handle).buffer;
        *room = uv_buf_init(storage.data(), static_cast<unsigned>(storage.size()));
      },
      [](uv_stream_t* stream, ssize_t count, const uv_buf_t* read) {
        if (count >= 0)
          return ownerOf(stream).receive({read->base, static_cast<size_t>(count)});
        uv_read_stop(stream);
        ownerOf(stream).listener.ended();
      });
  if (error != 0)
    listener.ended();
}

void Connection::receive(llvm::StringRef bytes) {
  reader.read(bytes, listener.message, [this](ErrorCode code, const char* reason) { fail(nullptr, code, reason); });
}

void Connection::reply(const json& id, json result) { send({{"id", id}, {"result", std::move(result)}}); }

void Connection::fail(const json& id, ErrorCode code, const std::string& message) {
  send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

void Connection::notify(const char* method, json params) { send({{"method", method}, {"params", std::move(params)}}); }

void Connection::request(int64_t id, const char* method, json params) {
  json message{{"id", id}, {"method", method}};
  if (!params.is_null())
    message["params"] = std::move(params);
  send(std::move(message));
}

void Connection::send(json message) {
  message["jsonrpc"] = "2.0";
  sendAsItIs(message);
}

void Connection::sendAsItIs(const json& message) {
  const std::string body = message.dump(-1, ' ', false, json::error_handler_t::replace);
  post([this, frame = "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body](uv_loop_t&) mutable {
    write(std::move(frame));
  });
}

void Connection::write(std::string frame) {
  auto pending = std::make_unique<Write>(Write{.frame = std::move(frame)});
  const uv_buf_t bytes = uv_buf_init(pending->frame.data(), static_cast<unsigned>(pending->frame.size()));
  if (!output) {
    uv_fs_t request{};
    uv_fs_write(nullptr, &request, 1, &bytes, 1, -1, nullptr);
    return;
  }
  const auto written = [](uv_write_t* request, int) {
    const std::unique_ptr<Write> finished(static_cast<Write*>(request->data));
    --ownerOf(request->handle).pendingWrites;
    ownerOf(request->handle).closeOutputWhenDone();
  };
  uv_write_t& request = pending->request;
  if (uv_write(&request, output, &bytes, 1, written) == 0) {
    request.data = pending.release();
    ++pendingWrites;
  }
}

void Connection::post(std::function<void(uv_loop_t&)> task) {
  const std::scoped_lock lock(mutex);
  if (!acceptsPosts)
    return;
  posted.push_back(std::move(task));
  uv_async_send(&wakeUp);
}

void Connection::runPosted() {
  std::unique_lock lock(mutex);
  const auto tasks = std::exchange(posted, {});
  lock.unlock();
  for (const auto& task : tasks)
    task(loop);
}

void Connection::closeOutputWhenDone() {
  if (closing && pendingWrites == 0 && output)
    uv_close(reinterpret_cast<uv_handle_t*>(std::exchange(output, nullptr)), nullptr);
}

void Connection::close() {
  const std::scoped_lock lock(mutex);
  acceptsPosts = false;
  posted.emplace_back([this](uv_loop_t&) {
    closing = true;
    uv_close(reinterpret_cast<uv_handle_t*>(&wakeUp), nullptr);
    if (input)
      uv_close(reinterpret_cast<uv_handle_t*>(input), nullptr);
    closeOutputWhenDone();
  });
  uv_async_send(&wakeUp);
}

} // namespace patois::rpc
