// Interface values keep their conformance's id and a packed payload in buffers, and dispatch on it.
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type 
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cuda -output-using-type 

[anyValueSize(16)]
interface IShape
{
    static int sides();
    int area();
    [mutating] void grow();
}

struct Square : IShape
{
    int side;
    static int sides() { return 4; }
    int area() { return side * side; }
    [mutating] void grow() { side++; }
}

struct Triangle : IShape
{
    int16_t base;
    uint8_t height;
    static int sides() { return 3; }
    int area() { return base * height / 2; }
    [mutating] void grow() { height *= 2; }
}

struct Stack<int N> : IShape
{
    int layers[N];
    static int sides() { return N; }
    int area() { return layers[N - 1]; }
    [mutating] void grow() {}
}

//TEST_INPUT: type_conformance Square:IShape = 7
//TEST_INPUT: type_conformance Triangle:IShape = 2
//TEST_INPUT: set shapes = ubuffer(data=[0 0 7 0 5 0 0 0  0 0 2 0 0x30006 0 0 0], stride=32)
RWStructuredBuffer<IShape> shapes;
//TEST_INPUT: set given = new Square{ 9 }
uniform IShape given;
//TEST_INPUT: set outputs = out ubuffer(count=8, stride=4)
RWStructuredBuffer<int> outputs;

int sidesOf(IShape shape) { return shape.sides(); }

[numthreads(1, 1, 1)]
void computeMain()
{
    outputs[0] = shapes[0].area();
    shapes[1].grow();
    outputs[1] = shapes[1].area();
    outputs[2] = sidesOf(shapes[1]);
    outputs[3] = given.area();
    outputs[4] = createDynamicObject<IShape>(7, 3).area();
    Stack<2> stack = { { 11, 12 } };
    shapes[0] = stack;
    outputs[5] = shapes[0].area();
    outputs[6] = int(shapes[0] is Square) + 10 * int(shapes[1] is Triangle);
    outputs[7] = (shapes[1] as Triangle).value.height;
}

// CHECK: type: int32_t
// CHECK-NEXT: {{^}}25{{$}}
// CHECK-NEXT: {{^}}18{{$}}
// CHECK-NEXT: {{^}}3{{$}}
// CHECK-NEXT: {{^}}81{{$}}
// CHECK-NEXT: {{^}}9{{$}}
// CHECK-NEXT: {{^}}12{{$}}
// CHECK-NEXT: {{^}}10{{$}}
// CHECK-NEXT: {{^}}6{{$}}
