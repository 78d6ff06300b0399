// Random program 13. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// 0.065667 0.065667 -1.405547 0.721927 0.727112 0.000000 0.000000 -0.265995 2.700313

[Differentiable] T wave<T : __BuiltinFloatingPointType>(T x, T y) { return x * sin(y) + T(0.5) * x; }
[Differentiable] T choose<T : IDifferentiable>(T a, T b, int k) { if (k % 2 == 0) return a; return b; }
[Differentiable] vector<float, N> running<let N : int>(vector<float, N> v)
{ [MaxIters(N)] for (int i = 1; i < N; i++) v[i] += sin(v[i - 1]); return v; }
[Differentiable]
float3 first(float x, inout float3 a, float3 b, int k) {
    if (length(float3(0.875, 0.75, b.y)) < 0.4375) {
        return float3(a.x, a.y, x) + 0.3125 * x + 0.1875 * a.z + 0.3125 * b.y;
    }
    b.x += (determinant(float2x2(a.xz, a.xz)) + dot(b, float3(b.x, x, 0.375)));
    return abs(a) - 0.125 * x - 0.0625 * a.x + 0.0625 * a.z - 0.375 * b.z - 0.0625 * b.y;
}
[Differentiable]
float2[3] second(float x, out float2[3] a, float b, int k) {
    a = {float2(x, b), (float2(x, x) * x), mul(float2(b, x), float2x2(float2(0.875, x), float2(x, x)))};
    if ((((x * a[(k + 2) % 3].y) < 0.4375 || (dot(a[(k + 3) % 3], float2(b, b)) < 0.4375 && wave(x, b) < 0.4375)) && ((int(abs(b) * 2.7) % 3 == 0 || determinant(float3x3(float3(x, b, x), float3(x, x, x), float3(x, x, x))) < 0.4375) || int(abs(a[(k + 1) % 3].x) * 2.7) % 3 == 0))) {
        return {a[int(abs(b) * 2.7) % 3], a[int(abs(b) * 2.7) % 3], a[1]};
    }
    float3 v0 = choose<float3>(float3(b, 0.875, b), float3(x, x, x), (k + 1) % 6);
    return a;
}
[Differentiable]
float loss(float x, float3 a, float2 b, int k) {
    b.x += sin(wave(b.y, x));
    float v1 = wave(x, b.x);
    float v2 = wave(v1, x);
    float3 v3 = running(float3(b[(k + 3) % 2], x, a.x));
    a.zxy = (v3 * v3);
    float3 v4 = first(a.y, a, float3(v2, v1, v2), (k + 1) % 6);
    float2[3] v5 = {normalize(a.xz), (b / (1.5 + cos(float2(v4.y, v2)))), sin(b)};
    float2[3] v6 = second(v3.x, v5, a.x, (k + 1) % 6);
    float3 v7 = choose<float3>(v4, v4, (k + 2) % 6);
    v4.y -= (v7.z / (1.5 + cos(v7[(k + 3) % 3])));
    float3 v8 = choose<float3>(v4, a, int(abs(v6[(k + 2) % 3].x) * 2.7) % 6);
    v1 += length(b);
    return v7.z + 0.0625 * x + 0.4375 * a.x + 0.125 * a.y - 0.0625 * a.z - 0.25 * b.x + 0.0625 * b.y - 0.0625 * v1 - 0.1875 * v2 - 0.3125 * v3.y - 0.125 * v3.z - 0.4375 * v3.x + 0.3125 * v4.z + 0.25 * v4.y - 0.375 * v4.x + 0.375 * v5[1].y - 0.125 * v5[0].x + 0.1875 * v5[1].x + 0.25 * v5[0].y - 0.375 * v6[0].y + 0.1875 * v6[2].x - 0.3125 * v6[0].x + 0.125 * v6[1].x - 0.125 * v7.x - 0.3125 * v7.y + 0.1875 * v7.z - 0.25 * v8.z - 0.1875 * v8.y - 0.25 * v8.x;
}

//TEST_INPUT:ubuffer(data=[-1.1796875 -1.3515625 1.4921875 -0.7734375 -0.6640625 0.7109375 0.3125 0.375 0.375 0.9375 0.8125 -0.625 0.0], stride=4):name=inputs
RWStructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=9, stride=4):out,name=outputs
RWStructuredBuffer<float> outputs;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    float x; float dx; float3 a; float3 da; float2 b; float2 db;
    x = inputs[0]; dx = inputs[6];
    a.x = inputs[1]; da.x = inputs[7];
    a.y = inputs[2]; da.y = inputs[8];
    a.z = inputs[3]; da.z = inputs[9];
    b.x = inputs[4]; db.x = inputs[10];
    b.y = inputs[5]; db.y = inputs[11];
    int k = int(inputs[12]);
    var px = diffPair(x); var pa = diffPair(a); var pb = diffPair(b);
    let forward = fwd_diff(loss)(diffPair(x, dx), diffPair(a, da), diffPair(b, db), k);
    bwd_diff(loss)(px, pa, pb, k, 1.0);
    outputs[0] = loss(x, a, b, k);
    outputs[1] = forward.p;
    outputs[2] = forward.d;
    outputs[3] = px.d;
    outputs[4] = pa.d.x;
    outputs[5] = pa.d.y;
    outputs[6] = pa.d.z;
    outputs[7] = pb.d.x;
    outputs[8] = pb.d.y;
}

// RESULTS: 0.06566669 0.06566669 -1.40555 0.72192660 0.72711250 0 0 -0.26599453 2.70031
