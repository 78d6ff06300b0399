#include "analysis/preprocess/expanded.h"

#include "analysis/preprocess/lexer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/ADT/Twine.h>

namespace patois::preprocess {

FileRange Expanded::spellingOf(const Token& token) const {
  const SourceFile* file = files[token.file].get();
  const auto size = static_cast<uint32_t>(file->text().size());
  return {file, token.offset, std::min(size, token.offset + (token.invented ? 0 : token.length))};
}

FileRange Expanded::rangeOf(const Token& token) const {
  if (!token.expansion)
    return spellingOf(token);
  const Expansion* use = &expansions[token.expansion.index];
  while (use->name.expansion)
    use = &expansions[use->name.expansion.index];
  return {files[use->name.file].get(), use->name.offset, use->end};
}

std::vector<Note> Expanded::expansionNotes(const Token& token) const {
  constexpr size_t mostNotes = 8;
  std::vector<Note> notes;
  for (const Token* inner = &token; inner->expansion;) {
    const Expansion& use = expansions[inner->expansion.index];
    notes.push_back({.range = spellingOf(*inner), .message = ("in the macro '" + use.name.text() + "'").str()});
    inner = &use.name;
  }
  std::ranges::reverse(notes);
  if (notes.size() > mostNotes)
    notes.erase(notes.begin() + mostNotes - 1, notes.end() - 1);
  return notes;
}

void Expanded::traceMacros(Diagnostic& diagnostic, const Token& token) const {
  if (token.expansion && token.file == 0)
    diagnostic.notes = {{.range = std::exchange(diagnostic.range, spellingOf(token)), .message = "expanded from here"}};
  else
    diagnostic.notes = expansionNotes(token);
}

std::optional<Severity> Expanded::warningLevel(uint32_t code, uint32_t index, FileRange range) const {
  for (const SuppressedLine& line : suppressedLines)
    if (line.code == code && line.file == range.file && line.line == range.file->lineColumn(range.begin).line)
      return std::nullopt;
  for (const WarningRule& rule : llvm::reverse(warningRules)) {
    if (rule.code != code || rule.firstToken > index)
      continue;
    if (rule.level == WarningRule::Level::Off)
      return std::nullopt;
    return rule.level == WarningRule::Level::Error ? Severity::Error : Severity::Warning;
  }
  return Severity::Warning;
}

std::optional<LanguageVersion> parseLanguageVersion(llvm::StringRef text) {
  return llvm::StringSwitch<std::optional<LanguageVersion>>(text)
      .Cases("legacy", "default", "2018", LanguageVersion::Legacy)
      .Cases("2025", "202a", LanguageVersion::V2025)
      .Cases("2026", "202b", "latest", LanguageVersion::V2026)
      .Cases("202c", "next", LanguageVersion::Next)
      .Default(std::nullopt);
}

Expanded tokenize(std::shared_ptr<const SourceFile> file, uint32_t begin, uint32_t end) {
  Expanded result;
  Lexer lexer(file->text().take_front(end), result.storage, 0, begin);
  result.files.push_back(std::move(file));
  do
    result.tokens.push_back(lexer.next());
  while (!result.tokens.back().isEnd());
  return result;
}

} // namespace patois::preprocess
