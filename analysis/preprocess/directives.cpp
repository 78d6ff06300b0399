// Conditionals, `#include` and the small directives.
#include "analysis/base/same_file.h"
#include "analysis/preprocess/preprocessor.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

namespace patois::preprocess {
namespace {

using Text = llvm::StringRef;
constexpr Message<Text> withoutIf{15001, "this '#{0}' has no '#if'"};
constexpr Message<Text> afterElse{15002, "'#{0}' cannot follow '#else'"};
constexpr Message<> missingDirectiveName{15100, "expected a directive's name after '#'"};
constexpr Message<Text> unknownDirective{15101, "there is no directive '#{0}'"};
constexpr Message<Text, Text> missingOperand{15102, "'#{0}' needs {1}"};
constexpr Message<Text> extraTokens{15103, "unexpected text at the end of '#{0}'"};
constexpr Message<> badLine{15104, "'#line' needs a line number or 'default'"};
constexpr Message<Text> missingVersion{15206, "'#{0}' needs a version"};
constexpr Message<Text> unknownVersion{15207, "there is no language version '{0}'"};
constexpr Message<Text> unknownLanguage{15208, "'{0}' is no language or version that '#language' knows"};
constexpr Message<Text> includeNotFound{15300, "cannot find the file '{0}' to include"};
constexpr Message<Text> cyclicInclude{15302, "'{0}' includes itself without end; guard it with '#pragma once'"};
constexpr Message<Text> userError{15900, "#error: {0}"};
constexpr Message<Text> userWarning{15901, "#warning: {0}", Severity::Warning};
constexpr Message<> tooManyIncludes{90001, "this file includes too much: the limit is 200 levels and 32 MB"};

constexpr size_t mostIncludeLevels = 200;
constexpr size_t bytesPerToken = 4;
/// Charged to every inclusion, which keeps the number of files within `Token::file`.
constexpr size_t workPerInclude = 256;

std::string joinPath(llvm::StringRef folder, llvm::StringRef name) {
  llvm::SmallString<256> path(llvm::sys::path::is_absolute(name) ? "" : folder);
  llvm::sys::path::append(path, name);
  llvm::sys::path::remove_dots(path, true);
  return std::string(path);
}

} // namespace

Tokens Preprocessor::readLine() {
  Tokens line;
  while (!current().lexer.atLineEnd())
    line.push_back(current().lexer.next());
  return line;
}

void Preprocessor::expectNoMore(const Token& name, llvm::ArrayRef<Token> rest) {
  if (!rest.empty())
    report(rest.front(), extraTokens, name.text());
}

void Preprocessor::directive(const Token& hash) {
  if (current().lexer.atLineEnd())
    return;
  const Token name = current().lexer.next();
  if (conditionalDirective(hash, name) || !isActive())
    return;
  if (name.is("define")) {
    define(hash, name);
  } else if (name.is("undef")) {
    undefine(name);
  } else if (name.is("include")) {
    include(name);
  } else if (name.is("pragma")) {
    pragma(name);
  } else if (name.is("error") || name.is("warning")) {
    report(name, name.is("error") ? userError : userWarning, current().lexer.restOfLine().trim());
  } else if (name.is("line")) {
    lineDirective(name);
  } else if (name.is("language") || name.is("lang") || name.is("version")) {
    languageDirective(name);
  } else {
    if (!name.isWord())
      report(name, missingDirectiveName);
    else if (!name.is("extension"))
      report(name, unknownDirective, name.text());
    readLine();
  }
}

bool Preprocessor::conditionHolds(const Token& name) {
  Tokens line = readLine();
  if (name.is("if") || name.is("elif"))
    return evaluateCondition(*this, name, std::move(line));
  if (line.empty() || !line.front().isWord()) {
    report(name, missingOperand, name.text(), "a macro's name");
    return false;
  }
  expectNoMore(name, llvm::ArrayRef(line).drop_front());
  return isDefined(line.front()) == name.is("ifdef");
}

bool Preprocessor::conditionalDirective(const Token& hash, const Token& name) {
  const bool opens = name.is("if") || name.is("ifdef") || name.is("ifndef");
  if (!opens && !name.is("elif") && !name.is("else") && !name.is("endif"))
    return false;
  auto& conditionals = current().conditionals;
  if (opens)
    conditionals.push_back({.directive = name, .settled = !isActive()});
  if (conditionals.empty()) {
    report(name, withoutIf, name.text());
    readLine();
    return true;
  }
  const bool isVisible = conditionals.size() == 1 || conditionals.end()[-2].active;
  Conditional& conditional = conditionals.back();
  if (const auto from = std::exchange(conditional.inactiveFrom, std::nullopt))
    out.inactiveRanges.push_back({&sourceOf(hash), *from, hash.offset});
  if (conditional.sawElse && !name.is("endif"))
    report(name, afterElse, name.text());
  if (name.is("else") || name.is("endif")) {
    const Tokens rest = readLine();
    if (isVisible)
      expectNoMore(name, rest);
    conditional.sawElse = true;
    conditional.active = !conditional.settled;
  } else {
    conditional.active = !conditional.settled && conditionHolds(name);
    readLine();
  }
  conditional.settled |= conditional.active;
  if (name.is("endif"))
    conditionals.pop_back();
  else if (isVisible && !conditional.active)
    conditional.inactiveFrom = current().lexer.offset();
  return true;
}

void Preprocessor::include(const Token& name) {
  Tokens line = readLine();
  if (!line.empty() && line.front().isWord())
    line = expandAlone(std::move(line));
  const auto close = llvm::find_if(line, [](const Token& token) { return token.is('>'); });
  if (!line.empty() && line.front().kind == TokenKind::String && !line.front().unterminated) {
    expectNoMore(name, llvm::ArrayRef(line).drop_front());
    includeFile(line.front().text().drop_front().drop_back().str(), line.front());
  } else if (close != line.end() && line.front().is('<')) {
    std::string spelled;
    for (const Token& part : llvm::make_range(line.begin() + 1, close))
      spelled.append(part.followsSpace && !spelled.empty() ? " " : "").append(part.text());
    Token place = line.front();
    place.length = static_cast<uint32_t>(spelled.size() + 2);
    includeFile(spelled, place);
  } else {
    report(name, missingOperand, name.text(), "a file's name in quotes");
  }
}

void Preprocessor::includeFile(const std::string& spelled, const Token& place) {
  std::string name = spelled;
  std::ranges::replace(name, '\\', '/');
  std::vector<std::string> candidates{joinPath(llvm::sys::path::parent_path(out.files[current().index]->path()), name)};
  for (const std::string& folder : options.includeFolders)
    candidates.push_back(joinPath(folder, name));
  if (search && llvm::none_of(candidates, [&](const std::string& path) { return static_cast<bool>(files.read(path)); }))
    if (auto found = search(name, out.files[current().index]->path()))
      candidates.push_back(std::move(*found));
  for (const std::string& path : candidates) {
    auto file = files.read(path);
    out.probes.emplace_back(path, file ? file->get() : nullptr);
    if (!file)
      continue;
    out.inclusions.push_back({out.rangeOf(place), file->get()});
    if (llvm::any_of(includedOnce, [&](const SourceFile* once) { return areOneFile(*once, **file); }))
      return;
    // A guarded file may come round to itself once.
    if (llvm::count_if(openFiles, [&](const OpenFile& open) { return out.files[open.index] == *file; }) > 1)
      return report(place, cyclicInclude, spelled);
    work += workPerInclude + (*file)->text().size() / bytesPerToken;
    if (work > mostWork || openFiles.size() > mostIncludeLevels) {
      report(place, tooManyIncludes);
      exhausted = true;
    }
    return open(std::move(*file));
  }
  const size_t before = out.diagnostics.size();
  report(place, includeNotFound, spelled);
  if (out.diagnostics.size() > before)
    for (const std::string& path : candidates)
      out.diagnostics.back().notes.push_back({.message = "looked for " + path});
}

void Preprocessor::lineDirective(const Token& name) {
  const Tokens line = expandAlone(readLine());
  uint32_t number = 0;
  if (line.empty() || line.front().is("default")) {
    current().lineShift = 0;
    current().presumedPath = sourceOf(name).path();
  } else if (line.front().text().getAsInteger(10, number)) {
    report(line.front(), badLine);
  } else {
    current().lineShift = int64_t{number} - 1 - sourceOf(name).lineColumn(name.offset).line;
    if (line.size() > 1)
      current().presumedPath = line[1].text().trim('"').str();
  }
  out.lineMarks.push_back({&sourceOf(name), current().lexer.offset() + 1, current().lineShift, current().presumedPath});
}

void Preprocessor::languageDirective(const Token& name) {
  const Tokens line = expandAlone(readLine());
  const bool namesSlang = !line.empty() && line.front().text().equals_insensitive("slang");
  if (line.size() <= static_cast<size_t>(namesSlang))
    return report(name, missingVersion, name.text());
  const Token& version = line[namesSlang ? 1 : 0];
  if (name.is("version")) {
    constexpr unsigned glslVersions[] = {100, 110, 120, 130, 140, 150, 300, 310, 320,
                                         330, 400, 410, 420, 430, 440, 450, 460};
    unsigned number = 0;
    if (version.text().getAsInteger(10, number))
      report(name, missingVersion, name.text());
    else if (!llvm::is_contained(glslVersions, number))
      report(version, unknownVersion, version.text());
    else
      out.isGlsl = true;
  } else if (const auto known = parseLanguageVersion(version.text())) {
    out.languageVersion = known;
  } else {
    report(version, version.isWord() && !namesSlang ? unknownLanguage : unknownVersion, version.text());
  }
}

} // namespace patois::preprocess
