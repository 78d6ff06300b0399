#include "compiler/targets/spirv/stage_limits.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace patois::spirv {

namespace {

using namespace stages;

struct Limit {
  StageSet allowed;
  /// Each is the start of a name.
  llvm::StringLiteral names;
};

constexpr Limit limits[] = {
    {Fragment, "OpKill OpDemote OpIsHelper OpTerminateInvocation OpBeginInvocation OpEndInvocation FragCoord "
               "FrontFacing PointCoord SampleId SamplePosition HelperInvocation"},
    {Vertex, "VertexIndex InstanceIndex BaseVertex BaseInstance"},
    {Geometry, "OpEmitVertex OpEndPrimitive"},
    {Mesh, "OpSetMeshOutputs"},
    {Amplification, "OpEmitMeshTasks"},
    {Mesh | Amplification, "TaskPayload"},
    {Grouped, "Workgroup NumWorkgroups GlobalInvocationId LocalInvocation SubgroupId NumSubgroups"},
    {RayGeneration, "OpReorderThread"},
    {RayGeneration | ClosestHit | Miss, "OpTraceRay OpHitObject RayPayload HitObjectAttribute"},
    {RayGeneration | ClosestHit | Miss | Callable, "OpExecuteCallable CallableData"},
    {Rays, "LaunchId LaunchSize ShaderRecordBuffer"},
    {Intersection, "OpReportIntersection"},
    {AnyHit, "OpIgnoreIntersection OpTerminateRay"},
    {AnyHit | ClosestHit, "Hit"},
    {AnyHit | ClosestHit | Miss, "IncomingRayPayload"},
    {Hits,
     "HitAttribute InstanceId InstanceCustomIndex RayGeometryIndex ObjectRay ObjectToWorld WorldToObject ClusterID"},
    {Hits | Miss, "WorldRay RayTm IncomingRayFlags CurrentRayTime"},
    {Hull | Domain | Geometry | Fragment | Mesh | Hits, "PrimitiveId"},
};

} // namespace

/// The longest start decides.
bool isAllowedIn(Stage stage, llvm::StringRef name) {
  size_t longest = 0;
  bool isAllowed = true;
  for (const Limit& limit : limits)
    for (const llvm::StringRef start : llvm::split(limit.names, ' '))
      if (name.starts_with(start) && start.size() > longest) {
        longest = start.size();
        isAllowed = limit.allowed.has(stage);
      }
  return isAllowed;
}

} // namespace patois::spirv
