/// Cubes its argument, and is not <img src="x"> or [a link](command:patois.showLog).
[Differentiable]
float cube(float x) { return x * x * x; }

[Differentiable]
[BackwardDerivative(halveBackward)]
float halve(float x) { return x / 2; }

void halveBackward(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d * 2); }
