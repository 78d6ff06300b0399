// Random program 12. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// 0.386820 0.386820 0.922536 -0.441992 0.437500 0.416877 1.025799 -0.052020

[Differentiable] T wave<T : __BuiltinFloatingPointType>(T x, T y) { return x * sin(y) + T(0.5) * x; }
[Differentiable] T choose<T : IDifferentiable>(T a, T b, int k) { if (k % 2 == 0) return a; return b; }
[Differentiable] vector<float, N> running<let N : int>(vector<float, N> v)
{ [MaxIters(N)] for (int i = 1; i < N; i++) v[i] += sin(v[i - 1]); return v; }
[Differentiable]
float loss(float x, float2 a, float2 b, int k) {
    b /= (1.5 + cos(choose<float2>(b, a, (k + 1) % 6)));
    k = (k + 3) % 6;
    float v0 = wave(a[(k + 3) % 2], x);
    k = int(abs(a.y) * 2.7) % 6;
    v0 += (cos(v0) * 1.0);
    float3 v1 = running(float3(0.75, v0, x));
    float2 v2 = choose<float2>(float2(b.x, v0), a, (k + 1) % 6);
    return atan(b.x) - 0.375 * x + 0.4375 * a.x + 0.4375 * a.y - 0.125 * b.y - 0.0625 * b.x - 0.125 * v0 - 0.125 * v1.y - 0.0625 * v1.z + 0.125 * v1.x + 0.1875 * v2.y + 0.375 * v2.x;
}

//TEST_INPUT:ubuffer(data=[0.8515625 -0.7734375 0.4140625 1.4765625 -0.2578125 0.375 0.625 0.6875 0.5625 0.9375 1.0], stride=4):name=inputs
RWStructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=8, stride=4):out,name=outputs
RWStructuredBuffer<float> outputs;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    float x; float dx; float2 a; float2 da; float2 b; float2 db;
    x = inputs[0]; dx = inputs[5];
    a.x = inputs[1]; da.x = inputs[6];
    a.y = inputs[2]; da.y = inputs[7];
    b.x = inputs[3]; db.x = inputs[8];
    b.y = inputs[4]; db.y = inputs[9];
    int k = int(inputs[10]);
    var px = diffPair(x); var pa = diffPair(a); var pb = diffPair(b);
    let forward = fwd_diff(loss)(diffPair(x, dx), diffPair(a, da), diffPair(b, db), k);
    bwd_diff(loss)(px, pa, pb, k, 1.0);
    outputs[0] = loss(x, a, b, k);
    outputs[1] = forward.p;
    outputs[2] = forward.d;
    outputs[3] = px.d;
    outputs[4] = pa.d.x;
    outputs[5] = pa.d.y;
    outputs[6] = pb.d.x;
    outputs[7] = pb.d.y;
}

// RESULTS: 0.38682 0.38682 0.92253614 -0.44199236 0.4375 0.41687654 1.0258 -0.05202
