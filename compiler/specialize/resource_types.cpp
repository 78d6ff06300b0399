#include "compiler/specialize/resource_types.h"

#include <llvm/ADT/StringSwitch.h>

namespace patois::specialize {

using ir::ResourceKind;
using ir::ResourceRole;

namespace {

ResourceKind kindOf(const Decl& decl) {
  const llvm::StringRef name = decl.name.text();
  if (decl.builtin == Builtin::Block)
    return name == "ParameterBlock" ? ResourceKind::ParameterBlock : ResourceKind::ConstantBuffer;
  if (name.contains("StructuredBuffer"))
    return ResourceKind::StructuredBuffer;
  if (name.contains("ByteAddressBuffer"))
    return ResourceKind::ByteAddressBuffer;
  if (name.starts_with("Sampler") && name.ends_with("State"))
    return ResourceKind::Sampler;
  return name == "_Texture" ? ResourceKind::Texture : ResourceKind::Other;
}

ResourceRole roleOf(llvm::StringRef name) {
  return llvm::StringSwitch<ResourceRole>(name)
      .Case("SamplerComparisonState", ResourceRole::Comparison)
      .Cases("AppendStructuredBuffer", "ConsumeStructuredBuffer", ResourceRole::Counted)
      .Cases("TextureBuffer", "GLSLShaderStorageBuffer", ResourceRole::StorageBlock)
      .Case("RaytracingAccelerationStructure", ResourceRole::AccelerationStructure)
      .Case("__SubpassImpl", ResourceRole::Subpass)
      .Case("__DynamicResource", ResourceRole::Dynamic)
      .Case("__DescriptorHeap", ResourceRole::Heap)
      .Case("RayQuery", ResourceRole::RayQuery)
      .Case("HitObject", ResourceRole::HitObject)
      .Case("InputPatch", ResourceRole::InputPatch)
      .Case("OutputPatch", ResourceRole::OutputPatch)
      .Case("PointStream", ResourceRole::PointStream)
      .Case("LineStream", ResourceRole::LineStream)
      .Case("TriangleStream", ResourceRole::TriangleStream)
      .Case("OutputVertices", ResourceRole::MeshVertices)
      .Case("OutputIndices", ResourceRole::MeshIndices)
      .Case("OutputPrimitives", ResourceRole::MeshPrimitives)
      .Default(ResourceRole::Plain);
}

void describeTexture(sema::Program& program, llvm::ArrayRef<TermId> arguments, ir::ResourceTraits& traits) {
  enum { Shape = 1, IsArray, IsMultisampled, SampleCount, Access, IsShadow, IsCombined, Format };
  const auto value = [&](size_t index) { return program[arguments[index]].value; };
  traits.shape = llvm::StringSwitch<ir::TextureShape>(program[program[arguments[Shape]].decl].name.text())
                     .Case("__Shape1D", ir::TextureShape::Line)
                     .Case("__Shape2D", ir::TextureShape::Plane)
                     .Case("__Shape3D", ir::TextureShape::Volume)
                     .Case("__ShapeCube", ir::TextureShape::Cube)
                     .Default(ir::TextureShape::Buffer);
  traits.isArray = value(IsArray) != 0;
  traits.isMultisampled = value(IsMultisampled) != 0;
  traits.isWritable = value(Access) != 0;
  traits.isWriteOnly = value(Access) == 2;
  traits.isRasterizerOrdered = value(Access) == 3;
  traits.isFeedback = value(Access) == 4;
  traits.isShadow = value(IsShadow) != 0;
  traits.isCombined = value(IsCombined) != 0;
  traits.format = value(Format);
}

} // namespace

ir::DataLayout dataLayoutOf(sema::Program& program, TermId argument) {
  const DeclId decl = program[argument].decl;
  return llvm::StringSwitch<ir::DataLayout>(decl ? program[decl].name.text() : "")
      .Case("DefaultPushConstantDataLayout", ir::DataLayout::DefaultPushConstant)
      .Case("Std140DataLayout", ir::DataLayout::Std140)
      .Case("Std430DataLayout", ir::DataLayout::Std430)
      .Case("ScalarDataLayout", ir::DataLayout::Scalar)
      .Case("CDataLayout", ir::DataLayout::C)
      .Default(ir::DataLayout::Default);
}

ir::Type describeResource(sema::Program& program, TermId term) {
  const Decl& decl = program[program[term].decl];
  const llvm::StringRef name = decl.name.text();
  const llvm::ArrayRef<TermId> arguments = program[term].args;
  ir::Type type{.kind = ir::TypeKind::Resource, .resource = kindOf(decl), .name = program.print(term)};
  ir::ResourceTraits traits{.isRasterizerOrdered = name.starts_with("RasterizerOrdered"), .role = roleOf(name)};
  traits.isWritable = name.starts_with("RW") || traits.isRasterizerOrdered || traits.role == ResourceRole::Counted ||
                      traits.role >= ResourceRole::OutputPatch || name == "GLSLShaderStorageBuffer";
  if (type.resource == ResourceKind::Texture)
    describeTexture(program, arguments, traits);
  else if (traits.role == ResourceRole::Subpass)
    traits.isMultisampled = program[arguments[1]].value != 0;
  else if (traits.role >= ResourceRole::InputPatch && arguments.size() == 2)
    type.count = program[arguments[1]].value;
  else if (arguments.size() == 2)
    traits.layout = dataLayoutOf(program, arguments[1]);
  if (traits.shape == ir::TextureShape::Buffer)
    type.resource = ResourceKind::TexelBuffer;
  type.flavor = traits.flavor();
  return type;
}

} // namespace patois::specialize
