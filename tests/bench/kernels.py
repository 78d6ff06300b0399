#!/usr/bin/env python3
"""Times the gradient kernels in kernels/ under patois, beside the code that slangc generates for them.

    kernels.py --device cpu|cuda --write-peer DIR       needs slangc on PATH; DIR can then move to another machine
    kernels.py --device cpu|cuda [--patois EXE] [--peer DIR] [--at-least RATIO]

Both take --kernels DIR, such as shapes/: other kernels with one `outputBuffer` and groups of 64, each with its first 64 results.
"""

import argparse
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
GROUP_SIZE = 64
THREADS = {"cpu": 1 << 16, "cuda": 1 << 22}
REPEATS = 9
os.environ["PATOIS_KERNEL_CACHE"] = "off"
TARGET = {"cpu": "cpp", "cuda": "cuda"}
SUFFIX = {"cpu": "cpp", "cuda": "cu"}
COMPILER = {
    "cpu": [
        "clang++-19",
        "-std=c++17",
        "-O3",
        "-march=native",
        "-fno-math-errno",
        "-fno-strict-aliasing",
        "-w",
        "-pthread",
    ],
    "cuda": ["nvcc", "-std=c++17", "-O3", "-arch=native", "-w"],
}


def output_of(command: list[str | Path]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def write_peer(kernels: list[Path], device: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for kernel in kernels:
        options = [
            "-target",
            TARGET[device],
            "-entry",
            "computeMain",
            "-O3",
            "-DUNROLL",
            "-line-directive-mode",
            "none",
        ]
        try:
            code = output_of(["slangc", kernel, *options])
        except subprocess.CalledProcessError:
            print(f"{kernel.stem}: the peer cannot compile it for {device}")
            continue
        if prelude := re.match(r'#include "(.*)/[^/]*prelude.h"', code):
            shutil.copytree(prelude[1], folder / "prelude", dirs_exist_ok=True)
            code = code.replace(prelude[1], "prelude", 1)
        code = code.replace('extern "C" __constant__', "__constant__")  # nvcc needs a definition
        host = (HERE / f"peer_host.{SUFFIX[device]}.txt").read_text()
        (folder / f"{kernel.stem}.{SUFFIX[device]}").write_text(code + host)


def require_expected(kernel: Path, values: list[str]) -> None:
    expected = kernel.with_suffix(".slang.expected.txt").read_text().splitlines()[1:]
    for index, (got, wanted) in enumerate(zip(values, expected, strict=True)):
        if not math.isclose(float(got), float(wanted), rel_tol=2e-3, abs_tol=1e-4):
            sys.exit(f"{kernel.stem}: thread {index} gave {got}, not {wanted}")


def time_peer(kernel: Path, device: str, folder: Path) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch) / kernel.stem
        output_of([*COMPILER[device], folder / f"{kernel.stem}.{SUFFIX[device]}", "-o", program])
        milliseconds, *values = output_of([program, str(THREADS[device]), str(REPEATS)]).split()
    require_expected(kernel, values)
    return float(milliseconds)


def time_patois(kernel: Path, device: str, patois: str, *options: str) -> float:
    threads = THREADS[device]
    command: list[str | Path] = [
        patois,
        "run",
        kernel,
        "--device",
        device,
        "--groups",
        f"{threads // GROUP_SIZE},1,1",
        *options,
    ]
    report = json.loads(
        output_of([*command, "--bind", f"outputBuffer=zeros:{threads}", "--repeat", str(REPEATS), "--print", "json"])
    )
    if "-DPRIMAL" not in options:
        require_expected(kernel, report["outputs"]["outputBuffer"][:GROUP_SIZE])
    return float(report["kernelMs"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kernels", type=Path, default=HERE / "kernels")
    parser.add_argument("--write-peer", type=Path)
    parser.add_argument("--device", choices=THREADS, default="cpu")
    parser.add_argument("--patois")
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--primal", action="store_true", help="also each gradient's time over its primal's")
    parser.add_argument("--lanes", default="0", help="the most threads in one SIMD vector")
    parser.add_argument("--at-least", type=float, default=0, help="the geometric mean of peer over patois for status 0")
    options = parser.parse_args()
    kernels = sorted(k for k in options.kernels.glob("*.slang") if k.with_suffix(".slang.expected.txt").exists())
    if options.write_peer:
        write_peer(kernels, options.device, options.write_peer)
        return 0
    if not (options.patois or options.peer):
        parser.error("give --patois, --peer or both")
    ratios = []
    width = ["--lanes", options.lanes]
    for kernel in kernels:
        row = {}
        if options.patois:
            row["patois_ms"] = time_patois(kernel, options.device, options.patois, *width)
            if options.primal:
                row["over_primal"] = row["patois_ms"] / time_patois(
                    kernel, options.device, options.patois, *width, "-DPRIMAL"
                )
        if options.peer and (options.peer / f"{kernel.stem}.{SUFFIX[options.device]}").exists():
            row["peer_ms"] = time_peer(kernel, options.device, options.peer)
        if "patois_ms" in row and "peer_ms" in row:
            row["peer_over_patois"] = row["peer_ms"] / row["patois_ms"]
            ratios.append(row["peer_over_patois"])
        print(kernel.stem, " ".join(f"{name} {value:.3f}" for name, value in row.items()), flush=True)
    mean = statistics.geometric_mean(ratios) if ratios else 0
    if ratios:
        print(f"{options.device}: peer over patois, geometric mean {mean:.2f}, least {min(ratios):.2f}")
    return 0 if mean >= options.at_least else 1


if __name__ == "__main__":
    sys.exit(main())
