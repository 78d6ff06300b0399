#!/usr/bin/env python3
"""Times libpatois beside the reference's library: a first shader from a cold start, and a reload after an edit of one body.

LIST and ROOT are those of compile_shaders.py. The first time runs from the start of the process to its SPIR-V and reflection.
The edit adds a statement to the file's last entry point. Both times are medians.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
EDITS = 5
STARTS = 3


def build(source, include, folder, library, program, *more):
    flags = ["-std=c++20", "-O2", f"-I{include}", f"-L{folder}", f"-Wl,-rpath,{folder}", f"-l{library}"]
    subprocess.run(["g++", "-xc++", HERE / source, *flags, *more, "-o", program], check=True)
    return program


def write_edits(path, arguments, scratch):
    text = path.read_text(encoding="utf-8-sig")
    entry = (
        rf"\b{re.escape(arguments[arguments.index('-entry') + 1])}\s*\("
        if "-entry" in arguments
        else r"\[(shader|numthreads)\("
    )
    *_, start = None, *re.finditer(entry + r"[^{;]*\{", text)
    edits = [scratch / f"{number}.slang" for number in range(EDITS if start else 0)]
    for number, edit in enumerate(edits):
        edit.write_text(f"{text[: start.end()]} int edited = {number};{text[start.end() :]}", encoding="utf-8")
    return edits


def measure(program, folder, file, edits, arguments):
    firsts, reloads = [], []
    for given in [edits] + [[]] * (STARTS - 1):
        start = time.perf_counter()
        with subprocess.Popen([program, file, *given, "--", *arguments], cwd=folder, stdout=subprocess.PIPE) as host:
            host.stdout.readline()
            firsts.append(1000 * (time.perf_counter() - start))
            reloads += map(float, host.stdout)
        if host.returncode != 0:
            return None
    return statistics.median(firsts), statistics.median(reloads)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lib", type=Path, required=True, help="the folder of libpatois")
    parser.add_argument("--peer-lib", type=Path, required=True)
    parser.add_argument("--peer-include", type=Path, required=True)
    parser.add_argument("--list", type=Path, required=True)
    parser.add_argument("--root", type=Path, required=True)
    parser.add_argument("--every", type=int, default=1, help="time only one shader in this many")
    options = parser.parse_args()

    rows = []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        ours = build("host.cpp", HERE.parents[2] / "library/include", options.lib.resolve(), "patois", scratch / "ours")
        peer = "peer.cpp.txt", options.peer_include.resolve(), options.peer_lib.resolve(), "slang-compiler"
        hosts = [ours, build(*peer, scratch / "peer"), build(*peer, scratch / "keeping", "-DKEEPS_IMPORTS")]
        for case in map(json.loads, options.list.read_text().splitlines()[:: options.every]):
            folder = options.root / case["repository"].replace("/", "+")
            edits = write_edits(folder / case["file"], case["args"], scratch)
            times = [edits and measure(host, folder, case["file"], edits, case["args"]) for host in hosts]
            if not all(times):
                print(f"left out, by {'the edit' if not edits else 'the peer' if times[0] else 'us'}: {case['file']}")
                continue
            rows.append([first for first, _ in times[:2]] + [reload for _, reload in times])
            print(
                "first {:7.1f} {:7.1f} ms  reload {:7.2f} {:7.1f} {:7.1f} ms ".format(*rows[-1]),
                case["file"],
                flush=True,
            )

    for title, left, right in (
        ("first shader", 0, 1),
        ("reload", 2, 3),
        ("reload, beside a peer that keeps imports", 2, 4),
    ):
        own, theirs = (statistics.geometric_mean(row[index] for row in rows) for index in (left, right))
        least = min(row[right] / row[left] for row in rows)
        print(
            f"{title}, {len(rows)} shaders: {own:.2f} and {theirs:.1f} ms, {theirs / own:.1f} times; at the least {least:.1f}"
        )


if __name__ == "__main__":
    main()
