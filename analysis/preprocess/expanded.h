// A file after preprocessing: its tokens, the way back from each to the source, and what the editor shows of
// directives.
#pragma once

#include "analysis/base/diagnostic.h"
#include "analysis/base/options.h"
#include "analysis/preprocess/token.h"

#include <llvm/Support/Allocator.h>

#include <deque>
#include <functional>

namespace patois::preprocess {

struct Macro {
  Token name;
  std::vector<llvm::StringRef> parameters;
  std::vector<Token> body;
  /// From `#` to the end of the body.
  FileRange definition;
  bool isFunction = false;
  bool isVariadic = false;
};

/// One use of a macro.
struct Expansion {
  const Macro* macro = nullptr;
  Token name;
  /// Where the arguments end, in the file that spells the name.
  uint32_t end = 0;
};

/// A macro's name in `#ifdef`, `#undef` or `defined`.
struct MacroMention {
  const Macro* macro = nullptr;
  FileRange range;
};

struct Inclusion {
  FileRange name;
  const SourceFile* target = nullptr;
};

/// What a `#pragma warning` says of one warning, from a token on.
struct WarningRule {
  enum class Level : uint8_t { Default, Off, Error };
  uint32_t firstToken = 0;
  uint32_t code = 0;
  Level level = Level::Default;
};

/// `#pragma warning(suppress: N)`, which holds for one line.
struct SuppressedLine {
  uint32_t code = 0;
  const SourceFile* file = nullptr;
  uint32_t line = 0;
};

/// What `#line` says of a file from an offset on.
struct LineMark {
  const SourceFile* file = nullptr;
  uint32_t offset = 0;
  /// Added to the real line.
  int64_t shift = 0;
  std::string path;
};

struct Expanded {
  /// The last one is the end of the main file.
  std::vector<Token> tokens;
  /// The main file first. `Token::file` indexes it.
  std::vector<std::shared_ptr<const SourceFile>> files;
  /// Every path at which an `#include` looked, with what it found there. The result holds while these do.
  std::vector<std::pair<std::string, const SourceFile*>> probes;
  std::deque<Macro> macros;
  std::vector<Expansion> expansions;
  std::vector<MacroMention> mentions;
  std::vector<Inclusion> inclusions;
  std::vector<FileRange> inactiveRanges;
  std::vector<LineMark> lineMarks;
  std::vector<WarningRule> warningRules;
  std::vector<SuppressedLine> suppressedLines;
  std::optional<LanguageVersion> languageVersion;
  bool isGlsl = false;
  Diagnostics diagnostics;
  llvm::BumpPtrAllocator storage;

  /// Where the token's own text is written, which may be in a macro's definition.
  FileRange spellingOf(const Token& token) const;
  /// Where the user sees it: for text from a macro's definition, the outermost use.
  FileRange rangeOf(const Token& token) const;
  /// From the outermost macro inwards.
  std::vector<Note> expansionNotes(const Token& token) const;
  /// A token out of place is mended where it is written: moves the diagnostic into a macro of the main file, and adds
  /// notes for any other.
  void traceMacros(Diagnostic& diagnostic, const Token& token) const;
  /// A warning's severity at the token with this index, or nothing when a pragma silences it.
  std::optional<Severity> warningLevel(uint32_t code, uint32_t index, FileRange range) const;
};

/// Accepts what `#language` and `-std` do: `2025`, `latest`, `legacy`...
std::optional<LanguageVersion> parseLanguageVersion(llvm::StringRef text);

/// Asked last, for a file that is neither beside the one that names it nor in an include folder.
using FileSearch = std::function<std::optional<std::string>(llvm::StringRef relativePath, llvm::StringRef from)>;

/// Of the options, only the include folders and the defines are read.
Expanded expand(std::shared_ptr<const SourceFile> file, const LanguageOptions& options, FileSystem& files,
                const FileSearch& search = {});

/// The tokens of part of a file, with no directive obeyed.
Expanded tokenize(std::shared_ptr<const SourceFile> file, uint32_t begin, uint32_t end);

} // namespace patois::preprocess
