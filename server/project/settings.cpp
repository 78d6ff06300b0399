#include "server/project/settings.h"

#include "analysis/base/disk_files.h"
#include "analysis/base/trailing_commas.h"
#include "analysis/language/capabilities.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

namespace patois::project {
namespace {

using nlohmann::json;
using Text = llvm::StringRef;

constexpr uint32_t settingsCode = 90100;
constexpr int formatVersion = 1;

constexpr Text optionKeys[] = {"includeFolders", "defines",  "constants", "languageVersion",
                               "conformances",   "warnings", "lints",     "options"};
constexpr Text projectKeys[] = {"$schema", "version",   "exclude",        "searchWorkspace", "instances", "budgets",
                                "format",  "overrides", "configurations", "inputs",          "slangc",    "target"};

class Reader {
public:
  explicit Reader(Settings& settings)
      : settings(settings), folder(llvm::sys::path::parent_path(settings.file->path())) {}

  void project(const json& root) {
    if (root.contains("version") && root["version"] != formatVersion)
      return report("version", "this release reads version 1 of the settings, not " + root["version"].dump());
    settings.flags = flagsOf(root, projectKeys);
    settings.exclude = patterns(root, "exclude");
    if (const json* search = member(root, "searchWorkspace", json::value_t::boolean))
      settings.searchWorkspace = search->get<bool>();
    if (const json* style = member(root, "format", json::value_t::object))
      settings.style = styleOf(*style);
    if (const json* instances = member(root, "instances", json::value_t::object))
      for (const auto& item : instances->items())
        settings.instances[item.key()] = strings(*instances, item.key());
    if (const json* target = member(root, "target", json::value_t::string)) {
      settings.target = findLanguage(target->get<std::string>());
      if (!settings.target)
        report("target", "'target' is spirv, wgsl, hlsl, glsl, metal, cuda or cpp");
    }
    if (const json* slangc = member(root, "slangc", json::value_t::string))
      settings.slangc =
          llvm::sys::path::has_parent_path(slangc->get<std::string>()) ? resolved(*slangc) : slangc->get<std::string>();
    if (const json* files = member(root, "inputs", json::value_t::object))
      for (const auto& file : files->items())
        for (const auto& function : objectOrEmpty(*files, file.key()).items())
          settings.inputs[file.key()][function.key()] = inputsOf(objectOrEmpty(file.value(), function.key()));
    if (const json* budgets = member(root, "budgets", json::value_t::object))
      for (const auto& item : budgets->items()) {
        if (item.value().is_number_unsigned() && llvm::expectedToOptional(llvm::GlobPattern::create(item.key())))
          settings.budgets.emplace_back(item.key(), item.value().get<uint64_t>());
        else
          report(item.key(), "a budget is a pattern of function names, with a number of bytes");
      }
    if (const json* overrides = member(root, "overrides", json::value_t::array))
      for (const json& entry : *overrides) {
        if (entry.contains("files"))
          settings.overrides.push_back({patterns(entry, "files"), flagsOf(entry, {"files"})});
        else
          report("overrides", "each override is an object with 'files'");
      }
    if (const json* configurations = member(root, "configurations", json::value_t::object))
      for (const auto& item : configurations->items())
        if (member(*configurations, item.key(), json::value_t::object))
          settings.configurations.emplace_back(item.key(), flagsOf(item.value(), {}));
  }

  void reportAt(size_t begin, size_t length, const std::string& message) {
    const size_t size = settings.file->text().size();
    const FileRange range{settings.file.get(), static_cast<uint32_t>(std::min(begin, size)),
                          static_cast<uint32_t>(std::min(begin + length, size))};
    settings.problems.push_back({.code = settingsCode, .range = range, .message = message});
  }

private:
  /// The JSON library keeps no places, so a string is found again by its text.
  void report(Text culprit, const std::string& message) {
    const std::string quoted = json(culprit.str()).dump();
    const size_t at = settings.file->text().find(quoted);
    reportAt(at == Text::npos ? 0 : at, at == Text::npos ? 0 : quoted.size(), message);
  }

  const json* member(const json& object, const std::string& key, json::value_t type) {
    const auto found = object.find(key);
    if (found != object.end() && found->type() != type)
      report(key, "'" + key + "' must be of type " + json(type).type_name() + ", not " + found->type_name());
    return found != object.end() && found->type() == type ? &*found : nullptr;
  }

  std::vector<std::string> strings(const json& object, const std::string& key) {
    std::vector<std::string> result;
    if (const json* list = member(object, key, json::value_t::array))
      for (const json& item : *list) {
        if (item.is_string())
          result.push_back(item);
        else
          report(key, "'" + key + "' must hold strings only");
      }
    return result;
  }

  FilePatterns patterns(const json& object, const std::string& key) {
    FilePatterns result;
    for (const std::string& pattern : strings(object, key)) {
      if (auto glob = llvm::GlobPattern::create(pattern))
        result.patterns.push_back(pattern);
      else
        report(pattern, llvm::toString(glob.takeError()));
    }
    return result;
  }

  const json& objectOrEmpty(const json& object, const std::string& key) {
    static const json empty = json::object();
    const json* found = member(object, key, json::value_t::object);
    return found ? *found : empty;
  }

  std::string resolved(const std::string& path) const {
    llvm::SmallString<128> absolute(path);
    llvm::sys::fs::make_absolute(folder, absolute);
    return absolute.str().str();
  }

  worker::FunctionInputs inputsOf(const json& object) {
    worker::FunctionInputs inputs;
    for (const auto& item : objectOrEmpty(object, "bind").items()) {
      const std::string text = item.value().is_string() ? item.value().get<std::string>() : item.value().dump();
      inputs.bindings.emplace_back(item.key(), text.ends_with(".npy") ? resolved(text) : text);
    }
    const json& pairs = objectOrEmpty(object, "pairs");
    for (const auto& item : pairs.items())
      if (member(pairs, item.key(), json::value_t::string))
        inputs.pairs.emplace_back(item.key(), item.value());
    for (const auto& item : object.items()) {
      const json sizes = item.value().is_array() ? item.value() : json::array({item.value()});
      const auto isCount = [](const json& size) {
        return size.is_number_unsigned() && size >= 1 && size <= UINT16_MAX;
      };
      if ((item.key() == "threads" || item.key() == "groupSize") && sizes.size() <= 3 && llvm::all_of(sizes, isCount))
        llvm::copy(sizes,
                   (item.key() == "threads" ? inputs.threads = {1, 1, 1} : inputs.groupSize = {1, 1, 1}).begin());
      else if (item.key() != "bind" && item.key() != "pairs")
        report(item.key(), R"(a function's inputs have "bind", "pairs", and "threads" and "groupSize" as [X, Y, Z])");
    }
    return inputs;
  }

  StyleKeys styleOf(const json& object) {
    StyleKeys style;
    for (const auto& item : object.items()) {
      const json& value = item.value();
      if (item.key() == "indentWidth" && value.is_number_unsigned() && value >= 1 && value <= 16)
        style.indentWidth = value.get<unsigned>();
      else if (item.key() == "columnLimit" && value.is_number_unsigned() && value <= 10000)
        style.columnLimit = value.get<unsigned>();
      else if (item.key() == "useTabs" && value.is_boolean())
        style.useTabs = value.get<bool>();
      else if (item.key() == "braces" && (value == "keep" || value == "next-line" || value == "same-line"))
        style.braces = value == "keep"        ? format::Braces::Keep
                       : value == "next-line" ? format::Braces::NextLine
                                              : format::Braces::SameLine;
      else
        report(
            item.key(),
            R"('format' takes "indentWidth" (1 to 16), "columnLimit" (0 to 10000), "useTabs" (true or false) and "braces" ("keep", "next-line" or "same-line"))");
    }
    return style;
  }

  void checkKeys(const json& object, llvm::ArrayRef<Text> extraKeys) {
    std::vector<Text> known(std::begin(optionKeys), std::end(optionKeys));
    llvm::append_range(known, extraKeys);
    for (const auto& item : object.items()) {
      const Text key = item.key();
      const Text nearest = std::ranges::min(known, {}, [&](Text name) { return name.edit_distance_insensitive(key); });
      if (nearest != key)
        report(key, ("there is no setting '" + key + "' here; the closest is '" + nearest + "'").str());
    }
  }

  CompilerFlags flagsOf(const json& object, llvm::ArrayRef<Text> extraKeys) {
    checkKeys(object, extraKeys);
    CompilerFlags flags;
    const auto add = [&](Text culprit, CompilerFlag flag) {
      LanguageOptions trial;
      if (llvm::Error error = applyCompilerFlags(flag, folder, trial))
        return report(culprit, llvm::toString(std::move(error)));
      if (flag.name == "-I" && !llvm::sys::fs::is_directory(trial.includeFolders.front()))
        return report(culprit, "the folder '" + trial.includeFolders.front() + "' does not exist");
      flags.push_back(std::move(flag));
    };
    for (const std::string& path : strings(object, "includeFolders"))
      add(path, {"-I", path});
    if (const json* defines = member(object, "defines", json::value_t::object))
      for (const auto& item : defines->items()) {
        const json& value = item.value();
        const std::string text = value.is_string()    ? value.get<std::string>()
                                 : value.is_boolean() ? std::to_string(value == true)
                                                      : value.dump();
        add(item.key(), {"-D", item.key() + "=" + text});
      }
    for (const auto& item : objectOrEmpty(object, "constants").items())
      add(item.key(),
          {"-constant",
           item.key() + "=" + (item.value().is_string() ? item.value().get<std::string>() : item.value().dump())});
    if (const json* version = member(object, "languageVersion", json::value_t::string))
      add("languageVersion", {"-std", *version});
    for (const std::string& conformance : strings(object, "conformances"))
      add(conformance, {"-conformance", conformance});
    for (const char* key : {"warnings", "lints"})
      for (const auto& item : objectOrEmpty(object, key).items()) {
        const json& level = item.value();
        if (level != "off" && level != "warning" && level != "error")
          report(item.key(), R"(a warning's level is "off", "warning" or "error")");
        else
          add(item.key(), {level == "off"     ? "-warnings-disable"
                           : level == "error" ? "-warnings-as-errors"
                                              : "-W",
                           item.key()});
      }
    std::vector<std::string> words = strings(object, "options");
    auto taken = takeCompilerFlags(words);
    if (!taken)
      report("options", llvm::toString(taken.takeError()));
    else if (!words.empty())
      report(words.front(), "'" + words.front() + "' is not one of slangc's options");
    else
      for (CompilerFlag& flag : *taken)
        add("options", std::move(flag));
    return flags;
  }

  Settings& settings;
  Text folder;
};

} // namespace

bool FilePatterns::matches(Text relativePath) const {
  return llvm::any_of(patterns, [&](Text pattern) {
    // `*` crosses folders, so a leading `**/` only has to match no folder as well.
    const auto fits = [&](Text text) {
      const llvm::GlobPattern glob = llvm::cantFail(llvm::GlobPattern::create(text));
      for (Text path = relativePath; !path.empty(); path = llvm::sys::path::parent_path(path))
        if (glob.match(path))
          return true;
      return false;
    };
    return fits(pattern.rtrim('/')) || (pattern.consume_front("**/") && fits(pattern.rtrim('/')));
  });
}

std::string sourceOfJob(const SourceFile& job) {
  const auto root = nlohmann::json::parse(withoutTrailingCommas(job.text()), nullptr, false, true);
  if (!root.contains("source") || !root["source"].is_string())
    return "";
  llvm::SmallString<256> path(root["source"].get_ref<const std::string&>());
  llvm::sys::fs::make_absolute(llvm::sys::path::parent_path(job.path()), path);
  return normalPath(path);
}

Settings readSlangdSection(const json& section) {
  Settings settings;
  const auto valueOf = [&](const std::string& key) {
    return !section.is_object() ? json() : section.value(key, section.value("slang." + key, json()));
  };
  const auto addAll = [&](const std::string& key, const char* flag) {
    for (const json& item : valueOf(key)) {
      LanguageOptions trial;
      if (item.is_string() && !llvm::errorToBool(applyCompilerFlags({{flag, item}}, "", trial)))
        settings.flags.push_back({flag, item});
    }
  };
  addAll("additionalSearchPaths", "-I");
  addAll("predefinedMacros", "-D");
  addAll("predefinedLanguageVersion", "-std");
  if (const json search = valueOf("searchInAllWorkspaceDirectories"); search.is_boolean())
    settings.searchWorkspace = search.get<bool>();
  return settings;
}

Settings readSettings(std::shared_ptr<const SourceFile> file) {
  Settings settings{.file = std::move(file)};
  Reader reader(settings);
  try {
    const json root = json::parse(settings.file->text(), nullptr, true, /*ignore_comments=*/true);
    if (!root.is_object())
      reader.reportAt(0, 1, "the settings must be one JSON object");
    else if (llvm::sys::path::filename(settings.file->path()) == slangdSettingsName)
      return readSlangdSection(root);
    else
      reader.project(root);
  } catch (const json::parse_error& error) {
    reader.reportAt(error.byte - 1, 1, "this is not valid JSON: " + Text(error.what()).split(": ").second.str());
  } catch (const json::exception& error) {
    reader.reportAt(0, 0, error.what());
  }
  return settings;
}

} // namespace patois::project
