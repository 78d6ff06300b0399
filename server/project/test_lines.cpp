#include "server/project/test_lines.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Regex.h>

namespace patois::project {
namespace {

worker::Reply skip(const llvm::Twine& reason) { return {.status = worker::skippedStatus, .failure = reason.str()}; }
worker::Reply failure(const llvm::Twine& reason) { return {.status = 1, .failure = reason.str()}; }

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

/// What follows `//` on a test's line.
struct Directive {
  bool isDiagnostic = false;
  llvm::StringRef command;
  llvm::StringRef settings;
  llvm::StringRef options;
  /// Among the file's, the disabled ones included.
  unsigned index = 0;
};

std::optional<worker::Reply> prepare(TestLine& line, const Directive& directive) {
  worker::Request& request = line.request;
  std::vector<std::string> words;
  if (llvm::Error error = takeRunnerOptions(directive.options, request).moveInto(words))
    return failure(llvm::toString(std::move(error)));

  const bool computes = directive.command == "COMPARE_COMPUTE" || directive.command == "COMPARE_COMPUTE_EX";
  if (!computes && directive.command != "SIMPLE")
    return skip("only COMPARE_COMPUTE and SIMPLE lines run, and this is " + directive.command);
  if (auto skipped = computes ? findExpectedOutput(request, directive.settings, directive.index)
                              : findExpectedDiagnostics(request, directive.settings, directive.isDiagnostic, words))
    return skipped;

  if (llvm::Error error = takeCompilerFlags(words).moveInto(line.flags))
    return skip(llvm::toString(std::move(error)));
  if (!words.empty())
    return skip("the option '" + words[0] + "' is not supported");
  LanguageOptions trial;
  if (llvm::Error error = applyCompilerFlags(line.flags, "", trial))
    return failure(llvm::toString(std::move(error)));

  noteOwnFlags(line.flags, request);
  return std::nullopt;
}

} // namespace

std::vector<TestLine> testLinesOf(const SourceFile& file) {
  const llvm::Regex pattern(
      "^[ \t]*//[ \t]*(DISABLED?_)?(DIAGNOSTIC_)?TEST(\\([^)]*\\))?[ \t]*:[ \t]*([A-Z_]+)(\\([^)]*\\))?[ \t]*:?(.*)");
  std::vector<TestLine> lines;
  unsigned count = 0;
  for (uint32_t number = 1; number <= file.lineCount(); ++number) {
    llvm::SmallVector<llvm::StringRef> parts;
    const llvm::StringRef text = file.lineText(number);
    if (!text.contains("TEST") || !pattern.match(text, &parts))
      continue;
    const Directive directive{!parts[2].empty(), parts[4], parts[5], parts[6].trim(), count++};
    if (!parts[1].empty())
      continue;

    TestLine& line = lines.emplace_back(number, (parts[2] + "TEST " + directive.options).str());
    line.request.file = file.path();
    line.verdict = prepare(line, directive);
  }
  return lines;
}

const char* verdictOf(const worker::Reply& reply) {
  return reply.status == 0 ? "passed" : reply.status == worker::skippedStatus ? "skipped" : "failed";
}

void noteOwnFlags(const CompilerFlags& flags, worker::Request& request) {
  for (const auto& [name, value] : flags)
    if (name == "-constant")
      request.ownConstants.push_back(llvm::StringRef(value).split('=').first.str());
    else if (name == "-conformance")
      request.ownConformances.push_back(value);
}

} // namespace patois::project
