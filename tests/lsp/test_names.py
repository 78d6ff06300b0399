"""Names of every kind: what hover, definition, signature help and rename make of them, and headers' includers."""

import json
import re
from pathlib import Path

from fixture import ServerTest
from lsp_client import point_at

LIBRARY = Path(__file__).resolve().parents[2] / "analysis/stdlib"


class Reading(ServerTest):
    def test_hover(self):
        for markup, expected in [
            ("float f(float gain) { let g = (float x) => §gain * x; return g(1); }", "float gain"),
            ("uint f(uint3 id) { return id.§xy.x; }", "uint2 xy"),
            ("float f(float3x3 m) { return m.§_m01; }", "An element of `float3x3`"),
            ("void f(uint3 id : §SV_GroupID) {}", "group in the dispatch"),
            ("struct S { int n; int f() { return §this.n; } }", "S this"),
            ("#define TWICE(value) (§value * 2)\n", "parameter of the macro"),
            ("int base;\n#if 0\nint more = §base;\n#endif\n", "int base"),
            ("struct R {\n/// From one number.\n__init(int n) {} }\nR f() { return §R(1); }", "From one number"),
            (
                "struct L { [BackwardDerivative(back)] float §at(float x) { return x; }\n"
                "void back(inout DifferentialPair<float> x, float d) {} }",
                "backward derivative is `L.back`",
            ),
        ]:
            with self.subTest(markup=markup):
                self.start(markup)
                self.assertIn(expected, self.ask("hover")["contents"]["value"])

    def test_every_texture_reads_as_its_alias(self):
        source = "".join(path.read_text() for path in LIBRARY.glob("*.slang"))
        aliases = re.findall(r"typealias (\w+)<(T\b)?[^;]*=\s*(?:_Texture|__SubpassImpl)<", source)
        types = [name + ("<float2>" if element else "") for name, element in aliases if name[0].isupper()]
        self.assertGreater(len(types), 60)
        self.start("".join(f"int f{index}({each} t) {{ return t; }}\n" for index, each in enumerate(types)))
        messages = [each["message"] for each in self.published() if each["severity"] == 1]
        self.assertEqual([re.search("'([^']*)'", each.replace("'int'", ""))[1] for each in messages], types)

    def test_definition(self):
        for markup in [
            "struct R { __init() {} «__init»(float x) {} }\nR f() { return §R(1.0); }",
            "struct R { «__init»(float x) {} }\ntypealias Q = R;\nstatic R r = §Q(1.0);",
            "struct «R» { int n; }\nR f() { return §R(1); }",
            'float «edges»() { return 0; }\n[shader("hull")] [patchconstantfunc("§edges")] void hull() {}',
        ]:
            with self.subTest(markup=markup):
                self.start(markup)
                self.assert_marked(self.ask("definition"))

    def test_references_of_a_constructor(self):
        self.start(
            "//- a.slang\nstruct R { __init() {} §«__init»(float x) {} }\n"
            "//- b.slang\nimport a;\nR f() { R r = R(); return «R»(1.0); }"
        )
        self.assert_marked(self.ask("references", context={"includeDeclaration": True}))

    def test_signature_help(self):
        types = "struct Span { float low; float high; }\nstruct Box<T, int N> {}\n#define MIX(a, b) (a + b)\n"
        for code, parameter in [
            ("Span s = Span(0, §1);", "float high"),
            ("Box<float, §2> b;", "let N : int"),
            ("float x = MIX(1, §2);", "b"),
            ("float x = MIX(1, Span(§2, 3).low);", "float low"),
            ("float3 v = float3(1, 2, §3);", "float z"),
            ("Span s = Span(sizeof(Box<int, 2>), §", "float high"),
            ("Span s = Span(n < 2 ? 0 : 1, §1);", "float high"),
            ("let g = (int count) => count; g(§1);", "int count"),
        ]:
            with self.subTest(code=code):
                self.start(f"{types}void f(int n) {{ {code} }}")
                found = self.ask("signatureHelp")
                parameters = found["signatures"][found["activeSignature"]]["parameters"]
                self.assertEqual(parameters[found["activeParameter"]]["label"], parameter)

    def test_numbers_whose_constructors_take_each_other(self):
        self.start(
            "struct S {}\nextension float2 { __init(float3 v) {} __init(float4 v) {} }\n"
            "extension float3 { __init(float2 v) {} __init(float4 v) {} }\nfloat2 f(S s) { return float2(s); }"
        )
        self.assertEqual([line for line, _ in self.errors()], [4])

    def test_completion_of_a_matrix(self):
        self.start("float f(float2x3 m) { return m.§; }")
        labels = {item["label"] for item in self.ask("completion")["items"]}
        self.assertEqual({"_m12", "_23", "_m20", "_31"} & labels, {"_m12", "_23"})


class Renaming(ServerTest):
    def edits(self):
        """With the warnings that came first."""
        where = {"textDocument": {"uri": self.document.uri}, "position": self.document.position(self.cursor)}
        request, seen = self.client.request("textDocument/rename", where | {"newName": "other"}), []
        reply = self.client.wait_for(lambda m: seen.append(m) or (m.get("id") == request and "method" not in m))
        self.assertNotIn("error", reply)
        found = [{"uri": uri, **each} for uri, edits in reply["result"]["changes"].items() for each in edits]
        return found, [m["params"]["message"] for m in seen if m.get("method") == "window/showMessage"]

    def test_reaches(self):
        for markup in [
            "float f(float §«gain») { let g = (float x) => «gain» * x; return g(1); }",
            'float §«edges»() { return 0; }\n[shader("hull")] [patchconstantfunc("«edges»")] void hull() {}',
            "struct D : IDifferentiable { float §«slope»; }\n"
            "struct P : IDifferentiable { typealias Differential = D; [DerivativeMember(D.«slope»)] float height; }",
            # Branches are checked, so another meaning of the name stays.
            "int §«base»;\n#ifdef A\nint f() { return «base»; }\n#elif B\nint f(int base) { return base; }\n#endif\n",
            "#ifdef A\nhalf «scale»;\n#else\nfloat §«scale»;\n#endif\n#if defined(A)\nhalf f() { return «scale»; }\n#endif\n",
            "//- a.slang\nint §«base»;\n//- b.slang\n#if A\nimport a;\nint n = «base»;\n#endif\n",
            "#define SUM(§«a», b) («a» + b)\nint a = SUM(1, 2);",
            "//- a.slangh\n#if A\n#define «N» 1\n#else\n#define §«N» 2\n#endif\n#define LATER («N» + 1)\n#define ID(N) N\n"
            '//- b.slang\n#include "a.slangh"\n#ifdef «N»\nint n[«N»];\n#endif\n#undef «N»\nint N;\n'
            "//- c.slang\n#define N 5\nint n[N];\n",
        ]:
            with self.subTest(markup=markup):
                self.start(markup)
                found, warnings = self.edits()
                self.assert_marked(found)
                self.assertEqual(warnings, [])

    def test_refuses(self):
        for markup, reason in [
            ("struct A { int §n; }\nstruct B { int n; }\n#if 0\nint f() { return missing.n; }\n#endif\n", "inactive"),
            (
                "struct A { int §n; }\nstruct B { int n; }\n#if X\ntypedef B T;\n#else\ntypedef A T;\n#endif\n"
                "int f(T t) {\n#if X\nt.n++;\n#endif\nreturn t.n; }",
                "something else",
            ),
            ("#define §N 1\nint other;", "already used"),
            ("#define §NA 1\n#define GLUE(x) N##x\nint n = GLUE(A);", "##"),
        ]:
            with self.subTest(markup=markup):
                self.start(markup)
                self.assertIn(reason, self.refusal("textDocument/rename", newName="other")["message"])

    def test_warns_of_the_hosts_files(self):
        self.start('//- io.h\nstruct §Light {};\n//- a.slang\n#include "io.h"\n//- app/main.cpp\n#include "../io.h"\n')
        self.assertEqual(self.edits()[1], ["main.cpp includes io.h too. Your C++ files were not changed."])


class Includers(ServerTest):
    FILES = '//- a.slang\n#define T int\n#include "h.slangh"\n//- h.slangh\nT value;\n'
    FILES += '//- b.slang\n#define T float\n#include "h.slangh"\nfloat f() { return §value; }\n'

    def seen_as(self, header):
        return re.search(r"(\w+) value", header.ask("hover", (0, 2))["contents"]["value"])[1]

    def test_follows_the_user(self):
        self.start(self.FILES)
        header = self.open("h.slangh")
        self.assertEqual(self.seen_as(header), "float")
        self.open("a.slang").ask("definition", (1, 11))
        self.assertEqual(self.seen_as(header), "int")

    def test_a_choice_stays(self):
        self.start(self.FILES)
        header = self.open("h.slangh")
        where = {"textDocument": {"uri": header.uri}}
        found = self.client.ask("patois/includers", where)
        self.assertEqual((found["current"], len(found["candidates"])), (self.document.uri, 2))

        self.client.ask("workspace/executeCommand", header.ask("codeLens")[0]["command"])
        self.ask("definition")
        self.assertEqual(self.seen_as(header), "int")
        self.assertEqual(header.ask("codeLens")[0]["command"]["title"], "Seen through a.slang")


class Surrogates(ServerTest):
    def change(self, begin, end, text):
        self.document.version += 1
        change = {
            "range": {"start": {"line": 0, "character": begin}, "end": {"line": 0, "character": end}},
            "text": text,
        }
        params = {
            "textDocument": {"uri": self.document.uri, "version": self.document.version},
            "contentChanges": [change],
        }
        self.client.send_bytes(
            json.dumps({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params}).encode()
        )
        return self.published()[0]["range"]["start"]["character"]

    def test_half_a_pair_keeps_its_width(self):
        self.start("/*😀*/ int n = nowhere;")
        start = point_at(self.document.text, self.document.text.index("nowhere"))[1] + 1
        self.assertEqual(self.change(2, 2, "\ud83d \\ud83d"), start + 8)
        self.assertEqual(self.change(11, 12, ""), start + 7)
