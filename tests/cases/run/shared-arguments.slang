// Memory that threads share reaches `inout`, `out` and `this` by address. A thread's own static is still copied.
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cuda -output-using-type
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -vk -output-using-type
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -wgpu -output-using-type

interface ITally
{
    [mutating] void note(uint lane);
}

struct Tally : ITally
{
    int total;
    int each[8];
    [mutating] void add(int amount) { InterlockedAdd(total, amount); }
    [mutating] void note(uint lane)
    {
        each[lane] = lane;
        add(lane);
    }
}

//TEST_INPUT: ubuffer(count=9, stride=4):name=tallies
RWStructuredBuffer<Tally> tallies;
//TEST_INPUT: ubuffer(count=7, stride=4):out,name=outputs
RWStructuredBuffer<int> outputs;

groupshared float cells[8];
groupshared Tally ours;
groupshared int chosen;
static int own;

void noteIn<T : ITally>(inout T tally, uint lane) { tally.note(lane); }

void choose(out int slot, uint lane)
{
    if (lane == 3)
        slot = 33;
}

void sum(inout float values[8], uint lane)
{
    values[lane] = lane + 1;
    for (uint step = 4; step > 0; step /= 2)
    {
        GroupMemoryBarrierWithGroupSync();
        if (lane < step)
            values[lane] += values[lane + step];
    }
}

[Differentiable]
float square(float x, uint lane)
{
    noteIn(tallies[0], lane);
    return x * x;
}

int bump(inout int value)
{
    value++;
    return own;
}

[numthreads(8, 1, 1)]
void computeMain(uint lane : SV_GroupIndex)
{
    if (lane == 0)
        ours.total = 0;
    sum(cells, lane);
    ours.note(lane);
    choose(chosen, lane);
    var x = diffPair(3.0);
    bwd_diff(square)(x, lane, 1);
    AllMemoryBarrierWithGroupSync();
    if (lane != 0)
        return;
    outputs[0] = int(cells[0]);
    outputs[1] = 100 * ours.total + 10 * ours.each[2] + ours.each[5];
    outputs[2] = chosen;
    outputs[3] = 100 * tallies[0].total + 10 * tallies[0].each[2] + tallies[0].each[5];
    outputs[4] = int(x.d);
    outputs[5] = bump(own);
    outputs[6] = own;
}

// CHECK: type: int32_t
// CHECK-NEXT: {{^}}36{{$}}
// CHECK-NEXT: {{^}}2825{{$}}
// CHECK-NEXT: {{^}}33{{$}}
// CHECK-NEXT: {{^}}2825{{$}}
// CHECK-NEXT: {{^}}6{{$}}
// CHECK-NEXT: {{^}}0{{$}}
// CHECK-NEXT: {{^}}1{{$}}
