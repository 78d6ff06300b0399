// The Vulkan extension that allows each extension of SPIR-V.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace patois::devices::vulkan {

struct Extension {
  llvm::StringLiteral spirvName;
  /// Null for one that is part of Vulkan 1.3.
  const char* name = nullptr;
  /// The type of its structure of features, if it has one that `Features` lacks. Some are newer than the headers.
  int32_t features = 0;
  /// The name in SPIR-V of another that must be enabled with it.
  llvm::StringLiteral needs = "";
  /// That of another with the same instructions, for a driver that lacks this one.
  llvm::StringLiteral successor = "";
};

/// Null for one that patois cannot enable.
const Extension* extensionFor(llvm::StringRef spirvName);

} // namespace patois::devices::vulkan
