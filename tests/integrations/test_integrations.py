"""The GitHub action, the GitLab job and the pre-commit hooks, as far as each runs without its service."""

import os
import re
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).resolve().parents[2]
GITHUB, GITLAB = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)[:2]


@pytest.fixture
def run(tmp_path):
    environment = os.environ | {
        "PATH": os.path.dirname(os.environ["PATOIS"]) + os.pathsep + os.environ["PATH"],
        "PRE_COMMIT_HOME": str(tmp_path / "cache"),
    }

    def run(command, status=0, folder="project"):
        done = subprocess.run(
            command, shell=True, cwd=tmp_path / folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    (tmp_path / "project/shaders").mkdir(parents=True)
    run("git init -q")
    return run


def test_the_workflow_passes_actionlint(run, tmp_path):
    shutil.copytree(ROOT / "editors/ci", tmp_path / "project/tools/patois/editors/ci")
    workflow = tmp_path / "project/.github/workflows/shaders.yml"
    workflow.parent.mkdir(parents=True)
    workflow.write_text("on: push\njobs:\n" + textwrap.indent(GITHUB, "  "))
    run("actionlint")
    workflow.write_text(workflow.read_text().replace("arguments:", "argument:"))
    assert 'input "argument" is not defined' in run("actionlint", status=1)


def test_the_release_workflow_passes_actionlint(run):
    run("actionlint .github/workflows/release.yml", folder=ROOT)


def test_the_action_takes_a_package_and_on_windows_needs_one(run, tmp_path):
    (step,) = yaml.safe_load((ROOT / "editors/ci/action.yml").read_text())["runs"]["steps"]
    (tmp_path / "project/step.sh").write_text(step["run"])
    (tmp_path / "project/shaders/a.slang").write_text("Old a;")
    (tmp_path / "patois-1/bin").mkdir(parents=True)
    shutil.copy(os.environ["PATOIS"], tmp_path / "patois-1/bin")
    run("mkdir 'é v' && tar -czf 'é v/p.tar.gz' patois-1 && zip -qr 'é v/p.zip' patois-1", folder=".")

    bare = "PATH=/usr/bin:/bin RUNNER_OS=Windows ARGUMENTS=shaders"
    for package in "../é v/*.tar.gz", r"..\é v\*.zip":
        assert "E30015,file=shaders/a.slang" in run(f"{bare} PACKAGE='{package}' bash -e step.sh", status=1)
    assert "the input 'package'" in run(f"{bare} bash -e step.sh", status=2)


def test_the_gitlab_job_fails_on_an_error(run, tmp_path):
    install, check = yaml.safe_load(GITLAB)["shaders"]["script"]
    assert install.startswith("tools/patois/dev install")
    for text, status in [("float a;", 0), ("Old a;", 1)]:
        (tmp_path / "project/shaders/a.slang").write_text(text)
        run(check, status)


def test_the_hooks_under_pre_commit(run, tmp_path):
    (tmp_path / "hooks").mkdir()
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", tmp_path / "hooks")
    run("git init -q && git add . && git -c user.name=a -c user.email=a@a.example commit -qm hooks", folder="hooks")
    shader = tmp_path / "project/shaders/a b.slang"
    shader.write_text("int f()\n{\nreturn missing;\n}\n")
    hooks = "git add . && pre-commit try-repo ../hooks"
    assert "E30015" in run(hooks, status=1)
    assert shader.read_text() == "int f()\n{\n    return missing;\n}\n"
    shader.write_text(shader.read_text().replace("missing", "1"))
    assert run(hooks).count("Passed") == 2
