// The ray generation shader that `draw` gives hit, miss and callable shaders that have none.
#pragma once

#include "compiler/pipeline/compilation.h"

namespace patois::worker {

constexpr const char* rayPartnerName = "partnerRays";
/// Its buffer, with the payload of each pixel's ray.
constexpr const char* payloadsName = "payloads";

/// To be appended to the file. Empty unless the shaders trace rays, lack such a shader, and have a payload.
std::string rayPartnerFor(sema::Program& program, llvm::ArrayRef<pipeline::ShaderRequest> shaders);

} // namespace patois::worker
