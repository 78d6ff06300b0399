// Windows takes many spellings of a path for one file.
#pragma once

#include <llvm/Support/Path.h>

#include <string>

namespace patois {

constexpr bool isWindows = llvm::sys::path::is_style_windows(llvm::sys::path::Style::native);

/// On Windows: with a capital for the drive, no `\\?\`, and each name that exists as its folder lists it. Links and
/// mapped drives stay. The path must be absolute, native and without dots.
std::string usualSpelling(llvm::StringRef path);

} // namespace patois
