#include "tests/files/command.h"

#include "analysis/base/replace_file.h"
#include "tests/files/example.h"

#include <gtest/gtest.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

namespace patois::files {

namespace fs = llvm::sys::fs;

Outcome runCommand(llvm::StringRef text, llvm::StringRef firstName) {
  llvm::SmallString<128> home, folder;
  EXPECT_FALSE(fs::current_path(home));
  EXPECT_FALSE(fs::createUniqueDirectory("patois-example", folder));
  EXPECT_FALSE(fs::set_current_path(folder));

  for (const Part& part : splitFiles(text, firstName)) {
    EXPECT_FALSE(fs::create_directories(llvm::sys::path::parent_path("./" + part.name)));
    EXPECT_EQ(llvm::toString(replaceFile(part.name, part.text)), "");
  }

  constexpr unsigned mostSeconds = 120;
  const llvm::StringRef log = "output.log";
  const std::vector<std::string> words = wordsAfter(text, "command");
  const std::vector<llvm::StringRef> arguments(words.begin(), words.end());
  Outcome outcome;
  outcome.status = llvm::sys::ExecuteAndWait(PATOIS_EXECUTABLE, arguments, {}, {"", log, log}, mostSeconds);
  if (const auto buffer = llvm::MemoryBuffer::getFile(log))
    outcome.output = (*buffer)->getBuffer().str();

  EXPECT_FALSE(fs::set_current_path(home));
  EXPECT_FALSE(fs::remove_directories(folder));
  return outcome;
}

} // namespace patois::files
