#include "analysis/ide/symbols.h"

#include <llvm/ADT/StringExtras.h>

namespace patois::ide {
namespace {

using syntax::Kind;

std::optional<Category> categoryOfSyntax(Kind kind, Kind parent) {
  const bool isMember = parent != Kind::File && parent != Kind::Namespace;
  switch (kind) {
  case Kind::Namespace: return Category::Namespace;
  case Kind::Struct:
  case Kind::Class:
  case Kind::BufferBlock: return Category::Struct;
  case Kind::Interface: return Category::Interface;
  case Kind::Enum: return Category::Enum;
  case Kind::EnumCase: return Category::EnumCase;
  case Kind::Extension: return Category::Extension;
  case Kind::TypeAlias: return Category::Alias;
  case Kind::AssociatedType:
  case Kind::GlobalTypeParameter: return Category::TypeParameter;
  case Kind::Variable: return isMember ? Category::Field : Category::Variable;
  case Kind::Function: return isMember ? Category::Method : Category::Function;
  case Kind::Constructor: return Category::Constructor;
  case Kind::Subscript:
  case Kind::Property: return Category::Property;
  default: return std::nullopt;
  }
}

std::vector<Symbol> membersOf(const syntax::ParsedUnit& unit, const SourceFile& file, NodeId parent) {
  const syntax::Tree& tree = unit.tree(0);
  std::vector<Symbol> symbols;
  const NodeId list = tree.child(parent, syntax::Body);
  if (!list || tree[list].kind != Kind::List)
    return symbols;
  for (const NodeId id : tree.children(list)) {
    const syntax::Node& node = tree[id];
    const auto category = categoryOfSyntax(node.kind, tree[parent].kind);
    Symbol symbol{.extent = unit.rangeOf(0, node.span), .nameRange = unit.rangeOf(0, node.focus)};
    if (!category || symbol.extent.file != &file || symbol.nameRange.file != &file)
      continue;
    symbol.category = *category;
    symbol.extent = {&file, std::min(symbol.extent.begin, symbol.nameRange.begin),
                     std::max(symbol.extent.end, symbol.nameRange.end)};
    const bool isPlain = node.name && isWordCharacter(node.name.text().front());
    symbol.name = (node.kind == Kind::Extension ? "extension " : "") +
                  (isPlain ? node.name.text() : textOf(symbol.nameRange)).str();
    if (const NodeId type = tree.child(id, syntax::Type);
        type && node.kind != Kind::Extension && tree[type].span.end <= node.focus.begin)
      symbol.detail = textOf(unit.rangeOf(0, tree[type].span));
    symbol.children = membersOf(unit, file, id);
    if (!symbol.name.empty())
      symbols.push_back(std::move(symbol));
  }
  return symbols;
}

struct NoFiles final : FileSystem {
  llvm::ErrorOr<std::shared_ptr<const SourceFile>> read(llvm::StringRef) override {
    return std::make_error_code(std::errc::no_such_file_or_directory);
  }
};

} // namespace

Category categoryOf(const sema::Program& program, DeclId id) {
  const Decl& decl = program[id];
  switch (decl.kind) {
  case DeclKind::Namespace:
  case DeclKind::Using: return Category::Namespace;
  case DeclKind::Struct: return Category::Struct;
  case DeclKind::Interface: return Category::Interface;
  case DeclKind::Enum: return Category::Enum;
  case DeclKind::Extension: return Category::Extension;
  case DeclKind::TypeAlias: return Category::Alias;
  case DeclKind::AssociatedType:
  case DeclKind::TypeParameter: return Category::TypeParameter;
  case DeclKind::ValueParameter: return Category::Constant;
  case DeclKind::EnumCase: return Category::EnumCase;
  case DeclKind::Global: return decl.has(Trait::Const) ? Category::Constant : Category::Variable;
  case DeclKind::Field: return Category::Field;
  case DeclKind::Local: return Category::Variable;
  case DeclKind::Parameter: return Category::Parameter;
  case DeclKind::Subscript:
  case DeclKind::Property: return Category::Property;
  case DeclKind::Constructor: return Category::Constructor;
  case DeclKind::Attribute: return Category::Attribute;
  default:
    return decl.parent && program[decl.parent].kind != DeclKind::Namespace ? Category::Method : Category::Function;
  }
}

std::vector<Symbol> outline(const syntax::ParsedUnit& unit, const SourceFile& file) {
  std::vector<Symbol> symbols = membersOf(unit, file, unit.tree(0).root);
  for (const preprocess::Macro& macro : unit.text().macros)
    if (macro.definition.file == &file)
      symbols.push_back(
          {macro.name.text().str(), "", Category::Macro, macro.definition, unit.text().spellingOf(macro.name)});
  llvm::sort(symbols, [](const Symbol& a, const Symbol& b) {
    return std::tie(a.nameRange.begin, a.name) < std::tie(b.nameRange.begin, b.name);
  });
  return symbols;
}

void SymbolIndex::update(std::shared_ptr<const SourceFile> file, const LanguageOptions& options) {
  Entry& entry = entries[file->path()];
  if (entry.file == file)
    return;
  NoFiles noFiles;
  syntax::Parser parser;
  const syntax::ParsedUnit unit(preprocess::expand(file, options, noFiles), nullptr, parser);
  entry = {file, outline(unit, *file)};
  const syntax::Tree& tree = unit.tree(0);
  for (const NodeId id : tree.list(tree.root, syntax::Body))
    if (tree[id].kind == Kind::Implementing)
      entry.implements = tree[id].name.str();
}

std::optional<unsigned> fuzzyScore(llvm::StringRef typed, llvm::StringRef name) {
  if (name.starts_with_insensitive(typed))
    return name == typed ? 0 : name.starts_with(typed) ? 1 : 2;
  if (name.contains_insensitive(typed))
    return 3;
  size_t at = 0;
  for (const char letter : typed) {
    at = name.find_insensitive(letter, at);
    if (at++ == llvm::StringRef::npos)
      return std::nullopt;
  }
  return 4;
}

std::vector<IndexedSymbol> SymbolIndex::search(llvm::StringRef query, size_t limit) const {
  std::multimap<std::pair<unsigned, size_t>, IndexedSymbol> ranked;
  std::vector<IndexedSymbol> pending;
  for (const auto& [path, entry] : entries)
    for (const Symbol& symbol : entry.symbols)
      pending.push_back({&symbol});
  for (size_t i = 0; i < pending.size(); ++i) {
    const Symbol& symbol = *pending[i].symbol;
    if (const auto score = fuzzyScore(query, symbol.name))
      ranked.emplace(std::pair(*score, symbol.name.size()), pending[i]);
    for (const Symbol& child : symbol.children)
      pending.push_back({&child, &symbol});
  }
  const auto best = llvm::to_vector<0>(llvm::make_second_range(ranked));
  return {best.begin(), std::next(best.begin(), static_cast<ptrdiff_t>(std::min(limit, ranked.size())))};
}

} // namespace patois::ide
