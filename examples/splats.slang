// Fits a sum of coloured Gaussians to a picture. splats.job.json runs it.
import learning;

static const int numbersInSplat = 8;

struct Splat : IDifferentiable
{
    /// In a picture that spans 0 to 1.
    float2 centre;
    /// The logarithms of its sharpness along two axes, and the shear between them.
    float3 shape;
    float3 colour;

    [Differentiable]
    float3 at(no_diff float2 point)
    {
        let offset = point - centre;
        let stretched = exp(shape.xy) * float2(offset.x + shape.z * offset.y, offset.y);
        return colour * exp(-dot(stretched, stretched));
    }
}

/// The factors give every number a like effect, because the optimiser takes steps of one size.
Splat loadSplat(StructuredBuffer<float> numbers, uint index)
{
    let at = index * numbersInSplat;
    return {
        0.1 * float2(numbers[at], numbers[at + 1]),
        float3(numbers[at + 2], numbers[at + 3], numbers[at + 4]),
        0.5 * float3(numbers[at + 5], numbers[at + 6], numbers[at + 7])
    };
}

uint2 sizeOf(Texture2D<float3> picture)
{
    uint2 size;
    picture.GetDimensions(size.x, size.y);
    return size;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void scatter(uint index : SV_DispatchThreadID, uniform RWStructuredBuffer<float> splats)
{
    let part = index % numbersInSplat;
    splats[index] = part < 2 ? 10.0 * random(index) : part < 4 ? 2.0 + random(index) : 0.1 * random(index);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void render(
    uint index : SV_DispatchThreadID,
    uniform StructuredBuffer<float> splats,
    uniform Texture2D<float3> target,
    uniform RWStructuredBuffer<float3> picture,
    uniform RWStructuredBuffer<float> errors)
{
    let size = sizeOf(target);
    let pixel = uint2(index % size.x, index / size.x);
    float3 colour = 0.0;
    for (uint i = 0; i < splats.getCount() / numbersInSplat; i++)
        colour += loadSplat(splats, i).at((float2(pixel) + 0.5) / float2(size));
    let miss = colour - target[pixel];
    picture[index] = colour;
    errors[index] = dot(miss, miss) / 3.0;
}

/// One thread for each splat gathers from every pixel, so no two write the same gradient.
[shader("compute")]
[numthreads(16, 1, 1)]
void differentiate(
    uint index : SV_DispatchThreadID,
    uniform StructuredBuffer<float> splats,
    uniform Texture2D<float3> target,
    uniform StructuredBuffer<float3> picture,
    uniform RWStructuredBuffer<float> gradients)
{
    let size = sizeOf(target);
    var sum = Splat.dzero();
    for (uint y = 0; y < size.y; y++)
        for (uint x = 0; x < size.x; x++)
        {
            var splat = diffPair(loadSplat(splats, index));
            let miss = picture[y * size.x + x] - target[uint2(x, y)];
            bwd_diff(Splat.at)(splat, (float2(x, y) + 0.5) / float2(size), miss);
            sum = Splat.dadd(sum, splat.d);
        }
    let numbers = float[numbersInSplat](
        0.1 * sum.centre.x, 0.1 * sum.centre.y, sum.shape.x, sum.shape.y, sum.shape.z,
        0.5 * sum.colour.r, 0.5 * sum.colour.g, 0.5 * sum.colour.b);
    for (int i = 0; i < numbersInSplat; i++)
        gradients[index * numbersInSplat + i] = numbers[i];
}
