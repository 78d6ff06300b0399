// Random program 4. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// -2.099889 -2.099889 0.652474 0.289535 -0.238354 -0.421921 -0.639809 2.037770 0.219981 -1.664643 0.000000 0.000000 0.125000

struct Shape0 : IShape {
    typealias State = float2; float mass;
    [Differentiable]
    float2 begin(float x, int k) {
        [MaxIters(3)] for (int i0 = 0; i0 < 3; i0++) {
            float3 v1 = float3((x * x), detach(this.mass), (x + this.mass));
            x *= (tan((0.75 * sin(v1.z))) + (x * this.mass));
        }
        return float2(0.5, this.mass) + 0.0625 * this.mass - 0.4375 * x;
    }
    [Differentiable] [PreferRecompute]
    float finish(float x, float2 a, int k) {
        a -= ((a - a) * detach(a[(k + 1) % 2]));
        return detach(0.5) + 0.4375 * this.mass - 0.0625 * x - 0.125 * a.x - 0.0625 * a.y;
    }
}
struct Shape1 : IShape {
    typealias State = float; float mass;
    [Differentiable]
    float begin(float x, int k) {
        if ((x * this.mass) < 0.4375) {
            return tan((0.75 * sin(x))) - 0.3125 * this.mass + 0.4375 * x;
        }
        return (x * x) - 0.4375 * this.mass + 0.375 * x;
    }
    [Differentiable] [PreferRecompute]
    float finish(float x, float a, int k) {
        x += distance(float3(this.mass, a, a), float3(a, this.mass, x));
        return (this.mass + a) - 0.125 * this.mass + 0.125 * x - 0.3125 * a;
    }
}
interface IShape : IDifferentiable { associatedtype State : IDifferentiable;
    [Differentiable] State begin(float x, int k); [Differentiable] float finish(float x, State a, int k); }
[Differentiable] IShape pick(float mass, int k) { if (k % 2 == 0) return Shape0(mass); return Shape1(mass); }
[Differentiable] float through<T : IShape>(T shape, float x, int k) { return shape.finish(x, shape.begin(x, k), k); }
[Differentiable] float dispatch(float mass, float x, int k) { return k % 2 == 0 ? through(Shape0(mass), x, k) : through(Shape1(mass), x, k); }
[Differentiable] T wave<T : __BuiltinFloatingPointType>(T x, T y) { return x * sin(y) + T(0.5) * x; }
[Differentiable] T choose<T : IDifferentiable>(T a, T b, int k) { if (k % 2 == 0) return a; return b; }
[Differentiable] vector<float, N> running<let N : int>(vector<float, N> v)
{ [MaxIters(N)] for (int i = 1; i < N; i++) v[i] += sin(v[i - 1]); return v; }
[Differentiable] [PreferRecompute]
float2 first(float x, float2 a, float b, int k) {
    b += distance(clamp(a, (sin(a) - 1.25), (1.5 + cos(a))), exp((0.75 * sin(a))));
    switch (int(abs(x) * 2.7) % 4) {
        case 0: {
            b *= tan((0.75 * sin(x)));
            float v2 = dispatch(x, b, (k + 1) % 6);
        } break;
        case 1: case 3: {
            b = frac(((k + 2) % 3 == 0 ? b : b));
            a.x *= (length(float3(b, b, b)) + 1.125);
            x = exp((0.75 * sin(b)));
        } break;
        default: {
            a.y -= (length(a) + dot(float3(1.5, b, 1.375), float3(a.x, a.x, a.y)));
            b -= exp((0.75 * sin(b)));
            switch ((k + 3) % 4) {
                case 0: {
                    float3 v3 = ((float3(b, x, 0.25) * float3(x, x, x)) / (1.5 + cos(tan((0.75 * sin(float3(0.25, x, 1.0)))))));
                    b /= (1.5 + cos(dispatch(b, v3[(k + 1) % 3], (k + 3) % 6)));
                } break;
                case 1: case 3: {
                    float2 v4 = running(a);
                } break;
                default: {
                    b = clamp(b, (sin(b) - 1.25), (1.5 + cos(a.x)));
                } break;
            }
        } break;
    }
    return (a - x) - 0.125 * x + 0.1875 * a.y - 0.25 * a.x + 0.1875 * b;
}
[Differentiable] [PreferCheckpoint]
float loss(float x, float3 a, float2[3] b, int k) {
    float2 v5 = first(a.z, b[(k + 3) % 3], a.x, (k + 2) % 6);
    float2 v6 = running(a.zy);
    float v7 = wave(0.375, b[(k + 1) % 3].x);
    float v8 = dispatch(v5[(k + 3) % 2], v7, (k + 3) % 6);
    [MaxIters(4)] for (int i9 = 0; i9 <= (k + 3) % 4; i9++) {
        if ((k + 3) % 3 == 0) {
            v8 *= ((a[(i9 + 1) % 3] * 0.75) < 0.4375 ? 0.25 : (v8 * x));
        }
        else {
            b[1].yx = (float2(v7, v6[(k + 1) % 2]) + v6.xy);
            [MaxIters(3)] for (int i10 = 0; i10 <= (i9 + 2) % 3; i10++) {
                v7 += wave(v8, b[(i9 + 2) % 3].y);
                a[int(abs(b[(i9 + 3) % 3].x) * 2.7) % 3] *= (v7 * v6.x);
                if (dot(b[(k + 2) % 3], v5) < 0.4375) {
                    continue;
                }
            }
        }
    }
    x -= (distance(float3(1.25, 1.0, v8), a) * (v8 + v8));
    float2 v11 = choose<float2>(float2(a.z, x), b[(k + 3) % 3], int(abs(b[0].x) * 2.7) % 6);
    float2 v12 = first(x, v11, v6.y, (k + 3) % 6);
    return detach(b[(k + 3) % 3].y) + 0.125 * x + 0.25 * a.z - 0.1875 * a.x + 0.25 * a.y - 0.1875 * b[1].x + 0.125 * b[2].y - 0.0625 * b[0].x + 0.1875 * b[0].y + 0.125 * v5.y + 0.0625 * v5.x - 0.3125 * v6.x - 0.0625 * v6.y - 0.25 * v7 + 0.3125 * v8 - 0.375 * v11.y + 0.0625 * v11.x - 0.4375 * v12.y + 0.125 * v12.x;
}

//TEST_INPUT:ubuffer(data=[1.4140625 -1.0078125 -0.6796875 0.7109375 -1.1640625 -0.3203125 0.6796875 -0.6953125 0.8984375 1.4140625 -0.8125 -0.3125 -1.0 -0.4375 0.25 0.4375 0.25 0.25 0.625 -0.625 3.0], stride=4):name=inputs
RWStructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=13, stride=4):out,name=outputs
RWStructuredBuffer<float> outputs;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    float x; float dx; float3 a; float3 da; float2[3] b; float2[3] db;
    x = inputs[0]; dx = inputs[10];
    a.x = inputs[1]; da.x = inputs[11];
    a.y = inputs[2]; da.y = inputs[12];
    a.z = inputs[3]; da.z = inputs[13];
    b[0].x = inputs[4]; db[0].x = inputs[14];
    b[0].y = inputs[5]; db[0].y = inputs[15];
    b[1].x = inputs[6]; db[1].x = inputs[16];
    b[1].y = inputs[7]; db[1].y = inputs[17];
    b[2].x = inputs[8]; db[2].x = inputs[18];
    b[2].y = inputs[9]; db[2].y = inputs[19];
    int k = int(inputs[20]);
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
    outputs[11] = pb.d[2].x;
    outputs[12] = pb.d[2].y;
}

// RESULTS: -2.09989 -2.09989 0.65247446 0.28953487 -0.23835374 -0.42192106 -0.63980885 2.03777 0.21998094 -1.66464 0 0 0.125
