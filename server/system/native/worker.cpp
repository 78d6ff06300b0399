// The worker as a process, whose executable stands beside this one.
#include "analysis/base/spelling.h"
#include "server/system/loop.h"
#include "server/worker/protocol.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <uv.h>

#include <array>

namespace patois::system {
namespace {

uv_stream_t* streamOf(uv_pipe_t& pipe) { return reinterpret_cast<uv_stream_t*>(&pipe); }

std::string workerPath() {
  llvm::SmallString<256> path(llvm::sys::fs::getMainExecutable(nullptr, nullptr));
  const std::string extension = llvm::sys::path::extension(path).str();
  // Where there are no links, the stand-in for `slangc` is a copy, in a folder of its own.
  const bool isCopy = llvm::sys::path::stem(path).equals_insensitive("slangc");
  llvm::sys::path::remove_filename(path);
  if (isCopy)
    llvm::sys::path::append(path, "..", "..", "bin");
  llvm::sys::path::append(path, worker::executableName + extension);
  return std::string(path);
}

class Process final : public Worker {
public:
  explicit Process(Listener listener) : listener(std::move(listener)) {}

  void spawn(std::chrono::seconds limit) {
    uv_loop_t* const loop = uv_default_loop();
    uv_pipe_init(loop, &input, 0);
    uv_pipe_init(loop, &output, 0);
    uv_timer_init(loop, &timer);
    child.data = input.data = output.data = timer.data = this;

    std::array<uv_stdio_container_t, 3> streams{{
        {static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_READABLE_PIPE), {.stream = streamOf(input)}},
        {static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_WRITABLE_PIPE), {.stream = streamOf(output)}},
        {UV_INHERIT_FD, {.fd = 2}},
    }};
    std::string path = workerPath();
    std::array<char*, 2> arguments{path.data(), nullptr};
    const auto onExit = [](uv_process_t* handle, int64_t status, int signal) {
      ownerOf(handle).exited(status, signal);
    };
    const uv_process_options_t options{.exit_cb = onExit,
                                       .file = path.c_str(),
                                       .args = arguments.data(),
                                       .flags = UV_PROCESS_WINDOWS_HIDE,
                                       .stdio_count = streams.size(),
                                       .stdio = streams.data()};
    if (const int error = uv_spawn(loop, &child, &options)) {
      exit = {Exit::NeverStarted, "cannot start '" + path + "': " + uv_strerror(error)};
      for (void* handle : std::array<void*, 4>{&child, &input, &output, &timer})
        close(handle);
      return;
    }

    isRunning = true;
    startReading();
    const auto expired = [](uv_timer_t* handle) {
      ownerOf(handle).exit = {Exit::TimedOut};
      ownerOf(handle).end();
    };
    if (limit.count() > 0)
      uv_timer_start(&timer, expired, std::chrono::milliseconds(limit).count(), 0);
  }

  void send(std::string line) override {
    struct Write {
      uv_write_t request{};
      std::string line;
    };
    if (uv_is_closing(reinterpret_cast<uv_handle_t*>(&input)))
      return;

    auto pending = std::make_unique<Write>(Write{.line = std::move(line)});
    const uv_buf_t bytes = uv_buf_init(pending->line.data(), static_cast<unsigned>(pending->line.size()));
    const auto written = [](uv_write_t* request, int) { delete static_cast<Write*>(request->data); };
    if (uv_write_t& request = pending->request; uv_write(&request, streamOf(input), &bytes, 1, written) == 0)
      request.data = pending.release();
  }

  bool end() override {
    close(&input);
    return isRunning;
  }

private:
  template <typename Handle>
  static Process& ownerOf(Handle* handle) {
    return *static_cast<Process*>(handle->data);
  }

  void startReading() {
    uv_read_start(
        streamOf(output),
        [](uv_handle_t* handle, size_t, uv_buf_t* room) {
          auto& storage = ownerOf(handle).buffer;
          *room = uv_buf_init(storage.data(), static_cast<unsigned>(storage.size()));
        },
        [](uv_stream_t* stream, ssize_t count, const uv_buf_t* read) {
          if (count < 0)
            close(stream);
          else
            ownerOf(stream).listener.output({read->base, static_cast<size_t>(count)});
        });
  }

  void exited(int64_t status, int signal) {
    isRunning = false;
    if (exit.kind != Exit::TimedOut)
      exit = exitOf(status, signal);
    // Windows gives a process the status that its killer chose. The worker's own is 3, when it aborts.
    if (isWindows && exit.kind == Exit::Returned && status != 3)
      exit.kind = Exit::Killed;

    for (void* handle : std::array<void*, 3>{&child, &input, &timer})
      close(handle);
  }

  static void close(void* handle) {
    if (uv_is_closing(static_cast<uv_handle_t*>(handle)))
      return;
    uv_close(static_cast<uv_handle_t*>(handle), [](uv_handle_t* closed) {
      if (--ownerOf(closed).openHandles > 0)
        return;
      const std::unique_ptr<Process> self(&ownerOf(closed));
      self->listener.ended(self->exit);
    });
  }

  Listener listener;
  uv_process_t child{};
  uv_pipe_t input{};
  uv_pipe_t output{};
  uv_timer_t timer{};
  std::array<char, 65536> buffer{};
  Exit exit;
  int openHandles = 4;
  bool isRunning = false;
};

} // namespace

Worker& Worker::start(std::string request, Listener listener, std::chrono::seconds limit) {
  auto* process = new Process(std::move(listener));
  process->spawn(limit);
  process->send(std::move(request));
  return *process;
}

} // namespace patois::system
