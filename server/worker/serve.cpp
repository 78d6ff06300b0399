#include "server/worker/serve.h"

#include "analysis/ir/validate.h"
#include "server/worker/commands.h"
#include "server/worker/preview.h"

#include <llvm/Support/raw_ostream.h>

namespace patois::worker {
namespace {

[[noreturn]] void finish(const std::string& reply) {
  sendLine(reply);
  // Taking the compilation apart would only keep the user waiting.
  std::_Exit(0);
}

} // namespace

void sendLine(const std::string& line) {
  llvm::outs() << line << "\n";
  llvm::outs().flush();
}

void serve(llvm::StringRef encodedRequest, DebugChannel& channel) {
  if (std::getenv("PATOIS_VALIDATE_IR"))
    ir::turnOnValidation();
  llvm::Expected<Request> decoded = decodeRequest(encodedRequest);
  if (!decoded)
    finish(encode(Reply{.status = 2, .failure = llvm::toString(decoded.takeError())}));

  const Request& request = *decoded;
  Invocation invocation(request, [](const Progress& progress) { sendLine(encode(progress)); });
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

} // namespace patois::worker
