// The factors 2, 3 and 4 are read from a buffer that the loop then overwrites, even under [PreferRecompute]: the
// gradient is 24, and the side effect happens once for each iteration.

//TEST_INPUT:ubuffer(count=2, stride=4):out,name=results
RWStructuredBuffer<float> results;

[Differentiable] [PreferRecompute]
float scaled(float x)
{
    let factor = results[1];
    results[1] = factor + 1.0;
    return x * factor;
}

[Differentiable]
float chain(float x)
{
    for (int i = 0; i < 3; i++)
        x = scaled(x);
    return x;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    results[1] = 2.0;
    var x = diffPair(1.0);
    bwd_diff(chain)(x, 1.0);
    results[0] = x.d;
}

// RESULTS: 24 5
