// The options that change a program's meaning, as slangc spells them. Command lines and settings share them.
#pragma once

#include "analysis/base/options.h"

#include <llvm/Support/Error.h>

namespace patois {

struct CompilerFlag {
  /// The canonical spelling, without a joined value: `-I`, `-entry`.
  std::string name;
  std::string value;
};

using CompilerFlags = std::vector<CompilerFlag>;

/// Moves slangc's options, with their values, out of `arguments`. Another word with one dash and several letters is an
/// error; everything else stays.
llvm::Expected<CompilerFlags> takeCompilerFlags(std::vector<std::string>& arguments);

/// The same where there is nothing else, so any other word is an error.
llvm::Expected<CompilerFlags> parseCompilerFlags(std::vector<std::string> words);

/// Relative folders start at `base`.
llvm::Error applyCompilerFlags(llvm::ArrayRef<CompilerFlag> flags, llvm::StringRef base, LanguageOptions& options);

/// What `-constant` gives: expressions by name.
std::map<std::string, std::string> constantsIn(llvm::ArrayRef<CompilerFlag> flags);

struct FlagDescription {
  std::string name;
  /// Empty for a switch.
  std::string valueName;
  std::string help;
};

std::vector<FlagDescription> compilerFlagDescriptions();
/// One line for each option, for `--help`.
std::string describeCompilerFlags();

} // namespace patois
