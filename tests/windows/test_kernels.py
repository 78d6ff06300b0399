"""Kernels on each device that Windows has here."""

import json
import math
import os
from pathlib import Path

from windows import IS_WINE, REPOSITORY, WindowsTest

FUNCTIONS = "exp exp2 log log2 log10 sin cos tan asin acos atan sinh cosh tanh asinh atanh".split()


class Kernels(WindowsTest):
    def device(self, name):
        listed = json.loads(self.patois("devices", "--format", "json").stdout)["devices"]
        return next(each for each in listed if each["name"] == name)

    def need_jit(self):
        if "no JIT" in self.device("cpu")["description"]:
            self.skipTest("this build has no JIT")

    def test_the_cases_that_linux_runs(self):
        self.patois("test", REPOSITORY / "tests/cases/run")

    def test_each_function_outside_the_kernel_at_each_width(self):
        calls = [f"{name}(x)" for name in FUNCTIONS] + ["acosh(x + 1)", "pow(x, x)", "atan2(x, 2 * x)", "fmod(3.1, x)"]
        scope = vars(math) | {"pow": math.pow}
        expected = [eval(call, scope | {"x": (i + 1) / 17}) for i in range(16) for call in calls]
        for scalar in "float", "double":
            stores = "".join(f"result[i * {len(calls)} + {k}] = {call};" for k, call in enumerate(calls))
            source = f"""RWStructuredBuffer<{scalar}> result;
            [numthreads(16, 1, 1)] void computeMain(uint i : SV_GroupIndex) {{ {scalar} x = {scalar}(i + 1) / 17; {stores} }}"""
            for lanes in 1, 4, 8, 16:
                found = self.outputs(source, f"--lanes={lanes}", f"--bind=result=zeros:{len(expected)}")["result"]
                for value, wanted in zip(found, expected, strict=True):
                    self.assertAlmostEqual(value, wanted, delta=1e-5)

    def test_a_frame_of_many_pages_and_halves(self):
        source = """RWStructuredBuffer<float> result; uniform int at;
        [numthreads(1, 1, 1)] void computeMain() {
          float big[60000];
          for (int i = 0; i < 60000; i++) big[i] = i;
          result[0] = big[at];
          result[1] = half(double(at) / 7);
        }"""
        self.assertEqual(self.outputs(source, "--bind=result=zeros:2", "--bind=at=7000")["result"], [7000, 1000])

    def test_a_kernel_that_crashes_names_its_group(self):
        self.need_jit()
        source = """RWStructuredBuffer<int> result; uniform uint64_t address;
        [numthreads(1, 1, 1)] void computeMain() { result[0] = *(int*)address; }"""
        done = self.run_kernel(source, "--bind=result=zeros:1", "--bind=address=64", status=None)
        self.assertIn("the kernel crashed in group (0, 0, 0)", done.stderr)

    def test_the_cache_is_in_the_users_local_folder(self):
        self.need_jit()
        folder = Path(os.environ["LOCALAPPDATA"], "patois/kernels")
        before = set(folder.glob("llvmcache-*"))
        source = f"RWStructuredBuffer<int> r; [numthreads(1, 1, 1)] void computeMain() {{ r[0] = {os.getpid()}; }}"
        for _ in range(2):
            done = self.run_kernel(source, "--bind=r=zeros:1", environment={"PATOIS_KERNEL_CACHE": ""})
            self.assertIn(str(os.getpid()), done.stdout)
        self.assertTrue(set(folder.glob("llvmcache-*")) - before)

    def test_vulkan(self):
        if not IS_WINE and not self.device("vulkan")["available"]:
            self.skipTest("no Vulkan driver")
        done = self.patois("run", REPOSITORY / "examples/fit.slang", "--device=vulkan", "--print=json")
        self.assertAlmostEqual(json.loads(done.stdout)["outputs"]["result"][1], 12, places=1)
