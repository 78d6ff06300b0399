"""Processes are killed and files change under the server. Nothing is left running, and the server goes on."""

import contextlib
import ctypes
import fcntl
import os
import platform
import signal
import subprocess
import time
from pathlib import Path

from command import KernelTest
from fixture import ServerTest

ENDLESS = """//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=result
RWStructuredBuffer<uint> result;
[numthreads(1, 1, 1)] void computeMain() { uint old = 0; while (old != 1) InterlockedAdd(result[0], 2, old); }
[Differentiable] float cube(float x) { return x * x * x; }
"""
TGKILL = {"x86_64": 234, "aarch64": 131}[platform.machine()]


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def living():
    """Each process that has not ended, with its parent and its name."""
    found = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            head, _, tail = path.read_text(errors="replace").rpartition(") ")
            if tail[0] != "Z":
                found[int(path.parent.name)] = int(tail.split()[1]), head.partition("(")[2]
    return found


def child_of(parent, name="patois-worker"):
    return eventually(lambda: [pid for pid, facts in living().items() if facts == (parent, name)])[0]


class Commands(KernelTest):
    def setUp(self):
        super().setUp()
        (self.root / "k.slang").write_text(ENDLESS)

    def start(self, *arguments):
        process = subprocess.Popen([os.environ["PATOIS"], *arguments], cwd=self.root, stderr=subprocess.PIPE, text=True)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def test_a_killed_worker_is_reported_as_that(self):
        process = self.start("run", "k.slang")
        os.kill(child_of(process.pid), signal.SIGKILL)
        self.assertIn("the worker was killed", process.communicate()[1])
        self.assertEqual(process.returncode, 1)

    def test_neither_a_worker_nor_a_slangc_outlives_the_command(self):
        (self.root / "patois.json").write_text('{"slangc": "./hang"}')
        (self.root / "hang").write_text("#!/bin/sh\nexec sleep 600\n")
        (self.root / "hang").chmod(0o755)
        for number in signal.SIGKILL, signal.SIGTERM, signal.SIGHUP:
            with self.subTest(signal=number):
                running, waiting = (
                    self.start("run", "k.slang"),
                    self.start("checkpoints", "k.slang", "--compiler=slangc"),
                )
                family = {child_of(running.pid), child_of(waiting.pid), child_of(child_of(waiting.pid), "sleep")}
                running.send_signal(number)
                waiting.send_signal(number)
                self.assertTrue(eventually(lambda family=family: family.isdisjoint(living())))


class Server(ServerTest):
    USER = "//- main.slang\nimport other;\nstatic int §a = half_of(2);\n//- other.slang\nint half_of(int x) { return x / 2; }\n"

    def start_endless_run(self):
        self.start(ENDLESS)
        request = self.client.request("patois/run", {"textDocument": {"uri": self.document.uri}})
        return request, child_of(self.client.process.pid)

    def report_changes(self, *changes):
        changes = [{"uri": (self.root / name).as_uri(), "type": kind} for name, kind in changes]
        self.client.send(method="workspace/didChangeWatchedFiles", params={"changes": changes})

    def test_a_killed_worker_fails_only_its_request(self):
        request, worker = self.start_endless_run()
        os.kill(worker, signal.SIGKILL)
        self.assertIn("the worker was killed", self.client.reply_to(request)["error"]["message"])
        call = {"textDocument": {"uri": self.document.uri}, "function": "cube", "arguments": [3]}
        self.assertIn("27", str(self.client.ask("patois/call", call)))

    def test_nothing_is_left_when_the_editor_or_the_server_dies(self):
        for end in lambda: self.client.process.stdin.close(), lambda: self.client.process.kill():
            _, worker = self.start_endless_run()
            self.client.process.stdout.close()
            end()
            self.assertNotEqual(self.client.exit_status(), 0)
            self.assertTrue(eventually(lambda worker=worker: worker not in living()))

    def test_a_crash_fails_only_its_request(self):
        self.start(self.USER)
        self.document.edit((1, 11), (1, 12), "unsaved")
        self.assertEqual(self.errors(), [])
        # A lease holds the analysis inside a request, and there it gets the signal of a bad pointer.
        (held := self.root / "held.txt").write_text("int b;")
        self.addCleanup(signal.signal, signal.SIGIO, signal.signal(signal.SIGIO, signal.SIG_IGN))
        with held.open("r+") as lease:
            fcntl.fcntl(lease, fcntl.F_SETLEASE, fcntl.F_WRLCK)
            request = self.client.request("textDocument/documentSymbol", {"textDocument": {"uri": held.as_uri()}})
            eventually(lambda: fcntl.fcntl(lease, fcntl.F_GETLEASE) != fcntl.F_WRLCK)
            server = self.client.process.pid
            analysis = sorted(map(int, os.listdir(f"/proc/{server}/task")), key=server.__eq__)[0]
            ctypes.CDLL(None).syscall(TGKILL, server, analysis, signal.SIGSEGV)
            self.assertEqual(self.client.reply_to(request)["error"]["code"], -32603)
        self.assertIn("internal error", str(self.client.wait_for(lambda m: m.get("method") == "window/showMessage")))
        self.assertTrue(self.document.hover_names(self.cursor, "unsaved"))
        self.document.edit((1, 21), (1, 21), "no_")
        self.assertEqual([line for line, _ in self.errors()], [2])

    def test_open_files_are_deleted_and_renamed(self):
        self.start(self.USER)
        other = self.open("other.slang")
        (self.root / "main.slang").unlink()
        (self.root / "other.slang").rename(self.root / "moved.slang")
        self.report_changes(("main.slang", 3), ("other.slang", 3), ("moved.slang", 1))
        self.document.edit(self.document.end, self.document.end, "\n")
        self.assertEqual(self.errors(), [])
        self.client.send(method="textDocument/didClose", params={"textDocument": {"uri": other.uri}})
        self.assertIn("other", self.published(wanted=bool)[0]["message"])
        self.document.edit((0, 7), (0, 12), "moved")
        self.assertEqual(self.errors(), [])

    def test_branches_are_switched(self):
        def git(*words):
            identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
            subprocess.run(["git", *identity, *words], cwd=self.root, check=True, capture_output=True)

        self.start(self.USER)
        for words in ["init", "-b", "old"], ["add", "."], ["commit", "-m", "old"], ["switch", "-c", "new"]:
            git(*words)
        (self.root / "lib").mkdir()
        git("mv", "other.slang", "lib")
        (self.root / "lib/other.slang").write_text("int half_of() { return 0; }")
        git("commit", "-am", "new")
        for branch, gone, come in 2 * [
            ("old", "lib/other.slang", "other.slang"),
            ("new", "other.slang", "lib/other.slang"),
        ]:
            git("switch", branch)
            self.report_changes((gone, 3), (come, 1), *((f"many/{i}.slang", 3) for i in range(5000)))
            self.assertEqual(self.document.definitions((1, 16))[0][0], str(self.root / come))
            self.published(wanted=lambda found, branch=branch: bool(found) == (branch == "new"))

    def test_messages_past_the_limits_are_refused_and_the_next_is_read(self):
        self.start(self.USER)
        for body, cause in (
            (b"x" * (65 << 20), "64 MB"),
            (b"[" * 100_000, "256 deep"),
            (b"[" + b"0," * 4_100_000, "values"),
        ):
            self.client.send_bytes(body)
            self.assertIn(cause, self.client.wait_for(lambda m: "error" in m and m["id"] is None)["error"]["message"])
            self.assertTrue(self.document.hover_names(self.cursor, "a"))
