"""Random programs whose threads part ways must give the same results side by side as one at a time."""

import os
import random

from command import KernelTest

PROGRAMS = int(os.environ.get("PATOIS_LANE_PROGRAMS", "6"))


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
