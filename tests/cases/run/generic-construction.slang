// Which constructor or operator is chosen where several could be meant.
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

struct Shifted { int value; }
extension Shifted { __init(int value) { this.value = value + 1; } }
struct Corner { int2 at; int rest; }
extension<each A, each B> Tuple<expand each A, expand each B> { int firstCount() { return countof(A); } }

//TEST_INPUT: ubuffer(count=5, stride=4):out,name=outputs
RWStructuredBuffer<int> outputs;

[numthreads(1, 1, 1)]
void computeMain()
{
    outputs[0] = seedOf<Seven>(); // CHECK: {{^}}7
    outputs[1] = outputs[0] + 2; // CHECK-NEXT: {{^}}9
    Shifted shifted = { 2 };
    outputs[2] = shifted.value; // CHECK-NEXT: {{^}}3
    outputs[3] = ((Corner)outputs[0]).at.y; // CHECK-NEXT: {{^}}7
    outputs[4] = makeTuple(1, 2, 3, 4).firstCount(); // CHECK-NEXT: {{^}}2
}
