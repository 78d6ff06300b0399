// A launch's output buffers as text.
#pragma once

#include "compiler/layout/layout.h"
#include "runtime/data/image.h"

namespace patois::data {

struct Timing {
  std::string device;
  double compileMs = 0;
  double kernelMs = 0;
  /// The kernel came from the cache, and nothing was compiled.
  bool isCached = false;
  std::string compiler = "patois";
};

enum class Format : uint8_t { Table, Typed, Hex, Json };

/// A table, unless the name is typed, hex or json.
Format formatNamed(llvm::StringRef name);

std::string printOutputs(const Image& image, layout::Layout& layout, Format format, const Timing& timing);

} // namespace patois::data
