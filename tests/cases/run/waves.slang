// Lanes that part ways meet again where their paths do. Each wave counts its own lanes, so no width changes the totals.
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cuda -output-using-type

//TEST_INPUT: ubuffer(count=2, stride=4):name=halves
RWStructuredBuffer<half> halves;
//TEST_INPUT: ubuffer(count=5, stride=4):out,name=outputs
RWStructuredBuffer<uint> outputs;

void count(uint slot)
{
    uint lanes = WaveActiveCountBits(true);
    if (WaveIsFirstLane())
        InterlockedAdd(outputs[slot], lanes);
}

void wander(uint id)
{
    for (uint i = 0;; i++)
    {
        if (i == id % 3)
        {
            if (id % 2 == 0)
                return;
            break;
        }
        count(0);
    }
    count(1);
}

[numthreads(42, 1, 1)]
void computeMain(uint id : SV_DispatchThreadID)
{
    uint before = WaveGetActiveMask();
    wander(id);
    InterlockedAdd(outputs[2], uint(WaveGetActiveMask() == before));
    InterlockedAdd(halves[id % 2], half(0.5 + id % 2));
    AllMemoryBarrierWithGroupSync();
    if (id < 2)
        outputs[3 + id] = uint(2 * halves[id]);
}

// CHECK: type: uint32_t
// CHECK-NEXT: {{^}}42{{$}}
// CHECK-NEXT: {{^}}21{{$}}
// CHECK-NEXT: {{^}}42{{$}}
// CHECK-NEXT: {{^}}21{{$}}
// CHECK-NEXT: {{^}}63{{$}}
