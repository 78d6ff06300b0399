"""Plants faults in right custom derivatives. `gradcheck` must catch 99% of them, and pass every original."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

# A term, and its slopes along `a` and `b`.
TERMS = [
    ("a * b", "b", "a"),
    ("a * a * b", "2 * a * b", "a * a"),
    ("sin(a) * b", "cos(a) * b", "sin(a)"),
    ("cos(a - 2 * b)", "-sin(a - 2 * b)", "2 * sin(a - 2 * b)"),
    ("a / (1 + b * b)", "1 / (1 + b * b)", "-2 * a * b / ((1 + b * b) * (1 + b * b))"),
    ("log(1 + a * a) * b", "2 * a * b / (1 + a * a)", "log(1 + a * a)"),
    ("sqrt(1 + a * a + 2 * b * b)", "a / sqrt(1 + a * a + 2 * b * b)", "2 * b / sqrt(1 + a * a + 2 * b * b)"),
    ("atan(a) * b * b", "b * b / (1 + a * a)", "2 * b * atan(a)"),
]
# Most are true at few random points, or at none.
CONDITIONS = [
    "a > b",
    "a < 0",
    "a > {far}",
    "b < -{far}",
    "a * b > {far}",
    "a > {near} && a < {near} + 0.01",
    "abs(a - b) < 0.001",
    "a * a + b * b < 0.0001",
    "a > {near} && b < -{near}",
    "n == {whole}",
    "n > {whole} && a < 0",
]
FAULTS = ["sign", "factor", "swapped", "missing", "seed", "branch"]
# The function that is checked, around `ruled`.
CALLERS = [
    "ruled(x, y, n)",
    "2 * ruled(y, x, n) + x",
    "ruled(x + y, x - y, n) * y",
    "ruled(0.5 * x, -y, n) - ruled(x, y, n)",
]
FUNCTIONS_IN_FILE = 50


@dataclass(frozen=True)
class Side:
    """One side of the function's branch: its value, and the terms of its two slopes."""

    value: str
    slopes: tuple[tuple[str, ...], tuple[str, ...]]


def side_of(dice: random.Random) -> Side:
    terms = [(dice.choice([-2, -1, 0.5, 1, 3]), *term) for term in dice.sample(TERMS, dice.randint(2, 3))]
    by_a, by_b = (tuple(f"{term[0]} * ({term[column]})" for term in terms) for column in (2, 3))
    return Side(" + ".join(f"{factor} * ({value})" for factor, value, _, _ in terms), (by_a, by_b))


def spoiled(side: Side, fault: str, dice: random.Random) -> Side:
    which = dice.randrange(2)
    terms = list(side.slopes[which])
    at = dice.randrange(len(terms))
    factor = dice.choice([0.5, 0.9, 1.01, 2])
    wrong = {"sign": f"-({terms[at]})", "swapped": side.slopes[1 - which][at], "missing": "0"}
    terms[at] = wrong.get(fault, f"{factor} * {terms[at]}")
    return replace(side, slopes=(tuple(terms), side.slopes[1]) if which == 0 else (side.slopes[0], tuple(terms)))


def program(seed: int, fault: str | None) -> str:
    dice = random.Random(seed)
    numbers = {"far": dice.choice([5, 40, 300]), "near": round(dice.uniform(1, 6), 2), "whole": dice.randint(5, 60)}
    condition = dice.choice(CONDITIONS).format(**numbers)
    rare, usual = side_of(dice), side_of(dice)
    is_forward, caller = dice.random() < 0.4, dice.choice(CALLERS)
    value = f"{condition} ? {rare.value} : {usual.value}"

    seeded = "{}"
    if fault == "seed":
        seeded = dice.choice(["1.0", "abs({})", "max({}, 0.0)", "sign({})", "clamp({}, -1.0, 1.0)"])
    elif fault == "branch":
        rare = dice.choice([usual, spoiled(rare, dice.choice(FAULTS[:4]), dice)])
    elif fault:
        usual = spoiled(usual, fault, dice)
    by_a, by_b = (f"({condition} ? {' + '.join(rare.slopes[i])} : {' + '.join(usual.slopes[i])})" for i in (0, 1))

    start = "let a = pa.p; let b = pb.p;"
    if is_forward:
        tangent = f"{by_a} * {seeded.format('pa.d')} + {by_b} * pb.d"
        rule = f"Pair rule(Pair pa, Pair pb, int n) {{ {start} return diffPair(ruled(a, b, n), {tangent}); }}"
    else:
        gradients = f"pa = diffPair(a, {by_a} * {seeded.format('d')}); pb = diffPair(b, {by_b} * d);"
        rule = f"void rule(inout Pair pa, inout Pair pb, int n, float d) {{ {start} {gradients} }}"
    mark = "[ForwardDerivative(rule)]" if is_forward else "[BackwardDerivative(rule)]"
    return f"""namespace p{seed} {{
[Differentiable] {mark} float ruled(float a, float b, int n) {{ return {value}; }}
{rule}
[Differentiable] float outer(float x, float y, int n) {{ return {caller}; }}
}}
"""


def statuses(patois: str, programs: dict[int, str]) -> list[str]:
    found = []
    seeds = list(programs)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.slang")
        for start in range(0, len(seeds), FUNCTIONS_IN_FILE):
            some = seeds[start : start + FUNCTIONS_IN_FILE]
            path.write_text("typealias Pair = DifferentialPair<float>;\n" + "".join(programs[seed] for seed in some))
            names = [f"--function=p{seed}::outer" for seed in some]
            done = subprocess.run(
                [patois, "gradcheck", path, "--format", "json", *names], capture_output=True, text=True
            )
            if not done.stdout:
                sys.exit(done.stderr)
            found += [each["status"] for each in json.loads(done.stdout)["functions"]]
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patois")
    parser.add_argument("--count", type=int, default=24)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options = parser.parse_args()

    seeds = range(options.first, options.first + options.count)
    tally: Counter[str] = Counter()
    for is_planted, wanted in [(False, "passed"), (True, "failed")]:
        programs = {seed: program(seed, FAULTS[seed % len(FAULTS)] if is_planted else None) for seed in seeds}
        for text, status in zip(programs.values(), statuses(options.patois, programs), strict=True):
            tally[wanted] += status == wanted
            if status != wanted:
                print(f"{text}{status}, and should have {wanted}\n")
    print(f"of {len(seeds)}, {tally['passed']} originals pass and {tally['failed']} faults are caught")
    return 0 if tally["passed"] == len(seeds) and tally["failed"] >= 0.99 * len(seeds) else 1


if __name__ == "__main__":
    sys.exit(main())
