// Runs the examples of the catalogue, and holds its list against the source and against the reference's numbers.
#include "analysis/catalogue/catalogue.h"
#include "tests/files/command.h"
#include "tests/files/example.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <set>

namespace patois::files {
namespace {

using catalogue::Entry;
using llvm::StringRef;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// What the front end or the example's command says, with each code in brackets.
Outcome outcomeOf(const std::string& text) {
  constexpr llvm::StringLiteral name = "example.slang";
  if (!wordsAfter(text, "command").empty())
    return runCommand(text, name);

  const Example example(text, name);
  Outcome outcome{.status = hasErrors(example.diagnostics()) ? 1 : 0};
  for (const Diagnostic& found : example.diagnostics())
    outcome.output +=
        std::to_string(example.lineOf(found.range)) + ": [" + found.codeText() + "] " + found.message + "\n";
  return outcome;
}

std::vector<std::string> codesWithExamples() {
  std::vector<std::string> codes;
  for (const Entry& entry : catalogue::entries())
    if (!entry.difference.empty())
      codes.push_back(entry.code.str());
  return codes;
}

std::string testName(const testing::TestParamInfo<std::string>& test) {
  std::string name = test.param;
  std::ranges::replace(name, '-', '_');
  return name;
}

class Examples : public testing::TestWithParam<std::string> {};

TEST_P(Examples, OnlyTheWrongOneGivesTheCode) {
  const Entry& entry = *catalogue::find(GetParam());
  const std::string code = "[" + GetParam() + "]";
  EXPECT_THAT(outcomeOf(entry.wrong()).output, HasSubstr(code));

  const Outcome mended = outcomeOf(entry.mended());
  EXPECT_THAT(mended.output, Not(HasSubstr(code)));
  EXPECT_EQ(mended.status, 0) << mended.output;
}

INSTANTIATE_TEST_SUITE_P(Catalogue, Examples, testing::ValuesIn(codesWithExamples()), testName);

std::string read(const llvm::Twine& path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  EXPECT_TRUE(buffer) << path.str();
  return buffer ? (*buffer)->getBuffer().str() : "";
}

/// A code is declared as a `Message`, as a constant named `...Code`, or as a row of the lints' table. A round constant
/// only starts a range.
void addCodes(StringRef source, std::set<std::string>& codes) {
  static const llvm::Regex message("^[^;{]*> [A-Za-z0-9]+\\{[ \n]*([0-9]+),"), constant("^([0-9]*[1-9]0?0?);"),
      lint("^([a-z-]+)\"");

  for (const auto& [start, rest] :
       {std::pair("Message<", &message), std::pair("Code = ", &constant), std::pair("_LINT(\"", &lint)})
    for (const StringRef piece : llvm::drop_begin(llvm::split(source, start)))
      if (llvm::SmallVector<StringRef, 2> match; rest->match(piece.take_front(200), &match))
        codes.insert(match[1].str());
}

std::set<std::string> codesInTheSource() {
  std::set<std::string> codes;
  for (const char* layer : {"analysis", "compiler", "runtime", "server"}) {
    std::error_code error;
    for (llvm::sys::fs::recursive_directory_iterator file(layer, error), end; file != end && !error;
         file.increment(error))
      if (const StringRef ending = StringRef(file->path()).rsplit('.').second;
          llvm::is_contained({"cpp", "h", "def"}, ending))
        addCodes(read(file->path()), codes);
  }
  return codes;
}

TEST(Catalogue, ExplainsEveryCodeInTheSource) {
  const std::set<std::string> codes = codesInTheSource();
  EXPECT_THAT(codes, testing::IsSupersetOf({"30015", "90100", "lost-gradient"}));

  std::vector<std::string> unexplained;
  for (const std::string& code : codes)
    if (const Entry* entry = catalogue::find(code); !entry || !entry->isReported())
      unexplained.push_back(code);
  EXPECT_EQ(llvm::join(unexplained, " "), "");
}

TEST(Catalogue, ListsEveryNumberOfTheReference) {
  const std::string list = read("tests/files/reference_numbers.txt");
  llvm::SmallVector<StringRef> numbers;
  llvm::SplitString(StringRef(list).split('\n').second, numbers);
  EXPECT_THAT(numbers, Not(IsEmpty()));

  llvm::erase_if(numbers, catalogue::find);
  EXPECT_EQ(llvm::join(numbers, " "), "");
}

TEST(Catalogue, EachEntryHasItsOwnCodeAndEitherExamplesOrAReason) {
  for (const Entry& entry : catalogue::entries()) {
    SCOPED_TRACE(entry.code.str());
    EXPECT_EQ(catalogue::find(entry.code), &entry);
    EXPECT_FALSE(entry.title.empty() || entry.prose.empty());

    const bool hasReason = !entry.isReported() || entry.prose.contains("No example: ");
    EXPECT_EQ(entry.difference.empty(), hasReason);
  }
}

TEST(Catalogue, FindsACodeHoweverItIsSpelled) {
  for (const char* spelling : {"E00001", "e00001", "W1", "1"})
    EXPECT_EQ(catalogue::find(spelling), &catalogue::entries().front()) << spelling;
  for (const char* spelling : {"", "E", "E7654321", "lost"})
    EXPECT_EQ(catalogue::find(spelling), nullptr) << spelling;
}

} // namespace
} // namespace patois::files
