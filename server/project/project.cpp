#include "server/project/project.h"

#include "analysis/base/disk_files.h"
#include "analysis/base/spelling.h"
#include "analysis/ide/diagnose.h"
#include "analysis/language/capabilities.h"
#include "server/project/style_files.h"
#include "server/system/programs.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace patois::project {
namespace {

namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;
using Text = llvm::StringRef;

constexpr uint32_t missingImportCode = 1;
constexpr uint32_t missingIncludeCode = 15300;
/// A home folder opened by mistake must not stall the first import.
constexpr size_t mostEntries = 500'000;

std::string pathIn(Text folder, Text name) { return normalPath((folder + "/" + name).str()); }

bool isOfShaders(Text extension) {
  return llvm::is_contained({".slang", ".slangh", ".hlsl", ".hlsli", ".fx", ".fxh", ".usf", ".ush", ".h"}, extension);
}

bool isOfKind(Text extension, Text wanted) {
  if (wanted == ".cpp")
    return llvm::is_contained({".c", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".cu", ".cuh", ".mm"}, extension);
  return wanted.empty() ? isOfShaders(extension) : extension == wanted;
}

std::vector<std::string> foldersStartingWith(const std::string& parent, Text prefix) {
  std::vector<std::string> result;
  std::error_code error;
  for (fs::directory_iterator entry(parent, error), end; entry != end && !error; entry.increment(error))
    if (paths::filename(entry->path()).starts_with(prefix))
      result.push_back(entry->path());
  llvm::sort(result);
  return result;
}

std::optional<std::string> findSlangPy(Text root) {
  std::vector<std::string> environments;
  for (const char* variable : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    if (const auto value = llvm::sys::Process::GetEnv(variable))
      environments.push_back(*value);
  for (Text folder = root; !folder.empty(); folder = paths::parent_path(folder))
    environments.insert(environments.end(), {pathIn(folder, ".venv"), pathIn(folder, "venv")});
  for (const std::string& environment : environments) {
    std::vector<std::string> libraries = foldersStartingWith(pathIn(environment, "lib"), "python");
    libraries.push_back(pathIn(environment, "Lib"));
    for (const std::string& library : libraries)
      if (std::string folder = pathIn(library, "site-packages/slangpy/slang"); fs::is_directory(folder))
        return folder;
  }
  return std::nullopt;
}

/// What SlangPy passes to the compiler for a Vulkan device.
CompilerFlags slangPyDefaults() {
  return {{"-matrix-layout-row-major", ""},  {"-D", "__SHADER_TARGET_MAJOR=6"},
          {"-D", "__SHADER_TARGET_MINOR=6"}, {"-D", "SGL_ENABLE_NVAPI=0"},
          {"-D", "SGL_ENABLE_PRINT=0"},      {"-warnings-disable", "30856,41012,31010,30051,31106,31107"}};
}

} // namespace

bool isInside(Text path, Text folder) {
  return path.consume_front(folder) &&
         (path.empty() || paths::is_separator(path.front()) || paths::is_separator(folder.back()));
}

Listing listShaderFiles(Text folder, Text otherExtension) {
  Listing result;
  size_t seen = 0;
  for (std::vector<std::string> pending{folder.str()}; !pending.empty();) {
    const std::string current = std::move(pending.back());
    pending.pop_back();

    std::error_code error;
    for (fs::directory_iterator entry(current, error, false), end; entry != end && !error && ++seen < mostEntries;
         entry.increment(error)) {
      const Text name = paths::filename(entry->path());
      const Text extension = paths::extension(name);
      if (name.starts_with(".") || name == "node_modules" || name == "site-packages")
        continue;

      const bool isUnknown = entry->type() == fs::file_type::type_unknown;
      if ((isUnknown ? fs::get_file_type(entry->path(), false) : entry->type()) == fs::file_type::directory_file)
        pending.push_back(entry->path());
      else if (isOfKind(extension, otherExtension))
        result.files.push_back(entry->path());
    }
    if (error)
      result.unreadable.emplace_back(current, error);
  }

  llvm::sort(result.files);
  return result;
}

std::optional<std::string> Project::findRoot(Text folder) {
  for (; !folder.empty(); folder = paths::parent_path(folder))
    if (fs::exists(pathIn(folder, settingsName)) || fs::exists(pathIn(folder, slangdSettingsName)))
      return folder.str();
  return std::nullopt;
}

Project::Project(std::string root, FileSystem& files, Settings given, std::string base)
    : rootFolder(std::move(root)), files(files), given(std::move(given)), base(std::move(base)),
      cache(files, [this](Text name, Text includer) { return search(name, includer); }) {
  for (const Text name : {settingsName, slangdSettingsName}) {
    const std::string path = pathIn(rootFolder, name);
    auto file = files.read(path);
    if (file) {
      stored = readSettings(std::move(*file));
      return;
    }
    if (file.getError() != std::errc::no_such_file_or_directory)
      stored.problems.push_back({.code = 1, .message = "cannot read '" + path + "': " + file.getError().message()});
  }
}

std::string Project::relativePath(Text path) const {
  return paths::convert_to_slash(isInside(path, rootFolder) ? path.drop_front(rootFolder.size()).ltrim("/\\") : path);
}

CompilerFlags Project::storedFlagsFor(Text path, Text configuration) const {
  CompilerFlags flags = stored.flags;
  for (const Settings::Override& entry : stored.overrides)
    if (entry.files.matches(relativePath(path)))
      llvm::append_range(flags, entry.flags);
  for (const auto& [name, added] : stored.configurations)
    if (name == configuration)
      llvm::append_range(flags, added);
  return flags;
}

LanguageOptions Project::optionsFor(Text path, Text configuration, bool usesSlangPy) const {
  // Every flag was tried when it was read.
  LanguageOptions options;
  if (usesSlangPy)
    llvm::cantFail(applyCompilerFlags(slangPyDefaults(), rootFolder, options));
  llvm::cantFail(applyCompilerFlags(storedFlagsFor(path, configuration), rootFolder, options));
  const auto storedFolders = static_cast<ptrdiff_t>(options.includeFolders.size());
  llvm::cantFail(applyCompilerFlags(given.flags, base, options));
  std::ranges::rotate(options.includeFolders, options.includeFolders.begin() + storedFolders);
  if (usesSlangPy &&
      llvm::none_of(options.defines, [](const auto& define) { return Text(define.first).starts_with("__TARGET_"); }))
    options.defines.emplace_back("__TARGET_VULKAN__", "1");
  // As in slangc, a stage alone is that of `main`.
  if (!options.entryPoints.empty() && options.entryPoints.back().name.empty())
    options.entryPoints.back().name = "main";
  return options;
}

const std::vector<std::string>& Project::filesEndingIn(Text extension) const {
  const Text key = isOfShaders(extension) ? "" : extension;
  const std::scoped_lock lock(mutex);

  const auto [entry, isNew] = listings.try_emplace(key.str());
  if (isNew) {
    entry->second = listShaderFiles(rootFolder, key).files;
    llvm::erase_if(entry->second, [&](const std::string& path) { return stored.exclude.matches(relativePath(path)); });
  }
  return entry->second;
}

Target Project::shaderTarget() const {
  return target() == Language::Wgsl ? Target::Wgsl : target() == Language::Hlsl ? Target::Hlsl : Target::Spirv;
}

llvm::Expected<format::Style> Project::styleFor(Text path, const format::Style& asks) const {
  format::Style style = stored.style ? format::Style() : asks;
  // Read afresh, since no watcher covers them.
  DiskFiles disk;
  if (llvm::Error error = applyStyleFiles(path, disk, style))
    return error;

  const StyleKeys keys = stored.style.value_or(StyleKeys());
  if (keys.indentWidth) {
    style.indentWidth = *keys.indentWidth;
    style.tabWidth = 0;
  }
  style.columnLimit = keys.columnLimit.value_or(style.columnLimit);
  style.useTabs = keys.useTabs.value_or(style.useTabs);
  if (keys.braces)
    style.setBraces(*keys.braces);
  return style;
}

void Project::hintAtCase(Diagnostic& missing) const {
  const Text written = missing.range.file->text().slice(missing.range.begin, missing.range.end);
  const bool isPath = written.starts_with("\"") || written.starts_with("<");
  std::string wanted = written.trim("\"<>").str();
  std::ranges::replace(wanted, isPath ? '\\' : '.', '/');
  if (missing.code == missingImportCode && !Text(wanted).ends_with_insensitive(".slang"))
    wanted += ".slang";

  const std::string tail = "/" + Text(wanted).ltrim("./").str();
  for (const std::string& path : filesEndingIn(Text(paths::extension(tail)).lower()))
    if (const std::string slashed = paths::convert_to_slash(path);
        Text(slashed).ends_with_insensitive(tail) && !Text(slashed).ends_with(tail)) {
      missing.message += "; '" + relativePath(path) + "' differs only in case";
      return;
    }
}

Diagnostics Project::diagnose(sema::Program& program, ModuleId module, const std::function<bool()>& cancelled) const {
  Diagnostics diagnostics = ide::diagnose(program, module, cancelled, target());
  for (Diagnostic& each : diagnostics)
    if ((each.code == missingImportCode || each.code == missingIncludeCode) && each.range.file)
      hintAtCase(each);
  return diagnostics;
}

const std::vector<std::string>& Project::libraryFolders() const {
  std::call_once(discovered, [&] {
    std::vector<std::string> installations;
    if (const auto slangPy = findSlangPy(rootFolder)) {
      libraries.push_back(*slangPy);
      installations.push_back(paths::parent_path(*slangPy).str());
    }
    llvm::SmallString<256> compiler;
    if (const auto onPath = system::findProgram("slangc"); onPath && !fs::real_path(*onPath, compiler))
      installations.insert(installations.end(), {pathIn(compiler, ".."), pathIn(compiler, "../../lib")});
    for (const std::string& installation : installations)
      llvm::append_range(libraries, foldersStartingWith(installation, "slang-standard-module"));
  });
  return libraries;
}

std::optional<std::string> Project::search(Text relativePath, Text importer) const {
  const auto remember = [&](const std::string& path, Text folder) {
    const std::scoped_lock lock(mutex);
    if (!llvm::is_contained(found, folder))
      found.push_back(folder.str());
    return path;
  };
  for (const std::string& folder : libraryFolders())
    if (const std::string path = pathIn(folder, relativePath); files.read(path))
      return remember(path, folder);
  if (!given.searchWorkspace.value_or(true) || !stored.searchWorkspace.value_or(true))
    return std::nullopt;
  llvm::SmallString<128> tail("/" + relativePath.str());
  paths::native(tail);
  const std::string* best = nullptr;
  const auto closeness = [&](const std::string& path) {
    return std::pair(std::ranges::mismatch(path, importer).in1 - path.begin(), -static_cast<ptrdiff_t>(path.size()));
  };
  for (const std::string& path : filesEndingIn(paths::extension(relativePath)))
    if ((isWindows ? Text(path).ends_with_insensitive(tail) : Text(path).ends_with(tail)) && path != importer &&
        (!best || closeness(path) > closeness(*best)))
      best = &path;
  if (!best)
    return std::nullopt;
  return remember(*best, Text(*best).drop_back(tail.size()));
}

std::shared_ptr<sema::Program> Project::programFor(LanguageOptions options, Programs& programs) {
  const auto found = llvm::find_if(programs, [&](const auto& program) { return program->options() == options; });
  if (found != programs.end()) {
    std::rotate(found, found + 1, programs.end());
    return programs.back();
  }

  // Those that somebody else holds are in use.
  constexpr int mostUnused = 3;
  const auto isUnused = [](const auto& program) { return program.use_count() == 1; };
  if (llvm::count_if(programs, isUnused) >= mostUnused)
    programs.erase(llvm::find_if(programs, isUnused));
  const auto searchHere = [this](Text name, Text importer) { return search(name, importer); };
  return programs.emplace_back(std::make_shared<sema::Program>(cache, std::move(options), searchHere));
}

llvm::ErrorOr<Opened> Project::open(Text path, Text configuration, Programs* shared) {
  Programs own;
  const auto openWith = [&](bool usesSlangPy) -> llvm::ErrorOr<Opened> {
    auto program = programFor(optionsFor(path, configuration, usesSlangPy), shared ? *shared : own);
    const auto module = program->open(path);
    if (!module)
      return module.getError();
    return Opened{std::move(program), *module};
  };
  // Whether SlangPy is imported shows only once the imports are loaded; a look at the text mostly saves loading twice.
  const auto file = files.read(path);
  const bool guess = file && (*file)->text().contains("slangpy");
  auto opened = openWith(guess);
  if (!opened || opened->program->reaches(opened->module, Name("slangpy")) == guess)
    return opened;
  return openWith(!guess);
}

llvm::Error Project::prepare(worker::Request& request, Text configuration, Programs* shared) {
  std::string path = normalPath(request.file);
  // A job is compiled as its source is. The worker says what is wrong with one that has none.
  if (const auto job = files.read(path); job && worker::isJobFile(path)) {
    path = sourceOfJob(**job);
    if (path.empty() || !files.read(path))
      return llvm::Error::success();
  }
  const auto opened = open(path, configuration, shared);
  if (!opened)
    return llvm::createStringError("cannot read '" + request.file + "': " + opened.getError().message());
  request.language = opened->program->options();
  if (const auto named = stored.instances.find(relativePath(path)); named != stored.instances.end())
    llvm::append_range(request.instances, named->second);
  if (const auto kept = stored.inputs.find(relativePath(path)); kept != stored.inputs.end())
    request.keptInputs = kept->second;
  CompilerFlags flags = storedFlagsFor(path, configuration);
  llvm::append_range(flags, given.flags);
  request.constants = constantsIn(flags);
  request.budgets = stored.budgets;
  request.slangc = stored.slangc;
  request.slangcTarget = nameOf(languageOf(shaderTarget()));
  const std::scoped_lock lock(mutex);
  llvm::append_range(request.language.includeFolders, found);
  return llvm::Error::success();
}

} // namespace patois::project
