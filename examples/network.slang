// A small neural network and its training step. network.job.json runs it.
import learning;

static const int hidden = 16;
static const int weightCount = 4 * hidden + 1;

/// Each hidden unit has two input weights, a bias and an output weight. The last weight is the output's bias.
[Differentiable]
float predict(float weights[weightCount], no_diff float2 point)
{
    float sum = weights[weightCount - 1];
    for (int unit = 0; unit < hidden; unit++)
    {
        let at = 4 * unit;
        sum += weights[at + 3] * tanh(weights[at] * point.x + weights[at + 1] * point.y + weights[at + 2]);
    }
    return 1.0 / (1.0 + exp(-sum));
}

[Differentiable]
float squaredError(float weights[weightCount], no_diff float2 point)
{
    let isInRing = length(point) > 0.4 && length(point) < 0.8;
    let miss = predict(weights, point) - float(isInRing);
    return miss * miss;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void initialize(uint index : SV_DispatchThreadID, uniform RWStructuredBuffer<float> weights)
{
    weights[index] = 4.0 * random(index) - 2.0;
}

/// Each thread draws a new point, and writes that point's row of gradients.
[shader("compute")]
[numthreads(32, 1, 1)]
void train(
    uint sample : SV_DispatchThreadID,
    uniform StructuredBuffer<float> weights,
    uniform StructuredBuffer<uint> round,
    uniform RWStructuredBuffer<float> gradients,
    uniform RWStructuredBuffer<float> errors)
{
    let seed = 2 * (round[0] * errors.getCount() + sample);
    let point = 2.0 * float2(random(seed), random(seed + 1)) - 1.0;
    float own[weightCount];
    for (int i = 0; i < weightCount; i++)
        own[i] = weights[i];
    var pair = diffPair(own);
    bwd_diff(squaredError)(pair, point, 1.0);
    errors[sample] = squaredError(own, point);
    for (int i = 0; i < weightCount; i++)
        gradients[sample * weightCount + i] = pair.d[i];
}
