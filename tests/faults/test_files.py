"""Full disks, closed pipes and read-only files lose nothing, and files give the same result however they are saved."""

import json
import os
import resource
import shutil
import subprocess

from command import KernelTest

UNTIDY = "".join(f"int f{i}(){{return {i};}}\n" for i in range(400))
FIXABLE = UNTIDY + "struct S { int n; void add() { n++; } };\n"
KERNEL = """//TEST_INPUT:ubuffer(count=4096, stride=4):out,name=result
RWStructuredBuffer<float> result;
[numthreads(1, 1, 1)] void computeMain() { result[0] = 1; }
"""
NOBODY = 65534

# A command, the file that it replaces, and what that holds. Each writes more than 2 KB.
WRITERS = [
    (["fmt", "old.slang"], "old.slang", UNTIDY),
    (["check", "--fix", "old.slang"], "old.slang", FIXABLE),
    (["check", "wrong.slang", "--write-baseline", "old.json"], "old.json", "old"),
    (["run", "k.slang", "--save", "result=old.npy"], "old.npy", "old"),
    (["checkpoints", "k.slang", "--format", "html", "-o", "old.html"], "old.html", "old"),
    (["compile", "k.slang", "-target", "llvm", "-o", "old.ll"], "old.ll", "old"),
]


class Writing(KernelTest):
    def each_writer(self):
        (self.root / "k.slang").write_text(KERNEL)
        (self.root / "wrong.slang").write_text("".join(f"static int a{i} = missing{i};\n" for i in range(60)))
        for command, name, text in WRITERS:
            (self.root / name).unlink(missing_ok=True)
            (self.root / name).write_text(text)
            yield command, self.root / name, text

    def start(self, command, program=None, **options):
        return subprocess.run([program or os.environ["PATOIS"], *command], cwd=self.root, text=True, **options)

    def test_each_writer_replaces_its_file_and_keeps_links_and_permissions(self):
        for command, path, text in self.each_writer():
            real = path.rename(self.root / "100% real")
            real.chmod(0o640)
            path.symlink_to(real)
            self.patois(*command)
            self.assertNotEqual(real.read_bytes(), text.encode())
            self.assertEqual((path.is_symlink(), real.stat().st_mode & 0o777), (True, 0o640))

    def test_a_kill_in_the_middle_of_a_write(self):
        def kill_past_2_kb():
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048))

        for command, path, text in self.each_writer():
            self.assertNotEqual(self.start(command, preexec_fn=kill_past_2_kb, capture_output=True).returncode, 0)
            self.assertEqual(path.read_text(), text)
            self.assertEqual(list(self.root.glob("*.tmp")), [])

    def test_a_full_disk(self):
        script = """mount -t tmpfs -o size=256k small small && cp -- *.* small && cd small || exit 77
            cat /dev/zero >filler 2>/dev/null; "$@"; status=$?; rm filler; cp -- * ..; exit $status"""
        (self.root / "small").mkdir()
        if subprocess.run(["unshare", "-rm", "mount", "-t", "tmpfs", "small", "small"], cwd=self.root).returncode:
            self.skipTest("no file system can be mounted here")
        for command, path, text in self.each_writer():
            words = ["-rm", "sh", "-c", script, "sh", os.environ["PATOIS"], *command]
            done = self.start(words, "unshare", capture_output=True)
            self.assertIn(done.returncode, (1, 2))
            self.assertRegex(done.stderr, f"cannot write '.*{path.name}': No space left")
            self.assertEqual(path.read_text(), text)
            self.assertEqual(list(self.root.glob("*.tmp")), [])

    def test_a_file_or_folder_that_is_read_only(self):
        # Root may write anything, so the commands run as nobody, from a folder that nobody can read.
        as_user = {"user": NOBODY} if os.geteuid() == 0 else {}
        (self.root / "bin").mkdir()
        for name in "", "-worker":
            shutil.copy(os.environ["PATOIS"] + name, self.root / "bin")
        self.addCleanup(self.root.chmod, 0o700)
        for command, path, text in self.each_writer():
            for file_mode, folder_mode in (0o444, 0o777), (0o666, 0o555):
                path.chmod(file_mode)
                self.root.chmod(folder_mode)
                done = self.start(command, self.root / "bin/patois", capture_output=True, **as_user)
                self.root.chmod(0o700)
                self.assertRegex(done.stderr, f"{path.name}': (Permission denied|its folder cannot be written to)")
                self.assertEqual((done.returncode != 0, path.read_text()), (True, text))

    def test_output_that_is_lost_fails_the_command(self):
        (self.root / "k.slang").write_text(KERNEL)
        with open("/dev/full", "w") as full:
            done = self.start(["run", "k.slang"], stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(done.returncode, 2)
        self.assertIn("cannot write the output: No space left", done.stderr)

    def test_a_closed_pipe_changes_no_status(self):
        (self.root / "k.slang").write_text(KERNEL)
        (self.root / "wrong.slang").write_text("static int a = missing;")
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for command, status in (["run", "k.slang"], 0), (["check", "wrong.slang"], 1):
            done = self.start(command, stdout=writer, stderr=subprocess.PIPE)
            self.assertEqual((done.returncode, done.stderr), (status, ""))
        self.assertEqual(self.start(["run", "wrong.slang"], stdout=writer, stderr=writer).returncode, 1)


def savings(text):
    """Each way of saving the text, whose only accents are in comments."""
    return {
        "BOM": text.encode("utf-8-sig"),
        "CRLF": text.replace("\n", "\r\n").encode(),
        "UTF-16": text.replace("\n", "\r\n").encode("utf-16"),
        "UTF-16, big end first": ("\ufeff" + text).encode("utf-16-be"),
        "Latin-1": text.encode("latin-1"),
        "no last newline": text.rstrip().encode(),
    }


class Saving(KernelTest):
    def test_a_project_gives_the_same_results_however_each_file_is_saved(self):
        files = {
            "patois.json": '// café\n{"defines": {"SCALE": "3"},\n"includeFolders": ["my lib"]}\n',
            "my lib/là/offset.slangh": "// café\n#define OFFSET \\\n  4 // déjà\n",
            "my lib/twice.slang": "/* café */\n[Differentiable]\npublic float twice(float x) { return 2 * x * x; }\n",
            "k.slang": """import twice; // café
#include "là\\offset.slangh"
RWStructuredBuffer<float> values;
void dead() { return; values[0] = 1; }
[shader("compute")] [numthreads(1, 1, 1)]
void raise(uint i: SV_DispatchThreadID) { values[i] = SCALE * twice(values[i]) + OFFSET; }
""",
            "a.job.json": """// café
{"source": "k.slang", "data": {"v": {"type": "float", "values": [1, 2]}},
 "tasks": [{"kernel": "raise", "threads": 2, "bind": {"values": "v"}}], "outputs": ["v"]}
""",
        }
        (self.root / "real/là").mkdir(parents=True)
        (self.root / "my lib").symlink_to("real")
        for name, text in files.items():
            (self.root / name).write_text(text)
        self.assertIn("E41000", self.patois("check", "k.slang").stdout)
        self.patois("check", "k.slang", "--write-baseline", "baseline.json")
        files["baseline.json"] = "// café\n" + (self.root / "baseline.json").read_text()
        for name, text in files.items():
            for way, saved in savings(text).items():
                if name == "k.slang" and way == "Latin-1":
                    saved = saved.replace(b"l\xe0", "là".encode())
                with self.subTest(name=name, way=way):
                    (self.root / name).write_bytes(saved)
                    self.assertEqual(self.patois("check", "k.slang", "--baseline", "baseline.json").stdout, "")
                    outputs = json.loads(self.patois("run", "a.job.json", "--print", "json").stdout)["outputs"]
                    self.assertEqual(outputs, {"v": [10, 28]})
            (self.root / name).write_text(text)
