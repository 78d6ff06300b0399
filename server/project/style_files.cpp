#include "server/project/style_files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

namespace patois::project {
namespace {

namespace paths = llvm::sys::path;
using format::Braces;
using format::Style;
using Text = llvm::StringRef;
/// A key within another is `Outer.Inner`.
using Keys = llvm::StringMap<std::string>;

constexpr unsigned widestIndent = 16;
constexpr unsigned longestLine = 10'000;

void readNumber(const Keys& keys, Text key, unsigned least, unsigned most, unsigned& number) {
  unsigned given = 0;
  if (llvm::to_integer(keys.lookup(key), given, 10))
    number = std::clamp(given, least, most);
}

/// Nearest first.
std::vector<std::shared_ptr<const SourceFile>> filesAbove(Text path, llvm::ArrayRef<Text> names, FileSystem& files) {
  std::vector<std::shared_ptr<const SourceFile>> found;
  for (Text folder = paths::parent_path(path); !folder.empty(); folder = paths::parent_path(folder))
    for (const Text name : names)
      if (const auto file = files.read((folder + "/" + name).str()))
        found.push_back(*file);
  return found;
}

bool sectionMatches(Text section, Text relativePath) {
  constexpr size_t mostAlternatives = 256;
  const bool isAnchored = section.contains('/');
  // A list of one is no list to GlobPattern.
  std::string pattern = section.ltrim('/').str();
  if (!section.contains(','))
    llvm::erase_if(pattern, [](char c) { return c == '{' || c == '}'; });
  const auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(pattern, mostAlternatives));
  return glob && glob->match(isAnchored ? relativePath : paths::filename(relativePath));
}

/// Adds what it says of the file and no nearer one has said. True when it is the root.
bool readEditorConfig(const SourceFile& config, Text path, Keys& keys) {
  const std::string relative =
      paths::convert_to_slash(path.drop_front(paths::parent_path(config.path()).size()).ltrim("/\\"));
  Keys own;
  bool applies = true;
  for (uint32_t number = 1; number <= config.lineCount(); ++number) {
    const Text line = config.lineText(number).trim();
    if (line.starts_with("[") && line.ends_with("]"))
      applies = sectionMatches(line.drop_front().drop_back(), relative);
    else if (applies && !line.starts_with("#") && !line.starts_with(";"))
      own[line.split('=').first.trim().lower()] = line.split('=').second.trim().lower();
  }
  for (const auto& entry : own)
    keys.try_emplace(entry.first(), entry.second);
  return own.lookup("root") == "true";
}

void applyEditorConfig(const Keys& keys, Style& style) {
  if (keys.contains("indent_style"))
    style.useTabs = keys.lookup("indent_style") == "tab";
  readNumber(keys, "tab_width", 1, widestIndent, style.tabWidth);
  const bool indentsByTab = keys.lookup("indent_size") == "tab" || (style.useTabs && !keys.contains("indent_size"));
  readNumber(keys, indentsByTab ? "tab_width" : "indent_size", 1, widestIndent, style.indentWidth);
  readNumber(keys, "max_line_length", 0, longestLine, style.columnLimit);
}

void addKeys(llvm::yaml::Node* node, const std::string& name, Keys& keys) {
  llvm::SmallString<32> storage;
  if (const auto* scalar = llvm::dyn_cast_or_null<llvm::yaml::ScalarNode>(node))
    keys[name] = scalar->getValue(storage).trim().str();
  if (auto* mapping = llvm::dyn_cast_or_null<llvm::yaml::MappingNode>(node))
    for (llvm::yaml::KeyValueNode& pair : *mapping)
      if (const auto* key = llvm::dyn_cast_or_null<llvm::yaml::ScalarNode>(pair.getKey())) {
        const std::string inner = (name.empty() ? "" : name + ".") + key->getValue(storage).str();
        addKeys(pair.getValue(), inner, keys);
      }
}

/// clang-format does not know Slang. Projects have it take their shaders for C#, or else for C++.
llvm::Expected<Keys> readClangFormat(const SourceFile& file) {
  std::string problem;
  llvm::SourceMgr sources;
  sources.setDiagHandler(
      [](const llvm::SMDiagnostic& found, void* out) {
        *static_cast<std::string*>(out) = std::to_string(found.getLineNo()) + ": " + found.getMessage().str();
      },
      &problem);

  llvm::StringMap<Keys> byLanguage;
  llvm::yaml::Stream stream(file.text(), sources, false);
  for (llvm::yaml::Document& document : stream) {
    Keys keys;
    addKeys(document.getRoot(), "", keys);
    byLanguage[keys.lookup("Language")] = keys;
  }
  if (stream.failed())
    return llvm::createStringError(file.path() + ":" + problem);

  Keys keys = byLanguage[byLanguage.contains("CSharp") ? "CSharp" : "Cpp"];
  for (const auto& common : byLanguage[""])
    keys.try_emplace(common.first(), common.second);
  return keys;
}

/// What `BasedOnStyle` gives the keys that are read here. LLVM's is the default.
void addPreset(Keys& keys) {
  const std::string base = Text(keys.lookup("BasedOnStyle")).lower();
  const auto add = [&](std::initializer_list<std::pair<Text, const char*>> defaults) {
    for (const auto& [key, value] : defaults)
      keys.try_emplace(key, value);
  };
  if (base == "google" || base == "chromium")
    add({{"IndentCaseLabels", "true"}});
  else if (base == "mozilla")
    add({{"IndentCaseLabels", "true"}, {"BreakBeforeBraces", "Mozilla"}, {"ContinuationIndentWidth", "2"}});
  else if (base == "webkit")
    add({{"IndentWidth", "4"},
         {"ColumnLimit", "0"},
         {"BreakBeforeBraces", "WebKit"},
         {"AlignAfterOpenBracket", "DontAlign"},
         {"BreakBeforeBinaryOperators", "All"},
         {"NamespaceIndentation", "Inner"}});
  else if (base == "microsoft")
    add({{"IndentWidth", "4"}, {"TabWidth", "4"}, {"ColumnLimit", "120"}, {"BreakBeforeBraces", "Allman"}});
  else if (base == "gnu")
    add({{"ColumnLimit", "79"}, {"BreakBeforeBraces", "GNU"}, {"BreakBeforeBinaryOperators", "All"}});
  add({{"IndentWidth", "2"},
       {"TabWidth", "8"},
       {"UseTab", "Never"},
       {"ColumnLimit", "80"},
       {"ContinuationIndentWidth", "4"},
       {"MaxEmptyLinesToKeep", "1"},
       {"BreakBeforeBraces", "Attach"},
       {"IndentCaseLabels", "false"},
       {"NamespaceIndentation", "None"},
       {"AlignAfterOpenBracket", "Align"}});
}

void applyBraces(const Keys& keys, Style& style) {
  const std::string scheme = keys.lookup("BreakBeforeBraces");
  const auto placeOf = [&](Text kind, std::initializer_list<Text> breaking) {
    const std::string custom = keys.lookup(("BraceWrapping." + kind).str());
    if (scheme == "Custom" && custom != "MultiLine")
      return custom == "true" || custom == "Always" ? Braces::NextLine : Braces::SameLine;
    if (scheme == "Custom" || scheme == "GNU" || scheme == "Whitesmiths")
      return Braces::Keep;
    return scheme == "Allman" || llvm::is_contained(breaking, scheme) ? Braces::NextLine : Braces::SameLine;
  };
  style.functionBraces = placeOf("AfterFunction", {"Linux", "Mozilla", "Stroustrup", "WebKit"});
  style.statementBraces = placeOf("AfterControlStatement", {});
  style.typeBraces = placeOf("AfterStruct", {"Mozilla"});
  style.namespaceBraces = placeOf("AfterNamespace", {"Linux"});
}

void applyClangFormat(Keys keys, Style& style) {
  addPreset(keys);
  const auto is = [&](Text key, std::initializer_list<Text> values) {
    return llvm::is_contained(values, keys.lookup(key));
  };
  readNumber(keys, "IndentWidth", 1, widestIndent, style.indentWidth);
  readNumber(keys, "TabWidth", 1, widestIndent, style.tabWidth);
  readNumber(keys, "ContinuationIndentWidth", 1, widestIndent, style.continuationWidth);
  readNumber(keys, "ColumnLimit", 0, longestLine, style.columnLimit);
  readNumber(keys, "MaxEmptyLinesToKeep", 0, longestLine, style.mostBlankLines);
  applyBraces(keys, style);

  style.useTabs = !is("UseTab", {"Never", "false"});
  style.alignsArguments = is("AlignAfterOpenBracket", {"Align", "true"});
  style.wrapsBeforeOperators = is("BreakBeforeBinaryOperators", {"All", "NonAssignment", "true"});
  style.spacesAfterKeywords =
      !is("SpaceBeforeParens", {"Never", "false"}) && !is("SpaceBeforeParensOptions.AfterControlStatements", {"false"});
  style.spacesInParentheses = is("SpacesInParentheses", {"true"}) || is("SpacesInParens", {"Custom"});
  style.indentsCases = is("IndentCaseLabels", {"true"});
  style.indentsNamespaces =
      is("NamespaceIndentation", {"Inner"}) ? std::nullopt : std::optional(is("NamespaceIndentation", {"All"}));
  style.isDisabled = is("DisableFormat", {"true"}) || Text(keys.lookup("BasedOnStyle")).equals_insensitive("none");
}

} // namespace

llvm::Error applyStyleFiles(Text path, FileSystem& files, Style& style) {
  Keys general;
  for (const auto& config : filesAbove(path, {".editorconfig"}, files))
    if (readEditorConfig(*config, path, general))
      break;
  applyEditorConfig(general, style);

  std::optional<Keys> keys;
  for (const auto& file : filesAbove(path, {".clang-format", "_clang-format"}, files)) {
    llvm::Expected<Keys> own = readClangFormat(*file);
    if (!own)
      return own.takeError();
    const bool inherits = own->lookup("BasedOnStyle") == "InheritParentConfig";
    if (inherits)
      own->erase("BasedOnStyle");
    if (!keys)
      keys.emplace();
    for (const auto& entry : *own)
      keys->try_emplace(entry.first(), entry.second);
    if (!inherits)
      break;
  }
  if (keys)
    applyClangFormat(std::move(*keys), style);
  return llvm::Error::success();
}

} // namespace patois::project
