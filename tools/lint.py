#!/usr/bin/env python3
"""Runs the formatters, linters and type checkers. clang-tidy's passes are remembered by content."""

import argparse
import functools
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GENERATED = ("grammar/src/parser.c", "grammar/src/tree_sitter/")
INCLUDE = re.compile(rb'^\s*#\s*include "([^"]+)"', re.MULTILINE)
NODE_BINDING = "grammar/bindings/node/binding.c"
# `./dev lint --web` has the commands for these.
ONLY_FOR_WEB = ("server/web/", "server/system/web/")
TIDY = "clang-tidy-19"
LAYERS = ["grammar", "analysis", "compiler", "runtime", "library", "python", "server", "tests"]


def project_files(paths: list[str]) -> list[str]:
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *paths]
    names = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split("\0")
    return sorted({name for name in names if Path(name).is_file() and not name.startswith(GENERATED)})


def run(command: list[str], files: list[str]) -> bool:
    if not files:
        return True
    if not shutil.which(command[0]):
        print(f"lint: skipped {command[0]}, which is not installed; ./dev installs it with micromamba")
        return os.environ.get("CI") != "true"
    return subprocess.run([*command, *files]).returncode == 0


@functools.cache
def contents(path: Path) -> tuple[bytes, list[Path]]:
    """A file's digest, and the project's files that it includes."""
    text = path.read_bytes()
    included = [folder / name.decode() for name in INCLUDE.findall(text) for folder in (ROOT, path.parent)]
    return hashlib.sha256(text).digest(), [header.resolve() for header in included if header.is_file()]


def fingerprint(source: Path, setup: str) -> str:
    reached = [source, ROOT / ".clang-tidy"]
    for path in reached:
        reached += [header for header in dict.fromkeys(contents(path)[1]) if header not in reached]
    return hashlib.sha256(setup.encode() + b"".join(contents(path)[0] for path in reached)).hexdigest()


def includes_point_one_way(files: list[str]) -> bool:
    wrong = [
        f"{name} includes {header.decode()}, from a layer above its own"
        for name in files
        if (layer := name.split("/")[0]) in LAYERS
        for header in INCLUDE.findall(Path(name).read_bytes())
        if header.decode().split("/")[0] in LAYERS[LAYERS.index(layer) + 1 :]
    ]
    for line in wrong:
        print(f"lint: {line}")
    return not wrong


def tidy_node_binding() -> bool:
    """npm builds it, so CMake has no command for it."""
    node = subprocess.run(["node", "-p", "process.execPath"], check=True, capture_output=True, text=True).stdout
    flags = ["-Igrammar/bindings/c", "-isystem", str(Path(node).parents[1] / "include/node")]
    return subprocess.run([TIDY, "--quiet", NODE_BINDING, "--", *flags]).returncode == 0


def tidy(files: list[str], build: Path) -> bool:
    entries = json.loads((build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in entries}
    version = subprocess.run([TIDY, "--version"], check=True, capture_output=True, text=True).stdout.splitlines()[0]
    passes = Path(os.environ.get("PATOIS_CACHE", ROOT / ".cache")) / "tidy"
    passes.mkdir(parents=True, exist_ok=True)

    def check(name: str) -> bool:
        source = ROOT / name
        if name == NODE_BINDING:
            return not shutil.which("node") or tidy_node_binding()
        if source not in commands and name.startswith(ONLY_FOR_WEB):
            return True
        if source not in commands:
            print(f"lint: no target builds {name}")
            return False
        mark = passes / fingerprint(source, version + commands[source].replace(str(ROOT), ""))
        if mark.exists():
            return True
        done = subprocess.run([TIDY, "--quiet", "-p", str(build), name], capture_output=True, text=True)
        if done.returncode == 0:
            mark.touch()
        else:
            print(done.stdout or done.stderr, flush=True)
        return done.returncode == 0

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(check, files)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", help="files or folders; everything when none is given")
    parser.add_argument("--build", type=Path, required=True, help="a configured build folder")
    parser.add_argument("--fix", action="store_true", help="format the files, and apply ruff's safe fixes")
    options = parser.parse_args()
    os.chdir(ROOT)
    files = project_files(options.paths)
    native = [name for name in files if name.endswith((".c", ".cpp", ".h"))]
    python = [name for name in files if name.endswith((".py", ".pyi"))]
    scripts = [name for name in files if name.endswith((".ts", ".js", ".mjs"))]
    # The grammar is laid out as a grammar, which a formatter would undo.
    formatted = [name for name in scripts if name != "grammar/grammar.js"]
    projects = [str(Path(name).parent) for name in project_files(["*/tsconfig.json"])]
    typed = [folder for folder in projects if any(name.startswith(f"{folder}/") for name in scripts)]
    os.environ["PATH"] = f"{ROOT / 'node_modules/.bin'}{os.pathsep}{os.environ['PATH']}"
    results = {
        "prettier": run(["prettier", "--log-level=warn", "--write" if options.fix else "--check"], formatted),
        "eslint": run(["eslint", "--max-warnings=0"], scripts),
        "tsc": all([run(["tsc", "--project"], [folder]) for folder in typed]),
        "clang-format": run(["clang-format-19", *(["-i"] if options.fix else ["--dry-run", "-Werror"])], native),
        "ruff format": run(["ruff", "format", "-q", "--no-cache", *([] if options.fix else ["--diff"])], python),
        "ruff check": run(["ruff", "check", "-q", "--no-cache", *(["--fix"] if options.fix else [])], python),
        "mypy": run(["mypy", "--strict", "--cache-dir=.cache/mypy"], [p for p in python if not p.startswith("tests/")]),
        "includes": includes_point_one_way(native),
        "clang-tidy": tidy([name for name in native if not name.endswith(".h")], options.build),
    }
    failed = [name for name, passed in results.items() if not passed]
    print(
        f"lint: {', '.join(failed)} found problems"
        if failed
        else f"lint: {len(native + python + scripts)} files are clean"
    )
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
