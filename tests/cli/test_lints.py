"""Each lint on code that deserves it and on code that does not. A line ending in `// NAME` must get that lint."""

import re

from test_cli import CommandTest

OPTIONAL = ["zero-gradient", "vector-truncation", "unused-variable", "unused-import", "unused-function"]


class Lints(CommandTest):
    def expect(self, text, *arguments):
        self.write({"a.slang": text, "extra.slang": "float extra() { return 1; }\n"})
        lines = enumerate(text.splitlines(), 1)
        marked = [(number, mark[1]) for number, line in lines if (mark := re.search(r"// ([a-z-]+|E\d+)$", line))]
        found = self.check("a.slang", *arguments)
        self.assertEqual([(d["line"], d["code"]) for d in found], marked, found)
        return found

    def test_lost_gradient(self):
        found = self.expect("""struct Span { float low; }
[Differentiable] T twice<T : IArithmetic>(T v) { return v + v; }
[Differentiable] T kept<T : IFloat>(T v) { return v + v; }
[Differentiable] float inStruct(float x)
{
    float y = 2 * x;
    Span span = { y }; // lost-gradient
    return span.low;
}
[Differentiable] float inGeneric(float x) { return x + twice(x); } // lost-gradient
[Differentiable] float inInteger(float x) { return float(int(x * 8)) / 8; } // lost-gradient
[Differentiable] float detached(float x) { Span span = { detach(x) }; return span.low + no_diff twice(x); }
[Differentiable] float fraction(float x) { return x - int(x) + kept(x); }
[Differentiable] float indexes(float x, no_diff float table[4]) { return table[int(x)]; }
[Differentiable] float compares(float x) { Span span = { x }; return span.low > 0 ? x : 0; }
""")
        self.assertEqual([note["line"] for note in found[0]["notes"]], [4, 6, 1])

    def test_a_gradient_lost_in_a_callees_result(self):
        self.expect("""struct State { float at; }
struct Hit { int index; }
[Differentiable] State step(State state, float k) { return State(state.at * k); }
[Differentiable] Hit nearest(float x) { return Hit(x > 0 ? 1 : 0); }
[Differentiable] float moved(float k) { return step(State(1), k).at; } // lost-gradient
[Differentiable] float chosen(float x) { return x * nearest(x).index; }
""")

    def test_a_gradient_lost_in_a_requirements_this(self):
        self.expect("""interface IPlain { [Differentiable] float at(float x); }
interface IKept : IDifferentiable { [Differentiable] float at(float x); }
[Differentiable] float lost<T : IPlain & IDifferentiable>(T t, float x) { return t.at(x); } // lost-gradient
[Differentiable] float kept<T : IKept>(T t, float x) { return t.at(x); }
[Differentiable] float constant<T : IPlain>(T t, float x) { return t.at(x); }
""")

    def test_a_gradient_lost_in_any_construct(self):
        self.expect("""interface IShape { [Differentiable] float area(); }
struct Disc : IShape, IDifferentiable { float r; [Differentiable] float area() { return r * r; } }
struct Box<T> : IDifferentiable { T inside; float other; }
struct Failure { float by; }
Texture2D<float> ramp; SamplerState smooth;
[Differentiable] int fail(float x) throws Failure { throw Failure(x); }
[Differentiable] float tuple(float x) { let t = makeTuple(x, 1); return t._0; } // lost-gradient
[Differentiable] float capture(float x) { let f = (int n) => x; return f(0); } // lost-gradient
[Differentiable] float field(float x) { return Box<float>(x, 1).inside; } // lost-gradient
[Differentiable] float converted(float x) { IShape s = Disc(x); return s.area(); } // lost-gradient
[Differentiable] float thrown(float x) { do { return try fail(x); } catch (e : Failure) { return e.by; } } // lost-gradient
[Differentiable] float sampled(float x) { return ramp.SampleLevel(smooth, float2(x), 0); } // lost-gradient
[Differentiable] float bits(float x) { return x * asfloat(asuint(x)); } // lost-gradient
[Differentiable] float meant(float x) { return x * ramp.SampleLevel(smooth, detach(float2(x)), 0); }
[Differentiable] float unused(float x) { let t = makeTuple(x, 1); return x * t._1; }
""")

    def test_a_gradient_lost_in_memory(self):
        self.expect("""RWByteAddressBuffer bytes; RWStructuredBuffer<Atomic<float>> sums; RWTexture2D<float> texels;
[Differentiable] void method(float x) { bytes.Store<float>(0, x); } // lost-gradient
[Differentiable] void atomic(float x) { sums[0].add(x); } // lost-gradient
[Differentiable] void texel(float x) { texels[uint2(0)] = x; } // lost-gradient
[Differentiable] void meant(float x) { sums[0].add(detach(x)); texels[uint2(0)] = detach(x); }
""")

    def test_tensors_without_a_gradient(self):
        self.write(
            {
                "slangpy.slang": """module slangpy;
public interface ITensor { public float load(int i); }
public struct Tensor : ITensor { StructuredBuffer<float> _data; public float load(int i) { return _data[i]; }
    public __subscript(int i) -> float { get { return _data[i]; } } }
public struct DiffTensor { Tensor _primal; [Differentiable] public float load(int i) { return _primal.load(i); }
    [Differentiable] public void store(int i, float value) {} }
"""
            }
        )
        self.expect("""import slangpy;
[Differentiable] float square(float x) { return x * x; }
[Differentiable] float read(Tensor t, int i) { return square(t.load(i)); } // tensor-without-gradient
[Differentiable] float indexed(Tensor t, int i) { let x = t[i]; return sin(x); } // tensor-without-gradient
[Differentiable] float opened(ITensor t, int i) { return t.load(i); } // tensor-without-gradient
[Differentiable] void copied(Tensor t, DiffTensor to) { to.store(0, t[0]); } // tensor-without-gradient
[Differentiable] float target(Tensor t, DiffTensor w, int i) { return w.load(i) - t[i]; }
[Differentiable] float scaled(Tensor t, float by) { return by * t[0]; }
[Differentiable] float meant(Tensor t) { return no_diff t.load(0); }
float plain(Tensor t) { return t[0]; }
""")

    def test_the_other_default_lints(self):
        self.expect("""RWStructuredBuffer<float> data;
static const int steps = 9;
[Differentiable] float loops(float x)
{
    [MaxIters(4)] for (int i = 0; i < steps; i += 2) x *= x; // max-iters-too-low
    [MaxIters(5)] for (int i = 0; i < steps; i += 2) x *= x;
    [MaxIters(4)] for (int i = 0; i < steps; i++) if ((x *= x) > 9) break;
    return x;
}
[PreferRecompute] void logs(float x) { data[0] = x; } // recomputed-side-effect
[PreferRecompute(SideEffectBehavior.Allow)] void allowed(float x) { data[0] = x; }
int early(int n)
{
    switch (n) { case 0: return 1; break; default: break; } // E41000
    return n;
    n++; // E41000
}
[numthreads(64, 1, 1)] void kernel(uint3 id : SV_DispatchThreadID, uint3 group : SV_GroupID)
{
    uint lane = id.x % 64;
    if (lane < 32) GroupMemoryBarrierWithGroupSync(); // divergent-barrier
    if (group.x == 0 || id.x / 64 == 1) GroupMemoryBarrierWithGroupSync();
}
""")

    def test_optional_lints_are_off_until_asked_for(self):
        text = """import extra; // unused-import
struct S { private void idle() {} } // unused-function
[Differentiable] float f(float used, float ignored) { return used * detach(ignored); } // zero-gradient
float3 g(float4 v)
{
    int spare = 0; // unused-variable
    int _meant = 0;
    return float3(v); // vector-truncation
}
"""
        self.expect(text, *(f"-W{name}" for name in OPTIONAL))
        self.assertEqual(self.check("a.slang"), [])

    def test_levels_and_comments(self):
        body = "int f() { return 1;\n%s\n    return 2; %s\n}\n"
        self.expect(body % ("// patois-ignore lost-gradient, unreachable-code: kept for later.", ""))
        self.expect(body % ("", "// patois-ignore unreachable-code"))
        self.write({"a.slang": body % ("// patois-ignore lost-gradient", "")})
        self.assertEqual([d["severity"] for d in self.check("a.slang")], ["warning"])
        self.write({"patois.json": {"lints": {"unreachable-code": "error"}}})
        self.assertEqual([d["severity"] for d in self.check("a.slang", status=1)], ["error"])
        self.write({"patois.json": {"lints": {"unreachable-code": "off"}}})
        self.assertEqual(self.check("a.slang"), [])
        self.write({"patois.json": {"lints": {"unreachable": "off"}}})
        self.assertIn("unreachable", self.patois("check", "a.slang", status=2).stderr)
