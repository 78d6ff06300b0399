#include "compiler/layout/image_formats.h"

#include "analysis/ir/resources.h"

namespace patois::layout {

uint8_t imageFormatOf(const ir::TypeTable& types, ir::TypeId texture, const ir::Attributes& attributes, bool infers) {
  const ir::ResourceTraits traits = ir::traitsOf(types[texture]);
  if (types[texture].kind != ir::TypeKind::Resource || !traits.isWritable || traits.shape == ir::TextureShape::None)
    return 0;
  if (traits.format != 0 || attributes.has(Attr::Format))
    return traits.format != 0 ? traits.format : findImageFormat(attributes.word(Attr::Format)).value_or(0);
  const ir::Type& texel = types[types[texture].element];
  const uint32_t channels = texel.kind == ir::TypeKind::Vector ? texel.count : 1;
  if (!infers || texel.scalar > Scalar::Half || texel.scalar == Scalar::Bool)
    return 0;
  return findImageFormat(llvm::StringRef("rgba").take_front(channels).str() + std::to_string(bitWidth(texel.scalar)) +
                         (texel.scalar == Scalar::Half ? "f"
                          : isSigned(texel.scalar)     ? "i"
                                                       : "ui"))
      .value_or(0);
}

} // namespace patois::layout
