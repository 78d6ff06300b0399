// Bindless descriptors that have no binding: those of a descriptor heap, and those that an address stands for.
#include "analysis/language/spirv_grammar.h"
#include "compiler/targets/spirv/printer.h"

namespace patois::spirv {

using ir::ResourceKind;
using shader::Storage;

namespace {

/// For what is newer than the headers that the project builds with.
Word valueOf(llvm::StringRef kind, llvm::StringRef name) { return findKind(kind)->find(name)->value; }

} // namespace

Word ModulePrinter::heap(bool holdsSamplers) {
  Word& id = heaps[holdsSamplers ? 1 : 0];
  if (id != 0)
    return id;
  const Word pointer = writer.type(valueOf("Op", "OpTypeUntypedPointerKHR"), spv::StorageClassUniformConstant);
  writer.add(Globals, valueOf("Op", "OpUntypedVariableKHR"),
             {pointer, id = writer.newId(), spv::StorageClassUniformConstant});
  writer.name(id, holdsSamplers ? "samplerHeap" : "resourceHeap");
  writer.decorate(id, spv::DecorationBuiltIn, valueOf("BuiltIn", holdsSamplers ? "SamplerHeapEXT" : "ResourceHeapEXT"));
  return id;
}

Word FunctionPrinter::heapElement(const ir::Inst& inst, const shader::Variable& variable) {
  const TypeId contents = shapeOf(inst.results[0]).element;
  const bool isBuffer = variable.storage != Storage::Handle;
  if (!isBuffer && ir::traitsOf(types[contents]).isCombined)
    parent.unsupported(place, "a texture with its own sampler in a descriptor heap");
  const bool isScene = !isBuffer && ir::traitsOf(types[contents]).role == ir::ResourceRole::AccelerationStructure;
  const Word descriptor = isBuffer  ? writer.type(valueOf("Op", "OpTypeBufferEXT"), storageClassOf(variable.storage))
                          : isScene ? parent.scalarType(Scalar::UInt64)
                                    : parent.type(contents);
  Word& array = parent.heapArrays[descriptor];
  if (array == 0) {
    const Word size =
        isScene ? 0
                : writer.constant(valueOf("Op", "OpConstantSizeOfEXT"), parent.scalarType(Scalar::UInt32), descriptor);
    writer.add(Globals, spv::OpTypeRuntimeArray, {array = writer.newId(), descriptor});
    writer.add(Annotations, isScene ? spv::OpDecorate : spv::OpDecorateId,
               {array, isScene ? Word(spv::DecorationArrayStride) : valueOf("Decoration", "ArrayStrideIdEXT"),
                isScene ? 8 : size});
  }
  const Word pointer = emit(valueOf("Op", "OpUntypedAccessChainKHR"),
                            writer.type(valueOf("Op", "OpTypeUntypedPointerKHR"), spv::StorageClassUniformConstant),
                            {array, id(inst.operands[0]), id(inst.operands[1])});
  inHeap.insert(inst.results[0]);
  if (!isBuffer)
    return pointer;
  writer.decorate(parent.type(contents), spv::DecorationBlock);
  parent.requireStorage(contents, storageClassOf(variable.storage));
  return emit(valueOf("Op", "OpBufferPointerEXT"), resultType(inst), pointer);
}

Word FunctionPrinter::heapTexel(const ir::Inst& inst) {
  Words words = idsOf(inst.operands);
  words.insert(words.begin(), parent.type(shapeOf(inst.operands[0]).element));
  return emit(valueOf("Op", "OpUntypedImageTexelPointerEXT"), resultType(inst), words);
}

Word FunctionPrinter::resourceAt(TypeId resource, Word address) {
  const ir::ResourceTraits traits = ir::traitsOf(types[resource]);
  if (traits.role == ir::ResourceRole::AccelerationStructure)
    return emit(spv::OpConvertUToAccelerationStructureKHR, parent.type(resource), address);
  writer.require(spv::CapabilityBindlessTextureNV);
  return emit(types[resource].resource == ResourceKind::Sampler ? spv::OpConvertUToSamplerNV
              : traits.isCombined                               ? spv::OpConvertUToSampledImageNV
                                                                : spv::OpConvertUToImageNV,
              parent.type(resource), address);
}

} // namespace patois::spirv
