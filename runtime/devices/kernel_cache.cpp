#include "runtime/devices/kernel_cache.h"

#include "analysis/base/replace_file.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

namespace patois::devices {

namespace {

constexpr uint64_t defaultBytes = 256 << 20;
constexpr uint64_t mostEntries = 2000;

/// Empty when there is to be no cache.
std::string pathOf(llvm::StringRef key) {
  llvm::SmallString<128> path(llvm::sys::Process::GetEnv("PATOIS_KERNEL_CACHE").value_or(""));
  if (path.empty() && llvm::sys::path::cache_directory(path))
    llvm::sys::path::append(path, "patois", "kernels");
  static int anchor = 0;
  llvm::sys::fs::file_status build;
  if (path.empty() || path == "off" || llvm::sys::fs::status(llvm::sys::fs::getMainExecutable("", &anchor), build))
    return "";
  // LLVM prunes only files with this prefix, so a user's own are safe.
  const std::string built = std::to_string(build.getLastModificationTime().time_since_epoch().count());
  llvm::sys::path::append(path, "llvmcache-" + digestOf({PATOIS_VERSION, std::to_string(build.getSize()), built, key}));
  return path.str().str();
}

} // namespace

std::string digestOf(llvm::ArrayRef<llvm::StringRef> texts) {
  llvm::BLAKE3 hash;
  for (const llvm::StringRef text : texts) {
    hash.update(std::to_string(text.size()) + ":");
    hash.update(text);
  }
  return llvm::toHex(hash.final<20>(), true);
}

std::optional<std::string> findCached(llvm::StringRef key) {
  const auto file = llvm::MemoryBuffer::getFile(pathOf(key), false, false, /*IsVolatile=*/true);
  const auto [digest, contents] = (file ? (*file)->getBuffer() : "").split('\n');
  return file && digest == digestOf({key, contents}) ? std::optional(contents.str()) : std::nullopt;
}

void storeCached(llvm::StringRef key, llvm::StringRef contents) {
  const std::string path = pathOf(key);
  const llvm::StringRef folder = llvm::sys::path::parent_path(path);
  if (path.empty() || llvm::sys::fs::create_directories(folder, true, llvm::sys::fs::owner_all))
    return;
  llvm::consumeError(replaceFile(path, digestOf({key, contents}) + '\n' + contents.str()));
  llvm::CachePruningPolicy policy{
      .Interval = std::chrono::seconds(0), .MaxSizeBytes = defaultBytes, .MaxSizeFiles = mostEntries};
  llvm::to_integer(llvm::sys::Process::GetEnv("PATOIS_KERNEL_CACHE_BYTES").value_or(""), policy.MaxSizeBytes);
  llvm::pruneCache(folder, policy);
}

} // namespace patois::devices
