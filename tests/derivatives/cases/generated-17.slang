// Random program 17. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// -0.023177 -0.023177 -2.049355 1.229182 -1.002783 -0.275459 0.000000 0.000000 -1.286385 0.000000 0.000000 -3.203878 0.000000 -0.437500 -0.437500

[Differentiable] [PreferCheckpoint]
float first(float x, float a, float2 b, int k) {
    x = determinant((float3x3(float3(b.y, x, x), float3(b.y, a, 0.75), float3(x, b.y, a)) / (1.5 + cos(a))));
    x += length(float3(b.x, b.x, a));
    return (b.y * 0.25) - 0.1875 * x - 0.125 * a - 0.25 * b.x - 0.1875 * b.y;
}
[Differentiable] [PreferCheckpoint]
float loss(float x, float2 a, float3x3 b, int k) {
    float v0 = first(a.x, x, a, (k + 3) % 6);
    float v1 = first(v0, x, float2(v0, x), (k + 1) % 6);
    [MaxIters(4)] for (int i2 = 0; i2 <= (k + 3) % 4; i2++) {
        [ForceUnroll] for (int i3 = 0; i3 < 4; i3++) {
            if ((i2 + 2) % 3 == 0) {
                continue;
            }
            b[1].xy = float2((x + 0.75), length(float2(v1, v1)));
            if ((cos(a.x) < 0.4375 || int(abs(a.y) * 2.7) % 3 == 0)) {
                break;
            }
        }
        [MaxIters(2)] for (int i4 = 0; i4 < 2; i4++) {
            int i5 = 0;
            [MaxIters(2)] do {
                i5++;
                a.x *= ((1.375 + b[(i4 + 3) % 3].z) - (b[int(abs(v0) * 2.7) % 3].z * v1));
            } while (i5 < 2);
        }
    }
    float v6 = first(v1, 0.25, a, int(abs(a[(k + 1) % 2]) * 2.7) % 6);
    float v7 = x;
    return first(v1, x, float2(v6, v6), int(abs(x) * 2.7) % 6) + 0.375 * x - 0.3125 * a.y - 0.3125 * a.x - 0.4375 * b[2].z + 0.1875 * b[1].x - 0.375 * b[1].z - 0.4375 * b[2].y - 0.125 * v0 - 0.4375 * v1 + 0.4375 * v6 + 0.4375 * v7;
}

//TEST_INPUT:ubuffer(data=[0.4296875 1.0234375 1.2734375 -0.1640625 -1.1953125 0.3203125 -0.7890625 -1.4921875 -0.5234375 0.3046875 -0.5234375 -0.9609375 -0.9375 0.625 0.5625 0.6875 -0.375 -1.0 0.9375 -0.4375 0.4375 -0.9375 0.9375 -0.9375 1.0], stride=4):name=inputs
RWStructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=15, stride=4):out,name=outputs
RWStructuredBuffer<float> outputs;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    float x; float dx; float2 a; float2 da; float3x3 b; float3x3 db;
    x = inputs[0]; dx = inputs[12];
    a.x = inputs[1]; da.x = inputs[13];
    a.y = inputs[2]; da.y = inputs[14];
    b[0].x = inputs[3]; db[0].x = inputs[15];
    b[0].y = inputs[4]; db[0].y = inputs[16];
    b[0].z = inputs[5]; db[0].z = inputs[17];
    b[1].x = inputs[6]; db[1].x = inputs[18];
    b[1].y = inputs[7]; db[1].y = inputs[19];
    b[1].z = inputs[8]; db[1].z = inputs[20];
    b[2].x = inputs[9]; db[2].x = inputs[21];
    b[2].y = inputs[10]; db[2].y = inputs[22];
    b[2].z = inputs[11]; db[2].z = inputs[23];
    int k = int(inputs[24]);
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
    outputs[8] = pb.d[0].z;
    outputs[9] = pb.d[1].x;
    outputs[10] = pb.d[1].y;
    outputs[11] = pb.d[1].z;
    outputs[12] = pb.d[2].x;
    outputs[13] = pb.d[2].y;
    outputs[14] = pb.d[2].z;
}

// RESULTS: -0.02317746 -0.02317746 -2.04935 1.22918 -1.00278 -0.27545917 0 0 -1.28639 0 0 -3.20388 0 -0.4375 -0.4375
