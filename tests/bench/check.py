#!/usr/bin/env python3
"""Times `patois check`, and measures its peak memory.

check.py --patois build/release/bin/patois [--peer slangc] --root DIR -- FILE [OPTION...]
check.py --patois build/release/bin/patois --growth
"""

import argparse
import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

BLOCK = """struct Part{n} : IDifferentiable
{{
    float3 weight;
    [Differentiable] float apply(float3 x) {{ return dot(weight, x) + {n}.0; }}
}};
[Differentiable]
float step{n}(Part{n} part, float3 x)
{{
    return max(part.apply(x), 0.0) * step{previous}({{}}, x * 0.5);
}}
"""


def measure(command, folder, runs):
    """Medians. `cpu_ms` is the figure to trust on a busy machine."""
    samples = []
    for _ in range(runs):
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise SystemExit(f"{' '.join(command)} failed, so its time means nothing")
        samples.append((time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss))
    wall, cpu, kilobytes = map(statistics.median, zip(*samples, strict=True))
    return {"ms": round(wall * 1000), "cpu_ms": round(cpu * 1000), "peak_mb": round(kilobytes / 1024)}


def imported_files(patois, arguments, root):
    """slangc checks the bodies of imports too, so `check` is given every module that it reads."""
    with tempfile.TemporaryDirectory() as folder:
        rule, module = Path(folder, "rule.d"), Path(folder, "out.slang-module")
        subprocess.run([patois, "compile", *arguments, "-o", module, "-depfile", rule], cwd=root, check=True)
        read = [Path(path) for path in shlex.split(rule.read_text())[1:]]
    included = {Path(name).name for path in read for name in re.findall(r'#\s*include\s*"(.*?)"', path.read_text())}
    return [str(path) for path in read if path.name not in included and path != Path(root, arguments[0]).resolve()]


def growth(patois, runs):
    first = "struct Part0 {}\n[Differentiable] float step0(Part0 part, float3 x) { return x.x; }\n"
    with tempfile.TemporaryDirectory() as folder:
        for lines in 25_000, 50_000, 100_000, 200_000:
            with Path(folder, "large.slang").open("w") as file:
                file.write(first)
                file.writelines(BLOCK.format(n=n, previous=n // 2) for n in range(1, lines // BLOCK.count("\n")))
            print(json.dumps({"lines": lines} | measure([patois, "check", "large.slang"], folder, runs)), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("arguments", nargs="*", help="the file and its options, relative to the root")
    parser.add_argument("--patois", required=True)
    parser.add_argument("--peer", help="slangc, measured in the same run")
    parser.add_argument("--root", default=".")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--growth", action="store_true", help="generated modules of up to 200,000 lines")
    options = parser.parse_args()
    patois = os.path.abspath(shutil.which(options.patois))
    if options.growth:
        return growth(patois, options.runs)
    command = [patois, "check", *imported_files(patois, options.arguments, options.root), *options.arguments]
    report = {"patois": measure(command, options.root, options.runs)}
    if options.peer:
        peer = [os.path.abspath(shutil.which(options.peer)), "-no-codegen", "-target", "spirv", *options.arguments]
        report["peer"] = measure(peer, options.root, options.runs)
    print(json.dumps(report))


if __name__ == "__main__":
    main()
