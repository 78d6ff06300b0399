// The outline of a file, and the index of the workspace's outlines. Both come from syntax alone.
#pragma once

#include "analysis/ide/view.h"

namespace patois::ide {

enum class Category : uint8_t {
  Module,
  Namespace,
  Struct,
  Interface,
  Enum,
  Extension,
  Alias,
  TypeParameter,
  EnumCase,
  Constant,
  Variable,
  Parameter,
  Field,
  Property,
  Function,
  Method,
  Constructor,
  Macro,
  Attribute,
  Keyword,
  File,
};

Category categoryOf(const sema::Program& program, DeclId decl);

struct Symbol {
  std::string name;
  /// Its type, as written.
  std::string detail;
  Category category = Category::Variable;
  FileRange extent;
  /// Inside the extent.
  FileRange nameRange;
  std::vector<Symbol> children;
};

/// What the unit declares in this file, which is its own or a header's.
std::vector<Symbol> outline(const syntax::ParsedUnit& unit, const SourceFile& file);

struct IndexedSymbol {
  const Symbol* symbol = nullptr;
  const Symbol* container = nullptr;
};

class SymbolIndex {
public:
  struct Entry {
    std::shared_ptr<const SourceFile> file;
    std::vector<Symbol> symbols;
    /// The module that an `implementing` file belongs to, as it names it.
    std::string implements;
  };

  /// Reads the file alone, with no include, unless it is the version already indexed.
  void update(std::shared_ptr<const SourceFile> file, const LanguageOptions& options);
  void keepOnly(llvm::ArrayRef<std::string> sortedPaths) {
    std::erase_if(entries, [&](const auto& entry) { return !std::ranges::binary_search(sortedPaths, entry.first); });
  }
  const std::map<std::string, Entry>& files() const { return entries; }
  /// Those whose name has the query's letters in order, best first.
  std::vector<IndexedSymbol> search(llvm::StringRef query, size_t limit) const;

private:
  std::map<std::string, Entry> entries;
};

/// How well a name fits what was typed; lower is better, and nothing is no fit.
std::optional<unsigned> fuzzyScore(llvm::StringRef typed, llvm::StringRef name);

} // namespace patois::ide
