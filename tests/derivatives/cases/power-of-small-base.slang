// pow must keep its value and its derivative for a small positive base: (2.5e-7)^0.5 is 0.0005, and the slope there,
// 0.5 / 0.0005, is 1000 in both modes.

//TEST_INPUT:ubuffer(count=4, stride=4):out,name=results
RWStructuredBuffer<float> results;

[Differentiable]
float encode(float light) { return pow(light, 0.5); }

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID)
{
    let forward = fwd_diff(encode)(diffPair(2.5e-7, 1.0));
    var light = diffPair(2.5e-7);
    bwd_diff(encode)(light, 1.0);
    results[0] = encode(2.5e-7);
    results[1] = forward.p;
    results[2] = forward.d;
    results[3] = light.d;
}

// RESULTS: 0.000500 0.000500 1000 1000
