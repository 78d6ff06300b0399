"""The many ways in which Windows spells a file."""

import _winapi
import json
import os
import shutil
from pathlib import Path
from urllib.parse import quote

from fixture import ServerTest
from lsp_client import Document, name_of
from windows import WindowsTest, share_of

WRONG = "Missing a;\n"
LIGHT = "struct Light { float w; };\n"
USER = "float shine(Light l) { return l.w; }\n"
UNTIDY = "int f()\n{\nreturn 1;\n}\n"


class Commands(WindowsTest):
    def test_every_spelling_is_one_file(self):
        self.write({"Shaders/Sky.slang": WRONG})
        whole = str(self.root / "Shaders/Sky.slang")
        spellings = ["Shaders/Sky.slang", r".\shaders\SKY.slang", whole.lower(), whole.upper(), rf"\\?\{whole}"]
        for spelling in [*spellings, whole[2:], whole[2:].replace("\\", "/"), whole.replace("\\", "/")]:
            with self.subTest(spelling):
                self.assertEqual(self.problems(spelling), [("Shaders/Sky.slang", "E30015")])

    def test_names_in_source_may_have_backslashes_and_any_case(self):
        main = '#include "LIB\\Once.H"\n#include "lib/once.h"\nimport Lib.LIGHT;\nimport lib.light;\nimport FAR;\n'
        once = "#pragma once\nstruct Once {};\n"
        self.write({"main.slang": main + USER, "lib/light.slang": LIGHT, "lib/once.h": once, "a/b/far.slang": ""})
        self.assertEqual(self.problems("main.slang", status=0), [])

    def test_long_and_foreign_paths_and_arguments(self):
        folder = "\\".join(["光と影 😀", *["a folder with a long name"] * 12])
        self.write({f"{folder}/light.slang": LIGHT, f"{folder}/ü.slang": "import light;\n#error WORD\n" + UNTIDY})
        self.assertEqual(self.problems(), [(folder.replace("\\", "/") + "/ü.slang", "E15900")])
        self.write({f"{folder}/ü.slang": UNTIDY})
        self.patois("fmt", f"{folder}/ü.slang")
        self.assertIn("    return", Path(rf"\\?\{self.root}\{folder}\ü.slang").read_text())

        printer = "[numthreads(1, 1, 1)] void computeMain() { printf(WORD); }"
        done = self.run_kernel(printer, '-DWORD="光 \\"😀\\" *"')
        self.assertIn('光 "😀" *', done.stdout + done.stderr)

    def test_a_share(self):
        self.write({"main.slang": f"import light;\n{USER}{WRONG}", "far/light.slang": LIGHT, "patois.json": "{}"})
        main = share_of(self.root / "main.slang")
        self.assertEqual(self.problems(main), [(str(main), "E30015")])
        self.assertEqual(self.problems(str(main).upper()), [(str(main), "E30015")])

    def test_wildcards(self):
        names = ["a.slang", "b[1].slang", "one/c.slang", "one/two/d.slang"]
        self.write(dict.fromkeys([*names, ".hidden/e.slang", "f.txt"], WRONG))
        for pattern, expected in [
            ("*.SLANG", names[:2]),
            ("?.slang", names[:1]),
            ("b[*", names[1:2]),
            ("*/*.slang", names[2:3]),
            (r"**\*.slang", names),
            (str(self.root / "one/*"), names[2:]),
        ]:
            with self.subTest(pattern):
                self.assertEqual(sorted(file for file, _ in self.problems(pattern)), expected)
        self.assertIn("*.hlsl", self.patois("check", "*.hlsl", status=2).stderr)

    def test_a_star_never_means_the_folder_above(self):
        self.write({"outside.slang": UNTIDY, "inner/inside.slang": UNTIDY})
        outer, self.root = self.root, self.root / "inner"
        self.patois("fmt", "*")
        self.assertEqual((outer / "outside.slang").read_text(), UNTIDY)
        self.assertNotEqual((self.root / "inside.slang").read_text(), UNTIDY)

    def test_a_file_that_another_program_has_open(self):
        self.write({"a.slang": UNTIDY})
        path = self.root / "a.slang"
        with path.open():
            self.assertIn("another program has it open", self.patois("fmt", "a.slang", status=2).stderr)
        self.assertEqual((path.read_text(), os.listdir(self.root)), (UNTIDY, ["a.slang"]))

        shares_all = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, 7, 0, _winapi.OPEN_EXISTING, 0, 0)
        self.patois("fmt", "a.slang")
        _winapi.CloseHandle(shares_all)
        self.assertIn("    return", path.read_text())
        self.assertEqual(os.listdir(self.root), ["a.slang"])

    def test_what_is_stored_has_forward_slashes(self):
        self.write({"lib/a.slang": WRONG, "skip/b.slang": WRONG, "patois.json": '{"exclude": ["skip/*"]}'})
        self.patois("check", "--write-baseline", "old.json")
        stored = json.loads((self.root / "old.json").read_text())
        self.assertEqual([each["file"] for each in stored["diagnostics"]], ["lib/a.slang"])
        self.patois("check", r"LIB\A.slang", "--baseline", "old.json")
        workspace = {"GITHUB_WORKSPACE": str(self.root).lower()}
        self.assertIn(
            "file=lib/a.slang,", self.patois("check", "--format=github", status=1, environment=workspace).stdout
        )

    def test_slangpy_and_the_modules_beside_slangc(self):
        self.write({"p/main.slang": f"import slangpy;\nimport extra;\n{USER}", "p/patois.json": "{}"})
        self.write({"env/Lib/site-packages/slangpy/slang/slangpy.slang": LIGHT})
        self.write({"sdk/bin/slang-standard-module-1/extra.slang": ""})
        shutil.copy(os.environ["PATOIS"], self.root / "sdk/bin/slangc.exe")
        self.assertEqual(len(self.problems("p", environment={"VIRTUAL_ENV": "", "CONDA_PREFIX": ""})), 2)
        found = {"VIRTUAL_ENV": str(self.root / "env"), "PATH": f"{self.root}/sdk/bin;{os.environ['PATH']}"}
        self.assertEqual(self.problems("p", status=0, environment=found), [])


class Server(ServerTest):
    PROJECT = f"//- other.slang\n\n//- Main.slang\nimport LIGHT;\n{USER}//- Lib/Light.slang\n{LIGHT}"

    def assert_one_project(self, uri_of):
        main = Document(self.client, uri_of(self.root / "Main.slang"), self.texts["Main.slang"])
        self.assertEqual(self.errors(main), [])
        light = Document(self.client, uri_of(self.root / "Lib/Light.slang"), LIGHT)
        self.assertEqual([each["uri"] for each in main.ask("definition", (1, 13))], [light.uri])
        light.edit((0, 21), (0, 22), "power")
        self.assertEqual(self.published(main, wanted=bool)[0]["code"], "E30027")
        self.assertEqual(self.client.published[name_of(main.uri)]["uri"], main.uri)

    def test_each_editors_uris(self):
        def as_vs_code(path):
            return f"file:///{path.drive[0].lower()}%3A{quote(path.as_posix()[2:])}"

        for uri_of in as_vs_code, Path.as_uri, lambda path: path.as_uri().lower():
            self.start(self.PROJECT)
            self.assert_one_project(uri_of)

    def test_a_share(self):
        self.start(self.PROJECT + "//- patois.json\n{}")
        self.assert_one_project(lambda path: share_of(path).as_uri())

    def test_the_library_opens_from_the_cache_folder(self):
        ((path, _),) = self.start("float f() { return §sin(1.0); }").definitions(self.cursor)[:1]
        self.assertTrue(Path(path).is_file() and Path(path).is_relative_to(os.environ["LOCALAPPDATA"]), path)
