// Holds the language's tables against the code that reads them, the scanner and the manual.
#include "analysis/language/attributes.h"
#include "analysis/language/capabilities.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <filesystem>
#include <fstream>
#include <set>

namespace patois {
namespace {

std::string contentsOf(const std::string& path) { return (*llvm::MemoryBuffer::getFile(path))->getBuffer().str(); }

/// Each name that follows `Attr::` outside the table's own folder.
std::set<std::string> attributesInCode() {
  std::set<std::string> found;
  for (const char* folder : {"analysis", "compiler", "runtime", "server"})
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (!entry.is_regular_file() || entry.path().parent_path() == "analysis/language")
        continue;
      const std::string text = contentsOf(entry.path());
      for (const llvm::StringRef rest : llvm::drop_begin(llvm::split(text, "Attr::")))
        found.insert(rest.take_while(llvm::isAlnum).str());
    }
  return found;
}

TEST(Attributes, EachThatIsHonouredHasCodeThatReadsIt) {
  const std::set<std::string> read = attributesInCode();
  for (const AttributeInfo& row : allAttributes())
    if (row.support.contains(static_cast<char>(Support::Honoured)))
      EXPECT_TRUE(read.contains(row.name.str())) << "nothing reads Attr::" << row.name.str();
}

TEST(Attributes, NoWordHasTwoRows) {
  for (const AttributeInfo& row : allAttributes())
    for (const Spelling& spelling : row.spellings())
      EXPECT_EQ(findAttribute(spelling.form, spelling.word), row.attribute) << spelling.text();
}

TEST(Attributes, EachModifierOfTheScannerHasARow) {
  const std::string scanner = contentsOf("grammar/src/scanner.c");
  const llvm::StringRef lists = llvm::StringRef(scanner).split(" MODIFIERS[]").second.split("STATEMENT_WORDS").first;
  const llvm::SmallVector<llvm::StringRef> parts(llvm::split(lists, '"'));
  ASSERT_GT(parts.size(), 100U);
  for (size_t i = 1; i < parts.size(); i += 2)
    EXPECT_NE(findAttribute(AttributeForm::Modifier, parts[i]), Attr::Unknown) << parts[i].str();
}

std::string manualRowOf(const AttributeInfo& row) {
  llvm::SmallVector<std::string> words;
  for (const Spelling& spelling : row.spellings())
    words.push_back("`" + spelling.text() + "`");
  std::string text = "| " + llvm::join(words, ", ") + " | " + row.meaning.str() + " |";
  for (const Target target : allTargets) {
    const Support support = row.supportIn(target);
    text += support == Support::Honoured ? " yes |" : support == Support::Hint ? " hint |" : " no |";
  }
  return text + "\n";
}

TEST(Attributes, TheManualHasTheTable) {
  constexpr llvm::StringLiteral rule = "| --- | --- | --- | --- | --- | --- | --- |\n";
  const std::string manual = contentsOf("docs/attributes.md");
  std::string expected = (llvm::StringRef(manual).split(rule).first + rule).str();
  for (const AttributeInfo& row : allAttributes())
    if (!row.meaning.empty() && !row.words.empty())
      expected += manualRowOf(row);

  if (std::getenv("PATOIS_UPDATE_DOCS"))
    std::ofstream("docs/attributes.md") << expected;
  else
    EXPECT_EQ(manual, expected) << "PATOIS_UPDATE_DOCS=1 rewrites the page";
}

TEST(Profiles, OnlyTheLanguagesOwnExist) {
  for (const char* name : {"cs_6_6", "lib_6_3", "glsl_450", "glsl_fragment", "spirv_1_4", "sm_5_0"})
    EXPECT_TRUE(findProfile(name)) << name;
  for (const char* name : {"cs_9_9", "spriv_1_4", "glsl_451", "spirv_1_", ""})
    EXPECT_FALSE(findProfile(name)) << name;
}

} // namespace
} // namespace patois
