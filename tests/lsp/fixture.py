"""A workspace from marked-up text, with a server on it.

`//- name` starts a file, `§` is the cursor, and `«...»` marks a range that the test expects. The file with the cursor,
or else the first, is opened.
"""

import os
import re
import shlex
import tempfile
import textwrap
import unittest
from pathlib import Path
from unittest import mock

from lsp_client import CAPABILITIES, Client, Document, name_of, point_at, point_of


class ServerTest(unittest.TestCase):
    maxDiff = None

    def start(self, markup, settings=None, capabilities=CAPABILITIES):
        self.doCleanups()
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" é"))).resolve()
        self.enterContext(mock.patch.dict(os.environ, XDG_CACHE_HOME=str(self.root / ".cache")))
        markup = textwrap.dedent(markup).lstrip("\n")
        parts = re.split(r"(?m)^//- (.+)\n", markup if markup.startswith("//- ") else "//- main.slang\n" + markup)
        self.texts, self.marked, self.cursor, opened = {}, [], None, parts[1]
        for name, text in zip(parts[1::2], parts[2::2], strict=True):
            while mark := re.search("[§«»]", text):
                text = text[: mark.start()] + text[mark.end() :]
                if mark[0] == "§":
                    self.cursor, opened = point_at(text, mark.start()), name
                elif mark[0] == "«":
                    self.marked.append((name, point_at(text, mark.start())))
            self.texts[name] = text
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(text.encode())
        self.client = self.enterContext(Client(shlex.join([os.environ["PATOIS"], "lsp"]), settings or {}, 120))
        self.client.initialize(self.root, capabilities)
        self.document = self.open(opened)
        return self.document

    def open(self, name):
        return Document(self.client, (self.root / name).as_uri(), self.texts[name])

    def ask(self, method, **extra):
        return self.document.ask(method, self.cursor, **extra)

    def refusal(self, method, **extra):
        where = {"textDocument": {"uri": self.document.uri}, "position": self.document.position(self.cursor or (0, 0))}
        return self.client.reply_to(self.client.request(method, where | extra))["error"]

    def name(self, uri):
        return Path(os.path.relpath(name_of(uri), self.root)).as_posix()

    def place(self, uri, where):
        return self.name(uri), point_of(where["start"])

    def assert_marked(self, locations):
        found = [
            self.place(item.get("uri", self.document.uri), item.get("selectionRange", item["range"]))
            for item in locations
        ]
        self.assertEqual(sorted(found), sorted(self.marked))

    def published(self, document=None, wanted=lambda diagnostics: True):
        """The diagnostics of the document's current version, once they are as wanted."""
        document = document or self.document

        def is_ready(_=None):
            latest = self.client.published.get(name_of(document.uri), {})
            return latest.get("version") == document.version and wanted(latest["diagnostics"])

        if not is_ready():
            self.client.wait_for(is_ready)
        return document.diagnostics

    def errors(self, document=None):
        return [(d["range"]["start"]["line"] + 1, d["code"]) for d in self.published(document) if d["severity"] == 1]

    def apply(self, edit):
        """Applies a workspace edit to the open document and to the files on disk."""
        for uri, edits in edit["changes"].items():
            name = self.name(uri)
            document = self.document if name_of(uri) == name_of(self.document.uri) else self.open(name)
            for each in sorted(edits, key=lambda each: point_of(each["range"]["start"]), reverse=True):
                document.edit(point_of(each["range"]["start"]), point_of(each["range"]["end"]), each["newText"])
            self.texts[name] = document.text
