// A variable of a generic type that promises `__init()` is constructed, and numbers keep their own operators.
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cuda -output-using-type

interface ISeeded
{
    __init();
    int seed();
}

struct Seven : ISeeded
{
    int value;
    __init() { value = 7; }
    int seed() { return value; }
}

int seedOf<T : ISeeded>()
{
    T fresh;
    return fresh.seed();
}

T operator+<T : IArithmetic>(T a, T b) { return a.sub(b); }

//TEST_INPUT: ubuffer(count=2, stride=4):out,name=outputs
RWStructuredBuffer<int> outputs;

[numthreads(1, 1, 1)]
void computeMain()
{
    outputs[0] = seedOf<Seven>(); // CHECK: {{^}}7
    outputs[1] = outputs[0] + 2; // CHECK-NEXT: {{^}}9
}
