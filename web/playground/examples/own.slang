[Differentiable]
float f(float x)
{
    return x * x;
}

//TEST_INPUT: ubuffer(count=8, stride=4):out,name=slopes
RWStructuredBuffer<float> slopes;

[shader("compute")]
[numthreads(8, 1, 1)]
void computeMain(uint index : SV_DispatchThreadID)
{
    var x = diffPair(float(index));
    bwd_diff(f)(x, 1.0);
    slopes[index] = x.d;
}
