// GLSL's names for ray tracing and ray queries.

namespace __glsl
{
    typealias accelerationStructureNV = RaytracingAccelerationStructure;
    typealias rayQueryEXT = RayQuery<RAY_FLAG_NONE>;

    /// The same as `RAY_FLAG_NONE`.
    static const uint gl_RayFlagsNoneEXT = RAY_FLAG_NONE;

    /// The same as `RAY_FLAG_FORCE_OPAQUE`.
    static const uint gl_RayFlagsOpaqueEXT = RAY_FLAG_FORCE_OPAQUE;

    /// The same as `RAY_FLAG_FORCE_NON_OPAQUE`.
    static const uint gl_RayFlagsNoOpaqueEXT = RAY_FLAG_FORCE_NON_OPAQUE;

    /// The same as `RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH`.
    static const uint gl_RayFlagsTerminateOnFirstHitEXT = RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH;

    /// The same as `RAY_FLAG_SKIP_CLOSEST_HIT_SHADER`.
    static const uint gl_RayFlagsSkipClosestHitShaderEXT = RAY_FLAG_SKIP_CLOSEST_HIT_SHADER;

    /// The same as `RAY_FLAG_CULL_BACK_FACING_TRIANGLES`.
    static const uint gl_RayFlagsCullBackFacingTrianglesEXT = RAY_FLAG_CULL_BACK_FACING_TRIANGLES;

    /// The same as `RAY_FLAG_CULL_FRONT_FACING_TRIANGLES`.
    static const uint gl_RayFlagsCullFrontFacingTrianglesEXT = RAY_FLAG_CULL_FRONT_FACING_TRIANGLES;

    /// The same as `RAY_FLAG_CULL_OPAQUE`.
    static const uint gl_RayFlagsCullOpaqueEXT = RAY_FLAG_CULL_OPAQUE;

    /// The same as `RAY_FLAG_CULL_NON_OPAQUE`.
    static const uint gl_RayFlagsCullNoOpaqueEXT = RAY_FLAG_CULL_NON_OPAQUE;

    /// The same as `HIT_KIND_TRIANGLE_FRONT_FACE`.
    static const uint gl_HitKindFrontFacingTriangleEXT = HIT_KIND_TRIANGLE_FRONT_FACE;

    /// The same as `HIT_KIND_TRIANGLE_BACK_FACE`.
    static const uint gl_HitKindBackFacingTriangleEXT = HIT_KIND_TRIANGLE_BACK_FACE;

    /// The same as `COMMITTED_NOTHING`.
    static const uint gl_RayQueryCommittedIntersectionNoneEXT = COMMITTED_NOTHING;

    /// The same as `COMMITTED_TRIANGLE_HIT`.
    static const uint gl_RayQueryCommittedIntersectionTriangleEXT = COMMITTED_TRIANGLE_HIT;

    /// The same as `COMMITTED_PROCEDURAL_PRIMITIVE_HIT`.
    static const uint gl_RayQueryCommittedIntersectionGeneratedEXT = COMMITTED_PROCEDURAL_PRIMITIVE_HIT;

    /// The same as `CANDIDATE_NON_OPAQUE_TRIANGLE`.
    static const uint gl_RayQueryCandidateIntersectionTriangleEXT = CANDIDATE_NON_OPAQUE_TRIANGLE;

    /// The same as `CANDIDATE_PROCEDURAL_PRIMITIVE`.
    static const uint gl_RayQueryCandidateIntersectionAABBEXT = CANDIDATE_PROCEDURAL_PRIMITIVE;

    /// The cluster of a hit that is in none.
    static const int gl_ClusterIDNoneNV = -1;

    /// The same as `DispatchRaysIndex()`.
    property gl_LaunchIDEXT : uint3 { get { return DispatchRaysIndex(); } }

    /// The same as `DispatchRaysIndex()`.
    property gl_LaunchIDNV : uint3 { get { return DispatchRaysIndex(); } }

    /// The same as `DispatchRaysDimensions()`.
    property gl_LaunchSizeEXT : uint3 { get { return DispatchRaysDimensions(); } }

    /// The same as `DispatchRaysDimensions()`.
    property gl_LaunchSizeNV : uint3 { get { return DispatchRaysDimensions(); } }

    /// The same as `InstanceIndex()`.
    property gl_InstanceID : int { get { return int(InstanceIndex()); } }

    /// The same as `InstanceID()`.
    property gl_InstanceCustomIndexEXT : int { get { return int(InstanceID()); } }

    /// The same as `GeometryIndex()`.
    property gl_GeometryIndexEXT : int { get { return int(GeometryIndex()); } }

    /// The same as `WorldRayOrigin()`.
    property gl_WorldRayOriginEXT : float3 { get { return WorldRayOrigin(); } }

    /// The same as `WorldRayDirection()`.
    property gl_WorldRayDirectionEXT : float3 { get { return WorldRayDirection(); } }

    /// The same as `ObjectRayOrigin()`.
    property gl_ObjectRayOriginEXT : float3 { get { return ObjectRayOrigin(); } }

    /// The same as `ObjectRayDirection()`.
    property gl_ObjectRayDirectionEXT : float3 { get { return ObjectRayDirection(); } }

    /// The same as `RayTMin()`.
    property gl_RayTminEXT : float { get { return RayTMin(); } }

    /// The same as `RayTCurrent()`.
    property gl_RayTmaxEXT : float { get { return RayTCurrent(); } }

    /// The same as `RayTCurrent()`.
    property gl_HitTEXT : float { get { return RayTCurrent(); } }

    /// The same as `RayFlags()`.
    property gl_IncomingRayFlagsEXT : uint { get { return RayFlags(); } }

    /// The same as `HitKind()`.
    property gl_HitKindEXT : uint { get { return HitKind(); } }

    /// The same as `RayCurrentTime()`.
    property gl_CurrentRayTimeNV : float { get { return RayCurrentTime(); } }

    /// The same as `GetClusterID()`.
    property gl_ClusterIDNV : int { get { return GetClusterID(); } }

    /// The same as `ObjectToWorld4x3()`.
    property gl_ObjectToWorldEXT : float4x3 { get { return ObjectToWorld4x3(); } }

    /// The same as `ObjectToWorld3x4()`.
    property gl_ObjectToWorld3x4EXT : float3x4 { get { return ObjectToWorld3x4(); } }

    /// The same as `WorldToObject4x3()`.
    property gl_WorldToObjectEXT : float4x3 { get { return WorldToObject4x3(); } }

    /// The same as `WorldToObject3x4()`.
    property gl_WorldToObject3x4EXT : float3x4 { get { return WorldToObject3x4(); } }

    /// As a statement, rejects the hit.
    property ignoreIntersectionEXT : int { get { IgnoreHit(); return 0; } }

    /// As a statement, accepts the hit and ends the search.
    property terminateRayEXT : int { get { AcceptHitAndEndSearch(); return 0; } }

    /// Traces a ray, with the payload at that location.
    void traceRayEXT(RaytracingAccelerationStructure scene, uint flags, uint mask, uint hitGroupOffset,
                     uint hitGroupStride, uint missIndex, float3 origin, float tMin, float3 direction, float tMax,
                     constexpr int payload);

    /// Traces a ray at a moment, with the payload at that location.
    void traceRayMotionNV(RaytracingAccelerationStructure scene, uint flags, uint mask, uint hitGroupOffset,
                          uint hitGroupStride, uint missIndex, float3 origin, float tMin, float3 direction, float tMax,
                          float time, constexpr int payload);

    /// Runs a callable shader, with the data at that location.
    void executeCallableEXT(uint shaderIndex, int data);

    /// Reports a hit, and says whether it was accepted.
    bool reportIntersectionEXT(float t, uint hitKind)
    {
        return spirv_asm { result:$$bool = OpReportIntersectionKHR $t $hitKind };
    }

    /// Starts a search along a ray.
    void rayQueryInitializeEXT(inout rayQueryEXT query, RaytracingAccelerationStructure scene, uint flags, uint mask,
                               float3 origin, float tMin, float3 direction, float tMax)
    {
        query.TraceRayInline(scene, flags, mask, RayDesc(origin, tMin, direction, tMax));
    }

    /// The same as `Proceed`.
    bool rayQueryProceedEXT(inout rayQueryEXT query) { return query.Proceed(); }

    /// The same as `Abort`.
    void rayQueryTerminateEXT(inout rayQueryEXT query) { query.Abort(); }

    /// Accepts the candidate primitive at a distance.
    void rayQueryGenerateIntersectionEXT(inout rayQueryEXT query, float t) { query.CommitProceduralPrimitiveHit(t); }

    /// Accepts the candidate triangle.
    void rayQueryConfirmIntersectionEXT(inout rayQueryEXT query) { query.CommitNonOpaqueTriangleHit(); }

    /// Whether the candidate primitive is opaque.
    bool rayQueryGetIntersectionCandidateAABBOpaqueEXT(rayQueryEXT query)
    {
        return !query.CandidateProceduralPrimitiveNonOpaque();
    }

    /// The same as `RayFlags`.
    uint rayQueryGetRayFlagsEXT(rayQueryEXT query) { return query.RayFlags(); }

    /// The same as `RayTMin`.
    float rayQueryGetRayTMinEXT(rayQueryEXT query) { return query.RayTMin(); }

    /// The same as `WorldRayOrigin`.
    float3 rayQueryGetWorldRayOriginEXT(rayQueryEXT query) { return query.WorldRayOrigin(); }

    /// The same as `WorldRayDirection`.
    float3 rayQueryGetWorldRayDirectionEXT(rayQueryEXT query) { return query.WorldRayDirection(); }

    /// The kind, of the nearest hit or of the candidate.
    uint rayQueryGetIntersectionTypeEXT(rayQueryEXT query, bool committed)
    {
        return committed ? query.CommittedStatus() : query.CandidateType();
    }

    /// The distance, of the nearest hit or of the candidate.
    float rayQueryGetIntersectionTEXT(rayQueryEXT query, bool committed)
    {
        return committed ? query.CommittedRayT() : query.CandidateTriangleRayT();
    }

    /// The id of the instance, of the nearest hit or of the candidate.
    int rayQueryGetIntersectionInstanceCustomIndexEXT(rayQueryEXT query, bool committed)
    {
        return committed ? query.CommittedRayInstanceCustomIndex() : query.CandidateRayInstanceCustomIndex();
    }

    /// The position of the instance, of the nearest hit or of the candidate.
    int rayQueryGetIntersectionInstanceIdEXT(rayQueryEXT query, bool committed)
    {
        return committed ? query.CommittedRayInstanceId() : query.CandidateRayInstanceId();
    }

    /// The offset in the hit group table, of the nearest hit or of the candidate.
    uint rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(rayQueryEXT query, bool committed)
    {
        return committed ? query.CommittedInstanceContributionToHitGroupIndex()
            : query.CandidateInstanceContributionToHitGroupIndex();
    }

    /// The geometry, of the nearest hit or of the candidate.
    int rayQueryGetIntersectionGeometryIndexEXT(rayQueryEXT query, bool committed)
    {
        return committed ? query.CommittedRayGeometryIndex() : query.CandidateRayGeometryIndex();
    }

    /// The primitive, of the nearest hit or of the candidate.
    int rayQueryGetIntersectionPrimitiveIndexEXT(rayQueryEXT query, bool committed)
    {
        return committed ? query.CommittedRayPrimitiveIndex() : query.CandidateRayPrimitiveIndex();
    }

    /// The weights of the vertices, of the nearest hit or of the candidate.
    float2 rayQueryGetIntersectionBarycentricsEXT(rayQueryEXT query, bool committed)
    {
        return committed ? query.CommittedRayBarycentrics() : query.CandidateRayBarycentrics();
    }

    /// The facing, of the nearest hit or of the candidate.
    bool rayQueryGetIntersectionFrontFaceEXT(rayQueryEXT query, bool committed)
    {
        return committed ? query.CommittedRayFrontFace() : query.CandidateRayFrontFace();
    }

    /// The origin in object space, of the nearest hit or of the candidate.
    float3 rayQueryGetIntersectionObjectRayOriginEXT(rayQueryEXT query, bool committed)
    {
        return committed ? query.CommittedObjectRayOrigin() : query.CandidateObjectRayOrigin();
    }

    /// The direction in object space, of the nearest hit or of the candidate.
    float3 rayQueryGetIntersectionObjectRayDirectionEXT(rayQueryEXT query, bool committed)
    {
        return committed ? query.CommittedObjectRayDirection() : query.CandidateObjectRayDirection();
    }

    /// The transform, of the nearest hit or of the candidate.
    float4x3 rayQueryGetIntersectionObjectToWorldEXT(rayQueryEXT query, bool committed)
    {
        return committed ? query.CommittedRayObjectToWorld() : query.CandidateRayObjectToWorld();
    }

    /// The inverse transform, of the nearest hit or of the candidate.
    float4x3 rayQueryGetIntersectionWorldToObjectEXT(rayQueryEXT query, bool committed)
    {
        return committed ? query.CommittedRayWorldToObject() : query.CandidateRayWorldToObject();
    }
}
