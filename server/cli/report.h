// Diagnostics as the command line prints them.
#pragma once

#include "analysis/preprocess/expanded.h"

#include <llvm/Support/raw_ostream.h>

namespace patois::cli {

/// A message with all that printing needs of its place, so that it outlives the program that gave it.
struct Remark {
  /// Relative to the current folder when inside it. Empty when there is no place.
  std::string file;
  /// Here columns count characters.
  LineColumn begin;
  LineColumn end;
  std::string message;
  /// The part of its line that is shown.
  std::string before;
  std::string marked;
  std::string after;
  /// `lineKeyOf` its line.
  std::string lineKey;
};

struct Report : Remark {
  Severity severity = Severity::Error;
  std::string code;
  std::vector<Remark> notes;
  /// Those under which it occurs, when that is not all of them.
  std::vector<std::string> configurations;
};

/// What a baseline knows a line by: its first 1,000 bytes that are not white space, which a formatter may change.
std::string lineKeyOf(llvm::StringRef line);

/// Places after a `#line` get the file and line that it gives.
std::vector<Report> locate(llvm::ArrayRef<Diagnostic> diagnostics, llvm::ArrayRef<preprocess::LineMark> marks = {});

/// With the source line and a caret; in colour when the stream is a terminal.
void printText(llvm::ArrayRef<Report> reports, llvm::raw_ostream& out);
void printJson(llvm::ArrayRef<Report> reports, llvm::raw_ostream& out);
void printSarif(llvm::ArrayRef<Report> reports, llvm::raw_ostream& out);
void printGithub(llvm::ArrayRef<Report> reports, llvm::raw_ostream& out);

inline const char* severityName(Severity severity) { return severity == Severity::Error ? "error" : "warning"; }

} // namespace patois::cli
