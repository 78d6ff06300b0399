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
  /// As JSON; empty without `--profile`.
  std::string profile;
};

enum class Format : uint8_t { Table, Typed, Hex, Json };

/// A table, unless the name is typed, hex or json.
Format formatNamed(llvm::StringRef name);

/// The shortest text that reads back as the same value of that type.
std::string numberText(Scalar scalar, double value);
/// Of the scalar with that index among all of the output's: `points[2][0].y`.
std::string nameOfScalar(const Output& output, layout::Layout& layout, uint64_t index);

std::string printOutputs(const Image& image, layout::Layout& layout, Format format, const Timing& timing);

} // namespace patois::data
