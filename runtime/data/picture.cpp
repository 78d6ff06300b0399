#include "runtime/data/picture.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_FAILURE_USERMSG
#define STBI_MAX_DIMENSIONS static_cast<int>(patois::data::largestPictureSide)
#define STBI_NO_STDIO
#define STBI_NO_THREAD_LOCALS
#define STBI_ONLY_HDR
#define STBI_ONLY_PNG
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

namespace patois::data {
namespace {

constexpr int channelCount = 4;

/// stb reads zeros for ever past the end of a truncated HDR file, so its input ends the reading instead.
struct Truncated {};

int take(void* rest, char* into, int wanted) {
  auto& bytes = *static_cast<llvm::StringRef*>(rest);
  if (bytes.empty() && wanted > 0)
    throw Truncated();
  const llvm::StringRef taken = bytes.take_front(wanted);
  llvm::copy(taken, into);
  bytes = bytes.drop_front(taken.size());
  return static_cast<int>(taken.size());
}

constexpr stbi_io_callbacks reader{
    take,
    [](void* rest, int count) {
      *static_cast<llvm::StringRef*>(rest) = static_cast<llvm::StringRef*>(rest)->substr(count);
    },
    [](void* rest) { return static_cast<int>(static_cast<llvm::StringRef*>(rest)->empty()); }};

template <typename Load>
std::optional<Array> decode(llvm::StringRef bytes, Scalar scalar, Load load) {
  int width = 0;
  int height = 0;
  auto* pixels = load(&reader, &bytes, &width, &height, nullptr, channelCount);
  if (!pixels)
    return std::nullopt;
  Array array{.shape = {static_cast<uint64_t>(height), static_cast<uint64_t>(width), channelCount}, .scalar = scalar};
  array.numbers.assign(pixels, pixels + array.shape[0] * array.shape[1] * channelCount);
  stbi_image_free(pixels);
  return array;
}

} // namespace

bool isPicture(llvm::StringRef path) {
  return path.ends_with_insensitive(".png") || path.ends_with_insensitive(".hdr");
}

llvm::Expected<Array> readPicture(llvm::StringRef path) {
  const auto refuse = [&](const llvm::Twine& why) {
    return llvm::createStringError("cannot read '" + path + "': " + why);
  };
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return refuse(file.getError().message());
  const llvm::StringRef bytes = (*file)->getBuffer();
  const auto length = static_cast<int>(std::min<size_t>(bytes.size(), INT_MAX));
  try {
    std::optional<Array> array = stbi_is_hdr_from_memory(bytes.bytes_begin(), length)
                                     ? decode(bytes, Scalar::Float, stbi_loadf_from_callbacks)
                                 : stbi_is_16_bit_from_memory(bytes.bytes_begin(), length)
                                     ? decode(bytes, Scalar::UInt16, stbi_load_16_from_callbacks)
                                     : decode(bytes, Scalar::UInt8, stbi_load_from_callbacks);
    if (array)
      return std::move(*array);
  } catch (const Truncated&) {
    return refuse("it is cut short");
  }
  return refuse(stbi_failure_reason());
}

std::string encodePicture(llvm::StringRef path, uint32_t width, uint32_t height, llvm::ArrayRef<double> channels) {
  std::string bytes;
  const auto append = [](void* to, void* piece, int size) {
    static_cast<std::string*>(to)->append(static_cast<char*>(piece), size);
  };
  const auto w = static_cast<int>(width);
  const auto h = static_cast<int>(height);
  const auto count = static_cast<int>(channels.size() / width / height);
  const auto clamped = [](double value, double most) { return value > 0 ? std::min(value, most) : 0; };
  if (path.ends_with_insensitive(".hdr")) {
    constexpr double brightest = 1e38;
    std::vector<float> reals;
    for (const double value : channels)
      reals.push_back(static_cast<float>(clamped(value, brightest)));
    stbi_write_hdr_to_func(append, &bytes, w, h, count, reals.data());
  } else {
    std::vector<uint8_t> levels;
    for (const double value : channels)
      levels.push_back(static_cast<uint8_t>(std::lround(UINT8_MAX * clamped(value, 1))));
    stbi_write_png_to_func(append, &bytes, w, h, count, levels.data(), 0);
  }
  return bytes;
}

} // namespace patois::data
