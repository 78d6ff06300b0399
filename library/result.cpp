#include "library/result.h"

#include <llvm/Support/FormatVariadic.h>

namespace patois::library {
namespace {

constexpr patois_reflection emptyReflection{};

patois_diagnostic* remark(Arena& arena, patois_severity severity, llvm::StringRef message, FileRange range) {
  patois_diagnostic* made =
      arena.keep(patois_diagnostic{.severity = severity, .code = "", .message = arena.text(message), .file = ""});
  if (!range.file)
    return made;

  const LineColumn begin = range.file->lineColumn(range.begin);
  const LineColumn end = range.file->lineColumn(range.end);
  made->file = arena.text(range.file->path());
  made->line = begin.line;
  made->column = begin.column;
  made->end_line = end.line;
  made->end_column = end.column;
  return made;
}

std::string linesOf(const patois_diagnostic& diagnostic) {
  constexpr const char* severities[] = {"error", "warning", "note"};
  std::string text;
  if (*diagnostic.file != '\0')
    text = llvm::formatv("{0}:{1}:{2}: ", diagnostic.file, diagnostic.line, diagnostic.column);
  text += llvm::formatv("{0}{1}{2}: {3}\n", severities[diagnostic.severity], *diagnostic.code != '\0' ? " " : "",
                        diagnostic.code, diagnostic.message);

  for (const patois_diagnostic* note : llvm::ArrayRef(diagnostic.notes, diagnostic.note_count))
    text += linesOf(*note);
  return text;
}

} // namespace

Result::Result() : patois_result{.log = ""} { dropProducts(); }

void Result::dropProducts() {
  setCode("");
  reflection = &emptyReflection;
  reflection_json = "";
}

void Result::setCode(std::string given) {
  bytes = std::move(given);
  code = bytes.c_str();
  code_size = bytes.size();
}

void Result::add(const patois_diagnostic* diagnostic) {
  all.push_back(diagnostic);
  diagnostics = all.data();
  diagnostic_count = all.size();
  logText += linesOf(*diagnostic);
  log = logText.c_str();
}

void Result::setDiagnostics(llvm::ArrayRef<Diagnostic> found) {
  for (const Diagnostic& each : found) {
    const patois_severity severity = each.severity == Severity::Error ? PATOIS_ERROR : PATOIS_WARNING;
    patois_diagnostic* made = remark(arena, severity, each.message, each.range);
    made->code = arena.text(each.codeText());

    std::vector<const patois_diagnostic*> notes;
    for (const Note& note : each.notes)
      notes.push_back(remark(arena, PATOIS_NOTE, note.message, note.range));
    arena.list(notes, made->notes, made->note_count);
    add(made);
  }

  if (hasErrors(found)) {
    status = PATOIS_ERRORS;
    dropProducts();
  }
}

void Result::fail(patois_status how, llvm::StringRef message) {
  status = how;
  dropProducts();
  add(remark(arena, PATOIS_ERROR, message, {}));
}

SharedResult failure(patois_status how, llvm::StringRef message) {
  const auto result = llvm::makeIntrusiveRefCnt<Result>();
  result->fail(how, message);
  return result;
}

SharedResult outOfMemoryOrCrash() {
  // Never destroyed: a host may compile while its statics are.
  static const auto& result = *new SharedResult(failure(PATOIS_FAILED, "the compiler ran out of memory, or crashed"));
  return result;
}

} // namespace patois::library
