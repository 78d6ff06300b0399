"""`run --profile` counts the work of each line, forwards, replayed and backwards."""

import json

from command import KernelTest

SOURCE = """RWStructuredBuffer<float> o;
uniform int steps;
[Differentiable] float f(float x, float y)
{
    [MaxIters(200)] for (int i = 0; i < steps; i++)
        x = sin(x * y + 1) * x;
    return exp(x);
}
[shader("compute")] [numthreads(16, 1, 1)] void main(uint id : SV_DispatchThreadID)
{
    var x = diffPair(0.1 * id); var y = diffPair(0.5);
    bwd_diff(f)(x, y, 1);
    if (id % 4 == 0)
        x = diffPair(0, tanh(x.d));
    o[id] = x.d + y.d;
}
"""
STEP, END, RARE = 6, 7, 14
SINE, EXPONENTIAL = 24, 12


class Profile(KernelTest):
    def report(self, *options, steps=10, source=SOURCE):
        options = ["--bind=o=zeros:64", f"--bind=steps={steps}", "--print=json", *options]
        return json.loads(self.run_kernel(source, *options).stdout)

    def lines(self, *options, **more):
        lines = self.report("--profile", *options, **more)["profile"]["lines"]
        return {each["line"]: (each["forward"], each["replayed"], each["backward"]) for each in lines}

    def test_the_work_follows_the_run(self):
        short, long = self.lines(), self.lines(steps=30)
        self.assertEqual([3 * work for work in short[STEP]], list(long[STEP]))
        self.assertEqual(short[STEP][0], 10 * (SINE + 3))
        self.assertGreater(short[STEP][2], 10 * SINE)
        self.assertEqual(short[END][:2], (EXPONENTIAL, 0))
        self.assertEqual(short[RARE], (SINE / 4, 0, 0))

    def test_a_tape_takes_the_place_of_replaying(self):
        self.assertEqual(self.lines("--checkpoints=store")[STEP][1], 0)
        self.assertGreaterEqual(self.lines("--checkpoints=recompute")[STEP][1], 10 * SINE)

    def test_a_callee_that_runs_again_is_replayed(self):
        source = SOURCE.replace("sin(", "g(") + "[Differentiable] [PreferRecompute] float g(float x)\n"
        forward, replayed, backward = self.lines(source=source + "{ return exp(sin(x)); }")[18]
        self.assertEqual(forward, 10 * (SINE + EXPONENTIAL))
        self.assertGreaterEqual(replayed, forward)
        self.assertGreater(backward, 10 * SINE)

    def test_it_is_the_same_for_any_launch_and_changes_no_result(self):
        expected = self.lines()
        for options in (["--groups=4,1,1", "--repeat=3"], ["--lanes=1"], ["--device=interpreter"]):
            self.assertEqual(self.lines(*options), expected, options)
        self.assertEqual(self.report("--profile")["outputs"], self.report()["outputs"])

    def test_the_table_starts_with_the_costliest_line(self):
        text = self.run_kernel(SOURCE, "--bind=o=zeros:16", "--bind=steps=10", "--profile").stdout
        self.assertRegex(text, r"backward  line\n.*% +270 .* k.slang:6  x = sin\(x \* y \+ 1\) \* x;\n")
        self.assertRegex(text, r"100.0% .* in all\n$")
