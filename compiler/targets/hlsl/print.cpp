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
    "round rsqrt saturate select sign sin sincos sinh smoothstep sqrt step tan tanh transpose trunc and or "
    "AcceptHitAndEndSearch BuiltInTriangleIntersectionAttributes CallShader DispatchMesh DispatchRaysDimensions "
    "DispatchRaysIndex GeometryIndex HitKind IgnoreHit InstanceID InstanceIndex IsHelperLane ObjectRayDirection "
    "ObjectRayOrigin ObjectToWorld4x3 PrimitiveIndex RayFlags RayTCurrent RayTMin RaytracingAccelerationStructure "
    "ReportHit ResourceDescriptorHeap SamplerDescriptorHeap SetMeshOutputCounts TraceRay WorldRayDirection "
    "WorldRayOrigin WorldToObject4x3";

} // namespace

Printer::Printer(const shader::Shader& shader, const TargetOptions& options, const PlaceResolver& places,
                 Diagnostics& diagnostics)
    : text::Printer(shader, Target::Hlsl, reservedWords, diagnostics) {
  lines = options.lineDirectives == "standard" ? &places : nullptr;
  areAllPrecise = options.floatingPoint == "precise";
  for (const auto [entry, used] : llvm::zip(module.entryPoints, shader.used))
    for (const ir::GlobalId global : used)
      stageOf[global] = entry.stage;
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

bool Printer::hasOwnBody(size_t entry) {
  const Stage stage = module.entryPoints[entry].stage;
  if (stages::Rays.has(stage))
    return llvm::any_of(shader.modes[entry].inputs,
                        [&](ir::GlobalId global) { return usedByCallees.contains(global); });
  return stage != Stage::Geometry && stage != Stage::Mesh && text::Printer::hasOwnBody(entry);
}

/// Direct3D matches one stage's outputs and the next one's inputs by their order too, which is that of the source.
void Printer::addInputs(size_t index, Frame& frame) {
  for (const text::Port& port : portsOf(index, Storage::Input)) {
    const shader::Variable& variable = shader[port.global];
    const bool isMadeUp = variable.builtin == "ControlPointPhase";
    const bool isOfTessellation =
        variable.builtin == "TessCoord" || (variable.builtin == "InvocationId" && stageOf[port.global] == Stage::Hull);
    if (isArrayed(port.global) || variable.isPerPatch || isMadeUp || isOfTessellation || !callFor(port.global).empty())
      continue;

    std::string name = globals[port.global];
    if (usedByCallees.contains(port.global) || !port.suffix.empty())
      frame.before.push_back(
          formatv("{0}{1} = {2};", globals[port.global], port.suffix, name = names.local(name + "In")));
    else
      parameters.insert(port.global);
    frame.parameters.push_back(portDeclaration(port, name, false));
  }
}

void Printer::addOutputs(size_t index, Frame& frame) {
  const bool isFragment = module.entryPoints[index].stage == Stage::Fragment;
  for (const text::Port& port : portsOf(index, Storage::Output)) {
    const std::string name = names.local(globals[port.global] + "Out");
    frame.parameters.push_back("out " + portDeclaration(port, name, isFragment));
    frame.after.push_back(formatv("{0} = {1}{2};", name, globals[port.global], port.suffix));
  }
}

/// HLSL wants the payload and the attributes of a hit even where the source has none.
void Printer::addRayParameters(size_t index, Frame& frame) {
  const auto add = [&](Storage storage, const char* passing, const char* otherwise) {
    const auto& inputs = shader.modes[index].inputs;
    const auto global = llvm::find_if(inputs, [&](ir::GlobalId each) { return shader[each].storage == storage; });
    if (global == inputs.end())
      return frame.parameters.push_back(formatv("{0} {1} {2}", passing, otherwise, names.local("unused")));

    const std::string& own = globals[*global];
    const std::string name = hasOwnBody(index) ? names.local(own + "In") : own;
    frame.parameters.push_back(formatv("{0} {1} {2}", passing, storedType(*global), name));
    if (name == own) {
      parameters.insert(*global);
      return;
    }
    frame.before.push_back(own + " = " + name + ";");
    if (storage != Storage::HitAttribute)
      frame.after.push_back(name + " = " + own + ";");
  };

  constexpr const char* anyStruct = "BuiltInTriangleIntersectionAttributes";
  const Stage stage = module.entryPoints[index].stage;
  if (stage != Stage::RayGeneration && stage != Stage::Intersection)
    add(stage == Stage::Callable ? Storage::IncomingCallableData : Storage::IncomingRayPayload, "inout", anyStruct);
  if (stage == Stage::AnyHit || stage == Stage::ClosestHit)
    add(Storage::HitAttribute, "in", anyStruct);
}

void Printer::printFrame(size_t index, const std::string& name, const Frame& frame) {
  const ir::FunctionId id = module.entryPoints[index].function;
  line("");
  for (const std::string& attribute : frame.attributes)
    line("[" + attribute + "]");
  open(frame.result + " " + name + "(" + llvm::join(frame.parameters, ", ") + ")");
  for (const std::string& statement : frame.before)
    line(statement);

  exprs.clear();
  functionNames.contains(id) ? line(functionNames[id] + "();") : body(id);
  for (const std::string& statement : frame.after)
    line(statement);
  close();
}

void Printer::entryPoint(size_t index) {
  const ir::EntryPoint& entry = module.entryPoints[index];
  Frame frame;
  if (stages::Rays.has(entry.stage) || module.entryPoints.size() > 1)
    frame.attributes.push_back(
        formatv("shader(\"{0}\")", entry.stage == Stage::Fragment ? "pixel" : nameOf(entry.stage)));
  if (stages::Grouped.has(entry.stage))
    frame.attributes.push_back(
        formatv("numthreads({0}, {1}, {2})", entry.groupSize[0], entry.groupSize[1], entry.groupSize[2]));
  if (const std::optional<uint32_t> lanes = entry.attributes.number(Attr::WaveSize))
    frame.attributes.push_back(formatv("WaveSize({0})", *lanes));
  if (entry.attributes.has(Attr::EarlyDepthStencil))
    frame.attributes.emplace_back("earlydepthstencil");

  addInputs(index, frame);
  if (stages::Rays.has(entry.stage))
    addRayParameters(index, frame);
  else if (entry.stage == Stage::Geometry)
    frameGeometry(index, frame);
  else if (entry.stage == Stage::Hull)
    frameHull(index, frame);
  else if (entry.stage == Stage::Mesh)
    frameMesh(index, frame);
  else if (entry.stage == Stage::Domain)
    frameDomain(index, frame);
  else
    addOutputs(index, frame);
  printFrame(index, entryNames[index], frame);
}

std::string print(const shader::Shader& shader, const TargetOptions& options, const PlaceResolver& places,
                  Diagnostics& diagnostics) {
  return Printer(shader, options, places, diagnostics).print();
}

} // namespace patois::hlsl
