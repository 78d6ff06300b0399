// Fills a buffer, a texture or plain data from an array of numbers.
#include "analysis/ir/resources.h"
#include "runtime/data/arrays.h"
#include "runtime/data/binder.h"
#include "runtime/data/scalars.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace patois::data {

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

/// A mesh's corners as vectors of that width. What the file lacks is 0, but for a `w` of 1.
Array cornersAs(const Array& mesh, uint64_t width) {
  const uint64_t given = mesh.shape.back();
  Array corners{.shape = {mesh.numbers.size() / given, width}};
  for (uint64_t start = 0; start < mesh.numbers.size(); start += given)
    for (uint64_t axis = 0; axis < width; ++axis)
      corners.numbers.push_back(axis < given ? mesh.numbers[start + axis] : axis == 3 ? 1 : 0);
  return corners;
}

/// Without the last sizes that make up one element. Flat when none do.
std::vector<uint64_t> shapeOfElements(llvm::ArrayRef<uint64_t> shape, uint64_t scalars) {
  for (size_t dropped = 0; dropped < shape.size(); ++dropped)
    if (productOf(shape.take_back(dropped)) == scalars)
      return shape.drop_back(dropped);
  return {productOf(shape) / scalars};
}

/// The array's bytes as its file holds them, padded to whole words.
std::vector<uint32_t> wordsOf(const Array& array) {
  const size_t size = bitWidth(array.scalar) / 8;
  std::vector<uint32_t> words(llvm::divideCeil(size * array.numbers.size(), sizeof(uint32_t)));
  for (const auto [index, number] : llvm::enumerate(array.numbers))
    storeScalar(array.scalar, number, reinterpret_cast<uint8_t*>(words.data()) + index * size);
  return words;
}

} // namespace

/// One element may stand without a list around it, and vectors that are too short are completed as a mesh's are.
Error Binder::assignToPort(const Cursor& cursor, const Input& input) {
  std::optional<Input> numbers = stacked(input);
  if (!numbers || !numbers->type.empty())
    return assign(cursor, input);

  const ir::Type& element = types[types[cursor.type].element];
  const std::vector<uint64_t>& shape = numbers->array->shape;
  if (element.kind == ir::TypeKind::Vector && shape.size() == 2 && shape[1] > element.count)
    return mismatch(cursor, "rows of " + llvm::Twine(shape[1]) + " numbers");
  if (element.kind == ir::TypeKind::Vector && shape.size() == 2)
    numbers->type = Input::mesh;
  return assignArray(cursor, *numbers);
}

/// `zeros:4x3` is an array with a shape of elements and no numbers.
Error Binder::assignArray(const Cursor& cursor, const Input& input) {
  const ir::Type& type = types[cursor.type];
  const Array& array = *input.array;
  const bool isZeros = input.type == Input::zeros;
  const bool isPicture = input.type == Input::picture;
  if (!isTexture(type) && !isBuffer(type)) {
    if (isZeros || isPicture || array.numbers.size() > scalarCount(cursor.type))
      return mismatch(cursor, isPicture ? "an image" : isZeros ? "a buffer" : "that many values");
    std::vector<Input> items;
    for (const double number : array.numbers)
      items.push_back({.kind = Input::Number, .real = number});
    return assignItems(cursor, items);
  }

  if (type.kind == ir::TypeKind::Resource && type.resource == ir::ResourceKind::ByteAddressBuffer && !isZeros &&
      !isPicture)
    return assignBuffer(cursor, {.kind = Input::Buffer, .isOutput = input.isOutput, .words = wordsOf(array)});
  if (input.type == Input::mesh && types[type.element].kind == ir::TypeKind::Vector)
    return assignArray(cursor, inputOf(cornersAs(array, types[type.element].count)));

  layout::Layout& rules = rulesWithin(cursor);
  const std::vector<PlacedScalar> scalars = scalarsOf(rules, type.element);
  if (!isZeros && (scalars.empty() || (isPicture ? scalars.size() > 4 : array.numbers.size() % scalars.size() != 0)))
    return mismatch(cursor, (isPicture ? "pixels" : std::to_string(array.numbers.size()) + " numbers") +
                                ": each element has " + std::to_string(scalars.size()) + " scalars");

  const std::vector<uint64_t> shape =
      isZeros ? array.shape : shapeOfElements(array.shape, isPicture ? 4 : scalars.size());
  const std::vector<double> channels = isPicture ? channelsFor(array, scalars) : std::vector<double>();
  const llvm::ArrayRef<double> numbers = isPicture ? channels : array.numbers;
  if (Error error =
          isTexture(type)
              ? assignTexels(cursor, input, shape, numbers)
              : assignBuffer(cursor, {.kind = Input::Buffer, .isOutput = input.isOutput, .count = productOf(shape)}))
    return error;

  for (Output& output : image.outputs)
    if (output.name == cursor.path)
      output.shape = shape;
  if (isZeros || isTexture(type))
    return Error::success();

  const uint64_t bytes = productOf(shape) * rules.strideOf(type.element, ir::AddressSpace::Device);
  return storeElements(rules, type.element, numbers,
                       llvm::MutableArrayRef(image.bytes).slice(image.read<uint64_t>(cursor.offset), bytes));
}

} // namespace patois::data
