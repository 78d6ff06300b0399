// Long arrays of constants: read in place, copied before a change, passed on, and of every kind of element.
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cuda -output-using-type

struct Entry
{
    bool isOn;
    half weight;
    int8_t small;
    double wide;
    float3 color;
    float2x3 turn;
    int pair[2];
}

#define TWENTY { 0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121, 144, 169, 196, 225, 256, 289, 324, -361 }
static const int squares[20] = TWENTY;
static int changed[20] = TWENTY;
static const Entry entries[3] = {
    { false, 0.5h, -1, 1.0, float3(7), float2x3(0), { 1, 2 } },
    { true, -1.5h, -3, 1e10l, float3(1, 2, 3), float2x3(11, 12, 13, 21, 22, 23), { 3, 4 } },
    {},
};
static const int grid[2][20] = { {}, TWENTY };

//TEST_INPUT: ubuffer(data=[1 19], stride=4):name=at
RWStructuredBuffer<int> at;
//TEST_INPUT: ubuffer(count=14, stride=4):out,name=outputs
RWStructuredBuffer<int> outputs;

int sum(int values[20], int count)
{
    values[count - 1] = 0;
    int total = 0;
    for (int i = 0; i < 20; i++)
        total += values[i];
    return total;
}

[numthreads(1, 1, 1)]
void computeMain()
{
    const int local[20] = TWENTY;
    int copy[20] = TWENTY;
    copy[at[0]] = 50;
    changed[at[0]] = 60;
    outputs[0] = squares[at[1]] + local[at[0]];
    outputs[1] = copy[at[0]] + copy[at[1]];
    outputs[2] = changed[at[0]] + changed[at[1]];
    outputs[3] = sum(squares, at[1] + 1) + squares[at[1]];
    Entry entry = entries[at[0]];
    outputs[4] = int(entry.isOn) + int(entries[at[0] - 1].isOn);
    outputs[5] = int(entry.weight * 2);
    outputs[6] = entry.small;
    outputs[7] = int(entry.wide / 1e4l);
    outputs[8] = int(entry.color.z + entries[at[0] - 1].color.y);
    outputs[9] = int(entry.turn[1][0]);
    outputs[10] = int(entries[at[0]].turn[at[0] - 1][at[0] + 1]);
    outputs[11] = entries[at[0]].pair[at[0]];
    outputs[12] = entries[at[0] + 1].pair[at[0]] + grid[at[0] - 1][at[1]];
    outputs[13] = grid[at[0]][at[1] - 1];
}

// CHECK: type: int32_t
// CHECK-NEXT: {{^}}-360{{$}}
// CHECK-NEXT: {{^}}-311{{$}}
// CHECK-NEXT: {{^}}-301{{$}}
// CHECK-NEXT: {{^}}1748{{$}}
// CHECK-NEXT: {{^}}1{{$}}
// CHECK-NEXT: {{^}}-3{{$}}
// CHECK-NEXT: {{^}}-3{{$}}
// CHECK-NEXT: {{^}}1000000{{$}}
// CHECK-NEXT: {{^}}10{{$}}
// CHECK-NEXT: {{^}}21{{$}}
// CHECK-NEXT: {{^}}13{{$}}
// CHECK-NEXT: {{^}}4{{$}}
// CHECK-NEXT: {{^}}0{{$}}
// CHECK-NEXT: {{^}}324{{$}}
