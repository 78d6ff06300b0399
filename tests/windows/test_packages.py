"""The zip, the VS Code extension and the wheel."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from windows import REPOSITORY, WindowsTest

PREFIX = Path(os.environ["PATOIS"]).parents[1]
PACKAGES = Path(os.environ["PACKAGES"])
FIT = PREFIX / "share/patois/examples/fit.slang"


class Packages(WindowsTest):
    def output(self, *command, **options):
        done = subprocess.run(command, cwd=self.root, capture_output=True, encoding="utf-8", **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_the_zip_needs_only_windows(self):
        bare = {"SYSTEMROOT": os.environ["SYSTEMROOT"], "PATH": "", "WINEPATH": ""}
        self.assertIn("reach stores", self.output(PREFIX / "bin/patois.exe", "checkpoints", FIT, env=os.environ | bare))

    def test_the_stand_in_for_slangc(self):
        self.assertIn("OpEntryPoint", self.output(PREFIX / "libexec/patois/slangc.exe", FIT, "-target", "spirv"))

    def test_dxil_through_the_dxc_on_the_path(self):
        folder = REPOSITORY / "node_modules/webgpu/dist/win32-x64"
        if not folder.exists():
            self.skipTest("DXC comes with npm's packages")
        self.patois("compile", FIT, "-o", "a.dxil", environment={"PATH": f"{folder};{os.environ['PATH']}"})
        self.assertRegex((self.root / "a.dxil").read_bytes(), rb"(?s)^DXBC.*DXIL")

    def test_a_c_program_compiles_through_the_library(self):
        self.write({"a b.slang": (PREFIX / "share/patois/examples/library/sunset.slang").read_text("utf-8")})
        for program in "describe-cmake.exe", "describe-pkg-config.exe":
            said = self.output(
                PACKAGES.parent / "tests" / program, "a b.slang", env=os.environ | {"PATH": str(PREFIX / "bin")}
            )
            self.assertIn("entry point paint\nsky: set 0, binding 0\n  float3 horizon, at 0\n", said)

    def test_the_parser_is_where_neovim_and_emacs_look(self):
        library = PREFIX / "lib/patois/libtree-sitter-slang.dll"
        self.output(
            sys.executable, "-c", "import ctypes, sys; assert ctypes.CDLL(sys.argv[1]).tree_sitter_slang()", library
        )

    def test_the_extension_carries_the_executables(self):
        (vsix,) = PACKAGES.glob("patois-*-win32-x64.vsix")
        zipfile.ZipFile(vsix).extractall(self.root)
        self.assertIn('TargetPlatform="win32-x64"', (self.root / "extension.vsixmanifest").read_text("utf-8"))
        self.assertIn("reach stores", self.output(self.root / "extension/bin/patois.exe", "checkpoints", FIT))

    def test_the_wheel_checks_a_gradient(self):
        (wheel,) = PACKAGES.glob("patois-*-win_amd64.whl")
        # NumPy and pip come from the Python that runs this test.
        self.output(sys.executable, "-m", "pip", "install", "-q", "--no-index", "--no-deps", "--prefix", "é v", wheel)
        guide = (REPOSITORY / "docs/slangpy.md").read_text("utf-8")
        self.write(dict(re.findall(r"```\w+ file=(\S+)\n(.*?)```", guide, re.DOTALL)))
        environment = os.environ | {"PYTHONPATH": str(self.root / "é v/Lib/site-packages")}
        program = "import patois; print([each['status'] for each in patois.gradcheck('model.slang', 'model')])"
        self.assertEqual(self.output(sys.executable, "-c", program, env=environment), "['passed']\n")

        self.write({"é.slang": "[Differentiable] float cube(float x) { return x * x * x; }"})
        loading = """import numpy, patois
cube = patois.load('é.slang').cube
try: cube('two')
except TypeError: print(cube.vjp(numpy.full(5000, 2, 'f4'))[1](1)['x'].sum())"""
        self.assertEqual(self.output(sys.executable, "-c", loading, env=environment), "60000.0\n")

        model = self.root / "model.slang"
        model.write_text(model.read_text("utf-8").replace("4 * i, gradient", "4 * i, -gradient"), "utf-8")
        done = subprocess.run([sys.executable, "-c", program], cwd=self.root, env=environment, capture_output=True)
        self.assertIn(b"the custom derivative at fault is weightBackward", done.stderr)
