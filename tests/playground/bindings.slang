// One of each kind of parameter that the page binds on WebGPU, where each has another layout than on the CPU.
struct Part { float3 place; int count; bool isOn; float2x3 turn; float weights[3]; }

//TEST_INPUT: set gain = 0.5
uniform float gain;
//TEST_INPUT: set part = { { 1.0, 2.0, 3.0 }, -4, 1, { 5.0, 6.0, 7.0, 8.0, 9.0, 10.0 }, [11.0, 12.0, 13.0] }
uniform Part part;
struct Pair { float low; float3 high; }
ConstantBuffer<Pair> constants;
ParameterBlock<Pair> block;
cbuffer Loose { float bias; float2 spread; }
StructuredBuffer<float3> points;
RWStructuredBuffer<Part> parts;
RWByteAddressBuffer raw;
Texture2D<float3> target;
RWTexture2D<int> marks;
groupshared float sums[2];

[shader("compute")]
[numthreads(2, 1, 1)]
void mix(uint index : SV_DispatchThreadID, uniform int shift, uniform RWStructuredBuffer<float> odd)
{
    float total = 0.0;
    for (int round = 0; round < shift; round++)
    {
        sums[index] = points[index].z + round;
        GroupMemoryBarrierWithGroupSync();
        total += sums[1 - index];
        GroupMemoryBarrierWithGroupSync();
    }

    var own = part;
    own.place += gain * points[index] + constants.high * block.low + block.high * constants.low + target[uint2(index, 40)];
    own.count -= shift;
    own.weights[index] = bias + spread.y;
    own.turn[1][index] = total;
    parts[index] = own;
    raw.Store(4 * index, raw.Load(4 * index) + 0x80000000u);
    marks[uint2(index, 1)] = -1 - int(index);
    odd[index] = 1.0 / odd[index];
}
// The end.
