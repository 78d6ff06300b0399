#!/usr/bin/env python3
"""CPU time and peak memory of each kind of input that has a limit, at a large usual size and at ten times that."""

import argparse
import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

KERNEL = """
//TEST_INPUT:ubuffer(data=[1], stride=4):out,name=result
RWStructuredBuffer<int> result;
[numthreads(1, 1, 1)] void computeMain() { int n = result[0]; %s result[0] = n; }
"""
TAPED = """[Differentiable] float f(float x) { [MaxIters(%d)] for (int i = 0; i < %d * result[0]; i++) x = sin(x); return x; }
"""


def lines(line: str, count: int) -> str:
    return "".join(line.format(i=i, j=i + 1) + "\n" for i in range(count))


def message(count: int) -> str:
    body = json.dumps({"jsonrpc": "2.0", "method": "$/unknown", "params": [{"uri": "file:///a.slang"}] * count})
    return f"Content-Length: {len(body)}\r\n\r\n{body}"


# The command, the usual size, and the source of a size.
KINDS: dict[str, tuple[str, int, Callable[[int], str]]] = {
    "functions": ("check", 2000, lambda n: lines("int f{i}(int a) {{ return a * {i} + 1; }}", n)),
    "nesting": ("check", 90, lambda n: lines("int f{i}(int a) {{ return " + "(" * n + "a" + ")" * n + "; }}", 100)),
    "macro calls": ("check", 2000, lambda n: "#define M(a) (a + a * a)\n" + lines("static int v{i} = M(M({i}));", n)),
    "includes": ("check", 2000, lambda n: lines('#define NAME v{i}\n#include "part.h"\n#undef NAME', n)),
    "table entries": (
        "run",
        10000,
        lambda n: "static const int t[] = {" + lines("{i},", n) + "};" + KERNEL % "n = t[n];",
    ),
    "generic instances": (
        "run",
        500,
        lambda n: "int f<let N : int>(int a) { return a * a + N; }" + KERNEL % lines("n = f<{i}>(n);", n),
    ),
    "unrolled steps": ("run", 400, lambda n: KERNEL % f"[ForceUnroll] for (int i = 0; i < {n}; i++) n = n * n + i;"),
    "taped steps": (
        "run",
        1000000,
        lambda n: TAPED % (n, n) + KERNEL % "var x = diffPair(1.0); bwd_diff(f)(x, 1.0); n = int(x.d);",
    ),
    "values in a message": ("lsp", 100000, message),
}


def measure(patois: Path, command: str, source: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "part.h").write_text("static int NAME = 1;\n")
        Path(folder, "a.slang").write_text(source)
        with Path(folder, "a.slang").open() as given:
            words = ["/usr/bin/time", "-qf", "%U %S %M", str(patois), command, *["a.slang"] * (command != "lsp")]
            done = subprocess.run(words, cwd=folder, stdin=given, capture_output=True, text=True)
    # A server whose input ends without `shutdown` has status 1.
    if done.returncode != (command == "lsp"):
        raise SystemExit(done.stdout + done.stderr)
    user, system, kilobytes = done.stderr.split()[-3:]
    return f"{float(user) + float(system):.2f} s, {int(kilobytes) // 1024} MB"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patois", type=Path, required=True)
    executable = parser.parse_args().patois.resolve()
    os.environ["PATOIS_KERNEL_CACHE"] = "off"
    for kind, (verb, usual, source_of) in KINDS.items():
        small, large = (measure(executable, verb, source_of(size)) for size in (usual, 10 * usual))
        print(f"| {kind} | `{verb}` | {usual:,} | {small} | {large} |", flush=True)
