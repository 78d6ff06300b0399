#!/usr/bin/env python3
"""Measures jobs: the two back ends, the overlap in a trace, and how the time to build a graph grows."""

import argparse
import json
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path

SOURCE = """
[shader("compute")] [numthreads(64, 1, 1)]
void stir(uint i : SV_DispatchThreadID, uniform StructuredBuffer<uint> from, uniform RWStructuredBuffer<uint> to, uniform uint steps)
{
    uint x = from[i];
    for (uint step = 0; step < steps; step++)
        x = x * x + step + 1;
    to[i] = x;
}
"""


def stir(source, to, steps=1):
    return {"kernel": "stir", "threads": 64, "bind": {"from": f"d{source}", "to": f"d{to}", "steps": steps}}


def run(tasks, *arguments, arrays=10):
    data = {f"d{i}": {"type": "uint", "shape": [64], "value": i} for i in range(arrays)}
    (folder / "job.json").write_text(
        json.dumps({"source": "stir.slang", "data": data, "tasks": tasks, "outputs": ["d9"]})
    )
    command = [options.patois, "run", folder / "job.json", "--device", options.device, "--print", "json", *arguments]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def back_ends():
    for name, step in [("independent", 0), ("chained", 1)]:
        tasks = [{"repeat": 1000, "tasks": [stir((i - step) % 10, i) for i in range(10)]}]
        stream, graph = ([run(tasks, "--backend", backend) for _ in range(3)] for backend in ("stream", "graph"))
        assert stream[0]["outputs"] == graph[0]["outputs"]
        slow, fast = (statistics.median(each["kernelMs"] for each in runs) for runs in (stream, graph))
        print(
            f"1,000 repeats of ten {name} launches: stream {slow:.1f} ms, graph {fast:.1f} ms, {slow / fast:.2f} times"
        )


def overlap():
    for backend in ("stream", "graph"):
        path = (options.traces or folder) / f"{backend}.trace.json"
        run([{"repeat": 3, "tasks": [stir(i, i, 200_000) for i in range(4)]}], "--backend", backend, "--trace", path)
        spans = [(e["ts"], e["ts"] + e["dur"]) for e in json.loads(path.read_text())["traceEvents"] if e["ph"] == "X"]
        most = max(sum(start <= (a + b) / 2 < end for start, end in spans) for a, b in spans)
        print(f"the trace of four independent launches, {backend}: {most} at once")


def growth():
    for count in (12_500, 25_000, 50_000, 100_000):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        run(
            [stir(i * 7 % (count // 10), i % (count // 10)) for i in range(count)],
            "--backend",
            "graph",
            arrays=count // 10,
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        print(f"{count} tasks read, built and run: {seconds:.2f} s of CPU time, {seconds / count * 1e6:.0f} µs each")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("patois")
parser.add_argument("measures", nargs="+", choices=["back_ends", "overlap", "growth"])
parser.add_argument("--device", default="cpu")
parser.add_argument("--traces", type=Path, help="a folder to keep the traces in")
options = parser.parse_args()
with tempfile.TemporaryDirectory() as temporary:
    folder = Path(temporary)
    (folder / "stir.slang").write_text(SOURCE)
    for measure in options.measures:
        globals()[measure]()
