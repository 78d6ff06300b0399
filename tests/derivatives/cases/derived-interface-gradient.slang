// A gradient must pass through a value of a derived interface chosen at run time, for its own method and an
// inherited one: at u = 2, 3u^2 + u has slope 13 and 5u + u^3 has slope 17.

//TEST_INPUT:ubuffer(count=2, stride=4):out,name=results
RWStructuredBuffer<float> results;

interface IReflects : IDifferentiable
{
    [Differentiable]
    float reflected(float u);
}

interface IGlows : IReflects
{
    [Differentiable]
    float emitted(float u);
}

struct Ember : IGlows
{
    float gain;
    [Differentiable] float reflected(float u) { return gain * u * u; }
    [Differentiable] float emitted(float u) { return u; }
}

struct Neon : IGlows
{
    float gain;
    [Differentiable] float reflected(float u) { return gain * u; }
    [Differentiable] float emitted(float u) { return u * u * u; }
}

[Differentiable]
float radiance(IGlows surface, float u) { return surface.reflected(u) + surface.emitted(u); }

[Differentiable]
float shade(uint kind, float u)
{
    IGlows surface;
    if (kind == 0)
        surface = Ember(3.0);
    else
        surface = Neon(5.0);
    return radiance(surface, u);
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID)
{
    for (uint kind = 0; kind < 2; kind++)
    {
        var u = diffPair(2.0);
        bwd_diff(shade)(kind + id.x, u, 1.0);
        results[kind] = u.d;
    }
}

// RESULTS: 13 17
