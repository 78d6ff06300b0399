module slopes;
import base;
[ForwardDerivativeOf(wave)] public DifferentialPair<float> waveSlope(DifferentialPair<float> x) { return diffPair(sin(x.p), cos(x.p) * x.d); }
extension Ray { public float3 at(float t) { return origin + t * direction; } }
public float slope(float x) { return fwd_diff(wave)(diffPair(x, 1.0)).d; }
[Differentiable] public float energy(Hit hit) { return square(hit.distance); }
