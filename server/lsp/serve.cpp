// The server's two threads: the loop's, which only moves messages, and the one that analyses. In WebAssembly they take
// turns.
#include "server/lsp/serve.h"

#include "server/lsp/session.h"
#include "server/system/start.h"

#include <llvm/Support/thread.h>

namespace patois::lsp {
namespace {

using Delay = std::optional<std::chrono::milliseconds>;

/// The next task, or background work if none comes in time.
void work(Session& session, Mailbox& mailbox, Delay patience) {
  const Mailbox::Task task = mailbox.pop(patience);
  session.survive([&] { task ? task() : session.idle(); }, mailbox.current());
}

[[maybe_unused]] Delay takeTurn(Session& session, Mailbox& mailbox, bool isDue) {
  constexpr std::chrono::milliseconds now(0);
  if (mailbox.hasWaiting() || (isDue && session.idleDelay()))
    work(session, mailbox, now);
  if (const std::optional<int> status = session.exitStatus())
    std::_Exit(*status);

  return mailbox.hasWaiting() ? now : session.idleDelay();
}

} // namespace

int serve(CompilerFlags flags) {
  Mailbox mailbox;
  std::optional<Session> session;
  const auto receive = [&](json message) {
    // Out of turn, or the request would be answered before its cancellation is seen.
    if (lookup(message, "/method") == "$/cancelRequest")
      mailbox.cancel(lookup(message, "/params/id").dump());
    Mailbox::Label label{.isEdit = lookup(message, "/method") == "textDocument/didChange"};
    if (message.contains("method") && message.contains("id"))
      label.request = message["id"].dump();
    else if (message.contains("result") && lookup(message, "/id").is_number_integer())
      label.resultOf = message["id"].get<int64_t>();
    mailbox.push([&session, message = std::move(message)] { session->handle(message); }, std::move(label));
  };
  // With the client gone nobody is left to end this process, so it does not wait for a long analysis.
  constexpr std::chrono::seconds grace(10);
  const auto ended = [&] {
    mailbox.push([&] { session->end(); });
    system::giveUpAfter(grace);
  };
  rpc::Connection connection({receive, ended});
  session.emplace(connection, mailbox, std::move(flags));

  if constexpr (!system::hasThreads)
    system::takeTurns([&](bool isDue) { return takeTurn(*session, mailbox, isDue); });

  llvm::thread analysis(system::analysisStackSize, [&] {
    while (!session->exitStatus())
      work(*session, mailbox, session->idleDelay());
    connection.close();
  });
  system::runLoop();
  analysis.join();
  return session->exitStatus().value_or(1);
}

} // namespace patois::lsp
