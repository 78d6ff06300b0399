#!/usr/bin/env python3
"""Times `patois compile -target spirv` beside `slangc -O0`, in CPU time, over a list of shaders.

Each line of LIST is a JSON object with a `file`, its `args`, and the `repository` (owner/name) whose folder below ROOT
is named owner+name. Without a list, the shaders of tests/shaders are timed.
"""

import argparse
import json
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path


def seconds(command: list[str], folder: Path) -> float | None:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return None if done.returncode else after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def shaders(options: argparse.Namespace) -> list[tuple[Path, list[str]]]:
    if not options.list:
        return [(path.parent, [path.name]) for path in sorted(Path(__file__).parents[1].glob("shaders/**/*.slang"))]
    cases = map(json.loads, options.list.read_text().splitlines())
    return [(options.root / case["repository"].replace("/", "+"), [case["file"], *case["args"]]) for case in cases]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patois", type=Path, required=True)
    parser.add_argument("--peer", default="slangc")
    parser.add_argument("--list", type=Path)
    parser.add_argument("--root", type=Path, default=Path())
    parser.add_argument("--every", type=int, default=1, help="time only one shader in this many")
    options = parser.parse_args()
    pairs = []
    with tempfile.TemporaryDirectory() as scratch:
        for folder, arguments in shaders(options)[:: options.every]:
            common = [*arguments, "-target", "spirv", "-o", f"{scratch}/module.spv"]
            ours = seconds([str(options.patois.resolve()), "compile", *common], folder)
            theirs = seconds([options.peer, "-O0", *common], folder)
            if ours and theirs:
                pairs.append((ours, theirs))
                print(f"{1000 * ours:8.0f} ms {1000 * theirs:8.0f} ms  {arguments[0]}", flush=True)
    ours, theirs = (statistics.geometric_mean(times) for times in zip(*pairs, strict=True))
    least = min(peer / own for own, peer in pairs)
    print(f"{len(pairs)} shaders, geometric mean: {1000 * ours:.0f} ms and {1000 * theirs:.0f} ms, ", end="")
    print(f"{theirs / ours:.1f} times as fast; at the least {least:.1f}")


if __name__ == "__main__":
    main()
