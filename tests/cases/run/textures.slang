// The gradient texture's red rises by thirds along x. Filtering is linear within and between levels, and wraps.
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type 
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cuda -output-using-type 

//TEST_INPUT: Texture2D(size=4, content=gradient):name=ramp
Texture2D<float4> ramp;
//TEST_INPUT: Sampler:name=smooth
SamplerState smooth;
//TEST_INPUT: Sampler(filteringMode=point):name=blocky
SamplerState blocky;
//TEST_INPUT: RWTexture2D(size=2, content=zero, arrayLength=2):name=canvas
RWTexture2DArray<int> canvas;
//TEST_INPUT: ubuffer(count=9, stride=4):out,name=outputs
RWStructuredBuffer<int> outputs;

int twelfths(float4 colour) { return int(round(12 * colour.r)); }

[numthreads(1, 1, 1)]
void computeMain()
{
    outputs[0] = twelfths(ramp.Load(int3(2, 0, 0)));
    outputs[1] = twelfths(ramp.SampleLevel(smooth, float2(0.25, 0.5), 0));
    outputs[2] = twelfths(ramp.SampleLevel(blocky, float2(1.3, 0.5), 0));
    outputs[3] = twelfths(ramp.SampleLevel(smooth, float2(0.0, 0.5), 0));
    outputs[4] = twelfths(ramp.SampleLevel(smooth, float2(0.75, 0.5), 0.5));
    uint width, height, levels;
    ramp.GetDimensions(1, width, height, levels);
    outputs[5] = 100 * width + 10 * height + levels;
    canvas[uint3(1, 0, 1)] = 5;
    InterlockedAdd(canvas[uint3(1, 0, 1)], 2);
    outputs[6] = canvas[uint3(1, 0, 1)];
    outputs[7] = canvas[uint3(1, 0, 0)];
    outputs[8] = int(round(dot(ramp.GatherGreen(smooth, float2(0.5)), float4(3000, 300, 30, 3))));
}

// CHECK: type: int32_t
// CHECK-NEXT: {{^}}8{{$}}
// CHECK-NEXT: {{^}}2{{$}}
// CHECK-NEXT: {{^}}4{{$}}
// CHECK-NEXT: {{^}}6{{$}}
// CHECK-NEXT: {{^}}11{{$}}
// CHECK-NEXT: {{^}}223{{$}}
// CHECK-NEXT: {{^}}7{{$}}
// CHECK-NEXT: {{^}}0{{$}}
// CHECK-NEXT: {{^}}2211{{$}}
