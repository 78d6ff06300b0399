// The loop is the host's, which calls in here with each event.
#include "server/system/loop.h"

#include "server/system/web/host.h"

#include <llvm/Support/raw_ostream.h>

namespace patois::system {
namespace {

class HostedWorker final : public Worker {
public:
  explicit HostedWorker(Listener listener) : listener(std::move(listener)) {}

  void send(std::string line) override { hostSendToWorker(this, line.data(), line.size()); }

  bool end() override {
    hostEndWorker(this);
    return true;
  }

  const Listener listener;
};

class HostedStreams final : public Streams {
public:
  explicit HostedStreams(Listener listener) : listener(std::move(listener)) {}

  void write(std::string bytes) override { (llvm::outs() << bytes).flush(); }
  void post(std::function<void()> task) override { task(); }
  /// Nothing is pending, and the host ends the workers.
  void close() override { std::_Exit(0); }

  const Listener listener;
};

HostedStreams* streams = nullptr;
Turn* nextTurn = nullptr;

} // namespace

Worker& Worker::start(std::string request, Listener listener, std::chrono::seconds limit) {
  auto* worker = new HostedWorker(std::move(listener));
  hostStartWorker(worker, request.data(), request.size(), static_cast<uint32_t>(limit.count()));
  return *worker;
}

std::unique_ptr<Streams> Streams::open(Listener listener) {
  auto opened = std::make_unique<HostedStreams>(std::move(listener));
  streams = opened.get();
  return opened;
}

void runLoop() { streams ? hostServe() : hostRunWorkers(); }

/// A signal goes to the host, which ends everything.
int runLoop(const std::function<void()>& /*interrupted*/) {
  runLoop();
  return 0;
}

/// No timer could fire during the work that it is meant to cut short, so the host keeps this one.
void giveUpAfter(std::chrono::seconds /*patience*/) {}

void takeTurns(Turn turn) {
  nextTurn = new Turn(std::move(turn));
  hostServe();
}

/// Standard input, which has ended when `bytes` is null.
PATOIS_EXPORT(input) void patoisInput(const char* bytes, size_t size) {
  bytes ? streams->listener.input({bytes, size}) : streams->listener.ended();
}

PATOIS_EXPORT(workerOutput) void patoisWorkerOutput(void* worker, const char* bytes, size_t size) {
  static_cast<HostedWorker*>(worker)->listener.output({bytes, size});
}

PATOIS_EXPORT(workerEnded) void patoisWorkerEnded(void* worker, Exit::Kind kind, const char* cause) {
  const std::unique_ptr<HostedWorker> ended(static_cast<HostedWorker*>(worker));
  ended->listener.ended({kind, cause});
}

/// The milliseconds until the next turn is due, or -1.
PATOIS_EXPORT(turn) int32_t patoisTurn(bool isDue) {
  const auto delay = nextTurn ? (*nextTurn)(isDue) : std::nullopt;
  return delay ? static_cast<int32_t>(delay->count()) : -1;
}

/// How the host leaves the program. An exception would run destructors, and a trap runs none.
PATOIS_EXPORT(trap) void patoisTrap() { __builtin_trap(); }

} // namespace patois::system
