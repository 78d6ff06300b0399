"""Values at the edges: what a choice leaves out, memory that threads share, and numbers that are not finite."""

import json

from harness import PLANS, SlangTest, kernel

# Each has a side that is NaN or infinite at -0.5, and the slope there.
UNCHOSEN = {
    "return select(x > 0, sqrt(x), 2 * x);": 2,
    "let v = float2(x, -x); let r = select(v > 0, log(v), v); return r.x + r.y;": -1,
    "let p = pow(x, 0.3); if (x < 0) return 3 * x; return p;": 3,
    "return select(x > 0, root(x), x);": 1,
    "return max(sqrt(x), 0.1) + clamp(asin(4 * x), 0, 1) + x;": 1,
    "return select(x > 0, min(2 * sqrt(x), 1), x);": 1,
    "let e = exp(-400 * x); if (x < -0.2) return -400 * x; return log(1 + e);": -400,
    "return min(exp(-400 * x), 5.0) + x;": 1,
    "return select(x != -0.5, 1 / (x + 0.5), x);": 1,
    "float s = 0; for (int i = 0; i < 4; i++) s += select(x + i > 9, sqrt(x - i), x); return s;": 4,
    "let n = normalize(float3(x + 0.5, 0, 0)); return x == -0.5 ? x : n.x;": 1,
}

SHARED = """groupshared float cells[2];
%s void exchange(inout float shared[2], uint lane, out float other) {
    shared[lane] = lane + 1;
    GroupMemoryBarrierWithGroupSync();
    other = shared[1 - lane];
}
//TEST_INPUT:ubuffer(count=2, stride=4):out,name=results
RWStructuredBuffer<float> results;
[shader("compute")] [numthreads(2, 1, 1)] void computeMain(uint lane : SV_GroupIndex) {
    float other;
    exchange(cells, lane, other);
    results[lane] = other;
}
"""

TILE = """groupshared float tile[64];
[Differentiable] float blend(float x, uint count) {
    float sum = 0;
    [MaxIters(64)] for (uint i = 0; i < count; i++) sum += x * tile[i];
    %s
    return sum;
}
"""


class Unchosen(SlangTest):
    def test_the_side_that_is_not_chosen_adds_nothing(self):
        source = "[Differentiable] [PreferRecompute] float root(float x) { return sqrt(x) * x; }\n"
        body = "DifferentialPair<float> x;"
        for i, text in enumerate(UNCHOSEN):
            source += f"[Differentiable] float f{i}(float x) {{ {text} }}\n"
            body += f"x = diffPair(float(results[0]) * 0 - 0.5); bwd_diff(f{i})(x, 1); results[{2 * i}] = x.d;"
            body += f"results[{2 * i + 1}] = fwd_diff(f{i})(diffPair(x.p, 1)).d;"

        expected = [slope for slope in UNCHOSEN.values() for _ in range(2)]
        for plan in PLANS:
            with self.subTest(plan):
                self.assertEqual(self.results(source + kernel(body, len(expected)), "--checkpoints", plan), expected)

    def test_the_side_that_is_chosen_keeps_its_infinity(self):
        source = "[Differentiable] float f(float x) { return select(x >= 0, log(x), x); }"
        self.assertIn("d result / d x = inf", self.patois("call", source, "f", "0", "--grad").stdout)


class SharedMemory(SlangTest):
    def test_the_attribute_does_not_change_what_inout_shares(self):
        for attribute in ["", "[Differentiable]"]:
            self.assertEqual(self.results(SHARED % attribute), [2, 1])

    def test_a_read_is_stored_only_if_it_is_overwritten(self):
        body = "tile[0] = 2; tile[1] = 3; var x = diffPair(1.0); bwd_diff(blend)(x, 2, 1); results[0] = x.d;"
        for write, least, most in [("", 0, 16), ("tile[1] = 100;", 256, 272)]:
            with self.subTest(write):
                source = TILE % write + kernel(body)
                (context,) = json.loads(self.patois("checkpoints", source, "--format", "json").stdout)["contexts"]
                self.assertTrue(least <= context["bytes"] <= most, context)
                self.assertEqual(self.results(source), [5])


class Spelling(SlangTest):
    def test_derivatives_as_members(self):
        body = "var x = diffPair(3.0); f.bwd_diff(x, 1); results[0] = x.d; results[1] = f.fwd_diff(diffPair(2.0, 1)).d;"
        self.assertEqual(self.results("[Differentiable] float f(float x) { return x * x; }" + kernel(body, 2)), [6, 4])


class NotFinite(SlangTest):
    def test_a_run_shows_them(self):
        source = kernel(
            "let zero = results[0]; results[0] = 1 / zero; results[1] = -1 / zero; results[2] = 0 / zero;", 3
        )
        self.assertEqual(self.results(source), ["Infinity", "-Infinity", "NaN"])
        self.assertRegex(self.patois("run", source).stdout, r"(?s)\binf\b.*-inf\b.*\bnan\b")

    def test_a_call_takes_and_gives_them(self):
        source = "[Differentiable] float f(float x, float y) { return x * y; }"
        done = self.patois("call", source, "f", "Infinity", "0", "--grad", "--format", "json")
        (call,) = json.loads(done.stdout)["calls"]
        self.assertEqual(call["outputs"], {"result": "NaN"})
        self.assertEqual(call["gradients"]["result"], {"x": 0, "y": "Infinity"})
