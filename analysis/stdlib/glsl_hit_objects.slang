// GLSL's names for hits that are recorded and reordered.

namespace __glsl
{
    typealias hitObjectNV = HitObject;
    typealias hitObjectEXT = HitObject;

    /// The same as `IsNop`.
    bool hitObjectIsEmptyNV(HitObject hit) { return hit.IsNop(); }

    /// The same as `IsHit`.
    bool hitObjectIsHitNV(HitObject hit) { return hit.IsHit(); }

    /// The same as `IsMiss`.
    bool hitObjectIsMissNV(HitObject hit) { return hit.IsMiss(); }

    /// The same as `GetRayTMin`.
    float hitObjectGetRayTMinNV(HitObject hit) { return hit.GetRayTMin(); }

    /// The same as `GetRayTCurrent`.
    float hitObjectGetRayTMaxNV(HitObject hit) { return hit.GetRayTCurrent(); }

    /// The same as `GetCurrentTime`.
    float hitObjectGetCurrentTimeNV(HitObject hit) { return hit.GetCurrentTime(); }

    /// The same as `GetWorldRayOrigin`.
    float3 hitObjectGetWorldRayOriginNV(HitObject hit) { return hit.GetWorldRayOrigin(); }

    /// The same as `GetWorldRayDirection`.
    float3 hitObjectGetWorldRayDirectionNV(HitObject hit) { return hit.GetWorldRayDirection(); }

    /// The same as `GetObjectRayOrigin`.
    float3 hitObjectGetObjectRayOriginNV(HitObject hit) { return hit.GetObjectRayOrigin(); }

    /// The same as `GetObjectRayDirection`.
    float3 hitObjectGetObjectRayDirectionNV(HitObject hit) { return hit.GetObjectRayDirection(); }

    /// The same as `GetObjectToWorld`.
    float4x3 hitObjectGetObjectToWorldNV(HitObject hit) { return hit.GetObjectToWorld(); }

    /// The same as `GetWorldToObject`.
    float4x3 hitObjectGetWorldToObjectNV(HitObject hit) { return hit.GetWorldToObject(); }

    /// The same as `GetInstanceID`.
    int hitObjectGetInstanceCustomIndexNV(HitObject hit) { return int(hit.GetInstanceID()); }

    /// The same as `GetInstanceIndex`.
    int hitObjectGetInstanceIdNV(HitObject hit) { return int(hit.GetInstanceIndex()); }

    /// The same as `GetGeometryIndex`.
    int hitObjectGetGeometryIndexNV(HitObject hit) { return int(hit.GetGeometryIndex()); }

    /// The same as `GetPrimitiveIndex`.
    int hitObjectGetPrimitiveIndexNV(HitObject hit) { return int(hit.GetPrimitiveIndex()); }

    /// The same as `GetHitKind`.
    uint hitObjectGetHitKindNV(HitObject hit) { return hit.GetHitKind(); }

    /// The same as `GetShaderRecordBufferHandle`.
    uint2 hitObjectGetShaderRecordBufferHandleNV(HitObject hit) { return hit.GetShaderRecordBufferHandle(); }

    /// The same as `GetShaderTableIndex`.
    uint hitObjectGetShaderBindingTableRecordIndexNV(HitObject hit) { return hit.GetShaderTableIndex(); }

    /// Records neither a hit nor a miss.
    void hitObjectRecordEmptyNV(inout HitObject hit) { hit = HitObject.MakeNop(); }

    /// Traces a ray without shading it, with the payload at that location.
    void hitObjectTraceRayNV(inout HitObject hit, RaytracingAccelerationStructure scene, uint flags, uint mask,
                             uint hitGroupOffset, uint hitGroupStride, uint missIndex, float3 origin, float tMin,
                             float3 direction, float tMax, constexpr int payload);

    /// The same, at a moment.
    void hitObjectTraceRayMotionNV(inout HitObject hit, RaytracingAccelerationStructure scene, uint flags, uint mask,
                                   uint hitGroupOffset, uint hitGroupStride, uint missIndex, float3 origin, float tMin,
                                   float3 direction, float tMax, float time, constexpr int payload);

    /// Runs the closest-hit or miss shader, with the payload at that location.
    void hitObjectExecuteShaderNV(HitObject hit, constexpr int payload);

    /// Copies the hit's attributes to the variable at that location.
    void hitObjectGetAttributesNV(HitObject hit, constexpr int attributes);

    /// The same as `ReorderThread`.
    void reorderThreadNV(uint hint, uint bits) { ReorderThread(hint, bits); }

    /// The same as `ReorderThread`.
    void reorderThreadNV(HitObject hit) { ReorderThread(hit); }

    /// The same as `ReorderThread`.
    void reorderThreadNV(HitObject hit, uint hint, uint bits) { ReorderThread(hit, hint, bits); }

    /// The same as `IsNop`.
    bool hitObjectIsEmptyEXT(HitObject hit) { return hit.IsNop(); }

    /// The same as `IsHit`.
    bool hitObjectIsHitEXT(HitObject hit) { return hit.IsHit(); }

    /// The same as `IsMiss`.
    bool hitObjectIsMissEXT(HitObject hit) { return hit.IsMiss(); }

    /// The same as `GetRayTMin`.
    float hitObjectGetRayTMinEXT(HitObject hit) { return hit.GetRayTMin(); }

    /// The same as `GetRayTCurrent`.
    float hitObjectGetRayTMaxEXT(HitObject hit) { return hit.GetRayTCurrent(); }

    /// The same as `GetCurrentTime`.
    float hitObjectGetCurrentTimeEXT(HitObject hit) { return hit.GetCurrentTime(); }

    /// The same as `GetWorldRayOrigin`.
    float3 hitObjectGetWorldRayOriginEXT(HitObject hit) { return hit.GetWorldRayOrigin(); }

    /// The same as `GetWorldRayDirection`.
    float3 hitObjectGetWorldRayDirectionEXT(HitObject hit) { return hit.GetWorldRayDirection(); }

    /// The same as `GetObjectRayOrigin`.
    float3 hitObjectGetObjectRayOriginEXT(HitObject hit) { return hit.GetObjectRayOrigin(); }

    /// The same as `GetObjectRayDirection`.
    float3 hitObjectGetObjectRayDirectionEXT(HitObject hit) { return hit.GetObjectRayDirection(); }

    /// The same as `GetObjectToWorld`.
    float4x3 hitObjectGetObjectToWorldEXT(HitObject hit) { return hit.GetObjectToWorld(); }

    /// The same as `GetWorldToObject`.
    float4x3 hitObjectGetWorldToObjectEXT(HitObject hit) { return hit.GetWorldToObject(); }

    /// The same as `GetInstanceID`.
    int hitObjectGetInstanceCustomIndexEXT(HitObject hit) { return int(hit.GetInstanceID()); }

    /// The same as `GetInstanceIndex`.
    int hitObjectGetInstanceIdEXT(HitObject hit) { return int(hit.GetInstanceIndex()); }

    /// The same as `GetGeometryIndex`.
    int hitObjectGetGeometryIndexEXT(HitObject hit) { return int(hit.GetGeometryIndex()); }

    /// The same as `GetPrimitiveIndex`.
    int hitObjectGetPrimitiveIndexEXT(HitObject hit) { return int(hit.GetPrimitiveIndex()); }

    /// The same as `GetHitKind`.
    uint hitObjectGetHitKindEXT(HitObject hit) { return hit.GetHitKind(); }

    /// The same as `GetShaderRecordBufferHandle`.
    uint2 hitObjectGetShaderRecordBufferHandleEXT(HitObject hit) { return hit.GetShaderRecordBufferHandle(); }

    /// The same as `GetShaderTableIndex`.
    uint hitObjectGetShaderBindingTableRecordIndexEXT(HitObject hit) { return hit.GetShaderTableIndex(); }

    /// Records neither a hit nor a miss.
    void hitObjectRecordEmptyEXT(inout HitObject hit) { hit = HitObject.MakeNop(); }

    /// Traces a ray without shading it, with the payload at that location.
    void hitObjectTraceRayEXT(inout HitObject hit, RaytracingAccelerationStructure scene, uint flags, uint mask,
                              uint hitGroupOffset, uint hitGroupStride, uint missIndex, float3 origin, float tMin,
                              float3 direction, float tMax, constexpr int payload);

    /// The same, at a moment.
    void hitObjectTraceRayMotionEXT(inout HitObject hit, RaytracingAccelerationStructure scene, uint flags, uint mask,
                                    uint hitGroupOffset, uint hitGroupStride, uint missIndex, float3 origin, float tMin,
                                    float3 direction, float tMax, float time, constexpr int payload);

    /// Runs the closest-hit or miss shader, with the payload at that location.
    void hitObjectExecuteShaderEXT(HitObject hit, constexpr int payload);

    /// Copies the hit's attributes to the variable at that location.
    void hitObjectGetAttributesEXT(HitObject hit, constexpr int attributes);

    /// The same as `ReorderThread`.
    void reorderThreadEXT(uint hint, uint bits) { ReorderThread(hint, bits); }

    /// The same as `ReorderThread`.
    void reorderThreadEXT(HitObject hit) { ReorderThread(hit); }

    /// The same as `ReorderThread`.
    void reorderThreadEXT(HitObject hit, uint hint, uint bits) { ReorderThread(hit, hint, bits); }

    /// Records a miss.
    void hitObjectRecordMissNV(inout HitObject hit, uint missIndex, float3 origin, float tMin, float3 direction,
                               float tMax)
    {
        hit = HitObject.MakeMiss(missIndex, RayDesc(origin, tMin, direction, tMax));
    }

    /// Records a miss at a moment.
    void hitObjectRecordMissMotionNV(inout HitObject hit, uint missIndex, float3 origin, float tMin, float3 direction,
                                     float tMax, float time)
    {
        hit = HitObject.MakeMotionMiss(missIndex, RayDesc(origin, tMin, direction, tMax), time);
    }
}
