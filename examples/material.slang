// Inverse rendering: the parameters of a material, from the light that it reflects. material.job.json runs it.
import learning;

struct Material : IDifferentiable
{
    float3 colour;
    float roughness;
    float shine;
}

/// The directions point away from a surface whose normal is z.
struct Measurement
{
    float3 light;
    float3 view;
    float3 reflected;
}

/// A diffuse term, and a highlight with the GGX distribution.
[Differentiable]
float3 shade(Material material, no_diff float3 light, no_diff float3 view)
{
    let width = material.roughness * material.roughness;
    let aligned = normalize(light + view).z;
    let spread = aligned * aligned * (width - 1.0) + 1.0;
    return light.z * (material.colour + material.shine * width / (4.0 * spread * spread));
}

[Differentiable]
float squaredError(Material material, Measurement measurement)
{
    let miss = shade(material, measurement.light, measurement.view) - measurement.reflected;
    return dot(miss, miss);
}

Material loadMaterial(StructuredBuffer<float> numbers)
{
    return { float3(numbers[0], numbers[1], numbers[2]), numbers[3], numbers[4] };
}

float3 randomDirection(uint seed)
{
    return normalize(float3(2.0 * random(2 * seed) - 1.0, 2.0 * random(2 * seed + 1) - 1.0, 0.7));
}

[shader("compute")]
[numthreads(64, 1, 1)]
void measure(
    uint index : SV_DispatchThreadID,
    uniform StructuredBuffer<float> numbers,
    uniform RWStructuredBuffer<Measurement> measurements)
{
    let light = randomDirection(2 * index);
    let view = randomDirection(2 * index + 1);
    measurements[index] = { light, view, shade(loadMaterial(numbers), light, view) };
}

[shader("compute")]
[numthreads(64, 1, 1)]
void compare(
    uint index : SV_DispatchThreadID,
    uniform StructuredBuffer<float> numbers,
    uniform StructuredBuffer<Measurement> measurements,
    uniform RWStructuredBuffer<float> gradients,
    uniform RWStructuredBuffer<float> errors)
{
    var material = diffPair(loadMaterial(numbers));
    bwd_diff(squaredError)(material, measurements[index], 1.0);
    errors[index] = squaredError(material.p, measurements[index]);
    for (int channel = 0; channel < 3; channel++)
        gradients[5 * index + channel] = material.d.colour[channel];
    gradients[5 * index + 3] = material.d.roughness;
    gradients[5 * index + 4] = material.d.shine;
}
