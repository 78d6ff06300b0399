// Gradient of a tile of pixels by the 32 splats over it. Only the pixels that a splat covers add to its 6 numbers.
import common;

// The first 64 threads' own gradients, then the splats'.
//TEST_INPUT:ubuffer(count=256, stride=4):out,name=outputBuffer
RWStructuredBuffer<float> outputBuffer;

[BackwardDerivative(parameterBackward)]
float parameter(uint splat, uint which)
{
    return noise(splat, which);
}

void parameterBackward(uint splat, uint which, float d)
{
#ifdef BY_HAND
    let sum = WaveActiveSum(d);
    if (WaveIsFirstLane())
        InterlockedAdd(outputBuffer[64 + 6 * splat + which], sum);
#else
    InterlockedAdd(outputBuffer[64 + 6 * splat + which], d);
#endif
}

[Differentiable]
float loss(float2 pixel)
{
    float3 color = float3(0.0);
    float transmittance = 1.0;
    [MaxIters(32)]
    for (uint i = 0; i < 32; i++)
    {
        float2 nearest = detach(pixel) - no_diff float2(noise(i, 0), noise(i, 1));
        if (dot(nearest, nearest) < 0.12)
        {
            float2 offset = pixel - float2(parameter(i, 0), parameter(i, 1));
            float alpha = 0.5 * parameter(i, 2) * exp(-20.0 * dot(offset, offset));
            color += float3(parameter(i, 3), parameter(i, 4), parameter(i, 5)) * alpha * transmittance;
            transmittance *= 1.0 - alpha;
        }
    }
    float3 error = color - float3(0.2, 0.4, 0.6);
    return dot(error, error);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID)
{
    float2 jitter = float2(noise(id.x, 1), noise(id.x, 2));
    var pair = diffPair((float2(float(id.x % 8), float(id.x / 8 % 8)) + jitter) / 8.0);
    bwd_diff(loss)(pair, 1.0);
    if (id.x < 64 || pair.d.x > 1e9)
        outputBuffer[id.x % 64] = pair.d.x + 2.0 * pair.d.y;
}
