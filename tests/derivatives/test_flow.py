"""The flow checks. A line that must get a diagnostic ends in a comment with its code; no other line may get one."""

import json
import re

from harness import SlangTest

PLAIN = """float plain(float x) { return x; }
void split(float x, out float y) { y = x; }
[ForwardDifferentiable] float forwardOnly(float x) { return x; }
struct Mixed : IDifferentiable { float kept; no_diff float dropped; }
RWStructuredBuffer<float> buffer;
"""


class Flow(SlangTest):
    def check(self, source):
        expected = [
            (number, code)
            for number, line in enumerate(source.splitlines(), 1)
            for code in re.findall(r"// (\S+)$", line)
        ]
        fails = any(
            code not in ("E41010", "E41015", "E41016", "E41018", "E41035", "lost-gradient") for _, code in expected
        )
        found = json.loads(self.patois("check", source, "--format", "json", status=int(fails)).stdout)["diagnostics"]
        self.assertEqual([(each["line"], each["code"]) for each in found], expected)

    def test_calls_that_lose_a_derivative(self):
        self.check(
            PLAIN
            + """[Differentiable] float f(float x, inout float z) {
    float a = plain(x); // E41022
    z = plain(x); // E41022
    a += forwardOnly(x); // E41022
    float y;
    split(x, y); // lost-gradient
    float unused = plain(x);
    if (unused > 0) a += plain(1.0) + no_diff plain(x) + detach(plain(x));
    unused = x;
    return a + y + unused;
}
[ForwardDifferentiable] float g(float x) { return forwardOnly(x) * floor(x); }"""
        )

    def test_stores_that_lose_a_derivative(self):
        self.check(
            PLAIN
            + """[Differentiable] float f(float x, no_diff out float y) {
    Mixed m = { x, 1.0 };
    m.dropped = x * x; // E41031
    m.dropped = detach(x);
    y = m.kept; // E41031
    y = m.dropped;
    buffer[0] = x; // E41031
    return m.kept;
}"""
        )

    def test_types_that_drop_a_derivative(self):
        self.check("""struct Span { float low; float high; }
[Differentiable] T cubed<T : IArithmetic>(T value) { return value * value * value; }
[Differentiable] float f(float x) {
    Span span = { x, 3.0 * x }; // lost-gradient
    Span meant = { detach(x), 1.0 };
    let volume = cubed(x); // lost-gradient
    return span.high + meant.low + volume + cubed(2.0);
}""")

    def test_loop_bounds(self):
        self.check("""static const int count = 4;
[Differentiable] float f<let N : int>(float x, int n) {
    for (int i = 0; i < count; i++) x *= x;
    for (int i = N; i > 0; i -= 2) x *= x; // slangc-rejects
    [MaxIters(3)] while (x > 1.0) x *= 0.5;
    for (int i = 0; i < n; i++) x *= x; // E30510
    for (int i = 0; i < 4; i++) i = int(x); // E30510
    while (x > 1.0) x *= 0.5; // E30510
    return x;
}""")

    def test_backward_is_not_differentiable(self):
        self.check("""[Differentiable] float f(float x) { return x * x; }
[Differentiable] float g(float x) {
    var p = diffPair(x);
    bwd_diff(f)(p, 1.0); // E38037
    return p.d;
}""")

    def test_values_never_given(self):
        self.check("""int sometimes(bool c) { if (c) return 1; } // E41010
int always(bool c) { while (true) if (c) return 1; }
void outputs(bool c, out int a, out int b) {
    int copy = b; // E41015
    b = copy;
    if (c) return; // E41018
    a = 1;
}
int locals(bool c) {
    int never, later;
    for (int i = 0; i < 2; i++) later = i == 0 ? 0 : later + 1; // E41035
    return later + never; // E41016
}""")
