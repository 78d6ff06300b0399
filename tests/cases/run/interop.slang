// What code written for other compilers relies on: references as results, inline code, late statics, small reals and
// their like.
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type -msvc-style-bitfield-packing
//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cuda -output-using-type -msvc-style-bitfield-packing
//TEST_INPUT:ubuffer(count=16, stride=4):out,name=results
RWStructuredBuffer<int> results;

//TEST_INPUT:ubuffer(data=[1 2 3 255], stride=1):name=weights
ByteAddressBuffer weights;
//TEST_INPUT:Texture2D(size=4, content=one):name=depths
Texture2D<float> depths;
//TEST_INPUT:Sampler(depthCompare):name=nearer
SamplerComparisonState nearer;
//TEST_INPUT:RWTexture2D(size=4, content=zero, sampleCount=four):name=samples
RWTexture2DMS<int> samples;

groupshared int table[4];
Ref<int> slot(int index) { return table[index]; }

float power(float x, float y) { __intrinsic_asm "$P_pow($0, $1)"; }

int firstSeen(int value)
{
    static int first = value * 2;
    return first++;
}

struct Flags
{
    uint high : 4;
    uint rest : 28;
}

[numthreads(1, 1, 1)]
void computeMain()
{
    slot(2) = 5;
    slot(2) += 2;
    results[0] = table[2];                 // CHECK: {{^}}7
    results[1] = int(power(3, 4) + 0.5);   // CHECK-NEXT: 81
    results[2] = firstSeen(10);            // CHECK-NEXT: 20
    results[3] = firstSeen(50);            // CHECK-NEXT: 21

    Flags flags = {};
    flags.high = 1;
    flags.rest = 2;
    results[4] = bit_cast<int>(flags);     // CHECK-NEXT: 268435458

    // Just above halfway between two floats, and exactly halfway once it is a double.
    results[5] = int(16777217.00000000001f); // CHECK-NEXT: 16777218

    results[6] = bit_cast<uint16_t>(BFloat16(1.01171875)); // CHECK-NEXT: 16258
    results[7] = int(float(FloatE4M3(1000.0)));            // CHECK-NEXT: 448
    results[8] = int(float(FloatE4M3(-0.003)) * 512);      // CHECK-NEXT: -2
    results[9] = int(float(FloatE5M2(11.0)));              // CHECK-NEXT: 12
    results[10] = int(float2(vector<BFloat16, 2>(float2(3, 257))).y); // CHECK-NEXT: 256

    let product = coopVecMatMul<int, 2>(CoopVec<int, 2>(10, 100), CoopVecComponentType.SignedInt32, weights, 0,
        CoopVecComponentType.SignedInt8, CoopVecMatrixLayout.ColumnMajor, false, 2);
    results[11] = product[1]; // CHECK-NEXT: -80

    results[12] = int(10 * depths.SampleCmpLevelZero(nearer, float2(0.5), 0.5) +
        depths.SampleCmpLevelZero(nearer, float2(0.5), 1.0)); // CHECK-NEXT: 10
    samples[int2(3, 3), 3] = 6;
    results[13] = 10 * samples[int2(3, 3), 3] + samples[int2(3, 3), 2]; // CHECK-NEXT: 60
}
