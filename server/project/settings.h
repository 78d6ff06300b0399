// A project's `patois.json`, or the `slangdconfig.json` of an existing set-up.
#pragma once

#include "analysis/format/format.h"
#include "analysis/language/capability_set.h"
#include "analysis/options/flags.h"
#include "server/worker/protocol.h"

#include <nlohmann/json_fwd.hpp>

namespace patois::project {

constexpr llvm::StringLiteral settingsName = "patois.json";
constexpr llvm::StringLiteral slangdSettingsName = "slangdconfig.json";

/// Matches paths relative to the project's root, with `/` between folders. A folder's pattern matches what is in it.
struct FilePatterns {
  std::vector<std::string> patterns;
  bool matches(llvm::StringRef relativePath) const;
};

/// The keys of `format` that are given.
struct StyleKeys {
  std::optional<unsigned> indentWidth;
  std::optional<unsigned> columnLimit;
  std::optional<bool> useTabs;
  std::optional<format::Braces> braces;
};

struct Settings {
  struct Override {
    FilePatterns files;
    CompilerFlags flags;
  };

  CompilerFlags flags;
  std::vector<Override> overrides;
  std::vector<std::pair<std::string, CompilerFlags>> configurations;
  FilePatterns exclude;
  /// Generic instances for the checkpoint report, by the file that declares them.
  std::map<std::string, std::vector<std::string>> instances;
  /// How `call` and `gradcheck` call a function, by the file that declares it and its name.
  std::map<std::string, std::map<std::string, worker::FunctionInputs>> inputs;
  /// What entry points and bindings are checked for. Hover and `--compiler slangc` take SPIR-V when there is none.
  std::optional<Language> target;
  /// The program that `--compiler slangc` starts.
  std::string slangc = "slangc";
  /// The most bytes that a backward derivative may hold for each thread, by a pattern of function names.
  std::vector<std::pair<std::string, uint64_t>> budgets;
  std::optional<bool> searchWorkspace;
  std::optional<StyleKeys> style;
  /// What is wrong with the file. The rest of it still holds.
  Diagnostics problems;
  std::shared_ptr<const SourceFile> file;
};

Settings readSettings(std::shared_ptr<const SourceFile> file);

/// The path of a job file's `source`; empty when it names none.
std::string sourceOfJob(const SourceFile& job);

/// Reads slangd's keys, with or without their `slang.` prefix, from an editor's settings.
Settings readSlangdSection(const nlohmann::json& section);

} // namespace patois::project
