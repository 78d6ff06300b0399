#!/usr/bin/env python3
"""Holds forward mode, reverse mode under every checkpoint plan, and finite differences against one another.

A failing program is shrunk and printed.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import Program

PLANS = ["dense", "sparse", "store", "recompute"]


def close(a, b, tolerance):
    return a is not None and b is not None and math.isclose(a, b, rel_tol=tolerance, abs_tol=tolerance)


def compare(order, reverse, forward, coarse, fine):
    if not close(reverse, forward, 1e-8):
        return f"modes differ: at order {order}, reverse gives {reverse} and forward {forward}"
    # Where the two step sizes disagree, a step crossed a branch.
    if close(coarse, fine, 1e-5) and not close(forward, coarse, 1e-4):
        return f"finite differences differ: at order {order}, they give {coarse} and both modes {forward}"
    return None


def fault(patois, program, plan):
    """What is wrong, starting with its kind and a colon, or None."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "program.slang"
        path.write_text(program.source())
        command = [patois, "run", str(path), "--print", "json", "--checkpoints", plan]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        return f"status {result.returncode}: {result.stderr[-2000:]}"
    results = json.loads(result.stdout)["outputs"]["results"]
    return compare(1, *results[0:4]) or (compare(2, *results[4:8]) if program.second_order else None)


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


def check(patois, seed, plans):
    program = Program(seed)
    for plan in plans:
        if found := fault(patois, program, plan):
            return seed, plan, found
    return None


def report(patois, seed, plan, found):
    program = Program(seed)
    kind = found.split(":")[0]
    for function in program.functions:
        shrink(function.blocks[0], lambda: (fault(patois, program, plan) or "").startswith(kind))
    print(f"{program.source()}\n// seed {seed}, --checkpoints {plan}: {fault(patois, program, plan)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patois", help="the executable")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=24, help="how many programs")
    parser.add_argument("--one-plan", action="store_true", help="take the plans in turn, not all for each program")
    parser.add_argument("--jobs", type=int, default=2)
    arguments = parser.parse_args()

    def run(seed):
        return check(arguments.patois, seed, [PLANS[seed % len(PLANS)]] if arguments.one_plan else PLANS)

    with ThreadPoolExecutor(arguments.jobs) as pool:
        failures = [each for each in pool.map(run, range(arguments.first, arguments.first + arguments.count)) if each]
    for seed, plan, found in failures:
        print(f"// seed {seed}, --checkpoints {plan}: {found.strip().splitlines()[-1]}", flush=True)
    if failures:
        report(arguments.patois, *failures[0])
    print(f"// {arguments.count - len(failures)} of {arguments.count} programs pass")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
