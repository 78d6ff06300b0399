#!/usr/bin/env python3
"""Times the gradient kernels in kernels/ under patois, beside the code that slangc generates for them.

    kernels.py --device cpu|cuda --write-peer DIR       needs slangc on PATH; DIR can then move to another machine
    kernels.py --device cpu --write-peer DIR --ispc TARGET     the peer is ispc/ instead; needs ispc on PATH
    kernels.py --device cpu|cuda|vulkan [--patois EXE] [--peer DIR] [--at-least RATIO]

All take --kernels DIR, such as shapes/ or training/: other kernels with one `outputBuffer` and groups of 64, each with
its first 64 results. A NAME.sums.txt has what follows those after one launch of 4,096 threads.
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
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import arrays

# From the threads, the launches and the number of results, to the median milliseconds and those results.
Launcher = Callable[[int, int, int], tuple[float, list[float]]]

HERE = Path(__file__).resolve().parent
GROUP_SIZE = 64
THREADS = {"cpu": 1 << 16, "cuda": 1 << 22, "vulkan": 1 << 22}
SUMMED_THREADS = 4096
REPEATS = 9
os.environ["PATOIS_KERNEL_CACHE"] = "off"
TARGET = {"cpu": "cpp", "cuda": "cuda"}
SUFFIX = {"cpu": "cpp", "cuda": "cu"}
COMPILER = {
    "cpu": "clang++-19 -std=c++17 -O3 -march=native -fno-math-errno -fno-strict-aliasing -w -pthread",
    "cuda": "nvcc -std=c++17 -O3 -arch=native -w",
}
FAST_MATH = {"cpu": "-ffast-math", "cuda": "--use_fast_math"}


def output_of(command: list[str | Path]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def host_of(device: str) -> str:
    return (HERE / f"peer_host.{SUFFIX[device]}.txt").read_text()


def write_peer(kernel: Path, device: str, folder: Path) -> None:
    options = ["-target", TARGET[device], "-entry", "computeMain", "-O3", "-DUNROLL", "-line-directive-mode", "none"]
    try:
        code = output_of(["slangc", kernel, *options])
    except subprocess.CalledProcessError:
        print(f"{kernel.stem}: the peer cannot compile it for {device}")
        return
    if prelude := re.match(r'#include "(.*)/[^/]*prelude.h"', code):
        shutil.copytree(prelude[1], folder / "prelude", dirs_exist_ok=True)
        code = code.replace(prelude[1], "prelude", 1)
    code = code.replace('extern "C" __constant__', "__constant__")  # nvcc needs a definition
    (folder / f"{kernel.stem}.{SUFFIX[device]}").write_text(code + host_of(device))


def write_ispc(kernel: Path, target: str, folder: Path) -> None:
    source = HERE / "ispc" / f"{kernel.stem}.ispc"
    if source.exists():
        output_of(["ispc", "-O3", "--pic", "--woff", f"--target={target}", source, "-o", folder / f"{kernel.stem}.o"])
        (folder / f"{kernel.stem}.cpp").write_text((HERE / "ispc" / "entry.cpp.txt").read_text() + host_of("cpu"))


def launch_peer(program: Path, threads: int, repeats: int, count: int) -> tuple[float, list[float]]:
    milliseconds, *values = map(float, output_of([program, str(threads), str(repeats), str(count)]).split())
    return milliseconds, values


def build_peer(options: argparse.Namespace, scratch: Path, kernel: Path) -> Launcher | None:
    source = options.peer and options.peer / f"{kernel.stem}.{SUFFIX[options.device]}"
    if not source or not source.exists():
        return None
    command = [*COMPILER[options.device].split(), source, *options.peer.glob(f"{kernel.stem}.o")]
    output_of([*command, *([FAST_MATH[options.device]] if options.fast else []), "-o", scratch / kernel.stem])
    return partial(launch_peer, scratch / kernel.stem)


def patois_launcher(options: argparse.Namespace, scratch: Path, kernel: Path, *more: str) -> Launcher:
    saved = scratch / "output.npy"
    command = [options.patois, "run", kernel, "--device", options.device, "--lanes", options.lanes, *more]
    command += ["-fp-mode", "fast" if options.fast else "default", "--print", "json", "--save", f"outputBuffer={saved}"]

    def launch(threads: int, repeats: int, count: int) -> tuple[float, list[float]]:
        size = ["--groups", f"{threads // GROUP_SIZE},1,1", "--bind", f"outputBuffer=zeros:{threads}"]
        report = json.loads(output_of([*command, *size, "--repeat", str(repeats)]))
        return report["kernelMs"], list(arrays.read(saved)[:count])

    return launch


def require_close(kernel: Path, values: list[float], expected: list[float], margin: float) -> None:
    for index, (got, wanted) in enumerate(zip(values, expected, strict=True)):
        if not math.isclose(got, wanted, rel_tol=2e-3, abs_tol=margin):
            sys.exit(f"{kernel.stem}: result {index} is {got}, not {wanted}")


def checked_time(kernel: Path, threads: int, launch: Launcher) -> float:
    if (file := kernel.with_suffix(".sums.txt")).exists():
        sums = [float(word) for word in file.read_text().split()]
        _, values = launch(SUMMED_THREADS, 1, GROUP_SIZE + len(sums))
        require_close(kernel, values[GROUP_SIZE:], sums, 1e-5 * max(map(abs, sums)))

    milliseconds, values = launch(threads, REPEATS, GROUP_SIZE)
    expected = kernel.with_suffix(".slang.expected.txt").read_text().splitlines()[1:]
    require_close(kernel, values, [float(line) for line in expected[:GROUP_SIZE]], 1e-4)
    return milliseconds


def measure(options: argparse.Namespace, scratch: Path, kernel: Path, peer: Launcher | None) -> dict[str, float]:
    ours = partial(patois_launcher, options, scratch, kernel)
    launchers = {"patois_ms": options.patois and ours(), "by_hand_ms": options.by_hand and ours("-DBY_HAND")}
    launchers["peer_ms"] = peer
    rounds = [
        {name: checked_time(kernel, options.threads, launch) for name, launch in launchers.items() if launch}
        for _ in range(options.rounds)
    ]
    row = {name: min(each[name] for each in rounds) for name in rounds[0]}

    if options.primal:
        row["over_primal"] = row["patois_ms"] / ours("-DPRIMAL")(options.threads, REPEATS, 0)[0]
    if options.patois and peer:
        row["peer_over_patois"] = row["peer_ms"] / row["patois_ms"]
    return row


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help="only these kernels")
    parser.add_argument("--kernels", type=Path, default=HERE / "kernels")
    parser.add_argument("--write-peer", type=Path)
    parser.add_argument("--ispc", metavar="TARGET", help="such as avx2-i32x16 or avx512skx-i32x16")
    parser.add_argument("--device", choices=THREADS, default="cpu")
    parser.add_argument("--patois")
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--fast", action="store_true", help="-fp-mode fast, and the fast math of the peer's compiler")
    parser.add_argument("--primal", action="store_true", help="also each gradient's time over its primal's")
    parser.add_argument("--by-hand", action="store_true", help="also with -DBY_HAND")
    parser.add_argument("--rounds", type=int, default=1, help="take turns that often, and keep each one's best")
    parser.add_argument("--threads", type=int, help="of a launch; short ones suffer less on a busy machine")
    parser.add_argument("--lanes", default="0", help="the most threads in one SIMD vector")
    parser.add_argument("--at-least", type=float, default=0, help="the geometric mean of peer over patois for status 0")
    options = parser.parse_args()
    if not (options.patois or options.peer or options.write_peer):
        parser.error("give --patois, --peer or both")
    if options.device not in TARGET and (options.peer or options.write_peer):
        parser.error("there is a peer only for cpu and cuda")
    options.threads = options.threads or THREADS[options.device]
    return options


def main() -> int:
    options = parse_options()
    kernels = sorted(k for k in options.kernels.glob("*.slang") if k.with_suffix(".slang.expected.txt").exists())
    kernels = [kernel for kernel in kernels if not options.names or kernel.stem in options.names]
    if options.write_peer:
        options.write_peer.mkdir(parents=True, exist_ok=True)
        for kernel in kernels:
            (write_ispc if options.ispc else write_peer)(kernel, options.ispc or options.device, options.write_peer)
        return 0

    ratios = []
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        peers = list(pool.map(partial(build_peer, options, Path(scratch)), kernels))
        for kernel, peer in zip(kernels, peers, strict=True):
            row = measure(options, Path(scratch), kernel, peer)
            if "peer_over_patois" in row:
                ratios.append(row["peer_over_patois"])
            print(kernel.stem, " ".join(f"{name} {value:.3f}" for name, value in row.items()), flush=True)

    mean = statistics.geometric_mean(ratios) if ratios else 0
    if ratios:
        print(f"{options.device}: peer over patois, geometric mean {mean:.2f}, least {min(ratios):.2f}")
    return 0 if mean >= options.at_least else 1


if __name__ == "__main__":
    sys.exit(main())
