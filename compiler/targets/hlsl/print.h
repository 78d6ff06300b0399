// Prints the legal form as HLSL, in what the classic language and that of 2021 have in common.
#pragma once

#include "compiler/targets/shader/shader.h"

namespace patois::hlsl {

/// With `lines`, it has `#line` directives. The text means nothing after an error.
std::string print(const shader::Shader& shader, const PlaceResolver* lines, Diagnostics& diagnostics);

} // namespace patois::hlsl
