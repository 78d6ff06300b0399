// Standard input and output, on libuv's loop.
#include "server/system/loop.h"

#include <uv.h>

#include <array>
#include <mutex>
#include <utility>
#include <vector>

namespace patois::system {
namespace {

struct Write {
  uv_write_t request{};
  std::string bytes;
};

class Pipes final : public Streams {
public:
  explicit Pipes(Listener listener) : listener(std::move(listener)), input(openPipe(0)), output(openPipe(1)) {
    uv_async_init(uv_default_loop(), &wakeUp, [](uv_async_t* handle) { ownerOf(handle).runPosted(); });
    wakeUp.data = this;
    post([this] { startReading(); });
  }

  void write(std::string bytes) override {
    post([this, bytes = std::move(bytes)]() mutable { writeNow(std::move(bytes)); });
  }

  void post(std::function<void()> task) override {
    const std::scoped_lock lock(mutex);
    if (!acceptsPosts)
      return;
    posted.push_back(std::move(task));
    uv_async_send(&wakeUp);
  }

  void close() override {
    const std::scoped_lock lock(mutex);
    acceptsPosts = false;
    posted.emplace_back([this] {
      closing = true;
      uv_close(reinterpret_cast<uv_handle_t*>(&wakeUp), nullptr);
      if (input)
        uv_close(reinterpret_cast<uv_handle_t*>(input), nullptr);
      closeOutputWhenDone();
    });
    uv_async_send(&wakeUp);
  }

private:
  template <typename Handle>
  static Pipes& ownerOf(Handle* handle) {
    return *static_cast<Pipes*>(handle->data);
  }

  uv_stream_t* openPipe(uv_file descriptor) {
    if (uv_guess_handle(descriptor) == UV_FILE)
      return nullptr;
    uv_pipe_t& pipe = pipes.at(descriptor);
    uv_pipe_init(uv_default_loop(), &pipe, 0);
    uv_pipe_open(&pipe, descriptor);
    pipe.data = this;
    return reinterpret_cast<uv_stream_t*>(&pipe);
  }

  void startReading() {
    if (!input) {
      const uv_buf_t room = uv_buf_init(buffer.data(), static_cast<unsigned>(buffer.size()));
      uv_fs_t read{};
      for (int count = 0; (count = uv_fs_read(nullptr, &read, 0, &room, 1, -1, nullptr)) > 0;)
        listener.input({buffer.data(), static_cast<size_t>(count)});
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
            return ownerOf(stream).listener.input({read->base, static_cast<size_t>(count)});
          uv_read_stop(stream);
          ownerOf(stream).listener.ended();
        });
    if (error != 0)
      listener.ended();
  }

  void writeNow(std::string text) {
    auto pending = std::make_unique<Write>(Write{.bytes = std::move(text)});
    const uv_buf_t bytes = uv_buf_init(pending->bytes.data(), static_cast<unsigned>(pending->bytes.size()));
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

  void runPosted() {
    std::unique_lock lock(mutex);
    const auto tasks = std::exchange(posted, {});
    lock.unlock();
    for (const auto& task : tasks)
      task();
  }

  void closeOutputWhenDone() {
    if (closing && pendingWrites == 0 && output)
      uv_close(reinterpret_cast<uv_handle_t*>(std::exchange(output, nullptr)), nullptr);
  }

  Listener listener;
  std::array<uv_pipe_t, 2> pipes{};
  /// Null where the stream is a file, which libuv cannot poll.
  uv_stream_t* input;
  uv_stream_t* output;
  uv_async_t wakeUp{};
  std::array<char, 65536> buffer{};
  size_t pendingWrites = 0;
  bool closing = false;

  std::mutex mutex;
  std::vector<std::function<void()>> posted;
  bool acceptsPosts = true;
};

} // namespace

std::unique_ptr<Streams> Streams::open(Listener listener) { return std::make_unique<Pipes>(std::move(listener)); }

} // namespace patois::system
