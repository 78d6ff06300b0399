"""Standard streams, in pipes and in a console."""

import json
import os
import subprocess
import sys

from windows import REPOSITORY, WindowsTest

FIT = REPOSITORY / "examples/fit.slang"
# Runs the command in its own console, and writes the first line that shows there: its text, and its cells' colours.
WATCH = r"""
import _winapi, ctypes, json, msvcrt, subprocess, sys
from ctypes import byref, wintypes
handle = _winapi.CreateFile("CONOUT$", _winapi.GENERIC_READ | _winapi.GENERIC_WRITE, 3, 0, _winapi.OPEN_EXISTING, 0, 0)
console = msvcrt.open_osfhandle(handle, 0)
subprocess.run(sys.argv[1:], stdout=console, stderr=console)
text, colours, count = ctypes.create_unicode_buffer(81), (wintypes.WORD * 80)(), wintypes.DWORD()
ctypes.windll.kernel32.ReadConsoleOutputCharacterW(wintypes.HANDLE(handle), text, 80, 0, byref(count))
ctypes.windll.kernel32.ReadConsoleOutputAttribute(wintypes.HANDLE(handle), colours, 80, 0, byref(count))
json.dump([text.value, list(colours)], open("screen.json", "w"))
"""


class Streams(WindowsTest):
    def raw(self, *arguments):
        return subprocess.run([os.environ["PATOIS"], *arguments], cwd=self.root, capture_output=True)

    def test_pipes_get_the_bytes_as_they_are(self):
        self.write({"é.slang": "Missing a;\n"})
        self.patois("compile", FIT, "-target", "spirv-asm", "-o", "fit.txt")
        self.assertEqual(self.raw("compile", FIT, "-target", "spirv-asm").stdout, (self.root / "fit.txt").read_bytes())
        for done in self.raw("--help"), self.raw("check"), self.raw("check", "none.slang"):
            self.assertRegex(done.stdout + done.stderr, rb"^[^\r\x1b]+\n\Z")
        self.assertIn("é.slang".encode(), self.raw("check").stdout + self.raw("check").stderr)

    def test_the_server_reads_and_writes_files_too(self):
        body = b'{"id": 1, "method": "initialize",\r\n"params": {}}'
        (self.root / "in").write_bytes(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        with (self.root / "in").open("rb") as given, (self.root / "out").open("wb") as answered:
            subprocess.run([os.environ["PATOIS"], "lsp"], stdin=given, stdout=answered, timeout=120)
        self.assertRegex((self.root / "out").read_bytes(), rb'^Content-Length: \d+\r\n\r\n\{.*"capabilities"')

    def test_a_console_shows_accents_and_colour(self):
        self.write({"éλ.slang": "Missing a;\n"})
        command = [sys.executable, "-c", WATCH, os.environ["PATOIS"], "check"]
        done = subprocess.run(command, cwd=self.root, creationflags=subprocess.CREATE_NEW_CONSOLE, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        text, colours = json.loads((self.root / "screen.json").read_text())
        self.assertTrue(text.startswith("éλ.slang:1:1: error[E30015]"), text)
        red = 4
        self.assertEqual((colours[0] & 7, colours[text.index("error")] & 7), (7, red))
