#include "compiler/driver/loader.h"

#include "analysis/base/module_file.h"
#include "compiler/driver/modules.h"

#include <llvm/Support/Path.h>

namespace patois::driver {

llvm::Error Loader::open(const Inputs& inputs, const LanguageOptions& options) {
  compilation.emplace(units, options);
  for (const std::string& other : inputs.linked)
    if (!isModuleFile(other))
      compilation->program.join(other);
  if (llvm::Error error = compilation->load(inputs.file, cancelled))
    return error;
  return checkModules(compilation->program);
}

llvm::Error Loader::link(const Inputs& inputs, const LanguageOptions& options) {
  if (llvm::Error error = joinInputs(inputs, files, append))
    return error;
  if (llvm::Error error = open(inputs, options))
    return error;

  llvm::Expected<std::string> exports = exportsFor(inputs, *compilation);
  if (!exports)
    return exports.takeError();
  if (!exports->empty()) {
    append(inputs.file, *exports);
    if (llvm::Error error = open(inputs, options))
      return error;
  }
  return compilation->hasErrors() ? llvm::Error::success() : checkConformances(inputs, *compilation);
}

llvm::Error Loader::load(const Inputs& inputs, LanguageOptions options) {
  // So that an `import` of a linked module finds that file.
  for (const std::string& other : inputs.linked)
    if (const auto file = files.read(other); file && isModuleFile(other))
      options.includeFolders.push_back(llvm::sys::path::parent_path((*file)->path()).str());

  return std::exchange(isLinked, true) ? open(inputs, options) : link(inputs, options);
}

llvm::Error Loader::reload(const Inputs& inputs, llvm::ArrayRef<std::string> edited) {
  compilation->program.refresh(edited);
  return compilation->load(inputs.file, cancelled);
}

bool isHiddenBySource(FileSystem& files, llvm::StringRef path) {
  return isModuleFile(path) && files.read(path.drop_back(moduleEnding.size()).str() + ".slang");
}

llvm::ErrorOr<std::shared_ptr<const SourceFile>> NotedFiles::read(llvm::StringRef path) {
  paths.insert(normalPath(path));
  if (prefersSources && isHiddenBySource(*this, path))
    return std::make_error_code(std::errc::no_such_file_or_directory);
  return files.read(path);
}

DiskLoader::DiskLoader(bool prefersSources)
    : sources(files, prefersSources), loader(files, units, [this](llvm::StringRef path, const std::string& text) {
        files.setBuffer(path, (*files.read(path))->text().str() + text);
      }) {}

} // namespace patois::driver
