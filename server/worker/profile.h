// `run --profile`: the work of each source line, from the counters of a launch.
#pragma once

#include "runtime/data/image.h"
#include "runtime/data/kernel.h"

namespace patois::worker {

/// For one thread, on average.
struct LineWork {
  const SourceFile* file = nullptr;
  uint32_t line = 0;
  double forward = 0;
  double replayed = 0;
  double backward = 0;

  double total() const { return forward + replayed + backward; }
};

/// By file and line. `threads` counts those of every launch.
std::vector<LineWork> profileOf(const data::Kernel& kernel, const data::Image& image, const PlaceResolver& places,
                                double threads);

std::string profileText(llvm::ArrayRef<LineWork> lines);
std::string profileJson(llvm::ArrayRef<LineWork> lines);

} // namespace patois::worker
