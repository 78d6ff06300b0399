// Gradient of a curve's fit to each thread's samples, summed over the group through groupshared memory.
import common;

//TEST_INPUT:ubuffer(count=64, stride=4):out,name=outputBuffer
RWStructuredBuffer<float> outputBuffer;

groupshared float4 partial[64];

[Differentiable]
float loss(float4 curve, uint thread)
{
    float sum = 0.0;
    [MaxIters(12)]
    for (uint i = 0; i < 12; i++)
    {
        float x = no_diff noise(thread, i);
        float error = curve.x * exp(-curve.y * x) + curve.z / (1.0 + curve.w * x * x) - x;
        sum += sqrt(error * error + 0.01);
    }
    return sum;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID, uint local : SV_GroupIndex)
{
    var pair = diffPair(float4(noise(group.x, 20), noise(group.x, 21), 0.3, 1.0 + noise(group.x, 22)));
#ifdef PRIMAL
    outputBuffer[id.x] = loss(pair.p, id.x);
    return;
#endif
    bwd_diff(loss)(pair, id.x, 1.0);
    partial[local] = pair.d;
    for (uint step = 32; step > 0; step /= 2)
    {
        GroupMemoryBarrierWithGroupSync();
        if (local < step)
            partial[local] += partial[local + step];
    }
    GroupMemoryBarrierWithGroupSync();
    outputBuffer[id.x] = dot(pair.d - partial[0] / 64.0, float4(1.0, 2.0, 3.0, 4.0));
}
