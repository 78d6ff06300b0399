// A shader's bindings and entry points, for the C interface.
#pragma once

#include "compiler/driver/compile.h"
#include "library/result.h"

namespace patois::library {

const patois_reflection* reflect(Arena& arena, sema::Program& program, const driver::LaidOut& shaders,
                                 const driver::Format& format);

/// Only the names and stages of those that the module declares.
const patois_reflection* listEntryPoints(Arena& arena, pipeline::Compilation& compilation);

} // namespace patois::library
