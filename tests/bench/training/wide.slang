// Gradient of a network with two layers of 24 units by its 696 weights.
import common;

// The first 64 threads' own gradients, then the weights'.
//TEST_INPUT:ubuffer(count=760, stride=4):out,name=outputBuffer
RWStructuredBuffer<float> outputBuffer;

static const int width = 24;

[BackwardDerivative(weightBackward)]
float weight(uint index)
{
    return noise(index, 7) - 0.5;
}

void weightBackward(uint index, float d)
{
#ifdef BY_HAND
    let sum = WaveActiveSum(d);
    if (WaveIsFirstLane())
        InterlockedAdd(outputBuffer[64 + index], sum);
#else
    InterlockedAdd(outputBuffer[64 + index], d);
#endif
}

[Differentiable]
float unit(uint first, float[width] x)
{
    float sum = weight(first + width);
    [ForceUnroll]
    for (int i = 0; i < width; i++)
        sum += weight(first + i) * x[i];
    return weight(first + width + 1) * tanh(sum);
}

[Differentiable]
float loss(float2 at)
{
    float[width] hidden;
    [ForceUnroll]
    for (int i = 0; i < width; i++)
        hidden[i] = tanh(weight(3 * i) * at.x + weight(3 * i + 1) * at.y + weight(3 * i + 2));

    float sum = 0.0;
    [MaxIters(width)]
    for (int i = 0; i < width; i++)
        sum += unit(3 * width + i * (width + 2), hidden);
    return sum * sum;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID)
{
    var pair = diffPair(float2(noise(id.x, 1), noise(id.x, 2)));
    bwd_diff(loss)(pair, 1.0);
    if (id.x < 64 || pair.d.x > 1e9)
        outputBuffer[id.x % 64] = pair.d.x + 2.0 * pair.d.y;
}
