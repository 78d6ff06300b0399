#!/usr/bin/env python3
"""Times the interpreter beside the CPU's one lane, and a debugger's stop in a small launch and in a large one."""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

KERNELS = sorted(path for path in Path(__file__).resolve().parent.glob("kernels/*.slang") if path.stem != "common")
GROUP_SIZE = 64
TIMED_GROUPS = 32
MILLION_GROUPS = (1 << 20) // GROUP_SIZE
REPEATS = 5
os.environ["PATOIS_KERNEL_CACHE"] = "off"


def on_one_core() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def launch_ms(patois: str, kernel: Path, *options: str) -> tuple[float, list[float]]:
    """The time of a launch, and its results."""
    size = ["--groups", f"{TIMED_GROUPS},1,1", "--bind", f"outputBuffer=zeros:{TIMED_GROUPS * GROUP_SIZE}"]
    command = [patois, "run", str(kernel), "--print", "json", "--repeat", str(REPEATS), *size, *options]
    result = json.loads(subprocess.check_output(command, preexec_fn=on_one_core))
    return result["kernelMs"], result["outputs"]["outputBuffer"]


class Adapter:
    def __init__(self, patois: str) -> None:
        self.process = subprocess.Popen([patois, "dap"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, command: str, **arguments: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"seq": 1, "type": "request", "command": command, "arguments": arguments}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait_for(self, name: str) -> None:
        """For the event or the response of that name."""
        assert self.process.stdout
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            message = json.loads(self.process.stdout.read(length + 2))
            if not message.get("success", True) or message.get("event") == "terminated":
                sys.exit(f"while waiting for '{name}': {message}")
            if name in (message.get("event"), message.get("command")):
                return


def stop_ms(patois: str, kernel: Path, groups: int) -> tuple[float, float]:
    """From the request to launch, and from the end of compiling, until the last thread is at its last statement."""
    line = max(number for number, text in enumerate(kernel.read_text().splitlines(), 1) if "outputBuffer[" in text)
    threads = groups * GROUP_SIZE
    adapter = Adapter(patois)
    adapter.send("initialize")
    adapter.wait_for("initialized")

    began = time.perf_counter()
    bind = {"outputBuffer": f"zeros:{threads}"}
    adapter.send("launch", program=str(kernel), groups=[groups], thread=[threads - 1], bind=bind)
    adapter.send("setBreakpoints", source={"path": str(kernel)}, breakpoints=[{"line": line}])
    adapter.wait_for("setBreakpoints")
    compiled = time.perf_counter()
    adapter.send("configurationDone")
    adapter.wait_for("stopped")
    stopped = time.perf_counter()

    adapter.send("disconnect")
    adapter.process.communicate()
    return 1000 * (stopped - began), 1000 * (stopped - compiled)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patois", default="patois", help="the executable")
    patois = parser.parse_args().patois

    print("| kernel | `--lanes 1` | interpreter | times slower | stop, 64 threads | stop, 2^20 threads |")
    print("| --- | --- | --- | --- | --- | --- |")
    for kernel in KERNELS:
        compiled, expected = launch_ms(patois, kernel, "--lanes", "1")
        interpreted, found = launch_ms(patois, kernel, "--device", "interpreter")
        if not all(math.isclose(a, b, rel_tol=1e-2, abs_tol=1e-2) for a, b in zip(found, expected, strict=True)):
            sys.exit(f"{kernel.stem}: the results differ")

        cells = [f"`{kernel.stem}`", f"{compiled:.3g}", f"{interpreted:.3g}", f"{interpreted / compiled:.0f}"]
        for groups in (1, MILLION_GROUPS):
            whole, running = zip(*(stop_ms(patois, kernel, groups) for _ in range(REPEATS)), strict=True)
            cells.append(f"{statistics.median(whole):.0f} ({statistics.median(running):.0f})")
        print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
