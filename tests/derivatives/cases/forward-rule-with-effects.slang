// A function with only a forward rule and a side effect runs once for each call, in order, in reverse mode too. So does
// one that reads what is overwritten later. The first is 2 x^4 at 1, the second 3 x + 5 x.

//TEST_INPUT:ubuffer(count=4, stride=4):out,name=results
RWStructuredBuffer<float> results;

static int count;
float next() { return float(++count); }

[Differentiable] [ForwardDerivative(noisyForward)]
void noisy(inout float x) { x = x * x * no_diff next(); }

void noisyForward(inout DifferentialPair<float> x)
{
    let factor = next();
    x = diffPair(x.p * x.p * factor, 2.0 * x.p * x.d * factor);
}

[Differentiable]
float twice(float x)
{
    for (int i = 0; i < 2; i++)
        noisy(x);
    return x;
}

[Differentiable] [ForwardDerivative(scaledForward)]
float scaled(float x) { return x * count; }

DifferentialPair<float> scaledForward(DifferentialPair<float> x) { return diffPair(scaled(x.p), x.d * count); }

[Differentiable]
float both(float x)
{
    count = 3;
    let first = scaled(x);
    count = 5;
    return first + scaled(x);
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    var x = diffPair(1.0);
    bwd_diff(twice)(x, 1.0);
    results[0] = x.d;
    results[1] = count;
    bwd_diff(both)(x, 1.0);
    results[2] = x.d;
    results[3] = count;
}

// RESULTS: 8 2 8 5
