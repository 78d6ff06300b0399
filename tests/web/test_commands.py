"""The command line as WebAssembly, held against the native one in $NATIVE."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = [*sorted(ROOT.glob("tests/bench/kernels/*.slang")), *sorted(ROOT.glob("examples/*.slang"))]
KERNEL = """//TEST_INPUT: ubuffer(data=[0 0], stride=4):out,name=result
RWStructuredBuffer<float> result;
[numthreads(1, 1, 1)] void computeMain() { %s }
"""


class Commands(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" é")))

    def start(self, *words, program=os.environ["PATOIS"]):
        done = subprocess.run([program, *map(str, words)], cwd=self.folder, capture_output=True, text=True, timeout=120)
        return done.returncode, done.stdout, done.stderr

    def same(self, *words):
        outcome = self.start(*words)
        self.assertEqual(outcome, self.start(*words, program=os.environ["NATIVE"]))
        return outcome

    def write(self, text):
        (self.folder / "k.slang").write_text(text)

    def test_the_same_code(self):
        compiled = 0
        for source in SOURCES:
            for target in ("spirv-asm", "wgsl"):
                with self.subTest(source=source.name, target=target):
                    compiled += self.same("compile", source, "-target", target)[0] == 0
        self.assertGreater(compiled, len(SOURCES))

    def test_the_same_reports(self):
        fit = ROOT / "examples/fit.slang"
        self.assertIn("stores", self.same("checkpoints", fit)[1])
        self.assertEqual(self.same("check", ROOT / "tests/cases", "--format", "json")[0], 0)
        self.assertEqual(self.same("explain", "E30015")[0], 0)
        self.assertEqual(self.same("--help")[0], 0)
        self.assertEqual(self.same("check", "absent.slang")[0], 2)

    def test_the_same_literals(self):
        literals = ["1e999", "1e-999", "4.9e-324l", "0x1.8p1", "0x1p-1080l", ".5e1", "1.#INF", "16777217.0f", "0.1h"]
        self.write(KERNEL % " ".join(f"result[{i}] = float({each});" for i, each in enumerate(literals)))
        self.assertEqual(self.same("compile", "k.slang", "-target", "spirv-asm")[0], 0)

    def test_the_same_series_for_doubles(self):
        self.write(KERNEL % "double x = result[1]; result[0] = float(exp(x) + sin(x) + log(x));")
        self.assertEqual(self.same("compile", "k.slang", "-target", "spirv-asm")[0], 0)

    def test_test_files_pass_on_the_interpreter(self):
        status, output, _ = self.start("test", ROOT / "tests/cases/run", "--format", "json")
        self.assertEqual(status, 0, output)
        self.assertIn("passed", [each["status"] for each in json.loads(output)["tests"]])

    def test_a_file_is_replaced_through_its_link_and_keeps_its_mode(self):
        self.write("void  f( ){}\n")
        (self.folder / "k.slang").chmod(0o640)
        (self.folder / "link.slang").symlink_to("k.slang")
        self.assertEqual(self.start("fmt", "link.slang")[0], 0)

        self.assertEqual((self.folder / "k.slang").read_text(), "void f() {}\n")
        self.assertEqual((self.folder / "k.slang").stat().st_mode & 0o777, 0o640)
        self.assertEqual(sorted(os.listdir(self.folder)), ["k.slang", "link.slang"])

    def test_what_needs_a_native_build_says_so(self):
        self.write(KERNEL % "result[0] = 1;")
        runs = [("run", "--device", device) for device in ("cuda", "vulkan", "webgpu")]
        compiles = [("compile", "-o", "out", "-target", target) for target in ("ptx", "dxil")]
        for command, *words in [*runs, *compiles, ("run", "--compiler", "slangc")]:
            with self.subTest(words):
                status, _, errors = self.start(command, "k.slang", *words)
                self.assertNotEqual(status, 0)
                self.assertIn("needs a native build", errors)

    def test_inputs_past_the_address_space_are_refused(self):
        self.write(KERNEL % "result[0] = 1;")
        for count in (2**28, 2**30 - 64, 2**30 + 1):
            self.assertIn("more than 1 GiB", self.start("run", "k.slang", "--bind", f"result=zeros:{count}")[2])
