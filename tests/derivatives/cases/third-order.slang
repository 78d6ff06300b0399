// x^4 has the derivatives 32, 48 and 48 at 2, through a loop.

//TEST_INPUT:ubuffer(count=4, stride=4):out,name=results
RWStructuredBuffer<float> results;

[Differentiable]
float fourth(float x)
{
    float power = 1.0;
    for (int i = 0; i < 4; i++)
        power *= x;
    return power;
}

[Differentiable] float first(float x) { return fwd_diff(fourth)(diffPair(x, 1.0)).d; }
[Differentiable] float second(float x) { return fwd_diff(first)(diffPair(x, 1.0)).d; }

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    var x = diffPair(2.0);
    bwd_diff(second)(x, 1.0);
    results[0] = first(2.0);
    results[1] = second(2.0);
    results[2] = x.d;
    results[3] = fwd_diff(second)(diffPair(2.0, 1.0)).d;
}

// RESULTS: 32 48 48 48
