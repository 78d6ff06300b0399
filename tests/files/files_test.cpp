// Holds each `.slang` file below this folder to its `//~` lines.
#include "analysis/base/replace_file.h"
#include "tests/files/answers.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <cstdlib>
#include <functional>

namespace patois::files {
namespace {

constexpr llvm::StringLiteral root = "tests/files/";

std::vector<std::string> casePaths() {
  std::vector<std::string> paths;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator entry(root, error), end; entry != end && !error;
       entry.increment(error))
    if (llvm::sys::path::extension(entry->path()) == ".slang")
      paths.push_back(entry->path());
  std::ranges::sort(paths);
  return paths;
}

/// `check_generics` for `tests/files/check/generics.slang`.
std::string testName(const testing::TestParamInfo<std::string>& test) {
  std::string name = llvm::StringRef(test.param).drop_front(root.size()).rsplit('.').first.str();
  std::ranges::replace_if(name, std::not_fn(llvm::isAlnum), '_');
  return name;
}

class File : public testing::TestWithParam<std::string> {};

TEST_P(File, HasTheAnswersOfTheFrontEnd) {
  const std::string& path = GetParam();
  const auto buffer = llvm::MemoryBuffer::getFile(path, /*IsText=*/true);
  ASSERT_TRUE(buffer);
  const std::string text = (*buffer)->getBuffer().str();
  const std::string answered = withAnswers(text, llvm::sys::path::filename(path));
  if (answered == text)
    return;

  if (std::getenv("PATOIS_UPDATE_FILES") != nullptr)
    EXPECT_EQ(llvm::toString(replaceFile(path, answered)), "");
  else
    EXPECT_EQ(text, answered) << "PATOIS_UPDATE_FILES=1 rewrites " << path;
}

INSTANTIATE_TEST_SUITE_P(Files, File, testing::ValuesIn(casePaths()), testName);

TEST(Answers, ReplaceStaleOnesAndLeaveTheRest) {
  const std::string stale = "int a = 1;\n//~ error E30015 at 'x': gone\n  int b = a.c;\n";
  const std::string fresh = withAnswers(stale, "a.slang");

  EXPECT_TRUE(fresh.starts_with("int a = 1;\n  int b = a.c;\n  //~ error E30027 at 'c': ")) << fresh;
  EXPECT_EQ(withAnswers(fresh, "a.slang"), fresh);
}

} // namespace
} // namespace patois::files
