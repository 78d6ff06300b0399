// `patois-worker`: serves one request, in a process of its own. See protocol.h.
#include "server/system/start.h"
#include "server/worker/outside_program.h"
#include "server/worker/serve.h"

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

} // namespace

} // namespace patois::worker

int main(int argc, char**) {
  using namespace patois::worker;
  if (argc > 1) {
    llvm::errs() << "patois-worker is started by patois; see 'patois --help'\n";
    return 2;
  }

  std::string unread;
  const std::optional<std::string> request = readLine(unread);
  DebugChannel channel(sendLine);
  if (!request)
    serve(unread, channel);

  llvm::thread(stackSize, [&] { serve(*request, channel); }).detach();
  // Input ends when the request is cancelled, and when `patois` dies in any way.
  while (std::optional<std::string> line = readLine(unread))
    channel.push(std::move(*line));
  endOutsidePrograms();
  std::_Exit(1);
}
