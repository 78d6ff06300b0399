"""What a passed `gradcheck` stands for: the true slope, at points that reach the code, in the function's precision."""

import json

from harness import SlangTest

RULE = """[BackwardDerivative(back)] float f(float x) { return %s; }
void back(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, %s); }
"""
TABLE = """StructuredBuffer<%(real)s> table; %(gradient)s table_grad;
[BackwardDerivative(back)] %(real)s read(int i) { return table[i]; }
void back(int i, %(real)s d) { %(add)s; }
[Differentiable] %(real)s f(%(real)s x, int i) { return read(i) * sin(x); }
"""


class Check(SlangTest):
    def check(self, source, *options, status=0):
        done = self.patois("gradcheck", source, "--function", "f", "--format", "json", *options, status=status)
        (verdict,) = json.loads(done.stdout)["functions"]
        return verdict

    def findings(self, verdict):
        return [(each["kind"], each["fails"]) for each in verdict["findings"]]


class TrueSlope(Check):
    def test_a_derivative_that_the_language_drops_fails(self):
        for name, source in {
            "struct": "struct S { float v; }\n[Differentiable] float f(float x) { S s = { x }; return x * s.v; }",
            "tuple": "[Differentiable] float f(float x) { let t = makeTuple(x, 1); return x * t._0; }",
            "generic": "[Differentiable] T same<T>(T v) { return v; }\n"
            "[Differentiable] float f(float x) { return x * same(x); }",
            "bits": "[Differentiable] float f(float x) { return x * asfloat(asuint(x)); }",
        }.items():
            with self.subTest(name):
                (entry,) = self.check(source, "--at", "1.5", status=1)["mismatches"]
                self.assertAlmostEqual(entry["differences"], 3, delta=0.01)
                self.assertEqual(entry["backward"], 1.5)

    def test_the_same_drop_passes_when_it_is_asked_for(self):
        source = "struct S { float v; }\n[Differentiable] float f(float x) { S s = { detach(x) }; return x * s.v; }"
        self.assertEqual(self.check(source)["status"], "passed")

    def test_a_rule_must_scale_with_its_seed(self):
        self.assertEqual(self.check(RULE % ("x * x", "2 * x.p * d"))["status"], "passed")
        for wrong in ["2 * x.p", "2 * x.p * abs(d)", "2 * x.p * d * d", "2 * x.p * max(d, 0)"]:
            with self.subTest(wrong):
                self.assertTrue(self.check(RULE % ("x * x", wrong), status=1)["mismatches"][0]["dependsOnSeed"])


class Reach(Check):
    def test_a_far_branch_is_sought(self):
        function = "x > 300 && x < 301 ? 2 * x : x"
        self.assertEqual(self.check(RULE % (function, "x.p > 300 && x.p < 301 ? 2 * d : d"))["unreached"], [])
        self.assertAlmostEqual(self.check(RULE % (function, "d"), status=1)["point"]["x"], 300.5, delta=0.5)

    def test_a_branch_that_no_point_takes_is_named(self):
        source = "[Differentiable] float f(float x) {\n    if (sin(x) > 2)\n        return x * x;\n    return x; }"
        self.assertEqual([(each["kind"], each["line"]) for each in self.check(source)["unreached"]], [("branch", 2)])

    def test_zeros_prove_nothing(self):
        verdict = self.check("[Differentiable] float f(float x) { return floor(x); }", status=2)
        self.assertEqual(verdict["status"], "skipped")
        self.assertIn("zero", verdict["reason"])

    def test_a_rule_that_never_ran_is_no_pass(self):
        source = RULE.replace(" f(", " g(") % ("x * x", "d")
        source += "[Differentiable] float f(float x) { return sin(x) > 2 ? g(x) : x; }"
        verdict = self.check(source, status=2)
        self.assertEqual(verdict["status"], "skipped")
        self.assertIn("derivative", [each["kind"] for each in verdict["unreached"]])


class Findings(Check):
    def test_a_loop_that_outruns_its_bound(self):
        source = "[Differentiable] float f(float x) {\n[MaxIters(3)] while (x > 1) x *= 0.5; return x * x; }"
        self.assertEqual(self.check(source, "--at", "3")["findings"], [])
        verdict = self.check(source, "--at", "100", status=1)
        self.assertEqual(self.findings(verdict), [("stopped", True)])
        self.assertEqual(verdict["findings"][0]["line"], 2)

    def test_a_value_that_is_not_finite(self):
        source = "[Differentiable] float f(float x) { return log(x); }"
        self.assertEqual(self.findings(self.check(source)), [("not-finite", False)])
        self.assertEqual(self.findings(self.check(source, "--at", "-1", status=1)), [("not-finite", True)])

    def test_an_overflow_in_the_functions_own_precision(self):
        for real, at in [("half", "12"), ("float", "100")]:
            with self.subTest(real):
                source = f"[Differentiable] {real} f({real} x) {{ return log(1 + exp(x)); }}"
                self.assertEqual(self.findings(self.check(source, "--at", at, status=1)), [("precision", True)])
                self.assertEqual(self.check(source, "--at", "1")["findings"], [])

    def test_halves_that_are_added_atomically_pass(self):
        for real, gradient, add in [
            ("half", "RWByteAddressBuffer", "half old; table_grad.InterlockedAddF16(2 * i, d, old)"),
            ("float", "RWByteAddressBuffer", "half old; table_grad.InterlockedAddF16(2 * i, half(d), old)"),
            ("float", "RWStructuredBuffer<Atomic<half>>", "table_grad[i].add(half(d))"),
        ]:
            with self.subTest(real=real, gradient=gradient):
                source = TABLE % {"real": real, "gradient": gradient, "add": add}
                self.assertEqual(self.check(source, "--threads", "16", "--bind", "i=1")["status"], "passed")
                self.check(source.replace("{ half old;", "{ d *= 2; half old;").replace("add(", "add(2 * "), status=1)

    def test_threads_that_add_without_an_atomic(self):
        for gradient, add in [
            ("RWStructuredBuffer<float>", "table_grad[i] += d"),
            ("RWByteAddressBuffer", "table_grad.Store<float>(4 * i, table_grad.Load<float>(4 * i) + d)"),
        ]:
            with self.subTest(gradient):
                source = TABLE % {"real": "float", "gradient": gradient, "add": add}
                verdict = self.check(source, "--threads", "4", "--bind", "i=1", status=1)
                self.assertEqual(self.findings(verdict), [("race", True)])
                self.assertEqual(verdict["findings"][0]["line"], 3)
                self.check(source, "--threads", "4", "--bind", "i=SV_GroupIndex")
