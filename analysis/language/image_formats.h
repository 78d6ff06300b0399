// The formats that a storage texture may declare.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace patois {

/// What a shader reads a channel as.
enum class ChannelKind : uint8_t { Real, Signed, Unsigned };

struct ImageFormat {
  /// As `[format("...")]` spells it.
  llvm::StringLiteral name;
  ChannelKind kind = ChannelKind::Real;
  /// Empty when WGSL has no storage texture of it.
  llvm::StringLiteral wgsl = "";

  bool isWide() const { return name.starts_with("r64"); }
};

/// In the order of a texture type's `format` argument. The first is `unknown`.
llvm::ArrayRef<ImageFormat> imageFormats();
/// Its index. Underscores do not count, so that the names of `[vk::image_format]` are found too.
std::optional<uint8_t> findImageFormat(llvm::StringRef name);

} // namespace patois
