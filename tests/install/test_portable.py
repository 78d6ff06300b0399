"""The packages for any Linux. `./dev test --portable` runs this."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
PACKAGES = Path(os.environ["PACKAGES"])
GLIBC = ["ld-linux-x86-64.so.2", "libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1"]


def output(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Portable(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (tarball,) = PACKAGES.glob("*.tar.gz")
        output("tar", "-xf", tarball, "-C", self.root, "--strip-components=1")

    def test_no_package_needs_more_than_the_old_c_library(self):
        archives = [*PACKAGES.glob("*-linux-x64.vsix"), *PACKAGES.glob("*-manylinux_2_28_x86_64.whl")]
        for archive in archives:
            zipfile.ZipFile(archive).extractall(self.root / archive.name)
        programs = [path for path in self.root.rglob("*") if path.is_file() and path.read_bytes()[:4] == b"\x7fELF"]
        self.assertEqual([path.name for path in programs].count("patois-worker"), 3)

        said = output("readelf", "--dynamic", "--version-info", *programs)
        needed = [name for name in re.findall(r"Shared library: \[(.*)\]", said) if name not in GLIBC]
        # The libraries share the unwinder of the program that loads them.
        self.assertEqual(set(needed), {"libgcc_s.so.1", "libpatois-functions.so"})
        self.assertLessEqual(max(map(int, re.findall(r"GLIBC_2\.(\d+)", said))), 28)

    def test_it_runs_in_a_root_that_has_nothing_else(self):
        for folder in "lib64", "proc", "tmp":
            (self.root / folder).mkdir()
        for name in GLIBC:
            shutil.copy(Path(os.environ["OLD_GLIBC"], name), self.root / "lib64")
        shutil.copytree(REPOSITORY / "tests/cases/run", self.root / "cases")

        # patois finds its worker through /proc, which lasts only as long as this namespace.
        inside = ["unshare", "--map-root-user", "--pid", "--fork", f"--root={self.root}", "--mount-proc"]
        self.assertIn("release version 2.28", output(*inside, "/lib64/ld-linux-x86-64.so.2", "/lib64/libc.so.6"))
        output(*inside, "/bin/patois", "check", "/share/patois/examples")
        self.assertIn("reach stores", output(*inside, "/bin/patois", "checkpoints", "/share/patois/examples/fit.slang"))
        output(*inside, "/bin/patois", "test", "/cases")
        (self.root / "half.slang").write_text("float narrow(double x) { return half(x); }")
        self.assertIn("0.33325", output(*inside, "/bin/patois", "call", "/half.slang", "narrow", "0.3333333"))

    def test_a_program_of_this_system_catches_the_task_librarys_errors(self):
        examples, lib = self.root / "share/patois/examples", self.root / "lib"
        flags = ["-std=c++20", f"-I{self.root}/include", f"-L{lib}", f"-Wl,-rpath,{lib}", "-lpatois-tasks"]
        output("g++", examples / "host.cpp", *flags, "-o", self.root / "host")
        self.assertIn("roughness 0.3", output(self.root / "host", examples / "material.slang"))
        done = subprocess.run([self.root / "host", "none.slang"], capture_output=True, text=True)
        self.assertTrue(done.returncode == 1 and "none.slang" in done.stderr, done)

    def test_the_wheel_under_the_oldest_python(self):
        (wheel,) = PACKAGES.glob("*.whl")
        output(os.environ["OLD_PYTHON"], "-m", "venv", "--system-site-packages", "--without-pip", self.root / "venv")
        python = self.root / "venv/bin/python"
        output(python, "-m", "pip", "install", "-q", "--no-index", wheel)

        (self.root / "a.slang").write_text("[Differentiable] float cube(float x) { return x * x * x; }")
        program = (
            "import patois; print(patois.gradcheck('a.slang')[0]['status'], patois.call('a.slang', 'cube', 2).outputs)"
        )
        self.assertEqual(output(python, "-c", program, cwd=self.root), "passed {'result': array(8.)}\n")
        program = """import patois
cube = patois.load('a.slang').cube
try: cube('two')
except TypeError: print(cube.vjp(2)[1](1)['x'])"""
        self.assertEqual(output(python, "-c", program, cwd=self.root), "12.0\n")


if __name__ == "__main__":
    unittest.main()
