// Random program 10. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// 1.610041 1.610041 -2.870334 -0.162868 -0.010673 -0.192854 -0.935430 -1.172210 -0.375000 0.312500 0.250000 0.000000 0.000000 0.369632 -0.125000 0.000000

struct Body : IDifferentiable {
    float mass; no_diff float scale; float2 speed;
    [Differentiable]
    float measure(float x, int k) {
        k = (k + 3) % 6;
        if ((this.mass - x) < 0.4375) {
            x -= ((this.scale + this.mass) < 0.4375 ? x : this.speed.x);
            float3 v0 = rcp((1.5 + cos(rsqrt((1.5 + cos(float3(this.mass, this.scale, this.scale)))))));
        }
        else {
            int i1 = 0;
            [MaxIters(3)] while (i1 <= (k + 2) % 3) {
                i1++;
                if ((k + 2) % 3 == 0) {
                    break;
                }
                float v2 = log((1.5 + cos(x)));
                float v3 = (v2 * (x - this.scale));
            }
            x = (this.speed.y * this.mass);
        }
        return (this.mass / (1.5 + cos(this.scale))) - 0.25 * this.mass + 0.4375 * this.scale - 0.25 * this.speed.y - 0.375 * this.speed.x + 0.1875 * x;
    }
    [Differentiable] [mutating]
    float advance(float x, int k) {
        k = (k + 2) % 6;
        if (this.mass < 0.4375) {
            if (int(abs(this.scale) * 2.7) % 3 == 0) {
                this.scale = 0.75;
            }
            else {
                float v4 = Body(this.speed.x, 0.75, this.speed).measure(this.speed.y, (k + 3) % 6);
            }
            this.scale = 1.25;
        }
        return log((1.5 + cos(this.speed.x))) - 0.375 * this.mass + 0.1875 * this.scale - 0.0625 * this.speed.x - 0.0625 * this.speed.y - 0.0625 * x;
    }
}
struct Shape0 : IShape {
    typealias State = float; no_diff float mass;
    [Differentiable]
    float begin(float x, int k) {
        float2[3] v5 = {(float2(this.mass, this.mass) + this.mass), log((1.5 + cos(float2(this.mass, this.mass)))), (float2(this.mass, 0.75) - float2(x, x))};
        return 0.625 - 0.125 * this.mass + 0.4375 * x - 0.3125 * v5[2].y + 0.125 * v5[0].y;
    }
    [Differentiable] [PreferRecompute]
    float finish(float x, float a, int k) {
        if (int(abs(this.mass) * 2.7) % 3 == 0) {
            [MaxIters(2)] for (int i6 = 0; i6 < 2; i6++) {
                if (length(float2(a, x)) < 0.4375) {
                    break;
                }
            }
        }
        return (this.mass + this.mass) - 0.3125 * this.mass + 0.3125 * x + 0.25 * a;
    }
}
struct Shape1 : IShape {
    typealias State = float; no_diff float mass;
    [Differentiable] [PreferCheckpoint]
    float begin(float x, int k) {
        k = (k + 2) % 6;
        return (this.mass - x) - 0.375 * this.mass - 0.0625 * x;
    }
    [Differentiable]
    float finish(float x, float a, int k) {
        k = (k + 3) % 6;
        return (x + 0.5) - 0.125 * this.mass - 0.3125 * x - 0.25 * a;
    }
}
interface IShape { associatedtype State : IDifferentiable;
    [Differentiable] State begin(float x, int k); [Differentiable] float finish(float x, State a, int k); }
IShape pick(no_diff float mass, int k) { if (k % 2 == 0) return Shape0(mass); return Shape1(mass); }
[Differentiable] float through<T : IShape>(T shape, float x, int k) { return shape.finish(x, shape.begin(x, k), k); }
[Differentiable] float dispatch(no_diff float mass, float x, int k) { let shape = pick(mass, k); return shape.finish(x, shape.begin(x, k), k); }
[Differentiable] [PreferCheckpoint]
float3x3 first(float x, float3 a, float2[3] b, int k) {
    if ((b[1].x * a.y) < 0.4375) {
        k = (k + 3) % 6;
    }
    else {
        a.xyz *= log((1.5 + cos(a)));
        float v7 = Body(b[(k + 1) % 3].x, 0.625, b[2]).measure(a.x, (k + 2) % 6);
    }
    k = (k + 3) % 6;
    return (((x - 0.625) < 0.4375 && distance(b[(k + 2) % 3], a.yz) < 0.4375) ? float3x3(a, a, float3(b[(k + 1) % 3].y, x, a[(k + 2) % 3])) : float3x3(a, a, float3(x, a.x, b[0].y)));
}
[Differentiable] [PreferCheckpoint]
float loss(float x, float3 a, float3x3 b, int k) {
    float3x3 v8 = first(b[0].x, a, {b[(k + 3) % 3].zx, b[(k + 2) % 3].zx, float2(x, a.y)}, (k + 3) % 6);
    if ((b[(k + 2) % 3].z * a.x) < 0.4375) {
        if ((dispatch(0.75, v8[2].z, int(abs(v8[0].y) * 2.7) % 6) < 0.4375 && rsqrt((1.5 + cos(v8[2].y))) < 0.4375)) {
            float v9 = Body(a[int(abs(x) * 2.7) % 3], 0.625, a.yx).measure(a.z, (k + 3) % 6);
        }
        else {
            int v10 = int(abs(x) * 2.7) % 6;
            b[(k + 2) % 3].z = length((a.xz / (1.5 + cos(v8[(v10 + 1) % 3].x))));
        }
        [MaxIters(3)] for (int i11 = 0; i11 < 3; i11++) {
            x *= rsqrt((1.5 + cos(Body(v8[1].x, 0.25, a.xz).measure(v8[(i11 + 2) % 3].x, (i11 + 2) % 6))));
            v8[2].x -= length((log((1.5 + cos(v8[2][(k + 2) % 3]))) < 0.4375 ? b[(i11 + 2) % 3] : v8[1]));
        }
        x += x;
    }
    else {
        k = int(abs(a.x) * 2.7) % 6;
        int i12 = 0;
        [MaxIters(4)] do {
            i12++;
            float3x3 v13 = first(b[(k + 2) % 3][(i12 + 3) % 3], a.xyz, {a.zy, b[(k + 2) % 3].yx, b[int(abs(a[int(abs(b[(k + 2) % 3][int(abs(b[int(abs(b[0].y) * 2.7) % 3][int(abs(x) * 2.7) % 3]) * 2.7) % 3]) * 2.7) % 3]) * 2.7) % 3].xy}, (k + 2) % 6);
        } while (i12 < 4);
        v8[int(abs(b[(k + 1) % 3].y) * 2.7) % 3].y = v8[(k + 1) % 3].y;
    }
    [MaxIters(2)] for (int i14 = (k + 1) % 2; i14 >= 0; i14--) {
        if (dispatch(1.125, v8[2].z, int(abs(v8[0][(k + 1) % 3]) * 2.7) % 6) < 0.4375) {
            if (((i14 + 1) % 3 == 0 && (log((1.5 + cos(x))) < 0.4375 ? v8[(i14 + 2) % 3].x : a.z) < 0.4375)) {
                break;
            }
            k = int(abs(b[2].z) * 2.7) % 6;
            k = (i14 + 1) % 6;
        }
        else {
            Body v15 = Body(smoothstep((sin(a.y) - 1.25), (1.5 + cos(v8[(i14 + 2) % 3].x)), x), 0.5, v8[(i14 + 1) % 3].yx);
            float v16 = v15.advance(x, (i14 + 3) % 6);
        }
        if ((k + 2) % 3 == 0) {
            break;
        }
        if (int(abs(x) * 2.7) % 3 == 0) {
            float v17 = b[1].y;
            x = (a.z * a.x);
            if (((a.y * x) < 0.4375 && (b[2].z * v17) < 0.4375)) {
                break;
            }
        }
        else {
            if ((rsqrt((1.5 + cos(0.25))) < 0.4375 && (k + 3) % 3 == 0)) {
                break;
            }
            if ((Body(v8[(i14 + 2) % 3].z, 1.0, b[int(abs(b[2].z) * 2.7) % 3].yx).measure(v8[int(abs(v8[(i14 + 2) % 3].z) * 2.7) % 3].z, (k + 3) % 6) < 0.4375 && (rcp((1.5 + cos(0.625))) < 0.4375 && rcp((1.5 + cos(b[(i14 + 3) % 3][(k + 2) % 3]))) < 0.4375))) {
                if ((b[(i14 + 1) % 3].x < 0.4375 ? v8[(k + 1) % 3].z : v8[(i14 + 1) % 3].y) < 0.4375) {
                    continue;
                }
                if (((dispatch(0.25, a[int(abs(a.z) * 2.7) % 3], int(abs(b[int(abs(x) * 2.7) % 3].z) * 2.7) % 6) < 0.4375 && (x - x) < 0.4375) && (a.y + b[0].x) < 0.4375)) {
                    continue;
                }
            }
            else {
                if ((b[(k + 2) % 3].x * a.z) < 0.4375) {
                    break;
                }
                x *= distance(a, cross(v8[0], a));
                float3x3 v18 = (b / (1.5 + cos(rcp((1.5 + cos(float3x3(v8[(i14 + 3) % 3], v8[0], b[(i14 + 3) % 3])))))));
            }
            x = (v8[(k + 3) % 3].y * x);
        }
    }
    float v19 = Body(x, 0.625, b[(k + 1) % 3].zx).measure(a[int(abs(x) * 2.7) % 3], (k + 1) % 6);
    k = (k + 3) % 6;
    x -= log((1.5 + cos(1.0)));
    float v20 = dispatch(0.5, 0.625, int(abs(x) * 2.7) % 6);
    Body v21 = Body(dispatch(1.375, v19, (k + 3) % 6), 1.0, normalize(v8[2].zy));
    float v22 = v21.advance(0.75, (k + 3) % 6);
    float3x3 v23 = first(x, b[(k + 1) % 3], {v21.speed.xy, float2(a.z, 0.75), float2(v21.speed.y, v19)}, int(abs(v22) * 2.7) % 6);
    return v21.measure(a.x, (k + 2) % 6) - 0.25 * x - 0.3125 * a.x - 0.3125 * a.y - 0.25 * a.z - 0.4375 * b[2].z + 0.25 * b[1].x + 0.3125 * b[0].z - 0.375 * b[0].y - 0.1875 * v8[2].y + 0.25 * v8[1].y - 0.0625 * v8[2].x - 0.375 * v8[0].z - 0.375 * v19 + 0.125 * v20 - 0.1875 * v21.scale - 0.1875 * v21.mass - 0.125 * v21.speed.y - 0.1875 * v21.speed.x + 0.25 * v22 + 0.4375 * v23[1].z + 0.375 * v23[0].z + 0.3125 * v23[2].y - 0.125 * v23[0].y;
}

//TEST_INPUT:ubuffer(data=[0.9296875 0.6796875 -1.3828125 -1.2578125 0.0234375 0.7109375 1.0859375 -0.4296875 0.9765625 0.3671875 0.0234375 -0.1796875 -0.2109375 0.5 0.3125 0.5625 0.875 1.0 0.8125 -0.8125 0.5625 0.5 -0.875 -0.9375 -0.625 0.8125 3.0], stride=4):name=inputs
RWStructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=16, stride=4):out,name=outputs
RWStructuredBuffer<float> outputs;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    float x; float dx; float3 a; float3 da; float3x3 b; float3x3 db;
    x = inputs[0]; dx = inputs[13];
    a.x = inputs[1]; da.x = inputs[14];
    a.y = inputs[2]; da.y = inputs[15];
    a.z = inputs[3]; da.z = inputs[16];
    b[0].x = inputs[4]; db[0].x = inputs[17];
    b[0].y = inputs[5]; db[0].y = inputs[18];
    b[0].z = inputs[6]; db[0].z = inputs[19];
    b[1].x = inputs[7]; db[1].x = inputs[20];
    b[1].y = inputs[8]; db[1].y = inputs[21];
    b[1].z = inputs[9]; db[1].z = inputs[22];
    b[2].x = inputs[10]; db[2].x = inputs[23];
    b[2].y = inputs[11]; db[2].y = inputs[24];
    b[2].z = inputs[12]; db[2].z = inputs[25];
    int k = int(inputs[26]);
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
    outputs[9] = pb.d[0].z;
    outputs[10] = pb.d[1].x;
    outputs[11] = pb.d[1].y;
    outputs[12] = pb.d[1].z;
    outputs[13] = pb.d[2].x;
    outputs[14] = pb.d[2].y;
    outputs[15] = pb.d[2].z;
}

// RESULTS: 1.61004 1.61004 -2.87033 -0.16286791 -0.01067278 -0.19285370 -0.93543 -1.17221 -0.375 0.3125 0.25 0 0 0.36963194 -0.125 0
