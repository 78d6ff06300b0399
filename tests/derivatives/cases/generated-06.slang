// Random program 6. By dual numbers, its value, fwd_diff's pair and bwd_diff's gradient must be:
// 0.023666 0.023666 0.682030 0.029613 -0.412742 0.407298 0.226127 0.085938 -0.477385

struct Body : IDifferentiable {
    float mass; no_diff float scale; float2 speed;
    [Differentiable]
    float measure(float x, int k) {
        switch ((k + 2) % 4) {
            case 0: {
                x = (this.scale * this.mass);
                x += tan((0.75 * sin(tan((0.75 * sin(this.scale))))));
                int v0 = (k + 1) % 6;
            } break;
            case 1: case 3: {
                [MaxIters(4)] for (int i1 = 0; i1 < 4; i1++) {
                    x /= (1.5 + cos(((this.scale / (1.5 + cos(this.scale))) - (this.speed.x * this.mass))));
                }
                x = distance(normalize(this.speed), (this.speed.yx / (1.5 + cos(this.scale))));
                int v2 = int(abs(this.mass) * 2.7) % 6;
            } break;
            default: {
                k = (k + 1) % 6;
            } break;
        }
        int i3 = 0;
        [MaxIters(2)] while (i3 <= (k + 3) % 2) {
            i3++;
            x = distance(float3(this.mass, this.mass, x), float3(this.scale, this.speed.y, x));
            [MaxIters(4)] for (int i4 = 0; i4 < 4; i4++) {
                if (dot(this.speed, this.speed) < 0.4375) {
                    break;
                }
            }
        }
        return (0.25 * 0.875) - 0.3125 * this.mass - 0.3125 * this.scale + 0.25 * this.speed.y + 0.1875 * this.speed.x - 0.3125 * x;
    }
    [Differentiable] [PreferCheckpoint] [mutating]
    float advance(float x, int k) {
        k = (k + 1) % 6;
        int i5 = 0;
        [MaxIters(4)] while (i5 <= int(abs(this.scale) * 2.7) % 4) {
            i5++;
            if ((k + 2) % 3 == 0) {
                return Body(this.mass, 0.5, float2(this.scale, this.speed[(k + 2) % 2])).measure(x, (k + 1) % 6) - 0.0625 * this.mass - 0.4375 * this.scale - 0.125 * this.speed.x - 0.25 * x;
            }
            switch (int(abs(x) * 2.7) % 4) {
                case 0: {
                    if (tan((0.75 * sin(x))) < 0.4375) {
                        continue;
                    }
                    if ((x + this.scale) < 0.4375) {
                        return distance(this.speed, this.speed.xy) + 0.0625 * this.mass - 0.3125 * this.scale + 0.4375 * this.speed.y - 0.125 * x;
                    }
                    if ((this.mass - this.mass) < 0.4375) {
                        continue;
                    }
                } break;
                case 1: case 3: {
                    this.scale = 0.5;
                    if (Body(this.speed[int(abs(this.scale) * 2.7) % 2], 0.375, float2(this.scale, this.mass)).measure(x, (i5 + 1) % 6) < 0.4375) {
                        continue;
                    }
                } break;
                default: {
                    if (distance(this.speed, float2(this.mass, this.scale)) < 0.4375) {
                        continue;
                    }
                    float v6 = mad(Body(this.scale, 1.5, this.speed).measure(this.mass, int(abs(this.mass) * 2.7) % 6), 1.0, (0.75 * sin((this.mass / (1.5 + cos(this.scale))))));
                    if (Body(this.mass, 0.75, this.speed).measure(this.scale, (k + 1) % 6) < 0.4375) {
                        continue;
                    }
                } break;
            }
        }
        return mad(this.mass, this.speed.y, (0.75 * sin(this.scale))) + 0.0625 * this.mass + 0.1875 * this.scale + 0.0625 * this.speed.y + 0.1875 * this.speed.x + 0.3125 * x;
    }
}
[Differentiable] [PreferCheckpoint]
float loss(float x, float2 a, Body b, int k) {
    float v7 = ((b.scale + b.mass) / (1.5 + cos((a[int(abs(b.mass) * 2.7) % 2] + a.y))));
    float v8 = Body(a.x, 0.375, a).measure(0.375, (k + 2) % 6);
    float v9 = b.measure(v7, (k + 1) % 6);
    float v10 = b.measure(x, int(abs(x) * 2.7) % 6);
    x /= (1.5 + cos(b.speed.y));
    float v11 = b.advance(v7, (k + 2) % 6);
    return 0.375 + 0.0625 * x - 0.3125 * a.x + 0.125 * a.y - 0.1875 * b.scale + 0.3125 * b.mass + 0.0625 * b.speed.x - 0.375 * b.speed.y + 0.375 * v7 + 0.375 * v8 + 0.0625 * v9 + 0.1875 * v10 - 0.125 * v11;
}

//TEST_INPUT:ubuffer(data=[0.8046875 1.0078125 0.4609375 1.4921875 -0.6328125 1.2734375 0.9140625 0.25 -0.875 -0.8125 0.8125 0.0 0.5 -0.875 0.0], stride=4):name=inputs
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

// RESULTS: 0.02366603 0.02366603 0.68203 0.02961337 -0.41274151 0.40729822 0.22612652 0.08593750 -0.47738463
