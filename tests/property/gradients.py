#!/usr/bin/env python3
"""Holds forward mode, reverse mode under every checkpoint plan, and finite differences against one another.

Each program runs on the device and on the interpreter, which is its oracle and sanitizes it. One that fails is shrunk and printed.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import Program

PLANS = ["dense", "sparse", "store", "recompute"]


def close(a, b, tolerance):
    return math.isfinite(a) and math.isclose(a, b, rel_tol=tolerance, abs_tol=tolerance)


def compare(order, reverse, forward, *beside):
    if not close(reverse, forward, 1e-7):
        return f"modes differ: at order {order}, reverse gives {reverse} and forward {forward}"
    coarse, fine = (beside[0] - beside[1]) / 2e-6, (beside[2] - beside[3]) / 2e-7
    # Where the two step sizes disagree, a step crossed a branch.
    if close(coarse, fine, 1e-5) and not close(forward, coarse, 1e-4):
        return f"finite differences differ: at order {order}, they give {coarse} and both modes {forward}"
    return None


def fault(patois, program, options, device):
    """What is wrong, starting with its kind and a colon, or None."""
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "program.slang"
        path.write_text(program.source())
        for width in [["--device", device]] * bool(device) + [["--sanitize"]]:
            command = [patois, "run", str(path), "--print", "json", "--strict", *options, *width]
            environment = os.environ | {"PATOIS_KERNEL_CACHE": "off"}
            result = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
            # A GPU's threads have less room than the longest loops take when nothing is replayed.
            if "E92002" in result.stderr and "--device" in width and device != "cpu":
                continue
            if result.returncode != 0:
                errors = [line.partition("error")[2] for line in result.stderr.splitlines() if "error" in line]
                return f"status {result.returncode}{errors[0] if errors else ': ' + result.stderr}"
            runs.append(list(map(float, json.loads(result.stdout)["outputs"]["results"])))
    wide, plain = runs[0], runs[-1]
    for index, (a, b) in enumerate(zip(wide, plain, strict=True)):
        if not close(a, b, 1e-7):
            return f"devices differ: result {index} is {a} on the device, and {b} on the interpreter"
    for start in range(0, len(wide), 6 if program.second_order else 12):
        if found := compare(1 + start % 12 // 6, *wide[start : start + 6]):
            return f"{found}, in thread {start // 12}"
    return None


def shrink(block, still_fails):
    index = 0
    while index < len(block):
        statement = block.pop(index)
        if still_fails():
            continue
        block.insert(index, statement)
        for inner in statement.blocks:
            shrink(inner, still_fails)
        index += 1


def report(patois, seed, options, device, found):
    program = Program(seed)
    kind = found.split(":")[0]
    for function in program.functions:
        shrink(function.blocks[0], lambda: (fault(patois, program, options, device) or "").startswith(kind))
    print(f"{program.source()}\n// seed {seed}, {' '.join(options)}: {fault(patois, program, options, device)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patois", help="the executable")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=24, help="how many programs")
    parser.add_argument("--one-plan", action="store_true", help="take the plans in turn, not all for each program")
    parser.add_argument("--optimize-every", type=int, default=1, metavar="N", help="give all but every Nth -O0")
    parser.add_argument("--wide-every", type=int, default=1, metavar="N", help="run only every Nth on the device too")
    parser.add_argument("--device", default="cpu", help="what is held against the interpreter")
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()

    def check(seed):
        program = Program(seed)
        device = arguments.device if seed % arguments.wide_every == 0 else None
        for plan in [PLANS[seed % len(PLANS)]] if arguments.one_plan else PLANS:
            options = ["--checkpoints", plan, "-O0" if seed % arguments.optimize_every else "-O1"]
            if found := fault(arguments.patois, program, options, device):
                print(f"// seed {seed}, {' '.join(options)}: {found.strip()}", flush=True)
                return seed, options, device, found
        return None

    with ThreadPoolExecutor(arguments.jobs) as pool:
        seeds = range(arguments.first, arguments.first + arguments.count)
        failures = [each for each in pool.map(check, seeds) if each]
    print(f"// {arguments.count - len(failures)} of {arguments.count} programs pass", flush=True)
    if failures:
        report(arguments.patois, *failures[0])
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
