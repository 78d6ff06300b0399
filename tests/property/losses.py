"""No derivative is lost in silence: each generated program has its true slope, or `check` names a place in it."""

import argparse
import bisect
import itertools
import json
import math
import os
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from carriers import BINDINGS, RESOURCES, Program

LOSSES = {"lost-gradient", "E41022", "E41031"}
PROGRAMS_IN_FILE = 100
POINT, STEP = 0.4, 0.02


class Patois:
    def __init__(self, executable: str, folder: Path) -> None:
        self.executable = executable
        self.folder = folder
        header = "{'descr': '<f4', 'fortran_order': False, 'shape': (1, 64), }".ljust(117) + "\n"
        ramp = struct.pack("<64f", *(index / 64 for index in range(64)))
        (folder / "ramp.npy").write_bytes(b"\x93NUMPY\x01\x00\x76\x00" + header.encode() + ramp)

    def answer(self, command: str, source: str, *options: str) -> dict:
        (self.folder / "a.slang").write_text(source)
        words = [self.executable, command, "a.slang", *options]
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        if not done.stdout:
            sys.exit(f"{source}\n{done.stderr}")
        return json.loads(done.stdout)

    def diagnostics(self, programs: list[Program]) -> list[list[dict]]:
        ends = list(itertools.accumulate(text.count("\n") for text in [RESOURCES, *(each.text for each in programs)]))
        source = RESOURCES + "".join(each.text for each in programs)
        found: list[list[dict]] = [[] for _ in programs]
        for diagnostic in self.answer("check", source, "--format", "json")["diagnostics"]:
            found[bisect.bisect_left(ends, diagnostic["line"]) - 1].append(diagnostic)
        return found

    def slopes(self, programs: list[Program]) -> list[list[float]]:
        """For each: by reverse mode, by forward mode and by differences."""
        source = RESOURCES + "".join(each.text for each in programs) + "RWStructuredBuffer<float> results;\n"
        source += f'[shader("compute")] [numthreads(1, 1, 1)] void computeMain() {{ let x = {POINT} + zero;\n'
        for index, name in enumerate(each.name for each in programs):
            source += f"""{{ var p = diffPair(x); bwd_diff({name})(p, 1.0); results[{3 * index}] = p.d;
                results[{3 * index + 1}] = fwd_diff({name})(diffPair(x, 1.0)).d;
                results[{3 * index + 2}] = ({name}(x + {STEP}) - {name}(x - {STEP})) / {2 * STEP}; }}\n"""
        bindings = [f"--bind={each}" for each in [*BINDINGS, f"results=zeros:{3 * len(programs)}"]]
        results = self.answer("run", source + "}\n", "--print", "json", "-O0", *bindings)["outputs"]["results"]
        return [list(map(float, results[index : index + 3])) for index in range(0, len(results), 3)]


def judge(patois: Patois, programs: list[Program], tally: Counter[str]) -> None:
    runnable = []
    for program, found in zip(programs, patois.diagnostics(programs), strict=True):
        errors = [each for each in found if each["severity"] == "error"]
        if any(each["code"] not in LOSSES for each in errors):
            print(f"{program.text}does not check: {errors[0]['message']}\n")
            tally["invalid"] += 1
        elif errors:
            tally["refused"] += 1
        else:
            runnable.append((program, any(each["code"] in LOSSES for each in found)))

    for (program, is_reported), slopes in zip(runnable, patois.slopes([each for each, _ in runnable]), strict=True):
        is_right = all(math.isclose(slope, slopes[2], rel_tol=0.02) for slope in slopes)
        verdict = {
            (True, False): "right",
            (False, True): "warned",
            (False, False): "silent",
            (True, True): "false alarm",
        }
        tally[verdict[is_right, is_reported]] += 1
        if is_right == is_reported:
            print(f"{program.text}{verdict[is_right, is_reported]}: reverse, forward and differences are {slopes}\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patois")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options = parser.parse_args()
    os.environ["PATOIS_KERNEL_CACHE"] = "off"

    tally: Counter[str] = Counter()
    seeds = range(options.first, options.first + options.count)
    with tempfile.TemporaryDirectory() as folder:
        patois = Patois(os.path.abspath(options.patois), Path(folder))
        for start in range(0, len(seeds), PROGRAMS_IN_FILE):
            judge(patois, [Program(seed) for seed in seeds[start : start + PROGRAMS_IN_FILE]], tally)
    print(", ".join(f"{count} {verdict}" for verdict, count in tally.most_common()))
    return 0 if set(tally) == {"right", "warned", "refused"} else 1


if __name__ == "__main__":
    sys.exit(main())
