#include "runtime/data/npy.h"

#include "runtime/data/scalars.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

namespace patois::data {
namespace {

constexpr llvm::StringLiteral magic = "\x93NUMPY";

/// What the pattern's first group matches in that key's value. The header is a Python dictionary.
llvm::StringRef entryOf(llvm::StringRef header, llvm::StringRef key, llvm::StringRef pattern) {
  llvm::SmallVector<llvm::StringRef, 2> groups;
  const llvm::Regex entry(("['\"]" + key + "['\"][[:space:]]*:[[:space:]]*" + pattern).str());
  return entry.match(header, &groups) ? groups[1] : "";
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
  if (!rest.consume_front(magic) || rest.size() < 6)
    return refuse("it is not a .npy file");
  if (rest[0] < 1 || rest[0] > 3 || rest[1] != 0)
    return refuse("its format's version is not 1.0, 2.0 or 3.0");
  const bool isFirstVersion = rest[0] == 1;
  const size_t length = isFirstVersion ? llvm::support::endian::read16le(rest.data() + 2)
                                       : llvm::support::endian::read32le(rest.data() + 2);
  rest = rest.drop_front(isFirstVersion ? 4 : 6);
  const llvm::StringRef header = rest.take_front(length);
  rest = rest.substr(length);

  const llvm::StringRef order = entryOf(header, "fortran_order", "(True|False)");
  const llvm::StringRef shape = entryOf(header, "shape", "([(][0-9L,[:space:]]*[)])");
  if (order.empty() || shape.empty())
    return refuse("its header has no valid 'shape' or 'fortran_order'");
  const llvm::StringRef type = entryOf(header, "descr", "['\"]([<>|=]?[a-z][0-9]+)['\"]");
  const std::optional<Scalar> scalar = scalarNamed(type.ltrim("<>|="));
  if (!scalar)
    return refuse("its elements are not booleans, or integers or reals of at most 64 bits");
  Array array{.scalar = *scalar};
  llvm::SmallVector<llvm::StringRef> extents;
  // Python 2 wrote `3L`.
  llvm::SplitString(shape, extents, "(),L \t\r\n");
  const size_t size = bitWidth(*scalar) / 8;
  uint64_t bytes = size;
  for (const llvm::StringRef text : extents) {
    if (text.getAsInteger(10, array.shape.emplace_back()))
      return refuse("its header has no valid 'shape' or 'fortran_order'");
    bytes = llvm::SaturatingMultiply(bytes, array.shape.back());
  }
  // NumPy can save further arrays after the first, which is the one that it loads by the file's name.
  if (bytes != rest.size() && !rest.substr(bytes).starts_with(magic))
    return refuse("its size does not match the shape in its header");

  const bool isFortran = order == "True";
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
