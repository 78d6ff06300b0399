// Random program 3. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// 0.143559 0.143559 -0.113899 0.044688 0.000000 0.000000 -0.062500 -0.048092 0.037217 0.000000 -0.062500

// Neither rule is the true derivative, so the results show which was used.
[ForwardDerivative(bentForward)] [BackwardDerivative(bentBackward)] float bent(float a, float b) { return a * sin(b); }
typealias Pair = DifferentialPair<float>;
Pair bentForward(Pair a, Pair b) { return diffPair(bent(a.p, b.p), b.p * a.d + 0.5 * b.d); }
void bentBackward(inout Pair a, inout Pair b, float d) { a = diffPair(a.p, 0.75 * d); b = diffPair(b.p, a.p * d); }
[Differentiable]
float first(float x, float2 a, inout float2[3] b, int k) {
    a += (float2(0.75, 1.5) * clamp(b[0], (sin(a) - 1.25), (1.5 + cos(b[1]))));
    b[2].x += distance((float3(x, x, x) * float3(a.y, a.y, b[(k + 2) % 3].x)), clamp(float3(a.x, x, x), (sin(float3(b[int(abs(x) * 2.7) % 3].x, x, x)) - 1.25), (1.5 + cos(float3(x, b[2].y, b[2].x)))));
    return (x + a.y) - 0.125 * x + 0.25 * a.y - 0.25 * a.x - 0.0625 * b[2].y + 0.125 * b[0].y;
}
[Differentiable] [PreferRecompute]
float loss(float x, float3 a, float2x2 b, int k) {
    [MaxIters(2)] for (int i0 = (k + 1) % 2; i0 >= 0; i0--) {
        [MaxIters(2)] for (int i1 = 0; i1 <= (k + 1) % 2; i1++) {
            if (((bent(a.y, a.y) < 0.4375 || a[int(abs(x) * 2.7) % 3] < 0.4375) && (x + x) < 0.4375)) {
                continue;
            }
            if (((length(float3(b[(k + 3) % 2].x, b[int(abs(b[(i0 + 3) % 2].x) * 2.7) % 2].x, x)) < 0.4375 && bent(1.25, x) < 0.4375) && pow((1.5 + cos(a.y)), (0.75 * sin(1.125))) < 0.4375)) {
                break;
            }
        }
    }
    if (bent(b[(k + 1) % 2].y, b[(k + 3) % 2].x) < 0.4375) {
        return 1.0 - 0.375 * x - 0.125 * a.x - 0.0625 * b[1].y;
    }
    [MaxIters(3)] for (int i2 = (k + 2) % 3; i2 >= 0; i2--) {
        if (((k + 3) % 3 == 0 || x < 0.4375)) {
            break;
        }
        int i3 = 0;
        [MaxIters(2)] do {
            i3++;
            float2[3] v4 = {clamp(float2(x, x), (sin(float2(x, b[(i2 + 3) % 2].y)) - 1.25), (1.5 + cos(float2(x, x)))), clamp(float2(x, x), (sin(b[1]) - 1.25), (1.5 + cos(float2(x, x)))), abs(b[(k + 2) % 2])};
            float v5 = first(0.375, float2(x, x), v4, (k + 1) % 6);
        } while (i3 <= int(abs(b[1].y) * 2.7) % 2);
    }
    [MaxIters(3)] for (int i6 = 0; i6 <= (k + 2) % 3; i6++) {
        x /= (1.5 + cos(determinant(mul(float2x2(b[(k + 1) % 2], b[(i6 + 2) % 2]), float2x2(b[(i6 + 1) % 2], b[(k + 1) % 2])))));
        if (((k + 3) % 3 == 0 || int(abs(x) * 2.7) % 3 == 0)) {
            continue;
        }
        switch ((k + 1) % 4) {
            case 0: {
                a += (a * float3(a.x, x, a.x));
            } break;
            case 1: case 3: {
                k = (i6 + 3) % 6;
                x -= (bent(a.x, x) * (x * b[0].y));
                if (bent(a.z, x) < 0.4375) {
                    continue;
                }
            } break;
            default: {
                k = (i6 + 1) % 6;
                if (x < 0.4375) {
                    continue;
                }
            } break;
        }
    }
    [MaxIters(4)] for (int i7 = 0; i7 < 4; i7++) {
        float v8 = bent(x, b[int(abs(x) * 2.7) % 2].y);
        int i9 = 0;
        [MaxIters(2)] while (i9 <= (k + 1) % 2) {
            i9++;
            k = (i7 + 3) % 6;
            if (b[(i7 + 3) % 2].y < 0.4375) {
                return (b[int(abs(v8) * 2.7) % 2].x * v8) + 0.0625 * x - 0.0625 * a.z - 0.0625 * b[1].y + 0.375 * v8;
            }
            [MaxIters(3)] for (int i10 = 0; i10 < 3; i10++) {
                float2x2 v11 = (float2x2(b[(i7 + 3) % 2], b[(k + 3) % 2]) + 0.875);
                float2[3] v12 = {(b[1] + v11[0].x), normalize(v11[int(abs(v8) * 2.7) % 2]), (a.zx - v11[int(abs(x) * 2.7) % 2].yx)};
                v8 = bent(a[(i9 + 3) % 3], v12[0].y);
            }
        }
    }
    [MaxIters(3)] for (int i13 = 0; i13 < 3; i13++) {
        b /= (1.5 + cos(b));
    }
    float v14 = bent(b[(k + 1) % 2][(k + 2) % 2], x);
    float2[3] v15 = {(b[(k + 1) % 2] + b[(k + 2) % 2]), rsqrt((1.5 + cos(b[int(abs(b[0][(k + 2) % 2]) * 2.7) % 2]))), reflect(b[(k + 1) % 2], b[int(abs(b[(k + 2) % 2][int(abs(v14) * 2.7) % 2]) * 2.7) % 2])};
    float v16 = first(b[int(abs(x) * 2.7) % 2][int(abs(a.z) * 2.7) % 2], b[0], v15, int(abs(v15[(k + 1) % 3].x) * 2.7) % 6);
    return clamp(v15[0][(k + 3) % 2], (sin(v14) - 1.25), (1.5 + cos(v14))) - 0.25 * x - 0.25 * a.y + 0.0625 * a.x + 0.4375 * a.z + 0.25 * b[1].y - 0.125 * b[0].x - 0.1875 * b[0].y + 0.0625 * b[1].x + 0.1875 * v14 + 0.0625 * v15[0].x + 0.125 * v15[1].x + 0.4375 * v15[0].y + 0.1875 * v15[2].y - 0.125 * v16;
}

//TEST_INPUT:ubuffer(data=[0.8046875 -0.1328125 0.7734375 -1.0078125 -0.0859375 -0.3828125 -0.7734375 -1.3828125 0.625 0.9375 0.75 -0.5 0.5625 -1.0 -0.6875 -0.5 2.0], stride=4):name=inputs
RWStructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=11, stride=4):out,name=outputs
RWStructuredBuffer<float> outputs;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    float x; float dx; float3 a; float3 da; float2x2 b; float2x2 db;
    x = inputs[0]; dx = inputs[8];
    a.x = inputs[1]; da.x = inputs[9];
    a.y = inputs[2]; da.y = inputs[10];
    a.z = inputs[3]; da.z = inputs[11];
    b[0].x = inputs[4]; db[0].x = inputs[12];
    b[0].y = inputs[5]; db[0].y = inputs[13];
    b[1].x = inputs[6]; db[1].x = inputs[14];
    b[1].y = inputs[7]; db[1].y = inputs[15];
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
    outputs[7] = pb.d[0].x;
    outputs[8] = pb.d[0].y;
    outputs[9] = pb.d[1].x;
    outputs[10] = pb.d[1].y;
}

// RESULTS: 0.14355932 0.14355932 -0.11389873 0.04468750 0 0 -0.0625 -0.04809210 0.03721680 0 -0.0625
