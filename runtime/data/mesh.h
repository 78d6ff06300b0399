// Reads the triangles of Wavefront OBJ files.
#pragma once

#include "runtime/data/npy.h"

namespace patois::data {

/// `model.obj`, `model.obj#normals` or `model.obj#texcoords`.
bool isMesh(llvm::StringRef path);

/// A row for each corner of each triangle: its position, or what the path asks for. Larger faces are cut up.
llvm::Expected<Array> readMesh(llvm::StringRef path);

} // namespace patois::data
