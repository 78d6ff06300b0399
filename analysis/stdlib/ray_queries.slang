// Rays that a shader of any stage traces by itself.

/// A search along one ray that the shader steers itself.
[__NonCopyableType] [__builtin(Opaque)]
struct RayQuery<let rayFlags : RAY_FLAG = RAY_FLAG_NONE, let queryFlags : RAYQUERY_FLAG = RAYQUERY_FLAG_NONE>
{
    [__intrinsic(NewObject)] __init();
    /// Starts a search along a ray.
    [mutating] void TraceRayInline(RaytracingAccelerationStructure scene, RAY_FLAG flags, uint mask, RayDesc ray)
    {
        this = This();
        uint allFlags = flags | rayFlags;
        spirv_asm { OpRayQueryInitializeKHR $this $scene $allFlags $mask $(ray.Origin) $(ray.TMin) $(ray.Direction) $(ray.TMax) };
    }
    /// Searches on; true when there is a candidate to decide on.
    [mutating] bool Proceed() { return spirv_asm { result:$$bool = OpRayQueryProceedKHR $this }; }
    /// Ends the search.
    [mutating] void Abort() { spirv_asm { OpRayQueryTerminateKHR $this }; }
    /// Accepts the candidate triangle.
    [mutating] void CommitNonOpaqueTriangleHit() { spirv_asm { OpRayQueryConfirmIntersectionKHR $this }; }
    /// Accepts the candidate primitive at a distance.
    [mutating] void CommitProceduralPrimitiveHit(float t) { spirv_asm { OpRayQueryGenerateIntersectionKHR $this $t }; }
    /// What the candidate is.
    CANDIDATE_TYPE CandidateType() { return spirv_asm { result:$$uint = OpRayQueryGetIntersectionTypeKHR $this 0 }; }
    /// What has been hit so far.
    COMMITTED_STATUS CommittedStatus()
    {
        return spirv_asm { result:$$uint = OpRayQueryGetIntersectionTypeKHR $this 1 };
    }
    /// Whether the candidate primitive may be transparent.
    bool CandidateProceduralPrimitiveNonOpaque()
    {
        bool isOpaque = spirv_asm { result:$$bool = OpRayQueryGetIntersectionCandidateAABBOpaqueKHR $this };
        return !isOpaque;
    }
    /// The distance of the candidate triangle.
    float CandidateTriangleRayT() { return spirv_asm { result:$$float = OpRayQueryGetIntersectionTKHR $this 0 }; }
    /// The distance of the nearest hit.
    float CommittedRayT() { return spirv_asm { result:$$float = OpRayQueryGetIntersectionTKHR $this 1 }; }
    /// Whether it is a swept sphere.
    bool CandidateIsNonOpaqueLssNV() { return spirv_asm { result:$$bool = OpRayQueryIsLSSHitNV $this 0 }; }
    /// Whether it is a swept sphere.
    bool CommittedIsLssNV() { return spirv_asm { result:$$bool = OpRayQueryIsLSSHitNV $this 1 }; }
    /// Whether it is a sphere.
    bool CandidateIsNonOpaqueSphereNV() { return spirv_asm { result:$$bool = OpRayQueryIsSphereHitNV $this 0 }; }
    /// Whether it is a sphere.
    bool CommittedIsSphereNV() { return spirv_asm { result:$$bool = OpRayQueryIsSphereHitNV $this 1 }; }
    /// The ray's flags.
    uint RayFlags() { return spirv_asm { result:$$uint = OpRayQueryGetRayFlagsKHR $this }; }
    /// The least distance of a hit.
    float RayTMin() { return spirv_asm { result:$$float = OpRayQueryGetRayTMinKHR $this }; }
    /// The ray's origin in world space.
    float3 WorldRayOrigin() { return spirv_asm { result:$$float3 = OpRayQueryGetWorldRayOriginKHR $this }; }
    /// The ray's direction in world space.
    float3 WorldRayDirection() { return spirv_asm { result:$$float3 = OpRayQueryGetWorldRayDirectionKHR $this }; }
    /// For the candidate, the instance's transform.
    float3x4 CandidateObjectToWorld3x4() { return transpose(CandidateObjectToWorld4x3()); }
    /// For the candidate, the instance's transform, transposed.
    float4x3 CandidateObjectToWorld4x3()
    {
        return spirv_asm { result:$$float4x3 = OpRayQueryGetIntersectionObjectToWorldKHR $this 0 };
    }
    /// For the candidate, the inverse of the instance's transform.
    float3x4 CandidateWorldToObject3x4() { return transpose(CandidateWorldToObject4x3()); }
    /// For the candidate, the inverse of the instance's transform, transposed.
    float4x3 CandidateWorldToObject4x3()
    {
        return spirv_asm { result:$$float4x3 = OpRayQueryGetIntersectionWorldToObjectKHR $this 0 };
    }
    /// For the candidate, the instance's position in the scene.
    uint CandidateInstanceIndex()
    {
        return spirv_asm { result:$$uint = OpRayQueryGetIntersectionInstanceIdKHR $this 0 };
    }
    /// For the candidate, the id that the application gave the instance.
    uint CandidateInstanceID()
    {
        return spirv_asm { result:$$uint = OpRayQueryGetIntersectionInstanceCustomIndexKHR $this 0 };
    }
    /// For the candidate, the geometry's position in its instance.
    uint CandidateGeometryIndex()
    {
        return spirv_asm { result:$$uint = OpRayQueryGetIntersectionGeometryIndexKHR $this 0 };
    }
    /// For the candidate, the primitive's position in its geometry.
    uint CandidatePrimitiveIndex()
    {
        return spirv_asm { result:$$uint = OpRayQueryGetIntersectionPrimitiveIndexKHR $this 0 };
    }
    /// For the candidate, the ray's origin in object space.
    float3 CandidateObjectRayOrigin()
    {
        return spirv_asm { result:$$float3 = OpRayQueryGetIntersectionObjectRayOriginKHR $this 0 };
    }
    /// For the candidate, the ray's direction in object space.
    float3 CandidateObjectRayDirection()
    {
        return spirv_asm { result:$$float3 = OpRayQueryGetIntersectionObjectRayDirectionKHR $this 0 };
    }
    /// For the candidate, the instance's offset in the hit group table.
    uint CandidateInstanceContributionToHitGroupIndex()
    {
        return spirv_asm { result:$$uint = OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR $this 0 };
    }
    /// For the candidate, the instance's offset in the hit group table.
    uint CandidateRayInstanceShaderBindingTableRecordOffset()
    {
        return spirv_asm { result:$$uint = OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR $this 0 };
    }
    /// For the candidate, the weights of the second and third vertices.
    float2 CandidateTriangleBarycentrics()
    {
        return spirv_asm { result:$$float2 = OpRayQueryGetIntersectionBarycentricsKHR $this 0 };
    }
    /// For the candidate, the weights of the second and third vertices.
    float2 CandidateRayBarycentrics()
    {
        return spirv_asm { result:$$float2 = OpRayQueryGetIntersectionBarycentricsKHR $this 0 };
    }
    /// For the candidate, whether the triangle faces the ray.
    bool CandidateTriangleFrontFace()
    {
        return spirv_asm { result:$$bool = OpRayQueryGetIntersectionFrontFaceKHR $this 0 };
    }
    /// For the candidate, whether the triangle faces the ray.
    bool CandidateRayFrontFace()
    {
        return spirv_asm { result:$$bool = OpRayQueryGetIntersectionFrontFaceKHR $this 0 };
    }
    /// For the candidate, the id that the application gave the instance.
    int CandidateRayInstanceCustomIndex()
    {
        return spirv_asm { result:$$int = OpRayQueryGetIntersectionInstanceCustomIndexKHR $this 0 };
    }
    /// For the candidate, the instance's position in the scene.
    int CandidateRayInstanceId()
    {
        return spirv_asm { result:$$int = OpRayQueryGetIntersectionInstanceIdKHR $this 0 };
    }
    /// For the candidate, the geometry's position in its instance.
    int CandidateRayGeometryIndex()
    {
        return spirv_asm { result:$$int = OpRayQueryGetIntersectionGeometryIndexKHR $this 0 };
    }
    /// For the candidate, the primitive's position in its geometry.
    int CandidateRayPrimitiveIndex()
    {
        return spirv_asm { result:$$int = OpRayQueryGetIntersectionPrimitiveIndexKHR $this 0 };
    }
    /// For the candidate, the cluster.
    int CandidateClusterID() { return spirv_asm { result:$$int = OpRayQueryGetIntersectionClusterIdNV $this 0 }; }
    /// For the candidate, the ray's origin in object space.
    float3 CandidateRayObjectRayOrigin()
    {
        return spirv_asm { result:$$float3 = OpRayQueryGetIntersectionObjectRayOriginKHR $this 0 };
    }
    /// For the candidate, the ray's direction in object space.
    float3 CandidateRayObjectRayDirection()
    {
        return spirv_asm { result:$$float3 = OpRayQueryGetIntersectionObjectRayDirectionKHR $this 0 };
    }
    /// For the candidate, the instance's transform, transposed.
    float4x3 CandidateRayObjectToWorld()
    {
        return spirv_asm { result:$$float4x3 = OpRayQueryGetIntersectionObjectToWorldKHR $this 0 };
    }
    /// For the candidate, the inverse of the instance's transform, transposed.
    float4x3 CandidateRayWorldToObject()
    {
        return spirv_asm { result:$$float4x3 = OpRayQueryGetIntersectionWorldToObjectKHR $this 0 };
    }
    /// For the candidate, the triangle's vertices.
    float3[3] CandidateGetIntersectionTriangleVertexPositions()
    {
        return spirv_asm { result:$$(float3[3]) = OpRayQueryGetIntersectionTriangleVertexPositionsKHR $this 0 };
    }
    /// For the candidate, the sphere.
    float4 CandidateSphereObjectPositionAndRadiusNV()
    {
        float3 centre = spirv_asm { result:$$float3 = OpRayQueryGetIntersectionSpherePositionNV $this 0 };
        float radius = spirv_asm { result:$$float = OpRayQueryGetIntersectionSphereRadiusNV $this 0 };
        return float4(centre, radius);
    }
    /// For the candidate, both ends of the swept sphere.
    float2x4 CandidateLssObjectPositionsAndRadiiNV()
    {
        float3 ends[2] = spirv_asm { result:$$(float3[2]) = OpRayQueryGetIntersectionLSSPositionsNV $this 0 };
        float radii[2] = spirv_asm { result:$$(float[2]) = OpRayQueryGetIntersectionLSSRadiiNV $this 0 };
        return float2x4(float4(ends[0], radii[0]), float4(ends[1], radii[1]));
    }
    /// For the candidate, the position along the swept sphere.
    float CandidateLssHitParameterNV()
    {
        return spirv_asm { result:$$float = OpRayQueryGetIntersectionLSSHitValueNV $this 0 };
    }
    /// For the nearest hit, the instance's transform.
    float3x4 CommittedObjectToWorld3x4() { return transpose(CommittedObjectToWorld4x3()); }
    /// For the nearest hit, the instance's transform, transposed.
    float4x3 CommittedObjectToWorld4x3()
    {
        return spirv_asm { result:$$float4x3 = OpRayQueryGetIntersectionObjectToWorldKHR $this 1 };
    }
    /// For the nearest hit, the inverse of the instance's transform.
    float3x4 CommittedWorldToObject3x4() { return transpose(CommittedWorldToObject4x3()); }
    /// For the nearest hit, the inverse of the instance's transform, transposed.
    float4x3 CommittedWorldToObject4x3()
    {
        return spirv_asm { result:$$float4x3 = OpRayQueryGetIntersectionWorldToObjectKHR $this 1 };
    }
    /// For the nearest hit, the instance's position in the scene.
    uint CommittedInstanceIndex()
    {
        return spirv_asm { result:$$uint = OpRayQueryGetIntersectionInstanceIdKHR $this 1 };
    }
    /// For the nearest hit, the id that the application gave the instance.
    uint CommittedInstanceID()
    {
        return spirv_asm { result:$$uint = OpRayQueryGetIntersectionInstanceCustomIndexKHR $this 1 };
    }
    /// For the nearest hit, the geometry's position in its instance.
    uint CommittedGeometryIndex()
    {
        return spirv_asm { result:$$uint = OpRayQueryGetIntersectionGeometryIndexKHR $this 1 };
    }
    /// For the nearest hit, the primitive's position in its geometry.
    uint CommittedPrimitiveIndex()
    {
        return spirv_asm { result:$$uint = OpRayQueryGetIntersectionPrimitiveIndexKHR $this 1 };
    }
    /// For the nearest hit, the ray's origin in object space.
    float3 CommittedObjectRayOrigin()
    {
        return spirv_asm { result:$$float3 = OpRayQueryGetIntersectionObjectRayOriginKHR $this 1 };
    }
    /// For the nearest hit, the ray's direction in object space.
    float3 CommittedObjectRayDirection()
    {
        return spirv_asm { result:$$float3 = OpRayQueryGetIntersectionObjectRayDirectionKHR $this 1 };
    }
    /// For the nearest hit, the instance's offset in the hit group table.
    uint CommittedInstanceContributionToHitGroupIndex()
    {
        return spirv_asm { result:$$uint = OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR $this 1 };
    }
    /// For the nearest hit, the instance's offset in the hit group table.
    uint CommittedRayInstanceShaderBindingTableRecordOffset()
    {
        return spirv_asm { result:$$uint = OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR $this 1 };
    }
    /// For the nearest hit, the weights of the second and third vertices.
    float2 CommittedTriangleBarycentrics()
    {
        return spirv_asm { result:$$float2 = OpRayQueryGetIntersectionBarycentricsKHR $this 1 };
    }
    /// For the nearest hit, the weights of the second and third vertices.
    float2 CommittedRayBarycentrics()
    {
        return spirv_asm { result:$$float2 = OpRayQueryGetIntersectionBarycentricsKHR $this 1 };
    }
    /// For the nearest hit, whether the triangle faces the ray.
    bool CommittedTriangleFrontFace()
    {
        return spirv_asm { result:$$bool = OpRayQueryGetIntersectionFrontFaceKHR $this 1 };
    }
    /// For the nearest hit, whether the triangle faces the ray.
    bool CommittedRayFrontFace()
    {
        return spirv_asm { result:$$bool = OpRayQueryGetIntersectionFrontFaceKHR $this 1 };
    }
    /// For the nearest hit, the id that the application gave the instance.
    int CommittedRayInstanceCustomIndex()
    {
        return spirv_asm { result:$$int = OpRayQueryGetIntersectionInstanceCustomIndexKHR $this 1 };
    }
    /// For the nearest hit, the instance's position in the scene.
    int CommittedRayInstanceId()
    {
        return spirv_asm { result:$$int = OpRayQueryGetIntersectionInstanceIdKHR $this 1 };
    }
    /// For the nearest hit, the geometry's position in its instance.
    int CommittedRayGeometryIndex()
    {
        return spirv_asm { result:$$int = OpRayQueryGetIntersectionGeometryIndexKHR $this 1 };
    }
    /// For the nearest hit, the primitive's position in its geometry.
    int CommittedRayPrimitiveIndex()
    {
        return spirv_asm { result:$$int = OpRayQueryGetIntersectionPrimitiveIndexKHR $this 1 };
    }
    /// For the nearest hit, the cluster.
    int CommittedClusterID() { return spirv_asm { result:$$int = OpRayQueryGetIntersectionClusterIdNV $this 1 }; }
    /// For the nearest hit, the ray's origin in object space.
    float3 CommittedRayObjectRayOrigin()
    {
        return spirv_asm { result:$$float3 = OpRayQueryGetIntersectionObjectRayOriginKHR $this 1 };
    }
    /// For the nearest hit, the ray's direction in object space.
    float3 CommittedRayObjectRayDirection()
    {
        return spirv_asm { result:$$float3 = OpRayQueryGetIntersectionObjectRayDirectionKHR $this 1 };
    }
    /// For the nearest hit, the instance's transform, transposed.
    float4x3 CommittedRayObjectToWorld()
    {
        return spirv_asm { result:$$float4x3 = OpRayQueryGetIntersectionObjectToWorldKHR $this 1 };
    }
    /// For the nearest hit, the inverse of the instance's transform, transposed.
    float4x3 CommittedRayWorldToObject()
    {
        return spirv_asm { result:$$float4x3 = OpRayQueryGetIntersectionWorldToObjectKHR $this 1 };
    }
    /// For the nearest hit, the triangle's vertices.
    float3[3] CommittedGetIntersectionTriangleVertexPositions()
    {
        return spirv_asm { result:$$(float3[3]) = OpRayQueryGetIntersectionTriangleVertexPositionsKHR $this 1 };
    }
    /// For the nearest hit, the sphere.
    float4 CommittedSphereObjectPositionAndRadiusNV()
    {
        float3 centre = spirv_asm { result:$$float3 = OpRayQueryGetIntersectionSpherePositionNV $this 1 };
        float radius = spirv_asm { result:$$float = OpRayQueryGetIntersectionSphereRadiusNV $this 1 };
        return float4(centre, radius);
    }
    /// For the nearest hit, both ends of the swept sphere.
    float2x4 CommittedLssObjectPositionsAndRadiiNV()
    {
        float3 ends[2] = spirv_asm { result:$$(float3[2]) = OpRayQueryGetIntersectionLSSPositionsNV $this 1 };
        float radii[2] = spirv_asm { result:$$(float[2]) = OpRayQueryGetIntersectionLSSRadiiNV $this 1 };
        return float2x4(float4(ends[0], radii[0]), float4(ends[1], radii[1]));
    }
    /// For the nearest hit, the position along the swept sphere.
    float CommittedLssHitParameterNV()
    {
        return spirv_asm { result:$$float = OpRayQueryGetIntersectionLSSHitValueNV $this 1 };
    }
}
