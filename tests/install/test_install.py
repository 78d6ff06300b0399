"""The tarball and the Debian package, unpacked and used away from the checkout."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["PATOIS"]).parent.parent
SLANGC = Path("libexec/patois/slangc")


def output(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.root = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", cls.root)
        (cls.deb,) = cls.root.glob("*.deb")
        (tarball,) = cls.root.glob("*.tar.gz")
        output("dpkg-deb", "--extract", cls.deb, cls.root / "deb")
        output("tar", "-xf", tarball, "-C", cls.root)
        cls.prefix = (cls.root / tarball.name.removesuffix(".tar.gz")).rename(cls.root / "moved é")
        cls.example = cls.prefix / "share/patois/examples/fit.slang"
        cls.environment = os.environ | {"PATH": f"{cls.prefix}/bin:{os.environ['PATH']}", "LC_ALL": "C.UTF-8"}

    def test_each_package_checks_reports_and_runs(self):
        for prefix in (self.prefix, self.root / "deb/usr"):
            patois = prefix / "bin/patois"
            output(patois, "check", prefix / "share/patois/examples")
            self.assertIn("reach stores", output(patois, "checkpoints", self.example))
            result = json.loads(output(patois, "run", self.example, "--print", "json"))
            self.assertAlmostEqual(result["outputs"]["result"][1], 12, places=1)

    def test_slangc_is_in_a_folder_of_its_own(self):
        for prefix in (self.prefix, self.root / "deb/usr"):
            self.assertEqual([path.relative_to(prefix) for path in prefix.rglob("slangc")], [SLANGC])
            self.assertIn("OpEntryPoint", output(prefix / SLANGC, self.example, "-target", "spirv"))

    def test_nothing_of_the_build_is_needed(self):
        libraries = output("ldd", *self.prefix.glob("bin/*"), *self.prefix.glob("lib/**/*.so*"))
        self.assertNotRegex(libraries.replace(str(self.prefix), ""), f"LLVM|not found|{BUILD}")
        self.assertRegex(libraries, f"libsleef.* => {self.prefix}")
        self.assertRegex(output("dpkg-deb", "--field", self.deb, "Depends"), r"^(?!.*(-dev|llvm)).*libstdc\+\+")
        self.assertEqual([path for path in self.prefix.rglob("*") if path.is_symlink() and not path.exists()], [])

    def test_a_program_builds_against_the_task_library(self):
        examples, lib = self.prefix / "share/patois/examples", self.prefix / "lib"
        flags = ["-std=c++20", f"-I{self.prefix}/include", f"-L{lib}", f"-Wl,-rpath,{lib}", "-lpatois-tasks"]
        output("g++", examples / "host.cpp", *flags, "-o", self.root / "host")
        found = output(self.root / "host", examples / "material.slang")
        self.assertAlmostEqual(float(found.split("roughness")[1]), 0.35, places=2)

    def test_a_c_program_builds_with_pkg_config(self):
        prefix = self.root / "deb/usr"
        examples = prefix / "share/patois/examples/library"
        flags = output("pkg-config", "--cflags", "--libs", "patois", env={"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"})
        strict = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-Wl,-rpath,{prefix}/lib"]
        output("gcc", examples / "describe.c", *strict, *flags.split(), "-o", self.root / "describe")
        self.assertEqual(
            output(self.root / "describe", examples / "sunset.slang", "-entry", "paint"),
            "entry point paint\nsky: set 0, binding 0\n  float3 horizon, at 0\n  float3 zenith, at 16\n"
            "sun: 16 bytes of push constants\n  float2 centre, at 0\n  float radius, at 8\n",
        )

    def test_the_library_has_only_its_interface_and_no_code_generator(self):
        library = self.prefix / "lib/libpatois.so.1"
        names = output("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split()
        self.assertEqual([name for name in names if not name.lower().startswith("patois_")], [])
        self.assertNotIn(b"X86 DAG->DAG", library.read_bytes())
        self.assertIn(b"X86 DAG->DAG", (self.prefix / "bin/patois-worker").read_bytes())
        # With such a relocation, dlopen can fail.
        self.assertNotIn("_TPOFF", output("readelf", "--relocs", "--wide", library))

    @unittest.skipUnless("VK_DRIVER_FILES" in os.environ, "needs a Vulkan device")
    def test_the_renderer_builds_with_cmake_and_reloads_an_edit(self):
        examples, build = self.prefix / "share/patois/examples/library", self.root / "renderer"
        output("cmake", "-S", examples, "-B", build, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        output("cmake", "--build", build)
        shader, picture = build / "sunset.slang", build / "sunset.ppm"
        text = (examples / "sunset.slang").read_text()
        shader.write_text(text)

        validated = os.environ | {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"}
        renderer = subprocess.Popen(
            [build / "reload", shader, picture], stdout=subprocess.PIPE, text=True, env=validated
        )
        self.addCleanup(renderer.communicate)
        self.addCleanup(renderer.kill)

        def after(edited):
            if edited:
                (build / "next").write_text(edited)
                (build / "next").replace(shader)
            said, pixels = renderer.stdout.readline(), picture.read_bytes()[-3 * 256 * 256 :]
            return said, list(pixels[:3]), pixels[3 * (256 * 179 + 128)]

        self.assertEqual(after(None), ("compiled cover paint\n", [51, 51, 153], 255))
        self.assertEqual(after(text.replace("+ glow", "- glow")), ("compiled paint\n", [51, 51, 153], 0))
        self.assertEqual(after(text.replace("+ glow", "+ gloom")), ("failed paint\n", [51, 51, 153], 0))
        tinted = text.replace("+ glow", "* more.tint") + "struct More { [Value(0, 1)] float3 tint; } uniform More more;"
        self.assertEqual(after(tinted), ("compiled cover paint\n", [0, 51, 0], 0))

    def test_completions(self):
        share = self.prefix / "share"
        bash = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _patois; echo "${COMPREPLY[@]}"'
        fish = 'source $argv[1]; complete -C "$argv[2]"'
        for typed, word in [("checkp", "checkpoints"), ("run --gr", "--groups"), ("checkpoints --format h", "html")]:
            found = output("bash", "-c", bash, share / "bash-completion/completions/patois", "patois", *typed.split())
            self.assertEqual(found.split(), [word])
            script = share / "fish/vendor_completions.d/patois.fish"
            found = output("fish", "--no-config", "-c", fish, script, f"patois {typed}", env=self.environment)
            self.assertEqual(found.split()[0], word)
            # zsh completes only on a terminal, so it is given one.
            zsh = 'zmodload zsh/zpty; zpty z zsh -fi; zpty -w z "fpath+=(${(q)1}); $2"; zpty -w z "$3"; zpty -r z'
            setup = "autoload compinit; compinit -uD; patois() { echo got-${@[-1]}-; exit }"
            found = output(
                "zsh",
                "-fc",
                zsh,
                "zsh",
                share / "zsh/site-functions",
                setup,
                f"patois {typed}\t",
                env=self.environment,
                timeout=120,
            )
            self.assertIn(f"got-{word}-", found)
        self.assertTrue((self.root / "deb/usr/share/zsh/vendor-completions/_patois").is_file())

    @unittest.skipUnless(shutil.which("pwsh"), "needs PowerShell")
    def test_powershells_completions(self):
        typed = ["checkp", "run --gr", "checkpoints --format h", "completions p", "check a.slang --format "]
        script = f". '{self.prefix}/share/patois/completions.ps1'\n" + "".join(
            f"(TabExpansion2 'patois {each}' {len(each) + 7}).CompletionMatches.CompletionText -join ' '\n"
            for each in typed
        )
        quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
        found = output("pwsh", "-NoProfile", "-Command", script, env=self.environment | quiet)
        self.assertEqual(
            found.splitlines(), ["checkpoints", "--groups", "html", "powershell", "text json sarif github"]
        )

    def test_the_manual_page(self):
        command = ["groff", "-man", "-ww", "-Tascii", "-P-cbou", self.prefix / "share/man/man1/patois.1"]
        done = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(done.stderr, "")
        self.assertRegex(done.stdout, r"patois checkpoints FILE\n[^\0]*--format text\|json\|html[^\0]*-matrix-layout")

    @unittest.skipUnless(shutil.which("nvim") and shutil.which("emacs"), "needs Neovim and Emacs")
    def test_the_plug_ins_find_their_parser(self):
        lua = (
            "lua vim.treesitter.get_parser():parse(); io.write(vim.treesitter.get_captures_at_pos(0, 6, 0)[1].capture)"
        )
        plug_in = f"lua vim.opt.rtp:append [[{self.prefix}/share/patois/neovim]]"
        found = output(
            "nvim", "--clean", "--headless", "--cmd", plug_in, self.example, "-c", lua, "-c", "q", env=self.environment
        )
        self.assertEqual(found, "keyword")
        lisp = "(princ (treesit-node-type (treesit-buffer-root-node)))"
        folder = self.prefix / "share/emacs/site-lisp"
        found = output(
            "emacs",
            "-Q",
            "--batch",
            "-L",
            folder,
            "-l",
            "slang-ts-mode",
            self.example,
            "--eval",
            lisp,
            env=self.environment,
        )
        self.assertEqual(found, "source_file")
