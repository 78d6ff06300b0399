"""Synchronisation, settings, bad input and the life cycle."""

import json
import random

from fixture import ServerTest
from lsp_client import CAPABILITIES, Client, Document, name_of, point_at, point_of

LIGHT = "struct Light { float w; };\n"
USER = "float shine(Light l) { return l.w; }\n"


class Synchronisation(ServerTest):
    def test_positions_in_both_encodings(self):
        line = "\ufeff/* 😀é */ int f() { return 1; }"
        for encoding, codec, unit in ("utf-16", "utf-16-le", 2), ("utf-8", "utf-8", 1):
            self.start(line + "\r\n", capabilities=CAPABILITIES | {"general": {"positionEncodings": [encoding]}})
            column = len(line[: line.index("1")].encode(codec)) // unit
            span = {"start": {"line": 0, "character": column}, "end": {"line": 0, "character": column + 1}}
            self.document.version = 2
            change = {
                "textDocument": {"uri": self.document.uri, "version": 2},
                "contentChanges": [{"range": span, "text": "q"}],
            }
            self.client.send(method="textDocument/didChange", params=change)
            self.assertEqual([d["range"] for d in self.published()], [span])

    def test_an_unsaved_import_refreshes_its_importer(self):
        self.start(f"//- main.slang\nimport light;\n{USER}//- light.slang\n{LIGHT}")
        self.assertEqual(self.errors(), [])
        library = self.open("light.slang")
        library.edit((0, 21), (0, 22), "power")
        self.assertEqual(self.published(wanted=bool)[0]["code"], "E30027")
        self.client.send(method="textDocument/didClose", params={"textDocument": {"uri": library.uri}})
        self.published(wanted=lambda found: not found)

    def test_a_new_file_is_found(self):
        self.start(f"import light;\n{USER}")
        self.assertEqual(self.errors(), [(1, "E00001")])
        (self.root / "far").mkdir()
        (self.root / "far/light.slang").write_text(LIGHT)
        change = {"uri": (self.root / "far/light.slang").as_uri(), "type": 1}
        self.client.send(method="workspace/didChangeWatchedFiles", params={"changes": [change]})
        self.published(wanted=lambda found: not found)

    def test_files_are_checked_in_their_context(self):
        self.start(f'//- part.h\n{USER}//- main.slang\n{LIGHT}#include "part.h"\n')
        self.assertEqual(self.errors(), [])
        self.start(
            f"//- part.slang\nimplementing whole;\n{USER}//- whole.slang\nmodule whole;\n__include part;\n{LIGHT}"
        )
        self.assertEqual(self.errors(), [])

    def test_an_error_in_a_header_shows_at_the_include(self):
        self.start('//- main.slang\n\nint a;\n#include "bad.h"\n//- bad.h\nMissing b;\n')
        self.assertEqual(self.errors(), [(3, "E30015")])
        self.assertEqual(list(self.client.published), [name_of(self.document.uri)])

    def test_an_untitled_buffer(self):
        self.start(f"//- light.slang\n{LIGHT}")
        self.assertEqual(
            self.errors(Document(self.client, "untitled:Untitled-1", f"import light;\n{USER}oops a;")), [(3, "E30015")]
        )

    def test_pulled_diagnostics(self):
        self.start("oops a;", capabilities={"textDocument": {"diagnostic": {}}})
        self.assertIn("diagnosticProvider", self.client.capabilities)
        self.assertEqual([d["code"] for d in self.ask("diagnostic")["items"]], ["E30015"])
        self.assertEqual(self.client.published, {})

    def test_random_edits_end_where_a_fresh_open_does(self):
        text = LIGHT + "#define W(l) l.w\ninterface I { float f(); }\nstruct S : I {\n  Light l;\n  float f() {\n"
        text += "    for (int i = 0; i < 2; i++) { if (i > 0) return W(l); }\n    return missing;\n  }\n};\n"
        document, dice = self.start(text), random.Random(3)
        expected = self.published()
        methods = "hover completion definition signatureHelp documentHighlight semanticTokens/full inlayHint codeAction"
        for _ in range(150):
            start = dice.randrange(len(text))
            span = point_at(text, start), point_at(text, min(len(text), start + dice.randrange(8)))
            undo = document.edit(*span, dice.choice(["", "{", "}", "(", ".", "<", "\n", '"', "#"]))
            params = {"textDocument": {"uri": document.uri}, "position": document.position(undo[1])}
            reply = self.client.reply_to(self.client.request(f"textDocument/{dice.choice(methods.split())}", params))
            self.assertIn("result", reply)
            document.edit(*undo)
        self.assertEqual(self.published(), expected)


class Settings(ServerTest):
    GUARDED = "//- main.slang\n#ifndef FAST\n#error slow\n#endif\n"

    def test_the_editors_settings_apply_live(self):
        self.start(self.GUARDED, {"slang": {"predefinedMacros": ["FAST=1"]}})
        self.assertEqual(self.errors(), [])
        self.client.settings = {"slang": {}}
        self.client.send(method="workspace/didChangeConfiguration", params={"settings": None})
        self.assertEqual(self.published(wanted=bool)[0]["code"], "E15900")

    def test_the_active_configuration(self):
        stored = json.dumps({"configurations": {"a": {}, "b": {"defines": {"FAST": 1}}}})
        self.start(f"{self.GUARDED}//- patois.json\n{stored}", {"patois": {"configuration": "b"}})
        self.assertEqual(self.errors(), [])

    def test_a_misspelt_key_is_flagged_in_its_file(self):
        self.start('//- main.slang\nint a;\n//- patois.json\n{\n  "defnes": {}\n}')
        self.client.wait_for(lambda _: str(self.root / "patois.json") in self.client.published)
        (found,) = self.client.published[str(self.root / "patois.json")]["diagnostics"]
        self.assertEqual(point_of(found["range"]["start"]), (1, 2))


class BadInput(ServerTest):
    def test_the_server_answers_and_lives(self):
        self.start("//- main.slang\nimport other;\nint §a;\n//- other.slang\nimport main;\n")
        self.client.send_bytes(b'{"id": 900, "method": ')
        self.assertEqual(self.client.wait_for(lambda m: "error" in m and m["id"] is None)["error"]["code"], -32700)
        self.assertEqual(self.refusal("no/such")["code"], -32601)
        self.assertEqual(self.refusal("textDocument/hover", position="here")["code"], -32602)
        self.assertEqual(
            self.refusal("textDocument/hover", textDocument={"uri": (self.root / "none").as_uri()})["code"], -32602
        )
        far = {"textDocument": {"uri": self.document.uri}, "position": {"line": 99, "character": 99}}
        self.assertIsNone(self.client.ask("textDocument/hover", far))
        self.assertEqual(len(self.errors()), 1)
        self.assertTrue(self.document.hover_names(self.cursor, "a"))

    def test_exit_status(self):
        for shuts_down, status in (True, 0), (False, 1):
            self.start("int a;")
            if shuts_down:
                self.assertIn("result", self.client.reply_to(self.client.request("shutdown")))
            self.client.send(method="exit")
            self.assertEqual(self.client.exit_status(), status)

    def test_nothing_is_answered_before_initialize(self):
        self.start("int a;")
        with Client(f"'{self.client.process.args[0]}' lsp --stdio", {}) as early:
            self.assertEqual(early.reply_to(early.request("shutdown"))["error"]["code"], -32002)
