// Random program 1. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// 0.502740 0.502740 -0.146773 0.933811 -0.439714 0.608246 -0.035435 0.007035 -0.350615 0.526786 0.000018

struct Shape0 : IShape {
    typealias State = float2[3]; float mass;
    [Differentiable]
    float2[3] begin(float x, int k) {
        x *= 0.375;
        return {float2(x, x), float2(x, 1.0), float2(this.mass, this.mass)};
    }
    [Differentiable]
    float finish(float x, float2[3] a, int k) {
        x *= (x * a[(k + 3) % 3].x);
        return length(a[(k + 1) % 3]) + 0.3125 * this.mass + 0.1875 * x - 0.1875 * a[2].x + 0.25 * a[2].y;
    }
}
struct Shape1 : IShape {
    typealias State = float[4]; float mass;
    [Differentiable] [PreferRecompute]
    float[4] begin(float x, int k) {
        [MaxIters(3)] for (int i0 = 0; i0 <= (k + 1) % 3; i0++) {
            if (length(float3(x, this.mass, this.mass)) < 0.4375) {
                break;
            }
        }
        return {x, 0.625, this.mass, this.mass};
    }
    [Differentiable]
    float finish(float x, float[4] a, int k) {
        [MaxIters(4)] for (int i1 = 0; i1 < 4; i1++) {
            k = (i1 + 1) % 6;
            a[(k + 2) % 4] /= (1.5 + cos(0.5));
        }
        return log2((1.5 + cos(1.0))) - 0.125 * this.mass + 0.25 * x - 0.0625 * a[3] - 0.1875 * a[0];
    }
}
interface IShape : IDifferentiable { associatedtype State : IDifferentiable;
    [Differentiable] State begin(float x, int k); [Differentiable] float finish(float x, State a, int k); }
[Differentiable] IShape pick(float mass, int k) { if (k % 2 == 0) return Shape0(mass); return Shape1(mass); }
[Differentiable] float through<T : IShape>(T shape, float x, int k) { return shape.finish(x, shape.begin(x, k), k); }
[Differentiable] float dispatch(float mass, float x, int k) { return through(pick(mass, k), x, k); }
[Differentiable]
float first(float x, inout float[4] a, float3 b, int k) {
    if (int(abs(x) * 2.7) % 3 == 0) {
        return x - 0.25 * x + 0.3125 * a[3] + 0.1875 * b.x;
    }
    x /= (1.5 + cos(tanh(exp2((0.75 * sin(a[int(abs(b.y) * 2.7) % 4]))))));
    return tanh(b.z) + 0.4375 * x + 0.375 * a[2] - 0.1875 * a[1] - 0.4375 * b.z - 0.125 * b.x;
}
[Differentiable]
float2[3] second(float x, float2 a, float b, int k) {
    int v2 = (k + 3) % 6;
    a.yx *= a;
    return {float2(x, a[(k + 2) % 2]), a, a};
}
[Differentiable] [PreferRecompute]
float loss(float x, float3 a, float[4] b, int k) {
    float v3 = dispatch(a.z, b[(k + 3) % 4], (k + 1) % 6);
    v3 += log2((1.5 + cos(detach(x))));
    v3 /= (1.5 + cos(1.5));
    float v4 = first(x, b, a, int(abs(a[(k + 2) % 3]) * 2.7) % 6);
    float2[3] v5 = second(v3, float2(a.z, v4), v3, int(abs(v3) * 2.7) % 6);
    float v6 = distance((float3(v5[int(abs(x) * 2.7) % 3].x, x, b[0]) * v5[2].x), float3(x, v3, 0.5));
    [MaxIters(4)] for (int i7 = 0; i7 < 4; i7++) {
        int i8 = 0;
        [MaxIters(4)] do {
            i8++;
            [MaxIters(4)] for (int i9 = 0; i9 <= (i8 + 1) % 4; i9++) {
                if ((log2((1.5 + cos(v6))) < 0.4375 || (b[(i9 + 1) % 4] + b[(i8 + 3) % 4]) < 0.4375)) {
                    break;
                }
            }
            [MaxIters(3)] for (int i10 = 0; i10 < 3; i10++) {
                b[(i7 + 3) % 4] /= (1.5 + cos((x - v4)));
                float[4] v11 = {dispatch(v6, v3, (i8 + 3) % 6), detach(x), tanh(b[1]), dispatch(v4, b[0], int(abs(v4) * 2.7) % 6)};
                float[4] v12 = {(v3 + v6), mad(v6, a.y, (0.75 * sin(1.125))), b[(k + 2) % 4], tanh(v4)};
            }
        } while (i8 <= (k + 1) % 4);
        int i13 = 0;
        [MaxIters(4)] while (i13 <= (k + 1) % 4) {
            i13++;
            if (((detach(x) < 0.4375 || ((i13 + 3) % 3 == 0 && int(abs(x) * 2.7) % 3 == 0)) && int(abs(v6) * 2.7) % 3 == 0)) {
                continue;
            }
        }
        k = (i7 + 2) % 6;
    }
    v6 *= (distance(float3(v3, v6, b[0]), a) / (1.5 + cos((v6 - v4))));
    return length(a) + 0.1875 * x + 0.1875 * a.y + 0.3125 * a.x + 0.125 * a.z + 0.25 * b[2] + 0.0625 * b[1] + 0.25 * b[3] + 0.25 * b[0] + 0.1875 * v3 - 0.1875 * v4 - 0.0625 * v5[1].y - 0.25 * v5[2].x - 0.1875 * v5[2].y - 0.375 * v5[1].x - 0.1875 * v6;
}

//TEST_INPUT:ubuffer(data=[-0.8046875 -1.1015625 0.4609375 -0.7734375 0.2890625 -0.8828125 0.3359375 -1.0703125 -0.75 0.5625 0.875 0.9375 0.75 0.5625 0.9375 0.75 2.0], stride=4):name=inputs
RWStructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=11, stride=4):out,name=outputs
RWStructuredBuffer<float> outputs;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    float x; float dx; float3 a; float3 da; float[4] b; float[4] db;
    x = inputs[0]; dx = inputs[8];
    a.x = inputs[1]; da.x = inputs[9];
    a.y = inputs[2]; da.y = inputs[10];
    a.z = inputs[3]; da.z = inputs[11];
    b[0] = inputs[4]; db[0] = inputs[12];
    b[1] = inputs[5]; db[1] = inputs[13];
    b[2] = inputs[6]; db[2] = inputs[14];
    b[3] = inputs[7]; db[3] = inputs[15];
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
    outputs[7] = pb.d[0];
    outputs[8] = pb.d[1];
    outputs[9] = pb.d[2];
    outputs[10] = pb.d[3];
}

// RESULTS: 0.50274 0.50274 -0.14677277 0.93381115 -0.43971413 0.60824551 -0.03543455 0.00703451 -0.35061480 0.52678554 0.00001781
