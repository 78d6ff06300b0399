// One line of `patois test`: holds what a kernel prints, or what the checker says, against what the file expects.
#include "server/worker/annotations.h"
#include "server/worker/commands.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/FileCheck/FileCheck.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/SourceMgr.h>

#include <cmath>

namespace patois::worker {

namespace {

/// Each gives what is wrong, or nothing.
std::string fileCheck(const SourceFile& file, llvm::StringRef prefix, llvm::StringRef output) {
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  llvm::SourceMgr sources;
  sources.setDiagHandler([](const llvm::SMDiagnostic& problem,
                            void* out) { problem.print(nullptr, *static_cast<llvm::raw_ostream*>(out), false); },
                         &stream);
  llvm::FileCheckRequest request;
  request.CheckPrefixes = {prefix};
  llvm::FileCheck check(request);
  std::array<llvm::SmallString<0>, 2> texts;
  const auto add = [&](llvm::StringRef text, llvm::StringRef name, llvm::SmallString<0>& storage) {
    const llvm::StringRef canonical = check.CanonicalizeFile(*llvm::MemoryBuffer::getMemBufferCopy(text), storage);
    sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(canonical, name), {});
    return canonical;
  };
  if (!check.ValidateCheckPrefixes() || check.readCheckFile(sources, add(file.text(), file.path(), texts[0])))
    return "the file has no valid '" + prefix.str() + ":' lines\n" + problems;
  return check.checkInput(sources, add(output, "output", texts[1])) ? "" : "the output does not match\n" + problems;
}

/// Values past the end of the expected text are not compared. Reals may differ in their last printed digits.
std::string compare(llvm::StringRef expected, llvm::StringRef output) {
  constexpr double relative = 2e-4;
  constexpr double absolute = 2e-6;
  bool areReal = false;
  unsigned number = 0;
  for (const llvm::StringRef line : llvm::split(expected.trim(), '\n')) {
    const llvm::StringRef wanted = line.trim();
    const llvm::StringRef given = output.split('\n').first;
    output = output.split('\n').second;
    ++number;
    double a = 0;
    double b = 0;
    const bool isClose = areReal && llvm::to_float(wanted, a) && llvm::to_float(given, b) &&
                         std::abs(a - b) <= std::max(relative * std::abs(a), absolute);
    if (wanted != given && !isClose)
      return llvm::formatv("output line {0} is {1}, not {2}", number, given.empty() ? "missing" : given, wanted);
    if (wanted.starts_with("type:"))
      areReal = wanted.ends_with("half") || wanted.ends_with("float") || wanted.ends_with("double");
  }
  return "";
}

/// FileCheck sees each diagnostic as `error[E30015]: message`, then `--> file:line:column`.
std::string fileCheckDiagnostics(const SourceFile& file, llvm::StringRef prefix,
                                 llvm::ArrayRef<Diagnostic> diagnostics) {
  std::string text = hasErrors(diagnostics) ? "result code = -1\n" : "result code = 0\n";
  for (const Diagnostic& each : diagnostics) {
    text += llvm::formatv("{0}[{1}]: {2}\n", each.severity == Severity::Error ? "error" : "warning", each.codeText(),
                          each.message);
    if (const SourceFile* source = each.range.file) {
      const auto at = source->lineColumn(each.range.begin);
      text += llvm::formatv(" --> {0}:{1}:{2}\n", source->path(), at.line, at.column);
    }
  }
  return fileCheck(file, prefix, text);
}

void testDiagnostics(Invocation& invocation) {
  const Request& request = invocation.request;
  invocation.load(request.language);
  if (!invocation.finish().failure.empty())
    return;
  const SourceFile& file = **invocation.files.read(request.file);
  const std::string problem =
      request.format == "filecheck"
          ? fileCheckDiagnostics(file, request.checkPrefix, invocation.reply.diagnostics)
          : checkAnnotations(file, request.checkPrefix, invocation.reply.diagnostics, request.format == "exhaustive");
  if (!problem.empty())
    return invocation.fail(problem);
  invocation.reply = {};
}

} // namespace

void test(Invocation& invocation) {
  const Request& request = invocation.request;
  if (request.device.empty())
    return testDiagnostics(invocation);
  if (llvm::Error error = invocation.openDevice().takeError())
    return invocation.skip(std::move(error));
  run(invocation);
  if (invocation.finish().status != 0)
    return;
  const std::string& path = request.checkPrefix.empty() ? request.expectedFile : request.file;
  const auto file = invocation.files.read(path);
  if (!file)
    return invocation.refuse("cannot read '" + path + "': " + file.getError().message());
  const std::string problem = request.checkPrefix.empty()
                                  ? compare((*file)->text(), invocation.reply.output)
                                  : fileCheck(**file, request.checkPrefix, invocation.reply.output);
  if (!problem.empty())
    invocation.fail(problem);
}

} // namespace patois::worker
