// The worker starts before there is a program, which comes as a second request. Each further line asks for a frame with
// `time`, `pointer` and `values`, as `patois/preview` does, and the answer is that request's result. The picture goes
// to the request's file.
#include "server/worker/preview.h"

#include "runtime/data/json_numbers.h"
#include "runtime/data/scalars.h"
#include "server/worker/drawer.h"

#include <llvm/ADT/StringSwitch.h>

namespace patois::worker {
namespace {

using Json = nlohmann::ordered_json;

/// What the preview itself gives a uniform, by the names that such inputs go by. Empty for any other.
llvm::StringRef roleOf(llvm::StringRef path) {
  const std::string name = path.substr(path.rfind('.') + 1).lower();
  for (const llvm::StringRef prefix : {"", "i", "u", "g", "u_", "g_"})
    if (llvm::StringRef word = name; word.consume_front(prefix)) {
      const llvm::StringRef role = llvm::StringSwitch<llvm::StringRef>(word)
                                       .Case("time", "time")
                                       .Cases("mouse", "pointer", "pointer")
                                       .Case("resolution", "resolution")
                                       .Default("");
      if (!role.empty())
        return role;
    }
  return "";
}

class Preview final : public Drawer {
public:
  Preview(Invocation& invocation, DebugChannel& channel, std::unique_ptr<devices::Device> opened)
      : Drawer(invocation), channel(channel) {
    device = std::move(opened);
  }

  void serve() {
    if (!compile(true))
      return;
    while (const std::optional<std::string> line = channel.pop(true)) {
      const Json asked = Json::parse(*line).at("debug");
      // The device keeps the last image until it has the next.
      auto next = std::make_unique<data::Binder>(*kernel);
      if (!bindAll(*next))
        return;
      Json answer{{"entry", entryName()}, {"uniforms", setUniforms(*next, asked)}};
      if (!draw(next->image))
        return;

      binder = std::move(next);
      answer["compileMs"] = timing.compileMs;
      answer["kernelMs"] = timing.kernelMs;
      answer["log"] = reply.log;
      channel.send(Json{{"debug", answer}}.dump(-1, ' ', false, Json::error_handler_t::replace));
    }
  }

private:
  std::string entryName() {
    const sema::Program& program = invocation.loaded()->program;
    return program[program[shaders[0].function].decl].name.str();
  }

  /// Empty when the uniform keeps what it has.
  Json valuesFor(const std::string& path, llvm::StringRef role, const Json& asked) const {
    if (role == "time")
      return Json::array({asked.value("time", Json(0))});
    if (role == "pointer")
      return asked.value("pointer", Json::array());
    if (role == "resolution")
      return {request.drawing.width, request.drawing.height, 1};
    return asked.value("values", Json::object()).value(path, Json::array());
  }

  Json setUniforms(data::Binder& frame, const Json& asked) const {
    constexpr size_t mostListed = 256;
    const ir::TypeTable& types = kernel->module->types;
    Json uniforms = Json::array();
    frame.forEachUniform([&](const std::string& path, ir::TypeId id, uint64_t offset) {
      const ir::Type& type = types[id];
      const llvm::StringRef role = roleOf(path);
      const Json wanted = valuesFor(path, role, asked);
      Json held = Json::array();
      for (size_t i = 0; i < std::max(type.count, 1U); ++i) {
        uint8_t* place = &frame.image.bytes[offset + i * bitWidth(type.scalar) / 8];
        const std::optional<double> number = i < wanted.size() ? data::numberIn(wanted[i]) : std::nullopt;
        if (number || !role.empty())
          data::storeScalar(type.scalar, number.value_or(0), place);
        held.push_back(data::jsonOf(data::loadScalar(type.scalar, place)));
      }

      if (uniforms.size() < mostListed)
        uniforms.push_back(
            {{"path", path}, {"scalar", scalarName(type.scalar)}, {"role", role.str()}, {"value", std::move(held)}});
    });
    return uniforms;
  }

  DebugChannel& channel;
  std::unique_ptr<data::Binder> binder;
};

} // namespace

std::string preview(DebugChannel& channel, const std::function<void(const Progress&)>& progress) {
  // It outlives the preview, as the channel does.
  static std::atomic<bool> isWaiting;
  channel.signalTo(isWaiting);

  // The editor is still showing the last worker's frame, and may need every core for that.
  channel.await(std::chrono::milliseconds(150));

  // A failure is met again after compiling, so that the source's errors come first.
  std::unique_ptr<devices::Device> device = llvm::expectedToOptional(devices::openVulkan()).value_or(nullptr);
  llvm::Expected<Request> request = decodeRequest(channel.pop(true).value_or(""));
  if (!request)
    return encode(Reply{.status = 2, .failure = llvm::toString(request.takeError())});

  Invocation invocation(*request, progress);
  Preview(invocation, channel, std::move(device)).serve();
  return encode(invocation.finish());
}

} // namespace patois::worker
