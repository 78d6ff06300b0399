// Ray tracing pipelines.

/// A set of `RAY_FLAG_` bits.
typealias RAY_FLAG = uint;

/// No special treatment.
static const RAY_FLAG RAY_FLAG_NONE = 0x0;

/// Treats all geometry as opaque.
static const RAY_FLAG RAY_FLAG_FORCE_OPAQUE = 0x1;

/// Treats no geometry as opaque.
static const RAY_FLAG RAY_FLAG_FORCE_NON_OPAQUE = 0x2;

/// Stops at the first hit, nearest or not.
static const RAY_FLAG RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH = 0x4;

/// Runs no closest-hit shader.
static const RAY_FLAG RAY_FLAG_SKIP_CLOSEST_HIT_SHADER = 0x8;

/// Ignores triangles that face away.
static const RAY_FLAG RAY_FLAG_CULL_BACK_FACING_TRIANGLES = 0x10;

/// Ignores triangles that face the ray.
static const RAY_FLAG RAY_FLAG_CULL_FRONT_FACING_TRIANGLES = 0x20;

/// Ignores opaque geometry.
static const RAY_FLAG RAY_FLAG_CULL_OPAQUE = 0x40;

/// Ignores geometry that is not opaque.
static const RAY_FLAG RAY_FLAG_CULL_NON_OPAQUE = 0x80;

/// Ignores all triangles.
static const RAY_FLAG RAY_FLAG_SKIP_TRIANGLES = 0x100;

/// Ignores all procedural primitives.
static const RAY_FLAG RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES = 0x200;

/// Reads opacity micromaps as having two states.
static const RAY_FLAG RAY_FLAG_FORCE_OMM_2_STATE = 0x400;

/// A set of `RAYQUERY_FLAG_` bits.
typealias RAYQUERY_FLAG = uint;

/// No special treatment.
static const RAYQUERY_FLAG RAYQUERY_FLAG_NONE = 0;

/// Lets the query meet opacity micromaps.
static const RAYQUERY_FLAG RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS = 1;

/// What a ray query has hit so far.
typealias COMMITTED_STATUS = uint;

/// No hit yet.
static const COMMITTED_STATUS COMMITTED_NOTHING = 0;

/// The nearest hit is a triangle.
static const COMMITTED_STATUS COMMITTED_TRIANGLE_HIT = 1;

/// The nearest hit is a procedural primitive.
static const COMMITTED_STATUS COMMITTED_PROCEDURAL_PRIMITIVE_HIT = 2;

/// What a ray query asks the shader to decide on.
typealias CANDIDATE_TYPE = uint;

/// A triangle that may be transparent.
static const CANDIDATE_TYPE CANDIDATE_NON_OPAQUE_TRIANGLE = 0;

/// A procedural primitive's box.
static const CANDIDATE_TYPE CANDIDATE_PROCEDURAL_PRIMITIVE = 1;

/// The ray hit the front of a triangle.
static const uint HIT_KIND_TRIANGLE_FRONT_FACE = 254;

/// The ray hit the back of a triangle.
static const uint HIT_KIND_TRIANGLE_BACK_FACE = 255;

/// A ray, and the stretch of it in which hits count.
struct RayDesc
{
    /// Where it starts.
    float3 Origin;
    /// The least distance of a hit.
    float TMin;
    /// Where it points.
    float3 Direction;
    /// The greatest distance of a hit.
    float TMax;
}

/// Where a ray hit a triangle.
struct BuiltInTriangleIntersectionAttributes
{
    /// The weights of the second and third vertices.
    float2 barycentrics;
}

/// The geometry that rays are traced against.
[__builtin(Opaque)] struct RaytracingAccelerationStructure : IOpaqueDescriptor
{
    typealias Handle = DescriptorHandle<This>;
    static const DescriptorKind kind = DescriptorKind.AccelerationStructure;
    static const DescriptorAccess descriptorAccess = DescriptorAccess.Read;
    __init(uint64_t address) { this = __heapDescriptor<This, uint64_t>(__atAddress, address); }
}

/// Traces a ray, and runs the shaders of what it hits or misses.
void TraceRay<P>(RaytracingAccelerationStructure scene, uint flags, uint mask, uint hitGroupOffset, uint hitGroupStride,
                 uint missIndex, RayDesc ray, inout P payload)
{
    let shared = __stageVariable<P>(__rayPayload);
    *shared = payload;
    spirv_asm { OpTraceRayKHR $scene $flags $mask $hitGroupOffset $hitGroupStride $missIndex $(ray.Origin) $(ray.TMin) $(ray.Direction) $(ray.TMax) $shared };
    payload = *shared;
}

/// Traces a ray through moving geometry at a moment in time.
void TraceMotionRay<P>(RaytracingAccelerationStructure scene, uint flags, uint mask, uint hitGroupOffset,
                       uint hitGroupStride, uint missIndex, RayDesc ray, float time, inout P payload)
{
    let shared = __stageVariable<P>(__rayPayload);
    *shared = payload;
    spirv_asm { OpTraceRayMotionNV $scene $flags $mask $hitGroupOffset $hitGroupStride $missIndex $(ray.Origin) $(ray.TMin) $(ray.Direction) $(ray.TMax) $time $shared };
    payload = *shared;
}

/// Runs a callable shader.
void CallShader<P>(uint shaderIndex, inout P payload)
{
    let shared = __stageVariable<P>(__callableData);
    *shared = payload;
    spirv_asm { OpExecuteCallableKHR $shaderIndex $shared };
    payload = *shared;
}

/// Reports a hit from an intersection shader; true when it was accepted.
bool ReportHit<A>(float tHit, uint hitKind, A attributes)
{
    *__stageVariable<A>(__hitAttribute) = attributes;
    return spirv_asm { result:$$bool = OpReportIntersectionKHR $tHit $hitKind };
}

/// Reports a hit with its attributes given one by one, as OptiX takes them.
bool ReportHitOptix<each T>(float tHit, uint hitKind, expand each T attributes);

/// Rejects the current hit and goes on searching.
void IgnoreHit() { spirv_asm { OpIgnoreIntersectionKHR }; }

/// Accepts the current hit and stops searching.
void AcceptHitAndEndSearch() { spirv_asm { OpTerminateRayKHR }; }

/// Regroups threads so that those with like work run together.
void ReorderThread(uint hint, uint hintBits) { spirv_asm { OpReorderThreadWithHintNV $hint $hintBits }; }

/// Regroups threads so that those with like work run together.
void ReorderThread(HitObject hit) { spirv_asm { OpReorderThreadWithHitObjectNV $hit }; }

/// Regroups threads so that those with like work run together.
void ReorderThread(HitObject hit, uint hint, uint hintBits)
{
    spirv_asm { OpReorderThreadWithHitObjectNV $hit $hint $hintBits };
}

/// A vertex of the triangle that was hit, in object space.
float3 HitTriangleVertexPosition(uint index)
{
    float3 corners[3] = spirv_asm { result:$$(float3[3]) = OpLoad builtin(HitTriangleVertexPositionsKHR:float3) };
    return corners[index];
}

/// The space and register of a resource, as NVAPI needs them.
uint __getRegisterIndex<T>(T resource);

/// The space and register of a resource, as NVAPI needs them.
uint __getRegisterSpace<T>(T resource);

/// The instance's transform.
float3x4 ObjectToWorld3x4() { return transpose(ObjectToWorld4x3()); }

/// The instance's transform, transposed.
float4x3 ObjectToWorld4x3() { return spirv_asm { result:$$float4x3 = OpLoad builtin(ObjectToWorldKHR:float4x3) }; }

/// The inverse of the instance's transform.
float3x4 WorldToObject3x4() { return transpose(WorldToObject4x3()); }

/// The inverse of the instance's transform, transposed.
float4x3 WorldToObject4x3() { return spirv_asm { result:$$float4x3 = OpLoad builtin(WorldToObjectKHR:float4x3) }; }

/// The instance's position in the scene.
uint InstanceIndex() { return spirv_asm { result:$$uint = OpLoad builtin(InstanceId:uint) }; }

/// The id that the application gave the instance.
uint InstanceID() { return spirv_asm { result:$$uint = OpLoad builtin(InstanceCustomIndexKHR:uint) }; }

/// The geometry's position in its instance.
uint GeometryIndex() { return spirv_asm { result:$$uint = OpLoad builtin(RayGeometryIndexKHR:uint) }; }

/// The primitive's position in its geometry.
uint PrimitiveIndex() { return spirv_asm { result:$$uint = OpLoad builtin(PrimitiveId:uint) }; }

/// The ray's origin in object space.
float3 ObjectRayOrigin() { return spirv_asm { result:$$float3 = OpLoad builtin(ObjectRayOriginKHR:float3) }; }

/// The ray's direction in object space.
float3 ObjectRayDirection() { return spirv_asm { result:$$float3 = OpLoad builtin(ObjectRayDirectionKHR:float3) }; }

/// The ray's flags.
uint RayFlags() { return spirv_asm { result:$$uint = OpLoad builtin(IncomingRayFlagsKHR:uint) }; }

/// The least distance of a hit.
float RayTMin() { return spirv_asm { result:$$float = OpLoad builtin(RayTminKHR:float) }; }

/// The ray's origin in world space.
float3 WorldRayOrigin() { return spirv_asm { result:$$float3 = OpLoad builtin(WorldRayOriginKHR:float3) }; }

/// The ray's direction in world space.
float3 WorldRayDirection() { return spirv_asm { result:$$float3 = OpLoad builtin(WorldRayDirectionKHR:float3) }; }

/// This thread's position in the launch.
uint3 DispatchRaysIndex() { return spirv_asm { result:$$uint3 = OpLoad builtin(LaunchIdKHR:uint3) }; }

/// The size of the launch.
uint3 DispatchRaysDimensions() { return spirv_asm { result:$$uint3 = OpLoad builtin(LaunchSizeKHR:uint3) }; }

/// The distance of the current hit.
float RayTCurrent() { return spirv_asm { result:$$float = OpLoad builtin(RayTmaxKHR:float) }; }

/// The ray's moment in time.
float RayCurrentTime() { return spirv_asm { result:$$float = OpLoad builtin(CurrentRayTimeNV:float) }; }

/// The kind that was reported with the hit.
uint HitKind() { return spirv_asm { result:$$uint = OpLoad builtin(HitKindKHR:uint) }; }

/// The cluster that was hit.
int GetClusterID() { return spirv_asm { result:$$int = OpLoad builtin(ClusterIDNV:int) }; }

/// The instance's transform.
float3x4 ObjectToWorld() { return transpose(ObjectToWorld4x3()); }

/// The inverse of the instance's transform.
float3x4 WorldToObject() { return transpose(WorldToObject4x3()); }

/// The sphere that was hit.
float4 GetSpherePositionAndRadius()
{
    float3 centre = spirv_asm { result:$$float3 = OpLoad builtin(HitSpherePositionNV:float3) };
    float radius = spirv_asm { result:$$float = OpLoad builtin(HitSphereRadiusNV:float) };
    return float4(centre, radius);
}

/// Both ends of the swept sphere that was hit.
float2x4 GetLssPositionsAndRadii()
{
    float3 ends[2] = spirv_asm { result:$$(float3[2]) = OpLoad builtin(HitLSSPositionsNV:float3) };
    float radii[2] = spirv_asm { result:$$(float[2]) = OpLoad builtin(HitLSSRadiiNV:float) };
    return float2x4(float4(ends[0], radii[0]), float4(ends[1], radii[1]));
}

/// Whether a sphere was hit.
bool IsSphereHit() { return spirv_asm { result:$$bool = OpLoad builtin(HitIsSphereNV:bool) }; }

/// Whether a swept sphere was hit.
bool IsLssHit() { return spirv_asm { result:$$bool = OpLoad builtin(HitIsLSSNV:bool) }; }

/// The kinds of node in OptiX's list of transforms.
enum TRAVERSABLE_TRANSFORM_TYPE : uint
{
    TRAVERSABLE_TRANSFORM_TYPE_NONE,
    TRAVERSABLE_TRANSFORM_TYPE_STATIC,
    TRAVERSABLE_TRANSFORM_TYPE_MATRIX_MOTION,
    TRAVERSABLE_TRANSFORM_TYPE_SRT_MOTION,
    TRAVERSABLE_TRANSFORM_TYPE_INSTANCE,
}

/// The number of transforms above the hit.
uint GetTransformListSize();

/// One of the transforms above the hit.
uint64_t GetTransformListHandle(uint index);

/// A transform's kind.
TRAVERSABLE_TRANSFORM_TYPE GetTraversableTransformType(uint64_t handle);

/// One instance of an acceleration structure.
uint64_t GetInstanceTraversable(uint64_t scene, uint index);

/// The id that the application gave an instance.
uint GetTraversableInstanceId(uint64_t handle);

/// What an instance holds.
uint64_t GetTraversableChild(uint64_t handle);

/// An instance's transform.
float3x4 GetTraversableObjectToWorld(uint64_t handle);

/// The inverse of an instance's transform.
float3x4 GetTraversableWorldToObject(uint64_t handle);
