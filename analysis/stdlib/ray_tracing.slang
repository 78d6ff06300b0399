// Ray tracing: pipelines, inline queries and hit objects.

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
    __init(uint64_t address);
}

/// Traces a ray, and runs the shaders of what it hits or misses.
void TraceRay<P>(RaytracingAccelerationStructure scene, uint flags, uint mask, uint hitGroupOffset, uint hitGroupStride, uint missIndex, RayDesc ray, inout P payload);

/// Traces a ray through moving geometry at a moment in time.
void TraceMotionRay<P>(RaytracingAccelerationStructure scene, uint flags, uint mask, uint hitGroupOffset, uint hitGroupStride, uint missIndex, RayDesc ray, float time, inout P payload);

/// Runs a callable shader.
void CallShader<P>(uint shaderIndex, inout P payload);

/// Reports a hit from an intersection shader; true when it was accepted.
bool ReportHit<A>(float tHit, uint hitKind, A attributes);

/// Reports a hit with its attributes given one by one, as OptiX takes them.
bool ReportHitOptix<each T>(float tHit, uint hitKind, expand each T attributes);

/// Rejects the current hit and goes on searching.
void IgnoreHit();

/// Accepts the current hit and stops searching.
void AcceptHitAndEndSearch();

/// Regroups threads so that those with like work run together.
void ReorderThread(uint hint, uint hintBits);

/// Regroups threads so that those with like work run together.
void ReorderThread(HitObject hit);

/// Regroups threads so that those with like work run together.
void ReorderThread(HitObject hit, uint hint, uint hintBits);

/// A vertex of the triangle that was hit, in object space.
float3 HitTriangleVertexPosition(uint index);

/// The space and register of a resource, as NVAPI needs them.
uint __getRegisterIndex<T>(T resource);

/// The space and register of a resource, as NVAPI needs them.
uint __getRegisterSpace<T>(T resource);

/// The instance's transform.
float3x4 ObjectToWorld3x4();

/// The instance's transform, transposed.
float4x3 ObjectToWorld4x3();

/// The inverse of the instance's transform.
float3x4 WorldToObject3x4();

/// The inverse of the instance's transform, transposed.
float4x3 WorldToObject4x3();

/// The instance's position in the scene.
uint InstanceIndex();

/// The id that the application gave the instance.
uint InstanceID();

/// The geometry's position in its instance.
uint GeometryIndex();

/// The primitive's position in its geometry.
uint PrimitiveIndex();

/// The ray's origin in object space.
float3 ObjectRayOrigin();

/// The ray's direction in object space.
float3 ObjectRayDirection();

/// The ray's flags.
uint RayFlags();

/// The least distance of a hit.
float RayTMin();

/// The ray's origin in world space.
float3 WorldRayOrigin();

/// The ray's direction in world space.
float3 WorldRayDirection();

/// This thread's position in the launch.
uint3 DispatchRaysIndex();

/// The size of the launch.
uint3 DispatchRaysDimensions();

/// The distance of the current hit.
float RayTCurrent();

/// The ray's moment in time.
float RayCurrentTime();

/// The kind that was reported with the hit.
uint HitKind();

/// The cluster that was hit.
int GetClusterID();

/// The instance's transform.
float3x4 ObjectToWorld();

/// The inverse of the instance's transform.
float3x4 WorldToObject();

/// The sphere that was hit.
float4 GetSpherePositionAndRadius();

/// Both ends of the swept sphere that was hit.
float2x4 GetLssPositionsAndRadii();

/// Whether a sphere was hit.
bool IsSphereHit();

/// Whether a swept sphere was hit.
bool IsLssHit();

/// A search along one ray that the shader steers itself.
[__NonCopyableType] [__builtin(Opaque)] struct RayQuery<let rayFlags : RAY_FLAG = RAY_FLAG_NONE, let queryFlags : RAYQUERY_FLAG = RAYQUERY_FLAG_NONE>
{
    __init();
    /// Starts a search along a ray.
    [mutating] void TraceRayInline(RaytracingAccelerationStructure scene, RAY_FLAG flags, uint mask, RayDesc ray);
    /// Searches on; true when there is a candidate to decide on.
    [mutating] bool Proceed();
    /// Ends the search.
    [mutating] void Abort();
    /// Accepts the candidate triangle.
    [mutating] void CommitNonOpaqueTriangleHit();
    /// Accepts the candidate primitive at a distance.
    [mutating] void CommitProceduralPrimitiveHit(float t);
    /// What the candidate is.
    CANDIDATE_TYPE CandidateType();
    /// What has been hit so far.
    COMMITTED_STATUS CommittedStatus();
    /// Whether the candidate primitive may be transparent.
    bool CandidateProceduralPrimitiveNonOpaque();
    /// The distance of the candidate triangle.
    float CandidateTriangleRayT();
    /// The distance of the nearest hit.
    float CommittedRayT();
    /// Whether it is a swept sphere.
    bool CandidateIsNonOpaqueLssNV();
    /// Whether it is a swept sphere.
    bool CommittedIsLssNV();
    /// Whether it is a sphere.
    bool CandidateIsNonOpaqueSphereNV();
    /// Whether it is a sphere.
    bool CommittedIsSphereNV();
    /// The ray's flags.
    uint RayFlags();
    /// The least distance of a hit.
    float RayTMin();
    /// The ray's origin in world space.
    float3 WorldRayOrigin();
    /// The ray's direction in world space.
    float3 WorldRayDirection();
    /// For the candidate, the instance's transform.
    float3x4 CandidateObjectToWorld3x4();
    /// For the candidate, the instance's transform, transposed.
    float4x3 CandidateObjectToWorld4x3();
    /// For the candidate, the inverse of the instance's transform.
    float3x4 CandidateWorldToObject3x4();
    /// For the candidate, the inverse of the instance's transform, transposed.
    float4x3 CandidateWorldToObject4x3();
    /// For the candidate, the instance's position in the scene.
    uint CandidateInstanceIndex();
    /// For the candidate, the id that the application gave the instance.
    uint CandidateInstanceID();
    /// For the candidate, the geometry's position in its instance.
    uint CandidateGeometryIndex();
    /// For the candidate, the primitive's position in its geometry.
    uint CandidatePrimitiveIndex();
    /// For the candidate, the ray's origin in object space.
    float3 CandidateObjectRayOrigin();
    /// For the candidate, the ray's direction in object space.
    float3 CandidateObjectRayDirection();
    /// For the candidate, the instance's offset in the hit group table.
    uint CandidateInstanceContributionToHitGroupIndex();
    /// For the candidate, the instance's offset in the hit group table.
    uint CandidateRayInstanceShaderBindingTableRecordOffset();
    /// For the candidate, the weights of the second and third vertices.
    float2 CandidateTriangleBarycentrics();
    /// For the candidate, the weights of the second and third vertices.
    float2 CandidateRayBarycentrics();
    /// For the candidate, whether the triangle faces the ray.
    bool CandidateTriangleFrontFace();
    /// For the candidate, whether the triangle faces the ray.
    bool CandidateRayFrontFace();
    /// For the candidate, the id that the application gave the instance.
    int CandidateRayInstanceCustomIndex();
    /// For the candidate, the instance's position in the scene.
    int CandidateRayInstanceId();
    /// For the candidate, the geometry's position in its instance.
    int CandidateRayGeometryIndex();
    /// For the candidate, the primitive's position in its geometry.
    int CandidateRayPrimitiveIndex();
    /// For the candidate, the cluster.
    int CandidateClusterID();
    /// For the candidate, the ray's origin in object space.
    float3 CandidateRayObjectRayOrigin();
    /// For the candidate, the ray's direction in object space.
    float3 CandidateRayObjectRayDirection();
    /// For the candidate, the instance's transform, transposed.
    float4x3 CandidateRayObjectToWorld();
    /// For the candidate, the inverse of the instance's transform, transposed.
    float4x3 CandidateRayWorldToObject();
    /// For the candidate, the triangle's vertices.
    float3[3] CandidateGetIntersectionTriangleVertexPositions();
    /// For the candidate, the sphere.
    float4 CandidateSphereObjectPositionAndRadiusNV();
    /// For the candidate, both ends of the swept sphere.
    float2x4 CandidateLssObjectPositionsAndRadiiNV();
    /// For the candidate, the position along the swept sphere.
    float CandidateLssHitParameterNV();
    /// For the nearest hit, the instance's transform.
    float3x4 CommittedObjectToWorld3x4();
    /// For the nearest hit, the instance's transform, transposed.
    float4x3 CommittedObjectToWorld4x3();
    /// For the nearest hit, the inverse of the instance's transform.
    float3x4 CommittedWorldToObject3x4();
    /// For the nearest hit, the inverse of the instance's transform, transposed.
    float4x3 CommittedWorldToObject4x3();
    /// For the nearest hit, the instance's position in the scene.
    uint CommittedInstanceIndex();
    /// For the nearest hit, the id that the application gave the instance.
    uint CommittedInstanceID();
    /// For the nearest hit, the geometry's position in its instance.
    uint CommittedGeometryIndex();
    /// For the nearest hit, the primitive's position in its geometry.
    uint CommittedPrimitiveIndex();
    /// For the nearest hit, the ray's origin in object space.
    float3 CommittedObjectRayOrigin();
    /// For the nearest hit, the ray's direction in object space.
    float3 CommittedObjectRayDirection();
    /// For the nearest hit, the instance's offset in the hit group table.
    uint CommittedInstanceContributionToHitGroupIndex();
    /// For the nearest hit, the instance's offset in the hit group table.
    uint CommittedRayInstanceShaderBindingTableRecordOffset();
    /// For the nearest hit, the weights of the second and third vertices.
    float2 CommittedTriangleBarycentrics();
    /// For the nearest hit, the weights of the second and third vertices.
    float2 CommittedRayBarycentrics();
    /// For the nearest hit, whether the triangle faces the ray.
    bool CommittedTriangleFrontFace();
    /// For the nearest hit, whether the triangle faces the ray.
    bool CommittedRayFrontFace();
    /// For the nearest hit, the id that the application gave the instance.
    int CommittedRayInstanceCustomIndex();
    /// For the nearest hit, the instance's position in the scene.
    int CommittedRayInstanceId();
    /// For the nearest hit, the geometry's position in its instance.
    int CommittedRayGeometryIndex();
    /// For the nearest hit, the primitive's position in its geometry.
    int CommittedRayPrimitiveIndex();
    /// For the nearest hit, the cluster.
    int CommittedClusterID();
    /// For the nearest hit, the ray's origin in object space.
    float3 CommittedRayObjectRayOrigin();
    /// For the nearest hit, the ray's direction in object space.
    float3 CommittedRayObjectRayDirection();
    /// For the nearest hit, the instance's transform, transposed.
    float4x3 CommittedRayObjectToWorld();
    /// For the nearest hit, the inverse of the instance's transform, transposed.
    float4x3 CommittedRayWorldToObject();
    /// For the nearest hit, the triangle's vertices.
    float3[3] CommittedGetIntersectionTriangleVertexPositions();
    /// For the nearest hit, the sphere.
    float4 CommittedSphereObjectPositionAndRadiusNV();
    /// For the nearest hit, both ends of the swept sphere.
    float2x4 CommittedLssObjectPositionsAndRadiiNV();
    /// For the nearest hit, the position along the swept sphere.
    float CommittedLssHitParameterNV();
}

/// A ray's outcome, kept so that threads can be regrouped before it is shaded.
[__NonCopyableType] [__builtin(Opaque)] struct HitObject
{
    __init();
    /// Traces a ray without running closest-hit or miss shaders.
    static HitObject TraceRay<P>(RaytracingAccelerationStructure scene, uint flags, uint mask, uint hitGroupOffset, uint hitGroupStride, uint missIndex, RayDesc ray, inout P payload);
    /// Traces a ray without running closest-hit or miss shaders.
    static HitObject TraceMotionRay<P>(RaytracingAccelerationStructure scene, uint flags, uint mask, uint hitGroupOffset, uint hitGroupStride, uint missIndex, RayDesc ray, float time, inout P payload);
    /// A hit made up from its parts.
    static HitObject MakeHit<A>(RaytracingAccelerationStructure scene, uint instance, uint geometry, uint primitive, uint hitKind, uint hitGroupOffset, uint hitGroupStride, RayDesc ray, A attributes);
    /// A hit made up from its parts.
    static HitObject MakeHit<A>(uint hitGroup, RaytracingAccelerationStructure scene, uint instance, uint geometry, uint primitive, uint hitKind, RayDesc ray, A attributes);
    /// A miss.
    static HitObject MakeMiss(uint missIndex, RayDesc ray);
    /// A hit made up from its parts.
    static HitObject MakeMotionHit<A>(RaytracingAccelerationStructure scene, uint instance, uint geometry, uint primitive, uint hitKind, uint hitGroupOffset, uint hitGroupStride, RayDesc ray, float time, A attributes);
    /// A hit made up from its parts.
    static HitObject MakeMotionHit<A>(uint hitGroup, RaytracingAccelerationStructure scene, uint instance, uint geometry, uint primitive, uint hitKind, RayDesc ray, float time, A attributes);
    /// A miss.
    static HitObject MakeMotionMiss(uint missIndex, RayDesc ray, float time);
    /// A miss.
    static HitObject MakeMiss(uint flags, uint missIndex, RayDesc ray);
    /// Neither a hit nor a miss.
    static HitObject MakeNop();
    /// A ray query's nearest hit.
    static HitObject FromRayQuery<let F : RAY_FLAG>(RayQuery<F> query);
    /// A ray query's nearest hit.
    static HitObject FromRayQuery<let F : RAY_FLAG, A>(RayQuery<F> query, uint hitKind, A attributes);
    /// Runs the closest-hit or miss shader.
    static void Invoke<P>(RaytracingAccelerationStructure scene, HitObject hit, inout P payload);
    /// Runs the closest-hit or miss shader.
    static void Invoke<P>(HitObject hit, inout P payload);
    /// Chooses the shader that `Invoke` runs.
    void SetShaderTableIndex(uint index);
    /// The hit's attributes.
    A GetAttributes<A>();
    /// A constant from the shader's record.
    uint LoadLocalRootTableConstant(uint byteOffset);
    /// Whether it is a hit.
    bool IsHit();
    /// Whether it is a miss.
    bool IsMiss();
    /// Whether it is neither a hit nor a miss.
    bool IsNop();
    /// Whether a sphere was hit.
    bool IsSphereHit();
    /// Whether a swept sphere was hit.
    bool IsLssHit();
    /// The instance's transform.
    float3x4 GetObjectToWorld3x4();
    /// The instance's transform, transposed.
    float4x3 GetObjectToWorld4x3();
    /// The inverse of the instance's transform.
    float3x4 GetWorldToObject3x4();
    /// The inverse of the instance's transform, transposed.
    float4x3 GetWorldToObject4x3();
    /// The instance's position in the scene.
    uint GetInstanceIndex();
    /// The id that the application gave the instance.
    uint GetInstanceID();
    /// The geometry's position in its instance.
    uint GetGeometryIndex();
    /// The primitive's position in its geometry.
    uint GetPrimitiveIndex();
    /// The ray's origin in object space.
    float3 GetObjectRayOrigin();
    /// The ray's direction in object space.
    float3 GetObjectRayDirection();
    /// The ray's flags.
    uint GetRayFlags();
    /// The least distance of a hit.
    float GetRayTMin();
    /// The ray's origin in world space.
    float3 GetWorldRayOrigin();
    /// The ray's direction in world space.
    float3 GetWorldRayDirection();
    /// The ray.
    RayDesc GetRayDesc();
    /// The shader that `Invoke` runs.
    uint GetShaderTableIndex();
    /// The kind that was reported with the hit.
    uint GetHitKind();
    /// The cluster that was hit.
    int GetClusterID();
    /// The sphere that was hit.
    float4 GetSpherePositionAndRadius();
    /// Both ends of the swept sphere.
    float2x4 GetLssPositionsAndRadii();
    /// The instance's transform, transposed.
    float4x3 GetObjectToWorld();
    /// The inverse of the instance's transform, transposed.
    float4x3 GetWorldToObject();
    /// The ray's moment in time.
    float GetCurrentTime();
    /// The distance of the hit.
    float GetRayTCurrent();
    /// The address of the shader's record.
    uint2 GetShaderRecordBufferHandle();
}

/// Regroups threads so that those with like work run together, where the device can.
void MaybeReorderThread(uint hint, uint hintBits);
/// Regroups threads by what they hit, where the device can.
void MaybeReorderThread(HitObject hit, uint hint = 0, uint hintBits = 0);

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
