// Gradient of bilinear lookups in a grid: a custom derivative scatters it with atomic additions, in fixed point.
import common;

// The first 64 threads' own gradients, then the grid's.
//TEST_INPUT:ubuffer(count=16448, stride=4):out,name=outputBuffer
RWStructuredBuffer<float> outputBuffer;

[BackwardDerivative(cellBackward)]
float cell(uint index)
{
    return noise(index, 0);
}

void cellBackward(uint index, float d)
{
    InterlockedAdd(*(int*)&outputBuffer[64 + index], int(abs(d) * 16.0));
}

[Differentiable]
float lookUp(float2 at)
{
    uint2 corner = uint2(at);
    uint index = corner.y * 128 + corner.x;
    float2 part = at - float2(corner);
    return lerp(lerp(cell(index), cell(index + 1), part.x), lerp(cell(index + 128), cell(index + 129), part.x), part.y);
}

[Differentiable]
float loss(float2 at)
{
    float sum = 0.0;
    [MaxIters(4)]
    for (int octave = 0; octave < 4; octave++)
        sum += tanh(lookUp(63.0 + 62.0 * sin(at * float(1 << octave))));
    return sum * sum;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID)
{
    var pair = diffPair(float2(noise(id.x, 1), noise(id.x, 2)));
#ifdef PRIMAL
    outputBuffer[id.x] = loss(pair.p);
    return;
#endif
    bwd_diff(loss)(pair, 1.0);
    if (id.x < 64 || pair.d.x > 1e9)
        outputBuffer[id.x % 64] = pair.d.x + 2.0 * pair.d.y;
}
