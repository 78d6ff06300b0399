// Every use of every declaration that other files can name, kept up to date a file at a time. It keeps no syntax.
#pragma once

#include "analysis/ide/relations.h"

#include <llvm/ADT/StringSet.h>

namespace patois::ide {

struct Use {
  FileRange range;
  bool declares = false;
};

/// A file's entry is current until it or a header of it is edited, or a name that it read changes its meaning.
class ReferenceIndex {
public:
  /// Checks all of the view's unit. `poll` is called between bodies, and may throw.
  void update(const View& view, llvm::function_ref<void()> poll);

  /// Takes up the present version of a file, whether or not it has changed.
  void noteText(const std::shared_ptr<const SourceFile>& file);
  /// A file has come or gone.
  void noteListing(llvm::StringRef path);
  /// The indexed files whose text, or whose headers' text, has changed. Each must go through `noteDeclarations` before
  /// anything else is current.
  std::vector<std::string> editedFiles() const;
  void noteDeclarations(const View& view);

  /// The files that a current entry covers, headers too.
  llvm::StringSet<> currentFiles() const;
  /// Those in current entries.
  std::vector<Use> usesOf(const Identity& declaration) const;

private:
  using SymbolId = Id<struct SymbolTag>;

  /// A declaration, at the offset that it has in the latest version of its file.
  struct Anchor {
    uint32_t offset = 0;
    Name name;
    SymbolId symbol;
  };

  struct Mention {
    SymbolId symbol;
    uint32_t begin = 0;
    uint32_t end = 0;
    uint16_t file = 0;
    bool declares = false;
  };

  struct Entry {
    /// The unit's own file first. `Mention::file` indexes it.
    std::vector<std::shared_ptr<const SourceFile>> files;
    /// By symbol.
    std::vector<Mention> mentions;
    std::vector<Name> namesRead;
    std::vector<std::pair<Name, uint64_t>> digest;
    /// The paths that its links lead to.
    std::vector<Name> links;
    bool missesFile = false;
    bool isEdited = false;
    bool isCurrent = true;
  };

  SymbolId symbolFor(const Identity& declaration);
  void moveAnchors(const SourceFile& before, const SourceFile& after);
  /// Puts out of date whatever reaches the file.
  void outdateImporters(llvm::StringRef path);

  std::map<std::string, Entry> entries;
  llvm::StringMap<std::shared_ptr<const SourceFile>> versions;
  /// By the path of the file that declares them, in the order of their offsets.
  llvm::StringMap<std::vector<Anchor>> anchors;
  uint32_t symbolCount = 0;
};

} // namespace patois::ide
