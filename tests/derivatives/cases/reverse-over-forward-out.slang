// bwd_diff must pass through a fwd_diff call whose result is an out parameter: the speed of t^3 is 3 t^2, and the
// derivative of its square, 36 t^3, is 288 at t = 2.

//TEST_INPUT:ubuffer(count=1, stride=4):out,name=results
RWStructuredBuffer<float> results;

[Differentiable]
void travel(float t, out float position) { position = t * t * t; }

[Differentiable]
float speedSquared(float t)
{
    DifferentialPair<float> position = diffPair(0.0);
    fwd_diff(travel)(diffPair(t, 1.0), position);
    return position.d * position.d;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID)
{
    var t = diffPair(2.0);
    bwd_diff(speedSquared)(t, 1.0);
    results[0] = t.d;
}

// RESULTS: 288
