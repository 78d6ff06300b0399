"""The refactorings: what each writes, and what each refuses. `⟦...⟧` is the selection, and `§` the cursor."""

import re
import textwrap

from fixture import ServerTest
from lsp_client import CAPABILITIES, point_at


class RefactoringTest(ServerTest):
    def request(self, name, markup, **answers):
        markup = textwrap.dedent(markup).lstrip("\n")
        selected = re.search(r"⟦(.*)⟧", markup, re.DOTALL)
        self.start(markup.replace("⟦", "§").replace("⟧", ""))
        begin = sum(len(line) + 1 for line in self.document.lines[: self.cursor[0]]) + self.cursor[1]
        end = point_at(self.document.text, begin + (len(selected[1]) if selected else 0))
        selection = {"start": self.document.position(self.cursor), "end": self.document.position(end)}
        params = {"textDocument": {"uri": self.document.uri}, "range": selection, "refactoring": name, **answers}
        return self.client.reply_to(self.client.request("patois/refactor", params))

    def gives(self, name, markup, *expected, **answers):
        """Each expected piece is in some file afterwards, but for its white space."""
        with self.subTest(markup=markup):
            reply = self.request(name, markup, **answers)
            self.assertNotIn("error", reply)
            self.apply(reply["result"])
            for piece in expected:
                self.assertIn(piece, " ".join(" ".join(self.texts.values()).split()))
            self.assertEqual(self.errors(), [])

    def refuses(self, name, markup, reason, **answers):
        with self.subTest(markup=markup):
            self.assertIn(reason, self.request(name, markup, **answers).get("error", {}).get("message", "no refusal"))


class Variables(RefactoringTest):
    def test_extract(self):
        name = "extractVariable"
        self.gives(name, "float f(float x) { return ⟦(x + 1)⟧ * 2; }", "const float value = x + 1; return value * 2;")
        self.gives(name, "float f(float value) { return ⟦value * 2⟧; }", "const float value2 = value * 2;")
        self.gives(name, "float f(int n) { return ⟦n / 2⟧; }", "const int value = n / 2;")
        self.gives(
            name,
            "int f(int n) { if (n > 0) n = ⟦n * n⟧; else n = 1; return n; }",
            "if (n > 0) { const int value = n * n; n = value; } else n = 1;",
        )

    def test_extract_refuses(self):
        for body, reason in [
            ("return n > 0 && ⟦a[n] > 1⟧;", "not always evaluated"),
            ("while (⟦n * 2⟧ > 0) n--; return true;", "head of a loop"),
            ("⟦a[n]⟧ = 1; return true;", "written to"),
            ("return n++ > ⟦n * 2⟧;", "side effects"),
            ("return TWICE(⟦n + 1⟧) > 0;", "macro"),
        ]:
            self.refuses("extractVariable", f"#define TWICE(x) (x + x)\nbool f(int n, int a[4]) {{ {body} }}", reason)

    def test_inline(self):
        name = "inlineVariable"
        self.gives(name, "int f(int a) { int §b = a + 1; return b * abs(b); }", "{ return (a + 1) * abs(a + 1); }")
        self.gives(name, "float f(int a) { float §b = 1; return a / b; }", "return a / float(1);")
        self.gives(name, "float f() { float3 §b = 1; return length(b); }", "return length(float3(1));")
        self.gives(name, "int f(int a) { int §b = -a; return -b; }", "return -(-a);")

    def test_inline_refuses(self):
        for body, reason in [
            ("int §b = a; b++; return b;", "changed after"),
            ("int §b = a; a++; return b;", "changed before the last use"),
            ("int §b = a; int s = 0; for (int i = 0; i < 3; i++) { s += b; a++; } return s;", "changed before"),
            ("int §b = all[0]; all[a] = 1; return b;", "changed before"),
            ("int §b = a++; return b + b;", "side effects"),
            ("int §b = WaveActiveSum(a); if (a > 0) return b; return 0;", "other threads"),
            ("int §b = a; { int a = 2; return a + b; }", "declared again"),
            ("int §b = a;\n#if 0\nb++;\n#endif\nreturn b;", "inactive"),
        ]:
            self.refuses("inlineVariable", f"RWStructuredBuffer<int> all;\nint f(int a) {{ {body} }}", reason)


class Functions(RefactoringTest):
    def test_extract_keeps_the_layout(self):
        reply = self.request(
            "extractFunction",
            """
            [Differentiable]
            float f(float x, no_diff float k)
            {
                float sum = 0;
                ⟦float y = x * k;
                if (y > 0)
                    sum += y;⟧
                return sum * y;
            }
            """,
        )
        self.apply(reply["result"])
        expected = """\
            [Differentiable]
            float f(float x, no_diff float k)
            {
                float sum = 0;
                float y = extracted(x, k, sum);
                return sum * y;
            }

            [Differentiable]
            float extracted(float x, no_diff float k, inout float sum)
            {
                float y = x * k;
                if (y > 0)
                    sum += y;
                return y;
            }
            """
        self.assertEqual(self.document.text, textwrap.dedent(expected))

    def test_extract(self):
        name = "extractFunction"
        self.gives(
            name,
            "int f(int n) { ⟦int a = n; int b = a * a;⟧ return a + b; }",
            "int a; int b; extracted(n, a, b);",
            "void extracted(int n, out int aOut, out int bOut)",
        )
        self.gives(name, "struct S { int n; [mutating] void f() { ⟦n++;⟧ } }", "[mutating] void extracted() { n++; }")
        self.gives(
            name,
            "T f<T : IArithmetic>(T a) { return ⟦a + a⟧; }",
            "extracted<T>(a)",
            "T extracted<T : IArithmetic>(T a)",
        )
        self.gives(name, "int f(int n) { ⟦if (n > 0) return 1; return 2;⟧ }", "{ return extracted(n); }")
        self.refuses(name, "int f(int n) { ⟦if (n > 0) return 1;⟧ return 2; }", "'return'")
        self.refuses(name, "void f(int n) { while (true) { ⟦if (n > 0) break;⟧ } }", "'break'")

    def test_inline(self):
        name = "inlineFunction"
        self.gives(
            name,
            "float g(float x) { return x + 1; }\nfloat f(int n) { return 2 * §g(n); }",
            "return 2 * (float(n) + 1);",
        )
        self.gives(
            name,
            "int g(int x) { int y = x * x; x++; return y + x; }\nint f(int y) { return §g(y); }",
            "int x = y; int y2 = x * x; x++; return y2 + x;",
        )
        self.gives(
            name,
            "void g(out int r, int x) { r = 1; r += x; }\nint f(int n) { §g(n, n); return n; }",
            "n = r; return n;",
        )
        self.gives(
            name,
            "struct S { int n; int g() { return n * n; } }\nint f(S s) { return s.§g(); }",
            "{ return s.n * s.n; }",
        )
        self.gives(
            name,
            "//- a.slang\nnamespace ns { static const int k = 2; T g<T : IArithmetic>(T x) { return x * T(k); } }\n"
            "//- main.slang\nimport a;\nfloat f(float v) { return ns.§g(v); }",
            "return v * float(ns.k);",
        )

    def test_inline_refuses(self):
        for callee, reason in [
            ("int g(int x) { if (x > 0) return 1; return 2; }", "returns from"),
            ("static int n; int g(int x) { return n + x; }", "means something else"),
            ("int g(int x) { static int calls; return calls++; }", "static"),
        ]:
            self.refuses("inlineFunction", callee + "\nint f(int n) { return §g(n); }", reason)


class Parameters(RefactoringTest):
    CALLER = "//- main.slang\nimport a;\n#define CALL(x) g(x, 2)\nint f() { return g(g(1, 2), 3) + CALL(4); }\n"

    def test_add(self):
        self.gives(
            "addParameter",
            "//- a.slang\nint §g(int a, int b, int c = 0) { return a; }\n" + self.CALLER,
            "int g(int a, int b, bool fast, int c = 0)",
            "g(g(1, 2, true), 3, true)",
            "g(x, 2, true)",
            declaration="bool fast",
            value="true",
        )
        self.gives("addParameter", "int §g(void) { return 1; }\nint f() { return g(); }", "g(float added)", "g(0)")
        self.refuses("addParameter", "int §g(int a) { return a; }\nint g(int a, int b) { return b; }", "overload")
        self.refuses("addParameter", "int §g() { return 1; }\n#if 0\nint n = g();\n#endif\n", "inactive")

    def test_a_requirement_changes_with_its_implementations(self):
        code = "interface I { int at(int n); }\nstruct A : I { int §at(int n) { return 1; } }\n"
        code += "struct B : I { int at(int n) { return %s; } }\nint f<T : I>(T t) { return t.at(3); }"
        self.gives("addParameter", code % 2, "at(int n, float added); }", "added) { return 2; }", "t.at(3, 0)")
        code = code.replace("§at(int n", "at(int §n")
        self.gives("removeParameter", code % 2, "int at(); }", "at() { return 2; }", "t.at()")
        self.refuses("removeParameter", code % "n", "main.slang:3 uses 'n'")

    def test_remove(self):
        name = "removeParameter"
        self.gives(
            name, "//- a.slang\nint g(int §a, int b) { return b; }\n" + self.CALLER, "g(int b)", "g(2)", "return g(3) +"
        )
        self.refuses(name, "int g<T = int>(T §a) { return sizeof(T); }\nint n = g(1.0l);", "infer 'T'")
        self.refuses(name, "int g(int §a) { return a; }", "uses 'a'")
        self.refuses(name, "int g(int §a) { return 1; }\nint f(int n) { return g(n++); }", "side effects")
        self.refuses(name, "[numthreads(1, 1, 1)] void k(uint §id : SV_DispatchThreadID) {}", "entry point")


class Imports(RefactoringTest):
    def test_organise(self):
        modules = {
            "zeta": "int z() { return 1; }",
            "alpha": "int a() { return 1; }",
            "idle": "int unused() { return 1; }",
            "late": "uniform float bound1;",
            "early": "uniform float bound2;",
            "extra": "extension int { int twice() { return this * 2; } }",
        }
        files = "".join(f"//- {name}.slang\n{text}\n" for name, text in modules.items())
        imports = "".join(f"import {name};\n" for name in [*modules, "zeta"])
        self.gives(
            "organiseImports",
            f"{files}//- main.slang\n§{imports}int f() {{ return z() + a().twice(); }}",
            # Modules with parameters keep their order, which is that of their bindings.
            "import alpha; import late; import extra; import early; import zeta; int f()",
        )


class Differentiable(RefactoringTest):
    def test_reaches_callees_and_types(self):
        self.gives(
            "makeDifferentiable",
            """
            //- a.slang
            struct Colour { float3 rgb; }
            struct Surface { Colour colour; int id; float shade(float k) { return colour.rgb.x * k; } }
            int count(int n) { return n; }
            //- main.slang
            import a;
            float §loss(Surface s) { return s.shade(2) * count(s.id); }
            void use(inout DifferentialPair<float> x) {}
            """,
            "struct Colour : IDifferentiable",
            "struct Surface : IDifferentiable",
            "[Differentiable] float shade",
            "[Differentiable] float loss",
            "} int count",
        )

    def test_reaches_implementations(self):
        self.gives(
            "makeDifferentiable",
            "interface I { static float at(float x); }\nstruct A : I { static float at(float x) { return x; } }\n"
            "float §f<T : I>(float x) { return T.at(x); }",
            "{ [Differentiable] static float at(float x); }",
            "{ [Differentiable] static float at(float x) {",
        )

    def test_a_struct_that_holds_itself(self):
        self.refuses("makeDifferentiable", "struct S { S next[2]; }\nS §f(S s) { return s; }", "no function that lacks")

    def test_a_loop_needs_its_bound(self):
        self.refuses("makeDifferentiable", "float §f(float x) { while (x > 1) x /= 2; return x; }", "MaxIters")


class Actions(ServerTest):
    LITERALS = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}

    def actions(self, code_action, applies_edits, **context):
        capabilities = {
            "textDocument": CAPABILITIES["textDocument"] | {"codeAction": code_action},
            "workspace": {"applyEdit": applies_edits},
        }
        self.start("int f(int a) { int §b = a; return b + nowhere; }\nint nowher;", capabilities=capabilities)
        at = self.document.position(self.cursor)
        return {each["title"]: each for each in self.ask("codeAction", range={"start": at, "end": at}, context=context)}

    def test_a_client_without_literals_gets_commands(self):
        actions = self.actions({}, True)
        self.assertEqual({tuple(each) for each in actions.values()}, {("arguments", "command", "title")})
        self.client.request("workspace/executeCommand", actions["Change to 'nowher'"])
        self.apply(self.client.wait_for(lambda m: m.get("method") == "workspace/applyEdit")["params"]["edit"])
        self.assertEqual(self.errors(), [])

        self.client.request("workspace/executeCommand", actions["Inline this variable"])
        self.apply(self.client.wait_for(lambda m: m.get("method") == "workspace/applyEdit")["params"]["edit"])
        self.assertIn("{ return a + nowher; }", self.document.text)

    def test_kinds_are_filtered_by_their_prefix(self):
        self.assertEqual(list(self.actions(self.LITERALS, True, only=["refactor"])), ["Inline this variable"])
        self.assertEqual(list(self.actions(self.LITERALS, True, only=["quickfix"])), ["Change to 'nowher'"])

    def test_a_client_that_applies_no_edit_gets_the_reason(self):
        self.assertNotIn("Inline this variable", self.actions(self.LITERALS, False))
        actions = self.actions(self.LITERALS | {"disabledSupport": True}, False)
        self.assertIn("mend the errors", actions["Inline this variable"]["disabled"]["reason"])
