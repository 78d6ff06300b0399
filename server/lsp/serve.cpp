// The server's two threads: libuv's, which only moves messages, and the one that analyses.
#include "server/lsp/serve.h"

#include "server/lsp/session.h"
#include "server/system/start.h"

#include <llvm/Support/thread.h>

namespace patois::lsp {

int serve(CompilerFlags flags) {
  uv_loop_t& loop = *uv_default_loop();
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
  constexpr uint64_t graceMilliseconds = 10'000;
  uv_timer_t deadline{};
  uv_timer_init(&loop, &deadline);
  uv_unref(reinterpret_cast<uv_handle_t*>(&deadline));
  const auto ended = [&] {
    mailbox.push([&] { session->end(); });
    uv_timer_start(&deadline, [](uv_timer_t*) { std::_Exit(1); }, graceMilliseconds, 0);
  };
  rpc::Connection connection(loop, {receive, ended});
  session.emplace(connection, mailbox, std::move(flags));

  llvm::thread analysis(system::analysisStackSize, [&] {
    while (!session->exitStatus()) {
      const Mailbox::Task task = mailbox.pop(session->idleDelay());
      session->survive([&] { task ? task() : session->idle(); }, mailbox.current());
    }
    connection.close();
  });
  uv_run(&loop, UV_RUN_DEFAULT);
  analysis.join();
  return session->exitStatus().value_or(1);
}

} // namespace patois::lsp
