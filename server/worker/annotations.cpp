#include "server/worker/annotations.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace patois::worker {

namespace {

struct Annotation {
  uint32_t ownLine = 0;
  /// 0 for any.
  uint32_t line = 0;
  llvm::StringRef text;
};

/// A diagnostic or one of its notes.
struct Remark {
  /// 0 in another file.
  uint32_t line = 0;
  llvm::StringRef severity;
  std::string code;
  llvm::StringRef message;
  bool isAnnounced = false;
};

std::vector<Annotation> annotationsOf(const SourceFile& file, llvm::StringRef prefix) {
  std::vector<Annotation> annotations;
  uint32_t subject = 0;
  bool isInBlock = false;
  for (uint32_t number = 1; number <= file.lineCount(); ++number) {
    llvm::StringRef text = file.lineText(number).trim();
    if (!isInBlock) {
      const bool opensBlock = text.consume_front("/*");
      if (!(opensBlock || text.consume_front("//")) || !(text = text.ltrim()).consume_front(prefix) ||
          !text.consume_front(":")) {
        // Those of other prefixes are about the same line.
        subject =
            llvm::Regex("^[ \t]*//[ \t]*[A-Za-z0-9_-]+:[ \t]*\\^").match(file.lineText(number)) ? subject : number;
        continue;
      }
      isInBlock = opensBlock;
    }
    if (isInBlock && text.contains("*/")) {
      text = text.split("*/").first;
      isInBlock = false;
    }
    if (text = text.trim(); !text.empty())
      annotations.push_back({number, text.starts_with("^") ? subject : 0, text.ltrim('^').ltrim()});
  }
  return annotations;
}

std::vector<Remark> remarksOf(const SourceFile& file, llvm::ArrayRef<Diagnostic> diagnostics) {
  const auto lineOf = [&](FileRange range) {
    return range.file && range.file->path() == file.path() ? file.lineColumn(range.begin).line : 0;
  };
  std::vector<Remark> remarks;
  for (const Diagnostic& diagnostic : diagnostics) {
    remarks.push_back({lineOf(diagnostic.range), diagnostic.severity == Severity::Error ? "error" : "warning",
                       diagnostic.codeText(), diagnostic.message});
    for (const Note& note : diagnostic.notes)
      remarks.push_back({lineOf(note.range), "note", "", note.message, true});
  }
  return remarks;
}

} // namespace

std::string checkAnnotations(const SourceFile& file, llvm::StringRef prefix, llvm::ArrayRef<Diagnostic> diagnostics,
                             bool isExhaustive) {
  const llvm::Regex formal("^(error|warning|note)? *(E?([0-9]{5}))?$");
  std::vector<Remark> remarks = remarksOf(file, diagnostics);
  std::string problems;
  for (const Annotation& annotation : annotationsOf(file, prefix)) {
    llvm::SmallVector<llvm::StringRef> parts;
    const bool isFormal = formal.match(annotation.text, &parts);
    const auto isThere = [&](const Remark& remark) { return annotation.line == 0 || remark.line == annotation.line; };
    const auto matches = [&](const Remark& remark) {
      return isThere(remark) &&
             (isFormal ? remark.severity.starts_with(parts[1]) && llvm::StringRef(remark.code).ends_with(parts[3])
                       : remark.message.contains(annotation.text));
    };
    const bool isMatched = llvm::any_of(remarks, matches);
    for (Remark& remark : remarks)
      remark.isAnnounced |= isMatched ? matches(remark) : !isFormal && isThere(remark);
    if (!isMatched && (isFormal || llvm::none_of(remarks, isThere)))
      problems +=
          llvm::formatv("\nline {0} announces '{1}', which is not reported", annotation.ownLine, annotation.text);
    else if (!isMatched)
      problems += llvm::formatv("\nline {0} announces '{1}', and patois uses other words; name the code instead",
                                annotation.ownLine, annotation.text);
  }
  for (const Remark& remark : remarks)
    if (isExhaustive && !remark.isAnnounced)
      problems += llvm::formatv("\nnothing announces {0} on line {1}", remark.code, remark.line);
  return problems.erase(0, 1);
}

} // namespace patois::worker
