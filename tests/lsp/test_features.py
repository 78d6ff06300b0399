"""The editor's features, through the built server."""

import re
from pathlib import Path

from fixture import ServerTest
from lsp_client import name_of, point_at

LOBES = """\
//- lobes.slang
module lobes;
public interface ILobe
{
    /// What the optimiser adjusts.
    public associatedtype Params : IDifferentiable;
    [Differentiable]
    public static float eval(Params params, no_diff float cosine);
}
public struct GlossParams : IDifferentiable { public float gain; public int mode; }
public struct Gloss : ILobe
{
    public typealias Params = GlossParams;
    [Differentiable]
    public static float eval(Params params, no_diff float cosine) { return params.gain * cosine; }
}
[BackwardDerivative(quantiseBackward)]
public float quantise(float level) { return round(level); }
public void quantiseBackward(inout DifferentialPair<float> level, float gradient) { level = diffPair(level.p, gradient); }
"""


def with_lobes(main, *marks):
    """The library with these of its texts marked, and a main file that imports it."""
    library = LOBES
    for mark in marks:
        plain = re.sub("[«»]", "", mark)
        assert library.count(plain) == 1, mark
        library = library.replace(plain, mark)
    return f"{library}//- main.slang\nimport lobes;\n{main}\n"


class Navigation(ServerTest):
    def check(self, method, markup, **extra):
        with self.subTest(markup=markup[-200:]):
            self.start(markup)
            self.assert_marked(self.ask(method, **extra))

    def test_definition(self):
        self.check("definition", with_lobes("float f(GlossParams p) { return p.g§ain; }", "float «gain»"))
        self.check("definition", "float f(int a);\nfloat «f»(float a) { return a; }\nfloat g() { return §f(1.5); }")
        self.check("definition", "float f(int a);\nfloat g() { return §f(1); }\nfloat «f»(int a) { return a; }")
        self.check("definition", "#define TWICE(x) (x + x)\nint f(int «n») { return TWICE(§n); }")
        self.check("definition", '//- a.h\n#define «SIZE» 4\n//- main.slang\n#include "a.h"\nint a[§SIZE];')
        self.check("definition", with_lobes("", "«»module").replace("import lobes", "import lo§bes"))
        self.check("definition", "struct S { int «a»; };\nvoid f(S s) {\n  int b = s.§a +\n  float c;\n")

    def test_derivatives_lead_both_ways(self):
        self.check("definition", with_lobes("", "void «quantiseBackward»").replace("float quantise", "float §quantise"))
        self.check("definition", with_lobes("", "float «quantise»").replace("void quantise", "void §quantise"))

    def test_the_library_opens_as_a_file(self):
        self.start("float f(float x) { return §smoothstep(0, 1, x); }")
        (found,) = self.ask("definition")
        line = Path(name_of(found["uri"])).read_text().split("\n")[found["range"]["start"]["line"]]
        self.assertTrue(line[found["range"]["start"]["character"] :].startswith("smoothstep"))

    def test_type_definition(self):
        self.check("typeDefinition", "struct «S» { int a; };\nvoid f(S list[2]) { let b = §list; }")

    def test_declaration(self):
        self.check("declaration", "interface I { int «f»(); }\nstruct S : I { int §f() { return 1; } }")

    def test_implementations(self):
        self.check("implementation", "interface §I {}\ninterface «J» : I {}\nstruct «S» : J {}\nstruct T {}")
        self.check(
            "implementation",
            "//- a.slang\ninterface I { int §f(); }\n//- b.slang\nimport a;\nstruct S : I { int «f»() { return 1; } }\nint f() { return 2; }",
        )

    def test_references(self):
        stranger = "//- other.slang\nfloat quantise(float x) { return quantise(x); }\n"
        user = "//- user.slang\nimport lobes;\nstatic float v = «quantise»(2);\n"
        main = with_lobes("float f() { return «§quantise»(1); }", "float «quantise»")
        self.check("references", main + stranger + user, context={"includeDeclaration": True})
        self.check(
            "references", "#define §A 1\n#ifdef «A»\nint a = «A»;\n#endif", context={"includeDeclaration": False}
        )
        self.check("documentHighlight", "int f(int «a») { { int a = 1; a++; } return «§a»; }")

    def test_references_reach_shader_headers_and_not_cpp(self):
        home = "//- main.slang\nstatic int «§count»;\n"
        user = '//- user.slang\nimport main;\n#include "inc/outer.h"\n//- inc/outer.h\n#include "inner.h"\n'
        headers = "//- inc/inner.h\nint f() { return «count»; }\n//- host.h\nint g() { return count; }\n"
        self.check("references", home + user + headers, context={"includeDeclaration": True})

    def test_call_hierarchy(self):
        self.start(
            "int leaf() { return 1; }\nint §middle() { return leaf() + leaf(); }\nint top() { return middle(); }"
        )
        (item,) = self.ask("prepareCallHierarchy")
        (caller,) = self.client.ask("callHierarchy/incomingCalls", {"item": item})
        (callee,) = self.client.ask("callHierarchy/outgoingCalls", {"item": item})
        self.assertEqual((caller["from"]["name"], callee["to"]["name"], len(callee["fromRanges"])), ("top", "leaf", 2))

    def test_type_hierarchy(self):
        self.start("interface I {}\ninterface §J : I {}\nstruct S : J {}")
        (item,) = self.ask("prepareTypeHierarchy")
        for direction, name in ("supertypes", "I"), ("subtypes", "S"):
            self.assertEqual([t["name"] for t in self.client.ask(f"typeHierarchy/{direction}", {"item": item})], [name])

    def test_symbols_survive_an_unclosed_brace(self):
        self.start(with_lobes("void order()\n{\n    if (true)\n    {\n§}\nstruct Slab { float entry; };"))
        outline = [(s["name"], [c["name"] for c in s["children"]]) for s in self.ask("documentSymbol")]
        self.assertEqual(outline, [("order", []), ("Slab", ["entry"])])
        self.assertEqual(self.errors(), [(6, "E20001")])
        found = self.client.ask("workspace/symbol", {"query": "qback"})
        self.assertEqual([s["name"] for s in found], ["quantiseBackward"])
        self.assertEqual([Path(link["target"]).name for link in self.ask("documentLink")], ["lobes.slang"])


class Reading(ServerTest):
    def hover(self, markup, *expected):
        with self.subTest(markup=markup[-200:]):
            self.start(markup)
            text = self.ask("hover")["contents"]["value"]
            for part in expected:
                self.assertIn(part, text)

    def test_hover(self):
        self.hover(with_lobes("void f<L : ILobe>(L.§Params p) {}"), "IDifferentiable", "What the optimiser adjusts.")
        self.hover(with_lobes("void f(§GlossParams p) {}"), "struct Differential { float gain; }")
        self.hover(
            with_lobes("float f() { return §quantise(1); }"), "float level", "backward derivative is `quantiseBackward`"
        )
        self.hover(
            "[Differentiable] float f(float x) { return x; }\nvoid g() { var p = diffPair(1.0); §bwd_diff(f)(p, 1); }",
            "void",
            "inout DifferentialPair<float>",
        )
        self.hover("static const int §n = 3 * 4;", "`12`")
        self.hover("T id<T>(T x) { return x; }\nint a = §id(1);", "int x")
        self.hover("#define SQUARE(x) x * x\nint a = §SQUARE(3);", "#define SQUARE(x)", "3 * 3")

    def test_hover_resolves_associated_types(self):
        text = """
            interface IFoo { associatedtype FooType; }
            extension float : IFoo { typealias FooType = float; }
            extension<T : IFoo, let N : int> Array<T, N> : IFoo { typealias FooType = Array<T.FooType, N>; }
            struct Box<T : IFoo> { T.FooType item; }
            void f(Box<float[2]> box) { let a = box.item; }
            """
        steps = "`float.FooType` is `float`, by an extension of `float`", "`float[2].FooType` is `float[2]`"
        self.hover(text.replace("box.item", "box.§item"), "float[2] Box<float[2]>.item", *steps)
        self.hover(text.replace("f(Box", "f(§Box"), *steps)
        self.hover(text.replace("FooType item", "§FooType item"), "In `Box<float[2]>` it is `float[2]`")

    def test_hover_gives_the_layout(self):
        self.hover("struct §S { half a; float3 b; }", "size 16, alignment 4")
        self.hover("struct S { half a; float3 §b; }", "offset 4, size 12")

    def test_hover_gives_the_binding(self):
        text = """
            struct Material { float gain; float3 tint; Texture2D albedo; }
            uniform float time;
            SamplerState smooth;
            ParameterBlock<Material> material;
            [shader("compute")] void k(uniform uint first, uniform float2 scale) {}
            """
        self.hover(text.replace("smooth", "§smooth"), "set 0, binding 1")
        self.hover(text.replace("time", "§time"), "offset 0, size 4, in set 0, binding 0")
        self.hover(text.replace("albedo", "§albedo"), "set 1, binding 1")
        self.hover(text.replace("tint", "§tint"), "offset 16, size 12, in set 1, binding 0")
        self.hover(text.replace("scale", "§scale"), "offset 8, size 8, in the push constants")

    def test_comments_stay_text(self):
        self.hover("/// See ![x](y) <b> and `a<b>`.\nint §a;", r"See !\[x\](y) \<b\> and `a<b>`.")

    def test_no_hover_in_a_comment(self):
        self.start("// wo§rd\nint word;")
        self.assertIsNone(self.ask("hover"))

    def test_semantic_tokens(self):
        self.start("[Differentiable]\nfloat f(float x, int n) { return x; }\n#if 0\nint off;\n#endif\n")
        legend = self.client.capabilities["semanticTokensProvider"]["legend"]
        data, line, column, tokens = self.ask("semanticTokens/full")["data"], 0, 0, {}
        for down, right, length, kind, bits in zip(*[iter(data)] * 5, strict=True):
            line, column = line + down, right if down else column + right
            modifiers = [name for bit, name in enumerate(legend["tokenModifiers"]) if bits >> bit & 1]
            tokens[self.document.lines[line][column : column + length]] = [legend["tokenTypes"][kind], *modifiers]
        self.assertEqual(tokens["x"], ["parameter", "differentiable"])
        self.assertEqual(tokens["n"], ["parameter", "declaration"])
        self.assertEqual(tokens["int off;"], ["comment", "inactive"])

    def test_inlay_hints(self):
        self.start("float2 f(int count, int size) { let a = f(1, size); return a; }")
        self.assertEqual([hint["label"] for hint in self.ask("inlayHint")], [": float2", "count:"])

    def test_folds_and_selections(self):
        self.start("// a\n// b\nint f(int x)\n{\n    return 1 + §x * 2;\n}\n")
        self.assertEqual([(fold["startLine"], fold["endLine"]) for fold in self.ask("foldingRange")], [(0, 1), (2, 4)])
        (selection,) = self.ask("selectionRange", positions=[self.document.position(self.cursor)])
        grown = selection["parent"]["range"]
        self.assertEqual(self.document.lines[4][grown["start"]["character"] : grown["end"]["character"]], "x * 2")

    def test_signature_help(self):
        self.start("void f(int one) {}\nvoid f(int one, vector<int, 2> two) {}\nvoid g() {\n  f(max(1, 2), §\n}")
        found = self.ask("signatureHelp")
        active = found["signatures"][found["activeSignature"]]
        self.assertEqual(
            (len(found["signatures"]), active["parameters"][found["activeParameter"]]["label"]), (2, "int2 two")
        )


class Writing(ServerTest):
    def completes(self, markup, present, absent=""):
        with self.subTest(markup=markup[-200:]):
            self.start(markup)
            labels = {item["label"] for item in self.ask("completion")["items"]}
            self.assertEqual(labels & set(f"{present} {absent}".split()), set(present.split()))

    def test_completion(self):
        self.completes(with_lobes("void f(GlossParams p) {\n  p.§\n  int b;\n}"), "gain mode", "f return")
        self.completes("void f(float3 v) { max(v.§, 1); }", "x xyz rgb", "w")
        self.completes("void f(int before) { be§; int later; }", "before f return dot", "later namespace")
        self.completes("enum E { One }\nE e = E::§;", "One")
        self.completes("struct Light {}\nLi§\n", "Light struct")
        self.completes("[Diff§]\nfloat f();", "Differentiable", "dot")
        self.completes(
            "[__AttributeUsage(_AttributeTargets.Var)]\nstruct ui_SliderAttribute {}\n[ui::§]\nfloat a;", "Slider"
        )
        self.completes("float4 f() : SV_§ { return 0; }", "SV_Target", "dot")
        self.completes("//- a/b-c.slang\n\n//- main.slang\nimport §", "a.b_c", "main")
        self.completes('//- a/b.h\n\n//- main.slang\n#include "a/§"', "a/b.h")
        self.completes("int a; // a§", "", "a")

    def test_completion_ranks_locals_first_and_imports(self):
        self.start(LOBES + "//- main.slang\nfloat f(float quanta) { return qua§; }")
        self.client.ask("workspace/symbol", {"query": ""})
        items = sorted(self.ask("completion")["items"], key=lambda item: item["sortText"])
        self.assertEqual(items[0]["label"], "quanta")
        (edit,) = next(item for item in items if item["label"] == "quantise")["additionalTextEdits"]
        self.assertEqual(edit["newText"].strip(), "import lobes;")

    def fixes(self, markup, title):
        """The fix must leave no error, and change a file."""
        with self.subTest(title=title):
            self.start(markup)
            before = dict(self.texts)
            at = self.document.position(self.cursor)
            actions = self.ask("codeAction", range={"start": at, "end": at}, context={"diagnostics": []})
            self.assertIn(title, [action["title"] for action in actions])
            self.apply(next(action["edit"] for action in actions if action["title"] == title))
            # An edit of another file leaves this one's version as it was, so the old errors may come first.
            self.published(wanted=lambda found: all(each["severity"] != 1 for each in found))
            self.assertNotEqual(self.texts, before)

    def test_fixes(self):
        lost = "float g(float x) { return x; }\n[Differentiable]\nfloat f(float x) { return §g(x); }"
        self.fixes(LOBES + "//- main.slang\n// Note.\n\nfloat f() { return §quantise(1); }", "Import 'lobes'")
        self.fixes("struct S { int width; };\nint f(S s) { return s.§widht; }", "Change to 'width'")
        self.fixes(lost, "Mark 'g' [Differentiable]")
        self.fixes(lost, "Drop the derivative with no_diff")
        self.fixes(
            "[Differentiable]\nfloat f(float x) {\n  §while (x > 1) x *= 0.5;\n  return x;\n}",
            "Bound the loop with [MaxIters]",
        )
        self.fixes("struct S {\n  int a;\n  void f() { §a = 1; }\n}", "Mark 'f' [mutating]")
        self.fixes(
            "interface I { int f(int a); property p : int { get; set; } }\nstruct §S : I {}",
            "Implement the missing requirements",
        )
        self.fixes("float §f(float x, int n) { return x; }", "Write a custom backward derivative")
        self.fixes("float §f(float x, int n) { return x; }", "Write a custom forward derivative")

    def test_fixes_of_one_word(self):
        default = "interface I { int f() { return 1; } }\n"
        throws = "enum E { A }\nint g() throws E { return 1; }\n"
        lamp = "//- lamp.slang\nmodule lamp;\npublic struct Lamp { %s float watts; }\n//- main.slang\nimport lamp;\n"
        for title, markup in [
            ("Add 'override'", default + "struct S : I { [ForceInline] int §f() { return 2; } }"),
            ("Remove 'override'", "struct S { override int §f() { return 2; } }"),
            ("Add 'try'", throws + "int f() throws E { return §g(); }"),
            ("Add 'new'", "class C { __init() {} }\nvoid f() { C c = §C(); }"),
            ("Remove 'new'", "struct S { __init() {} }\nvoid f() { S s = §new S(); }"),
            ("Change '=' to '=='", "int f(int a) { if (a §= 1) return 2; return a; }"),
            ("Change '->' to '.'", "struct S { int a; }\nint f(S s) { return s->§a; }"),
            ("Change 'let' to 'var'", "int f() { let a = 1; §a = 2; return a; }"),
            ("Change 'let' to 'var'", "int2 f() { let a = int2(1); a.§x = 2; return a; }"),
            ("Add 'public'", lamp % "" + "float f(Lamp l) { return l.§watts; }"),
            ("Change 'private' to 'public'", lamp % "private" + "float f(Lamp l) { return l.§watts; }"),
            ("Remove 'inout'", "§inout struct S { int a; }"),
            ("Add 'static'", "const float §gain = 2;"),
            ("Mark 'f' [Differentiable]", "float g(float x) { return x; }\nfloat f(float x) { return §no_diff g(x); }"),
            ("Mark 'f' [Differentiable]", "float f(float x) { return x; }\nvoid g() { fwd_diff(§f)(diffPair(1.0)); }"),
            (
                "Mark 'f' [Differentiable]",
                "interface I { [Differentiable] float f(float x); }\nstruct S : I { float §f(float x) { return x; } }",
            ),
        ]:
            self.fixes(markup, title)

    def test_rename_refuses(self):
        for markup, name, reason in [
            ("float f(float x) { return §sin(x); }", "sine", "standard library"),
            ("int §a; int b;", "b", "already declared"),
            ("int f(int a) { int §b = 1; return a + b; }", "a", "already means"),
            ("int §a;", "struct", "keyword"),
            ("struct S { int §size; }\nint f() { return missing.size; }", "z", "not clear"),
            ("int §a;", "1x", "not a valid name"),
            ("int §ab;\n#define GLUE(x) a##x\nint c = GLUE(b);", "z", "##"),
        ]:
            with self.subTest(markup=markup):
                self.start(markup)
                self.assertIn(reason, self.refusal("textDocument/rename", newName=name)["message"])

    def test_renaming_keeps_the_code_valid_and_can_be_undone(self):
        main = "#define GAIN(p) p.gain\nfloat f<L : ILobe>(L.Params p) { return quantise(L.eval(p, 1)); }\n"
        main += "float g(Gloss.Params start) { return §f<Gloss>(start) + GAIN(start) + Gloss.eval(start, 2); }"
        self.start(with_lobes(main))
        original = dict(self.texts)
        for name in "gain", "ILobe", "Params", "quantise", "eval", "Gloss", "start", "L":
            with self.subTest(name=name):
                for old, new in (name, "renamed"), ("renamed", name):
                    text = self.document.text
                    point = point_at(text, re.search(rf"\b{old}\b", text).start())
                    self.apply(self.document.ask("rename", point, newName=new))
                    self.assertNotRegex("".join(self.texts.values()), rf"\b{old}\b")
                    self.assertEqual(self.errors(), [])
                self.assertEqual(self.texts, original)


class Formatting(ServerTest):
    TEXT = "float f(float x){\nif(x>0)\nreturn x;\nreturn 0.0;}\n"

    def formatted(self, method, size, **extra):
        self.start(self.TEXT)
        edits = self.ask(method, options={"tabSize": size, "insertSpaces": True}, **extra)
        self.apply({"changes": {self.document.uri: edits}})
        return self.document.text

    def test_follows_the_editors_indentation(self):
        self.assertIn("\n  return 0.0;\n}", self.formatted("formatting", 2))
        self.assertIn("\n        return 0.0;\n}", self.formatted("formatting", 8))

    def test_a_range_changes_only_its_lines(self):
        lines = {"start": {"line": 1, "character": 0}, "end": {"line": 2, "character": 0}}
        self.assertEqual(
            self.formatted("rangeFormatting", 2, range=lines).splitlines()[:3],
            ["float f(float x){", "  if (x > 0)", "return x;"],
        )


class LostGradient(ServerTest):
    def test_the_fix_keeps_the_derivative(self):
        self.start("struct Span { float low; }\n[Differentiable] float f(float x) { Span s = { §x }; return s.low; }\n")
        self.assertEqual([each["code"] for each in self.published()], ["lost-gradient"])
        where = {"line": 1, "character": 0}
        actions = self.ask("codeAction", range={"start": where, "end": where}, context={"diagnostics": []})
        self.apply(next(action for action in actions if "IDifferentiable" in action["title"])["edit"])
        self.assertIn("struct Span : IDifferentiable {", self.document.text)
