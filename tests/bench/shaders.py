#!/usr/bin/env python3
"""Times real compute shaders on Vulkan, as patois compiles them and as `slangc` and then `spirv-opt -O` do.

    shaders.py --patois EXE --peer DIR --write-peer CORPUS    needs both on PATH; DIR can then move to another machine
    shaders.py --patois EXE --peer DIR [NAME...]

shaders.json has each shader's repository, file and inputs. CORPUS holds the repositories, in folders named OWNER+NAME.
Both codes get the same inputs, and must give the same results before their times count.
"""

import argparse
import json
import math
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import arrays

Shader = dict[str, Any]

SHADERS: dict[str, Shader] = json.loads(Path(__file__).with_suffix(".json").read_text())
SAMPLES = 20000
# Fractals and thresholds turn a difference in the last bit into another colour.
LEAST_AGREEMENT = 0.98
STAND_IN = '#!/bin/sh\nwhile [ "$1" != -o ]; do shift; done\ncp "$PEER_CODE" "$2"\n'


def source_of(shader: Shader) -> list[str]:
    return [shader["file"], "-entry", shader["entry"], *shader["options"].split()]


def write_peer(name: str, patois: Path, corpus: Path, folder: Path) -> None:
    """Leaves the peer's code in the folder, and a copy of the files that the shader reads."""
    shader = SHADERS[name]
    root = corpus / shader["repository"]
    code = folder / f"{name}.spv"
    listing = folder / f"{name}.d"
    target = [*source_of(shader), "-stage", "compute", "-target", "spirv", "-o", str(code)]
    subprocess.run([patois, "compile", *target, "-depfile", listing], cwd=root, check=True, stderr=subprocess.DEVNULL)
    subprocess.run(["slangc", *target, "-O0"], cwd=root, check=True, stderr=subprocess.DEVNULL)
    subprocess.run(["spirv-opt", "-O", "--scalar-block-layout", code, "-o", code], check=True)

    for word in shlex.split(listing.read_text().replace("\\\n", " "))[1:]:
        source = (root / word).resolve()
        copy = folder / source.relative_to(corpus)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
    listing.unlink()


def bindings_of(shader: Shader, scratch: Path) -> list[str]:
    words = []
    for name, value in shader["bind"].items():
        text = value if isinstance(value, str) else json.dumps(value)
        if text.startswith("random:"):
            sizes = text.removeprefix("random:")
            text = str(scratch / f"{sizes}.npy")
            if not Path(text).exists():
                arrays.write_random(Path(text), [int(size) for size in sizes.split("x")])
        words += ["--bind", f"{name}={text}"]
    return words


def launch(name: str, compiler: str, options: argparse.Namespace, scratch: Path) -> tuple[float, list[float]]:
    """The milliseconds, and a sample of the output."""
    shader = SHADERS[name]
    saved = scratch / "output.npy"
    command = [options.patois, "run", *source_of(shader), *bindings_of(shader, scratch), "--device", "vulkan"]
    command += ["--compiler", compiler, "--groups", shader["groups"], "--repeat", options.repeat, "--print", "json"]
    for output in [*shader.get("unread", []), shader["output"]]:
        command += ["--save", f"{output}={saved}"]
    environment = os.environ | {
        "PATH": f"{scratch}{os.pathsep}{os.environ['PATH']}",
        "PEER_CODE": str(options.peer / f"{name}.spv"),
    }
    done = subprocess.run(
        command, cwd=options.peer / shader["repository"], env=environment, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        sys.exit(f"{name}: {done.stderr}")

    values = arrays.read(saved)
    return json.loads(done.stdout)["kernelMs"], list(values[:: len(values) // SAMPLES // 2 * 2 + 1])


def require_agreement(name: str, ours: list[float], theirs: list[float]) -> None:
    if len({value for value in theirs if math.isfinite(value)}) < 8:
        sys.exit(f"{name}: the inputs give an output that shows nothing")
    pairs = zip(ours, theirs, strict=True)
    share = statistics.mean(math.isclose(a, b, rel_tol=1e-2, abs_tol=5e-3) or repr(a) == repr(b) for a, b in pairs)
    if share < LEAST_AGREEMENT:
        sys.exit(f"{name}: only {share:.1%} of the results agree")


def compare(name: str, options: argparse.Namespace, scratch: Path) -> float:
    ours_ms, ours = launch(name, "patois", options, scratch)
    peer_ms, theirs = launch(name, "slangc", options, scratch)
    require_agreement(name, ours, theirs)
    print(f"{name} patois_ms {ours_ms:.4f} peer_ms {peer_ms:.4f} peer_over_patois {peer_ms / ours_ms:.3f}", flush=True)
    return peer_ms / ours_ms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    absolute = lambda text: Path(text).resolve()  # noqa: E731
    parser.add_argument("--patois", type=absolute, required=True)
    parser.add_argument("--peer", type=absolute, required=True)
    parser.add_argument("--write-peer", type=absolute, metavar="CORPUS")
    parser.add_argument("--repeat", default="101")
    parser.add_argument("names", nargs="*", default=list(SHADERS))
    options = parser.parse_args()

    if options.write_peer:
        options.peer.mkdir(parents=True, exist_ok=True)
        for name in options.names:
            write_peer(name, options.patois, options.write_peer, options.peer)
        return

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (scratch / "slangc").write_text(STAND_IN)
        (scratch / "slangc").chmod(0o755)
        ratios = [compare(name, options, scratch) for name in options.names]
    print(f"peer over patois, geometric mean {statistics.geometric_mean(ratios):.3f}, least {min(ratios):.3f}")


if __name__ == "__main__":
    main()
