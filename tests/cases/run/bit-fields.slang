// Bit fields share integers from the lowest bit up, wrap at their width, and keep their sign.
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cuda -output-using-type

struct Packed
{
    int low : 4;
    uint high : 12;
    uint next : 20;
}

//TEST_INPUT: ubuffer(data=[0x123F 5], stride=8):name=items
RWStructuredBuffer<Packed> items;
//TEST_INPUT: ubuffer(count=5, stride=4):out,name=outputs
RWStructuredBuffer<int> outputs;

[numthreads(1, 1, 1)]
void computeMain()
{
    outputs[0] = sizeof(Packed);
    outputs[1] = items[0].low;
    items[0].high += 0xF00;
    outputs[2] = items[0].high;
    outputs[3] = items[0].next;
    Packed made = { -2, 3, 4 };
    outputs[4] = bit_cast<int2>(made).x;
}

// CHECK: type: int32_t
// CHECK-NEXT: {{^}}8{{$}}
// CHECK-NEXT: {{^}}-1{{$}}
// CHECK-NEXT: {{^}}35{{$}}
// CHECK-NEXT: {{^}}5{{$}}
// CHECK-NEXT: {{^}}62{{$}}
