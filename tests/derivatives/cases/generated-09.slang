// Random program 9. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// 2.171264 2.171264 25.925469 0.187500 0.099756 5.300054 -10.803697 -1.932498 18.377452

struct Body : IDifferentiable {
    float mass; no_diff float scale; float2 speed;
    [Differentiable]
    float measure(float x, int k) {
        float2 v0 = (abs(this.speed.xy) * float2(this.scale, this.speed[int(abs(this.speed.y) * 2.7) % 2]));
        float2 v1 = tanh(float2(this.mass, this.mass));
        return length(v0) + 0.375 * this.mass - 0.25 * this.scale + 0.25 * this.speed.y + 0.375 * this.speed.x + 0.1875 * x + 0.25 * v0.x + 0.1875 * v0.y - 0.125 * v1.x + 0.3125 * v1.y;
    }
    [Differentiable] [mutating]
    float advance(float x, int k) {
        float v2 = Body(this.scale, 0.75, this.speed).measure(this.mass, (k + 1) % 6);
        if ((int(abs(this.speed.x) * 2.7) % 3 == 0 || (this.mass + this.scale) < 0.4375)) {
            k = (k + 3) % 6;
        }
        else {
            if ((k + 2) % 3 == 0) {
                x /= (1.5 + cos(tanh(this.mass)));
                v2 *= abs(this.mass);
            }
            else {
                if (dot(float3(v2, x, v2), float3(this.mass, this.mass, this.speed.x)) < 0.4375) {
                    return (this.scale - this.mass) + 0.0625 * this.mass + 0.1875 * this.scale - 0.1875 * this.speed.x + 0.375 * x - 0.3125 * v2;
                }
            }
            this.mass = Body(v2, 0.375, float2(v2, x)).measure(this.speed.y, (k + 2) % 6);
            if (((Body(v2, 0.875, this.speed).measure(x, (k + 3) % 6) < 0.4375 && 0.375 < 0.4375) || ((this.mass / (1.5 + cos(0.25))) < 0.4375 && abs(this.mass) < 0.4375))) {
                if (((((k + 3) % 3 == 0 || exp2((0.75 * sin(this.mass))) < 0.4375) && dot(this.speed, this.speed) < 0.4375) && (k + 1) % 3 == 0)) {
                    return (0.875 + v2) + 0.4375 * this.mass + 0.3125 * this.scale + 0.375 * this.speed.x + 0.4375 * x + 0.25 * v2;
                }
                k = (k + 3) % 6;
            }
            else {
                Body v3 = Body(cos(v2), 1.25, float2(this.speed[int(abs(v2) * 2.7) % 2], this.scale));
                float3x3 v4 = ((((this.scale < 0.4375 || exp2((0.75 * sin(this.speed.y))) < 0.4375) && abs(x) < 0.4375) && tanh(x) < 0.4375) ? float3x3(float3(x, v2, this.scale), float3(v3.speed[int(abs(v2) * 2.7) % 2], v2, 0.625), float3(this.scale, v2, v3.speed.y)) : tanh(float3x3(float3(v3.speed.x, this.scale, v3.mass), float3(this.speed.x, this.mass, x), float3(x, x, 0.875))));
            }
        }
        return Body(1.125, 1.5, this.speed).measure(x, int(abs(this.speed.x) * 2.7) % 6) + 0.4375 * this.mass - 0.375 * this.scale - 0.3125 * this.speed.x - 0.3125 * this.speed.y - 0.25 * x + 0.125 * v2;
    }
}
// Neither rule is the true derivative, so the results show which was used.
[ForwardDerivative(bentForward)] [BackwardDerivative(bentBackward)] float bent(float a, float b) { return a * sin(b); }
typealias Pair = DifferentialPair<float>;
Pair bentForward(Pair a, Pair b) { return diffPair(bent(a.p, b.p), b.p * a.d + 0.5 * b.d); }
void bentBackward(inout Pair a, inout Pair b, float d) { a = diffPair(a.p, 0.75 * d); b = diffPair(b.p, a.p * d); }
[Differentiable] [PreferRecompute]
float first(float x, float a, out float3x3 b, int k) {
    b = transpose(cos(float3x3(float3(0.875, a, a), float3(a, a, x), float3(a, x, 1.375))));
    a /= (1.5 + cos(exp2((0.75 * sin((a / (1.5 + cos(x))))))));
    if (int(abs(a) * 2.7) % 3 == 0) {
        switch ((k + 3) % 4) {
            case 0: {
                Body v5 = Body((b[0].z * x), 0.625, cos(b[1].zy));
                float v6 = v5.advance(v5.scale, (k + 3) % 6);
            } break;
            case 1: case 3: {
                float v7 = (abs(b[(k + 3) % 3].x) / (1.5 + cos(1.25)));
                b[(k + 3) % 3] /= (1.5 + cos(float3(a, a, a)));
            } break;
            default: {
                Body v8 = Body(length(float2(x, x)), 0.875, (float2(b[(k + 3) % 3][int(abs(a) * 2.7) % 3], b[int(abs(a) * 2.7) % 3].x) - b[1].z));
                float v9 = v8.advance(a, (k + 1) % 6);
                x += abs(abs(v8.mass));
                a += (bent(x, a) - 0.75);
            } break;
        }
        float3x3 v10 = tanh(transpose(b));
        if ((k + 1) % 3 == 0) {
            a /= (1.5 + cos((v10[int(abs(a) * 2.7) % 3].x * b[(k + 1) % 3].y)));
        }
        else {
            Body v11 = Body((a / (1.5 + cos(x))), 1.0, reflect(float2(v10[(k + 3) % 3].z, x), float2(a, a)));
            float v12 = v11.advance(a, (k + 3) % 6);
            float3x3 v13 = ((b * a) - exp2((0.75 * sin(v10[(k + 1) % 3][(k + 2) % 3]))));
            x += 1.25;
        }
    }
    return (dot(b[0], b[int(abs(x) * 2.7) % 3]) < 0.4375 ? a : a) - 0.4375 * x - 0.4375 * a - 0.25 * b[0].y - 0.1875 * b[1].z;
}
[Differentiable]
float loss(float x, float2 a, Body b, int k) {
    float v14 = b.advance(a.x, (k + 1) % 6);
    float v15 = b.measure(v14, (k + 2) % 6);
    k = (k + 2) % 6;
    if ((0.875 - x) < 0.4375) {
        a.x = (b.measure(b.scale, (k + 3) % 6) + (b.mass * 0.25));
        v14 /= (1.5 + cos(((int(abs(v15) * 2.7) % 3 == 0 && (k + 1) % 3 == 0) ? tanh(b.mass) : (a.x * b.mass))));
        if (((int(abs(a.x) * 2.7) % 3 == 0 && ((int(abs(x) * 2.7) % 3 == 0 && (a.x * x) < 0.4375) && exp2((0.75 * sin(x))) < 0.4375)) && (b.scale * a.x) < 0.4375)) {
            b.scale = 1.0;
            float v16 = b.measure(v14, (k + 3) % 6);
        }
    }
    float v17 = b.advance(v14, (k + 1) % 6);
    float2 v18 = (cos(a) / (1.5 + cos(exp2((0.75 * sin(a.y))))));
    if ((((dot(a, a) < 0.4375 && (abs(v18.y) < 0.4375 && (k + 3) % 3 == 0)) || v15 < 0.4375) ? v17 : v14) < 0.4375) {
        v18.yx = (float2(v17, x) * x);
        k = (k + 3) % 6;
    }
    if (Body(v17, 0.875, a.xy).measure(v17, (k + 2) % 6) < 0.4375) {
        v18.xy -= (v18 + v18);
    }
    else {
        a[(k + 1) % 2] /= (1.5 + cos((dot(float3(v17, v14, a.y), float3(a.x, v15, a.y)) * dot(a, a))));
    }
    float3x3 v19 = ((float3x3(float3(a.x, a.y, x), float3(v14, v14, b.scale), float3(v15, 1.0, v15)) * float3x3(float3(x, 1.375, x), float3(v18[int(abs(a.y) * 2.7) % 2], 0.875, v15), float3(v17, 0.5, v14))) / (1.5 + cos((float3x3(float3(v14, a.x, v14), float3(1.5, b.scale, v14), float3(a.y, v14, v17)) * v15))));
    float v20 = first(v15, 1.125, v19, (k + 2) % 6);
    float v21 = bent(v15, v14);
    return 1.5 + 0.1875 * x - 0.3125 * a.y - 0.125 * a.x - 0.1875 * b.speed.y - 0.4375 * b.mass - 0.25 * b.scale - 0.25 * b.speed.x + 0.1875 * v14 - 0.1875 * v15 + 0.4375 * v17 + 0.125 * v18.y + 0.0625 * v18.x - 0.125 * v19[1].x + 0.0625 * v19[2].x + 0.25 * v19[0].z + 0.375 * v19[1].y + 0.375 * v20 - 0.4375 * v21;
}

//TEST_INPUT:ubuffer(data=[0.6171875 0.6640625 -1.3515625 1.0703125 -1.2890625 -0.2734375 -1.1171875 0.3125 -0.625 0.875 -0.875 0.0 -0.625 0.6875 1.0], stride=4):name=inputs
RWStructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=9, stride=4):out,name=outputs
RWStructuredBuffer<float> outputs;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    float x; float dx; float2 a; float2 da; Body b; Body.Differential db;
    x = inputs[0]; dx = inputs[7];
    a.x = inputs[1]; da.x = inputs[8];
    a.y = inputs[2]; da.y = inputs[9];
    b.mass = inputs[3]; db.mass = inputs[10];
    b.scale = inputs[4];
    b.speed.x = inputs[5]; db.speed.x = inputs[12];
    b.speed.y = inputs[6]; db.speed.y = inputs[13];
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
    outputs[6] = pb.d.mass;
    outputs[7] = pb.d.speed.x;
    outputs[8] = pb.d.speed.y;
}

// RESULTS: 2.17126 2.17126 25.9255 0.1875 0.09975600 5.30005 -10.8037 -1.9325 18.3775
