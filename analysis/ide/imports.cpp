#include "analysis/ide/imports.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace patois::ide {
namespace {

namespace paths = llvm::sys::path;
using syntax::Kind;

/// After the file's last `import` or `module`; else after its opening comments and directives, before a blank line.
TextEdit importEdit(const View& view, const std::string& module) {
  const SourceFile& file = view.file;
  const std::string lineEnd = file.text().contains("\r\n") ? "\r\n" : "\n";
  const std::string statement = "import " + module + ";";
  const syntax::Tree& tree = view.tree(0);
  for (const NodeId id : llvm::reverse(tree.list(tree.root, syntax::Body))) {
    const FileRange range = view.parsed().rangeOf(0, tree[id].span);
    if (tree[id].kind >= Kind::Module && tree[id].kind <= Kind::Include && range.file == &file) {
      const uint32_t line = file.lineColumn(range.end).line;
      const auto end = static_cast<uint32_t>(file.lineStart(line) + file.lineText(line).size());
      return {{&file, end, end}, lineEnd + statement};
    }
  }
  uint32_t start = 0;
  for (uint32_t line = 1; line < file.lineCount(); ++line) {
    const llvm::StringRef text = file.lineText(line).trim();
    if (text.empty())
      start = file.lineStart(line + 1);
    else if (!text.starts_with("//") && !text.starts_with("#lang"))
      break;
  }
  return {{&file, start, start}, statement + lineEnd + lineEnd};
}

} // namespace

std::string moduleNameOf(const View& view, llvm::StringRef path) {
  std::vector<std::string> folders{paths::parent_path(view.file.path()).str()};
  llvm::append_range(folders, view.program.options().includeFolders);
  std::string relative = paths::filename(path).str();
  for (const std::string& folder : llvm::reverse(folders))
    if (llvm::StringRef rest = path; rest.consume_front(folder) && !rest.empty() && paths::is_separator(rest.front()))
      relative = paths::convert_to_slash(rest.drop_front());
  std::string name = llvm::StringRef(relative).rsplit('.').first.str();
  if (llvm::isDigit(relative.front()) ||
      !llvm::all_of(name, [](char c) { return isWordCharacter(c) || c == '/' || c == '-'; }))
    return '"' + relative + '"';
  std::ranges::replace(name, '/', '.');
  std::ranges::replace(name, '-', '_');
  return name;
}

std::vector<ImportableName> importableNames(const View& view, const SymbolIndex& index,
                                            llvm::function_ref<bool(llvm::StringRef)> isWanted) {
  constexpr size_t mostNames = 100;
  const sema::Program& program = view.program;
  std::vector<ImportableName> names;
  for (const auto& [path, entry] : index.files()) {
    const UnitId loaded = program.findUnit(path);
    const ModuleId owner = loaded ? program.moduleOf(loaded) : ModuleId();
    if (!path.ends_with(".slang") || owner == view.module ||
        llvm::is_contained(program.module(view.module).imports, owner))
      continue;
    for (const Symbol& symbol : entry.symbols) {
      if (symbol.category == Category::Macro || symbol.category == Category::Extension || names.size() == mostNames ||
          !isWanted(symbol.name))
        continue;
      std::string module = entry.implements.empty() ? moduleNameOf(view, path) : entry.implements;
      names.push_back({&symbol, module, importEdit(view, module)});
    }
  }
  return names;
}

} // namespace patois::ide
