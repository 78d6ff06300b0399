// Gradient through a chain of twelve filters, whose types each thread picks at run time.
import common;

//TEST_INPUT:ubuffer(count=64, stride=4):out,name=outputBuffer
RWStructuredBuffer<float> outputBuffer;

interface IFilter
{
    [Differentiable]
    float3 apply(float3 color);
}

struct Gain : IFilter
{
    float3 gain;
    [Differentiable]
    float3 apply(float3 color) { return color * gain + 0.05; }
}

struct Tone : IFilter
{
    float white;
    [Differentiable]
    float3 apply(float3 color) { return color * (1.0 + color / white) / (1.0 + color); }
}

struct Fade : IFilter
{
    float amount;
    [Differentiable]
    float3 apply(float3 color) { return lerp(color, float3(dot(color, float3(0.2, 0.7, 0.1))), amount); }
}

struct Glow : IFilter
{
    float radius;
    [Differentiable]
    float3 apply(float3 color) { return color + 0.2 * exp(-length(color) * radius); }
}

IFilter pickFilter(uint thread, uint stage)
{
    float value = noise(thread, 40 + stage);
    switch (uint(noise(thread / 8, stage) * 4.0))
    {
    case 0: return Gain(float3(1.0, 0.9, 1.1) + value);
    case 1: return Tone(1.0 + value);
    case 2: return Fade(0.5 * value);
    default: return Glow(1.0 + value);
    }
}

[Differentiable]
float loss(float3 color, uint thread)
{
    [MaxIters(12)]
    for (uint stage = 0; stage < 12; stage++)
        color = pickFilter(thread, stage).apply(color);
    return dot(color, color);
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID)
{
    var pair = diffPair(float3(noise(id.x, 20), noise(id.x, 21), noise(id.x, 22)));
#ifdef PRIMAL
    outputBuffer[id.x] = loss(pair.p, id.x);
    return;
#endif
    bwd_diff(loss)(pair, id.x, 1.0);
    outputBuffer[id.x] = dot(pair.d, float3(1.0, 2.0, 3.0));
}
