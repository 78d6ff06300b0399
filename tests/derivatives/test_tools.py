"""`gradcheck`, `call` and checkpoint budgets."""

import json
import struct
import tempfile
from pathlib import Path

from harness import SlangTest

RULES = """typealias Pair = DifferentialPair<float>;
[ForwardDerivative(ruledForward)] [BackwardDerivative(ruledBackward)]
float ruled(float a, float b) { return a * sin(b) + b * b; }
Pair ruledForward(Pair a, Pair b) {
    return diffPair(ruled(a.p, b.p), a.d * %s + b.d * (%s));
}
void ruledBackward(inout Pair a, inout Pair b, float d) {
    let x = a.p;
    a = diffPair(x, d * %s);
    b = diffPair(b.p, d * (%s));
}
[Differentiable] float outer(float2 v) { return exp(ruled(v.x * v.y, v.y)); }
"""
BY_A, BY_B = "sin(b.p)", "a.p * cos(b.p) + 2.0 * b.p"
FAULTS = [
    ("-sin(b.p)", BY_B),
    ("2.0 * sin(b.p)", BY_B),
    ("1.001 * sin(b.p)", BY_B),
    ("0.0", BY_B),
    ("cos(b.p)", BY_B),
    (BY_A, "a.p * cos(b.p)"),
    (BY_A, "2.0 * b.p"),
    (BY_A, "-a.p * cos(b.p) + 2.0 * b.p"),
    (BY_A, "a.p * cos(b.p) + b.p"),
    (f"({BY_B})", BY_A),
]

SHAPES = """struct Body : IDifferentiable { float2 speed; no_diff float mass; }
[Differentiable] float energy(Body body, int power, out float momentum) {
    momentum = body.mass * body.speed.x;
    return body.mass * pow(dot(body.speed, body.speed), float(power));
}
[Differentiable] float scale(float x, float by) { return x * by; }
"""


class Gradcheck(SlangTest):
    def check(self, source, *options, status=0):
        done = self.patois("gradcheck", source, "--format", "json", *options, status=status)
        return {each["function"]: each for each in json.loads(done.stdout)["functions"]}

    def test_true_rules_pass(self):
        found = self.check(RULES % (BY_A, BY_B, BY_A, BY_B))
        self.assertEqual({name: each["status"] for name, each in found.items()}, {"ruled": "passed", "outer": "passed"})

    def test_each_planted_fault_is_traced_to_its_rule(self):
        for fault in FAULTS:
            for rule, terms in [("ruledForward", (*fault, BY_A, BY_B)), ("ruledBackward", (BY_A, BY_B, *fault))]:
                with self.subTest(rule=rule, fault=fault):
                    found = self.check(RULES % terms, "--function", "outer", status=1)
                    self.assertEqual(found["outer"]["fault"]["function"], rule)

    def test_the_table_names_the_entry(self):
        text = self.patois("gradcheck", RULES % (BY_A, BY_B, "0.0", BY_B), "--function", "ruled", status=1).stdout
        self.assertRegex(text, r"d result / d a +(\S+) +\S+ +0\n")
        self.assertIn("at fault is ruledBackward", text)

    def test_what_is_dropped_on_purpose_passes(self):
        source = """struct Mixed : IDifferentiable { float kept; no_diff float dropped; }
float plain(float x) { return x * x; }
[Differentiable] float weigh(float x, no_diff float weight) { return x * weight; }
[Differentiable] float f(float x) {
    Mixed m = { x, detach(x) };
    for (int i = 0; i < 3; i++) m.kept *= sin(detach(m.kept)) + weigh(x, x);
    return m.kept * m.dropped + no_diff plain(x) * x;
}"""
        found = self.check(source, "--function", "f")["f"]
        self.assertEqual((found["status"], found["compared"], found["kinks"]), ("passed", 8, 0))

    def test_a_kink_is_not_a_fault(self):
        source = "[Differentiable] float f(float x, float y) { return abs(x) + y; }"
        found = self.check(source, "--function", "f", "--at", "0", "--at", "-2")["f"]
        self.assertEqual((found["status"], found["compared"], found["kinks"]), ("passed", 1, 1))

    def test_steep_curvature_is_not_a_fault(self):
        source = "[Differentiable] float f(float x) { return sin(30000 * (x - 1)); }"
        self.assertEqual(self.check(source, "--function", "f", "--at", "1")["f"]["status"], "passed")

    def test_a_ripple_finer_than_the_step_is_not_a_fault(self):
        source = """[Differentiable] float2 f(float x, float z) { let y = 1e15 * x; return float2(y + sin(y), z * z); }
[ForwardDerivative(halved)] float2 wrong(float x, float z) { return f(x, z); }
DifferentialPair<float2> halved(DifferentialPair<float> x, DifferentialPair<float> z) {
    return fwd_diff(f)(x, diffPair(z.p, z.d / 2));
}"""
        found = self.check(source, "--function", "f", "--at", "1.5", "--at", "2")["f"]
        self.assertEqual((found["status"], found["compared"], found["kinks"]), ("passed", 3, 1))
        found = self.check(source, "--function", "wrong", "--at", "1.5", "--at", "2", status=1)["wrong"]
        self.assertEqual([each["input"] for each in found["mismatches"]], ["z"])

    def test_nothing_checked_is_not_success(self):
        source = """[Differentiable] T same<T : IFloat>(T x) { return x; }
[Differentiable] float read(StructuredBuffer<float*> b, float x) { return x * *b[0]; }"""
        found = self.check(source, status=2)
        self.assertIn("generic", found["same<T>"]["reason"])
        self.assertIn("'b[0]'", found["read"]["reason"])


class Call(SlangTest):
    def call(self, *arguments):
        return json.loads(self.patois("call", SHAPES, *arguments, "--format", "json").stdout)["calls"]

    def npy(self, header, payload):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "x.npy"
        path.write_bytes(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode() + payload)
        return str(path)

    def test_outputs_and_gradients(self):
        (call,) = self.call("energy", "[[3, -4], 2]", "1", "--grad")
        self.assertEqual(call["outputs"], {"result": 50, "momentum": 6})
        self.assertEqual(call["gradients"], {"result": {"body": [12, -16, 0]}, "momentum": {"body": [2, 0, 0]}})
        self.assertEqual(self.patois("call", SHAPES, "scale", "0.1", "-1").stdout, "result = -0.1\n")

    def test_an_array_gives_a_call_for_each_element(self):
        path = self.npy("{'descr': '<f4', 'fortran_order': False, 'shape': (3,), }", struct.pack("<3f", 1, 2, -3))
        self.assertEqual([call["outputs"]["result"] for call in self.call("scale", path, "2")], [2, 4, -6])

    def test_wrong_arguments_name_the_cause(self):
        short = self.npy("{'descr': '<f8', 'fortran_order': False, 'shape': (3,), }", bytes(8))
        for arguments, cause in [
            (["scale", "1"], "float x, float by"),
            (["scale", "one", "2"], "'one'"),
            (["scale", "[1, 2]", "[1, 2, 3]"], "'by' has 3"),
            (["energy", "[1, 2]", "1"], "takes 3 numbers"),
            (["scale", short, "1"], "size"),
            (["absent"], "'absent'"),
        ]:
            self.assertIn(cause, self.patois("call", SHAPES, *arguments, status=2).stderr)


class Budgets(SlangTest):
    def test_check_fails_past_a_budget(self):
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (root / "a.slang").write_text(
            "[Differentiable] float settle(float x) { for (int i = 0; i < 10; i++) x = sin(x); return x; }"
        )
        (root / "patois.json").write_text(json.dumps({"budgets": {"set*": 40, "other": 0}}))
        self.patois("check", root)
        (root / "patois.json").write_text(json.dumps({"budgets": {"set*": 39}}))
        (found,) = json.loads(self.patois("check", root, "--format", "json", status=1).stdout)["diagnostics"]
        self.assertEqual(found["code"], "E93010")
        self.assertIn("'x' takes 10 x 4 bytes", found["notes"][0]["message"])


class LinkTimeConstants(SlangTest):
    def test_the_settings_give_their_values(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "sizes.slang").write_text(
            "public extern static const int steps;\npublic extern static const float gain = 1;"
        )
        (folder / "a.slang").write_text("import sizes;\n[Differentiable] float f(float x) { return x * steps * gain; }")
        (folder / "patois.json").write_text('{"constants": {"steps": 4, "other": true}}')
        self.assertEqual(self.patois("call", folder / "a.slang", "f", "2").stdout, "result = 8.0\n")
        self.assertEqual(
            self.patois("call", folder / "a.slang", "f", "2", "-constant", "gain=1/2.0").stdout, "result = 4.0\n"
        )
