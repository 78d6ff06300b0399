// Arrays of numbers, from files or from a host, into device memory and out again.
#pragma once

#include "compiler/layout/layout.h"
#include "runtime/data/image.h"
#include "runtime/data/input.h"
#include "runtime/data/npy.h"

namespace patois::data {

/// Saturates.
uint64_t productOf(llvm::ArrayRef<uint64_t> sizes);
/// `[2, 3]`.
std::string shapeText(llvm::ArrayRef<uint64_t> shape);

/// Whether it is named as a `.npy`, `.png` or `.hdr` file, or as a mesh.
bool isArrayFile(llvm::StringRef path);
llvm::Expected<Input> readArrayFile(llvm::StringRef path);
Input inputOf(Array array);
/// Nested lists of numbers, or of arrays, as one array. None unless all the items of each list have one shape.
std::optional<Input> stacked(const Input& list);

/// Every scalar of every element, in order.
std::vector<double> loadElements(layout::Layout& layout, ir::TypeId element, llvm::ArrayRef<uint8_t> bytes);
/// An error unless there is a number for each scalar, which holds it.
llvm::Error storeElements(layout::Layout& layout, ir::TypeId element, llvm::ArrayRef<double> numbers,
                          llvm::MutableArrayRef<uint8_t> bytes);

/// What `saveArray` would refuse whatever the contents.
llvm::Error checkSavable(llvm::StringRef path, const Output& output, layout::Layout& layout);
/// Replaces the file atomically.
llvm::Error saveArray(llvm::StringRef path, const Output& output, layout::Layout& layout,
                      llvm::ArrayRef<uint8_t> bytes);

// bind_textures.cpp

/// The width, height and depth of a texture of that type whose texels have that shape.
llvm::Expected<std::array<uint32_t, 3>> extentFor(const ir::Type& texture, llvm::ArrayRef<uint64_t> shape);
/// Makes the bytes before the texels the header of a texture with one level, and gives how many those are.
uint64_t writeTextureHeader(Image& image, const Output& texels);

} // namespace patois::data
