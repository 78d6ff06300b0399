#include "analysis/base/spelling.h"

#ifdef _WIN32
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/ConvertUTF.h>
#include <windows.h>

#include <mutex>
#include <optional>
#endif

namespace patois {

#ifdef _WIN32

namespace {

namespace paths = llvm::sys::path;
using Text = llvm::StringRef;

/// With these prefixes a path may be of any length.
constexpr llvm::StringLiteral longDrive = R"(\\?\)";
constexpr llvm::StringLiteral longShare = R"(\\?\UNC\)";
constexpr llvm::StringLiteral share = R"(\\)";

std::optional<std::string> listedName(Text path) {
  // The search would take these for wildcards.
  if (path.find_first_of("*?<>\"") != Text::npos)
    return std::nullopt;

  const Text prefix = path.consume_front(share) ? longShare : longDrive;
  std::wstring wide;
  WIN32_FIND_DATAW found{};
  HANDLE search = llvm::ConvertUTF8toWide((prefix + path).str(), wide)
                      ? FindFirstFileExW(wide.c_str(), FindExInfoBasic, &found, FindExSearchNameMatch, nullptr, 0)
                      : INVALID_HANDLE_VALUE;
  if (search == INVALID_HANDLE_VALUE)
    return std::nullopt;
  FindClose(search);

  std::string name;
  return llvm::convertWideToUTF8(found.cFileName, name) ? std::optional(name) : std::nullopt;
}

/// What is found is remembered, so a file keeps its spelling while the process lives.
std::string listedPath(Text path, llvm::StringMap<std::string>& known) {
  if (const auto found = known.find(path); found != known.end())
    return found->second;
  if (!paths::has_relative_path(path))
    return path.starts_with(share) ? path.lower() : path.upper();

  const Text folder = paths::parent_path(path);
  // No folder lists a share.
  if (path.starts_with(share) && !paths::has_relative_path(folder))
    return folder.lower() + paths::filename(path).lower();

  const std::optional<std::string> name = listedName(path);
  llvm::SmallString<256> result(listedPath(folder, known));
  paths::append(result, name ? Text(*name) : paths::filename(path));
  if (name)
    known[path] = result.str();
  return std::string(result);
}

} // namespace

std::string usualSpelling(Text path) {
  static std::mutex mutex;
  static auto& known = *new llvm::StringMap<std::string>;

  const Text start = path.consume_front(longShare) ? Text(share) : "";
  path.consume_front(longDrive);
  const std::scoped_lock lock(mutex);
  return listedPath((start + path).str(), known);
}

#else

std::string usualSpelling(llvm::StringRef path) { return path.str(); }

#endif

} // namespace patois
