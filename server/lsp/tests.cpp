// The `//TEST` lines of a document, which run on its text as it is.
#include "server/lsp/session.h"
#include "server/process/worker_process.h"
#include "server/project/test_lines.h"

namespace patois::lsp {

json Session::tests(const Question& question) {
  json items = json::array();
  for (const project::TestLine& test : project::testLinesOf(question.view.file))
    items.push_back({{"line", test.number - 1}, {"label", llvm::StringRef(test.label).rtrim()}});
  return items;
}

void Session::startTest(const json& id, const json& params) {
  const std::string path = translator.pathOf(params.at("textDocument").at("uri"));
  const auto file = workspace->read(path);
  if (!file)
    throw Refusal{rpc::InvalidParams, "'" + path + "' is not open and cannot be read"};
  std::vector<project::TestLine> lines = project::testLinesOf(*file);
  const uint32_t number = params.at("line").get<uint32_t>() + 1;
  const auto test = llvm::find_if(lines, [&](const project::TestLine& each) { return each.number == number; });
  if (test == lines.end())
    throw Refusal{rpc::InvalidParams, "line " + std::to_string(number) + " is no test"};

  const auto answer = [this, id](const worker::Reply& reply) {
    if (reply.failure == process::cancelledFailure)
      return connection.fail(id, rpc::RequestCancelled, reply.failure);

    json problems = json::array();
    for (const Diagnostic& found : reply.diagnostics)
      if (found.range.file && reply.status != 0)
        problems.emplace_back(translator.diagnostic(found))["uri"] = translator.uriOf(*found.range.file);
    connection.reply(id, {{"status", project::verdictOf(reply)},
                          {"message", llvm::StringRef(reply.failure).rtrim()},
                          {"diagnostics", std::move(problems)}});
  };
  if (test->verdict)
    return answer(*test->verdict);
  if (llvm::Error error = workspace->prepare(test->request, test->flags))
    throw Refusal{rpc::RequestFailed, llvm::toString(std::move(error))};
  runWorker(id.dump(), test->request, nullptr, answer);
}

} // namespace patois::lsp
