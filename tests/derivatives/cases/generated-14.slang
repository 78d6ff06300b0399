// Random program 14. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// 0.056597 0.056597 -0.307122 -0.485531 0.000000 0.000000 0.000000 -0.187128 -0.007912 0.034438

struct Body : IDifferentiable {
    float mass; no_diff float scale; float2 speed;
    [Differentiable]
    float measure(float x, int k) {
        k = int(abs(this.mass) * 2.7) % 6;
        float[4] v0 = {(this.speed.y * 0.75), length(float3(this.mass, 1.125, 1.375)), (this.mass * this.mass), (1.5 * 1.25)};
        return tan((0.75 * sin(v0[1]))) - 0.25 * this.mass - 0.1875 * this.scale - 0.375 * this.speed.x - 0.0625 * this.speed.y - 0.125 * x - 0.3125 * v0[0] - 0.125 * v0[3];
    }
    [Differentiable] [PreferCheckpoint] [mutating]
    float advance(float x, int k) {
        this.scale = 0.625;
        float v1 = Body(x, 0.875, this.speed).measure(this.scale, int(abs(x) * 2.7) % 6);
        return length(float3(this.speed.x, 1.0, this.mass)) + 0.1875 * this.mass + 0.3125 * this.scale + 0.125 * this.speed.x + 0.125 * this.speed.y - 0.1875 * x + 0.125 * v1;
    }
}
struct Shape0 : IShape {
    typealias State = Body; float mass;
    [Differentiable] [PreferRecompute]
    Body begin(float x, int k) {
        x = sqrt((1.5 + cos(this.mass)));
        return Body(x, 0.875, float2(this.mass, x));
    }
    [Differentiable] [PreferCheckpoint]
    float finish(float x, Body a, int k) {
        float v2 = a.measure(1.125, (k + 3) % 6);
        return (this.mass * a.scale) - 0.4375 * this.mass + 0.1875 * x + 0.4375 * a.mass - 0.375 * a.speed.y + 0.3125 * v2;
    }
}
struct Shape1 : IShape {
    typealias State = Body; float mass;
    [Differentiable] [PreferRecompute]
    Body begin(float x, int k) {
        x /= (1.5 + cos(tan((0.75 * sin(this.mass)))));
        return Body(this.mass, 1.0, float2(x, x));
    }
    [Differentiable]
    float finish(float x, Body a, int k) {
        k = (k + 1) % 6;
        return a.measure(a.mass, int(abs(a.scale) * 2.7) % 6) - 0.3125 * this.mass + 0.1875 * x + 0.1875 * a.mass + 0.125 * a.speed.y;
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
float loss(float x, float3 a, Body b, int k) {
    float v3 = b.advance(1.5, int(abs(x) * 2.7) % 6);
    float v4 = Body(b.mass, 1.25, b.speed).measure(b.scale, (k + 3) % 6);
    x -= (v3 / (1.5 + cos(v3)));
    float3 v5 = running(a);
    float v6 = dispatch(a.y, v4, (k + 1) % 6);
    v6 /= (1.5 + cos((v5[int(abs(x) * 2.7) % 3] - v3)));
    b = Body((v6 + 0.75), 1.5, tan((0.75 * sin(float2(b.speed.y, v5.x)))));
    float v7 = wave(x, x);
    float3 v8 = choose<float3>(a, v5, (k + 3) % 6);
    return (v6 / (1.5 + cos(v3))) + 0.125 * x - 0.4375 * a.y + 0.1875 * a.z - 0.125 * a.x - 0.1875 * b.scale + 0.1875 * b.speed.x + 0.375 * b.mass - 0.0625 * b.speed.y + 0.4375 * v3 - 0.0625 * v4 + 0.375 * v5.y + 0.125 * v5.x - 0.1875 * v5.z + 0.25 * v6 + 0.25 * v7 - 0.0625 * v8.z + 0.3125 * v8.x + 0.4375 * v8.y;
}
[Differentiable] float slope(float x, float3 a, Body b, int k)
{ return fwd_diff(loss)(diffPair(x, 1.0), diffPair(a), diffPair(b), k).d; }

//TEST_INPUT:ubuffer(data=[-1.1015625 -1.3203125 0.2734375 1.1640625 -0.8984375 0.8515625 -0.1328125 1.0078125 0.5 0.6875 0.4375 -0.6875 0.375 -0.0 0.625 0.3125 0.0], stride=4):name=inputs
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
    let forward = fwd_diff(slope)(diffPair(x, dx), diffPair(a, da), diffPair(b, db), k);
    bwd_diff(slope)(px, pa, pb, k, 1.0);
    outputs[0] = slope(x, a, b, k);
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

// RESULTS: 0.05659697 0.05659697 -0.30712174 -0.48553114 0 0 0 -0.18712838 -0.00791161 0.03443753
