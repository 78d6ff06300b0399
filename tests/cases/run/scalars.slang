// Every scalar width wraps, rounds and divides in one way on all devices.
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type 
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cuda -output-using-type 

//TEST_INPUT: ubuffer(data=[200 0 16 -2147483648 -1], stride=4):name=inputs
StructuredBuffer<int> inputs;
//TEST_INPUT: ubuffer(count=12, stride=8):out,name=outputs
RWStructuredBuffer<int64_t> outputs;

[numthreads(1, 1, 1)]
void computeMain()
{
    int n = inputs[0];
    outputs[0] = uint8_t(uint8_t(n) + uint8_t(100));
    outputs[1] = int8_t(n);
    outputs[2] = uint16_t(uint16_t(7) << inputs[2]);
    outputs[3] = int64_t(n) << 40;
    outputs[4] = n / inputs[1];
    outputs[5] = inputs[3] / inputs[4];
    outputs[6] = -n % 7;
    outputs[7] = int(half(2048 + n) + half(1));
    outputs[8] = int64_t(double(16777216 + n) + 1.0l);
    outputs[9] = int(float(n) * 1e30);
    outputs[10] = 1u << (inputs[2] + 17);
    outputs[11] = sizeof(-2147483648) + int(-9223372036854775808 < 0);
}

// CHECK: type: int64_t
// CHECK-NEXT: {{^}}44{{$}}
// CHECK-NEXT: {{^}}-56{{$}}
// CHECK-NEXT: {{^}}0{{$}}
// CHECK-NEXT: {{^}}219902325555200{{$}}
// CHECK-NEXT: {{^}}-1{{$}}
// CHECK-NEXT: {{^}}-2147483648{{$}}
// CHECK-NEXT: {{^}}-4{{$}}
// CHECK-NEXT: {{^}}2248{{$}}
// CHECK-NEXT: {{^}}16777417{{$}}
// CHECK-NEXT: {{^}}2147483647{{$}}
// CHECK-NEXT: {{^}}2{{$}}
// CHECK-NEXT: {{^}}5{{$}}
