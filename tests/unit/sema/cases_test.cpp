// Checks each file in cases/. A line that ends in `// E30019` must get that error, and no other line any.
#include "analysis/base/disk_files.h"
#include "analysis/sema/program.h"
#include "analysis/syntax/unit_cache.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

namespace patois::sema {
namespace {

std::vector<std::string> casePaths() {
  std::vector<std::string> paths;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry("tests/unit/sema/cases", error), end; entry != end && !error;
       entry.increment(error))
    if (llvm::sys::path::extension(entry->path()) == ".slang")
      paths.push_back(entry->path());
  llvm::sort(paths);
  return paths;
}

/// Each as `LINE: CODE`, and, when `messages` is given, with its text there.
std::multiset<std::string> errorsOf(Program& program, ModuleId module, std::string* messages = nullptr) {
  std::multiset<std::string> errors;
  for (const Diagnostic& diagnostic : program.finish(program.check(module))) {
    if (diagnostic.severity != Severity::Error)
      continue;
    const FileRange& range = diagnostic.range;
    const std::string error =
        std::to_string(range.file ? range.file->lineColumn(range.begin).line : 0) + ": " + diagnostic.codeText();
    errors.insert(error);
    if (messages)
      *messages += error + " " + diagnostic.message + "\n";
  }
  return errors;
}

class Case : public testing::TestWithParam<std::string> {
protected:
  DiskFiles files;
  syntax::UnitCache units{files};
};

TEST_P(Case, GivesExactlyTheMarkedErrors) {
  Program program(units, {});
  const auto module = program.open(GetParam());
  ASSERT_TRUE(module);
  const SourceFile& file = program.unit(program.module(*module).units[0]).file();
  std::multiset<std::string> expected;
  for (uint32_t line = 1; line <= file.lineCount(); ++line)
    if (const llvm::StringRef code = file.lineText(line).rsplit("// E").second;
        !code.empty() && llvm::all_of(code, llvm::isDigit))
      expected.insert(std::to_string(line) + ": E" + code.str());
  std::string messages;
  EXPECT_EQ(errorsOf(program, *module, &messages), expected) << messages;
}

INSTANTIATE_TEST_SUITE_P(Files, Case, testing::ValuesIn(casePaths()),
                         [](const auto& test) { return llvm::sys::path::stem(test.param).str(); });

} // namespace
} // namespace patois::sema
