"""One store and one index serve all documents: their answers must not depend on what came before."""

import contextlib
import json
import os
import pty
import random
import re
import shlex
import subprocess
from pathlib import Path

from fixture import ServerTest
from lsp_client import CAPABILITIES, Client, Document, point_at

PROJECT = Path(__file__).resolve().parents[1] / "unit/sema/edited"
CANCELLED, CONTENT_MODIFIED = -32800, -32801


def answers_of(document, points):
    context = {"includeDeclaration": True}
    return {
        "diagnostics": document.ask("diagnostic"),
        **{f"hover at {point}": document.ask("hover", point) for point in points},
        **{f"references at {point}": document.ask("references", point, context=context) for point in points},
    }


class Sequences(ServerTest):
    def words(self, text):
        return list(re.finditer(r"[A-Za-z_]\w*", text))

    def mutate(self, document, rng):
        word = rng.choice(self.words(document.text))
        start, end = point_at(document.text, word.start()), point_at(document.text, word.end())
        line_start, next_line = (start[0], 0), (start[0] + 1, 0)
        other = rng.choice(list(self.texts.values()))
        return rng.choice(
            [
                (start, end, rng.choice(self.words(other))[0]),
                (line_start, line_start, rng.choice(other.splitlines()) + "\n"),
                (line_start, line_start, "// A comment.\n"),
                (line_start, next_line, ""),
            ]
        )

    def compare_with_fresh_server(self, documents, rng):
        name = rng.choice(sorted(documents))
        text = documents[name].text
        points = [point_at(text, word.start()) for word in rng.sample(self.words(text), 6)]
        with Client(shlex.join([os.environ["PATOIS"], "lsp"]), {}, 120) as client:
            client.initialize(self.root)
            fresh = {each: Document(client, document.uri, document.text) for each, document in documents.items()}
            # Which file a header is seen through does depend on where the user has been.
            where = {"textDocument": {"uri": documents[name].uri}}
            if includer := self.client.ask("patois/includers", where)["current"]:
                client.ask("patois/chooseIncluder", where | {"includer": includer})
            self.assertEqual(answers_of(documents[name], points), answers_of(fresh[name], points), name)

    def follow(self, seed):
        rng = random.Random(seed)
        self.start("".join(f"//- {path.name}\n{path.read_text()}" for path in sorted(PROJECT.iterdir())))
        documents = {"base.slang": self.document}
        for step in range(25):
            name = rng.choice(sorted(self.texts))
            if name not in documents:
                documents[name] = self.open(name)
            elif len(documents) > 1 and rng.random() < 0.4:
                closed = {"textDocument": {"uri": documents.pop(name).uri}}
                self.client.send(method="textDocument/didClose", params=closed)
            else:
                documents[name].edit(*self.mutate(documents[name], rng))
            with self.subTest(seed=seed, step=step):
                self.compare_with_fresh_server(documents, rng)

    def test_edits_opens_and_closes_answer_like_a_fresh_start(self):
        for seed in range(int(os.environ.get("PATOIS_EDIT_ROUNDS", 1)) * 3):
            self.follow(seed)

    def test_references_follow_files_that_come_and_go(self):
        self.start("//- a.slang\npublic void §f() {}\n//- b.slang\nimport c;\nvoid g() { f(); }\n")

        def users_after(change):
            uri = (self.root / "c.slang").as_uri()
            self.client.send(
                method="workspace/didChangeWatchedFiles", params={"changes": [{"uri": uri, "type": change}]}
            )
            return [Path(use["uri"]).name for use in self.ask("references", context={"includeDeclaration": False})]

        self.assertEqual(users_after(3), [])
        (self.root / "c.slang").write_text("__exported import a;\n")
        self.assertEqual(users_after(1), ["b.slang"])
        (self.root / "c.slang").unlink()
        self.assertEqual(users_after(3), [])


class LargeWorkspace(ServerTest):
    def setUp(self):
        body = "".join(f"float g{n}(float x) {{ return f(x) * sin(x + {n}); }}\n" for n in range(400))
        users = "".join(f"//- user{n}.slang\nimport base;\n{body}" for n in range(200))
        capabilities = CAPABILITIES | {"window": {"workDoneProgress": True}}
        self.start("//- base.slang\npublic float §f(float x) { return x; }\n" + users, capabilities=capabilities)

    def start_rename(self):
        where = {"textDocument": {"uri": self.document.uri}, "position": self.document.position(self.cursor)}
        request = self.client.request("textDocument/rename", where | {"newName": "h"})
        self.client.wait_for(lambda message: "Searching" in json.dumps(message.get("params")))
        return request

    def test_a_long_request_reports_progress_and_gives_way(self):
        request = self.start_rename()
        self.client.send(method="$/cancelRequest", params={"id": request})
        self.assertEqual(self.client.reply_to(request)["error"]["code"], CANCELLED)

        request = self.start_rename()
        self.document.edit(self.document.end, self.document.end, " ")
        self.assertEqual(self.client.reply_to(request)["error"]["code"], CONTENT_MODIFIED)

    def test_check_counts_files_on_a_terminal(self):
        terminal, errors = pty.openpty()
        shown = b""
        command, one_core = [os.environ["PATOIS"], "check", self.root], [min(os.sched_getaffinity(0))]
        with subprocess.Popen(command, stderr=errors, preexec_fn=lambda: os.sched_setaffinity(0, one_core)) as check:
            os.close(errors)
            with contextlib.suppress(OSError):
                while chunk := os.read(terminal, 4096):
                    shown += chunk
        os.close(terminal)
        self.assertEqual(check.returncode, 0)
        self.assertRegex(shown, rb"\rchecked \d+ of 201 files\r\x1b\[K$")


class LongLines(ServerTest):
    def test_columns_are_right_all_along_a_line(self):
        line = "".join(f'int f{n}(float x) {{ printf("é😀"); return x; }} ' for n in range(300))
        self.start(line)
        starts = [symbol["selectionRange"]["start"] for symbol in self.document.ask("documentSymbol")]
        self.assertEqual(starts, [self.document.position((0, line.index(f" f{n}(") + 1)) for n in range(300)])

        command = [os.environ["PATOIS"], "check", "--format", "json", self.root]
        found = json.loads(subprocess.run(command, capture_output=True).stdout)["diagnostics"]
        self.assertEqual([each["column"] for each in found], [match.start() + 1 for match in re.finditer("x;", line)])
