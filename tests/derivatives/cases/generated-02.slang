// Random program 2. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// -2.543591 -2.543591 3.068577 0.709648 0.187500 0.025132 0.085255 -0.169152 -2.427893

[Differentiable] T wave<T : __BuiltinFloatingPointType>(T x, T y) { return x * sin(y) + T(0.5) * x; }
[Differentiable] T choose<T : IDifferentiable>(T a, T b, int k) { if (k % 2 == 0) return a; return b; }
[Differentiable] vector<float, N> running<let N : int>(vector<float, N> v)
{ [MaxIters(N)] for (int i = 1; i < N; i++) v[i] += sin(v[i - 1]); return v; }
[Differentiable]
float3x3 first(float x, float a, out float2 b, int k) {
    b = running(float2(x, x));
    a *= dot(mul(float3(b.x, x, x), float3x3(float3(0.25, b.y, a), float3(b.y, a, a), float3(a, 1.25, a))), (float3(x, x, a) - b[(k + 2) % 2]));
    [MaxIters(3)] for (int i0 = 0; i0 < 3; i0++) {
        if ((1.5 - x) < 0.4375) {
            break;
        }
    }
    return transpose(float3x3(float3(a, a, x), float3(a, x, a), float3(x, a, a)));
}
[Differentiable]
float loss(float x, float3 a, float2 b, int k) {
    k = (k + 1) % 6;
    float2 v1 = running(b);
    float v2 = wave(x, a.y);
    float2 v3 = choose<float2>(b, b, (k + 3) % 6);
    float3x3 v4 = first(x, b.y, v1.yx, (k + 2) % 6);
    float v5 = wave(a.z, x);
    switch ((k + 3) % 4) {
        case 0: {
            b *= (normalize(v1) - (v1 * v2));
            v3.y = (dot(b, v3) + wave(v1.x, a.z));
            a.x -= (0.375 - v5);
        } break;
        case 1: case 3: {
            v1 -= choose<float2>(v1, v3, (k + 1) % 6);
        } break;
        default: {
            float v6 = wave(v3.y, v4[(k + 2) % 3].y);
        } break;
    }
    return min(v2, v3.x) - 0.125 * x - 0.375 * a.z - 0.1875 * a.y + 0.1875 * a.x + 0.125 * b.y + 0.25 * b.x + 0.1875 * v1.y - 0.3125 * v1.x - 0.1875 * v2 + 0.4375 * v3.x - 0.0625 * v3.y - 0.25 * v4[2].z + 0.4375 * v4[1].z + 0.3125 * v4[2].x - 0.0625 * v4[0].x + 0.1875 * v5;
}

//TEST_INPUT:ubuffer(data=[1.3828125 -1.4296875 1.3515625 -0.8671875 -1.2421875 0.5390625 0.375 0.6875 0.5 0.75 -1.0 -1.0 0.0], stride=4):name=inputs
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

// RESULTS: -2.54359 -2.54359 3.06858 0.70964805 0.1875 0.02513239 0.08525493 -0.16915177 -2.42789
