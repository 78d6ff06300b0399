"""Runs the built executable on files of a temporary folder."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path


class KernelTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" é")))

    def patois(self, *arguments, status=0, environment=None):
        command = [os.environ["PATOIS"], *map(str, arguments)]
        environment = os.environ | {"PATOIS_KERNEL_CACHE": "off"} | (environment or {})
        done = subprocess.run(command, cwd=self.root, env=environment, capture_output=True, encoding="utf-8")
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def run_kernel(self, source, *arguments, **options):
        (self.root / "k.slang").write_bytes(source.encode())
        return self.patois("run", "k.slang", *arguments, **options)

    def outputs(self, source, *arguments):
        return json.loads(self.run_kernel(source, "--print", "json", *arguments).stdout)["outputs"]
