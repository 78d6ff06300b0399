"""The wheel, installed into a new environment outside the checkout."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = Path(os.environ["PATOIS"]).parents[1]
    subprocess.run([sys.executable, REPOSITORY / "tools/package_wheel.py", build, folder], check=True)
    (wheel,) = folder.glob("*.whl")
    # NumPy, pytest and pip come from the Python that runs this test.
    subprocess.run(
        [sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", folder / "é v"], check=True
    )
    subprocess.run([folder / "é v/bin/python", "-m", "pip", "install", "-q", "--no-index", wheel], check=True)
    return folder / "é v/bin"


@pytest.fixture
def project(tmp_path):
    guide = (REPOSITORY / "docs/slangpy.md").read_text()
    for name, text in re.findall(r"```\w+ file=(\S+)\n(.*?)```", guide, re.DOTALL):
        (tmp_path / name).write_text(text)
    return tmp_path


def python(scripts, project, *arguments):
    return subprocess.run([scripts / "python", *arguments], cwd=project, capture_output=True, encoding="utf-8")


def test_the_command_is_installed(scripts, project):
    done = subprocess.run([scripts / "patois", "gradcheck", "model.slang"], cwd=project, capture_output=True, text=True)
    assert done.returncode == 0 and "model passes" in done.stdout


def test_the_guides_example_passes(scripts, project):
    done = python(scripts, project, "-m", "pytest", "-q")
    assert "3 passed" in done.stdout, done.stdout


def test_a_wrong_derivative_reads_well(scripts, project):
    model = project / "model.slang"
    model.write_text(model.read_text().replace("4 * i, gradient", "4 * i, -gradient"))
    said = python(scripts, project, "-m", "pytest", "-q", "-k", "derivatives").stdout
    assert "CheckFailed" in said and "the custom derivative at fault is weightBackward" in said
    assert "site-packages" not in said


def test_arrays_give_a_call_each_and_a_wrong_one_is_named(scripts, project):
    (project / "a.slang").write_text("[Differentiable] float2 scale(float2 v, int by) { return v * by; }")
    done = python(
        scripts,
        project,
        "-c",
        """import numpy as np, patois
found = patois.call("a.slang", "scale", np.array([[1, 2], [3, 4]]), 3, grad=True)
print(found.outputs["result"].tolist(), found.gradients["result.y"]["v"].tolist())
patois.call("a.slang", "scale", [1, 2], 0.5)""",
    )
    assert done.stdout == "[[3.0, 6.0], [9.0, 12.0]] [[0.0, 3.0], [0.0, 3.0]]\n"
    assert "patois.Error" in done.stderr and "'by' holds integers" in done.stderr


def test_numbers_that_are_not_finite_come_back_as_they_are(scripts, project):
    (project / "a.slang").write_text("float3 divide(float3 v, float by) { return v / by; }")
    program = "import patois; print(patois.call('a.slang', 'divide', [1, -1, 0], 0).outputs['result'].tolist())"
    assert python(scripts, project, "-c", program).stdout == "[inf, -inf, nan]\n"


def test_it_loads_slang_into_the_process_without_pytorch(scripts, project):
    (project / "é a.slang").write_bytes(
        b"\xef\xbb\xbf[Differentiable]\r\nfloat cube(float x) { return x * x * x; }\r\n"
    )
    program = """import sys, numpy as np, patois
y, pull_back = patois.load("é a.slang").cube.vjp(np.float32([1, 2]))
print(y, pull_back(1)["x"], "torch" in sys.modules)"""
    done = python(scripts, project, "-c", program)
    assert done.stdout == "[1. 8.] [ 3. 12.] False\n", done.stderr
