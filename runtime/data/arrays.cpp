#include "runtime/data/arrays.h"

#include "runtime/data/binder.h"
#include "runtime/data/outputs.h"
#include "runtime/data/picture.h"
#include "runtime/data/scalars.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace patois::data {

using llvm::createStringError;
using llvm::Error;

namespace {

/// A picture's pixels as elements with those scalars: its first channels, or for a lone one its brightness. Reals get
/// a PNG's levels as 0 to 1.
std::vector<double> channelsFor(const Array& picture, llvm::ArrayRef<PlacedScalar> scalars) {
  const double most = picture.scalar == Scalar::UInt8 ? UINT8_MAX : picture.scalar == Scalar::UInt16 ? UINT16_MAX : 1;
  std::vector<double> numbers;
  for (llvm::ArrayRef<double> rest = picture.numbers; !rest.empty(); rest = rest.drop_front(4)) {
    const double brightness = rest[1] + 0.2126 * (rest[0] - rest[1]) + 0.0722 * (rest[2] - rest[1]);
    for (const auto [channel, placed] : llvm::enumerate(scalars)) {
      const double level = scalars.size() == 1 ? brightness : rest[channel];
      numbers.push_back(isReal(placed.scalar) ? level / most : std::round(level));
    }
  }
  return numbers;
}

/// Without the last sizes that make up one element. Flat when none do.
std::vector<uint64_t> shapeOfElements(llvm::ArrayRef<uint64_t> shape, uint64_t scalars) {
  for (size_t dropped = 0; dropped < shape.size(); ++dropped)
    if (productOf(shape.take_back(dropped)) == scalars)
      return shape.drop_back(dropped);
  return {productOf(shape) / scalars};
}

} // namespace

uint64_t productOf(llvm::ArrayRef<uint64_t> sizes) {
  uint64_t product = 1;
  for (const uint64_t size : sizes)
    product = llvm::SaturatingMultiply(product, size);
  return product;
}

std::string shapeText(llvm::ArrayRef<uint64_t> shape) {
  return llvm::formatv("[{0}]", llvm::make_range(shape.begin(), shape.end()));
}

bool isArrayFile(llvm::StringRef path) { return path.ends_with_insensitive(".npy") || isPicture(path); }

Input inputOf(Array array) { return {.kind = Input::Numbers, .array = std::make_shared<Array>(std::move(array))}; }

llvm::Expected<Input> readArrayFile(llvm::StringRef path) {
  llvm::Expected<Array> array = isPicture(path) ? readPicture(path) : readNpy(path);
  if (!array)
    return array.takeError();
  Input input = inputOf(std::move(*array));
  input.type = isPicture(path) ? Input::picture : "";
  return input;
}

std::vector<double> loadElements(layout::Layout& layout, ir::TypeId element, llvm::ArrayRef<uint8_t> bytes) {
  const uint64_t stride = layout.strideOf(element, ir::AddressSpace::Device);
  const std::vector<PlacedScalar> scalars = scalarsOf(layout, element);
  std::vector<double> numbers;
  for (uint64_t start = 0; stride != 0 && start + stride <= bytes.size(); start += stride)
    for (const auto& [scalar, offset] : scalars)
      numbers.push_back(loadScalar(scalar, &bytes[start + offset]));
  return numbers;
}

Error storeElements(layout::Layout& layout, ir::TypeId element, llvm::ArrayRef<double> numbers,
                    llvm::MutableArrayRef<uint8_t> bytes) {
  const uint64_t stride = std::max<uint64_t>(layout.strideOf(element, ir::AddressSpace::Device), 1);
  const std::vector<PlacedScalar> scalars = scalarsOf(layout, element);
  if (numbers.size() != bytes.size() / stride * scalars.size())
    return createStringError(
        llvm::formatv("it takes {0} numbers, not {1}", bytes.size() / stride * scalars.size(), numbers.size()));
  // From here on a double cannot tell one integer from the next.
  constexpr double inexact = 0x1p53;
  for (const auto [index, number] : llvm::enumerate(numbers)) {
    const auto [scalar, offset] = scalars[index % scalars.size()];
    uint8_t* place = &bytes[index / scalars.size() * stride + offset];
    storeScalar(scalar, number, place);
    if (!isReal(scalar) &&
        (loadScalar(scalar, place) != number || std::abs(number) >= (scalar == Scalar::Bool ? 2 : inexact)))
      return createStringError(llvm::formatv("number {0} is {1}, which cannot be read as '{2}'", index,
                                             numberText(Scalar::Double, number), scalarName(scalar)));
  }
  return Error::success();
}

/// `zeros:4x3` is an array with a shape of elements and no numbers.
Error Binder::assignNumbers(const Cursor& cursor, const Input& input) {
  const ir::Type& type = types[cursor.type];
  const Array& array = *input.array;
  const bool isZeros = input.type == Input::zeros;
  const bool isPicture = input.type == Input::picture;
  const bool isTexture = type.kind == ir::TypeKind::Resource && type.resource == ir::ResourceKind::Texture;
  const bool isBuffer = type.kind == ir::TypeKind::Pointer ||
                        (type.kind == ir::TypeKind::Resource && type.resource <= ir::ResourceKind::TexelBuffer);
  if (!isTexture && !isBuffer) {
    if (isZeros || isPicture || array.numbers.size() > scalarCount(cursor.type))
      return mismatch(cursor, isPicture ? "an image" : isZeros ? "a buffer" : "that many values");
    std::vector<Input> items;
    for (const double number : array.numbers)
      items.push_back({.kind = Input::Number, .real = number});
    return assignItems(cursor, items);
  }

  layout::Layout& rules = rulesWithin(cursor);
  const std::vector<PlacedScalar> scalars = scalarsOf(rules, type.element);
  if (!isZeros && (scalars.empty() || (isPicture ? scalars.size() > 4 : array.numbers.size() % scalars.size() != 0)))
    return mismatch(cursor, (isPicture ? "pixels" : std::to_string(array.numbers.size()) + " numbers") +
                                ": each element has " + std::to_string(scalars.size()) + " scalars");
  const std::vector<uint64_t> shape =
      isZeros ? array.shape : shapeOfElements(array.shape, isPicture ? 4 : scalars.size());
  const uint64_t bytes =
      llvm::SaturatingMultiply(productOf(shape), rules.strideOf(type.element, ir::AddressSpace::Device));
  Input blank{
      .kind = isTexture ? Input::Texture : Input::Buffer, .isOutput = input.isOutput, .count = productOf(shape)};
  if (isTexture) {
    llvm::Expected<std::array<uint32_t, 3>> extent = extentFor(type, shape);
    if (!extent)
      return mismatch(cursor, "this array: " + llvm::toString(extent.takeError()));
    blank.extent = *extent;
    blank.type = "texture";
    blank.options = {{"content", "zero"}, {"mipMaps", "1"}};
    blank.isOutput |= showsWritable && (type.flavor & 1) != 0;
  }
  if (Error error = isTexture ? assignTexture(cursor, blank) : assignBuffer(cursor, blank))
    return error;
  for (Output& output : image.outputs)
    if (output.name == cursor.path)
      output.shape = shape;
  if (isZeros)
    return Error::success();
  // A texture's one level is the end of its memory.
  const uint64_t start = image.read<uint64_t>(cursor.offset) +
                         (isTexture ? image.read<uint64_t>(cursor.offset + layout::addressBytes) - bytes : 0);
  const std::vector<double> channels = isPicture ? channelsFor(array, scalars) : std::vector<double>();
  return storeElements(rules, type.element, isPicture ? channels : array.numbers,
                       llvm::MutableArrayRef(image.bytes).slice(start, bytes));
}

} // namespace patois::data
