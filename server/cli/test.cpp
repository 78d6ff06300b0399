// `patois test`: runs the `//TEST` lines of Slang test files, each in a worker of its own.
#include "analysis/base/disk_files.h"
#include "server/cli/commands.h"
#include "server/cli/report.h"
#include "server/process/worker_process.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/Threading.h>

#include <deque>

namespace patois::cli {
namespace {

constexpr uint64_t secondsForEach = 60;

struct TestLine {
  std::string file;
  uint32_t number = 0;
  worker::Request request{.command = worker::Command::Test, .format = "hex", .device = ""};
  /// Once it has run, or cannot.
  std::optional<worker::Reply> reply;
  process::WorkerProcess* process = nullptr;
  uv_timer_t timer{};
};

worker::Reply skip(const llvm::Twine& reason) { return {.status = worker::skippedStatus, .failure = reason.str()}; }
worker::Reply failure(const llvm::Twine& reason) { return {.status = Failed, .failure = reason.str()}; }

/// Takes the options of the reference's test runner, and leaves the compiler's.
llvm::Expected<std::vector<std::string>> takeRunnerOptions(llvm::StringRef text, worker::Request& request) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(text, words);
  std::vector<std::string> rest = {"-matrix-layout-row-major"};
  for (size_t i = 0; i < words.size(); ++i) {
    const llvm::StringRef word = words[i];
    const bool hasValue = i + 1 < words.size();
    if (word == "-cpu" || word == "-cuda" || word == "-vk" || word == "-vulkan" || word == "-wgpu" ||
        word == "-webgpu") {
      request.device = word == "-vk" ? "vulkan" : word == "-wgpu" ? "webgpu" : word.drop_front();
    } else if (word == "-output-using-type") {
      request.format = "typed";
    } else if (word == "-compute-dispatch" && hasValue) {
      llvm::SmallVector<llvm::StringRef, 3> numbers;
      words[++i].split(numbers, ',');
      for (const auto [count, number] : llvm::zip(request.groups, numbers))
        if (!llvm::to_integer(number, count))
          return llvm::createStringError("'-compute-dispatch' takes X,Y,Z, not '" + words[i] + "'");
    } else if (word == "-render-features" || word == "-render-feature") {
      ++i;
    } else if (!llvm::is_contained({"-compute", "-shaderobj", "-slang", "-xslang", "-Xslang", "-compile-arg"}, word) &&
               !llvm::Regex("^-[Og][0-3]?$").match(word)) {
      rest.push_back(word.str());
    }
  }
  return rest;
}

llvm::StringRef settingOf(llvm::StringRef settings, llvm::StringRef name) {
  return settings.split(name).second.take_until([](char c) { return c == ',' || c == ')'; }).trim();
}

/// Both give a reply for a line that cannot run.
std::optional<worker::Reply> findExpectedOutput(worker::Request& request, llvm::StringRef settings, unsigned index) {
  if (request.device.empty())
    return skip("it is for none of -cpu, -cuda, -vk and -wgpu");
  request.checkPrefix = settingOf(settings, "filecheck-buffer=");
  for (const std::string& stem : {request.file, request.file + "." + std::to_string(index)})
    if (llvm::sys::fs::exists(stem + ".expected.txt"))
      request.expectedFile = stem + ".expected.txt";
  if (request.checkPrefix.empty() && request.expectedFile.empty())
    return failure("it has no expected result: give it a filecheck-buffer prefix, or FILE.expected.txt");
  return std::nullopt;
}

bool generatesCode(llvm::ArrayRef<std::string> words) {
  return (llvm::is_contained(words, "-target") || llvm::is_contained(words, "-o")) &&
         !llvm::is_contained(words, "-no-codegen");
}

std::optional<worker::Reply> findExpectedDiagnostics(worker::Request& request, llvm::StringRef settings,
                                                     bool isDiagnostic, std::vector<std::string>& words) {
  const llvm::StringRef annotations = settingOf(settings, "diag=");
  if (annotations.empty() && !isDiagnostic && generatesCode(words))
    return skip("it matches the text that the reference compiler generates");
  request.device.clear();
  request.checkPrefix = annotations.empty() ? settingOf(settings, "filecheck=") : annotations;
  request.format = annotations.empty()                   ? "filecheck"
                   : settings.contains("non-exhaustive") ? "annotations"
                                                         : "exhaustive";
  if (request.checkPrefix.empty())
    return skip("it has no expected result but the reference compiler's own text");
  // No code is generated.
  for (const char* option : {"-target", "-o"})
    for (auto found = llvm::find(words, option); found != words.end(); found = llvm::find(words, option))
      words.erase(found, found + 1 == words.end() ? found + 1 : found + 2);
  llvm::erase_if(words,
                 [](const std::string& word) { return word == "-no-codegen" || word == "-emit-spirv-directly"; });
  return std::nullopt;
}

class Tester {
public:
  Tester(const SourceArguments& source, bool printsJson, std::string cpu)
      : source(source), printsJson(printsJson), cpu(std::move(cpu)) {}

  llvm::Error add(const std::string& path) {
    const auto file = files.read(path);
    if (!file)
      return llvm::createStringError("cannot read '" + path + "': " + file.getError().message());
    const llvm::Regex directive(
        "^[ \t]*//[ \t]*(DISABLED?_)?(DIAGNOSTIC_)?TEST(\\([^)]*\\))?[ \t]*:[ \t]*([A-Z_]+)(\\([^)]*\\))?[ \t]*:?(.*)");
    unsigned index = 0;
    for (uint32_t number = 1; number <= (*file)->lineCount(); ++number) {
      llvm::SmallVector<llvm::StringRef> parts;
      const llvm::StringRef text = (*file)->lineText(number);
      if (!text.contains("TEST") || !directive.match(text, &parts))
        continue;
      const unsigned own = index++;
      if (!parts[1].empty())
        continue;
      TestLine& line = lines.emplace_back();
      const uint32_t start = (*file)->lineStart(number);
      line.file = locate({{.range = {file->get(), start, start}}})[0].file;
      line.number = number;
      line.request.file = path;
      line.reply = prepare(line.request, !parts[2].empty(), parts[4], parts[5], parts[6], own);
      if (line.request.device == "cpu")
        line.request.device = cpu;
    }
    return llvm::Error::success();
  }

  int run() {
    for (unsigned i = 0; i < llvm::hardware_concurrency().compute_thread_count(); ++i)
      startNext();
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    printFinished();
    if (printsJson)
      llvm::outs() << llvm::json::Value(llvm::json::Object{{"tests", std::move(results)}}) << "\n";
    else
      llvm::outs() << passed << " passed, " << failed << " failed, " << skipped << " skipped\n";
    return failed == 0 ? Success : Failed;
  }

private:
  /// Gives a reply for a line that cannot run.
  std::optional<worker::Reply> prepare(worker::Request& request, bool isDiagnostic, llvm::StringRef command,
                                       llvm::StringRef settings, llvm::StringRef options, unsigned index) {
    std::vector<std::string> words;
    if (llvm::Error error = takeRunnerOptions(options, request).moveInto(words))
      return failure(llvm::toString(std::move(error)));
    const bool computes = command == "COMPARE_COMPUTE" || command == "COMPARE_COMPUTE_EX";
    if (!computes && command != "SIMPLE")
      return skip("only COMPARE_COMPUTE and SIMPLE lines run, and this is " + command);
    if (auto skipped = computes ? findExpectedOutput(request, settings, index)
                                : findExpectedDiagnostics(request, settings, isDiagnostic, words))
      return skipped;

    auto flags = project::takeCompilerFlags(words);
    if (!flags || !words.empty())
      return skip(flags ? "the option '" + words[0] + "' is not supported" : llvm::toString(flags.takeError()));
    LanguageOptions trial;
    if (llvm::Error error = project::applyCompilerFlags(*flags, "", trial))
      return failure(llvm::toString(std::move(error)));
    noteOwnFlags(*flags, request);

    SourceArguments own{std::move(*flags), source.configuration};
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
    uv_timer_init(uv_default_loop(), &line.timer);
    line.timer.data = &line;
    uv_timer_start(
        &line.timer, [](uv_timer_t* timer) { static_cast<TestLine*>(timer->data)->process->cancel(); },
        1000 * secondsForEach, 0);
    const auto done = [this, &line](worker::Reply reply) {
      uv_close(reinterpret_cast<uv_handle_t*>(&line.timer), nullptr);
      if (reply.failure == process::cancelledFailure)
        reply = failure("it did not end in " + std::to_string(secondsForEach) + " seconds");
      line.reply = std::move(reply);
      printFinished();
      startNext();
    };
    line.process = &process::WorkerProcess::start(*uv_default_loop(), line.request, {.done = done});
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
                                             {"status", reply.status == Success ? "passed"
                                                        : isSkipped             ? "skipped"
                                                                                : "failed"},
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
