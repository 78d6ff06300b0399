// has: %input_material Flat
// has: %input_uv Centroid
// has: %input_late Location 5
// has: %result_glow Location 2
// has: DepthGreater
// has: OpImageSampleDrefImplicitLod
// has: OpImageGather .* ConstOffset
// has: OpDecorate %\d+ NonUniform
// has: InputAttachmentIndex 3
// has: %input_corner PerVertex
// has: OpTypeImage %uint 2D 2 0 0 2 R32ui
struct Input
{
    float4 position : SV_Position;
    [vk::location(0)] centroid float2 uv : UV;
    [vk::location(1)] uint material : MATERIAL;
    [vk::location(2)] nointerpolation float corner : CORNER;
    [vk::location(5)] float late : LATE;
}
struct Output { float4 color : SV_Target0; float glow : SV_Target2; float depth : SV_DepthGreaterEqual; }

Texture2D textures[];
Texture2DArray<float> shadows;
Texture2DMS<float4> resolved;
SamplerCube sky;
SamplerState smooth;
SamplerComparisonState closer;
RWTexture2D<uint> overdraw;
[vk::input_attachment_index(3)] SubpassInput<float4> earlier;

[shader("fragment")] Output shade(Input input)
{
    Texture2D albedo = textures[NonUniformResourceIndex(input.material)];
    uint width, height, layers;
    shadows.GetDimensions(width, height, layers);
    InterlockedAdd(overdraw[uint2(input.position.xy)], 1);
    float4 color = albedo.SampleBias(smooth, input.uv, input.late) + albedo.GatherGreen(smooth, input.uv, int2(1, 0));
    color += sky.SampleGrad(color.xyz, ddx(color.xyz), ddy_fine(color.xyz)) + resolved.Load(int2(width), 1);
    color += earlier.SubpassLoad() * GetAttributeAtVertex(input.corner, 2);
    return { color, shadows.SampleCmp(closer, float3(input.uv, layers), 0.5), input.position.z };
}
