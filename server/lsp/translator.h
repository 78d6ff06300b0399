// Between the protocol's URIs and positions and the analysis's paths and offsets.
#pragma once

#include "analysis/ide/features.h"
#include "server/project/columns.h"

#include <nlohmann/json.hpp>

namespace patois::lsp {

using nlohmann::json;

/// A member at any depth, or null: `lookup(message, "/params/id")`.
const json& lookup(const json& value, llvm::StringRef path);

/// Whether the value is an array with this item.
bool lists(const json& array, const char* item);

class Translator {
public:
  /// Columns count bytes, and not UTF-16 code units.
  bool usesUtf8 = false;
  /// The client shows a diagnostic's related information; else notes go into its message.
  bool linksNotes = false;
  /// The client shows a diagnostic's code as a link.
  bool linksCodes = false;
  /// Where documents without a file are taken to be, so that their imports are found.
  std::string untitledFolder;

  /// Remembers the URI, so that the client gets its own spelling back.
  std::string pathOf(const std::string& uri);
  /// The same, for the URI that a document is opened by, which replaces any other spelling.
  std::string adopt(const std::string& uri);
  /// A file of the standard library is first written to the user's cache folder, for the editor to open.
  std::string uriOf(const SourceFile& file);
  std::string uriOf(const std::string& path) const;
  static bool isLibraryCopy(llvm::StringRef path);

  /// A position past the end of its line or of the file is at that end.
  uint32_t offsetOf(const SourceFile& file, const json& position) const;
  FileRange rangeOf(const SourceFile& file, const json& range) const;
  uint32_t width(llvm::StringRef text) const;
  json position(const SourceFile& file, uint32_t offset) const;
  /// Call it whenever a file that has been given to `position` may have been freed.
  void forgetColumns() { columns.clear(); }
  json range(FileRange range) const;
  json location(FileRange range);
  json locations(llvm::ArrayRef<FileRange> ranges);
  json edit(const ide::TextEdit& edit) const;
  json workspaceEdit(llvm::ArrayRef<ide::TextEdit> edits);
  json diagnostic(const Diagnostic& diagnostic);

private:
  /// The URI of the page that `patois explain` prints, in the user's cache folder. Empty when there is none to link.
  const std::string& explanationOf(const std::string& code);

  mutable project::Columns columns{[this](llvm::StringRef text) { return width(text); }};
  std::map<std::string, std::string> uris;
  std::map<std::string, std::string> explanations;
};

uint32_t utf16Width(llvm::StringRef text);

/// The protocol's numbers and names for a category.
struct CategoryKinds {
  int symbol;
  int completion;
  const char* token;
};

/// A client that lists no `valueSet` for a kind knows only those of the protocol's first version.
CategoryKinds kindsOf(ide::Category category, const json& valueSet);

} // namespace patois::lsp
