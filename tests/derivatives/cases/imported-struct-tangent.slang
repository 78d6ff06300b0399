// The tangent of an imported struct that has a constructor and a no_diff field must work like a local one:
// power^2 at power = 3 is 9, and along a tangent of 0.5 it changes by 3.
import imported_lamp;

//TEST_INPUT:ubuffer(count=2, stride=4):out,name=results
RWStructuredBuffer<float> results;

[Differentiable]
float glow(Lamp lamp) { return lamp.power * lamp.power; }

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain(uint3 id : SV_DispatchThreadID)
{
    Lamp lamp = {};
    lamp.power = 3.0;
    Lamp.Differential direction = {};
    direction.power = 0.5;
    let change = fwd_diff(glow)(DifferentialPair<Lamp>(lamp, direction));
    results[0] = change.p;
    results[1] = change.d;
}

// RESULTS: 9 3
