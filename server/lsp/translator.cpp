#include "server/lsp/translator.h"

#include "analysis/base/disk_files.h"
#include "analysis/base/replace_file.h"
#include "analysis/catalogue/catalogue.h"
#include "analysis/stdlib/library.h"
#include "server/project/uri.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace patois::lsp {
namespace {

namespace paths = llvm::sys::path;
using Text = llvm::StringRef;

/// The path of a file in the user's cache folder that holds the text, for the editor to open.
std::string cachedCopy(Text folder, const llvm::Twine& name, Text text) {
  llvm::SmallString<256> copy;
  if (!paths::cache_directory(copy))
    paths::system_temp_directory(true, copy);
  // The folder is named for the text, so that releases do not overwrite each other's copies.
  paths::append(copy, folder, llvm::utohexstr(llvm::xxh3_64bits(text)), name);

  if (!llvm::sys::fs::exists(copy) && !llvm::sys::fs::create_directories(paths::parent_path(copy)))
    llvm::logAllUnhandledErrors(replaceFile(copy, text), llvm::errs(), "patois: ");
  return std::string(copy);
}

std::string percentDecoded(Text text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const bool isEscape =
        text[i] == '%' && i + 2 < text.size() && llvm::tryGetHexFromNibbles(text[i + 1], text[i + 2], byte);
    result += isEscape ? static_cast<char>(byte) : text[i];
    i += isEscape ? 2 : 0;
  }
  return result;
}

/// The macros of the settings are in no file.
bool isInFile(FileRange place) { return place.file && paths::has_parent_path(place.file->path()); }

struct Character {
  uint32_t bytes;
  /// How many code units the client counts.
  uint32_t units;
};

/// A byte that is not UTF-8 is in a closed file, and an editor that opens that reads the byte as Latin-1.
Character firstCharacter(Text text, bool inUtf8) {
  const uint32_t bytes = llvm::isASCII(text[0]) ? 1 : llvm::getUTF8SequenceSize(text.bytes_begin(), text.bytes_end());
  if (bytes == 0)
    return {1, inUtf8 ? 2U : 1U};
  return {bytes, inUtf8 ? bytes : bytes == 4 ? 2 : 1};
}

uint32_t widthOf(Text text, bool inUtf8) {
  uint32_t width = 0;
  while (!text.empty()) {
    const auto [bytes, units] = firstCharacter(text, inUtf8);
    width += units;
    text = text.drop_front(bytes);
  }
  return width;
}

} // namespace

uint32_t utf16Width(Text text) { return widthOf(text, false); }

const json& lookup(const json& value, Text path) {
  static const json absent;
  const json* found = &value;
  for (const Text key : llvm::split(path.drop_front(), '/')) {
    const auto member = found->find(std::string_view(key));
    if (member == found->end())
      return absent;
    found = &*member;
  }
  return *found;
}

bool lists(const json& array, const char* item) { return std::find(array.begin(), array.end(), item) != array.end(); }

std::string Translator::pathOf(const std::string& uri) {
  Text rest = uri;
  std::string path;
  if (rest.consume_front_insensitive("file:")) {
    const Text host = rest.consume_front("//") ? rest.substr(0, rest.find('/')) : "";
    path = percentDecoded(rest.drop_front(host.size()));
    if (!host.empty() && !host.equals_insensitive("localhost"))
      path.insert(0, "//" + percentDecoded(host));
    else if (paths::is_style_windows(paths::Style::native) && path.size() > 2 && path[2] == ':')
      path.erase(0, 1);
  } else {
    path = untitledFolder + "/" + project::percentEncoded(uri, "-_") + ".slang";
  }
  path = normalPath(path);
  uris.try_emplace(path, uri);
  return path;
}

std::string Translator::adopt(const std::string& uri) {
  std::string path = pathOf(uri);
  uris[path] = uri;
  return path;
}

std::string Translator::uriOf(const std::string& path) const {
  if (const auto known = uris.find(path); known != uris.end())
    return known->second;
  return project::fileUri(path);
}

bool Translator::isLibraryCopy(Text path) {
  return paths::filename(paths::parent_path(paths::parent_path(path))) == stdlib::folderName;
}

std::string Translator::uriOf(const SourceFile& file) {
  if (paths::parent_path(file.path()) != stdlib::folderName)
    return uriOf(file.path());
  std::string& uri = uris[file.path()];
  if (uri.empty())
    uri = uriOf(cachedCopy(stdlib::folderName, paths::filename(file.path()), file.text()));
  return uri;
}

uint32_t Translator::width(Text text) const { return widthOf(text, usesUtf8); }

uint32_t Translator::offsetOf(const SourceFile& file, const json& position) const {
  const auto line = std::max<int64_t>(position.at("line").get<int64_t>(), 0);
  if (line >= file.lineCount())
    return static_cast<uint32_t>(file.text().size());
  const Text text = file.lineText(line + 1);
  uint32_t at = 0;
  for (auto left = position.at("character").get<int64_t>(); at < text.size() && left > 0;) {
    const auto [bytes, units] = firstCharacter(text.drop_front(at), usesUtf8);
    at += bytes;
    left -= units;
  }
  return file.lineStart(line + 1) + at;
}

FileRange Translator::rangeOf(const SourceFile& file, const json& range) const {
  const uint32_t begin = offsetOf(file, range.at("start"));
  return {&file, begin, std::max(begin, offsetOf(file, range.at("end")))};
}

json Translator::position(const SourceFile& file, uint32_t offset) const {
  json result;
  result.emplace("line", file.lineColumn(offset).line - 1);
  result.emplace("character", columns.before(file, offset));
  return result;
}

json Translator::range(FileRange range) const {
  json result;
  result.emplace("start", position(*range.file, range.begin));
  result.emplace("end", position(*range.file, range.end));
  return result;
}

json Translator::location(FileRange place) { return {{"uri", uriOf(*place.file)}, {"range", range(place)}}; }

json Translator::locations(llvm::ArrayRef<FileRange> ranges) {
  json result = json::array();
  for (const FileRange place : ranges)
    if (isInFile(place))
      result.push_back(location(place));
  return result;
}

json Translator::edit(const ide::TextEdit& edit) const {
  return {{"range", range(edit.range)}, {"newText", edit.text}};
}

json Translator::workspaceEdit(llvm::ArrayRef<ide::TextEdit> edits) {
  json changes = json::object();
  for (const ide::TextEdit& each : edits)
    changes[uriOf(*each.range.file)].push_back(edit(each));
  return {{"changes", std::move(changes)}};
}

const std::string& Translator::explanationOf(const std::string& code) {
  const auto [known, isNew] = explanations.try_emplace(code);
  const catalogue::Entry* entry = isNew && linksCodes ? catalogue::find(code) : nullptr;
  if (entry)
    known->second = uriOf(cachedCopy("patois-explanations", code + ".md", catalogue::explain(*entry)));
  return known->second;
}

json Translator::diagnostic(const Diagnostic& diagnostic) {
  json result{{"range", range(diagnostic.range)},
              {"severity", diagnostic.severity == Severity::Error ? 1 : 2},
              {"code", diagnostic.codeText()},
              {"source", "patois"}};
  if (const std::string& page = explanationOf(diagnostic.codeText()); !page.empty())
    result["codeDescription"] = {{"href", page}};

  std::string message = diagnostic.message;
  for (const Note& note : diagnostic.notes) {
    if (!isInFile(note.range))
      message += "\n" + note.message;
    else if (linksNotes)
      result["relatedInformation"].push_back({{"location", location(note.range)}, {"message", note.message}});
    else
      message += "\n" + paths::filename(note.range.file->path()).str() + ":" +
                 std::to_string(note.range.file->lineColumn(note.range.begin).line) + ": " + note.message;
  }
  result["message"] = message;
  return result;
}

CategoryKinds kindsOf(ide::Category category, const json& valueSet) {
  using enum ide::Category;
  const auto either = [&](int kind, int older) { return valueSet.is_array() ? kind : older; };
  switch (category) {
  case Module: return {2, 9, "namespace"};
  case Namespace: return {3, 9, "namespace"};
  case Struct: return {either(23, 5), either(22, 7), "struct"};
  case Interface: return {11, 8, "interface"};
  case Enum: return {10, 13, "enum"};
  case Extension: return {either(19, 5), 7, "type"};
  case Alias: return {5, 7, "type"};
  case TypeParameter: return {either(26, 5), either(25, 7), "typeParameter"};
  case EnumCase: return {either(22, 14), either(20, 12), "enumMember"};
  case Constant: return {14, either(21, 12), "variable"};
  case Variable: return {13, 6, "variable"};
  case Parameter: return {13, 6, "parameter"};
  case Field: return {8, 5, "property"};
  case Property: return {7, 10, "property"};
  case Function: return {12, 3, "function"};
  case Method: return {6, 2, "method"};
  case Constructor: return {9, 4, "method"};
  case Macro: return {14, either(21, 12), "macro"};
  case Attribute: return {5, 7, "decorator"};
  case Keyword: return {either(20, 15), 14, "keyword"};
  case File: break;
  }
  return {1, 17, "string"};
}

} // namespace patois::lsp
