// WGSL's operations on textures.
#include "compiler/targets/wgsl/printer.h"

#include <llvm/Support/FormatVariadic.h>

namespace patois::wgsl {

using ir::Intrinsic;
using ir::TextureShape;
using llvm::formatv;

/// An array's layer is an argument of its own.
std::string Printer::coordinates(const ir::Inst& inst, ValueId location) {
  const Expr& whole = expr(location);
  if (!ir::traitsOf(shapeOf(inst.operands[0])).isArray)
    return whole.text;
  const size_t axes = std::max(shapeOf(location).count, 2U) - 1;
  return formatv(isReal(shapeOf(location).scalar) ? "{0}.{1}, i32(round({0}.{2}))" : "{0}.{1}, {0}.{2}",
                 whole.operand(), llvm::StringRef("xyzw").take_front(axes), "xyzw"[axes]);
}

Expr Printer::sample(const ir::Inst& inst) {
  using namespace ir::sampling;
  const ir::ResourceTraits traits = ir::traitsOf(shapeOf(inst.operands[0]));
  const auto has = [&](ir::TextureOption option) {
    return (constantOf(inst.operands[ir::sampling::Options]) & option) != 0;
  };
  const auto next = [&](size_t index) { return ", " + expr(inst.operands[index]).text; };
  const bool gathers = inst.intrinsic == Intrinsic::TextureGather;
  const bool compares = has(ir::HasReference);
  if (compares && !traits.isShadow)
    unsupported("comparing with a texture that is not a depth texture");
  if (has(ir::HasLeastLevel) || (traits.isShadow && (has(ir::HasBias) || has(ir::HasGradients))) ||
      (compares && has(ir::HasLevel) && !expr(inst.operands[Level]).isConstant) ||
      (!gathers && !isReal(shapeOf(inst.results[0]).scalar)) ||
      (traits.shape == TextureShape::Line && (has(ir::HasBias) || has(ir::HasGradients) || has(ir::HasOffset))))
    unsupported("this form of sampling");

  std::string name = std::string(gathers ? "textureGather" : "textureSample") + (compares ? "Compare" : "");
  std::string arguments =
      (gathers && !traits.isShadow ? std::to_string(constantOf(inst.operands[Channel])) + ", " : "") +
      list(llvm::ArrayRef(inst.operands).take_front(2)) + ", " + coordinates(inst, inst.operands[Location]) +
      (compares ? next(Reference) : "");
  if (!gathers && has(ir::HasGradients)) {
    name += "Grad";
    arguments += next(GradientX) + next(GradientY);
  } else if (!gathers && (has(ir::HasBias) || has(ir::HasLevel))) {
    name += has(ir::HasBias) ? "Bias" : "Level";
    arguments += compares ? "" : traits.isShadow ? ", i32(" + expr(inst.operands[Level]).text + ")" : next(Level);
  }
  if (const size_t offset = gathers ? inst.operands.size() - 1 : size_t{Offset};
      has(ir::HasOffset) && traits.shape != TextureShape::Cube) {
    if (!expr(inst.operands[offset]).isConstant)
      unsupported("sampling with an offset that is not constant");
    arguments += next(offset);
  }
  return {formatv(traits.isShadow && !compares && !gathers ? "vec4<f32>({0}({1}))" : "{0}({1})", name, arguments)};
}

Expr Printer::texture(const ir::Inst& inst) {
  const Expr& image = expr(inst.operands[0]);
  const ir::ResourceTraits traits = ir::traitsOf(shapeOf(inst.operands[0]));
  switch (inst.intrinsic) {
  case Intrinsic::TextureSample:
  case Intrinsic::TextureGather: return sample(inst);
  case Intrinsic::TextureLoad:
    readTextures.insert(image.global);
    return {formatv(traits.isShadow ? "vec4<f32>(textureLoad({0}, {1}{2}))" : "textureLoad({0}, {1}{2})", image.text,
                    coordinates(inst, inst.operands[1]), traits.isWritable ? "" : ", " + expr(inst.operands[2]).text)};
  case Intrinsic::TextureStore:
    return {formatv("textureStore({0}, {1}, {2})", image.text, coordinates(inst, inst.operands[1]),
                    expr(inst.operands[3]).text)};
  case Intrinsic::TextureLevels: return call("textureNumLevels", inst.operands[0]);
  case Intrinsic::TextureSamples: return call("textureNumSamples", inst.operands[0]);
  case Intrinsic::TextureSize: {
    const Expr face =
        call("textureDimensions",
             llvm::ArrayRef(inst.operands).take_front(traits.isWritable || traits.isMultisampled ? 1 : 2));
    return traits.isArray ? Expr{formatv("vec3<u32>({0}, textureNumLayers({1}))", face.text, image.text)} : face;
  }
  default:
    unsupported(inst.intrinsic == Intrinsic::TextureDetail ? "asking for a level of detail"
                                                           : "an atomic operation on a texture");
    return {"0"};
  }
}

} // namespace patois::wgsl
