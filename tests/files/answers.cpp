#include "tests/files/answers.h"

#include "analysis/ir/print.h"
#include "analysis/lower/lower.h"
#include "tests/files/example.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace patois::files {
namespace {

using llvm::StringRef;
using Lines = std::vector<std::string>;

constexpr llvm::StringLiteral answerMark = "//~";

StringRef textOf(const FileRange& range) { return range.file ? range.file->text().slice(range.begin, range.end) : ""; }

std::string describe(const Diagnostic& diagnostic) {
  const std::string severity = diagnostic.severity == Severity::Error ? "error " : "warning ";
  const StringRef token = textOf(diagnostic.range).split('\n').first.rtrim();
  const std::string where = token.empty() ? "" : " at '" + token.str() + "'";
  return severity + diagnostic.codeText() + where + ": " + Example::withoutFolder(diagnostic.message);
}

/// A use of a name gives what it refers to, a declared name its declaration, and any other token its value's type.
std::string typeAt(Example& example, uint32_t line, StringRef token) {
  sema::Program& program = example.program();
  const auto isHere = [&](Place place) {
    const FileRange range = program.rangeOf(place);
    return example.lineOf(range) == line && textOf(range) == token;
  };

  std::string use, declaration, value;
  const auto searchUses = [&](const sema::Findings& findings) {
    for (const sema::Reference& reference : findings.references)
      if (isHere(reference.place)) {
        const DeclId decl = program[reference.target].decl;
        const bool isType = decl && program[decl].isType() && reference.type;
        use = isType ? program.print(reference.type) : program.printDeclaration(reference.target);
      }
  };
  const auto searchDeclarations = [&](llvm::ArrayRef<DeclId> decls) {
    for (const DeclId decl : decls)
      if (isHere(program[decl].place))
        declaration = program.printDeclaration(program.selfTerm(decl));
  };

  const sema::Module module = program.module(example.module());
  searchDeclarations(module.declarations);
  for (const UnitId unit : module.units)
    searchUses(program.checkDeclarations(unit));

  for (const DeclId definition : program.definitionsOf(example.module())) {
    const sema::Body* body = program.bodyOf(definition);
    if (!body)
      continue;

    searchUses(body->findings);
    searchDeclarations(body->locals);
    for (uint32_t i = 0; i < body->exprs.size() && value.empty(); ++i)
      if (const sema::Expr& expr = (*body)[sema::ExprId(i)]; isHere(expr.place))
        value = program.print(expr.type);
  }

  const std::string& answer = !declaration.empty() ? declaration : !use.empty() ? use : value;
  EXPECT_FALSE(answer.empty()) << "nothing in its line is spelled '" << token.str() << "'";
  return answer;
}

/// The printer knows a term only by its number, which depends on what else was checked.
std::string spellTerms(sema::Program& program, StringRef text) {
  static const llvm::Regex numbered("term([0-9]+)");
  std::string spelled;
  for (llvm::SmallVector<StringRef, 2> match; numbered.match(text, &match);) {
    const auto index = static_cast<uint32_t>(std::stoul(match[1].str()));
    spelled += std::string(text.begin(), match[0].begin()) + program.print(TermId(index));
    text = text.drop_front(match[0].end() - text.begin());
  }
  return spelled + text.str();
}

Lines irOf(Example& example, StringRef name) {
  sema::Program& program = example.program();
  Lines lines;
  for (const TermId function : program.resolveName(example.module(), name)) {
    const sema::Body* body = program.bodyOf(program[function].decl);
    if (!body || body->hasErrors)
      continue;

    ir::Module module;
    const ir::Function lowered = lower::lowerBody(program, *body, module.types);
    const std::string text = spellTerms(program, ir::print(module, lowered));
    for (const StringRef line : llvm::split(StringRef(text).rtrim(), '\n'))
      lines.push_back(line.str());
  }
  EXPECT_FALSE(lines.empty()) << "no function '" << name.str() << "' has a body without errors";
  return lines;
}

Lines answersFor(Example& example, uint32_t number, StringRef line) {
  Lines answers;
  for (const std::string& token : wordsAfter(line, "type"))
    answers.push_back(token + ": " + typeAt(example, number, token));
  for (const std::string& function : wordsAfter(line, "ir"))
    llvm::append_range(answers, irOf(example, function));
  return answers;
}

} // namespace

std::string withAnswers(StringRef text, StringRef name) {
  std::vector<StringRef> lines;
  for (const StringRef line : llvm::split(text.rtrim(), '\n'))
    if (!line.ltrim().starts_with(answerMark))
      lines.push_back(line);
  Example example(llvm::join(lines, "\n"), name);

  // What has no place, or lies past the end, follows the last line.
  std::vector<Lines> diagnosed(lines.size());
  for (const Diagnostic& diagnostic : example.diagnostics()) {
    const size_t line = example.lineOf(diagnostic.range);
    const bool isPlaced = line >= 1 && line <= lines.size();
    (isPlaced ? diagnosed[line - 1] : diagnosed.back()).push_back(describe(diagnostic));
  }

  std::string answered;
  for (const auto [index, line] : llvm::enumerate(lines)) {
    Lines answers = diagnosed[index];
    llvm::append_range(answers, answersFor(example, static_cast<uint32_t>(index + 1), line));

    const std::string prefix = line.take_while(llvm::isSpace).str() + answerMark.str() + " ";
    answered += line.str() + "\n";
    for (const std::string& answer : answers)
      for (const StringRef part : llvm::split(answer, '\n'))
        answered += prefix + part.str() + "\n";
  }
  return answered;
}

} // namespace patois::files
