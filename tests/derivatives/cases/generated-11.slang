// Random program 11. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// 0.526279 0.526279 -0.634757 0.101575 0.105818 -0.552209 -0.110082 -0.079904 -0.194564 1.213842

struct Body : IDifferentiable {
    float mass; no_diff float scale; float2 speed;
    [Differentiable]
    float measure(float x, int k) {
        k = (k + 3) % 6;
        int i0 = 0;
        [MaxIters(2)] while (i0 < 2) {
            i0++;
            [MaxIters(3)] for (int i1 = (i0 + 1) % 3; i1 >= 0; i1--) {
                if (((i0 + 3) % 3 == 0 && determinant(float2x2(float2(0.625, this.speed.x), this.speed)) < 0.4375)) {
                    break;
                }
            }
            [MaxIters(2)] for (int i2 = (i0 + 2) % 2; i2 >= 0; i2--) {
                if (int(abs(this.mass) * 2.7) % 3 == 0) {
                    break;
                }
                k = (k + 2) % 6;
                int v3 = (i0 + 2) % 6;
            }
        }
        return this.mass + 0.125 * this.mass + 0.25 * this.scale - 0.4375 * this.speed.y + 0.375 * this.speed.x + 0.1875 * x;
    }
    [Differentiable] [mutating]
    float advance(float x, int k) {
        [MaxIters(3)] for (int i4 = 0; i4 <= (k + 2) % 3; i4++) {
            this.mass += clamp(1.5, (sin(this.scale) - 1.25), (1.5 + cos(this.scale)));
            this.mass += (0.625 * this.mass);
            float v5 = Body(x, 0.375, this.speed).measure(this.scale, int(abs(this.mass) * 2.7) % 6);
        }
        k = int(abs(this.scale) * 2.7) % 6;
        return 0.375 + 0.0625 * this.mass - 0.125 * this.scale + 0.125 * this.speed.x + 0.125 * this.speed.y + 0.4375 * x;
    }
}
[Differentiable] T wave<T : __BuiltinFloatingPointType>(T x, T y) { return x * sin(y) + T(0.5) * x; }
[Differentiable] T choose<T : IDifferentiable>(T a, T b, int k) { if (k % 2 == 0) return a; return b; }
[Differentiable] vector<float, N> running<let N : int>(vector<float, N> v)
{ [MaxIters(N)] for (int i = 1; i < N; i++) v[i] += sin(v[i - 1]); return v; }
// Neither rule is the true derivative, so the results show which was used.
[ForwardDerivative(bentForward)] [BackwardDerivative(bentBackward)] float bent(float a, float b) { return a * sin(b); }
typealias Pair = DifferentialPair<float>;
Pair bentForward(Pair a, Pair b) { return diffPair(bent(a.p, b.p), b.p * a.d + 0.5 * b.d); }
void bentBackward(inout Pair a, inout Pair b, float d) { a = diffPair(a.p, 0.75 * d); b = diffPair(b.p, a.p * d); }
[Differentiable] [PreferCheckpoint]
float first(float x, inout float2 a, out float3 b, int k) {
    b = rsqrt((1.5 + cos((float3(1.375, x, x) * a.y))));
    k = int(abs(a[(k + 1) % 2]) * 2.7) % 6;
    x += clamp(x, (sin(a[(k + 3) % 2]) - 1.25), (1.5 + cos(b.y)));
    return Body(1.5, 1.0, float2(x, 0.5)).measure(x, (k + 2) % 6) + 0.125 * x - 0.125 * a.y + 0.3125 * a.x - 0.3125 * b.y + 0.25 * b.x;
}
[Differentiable]
float loss(float x, float2 a, float2x2 b, int k) {
    x = (x / (1.5 + cos(clamp(a.y, (sin(x) - 1.25), (1.5 + cos(a.x))))));
    float2 v6 = choose<float2>(b[(k + 2) % 2], b[int(abs(b[int(abs(a.x) * 2.7) % 2].y) * 2.7) % 2], (k + 3) % 6);
    v6[(k + 3) % 2] -= min(v6.y, a.y);
    k = (k + 3) % 6;
    b[(k + 3) % 2].x /= (1.5 + cos((x / (1.5 + cos(v6.x)))));
    float3 v7 = (clamp(float3(b[(k + 1) % 2].x, x, b[1].y), (sin(float3(x, v6[(k + 3) % 2], v6.y)) - 1.25), (1.5 + cos(float3(1.0, a.y, x)))) - clamp(v6.x, (sin(1.125) - 1.25), (1.5 + cos(v6.x))));
    float v8 = first(v6.x, a, v7, (k + 2) % 6);
    float v9 = wave(v6.y, v8);
    float2 v10 = running(b[0]);
    v10 *= (min(a, b[int(abs(v9) * 2.7) % 2]) - (v10.y * 0.25));
    Body v11 = Body(clamp(v10.x, (sin(v8) - 1.25), (1.5 + cos(v8))), 1.0, normalize(a));
    float v12 = v11.advance(v8, (k + 1) % 6);
    float v13 = Body(a.y, 0.875, v10).measure(x, (k + 2) % 6);
    float v14 = bent(v13, 0.375);
    return 0.75 + 0.25 * x + 0.25 * a.x + 0.0625 * a.y - 0.0625 * b[0].y + 0.125 * b[1].y - 0.1875 * b[1].x - 0.125 * b[0].x - 0.125 * v6.x + 0.4375 * v6.y - 0.4375 * v7.z + 0.3125 * v7.x - 0.4375 * v7.y - 0.125 * v8 + 0.4375 * v9 + 0.0625 * v10.x + 0.0625 * v10.y - 0.4375 * v11.speed.y - 0.0625 * v11.speed.x - 0.0625 * v11.mass + 0.4375 * v11.scale + 0.375 * v12 + 0.0625 * v13 - 0.0625 * v14;
}

//TEST_INPUT:ubuffer(data=[0.0859375 -0.5703125 0.1328125 -0.1015625 -0.1640625 -0.6171875 -0.1171875 0.25 -0.5 -0.8125 0.75 0.75 0.6875 -0.625 1.0], stride=4):name=inputs
RWStructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=10, stride=4):out,name=outputs
RWStructuredBuffer<float> outputs;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    float x; float dx; float2 a; float2 da; float2x2 b; float2x2 db;
    x = inputs[0]; dx = inputs[7];
    a.x = inputs[1]; da.x = inputs[8];
    a.y = inputs[2]; da.y = inputs[9];
    b[0].x = inputs[3]; db[0].x = inputs[10];
    b[0].y = inputs[4]; db[0].y = inputs[11];
    b[1].x = inputs[5]; db[1].x = inputs[12];
    b[1].y = inputs[6]; db[1].y = inputs[13];
    int k = int(inputs[14]);
    var px = diffPair(x); var pa = diffPair(a); var pb = diffPair(b);
    let forward = fwd_diff(loss)(diffPair(x, dx), diffPair(a, da), diffPair(b, db), k);
    bwd_diff(loss)(px, pa, pb, k, 1.0);
    outputs[0] = loss(x, a, b, k);
    outputs[1] = forward.p;
    outputs[2] = forward.d;
    outputs[3] = px.d;
    outputs[4] = pa.d.x;
    outputs[5] = pa.d.y;
    outputs[6] = pb.d[0].x;
    outputs[7] = pb.d[0].y;
    outputs[8] = pb.d[1].x;
    outputs[9] = pb.d[1].y;
}

// RESULTS: 0.52627887 0.52627887 -0.63475714 0.10157489 0.10581830 -0.55220941 -0.11008172 -0.07990375 -0.19456433 1.21384
