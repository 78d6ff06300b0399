// Random program 7. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// 2.959770 2.959770 0.455852 -0.375000 0.424115 0.258032 -0.606361 -0.203315 -0.390815 0.187500

struct Body : IDifferentiable {
    float mass; no_diff float scale; float2 speed;
    [Differentiable] [PreferCheckpoint]
    float measure(float x, int k) {
        [MaxIters(2)] for (int i0 = (k + 3) % 2; i0 >= 0; i0--) {
            k = (i0 + 1) % 6;
        }
        if (((((k + 1) % 3 == 0 || (k + 1) % 3 == 0) || (dot(this.speed, this.speed) < 0.4375 && mad(x, this.mass, (0.75 * sin(1.0))) < 0.4375)) || ((k + 1) % 3 == 0 || (k + 3) % 3 == 0))) {
            x = 1.125;
        }
        return cos(x) - 0.0625 * this.mass + 0.375 * this.scale - 0.375 * this.speed.y - 0.4375 * this.speed.x - 0.0625 * x;
    }
    [Differentiable] [PreferRecompute] [mutating]
    float advance(float x, int k) {
        if ((length(float3(x, x, x)) < 0.4375 || (int(abs(this.speed.y) * 2.7) % 3 == 0 ? x : this.mass) < 0.4375)) {
            this.mass -= 0.75;
            int v1 = (k + 2) % 6;
        }
        this.mass /= (1.5 + cos(rsqrt((1.5 + cos((this.speed.x + this.scale))))));
        return detach(this.mass) - 0.1875 * this.mass + 0.125 * this.scale + 0.1875 * this.speed.y + 0.125 * this.speed.x + 0.0625 * x;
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
float2[3] first(float x, inout float2[3] a, out float2[3] b, int k) {
    b = {detach(a[int(abs(x) * 2.7) % 3].xy), (a[(k + 2) % 3] - 0.75), a[(k + 2) % 3]};
    x = mad(a[int(abs(x) * 2.7) % 3].x, b[(k + 3) % 3][int(abs(b[(k + 2) % 3].x) * 2.7) % 2], (0.75 * sin(b[2].x)));
    [MaxIters(3)] for (int i2 = (k + 2) % 3; i2 >= 0; i2--) {
        [MaxIters(3)] for (int i3 = 0; i3 <= (i2 + 3) % 3; i3++) {
            k = (i2 + 1) % 6;
            b[(i3 + 2) % 3] = mad((((int(abs(a[2].x) * 2.7) % 3 == 0 && (((k + 1) % 3 == 0 ? x : x) < 0.4375 || Body(x, detach(a[(k + 1) % 3][int(abs(x) * 2.7) % 2]), a[(k + 1) % 3]).measure(x, int(abs(a[int(abs(a[0].x) * 2.7) % 3].x) * 2.7) % 6) < 0.4375)) || (a[(k + 3) % 3].x + b[2].y) < 0.4375) ? b[(i2 + 2) % 3] : a[2]), (a[(k + 2) % 3] / (1.5 + cos(b[int(abs(x) * 2.7) % 3].x))), (0.75 * sin((a[1] + 0.625))));
        }
        a[(k + 1) % 3].yx += clamp(detach(b[(i2 + 1) % 3]), (sin(normalize(float2(a[int(abs(b[(k + 1) % 3][(k + 1) % 2]) * 2.7) % 3].x, x))) - 1.25), (1.5 + cos(a[(k + 2) % 3])));
    }
    return a;
}
[Differentiable]
float second(float x, out float[4] a, inout float2[3] b, int k) {
    a = {1.375, cos(x), ((k + 3) % 3 == 0 ? x : 1.0), (x * x)};
    a[1] = determinant(float2x2(b[(k + 2) % 3], b[(k + 1) % 3]));
    x /= (1.5 + cos((a[(k + 1) % 4] * a[(k + 2) % 4])));
    return bent(a[int(abs(a[int(abs(b[(k + 1) % 3][(k + 3) % 2]) * 2.7) % 4]) * 2.7) % 4], a[(k + 3) % 4]) + 0.375 * x + 0.0625 * b[2].y + 0.0625 * b[0].x - 0.0625 * a[0] - 0.3125 * a[1];
}
[Differentiable]
float loss(float x, float3 a, Body b, int k) {
    float2x2 v4 = choose<float2x2>(float2x2(b.speed.xy, a.zy), float2x2(float2(a.y, a.x), a.yx), (k + 3) % 6);
    Body v5 = Body((b.mass + b.speed.x), detach(a[(k + 1) % 3]), detach(v4[int(abs(x) * 2.7) % 2]));
    float3 v6 = running(a);
    float[4] v7 = {cos(v5.mass), (v5.speed.x + v6.y), bent(b.scale, v5.scale), (x + x)};
    float2[3] v8 = {(v6.xy - v5.scale), detach(v6.yz), v5.speed};
    float v9 = second(v5.scale, v7, v8, (k + 1) % 6);
    float v10 = bent(v8[2].y, v5.scale);
    float v11 = wave(v5.scale, v5.mass);
    [MaxIters(3)] for (int i12 = 0; i12 <= (k + 3) % 3; i12++) {
        if ((((v6.z + v5.speed.y) < 0.4375 ? v11 : b.scale) < 0.4375 || length(b.speed) < 0.4375)) {
            break;
        }
        [MaxIters(3)] for (int i13 = 0; i13 <= int(abs(v6.x) * 2.7) % 3; i13++) {
            v7 = {v11, a.x, v7[(i12 + 1) % 4], x};
            a.y *= determinant(v4);
            float3 v14 = running(v6);
        }
    }
    if (((k + 3) % 3 == 0 && ((b.mass * v10) < 0.4375 && (0.75 * 0.875) < 0.4375))) {
        [ForceUnroll] for (int i15 = 0; i15 < 3; i15++) {
            [MaxIters(2)] for (int i16 = 0; i16 < 2; i16++) {
                float v17 = b.advance(v9, (i16 + 2) % 6);
                float v18 = b.advance(v4[1].y, int(abs(v7[int(abs(x) * 2.7) % 4]) * 2.7) % 6);
            }
            v9 /= (1.5 + cos((detach(v7[1]) + b.measure(v9, (i15 + 2) % 6))));
        }
        v11 += bent(v6.x, 1.25);
        float v19 = second(v10, v7, v8, (k + 3) % 6);
    }
    v4[int(abs(v10) * 2.7) % 2].xy = (rsqrt((1.5 + cos(v4[(k + 2) % 2]))) / (1.5 + cos((b.scale - v11))));
    if (int(abs(a.x) * 2.7) % 3 == 0) {
        int i20 = 0;
        [MaxIters(3)] while (i20 < 3) {
            i20++;
            if (((int(abs(v6.y) * 2.7) % 3 == 0 && (k + 2) % 3 == 0) && ((v10 + v5.scale) < 0.4375 && ((length(float3(v6.x, v4[(i20 + 2) % 2].y, v6[(i20 + 1) % 3])) < 0.4375 || b.measure(v6.y, int(abs(v4[(k + 3) % 2].y) * 2.7) % 6) < 0.4375) || ((i20 + 1) % 3 == 0 && v10 < 0.4375))))) {
                break;
            }
            [MaxIters(2)] for (int i21 = 0; i21 < 2; i21++) {
                if (length(v6) < 0.4375) {
                    break;
                }
            }
            v8 = v8;
        }
        [MaxIters(4)] for (int i22 = 0; i22 <= int(abs(v11) * 2.7) % 4; i22++) {
            if ((a.x / (1.5 + cos(x))) < 0.4375) {
                continue;
            }
        }
        int i23 = 0;
        [MaxIters(4)] do {
            i23++;
            v8 = {b.speed, v6.zy, v8[(k + 2) % 3].yx};
        } while (i23 < 4);
    }
    else {
        x -= mad(v8[0][(k + 3) % 2], v8[(k + 2) % 3].y, (0.75 * sin(v8[(k + 3) % 3].y)));
        [MaxIters(3)] for (int i24 = 0; i24 < 3; i24++) {
            [MaxIters(4)] for (int i25 = 0; i25 <= (k + 3) % 4; i25++) {
                if (bent(v5.mass, x) < 0.4375) {
                    continue;
                }
                float[4] v26 = {(b.scale * v11), Body(x, detach(v5.speed.x), v4[int(abs(v9) * 2.7) % 2]).measure(v9, (k + 1) % 6), v8[0].x, (v7[(k + 3) % 4] - v9)};
                float v27 = second(v10, v26, v8, (i24 + 1) % 6);
            }
        }
    }
    Body v28 = Body((b.scale / (1.5 + cos(v4[(k + 3) % 2].y))), detach(v5.mass), (v8[(k + 1) % 3] * v7[(k + 2) % 4]));
    float v29 = v28.advance(0.25, (k + 3) % 6);
    float2[3] v30 = v8;
    float2[3] v31 = v8;
    float2[3] v32 = first(v7[int(abs(v9) * 2.7) % 4], v30, v31, (k + 3) % 6);
    v7[(k + 2) % 4] = v28.measure(v9, (k + 1) % 6);
    float v33 = v5.measure(0.375, int(abs(a.z) * 2.7) % 6);
    return detach(v4[int(abs(v31[0].x) * 2.7) % 2][(k + 3) % 2]) - 0.375 * x + 0.4375 * a.y - 0.4375 * a.z + 0.125 * a.x + 0.25 * b.speed.y + 0.1875 * b.mass + 0.1875 * b.scale - 0.25 * b.speed.x + 0.4375 * v4[1].x - 0.0625 * v4[0].x + 0.25 * v4[1].y - 0.3125 * v4[0].y - 0.0625 * v5.scale + 0.375 * v5.speed.x - 0.375 * v5.mass + 0.375 * v5.speed.y + 0.375 * v6.y - 0.125 * v6.x + 0.1875 * v6.z + 0.4375 * v7[1] + 0.1875 * v7[2] - 0.25 * v7[0] - 0.3125 * v7[3] - 0.0625 * v8[2].x - 0.4375 * v8[0].x - 0.3125 * v8[1].x - 0.125 * v8[0].y + 0.125 * v9 + 0.375 * v10 - 0.0625 * v11 + 0.375 * v28.speed.x - 0.125 * v28.speed.y - 0.0625 * v28.mass - 0.4375 * v28.scale + 0.25 * v29 + 0.375 * v30[2].y + 0.3125 * v30[0].y + 0.375 * v30[0].x + 0.375 * v30[2].x - 0.125 * v31[1].x - 0.375 * v31[1].y + 0.125 * v31[0].x + 0.375 * v31[0].y - 0.25 * v32[2].x - 0.375 * v32[1].x + 0.3125 * v32[0].x - 0.25 * v32[0].y + 0.1875 * v33;
}

//TEST_INPUT:ubuffer(data=[-0.8359375 1.1328125 0.3203125 -0.9296875 0.6953125 0.3984375 0.6796875 -1.1015625 0.9375 -0.4375 0.9375 -0.375 -0.4375 0.0 -0.8125 0.625 0.0], stride=4):name=inputs
RWStructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=10, stride=4):out,name=outputs
RWStructuredBuffer<float> outputs;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    float x; float dx; float3 a; float3 da; Body b; Body.Differential db;
    x = inputs[0]; dx = inputs[8];
    a.x = inputs[1]; da.x = inputs[9];
    a.y = inputs[2]; da.y = inputs[10];
    a.z = inputs[3]; da.z = inputs[11];
    b.mass = inputs[4]; db.mass = inputs[12];
    b.scale = inputs[5];
    b.speed.x = inputs[6]; db.speed.x = inputs[14];
    b.speed.y = inputs[7]; db.speed.y = inputs[15];
    int k = int(inputs[16]);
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
    outputs[7] = pb.d.mass;
    outputs[8] = pb.d.speed.x;
    outputs[9] = pb.d.speed.y;
}

// RESULTS: 2.95977 2.95977 0.45585163 -0.375 0.42411485 0.25803162 -0.60636090 -0.20331452 -0.39081452 0.1875
