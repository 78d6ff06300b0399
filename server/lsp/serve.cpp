// The server's two threads: libuv's, which only moves messages, and the one that analyses.
#include "server/lsp/serve.h"

#include "server/lsp/session.h"
#include "server/process/threads.h"

namespace patois::lsp {

int serve(project::CompilerFlags flags) {
  uv_loop_t& loop = *uv_default_loop();
  Mailbox mailbox;
  std::optional<Session> session;
  const auto receive = [&](json message) {
    // Out of turn, or the request would be answered before its cancellation is seen.
    if (lookup(message, "/method") == "$/cancelRequest")
      mailbox.cancel(lookup(message, "/params/id").dump());
    std::string request = message.contains("method") && message.contains("id") ? message["id"].dump() : "";
    mailbox.push([&session, message = std::move(message)] { session->handle(message); }, std::move(request));
  };
  rpc::Connection connection(loop, {receive, [&] { mailbox.push([&] { session->end(); }); }});
  session.emplace(connection, mailbox, std::move(flags));

  llvm::thread analysis(process::analysisStackSize, [&] {
    while (!session->exitStatus()) {
      if (const Mailbox::Task task = mailbox.pop(session->idleDelay()))
        task();
      else
        session->idle();
    }
    connection.close();
  });
  uv_run(&loop, UV_RUN_DEFAULT);
  analysis.join();
  return session->exitStatus().value_or(1);
}

} // namespace patois::lsp
