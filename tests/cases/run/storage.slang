// Arguments are copied in and out, and properties, subscripts and packs are written back.
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type 
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cuda -output-using-type 

//TEST_INPUT: ubuffer(count=7, stride=4):out,name=outputs
RWStructuredBuffer<int> outputs;

static int counter = 5;

void bump(inout int value)
{
    value += 1;
    outputs[0] = counter;
}

struct Doubled
{
    int2 halves;
    property whole : int2 { get { return 2 * halves; } set { halves = newValue / 2; } }
    __subscript(int index) -> int { ref { return halves[index]; } }
}

void increment(inout int value) { value++; }
void incrementAll<each T>(inout expand each T values) where T == int { expand increment(each values); }
int last(int values[]) { return values[values.getCount() - 1]; }
int twice(functype(int) -> int f, int x) { return f(f(x)); }
int square(int x) { return x * x; }

[numthreads(1, 1, 1)]
void computeMain()
{
    bump(counter);
    outputs[1] = counter;
    Doubled d = { int2(1, 2) };
    d.whole.y += 10;
    d[0] *= 3;
    outputs[2] = 10 * d.halves.x + d.halves.y;
    int a = 1;
    int b = 2;
    incrementAll(a, b, outputs[3]);
    outputs[4] = 10 * a + b;
    int three[3] = { 4, 5, 6 };
    outputs[5] = last(three);
    outputs[6] = twice(square, 3);
}

// CHECK: type: int32_t
// CHECK-NEXT: {{^}}5{{$}}
// CHECK-NEXT: {{^}}6{{$}}
// CHECK-NEXT: {{^}}37{{$}}
// CHECK-NEXT: {{^}}1{{$}}
// CHECK-NEXT: {{^}}23{{$}}
// CHECK-NEXT: {{^}}6{{$}}
// CHECK-NEXT: {{^}}81{{$}}
