"""`patois compile` in a build: its options, its files, and the CMake function."""

import os
import shutil
from pathlib import Path

from shader_test import ShaderTest

TWO = """
    RWStructuredBuffer<float> o;
    [shader("compute")] [numthreads(1, 1, 1)] void first() { o[0] = o[1] * o[2] + 1; }
    float4 second(float4 p : POSITION) : SV_Position { return p; }
    """
IMPORTING = 'import lib;\n#include "gain.h"\nRWBuffer<float> o;\n[shader("compute")] void k() { o[0] = twice(GAIN); }'


class CompileTest(ShaderTest):
    def add_library(self):
        (self.root / "my libs").mkdir()
        (self.root / "my libs/lib.slang").write_text("[noinline] float twice(float x) { return 2 * x; }")
        (self.root / "gain.h").write_text("#define GAIN o[1]")

    def test_entry_points(self):
        self.assertRegex(self.compile(TWO), 'OpEntryPoint GLCompute %first "main"')
        self.assertRegex(self.compile(TWO, "-fvk-use-entrypoint-name"), '%first "first"')
        self.assertRegex(self.compile(TWO, "-entry", "second", "-profile", "vs_6_0"), "OpEntryPoint Vertex")
        both = self.compile(TWO, "-entry", "first", "-entry", "second", "-stage", "vertex")
        self.assertRegex(both, '(?s)GLCompute %first "first".*Vertex %second "second"')
        self.assertIn("stage", self.patois(TWO, "-target", "spirv", "-entry", "second", status=2).stderr)

    def test_options(self):
        self.assertIn("Version: 1.3", self.compile(TWO, "-profile", "spirv_1_3", "-O2", "-emit-spirv-directly"))
        self.assertIn("NoContraction", self.compile(TWO, "-fp-mode", "precise"))
        self.assertIn("OpFNegate", self.compile(TWO, "-entry", "second", "-stage", "vertex", "-fvk-invert-y"))
        self.assertRegex(self.compile(TWO, "-g"), r"OpLine %\d+ 3 ")
        self.assertNotIn("OpLine", self.compile(TWO))
        self.assertIn("-obfuscate", self.patois(TWO, "-target", "spirv", "-obfuscate", status=2).stderr)
        self.assertIn("dxbc", self.patois(TWO, "-target", "dxbc", status=2).stderr)

    def test_the_checkpoint_report(self):
        source = TWO + "[Differentiable] float cube(float x) { return x * x * x; }"
        self.assertIn("cube", self.patois(source, "-o", "a.spv", "-report-checkpoint-intermediates").stderr)

    def test_a_constant_index_is_refused_only_where_it_is_reached(self):
        source = """
            RWStructuredBuffer<float> o;
            static const int count = %d;
            [shader("compute")] [numthreads(1, 1, 1)] void k() { float a[2] = {o[0], o[1]}; if (count > 2) o[0] = a[2]; }
            """
        self.assertIn("OpEntryPoint", self.compile(source % 2))
        self.assertIn("error[E30029]", self.patois(source % 3, "-target", "spirv-asm", status=1).stderr)

    def test_a_failure_keeps_the_old_output(self):
        self.compile(TWO)
        before = {path.name: path.read_bytes() for path in self.root.iterdir() if path.suffix != ".slang"}
        broken = TWO.replace("o[1] * o[2]", "ddx(o[1])")
        self.patois(broken, "-o", "module.spv", "-reflection-json", "r.json", "-depfile", "d", status=1)
        self.assertEqual(
            {path.name: path.read_bytes() for path in self.root.iterdir() if path.suffix != ".slang"}, before
        )

    def test_the_output_does_not_depend_on_the_folder(self):
        self.add_library()
        self.assertIn('"my libs/lib.slang"', self.compile(IMPORTING, "-I", "my libs", "-g"))
        copy = shutil.copytree(self.root, self.root / "far" / "away")
        command = [os.environ["PATOIS"], "compile", copy / "s.slang", "-I", copy / "my libs", "-g", "-o", "again.spv"]
        self.call(*command, folder=self.root / "far")
        self.assertEqual((self.root / "far/again.spv").read_bytes(), (self.root / "module.spv").read_bytes())

    def test_cmake_rebuilds_what_an_import_or_a_header_changes(self):
        self.add_library()
        (self.root / "s.slang").write_text(IMPORTING)
        (self.root / "CMakeLists.txt").write_text("""
            cmake_minimum_required(VERSION 3.25)
            project(game NONE)
            find_package(patois REQUIRED)
            patois_add_shaders(shaders SOURCES s.slang REFLECTION OPTIONS -I "my libs")
            """)
        found = f"-Dpatois_DIR={Path('../../cmake').resolve()}", f"-DPATOIS_EXECUTABLE={os.environ['PATOIS']}"
        self.call("cmake", "-G", "Ninja", "-B", "build", *found)
        self.assertIn("Compiling s.spv", self.call("ninja", "-C", "build").stdout)
        self.call("spirv-val", "build/shaders/s.spv")
        self.assertIn('"o"', (self.root / "build/shaders/s.json").read_text())
        for name in "gain.h", "my libs/lib.slang":
            self.assertIn("no work", self.call("ninja", "-C", "build").stdout)
            path = self.root / name
            path.write_text(path.read_text() + "\n")
            self.assertIn("Compiling s.spv", self.call("ninja", "-C", "build").stdout)
