// Writes outputs as `.npy` files and pictures.
#include "analysis/base/replace_file.h"
#include "runtime/data/arrays.h"
#include "runtime/data/mesh.h"
#include "runtime/data/picture.h"
#include "runtime/data/scalars.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace patois::data {
namespace {

/// With an element's own sizes last.
std::vector<uint64_t> npyShape(const Output& output, layout::Layout& layout, uint64_t count, uint64_t scalars) {
  std::vector<uint64_t> shape = output.shape.empty() ? std::vector{count} : output.shape;
  const ir::Type* type = &layout.types[output.element];
  for (; type->kind >= ir::TypeKind::Vector && type->kind <= ir::TypeKind::Array; type = &layout.types[type->element])
    scalars /= std::max<uint64_t>(shape.emplace_back(type->count), 1);
  if (type->kind == ir::TypeKind::Struct)
    shape.push_back(scalars);
  return shape;
}

std::string encodeNpy(const Output& output, layout::Layout& layout, llvm::ArrayRef<uint8_t> bytes) {
  constexpr size_t headerAlignment = 64;
  const std::vector<PlacedScalar> scalars = scalarsOf(layout, output.element);
  const uint64_t stride = layout.strideOf(output.element, ir::AddressSpace::Device);
  const Scalar scalar = scalars.front().scalar;
  const unsigned size = bytesOf(scalar);
  std::string header = llvm::formatv("{{'descr': '{0}{1}', 'fortran_order': False, 'shape': (",
                                     scalar == Scalar::Bool ? "|b"
                                     : isReal(scalar)       ? "<f"
                                     : isSigned(scalar)     ? "<i"
                                                            : "<u",
                                     size);
  for (const uint64_t extent : npyShape(output, layout, bytes.size() / stride, scalars.size()))
    header += std::to_string(extent) + ", ";
  header += "), }";
  std::string file("\x93NUMPY\x01\x00", 8);
  header.resize(llvm::alignTo(file.size() + 2 + header.size() + 1, headerAlignment) - file.size() - 3, ' ');
  header += '\n';
  file += {static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)};
  file += header;
  for (uint64_t start = 0; start + stride <= bytes.size(); start += stride)
    for (const PlacedScalar& placed : scalars)
      file.append(reinterpret_cast<const char*>(&bytes[start + placed.offset]), size);
  return file;
}

/// A third size counts as channels.
uint64_t channelsOf(const Output& output, size_t scalars) {
  return scalars * (output.shape.size() == 3 ? output.shape[2] : 1);
}

} // namespace

llvm::Error checkSavable(llvm::StringRef path, const Output& output, layout::Layout& layout) {
  const auto refuse = [&](const llvm::Twine& why) {
    return llvm::createStringError("cannot save '" + output.name + "' as '" + path + "': " + why);
  };
  const std::vector<PlacedScalar> scalars = scalarsOf(layout, output.element);
  const llvm::StringRef folder = llvm::sys::path::parent_path(path);
  if (!isArrayFile(path) || isMesh(path))
    return refuse("the name must end in .npy, .png or .hdr");
  if (!folder.empty() && !llvm::sys::fs::is_directory(folder))
    return refuse("its folder does not exist");
  if (llvm::sys::fs::access(folder.empty() ? "." : folder, llvm::sys::fs::AccessMode::Write))
    return refuse("its folder cannot be written to");
  if (scalars.empty() ||
      llvm::any_of(scalars, [&](const PlacedScalar& each) { return each.scalar != scalars[0].scalar; }))
    return refuse("the scalars of its elements are not all of one type");
  if (!isPicture(path))
    return llvm::Error::success();
  if (output.shape.size() < 2 || productOf(output.shape) == 0 ||
      std::max(output.shape[0], output.shape[1]) > largestPictureSide)
    return refuse("a picture needs a height and a width, from 1 to " + llvm::Twine(largestPictureSide) +
                  ": give it a shape, or bind it to zeros:HEIGHTxWIDTH");
  const uint64_t channels = channelsOf(output, scalars.size());
  if (channels == 2 || channels > 4)
    return refuse("a picture has 1, 3 or 4 channels, not " + llvm::Twine(channels));
  return llvm::Error::success();
}

llvm::Error saveArray(llvm::StringRef path, const Output& output, layout::Layout& layout,
                      llvm::ArrayRef<uint8_t> bytes) {
  if (llvm::Error error = checkSavable(path, output, layout))
    return error;
  if (!isPicture(path))
    return replaceFile(path, encodeNpy(output, layout, bytes));
  std::vector<double> channels = loadElements(layout, output.element, bytes);
  if (isInteger(scalarsOf(layout, output.element).front().scalar) && path.ends_with_insensitive(".png"))
    for (double& level : channels)
      level /= UINT8_MAX;
  return replaceFile(path, encodePicture(path, output.shape[1], output.shape[0], channels));
}

} // namespace patois::data
