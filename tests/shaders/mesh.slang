// A textured mesh under two lights. Texels without alpha are holes.
struct Light
{
    float3 direction;
    bool isOn;
    float3 color;
}

struct Scene
{
    float ambient;
    float4x4 objectToClip;
    row_major float3x3 objectToWorld;
    Light lights[3];
    Texture2D albedo;
    SamplerState nearest;
}

ParameterBlock<Scene> scene;

interface IShading
{
    float3 shade(float3 normal, Light light);
}

struct Lambert : IShading
{
    float3 albedo;

    float3 shade(float3 normal, Light light) { return albedo * light.color * saturate(dot(normal, light.direction)); }
}

struct Varyings
{
    float4 position : SV_Position;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
}

[shader("vertex")]
Varyings vertexMain(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0)
{
    return { mul(scene.objectToClip, float4(position, 1)), mul(scene.objectToWorld, normal), uv };
}

[shader("fragment")]
float4 fragmentMain(Varyings input) : SV_Target
{
    float4 texel = scene.albedo.Sample(scene.nearest, input.uv);
    clip(texel.a - 0.5);
    IShading shading = Lambert(texel.rgb);
    float3 color = scene.ambient * texel.rgb;
    for (int i = 0; i < 3; i++)
    {
        if (!scene.lights[i].isOn)
            continue;
        color += shading.shade(normalize(input.normal), scene.lights[i]);
    }
    return float4(color, 1);
}
