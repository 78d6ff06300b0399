// Random program 15. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// 0.045415 0.045415 0.713847 -0.147973 0.133078 0.447272 -0.622824 0.046555

struct Body : IDifferentiable {
    float mass; no_diff float scale; float2 speed;
    [Differentiable] [PreferRecompute]
    float measure(float x, int k) {
        k = (k + 1) % 6;
        float2 v0 = exp((0.75 * sin((float2(this.mass, x) * this.speed))));
        return (this.speed.y - x) - 0.1875 * this.mass + 0.0625 * this.scale - 0.375 * this.speed.y + 0.0625 * this.speed.x + 0.375 * x - 0.125 * v0.y + 0.4375 * v0.x;
    }
    [Differentiable] [PreferCheckpoint] [mutating]
    float advance(float x, int k) {
        k = int(abs(this.scale) * 2.7) % 6;
        this.scale = detach(x);
        return this.speed.y + 0.4375 * this.mass + 0.25 * this.scale + 0.375 * this.speed.y + 0.3125 * this.speed.x + 0.125 * x;
    }
}
// Neither rule is the true derivative, so the results show which was used.
[ForwardDerivative(bentForward)] [BackwardDerivative(bentBackward)] float bent(float a, float b) { return a * sin(b); }
typealias Pair = DifferentialPair<float>;
Pair bentForward(Pair a, Pair b) { return diffPair(bent(a.p, b.p), b.p * a.d + 0.5 * b.d); }
void bentBackward(inout Pair a, inout Pair b, float d) { a = diffPair(a.p, 0.75 * d); b = diffPair(b.p, a.p * d); }
[Differentiable]
float2 first(float x, float3 a, float b, int k) {
    b = (((0.375 - b) < 0.4375 ? 0.625 : 1.0) * (b / (1.5 + cos(x))));
    Body v1 = Body(x, detach(b), (a.yx - x));
    return (a.zx * a.z) + 0.3125 * x - 0.125 * a.x + 0.3125 * a.z - 0.3125 * b + 0.3125 * v1.mass + 0.1875 * v1.speed.y;
}
[Differentiable]
float second(float x, inout float a, out Body b, int k) {
    b = Body((x * 1.125), detach(a), float2(x, a));
    [MaxIters(3)] for (int i2 = (k + 1) % 3; i2 >= 0; i2--) {
        a += exp((0.75 * sin(bent(x, a))));
    }
    b.scale = detach(x);
    return (x * 1.25) - 0.3125 * x + 0.125 * a - 0.25 * b.mass - 0.0625 * b.scale;
}
[Differentiable] [PreferCheckpoint]
float loss(float x, float2 a, float2 b, int k) {
    a.yx /= (1.5 + cos((first(x, float3(a.y, x, x), x, int(abs(b.x) * 2.7) % 6) + 0.25)));
    float2 v3 = first(b.x, float3(a[(k + 2) % 2], b.x, b.y), a.x, int(abs(x) * 2.7) % 6);
    v3.yx *= first(v3.y, float3(1.375, b.x, b.x), v3.y, int(abs(a[int(abs(a[(k + 3) % 2]) * 2.7) % 2]) * 2.7) % 6);
    if (0.625 < 0.4375) {
        return (bent(v3.x, 0.75) < 0.4375 ? x : x) + 0.3125 * x - 0.1875 * a.x + 0.0625 * b.y + 0.1875 * v3.y;
    }
    Body v4 = Body((a.x - b.y), detach(x), detach(b));
    float v5 = v4.advance(x, (k + 1) % 6);
    float v6 = second(a.x, v5, v4, (k + 3) % 6);
    if (((0.375 < 0.4375 && (x * x) < 0.4375) && (detach(a.x) < 0.4375 ? v4.scale : a.x) < 0.4375)) {
        v3.xy = first(v4.mass, float3(v4.mass, v5, x), v6, (k + 1) % 6);
        a.x *= detach((x / (1.5 + cos(1.125))));
    }
    float v7 = bent(v5, a[(k + 3) % 2]);
    v4.scale = detach(v5);
    float v8 = Body(v6, detach(v6), float2(1.0, a.y)).measure(v7, int(abs(v4.mass) * 2.7) % 6);
    if (exp2((0.75 * sin(v7))) < 0.4375) {
        return (v4.scale + v4.mass) + 0.25 * x + 0.1875 * a.y + 0.4375 * b.x + 0.125 * v3.y + 0.1875 * v4.mass - 0.125 * v5 - 0.1875 * v6 - 0.125 * v7 - 0.1875 * v8;
    }
    return ((((k + 3) % 3 == 0 || exp2((0.75 * sin(v8))) < 0.4375) && (x * v3.x) < 0.4375) ? x : v8) - 0.0625 * x - 0.125 * a.y - 0.0625 * a.x + 0.375 * b.y + 0.1875 * b.x - 0.4375 * v3.y - 0.1875 * v3.x + 0.125 * v4.scale + 0.4375 * v4.speed.x + 0.375 * v4.mass + 0.125 * v4.speed.y + 0.125 * v5 - 0.0625 * v6 - 0.4375 * v7 + 0.0625 * v8;
}

//TEST_INPUT:ubuffer(data=[-0.2890625 1.1171875 -0.3671875 -0.8203125 -1.1796875 0.5625 0.625 -0.625 -0.375 -0.5 2.0], stride=4):name=inputs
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

// RESULTS: 0.04541479 0.04541479 0.71384740 -0.14797290 0.13307813 0.44727233 -0.62282393 0.04655528
