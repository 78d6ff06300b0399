// Random program 16. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// 0.469432 0.469432 0.537323 -0.982020 0.132911 0.010548 0.000000 0.000000 0.000000 0.040670 -0.113864 0.004638

struct Body : IDifferentiable {
    float mass; no_diff float scale; float2 speed;
    [Differentiable] [PreferRecompute]
    float measure(float x, int k) {
        if (((this.speed.x + this.mass) < 0.4375 || lerp(this.speed.y, this.scale, (0.75 * sin(this.speed.y))) < 0.4375)) {
            return sin(this.speed[(k + 1) % 2]) - 0.125 * this.mass + 0.3125 * this.scale - 0.375 * this.speed.x - 0.3125 * x;
        }
        int i0 = 0;
        [MaxIters(2)] while (i0 <= (k + 3) % 2) {
            i0++;
            x /= (1.5 + cos((x * 1.5)));
            x /= (1.5 + cos(length(this.speed)));
            x = ((x < 0.4375 || (int(abs(this.speed.x) * 2.7) % 3 == 0 && (x + x) < 0.4375)) ? this.speed.x : this.scale);
        }
        return (this.mass - x) + 0.0625 * this.mass - 0.375 * this.scale + 0.1875 * this.speed.y - 0.375 * this.speed.x - 0.3125 * x;
    }
    [Differentiable] [PreferRecompute] [mutating]
    float advance(float x, int k) {
        float v1 = Body(x, 0.5, float2(this.mass, x)).measure(this.mass, (k + 3) % 6);
        if (((k + 3) % 3 == 0 || Body(this.scale, 0.5, this.speed).measure(this.speed.x, (k + 3) % 6) < 0.4375)) {
            return (this.mass * this.mass) + 0.375 * this.mass + 0.0625 * this.scale + 0.3125 * this.speed.x + 0.3125 * x - 0.125 * v1;
        }
        return Body(this.mass, 0.5, this.speed).measure(this.speed.y, int(abs(v1) * 2.7) % 6) - 0.375 * this.mass + 0.0625 * this.scale - 0.375 * this.speed.y - 0.3125 * this.speed.x + 0.1875 * x - 0.375 * v1;
    }
}
[Differentiable]
float2[3] first(float x, inout float[4] a, out float2[3] b, int k) {
    b = {sin(float2(a[(k + 3) % 4], a[(k + 1) % 4])), reflect(float2(a[(k + 3) % 4], 0.625), float2(x, a[(k + 2) % 4])), tan((0.75 * sin(float2(a[(k + 3) % 4], a[int(abs(x) * 2.7) % 4]))))};
    [MaxIters(2)] for (int i2 = 0; i2 < 2; i2++) {
        if ((x * x) < 0.4375) {
            return b;
        }
    }
    a[(k + 3) % 4] += dot((((a[(k + 3) % 4] - x) < 0.4375 || (x * x) < 0.4375) ? float3(1.125, x, a[1]) : float3(b[(k + 1) % 3].y, a[(k + 2) % 4], x)), (float3(a[1], x, a[(k + 3) % 4]) + a[1]));
    return b;
}
[Differentiable]
float loss(float x, float2 a, float2[3] b, int k) {
    k = (k + 1) % 6;
    float[4] v3 = {(b[(k + 3) % 3].x + x), (a.y * b[(k + 2) % 3].y), ((k + 3) % 3 == 0 ? x : x), (b[(k + 2) % 3].y / (1.5 + cos(x)))};
    float2[3] v4 = first(b[2].y, v3, b, (k + 1) % 6);
    Body v5 = Body(Body(1.5, 1.25, float2(a.y, x)).measure(x, (k + 2) % 6), 1.25, normalize(b[0]));
    float v6 = v5.advance(v5.scale, int(abs(x) * 2.7) % 6);
    a.xy = float2((x - v3[int(abs(v3[1]) * 2.7) % 4]), distance(v4[0].yx, a));
    float2[3] v7 = first(v3[(k + 2) % 4], v3, v4, (k + 1) % 6);
    float v8 = Body(v5.mass, 0.875, v4[1]).measure(v6, (k + 2) % 6);
    k = int(abs(v7[1].y) * 2.7) % 6;
    return tan((0.75 * sin(v6))) - 0.3125 * x - 0.0625 * a.x + 0.1875 * a.y + 0.0625 * b[1].y - 0.3125 * b[2].x - 0.125 * b[0].x + 0.125 * b[0].y - 0.1875 * v3[0] - 0.125 * v3[3] - 0.0625 * v3[1] - 0.0625 * v3[2] + 0.125 * v4[0].y - 0.3125 * v4[1].y - 0.4375 * v4[1].x - 0.4375 * v4[2].x + 0.375 * v5.mass + 0.0625 * v5.speed.x + 0.125 * v5.scale + 0.0625 * v5.speed.y - 0.0625 * v6 - 0.3125 * v7[2].x + 0.375 * v7[0].x - 0.375 * v7[2].y - 0.0625 * v7[1].y - 0.0625 * v8;
}

//TEST_INPUT:ubuffer(data=[-0.3515625 1.3828125 0.7109375 -0.6796875 1.3828125 -1.4296875 0.1484375 0.6796875 0.5546875 -0.5625 0.5625 -0.6875 -0.375 0.3125 0.625 -0.6875 0.5 0.5 1.0], stride=4):name=inputs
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

// RESULTS: 0.46943172 0.46943172 0.53732269 -0.98202 0.13291054 0.01054847 0 0 0 0.04067 -0.11386357 0.00463754
