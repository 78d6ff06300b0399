#!/usr/bin/env python3
"""Long sessions with the server on a real project. Every edit stays in the editor's buffers.

rename  Renames sampled names. The code must still check, and renaming back must restore it.
soak    Types and undoes edits. Memory must stay flat, and the answers must be those of a fresh server.
"""

import argparse
import json
import re
import shlex
import sys
from collections import Counter
from pathlib import Path
from random import Random

from lsp_client import CAPABILITIES, Client, Document, name_of, point_at, point_of

PULLING = CAPABILITIES | {"textDocument": CAPABILITIES["textDocument"] | {"diagnostic": {}}}


class Session:
    def __init__(self, client, root):
        self.client, self.documents = client, {}
        client.initialize(root, PULLING)

    def open(self, path):
        if path not in self.documents:
            self.documents[path] = Document(self.client, Path(path).as_uri(), Path(path).read_text("utf-8-sig"))
        return self.documents[path]

    def errors(self, paths):
        found = {path: self.open(path).ask("diagnostic")["items"] for path in paths}
        return {path: sum(each["severity"] == 1 for each in items) for path, items in found.items()}

    def apply(self, edit):
        for uri, edits in edit["changes"].items():
            for each in sorted(edits, key=lambda each: point_of(each["range"]["start"]), reverse=True):
                start, end = (point_of(each["range"][side]) for side in ("start", "end"))
                self.open(name_of(uri)).edit(start, end, each["newText"])


def names_in(text):
    code = re.sub(r"//.*|/\*(?s:.*?)\*/", lambda comment: re.sub(r"\S", " ", comment[0]), text)
    return list(re.finditer(r"\b[A-Za-z_]\w{2,}", code))


def rename(start, path, random, count):
    tally = Counter(faults=0)
    with start() as client:
        session = Session(client, ROOT)
        document = session.open(path)
        names = list({each[0]: each for each in names_in(document.text)}.values())
        for name in random.sample(names, min(count, len(names))):
            edit = document.ask("rename", point_at(document.text, name.start()), newName="zzRenamed")
            if not edit:
                tally["refused"] += 1
                continue
            paths = [name_of(uri) for uri in edit["changes"]]
            before, texts = session.errors(paths), [session.open(each).text for each in paths]
            session.apply(edit)
            after = session.errors(paths)
            back = document.ask("rename", point_at(document.text, document.text.index("zzRenamed")), newName=name[0])
            session.apply(back or {"changes": {}})
            tally.update(renamed=1, across_files=len(paths) > 1)
            # One overload can be renamed alone, and cannot join the others again.
            is_overload = not back and any(
                each[0] == name[0] for file in paths for each in names_in(session.open(file).text)
            )
            if after != before or texts != [session.open(each).text for each in paths]:
                fault = (
                    "errors appeared" if after != before else "an overload" if is_overload else "it was not restored"
                )
                print(f"{name[0]}: {fault}", file=sys.stderr)
                tally["overloads" if fault == "an overload" else "faults"] += 1
                for each, text in zip(paths, texts, strict=True):
                    session.open(each).edit((0, 0), session.open(each).end, text)
    return tally


def answers(document):
    points = [point_at(document.text, name.start()) for name in names_in(document.text)[::25]]
    return (
        document.ask("diagnostic")["items"],
        document.ask("documentSymbol"),
        [document.ask("hover", at) for at in points],
    )


def soak(start, path, random, count):
    with start() as client, start() as fresh:
        document = Session(client, ROOT).open(path)
        points = [point_at(document.text, name.start()) for name in names_in(document.text)]
        megabytes = []
        for step in range(count // 2):
            at = random.choice(points)
            undo = document.edit(at, at, random.choice(["x", "{", "(", "a.", "float q; ", "1 + ", "}"]))
            document.ask(random.choice(["hover", "completion", "definition"]), at)
            document.edit(*undo)
            if (step + 1) % max(count // 20, 1) == 0:
                document.ask("diagnostic")
                megabytes.append(round(client.megabytes()))
        drifts = answers(document) != answers(Session(fresh, ROOT).open(path))
    grows = megabytes[-1] > 1.25 * max(megabytes[: len(megabytes) // 2]) + 16
    return {"faults": drifts + grows, "drifts": drifts, "megabytes": megabytes}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("session", choices=["rename", "soak"])
    parser.add_argument("patois")
    parser.add_argument("root", type=Path)
    parser.add_argument("file", help="relative to the root")
    parser.add_argument("--count", type=int, default=40, help="of names, or of edits")
    parser.add_argument("--seed", type=int, default=1)
    options, flags = parser.parse_known_args()
    ROOT = options.root.resolve()
    command = shlex.join([options.patois, "lsp", *flags])
    run = rename if options.session == "rename" else soak
    result = run(lambda: Client(command, {}, 120), str(ROOT / options.file), Random(options.seed), options.count)
    print(json.dumps(result))
    sys.exit(1 if result["faults"] or (run is rename and not result["renamed"]) else 0)
