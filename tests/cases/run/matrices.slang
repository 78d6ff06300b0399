// A matrix in a buffer lies as its declaration or the options say; in values it is always its rows.
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type -matrix-layout-column-major
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cuda -output-using-type -matrix-layout-column-major

struct Pair
{
    row_major int2x3 byRows;
    int2x3 byDefault;
}

//TEST_INPUT: ubuffer(data=[1 2 3 4 5 6 1 2 3 4 5 6], stride=48):name=pairs
RWStructuredBuffer<Pair> pairs;
//TEST_INPUT: ubuffer(count=6, stride=4):out,name=outputs
RWStructuredBuffer<int> outputs;

[numthreads(1, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID)
{
    outputs[0] = pairs[0].byRows[1][0];
    outputs[1] = pairs[0].byDefault[1][0];
    int3 row = pairs[0].byDefault[id.x + 1];
    outputs[2] = 100 * row.x + 10 * row.y + row.z;
    pairs[0].byDefault[id.x].zx = int2(8, 9);
    int2x3 whole = pairs[0].byDefault;
    outputs[3] = 100 * whole._m00 + 10 * whole._m01 + whole._m02;
    pairs[0].byRows = whole;
    outputs[4] = pairs[0].byRows[0][2];
    outputs[5] = ((int2x2)whole)[1][1];
}

// CHECK: type: int32_t
// CHECK-NEXT: {{^}}4{{$}}
// CHECK-NEXT: {{^}}2{{$}}
// CHECK-NEXT: {{^}}246{{$}}
// CHECK-NEXT: {{^}}938{{$}}
// CHECK-NEXT: {{^}}8{{$}}
// CHECK-NEXT: {{^}}4{{$}}
