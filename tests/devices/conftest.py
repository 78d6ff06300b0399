"""Runs the built executable, with Vulkan's validation layers on."""

import functools
import json
import os
import subprocess
from pathlib import Path

import pytest

CASES = Path(__file__).resolve().parents[1] / "derivatives/cases"
SLANGC = Path(os.environ["PATOIS"]).parents[1] / "libexec/patois/slangc"


class Patois:
    def __init__(self, folder):
        self.folder = folder

    def write(self, text, name="a.slang"):
        (self.folder / name).write_text(text)
        return self.folder / name

    def __call__(self, command, source, *options, status=0):
        path = self.write(source) if isinstance(source, str) else source
        # Debian's layers do not know the source language that -g names, and `gradcheck` asks slangc for -g.
        layers = (
            {}
            if "webgpu" in options or command == "gradcheck"
            else {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"}
        )
        done = subprocess.run(
            [os.environ["PATOIS"], command, *([path] if path else []), *options],
            cwd=self.folder,
            env=os.environ | layers | {"TMPDIR": str(self.folder)},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert "Validation" not in done.stderr
        return done

    def outputs(self, source, *options):
        return json.loads(self("run", source, "--print", "json", *options).stdout)["outputs"]

    def use_as_slangc(self, script):
        """The script has `slangc`'s arguments, with the file as $1 and the output as $5."""
        self.write("#!/bin/bash\n" + script + "\n", "my slangc").chmod(0o755)
        self.write('{"slangc": "./my slangc"}', "patois.json")


@pytest.fixture
def patois(tmp_path):
    return Patois(tmp_path)


@functools.cache
def has_cuda():
    listed = json.loads(subprocess.check_output([os.environ["PATOIS"], "devices", "--format", "json"]))["devices"]
    return any(each["name"] == "cuda" and each["available"] for each in listed)


def devices(*names):
    """Runs a test on each of them. Only CUDA may be absent."""
    return pytest.mark.parametrize("device", [name for name in names if name != "cuda" or has_cuda()])


def one_thread(declarations, body):
    """The body is on the line after the declarations."""
    return f'{declarations}\n[shader("compute")] [numthreads(1, 1, 1)] void main() {{ {body} }}\n'


def results_of(path):
    return pytest.approx([float(word) for word in path.read_text().split("// RESULTS:")[1].split()], rel=2e-3, abs=2e-3)


def cases(*generated):
    """The small programs that have 32-bit numbers only, and those of the generated ones."""
    small = [path for path in sorted(CASES.glob("*.slang")) if not path.name.startswith("generated")]
    chosen = [path for path in small if "computeMain" in (text := path.read_text()) and "double" not in text]
    return [
        pytest.param(path, id=path.stem) for path in chosen + [CASES / f"generated-{n:02}.slang" for n in generated]
    ]
