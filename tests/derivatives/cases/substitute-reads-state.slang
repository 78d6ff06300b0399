// Only the substitute reads the variable, and its caller is to be run again in the reverse sweep: 3 x + 5 x.

//TEST_INPUT:ubuffer(count=1, stride=4):out,name=results
RWStructuredBuffer<float> results;

static float gain;

[PrimalSubstitute(slowScale)]
float scale(float x) { return x; }

[Differentiable]
float slowScale(float x) { return x * gain; }

[Differentiable] [PreferRecompute]
float layer(float x) { return scale(x); }

[Differentiable]
float loss(float x)
{
    gain = 3.0;
    let first = layer(x);
    gain = 5.0;
    return first + layer(x);
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    var x = diffPair(1.0);
    bwd_diff(loss)(x, 1.0);
    results[0] = x.d;
}

// RESULTS: 8
