// Keeps LLVM from a faulty instruction pattern.
//
// With AVX-512, LLVM merges a choice by lanes into a `vpternlog` that computes one of its sides. When that reads a
// constant from memory and the other side is one of its operands, it permutes the truth table wrongly
// (llvm-project#157929).
#pragma once

#include <llvm-c/Types.h>

namespace patois::cpu {

/// Puts a fence, which costs no instruction, between each such choice and any side of it that may become a `vpternlog`.
/// Nothing may optimise the module afterwards but the code generator.
void fenceBlends(LLVMModuleRef module);

} // namespace patois::cpu
