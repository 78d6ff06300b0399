// What reload.cpp draws. Edit it while that runs: a new parameter needs no change of the host.

/// The host gives a parameter these numbers.
[__AttributeUsage(_AttributeTargets.Var)]
struct ValueAttribute
{
    float x;
    float y = 0;
    float z = 0;
}

struct Sky
{
    [Value(1.0, 0.5, 0.2)] float3 horizon;
    [Value(0.2, 0.2, 0.6)] float3 zenith;
}

struct Sun
{
    [Value(0.5, 0.7)] float2 centre;
    [Value(0.15)] float radius;
}

ParameterBlock<Sky> sky;
[vk::push_constant] ConstantBuffer<Sun> sun;

struct Corner
{
    float4 position : SV_Position;
    float2 uv : TEXCOORD;
}

[shader("vertex")]
Corner cover(uint index : SV_VulkanVertexID)
{
    let uv = float2(index & 2, index << 1 & 2);
    return { float4(2 * uv - 1, 0, 1), uv };
}

[shader("fragment")]
float4 paint(Corner corner) : SV_Target
{
    let glow = smoothstep(sun.radius * 1.5, sun.radius, distance(corner.uv, sun.centre));
    return float4(lerp(sky.zenith, sky.horizon, corner.uv.y) + glow, 1);
}
