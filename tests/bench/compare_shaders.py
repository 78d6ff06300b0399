#!/usr/bin/env python3
"""Runs the entry points of real shaders with the code of patois and of slangc, on the same `--fill`, and compares all
that they write.

Each line of LIST is a JSON object with a `file`, its `args`, and the `repository` (owner/name) whose folder below ROOT
is named owner+name. A kernel, a vertex shader and a fragment shader each run alone; the other stages run as their
file's pipeline. An entry point counts only if what it writes varies, and a kernel only if it changes its inputs.
"""

import argparse
import json
import math
import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

Outputs = dict[str, list[float]]
SEEDS = 6
RASTER = ["vertex", "hull", "domain", "geometry", "amplification", "mesh", "fragment"]
ALONE = {"compute", "vertex", "fragment"}


@dataclass
class Run:
    folder: Path
    source: list[str]
    # Names and stages.
    entries: list[tuple[str, str]]
    # Those that the verdict is about.
    counted: list[str]

    def command(self, seed: int) -> list[str]:
        stages = {stage for _, stage in self.entries}
        chosen = [word for name, stage in self.entries for word in ("-entry", name, "-stage", stage)]
        launch = ["run", "--device", "vulkan"] if "compute" in stages else ["draw", "--size", "16x16"]
        vertices = ["--vertices", "96"] if stages & {"vertex", "hull", "geometry"} else []
        return [*launch, *self.source, *chosen, *vertices, "--fill", str(seed), "--print", "json"]


class FailedError(Exception):
    pass


def call(patois: Path, folder: Path, arguments: list[str]) -> str:
    # One thread, so that a race in the shader ends the same way each time.
    environment = os.environ | {"LP_NUM_THREADS": "1"}
    try:
        done = subprocess.run(
            [patois, *arguments], cwd=folder, env=environment, capture_output=True, text=True, timeout=180, check=False
        )
    except subprocess.TimeoutExpired as late:
        raise FailedError("it did not end") from late
    if done.returncode:
        lines = done.stderr.splitlines() or [""]
        raise FailedError(next((line for line in lines if "error" in line), lines[0])[-200:])
    return done.stdout


def runs_of(patois: Path, folder: Path, source: list[str]) -> Iterator[Run]:
    with tempfile.TemporaryDirectory() as scratch:
        call(patois, folder, ["compile", *source, "-o", f"{scratch}/a.spv", "-reflection-json", f"{scratch}/a.json"])
        listed = json.loads(Path(scratch, "a.json").read_text())["entryPoints"]
    entries = [(each["name"], each["stage"]) for each in listed]
    for name, stage in entries:
        if stage in ALONE:
            yield Run(folder, source, [(name, stage)], [name])

    first = {stage: name for name, stage in reversed(entries)}
    raster = [(first[stage], stage) for stage in RASTER if stage in first]
    raster = [entry for entry in raster if entry[1] != "vertex" or "mesh" not in first]
    rays = [entry for entry in entries if entry[1] not in {*RASTER, "compute"}]
    rays = [(name, stage) for name, stage in rays if stage != "raygeneration" or name == first[stage]]
    for pipeline in raster, rays:
        if counted := [name for name, stage in pipeline if stage not in ALONE]:
            yield Run(folder, source, pipeline, counted)


def is_address(columns: tuple[str, str], high_words: list[float]) -> bool:
    """A pointer in a struct prints as two words. Lavapipe's addresses are the process's own."""
    is_pair = columns[0].endswith("[0]") and columns[1].endswith("[1]")
    return is_pair and all(word.is_integer() and 0x5000 <= word <= 0x7FFF for word in high_words)


def outputs_of(patois: Path, run: Run, seed: int, *more: str) -> Outputs:
    printed = json.loads(call(patois, run.folder, [*run.command(seed), *more]))
    outputs = {}
    for name, described in printed["types"].items():
        # An address differs from one run to the next.
        if described["element"].endswith("*"):
            continue
        values = outputs[name] = [float(value) for value in printed["outputs"][name]]
        columns = described["columns"]
        for low, names in enumerate(pairwise(columns)):
            if is_address(names, values[low + 1 :: len(columns)]):
                for at in range(low, len(values), len(columns)):
                    values[at : at + 2] = 0, 0
    return outputs


def is_close(ours: float, theirs: float) -> bool:
    return math.isclose(ours, theirs, rel_tol=1e-3, abs_tol=1e-4) or (math.isnan(ours) and math.isnan(theirs))


def varies(patois: Path, run: Run, seed: int, outputs: Outputs) -> bool:
    if run.entries[0][1] == "compute":
        before = outputs_of(patois, run, seed, "--groups", "0,1,1")
        changed = (
            now
            for name, values in outputs.items()
            for now, was in zip(values, before[name], strict=True)
            if now != was and math.isfinite(now)
        )
        return len(set(changed)) > 1

    def pixels(values: list[float]) -> set[tuple[float, ...]]:
        width = len(values) // 256
        found = (tuple(values[at : at + width]) for at in range(0, len(values), width))
        return {pixel for pixel in found if all(map(math.isfinite, pixel))}

    return any(len(pixels(values)) > 1 for name, values in outputs.items() if name.startswith(("target", "payloads")))


def judge(patois: Path, run: Run) -> tuple[str, str]:
    """Gives a verdict, and what there is to say of it."""
    try:
        seeds = ((seed, outputs_of(patois, run, seed)) for seed in range(1, SEEDS + 1))
        seed, ours = next((each for each in seeds if varies(patois, run, *each)), (0, {}))
    except FailedError as failure:
        return "not run", str(failure)
    if not seed:
        return "constant", ""

    try:
        theirs = outputs_of(patois, run, seed, "--compiler", "slangc")
    except FailedError as failure:
        return "not run by slangc", str(failure)
    for name, values in ours.items():
        pairs = enumerate(zip(values, theirs[name], strict=True))
        if apart := [(index, *pair) for index, pair in pairs if not is_close(*pair)]:
            return "differs", f"seed {seed}: {len(apart)} of {len(values)} in {name}, first {apart[0]}"
    return "same", ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patois", type=Path, required=True)
    parser.add_argument("--list", type=Path, required=True)
    parser.add_argument("--root", type=Path, default=Path())
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    patois = options.patois.resolve()

    def judge_file(line: str) -> list[str]:
        case = json.loads(line)
        folder = options.root / case["repository"].replace("/", "+")
        try:
            runs = list(runs_of(patois, folder, [case["file"], *case["args"]]))
        except FailedError as failure:
            print(f"not compiled\t{case['repository']}\t{case['file']}\t\t{failure}", flush=True)
            return []

        verdicts = []
        for run in runs:
            verdict, detail = judge(patois, run)
            verdicts += [verdict] * len(run.counted)
            print(f"{verdict}\t{case['repository']}\t{case['file']}\t{' '.join(run.counted)}\t{detail}", flush=True)
        return verdicts

    with ThreadPoolExecutor(options.jobs) as pool:
        counts = Counter(
            each for found in pool.map(judge_file, options.list.read_text().splitlines()) for each in found
        )
    print("entry points:", ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))


if __name__ == "__main__":
    main()
