// GLSL and Metal, which SPIRV-Cross makes of our SPIR-V.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace patois::cross {

enum class Dialect : uint8_t {
  /// For Vulkan. OpenGL reads it too, when it has only what both have.
  Glsl,
  OpenGl,
  GlslEs,
  Metal,
};

/// For messages.
llvm::StringRef titleOf(Dialect dialect);

/// Where the host puts a resource.
struct Binding {
  /// As the text has it.
  std::string name;
  /// What the index counts, such as `uniformBuffer` or `texture`.
  std::string kind;
  uint32_t index = 0;
  /// Those of the SPIR-V's descriptor that it stands for. None for push constants, and for what the language adds.
  std::optional<std::pair<uint32_t, uint32_t>> descriptor;
  /// Of a texture that has been joined with a sampler: that one's.
  std::optional<std::pair<uint32_t, uint32_t>> sampler;
};

struct Translation {
  std::string text;
  std::vector<Binding> bindings;
};

/// Of a module with one entry point. An error says what the language lacks.
llvm::Expected<Translation> translate(llvm::ArrayRef<uint32_t> words, Dialect dialect, const std::string& entryName);

} // namespace patois::cross
