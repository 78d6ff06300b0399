// The kernels that the three example jobs share: an optimiser, and a record of the loss.
module learning;

/// From 0 to 1, and the same on every device.
public float random(uint seed)
{
    uint bits = seed * 0x9E3779B9u + 0x7F4A7C15u;
    bits = (bits ^ (bits >> 16)) * 0x85EBCA6Bu;
    bits = (bits ^ (bits >> 13)) * 0xC2B2AE35u;
    return float(bits >> 8) / float(1 << 24);
}

/// One step of Adam for each parameter. `gradients` has a row for each sample, and the rows are summed.
[shader("compute")]
[numthreads(64, 1, 1)]
public void adam(
    uint index : SV_DispatchThreadID,
    uniform StructuredBuffer<float> gradients,
    uniform StructuredBuffer<uint> round,
    uniform RWStructuredBuffer<float> parameters,
    uniform RWStructuredBuffer<float> mean,
    uniform RWStructuredBuffer<float> variance,
    uniform float rate)
{
    float gradient = 0.0;
    for (uint at = index; at < gradients.getCount(); at += parameters.getCount())
        gradient += gradients[at];
    mean[index] = lerp(gradient, mean[index], 0.9);
    variance[index] = lerp(gradient * gradient, variance[index], 0.99);
    let correction = sqrt(1.0 - pow(0.99, float(round[0]))) / (1.0 - pow(0.9, float(round[0])));
    parameters[index] -= rate * correction * mean[index] / (sqrt(variance[index]) + 1e-8);
}

/// Counts a round, and keeps the mean error of the first of `every` rounds.
[shader("compute")]
[numthreads(1, 1, 1)]
public void record(
    uniform StructuredBuffer<float> errors,
    uniform RWStructuredBuffer<uint> round,
    uniform RWStructuredBuffer<float> loss,
    uniform uint every)
{
    if (round[0] % every == 0)
    {
        float sum = 0.0;
        for (uint i = 0; i < errors.getCount(); i++)
            sum += errors[i];
        loss[round[0] / every] = sum / errors.getCount();
    }
    round[0]++;
}
