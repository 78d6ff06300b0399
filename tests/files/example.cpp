#include "tests/files/example.h"

#include "analysis/ide/diagnose.h"
#include "analysis/options/flags.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::files {
namespace {

/// It is not on the disk, so only the parts are found in it.
std::string folder() { return normalPath("/patois-example"); }

std::string pathOf(const Part& part) { return normalPath(folder() + "/" + part.name); }

llvm::Error applyOptions(std::vector<std::string> words, LanguageOptions& options) {
  auto flags = takeCompilerFlags(words);
  if (!flags)
    return flags.takeError();
  if (!words.empty())
    return llvm::createStringError("'" + words[0] + "' is not an option");
  return applyCompilerFlags(*flags, folder(), options);
}

} // namespace

std::vector<Part> splitFiles(llvm::StringRef text, llvm::StringRef firstName) {
  std::vector<Part> parts{{.name = firstName.str()}};
  uint32_t count = 0;
  text.consume_back("\n");
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    ++count;
    if (line.consume_front("// file:"))
      parts.push_back({.name = line.trim().str(), .linesBefore = count});
    else
      parts.back().text += line.str() + "\n";
  }
  return parts;
}

std::vector<std::string> wordsAfter(llvm::StringRef text, llvm::StringRef key) {
  const llvm::StringRef rest = text.split("// " + key.str() + ":").second;
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(rest.split('\n').first, words);
  return {words.begin(), words.end()};
}

Example::Example(llvm::StringRef text, llvm::StringRef firstName) : parts(splitFiles(text, firstName)) {
  LanguageOptions options;
  if (llvm::Error error = applyOptions(wordsAfter(text, "options"), options))
    ADD_FAILURE() << llvm::toString(std::move(error));

  for (const Part& part : parts)
    files.setBuffer(pathOf(part), part.text);

  loaded.emplace(units, options);
  first = *loaded->open(pathOf(parts.front()));
  found = ide::diagnose(*loaded, first);
}

uint32_t Example::lineOf(const FileRange& range) const {
  for (const Part& part : parts)
    if (range.file && range.file->path() == pathOf(part))
      return part.linesBefore + range.file->lineColumn(range.begin).line;
  return 0;
}

std::string Example::withoutFolder(std::string text) {
  const std::string prefix = folder();
  for (size_t at = text.find(prefix); at != std::string::npos; at = text.find(prefix))
    text.erase(at, prefix.size() + 1);
  return text;
}

} // namespace patois::files
