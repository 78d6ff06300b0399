#!/usr/bin/env python3
"""Puts the server's features to many places of real code. No file that is given is changed.

names     At every name there is a hover and a definition, and at every open bracket of a call signature help.
refactor  At random places each refactoring, and rename, refuses with a reason or leaves a program that checks. A kernel
          that runs must give the same results.

A source is a Slang file, whose folder is its project, or a manifest of the conformance suites (`.jsonl`).
"""

import argparse
import contextlib
import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from random import Random

from lsp_client import CAPABILITIES, Client, Document, name_of, point_at, point_of

KEYWORDS = """__constref __exported __generic __include __init __ref __subscript __target_switch as associatedtype break
    case catch cbuffer centroid class column_major const constexpr continue default defer discard do each else enum
    expand export extension extern false for func get globallycoherent groupshared if implementing import in indices
    inline inout interface internal is let line lineadj linear module namespace new no_diff nointerpolation none
    noperspective nullptr operator out override payload point precise primitives private property public ref return
    row_major set snorm static struct switch throw throws triangle true try typealias typedef typename uniform unorm
    using var vertices volatile where while"""
TOKEN = re.compile(r'//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|\.?\d[\w.]*(?:[eE][-+]\d+\w*)?|[^\W\d]\w*|\S')
KINDS = {
    "extractVariable": "refactor.extract.variable",
    "extractFunction": "refactor.extract.function",
    "inlineVariable": "refactor.inline.variable",
    "inlineFunction": "refactor.inline.function",
    "addParameter": "refactor.rewrite.addParameter",
    "removeParameter": "refactor.rewrite.removeParameter",
    "makeDifferentiable": "refactor.rewrite.differentiable",
    "organiseImports": "source.organizeImports",
    "rename": None,
}
SOURCES = {".slang", ".slangh", ".hlsl", ".hlsli", ".h", ".inl", ".inc", ".fxh"}


@dataclass(frozen=True)
class Project:
    root: Path
    options: tuple[str, ...] = ()
    # Only this file is copied, where a folder holds many unrelated programs.
    alone: Path | None = None


def read(path):
    return path.read_text("utf-8-sig", errors="replace")


def projects_of(sources, corpus, random, most):
    cases = []
    for source in sources:
        if source.suffix != ".jsonl":
            cases.append((Project(source.resolve().parent), Path(source.name)))
            continue
        for case in map(json.loads, source.read_text().splitlines()):
            root, file = corpus / case["repository"].replace("/", "+"), Path(case["file"])
            alone = file if case["judge"] == "run" else None
            cases.append((Project(root, tuple(case.get("args", [])), alone), file))

    projects = defaultdict(list)
    for project, file in random.sample(cases, min(most, len(cases))):
        projects[project].append(file)
    return projects


@contextlib.contextmanager
def serving(root, options):
    with Client(shlex.join([ARGUMENTS.patois, "lsp", *options]), {"patois": {"compileChecks": False}}, 300) as client:
        # Its diagnostics are pulled, so that none are made.
        client.initialize(root, CAPABILITIES | {"textDocument": {"diagnostic": {}}})
        yield client


def names_in(document):
    """Each word of active code that is no keyword, with the tokens before and after it."""
    data = document.ask("semanticTokens/full")["data"]
    line, inactive = 0, set()
    for at in range(0, len(data), 5):
        line += data[at]
        inactive |= {line} if data[at + 4] & 16 else set()

    text = re.sub(r"(?m)^[ \t]*#(?!\s*define)(?:.*\\\n)*.*", lambda found: re.sub(r"\S", " ", found[0]), document.text)
    text = re.sub(r"(?s)spirv_asm\s*\{.*?\}", lambda found: re.sub(r"\S", " ", found[0]), text)
    tokens = [each for each in TOKEN.finditer(text) if not each[0].startswith(("//", "/*"))]
    for before, word, after in zip([None, *tokens], tokens, tokens[1:], strict=False):
        is_name = re.match(r"[^\W\d]", word[0]) and word[0] not in KEYWORDS.split() and (before or "#")[0] != "#"
        if is_name and point_at(text, word.start())[0] not in inactive:
            yield before, word, after


def sweep_names(projects, tally):
    for project, files in projects.items():
        with serving(project.root, project.options) as client:
            for file in files:
                document = Document(client, (project.root / file).as_uri(), read(project.root / file))
                for before, word, after in names_in(document):
                    ask_about(document, file, before, word, after, tally)
                client.send(method="textDocument/didClose", params={"textDocument": {"uri": document.uri}})

    asked = sum(tally[question] for question in ("hover", "definition", "signatureHelp"))
    print(f"{100 * (1 - tally['unanswered'] / asked):.2f}% of {asked} questions are answered")
    return tally["unanswered"] <= 0.005 * asked and not tally["inner names"]


def ask_about(document, file, before, word, after, tally):
    point = point_at(document.text, word.start())
    questions = [("hover", point), ("definition", point)]
    is_declared = before and re.match(r"[\w>\]*&]", before[0]) and before[0] not in ("return", "else", "no_diff", "try")
    if after[0] == "(" and not is_declared:
        questions.append(("signatureHelp", point_at(document.text, after.end())))

    for question, where in questions:
        answer = document.ask(question, where)
        inner = re.search(r"_Texture<|__Shape|\$\w+", json.dumps(answer)) if question != "definition" else None
        inner = inner and inner[0] not in document.text
        tally.update({question: 1, "unanswered": not answer, "inner names": bool(inner)})
        if not answer or inner:
            what = f"an inner name in the {question}" if inner else f"no {question}"
            print(f"{file}:{point[0] + 1}: {what} at '{word[0]}': {document.lines[point[0]].strip()[:100]}")


class Copy:
    """A project in a folder of its own, where edits can be tried with the command line."""

    def __init__(self, project, root):
        self.root, self.options = root, project.options
        wanted = [project.root / project.alone] if project.alone else project.root.rglob("*")
        for path in wanted:
            if path.suffix in SOURCES and path.is_file():
                (root / path.relative_to(project.root)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, root / path.relative_to(project.root))

    def command(self, *words):
        words = [ARGUMENTS.judge or ARGUMENTS.patois, *map(str, words), *self.options]
        return subprocess.run(words, cwd=self.root, capture_output=True, text=True, errors="replace", check=False)

    def results(self, file):
        ran = self.command("run", file, "--print", "json") if "TEST_INPUT" in read(self.root / file) else None
        return json.loads(ran.stdout)["outputs"] if ran and ran.returncode == 0 else None

    def errors(self, paths):
        return re.findall(r".*error\[.*", (checked := self.command("check", *paths)).stdout + checked.stderr)

    @contextlib.contextmanager
    def edited(self, edit):
        saved = {Path(name_of(uri)): Path(name_of(uri)).read_bytes() for uri in edit["changes"]}
        for uri, edits in edit["changes"].items():
            lines = read(Path(name_of(uri))).split("\n")
            for each in sorted(edits, key=lambda each: point_of(each["range"]["start"]), reverse=True):
                (first, begin), (last, end) = (point_of(each["range"][side]) for side in ("start", "end"))
                lines[first : last + 1] = [lines[first][:begin] + each["newText"] + lines[last][end:]]
            Path(name_of(uri)).write_text("\n".join(lines))
        yield
        for path, content in saved.items():
            path.write_bytes(content)


def selection_for(document, name, word, random):
    position = document.position(point_at(document.text, word.start()))
    ranges, around = [{"start": position, "end": position}], None
    if name.startswith("extract"):
        around = document.ask("selectionRange", positions=[position])[0]
    while around:
        ranges.append(around["range"])
        around = around.get("parent")

    chosen = dict(random.choice(ranges[1:] or ranges))
    if name == "extractFunction" and random.random() < 0.7:
        last = min(position["line"] + random.randrange(6), len(document.lines) - 1)
        chosen = {
            "start": document.position((position["line"], 0)),
            "end": document.position((last, len(document.lines[last]))),
        }
    return chosen


def place_for(document, name, words, random):
    """A range at which the server offers the refactoring, if a few tries find one."""
    follows = {"inlineVariable": "=", "removeParameter": ",)"}.get(name, "(" if name[0] in "iam" else None)
    words = [word for word, after in words if not follows or after[0] in follows]
    for word in random.sample(words, min(len(words), 12)):
        selection = selection_for(document, name, word, random)
        if name == "rename" or document.ask("codeAction", range=selection, context={"only": [KINDS[name]]}):
            return selection
    return None


def agree(found, wanted):
    """Moving an expression changes the order in which its gradients are summed, and so their last bits."""
    if isinstance(found, dict) and isinstance(wanted, dict):
        return agree(list(found.values()), list(wanted.values()))
    if isinstance(found, list) and isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(agree, found, wanted))
    if {type(found), type(wanted)} in ({float}, {float, int}):
        return math.isclose(found, wanted, rel_tol=1e-5)
    return found == wanted


def try_refactoring(copy, document, file, name, selection, results):
    where = {"textDocument": {"uri": document.uri}}
    method, params = "patois/refactor", where | {"range": selection, "refactoring": name}
    if name == "rename":
        method, params = "textDocument/rename", where | {"position": selection["start"], "newName": "zzRenamed"}
    reply = document.client.reply_to(document.client.request(method, params))
    if "error" in reply:
        reason = reply["error"]["message"]
        if ARGUMENTS.verbose:
            print(f"{file}:{selection['start']['line'] + 1}: {name} refuses: {reason}")
        return "refused" if reply["error"]["code"] == -32803 and reason else f"failed: {reason}"

    paths = {file, *map(name_of, reply["result"]["changes"])}
    # The host knows a parameter and a kernel by their names.
    is_for_host = name == "rename" and is_named_by_test(document, selection)
    with copy.edited(reply["result"]):
        errors = copy.errors(paths)
        differs = results is not None and not is_for_host and not agree(copy.results(file), results)
    if errors and len(errors) > len(copy.errors(paths)):
        return f"failed: {errors[0]}"
    if differs:
        return f"failed: the results differ after {json.dumps(list(reply['result']['changes'].values()))[:700]}"
    return "done" if results is None or is_for_host else "done, with the same results"


def is_named_by_test(document, selection):
    line, column = point_of(selection["start"])
    word = re.match(r"\w*", document.lines[line][column:])[0]
    return word.endswith("Main") or word == "main" or re.search(rf"TEST.*\b{word}\b", document.text)


def refactor_file(copy, client, file, places, random, tally):
    document = Document(client, (copy.root / file).as_uri(), read(copy.root / file))
    words = [(word, after) for _, word, after in names_in(document)]
    results = copy.results(file)
    for name in ARGUMENTS.only or KINDS:
        for _ in range(1 if name == "organiseImports" else ARGUMENTS.each):
            selection = place_for(document, name, words, random) if places[name] < ARGUMENTS.count else None
            if not selection:
                break
            places[name] += 1
            outcome = try_refactoring(copy, document, file, name, selection, results)
            tally[f"{name} {outcome.split(':')[0]}"] += 1
            if outcome.startswith("failed"):
                print(f"{file}: {name} at {json.dumps(selection)} {outcome}")
    client.send(method="textDocument/didClose", params={"textDocument": {"uri": document.uri}})


def sweep_refactorings(projects, random, tally):
    places = Counter()
    for project, files in projects.items():
        if all(places[name] >= ARGUMENTS.count for name in ARGUMENTS.only or KINDS):
            break
        with tempfile.TemporaryDirectory() as folder:
            copy = Copy(project, Path(folder).resolve())
            with serving(copy.root, project.options) as client:
                for file in files:
                    refactor_file(copy, client, file, places, random, tally)
    return any("done" in outcome for outcome in tally) and not any("failed" in outcome for outcome in tally)


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("sweep", choices=["names", "refactor"])
parser.add_argument("patois", type=os.path.abspath)
parser.add_argument("sources", type=Path, nargs="+")
parser.add_argument(
    "--corpus", type=Path, default=os.environ.get("PATOIS_CORPUS", Path.home() / ".cache/patois-corpus")
)
parser.add_argument("--files", type=int, default=100, help="how many files are sampled")
parser.add_argument("--count", type=int, default=200, help="the most places for each refactoring")
parser.add_argument("--each", type=int, default=3, help="the most in one file")
parser.add_argument("--only", choices=KINDS, action="append")
parser.add_argument("--judge", help="another patois, which checks and runs the results")
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--verbose", action="store_true", help="print the reason of each refusal")
ARGUMENTS = parser.parse_args()


def main():
    random, tally = Random(ARGUMENTS.seed), Counter()
    projects = projects_of(ARGUMENTS.sources, ARGUMENTS.corpus, random, ARGUMENTS.files)
    is_good = (
        sweep_names(projects, tally) if ARGUMENTS.sweep == "names" else sweep_refactorings(projects, random, tally)
    )
    for outcome, count in sorted(tally.items()):
        print(f"{count:7} {outcome}")
    return 0 if is_good else 1


sys.exit(main())
