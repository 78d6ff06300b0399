// Gradients must flow through the data of an interface value chosen at run time: k = 1 picks Scale, so the function is
// amount * x, which at (3, 2) is 6 with gradient (2, 3).

interface IStep : IDifferentiable
{
    [Differentiable] float apply(float x);
}

struct Scale : IStep
{
    float amount;
    [Differentiable] float apply(float x) { return amount * x; }
}

struct Shift : IStep
{
    float amount;
    [Differentiable] float apply(float x) { return amount + x; }
}

[Differentiable]
IStep pick(float amount, int k)
{
    if (k == 1)
        return Scale(amount);
    return Shift(amount);
}

[Differentiable]
float loss(float amount, float x, int k)
{
    return pick(amount, k).apply(x);
}

//TEST_INPUT:ubuffer(data=[3.0 2.0 1.0], stride=4):name=inputs
RWStructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=3, stride=4):out,name=outputs
RWStructuredBuffer<float> outputs;

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    int k = int(inputs[2]);
    var amount = diffPair(inputs[0]);
    var x = diffPair(inputs[1]);
    bwd_diff(loss)(amount, x, k, 1.0);
    outputs[0] = loss(inputs[0], inputs[1], k);
    outputs[1] = amount.d;
    outputs[2] = x.d;
}

// RESULTS: 6 2 3
