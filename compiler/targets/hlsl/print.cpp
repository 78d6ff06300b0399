// HLSL's entry points.
#include "compiler/targets/hlsl/printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois::hlsl {

using llvm::formatv;
using shader::Storage;

namespace {

/// Its keywords, those that it reserves from C++, and the built-in names that we write.
constexpr llvm::StringLiteral reservedWords =
    "AppendStructuredBuffer BlendState Buffer ByteAddressBuffer ConstantBuffer ConsumeStructuredBuffer InputPatch "
    "LineStream "
    "NULL OutputPatch PixelShader PointStream RWBuffer RWByteAddressBuffer RWStructuredBuffer RayDesc RayQuery "
    "SamplerState "
    "StructuredBuffer Texture Texture1D Texture2D Texture3D TextureCube TriangleStream VertexShader asm auto bool "
    "break case "
    "catch cbuffer centroid char class column_major compile const const_cast continue default delete discard do double "
    "dword "
    "dynamic_cast else enum explicit export extern false float float2 float3 float4 for friend globallycoherent goto "
    "groupshared half if in indices inline inout int int2 int3 int4 interface layout line lineadj linear long matrix "
    "mutable "
    "namespace new nointerpolation noperspective operator out packoffset pass payload point precise primitives private "
    "protected public register reinterpret_cast return row_major sample sampler shared short signed sizeof snorm "
    "stateblock static static_cast string struct switch tbuffer technique template texture this throw triangle "
    "triangleadj true "
    "try typedef typename uint uint2 uint3 uint4 uniform union unorm unsigned using vector vertices virtual void "
    "volatile "
    "while abs acos all any asdouble asfloat asin asint asuint atan atan2 ceil clamp clip cos cosh countbits cross ddx "
    "ddy "
    "degrees determinant distance dot dst exp exp2 faceforward firstbithigh floor fma fmod frac fwidth isfinite isinf "
    "isnan "
    "ldexp length lerp lit log log10 log2 mad max min modf mul noise normalize pow radians rcp reflect refract "
    "reversebits "
    "round rsqrt saturate select sign sin sincos sinh smoothstep sqrt step tan tanh transpose trunc and or";

} // namespace

Printer::Printer(const shader::Shader& shader, const TargetOptions& options, const PlaceResolver& places,
                 Diagnostics& diagnostics)
    : text::Printer(shader, Target::Hlsl, reservedWords, diagnostics) {
  lines = options.lineDirectives == "standard" ? &places : nullptr;
  areAllPrecise = options.floatingPoint == "precise";
}

std::string Printer::portDeclaration(const text::Port& port, const std::string& name, bool isTarget) {
  const shader::Variable& variable = shader[port.global];
  const layout::Interpolation& mode = variable.interpolation;
  place = module.globals[port.global].place ? module.globals[port.global].place : place;
  std::string semantic = variable.builtin == "LocalInvocationIndex" ? "SV_GROUPINDEX" : variable.semantic;
  if (variable.builtin.empty()) {
    const llvm::StringRef stem = llvm::StringRef(variable.semantic).rtrim("0123456789");
    uint32_t number = variable.location;
    llvm::StringRef(variable.semantic).substr(stem.size()).getAsInteger(10, number);
    semantic = formatv("{0}{1}", !stem.empty() ? stem : isTarget ? "SV_TARGET" : "LOCATION", number + port.index);
  } else if (variable.builtin.ends_with("Distance")) {
    semantic += std::to_string(port.index);
  }
  const llvm::StringRef written = semantic;
  if (semantic.empty() || (variable.system && !infoOf(*variable.system).isInHlsl) || mode.isPerVertex ||
      (!variable.builtin.empty() && port.index > 1))
    unsupported("'" + (semantic.empty() ? variable.builtin : written) + "' as it is used here");
  const std::string modifiers =
      !variable.builtin.empty() ? ""
      : mode.isFlat             ? "nointerpolation "
                                : std::string(mode.isLinear ? "noperspective " : "") + (mode.isPerSample  ? "sample "
                                                                                        : mode.isCentroid ? "centroid "
                                                                                                          : "");
  return formatv("{0}{1}{2} {3} : {4}", variable.isInvariant ? "precise " : "", modifiers, typeName(port.type), name,
                 semantic);
}

void Printer::entryPoint(size_t index) {
  const ir::EntryPoint& entry = module.entryPoints[index];
  const bool isFragment = entry.stage == Stage::Fragment;

  // Direct3D matches one stage's outputs and the next one's inputs by their order too, which is that of the source.
  std::vector<std::string> list;
  std::vector<std::string> before;
  std::vector<std::string> after;
  for (const text::Port& port : portsOf(index, Storage::Input)) {
    std::string name = globals[port.global];
    if (const llvm::StringRef builtin = shader[port.global].builtin;
        builtin == "SubgroupSize" || builtin == "SubgroupLocalInvocationId") {
      before.push_back(name + (builtin == "SubgroupSize" ? " = WaveGetLaneCount();" : " = WaveGetLaneIndex();"));
      continue;
    }
    if (usedByCallees.contains(port.global) || !port.suffix.empty())
      before.push_back(formatv("{0}{1} = {2};", globals[port.global], port.suffix, name = names.local(name + "In")));
    else
      parameters.insert(port.global);
    list.push_back(portDeclaration(port, name, false));
  }
  for (const text::Port& port : portsOf(index, Storage::Output)) {
    const std::string name = names.local(globals[port.global] + "Out");
    list.push_back("out " + portDeclaration(port, name, isFragment));
    after.push_back(formatv("{0} = {1}{2};", name, globals[port.global], port.suffix));
  }

  line("");
  if (entry.stage == Stage::Compute)
    line(formatv("[numthreads({0}, {1}, {2})]", entry.groupSize[0], entry.groupSize[1], entry.groupSize[2]));
  if (const std::optional<uint32_t> lanes = entry.attributes.number(Attr::WaveSize))
    line(formatv("[WaveSize({0})]", *lanes));
  if (entry.attributes.has(Attr::EarlyDepthStencil))
    line("[earlydepthstencil]");
  open("void " + entryNames[index] + "(" + llvm::join(list, ", ") + ")");
  for (const std::string& copy : before)
    line(copy);
  exprs.clear();
  after.empty() ? body(entry.function) : line(functionNames[entry.function] + "();");
  for (const std::string& copy : after)
    line(copy);
  close();
}

std::string print(const shader::Shader& shader, const TargetOptions& options, const PlaceResolver& places,
                  Diagnostics& diagnostics) {
  return Printer(shader, options, places, diagnostics).print();
}

} // namespace patois::hlsl
