"""The command line and project settings, through the built executable."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

REPOSITORY = Path(__file__).resolve().parents[2]
MISTAKE = "int f()\n{\n\treturn /* é */ missing;\n}\n"


class CommandTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" é")))

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(text, indent=1) if isinstance(text, dict) else text
            (self.root / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    def patois(self, *arguments, status=0):
        environment = {k: v for k, v in os.environ.items() if k not in ("VIRTUAL_ENV", "CONDA_PREFIX")}
        command = [os.environ["PATOIS"], *arguments]
        done = subprocess.run(command, cwd=self.root, env=environment, capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def check(self, *arguments, status=0):
        return json.loads(self.patois("check", "--format", "json", *arguments, status=status).stdout)["diagnostics"]


class Usage(CommandTest):
    def test_help_and_version(self):
        self.assertRegex(self.patois("--version").stdout, r"^patois \d+\.\d+\.\d+\n$")
        self.assertIn("-matrix-layout-row-major", self.patois("--help").stdout)
        self.assertIn("--groups", self.patois("run", "--help").stdout)

    def test_wrong_usage_names_the_cause(self):
        self.write({"a.slang": ""})
        for arguments, cause in [
            ("check a.slang -obfuscate", "-obfuscate"),
            ("check a.slang --frob", "--frob"),
            ("check a.slang -std 1999", "1999"),
            ("check a.slang -I", "-I"),
            ("check a.slang --config fast", "fast"),
            ("check absent.slang", "absent.slang"),
            ("run absent.slang", "absent.slang"),
            ("run a.slang --bind x", "NAME=VALUE"),
            ("frob", "frob"),
        ]:
            self.assertIn(cause, self.patois(*arguments.split(), status=2).stderr)


class Explain(CommandTest):
    def test_the_examples_that_it_prints_are_wrong_and_mended(self):
        page = self.patois("explain", "30004").stdout
        wrong, mended = (block.split("```")[0] for block in page.split("```slang\n")[1:])
        self.write({"wrong.slang": wrong, "mended.slang": mended})
        self.assertEqual([d["code"] for d in self.check("wrong.slang", status=1)], ["E30004"])
        self.assertEqual(self.check("mended.slang"), [])

        (run,) = json.loads(self.patois("check", "wrong.slang", "--format", "sarif", status=1).stdout)["runs"]
        self.assertEqual([rule["help"]["markdown"] for rule in run["tool"]["driver"]["rules"]], [page])

    def test_the_list_has_only_what_patois_gives(self):
        codes = [line.split(":")[0] for line in self.patois("explain").stdout.splitlines()]
        self.assertLessEqual({"E30004", "lost-gradient"}, set(codes))
        self.assertNotIn("E00083", codes)
        self.assertIn("Not reported", self.patois("explain", "E00083").stdout)
        self.assertIn("'E7654321'", self.patois("explain", "E7654321", status=2).stderr)


class Check(CommandTest):
    def test_text_has_the_line_and_a_caret(self):
        self.write({"a.slang": MISTAKE})
        lines = self.patois("check", "a.slang", status=1).stdout.splitlines()
        self.assertRegex(lines[0], r"^a\.slang:3:17: error\[E30015\]: .*'missing'")
        self.assertEqual(lines[1:3], ["     3 |     return /* é */ missing;", "       |                    ^~~~~~~"])

    def test_every_way_of_saving_gives_the_same_result(self):
        for text in MISTAKE, "\ufeff" + MISTAKE.replace("\n", "\r\n"), MISTAKE.encode("utf-16"):
            self.write({"my file.slang": text})
            (found,) = self.check("my file.slang", status=1)
            keys = "file", "line", "column", "endLine", "endColumn", "severity", "code"
            self.assertEqual([found[key] for key in keys], ["my file.slang", 3, 17, 3, 24, "error", "E30015"])

    def test_line_directives_move_places(self):
        self.write({"a.slang": 'A a;\n#line 40 "b.txt"\nB b;\n#line default\nC c;\n'})
        places = [(d["file"], d["line"]) for d in self.check("a.slang", status=1)]
        self.assertEqual(places, [("a.slang", 1), ("a.slang", 5), ("b.txt", 40)])

    def test_slangc_options(self):
        self.write(
            {"a.slang": '#include "b.h"\n#if N != 2 || UNSET\n#error no\n#endif\n', "x/b.h": "", "y/b.h": "#error no"}
        )
        self.assertEqual([d["code"] for d in self.check("-Ix", "a.slang", "-D", "N=2")], ["E15205"])
        self.assertEqual(self.check("-I", "x", "a.slang", "-DN=2", "-Wno-15205"), [])
        self.check("-Ix", "a.slang", "-DN=2", "-warnings-as-errors", "all", status=1)

    def test_a_folder_gives_each_error_once(self):
        shared = {"lib/shared.slang": "Missing m;", "part.slang": "Light sun;"}
        self.write(
            shared | {"a.slang": 'import shared;\nstruct Light {};\n#include "part.slang"', "b.slang": "import shared;"}
        )
        self.assertEqual([(d["file"], d["line"]) for d in self.check(status=1)], [("lib/shared.slang", 1)])


class ContinuousIntegration(CommandTest):
    def test_sarif(self):
        self.write({"my file.slang": "int a;\n#error [see](x) {0}\n"})
        (run,) = json.loads(self.patois("check", "--format", "sarif", status=1).stdout)["runs"]
        (result,) = run["results"]
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual((place["artifactLocation"]["uri"], place["region"]["startLine"]), ("my%20file.slang", 2))
        self.assertEqual(result["message"]["text"], r"#error: \[see\](x) {{0}}")
        self.assertEqual([rule["id"] for rule in run["tool"]["driver"]["rules"]], [result["ruleId"]])

    def test_sarif_has_only_places_that_a_viewer_can_open(self):
        self.write({"a.slang": "#error add [mutating]\nfloat a = sin(1, 2);\n#line 0\nOld b;\n"})
        (run,) = json.loads(self.patois("check", "--format", "sarif", status=1).stdout)["runs"]
        renumbered, plain, call = run["results"]
        self.assertEqual(plain["message"]["text"], "#error: add [mutating]")
        self.assertNotIn("relatedLocations", call)
        self.assertIn("'T sin<T>(T x)'", call["message"]["text"])
        place = renumbered["locations"][0]["physicalLocation"]
        self.assertEqual(place["region"]["startLine"], 1)
        base = run["originalUriBaseIds"][place["artifactLocation"]["uriBaseId"]]
        self.assertEqual(base["uri"] + place["artifactLocation"]["uri"], (self.root / "a.slang").resolve().as_uri())

    def test_on_github_paths_start_at_the_repository(self):
        self.write({"shaders/a.slang": "Old a;"})
        self.enterContext(mock.patch.dict(os.environ, GITHUB_WORKSPACE=str(self.root)))
        self.root /= "shaders"
        self.assertIn(",file=shaders/a.slang,", self.patois("check", "--format", "github", status=1).stdout)
        self.assertIn('"uri": "shaders/a.slang"', self.patois("check", "--format", "sarif", status=1).stdout)

    def test_github_annotations_keep_text_as_text(self):
        self.write({"a,b.slang": "#error 100%\\\n::stop-commands::x\n"})
        self.assertEqual(
            self.patois("check", "--format", "github", status=1).stdout,
            "::error title=E15900,file=a%2Cb.slang,line=1,endLine=1,col=2,endColumn=7::#error: 100%25\\%0A::stop-commands::x\n",
        )

    def test_the_github_action(self):
        self.write({"shaders/a.slang": "Old a;"})
        script = (REPOSITORY / "editors/ci/action.yml").read_text().split("run: |")[1]
        path = os.path.dirname(os.environ["PATOIS"]) + os.pathsep + os.environ["PATH"]
        environment = os.environ | {"PATH": path, "ARGUMENTS": "shaders -DA=$(touch${IFS}x)"}
        done = subprocess.run(["bash", "-e", "-c", script], cwd=self.root, env=environment, capture_output=True)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertTrue(done.stdout.startswith(b"::error title=E30015,file=shaders/a.slang,line=1,"))
        self.assertFalse((self.root / "x").exists())

    def test_no_file_is_no_pass(self):
        self.assertIn("no .slang file", self.patois("check", status=2).stderr)

    def test_a_baseline_survives_moved_lines(self):
        self.write({"src/a.slang": "Old a;\n"})
        self.patois("check", "--write-baseline", "known.json")
        self.write({"src/a.slang": "New b;\n\n  Old  a;\n"})
        self.assertEqual([d["line"] for d in self.check("--baseline", "known.json", status=1)], [1])

    def test_stored_baselines(self):
        entry = {"file": "../a.slang", "code": "E30015", "source": "Olda;"}
        self.write(
            {"a.slang": "Old a;", "ci/1.json": {"diagnostics": [entry]}, "2.json": {"version": 2}, "3.json": "["}
        )
        self.assertEqual(self.check("--baseline", "ci/1.json"), [])
        for name, cause in ("2.json", "version 1"), ("3.json", "not a baseline"), ("4.json", "4.json"):
            self.assertIn(cause, self.patois("check", "--baseline", name, status=2).stderr)

    def test_fix_applies_only_what_is_certain(self):
        text = "\ufeffstruct S\r\n{\r\n  int a;\r\n  void f() { a = one() + one(); }\r\n}\r\nint b = twice();\r\n"
        self.write({"a.slang": text, "x.slang": "int one() { return 1; }\nint twice();", "y.slang": "int twice();"})
        fixed = text.replace("struct", "import x;\r\n\r\nstruct").replace("void", "[mutating]\r\n  void")
        self.patois("check", "a.slang", "--fix")
        self.assertEqual((self.root / "a.slang").read_bytes().decode(), fixed)


class Settings(CommandTest):
    def test_options_overrides_and_exclusions(self):
        needs = "#if LEVEL != {}\n#error wrong\n#endif\n".format
        override = {"files": ["**/high/*.slang"], "defines": {"LEVEL": 2}}
        settings = {"version": 1, "defines": {"LEVEL": 1}, "overrides": [override], "exclude": ["old"]}
        self.write(
            {
                "patois.json": "// ours\n" + json.dumps(settings),
                "a.slang": needs(1),
                "high/b.slang": needs(2),
                "old/c.slang": "?",
            }
        )
        self.assertEqual(self.check(), [])
        self.assertEqual(self.check("high/b.slang", "-DLEVEL=3", status=1)[0]["code"], "E15900")

    def test_configurations(self):
        configurations = {"fast": {"defines": {"FAST": True}}, "plain": {}}
        self.write({"patois.json": {"configurations": configurations}, "a.slang": "#ifdef FAST\nA a;\n#endif\nB b;\n"})
        self.assertEqual([d.get("configurations") for d in self.check(status=1)], [["fast"], None])
        self.assertEqual([d["line"] for d in self.check("--config", "plain", status=1)], [4])

    def test_mistakes_are_named_with_their_line(self):
        for text, expected in [
            ('{\n"includeFolder": []}', "patois.json:2:1: .*'includeFolders'"),
            ('{"includeFolders": [\n"absent"]}', "patois.json:2:1: .*absent' does not exist"),
            ('{\n"defines": []}', "patois.json:2:1: .*object"),
            ('{\n"version": 2}', "patois.json:2:1: .*version 1"),
            ('{\n"defines" 1}', "patois.json:2:11: .*not valid JSON"),
        ]:
            self.write({"patois.json": text, "a.slang": ""})
            self.assertRegex(self.patois("check", status=2).stderr, expected)

    def test_the_schema_has_the_keys_that_are_read(self):
        schema = json.loads((REPOSITORY / "docs/patois.schema.json").read_text())
        properties = schema["properties"] | schema["$defs"]["options"]["properties"]
        self.write(
            {"patois.json": {key: value["examples"][0] for key, value in properties.items()}, "shaders/a.slang": ""}
        )
        self.assertEqual(self.check(), [])

    def test_slangd_settings_are_read(self):
        self.write({"slangdconfig.json": {"slang.predefinedMacros": ["T=int"]}, "a.slang": "T a;"})
        self.assertEqual(self.check(), [])

    def test_the_nearest_import_in_the_workspace_wins(self):
        self.write({"x/app/a.slang": "import util;\nNear n;", "x/lib/util.slang": "struct Near {}", "y/util.slang": ""})
        self.assertEqual(self.check("x/app/a.slang"), [])
        self.write({"patois.json": {"searchWorkspace": False}})
        self.assertEqual([d["code"] for d in self.check("x/app/a.slang", status=1)], ["E00001"])

    def test_slangpy_is_found_with_its_defaults(self):
        package = "#if __TARGET_VULKAN__\nstruct Tensor {}\n#endif\n"
        self.write({".venv/lib/python3.12/site-packages/slangpy/slang/slangpy.slang": package})
        self.write({"base.slang": "__exported import slangpy;", "a.slang": "import base;\nTensor t;"})
        self.assertEqual(self.check(), [])


class Worker(CommandTest):
    def test_the_example(self):
        example = str(REPOSITORY / "examples/fit.slang")
        self.assertEqual(self.check(example), [])
        report = json.loads(self.patois("checkpoints", example, "--format", "json").stdout)
        self.assertEqual(sorted(context["function"] for context in report["contexts"]), ["loss", "reach"])
        drag, reach = json.loads(self.patois("run", example, "--print", "json").stdout)["outputs"]["result"]
        self.assertGreater(drag, 0)
        self.assertAlmostEqual(reach, 12, places=2)

    def test_the_worker_finds_what_check_finds(self):
        kernel = "import far;\n//TEST_INPUT: ubuffer(data=[0 0], stride=4):out,name=o\nRWStructuredBuffer<int> o;\n"
        kernel += "[numthreads(1, 1, 1)] void go(uint3 id : SV_DispatchThreadID) { o[id.x] = seven + id.x; }"
        self.write({"k.slang": kernel, "lib/far.slang": "static const int seven = 7;"})
        done = self.patois("run", "k.slang", "-entry", "go", "--groups", "2,1,1", "--print", "typed")
        self.assertEqual(done.stdout.split(), ["type:", "int32_t", "7", "8"])
        self.patois("compile", "k.slang", "-entry", "go", "-target", "cuda", "-o", "k.cu")
        self.assertIn("__global__", (self.root / "k.cu").read_text())
