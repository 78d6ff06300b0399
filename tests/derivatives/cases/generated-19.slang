// Random program 19. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// 0.013548 0.013548 0.432967 0.313215 -0.066654 0.019090 0.175016 0.390233 -0.704593 0.582406

struct Body : IDifferentiable {
    float mass; no_diff float scale; float2 speed;
    [Differentiable] [PreferCheckpoint]
    float measure(float x, int k) {
        x += (this.scale + this.mass);
        x *= atan(this.scale);
        return (this.mass / (1.5 + cos(x))) - 0.375 * this.mass - 0.0625 * this.scale + 0.125 * this.speed.y - 0.375 * this.speed.x - 0.375 * x;
    }
    [Differentiable] [mutating]
    float advance(float x, int k) {
        float2 v0 = atan(detach(this.speed));
        float2 v1 = atan(detach(this.speed));
        return (this.speed.x / (1.5 + cos(v0.y))) - 0.25 * this.mass - 0.3125 * this.scale + 0.3125 * this.speed.x - 0.0625 * this.speed.y + 0.4375 * x - 0.375 * v0.x - 0.0625 * v0.y + 0.0625 * v1.x + 0.25 * v1.y;
    }
}
[Differentiable] T wave<T : __BuiltinFloatingPointType>(T x, T y) { return x * sin(y) + T(0.5) * x; }
[Differentiable] T choose<T : IDifferentiable>(T a, T b, int k) { if (k % 2 == 0) return a; return b; }
[Differentiable] vector<float, N> running<let N : int>(vector<float, N> v)
{ [MaxIters(N)] for (int i = 1; i < N; i++) v[i] += sin(v[i - 1]); return v; }
[Differentiable]
float3 first(float x, inout float[4] a, Body b, int k) {
    a[(k + 2) % 4] = (b.scale + detach(0.875));
    float v2 = wave(a[(k + 1) % 4], 0.25);
    return detach(float3(a[int(abs(x) * 2.7) % 4], x, x)) - 0.4375 * x - 0.3125 * a[2] - 0.125 * a[1] + 0.375 * b.speed.y - 0.3125 * b.speed.x + 0.1875 * v2;
}
[Differentiable]
float loss(float x, float3 a, float3 b, int k) {
    float[4] v3 = {wave(x, b.y), detach(x), exp((0.75 * sin(b.y))), determinant(float3x3(a, b, b))};
    float3 v4 = first(x, v3, Body(x, detach(x), a.yx), (k + 3) % 6);
    Body v5 = Body((b.x / (1.5 + cos(v4[(k + 2) % 3]))), detach(x), (float2(x, v3[int(abs(b.z) * 2.7) % 4]) * b.zx));
    float v6 = v5.advance(v4.z, (k + 1) % 6);
    int i7 = 0;
    [MaxIters(4)] do {
        i7++;
        [MaxIters(4)] for (int i8 = 0; i8 <= int(abs(b[int(abs(b.z) * 2.7) % 3]) * 2.7) % 4; i8++) {
            float v9 = v5.advance(x, int(abs(a.x) * 2.7) % 6);
            [MaxIters(3)] for (int i10 = (k + 2) % 3; i10 >= 0; i10--) {
                if (atan2(b.x, (1.5 + cos(v4.z))) < 0.4375) {
                    continue;
                }
            }
            float2x2 v11 = exp((0.75 * sin(transpose(float2x2(v4.xz, a.zx)))));
        }
        [MaxIters(2)] for (int i12 = 0; i12 <= (i7 + 1) % 2; i12++) {
            if (determinant(float3x3(b, b, v4)) < 0.4375) {
                break;
            }
        }
    } while (i7 < 4);
    a /= (1.5 + cos((v4 * determinant(float2x2(float2(b.y, 0.25), float2(a.x, x))))));
    float v13 = Body(x, detach(v3[2]), float2(v5.scale, x)).measure(0.625, (k + 2) % 6);
    float v14 = wave(v6, v6);
    float2 v15 = running(float2(b.z, b.x));
    v15.x -= (v5.scale * v5.scale);
    int i16 = 0;
    [MaxIters(2)] while (i16 <= (k + 3) % 2) {
        i16++;
        [MaxIters(4)] for (int i17 = 0; i17 <= (i16 + 1) % 4; i17++) {
            v6 /= (1.5 + cos(choose<float>(v4.z, v14, (k + 3) % 6)));
            if (((v13 + v4.x) < 0.4375 || (k + 3) % 3 == 0)) {
                break;
            }
            float v18 = wave(v14, x);
        }
        v3[(k + 1) % 4] *= 0.75;
        if ((k + 2) % 3 == 0) {
            continue;
        }
    }
    v4 = exp((0.75 * sin(float3(0.375, b.y, a.x))));
    float v19 = choose<float>(v4.y, v14, (k + 2) % 6);
    return determinant(float2x2(v15, v15)) - 0.0625 * x + 0.125 * a.y + 0.4375 * a.z - 0.375 * a.x - 0.25 * b.y - 0.25 * b.z + 0.0625 * b.x + 0.1875 * v3[1] - 0.25 * v3[3] - 0.4375 * v3[2] - 0.4375 * v3[0] + 0.375 * v4.x - 0.4375 * v4.y + 0.25 * v4.z - 0.0625 * v5.scale + 0.375 * v5.speed.y + 0.375 * v5.speed.x - 0.1875 * v5.mass - 0.1875 * v6 - 0.25 * v13 + 0.25 * v14 + 0.125 * v15.y + 0.25 * v15.x + 0.25 * v19;
}

//TEST_INPUT:ubuffer(data=[0.9765625 -1.2265625 0.0234375 0.1015625 0.1328125 -0.2421875 1.0546875 0.9375 0.5625 -0.5 0.8125 0.5 0.9375 0.875 5.0], stride=4):name=inputs
RWStructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=10, stride=4):out,name=outputs
RWStructuredBuffer<float> outputs;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    float x; float dx; float3 a; float3 da; float3 b; float3 db;
    x = inputs[0]; dx = inputs[7];
    a.x = inputs[1]; da.x = inputs[8];
    a.y = inputs[2]; da.y = inputs[9];
    a.z = inputs[3]; da.z = inputs[10];
    b.x = inputs[4]; db.x = inputs[11];
    b.y = inputs[5]; db.y = inputs[12];
    b.z = inputs[6]; db.z = inputs[13];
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
    outputs[6] = pa.d.z;
    outputs[7] = pb.d.x;
    outputs[8] = pb.d.y;
    outputs[9] = pb.d.z;
}

// RESULTS: 0.01354764 0.01354764 0.43296706 0.31321458 -0.06665412 0.01908976 0.17501561 0.39023305 -0.70459269 0.58240590
