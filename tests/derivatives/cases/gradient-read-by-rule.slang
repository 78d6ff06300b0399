// A backward rule that writes nothing can still bring a gradient in: it reads 5 for x^2, so at 3 the gradient is 30.

//TEST_INPUT:ubuffer(count=1, stride=4):out,name=results
RWStructuredBuffer<float> results;

//TEST_INPUT:ubuffer(data=[5.0], stride=4):name=incoming
StructuredBuffer<float> incoming;

[BackwardDerivative(emitBackward)] void emit(float value) {}
void emitBackward(inout DifferentialPair<float> value) { value = diffPair(value.p, incoming[0]); }

[Differentiable] void inner(float x) { emit(x * x); }
[Differentiable] void outer(float x) { inner(x); }

[shader("compute")]
[numthreads(1, 1, 1)]
void computeMain()
{
    var x = diffPair(3.0);
    bwd_diff(outer)(x);
    results[0] = x.d;
}

// RESULTS: 30
