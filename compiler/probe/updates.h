// Makes a probe note each cell of shared memory that a thread reads and writes back without an atomic.
#pragma once

#include "compiler/probe/shape.h"

namespace patois::probe {

/// Of an optimised module, in which such a read and its write are in one function.
void noteUpdates(ir::Module& module, const Shape& shape, ir::GlobalId threadIndex, Instruments& instruments);

} // namespace patois::probe
