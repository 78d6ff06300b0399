#include "analysis/language/image_formats.h"

#include <llvm/ADT/STLExtras.h>

#include <string>

namespace patois {
namespace {

using enum ChannelKind;

constexpr ImageFormat formats[] = {
    {"unknown"},
    {"rgba32f", Real, "rgba32float"},
    {"rgba16f", Real, "rgba16float"},
    {"rg32f", Real, "rg32float"},
    {"rg16f"},
    {"r11f_g11f_b10f"},
    {"r32f", Real, "r32float"},
    {"r16f"},
    {"rgba16"},
    {"rgb10_a2"},
    {"rgba8", Real, "rgba8unorm"},
    {"rg16"},
    {"rg8"},
    {"r16"},
    {"r8"},
    {"rgba16_snorm"},
    {"rgba8_snorm", Real, "rgba8snorm"},
    {"rg16_snorm"},
    {"rg8_snorm"},
    {"r16_snorm"},
    {"r8_snorm"},
    {"rgba32i", Signed, "rgba32sint"},
    {"rgba16i", Signed, "rgba16sint"},
    {"rgba8i", Signed, "rgba8sint"},
    {"rg32i", Signed, "rg32sint"},
    {"rg16i", Signed},
    {"rg8i", Signed},
    {"r32i", Signed, "r32sint"},
    {"r16i", Signed},
    {"r8i", Signed},
    {"rgba32ui", Unsigned, "rgba32uint"},
    {"rgba16ui", Unsigned, "rgba16uint"},
    {"rgb10_a2ui", Unsigned},
    {"rgba8ui", Unsigned, "rgba8uint"},
    {"rg32ui", Unsigned, "rg32uint"},
    {"rg16ui", Unsigned},
    {"rg8ui", Unsigned},
    {"r32ui", Unsigned, "r32uint"},
    {"r16ui", Unsigned},
    {"r8ui", Unsigned},
    {"r64ui", Unsigned},
    {"r64i", Signed},
    {"bgra8", Real, "bgra8unorm"},
};

std::string withoutUnderscores(llvm::StringRef name) {
  std::string letters = name == "r11g11b10f" ? "r11fg11fb10f" : name.str();
  std::erase(letters, '_');
  return letters;
}

} // namespace

llvm::ArrayRef<ImageFormat> imageFormats() { return formats; }

std::optional<uint8_t> findImageFormat(llvm::StringRef name) {
  const std::string wanted = withoutUnderscores(name);
  const auto* found =
      llvm::find_if(formats, [&](const ImageFormat& format) { return withoutUnderscores(format.name) == wanted; });
  return found == std::end(formats) ? std::nullopt : std::optional<uint8_t>(found - formats);
}

} // namespace patois
