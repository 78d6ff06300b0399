// Reads and writes PNG and Radiance HDR files.
#pragma once

#include "runtime/data/npy.h"

namespace patois::data {

constexpr uint32_t largestPictureSide = 16384;

bool isPicture(llvm::StringRef path);

/// Its shape is height, width and 4 channels. A PNG's numbers are its own 8-bit or 16-bit integers, as `scalar` says.
llvm::Expected<Array> readPicture(llvm::StringRef path);

/// The bytes of a file of that name, from 1 to 4 channels. A PNG takes 0 to 1, and clamps the rest.
std::string encodePicture(llvm::StringRef path, uint32_t width, uint32_t height, llvm::ArrayRef<double> channels);

} // namespace patois::data
