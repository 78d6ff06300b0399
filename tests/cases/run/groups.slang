// Each group sums its threads' numbers through shared memory and barriers, and the groups meet in atomics.
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type -compute-dispatch 3,1,1
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cuda -output-using-type -compute-dispatch 3,1,1

//TEST_INPUT: ubuffer(count=7, stride=4):out,name=outputs
RWStructuredBuffer<uint> outputs;

groupshared uint partial[36];
groupshared Atomic<uint> odd;

void reduce(uint lane)
{
    for (uint step = 32; step > 0; step /= 2)
    {
        GroupMemoryBarrierWithGroupSync();
        if (lane < step && lane + step < 36)
            partial[lane] += partial[lane + step];
    }
}

[numthreads(6, 3, 2)]
void computeMain(uint lane : SV_GroupIndex, uint3 group : SV_GroupID, uint3 id : SV_DispatchThreadID)
{
    if (lane == 0)
        odd.store(0);
    partial[lane] = 36 * group.x + lane;
    reduce(lane);
    odd.add(lane % 2);
    InterlockedMax(outputs[3], 100 * id.x + 10 * id.y + id.z);
    InterlockedAdd(outputs[4], 1);
    uint inWave = WaveActiveSum(lane);
    if (WaveIsFirstLane())
        InterlockedAdd(outputs[5], inWave);
    GroupMemoryBarrierWithGroupSync();
    if (lane == 0)
    {
        outputs[group.x] = partial[0];
        InterlockedAdd(outputs[6], odd.load());
    }
}

// CHECK: type: uint32_t
// CHECK-NEXT: {{^}}630{{$}}
// CHECK-NEXT: {{^}}1926{{$}}
// CHECK-NEXT: {{^}}3222{{$}}
// CHECK-NEXT: {{^}}1721{{$}}
// CHECK-NEXT: {{^}}108{{$}}
// CHECK-NEXT: {{^}}1890{{$}}
// CHECK-NEXT: {{^}}54{{$}}
