"""Runs the built executable on Slang text."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

os.environ["PATOIS_KERNEL_CACHE"] = "off"
PLANS = ["dense", "sparse", "store", "recompute"]


def kernel(body, count=1):
    """A kernel that fills that many doubles of `results`."""
    return f"""
//TEST_INPUT:ubuffer(count={2 * count}, stride=4):out,name=results
RWStructuredBuffer<double> results;
[shader("compute")] [numthreads(1, 1, 1)] void computeMain() {{ {body} }}
"""


class SlangTest(unittest.TestCase):
    def patois(self, command, source, *options, status=0):
        if not isinstance(source, Path):
            path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "a.slang"
            path.write_text(source)
            source = path
        done = subprocess.run([os.environ["PATOIS"], command, source, *options], capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def results(self, source, *options):
        (values,) = json.loads(self.patois("run", source, "--print", "json", *options).stdout)["outputs"].values()
        return values
