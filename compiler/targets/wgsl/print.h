// Prints the legal form as WGSL.
#pragma once

#include "compiler/targets/shader/shader.h"

namespace patois::wgsl {

struct Options {
  /// The language asks for `enable subgroups;`, which wgpu refuses although it has them.
  bool enablesSubgroups = true;
};

/// The text means nothing after an error.
std::string print(const shader::Shader& shader, Options options, Diagnostics& diagnostics);

} // namespace patois::wgsl
