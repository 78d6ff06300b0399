"""The manual's examples run as they stand."""

import re
import runpy
from pathlib import Path

PAGE = Path(__file__).resolve().parents[3] / "docs/python.md"


def test_each_script_holds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in re.findall(r"```\w+ file=(\S+)\n(.*?)```", PAGE.read_text(), re.DOTALL):
        Path(name).write_text(text)
    scripts = sorted(tmp_path.glob("*.py"))
    assert len(scripts) == 3
    for script in scripts:
        runpy.run_path(script)
