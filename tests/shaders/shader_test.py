"""Compiles shaders in a temporary folder with the built executable, and validates what it writes."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path


class ShaderTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" é")))

    def call(self, *command, status=0, folder=None):
        done = subprocess.run(list(map(str, command)), cwd=folder or self.root, capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def patois(self, source, *arguments, status=0):
        (self.root / "s.slang").write_text(source, encoding="utf-8")
        return self.call(os.environ["PATOIS"], "compile", "s.slang", *arguments, status=status)

    def compile(self, source, *arguments):
        """Gives the module as text. Only an option that asks for it may need the scalar layout."""
        self.patois(source, "-target", "spirv", "-o", "module.spv", "-reflection-json", "r.json", *arguments)
        relaxed = ["--scalar-block-layout"] if any(re.search("(scalar|dx|c)-layout", a) for a in arguments) else []
        self.call("spirv-val", "--target-env", "vulkan1.3", *relaxed, "module.spv")
        self.reflection = json.loads((self.root / "r.json").read_text(encoding="utf-8"))
        return self.call("spirv-dis", "module.spv").stdout

    def bindings(self, source, *arguments):
        text = self.compile(source, *arguments)
        sets = dict(re.findall(r"OpDecorate %(\w+) DescriptorSet (\d+)", text))
        return {name: (int(sets[name]), int(at)) for name, at in re.findall(r"OpDecorate %(\w+) Binding (\d+)", text)}
