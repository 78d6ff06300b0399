// Which rules lay out each kind of device memory on the CPU and CUDA.
#pragma once

#include "analysis/base/options.h"
#include "compiler/layout/layout.h"

#include <map>

namespace patois::flat {

/// They are those of C, unless a layout argument or an option names others, which then mean what they do in SPIR-V.
class Layouts {
public:
  Layouts(const ir::TypeTable& types, const LanguageOptions& options)
      : types(types), rowMajorMatrices(options.rowMajorMatrices), bufferLayout(options.target.bufferLayout) {}

  /// Of what a buffer, a block, a texture or a pointer holds.
  layout::Layout& within(const ir::Type& holder);
  /// Of the parameters in the launch block.
  layout::Layout& ofUniforms() {
    return within({.kind = ir::TypeKind::Resource, .resource = ir::ResourceKind::ConstantBuffer});
  }
  layout::Layout& following(layout::Rules rules) {
    return layouts.try_emplace(rules, types, rowMajorMatrices, rules).first->second;
  }

private:
  const ir::TypeTable& types;
  bool rowMajorMatrices;
  BufferLayout bufferLayout;
  std::map<layout::Rules, layout::Layout> layouts;
};

} // namespace patois::flat
