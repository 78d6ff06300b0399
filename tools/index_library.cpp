// A build step: embeds the standard library's files and maps each top-level name to the bytes that declare it.
// It adds attributes.slang, which declares the attributes of the language's table.
// It knows only brackets and a few keywords, so it does not depend on the parser that the library is read with.
//
//   index_library OUTPUT.cpp FILE.slang...
#include "analysis/language/attributes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <string>
#include <vector>

namespace {

using llvm::StringRef;
using Tokens = llvm::ArrayRef<StringRef>;

struct Entry {
  std::string key;
  size_t file;
  size_t begin;
  size_t end;
};

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

std::vector<StringRef> tokenize(StringRef text) {
  std::vector<StringRef> tokens;
  while (!(text = text.ltrim()).empty()) {
    if (text.starts_with("//")) {
      text = text.substr(text.find('\n'));
      continue;
    }
    size_t length = std::max<size_t>(text.take_while(isWordCharacter).size(), 1);
    if (text[0] == '"')
      length = text.find('"', 1) + 1;
    tokens.push_back(text.take_front(length));
    text = text.drop_front(length);
  }
  return tokens;
}

Tokens skipGroup(Tokens tokens, StringRef open, StringRef close) {
  int depth = 0;
  do {
    depth += static_cast<int>(tokens[0] == open) - static_cast<int>(tokens[0] == close);
    tokens = tokens.drop_front();
  } while (depth > 0 && !tokens.empty());
  return tokens;
}

std::string extensionKey(Tokens tokens) {
  const Tokens target = tokens[0] == "<" ? skipGroup(tokens, "<", ">") : tokens;
  const bool extendsParameter = tokens[0] == "<" && tokens[1] == target[0];
  return "extension " + (extendsParameter ? "" : target[0].str());
}

std::string keyOf(Tokens tokens) {
  while (tokens[0] == "[")
    tokens = skipGroup(tokens, "[", "]");
  StringRef name;
  while (!tokens.empty()) {
    const StringRef token = tokens[0];
    if (token == "extension")
      return extensionKey(tokens.drop_front());
    if (token == "attribute_syntax")
      return "attribute " + tokens[2].str();
    if (token == "operator")
      return llvm::join(tokens.drop_front().take_until([](StringRef t) { return t == "("; }), "");
    if (llvm::is_contained({"(", "{", "=", ":", ";"}, token))
      break;
    if (isWordCharacter(token[0]))
      name = token;
    tokens = token == "<"   ? skipGroup(tokens, "<", ">")
             : token == "[" ? skipGroup(tokens, "[", "]")
                            : tokens.drop_front();
  }
  return name.str();
}

void indexFile(size_t file, StringRef text, std::vector<Entry>& entries) {
  const std::vector<StringRef> tokens = tokenize(text);
  size_t first = 0;
  int depth = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    depth += static_cast<int>(tokens[i] == "{") - static_cast<int>(tokens[i] == "}");
    const bool semicolonFollows = i + 1 < tokens.size() && tokens[i + 1] == ";";
    if (depth != 0 || (tokens[i] != ";" && (tokens[i] != "}" || semicolonFollows)))
      continue;
    Entry entry{keyOf(Tokens(tokens).slice(first, i + 1 - first)), file,
                static_cast<size_t>(tokens[first].begin() - text.begin()),
                static_cast<size_t>(tokens[i].end() - text.begin())};
    if (!entries.empty() && entries.back().file == file && entries.back().key == entry.key)
      entries.back().end = entry.end;
    else
      entries.push_back(std::move(entry));
    first = i + 1;
  }
}

std::string attributeDeclarations() {
  std::string text = "// The built-in attributes. A parameter of type `void` takes a name, not a value.\n";
  for (const patois::AttributeInfo& row : patois::allAttributes())
    for (const patois::Spelling& spelling : row.spellings()) {
      if (spelling.form != patois::AttributeForm::Brackets || row.meaning.empty())
        continue;
      const std::string support = row.describeSupport();
      const std::string parameters = row.parameters.empty() ? "" : "(" + row.parameters.str() + ")";
      text += "\n/// " + row.meaning.str() + "\n" + (support.empty() ? "" : "/// " + support + "\n");
      text += "attribute_syntax [" + spelling.word.str() + parameters + "] : Builtin;\n";
    }
  return text;
}

} // namespace

int main(int argc, char** argv) {
  const llvm::ExitOnError orExit("index_library: ");
  const std::vector<StringRef> arguments(argv + 1, argv + argc);
  orExit(llvm::writeToOutput(arguments.at(0), [&](llvm::raw_ostream& out) {
    std::vector<Entry> entries;
    out << "#include \"analysis/stdlib/index.h\"\nnamespace patois::stdlib {\nusing namespace std::literals;\n";
    out << "static constexpr EmbeddedFile files[] = {\n";
    size_t count = 0;
    const auto embed = [&](StringRef name, StringRef text) {
      indexFile(count++, text, entries);
      out << "{\"" << name << "\"sv, \"";
      out.write_escaped(text) << "\"sv},\n";
    };
    embed("attributes.slang", attributeDeclarations());
    for (const StringRef path : llvm::drop_begin(arguments))
      embed(llvm::sys::path::filename(path),
            orExit(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(path)))->getBuffer());
    std::ranges::sort(entries, {}, [](const Entry& e) { return std::tie(e.key, e.file, e.begin); });
    out << "};\nstatic constexpr IndexEntry entries[] = {\n";
    for (const Entry& entry : entries)
      out << "{\"" << entry.key << "\"sv, " << entry.file << ", " << entry.begin << ", " << entry.end << "},\n";
    out << "};\nstd::span<const EmbeddedFile> embeddedFiles() { return files; }\n";
    out << "std::span<const IndexEntry> indexEntries() { return entries; }\n}\n";
    return llvm::Error::success();
  }));
}
