#include "compiler/driver/modules.h"

#include "analysis/base/module_file.h"
#include "analysis/syntax/parsed_unit.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

namespace patois::driver {

using preprocess::Token;
using preprocess::WarningRule;

namespace {

constexpr llvm::StringLiteral switchesLabel = "// switches:";

/// Those that change what a module's code means. One program has one set of them.
std::string switchesOf(const LanguageOptions& options) {
  std::string text;
  for (const auto& [isSet, name] : {std::pair{options.allowGlsl, " -allow-glsl"},
                                    {options.unscopedEnums, " -unscoped-enum"},
                                    {options.zeroInitialize, " -zero-initialize"},
                                    {!options.shortCircuits, " -disable-short-circuit"},
                                    {options.msvcBitFields, " -msvc-style-bitfield-packing"}})
    text += isSet ? name : "";
  return text.empty() ? " none" : text;
}

const char* nameOf(LanguageVersion version) {
  switch (version) {
  case LanguageVersion::Legacy: return "legacy";
  case LanguageVersion::V2025: return "2025";
  case LanguageVersion::V2026: return "2026";
  case LanguageVersion::Next: break;
  }
  return "next";
}

/// For each token: whether it is part of an `__include` or an `implementing`, which one file has no use for.
std::vector<bool> linksOf(const syntax::ParsedUnit& unit) {
  std::vector<bool> isLink(unit.text().tokens.size());
  const syntax::Tree& tree = unit.tree(0);
  for (const NodeId id : tree.list(tree.root, syntax::Body))
    if (const syntax::Node& node = tree[id];
        node.kind == syntax::Kind::Include || node.kind == syntax::Kind::Implementing)
      for (uint32_t position = node.span.begin; position < node.span.end; ++position)
        isLink[unit.tokenIndex(0, position)] = true;
  return isLink;
}

/// Prints tokens on the lines that they had, and says with `#line` where those were.
class UnitPrinter {
public:
  UnitPrinter(const syntax::ParsedUnit& unit, llvm::raw_ostream& out) : unit(unit), text(unit.text()), out(out) {}

  void print() {
    out << "\n#pragma warning(push)";
    const std::vector<bool> isLink = linksOf(unit);
    llvm::ArrayRef<WarningRule> rules = text.warningRules;
    for (const auto [index, token] : llvm::enumerate(llvm::ArrayRef(text.tokens).drop_back())) {
      for (; !rules.empty() && rules.front().firstToken <= index; rules = rules.drop_front())
        printRule(rules.front());
      if (!isLink[index])
        printToken(token);
    }
    out << "\n#pragma warning(pop)\n";
  }

private:
  void printRule(const WarningRule& rule) {
    const char* level = rule.level == WarningRule::Level::Off     ? "disable"
                        : rule.level == WarningRule::Level::Error ? "error"
                                                                  : "default";
    out << "\n#pragma warning(" << level << ": " << rule.code << ")";
    file = nullptr;
  }

  void printToken(const Token& token) {
    if (token.startsLine || !file)
      startLine(text.rangeOf(token));
    else if (token.followsSpace || wouldJoin(token))
      out << ' ';
    out << token.text();
    line += token.text().count('\n');
    previous = &token;
  }

  /// Macros can put two tokens side by side that would be read as one.
  bool wouldJoin(const Token& token) const {
    const auto isPunctuation = [](const Token& each) { return each.kind == preprocess::TokenKind::Punctuation; };
    const bool wereAdjacent = previous->data + previous->length == token.data;
    return !wereAdjacent && isPunctuation(*previous) == isPunctuation(token);
  }

  /// Only the file's name is kept, so that the folder of the build does not matter.
  void startLine(FileRange range) {
    constexpr uint32_t mostBlankLines = 4;
    const LineColumn at = range.file->lineColumn(range.begin);
    if (range.file == file && at.line > line && at.line <= line + mostBlankLines)
      out << std::string(at.line - line, '\n');
    else
      out << "\n#line " << at.line << " \"" << llvm::sys::path::filename(range.file->path()) << "\"\n";
    out.indent(at.column - 1);
    file = range.file;
    line = at.line;
  }

  const syntax::ParsedUnit& unit;
  const preprocess::Expanded& text;
  llvm::raw_ostream& out;
  /// Where the last token stood. No file when the next must start a line.
  const SourceFile* file = nullptr;
  uint32_t line = 0;
  const Token* previous = nullptr;
};

} // namespace

std::string printModule(const pipeline::Compilation& compilation) {
  const sema::Program& program = compilation.program;
  const sema::Module module = program.module(compilation.module);
  std::string text;
  llvm::raw_string_ostream out(text);
  out << moduleHeader << "\n" << switchesLabel << switchesOf(program.options()) << "\n";
  out << "#language slang " << nameOf(module.version);
  if (llvm::any_of(module.units, [&](UnitId id) { return program.unit(id).isGlsl(); }))
    out << "\n#version 460";

  for (const UnitId id : module.units)
    UnitPrinter(static_cast<const syntax::ParsedUnit&>(program.unit(id)), out).print();
  return text;
}

llvm::Error checkModules(const sema::Program& program) {
  const std::string own = switchesOf(program.options());
  for (uint32_t i = 0; i < program.unitCount(); ++i) {
    const SourceFile& file = program.unit(UnitId(i)).file();
    if (!isModuleFile(file.path()))
      continue;
    llvm::StringRef theirs = file.lineCount() > 1 ? file.lineText(2) : "";
    theirs.consume_front(switchesLabel);
    if (theirs != own)
      return llvm::createStringError("'" + file.path() + "' was compiled with other language switches (" +
                                     theirs.trim() + ") than this program has (" + own.substr(1) +
                                     "): give both the same");
  }
  return llvm::Error::success();
}

} // namespace patois::driver
