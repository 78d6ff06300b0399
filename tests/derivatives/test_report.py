"""The planner's choices, as the checkpoint report and the generated code show them."""

import json
import re

from harness import PLANS, SlangTest, kernel

STEPS = """[Differentiable] %s
float settle(float x) {
    for (int i = 0; i < 10; i++)
        x = sin(x);
    return x;
}
[Differentiable] float twice(float x) { return settle(settle(x)); }
"""

ORBIT = """[Differentiable] float orbit(float4 p, int steps) {
    [MaxIters(200)] for (int i = 0; i < steps; i++)
        p += 0.01 * sin(p.yzwx);
    return p.x;
}
"""


def orbit(steps):
    return ORBIT + kernel(
        f"var p = diffPair(float4(1, 2, 3, 4)); bwd_diff(orbit)(p, {steps} + int(results[0]), 1.0); results[0] = p.d.y;"
    )


class Report(SlangTest):
    def report(self, source, *options):
        return json.loads(self.patois("checkpoints", source, "--format", "json", *options).stdout)

    def context(self, source, function, *options):
        return next(each for each in self.report(source, *options)["contexts"] if each["function"] == function)

    def test_an_item_has_its_name_line_and_count(self):
        context = self.context(STEPS % "", "settle")
        (item,) = context["items"]
        self.assertEqual([item[key] for key in ("name", "type", "bytes", "count")], ["x", "float", 4, 10])
        self.assertEqual([(loop["line"], loop["bytes"]) for loop in context["loops"]], [(3, 40)])
        self.assertIn("settle stores 40 bytes", self.patois("checkpoints", STEPS % "").stdout)

    def test_advice_is_what_the_attribute_saves(self):
        stored = self.context(STEPS % "", "twice")
        recomputed = self.context(STEPS % "[PreferRecompute]", "twice")
        self.assertEqual((stored["peakBytes"], recomputed["bytes"], recomputed["peakBytes"]), (80, 0, 40))
        self.assertEqual([(each["function"], each["savedBytes"]) for each in stored["advice"]], [("settle", 40)])

    def test_prefer_checkpoint_keeps_what_would_be_recomputed(self):
        source = """[Differentiable] %s float costly(float x) { return exp(x); }
[Differentiable] float sum(float x) { float s = 0; for (int i = 0; i < 6; i++) s += costly(x * i); return s; }"""
        self.assertEqual(self.context(source % "", "sum")["bytes"], 0)
        self.assertEqual(self.context(source % "[PreferCheckpoint]", "sum")["bytes"], 24)

    def test_what_is_dear_to_replay_is_kept_unless_an_attribute_says_otherwise(self):
        source = """%s float dear(float t) { return pow(t, 1.5) + atan(t); }
[Differentiable] float sum(float x, no_diff float t) {
    float s = 0;
    for (int i = 0; i < %d; i++) s += x * no_diff dear(t + i) + x * sin(t) + x * cos(i);
    return s * s;
}"""
        tapes = [item for item in self.context(source % ("", 20), "sum")["items"] if item["count"] > 1]
        self.assertEqual([(item["name"], item["count"]) for item in tapes], [("dear()", 20)])
        self.assertIn("costs less", tapes[0]["reason"])
        self.assertEqual(self.context(source % ("[PreferRecompute]", 20), "sum")["bytes"], 4)
        self.assertEqual(self.context(source % ("", 2000), "sum")["bytes"], 4)

    def test_a_very_long_loop_keeps_checkpoints_on_every_device(self):
        source = orbit(100000).replace("200", "100000")
        for device in ["cpu", "vulkan"]:
            context = self.context(source, "orbit", "--device", device)
            self.assertLess(context["bytes"], 40000)
            self.assertTrue(any("checkpoint" in item["reason"] for item in context["items"]))
        self.assertEqual(self.results(source), self.results(source, "--checkpoints", "store"))
        self.assertIn("MaxIters(100000)", self.patois("run", source.replace("+ int(", "+ 1 + int("), status=1).stderr)

    def test_the_call_path_and_the_share_of_each_loop(self):
        source = (
            STEPS % "[PreferRecompute]"
            + """[Differentiable] float outer(float x) {
    for (int i = 0; i < 6; i++) x = twice(x) * x;
    for (int i = 0; i < 2; i++) x *= x;
    return x;
}"""
        )
        source += kernel("var x = diffPair(1.0); bwd_diff(outer)(x, 1.0);")
        self.assertEqual(
            self.context(source, "settle", "--function", "computeMain")["callPath"], ["computeMain", "outer", "twice"]
        )
        shares = {loop["line"]: loop["bytes"] for loop in self.context(source, "outer")["loops"]}
        self.assertEqual(shares, {9: 24, 10: 8})

    def test_side_effects_that_double_at_each_level_are_refused(self):
        source = "static int calls;\n[Differentiable] float f0(float x) { calls++; return sin(x); }\n"
        source += "".join(f"[Differentiable] float f{n + 1}(float x) {{ return f{n}(f{n}(x)); }}\n" for n in range(40))
        self.assertIn(
            "E93003",
            self.patois("run", source + kernel("var x = diffPair(1.0); bwd_diff(f40)(x, 1.0);"), status=1).stderr,
        )

    def test_an_overwritten_array_is_not_copied(self):
        source = """[Differentiable] float relax(float a[100]) {
    for (int i = 1; i < 100; i++) a[i] *= a[i - 1];
    return a[99];
}"""
        self.assertEqual(self.context(source, "relax")["bytes"], 2 * 99 * 4)

    def test_an_array_is_not_copied_for_a_call(self):
        source = """[Differentiable] void scale(inout float a[100], int i, float by) { a[i] *= by; }
[Differentiable] float before(float a[100], int i) { return a[i - 1]; }
[Differentiable] float relax(float a[100]) {
    for (int i = 1; i < 100; i++) scale(a, i, before(a, i));
    return a[99];
}"""
        self.assertEqual(self.context(source, "relax")["bytes"], 2 * 99 * 4)

    def test_only_the_field_that_is_read_is_kept(self):
        source = """struct Hit { float4 color; float weight; }
RWStructuredBuffer<Hit> hits;
Hit take(int i) { let hit = hits[i]; hits[i].weight = 0; return hit; }
[Differentiable] float sum(float x) { float s = 0; for (int i = 0; i < 6; i++) s += x * take(i).weight; return s; }"""
        (item,) = self.context(source, "sum")["items"]
        self.assertEqual((item["name"], item["bytes"], item["count"]), ("take().weight", 4, 6))

    def test_nested_bounds_add(self):
        source = """[Differentiable] float nest(float x) {
    for (int i = 0; i < 30; i++) for (int j = 0; j < 20; j++) x = sin(x);
    return x;
}"""
        self.assertEqual(self.context(source, "nest")["bytes"], (30 + 20) * 4)

    def test_generics_are_skipped_until_named(self):
        source = "[Differentiable] T square<T : IFloat>(T x) { return x * x; }"
        self.assertEqual([each["line"] for each in self.report(source)["skipped"]], [1])
        self.assertEqual(self.context(source, "square<float3>", "--function", "square<float3>")["bytes"], 0)
        self.assertIn("cube", self.patois("checkpoints", source, "--function", "cube", status=2).stderr)

    def test_the_tapes_are_those_of_the_generated_code(self):
        for plan, counts in [("dense", [200]), ("sparse", [4, 50])]:
            items = self.context(orbit(9), "orbit", "--checkpoints", plan)["items"]
            tapes = sorted(f"{item['type']}[{item['count']}]" for item in items if item["count"] > 1)
            code = self.patois("compile", orbit(9), "-target", "ir", "--checkpoints", plan).stdout
            self.assertEqual(tapes, sorted(re.findall(r"\.tape: (\S+)\* = Variable", code)))
            self.assertEqual({item["count"] for item in items} - {1}, set(counts))

    def test_the_bytes_are_those_that_a_gpu_thread_declares(self):
        for plan in PLANS:
            items = self.context(orbit(9), "orbit", "--checkpoints", plan)["items"]
            tapes = [item for item in items if item["count"] > 1]
            code = self.patois("compile", orbit(9), "-target", "cuda", "--checkpoints", plan).stdout
            declared = sorted(int(size) for size in re.findall(r"char v\d+\[(\d+)\];", code))
            self.assertEqual(sorted(item["bytes"] * item["count"] for item in tapes), declared)

    def test_a_loop_may_reach_its_bound_and_not_pass_it(self):
        gradients = [self.results(orbit(200), "--checkpoints", plan)[0] for plan in PLANS]
        for plan, gradient in zip(PLANS, gradients, strict=True):
            self.assertAlmostEqual(gradient, gradients[0], places=4)
            message = self.patois("run", orbit(201), "--checkpoints", plan, status=1).stderr
            self.assertRegex(message, r"a\.slang:2:.*MaxIters\(200\)")
