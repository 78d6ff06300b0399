// The formats that a storage texture may declare.
#pragma once

#include "analysis/ir/types.h"

namespace patois::layout {

/// As `[format("...")]` spells them, in the order of a texture type's `format` argument.
constexpr llvm::StringLiteral imageFormats[] = {"unknown",        "rgba32f",     "rgba16f",    "rg32f",     "rg16f",
                                                "r11f_g11f_b10f", "r32f",        "r16f",       "rgba16",    "rgb10_a2",
                                                "rgba8",          "rg16",        "rg8",        "r16",       "r8",
                                                "rgba16_snorm",   "rgba8_snorm", "rg16_snorm", "rg8_snorm", "r16_snorm",
                                                "r8_snorm",       "rgba32i",     "rgba16i",    "rgba8i",    "rg32i",
                                                "rg16i",          "rg8i",        "r32i",       "r16i",      "r8i",
                                                "rgba32ui",       "rgba16ui",    "rgb10_a2ui", "rgba8ui",   "rg32ui",
                                                "rg16ui",         "rg8ui",       "r32ui",      "r16ui",     "r8ui",
                                                "r64ui",          "r64i",        "bgra8"};

/// What the texture's type or declaration says, else if `infers` what a texel of integers or halves implies, else 0.
uint8_t imageFormatOf(const ir::TypeTable& types, ir::TypeId texture, const ir::Attributes& attributes, bool infers);

} // namespace patois::layout
