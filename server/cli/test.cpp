// `patois test`: runs the `//TEST` lines of Slang test files, each in a worker of its own.
#include "analysis/base/disk_files.h"
#include "server/cli/commands.h"
#include "server/cli/report.h"
#include "server/process/worker_process.h"
#include "server/project/test_lines.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Threading.h>

#include <deque>

namespace patois::cli {
namespace {

constexpr std::chrono::seconds timeForEach(60);

struct TestLine {
  std::string file;
  uint32_t number = 0;
  worker::Request request;
  /// Once it has run, or cannot.
  std::optional<worker::Reply> reply;
};

worker::Reply failure(const llvm::Twine& reason) { return {.status = Failed, .failure = reason.str()}; }

class Tester {
public:
  Tester(const SourceArguments& source, bool printsJson, std::string cpu)
      : source(source), printsJson(printsJson), cpu(std::move(cpu)) {}

  llvm::Error add(const std::string& path) {
    const auto file = files.read(path);
    if (!file)
      return llvm::createStringError("cannot read '" + path + "': " + file.getError().message());

    for (project::TestLine& found : project::testLinesOf(**file)) {
      const uint32_t start = (*file)->lineStart(found.number);
      TestLine& line = lines.emplace_back(locate({{.range = {file->get(), start, start}}})[0].file, found.number,
                                          std::move(found.request), std::move(found.verdict));
      if (!line.reply)
        line.reply = prepare(line.request, found.flags);
      if (line.request.device == "cpu")
        line.request.device = cpu;
    }
    return llvm::Error::success();
  }

  int run() {
    for (unsigned i = 0; i < llvm::hardware_concurrency().compute_thread_count(); ++i)
      startNext();
    system::runLoop();
    printFinished();
    if (printsJson)
      llvm::outs() << llvm::json::Value(llvm::json::Object{{"tests", std::move(results)}}) << "\n";
    else
      llvm::outs() << passed << " passed, " << failed << " failed, " << skipped << " skipped\n";
    return failed == 0 ? Success : Failed;
  }

private:
  /// Gives a reply for a line that cannot run.
  std::optional<worker::Reply> prepare(worker::Request& request, const CompilerFlags& flags) {
    SourceArguments own{flags, source.configuration};
    llvm::append_range(own.flags, source.flags);
    const auto project = openProject(projectRootOf(request.file), files, own);
    if (!project)
      return worker::Reply{.status = BadUsage, .failure = "the project's settings are wrong"};
    if (llvm::Error error = project->prepare(request, own.configuration))
      return failure(llvm::toString(std::move(error)));
    return std::nullopt;
  }

  void startNext() {
    while (started < lines.size() && lines[started].reply)
      ++started;
    if (started == lines.size())
      return;
    TestLine& line = lines[started++];
    const auto done = [this, &line](worker::Reply reply) {
      line.reply = std::move(reply);
      printFinished();
      startNext();
    };
    process::WorkerProcess::start(line.request, {.done = done}, timeForEach);
  }

  /// In the order of the files, whichever ends first.
  void printFinished() {
    for (; printed < lines.size() && lines[printed].reply; ++printed) {
      const worker::Reply& reply = *lines[printed].reply;
      const bool isSkipped = reply.status == worker::skippedStatus;
      ++(reply.status == Success ? passed : isSkipped ? skipped : failed);
      if (printsJson) {
        std::string message = reply.failure.empty() ? "" : llvm::StringRef(reply.failure).rtrim().str() + "\n";
        llvm::raw_string_ostream out(message);
        if (reply.status != Success)
          printText(locate(reply.diagnostics), out);
        results.push_back(llvm::json::Object{{"file", llvm::json::fixUTF8(lines[printed].file)},
                                             {"line", lines[printed].number},
                                             {"status", project::verdictOf(reply)},
                                             {"message", llvm::json::fixUTF8(llvm::StringRef(message).rtrim())}});
        continue;
      }
      llvm::outs() << lines[printed].file << ':' << lines[printed].number
                   << (reply.status == Success ? ": passed"
                       : isSkipped             ? ": skipped"
                                               : ": FAILED")
                   << (reply.failure.empty() ? "" : ": ") << llvm::StringRef(reply.failure).rtrim() << "\n";
      if (reply.status != Success)
        printText(locate(reply.diagnostics), llvm::outs());
      llvm::outs().flush();
    }
  }

  const SourceArguments& source;
  bool printsJson;
  std::string cpu;
  llvm::json::Array results;
  DiskFiles files;
  std::deque<TestLine> lines;
  size_t started = 0;
  size_t printed = 0;
  size_t passed = 0;
  size_t failed = 0;
  size_t skipped = 0;
};

} // namespace

int test(llvm::ArrayRef<std::string> paths, const SourceArguments& source, bool printsJson, const std::string& cpu) {
  Tester tester(source, printsJson, cpu);
  for (const std::string& given : paths) {
    const std::optional<std::vector<std::string>> files = filesAt(normalPath(given));
    if (!files)
      return BadUsage;

    for (const std::string& file : *files)
      if (llvm::Error error = tester.add(file))
        return fail(llvm::toString(std::move(error)));
  }
  return tester.run();
}

} // namespace patois::cli
