"""Clients other than the usual one: what they declare, how they spell URIs, and what they refuse."""

import os
import shlex
import subprocess
from pathlib import Path

from fixture import ServerTest
from lsp_client import CAPABILITIES, Client, Document, answers, name_of, point_of

LIGHT = "struct Light { float w; };\n"
KERNEL = "[numthreads(1, 1, 1)] void computeMain() {}\n"
ENDLESS = """
//TEST_INPUT: ubuffer(data=[0], stride=4):out,name=result
RWStructuredBuffer<float> result;
uniform float start;
[numthreads(1, 1, 1)] void computeMain() { while (start == 0) result[0] += 1; }
"""


def declaring(**features):
    return CAPABILITIES | {"textDocument": CAPABILITIES["textDocument"] | features}


def in_workspace(capabilities=CAPABILITIES, **features):
    return capabilities | {"workspace": features}


class ClientTest(ServerTest):
    def exchange(self, method="client/ping", params=None):
        """Everything that the server sends up to its answer, which is last."""
        request, seen = self.client.request(method, params or {}), []
        self.client.wait_for(lambda message: seen.append(message) or answers(message, request))
        return seen


class Capabilities(ClientTest):
    def test_kinds_are_those_that_the_client_knows(self):
        text = "struct S {}; enum E { A }; static const int c = 1; int f() { return § }"
        newer = {"valueSet": list(range(1, 27))}
        declared = declaring(documentSymbol={"symbolKind": newer}, completion={"completionItemKind": newer})
        for capabilities, symbols, completions in ({}, [5, 14], [7, 12]), (declared, [23, 22], [22, 21]):
            self.start(text, capabilities=capabilities)
            kinds = {symbol["name"]: symbol["kind"] for symbol in self.ask("documentSymbol")}
            self.assertEqual([kinds["S"], kinds["A"]], symbols)
            kinds = {item["label"]: item["kind"] for item in self.ask("completion")["items"]}
            self.assertEqual([kinds["S"], kinds["c"]], completions)

    def test_notes_are_linked_or_spelt_out(self):
        text = "struct S {};\nstruct S {};\n"
        self.start(text, capabilities=declaring(publishDiagnostics={"relatedInformation": True}))
        (linked,) = self.published()
        (note,) = linked["relatedInformation"]
        self.start(text)
        (plain,) = self.published()
        self.assertNotIn("relatedInformation", plain)
        self.assertEqual(plain["message"], f"{linked['message']}\nmain.slang:1: {note['message']}")

    def test_a_code_links_to_its_explanation(self):
        text = "void f() { continue; }\n"
        self.start(text, capabilities=declaring(publishDiagnostics={"codeDescriptionSupport": True}))
        (linked,) = self.published()
        page = subprocess.check_output([os.environ["PATOIS"], "explain", linked["code"]])
        self.assertEqual(Path(name_of(linked["codeDescription"]["href"])).read_bytes(), page)

        self.start(text, capabilities=declaring(publishDiagnostics={}))
        self.assertNotIn("codeDescription", self.published()[0])

    def test_a_parameter_whose_text_is_in_another(self):
        offsets = {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": True}}}
        self.start("void é(uint ab, int a) {}\nvoid g() { é(1, §); }", capabilities=declaring(signatureHelp=offsets))
        (found,) = self.ask("signatureHelp")["signatures"]
        self.assertEqual(found["label"], "void é(uint ab, int a)")
        self.assertEqual([parameter["label"] for parameter in found["parameters"]], [[7, 14], [16, 21]])

    def test_a_hover_has_the_favourite_format(self):
        self.start("int §a;", capabilities=declaring(hover={"contentFormat": ["plaintext", "markdown"]}))
        self.assertEqual(self.ask("hover")["contents"]["kind"], "plaintext")

    def test_changes_of_settings_are_subscribed_to(self):
        self.start("int a;")
        self.client = self.enterContext(Client(shlex.join(self.client.process.args), {}))
        capabilities = in_workspace(didChangeConfiguration={"dynamicRegistration": True})
        self.client.ask("initialize", {"processId": None, "rootUri": None, "capabilities": capabilities})
        self.client.send(method="initialized", params={})
        (asked,) = (m["params"] for m in self.exchange() if m.get("method") == "client/registerCapability")
        self.assertEqual([each["method"] for each in asked["registrations"]], ["workspace/didChangeConfiguration"])

    def test_a_change_outside_the_editor_refreshes_what_is_pulled(self):
        refreshes = {name: {"refreshSupport": True} for name in ("diagnostics", "semanticTokens")}
        capabilities = in_workspace({"textDocument": {"diagnostic": {}}}, **refreshes)
        self.start(f"//- main.slang\nimport light;\n//- light.slang\n{LIGHT}", capabilities=capabilities)
        both = ["workspace/semanticTokens/refresh", "workspace/diagnostic/refresh"]
        for name, expected in ("light.slang", both), ("patois.json", both), ("main.slang", []):
            change = {"uri": (self.root / name).as_uri(), "type": 2}
            self.client.send(method="workspace/didChangeWatchedFiles", params={"changes": [change]})
            self.assertEqual([message["method"] for message in self.exchange()[:-1]], expected)


class Places(ClientTest):
    def test_each_spelling_of_a_file_names_it(self):
        for prefix in "file:", "FILE://", "file://LocalHost":
            self.start(f"//- main.slang\nimport light;\nLight §l;\n//- light.slang\n{LIGHT}")
            self.assertEqual(self.errors(), [])
            Document(self.client, (self.root / "light.slang").as_uri().replace("file://", prefix), "")
            self.assertEqual(self.published(wanted=bool)[0]["code"], "E30015")

    def test_an_open_document_keeps_its_spelling(self):
        self.start("int §a;")
        other = {"uri": self.document.uri.replace("main", "%6Dain"), "type": 2}
        self.client.send(method="workspace/didChangeWatchedFiles", params={"changes": [other]})
        self.assertEqual(list(self.ask("rename", newName="b")["changes"]), [self.document.uri])

    def test_the_ranges_of_calls_are_in_the_callers_file(self):
        self.start('//- main.slang\nvoid §leaf() {}\nvoid top() { «leaf»();\n#include "more.h"\n}\n//- more.h\nleaf();')
        (incoming,) = self.client.ask("callHierarchy/incomingCalls", {"item": self.ask("prepareCallHierarchy")[0]})
        (outgoing,) = self.client.ask("callHierarchy/outgoingCalls", {"item": incoming["from"]})
        for call in incoming, outgoing:
            self.assert_marked([{"range": site} for site in call["fromRanges"]])

    def test_columns_in_a_closed_file_that_is_latin_1(self):
        line = "/* © größe 90° */ Light l;"
        for encoding, codec, unit in ("utf-16", "utf-16-le", 2), ("utf-8", "utf-8", 1):
            general = {"general": {"positionEncodings": [encoding]}}
            self.start("//- light.slang\nstruct §Light {};", capabilities=CAPABILITIES | general)
            (self.root / "user.slang").write_bytes(f"import light;\n{line}".encode("latin-1"))
            change = {"uri": (self.root / "user.slang").as_uri(), "type": 1}
            self.client.send(method="workspace/didChangeWatchedFiles", params={"changes": [change]})
            (use,) = self.ask("references", context={"includeDeclaration": False})
            self.assertEqual(point_of(use["range"]["start"]), (1, len(line.split("Light")[0].encode(codec)) // unit))


class LifeCycle(ClientTest):
    def run_kernel(self):
        return self.exchange("patois/run", {"textDocument": {"uri": self.document.uri}})

    def test_progress_has_a_new_token_each_time(self):
        self.start(KERNEL, capabilities=CAPABILITIES | {"window": {"workDoneProgress": True}})
        runs = {}
        for message in self.run_kernel() + self.run_kernel() + self.exchange():
            if message.get("method") == "$/progress":
                runs.setdefault(message["params"]["token"], []).append(message["params"]["value"]["kind"])
        self.assertEqual(
            [(kinds[0], {*kinds[1:-1]}, kinds[-1]) for kinds in runs.values()], [("begin", {"report"}, "end")] * 2
        )

    def test_no_progress_on_a_token_that_is_refused(self):
        self.start(KERNEL, capabilities=CAPABILITIES | {"window": {"workDoneProgress": True}})
        self.client.refused.add("window/workDoneProgress/create")
        seen = self.run_kernel()
        self.assertIn("result", seen[-1])
        methods = [message.get("method") for message in seen + self.exchange()]
        self.assertEqual((methods.count("window/workDoneProgress/create"), methods.count("$/progress")), (1, 0))

    def test_a_shutdown_answers_what_is_running(self):
        self.start(ENDLESS)
        running = self.client.request("patois/run", {"textDocument": {"uri": self.document.uri}})
        self.client.request("shutdown")
        self.assertEqual(self.client.reply_to(running)["error"]["code"], -32800)

    def test_what_is_no_request(self):
        self.start("int a;")
        self.exchange()
        for message, answered in ({"id": "a"}, "a"), ({"id": 70, "method": 1}, 70), ({"id": [], "method": "m"}, None):
            self.client.send(**message)
            reply = self.client.wait_for(lambda m: "error" in m)
            self.assertEqual((reply["id"], reply["error"]["code"]), (answered, -32600))
