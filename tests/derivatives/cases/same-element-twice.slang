// Two reads of one element must add their gradients, even when the indices are equal only at run time: with i = j = 1
// the function is v[1] squared, so at v = (2, 3) it is 9 and its gradient is (0, 6).

[Differentiable]
float product(float[2] v, int i, int j)
{
    return v[i] * v[j];
}

//TEST_INPUT:ubuffer(data=[2.0 3.0 1.0 1.0], stride=4):name=inputs
RWStructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=3, stride=4):out,name=outputs
RWStructuredBuffer<float> outputs;

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    float[2] v = { inputs[0], inputs[1] };
    int i = int(inputs[2]);
    int j = int(inputs[3]);
    var pair = diffPair(v);
    bwd_diff(product)(pair, i, j, 1.0);
    outputs[0] = product(v, i, j);
    outputs[1] = pair.d[0];
    outputs[2] = pair.d[1];
}

// RESULTS: 9 0 6
