#!/usr/bin/env python3
"""Times calls from Python: on one element beside one of PyTorch's operations, and on 16 million beside the kernel alone.

The kernel alone is the same function in a compute shader, as `patois run --repeat` times it on the device.
"""

import argparse
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import patois
import torch

COUNT = 1 << 24
FUNCTIONS = {
    "multiply": "x * y",
    "wave": "sin(8 * x) * exp(-y) + sqrt(x * y + 1)",
}


def source():
    text = "StructuredBuffer<float> xs, ys;\nRWStructuredBuffer<float> results;\n"
    for name, body in FUNCTIONS.items():
        text += f"[Differentiable] float {name}(float x, float y) {{ return {body}; }}\n"
        text += f"[numthreads(256, 1, 1)] void {name}Alone(uint i : SV_DispatchThreadID)"
        text += f" {{ results[i] = {name}(xs[i], ys[i]); }}\n"
    return text


def seconds(device, repeats, *works):
    """For each, the median over rounds that take turns."""
    rounds = [[] for _ in works]
    for _ in range(9):
        for work, times in zip(works, rounds, strict=True):
            start = time.perf_counter()
            for _ in range(repeats):
                work()
            if device == "cuda":
                torch.cuda.synchronize()
            times.append((time.perf_counter() - start) / repeats)
    return [statistics.median(times) for times in rounds]


def kernel_alone(options, path, name):
    command = [options.patois, "run", path, "-entry", f"{name}Alone", "--device", options.device, "--repeat=21"]
    command += [f"--bind={each}={path.with_name(each)}.npy" for each in ("xs", "ys")]
    command += [f"--groups={COUNT // 256},1,1", f"--bind=results=zeros:{COUNT}", "--print=json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        # The times come before the outputs.
        start = run.stdout.read(1000)
        run.kill()
    return float(re.search(rb'"kernelMs": ?([^,]+)', start)[1]) / 1000


def report(title, ours, theirs, peer):
    print(f"{title:34} {1e6 * ours:10.1f} us, {peer} {1e6 * theirs:10.1f} us: {ours / theirs:.2f} times", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patois", default="patois")
    parser.add_argument("--device", default="cpu")
    options = parser.parse_args()
    device = options.device

    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "calls.slang")
        path.write_text(source())
        model = patois.load(path, device)

        for title, is_recorded in ("one element", False), ("one element, recorded", True):
            x, y = (torch.ones(1, device=device, requires_grad=is_recorded) for _ in range(2))
            times = seconds(device, 2000, lambda x=x, y=y: model.multiply(x, y), lambda x=x, y=y: torch.mul(x, y))
            report(title, *times, "torch.mul")

        x, y = (torch.rand(COUNT, device=device) for _ in range(2))
        for name, values in ("xs", x), ("ys", y):
            np.save(path.with_name(name), values.cpu().numpy())
        for name in FUNCTIONS:
            alone = kernel_alone(options, path, name)
            repeats = 200 if device == "cuda" else 3
            (call,) = seconds(device, repeats, lambda name=name: model[name](x, y))
            report(f"{name}, 16 million", call, alone, "alone")


if __name__ == "__main__":
    main()
