// A custom derivative compiles whether it is right or not.

[BackwardDerivative(softplusBackward)]
float softplus(float x)
{
    return max(x, 0.0) + log(1.0 + exp(-abs(x)));
}

void softplusBackward(inout DifferentialPair<float> x, float seed)
{
    // The slope of softplus is 1 / (1 + exp(-x)).
    x = diffPair(x.p, seed / (1.0 + exp(x.p)));
}

[Differentiable]
float neuron(float weight, float input)
{
    return softplus(weight * input + 0.5);
}

// For each input: the neuron's value, and its slope by that input.
//TEST_INPUT: ubuffer(count=64, stride=8):out,name=curve
RWStructuredBuffer<float2> curve;

[shader("compute")]
[numthreads(64, 1, 1)]
void plot(uint index : SV_DispatchThreadID)
{
    var weight = diffPair(1.0);
    var input = diffPair(index / 8.0 - 4.0);
    bwd_diff(neuron)(weight, input, 1.0);
    curve[index] = float2(neuron(weight.p, input.p), input.d);
}
