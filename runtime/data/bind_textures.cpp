// Textures and samplers, laid out as the library's `texture_memory.slang` reads them.
#include "analysis/ir/resources.h"
#include "analysis/language/image_formats.h"
#include "compiler/layout/image_formats.h"
#include "runtime/data/arrays.h"
#include "runtime/data/binder.h"
#include "runtime/data/texture.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>

namespace patois::data {

using llvm::createStringError;
using llvm::Error;

namespace {

constexpr uint32_t largestSide = 16384;

/// From 0 to 1. The patterns are opaque, and their colours have 8 bits.
double channelOf(llvm::StringRef content, std::array<uint32_t, 3> at, std::array<uint32_t, 3> size, size_t channel) {
  constexpr uint32_t brightest = 255;
  if (content == "zero" || content == "one" || channel == 3)
    return content == "zero" ? 0 : 1;
  if (content == "gradient")
    return size[channel] == 1 ? 0
                              : static_cast<uint8_t>(at[channel] * brightest / (size[channel] - 1)) / double{brightest};
  bool isBright = false;
  for (size_t axis = 0; axis < at.size(); ++axis)
    isBright ^= at[axis] < size[0] / 2;
  return isBright ? 1 : 128 / double{brightest};
}

llvm::Expected<TextureHeader> headerOf(const Input& input) {
  uint32_t side = 4;
  uint32_t levels = 0;
  TextureHeader header;
  for (const auto& [name, value] : input.options) {
    uint32_t* number = name == "size"          ? &side
                       : name == "arrayLength" ? &header.layers
                       : name == "mipMaps"     ? &levels
                                               : nullptr;
    if (number && (!llvm::to_integer(value, *number) || *number > largestSide))
      return createStringError("'" + name + "' must be a number up to " + llvm::Twine(largestSide));
    if (!number &&
        !llvm::is_contained(
            {"content", "format", "depth", "depthCompare", "filteringMode", "addressMode", "sampleCount"}, name))
      return createStringError("the option '" + name + "' is not supported on this device");
    if (name == "content" && !llvm::is_contained({"zero", "one", "gradient", "chessboard"}, value))
      return createStringError("'content' must be zero, one, gradient or chessboard");
    if (name == "filteringMode" && value != "point" && value != "linear")
      return createStringError("a sampler's filter must be point or linear, not '" + value + "'");
    if (name == "depthCompare" && !value.empty()) {
      header.comparison = llvm::find(comparisonNames, value) - comparisonNames.begin();
      if (header.comparison == comparisonNames.size())
        return createStringError("a sampler's comparison must be one of " + llvm::join(comparisonNames, ", "));
    }
    if (name == "addressMode") {
      header.addressing = llvm::find(addressingNames, value) - addressingNames.begin();
      if (header.addressing == addressingNames.size())
        return createStringError("a sampler's 'addressMode' must be one of " + llvm::join(addressingNames, ", "));
    }
    header.isDepth |= name == "depth" || (name == "format" && value.starts_with("D")) ? 1 : 0;
    header.isPoint |= name == "filteringMode" && value == "point" ? 1 : 0;
  }
  const auto content = input.options.find("content");
  header.isOneColor = content == input.options.end() || content->second == "zero" || content->second == "one" ? 1 : 0;

  const llvm::StringRef kind = input.type;
  std::fill_n(header.size.begin(), kind.contains("1D") ? 1 : kind.contains("3D") ? 3 : 2, std::max(side, 1U));
  header.size = input.extent.value_or(header.size);
  header.layers = std::max(header.layers, 1U);
  header.levels = std::min(levels == 0 ? UINT32_MAX : levels, llvm::Log2_32(std::ranges::max(header.size)) + 1);
  if (const auto samples = input.options.find("sampleCount"); samples != input.options.end()) {
    constexpr std::array<llvm::StringLiteral, 7> counts{"one",     "two",       "four",     "eight",
                                                        "sixteen", "thirtyTwo", "sixtyFour"};
    const size_t power = llvm::find(counts, samples->second) - counts.begin();
    if (power == counts.size())
      return createStringError("'sampleCount' must be one of " + llvm::join(counts, ", "));
    header.isMultisampled = power != 0 ? 1 : 0;
    header.levels = power != 0 ? 1U << power : header.levels;
  }
  return header;
}

} // namespace

llvm::Expected<std::array<uint32_t, 3>> extentFor(const ir::Type& texture, llvm::ArrayRef<uint64_t> shape) {
  const ir::ResourceTraits traits = ir::traitsOf(texture);
  const auto dimensions = static_cast<size_t>(traits.shape);
  if (traits.isArray || traits.isMultisampled || dimensions < 1 || dimensions > 3)
    return createStringError(traits.isMultisampled ? "a multisampled texture cannot be given numbers"
                                                   : "a cube or an array of textures takes a file, not a job's data");
  if (shape.size() != dimensions || llvm::any_of(shape, [](uint64_t size) { return size == 0 || size > largestSide; }))
    return createStringError("it needs " + llvm::Twine(dimensions) + " sizes from 1 to " + llvm::Twine(largestSide) +
                             ", not the shape " + shapeText(shape));
  std::array<uint32_t, 3> extent{1, 1, 1};
  llvm::copy(llvm::reverse(shape), extent.begin());
  return extent;
}

uint64_t writeTextureHeader(Image& image, const Output& texels) {
  TextureHeader header{.format = texels.format};
  llvm::copy(llvm::reverse(texels.shape), header.size.begin());
  image.write(texels.offset - sizeof header, header);
  return sizeof header;
}

llvm::Expected<TexelFormat> Binder::formatOf(const Cursor& cursor, const Input& input) const {
  const ir::Type& type = types[cursor.type];
  const bool isTexelBuffer = type.kind == ir::TypeKind::Resource && type.resource == ir::ResourceKind::TexelBuffer;
  if (!isTexelBuffer && (type.kind != ir::TypeKind::Resource || type.resource != ir::ResourceKind::Texture))
    return TexelFormat();

  const ir::Type& element = types[type.element];
  const uint8_t declared =
      layout::imageFormatOf(types, cursor.type, cursor.attributes ? *cursor.attributes : ir::Attributes(), false);
  const auto given = input.options.find("format");
  const bool isGiven = given != input.options.end();
  if (!isGiven && declared == 0)
    return TexelFormat();
  const std::string name = isGiven ? given->second : imageFormats()[declared].name.str();
  llvm::Expected<TexelFormat> format = texelFormatNamed(name);
  if (!format)
    return format;

  if (declared != 0 && llvm::expectedToOptional(texelFormatOf(element, declared)) != *format)
    return createStringError("'" + cursor.path + "' is declared with the format '" + imageFormats()[declared].name +
                             "', and cannot take '" + name + "'");
  if (format->isInteger() == isReal(element.scalar))
    return mismatch(cursor, "the format '" + name + "'");
  if (format->holdsAll(element))
    return TexelFormat();
  if (isTexelBuffer && (isGiven || !descriptors))
    return createStringError("the texel buffer '" + cursor.path + "' cannot be given the format '" + name +
                             "' on this device, which holds it in the type of its texels");
  return format;
}

Error Binder::assignTexture(const Cursor& cursor, const Input& input) {
  const ir::Type& type = types[cursor.type];
  const bool isSampler = input.kind == Input::Sampler;
  if (type.resource != (isSampler ? ir::ResourceKind::Sampler : ir::ResourceKind::Texture))
    return mismatch(cursor, "a " + input.type);
  llvm::Expected<TextureHeader> header = headerOf(input);
  if (!header)
    return header.takeError();
  if (Error error = formatOf(cursor, input).moveInto(header->format))
    return error;

  const uint64_t layers = uint64_t{header->layers} * (llvm::StringRef(input.type).contains("Cube") ? 6 : 1);
  uint64_t texels = 0;
  for (uint32_t level = 0; level < header->levels && !isSampler; ++level)
    texels += layers * header->sizeAt(level)[0] * header->sizeAt(level)[1] * header->sizeAt(level)[2];
  const uint64_t bytes = sizeof(TextureHeader) + texels * sizeOf(type.element);
  llvm::Expected<uint64_t> start = allocate(bytes);
  if (!start)
    return start.takeError();
  link(cursor.offset, *start);
  image.write(cursor.offset + layout::addressBytes, bytes);
  image.write(*start, *header);
  if (isSampler)
    return Error::success();

  if (input.isOutput) {
    const auto [width, height, depth] = header->size;
    Output output{cursor.path,
                  type.element,
                  *start + sizeof(TextureHeader),
                  layers * width * height * depth * sizeOf(type.element),
                  false,
                  &rulesWithin(cursor)};
    output.format = header->format;
    if (layers * depth == 1)
      output.shape = {height, width};
    llvm::erase_if(image.outputs, [&](const Output& other) { return other.name == cursor.path; });
    image.outputs.push_back(std::move(output));
  }

  const auto content = input.options.find("content");
  const bool isBlank = content != input.options.end() && content->second == "zero";
  const ir::Type& texel = types[type.element];
  Cursor channel{texel.element ? texel.element : type.element, *start + sizeof(TextureHeader), cursor.path, 0, &layout};
  for (uint32_t level = 0; level < header->levels && !isBlank; ++level) {
    const std::array<uint32_t, 3> size = header->sizeAt(level);
    for (uint64_t i = 0; i < layers * size[0] * size[1] * size[2]; ++i) {
      const std::array at{static_cast<uint32_t>(i % size[0]), static_cast<uint32_t>(i / size[0] % size[1]),
                          static_cast<uint32_t>(i / size[0] / size[1] % size[2])};
      for (size_t component = 0; component < std::max(texel.count, 1U); ++component) {
        const double value =
            channelOf(content == input.options.end() ? "one" : content->second, at, size, component % 4);
        if (Error error = assignNumber(
                channel, {.kind = Input::Number, .real = isReal(texel.scalar) ? value : std::trunc(value)}))
          return error;
        channel.offset += sizeOf(channel.type);
      }
    }
  }
  narrowTexels(header->format, texel,
               llvm::MutableArrayRef(image.bytes).slice(*start, bytes).drop_front(sizeof(TextureHeader)));
  return Error::success();
}

} // namespace patois::data
