#include "analysis/base/replace_file.h"

#include "analysis/base/error_text.h"
#include "analysis/base/spelling.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/raw_ostream.h>

namespace patois {
namespace {

namespace fs = llvm::sys::fs;

std::error_code writeAll(llvm::raw_fd_ostream& out, llvm::StringRef contents) {
  out << contents;
  out.flush();
  const std::error_code error = out.error();
  out.clear_error();
  return error;
}

const ErrorText inUse("another program has it open; close it there");

/// Windows replaces an open file only if every program that has it open allows that. LLVM waits a moment for them.
std::error_code moveOver(const llvm::Twine& from, const llvm::Twine& to) {
  const std::error_code error = fs::rename(from, to);
  return isWindows && error == std::errc::permission_denied ? inUse.code() : error;
}

/// Not `llvm::writeToOutput`, which puts the new file in place although the disk filled while it was written.
std::error_code replace(llvm::StringRef path, llvm::StringRef contents) {
  fs::file_status old;
  const bool exists = !fs::status(path, old);
  if (path == "-" || (exists && !fs::is_regular_file(old))) {
    std::error_code error;
    llvm::raw_fd_ostream device(path, error);
    return error ? error : writeAll(device, contents);
  }
  if (exists && !fs::can_write(path))
    return std::make_error_code(std::errc::permission_denied);
  // A link stays one. A new file has no real path yet, and some of Windows' drives never give one.
  llvm::SmallString<256> target;
  if (fs::real_path(path, target) || target.empty())
    target = path;
  int descriptor = -1;
  // The name is made here, because LLVM would take a '%' in the folder's name for a place to vary.
  const std::string name = llvm::formatv("{0}.{1:x-}.tmp", target, llvm::sys::Process::GetRandomNumber());
  if (const std::error_code error = fs::openFileForWrite(name, descriptor, fs::CD_CreateNew))
    return error;
  llvm::sys::RemoveFileOnSignal(name);
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/false);
  std::error_code error = writeAll(out, contents);
  if (!error && exists)
    error = fs::setPermissions(name, old.permissions());
  if (const std::error_code closed = llvm::sys::Process::SafelyCloseFileDescriptor(descriptor); !error)
    error = closed ? closed : moveOver(name, target);
  if (error)
    std::ignore = fs::remove(name);
  llvm::sys::DontRemoveFileOnSignal(name);
  return error;
}

} // namespace

llvm::Error replaceFile(llvm::StringRef path, llvm::StringRef contents) {
  const std::error_code error = replace(path, contents);
  return error ? llvm::createStringError("cannot write '" + path + "': " + error.message()) : llvm::Error::success();
}

} // namespace patois
