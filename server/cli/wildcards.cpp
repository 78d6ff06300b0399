#include "server/cli/wildcards.h"

#include "analysis/base/spelling.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/GlobPattern.h>

#include <set>

namespace patois::cli {
namespace {

namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;
using Text = llvm::StringRef;

bool hasWildcard(Text text) { return text.find_first_of("*?") != Text::npos; }

/// Brackets are ordinary characters in Windows' patterns.
llvm::GlobPattern patternOf(Text name, std::string& storage) {
  for (const char c : name.lower())
    storage += c == '[' ? "\\[" : std::string(1, c);
  return llvm::cantFail(llvm::GlobPattern::create(storage));
}

std::string joined(Text folder, Text name) {
  llvm::SmallString<256> path(folder);
  paths::append(path, name);
  return std::string(path);
}

void addMatches(const std::string& start, llvm::ArrayRef<Text> names, std::set<std::string>& matches) {
  if (names.empty()) {
    if (fs::exists(start))
      matches.insert(start);
    return;
  }
  if (!hasWildcard(names.front()))
    return addMatches(joined(start, names.front()), names.drop_front(), matches);

  const bool isAnyDepth = names.front() == "**" && names.size() > 1;
  if (isAnyDepth)
    addMatches(start, names.drop_front(), matches);

  std::string storage;
  const llvm::GlobPattern pattern = patternOf(names.front(), storage);
  std::error_code error;
  for (fs::directory_iterator entry(start.empty() ? "." : start, error), end; entry != end && !error;
       entry.increment(error)) {
    const Text name = paths::filename(entry->path());
    const bool isHidden = name.starts_with(".") && !names.front().starts_with(".");
    if (!isHidden && pattern.match(name.lower()))
      addMatches(joined(start, name), isAnyDepth ? names : names.drop_front(), matches);
  }
}

} // namespace

std::vector<std::string> expandWildcards(llvm::ArrayRef<std::string> paths) {
  std::vector<std::string> expanded;
  for (const std::string& path : paths) {
    std::set<std::string> matches;
    if (const Text rest = paths::relative_path(path); isWindows && hasWildcard(rest))
      addMatches(paths::root_path(path).str(), std::vector<Text>(paths::begin(rest), paths::end(rest)), matches);

    if (matches.empty())
      expanded.push_back(path);
    llvm::append_range(expanded, matches);
  }
  return expanded;
}

} // namespace patois::cli
