// What a device cannot do. Vulkan leaves it undefined to ask for that, and a driver may crash or give wrong results.
#pragma once

#include "runtime/devices/vulkan/context.h"

namespace patois::devices::vulkan {

/// Of a shader's types, operations, group size and shared memory.
llvm::Error checkCode(const Context& context, llvm::ArrayRef<uint32_t> words);
/// Of what its stages give. The device has the extensions that they need.
llvm::Error checkPrimitives(Context& context, llvm::ArrayRef<uint32_t> words);
/// Those of SPIR-V that the module declares.
std::vector<std::string> extensionsOf(llvm::ArrayRef<uint32_t> words);
/// Of all the descriptors of one pipeline.
llvm::Error checkDescriptors(const Context& context, llvm::ArrayRef<VkDescriptorPoolSize> counts);

/// `what` is a plural.
llvm::Error checkLimit(const llvm::Twine& what, uint64_t count, uint64_t most);

} // namespace patois::devices::vulkan
