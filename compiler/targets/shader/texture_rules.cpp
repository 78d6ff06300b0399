// The library declares each method once for all shapes of texture. These are the pairs that no target has.
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/passes.h"

namespace patois::shader {

using ir::Intrinsic;
using ir::TextureShape;

namespace {

/// What is wrong with sampling or gathering, or the empty string.
llvm::StringRef faultOfSampling(const ir::Function& function, const ir::Inst& inst, const ir::Type& texel,
                                ir::ResourceTraits traits) {
  if (traits.isMultisampled || traits.isWritable || traits.shape == TextureShape::Buffer)
    return "sampling a texture that is multisampled, writable or a buffer";
  if (inst.intrinsic == Intrinsic::TextureDetail)
    return "";

  const int64_t options = ir::constantOf(function, inst.operands[ir::sampling::Options]).value_or(0);
  if (inst.intrinsic == Intrinsic::TextureGather && traits.shape != TextureShape::Plane &&
      traits.shape != TextureShape::Cube)
    return "gathering from a texture that is neither two-dimensional nor a cube";
  if ((options & ir::HasReference) != 0 && traits.shape == TextureShape::Volume)
    return "comparing the texels of a three-dimensional texture";
  if ((options & ir::HasReference) != 0 && !isReal(texel.scalar))
    return "comparing texels that are integers";
  if ((options & ir::HasOffset) != 0 && traits.shape == TextureShape::Cube)
    return "an offset on a cube";
  return "";
}

llvm::StringRef faultOf(const ir::TypeTable& types, const ir::Function& function, const ir::Inst& inst) {
  const ir::Type& operand = types[function.typeOf(inst.operands[0])];
  const ir::Type& texture = operand.kind == ir::TypeKind::Pointer ? types[operand.element] : operand;
  const ir::ResourceTraits traits = ir::traitsOf(texture);
  if (traits.isArray && (traits.shape == TextureShape::Volume || traits.shape == TextureShape::Buffer))
    return "an array texture that is three-dimensional or a buffer";
  if (traits.isCombined && traits.isWritable)
    return "a writable texture that has a sampler";
  if (traits.isMultisampled && traits.shape != TextureShape::Plane && traits.shape != TextureShape::None)
    return "a multisampled texture that is not two-dimensional";

  if (ir::familyOf(inst.intrinsic) == ir::Family::Sampling)
    return faultOfSampling(function, inst, types[texture.element], traits);
  if (inst.intrinsic == Intrinsic::TextureLoad && !traits.isWritable && traits.shape == TextureShape::Cube)
    return "loading a texel of a cube";
  return "";
}

} // namespace

void checkTextures(Job& job) {
  job.forEachFunction([&](const ir::Function& function, const ir::EntryPoint&) {
    ir::forEachInst(function, function.body, [&](ir::InstId id) {
      const ir::Inst& inst = function.insts[id];
      if (inst.op != ir::Op::Intrinsic || !ir::takesTexture(inst.intrinsic))
        return;
      if (const llvm::StringRef fault = faultOf(job.shader.module.types, function, inst); !fault.empty())
        job.unsupported(inst.place, fault);
    });
  });
}

} // namespace patois::shader
