"""Input past each limit of docs/limits.md gets its error, and long input below them is taken."""

import os
import random
import subprocess

from command import KernelTest

KERNEL = """
//TEST_INPUT:ubuffer(data=[1], stride=4):out,name=result
RWStructuredBuffer<int> result;
[numthreads(1, 1, 1)] void computeMain() { %s }
"""


def chain(link, count):
    """Each link has its own number, and that of the next."""
    return "".join(link.format(i=i, j=i + 1) + "\n" for i in range(count))


def noise(words, count):
    return " ".join(random.Random(1).choices(words.split(), k=count))


PAIR = "struct P<A, B> { A a; B b; };\n"
PAST = {
    "size": ("64 MB", " " * (65 << 20)),
    "macros that double": ("E90002", chain("#define M{i} M{j} + M{j}", 60) + "static int a = M0;"),
    "condition": ("E90003", "#if " + "(" * 100_000 + "\n#endif\n"),
    "noise": ("E90004", noise("a ; , int ) = + struct", 1_000_000)),
    "noise in one statement": ("E2000", "void f() { " + noise("a , int = + struct", 1_000_000) + " }"),
    "parentheses": ("E90005", "void f() { " + "(" * 1_000_000 + " }"),
    "blocks": ("E90005", "void f() " + "{" * 100_000 + "}" * 100_000),
    "generic arguments": ("E90005", "static " + "vector<" * 100_000 + "int" + ", 2>" * 100_000 + " a;"),
    "comparisons": ("E90005", "bool f(int a) { return a" + " < a" * 100_000 + "; }"),
    "operators": ("E90005", "int f(int a) { return a" + " + a" * 100_000 + "; }"),
    "types that double": ("E90007", PAIR + chain("typealias T{i} = P<T{j}, T{j}>;", 60) + "typealias T60 = int;"),
    "aliases": ("E90008", chain("typealias T{i} = T{j};", 100_000) + "typealias T100000 = int;"),
    "inferred types": ("E90008", chain("static let v{i} = v{j};", 100_000) + "static let v100000 = 1;"),
    "interfaces, bases first": ("E90009", "interface I0 {}\n" + chain("interface I{j} : I{i} {{}}", 5000)),
    "interfaces, bases last": ("E90009", chain("interface I{i} : I{j} {{}}", 50_000) + "interface I50000 {}"),
    "constants": ("E90008", chain("static const int c{i} = c{j} + 1;", 100_000) + "static const int c100000 = 1;"),
}
DOUBLING_STRUCTS = chain("struct S{i} {{ S{j} a; S{j} b; }};", 40) + "struct S40 { int8_t a; };\n"
PAST_WHEN_COMPILED = {
    "fields": ("65536 fields", DOUBLING_STRUCTS + KERNEL % "S0 s = {}; result[0] = sizeof(s);"),
    "endless instances": (
        "never ends",
        "struct W<T> {};\nint f<T>() { return result[0] > 0 ? 0 : f<W<T>>(); }" + KERNEL % "result[0] = f<int>();",
    ),
    "many instances": (
        "50,000 functions",
        chain("int f{i}<let N : int>() {{ return f{j}<2 * N>() + f{j}<2 * N + 1>(); }}", 25)
        + "int f25<let N : int>() { return N; }"
        + KERNEL % "result[0] = f0<1>();",
    ),
    "tape": (
        "E92002",
        "[Differentiable] float f(float x) { float a[4096]; [MaxIters(4096)] for (int i = 0; i < 4096; i++) a[i] = x;\n"
        "[MaxIters(2000000000)] for (int i = 0; i < result[0]; i++) a[i % 4096] = sin(a[(i + 1) % 4096] * a[i % 4096]);"
        "return a[0]; }" + KERNEL % "var x = diffPair(1.0); bwd_diff(f)(x, 1.0); result[0] = int(x.d);",
    ),
}


class Limits(KernelTest):
    def refuses(self, command, cases):
        for name, (cause, source) in cases.items():
            with self.subTest(name):
                (self.root / "k.slang").write_text(source)
                words = [os.environ["PATOIS"], command, "k.slang"]
                done = subprocess.run(words, cwd=self.root, capture_output=True, text=True)
                self.assertIn(done.returncode, (1, 2), done.stderr[-2000:])
                self.assertTrue(cause in done.stdout + done.stderr, (done.stdout + done.stderr)[:2000])

    def test_check_names_the_limit(self):
        self.refuses("check", PAST)

    def test_run_names_the_limit(self):
        self.refuses("run", PAST_WHEN_COMPILED)

    def values(self, source):
        return self.outputs(source)["result"]

    def test_loops_too_long_to_unroll_stay_loops(self):
        loops = "".join(f"[ForceUnroll] for (int {i} = 0; {i} < 1000; {i}++) " for i in "ijk")
        self.assertEqual(self.values(KERNEL % f"int n = 0; {loops} n += result[0]; result[0] = n;"), [1000**3])

    def test_a_type_that_doubles_is_measured(self):
        self.assertEqual(self.values(DOUBLING_STRUCTS + KERNEL % "result[0] = sizeof(S10);"), [1 << 30])

    def test_a_long_chain_of_constants_is_imported(self):
        (self.root / "far.slang").write_text(
            "static const int c0 = 0;" + chain("static const int c{j} = c{i} + 2;", 2000)
        )
        self.assertEqual(self.values("import far;" + KERNEL % "result[0] = sizeof(int[c2000]);"), [16000])

    def test_a_long_table_is_read_and_an_error_after_it_is_found(self):
        table = "static const int table[] = {" + "(int)-1, " * 30_000 + "7};\n"
        self.assertEqual(self.values(table + KERNEL % "result[0] = table[29999 + result[0]];"), [7])
        (self.root / "k.slang").write_text(table + "static int a\nstatic int b;")
        self.assertIn("expected ';'", self.patois("check", "k.slang", status=1).stdout)
