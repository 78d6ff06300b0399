#include "compiler/targets/spirv/stage_limits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::spirv {

namespace {

struct Limit {
  llvm::StringLiteral stages;
  /// Each is the start of a name.
  llvm::StringLiteral names;
};

constexpr Limit limits[] = {
    {"fragment", "OpKill OpDemote OpIsHelper OpTerminateInvocation OpBeginInvocation OpEndInvocation FragCoord "
                 "FrontFacing PointCoord SampleId SamplePosition HelperInvocation"},
    {"vertex", "VertexIndex InstanceIndex BaseVertex BaseInstance"},
    {"geometry", "OpEmitVertex OpEndPrimitive"},
    {"mesh", "OpSetMeshOutputs"},
    {"amplification", "OpEmitMeshTasks"},
    {"mesh amplification", "TaskPayload"},
    {"compute mesh amplification", "Workgroup NumWorkgroups GlobalInvocationId LocalInvocation"},
    {"raygeneration", "OpReorderThread"},
    {"raygeneration closesthit miss", "OpTraceRay OpHitObject RayPayload HitObjectAttribute"},
    {"raygeneration closesthit miss callable", "OpExecuteCallable CallableData"},
    {"raygeneration intersection anyhit closesthit miss callable", "LaunchId LaunchSize ShaderRecordBuffer"},
    {"intersection", "OpReportIntersection"},
    {"anyhit", "OpIgnoreIntersection OpTerminateRay"},
    {"anyhit closesthit", "Hit"},
    {"anyhit closesthit miss", "IncomingRayPayload"},
    {"intersection anyhit closesthit",
     "HitAttribute InstanceId InstanceCustomIndex RayGeometryIndex ObjectRay ObjectToWorld WorldToObject ClusterID"},
    {"intersection anyhit closesthit miss", "WorldRay RayTm IncomingRayFlags CurrentRayTime"},
    {"hull domain geometry fragment mesh intersection anyhit closesthit", "PrimitiveId"},
};

} // namespace

/// The longest start decides.
bool isAllowedIn(Name stage, llvm::StringRef name) {
  size_t longest = 0;
  bool isAllowed = true;
  for (const Limit& limit : limits)
    for (const llvm::StringRef start : llvm::split(limit.names, ' '))
      if (name.starts_with(start) && start.size() > longest) {
        longest = start.size();
        isAllowed = llvm::is_contained(llvm::split(limit.stages, ' '), stage.text());
      }
  return isAllowed;
}

} // namespace patois::spirv
