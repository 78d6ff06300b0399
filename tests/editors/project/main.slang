import curves;

//TEST:COMPARE_COMPUTE(filecheck-buffer=CHECK): -cpu -output-using-type
// CHECK: 2304.0
//TEST_INPUT: ubuffer(data=[0], stride=4):out,name=slope
RWStructuredBuffer<float> slope;
uniform bool spins;

[Differentiable]
float raise(float x) // <img src="x"> stays text
{
    for (int i = 0; i < ROUNDS; i++)
        x = cubed(x);
    return x;
}

[numthreads(1, 1, 1)]
void computeMain()
{
    while (spins)
        slope[0] += 1;
    var x = diffPair(2.0);
    bwd_diff(raise)(x, 1.0);
    slope[0] = x.d;
}
