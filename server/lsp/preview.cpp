// `patois/preview`. One worker holds the compiled shader, and draws each frame until the program or its size changes.
// Another waits with the device open, which takes longer than compiling most shaders.
#include "server/lsp/session.h"
#include "server/process/worker_process.h"

#include <deque>

namespace patois::lsp {
namespace {

constexpr const char* workerKey = "preview";

devices::Drawing drawingOf(const json& params) {
  const auto [width, height] = params.value("size", std::array<int64_t, 2>{512, 512});
  if (std::min(width, height) < 1 || std::max(width, height) > devices::largestTargetSide)
    throw Refusal{rpc::InvalidParams,
                  "'size' is a width and a height, from 1 to " + std::to_string(devices::largestTargetSide)};
  return {static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
}

} // namespace

struct Session::LivePreview {
  /// What it was compiled for.
  std::string key;
  /// The requests for the frames that it has yet to draw.
  std::deque<json> waiting;
  bool hasEnded = false;
  /// The one that takes the next program.
  std::shared_ptr<LivePreview> spare;
  /// Only the I/O thread touches it.
  process::WorkerProcess* process = nullptr;
};

std::shared_ptr<Session::LivePreview> Session::startPreviewWorker() {
  const auto live = std::make_shared<LivePreview>();
  const auto startSpare = [this, live] {
    if (live == preview && !live->spare && !isShutDown && !status)
      live->spare = startPreviewWorker();
  };

  const auto drawn = [=, this](llvm::StringRef line) {
    mailbox.push([=, this, frame = json::parse(line).at("debug")] {
      connection.post([this, key = live->waiting.front().dump()] { workers.erase(key); });
      connection.reply(live->waiting.front(), frame);
      live->waiting.pop_front();
      startSpare();
    });
  };
  const auto ended = [=, this](worker::Reply reply) {
    std::erase_if(workers, [&](const auto& entry) { return entry.second == live->process; });
    live->process = nullptr;
    mailbox.push([=, this, reply = std::move(reply)] {
      live->hasEnded = true;
      for (const json& id : std::exchange(live->waiting, {}))
        failJob(id, reply);
      startSpare();
    });
  };

  connection.post([=, this] {
    live->process = &process::WorkerProcess::start({.command = worker::Command::Preview}, {nullptr, ended, drawn});
    workers.emplace(workerKey, live->process);
  });
  return live;
}

void Session::startPreview(const json& params, std::string key) {
  worker::Request request{.command = worker::Command::Preview,
                          .file = translator.pathOf(params.at("textDocument").at("uri")),
                          .device = "vulkan",
                          .fill = 1,
                          .drawing = drawingOf(params),
                          .derivativeBy = params.value("derivative", ""),
                          .outputFile = params.at("output")};
  if (llvm::Error error = workspace->prepare(request))
    throw Refusal{rpc::RequestFailed, llvm::toString(std::move(error))};
  if (params.contains("entry"))
    request.language.entryPoints = {{params["entry"], Stage::None}};

  const std::shared_ptr<LivePreview> last = std::move(preview);
  preview = last && last->spare && !last->spare->hasEnded ? std::move(last->spare) : startPreviewWorker();
  preview->key = std::move(key);
  isPreviewOutdated = false;

  connection.post([last, live = preview, line = worker::encode(request) + "\n"] {
    if (last && last->process)
      last->process->cancel();
    if (live->process)
      live->process->send(line);
  });
}

void Session::drawPreview(const json& id, const json& params) {
  json program = params;
  const json frame{{"time", params.value("time", 0.0)},
                   {"pointer", params.value("pointer", std::vector<double>())},
                   {"values", params.value("values", std::map<std::string, std::vector<double>>())}};
  for (const auto& input : frame.items())
    program.erase(input.key());

  program.erase("workDoneToken");

  std::string key = program.dump();
  if (!preview || isPreviewOutdated || preview->hasEnded || preview->key != key)
    startPreview(params, std::move(key));

  preview->waiting.push_back(id);
  connection.post([this, live = preview, key = id.dump(), line = json{{"debug", frame}}.dump() + "\n"] {
    if (!live->process)
      return;
    // So that cancelling the request ends a shader that never does.
    workers.emplace(key, live->process);
    live->process->send(line);
  });
}

void Session::endPreview() {
  preview.reset();
  cancelWorker(workerKey);
}

} // namespace patois::lsp
