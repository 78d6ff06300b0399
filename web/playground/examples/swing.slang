// The backward derivative of a loop stores what each iteration overwrote.

/// A state is an angle and its speed.
[Differentiable]
[PreferCheckpoint]
float2 advance(float2 state, float damping)
{
    for (int part = 0; part < 4; part++)
    {
        state.y -= 0.01 * (9.81 * sin(state.x) + damping * state.y);
        state.x += 0.01 * state.y;
    }
    return state;
}

/// The angle of a pendulum, two seconds after it is let go.
[Differentiable]
float finalAngle(float start, float damping)
{
    var state = float2(start, 0.0);
    for (int step = 0; step < 50; step++)
        state = advance(state, damping);
    return state.x;
}

// For each starting angle: the final one, and its slope by the damping.
//TEST_INPUT: ubuffer(count=64, stride=8):out,name=result
RWStructuredBuffer<float2> result;

[shader("compute")]
[numthreads(64, 1, 1)]
void swing(uint index : SV_DispatchThreadID)
{
    var start = diffPair(index / 24.0);
    var damping = diffPair(0.5);
    bwd_diff(finalAngle)(start, damping, 1.0);
    result[index] = float2(finalAngle(start.p, damping.p), damping.d);
}
