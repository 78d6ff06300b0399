#!/usr/bin/env python3
"""Times `patois run` from source to result, in CPU time, which other programs on the machine disturb least.

compile_time.py --patois EXE             each kernel: cold, from the cache, and by slangc and the C++ compiler
compile_time.py --patois EXE --growth    a network of 1 to 20 times the code of the mlp kernel
"""

import argparse
import os
import re
import resource
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from kernels import COMPILER, HERE


def milliseconds(action: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        action()
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime))
    return statistics.median(times)


def run(patois: str, kernel: Path, cache: str) -> None:
    environment = os.environ | {"PATOIS_KERNEL_CACHE": cache}
    subprocess.run([patois, "run", kernel], check=True, stdout=subprocess.DEVNULL, env=environment)


def compile_by_peer(kernel: Path, folder: Path) -> None:
    code = folder / "kernel.cpp"
    subprocess.run(
        ["slangc", kernel, "-target", "cpp", "-entry", "computeMain", "-O3", "-DUNROLL", "-o", code], check=True
    )
    subprocess.run([*COMPILER["cpu"], "-c", code, "-o", folder / "kernel.o"], check=True)


def larger_mlp(copies: int) -> str:
    """Each copy has functions of its own, and feeds the next."""
    source = (HERE / "kernels" / "mlp.slang").read_text()
    start, end = source.index("[Differentiable]"), source.index('[shader("compute")]')
    parts = [re.sub(r"\b(dense|loss)\b", rf"\g<1>{n}", source[start:end]) for n in range(copies)]
    steps = "".join(f"x[{n % 8}] += loss{n}(x); " for n in range(copies - 1))
    loss = f"[Differentiable] float loss(float[8] x) {{ {steps}return loss{copies - 1}(x); }}\n"
    return source[:start] + "".join(parts) + loss + source[end:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--patois", required=True)
    parser.add_argument("--growth", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copy(HERE / "kernels" / "common.slang", folder)
        for copies in [1, 2, 5, 10, 20] if options.growth else []:
            (folder / "mlp.slang").write_text(larger_mlp(copies))
            time = milliseconds(partial(run, options.patois, folder / "mlp.slang", "off"))
            print(f"{copies} times: {time:.0f} ms, {time / copies:.0f} for each", flush=True)
        for expected in [] if options.growth else sorted((HERE / "kernels").glob("*.expected.txt")):
            kernel = expected.with_name(expected.name.removesuffix(".expected.txt"))
            cold, warm = (milliseconds(partial(run, options.patois, kernel, cache)) for cache in ["off", scratch])
            peer = milliseconds(partial(compile_by_peer, kernel, folder))
            print(
                f"{kernel.stem}: {cold:.0f} ms, {warm:.0f} cached, peer {peer:.0f}, ratio {cold / peer:.3f}", flush=True
            )


if __name__ == "__main__":
    main()
