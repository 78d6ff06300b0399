"""What the legal form does in its own way gives the same numbers on Vulkan as Python does."""

import json
import math
import os
import random

from shader_test import ShaderTest


class ResultTest(ShaderTest):
    def outputs(self, source, **bindings):
        (self.root / "k.slang").write_text(source, encoding="utf-8")
        options = [f"--bind={name}={json.dumps(value)}" for name, value in bindings.items()]
        done = self.call(os.environ["PATOIS"], "run", "k.slang", "--device", "vulkan", "--print", "json", *options)
        return json.loads(done.stdout)["outputs"]["o"]

    def test_functions_of_doubles(self):
        chance = random.Random(3)
        ranges = dict.fromkeys(["exp", "exp2", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "asinh"], (-9, 9))
        ranges |= dict.fromkeys(["asin", "acos", "atanh"], (-1, 1))
        ranges |= dict.fromkeys(["log", "log2", "log10"], (0, 3)) | {"acosh": (1, 50)}
        calls = [(name, [chance.uniform(*limits) for _ in range(16)]) for name, limits in ranges.items()]
        body = " ".join(f"o[{16 * n} + i] = {name}(o[{16 * n} + i]);" for n, (name, _) in enumerate(calls))
        last = 16 * len(calls)
        body += f"o[{last} + i] = pow(o[{last} + i], -3.0l) + atan2(o[{last} + i], i - 7.5l);"
        bases = [chance.uniform(-4, 4) for _ in range(16)]
        source = f"RWStructuredBuffer<double> o; [numthreads(16, 1, 1)] void k(uint i : SV_GroupIndex) {{ {body} }}"
        actual = self.outputs(source, o=[x for _, points in calls for x in points] + bases)
        expected = [(name, getattr(math, name)(x)) for name, points in calls for x in points]
        expected += [("pow", x**-3 + math.atan2(x, i - 7.5)) for i, x in enumerate(bases)]
        for got, (name, wanted) in zip(actual, expected, strict=True):
            self.assertTrue(math.isclose(got, wanted, rel_tol=1e-13), (name, got, wanted))

    def test_jumps_past_several_loops(self):
        source = """
            RWStructuredBuffer<int> o;
            int search(int wanted)
            {
                int steps = 0;
                outer: for (int a = 0; a < 6; a++)
                    for (int b = 0; b < 6; b++)
                    {
                        steps++;
                        switch ((a * b + wanted) % 11)
                        {
                        case 0: continue;
                        case 9: break outer;
                        case 7: return -steps;
                        }
                        steps += 10;
                    }
                return steps;
            }
            [numthreads(12, 1, 1)] void k(uint i : SV_GroupIndex) { o[i] = search(i); }
            """

        def search(wanted):
            steps = 0
            for case in ((a * b + wanted) % 11 for a in range(6) for b in range(6)):
                steps += 1
                if case in (7, 9):
                    return steps if case == 9 else -steps
                steps += 10 if case else 0
            return steps

        self.assertEqual(self.outputs(source, o=[0] * 12), [search(i) for i in range(12)])

    def test_resources_that_are_chosen_at_run_time(self):
        source = """
            //TEST_INPUT: set handle = ubuffer(data=[7.0 8.0], stride=4)
            uniform StructuredBuffer<float>.Handle handle;
            StructuredBuffer<float> even, odd;
            RWStructuredBuffer<float> o;
            [numthreads(4, 1, 1)] void k(uint i : SV_GroupIndex)
            {
                StructuredBuffer<float> both[2];
                both[i % 2] = even;
                both[1 - i % 2] = odd;
                o[i] = both[0][i / 2] + handle[i % 2] + float(isinf(1 / o[i])) * 1000;
            }
            """
        self.assertEqual(self.outputs(source, even=[10, 20], odd=[100, 200], o=[1, 1, 1, 0]), [17, 108, 27, 1208])
