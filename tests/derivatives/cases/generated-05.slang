// Random program 5. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// -2.091987 -2.091987 1.869656 -1.559577 -2.259457 0.250000 -0.429688 -0.502181

struct Shape0 : IShape {
    typealias State = float; no_diff float mass;
    [Differentiable]
    float begin(float x, int k) {
        x = 0.75;
        return determinant(float2x2(float2(x, 0.375), float2(this.mass, x))) - 0.375 * this.mass - 0.25 * x;
    }
    [Differentiable] [PreferRecompute]
    float finish(float x, float a, int k) {
        x += rcp((1.5 + cos(a)));
        return (x * x) + 0.3125 * this.mass - 0.3125 * x + 0.125 * a;
    }
}
struct Shape1 : IShape {
    typealias State = float; no_diff float mass;
    [Differentiable]
    float begin(float x, int k) {
        x *= distance(float3(x, this.mass, 0.5), float3(this.mass, x, x));
        return tan((0.75 * sin(this.mass))) - 0.3125 * this.mass + 0.25 * x;
    }
    [Differentiable]
    float finish(float x, float a, int k) {
        float v0 = sin(tan((0.75 * sin(this.mass))));
        return sin(a) - 0.0625 * this.mass + 0.1875 * x - 0.3125 * a + 0.4375 * v0;
    }
}
interface IShape { associatedtype State : IDifferentiable;
    [Differentiable] State begin(float x, int k); [Differentiable] float finish(float x, State a, int k); }
IShape pick(no_diff float mass, int k) { if (k % 2 == 0) return Shape0(mass); return Shape1(mass); }
[Differentiable] float through<T : IShape>(T shape, float x, int k) { return shape.finish(x, shape.begin(x, k), k); }
[Differentiable] float dispatch(no_diff float mass, float x, int k) { return through(pick(mass, k), x, k); }
[Differentiable] T wave<T : __BuiltinFloatingPointType>(T x, T y) { return x * sin(y) + T(0.5) * x; }
[Differentiable] T choose<T : IDifferentiable>(T a, T b, int k) { if (k % 2 == 0) return a; return b; }
[Differentiable] vector<float, N> running<let N : int>(vector<float, N> v)
{ [MaxIters(N)] for (int i = 1; i < N; i++) v[i] += sin(v[i - 1]); return v; }
[Differentiable]
float2 first(float x, float a, float2x2 b, int k) {
    float v1 = dispatch(1.25, x, int(abs(b[(k + 3) % 2].x) * 2.7) % 6);
    float v2 = ((x - a) * rcp((1.5 + cos(x))));
    return (b[(k + 1) % 2] + float2(b[(k + 2) % 2][(k + 1) % 2], v1)) - 0.0625 * x - 0.125 * a + 0.1875 * b[1].x - 0.375 * b[0].x - 0.1875 * v1 + 0.0625 * v2;
}
[Differentiable]
float loss(float x, float2 a, float2 b, int k) {
    float3 v3 = running(float3(x, a.x, x));
    v3.z -= length(exp((0.75 * sin(float3(x, 0.875, b.y)))));
    k = int(abs(x) * 2.7) % 6;
    float3 v4 = choose<float3>(v3, v3, (k + 1) % 6);
    float3x3 v5 = (float3x3(v4, v4, v4) + (a.x + b.x));
    float2 v6 = first(1.5, x, float2x2(b, a), (k + 2) % 6);
    float v7 = dispatch(1.5, x, (k + 1) % 6);
    float v8 = wave(x, v7);
    return (1.0 / (1.5 + cos(v7))) + 0.125 * x + 0.375 * a.y - 0.1875 * a.x - 0.4375 * b.y + 0.4375 * b.x - 0.0625 * v3.z - 0.3125 * v3.y - 0.375 * v3.x - 0.375 * v4.y + 0.3125 * v4.z + 0.125 * v4.x + 0.1875 * v5[0].z - 0.375 * v5[1].x - 0.4375 * v5[2].y - 0.3125 * v5[1].z - 0.0625 * v6.x - 0.125 * v6.y - 0.1875 * v7 - 0.1875 * v8;
}

//TEST_INPUT:ubuffer(data=[-0.3359375 1.1171875 -0.7265625 1.4140625 -1.3671875 -0.6875 -0.5 0.875 0.625 0.5625 1.0], stride=4):name=inputs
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

// RESULTS: -2.09199 -2.09199 1.86966 -1.55958 -2.25946 0.25 -0.42968750 -0.50218081
