// fwd_diff must see a write to one component in the branches that follow it: with both branches taken the function is
// a.y * b.y^2 + b.y^2, so at a.y = 2, b.y = 3 it is 27 and its derivative by b.y is 2 * 3 * (2 + 1) = 18.

[Differentiable]
float scale(float2 a, float2 b, int k)
{
    if (k < 2)
    {
        b.y *= b.y;
        if (k > 0)
            a = a * b;
    }
    return a.y + b.y;
}

//TEST_INPUT:ubuffer(data=[2.0 3.0 1.0], stride=4):name=inputs
RWStructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=3, stride=4):out,name=outputs
RWStructuredBuffer<float> outputs;

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    float2 a = inputs[0];
    float2 b = inputs[1];
    int k = int(inputs[2]);
    let forward = fwd_diff(scale)(diffPair(a), diffPair(b, float2(0.0, 1.0)), k);
    outputs[0] = scale(a, b, k);
    outputs[1] = forward.p;
    outputs[2] = forward.d;
}

// RESULTS: 27 27 18
