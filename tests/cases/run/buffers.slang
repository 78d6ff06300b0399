// Every kind of buffer, in a parameter block too.
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type 
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cuda -output-using-type 

struct Scene
{
    int gain;
    ByteAddressBuffer bytes;
    StructuredBuffer<int>.Handle handle;
}

//TEST_INPUT: set scene = new Scene{ 3, ubuffer(data=[0x04030201 2.5], stride=4), ubuffer(data=[8 9], stride=4) }
ParameterBlock<Scene> scene;
//TEST_INPUT: cbuffer(data=[5 6]):name=Settings
cbuffer Settings { int first; int second; }
//TEST_INPUT: ubuffer(data=[10 20 30], stride=4, counter=2):name=queue
ConsumeStructuredBuffer<int> queue;
//TEST_INPUT: ubuffer(data=[40 50], stride=4):name=numbers
uniform int* numbers;
//TEST_INPUT: ubuffer(data=[60 70], stride=4, format=R32Sint):name=texels
RWBuffer<int> texels;
//TEST_INPUT: ubuffer(count=8, stride=4):out,name=outputs
AppendStructuredBuffer<int> outputs;

[numthreads(1, 1, 1)]
void computeMain()
{
    outputs.Append(scene.gain * second);
    outputs.Append(scene.bytes.Load<uint8_t>(2));
    outputs.Append(int(2 * scene.bytes.Load<float>(4)));
    outputs.Append(scene.handle[1]);
    outputs.Append(queue.Consume());
    outputs.Append(queue.Consume());
    outputs.Append(*(numbers + 1) + numbers[0]);
    texels[0] += 1;
    outputs.Append(texels[0] + texels.Load(1));
}

// CHECK: type: int32_t
// CHECK-NEXT: {{^}}18{{$}}
// CHECK-NEXT: {{^}}3{{$}}
// CHECK-NEXT: {{^}}5{{$}}
// CHECK-NEXT: {{^}}9{{$}}
// CHECK-NEXT: {{^}}20{{$}}
// CHECK-NEXT: {{^}}10{{$}}
// CHECK-NEXT: {{^}}90{{$}}
// CHECK-NEXT: {{^}}131{{$}}
