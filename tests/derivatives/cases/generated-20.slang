// Random program 20. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// -0.363365 -0.363365 0.429095 0.368792 -0.738119 0.893031 0.081329 0.241719 2.627069 0.621670 0.000000 0.000000

struct Body : IDifferentiable {
    float mass; no_diff float scale; float2 speed;
    [Differentiable] [PreferCheckpoint]
    float measure(float x, int k) {
        k = int(abs(this.mass) * 2.7) % 6;
        k = (k + 3) % 6;
        return clamp(this.mass, (sin(this.mass) - 1.25), (1.5 + cos(this.mass))) + 0.4375 * this.mass - 0.0625 * this.scale - 0.25 * this.speed.y + 0.1875 * this.speed.x + 0.375 * x;
    }
    [Differentiable] [PreferCheckpoint] [mutating]
    float advance(float x, int k) {
        float v0 = Body(this.mass, 0.375, this.speed.yx).measure(this.mass, (k + 1) % 6);
        this.mass -= (0.375 / (1.5 + cos(this.scale)));
        return exp((0.75 * sin(1.5))) + 0.0625 * this.mass + 0.125 * this.scale - 0.3125 * this.speed.x - 0.25 * this.speed.y - 0.125 * x - 0.4375 * v0;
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
float loss(float x, float2 a, float2[3] b, int k) {
    b[int(abs(x) * 2.7) % 3][(k + 3) % 2] -= (a.x * a.y);
    float v1 = Body(b[(k + 1) % 3][(k + 2) % 2], 0.5, b[(k + 3) % 3]).measure(b[(k + 3) % 3].y, int(abs(b[2].x) * 2.7) % 6);
    Body v2 = Body(log2((1.5 + cos(v1))), 1.375, running(b[1]));
    float v3 = v2.advance(0.75, (k + 3) % 6);
    k = int(abs(a.x) * 2.7) % 6;
    float v4 = wave(a.y, x);
    float2 v5 = running(a);
    Body v6 = Body(clamp(v1, (sin(v2.speed.x) - 1.25), (1.5 + cos(1.375))), 1.0, clamp(float2(v2.speed[(k + 3) % 2], v5.x), (sin(b[0]) - 1.25), (1.5 + cos(v5))));
    b[(k + 2) % 3].y = ((0.25 / (1.5 + cos(v4))) + distance(a, v5.xy));
    v1 /= (1.5 + cos((v3 / (1.5 + cos(v3)))));
    float v7 = bent(v4, v1);
    float2[3] v8 = choose<float2[3]>({a, b[int(abs(v7) * 2.7) % 3], float2(v2.scale, v3)}, {v5.yx, b[int(abs(v4) * 2.7) % 3], v5}, int(abs(v5.y) * 2.7) % 6);
    return (v1 + x) - 0.375 * x + 0.4375 * a.y - 0.375 * a.x + 0.375 * b[1].y + 0.375 * b[2].y - 0.0625 * b[0].x + 0.0625 * b[0].y - 0.125 * v1 - 0.0625 * v2.speed.y + 0.4375 * v2.speed.x - 0.125 * v2.scale + 0.375 * v2.mass - 0.25 * v3 - 0.4375 * v4 - 0.1875 * v5.x + 0.3125 * v5.y + 0.1875 * v6.scale - 0.3125 * v6.speed.y - 0.25 * v6.speed.x + 0.25 * v6.mass + 0.1875 * v7 - 0.125 * v8[2].x - 0.25 * v8[2].y - 0.125 * v8[1].x + 0.375 * v8[0].x;
}

//TEST_INPUT:ubuffer(data=[-0.0234375 -1.1640625 0.8828125 0.0546875 -1.3828125 -0.6953125 0.4296875 -0.8203125 1.0234375 -0.75 0.5 -0.875 0.75 -0.3125 0.8125 -0.875 0.625 0.625 0.0], stride=4):name=inputs
RWStructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=12, stride=4):out,name=outputs
RWStructuredBuffer<float> outputs;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    float x; float dx; float2 a; float2 da; float2[3] b; float2[3] db;
    x = inputs[0]; dx = inputs[9];
    a.x = inputs[1]; da.x = inputs[10];
    a.y = inputs[2]; da.y = inputs[11];
    b[0].x = inputs[3]; db[0].x = inputs[12];
    b[0].y = inputs[4]; db[0].y = inputs[13];
    b[1].x = inputs[5]; db[1].x = inputs[14];
    b[1].y = inputs[6]; db[1].y = inputs[15];
    b[2].x = inputs[7]; db[2].x = inputs[16];
    b[2].y = inputs[8]; db[2].y = inputs[17];
    int k = int(inputs[18]);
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
    outputs[10] = pb.d[2].x;
    outputs[11] = pb.d[2].y;
}

// RESULTS: -0.36336539 -0.36336539 0.42909455 0.36879174 -0.73811861 0.89303071 0.08132904 0.24171936 2.62707 0.62167 0 0
