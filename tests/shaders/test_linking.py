"""Several inputs, compiled modules, link-time constants, and the executable named `slangc`."""

import os
from pathlib import Path

from shader_test import ShaderTest

SLANGC = Path(os.environ["PATOIS"]).parents[1] / "libexec/patois/slangc"


def storing(expression, declarations=""):
    kernel = f'[shader("compute")] [numthreads(1, 1, 1)] void main() {{ o[0] = {expression}; }}'
    return f"{declarations}\nRWStructuredBuffer<int> o;\n{kernel}"


class LinkingTest(ShaderTest):
    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(text.encode())

    def run_patois(self, *arguments, status=0):
        return self.call(os.environ["PATOIS"], *arguments, status=status)

    def assert_stores(self, number, source, *arguments):
        self.assertRegex(self.compile(source, *arguments), rf"OpStore %\w+ %int_{number}\n")

    def refusal(self, source, *arguments, status=2):
        return self.patois(source, "-target", "spirv", *arguments, status=status).stderr


class Inputs(LinkingTest):
    def test_sources_are_one_module_with_macros_of_their_own(self):
        more = "\ufeffimport units;\r\n#define N 5\r\nint more() { return N * dozen + own(); } // no line end"
        self.write({"m é/more.slang": more, "m é/units.slang": "static const int dozen = 12;"})
        source = storing("more() + N", "#ifndef N\n#define N 100\n#endif\nint own() { return 1; }")
        self.assert_stores(161, source, "m é/more.slang", "s.slang")
        self.run_patois("compile", "m é/more.slang", "s.slang", "-o", "a.spv", "-depfile", "a.d")
        self.assertRegex((self.root / "a.d").read_text(), r"more\.slang.*units\.slang.*s\.slang")

    def test_a_mistake_in_a_further_source_is_at_its_place(self):
        self.write({"more.slang": "\nint more() { return absent; }", "more.hlsl": "", 'a"b.slang': ""})
        self.assertIn("more.slang:2:21: error", self.refusal(storing(1), "more.slang", status=1))
        self.assertIn("cannot read 'none.slang'", self.refusal(storing(1), "none.slang"))
        self.assertIn("all .slang files", self.refusal(storing(1), "more.hlsl"))
        self.assertIn("quote", self.run_patois("compile", 'a"b.slang', "s.slang", "-o", "a.spv", status=2).stderr)

    def test_constants_in_namespaces(self):
        self.write({"lib.slang": "namespace a { namespace b { enum E { X, Y } extern static const E n = E.X; } }"})
        source = storing("int(a.b.n) + n", "import lib; extern static const int n = 10;")
        self.assert_stores(11, source, "-constant", "a::b::n=a.b.E.Y")
        self.assert_stores(21, source, "-constant", "a.b.n=E.Y", "-constant", "n=20")
        self.assertIn("it has a.b.n, n", self.refusal(source, "-constant", "b.n=1"))
        self.assertIn("already", self.refusal(source + " export static const int n = 3;", "-constant", "n=1"))

    def test_a_project_may_have_constants_for_other_files(self):
        self.write({"patois.json": '{"constants": {"n": 4, "elsewhere": 1}}'})
        self.assert_stores(4, storing("n", "extern static const int n;"))

    def test_make_and_ninja_read_the_depfile(self):
        header = "a:b #$c/x y.h"
        self.write({header: "", "s.slang": storing(1, f'#include "{header}"')})
        command = f"'{os.environ['PATOIS']}' compile s.slang -o a.spv -depfile a.d"
        rule = f"rule c\n command = {command}\n depfile = a.d\n description = compile\nbuild a.spv: c s.slang\n"
        self.write({"build.ninja": rule, "Makefile": f"a.spv:\n\t{command}\n-include a.d\n"})
        for tool in "ninja", "make":
            self.call(tool)
            self.assertNotIn("compile", self.call(tool).stdout)
            os.utime(self.root / "a.spv", (1, 1))
            os.utime(self.root / "s.slang", (1, 1))
            self.assertIn("compile", self.call(tool).stdout)


class Modules(LinkingTest):
    def setUp(self):
        super().setUp()
        part = '#include "n.h"\nimplementing lib;\n#define NEG -\npublic int third() { return 1-NEG N; }'
        main = """#language slang 2025
module lib;
__include part;
public interface IShape { int sides(); }
struct Square : IShape { int sides() { return LEVEL; } }
export struct Shape : IShape = Square;
export static const int samples = 48;
public int level(int LOUD) { return LOUD * LEVEL + third(); }
public uniform int bias;"""
        self.write({"src/lib.slang": main, "src/part.slang": part, "src/n.h": "#define N 2", "out/keep": ""})
        self.run_patois("compile", "src/lib.slang", "-DLEVEL=4", "-o", "out/lib.slang-module", "-target", "spirv")
        (self.root / "src").rename(self.root / "gone")

    def test_it_is_imported_with_the_macros_that_it_was_compiled_with(self):
        source = storing("level(10)", "import lib;")
        self.assert_stores(43, source, "-I", "out", "-DLEVEL=9", "-DLOUD=0")
        self.assert_stores(43, source, "out/lib.slang-module")
        self.assert_stores(43, source, "-I", "gone", "-I", "out", "-DLEVEL=9")
        self.run_patois("check", "s.slang", "-I", "out")

    def test_it_supplies_what_is_extern(self):
        self.assert_stores(48, storing("samples", "extern static const int samples;"), "out/lib.slang-module")
        self.assertIn("bias", [each["name"] for each in self.reflection["parameters"]])
        source = storing("Shape().sides()", "import lib; extern struct Shape : IShape;")
        self.assert_stores(4, source, "out/lib.slang-module")

    def test_it_can_hold_the_entry_point(self):
        self.patois(storing("samples", "extern static const int samples;"), "-o", "s.slang-module")
        listing = self.run_patois("compile", "s.slang-module", "out/lib.slang-module", "-target", "spirv").stdout
        self.assertIn("%int 48", listing)

    def test_a_source_beside_it_is_what_runs(self):
        self.write({"out/lib.slang": "int level(int x) { return 7; }", "s.slang": storing("level(1)", "import lib;")})
        self.assertIn("[7]", self.run_patois("run", "s.slang", "-Iout", "--bind=o=[0]", "--print=json").stdout)

    def test_its_bytes_do_not_depend_on_the_folder(self):
        self.run_patois("compile", "gone/lib.slang", "-DLEVEL=4", "-o", "lib.slang-module")
        self.assertEqual(*((self.root / folder / "lib.slang-module").read_bytes() for folder in (".", "out")))

    def test_a_mistake_writes_none(self):
        self.patois("int f() { return absent; }", "-o", "s.slang-module", status=1)
        self.assertFalse((self.root / "s.slang-module").exists())

    def test_one_that_cannot_be_used_says_why(self):
        source = storing(1, "import lib;")
        (self.root / "gone/lib.slang").unlink()
        self.assertIn("-zero-initialize", self.refusal(source, "-I", "out", "-zero-initialize"))
        for start, cause in [
            ("RIFF\0\0", "by slangc"),
            ("// patois module, format 0", "another version"),
            ("", "not a"),
        ]:
            self.write({"out/lib.slang-module": start})
            self.assertIn(cause, self.refusal(storing(1), "out/lib.slang-module"))
            self.assertRegex(self.refusal(source, "-I", "out", status=1), f"(?s)s.slang:1:.*{cause}")


class Slangc(LinkingTest):
    def test_the_version(self):
        for flag in "-v", "-version":
            self.assertRegex(self.call(SLANGC, flag).stderr, r"^2026\.16-patois-[\d.]+\n$")

    def test_it_compiles_checks_and_links(self):
        self.write({"s.slang": storing("n", "extern static const int n;"), "n.slang": "export static const int n = 6;"})
        self.call(SLANGC, "n.slang", "-emit-ir", "-o", "n.slang-module")
        self.call(SLANGC, "-r", "n.slang-module", "-target", "spirv", "-O0", "-o", "a.spv", "--", "s.slang")
        self.assertIn("%int 6", self.call("spirv-dis", "a.spv").stdout)
        self.assertEqual(self.call(SLANGC, "s.slang").stdout, "")
        self.assertIn("-obfuscate", self.call(SLANGC, "s.slang", "-obfuscate", status=2).stderr)

    def test_it_knows_no_project(self):
        self.write({"patois.json": '{"defines": {"N": 1}}', "s.slang": storing("N")})
        self.run_patois("compile", "s.slang", "-target", "none")
        self.assertIn("'N'", self.call(SLANGC, "s.slang", status=1).stderr)
