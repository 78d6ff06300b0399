// What may be typed at the cursor. Directives, modules, attributes and semantics are told from the text; the rest is
// the checker's answer.
#include "analysis/ide/features.h"
#include "analysis/ide/imports.h"
#include "analysis/ide/relations.h"
#include "analysis/ide/scope.h"
#include "analysis/ide/words.h"
#include "analysis/language/semantics.h"
#include "analysis/stdlib/library.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace patois::ide {
namespace {

using Text = llvm::StringRef;

enum Rank : uint8_t { Local, Member, Global, Keyword, Library, Unimported, RankCount };

/// Signatures and comments cost time, so only this many items get them.
constexpr size_t mostDescribed = 200;
constexpr size_t lettersBeforeImports = 2;

class Completer {
public:
  Completer(const SourceFile& file, uint32_t offset, Workspace& workspace)
      : file(file), workspace(workspace), word(wordAt(file, offset)), typed(file.text().slice(word.begin, offset)),
        line(file.text().slice(file.lineStart(file.lineColumn(offset).line), offset).ltrim()) {
    list.range = {&file, word.begin, offset};
  }

  CompletionList run(const View& view) {
    if (line.starts_with("#"))
      directive(view);
    else if (!isInCommentOrLiteral(view))
      code(view);
    return std::move(list);
  }

private:
  Completion* add(Text label, Category category, unsigned rank, std::string detail = "") {
    const bool isHidden = label.starts_with("__") && !typed.starts_with("_");
    if (label.empty() || isHidden || label == sema::completionPlaceholder || !seen.insert(label).second)
      return nullptr;
    const unsigned fit = fuzzyScore(typed, label).value_or(RankCount);
    return &list.items.emplace_back(
        Completion{label.str(), category, std::move(detail), "", (fit > 2 ? RankCount : 0) + rank});
  }

  void addAll(llvm::ArrayRef<llvm::StringLiteral> words, Category category, unsigned rank) {
    for (const Text each : words)
      add(each, category, rank);
  }

  void addMacros(const View& view) {
    for (const preprocess::Macro& macro : view.expanded().macros)
      add(macro.name.text(), Category::Macro, Global);
  }

  /// What is typed may have dots and slashes, and is replaced whole.
  void replaceLast(size_t length) {
    list.range.begin = list.range.end - static_cast<uint32_t>(length);
    typed = textOf(list.range);
  }

  void paths(const View& view) {
    replaceLast(line.size() - line.find_last_of("\"<") - 1);
    std::vector<std::string> folders = view.program.options().includeFolders;
    folders.push_back(llvm::sys::path::parent_path(file.path()).str());
    for (const std::string& path : workspace.filesNear(file))
      for (const std::string& folder : folders)
        if (Text rest = path;
            path != file.path() && rest.consume_front(folder) && llvm::sys::path::is_separator(rest.front()))
          add(llvm::sys::path::convert_to_slash(rest.drop_front()), Category::File, Global);
  }

  void directive(const View& view) {
    const Text rest = line.drop_front().ltrim();
    if (rest == typed)
      addAll(directiveNames, Category::Keyword, Keyword);
    else if (rest.starts_with("include") && rest.find_first_of("\"<") != Text::npos)
      paths(view);
    else if (!rest.starts_with("include"))
      addMacros(view);
  }

  bool isModuleLine() const {
    Text rest = line;
    rest.consume_front("__exported ");
    return (rest.consume_front("import ") || rest.consume_front("__include ") || rest.consume_front("implementing ")) &&
           !rest.contains(';');
  }

  bool isInCommentOrLiteral(const View& view) const {
    const auto index = view.tokenBefore(list.range.end);
    const Token* last = index ? &view.expanded().tokens[*index] : nullptr;
    const uint32_t end = last ? view.expanded().spellingOf(*last).end : 0;
    if (last && !last->isWord() && last->kind != preprocess::TokenKind::Punctuation &&
        (end >= list.range.end || last->unterminated))
      return !isModuleLine();
    const Text gap = file.text().slice(end, list.range.end);
    const size_t opening = gap.rfind("/*");
    return gap.take_back(line.size()).contains("//") ||
           (opening != Text::npos && !gap.drop_front(opening).contains("*/"));
  }

  void code(const View& view) {
    if (isModuleLine() && line.contains('"'))
      return paths(view);
    if (isModuleLine()) {
      replaceLast(line.size() - line.rfind(' ') - 1);
      for (const std::string& path : workspace.filesNear(file))
        if (path.ends_with(".slang") && path != file.path())
          add(moduleNameOf(view, path), Category::Module, Global);
      return;
    }
    const auto previous = view.tokenBefore(word.begin);
    const llvm::ArrayRef<Token> before =
        llvm::ArrayRef(view.expanded().tokens).take_front(previous ? *previous + 1 : 0);
    if (const auto prefix = attributePrefix(before))
      return attributes(view, *prefix);
    const bool isInBody = previous && view.parsed().treePosition(*previous + 1).first > 0;
    if (!isInBody && startsSemantic(before)) {
      for (const SystemValueInfo& value : allSystemValues())
        add(value.semantic.str(), Category::Constant, Global);
      return;
    }
    const bool isQualified =
        !before.empty() && (before.back().is('.') || before.back().is("::") || before.back().is("->"));
    if (!isQualified) {
      addMacros(view);
      addAll(commonKeywords, Category::Keyword, Keyword);
      addAll(isInBody ? llvm::ArrayRef(statementKeywords) : llvm::ArrayRef(declarationKeywords), Category::Keyword,
             Keyword);
      if (!isInBody)
        addModifiers();
    }
    // The edited view is of another text, so what needs this one comes first.
    const auto importable =
        isQualified || typed.size() < lettersBeforeImports
            ? std::vector<ImportableName>()
            : importableNames(
                  view, workspace.index(false), [&](Text name) { return name.starts_with_insensitive(typed); });
    list.isIncomplete = !isQualified && typed.size() < lettersBeforeImports;
    visitScope(word, workspace, [&](const View& edited, const sema::Completions& found) { names(edited, found); });
    for (const ImportableName& name : importable)
      if (Completion* item = add(name.symbol->name, name.symbol->category, Unimported, "import " + name.module))
        item->import = name.import;
  }

  /// `panel_` after `[panel::`, empty after a `[` that starts attributes, and nothing elsewhere.
  static std::optional<std::string> attributePrefix(llvm::ArrayRef<Token> before) {
    std::string prefix;
    for (; before.size() >= 2 && before.back().is("::"); before = before.drop_back(2))
      prefix.insert(0, before.end()[-2].text().str() + "_");
    if (before.empty() || !before.back().is('['))
      return std::nullopt;
    const bool startsLine = before.back().startsLine;
    before = before.drop_back();
    // `a[i][` indexes, and `[a][` does not.
    if (!startsLine && !before.empty() && before.back().is(']')) {
      const auto open = llvm::find_if(llvm::reverse(before), [](const Token& token) { return token.is('['); });
      return attributePrefix(before.take_front(before.rend() - open)) ? std::optional(prefix) : std::nullopt;
    }
    const bool opens =
        startsLine || before.empty() || llvm::is_contained({";", "{", "}", "(", ",", "["}, before.back().text());
    return opens ? std::optional(prefix) : std::nullopt;
  }

  /// After `Type name :` or `) :`, but not after `struct S :`, `let x :` or `<T :`.
  static bool startsSemantic(llvm::ArrayRef<Token> before) {
    if (before.size() < 3 || !before.back().is(':'))
      return false;
    const Token& type = before.end()[-3];
    const bool isType = type.is('>') || (type.isWord() && !llvm::is_contained(declarationKeywords, type.text()) &&
                                         !llvm::is_contained(commonKeywords, type.text()));
    return before.end()[-2].is(')') || before.end()[-2].is(']') || isType;
  }

  void attributes(const View& view, Text prefix) {
    const auto offer = [&](Text name, unsigned rank) {
      if (!name.consume_front(prefix))
        return;
      const bool isVulkan = name.consume_front("vk_");
      add(isVulkan ? "vk::" + name.str() : name.str(), Category::Attribute, rank);
    };
    std::vector<ModuleId> modules = view.program.module(view.module).imports;
    modules.push_back(view.module);
    for (const ModuleId module : modules)
      for (const DeclId decl : view.program.module(module).declarations)
        if (Text name = view.program[decl].name.text();
            name.consume_back("Attribute") && view.program.attributeOf(decl, Attr::AttributeUsage))
          offer(name, Global);
    for (Text key : stdlib::names())
      if (key.consume_front(stdlib::attributeKey))
        offer(key, Library);
  }

  /// Those that are no keywords, and so are not offered as such.
  void addModifiers() {
    for (const AttributeInfo& row : allAttributes())
      for (const auto& [form, word] : row.spellings())
        if (form == AttributeForm::Modifier && !word.starts_with("__") &&
            !llvm::is_contained(declarationKeywords, word) && !llvm::is_contained(commonKeywords, word))
          add(word.str(), Category::Keyword, Keyword);
  }

  static size_t sizeOf(const Term& count) {
    return count.kind == TermKind::Integer ? std::clamp<int64_t>(count.value, 1, 4) : 4;
  }

  /// `_m00` counts from zero and `_11` from one, and up to four may be joined.
  void matrixElements(size_t rows, size_t columns) {
    const Text done = typed.take_front(typed.contains('_') ? typed.rfind('_') : 0);
    for (size_t row = 0; row < rows; ++row)
      for (size_t column = 0; column < columns; ++column) {
        add(llvm::formatv("{0}_m{1}{2}", done, row, column).str(), Category::Field, Local);
        add(llvm::formatv("{0}_{1}{2}", done, row + 1, column + 1).str(), Category::Field, Member);
      }
    list.isIncomplete = true;
  }

  void swizzles(sema::Program& program, TermId type) {
    const Builtin builtin = program.builtinOf(type);
    const llvm::ArrayRef<TermId> arguments = program[type].args;
    if (builtin == Builtin::Matrix)
      matrixElements(sizeOf(program[arguments[1]]), sizeOf(program[arguments[2]]));
    if (builtin == Builtin::Tuple && program[arguments[0]].kind == TermKind::Pack)
      for (const auto& [index, element] : llvm::enumerate(program[arguments[0]].args))
        add("_" + std::to_string(index), Category::Field, Local, program.print(element));
    if (builtin != Builtin::Vector)
      return;

    const size_t size = sizeOf(program[arguments[1]]);
    for (const Text all : {"xyzw", "rgba"}) {
      const Text letters = all.take_front(size);
      const bool continues = typed.find_first_not_of(letters) == Text::npos && typed.size() <= 4;
      if (continues)
        add(typed, Category::Field, Local);
      for (size_t i = 0; i < size; ++i) {
        add(letters.substr(i, 1), Category::Field, Local);
        add(letters.take_front(i + 1), Category::Field, Local);
        if (continues && !typed.empty() && typed.size() < 4)
          add(typed.str() + letters[i], Category::Field, Local);
      }
    }
    list.isIncomplete = true;
  }

  void names(const View& view, const sema::Completions& found) {
    sema::Program& program = view.program;
    if (found.baseType)
      swizzles(program, found.baseType);
    size_t described = 0;
    for (const TermId candidate : std::vector(found.candidates)) {
      const DeclId id = program[candidate].decl;
      if (!id || !program[id].name || !isWordCharacter(program[id].name.text().front()))
        continue;
      const Decl& decl = program[id];
      const bool isGlobal = decl.parent && program[decl.parent].kind == DeclKind::Namespace;
      const unsigned rank = program.isInLibrary(decl.place)                                    ? Library
                            : isGlobal                                                         ? Global
                            : decl.kind == DeclKind::Local || decl.kind == DeclKind::Parameter ? Local
                                                                                               : Member;
      Completion* item = add(decl.name.text(), categoryOf(program, id), rank);
      if (item && item->rank < RankCount && described++ < mostDescribed) {
        item->detail = program.printDeclaration(candidate);
        item->documentation = documentationOf(program, id);
      }
    }
    if (found.includesGlobals)
      for (const Text name : stdlib::names())
        if (llvm::all_of(name, isWordCharacter))
          addLibraryName(name);
  }

  /// Only names that fit what is typed are parsed, to tell types from functions.
  void addLibraryName(Text name) {
    Completion* item = add(name, llvm::isUpper(name.front()) ? Category::Struct : Category::Function, Library);
    if (!item || typed.empty() || item->rank >= RankCount)
      return;
    for (const auto& unit : stdlib::find(name))
      for (const Symbol& symbol : outline(static_cast<const syntax::ParsedUnit&>(*unit), unit->file())) {
        item->category = symbol.category;
        item->documentation = documentationOf(symbol.extent);
        return;
      }
  }

  const SourceFile& file;
  Workspace& workspace;
  FileRange word;
  Text typed;
  /// Up to the cursor, without its indentation.
  Text line;
  CompletionList list;
  llvm::StringSet<> seen;
};

} // namespace

CompletionList complete(const View& view, uint32_t offset, Workspace& workspace) {
  return Completer(view.file, offset, workspace).run(view);
}

} // namespace patois::ide
