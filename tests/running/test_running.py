"""Binding, printing, faults and `patois test`, through the built executable."""

import os
import re
from pathlib import Path

from command import KernelTest

CASES = Path(__file__).resolve().parents[1] / "cases" / "run"
OUTPUT = "//TEST_INPUT: ubuffer(count=4, stride=4):out,name=o\nRWStructuredBuffer<int> o;\n"


def kernel(body, declarations="", threads=1):
    """The declarations are line 3, and the body starts on line 6."""
    head = f"[numthreads({threads}, 1, 1)]\nvoid computeMain(uint3 id : SV_DispatchThreadID) {{"
    return f"{OUTPUT}{declarations}\n{head}\n{body}\n}}\n"


class Binding(KernelTest):
    SOURCE = """struct Light { float3 color; int8_t kind; }
        StructuredBuffer<Light> lights; uniform double gain; ParameterBlock<Light> sun; RWStructuredBuffer<float2> o;
        [numthreads(2, 1, 1)] void computeMain(uint i : SV_DispatchThreadID, uniform int offset)
        { o[i] = float2(lights[i].color.z * float(gain), lights[i].kind + sun.color.y + offset); }"""

    def test_json_is_converted_to_each_parameter(self):
        values = ['lights=[{"color": [1, 2, 3], "kind": -4}, [[5, 6, 7], 8]]', "gain=0.5", "sun.color[1]=10"]
        arguments = [word for value in [*values, "offset=100", "o=zeros:2"] for word in ("--bind", value)]
        self.assertEqual(self.outputs(self.SOURCE, *arguments), {"o": [1.5, 106, 3.5, 118]})
        table = self.run_kernel(self.SOURCE, *arguments).stdout
        self.assertEqual(table.split(), ["o:", "float2[2]", "x", "y", "0", "1.5", "106", "1", "3.5", "118"])

    def test_wrong_values_are_refused_by_name(self):
        for value, cause in [
            ("gane=1", "no parameter 'gane'"),
            ("sun.colour=1", "'sun' has no field 'colour'"),
            ("sun.kind=300", "cannot take 300"),
            ("offset=1.5", "not whole"),
            ("sun.color[0]=1e39", "1e+39, which is too large"),
            ("offset=18446744073709551615", "cannot take 18446744073709551615"),
            ("gain=[1, 2]", "that many values"),
            ("lights=[1, 2, 3]", "each element has 4"),
            ("gain=one", "is not JSON, a .npy"),
            ("o=zeros:99999999999", "more than 4 GiB"),
        ]:
            with self.subTest(value):
                self.assertIn(cause, self.run_kernel(self.SOURCE, "--bind", value, status=2).stderr)

    def test_numbers_at_the_ends_of_their_types(self):
        source = """RWStructuredBuffer<half> h; RWStructuredBuffer<uint64_t> u; RWStructuredBuffer<float> f;
            [numthreads(1, 1, 1)] void computeMain() {}"""
        fitting = ["--bind=h=[65504]", f"--bind=u=[{2**64 - 1}]", f"--bind=f=[{2**63}]"]
        self.assertEqual(self.outputs(source, *fitting), {"h": [65504], "u": [2**64 - 1], "f": [9.223372e18]})
        for value in "h=[65520]", "u=[-1]", "f=[-3.5e38]":
            self.assertIn("cannot take", self.run_kernel(source, "--bind", value, status=2).stderr)
        written = "//TEST_INPUT: ubuffer(data=[1e39]):name=f\n" + source
        self.assertRegex(self.run_kernel(written, status=1).stderr, "k.slang:1:.*too large")

    def test_a_file_saved_on_windows(self):
        source = "\ufeff" + kernel("o[1] = 255;").replace("\n", "\r\n")
        self.assertEqual(self.run_kernel(source, "--print", "hex").stdout, "0\nFF\n0\n0\n")

    def test_a_malformed_input_line_is_located(self):
        done = self.run_kernel(kernel("", "//TEST_INPUT: ubuffer(data=[1 2"), status=1)
        self.assertRegex(done.stderr, r"k.slang:3:.*expected '\]'")

    def test_groups_and_repeats(self):
        source = kernel("InterlockedAdd(o[id.y], int(id.x));", threads=16)
        self.assertEqual(self.outputs(source, "--groups", "2,3,1", "--repeat", 2), {"o": [992, 992, 992, 0]})
        self.assertEqual(self.outputs(source, "--groups", 2, 3, 1, "--repeat", 2), {"o": [992, 992, 992, 0]})
        self.assertEqual(self.outputs(source, "--groups", 2, "--repeat", 2), {"o": [992, 0, 0, 0]})

    def test_printf(self):
        done = self.run_kernel(kernel('printf("%d%% %5.2f %s %x\\n", -3, 1.5, "ok", 255u);'))
        self.assertEqual(done.stderr, "-3%  1.50 ok ff\n")


class Faults(KernelTest):
    def test_an_index_out_of_bounds_touches_nothing_else(self):
        body = "int a[2] = { 5, 6 }; int b[2] = { 7, 8 };\na[id.x] += 1;\nif (id.x < 4) o[id.x] = a[id.x] + b[0];"
        for lanes in (0, 1):
            source = kernel(body, threads=16)
            self.assertEqual(self.outputs(source, "--lanes", lanes), {"o": [13, 14, 7, 7]})
            warning = self.run_kernel(source, "--lanes", lanes).stderr
            self.assertRegex(
                warning, r"k.slang:7:.*warning.*index 2 is outside the 2 that exist, in thread \(2, 0, 0\)"
            )
        self.assertEqual(self.run_kernel(source, "--strict", status=1).stdout, "")

    def test_a_resource_that_nothing_binds(self):
        declarations = "struct S { StructuredBuffer<int> unused; StructuredBuffer<int> used; } ParameterBlock<S> s;"
        done = self.run_kernel(kernel("o[0] = s.used[0];", declarations), status=1)
        self.assertRegex(done.stderr, r"k.slang:6:.*'s.used', which nothing binds")

    def test_a_null_pointer(self):
        done = self.run_kernel(kernel("o[0] = *p;", "uniform int* p;"), status=1)
        self.assertRegex(done.stderr, r"k.slang:5:.*crashed in group \(0, 0, 0\)")

    def test_a_mistake_in_an_import_is_shown_where_it_is(self):
        for library in [
            "struct S { Missing m; int a; } int f() { S s; s.a = 1; return s.a; }",
            "struct S { Missing m; int a; } StructuredBuffer<S> b; int f() { return b[1].a; }",
            "struct S : Missing { int a; } int f() { S s; s.a = 1; return s.a; }",
            "struct S { int a[Missing]; } int f() { return sizeof(S); }",
            "struct S : Missing { int a; } int f() { return sizeof(S) + 1; }",
            "struct S : Missing { int a; } struct T : S {} int f() { return alignof(T); }",
            "struct S { Missing m; } int f() { int a[sizeof(S[2]) * 2]; return a.getCount(); }",
            "static const int a = Missing; static const int b = a; int f() { return b; }",
            "static int a = Missing; int f() { return a; }",
            "enum E { A = Missing, B } int f() { return int(E.B); }",
            "typealias T = Missing; int g(T t = {}) { return 1; } int f() { return g(); }",
            "uniform Missing m; int f() { return 1; }",
        ]:
            (self.root / "lib.slang").write_text(library)
            stderr = self.run_kernel(kernel("o[0] = f();", "import lib;"), status=1).stderr
            self.assertRegex(stderr, r"lib.slang:1:.*cannot find 'Missing'", library)
            self.assertEqual(stderr.count("error["), 1, stderr)

    def test_what_no_device_can_run_is_located(self):
        done = self.run_kernel(kernel("f();", 'void f() { __intrinsic_asm "f()"; }'), status=1)
        self.assertRegex(done.stderr, r"k.slang:3:.*inline code 'f..' is not supported on this device")

    def test_derivatives_across_threads_are_refused(self):
        for name in "ddx", "ddy", "ddx_fine", "ddy_fine", "ddx_coarse", "ddy_coarse", "fwidth":
            done = self.run_kernel(kernel(f"o[0] = int({name}(float(o[1])));"), status=1)
            self.assertRegex(done.stderr, r"k.slang:\d+:.*E92001.*across threads", name)

    def test_endless_specialisation(self):
        declarations = "struct Box<T> { T t; } int f<T>(T t) { Box<T> box = { t }; return f(box); }"
        self.assertIn("never ends", self.run_kernel(kernel("o[0] = f(1);", declarations), status=1).stderr)

    def test_too_much_storage(self):
        done = self.run_kernel(kernel("int a[200000000]; a[o[0]] = 1; o[0] = a[o[1]];"), status=1)
        self.assertIn("bytes of storage for each thread", done.stderr)

    def test_an_absent_gpu(self):
        done = self.run_kernel(kernel(""), "--device", "cuda", status=2, environment={"CUDA_VISIBLE_DEVICES": ""})
        self.assertRegex(done.stderr, "there is no (usable )?CUDA device")


class Cuda(KernelTest):
    def test_nvrtc_takes_the_generated_code(self):
        for case in sorted(CASES.glob("*.slang")):
            done = self.patois("compile", case, "-target", "ptx", status=None)
            if "cannot load NVRTC" in done.stderr:
                self.skipTest("NVRTC is not installed")
            self.assertIn(".entry patois_start", done.stdout, done.stderr)


class TestLines(KernelTest):
    def test_what_doubles_at_each_level_is_refused_quickly(self):
        structs = "struct S0 { int a = 7; }\n" + "".join(f"struct S{n + 1} {{ S{n} a, b; }}\n" for n in range(40))
        self.assertEqual(self.outputs(structs + kernel("S7 s = {}; o[0] = s.b.a.b.a.b.a.b.a;"))["o"][0], 7)
        self.assertIn("65536 fields", self.run_kernel(structs + kernel("S40 s = {};"), status=1).stderr)
        nested = "int sum<each T>(T x) { return 1; } int f<each T>(T x) { return %s 1 %s; }"
        nested %= ("sum(expand (sum(each x) + " * 30, "))" * 30)
        self.assertIn("E90006", self.run_kernel(nested + kernel(""), status=1).stderr)

    def test_diagnostic_lines(self):
        lines = [
            "//DIAGNOSTIC_TEST:SIMPLE(diag=ALL): -target spirv",
            "//DIAGNOSTIC_TEST:SIMPLE(diag=SOME):",
            "//DIAGNOSTIC_TEST:SIMPLE(diag=SOME,non-exhaustive):",
            "//DIAGNOSTIC_TEST:SIMPLE(diag=WRONG,non-exhaustive):",
            "//DIAGNOSTIC_TEST:SIMPLE(diag=WORDS,non-exhaustive):",
            "//DIAGNOSTIC_TEST:SIMPLE(diag=ALL): -Dabsent=1",
            "//DIAGNOSTIC_TEST:SIMPLE(filecheck=CHECK):",
            "//DIAGNOSTIC_TEST:SIMPLE(filecheck=OTHER):",
            "//DIAGNOSTIC_TEST:SIMPLE(filecheck=PLACE):",
            "//TEST:SIMPLE(filecheck=OTHER):",
            "//DIAGNOSTIC_TEST:SIMPLE(filecheck=CHECK): -std 1999",
            "int f() { return absent; }",
            "//ALL:           ^^^^^^ error E30015",
            "//SOME:          ^^^^^^ cannot find",
            "//WRONG:         ^^^^^^ E30019",
            "//WORDS:         ^^^^^^ undefined identifier",
            "int g() { return missing; }",
            "/*ALL:",
            "                 ^ 'missing'",
            "*/",
            "// CHECK: error[E30015]",
            "// CHECK-NEXT: t.slang:12:18",
            "// PLACE: error[E30015]",
            "// PLACE: t.slang:40",
            "// OTHER: error[E30019]",
        ]
        (self.root / "t.slang").write_text("\n".join(lines))
        printed = self.patois("test", "t.slang", status=1).stdout
        verdicts = re.findall(r"(?m)^t\.slang:\d+: (\w+)", printed)
        self.assertEqual(
            verdicts, ["passed", "FAILED", "passed", "FAILED", "FAILED", "FAILED", "passed"] + ["FAILED"] * 4
        )
        self.assertIn("nothing announces E30015 on line 17", printed)

    def test_a_line_that_expects_nothing_or_is_malformed_fails(self):
        for options, cause in [("", "no expected result"), ("-compute-dispatch 2,x,1", "takes X,Y,Z")]:
            (self.root / "t.slang").write_text(f"//TEST:COMPARE_COMPUTE: -cpu {options}\n" + kernel(""))
            self.assertRegex(self.patois("test", "t.slang", status=1).stdout, f"FAILED.*{cause}")

    def test_each_line_passes_fails_or_is_skipped(self):
        lines = [
            "//TEST:COMPARE_COMPUTE(filecheck-buffer=GOOD): -cpu -output-using-type -xslang -DN=12",
            "//TEST:COMPARE_COMPUTE(filecheck-buffer=GOOD): -cpu -output-using-type -DN=13",
            "//TEST(compute):COMPARE_COMPUTE_EX:-cpu -compute -DN=12",
            "//TEST:COMPARE_COMPUTE:-cpu -DN=12",
            "//TEST:COMPARE_COMPUTE(filecheck-buffer=GOOD): -dx12 -output-using-type -DN=12",
            "//TEST:SIMPLE(filecheck=GOOD): -target hlsl",
            "//TEST:COMPARE_COMPUTE(filecheck-buffer=ABSENT): -cpu -DN=12",
            "//DISABLE_TEST:COMPARE_COMPUTE: -cpu",
            "// GOOD: 12",
        ]
        (self.root / "t.slang").write_text("\n".join([*lines, kernel("o[0] = N;")]))
        (self.root / "t.slang.expected.txt").write_text("C\n0\n")
        (self.root / "t.slang.3.expected.txt").write_text("D\n0\n")
        printed = self.patois("test", os.curdir, status=1).stdout.splitlines()
        verdicts = [line.split()[1].rstrip(":") for line in printed if line.startswith("t.slang:")]
        self.assertEqual(verdicts, ["passed", "FAILED", "passed", "FAILED", "skipped", "skipped", "FAILED"])
        self.assertEqual(printed[-1], "2 passed, 3 failed, 2 skipped")
