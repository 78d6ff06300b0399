// `patois fmt`.
#include "analysis/format/format.h"

#include "analysis/base/disk_files.h"
#include "analysis/base/replace_file.h"
#include "server/cli/commands.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

namespace patois::cli {
namespace {

/// The text in the encoding of the bytes that it replaces.
std::string encodeLike(llvm::StringRef bytes, const std::string& text) {
  if (!llvm::hasUTF16ByteOrderMark({bytes.data(), bytes.size()}))
    return (bytes.starts_with("\xEF\xBB\xBF") ? "\xEF\xBB\xBF" : "") + text;
  llvm::SmallVector<llvm::UTF16, 0> units;
  llvm::convertUTF8ToUTF16String(text, units);
  const bool isBigEndian = bytes[0] == '\xFE';
  std::string encoded = bytes.take_front(2).str();
  for (const llvm::UTF16 unit : units)
    encoded += {static_cast<char>(isBigEndian ? unit >> 8 : unit), static_cast<char>(isBigEndian ? unit : unit >> 8)};
  return encoded;
}

int formatFile(project::Project& project, const std::string& path, bool onlyChecks) {
  const auto opened = project.open(path, "");
  if (!opened)
    return fail("cannot read '" + path + "': " + opened.getError().message());
  llvm::Expected<format::Style> style = project.styleFor(path);
  if (!style)
    return fail(llvm::toString(style.takeError()));

  const syntax::Unit& unit = opened->program->unit(opened->program->findUnit(path));
  const auto edits = format::formatEdits(unit, *style);
  if (edits.empty())
    return Success;
  if (onlyChecks) {
    llvm::outs() << project.relativePath(path) << ":" << unit.file().lineColumn(edits[0].end).line
                 << ": is not formatted\n";
    return Failed;
  }
  if (llvm::Error error = replaceSource(path, format::applyEdits(unit.file().text(), edits)))
    return fail(llvm::toString(std::move(error)));
  return Success;
}

} // namespace

llvm::Error replaceSource(const std::string& path, const std::string& text) {
  const auto bytes = llvm::MemoryBuffer::getFile(path);
  if (!bytes)
    return llvm::createFileError(path, bytes.getError());
  return replaceFile(path, encodeLike((*bytes)->getBuffer(), text));
}

int formatFiles(const FormatArguments& arguments, const SourceArguments& source) {
  DiskFiles files;
  int status = Success;
  for (const std::string& given :
       arguments.paths.empty() ? std::vector{projectRootOf(normalPath("."))} : arguments.paths) {
    const std::string path = normalPath(given);
    const auto project = openProject(projectRootOf(path), files, source);
    if (!project)
      return BadUsage;
    const bool isFolder = llvm::sys::fs::is_directory(path);
    std::optional<std::vector<std::string>> listed = filesAt(path);
    if (!listed)
      return BadUsage;

    std::vector<std::string>& paths = *listed;
    llvm::erase_if(paths, [&](llvm::StringRef file) {
      return isFolder && ((!file.ends_with(".slang") && !file.ends_with(".slangh")) ||
                          project->settings().exclude.matches(project->relativePath(file)));
    });
    if (paths.empty())
      return fail("there is no .slang file in '" + given + "'");
    for (const std::string& file : paths)
      status = std::max(status, formatFile(*project, file, arguments.onlyChecks));
  }
  return status;
}

} // namespace patois::cli
