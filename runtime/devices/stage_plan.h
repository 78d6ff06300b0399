// How the entry points of a module make one pipeline, and what that takes and gives besides their parameters.
#pragma once

#include "compiler/targets/shader/shader.h"
#include "runtime/data/kernel.h"
#include "runtime/devices/partners.h"

#include <llvm/Support/Error.h>

namespace patois::devices {

struct PlannedPort : Link {
  data::Port::Kind kind = data::Port::Attribute;
  /// Of its slot in the launch block.
  uint64_t offset = 0;
  uint64_t stride = 0;
};

struct StagePlan {
  enum Kind : uint8_t { Compute, Raster, Rays };

  struct Entry {
    Stage stage = Stage::Compute;
    /// In the module.
    std::string name;
    /// The one of `ProgramLayout::scopes` that has its `uniform` parameters.
    uint32_t scope = 0;
  };

  Kind kind = Compute;
  std::vector<Entry> entries;
  std::vector<PlannedPort> ports;
  /// Empty where the module has the stage.
  std::vector<uint32_t> vertexPartner;
  std::vector<uint32_t> fragmentPartner;
  /// It is a fragment shader alone.
  bool coversTarget = false;
  /// The vertices of a hull shader's patch, and what a geometry shader takes.
  uint32_t patchPoints = 0;
  Attr inputPrimitive = Attr::Unknown;

  bool has(Stage stage) const {
    return std::ranges::any_of(entries, [&](const Entry& entry) { return entry.stage == stage; });
  }
};

/// Adds the ports to the kernel, and their types to the module. An error when the stages do not fit together. `legal`
/// is null for another compiler's code.
llvm::Expected<StagePlan> planStages(ir::Module& module, const shader::Shader* legal, data::Kernel& kernel);

} // namespace patois::devices
