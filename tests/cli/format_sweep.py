#!/usr/bin/env python3
"""Holds `patois fmt` against clang-format, on copies of projects that have a .clang-format.

Of the files that clang-format leaves alone, as C# or as C++, it may change under 3% of the lines. In every file it may
change only white space, and formatting again must change nothing.
"""

import argparse
import difflib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def is_left_alone(path, clang_format):
    def formatted(ending):
        words = [clang_format, f"--assume-filename={path.with_suffix(ending)}"]
        return subprocess.run(words, input=path.read_bytes(), capture_output=True, check=False).stdout

    return any(formatted(ending) == path.read_bytes() for ending in (".cs", ".cpp"))


def sweep(project, copy, arguments):
    files = [path.relative_to(project) for path in project.rglob("*") if path.suffix in (".slang", ".slangh")]
    shutil.copytree(project, copy, ignore=shutil.ignore_patterns(".git"))
    subprocess.run([arguments.patois, "fmt", copy], check=True)
    is_sound = subprocess.run([arguments.patois, "fmt", "--check", copy], check=False).returncode == 0

    clean, lines, changed = 0, 0, 0
    for file in files:
        before, after = (project / file).read_bytes(), (copy / file).read_bytes()
        if b"".join(before.split()) != b"".join(after.split()):
            print(f"{file}: more than white space has changed")
            is_sound = False
        if not is_left_alone(project / file, arguments.clang_format):
            continue

        old, new = (text.decode(errors="replace").splitlines() for text in (before, after))
        blocks = [each for each in difflib.SequenceMatcher(None, old, new, False).get_opcodes() if each[0] != "equal"]
        clean, lines = clean + 1, lines + len(old)
        changed += sum(max(end - begin, 1) for _, begin, end, _, _ in blocks)
        if arguments.verbose:
            print(*difflib.unified_diff(old, new, str(file), lineterm="", n=1), sep="\n", end="\n" if blocks else "")

    print(
        f"{project.name}: {changed} of {lines} lines ({changed / max(lines, 1):.2%}), in {clean} of {len(files)} files"
    )
    return is_sound and changed <= 0.03 * lines


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patois")
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--clang-format", default="clang-format-19")
    parser.add_argument("--verbose", action="store_true", help="print the changes")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        results = [
            sweep(each.resolve(), Path(folder, str(index)), arguments) for index, each in enumerate(arguments.projects)
        ]
    return 0 if all(results) else 1


sys.exit(main())
