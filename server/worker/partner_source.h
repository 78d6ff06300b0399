// The stages that `draw` gives one which cannot run without them. They name the user's types, so they are source; those
// that only pass values on are in runtime/devices/partners.h.
#pragma once

#include "compiler/pipeline/compilation.h"

namespace patois::worker {

/// A buffer with the payload of each pixel's ray, or of each mesh group that was launched.
constexpr const char* payloadsName = "payloads";

struct PartnerSource {
  /// To be appended to the file.
  std::string text;
  std::vector<EntryPointRequest> entryPoints;
  bool hasPayloads = false;
};

/// Empty when the shaders need none, or when nothing says what it would be. `groups` are those of a mesh shader.
PartnerSource partnersFor(sema::Program& program, llvm::ArrayRef<pipeline::ShaderRequest> shaders,
                          std::array<uint32_t, 3> groups, uint32_t width);

} // namespace patois::worker
