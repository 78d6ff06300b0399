"""Follows each page of the manual as a reader would, in a new folder that has the examples.

A block marked `file=NAME` is saved, or applied if it is a diff. In a `console` block, each `$` line must print what
follows it, where `...` stands for anything, and end with the block's `status=N`.
"""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)(.*)\n((?:.*\n)*?)```$", re.MULTILINE)


class Manual(unittest.TestCase):
    def follow(self, page):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "examples", folder / "examples")
        commands = 0
        for language, marks, text in BLOCK.findall(page.read_text()):
            marks = dict(mark.split("=") for mark in marks.split())
            if language == "diff":
                old, new = ("".join(re.findall(f"(?m)^[{sign} ](.*\n)", text)) for sign in "-+")
                source = (folder / marks["file"]).read_text()
                self.assertEqual(source.count(old), 1, old)
                (folder / marks["file"]).write_text(source.replace(old, new))
            elif "file" in marks:
                (folder / marks["file"]).write_text(text)
            elif language == "console":
                for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", text):
                    self.type_in(folder, command, shown, int(marks.get("status", 0)))
                    commands += 1
        return commands

    def type_in(self, folder, command, shown, status):
        environment = os.environ | {"PATH": f"{Path(os.environ['PATOIS']).parent}:{os.environ['PATH']}"}
        done = subprocess.run(
            f"{command} 2>&1", shell=True, cwd=folder, env=environment, stdout=subprocess.PIPE, encoding="utf-8"
        )
        pattern = ".*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n|\.\.\.", shown)))
        self.assertRegex(done.stdout, f"(?s)\\A{pattern}\\Z", command)
        self.assertEqual(done.returncode, status, command)

    def test_the_examples_print_what_is_shown(self):
        commands = 0
        for page in PAGES:
            with self.subTest(page.name):
                commands += self.follow(page)
        self.assertGreater(commands, 0)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", BLOCK.sub("", page.read_text())):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings])

    def test_every_command_and_option_is_in_the_manual(self):
        manual = "".join(page.read_text() for page in PAGES)
        script = subprocess.run([os.environ["PATOIS"], "completions", "fish"], capture_output=True, text=True).stdout
        commands = [f"patois {name}" for name in re.findall(r"use_subcommand -f -a (\S+)", script)]
        options = [f"-{name}" for name in re.findall(r"' -l (\S+)", script)]
        self.assertIn("patois check", commands)
        self.assertEqual([name for name in commands + options if name not in manual], [])
