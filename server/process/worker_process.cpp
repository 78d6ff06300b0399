#include "server/process/worker_process.h"

#include "analysis/base/spelling.h"
#include "server/system/programs.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace patois::process {
namespace {

template <typename Handle>
WorkerProcess& ownerOf(Handle* handle) {
  return *static_cast<WorkerProcess*>(handle->data);
}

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

} // namespace

WorkerProcess& WorkerProcess::start(uv_loop_t& loop, const worker::Request& request, Callbacks callbacks) {
  auto* process = new WorkerProcess(std::move(callbacks));
  process->spawn(loop);
  process->send(worker::encode(request) + "\n");
  return *process;
}

void WorkerProcess::spawn(uv_loop_t& loop) {
  uv_pipe_init(&loop, &input, 0);
  uv_pipe_init(&loop, &output, 0);
  child.data = input.data = output.data = this;
  std::array<uv_stdio_container_t, 3> streams{{
      {static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_READABLE_PIPE), {.stream = streamOf(input)}},
      {static_cast<uv_stdio_flags>(UV_CREATE_PIPE | UV_WRITABLE_PIPE), {.stream = streamOf(output)}},
      {UV_INHERIT_FD, {.fd = 2}},
  }};
  std::string path = workerPath();
  std::array<char*, 2> arguments{path.data(), nullptr};
  const auto exited = [](uv_process_t* handle, int64_t status, int signal) {
    WorkerProcess& self = ownerOf(handle);
    self.running = false;
    const system::Exit exit = system::exitOf(status, signal);
    // Windows gives a process the status that its killer chose. The worker's own is 3, when it aborts.
    self.wasKilled =
        exit.kind == system::Exit::Killed || (isWindows && exit.kind == system::Exit::Returned && status != 3);
    if (self.failure.empty())
      self.failure = exit.cause;
    self.close(handle);
    self.close(&self.input);
  };
  const uv_process_options_t options{.exit_cb = exited,
                                     .file = path.c_str(),
                                     .args = arguments.data(),
                                     .flags = UV_PROCESS_WINDOWS_HIDE,
                                     .stdio_count = streams.size(),
                                     .stdio = streams.data()};
  if (const int error = uv_spawn(&loop, &child, &options)) {
    reply = worker::Reply{.status = 2, .failure = "cannot start '" + path + "': " + uv_strerror(error)};
    close(&child);
    close(&input);
    close(&output);
    return;
  }
  running = true;
  uv_read_start(
      streamOf(output),
      [](uv_handle_t* handle, size_t, uv_buf_t* room) {
        auto& storage = ownerOf(handle).buffer;
        *room = uv_buf_init(storage.data(), static_cast<unsigned>(storage.size()));
      },
      [](uv_stream_t* stream, ssize_t count, const uv_buf_t* read) {
        if (count < 0)
          ownerOf(stream).close(stream);
        else
          ownerOf(stream).receive({read->base, static_cast<size_t>(count)});
      });
}

void WorkerProcess::receive(llvm::StringRef bytes) {
  for (size_t end = bytes.find('\n'); end != llvm::StringRef::npos; end = bytes.find('\n')) {
    const std::string text = std::exchange(partialLine, {}).append(bytes.take_front(end));
    bytes = bytes.drop_front(end + 1);
    // A driver or one of its layers may print too.
    if (!text.starts_with("{\"")) {
      llvm::errs() << text << '\n';
      continue;
    }
    if (text.starts_with(worker::debugPrefix.data()) && callbacks.debugMessage) {
      callbacks.debugMessage(text);
      continue;
    }
    auto line = worker::decodeLine(text);
    if (!line) {
      failure = llvm::toString(line.takeError());
    } else if (const auto* progress = std::get_if<worker::Progress>(&*line)) {
      phase = progress->phase;
      if (callbacks.progress)
        callbacks.progress(*progress);
    } else if (!reply) {
      reply = std::get<worker::Reply>(std::move(*line));
    }
  }
  partialLine += bytes;
}

void WorkerProcess::send(std::string line) {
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

void WorkerProcess::cancel() {
  if (!running)
    return;
  reply = worker::Reply{.status = 1, .failure = cancelledFailure};
  close(&input);
}

void WorkerProcess::close(void* handle) {
  if (uv_is_closing(static_cast<uv_handle_t*>(handle)))
    return;
  uv_close(static_cast<uv_handle_t*>(handle), [](uv_handle_t* closed) {
    if (--ownerOf(closed).openHandles == 0)
      ownerOf(closed).finish();
  });
}

void WorkerProcess::finish() {
  const std::unique_ptr<WorkerProcess> self(this);
  const std::string cause =
      wasKilled            ? "the worker was killed while " + phase + " (" + failure + "), perhaps for lack of memory"
      : phase == "running" ? "the kernel crashed (" + failure + "); run it with --strict to find an index out of bounds"
                           : "the compiler crashed while " + phase + " (" + failure + "); this is a bug in patois";
  callbacks.done(reply ? std::move(*reply) : worker::Reply{.status = 1, .failure = cause});
}

} // namespace patois::process
