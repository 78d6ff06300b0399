// With only a forward rule, reverse mode must follow that rule and not the body: 7 for the result and 2 for the out
// parameter, which is weighted by 10.

//TEST_INPUT:ubuffer(count=2, stride=4):out,name=results
RWStructuredBuffer<float> results;

[Differentiable] [ForwardDerivative(bentForward)]
float bent(float x, out float y) { y = x; return x * x; }

DifferentialPair<float> bentForward(DifferentialPair<float> x, out DifferentialPair<float> y)
{
    y = diffPair(x.p, 2.0 * x.d);
    return diffPair(x.p * x.p, 7.0 * x.d);
}

[Differentiable]
float loss(float x)
{
    float y;
    let result = bent(x, y);
    return result + 10.0 * y;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    var x = diffPair(3.0);
    bwd_diff(loss)(x, 1.0);
    results[0] = x.d;
    results[1] = fwd_diff(loss)(diffPair(3.0, 1.0)).d;
}

// RESULTS: 27 27
