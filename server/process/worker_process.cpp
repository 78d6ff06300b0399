#include "server/process/worker_process.h"

#include <llvm/Support/raw_ostream.h>

namespace patois::process {

WorkerProcess& WorkerProcess::start(const worker::Request& request, Callbacks callbacks, std::chrono::seconds limit) {
  auto* process = new WorkerProcess(std::move(callbacks));
  const auto output = [process](llvm::StringRef bytes) { process->receive(bytes); };
  const auto ended = [process, limit](const system::Exit& exit) {
    const std::unique_ptr<WorkerProcess> self(process);
    self->callbacks.done(self->reply ? std::move(*self->reply) : self->replyFor(exit, limit));
  };

  process->running = &system::Worker::start(worker::encode(request) + "\n", {output, ended}, limit);
  return *process;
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

void WorkerProcess::cancel() {
  if (running->end())
    reply = worker::Reply{.status = 1, .failure = cancelledFailure};
}

worker::Reply WorkerProcess::replyFor(const system::Exit& exit, std::chrono::seconds limit) const {
  if (exit.kind == system::Exit::NeverStarted)
    return {.status = 2, .failure = exit.cause};
  if (exit.kind == system::Exit::TimedOut)
    return {.status = 1, .failure = "it did not end in " + std::to_string(limit.count()) + " seconds"};

  const std::string cause = " (" + (failure.empty() ? exit.cause : failure) + ")";
  if (exit.kind == system::Exit::Killed)
    return {.status = 1, .failure = "the worker was killed while " + phase + cause + ", perhaps for lack of memory"};
  if (phase == "running")
    return {.status = 1,
            .failure = "the kernel crashed" + cause + "; run it with --strict to find an index out of bounds"};
  return {.status = 1, .failure = "the compiler crashed while " + phase + cause + "; this is a bug in patois"};
}

} // namespace patois::process
