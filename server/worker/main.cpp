// `patois-worker`: serves one request, in a process of its own. See protocol.h.
#include "analysis/ir/validate.h"
#include "server/system/start.h"
#include "server/worker/commands.h"
#include "server/worker/debug/serve.h"
#include "server/worker/outside_program.h"
#include "server/worker/preview.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/thread.h>

namespace patois::worker {

namespace {

/// The checker and the passes recurse as deeply as the user's code nests.
constexpr std::optional<unsigned> stackSize = system::stackOf(512U << 20);

const llvm::sys::fs::file_t input = system::prepareWorker();

/// Adds to the text. False at the end of standard input.
bool readInput(std::string& text) {
  std::array<char, 65536> room{};
  const size_t count = llvm::expectedToOptional(llvm::sys::fs::readNativeFile(input, room)).value_or(0);
  text.append(room.data(), count);
  return count > 0;
}

/// Takes the first line off the text, after reading as much as that needs. None at the end of standard input.
std::optional<std::string> readLine(std::string& unread) {
  size_t end = unread.find('\n');
  for (size_t searched = unread.size(); end == std::string::npos; searched = unread.size()) {
    if (!readInput(unread))
      return std::nullopt;
    end = unread.find('\n', searched);
  }

  std::string line = unread.substr(0, end);
  unread.erase(0, end + 1);
  return line;
}

void send(const std::string& line) {
  llvm::outs() << line << "\n";
  llvm::outs().flush();
}

[[noreturn]] void finish(const std::string& reply) {
  send(reply);
  // Taking the compilation apart would only keep the user waiting.
  std::_Exit(0);
}

[[noreturn]] void serve(const Request& request, DebugChannel& channel) {
  Invocation invocation(request, [](const Progress& progress) { send(encode(progress)); });
  switch (request.command) {
  case Command::Run: isJobFile(request.file) ? runJobFile(invocation) : run(invocation); break;
  case Command::Draw: draw(invocation); break;
  case Command::Preview: finish(preview(channel, invocation.progress));
  case Command::Checkpoints: checkpoints(invocation); break;
  case Command::Call: call(invocation); break;
  case Command::Gradcheck: gradcheck(invocation); break;
  case Command::Compile: compile(invocation); break;
  case Command::Check: check(invocation); break;
  case Command::Test: test(invocation); break;
  case Command::Devices: listDevices(invocation); break;
  case Command::Debug: serveDebugger(channel);
  }
  finish(encode(invocation.finish()));
}

} // namespace

} // namespace patois::worker

int main(int argc, char**) {
  using namespace patois::worker;
  if (argc > 1) {
    llvm::errs() << "patois-worker is started by patois; see 'patois --help'\n";
    return 2;
  }
  if (std::getenv("PATOIS_VALIDATE_IR"))
    patois::ir::turnOnValidation();

  std::string unread;
  const std::optional<std::string> first = readLine(unread);
  llvm::Expected<Request> request = decodeRequest(first ? *first : unread);
  if (!request) {
    send(encode(Reply{.status = 2, .failure = llvm::toString(request.takeError())}));
    return 0;
  }

  DebugChannel channel(send);
  llvm::thread(stackSize, [&] { serve(*request, channel); }).detach();
  // Input ends when the request is cancelled, and when `patois` dies in any way.
  while (std::optional<std::string> line = readLine(unread))
    channel.push(std::move(*line));
  endOutsidePrograms();
  std::_Exit(1);
}
