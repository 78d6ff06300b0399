// Prints the legal form as HLSL, in what the classic language and that of 2021 have in common.
#pragma once

#include "compiler/targets/shader/shader.h"

namespace patois::hlsl {

/// The text means nothing after an error.
std::string print(const shader::Shader& shader, const TargetOptions& options, const PlaceResolver& places,
                  Diagnostics& diagnostics);

} // namespace patois::hlsl
