#include "runtime/data/npy.h"

#include "runtime/data/scalars.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

namespace patois::data {
namespace {

/// What the group of the pattern matches in the header, which is a Python dictionary.
llvm::StringRef entryOf(llvm::StringRef header, llvm::StringRef pattern) {
  llvm::SmallVector<llvm::StringRef, 2> groups;
  return llvm::Regex(pattern).match(header, &groups) ? groups[1] : "";
}

std::optional<Scalar> scalarNamed(llvm::StringRef code) {
  constexpr std::pair<llvm::StringRef, Scalar> codes[] = {
      {"b1", Scalar::UInt8},  {"i1", Scalar::Int8},  {"u1", Scalar::UInt8},  {"i2", Scalar::Int16},
      {"u2", Scalar::UInt16}, {"i4", Scalar::Int32}, {"u4", Scalar::UInt32}, {"i8", Scalar::Int64},
      {"u8", Scalar::UInt64}, {"f2", Scalar::Half},  {"f4", Scalar::Float},  {"f8", Scalar::Double}};
  for (const auto& [name, scalar] : codes)
    if (name == code)
      return scalar;
  return std::nullopt;
}

/// Where the element with that index in C order lies in Fortran order.
uint64_t fortranIndex(uint64_t index, llvm::ArrayRef<uint64_t> shape) {
  uint64_t result = 0;
  for (const uint64_t extent : llvm::reverse(shape)) {
    result = result * extent + index % extent;
    index /= extent;
  }
  return result;
}

} // namespace

llvm::Expected<Array> readNpy(llvm::StringRef path) {
  const auto refuse = [&](const llvm::Twine& why) {
    return llvm::createStringError("cannot read '" + path + "': " + why);
  };
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return refuse(file.getError().message());
  llvm::StringRef rest = (*file)->getBuffer();
  if (!rest.consume_front("\x93NUMPY") || rest.size() < 6)
    return refuse("it is not a .npy file");
  const bool isFirstVersion = rest[0] == 1;
  const size_t length = isFirstVersion ? llvm::support::endian::read16le(rest.data() + 2)
                                       : llvm::support::endian::read32le(rest.data() + 2);
  rest = rest.drop_front(isFirstVersion ? 4 : 6);
  const llvm::StringRef header = rest.take_front(length);
  rest = rest.substr(length);

  const llvm::StringRef type = entryOf(header, "'descr': *'([<>|=][a-z][0-9]+)'");
  const std::optional<Scalar> scalar = scalarNamed(type.substr(1));
  if (!scalar)
    return refuse("its elements are not integers, reals or booleans");
  Array array{.scalar = *scalar};
  llvm::SmallVector<llvm::StringRef> extents;
  entryOf(header, "'shape': *[(]([0-9, ]*)[)]").split(extents, ',', -1, false);
  const size_t size = bitWidth(*scalar) / 8;
  uint64_t bytes = size;
  for (const llvm::StringRef text : extents)
    if (uint64_t extent = 0; !text.trim().getAsInteger(10, extent))
      bytes = llvm::SaturatingMultiply(bytes, array.shape.emplace_back(extent));
  if (bytes != rest.size())
    return refuse("its size does not match the shape in its header");

  const bool isFortran = entryOf(header, "'fortran_order': *(True|False)") == "True";
  for (uint64_t i = 0; i < bytes / size; ++i) {
    std::array<uint8_t, sizeof(double)> element{};
    llvm::copy(rest.substr(size * (isFortran ? fortranIndex(i, array.shape) : i), size), element.begin());
    if (type[0] == '>')
      std::reverse(element.begin(), element.begin() + size);
    array.numbers.push_back(loadScalar(*scalar, element.data()));
  }
  return array;
}

} // namespace patois::data
