#include "analysis/ide/written.h"

#include "analysis/preprocess/lexer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>

namespace patois::ide {
namespace {

using Tokens = llvm::ArrayRef<Token>;

bool isNamed(Tokens directive, llvm::StringRef name) { return directive.size() > 1 && directive[1].is(name); }

/// What a branch tests, in a form that `#ifdef A`, `#ifndef A` and `#if defined(A)` share.
struct Condition {
  std::string subject;
  bool isNegated = false;
};

Condition conditionOf(Tokens directive) {
  Condition condition{.isNegated = isNamed(directive, "ifndef")};
  Tokens rest = directive.drop_front(2);
  const auto isFiller = [](const Token& token) { return token.is('(') || token.is(')') || token.is("defined"); };
  if (rest.size() - llvm::count_if(rest, isFiller) == 2 && rest.front().is('!')) {
    condition.isNegated = true;
    rest = rest.drop_front();
  }
  for (const Token& token : rest)
    if (!isFiller(token))
      condition.subject += token.text().str() + " ";
  return condition;
}

/// An `#if 0` has nothing to do with any other.
bool isConstant(const Condition& condition) { return condition.subject == "0 " || condition.subject == "1 "; }

void setCondition(std::string& text, Tokens directive, bool holds) {
  const uint32_t begin = directive[1].offset;
  std::fill(text.begin() + begin, text.begin() + directive.back().offset + directive.back().length, ' ');
  const std::string words = std::string(isNamed(directive, "elif") ? "elif " : "if ") + (holds ? "1" : "0");
  text.replace(begin, words.size(), words);
}

} // namespace

WrittenText::WrittenText(const SourceFile& file) : file(file) {
  preprocess::Lexer lexer(file.text(), storage);
  for (Token token = lexer.next(); !token.isEnd(); token = lexer.next())
    tokens.push_back(token);
}

Tokens WrittenText::directiveAround(const Token& token) const {
  const Token* first = &token;
  while (first != tokens.data() && !first->startsLine)
    --first;
  if (!first->is('#'))
    return {};
  return {first,
          std::find_if(&token + 1, tokens.data() + tokens.size(), [](const Token& next) { return next.startsLine; })};
}

const Token* WrittenText::wordAt(uint32_t offset) const {
  for (auto at =
           llvm::partition_point(tokens, [&](const Token& token) { return token.offset + token.length < offset; });
       at != tokens.end() && at->offset <= offset; ++at)
    if (at->isWord())
      return &*at;
  return nullptr;
}

const Token* WrittenText::macroParameterFor(const Token& word) const {
  const Tokens directive = directiveAround(word);
  if (!isNamed(directive, "define") || directive.size() < 4 || !directive[3].is('(') || directive[3].followsSpace ||
      &word < &directive[3])
    return nullptr;
  for (const Token& parameter : directive.drop_front(4).take_until([](const Token& token) { return token.is(')'); }))
    if (parameter.is(word.text()))
      return &parameter;
  return nullptr;
}

std::vector<const Token*> WrittenText::mentionsOf(llvm::StringRef name) const {
  std::vector<const Token*> mentions;
  for (const Token& token : tokens) {
    if (!token.is(name) || macroParameterFor(token))
      continue;
    const Tokens directive = directiveAround(token);
    const bool isText = isNamed(directive, "error") || isNamed(directive, "warning") || isNamed(directive, "pragma") ||
                        (isNamed(directive, "include") && directive.size() > 3);
    if (directive.empty() || (!isText && &token != &directive[1]))
      mentions.push_back(&token);
  }
  return mentions;
}

std::string WrittenText::activating(uint32_t offset) const {
  std::vector<Tokens> tests;
  // For each conditional that is open at the offset, its branches so far.
  std::vector<std::vector<Tokens>> open;
  for (const Token& token : tokens) {
    const Tokens directive = token.startsLine && token.is('#') ? directiveAround(token) : Tokens();
    const bool opens = directive.size() > 2 && directive[1].text().starts_with("if");
    const bool isElif = directive.size() > 2 && isNamed(directive, "elif");
    if (opens || isElif)
      tests.push_back(directive);
    if (token.offset >= offset)
      continue;
    if (opens)
      open.push_back({directive});
    else if (!open.empty() && (isElif || isNamed(directive, "else")))
      open.back().push_back(directive);
    else if (!open.empty() && isNamed(directive, "endif"))
      open.pop_back();
  }

  std::string text = file.text().str();
  llvm::StringMap<bool> truths;
  for (const std::vector<Tokens>& branches : open)
    for (const Tokens& branch : branches)
      if (const Condition condition = conditionOf(branch); !isNamed(branch, "else") && !isConstant(condition))
        truths[condition.subject] = (&branch == &branches.back()) != condition.isNegated;
  for (const Tokens test : tests)
    if (const Condition condition = conditionOf(test); truths.contains(condition.subject))
      setCondition(text, test, truths[condition.subject] != condition.isNegated);
  for (const std::vector<Tokens>& branches : open)
    for (const Tokens& branch : branches)
      if (!isNamed(branch, "else"))
        setCondition(text, branch, &branch == &branches.back());
  return text;
}

} // namespace patois::ide
