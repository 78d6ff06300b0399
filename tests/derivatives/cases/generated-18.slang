// Random program 18. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// 0.257267 0.257267 -0.244243 -0.225772 -0.074377 0.801490 0.496248 -0.309787

[Differentiable] [PreferRecompute]
float2 first(float x, float2[3] a, float3x3 b, int k) {
    float v0 = length(b[(k + 1) % 3]);
    switch ((k + 1) % 4) {
        case 0: {
            b[1] -= b[0];
        } break;
        case 1: case 3: {
            float3x3 v1 = mul(float3x3(b[(k + 3) % 3], b[(k + 1) % 3], b[2]), (b / (1.5 + cos(b))));
        } break;
        default: {
            switch ((k + 1) % 4) {
                case 0: {
                    x -= 0.875;
                    a = a;
                } break;
                case 1: case 3: {
                    b[0] /= (1.5 + cos((b[0] - v0)));
                } break;
                default: {
                    float[4] v2 = {length(a[0]), (a[1].x / (1.5 + cos(x))), distance(b[0].yz, float2(0.375, x)), 0.75};
                    a[2].y += exp2((0.75 * sin((v2[int(abs(v2[0]) * 2.7) % 4] * b[0].x))));
                } break;
            }
            int i3 = 0;
            [MaxIters(2)] while (i3 <= (k + 1) % 2) {
                i3++;
                float[4] v4 = {sqrt((1.5 + cos(x))), (a[int(abs(x) * 2.7) % 3].y * x), exp((0.75 * sin(b[int(abs(a[int(abs(x) * 2.7) % 3][(k + 2) % 2]) * 2.7) % 3].y))), (b[(k + 1) % 3][(k + 1) % 3] * b[1][(i3 + 3) % 3])};
                a[2].y -= frac(exp2((0.75 * sin(x))));
                if (int(abs(v0) * 2.7) % 3 == 0) {
                    continue;
                }
            }
            v0 = determinant(float2x2(a[int(abs(x) * 2.7) % 3], a[(k + 2) % 3]));
        } break;
    }
    return exp2((0.75 * sin(a[(k + 3) % 3]))) + 0.4375 * x - 0.125 * a[1].y - 0.1875 * a[2].y - 0.125 * b[2].y + 0.1875 * b[1].y + 0.1875 * v0;
}
[Differentiable]
float second(float x, inout float3x3 a, float2[3] b, int k) {
    switch (int(abs(x) * 2.7) % 4) {
        case 0: {
            k = (k + 3) % 6;
        } break;
        case 1: case 3: {
            [MaxIters(4)] for (int i5 = 0; i5 <= (k + 2) % 4; i5++) {
                b[(i5 + 3) % 3].yx = sqrt((1.5 + cos(a[(k + 1) % 3].xz)));
            }
        } break;
        default: {
            a[(k + 3) % 3].z -= (b[1].y - 0.75);
            b[0][int(abs(a[2].z) * 2.7) % 2] = sqrt((1.5 + cos(a[2].z)));
        } break;
    }
    switch ((k + 1) % 4) {
        case 0: {
            float2 v6 = first(x, b, a, (k + 1) % 6);
            x *= (exp2((0.75 * sin(v6.x))) * (0.375 * a[0][(k + 3) % 3]));
            switch ((k + 3) % 4) {
                case 0: {
                    x = determinant((float2x2(b[0], b[(k + 3) % 3]) + x));
                } break;
                case 1: case 3: {
                    if (1.0 < 0.4375) {
                        return (v6.x * x) + 0.375 * x + 0.1875 * a[0].z - 0.4375 * b[1].y - 0.375 * v6.x;
                    }
                    if ((exp((0.75 * sin(v6.y))) < 0.4375 && exp((0.75 * sin(b[(k + 2) % 3].y))) < 0.4375)) {
                        return (b[int(abs(x) * 2.7) % 3].x + x) + 0.4375 * x + 0.3125 * a[1].x - 0.0625 * b[0].y - 0.1875 * v6.y;
                    }
                    b = b;
                } break;
                default: {
                    x = exp2((0.75 * sin(1.125)));
                } break;
            }
        } break;
        case 1: case 3: {
            switch ((k + 3) % 4) {
                case 0: {
                    float3x3 v7 = exp2((0.75 * sin(mul(a, a))));
                    float v8 = b[0].x;
                } break;
                case 1: case 3: {
                    if (int(abs(x) * 2.7) % 3 == 0) {
                        return (x / (1.5 + cos(b[(k + 2) % 3].x))) - 0.375 * x - 0.3125 * a[2].y + 0.4375 * b[2].y;
                    }
                } break;
                default: {
                    float v9 = dot((b[(k + 3) % 3] * b[(k + 2) % 3]), (b[0] - b[0].x));
                    if (1.125 < 0.4375) {
                        return (v9 + x) - 0.25 * x + 0.1875 * a[1].y + 0.1875 * b[1].x + 0.4375 * v9;
                    }
                } break;
            }
        } break;
        default: {
            [MaxIters(2)] for (int i10 = (k + 2) % 2; i10 >= 0; i10--) {
                float v11 = sqrt((1.5 + cos((x * a[(i10 + 3) % 3].z))));
                a[2].zyx += mul(a, a[int(abs(x) * 2.7) % 3]);
                x = sqrt((1.5 + cos((b[(i10 + 3) % 3].y * x))));
            }
            float2 v12 = (exp2((0.75 * sin(a[2].yx))) * sqrt((1.5 + cos(a[(k + 3) % 3].yz))));
        } break;
    }
    return determinant(float2x2(b[(k + 1) % 3], b[(k + 3) % 3])) + 0.1875 * x + 0.0625 * a[2].y - 0.125 * a[0].z - 0.125 * b[2].x + 0.25 * b[0].y;
}
[Differentiable] [PreferRecompute]
float loss(float x, float2 a, float2 b, int k) {
    k = (k + 3) % 6;
    float2x2 v13 = mul(mul(float2x2(a, b), float2x2(b, a)), mul(float2x2(b, b), float2x2(a, b)));
    v13 /= (1.5 + cos(((float2x2(float2(b[(k + 2) % 2], b[(k + 2) % 2]), v13[int(abs(x) * 2.7) % 2]) + v13) / (1.5 + cos(length(a.yx))))));
    float3x3 v14 = frac(transpose(float3x3(float3(b.y, v13[1].x, b.y), float3(x, x, 0.25), float3(b[(k + 2) % 2], x, a.x))));
    float v15 = second(a[int(abs(x) * 2.7) % 2], v14, {v13[0], a, b}, (k + 1) % 6);
    v15 *= x;
    float2 v16 = first(b.x, {a, v13[(k + 3) % 2], float2(b.x, v15)}, float3x3(float3(v15, v14[(k + 1) % 3].z, v15), v14[2], v14[(k + 3) % 3].xyz), (k + 2) % 6);
    float3x3 v17 = sqrt((1.5 + cos(transpose(v14))));
    return (a.y * a.y) + 0.0625 * x - 0.1875 * a.y - 0.375 * a.x + 0.0625 * b.x - 0.375 * b.y - 0.0625 * v13[1].y - 0.4375 * v13[1].x - 0.1875 * v13[0].x - 0.375 * v13[0].y + 0.3125 * v14[2].z - 0.125 * v14[1].z + 0.25 * v14[1].x - 0.25 * v14[1].y + 0.3125 * v15 + 0.375 * v16.x + 0.375 * v16.y + 0.25 * v17[2].x - 0.125 * v17[2].y - 0.3125 * v17[1].y - 0.375 * v17[0].z;
}

//TEST_INPUT:ubuffer(data=[-0.4296875 0.4140625 0.5859375 0.3671875 -0.6015625 0.6875 1.0 -0.25 -0.25 -1.0 0.0], stride=4):name=inputs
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

// RESULTS: 0.25726723 0.25726723 -0.24424306 -0.22577178 -0.07437738 0.80149 0.49624822 -0.30978696
