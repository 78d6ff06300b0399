// A buffer of atomics is printed as the values that they hold.
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -vk -output-using-type

//TEST_INPUT: ubuffer(data=[0 0], stride=4):out,name=sums
RWStructuredBuffer<Atomic<int>> sums;

[numthreads(8, 1, 1)]
void computeMain(uint lane : SV_GroupIndex)
{
    sums[0].add(lane);
    sums[1].sub(2);
}

// CHECK: type: int32_t
// CHECK-NEXT: {{^}}28{{$}}
// CHECK-NEXT: {{^}}-16{{$}}
