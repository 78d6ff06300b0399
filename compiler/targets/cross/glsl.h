#pragma once

#include <spirv_cross/spirv_glsl.hpp>

namespace patois::cross {

/// SPIRV-Cross's writer of GLSL, taught what our SPIR-V has and it does not know.
class Glsl final : public spirv_cross::CompilerGLSL {
public:
  using CompilerGLSL::CompilerGLSL;

  /// Call before `compile`, once the options are set.
  void requireExtensions();

private:
  const char* derivativeGroup() const;
  bool emitSignedProduct(const uint32_t* operands);
  bool emitAtomicAtAddress(const spirv_cross::Instruction& instruction);

  void emit_header() override;
  void emit_instruction(const spirv_cross::Instruction& instruction) override;
  bool emit_complex_bitcast(uint32_t type, uint32_t id, uint32_t operand) override;
  std::string builtin_to_glsl(spv::BuiltIn builtin, spv::StorageClass storage) override;
  void replace_illegal_names() override;
};

} // namespace patois::cross
