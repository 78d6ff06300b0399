// The preprocessor's main loop, and the stack of files that it reads.
#include "analysis/preprocess/preprocessor.h"

#include "analysis/base/module_file.h"

#include <llvm/ADT/StringExtras.h>

#include <mutex>

namespace patois::preprocess {
namespace {

using Text = llvm::StringRef;
constexpr Message<Text> illegalCharacter{10000, "the character {0} cannot appear in Slang code"};
constexpr Message<> literalAtEnd{10004, "the file ends inside this literal"};
constexpr Message<> literalAtLineEnd{10005, "this literal has no closing quote on its line"};
constexpr Message<> continuationAtEnd{10011, "the file ends with a line continuation"};
constexpr Message<> unclosedComment{10011, "the file ends inside a comment; close it with '*/'"};
constexpr Message<Text> unclosedConditional{15000, "this '#{0}' has no '#endif' in its file"};
constexpr Message<> pushWithoutPop{15612, "this '#pragma warning(push)' is never popped", Severity::Warning};

constexpr size_t mostDiagnostics = 200;

std::shared_ptr<const SourceFile> predefinedMacros(const LanguageOptions& options, llvm::StringRef path) {
  const bool isHlsl = path.ends_with(".hlsl") || path.ends_with(".fx");
  std::map<std::string, std::string> values{{"__SLANG_COMPILER__", "1"},
                                            {"__HLSL_VERSION", "2018"},
                                            {"__HLSL__", isHlsl ? "1" : "0"},
                                            {"__SLANG__", isHlsl ? "0" : "1"}};
  // A compiled module has had its own.
  if (!isModuleFile(path))
    for (const auto& [name, value] : options.defines)
      values[name] = value;
  std::string text;
  for (const auto& [name, value] : values)
    text.append("#define ").append(name).append(" ").append(value).append("\n");
  // Diagnostics point into it, and may outlive their unit, as they may for a file on disk.
  static std::mutex mutex;
  static llvm::StringMap<std::shared_ptr<const SourceFile>> made;
  const std::scoped_lock lock(mutex);
  auto& file = made[text];
  if (!file)
    file = std::make_shared<SourceFile>("<defines>", text);
  return file;
}

} // namespace

Expanded expand(std::shared_ptr<const SourceFile> file, const LanguageOptions& options, FileSystem& files,
                const FileSearch& search) {
  return Preprocessor(options, files, search).run(std::move(file));
}

Expanded Preprocessor::run(std::shared_ptr<const SourceFile> file) {
  const auto size = static_cast<uint32_t>(file->text().size());
  out.tokens.reserve(size / 6);
  auto defines = predefinedMacros(options, file->path());
  open(std::move(file));
  open(std::move(defines));
  for (Token token = next(); !token.isEnd(); token = next())
    emit(token);
  // What a runaway macro had produced would only be slow to parse.
  while (exhausted && !out.tokens.empty() && out.tokens.back().expansion)
    out.tokens.pop_back();
  for (const auto& [push, rules] : warningPushes)
    report(push, pushWithoutPop);
  out.tokens.push_back({.offset = size, .startsLine = true});
  return std::move(out);
}

void Preprocessor::addDiagnostic(const Token& token, uint32_t code, Severity severity, std::string message) {
  if (exhausted || out.diagnostics.size() >= mostDiagnostics)
    return;
  const FileRange range = out.rangeOf(token);
  if (severity == Severity::Warning) {
    const auto level = out.warningLevel(code, static_cast<uint32_t>(out.tokens.size()), range);
    if (!level)
      return;
    severity = *level;
  }
  out.diagnostics.push_back({.code = code, .severity = severity, .range = range, .message = std::move(message)});
  out.traceMacros(out.diagnostics.back(), token);
}

void Preprocessor::emit(const Token& token) {
  const auto endsFile = [&] { return token.offset + token.length >= sourceOf(token).text().size(); };
  if (token.kind == TokenKind::Illegal) {
    if (token.is('\\') && endsFile())
      report(token, continuationAtEnd);
    else
      report(token, illegalCharacter,
             llvm::isPrint(*token.data) ? "'" + token.text().str() + "'" : "0x" + llvm::toHex(token.text()));
    return;
  }
  if (token.unterminated)
    report(token, endsFile() ? literalAtEnd : literalAtLineEnd);
  out.tokens.push_back(token);
}

void Preprocessor::open(std::shared_ptr<const SourceFile> file) {
  const auto index = static_cast<uint16_t>(llvm::find(out.files, file) - out.files.begin());
  openFiles.push_back({.lexer = Lexer(file->text(), out.storage, index), .index = index, .presumedPath = file->path()});
  if (index == out.files.size())
    out.files.push_back(std::move(file));
}

void Preprocessor::closeFile() {
  const OpenFile& file = current();
  const uint32_t end = file.lexer.offset();
  for (const Conditional& conditional : file.conditionals) {
    report(conditional.directive, unclosedConditional, conditional.directive.text());
    if (conditional.inactiveFrom)
      out.inactiveRanges.push_back({out.files[file.index].get(), *conditional.inactiveFrom, end});
  }
  if (file.lexer.endedInComment())
    report({.offset = end, .file = file.index}, unclosedComment);
  if (const auto offset = file.lexer.danglingContinuation())
    report({.offset = *offset, .file = file.index}, continuationAtEnd);
  openFiles.pop_back();
}

bool Preprocessor::isActive() const {
  const auto& conditionals = openFiles.back().conditionals;
  return conditionals.empty() || conditionals.back().active;
}

Token Preprocessor::nextFromFile() {
  while (!openFiles.empty() && !exhausted) {
    const Token token = current().lexer.next();
    if (token.isEnd())
      closeFile();
    else if (token.startsLine && token.is('#'))
      directive(token);
    else if (isActive())
      return token;
  }
  return {};
}

Token Preprocessor::nextUnexpanded() {
  while (!pending.empty() && !exhausted) {
    Pending& top = pending.back();
    if (top.next < top.tokens.size())
      return top.tokens[top.next++];
    if (top.isolated)
      return {};
    if (top.macro)
      busy.erase(top.macro);
    pending.pop_back();
  }
  return nextFromFile();
}

} // namespace patois::preprocess
