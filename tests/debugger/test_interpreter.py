"""The device `interpreter`. The random programs of tests/property hold it against the CPU too."""

from pathlib import Path

from command import KernelTest

ON_IT = ["--device", "interpreter"]


class Interpreter(KernelTest):
    def test_the_cases_of_the_cpu(self):
        done = self.patois("test", Path(__file__).resolve().parents[1] / "cases/run", *ON_IT)
        self.assertRegex(done.stdout, r"textures.slang:\d+: passed")

    def test_lanes_that_part_meet_again(self):
        source = """
            RWStructuredBuffer<uint> results;
            [noinline] uint active() { return WaveActiveCountBits(true); }
            [shader("compute")] [numthreads(6, 1, 1)] void computeMain(uint lane : SV_GroupIndex) {
                uint trail = 0;
                for (uint i = 0; i < 3; i++) {
                    if (lane == i) continue;
                    trail = 10 * trail + (lane % 2 == 0 ? active() : WaveActiveMax(lane));
                }
                results[lane] = 10 * trail + active();
            }"""
        bind = ["--bind", "results=zeros:6"]
        self.assertEqual(self.outputs(source, *bind, *ON_IT)["results"], [326, 556, 236, 5556, 2326, 5556])
        self.assertEqual(
            self.outputs(source, *bind, *ON_IT, "--lanes", "4")["results"], [214, 334, 124, 3334, 1112, 5552]
        )

    def test_a_crash_names_its_thread(self):
        for body, cause in [
            ("results[0] = *nowhere;", "null or stray pointer"),
            ("results[0] = deep(1);", "nest too deeply"),
        ]:
            source = f"""
                RWStructuredBuffer<int> results; uniform int* nowhere;
                int deep(int n) {{ return n == 0 ? 0 : deep(n + 1) * 3 + n; }}
                [shader("compute")] [numthreads(1, 1, 1)] void computeMain() {{ {body} }}"""
            done = self.run_kernel(source, "--bind", "results=zeros:1", *ON_IT, "-Wno-55201", status=1)
            self.assertRegex(done.stderr, rf"E92023.*{cause}, in thread \(0, 0, 0\)")

    def test_call_and_gradcheck(self):
        (self.root / "f.slang").write_text("[Differentiable] float f(float x) { return x * x * x; }")
        self.assertIn("d result / d x = 12.0", self.patois("call", "f.slang", "f", "2", "--grad", *ON_IT).stdout)
        self.assertIn("f passes", self.patois("gradcheck", "f.slang", *ON_IT).stdout)
