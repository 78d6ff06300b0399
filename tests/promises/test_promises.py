"""What was released keeps working, and what users stored opens whole. Answers may gain keys, and nothing else."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "lsp"))

from lsp_client import Client, Document  # noqa: E402

RECORDED = json.loads((HERE / "recorded.json").read_text())


def as_much_as(recorded, answer):
    if isinstance(recorded, dict) and isinstance(answer, dict):
        return {key: as_much_as(part, answer[key]) for key, part in recorded.items() if key in answer}
    if isinstance(recorded, list) and isinstance(answer, list) and len(recorded) == len(answer):
        return list(map(as_much_as, recorded, answer))
    return answer


class Promises(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve() / "project"
        shutil.copytree(HERE / "project", self.root)

    def test_command_lines(self):
        for each in RECORDED["commands"]:
            with self.subTest(each["line"]):
                done = subprocess.run(
                    [os.environ["PATOIS"], *each["line"].split()], cwd=self.root, capture_output=True, text=True
                )
                self.assertEqual(done.returncode, each.get("status", 0), done.stdout + done.stderr)
                if "gives" in each:
                    self.assertEqual(as_much_as(each["gives"], json.loads(done.stdout)), each["gives"])

    def test_requests(self):
        client = self.enterContext(Client(shlex.join([os.environ["PATOIS"], "lsp"]), {}, 120))
        client.initialize(self.root)
        path = self.root / "shaders/model.slang"
        document = Document(client, path.as_uri(), path.read_text())
        for each in RECORDED["requests"]:
            with self.subTest(each["method"]):
                answer = client.ask(each["method"], {"textDocument": {"uri": document.uri}} | each["with"])
                self.assertEqual(as_much_as(each["gives"], answer), each["gives"])
