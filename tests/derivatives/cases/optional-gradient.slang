// The gradient of an Optional is present when its value was used, and so survives a later dadd.

//TEST_INPUT:ubuffer(count=3, stride=4):out,name=results
RWStructuredBuffer<float> results;

[Differentiable] float squareOr(Optional<float> x, float other) { return x.hasValue ? x.value * x.value : other; }

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    Optional<float> value = 3.0;
    var x = diffPair(value);
    var other = diffPair(1.0);
    bwd_diff(squareOr)(x, other, 1.0);
    results[0] = x.d.hasValue ? 1.0 : 0.0;
    results[1] = Optional<float>.dadd(x.d, x.d).value;
    results[2] = other.d;
}

// RESULTS: 1 12 0
