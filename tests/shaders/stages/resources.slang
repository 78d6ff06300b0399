// Resources in structs, in variables, behind interfaces and chosen at run time.
// has: %chosen Binding 1
// has: %other Binding 2
// lacks: %idle
// has: %heap DescriptorSet 1
// has: OpIAddCarry
// has: %count SpecId 4
// has: OpSpecConstantOp %int IMul
// has: OpExecutionModeId .* LocalSizeId
// has: OpBitReverse
interface ISource { float read(uint at); }
struct Stored : ISource { StructuredBuffer<float> values; float read(uint at) { return values[at]; } }
struct Constant : ISource { float value; float read(uint at) { return value; } }
struct Node { Node* next; float weight; }

uniform Node* list;
StructuredBuffer<float> chosen, other, idle;
uniform Texture2D<float>.Handle bindless;
RWStructuredBuffer<float> results;
[vk::constant_id(4)] const int count = 8;
groupshared float scratch[2 * count];

[shader("compute")] [numthreads(count, 1, 1)] void gather(uint i : SV_GroupIndex)
{
    ISource source = Constant(1);
    if (i > 2)
        source = Stored(i > 4 ? chosen : other);
    scratch[i] = source.read(i) + bindless[uint2(i)];
    GroupMemoryBarrierWithGroupSync();
    uint turned = spirv_asm { result:$$uint = OpBitReverse $i };
    for (Node* node = list; node != nullptr; node = node.next)
        results[i] += node.weight * scratch[turned % count];
}
