#include "compiler/layout/image_formats.h"

#include "analysis/ir/resources.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::layout {

namespace {

uint8_t formatNamed(llvm::StringRef name) {
  const auto* found = llvm::find(imageFormats, name);
  return found == std::end(imageFormats) ? 0 : found - std::begin(imageFormats);
}

} // namespace

uint8_t imageFormatOf(const ir::TypeTable& types, ir::TypeId texture, const ir::Attributes& attributes, bool infers) {
  const ir::ResourceTraits traits = ir::traitsOf(types[texture]);
  if (types[texture].kind != ir::TypeKind::Resource || !traits.isWritable || traits.shape == ir::TextureShape::None)
    return 0;
  if (traits.format != 0 || attributes.has("format"))
    return traits.format != 0 ? traits.format : formatNamed(attributes.word("format"));
  for (const ir::Attribute& attribute : attributes.all)
    if (const uint8_t format = formatNamed(attribute.name.text()))
      return format;
  const ir::Type& texel = types[types[texture].element];
  const uint32_t channels = texel.kind == ir::TypeKind::Vector ? texel.count : 1;
  if (!infers || texel.scalar > Scalar::Half || texel.scalar == Scalar::Bool)
    return 0;
  return formatNamed(llvm::StringRef("rgba").take_front(channels).str() + std::to_string(bitWidth(texel.scalar)) +
                     (texel.scalar == Scalar::Half ? "f"
                      : isSigned(texel.scalar)     ? "i"
                                                   : "ui"));
}

} // namespace patois::layout
