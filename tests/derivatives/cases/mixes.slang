// Dense mixes of features. Each function is held against finite differences.

struct Inner : IDifferentiable { float2 v; int n; float w[2]; }
struct Outer : IDifferentiable { Inner items[2]; float3x2 m; no_diff float k; }
struct CustomD : IDifferentiable { float second; float first; }
struct Custom : IDifferentiable {
    typealias Differential = CustomD;
    [DerivativeMember(Differential.first)] float a;
    int skip;
    [DerivativeMember(Differential.second)] float b;
}
[Differentiable] float members(float x, float y) {
    Custom c[2] = { {x, 1, y}, {y * y, 2, sin(x)} };
    for (int i = 0; i < 3; i++) { Custom t = c[i % 2]; t.a *= t.b; c[(i + 1) % 2].b += t.a * t.skip; }
    return c[0].a + c[0].b * c[1].b;
}
[Differentiable] float nested(float x, float y) {
    Outer o = {}; o.k = 2;
    for (int i = 0; i < 2; i++) { o.items[i].v = float2(x, y) * (i + 1); o.items[i].n = 1 - i; o.items[i].w = { x * y, y }; }
    [MaxIters(5)] for (int j = 0; j < 2 + int(abs(x) * 2) % 3; j++) {
        let n = o.items[j % 2].n;
        o.m[j % 3] += o.items[n].v.yx * o.items[1 - n].w[n];
        o.items[n] = o.items[1 - n];
        o.items[n].w[j & 1] *= sin(o.m[j % 3][n]);
        o.items[n].n = j & 1;
    }
    return dot(mul(o.m, o.items[0].v), float3(1, 2, 3)) + o.items[1].w[0] * o.k;
}
interface IF : IDifferentiable { [Differentiable] float f(float x); [Differentiable] This twice(); property float p { [Differentiable] get; [Differentiable] set; } }
struct A : IF { float a; [Differentiable] float f(float x) { return a * x * x; } [Differentiable] A twice() { return { a * a }; } property float p { [Differentiable] get { return a; } [Differentiable] set { a = newValue * a; } } }
struct B : IF { float p; float3 q; [Differentiable] float f(float x) { return sin(p * x) + q.y; } [Differentiable] B twice() { B r = this; r.q.y *= p; return r; } }
struct Wrap<T : IF> : IF { T inner; float s; [Differentiable] float f(float x) { return inner.f(x * s); } [Differentiable] This twice() { return { inner.twice(), s + inner.p }; } property float p { [Differentiable] get { return s; } [Differentiable] set { inner.p = newValue; } } }
struct Holder : IDifferentiable { IF it; float w; }
[Differentiable] IF make(int k, float x, float y) { switch (k) { case 0: return A(x); case 1: return B(y, float3(x)); default: return Wrap<A>(A(y), x); } }
[Differentiable] float holder(float x, float y) {
    Holder h[3];
    for (int i = 0; i < 3; i++) h[i] = { make(i, x + i, y), y };
    float r = 0;
    for (int i = 0; i < 4; i++) { h[i % 3].it = h[(i + 1) % 3].it.twice(); h[i % 3].it.p = sin(r + x); r += sin(h[i % 3].it.f(h[i % 3].w)); h[0].w = r; }
    return r;
}
[Differentiable] void swapIt(inout IF a, inout IF b) { IF t = a; a = b; b = t.twice(); }
[Differentiable] float swaps(float x, float y) {
    IF a = make(0, x, y); IF b = make(x > 0 ? 1 : 2, x, y);
    for (int i = 0; i < 3; i++) { swapIt(a, b); a.p += 0.1 * b.f(y); }
    return sin(a.f(x)) + cos(b.f(y));
}
[Differentiable] float sumAll<each T : IF>(float x, expand each T items) { float r = 0; expand r += (each items).f(x + r); return r; }
[Differentiable] float packs(float x, float y) { return sumAll(x, A(y), B(x, float3(y)), A(x)); }
[Differentiable] float defers(float x, float y) {
    float r = x;
    outer: for (int i = 0; i < 3; i++) {
        defer r = sin(r * y);
        for (int j = 0; j < 3; j++) {
            defer { y += 0.1 * r; }
            switch (i + j) { case 0: r += y; case 1: continue; case 2: if (r > 0) break; r *= r; default: if (y > 0.3) break outer; return r * y; }
            r *= x;
        }
    }
    return r + y;
}
[Differentiable] float unsized(float a[], int i) { return a[i] * a[0]; }
[Differentiable] float callsUnsized(float x, float y) { float a[3] = { x, y, x * y }; return unsized(a, 2); }
[Differentiable] float mixedTypes(float x, double y) { double2 d = double2(x, y); float2 f = float2(d * d.yx); int2 i = int2(f * 3.0); return float(f.x * i.y + d.y) + ((float3)x * float3(f, 1)).y; }
[Differentiable] float matrices(float x, float y) { float3x3 m = float3x3(x, y, 1, 2, x * y, 3, y, 0.5, x); float2x2 n = (float2x2)m; n._11_22 = m._m21_m02 * n[0]; float4 v = float4(n); n = float2x2(v.wzyx); m[1].zx = n[1]; row_major float2x3 r = (float2x3)transpose(m); return determinant(m) + r[1][2] * mul(v.xy, r).z; }
[Differentiable] float outs(float x, float y) { float s, c; sincos(x * y, s, c); float3 v = x; sincos(v.xy + c, v.yz, v.zx); float ip; float fr = modf(y * 3, ip); return s * dot(v, v) + fr * ip + fmod(x * 5, y + 2) + ldexp(x, y) + rsqrt(1.5 + x * x) + rcp(y + 3); }
[Differentiable] float incs(float x, float y) { float a[2] = { x, y }; int i = 0; a[i++] *= a[i]++; float z = x++ * ++y; z -= (y, x = z * y); return a[0] * a[1] * z * x + (x > y ? a : a)[i]; }
[Differentiable] float opt(float x, float y) { Optional<Inner> o = none; for (int i = 0; i < 3; i++) { if (let v = o) { var w = v; w.v *= v.w[i % 2]; o = w; } else if (i > 0 || x > 0) o = Inner(float2(x, y), 1, { y, x * x }); } return o.value.v.x + o.value.v.y; }
[Differentiable] float tuples(float x, float y) { var t = makeTuple(x, float2(y, x)); for (int i = 0; i < 3; i++) { t._1 *= sin(t._0); t._0 += t._1[i % 2]; } return t._0; }
[Differentiable] float g2(float x, float y) { return sin(x * y) * x; }
[Differentiable] float usesFwd(float x, float y) { float r = 0; for (int i = 0; i < 3; i++) { let p = fwd_diff(g2)(diffPair(x + r, y), diffPair(y, r * x)); r += p.d * p.p; } return r; }
[Differentiable] float generic<T : IFloat>(T a, T b) { T r = a; for (int i = 0; i < 3; i++) r = r * b + a / (b * b + T(2.0)); return r.toFloat(); }
[Differentiable] float callsGeneric(float x, float y) { return generic(x, y); }
extension float3 { [Differentiable] [mutating] void twist(float t) { this.xy = float2(this.x * cos(t), this.y * sin(t) + this.z); } }
[Differentiable] float ext(float x, float y) { float3 v[2] = { float3(x, y, 1), float3(y) }; for (int i = 0; i < 4; i++) { v[i % 2].twist(v[1 - i % 2].x); v[0].zxy.twist(y); } return v[0].x + v[1].y * v[0].z; }
struct Base : IDifferentiable { float b; [Differentiable] float get() { return b * b; } [Differentiable] [mutating] void bump(float t) { b *= t; } }
struct Derived : Base { float d; }
[Differentiable] float inherit(float x, float y) { Derived v; v.b = x; v.d = y; v.bump(y); return v.get() * v.d; }
struct Defaults : IDifferentiable { float a; float b = 2; float c = 3; [Differentiable] __init(float t) { a = t; b *= t; if (t > 0) return; c = b * t; } }
[Differentiable] float dflt(float x, float y = 2) { let d = Defaults(x * y); return d.a * d.b * d.c; }
interface IFunctor : IDifferentiable { [Differentiable] float operator()(float x); }
[Differentiable] float apply<F : IFunctor>(F f, float x) { return f(f(x)); }
struct Scale : IFunctor { float s; [Differentiable] float operator()(float x) { return sin(s * x); } }
[Differentiable] float functor(float x, float y) { return apply(Scale(y), x); }
