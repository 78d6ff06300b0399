struct Own : IDifferentiable { float3 position; }
struct Mixed : IDifferentiable { float weight; int id; no_diff float fixed; Own inner; }

[Differentiable] float energy(Mixed m, int n, no_diff float k, out float extra) { extra = k; return m.weight; }
[ForwardDifferentiable] float forwardOnly(float x) { return x; }
[Differentiable] func modern(x : float, k : no_diff float) -> float { return x * k; }
float plain(float x) { return x; }

[BackwardDerivative(customBackward)] float custom(float x) { return x; }
void customBackward(inout DifferentialPair<float> x, float seed) {}
[BackwardDerivative(customBackward)] float mismatched(float2 x) { return x.x; } // E30019

float attached(float x) { return x; }
[ForwardDerivativeOf(attached)] DifferentialPair<float> attachedForward(DifferentialPair<float> x) { return x; }

interface IField { [Differentiable] float at(float x); }
struct Flat : IField { float at(float x) { return 0; } } // E38105

void uses()
{
    Own own = Own.dzero();
    Mixed.Differential tangent = Mixed.dzero();
    tangent.weight = tangent.inner.position.x;
    tangent.id; // E30027
    tangent.fixed; // E30027
    var pair = diffPair(Mixed(), tangent);
    bwd_diff(energy)(pair, 1, 2.0, 0.0, 1.0);
    DifferentialPair<float> extra;
    DifferentialPair<float> result = __fwd_diff(energy)(pair, 1, 2.0, extra);
    fwd_diff(fwd_diff(forwardOnly))(diffPair(extra));
    fwd_diff(attached)(extra);
    fwd_diff(modern)(extra, 2.0);
    bwd_diff(custom)(extra, 1.0);
    bwd_diff(forwardOnly)(extra, 1.0); // E30027
    fwd_diff(plain)(extra); // E30027
    fwd_diff(bwd_diff(custom)); // E38037
}
