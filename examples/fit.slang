// Finds the drag on a thrown ball from where it landed, by gradient descent through the simulation.
//
//   patois check examples/fit.slang
//   patois checkpoints examples/fit.slang
//   patois run examples/fit.slang

static const int steps = 32;

/// How far the ball has flown after two seconds.
[Differentiable]
float reach(float drag)
{
    let dt = 2.0 / steps;
    var velocity = float2(8.0, 10.0);
    float distance = 0.0;
    for (int i = 0; i < steps; i++)
    {
        velocity -= dt * (drag * length(velocity) * velocity + float2(0.0, 9.81));
        distance += dt * velocity.x;
    }
    return distance;
}

[Differentiable]
float loss(float drag, no_diff float observed)
{
    let miss = reach(drag) - observed;
    return miss * miss;
}

// The drag found, and the reach that it gives.
//TEST_INPUT: ubuffer(data=[0 0], stride=4):out,name=result
RWStructuredBuffer<float> result;

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    float drag = 0.0;
    for (int round = 0; round < 200; round++)
    {
        var pair = diffPair(drag);
        bwd_diff(loss)(pair, 12.0, 1.0);
        drag -= 0.00002 * pair.d;
    }
    result[0] = drag;
    result[1] = reach(drag);
}
