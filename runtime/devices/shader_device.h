// A device that runs shaders, whose resources it binds by descriptors from the slots of a launch block.
#pragma once

#include "compiler/targets/shader/shader.h"
#include "runtime/devices/device.h"
#include "runtime/devices/stage_plan.h"
#include "runtime/devices/texels.h"

namespace patois::devices {

struct Binding {
  enum Kind : uint8_t {
    Uniform,
    Storage,
    Counter,
    TexelBuffer,
    Texture,
    Sampler,
    Scene,
    PushConstants,
    Record,
    Constant
  };
  Kind kind = Uniform;
  layout::Slot slot;
  /// Of descriptors, whose slots start at `offset` in the launch block.
  uint32_t count = 1;
  uint64_t offset = 0;
  std::string name;
  ir::TypeId type;
  bool isWritable = false;
  /// Of a texture or texel buffer.
  TexelFormat format;
  /// The code has that format in its type, and works with no other.
  bool needsFormat = false;
  /// Of a buffer: the size of one element.
  uint64_t leastBytes = 4;
  /// The code asks for its number of elements.
  bool isMeasured = false;
  /// Only another compiler's code may use it, so it need not be bound.
  bool isOptional = false;
  /// The one of `ProgramLayout::scopes` that it is in.
  uint32_t scope = 0;
};

/// Bytes of the image. A resource that is not bound has none.
struct Range {
  uint64_t offset = 0;
  uint64_t bytes = 0;
  friend auto operator<=>(const Range&, const Range&) = default;
};

class ShaderDevice : public Device {
public:
  Target target() const final { return language; }
  bool runsShaders() const final { return true; }

protected:
  struct Program {
    const ir::TypeTable* types = nullptr;
    std::vector<Binding> bindings;
    StagePlan plan;
  };

  /// With `foreignCode`, kernels give only their parameters, and `loadShader` gets no shader.
  ShaderDevice(Target language, bool hasForeignCode) : language(language), hasForeignCode(hasForeignCode) {}

  /// Its program is the last of `programs`.
  virtual llvm::Error loadShader(const shader::Shader* shader, const LanguageOptions& options,
                                 Diagnostics& diagnostics) = 0;

  /// One for each descriptor. In an array, those that are not bound repeat one that is.
  llvm::Expected<std::vector<Range>> rangesOf(const Launch& launch, const Binding& binding) const;
  /// Those of one descriptor, in the format that the device is to hold them in.
  llvm::Expected<Texels> texelsOf(const ir::TypeTable& types, const Binding& binding, Range range) const;
  /// The bytes of a specialisation constant, if it is set.
  std::optional<uint64_t> constantOf(const Launch& launch, const Binding& binding) const;

  std::deque<Program> programs;
  data::Image* image = nullptr;
  /// What the image was relocated by.
  uint64_t base = 0;

private:
  llvm::Error compile(ir::Module& module, const LanguageOptions& options, data::Kernel& kernel,
                      Diagnostics& diagnostics) final;

  Target language;
  bool hasForeignCode;
};

} // namespace patois::devices
