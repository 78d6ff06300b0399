// has: OpTraceRayKHR
// has: OpReportIntersectionKHR
// has: OpIgnoreIntersectionKHR
// has: OpExecuteCallableKHR
// has: OpVariable .* ShaderRecordBufferKHR
// has: OpRayQueryProceedKHR
struct Payload { float3 color; bool isHit; }
struct Sphere { float3 normal; }

RaytracingAccelerationStructure scene;
RWTexture2D<float4> image;

bool isShadowed(RayDesc ray)
{
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, 0, 0xFF, ray);
    while (query.Proceed())
        query.CommitProceduralPrimitiveHit(1);
    return query.CommittedStatus() != COMMITTED_NOTHING;
}

[shader("raygeneration")] void start()
{
    Payload payload = {};
    RayDesc ray = { float3(0), 0, float3(DispatchRaysIndex()), 100 };
    TraceRay(scene, 0, 0xFF, 0, 1, 0, ray, payload);
    image[DispatchRaysIndex().xy] = float4(payload.color, float(isShadowed(ray)));
}

[shader("intersection")] void intersect() { ReportHit(RayTMin(), 0, Sphere(ObjectRayDirection())); }

[shader("anyhit")] void filter(inout Payload payload, Sphere hit)
{
    payload.isHit = true;
    if (hit.normal.x < 0)
        IgnoreHit();
}

[shader("closesthit")] void shade(inout Payload payload, Sphere hit, uniform float3 albedo)
{
    payload.color = albedo * mul(ObjectToWorld3x4(), float4(hit.normal, 0));
    CallShader(InstanceID(), payload.color);
}

[shader("miss")] void sky(inout Payload payload) { payload.color = WorldRayDirection(); }
[shader("callable")] void tint(inout float3 color) { color *= 2; }
