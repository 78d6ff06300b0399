#include "server/worker/ray_partner.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois::worker {
namespace {

/// Parallel rays along z, over the square from -1 to 1. Its resources are its own parameters, which clash with no name.
constexpr const char* source = R"(
[shader("raygeneration")]
void {0}(uniform RWStructuredBuffer<{1}> {2}{3})
{{
    uint2 pixel = DispatchRaysIndex().xy;
    uint2 size = DispatchRaysDimensions().xy;
    RayDesc ray = {{ float3((float2(pixel) + 0.5) * 2 / float2(size) - 1, -8), 0, float3(0, 0, 1), 1e9 };
    var payload = {2}[pixel.y * size.x + pixel.x];
    {4};
    {2}[pixel.y * size.x + pixel.x] = payload;
}
)";

} // namespace

std::string rayPartnerFor(sema::Program& program, llvm::ArrayRef<pipeline::ShaderRequest> shaders) {
  const auto has = [&](StageSet wanted) {
    return llvm::any_of(shaders, [&](const pipeline::ShaderRequest& shader) { return wanted.has(shader.stage); });
  };
  if (has(Stage::RayGeneration) || has(stages::Drawing))
    return "";

  const bool traces = has(stages::Hits | Stage::Miss);
  const StageSet receivers = traces ? Stage::ClosestHit | Stage::AnyHit | Stage::Miss : StageSet(Stage::Callable);
  for (const pipeline::ShaderRequest& shader : shaders)
    for (const Signature signature = program.signatureOf(shader.function);
         const SignatureParameter& parameter : signature.parameters)
      if (receivers.has(shader.stage) && (parameter.passing == Passing::InOut || parameter.passing == Passing::Out))
        return llvm::formatv(source, rayPartnerName, program.print(parameter.type), payloadsName,
                             traces ? ", uniform RaytracingAccelerationStructure scene" : "",
                             traces ? "TraceRay(scene, 0, 0xFF, 0, 0, 0, ray, payload)" : "CallShader(0, payload)");
  return "";
}

} // namespace patois::worker
