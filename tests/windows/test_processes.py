"""Ctrl-C, crashes and deep stacks. Nothing is left running."""

import _winapi
import os
import shutil
import subprocess
import sys
from pathlib import Path

from fixture import ServerTest
from windows import WindowsTest, child_of, eventually, living

ENDLESS = """//TEST_INPUT:ubuffer(data=[0], stride=4):out,name=result
RWStructuredBuffer<uint> result;
[numthreads(1, 1, 1)] void computeMain() { uint old = 0; while (old != 1) InterlockedAdd(result[0], 2, old); }
[Differentiable] float cube(float x) { return x * x * x; }
"""
ACCESS_VIOLATION = 0xC0000005
# Presses Ctrl-C in its own console once the worker is there, and writes how the command ended.
INTERRUPT = """
import ctypes, signal, subprocess, sys, time
from windows import child_of
ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
signal.signal(signal.SIGINT, lambda *_: None)
process = subprocess.Popen(sys.argv[1:], stderr=subprocess.PIPE, text=True)
worker = child_of(process.pid)
time.sleep(1)
ctypes.windll.kernel32.GenerateConsoleCtrlEvent(0, 0)
said = process.communicate(timeout=100)[1]
open("ended.txt", "w").write(f"{worker} {process.returncode} {said}")
"""


def end(pid, status):
    handle = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, pid)
    _winapi.TerminateProcess(handle, status)
    _winapi.CloseHandle(handle)


class Commands(WindowsTest):
    def setUp(self):
        super().setUp()
        self.write({"k.slang": ENDLESS})

    def start(self, *arguments):
        process = subprocess.Popen([os.environ["PATOIS"], *arguments], cwd=self.root, stderr=subprocess.PIPE, text=True)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def test_ctrl_c(self):
        command = [sys.executable, "-B", "-c", INTERRUPT, os.environ["PATOIS"], "run", "k.slang"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        subprocess.run(
            command, cwd=self.root, env=environment, creationflags=subprocess.CREATE_NEW_CONSOLE, timeout=240
        )
        worker, status, said = (self.root / "ended.txt").read_text().split(maxsplit=2)
        self.assertEqual((status, said), ("130", "patois: error: interrupted\n"))
        self.assertNotIn(int(worker), living())

    def test_a_worker_ends_with_its_parent(self):
        process = self.start("run", "k.slang")
        worker = child_of(process.pid)
        process.kill()
        self.assertTrue(eventually(lambda: worker not in living()))

    def test_a_killed_worker_is_told_from_a_crashed_one(self):
        for status, cause in (1, "the worker was killed"), (ACCESS_VIOLATION, r"crashed.*\(exception 0xC0000005\)"):
            process = self.start("run", "k.slang")
            end(child_of(process.pid), status)
            self.assertRegex(process.communicate()[1], cause)
            self.assertEqual(process.returncode, 1)

    def test_the_deepest_nesting_fits_the_stack(self):
        def nested(depth):
            return f"float f(float x) {{ return {'-(' * depth}x{')' * depth}; }}\n"

        self.write({"deep.slang": nested(450), "deeper.slang": nested(100_000)})
        self.assertIn("3", self.patois("call", "deep.slang", "f", "3").stdout)
        self.assertIn("deep", self.patois("check", "deeper.slang", status=1).stdout)

    def test_slangc_is_taken_from_the_path_and_never_from_the_project(self):
        stand_in = Path(os.environ["PATOIS"]).parents[1] / "libexec/patois"
        arguments = ["checkpoints", "k.slang", "--compiler=slangc"]
        shutil.copy(stand_in / "slangc.exe", self.root)
        system = os.path.join(os.environ["SYSTEMROOT"], "System32")
        self.assertIn("cannot be started", self.patois(*arguments, status=None, environment={"PATH": system}).stderr)
        # The stand-in starts, and refuses an option that only the real one has.
        found = self.patois(*arguments, status=None, environment={"PATH": f"{system};{stand_in}"})
        self.assertIn("slangc failed with status 2", found.stderr)


class Server(ServerTest):
    def test_a_run_is_cancelled_and_none_outlives_the_server(self):
        self.start(ENDLESS)
        run = {"textDocument": {"uri": self.document.uri}}
        request = self.client.request("patois/run", run)
        worker = child_of(self.client.process.pid)
        self.client.send(method="$/cancelRequest", params={"id": request})
        self.assertEqual(self.client.reply_to(request)["error"]["code"], -32800)
        self.assertTrue(eventually(lambda: worker not in living()))
        self.assertIn("27", str(self.client.ask("patois/call", run | {"function": "cube", "arguments": [3]})))

        self.client.request("patois/run", run)
        second = child_of(self.client.process.pid)
        self.client.process.kill()
        self.assertTrue(eventually(lambda: second not in living()))
