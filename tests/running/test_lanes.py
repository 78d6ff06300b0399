"""Random programs whose threads part ways must give the same results side by side as one at a time."""

import math
import os
import random
import struct

from command import KernelTest

PROGRAMS = int(os.environ.get("PATOIS_LANE_PROGRAMS", "6"))
# 1 tries every float.
FLOAT_STRIDE = int(os.environ.get("PATOIS_FLOAT_STRIDE", "4099"))


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.functions = 0
        self.loops = []
        self.labels = 0

    def value(self, depth=2):
        choices = ["x", "y", "u", "inputs[u % 8]", str(self.random.randrange(9)), *self.loops]
        if depth == 0 or self.random.random() < 0.3:
            return self.random.choice(choices)
        a, b = self.value(depth - 1), self.value(depth - 1)
        forms = [f"({a} + {b})", f"({a} * 3 ^ {b})", f"({a} / ({b} % 3))", f"a[{a} % 4]", f"inputs[{a} % 8]"]
        return self.random.choice([*forms, f"v[{a} % 3]", f"({self.condition(0)} ? {a} : {b})"])

    def condition(self, depth=1):
        return f"{self.value(depth)} % 3 == {self.random.randrange(3)}"

    def block(self, depth):
        return "{ " + " ".join(self.statement(depth) for _ in range(self.random.randint(1, 3))) + " }\n"

    def loop(self, depth):
        self.labels += 1
        name = f"i{self.labels}"
        bound = self.value(1)
        self.loops.append(name)
        body = self.block(depth - 1)
        self.loops.pop()
        return f"{name}_loop: for (uint {name} = 0; {name} < {bound} % 5; {name}++) {body}"

    def statement(self, depth):
        kind = self.random.choice(
            ["assign", "assign", "leave", "call"] + ["if", "loop", "loop", "switch"] * (depth > 0)
        )
        if kind == "if":
            return f"if ({self.condition()}) {self.block(depth - 1)} else {self.block(depth - 1)}"
        if kind == "loop":
            return self.loop(depth)
        if kind == "switch":
            first, second, other = (self.block(depth - 1) for _ in range(3))
            return f"switch ({self.value()} % 4) {{ case 0: {first} case 1: {second} break; default: {other} }}"
        if kind == "leave":
            ways = [f"break {name}_loop" for name in self.loops] + ["continue"] * len(self.loops)
            return f"if ({self.condition()}) {self.random.choice([*ways, f'return {self.value()}'])};"
        if kind == "call" and self.functions:
            return f"y += f{self.random.randrange(self.functions)}({self.value(1)}, {self.value(0)}, a);"
        target = self.random.choice(["x", "y", "u", f"a[{self.value(1)} % 4]", f"v[{self.value(0)} % 3]"])
        return self.random.choice([f"{target} = {self.value()};"] * 3 + ["{ uint b[4] = a; a[1] = y; x += b[u % 4]; }"])

    def program(self):
        text = "StructuredBuffer<uint> inputs; RWStructuredBuffer<uint> outputs;\n"
        for index in range(3):
            start = "uint y = 1; uint3 v = uint3(u, 2, 3);"
            end = "return x + 3 * y + 5 * u + v.x + v.y + v.z;"
            text += (
                f"uint f{index}(uint x, uint u, inout uint a[4]) {{ {start} {self.loop(3)} {self.block(2)} {end} }}\n"
            )
            self.functions += 1
        calls = " + ".join(f"f{index}(id, inputs[{index}], a)" for index in range(3))
        return f"""{text}[numthreads(21, 1, 1)] void computeMain(uint id : SV_DispatchThreadID)
            {{ uint a[4] = {{ id, 1, 2, 3 }}; outputs[id] = {calls} + a[0] + 3 * a[1] + 5 * a[2] + 7 * a[3]; }}"""


class Lanes(KernelTest):
    def test_side_by_side_equals_one_at_a_time(self):
        arguments = [
            "--groups",
            "2,1,1",
            "--bind",
            "inputs=[3,4,8,1,7,2,9,5]",
            "--bind",
            "outputs=zeros:42",
            "--strict",
        ]
        for seed in range(PROGRAMS):
            with self.subTest(seed=seed):
                source = Writer(seed).program()
                plain = self.outputs(source, *arguments, "--lanes", 1)
                self.assertGreater(len(set(plain["outputs"])), 1)
                self.assertEqual(self.outputs(source, *arguments), plain, source)

    def test_sines_and_cosines_are_within_one_unit_in_the_last_place(self):
        def rounded(value):
            return struct.unpack("f", struct.pack("f", value))[0]

        rng = random.Random(1)
        angles = [rng.uniform(-1, 1) * 10 ** rng.uniform(-6, 12) for _ in range(320)]
        angles = [rounded(each) for each in angles + [n * math.pi / 2 for n in range(-32, 32)]]
        source = """StructuredBuffer<float> angles; RWStructuredBuffer<double2> results;
            [numthreads(64, 1, 1)] void computeMain(uint id : SV_DispatchThreadID)
            { results[id] = double2(float2(sin(angles[id]), cos(angles[id]))); }"""
        arguments = ["--groups", "6,1,1", "--bind", f"angles={angles}", "--bind", "results=zeros:384"]
        expected = [function(angle) for angle in angles for function in (math.sin, math.cos)]
        for got, wanted in zip(self.outputs(source, *arguments)["results"], expected, strict=True):
            self.assertLessEqual(abs(got - wanted), math.ulp(wanted) * 2**29)

    def test_series_are_within_one_unit_of_the_functions_of_doubles(self):
        source = """RWStructuredBuffer<double> worst;
            static const float specials[] = { 0, -0.0, 1, -1, 2, -3, 0.5, 1e-40, 3e38, 1.0 / 0, -1.0 / 0, 0.0 / 0 };
            double unitsApart(float got, double wanted) {
                if (got == float(wanted) || (isnan(got) && isnan(wanted))) return 0;
                if (!isfinite(got) || isnan(wanted)) return 1000;
                let binade = asfloat(asuint(float(min(abs(wanted), 3e38))) & 0x7f800000);
                return abs(got - wanted) / (max(double(binade), 1.17549435e-38) / 8388608);
            }
            [numthreads(64, 1, 1)] void computeMain(uint id : SV_DispatchThreadID) {
                double most = 0;
                for (uint i = 0; i < (1 << 24) / STRIDE; i++) {
                    let bits = (i * 256 + id) * STRIDE;
                    let x = i == 0 ? specials[id % 12] : asfloat(bits);
                    // Mostly such that the power is neither 0 nor infinite.
                    let y = i == 0 ? specials[id / 12 % 12] : (float(bits % 283) - 152.3) / log2(abs(x));
                    most = max(most, unitsApart(GOT, WANTED));
                }
                worst[id] = most;
            }"""
        calls = ["exp(x)", "log(x)", "log2(x)", "log10(x)", "pow(x, y)", "pow(x, 5)", "pow(x, 64)", "sin(x)", "cos(x)"]
        for call in calls:
            with self.subTest(call=call):
                wanted = call.replace("(x", "(double(x)").replace("y)", "double(y))")
                macros = [f"-DGOT={call}", f"-DWANTED={wanted}", f"-DSTRIDE={FLOAT_STRIDE}"]
                worst = self.outputs(source, *macros, "--groups", "4,1,1", "--bind", "worst=zeros:256")["worst"]
                self.assertLessEqual(max(worst), 1)

    def test_a_constant_exponent_may_differ_by_lane(self):
        source = """RWStructuredBuffer<float> outputs; [numthreads(16, 1, 1)] void computeMain(uint id : SV_GroupIndex)
            { outputs[id] = log2(pow(outputs[id] + 2, float(WaveGetLaneIndex() + 1))) - WaveGetLaneIndex(); }"""
        self.assertEqual(self.outputs(source, "--bind", "outputs=zeros:16")["outputs"], [1] * 16)

    def test_adjacent_accesses_keep_to_their_lanes_and_their_buffer(self):
        source = """StructuredBuffer<uint> inputs; RWStructuredBuffer<uint> outputs;
            [numthreads(37, 1, 1)] void computeMain(uint id : SV_DispatchThreadID)
            { if (id % 5 != 1) outputs[id - 3] = inputs[id + 2] + 100 * inputs[(id + 7) % 30] + 1; }"""
        arguments = ["--bind", f"inputs={list(range(30))}", "--bind", "outputs=zeros:32"]
        expected = [(n % 5 != 1) * ((n + 2) * (n < 28) + 100 * ((n + 7) % 30) + 1) for n in range(3, 35)]
        for lanes in [0, 8, 4, 1]:
            self.assertEqual(self.outputs(source, *arguments, "--lanes", lanes)["outputs"], expected)

    def test_an_index_that_a_loop_takes_past_the_end_is_still_caught(self):
        loops = [
            "for (int i = 0; i <= 40; i++) a[i] = 1;",
            "for (int i = 40; i > 0; i--) a[i - 2] = 1;",
            "for (int i = 0; (a[i] = 1) > 0 && i < 40; i++) {}",
            "int i = 0; do { a[i] = 1; } while (i++ < 40);",
            "int i = 0; for (;; i++) { a[i] = 1; if (i >= 40) break; }",
            "for (int i = 0; i < 7; i++) for (int j = 0; j < 6; j++) a[6 * i + j] = 1;",
            "for (int i = -20; i < 20; i++) a[i % 40] = 1;",
        ]
        for loop in loops:
            source = f"""RWStructuredBuffer<uint> outputs; [numthreads(1, 1, 1)]
                void computeMain() {{ uint a[40] = {{}}; {loop} outputs[0] = a[outputs[0]]; }}"""
            done = self.run_kernel(source, "--bind", "outputs=zeros:1", "--strict", status=1)
            self.assertIn("E92021", done.stderr, loop)
