// Gives a texture the texels of an array: its layers and faces, its colour space, and the levels that follow.
#include "analysis/ir/resources.h"
#include "runtime/data/arrays.h"
#include "runtime/data/binder.h"
#include "runtime/data/texture.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace patois::data {

using llvm::Error;

namespace {

constexpr uint64_t cubeFaces = 6;
using Size = std::array<uint32_t, 3>;

double linearOf(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
}

/// The mean of the texels of one layer that a texel of the next level covers, each by the share that it covers.
void addMean(llvm::ArrayRef<double> layer, Size from, Size to, Size at, llvm::MutableArrayRef<double> mean) {
  std::array<llvm::SmallVector<std::pair<uint64_t, double>, 3>, 3> covered;
  for (size_t axis = 0; axis < covered.size(); ++axis) {
    const double width = static_cast<double>(from[axis]) / to[axis];
    const double first = at[axis] * width;
    const double last = std::min<double>(first + width, from[axis]);
    for (auto index = static_cast<uint32_t>(first); index < last; ++index)
      covered[axis].emplace_back(index, (std::min(last, index + 1.0) - std::max<double>(first, index)) / width);
  }

  for (const auto& [z, zShare] : covered[2])
    for (const auto& [y, yShare] : covered[1])
      for (const auto& [x, xShare] : covered[0])
        for (const auto [channel, sum] : llvm::enumerate(mean))
          sum += xShare * yShare * zShare * layer[((z * from[1] + y) * from[0] + x) * mean.size() + channel];
}

std::vector<double> nextLevel(llvm::ArrayRef<double> texels, Size from, Size to, size_t channels) {
  const size_t perLayer = size_t{from[0]} * from[1] * from[2] * channels;
  std::vector<double> smaller;
  for (; !texels.empty(); texels = texels.drop_front(perLayer))
    for (uint32_t z = 0; z < to[2]; ++z)
      for (uint32_t y = 0; y < to[1]; ++y)
        for (uint32_t x = 0; x < to[0]; ++x) {
          smaller.resize(smaller.size() + channels);
          addMean(texels, from, to, {x, y, z}, llvm::MutableArrayRef(smaller).take_back(channels));
        }
  return smaller;
}

/// A texture of zeros for an array of that shape, whose first sizes count layers and faces.
llvm::Expected<Input> blankFor(ir::Type texture, std::vector<uint64_t> shape) {
  ir::ResourceTraits traits = ir::traitsOf(texture);
  const bool isCube = traits.shape == ir::TextureShape::Cube;
  const bool isArray = traits.isArray;
  traits.isArray = false;
  traits.shape = isCube ? ir::TextureShape::Plane : traits.shape;
  texture.flavor = traits.flavor();

  // One picture has the faces below each other.
  if (isCube && shape.size() == 2 && shape[1] != 0 && shape[0] % shape[1] == 0)
    shape = {shape[0] / shape[1], shape[1], shape[1]};
  const size_t sides = isCube || isArray ? std::min(static_cast<size_t>(traits.shape), shape.size()) : shape.size();
  llvm::Expected<Size> extent = extentFor(texture, llvm::ArrayRef(shape).take_back(sides));
  if (!extent)
    return extent.takeError();

  const uint64_t planes = productOf(llvm::ArrayRef(shape).drop_back(sides));
  if (isCube && ((*extent)[0] != (*extent)[1] || planes % cubeFaces != 0 || (!isArray && planes != cubeFaces)))
    return llvm::createStringError("a cube needs six square faces, not the shape " + shapeText(shape));
  if (planes == 0)
    return llvm::createStringError("it needs at least one layer");

  return Input{.kind = Input::Texture,
               .type = isCube ? "textureCube" : "texture",
               .extent = *extent,
               .options = {{"content", "zero"},
                           {"mipMaps", "1"},
                           {"arrayLength", std::to_string(isCube ? planes / cubeFaces : planes)}}};
}

} // namespace

Error Binder::assignTexels(const Cursor& cursor, const Input& input, llvm::ArrayRef<uint64_t> shape,
                           llvm::ArrayRef<double> numbers) {
  const ir::Type& type = types[cursor.type];
  const ir::Type& texel = types[type.element];
  const bool isWritable = ir::traitsOf(type).isWritable;
  llvm::Expected<Input> blank = blankFor(type, shape);
  if (!blank)
    return mismatch(cursor, "this array: " + llvm::toString(blank.takeError()));

  blank->isOutput = input.isOutput || (showsWritable && isWritable);
  for (const auto& [name, value] : input.options)
    blank->options[name] = value;
  const bool isEncoded = blank->options.erase("srgb") != 0;
  if (isEncoded && (isWritable || !isReal(texel.scalar)))
    return mismatch(cursor, "sRGB, which is for reals that are only read");
  if (Error error = assignTexture(cursor, *blank))
    return error;
  if (numbers.empty())
    return Error::success();

  const size_t channels = std::max(texel.count, 1U);
  std::vector<double> level = numbers.vec();
  for (const auto [index, value] : llvm::enumerate(level))
    value = isEncoded && index % channels < 3 ? linearOf(value) : value;

  uint64_t start = image.read<uint64_t>(cursor.offset);
  auto header = image.read<TextureHeader>(start);
  header.isOneColor = 0;
  image.write(start, header);
  start += sizeof header;

  layout::Layout& rules = rulesWithin(cursor);
  for (uint32_t index = 0; index < header.levels; ++index) {
    if (index != 0)
      level = nextLevel(level, header.sizeAt(index - 1), header.sizeAt(index), channels);
    if (index != 0 && !isReal(texel.scalar))
      llvm::for_each(level, [](double& value) { value = std::round(value); });

    const uint64_t bytes = level.size() / channels * rules.strideOf(type.element, ir::AddressSpace::Device);
    const llvm::MutableArrayRef<uint8_t> texels = llvm::MutableArrayRef(image.bytes).slice(start, bytes);
    if (Error error = storeElements(rules, type.element, level, texels))
      return error;
    narrowTexels(header.format, texel, texels);
    start += bytes;
  }
  return Error::success();
}

} // namespace patois::data
