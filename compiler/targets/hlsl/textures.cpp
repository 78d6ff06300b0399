// HLSL's operations on textures, which keep the source's number of channels.
#include "compiler/targets/hlsl/printer.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois::hlsl {

using ir::Intrinsic;
using ir::TextureShape;
using llvm::formatv;

Expr Printer::widened(const ir::Inst& inst, const std::string& texel) {
  constexpr const char* missing[] = {"", ", 0, 0, 1", ", 0, 1", ", 1"};
  const uint32_t channels = channelsOf(expr(inst.operands[0]).global);
  return {channels == 4
              ? texel
              : formatv("{0}({1}{2})", typeName(function->typeOf(inst.results[0])), texel, missing[channels]).str()};
}

Expr Printer::sample(const ir::Inst& inst) {
  using namespace ir::sampling;
  const auto has = [&](ir::TextureOption option) { return (constantOf(inst.operands[Options]) & option) != 0; };
  const bool gathers = inst.intrinsic == Intrinsic::TextureGather;
  const bool compares = has(ir::HasReference);
  std::string name = std::string(gathers ? "Gather" : "Sample") + (compares ? "Cmp" : "");
  llvm::SmallVector<ValueId> arguments{inst.operands[1], inst.operands[Location]};
  if (compares)
    arguments.push_back(inst.operands[Reference]);
  if (gathers) {
    constexpr const char* channels[] = {"Red", "Green", "Blue", "Alpha"};
    name += compares ? "" : channels[constantOf(inst.operands[Channel]) & 3];
  } else if (has(ir::HasGradients)) {
    name += "Grad";
    arguments.append({inst.operands[GradientX], inst.operands[GradientY]});
  } else if (compares && has(ir::HasLevel) && expr(inst.operands[Level]).isConstant &&
             constantOf(inst.operands[Level]) == 0) {
    name += "LevelZero";
  } else if (has(ir::HasBias) || has(ir::HasLevel)) {
    name += has(ir::HasBias) ? "Bias" : "Level";
    arguments.push_back(inst.operands[Level]);
  }
  if ((has(ir::HasOffset) || has(ir::HasLeastLevel)) &&
      ir::traitsOf(shapeOf(inst.operands[0])).shape != TextureShape::Cube)
    arguments.push_back(gathers ? inst.operands.back() : inst.operands[Offset]);
  if (has(ir::HasLeastLevel))
    arguments.push_back(inst.operands[LeastLevel]);
  const Expr texel = call(expr(inst.operands[0]).text + "." + name, arguments);
  return gathers || compares ? texel : widened(inst, texel.text);
}

/// `GetDimensions` gives everything at once.
Expr Printer::measure(const ir::Inst& inst) {
  const ir::ResourceTraits traits = ir::traitsOf(shapeOf(inst.operands[0]));
  const bool hasLevels = !traits.isWritable && !traits.isMultisampled && traits.shape != TextureShape::Buffer;
  const size_t axes = (traits.shape == TextureShape::Volume                                        ? 3
                       : traits.shape == TextureShape::Plane || traits.shape == TextureShape::Cube ? 2
                                                                                                   : 1) +
                      (traits.isArray ? 1 : 0);
  std::vector<std::string> numbers;
  while (numbers.size() < axes + (hasLevels || traits.isMultisampled ? 1 : 0))
    numbers.push_back(names.local("size"));
  const bool isSize = inst.intrinsic == Intrinsic::TextureSize;
  line("uint " + llvm::join(numbers, ", ") + ";");
  line(formatv("{0}.GetDimensions({1}{2});", expr(inst.operands[0]).text,
               !hasLevels ? ""
               : isSize   ? expr(inst.operands[1]).text + ", "
                          : "0, ",
               llvm::join(numbers, ", ")));
  return {isSize ? formatv("{0}({1})", shapeName(Scalar::UInt32, axes),
                           llvm::join(llvm::ArrayRef(numbers).take_front(axes), ", "))
                       .str()
                 : numbers.back()};
}

Expr Printer::texture(const ir::Inst& inst) {
  const Expr& image = expr(inst.operands[0]);
  const auto operand = [&](size_t index) { return expr(inst.operands[index]).text; };
  if (inst.intrinsic == Intrinsic::TexelAddress)
    return {image.text + "[" + operand(1) + "]"};
  const ir::ResourceTraits traits = ir::traitsOf(shapeOf(inst.operands[0]));
  switch (inst.intrinsic) {
  case Intrinsic::TextureSample:
  case Intrinsic::TextureGather: return sample(inst);
  case Intrinsic::TextureDetail:
    return {formatv("float2({0}.CalculateLevelOfDetail({1}, {2}), {0}.CalculateLevelOfDetailUnclamped({1}, {2}))",
                    image.text, operand(1), operand(2))};
  case Intrinsic::TextureLoad:
    if (traits.isMultisampled)
      return widened(inst, formatv("{0}.Load({1}, {2})", image.text, operand(1), operand(2)));
    if (traits.isWritable || traits.shape == TextureShape::Buffer)
      return widened(inst, image.text + "[" + operand(1) + "]");
    return widened(inst, formatv("{0}.Load(int{1}({2}, {3}))", image.text,
                                 std::max(shapeOf(inst.operands[1]).count, 1U) + 1, operand(1), operand(2)));
  case Intrinsic::TextureStore:
    if (traits.isMultisampled)
      unsupported("writing a multisampled texture");
    return {formatv("{0}[{1}] = {2}.{3}", image.text, operand(1), expr(inst.operands[3]).operand(),
                    llvm::StringRef("xyzw").take_front(channelsOf(image.global)))};
  default: return measure(inst);
  }
}

} // namespace patois::hlsl
