// smoothstep must be differentiable in both modes, as the user guide lists it: between 0 and 1 it is 3x^2 - 2x^3, so at
// 0.25 it is 0.15625 and its derivative is 6x(1 - x) = 1.125.

[Differentiable]
float ease(float x)
{
    return smoothstep(0.0, 1.0, x);
}

//TEST_INPUT:ubuffer(data=[0.25], stride=4):name=inputs
RWStructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=3, stride=4):out,name=outputs
RWStructuredBuffer<float> outputs;

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    var pair = diffPair(inputs[0]);
    bwd_diff(ease)(pair, 1.0);
    outputs[0] = ease(inputs[0]);
    outputs[1] = fwd_diff(ease)(diffPair(inputs[0], 1.0)).d;
    outputs[2] = pair.d;
}

// RESULTS: 0.156250 1.125 1.125
