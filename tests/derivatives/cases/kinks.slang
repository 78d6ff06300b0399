// The documented choices where a built-in has no derivative, in both modes.

//TEST_INPUT:ubuffer(count=16, stride=4):out,name=results
RWStructuredBuffer<float> results;

[Differentiable]
float at(float x, int which)
{
    switch (which)
    {
    case 0: return abs(x);
    case 1: return length(float2(x, x));
    case 2: return max(x, 0.0);
    case 3: return saturate(x);
    case 4: return frac(x) + floor(x);
    case 5: return pow(x, 2.0) + pow(0.0, x + 1.0);
    case 6: return atan2(x, x);
    default: return pow(x, 1.0);
    }
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    for (int which = 0; which < 8; which++)
    {
        var x = diffPair(0.0);
        bwd_diff(at)(x, which, 1.0);
        results[2 * which] = x.d;
        results[2 * which + 1] = fwd_diff(at)(diffPair(0.0, 1.0), which).d;
    }
}

// RESULTS: 0 0 0 0 0.5 0.5 1 1 1 1 0 0 0 0 1 1
