// `#pragma once` and `#pragma warning`.
#include "analysis/preprocess/preprocessor.h"

namespace patois::preprocess {
namespace {

using Text = llvm::StringRef;
constexpr Message<> missingPragmaName{15600, "expected a name after '#pragma'"};
constexpr Message<Text> unknownPragma{15601, "the unknown '#pragma {0}' is ignored", Severity::Warning};
constexpr Message<> popWithoutPush{15611, "this '#pragma warning(pop)' has no push", Severity::Warning};
constexpr Message<Text> unknownSpecifier{
    15613, "'{0}' is none of 'disable', 'error', 'default', 'once', 'suppress', 'push' and 'pop'", Severity::Warning};
constexpr Message<> nothingToSuppress{15614, "no line follows this 'suppress'", Severity::Warning};
constexpr Message<> malformedWarning{15102, "write this as '#pragma warning(disable: 30081 41000)'"};

} // namespace

void Preprocessor::pragma(const Token& name) {
  const Tokens line = readLine();
  if (line.empty() || !line.front().isWord())
    report(name, missingPragmaName);
  else if (line.front().is("once"))
    includedOnce.push_back(&sourceOf(name));
  else if (line.front().is("warning"))
    pragmaWarning(line.front(), expandAlone(Tokens(line.begin() + 1, line.end())));
  else
    report(line.front(), unknownPragma, line.front().text());
}

void Preprocessor::popWarnings(const Token& name) {
  if (warningPushes.empty())
    return report(name, popWithoutPush);
  const size_t kept = warningPushes.back().second;
  warningPushes.pop_back();
  std::map<uint32_t, WarningRule::Level> restored;
  for (const WarningRule& rule : llvm::drop_begin(out.warningRules, kept))
    restored[rule.code] = WarningRule::Level::Default;
  for (const WarningRule& rule : llvm::ArrayRef(out.warningRules).take_front(kept))
    if (restored.contains(rule.code))
      restored[rule.code] = rule.level;
  for (const auto& [code, level] : restored)
    out.warningRules.push_back({static_cast<uint32_t>(out.tokens.size()), code, level});
}

void Preprocessor::pragmaWarning(const Token& name, llvm::ArrayRef<Token> line) {
  if (line.size() < 3 || !line.front().is('(') || !line.back().is(')'))
    return report(name, malformedWarning);
  if (line[1].is("push")) {
    warningPushes.emplace_back(line[1], out.warningRules.size());
    return;
  }
  if (line[1].is("pop"))
    return popWarnings(line[1]);
  llvm::StringRef specifier;
  for (const Token& token : line.drop_front().drop_back()) {
    uint32_t code = 0;
    if (token.isWord()) {
      specifier = token.text();
      if (!llvm::is_contained({"disable", "error", "default", "once", "suppress"}, specifier))
        return report(token, unknownSpecifier, specifier);
    } else if (token.kind == TokenKind::Punctuation) {
      continue;
    } else if (specifier.empty() || token.text().getAsInteger(10, code)) {
      return report(token, malformedWarning);
    } else if (specifier == "suppress") {
      const SourceFile& file = sourceOf(name);
      if (current().lexer.offset() + 1 >= file.text().size())
        return report(token, nothingToSuppress);
      out.suppressedLines.push_back({code, &file, file.lineColumn(current().lexer.offset()).line + 1});
    } else {
      using enum WarningRule::Level;
      const auto level = specifier == "disable" ? Off : specifier == "error" ? Error : Default;
      out.warningRules.push_back({static_cast<uint32_t>(out.tokens.size()), code, level});
    }
  }
}

} // namespace patois::preprocess
