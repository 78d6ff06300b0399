// Derivatives must pass through an associated type whose conformance is chosen at run time: k = 1 picks Cube, so the
// function is x^3, which at 2 is 8 with derivative 12.

interface IPower
{
    associatedtype State : IDifferentiable;
    [Differentiable] State begin(float x);
    [Differentiable] float finish(State state);
}

struct Square : IPower
{
    typealias State = float;
    [Differentiable] float begin(float x) { return x; }
    [Differentiable] float finish(float state) { return state * state; }
}

struct Cube : IPower
{
    typealias State = float2;
    [Differentiable] float2 begin(float x) { return float2(x, x * x); }
    [Differentiable] float finish(float2 state) { return state.x * state.y; }
}

IPower pick(int k)
{
    if (k == 1)
        return Cube();
    return Square();
}

[Differentiable]
float loss(float x, int k)
{
    let power = pick(k);
    return power.finish(power.begin(x));
}

//TEST_INPUT:ubuffer(data=[2.0 1.0], stride=4):name=inputs
RWStructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=3, stride=4):out,name=outputs
RWStructuredBuffer<float> outputs;

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    int k = int(inputs[1]);
    var pair = diffPair(inputs[0]);
    bwd_diff(loss)(pair, k, 1.0);
    outputs[0] = loss(inputs[0], k);
    outputs[1] = fwd_diff(loss)(diffPair(inputs[0], 1.0), k).d;
    outputs[2] = pair.d;
}

// RESULTS: 8 12 12
