// Random program 8. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// -0.265274 -0.265274 -0.803962 0.288821 -0.425391 0.121724 -0.303589 -0.219075 -0.158835 0.144304 0.429371 0.085773

struct Body : IDifferentiable {
    float mass; no_diff float scale; float2 speed;
    [Differentiable] [PreferCheckpoint]
    float measure(float x, int k) {
        if ((1.0 + this.scale) < 0.4375) {
            return (x * this.mass) + 0.4375 * this.mass + 0.25 * this.scale - 0.1875 * this.speed.y - 0.0625 * x;
        }
        float v0 = pow((1.5 + cos(0.25)), (0.75 * sin(sin(this.mass))));
        return tan((0.75 * sin(this.scale))) + 0.125 * this.mass - 0.4375 * this.scale + 0.375 * this.speed.y - 0.3125 * this.speed.x - 0.125 * x - 0.4375 * v0;
    }
    [Differentiable] [PreferRecompute] [mutating]
    float advance(float x, int k) {
        this.mass += 0.625;
        if (this.mass < 0.4375) {
            return rcp((1.5 + cos(this.mass))) - 0.4375 * this.mass + 0.4375 * this.scale - 0.125 * this.speed.y + 0.3125 * x;
        }
        return tan((0.75 * sin(this.mass))) - 0.4375 * this.mass + 0.1875 * this.scale - 0.1875 * this.speed.x + 0.1875 * this.speed.y - 0.375 * x;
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
[Differentiable]
float2 first(float x, inout float2[3] a, inout float2 b, int k) {
    int i1 = 0;
    [MaxIters(2)] while (i1 < 2) {
        i1++;
        float v2 = bent(a[(i1 + 1) % 3][(i1 + 2) % 2], a[(k + 3) % 3].x);
        [MaxIters(4)] for (int i3 = 0; i3 < 4; i3++) {
            float3 v4 = tan((0.75 * sin(reflect(float3(b[(i1 + 3) % 2], x, b.y), float3(a[0].x, x, x)))));
        }
    }
    int v5 = (k + 2) % 6;
    return detach(b) + 0.125 * x - 0.1875 * a[2].y - 0.375 * a[1].y + 0.4375 * b.y - 0.4375 * b.x;
}
[Differentiable] [PreferRecompute]
Body second(float x, float3 a, float b, int k) {
    x = Body(a.x, detach(b), float2(x, x)).measure(b, (k + 3) % 6);
    b = dot(float2(b, a.x), float2(a.y, b));
    return Body(x, detach(b), float2(a.x, b));
}
[Differentiable] [PreferCheckpoint]
float loss(float x, float2 a, float2[3] b, int k) {
    Body v6 = Body(length(float3(a[(k + 1) % 2], x, a.y)), detach(a.x), float2(x, x));
    float v7 = v6.advance(1.125, (k + 1) % 6);
    v7 = detach(b[2].x);
    [MaxIters(4)] for (int i8 = (k + 3) % 4; i8 >= 0; i8--) {
        [MaxIters(4)] for (int i9 = 0; i9 <= (i8 + 1) % 4; i9++) {
            if ((int(abs(b[(i9 + 2) % 3].y) * 2.7) % 3 == 0 || detach(v6.speed.y) < 0.4375)) {
                continue;
            }
            switch ((i9 + 2) % 4) {
                case 0: {
                    x = tan((0.75 * sin(v7)));
                    v7 -= tan((0.75 * sin(v7)));
                    if (distance(a, a) < 0.4375) {
                        continue;
                    }
                } break;
                case 1: case 3: {
                    v7 *= (x * v7);
                    if ((((i9 + 1) % 3 == 0 && (bent(v7, 0.5) < 0.4375 || ((bent(b[(i8 + 2) % 3].y, 0.5) < 0.4375 && int(abs(b[(i8 + 3) % 3].x) * 2.7) % 3 == 0) && (k + 3) % 3 == 0))) && (x / (1.5 + cos(a[(i9 + 2) % 2]))) < 0.4375)) {
                        continue;
                    }
                    Body v10 = second(v7, float3(x, v7, 0.75), v7, (i9 + 3) % 6);
                } break;
                default: {
                    if ((x + v7) < 0.4375) {
                        continue;
                    }
                    b[2] *= (a.xy - v7);
                } break;
            }
            a.x *= (v6.measure(v7, int(abs(v6.mass) * 2.7) % 6) + (v6.scale - v6.mass));
        }
        int i11 = 0;
        [MaxIters(4)] while (i11 < 4) {
            i11++;
            switch ((i11 + 1) % 4) {
                case 0: {
                    v7 += determinant(float3x3(float3(a.x, v6.speed.x, a.x), float3(v7, v7, 0.25), float3(v6.scale, v6.speed[(i8 + 1) % 2], v7)));
                } break;
                case 1: case 3: {
                    v7 *= distance(float2(a.x, 0.5), b[(k + 2) % 3]);
                    v6.scale = detach(v6.scale);
                    float3x3 v12 = pow((1.5 + cos(choose<float3x3>(float3x3(float3(v6.mass, x, a.y), float3(b[0][int(abs(v6.scale) * 2.7) % 2], b[(k + 2) % 3].x, v7), float3(x, v6.speed.y, v7)), float3x3(float3(a[(i8 + 1) % 2], x, x), float3(v6.mass, v7, 1.375), float3(a.x, x, v6.speed.x)), (i8 + 3) % 6))), (0.75 * sin(transpose(float3x3(float3(v6.scale, v7, 0.5), float3(v6.scale, x, x), float3(0.75, x, v7))))));
                } break;
                default: {
                    v6 = second(b[(k + 1) % 3].x, float3(v7, 1.25, a.y), 1.375, int(abs(v7) * 2.7) % 6);
                    a += (b[(i8 + 1) % 3] * 0.625);
                    a.yx -= detach((float2(b[int(abs(a.x) * 2.7) % 3].x, x) / (1.5 + cos(float2(v7, v7)))));
                } break;
            }
            switch ((i11 + 2) % 4) {
                case 0: {
                    v7 /= (1.5 + cos(wave(v7, b[int(abs(v6.scale) * 2.7) % 3].x)));
                    b[(k + 2) % 3].yx = rcp((1.5 + cos(tan((0.75 * sin(a))))));
                } break;
                case 1: case 3: {
                    k = (k + 2) % 6;
                    float3 v13 = detach(mul(float3(v6.speed.x, a.y, v6.mass), float3x3(float3(x, x, x), float3(v7, x, v6.mass), float3(x, b[(i11 + 2) % 3][(k + 2) % 2], b[int(abs(v7) * 2.7) % 3].y))));
                } break;
                default: {
                    float3 v14 = running(float3(b[(i11 + 3) % 3].x, x, b[(k + 3) % 3].y));
                } break;
            }
        }
        if (b[(i8 + 1) % 3].x < 0.4375) {
            break;
        }
    }
    float v15 = bent(b[(k + 1) % 3].x, v7);
    Body v16 = second(b[(k + 1) % 3].x, float3(b[(k + 1) % 3].x, v7, 1.0), x, (k + 1) % 6);
    float v17 = v16.measure(a.x, (k + 2) % 6);
    float v18 = wave(0.25, v17);
    b[2].yx /= (1.5 + cos((b[int(abs(v7) * 2.7) % 3] / (1.5 + cos(b[(k + 1) % 3].x)))));
    float3 v19 = running(float3(b[(k + 3) % 3][(k + 2) % 2], v15, v18));
    float3x3 v20 = choose<float3x3>(float3x3(float3(v6.mass, v7, 1.375), v19, float3(1.5, v6.speed[int(abs(a.x) * 2.7) % 2], 0.25)), float3x3(float3(a.y, x, v7), float3(x, v18, v16.mass), float3(v17, x, v7)), int(abs(v16.scale) * 2.7) % 6);
    float2 v21 = first(v15, b, a.xy, int(abs(v6.speed.y) * 2.7) % 6);
    return wave(v7, v20[(k + 3) % 3].z) + 0.1875 * x + 0.0625 * a.x + 0.1875 * a.y - 0.375 * b[1].x - 0.0625 * b[2].x + 0.1875 * b[2].y - 0.25 * b[0].y + 0.375 * v6.speed.y - 0.125 * v6.speed.x - 0.3125 * v6.scale + 0.1875 * v6.mass - 0.375 * v7 + 0.3125 * v15 - 0.3125 * v16.mass + 0.25 * v16.speed.y - 0.1875 * v16.speed.x + 0.4375 * v16.scale - 0.4375 * v17 + 0.0625 * v18 + 0.0625 * v19.x - 0.125 * v19.y + 0.375 * v19.z + 0.0625 * v20[0].y - 0.25 * v20[0].z + 0.1875 * v20[1].x - 0.3125 * v20[2].y + 0.0625 * v21.y - 0.1875 * v21.x;
}

//TEST_INPUT:ubuffer(data=[0.3984375 0.9765625 0.7890625 -0.6953125 -0.7109375 0.0546875 0.7734375 0.3828125 -0.6953125 -0.75 0.875 0.375 0.4375 0.25 -0.375 -0.8125 -0.4375 0.75 3.0], stride=4):name=inputs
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

// RESULTS: -0.26527444 -0.26527444 -0.80396223 0.28882126 -0.42539148 0.12172442 -0.30358864 -0.21907536 -0.15883543 0.14430421 0.42937110 0.08577268
