// Reads and adapts finished SPIR-V, which may be another compiler's.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <set>
#include <string>
#include <vector>

namespace patois::devices::vulkan {

void forEachInstruction(llvm::ArrayRef<uint32_t> words,
                        llvm::function_ref<void(uint32_t opcode, llvm::ArrayRef<uint32_t> operands)> visit);

/// The literal that the operands start with.
std::string stringOf(llvm::ArrayRef<uint32_t> operands);

/// The set and binding of each that the module declares.
std::set<std::pair<uint32_t, uint32_t>> descriptorsOf(llvm::ArrayRef<uint32_t> words);

/// Of the block of push constants that the entry point uses, where the module says so.
std::string pushedBlockName(llvm::ArrayRef<uint32_t> words, llvm::StringRef entry);

/// With its push constants read from a storage buffer at that binding of set 0.
std::vector<uint32_t> withPushedBuffer(llvm::ArrayRef<uint32_t> words, uint32_t binding);

} // namespace patois::devices::vulkan
