extern static const float gain = 1;
RWStructuredBuffer<float> values;

[Differentiable] T twice<T : IFloat>(T x) { return x + x; }

/// Squares again and again.
[Differentiable] float power(float x) {
  int spare = 0;
  for (int i = 0; i < STEPS; i++)
    x *= x;
  return gain * x;
}

[shader("compute")] [numthreads(2, 1, 1)] void raise(uint id : SV_DispatchThreadID) {
  values[id] = power(values[id]);
}
