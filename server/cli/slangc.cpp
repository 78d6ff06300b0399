#include "server/cli/slangc.h"

#include "server/worker/protocol.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

namespace patois::cli {

namespace {

/// Scripts compare the number at its start, which is that of the `slangc` whose language patois has.
constexpr const char* version = "2026.16-patois-" PATOIS_VERSION;

} // namespace

bool isNamedSlangc(llvm::StringRef program) { return llvm::sys::path::stem(program).equals_insensitive("slangc"); }

std::optional<std::vector<std::string>> translateSlangc(const std::vector<std::string>& words) {
  std::vector<std::string> translated;
  bool printsVersion = false;
  for (const std::string& word : words) {
    if (word == "-v" || word == "-version" || word == "--version")
      printsVersion = true;
    else if (word == "-help")
      translated.emplace_back("--help");
    // `-r` comes before a module, which its ending tells from a source. The ending of `-o` says to write one.
    else if (word != "-r" && word != "-emit-ir")
      translated.push_back(word);
  }
  if (printsVersion)
    llvm::errs() << version << "\n";
  if (printsVersion && translated.empty())
    return std::nullopt;

  // Without either, `slangc` only checks its inputs.
  if (!llvm::is_contained(words, "-target") && !llvm::is_contained(words, "-o"))
    translated.insert(translated.begin(), {"-target", worker::noTarget.str()});
  translated.insert(translated.begin(), "compile");
  return translated;
}

} // namespace patois::cli
