// Hits that are recorded, reordered and shaded later.

/// A ray's outcome, kept so that threads can be regrouped before it is shaded.
[__NonCopyableType] [__builtin(Opaque)] struct HitObject
{
    [__intrinsic(NewObject)] __init();
    /// Traces a ray without running closest-hit or miss shaders.
    static HitObject TraceRay<P>(RaytracingAccelerationStructure scene, uint flags, uint mask, uint hitGroupOffset,
                                 uint hitGroupStride, uint missIndex, RayDesc ray, inout P payload)
    {
        let shared = __stageVariable<P>(__rayPayload);
        *shared = payload;
        HitObject hit = HitObject();
        spirv_asm { OpHitObjectTraceRayNV $hit $scene $flags $mask $hitGroupOffset $hitGroupStride $missIndex $(ray.Origin) $(ray.TMin) $(ray.Direction) $(ray.TMax) $shared };
        payload = *shared;
        return hit;
    }
    /// Traces a ray without running closest-hit or miss shaders.
    static HitObject TraceMotionRay<P>(RaytracingAccelerationStructure scene, uint flags, uint mask,
                                       uint hitGroupOffset, uint hitGroupStride, uint missIndex, RayDesc ray,
                                       float time, inout P payload)
    {
        let shared = __stageVariable<P>(__rayPayload);
        *shared = payload;
        HitObject hit = HitObject();
        spirv_asm { OpHitObjectTraceRayMotionNV $hit $scene $flags $mask $hitGroupOffset $hitGroupStride $missIndex $(ray.Origin) $(ray.TMin) $(ray.Direction) $(ray.TMax) $time $shared };
        payload = *shared;
        return hit;
    }
    /// A hit made up from its parts.
    static HitObject MakeHit<A>(RaytracingAccelerationStructure scene, uint instance, uint geometry, uint primitive,
                                uint hitKind, uint hitGroupOffset, uint hitGroupStride, RayDesc ray, A attributes)
    {
        let shared = __stageVariable<A>(__hitObjectAttribute);
        *shared = attributes;
        HitObject hit = HitObject();
        spirv_asm { OpHitObjectRecordHitNV $hit $scene $instance $primitive $geometry $hitKind $hitGroupOffset $hitGroupStride $(ray.Origin) $(ray.TMin) $(ray.Direction) $(ray.TMax) $shared };
        return hit;
    }
    /// A hit made up from its parts.
    static HitObject MakeHit<A>(uint hitGroup, RaytracingAccelerationStructure scene, uint instance, uint geometry,
                                uint primitive, uint hitKind, RayDesc ray, A attributes)
    {
        let shared = __stageVariable<A>(__hitObjectAttribute);
        *shared = attributes;
        HitObject hit = HitObject();
        spirv_asm { OpHitObjectRecordHitWithIndexNV $hit $scene $instance $primitive $geometry $hitKind $hitGroup $(ray.Origin) $(ray.TMin) $(ray.Direction) $(ray.TMax) $shared };
        return hit;
    }
    /// A miss.
    static HitObject MakeMiss(uint missIndex, RayDesc ray)
    {
        HitObject hit = HitObject();
        spirv_asm { OpHitObjectRecordMissNV $hit $missIndex $(ray.Origin) $(ray.TMin) $(ray.Direction) $(ray.TMax) };
        return hit;
    }
    /// A hit made up from its parts.
    static HitObject MakeMotionHit<A>(RaytracingAccelerationStructure scene, uint instance, uint geometry,
                                      uint primitive, uint hitKind, uint hitGroupOffset, uint hitGroupStride,
                                      RayDesc ray, float time, A attributes)
    {
        let shared = __stageVariable<A>(__hitObjectAttribute);
        *shared = attributes;
        HitObject hit = HitObject();
        spirv_asm { OpHitObjectRecordHitMotionNV $hit $scene $instance $primitive $geometry $hitKind $hitGroupOffset $hitGroupStride $(ray.Origin) $(ray.TMin) $(ray.Direction) $(ray.TMax) $time $shared };
        return hit;
    }
    /// A hit made up from its parts.
    static HitObject MakeMotionHit<A>(uint hitGroup, RaytracingAccelerationStructure scene, uint instance,
                                      uint geometry, uint primitive, uint hitKind, RayDesc ray, float time,
                                      A attributes)
    {
        let shared = __stageVariable<A>(__hitObjectAttribute);
        *shared = attributes;
        HitObject hit = HitObject();
        spirv_asm { OpHitObjectRecordHitWithIndexMotionNV $hit $scene $instance $primitive $geometry $hitKind $hitGroup $(ray.Origin) $(ray.TMin) $(ray.Direction) $(ray.TMax) $time $shared };
        return hit;
    }
    /// A miss.
    static HitObject MakeMotionMiss(uint missIndex, RayDesc ray, float time)
    {
        HitObject hit = HitObject();
        spirv_asm { OpHitObjectRecordMissMotionNV $hit $missIndex $(ray.Origin) $(ray.TMin) $(ray.Direction) $(ray.TMax) $time };
        return hit;
    }
    /// A miss.
    static HitObject MakeMiss(uint flags, uint missIndex, RayDesc ray);
    /// Neither a hit nor a miss.
    static HitObject MakeNop()
    {
        HitObject hit = HitObject();
        spirv_asm { OpHitObjectRecordEmptyNV $hit };
        return hit;
    }
    /// A ray query's nearest hit.
    static HitObject FromRayQuery<let F : RAY_FLAG>(RayQuery<F> query);
    /// A ray query's nearest hit.
    static HitObject FromRayQuery<let F : RAY_FLAG, A>(RayQuery<F> query, uint hitKind, A attributes);
    /// Runs the closest-hit or miss shader.
    static void Invoke<P>(RaytracingAccelerationStructure scene, HitObject hit, inout P payload)
    {
        let shared = __stageVariable<P>(__rayPayload);
        *shared = payload;
        spirv_asm { OpHitObjectExecuteShaderNV $hit $shared };
        payload = *shared;
    }
    /// Runs the closest-hit or miss shader.
    static void Invoke<P>(HitObject hit, inout P payload)
    {
        let shared = __stageVariable<P>(__rayPayload);
        *shared = payload;
        spirv_asm { OpHitObjectExecuteShaderNV $hit $shared };
        payload = *shared;
    }
    /// Chooses the shader that `Invoke` runs.
    void SetShaderTableIndex(uint index);
    /// The hit's attributes.
    A GetAttributes<A>()
    {
        let shared = __stageVariable<A>(__hitObjectAttribute);
        spirv_asm { OpHitObjectGetAttributesNV $this $shared };
        return *shared;
    }
    /// A constant from the shader's record.
    uint LoadLocalRootTableConstant(uint byteOffset);
    /// Whether it is a hit.
    bool IsHit() { return spirv_asm { result:$$bool = OpHitObjectIsHitNV $this }; }
    /// Whether it is a miss.
    bool IsMiss() { return spirv_asm { result:$$bool = OpHitObjectIsMissNV $this }; }
    /// Whether it is neither a hit nor a miss.
    bool IsNop() { return spirv_asm { result:$$bool = OpHitObjectIsEmptyNV $this }; }
    /// Whether a sphere was hit.
    bool IsSphereHit();
    /// Whether a swept sphere was hit.
    bool IsLssHit();
    /// The instance's transform.
    float3x4 GetObjectToWorld3x4() { return transpose(GetObjectToWorld4x3()); }
    /// The instance's transform, transposed.
    float4x3 GetObjectToWorld4x3() { return spirv_asm { result:$$float4x3 = OpHitObjectGetObjectToWorldNV $this }; }
    /// The inverse of the instance's transform.
    float3x4 GetWorldToObject3x4() { return transpose(GetWorldToObject4x3()); }
    /// The inverse of the instance's transform, transposed.
    float4x3 GetWorldToObject4x3() { return spirv_asm { result:$$float4x3 = OpHitObjectGetWorldToObjectNV $this }; }
    /// The instance's position in the scene.
    uint GetInstanceIndex() { return spirv_asm { result:$$uint = OpHitObjectGetInstanceIdNV $this }; }
    /// The id that the application gave the instance.
    uint GetInstanceID() { return spirv_asm { result:$$uint = OpHitObjectGetInstanceCustomIndexNV $this }; }
    /// The geometry's position in its instance.
    uint GetGeometryIndex() { return spirv_asm { result:$$uint = OpHitObjectGetGeometryIndexNV $this }; }
    /// The primitive's position in its geometry.
    uint GetPrimitiveIndex() { return spirv_asm { result:$$uint = OpHitObjectGetPrimitiveIndexNV $this }; }
    /// The ray's origin in object space.
    float3 GetObjectRayOrigin() { return spirv_asm { result:$$float3 = OpHitObjectGetObjectRayOriginNV $this }; }
    /// The ray's direction in object space.
    float3 GetObjectRayDirection() { return spirv_asm { result:$$float3 = OpHitObjectGetObjectRayDirectionNV $this }; }
    /// The ray's flags.
    uint GetRayFlags();
    /// The least distance of a hit.
    float GetRayTMin() { return spirv_asm { result:$$float = OpHitObjectGetRayTMinNV $this }; }
    /// The ray's origin in world space.
    float3 GetWorldRayOrigin() { return spirv_asm { result:$$float3 = OpHitObjectGetWorldRayOriginNV $this }; }
    /// The ray's direction in world space.
    float3 GetWorldRayDirection() { return spirv_asm { result:$$float3 = OpHitObjectGetWorldRayDirectionNV $this }; }
    /// The ray.
    RayDesc GetRayDesc() { return { GetWorldRayOrigin(), GetRayTMin(), GetWorldRayDirection(), GetRayTCurrent() }; }
    /// The shader that `Invoke` runs.
    uint GetShaderTableIndex()
    {
        return spirv_asm { result:$$uint = OpHitObjectGetShaderBindingTableRecordIndexNV $this };
    }
    /// The kind that was reported with the hit.
    uint GetHitKind() { return spirv_asm { result:$$uint = OpHitObjectGetHitKindNV $this }; }
    /// The cluster that was hit.
    int GetClusterID();
    /// The sphere that was hit.
    float4 GetSpherePositionAndRadius();
    /// Both ends of the swept sphere.
    float2x4 GetLssPositionsAndRadii();
    /// The instance's transform, transposed.
    float4x3 GetObjectToWorld() { return spirv_asm { result:$$float4x3 = OpHitObjectGetObjectToWorldNV $this }; }
    /// The inverse of the instance's transform, transposed.
    float4x3 GetWorldToObject() { return spirv_asm { result:$$float4x3 = OpHitObjectGetWorldToObjectNV $this }; }
    /// The ray's moment in time.
    float GetCurrentTime() { return spirv_asm { result:$$float = OpHitObjectGetCurrentTimeNV $this }; }
    /// The distance of the hit.
    float GetRayTCurrent() { return spirv_asm { result:$$float = OpHitObjectGetRayTMaxNV $this }; }
    /// The address of the shader's record.
    uint2 GetShaderRecordBufferHandle()
    {
        return spirv_asm { result:$$uint2 = OpHitObjectGetShaderRecordBufferHandleNV $this };
    }
}

/// Regroups threads so that those with like work run together, where the device can.
void MaybeReorderThread(uint hint, uint hintBits) { ReorderThread(hint, hintBits); }
/// Regroups threads by what they hit, where the device can.
void MaybeReorderThread(HitObject hit, uint hint = 0, uint hintBits = 0) { ReorderThread(hit, hint, hintBits); }
