#include "compiler/targets/cross/glsl.h"

namespace patois::cross {

using spirv_cross::SPIRType;

void Glsl::requireExtensions() {
  if (derivativeGroup())
    require_extension("GL_NV_compute_shader_derivatives");

  for (uint32_t id = 1; id < get_current_id_bound(); ++id)
    if (has_decoration(id, spv::DecorationNonUniform))
      require_extension(options.vulkan_semantics ? "GL_EXT_nonuniform_qualifier" : "GL_NV_gpu_shader5");
}

const char* Glsl::derivativeGroup() const {
  const spirv_cross::Bitset& modes = get_execution_mode_bitset();
  if (modes.get(spv::ExecutionModeDerivativeGroupQuadsNV))
    return "derivative_group_quadsNV";
  return modes.get(spv::ExecutionModeDerivativeGroupLinearNV) ? "derivative_group_linearNV" : nullptr;
}

void Glsl::emit_header() {
  CompilerGLSL::emit_header();
  if (const char* group = derivativeGroup())
    statement("layout(", group, ") in;");
}

/// SPIR-V multiplies unsigned words as signed ones, which `imulExtended` does not take.
bool Glsl::emitSignedProduct(const uint32_t* operands) {
  if (expression_type(operands[2]).basetype != SPIRType::UInt)
    return false;

  const SPIRType& pair = get<SPIRType>(operands[0]);
  emit_uninitialized_temporary_expression(operands[0], operands[1]);
  const std::string low = to_expression(operands[1]) + "." + to_member_name(pair, 0);
  const std::string high = to_expression(operands[1]) + "." + to_member_name(pair, 1);

  const std::string a = to_enclosed_unpacked_expression(operands[2]);
  const std::string b = to_enclosed_unpacked_expression(operands[3]);
  statement("umulExtended(", a, ", ", b, ", ", high, ", ", low, ");");
  statement(high, " -= (", a, " >> 31u) * ", b, " + (", b, " >> 31u) * ", a, ";");
  return true;
}

/// A pointer to a scalar is a block in GLSL, and the atomic function needs its one field.
bool Glsl::emitAtomicAtAddress(const spirv_cross::Instruction& instruction) {
  const uint32_t pointer = stream(instruction)[instruction.op == spv::OpAtomicStore ? 0 : 2];
  auto* address = maybe_get<spirv_cross::SPIRExpression>(pointer);
  if (!address || expression_type(pointer).storage != spv::StorageClassPhysicalStorageBuffer ||
      !should_dereference(pointer))
    return false;

  const std::string block = address->expression;
  address->expression = enclose_expression(block) + ".value";
  CompilerGLSL::emit_instruction(instruction);
  address->expression = block;
  return true;
}

void Glsl::emit_instruction(const spirv_cross::Instruction& instruction) {
  if (instruction.op == spv::OpSMulExtended && emitSignedProduct(stream(instruction)))
    return;

  const bool isAtomic = instruction.op >= spv::OpAtomicLoad && instruction.op <= spv::OpAtomicXor;
  if (!isAtomic || !emitAtomicAtAddress(instruction))
    CompilerGLSL::emit_instruction(instruction);
}

bool Glsl::emit_complex_bitcast(uint32_t type, uint32_t id, uint32_t operand) {
  const auto isDouble = [](const SPIRType& each) { return each.basetype == SPIRType::Double && each.vecsize == 1; };
  const auto isWords = [](const SPIRType& each) { return each.basetype == SPIRType::UInt && each.vecsize == 2; };
  const SPIRType& from = expression_type(operand);
  const SPIRType& to = get<SPIRType>(type);

  if (isDouble(from) && isWords(to))
    emit_unary_func_op(type, id, operand, "unpackDouble2x32");
  else if (isWords(from) && isDouble(to))
    emit_unary_func_op(type, id, operand, "packDouble2x32");
  else
    return CompilerGLSL::emit_complex_bitcast(type, id, operand);
  return true;
}

std::string Glsl::builtin_to_glsl(spv::BuiltIn builtin, spv::StorageClass storage) {
  if (builtin == spv::BuiltInRayGeometryIndexKHR)
    return "uint(gl_GeometryIndexEXT)";

  // OpenGL ES does not say where a draw starts, so there it starts at 0.
  const bool isStart = builtin == spv::BuiltInBaseVertex || builtin == spv::BuiltInBaseInstance;
  return isStart && options.es ? "0" : CompilerGLSL::builtin_to_glsl(builtin, storage);
}

/// Adds the words that only Vulkan reserves.
void Glsl::replace_illegal_names() {
  std::unordered_set<std::string> words = {"sampler", "samplerShadow"};
  for (const std::string scalar : {"", "i", "u"}) {
    for (const char* shape :
         {"1D", "1DArray", "2D", "2DArray", "2DRect", "2DMS", "2DMSArray", "3D", "Cube", "CubeArray", "Buffer"})
      words.insert(scalar + "texture" + shape);
    words.insert({scalar + "subpassInput", scalar + "subpassInputMS"});
  }

  CompilerGLSL::replace_illegal_names(words);
  CompilerGLSL::replace_illegal_names();
}

} // namespace patois::cross
