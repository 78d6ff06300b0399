// The format of a storage texture.
#pragma once

#include "analysis/ir/types.h"
#include "analysis/language/image_formats.h"

namespace patois::layout {

/// An index into `imageFormats`: what the texture's type or declaration says, else if `infers` what a texel of integers
/// or halves implies, else 0.
uint8_t imageFormatOf(const ir::TypeTable& types, ir::TypeId texture, const ir::Attributes& attributes, bool infers);

} // namespace patois::layout
