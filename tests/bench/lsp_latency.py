#!/usr/bin/env python3
"""Times a Slang language server from the client's side, on one real file.

A small probe is appended to the file and edited. An answer counts only when it
holds the name just typed, so a stale or empty answer is a failure, not a fast run.
Diagnostics are timed as a user sees them, with any delay the server adds on purpose.
`other_errors` counts errors outside the probe: unless it is 0, the server may have
missed an import and done less work. Memory includes the server's child processes.

    lsp_latency.py --server 'patois lsp' [--peer slangd] --root DIR FILE [-I DIR] [-D NAME=VALUE]
"""

import argparse
import contextlib
import json
import statistics
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "lsp"))
from lsp_client import Client, Document, Failure, Silent  # noqa: E402

PROBE = """
struct LatencyProbe { float firstMember; float
field0000
; };
float latencyProbe(LatencyProbe probe)
{
    float
local0000
    = probe.firstMember;
    return
probe.firstMember
    ;
}
"""
FIELD_LINE, LOCAL_LINE, RESULT_LINE = 2, 7, 10


class Probe(Document):
    """The open file, edited one whole probe line at a time."""

    def __init__(self, client: Client, path: Path) -> None:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        self.top = text.count("\n")
        super().__init__(client, path.as_uri(), text + PROBE)

    def replace(self, line: int, text: str) -> None:
        line += self.top
        self.edit((line, 0), (line, len(self.lines[line])), text)

    def other_errors(self) -> int:
        return sum(d.get("severity", 1) == 1 and d["range"]["start"]["line"] <= self.top for d in self.diagnostics)


def first_hover(probe: Probe) -> None:
    """Asks again while the answer is empty: a server may still be waiting for its settings."""
    deadline = time.monotonic() + probe.client.seconds
    while not probe.hover_names((probe.top + LOCAL_LINE, 2), "local0000"):
        if time.monotonic() > deadline:
            raise Failure("hover never answered with 'local0000'")
        time.sleep(0.002)


def settle(probe: Probe) -> None:
    """Not timed: gives late settings a few seconds to take effect, so that the edits are timed on the whole program."""
    for n in range(4):
        probe.replace(RESULT_LINE, f"unsettled{n}")
        with contextlib.suppress(Silent):
            probe.wait_until_flagged(f"unsettled{n}", seconds=3)
            if not probe.other_errors():
                break
            probe.client.wait_for(lambda m: m.get("method") == "workspace/configuration", 1)
    probe.replace(RESULT_LINE, "probe.firstMember")


def hover_after_body_edit(probe: Probe, n: int) -> None:
    probe.replace(LOCAL_LINE, f"local{n:04}")
    if not probe.hover_names((probe.top + LOCAL_LINE, 2), f"local{n:04}"):
        raise Failure(f"hover did not answer with 'local{n:04}'")


def completion_after_declaration_edit(probe: Probe, n: int) -> None:
    probe.replace(FIELD_LINE, f"field{n:04}")
    probe.replace(RESULT_LINE, "probe.")
    if not probe.offers_member((probe.top + RESULT_LINE, 6), f"field{n:04}"):
        raise Failure(f"completion did not offer 'field{n:04}'")


def diagnostics_after_body_edit(probe: Probe, n: int) -> None:
    probe.replace(RESULT_LINE, f"missing{n:04}")
    probe.wait_until_flagged(f"missing{n:04}")


def measure(command: str, options: argparse.Namespace) -> dict[str, float]:
    root = options.root.resolve()
    slang = {
        "additionalSearchPaths": [str((root / folder).resolve()) for folder in options.include],
        "predefinedMacros": options.define,
        "searchInAllWorkspaceDirectories": False,
    }
    started = time.perf_counter()
    with Client(command, {"slang": slang}) as client:
        client.initialize(root)
        probe = Probe(client, (root / options.file).resolve())
        first_hover(probe)
        figures = {"launch_to_first_hover_ms": (time.perf_counter() - started) * 1000}
        settle(probe)
        peaks = [client.peak_megabytes()]
        for step in (hover_after_body_edit, completion_after_declaration_edit, diagnostics_after_body_edit):
            times = []
            for n in range(1, options.edits + 1):
                started = time.perf_counter()
                step(probe, n)
                times.append((time.perf_counter() - started) * 1000)
            figures[f"{step.__name__}_ms"] = statistics.median(times)
            peaks.append(client.peak_megabytes())
        return figures | {"peak_memory_mb": max(peaks), "other_errors": probe.other_errors()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path, help="relative to the root")
    parser.add_argument("--server", required=True, help="the command that starts the server")
    parser.add_argument("--peer", help="a second server, measured in the same run")
    parser.add_argument("--root", type=Path, default=Path())
    parser.add_argument("-I", dest="include", action="append", default=[])
    parser.add_argument("-D", dest="define", action="append", default=[])
    parser.add_argument("--edits", type=int, default=11)
    options = parser.parse_args()
    try:
        report = {"server": measure(options.server, options)}
        if options.peer:
            peer = report["peer"] = measure(options.peer, options)
            report["peer_over_server"] = {
                k: peer[k] / ours for k, ours in report["server"].items() if k != "other_errors"
            }
    except (Failure, OSError) as error:
        print(f"failed: {error}")
        return 1
    print(json.dumps({name: {k: round(v, 1) for k, v in figures.items()} for name, figures in report.items()}))
    return 0


if __name__ == "__main__":
    sys.exit(main())
