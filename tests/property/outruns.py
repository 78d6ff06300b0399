#!/usr/bin/env python3
"""Gives the random programs of gradients.py bounds that are too low, as compiled code may have.

Each gradient must then be what it was, or NaN.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from gradients import PLANS, close
from programs import Program

NAN = (None, "NaN")


def results(patois, source, *options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "program.slang"
        path.write_text(source)
        command = [patois, "run", str(path), "--print", "json", "-O0", *options]
        printed = subprocess.check_output(command, env=os.environ | {"PATOIS_KERNEL_CACHE": "off"})
    return json.loads(printed)["outputs"]["results"]


def verdict(patois, seed, device):
    source = Program(seed).source()
    lowered = re.sub(r"MaxIters\((\d+)\)", lambda found: f"MaxIters({1 + int(found[1]) // 100})", source)
    if lowered == source:
        return "without a bound"

    options = ["--checkpoints", PLANS[seed % len(PLANS)], "--device", device]
    expected = results(patois, source, *options)
    found = results(patois, lowered, "--replay-long-loops", *options)
    differing = [(a, b) for a, b in zip(found, expected, strict=True) if a != b]
    differing = [a for a, b in differing if a in NAN or not close(a, b, 1e-7)]
    if any(number not in NAN for number in differing):
        print(f"{lowered}\n// seed {seed}, {' '.join(options)}: {found} is not {expected}")
        return "wrong"
    return "NaN" if differing else "right"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patois", help="the executable")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=16, help="how many programs")
    parser.add_argument("--device", default="cpu")
    arguments = parser.parse_args()

    seeds = range(arguments.first, arguments.first + arguments.count)
    verdicts = Counter(verdict(arguments.patois, seed, arguments.device) for seed in seeds)
    print("// " + ", ".join(f"{count} {name}" for name, count in sorted(verdicts.items())))
    return 1 if verdicts["wrong"] or not verdicts["right"] else 0


if __name__ == "__main__":
    sys.exit(main())
