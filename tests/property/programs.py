"""Seeded random differentiable programs, as trees of statements that stay valid when any of them is removed."""

import random
from dataclasses import dataclass, field

# In characters. Calls with side effects are inlined, so the time to compile grows faster than this.
LARGEST = 3500

# Both custom rules are the true derivatives, so finite differences check them like everything else.
PRELUDE = """
struct Body : IDifferentiable {
    double mass; no_diff double scale; double2 speed; double history[3];
    [Differentiable] double energy(double t) { return sin(mass * t) + scale * dot(speed, speed) * 0.25; }
    [Differentiable] [mutating] void push(double t, int slot) { history[slot] = mass; mass = sin(mass + t); }
    property pace : double {
        [Differentiable] get { return speed.x - speed.y; }
        [Differentiable] set { speed = double2(newValue, cos(speed.x)); }
    }
}
interface IShape : IDifferentiable { [Differentiable] double area(double t); }
struct Disc : IShape { double radius; [Differentiable] double area(double t) { return sin(radius * t); } }
struct Box : IShape { double2 sides; [Differentiable] double area(double t) { return cos(sides.x + t) * sides.y; } }
[Differentiable] IShape shapeOf(double a, double b, int k) { if (k == 0) return Disc(a); return Box(double2(a, b)); }
[Differentiable] T either<T : IDifferentiable>(T a, T b, int k) { if (k == 0) return a; return b; }
[Differentiable] Optional<double> maybe(double a, int k) { if (k == 0) return none; return a; }
[Differentiable] double orElse(Optional<double> a, double b) { return a.hasValue ? a.value : b; }
[Differentiable] void exchange(inout double a, inout double b) { let old = a; a = sin(b); b = old; }

typealias Pair = DifferentialPair<double>;
[ForwardDerivative(ruledForward)] [BackwardDerivative(ruledBackward)]
double ruled(double a, double b) { return a * sin(b); }
[Differentiable] Pair ruledForward(Pair a, Pair b) {
    return diffPair(ruled(a.p, b.p), a.d * sin(b.p) + a.p * cos(b.p) * b.d);
}
void ruledBackward(inout Pair a, inout Pair b, double d) {
    a = diffPair(a.p, d * sin(b.p)); b = diffPair(b.p, d * a.p * cos(b.p));
}
[Differentiable] [ForwardDerivative(wavyForward)] double wavy(double a) { return cos(a + a); }
[Differentiable] Pair wavyForward(Pair a) { return diffPair(wavy(a.p), -2.0 * sin(a.p + a.p) * a.d); }

// Running either again, in the reverse sweep, would give another result.
static int ticks;
double tick() { ticks++; return double(ticks % 7) * 0.125; }
double peek() { return double(ticks % 5) * 0.25; }
"""

KERNEL = """
[Differentiable] double loss(double4 p, int k) {
    Body s = Body(p.z, 0.5, p.xw, { p.y, p.z, 0.25 });
    double a[4] = { p.w, p.x, 0.5, p.y };
    double3 o;
    let r = %(last)s(p.x, p.yzw, s, a, o, k);
    return r + sin(s.mass) + s.speed.y + s.history[1] + a[0] - a[3] + dot(o, double3(0.5, -0.25, 1.0));
}
[Differentiable] double slope(double4 p, no_diff double4 along, int k) { return fwd_diff(loss)(diffPair(p, along), k).d; }
double at(double4 p, int k) { ticks = 0; return loss(p, k); }
double slopeAt(double4 p, double4 along, int k) { ticks = 0; return slope(p, along, k); }

//TEST_INPUT:ubuffer(data=[%(inputs)s], stride=4):name=inputs
StructuredBuffer<float> inputs;
//TEST_INPUT:ubuffer(count=20, stride=8):out,name=results
RWStructuredBuffer<double> results;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    let p = double4(inputs[0], inputs[1], inputs[2], inputs[3]);
    let along = double4(inputs[4], inputs[5], inputs[6], inputs[7]);
    let k = int(inputs[8]);
    var pair = diffPair(p);
    ticks = 0;
    bwd_diff(loss)(pair, k, 1.0);
    results[0] = dot(pair.d, along);
    results[1] = slopeAt(p, along, k);
    for (int i = 0; i < 2; i++) {
        double h = i == 0 ? 1e-6 : 1e-7;
        results[2 + i] = (at(p + h * along, k) - at(p - h * along, k)) / (2.0 * h);
#if SECOND_ORDER
        results[6 + i] = (slopeAt(p + h * along, along, k) - slopeAt(p - h * along, along, k)) / (2.0 * h);
#endif
    }
#if SECOND_ORDER
    ticks = 0;
    bwd_diff(slope)(pair, along, k, 1.0);
    results[4] = dot(pair.d, along);
    ticks = 0;
    results[5] = fwd_diff(slope)(diffPair(p, along), along, k).d;
#endif
}
"""


@dataclass
class Statement:
    """`text` has one `@` for each of its blocks."""

    text: str
    blocks: list = field(default_factory=list)

    def render(self, indent):
        parts = self.text.split("@")
        text = indent + parts[0]
        for block, after in zip(self.blocks, parts[1:], strict=True):
            text += "\n" + "".join(each.render(indent + "    ") for each in block) + indent + after
        return text + "\n"


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0
        self.functions = []
        while not self.functions or self.size() > LARGEST:
            self.functions = [self.function(index) for index in range(self.random.randint(1, 3))]
        numbers = [self.random.uniform(-1, 1) for _ in range(8)] + [self.random.randrange(6)]
        self.inputs = " ".join(f"{number:.5f}" for number in numbers)
        self.second_order = self.size() < LARGEST / 2 and self.random.random() < 0.7

    def size(self):
        return sum(len(function.render("")) for function in self.functions)

    def source(self):
        functions = "".join(function.render("") for function in self.functions)
        kernel = KERNEL % {"last": f"f{len(self.functions) - 1}", "inputs": self.inputs}
        return f"#define SECOND_ORDER {int(self.second_order)}\n{PRELUDE}{functions}{kernel}"

    def function(self, index):
        self.callees = index
        self.counters = ["k"]
        self.arrays = ["a"]
        self.loops = 0
        preference = self.random.choice(["", "", "[PreferRecompute] ", "[PreferCheckpoint] ", "[ForceInline] "])
        return Statement(
            f"[Differentiable] {preference}double f{index}"
            "(double x, double3 v, inout Body s, inout double a[4], out double3 o, int k) {\n"
            "    double y = cos(x); o = v.zxy; double2x2 m = double2x2(v.xy, x, 0.5);\n"
            "    IShape shape = shapeOf(x, v.x, k % 2);@"
            "    return sin(x) + y + v.x - v.y * v.z + m[0][1] - m[1][1] + shape.area(0.5);\n}",
            [self.block(0, self.random.randint(3, 7))],
        )

    def pick(self, *choices):
        return self.random.choice(choices)()

    def fresh(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def index(self, count):
        return self.pick(
            lambda: str(self.random.randrange(count)),
            lambda: f"({self.random.choice(self.counters)} + {self.random.randrange(count)}) % {count}",
            lambda: f"{self.counters[-1]} % {count}",
            lambda: f"int(abs({self.random.choice(['x', 'y', 'v.y'])}) * 2.7 + 0.13) % {count}",
        )

    def place(self):
        return self.pick(
            lambda: self.random.choice(["x", "y", "x", "y", "s.mass", "v.y", "o.z", "s.speed.x"]),
            lambda: self.random.choice(["x", "y"]),
            lambda: f"{self.random.choice(self.arrays)}[{self.index(4)}]",
            lambda: self.pick(
                lambda: f"v[{self.index(3)}]",
                lambda: f"s.history[{self.index(3)}]",
                lambda: f"m[{self.index(2)}][{self.index(2)}]",
            ),
        )

    def scalar(self, depth=2):
        if depth == 0:
            return self.place()
        a, b = self.scalar(depth - 1), self.scalar(self.random.randrange(depth))
        return self.pick(
            lambda: f"sin({a} * {b})",
            lambda: f"({a} - 0.5 * {b})",
            lambda: f"({a} / (1.5 + cos({b})))",
            lambda: f"({self.condition()} ? {a} : {b})",
            lambda: self.pick(
                lambda: f"ruled({a}, {b})",
                lambda: f"wavy({a})",
                lambda: f"shape.area({a})",
                lambda: f"s.energy({a})",
                lambda: f"either({a}, {b}, {self.index(2)})",
                lambda: f"orElse(maybe({a}, {self.index(2)}), {b})",
                lambda: f"({a} * tick())",
                lambda: f"({a} * peek())",
                lambda: f"({a} * s.pace)",
            ),
            lambda: self.pick(
                lambda: f"max({a}, 0.37 + 0.1 * {b})",
                lambda: f"tanh({a})",
                lambda: f"atan2({a}, 1.5 + cos({b}))",
                lambda: f"pow(1.5 + sin({a}), cos({b}))",
                lambda: f"smoothstep(-1.1, 1.3, {a})",
                lambda: f"length(double3({a}, {b}, 1.0))",
                lambda: f"log(1.1 + exp(sin({a})))",
                lambda: f"sin(determinant(m) + {a})",
            ),
        )

    def condition(self):
        return self.pick(
            lambda: f"{self.place()} < 0.3173",
            lambda: f"{self.index(3)} == 1",
            lambda: f"({self.place()} > 0.1291 {self.random.choice(['&&', '||'])} {self.index(2)} == 0)",
        )

    def block(self, depth, count=None):
        return [self.statement(depth) for _ in range(count or self.random.randint(1, 3))]

    def statement(self, depth):
        if depth < 3 and self.random.random() < 0.45 - 0.08 * depth:
            return self.pick(lambda: self.loop(depth + 1), lambda: self.branch(depth + 1))
        if depth > 0 and self.random.random() < 0.2:
            jumps = [f"return {self.scalar(1)}"] + ["break", "continue"] * 2 * (self.loops > 0)
            return Statement(f"if ({self.condition()}) {self.random.choice(jumps)};")
        if self.callees > 0 and self.random.random() < 0.2:
            callee = f"f{self.random.randrange(self.callees)}"
            array = self.random.choice(self.arrays)
            return Statement(f"y = sin({callee}({self.scalar(1)}, v, s, {array}, o, {self.index(6)}));")
        return Statement(self.assignment())

    def assignment(self):
        return self.pick(
            lambda: f"{self.place()} = sin({self.scalar()});",
            lambda: f"{self.place()} += 0.25 * cos({self.scalar()});",
            lambda: f"{self.place()} *= cos({self.scalar()});",
            lambda: self.pick(
                lambda: f"v.zx = sin(mul(m, v.xy) + {self.scalar(1)});",
                lambda: f"o = normalize(cross(v, o) + double3(0.0, 0.0, 3.0 + sin({self.scalar(1)})));",
                lambda: f"m = cos(mul(m, transpose(m)) * {self.scalar(1)});",
                lambda: f"s.push({self.scalar(1)}, {self.index(3)});",
                lambda: f"s.pace = sin({self.scalar(1)});",
                lambda: f"s = either(s, Body(x, 0.25, v.xy, {{ y, x, a[1] }}), {self.index(2)});",
                lambda: f"shape = shapeOf({self.place()}, {self.place()}, {self.index(2)});",
                lambda: f"exchange({self.place()}, {self.place()});",
                lambda: f"a = {self.random.choice(self.arrays)};",
                lambda: f"k = {self.index(6)};",
            ),
        )

    def branch(self, depth):
        kind = self.random.randrange(5)
        if kind == 0:
            text = f"switch ({self.index(4)}) {{ case 0:@case 1:@break; default:@}}"
            return Statement(text, [self.block(depth, 1) for _ in range(3)])
        if kind == 1:
            name = self.fresh("b")
            head = f"{{ double {name}[4] = {{ {self.scalar(1)}, y, a[{self.index(4)}], 0.5 }};"
            self.arrays.append(name)
            block = self.block(depth)
            self.arrays.pop()
            return Statement(f"{head} defer {self.place()} *= cos({name}[{self.index(4)}]);@}}", [block])
        return Statement(f"if ({self.condition()}) {{@}} else {{@}}", [self.block(depth), self.block(depth, 1)])

    def loop(self, depth):
        i = self.fresh("i")
        count = self.random.randint(1, 4)
        limit = self.index(count + 1)
        kinds = [
            f"for (int {i} = 0; {i} < {count}; {i}++) {{@}}",
            f"for (int {i} = {2 * count}; {i} > 0; {i} -= 2) {{@}}",
            f"[ForceUnroll] for (int {i} = 0; {i} < 2; {i}++) {{@}}",
            f"[MaxIters({count})] for (int {i} = 0; {i} < {limit}; {i}++) {{@}}",
            f"{{ int {i} = 0; [MaxIters({count})] do {{ {i}++;@}} while ({i} < {limit}); }}",
            f"{{ int {i} = 0; [MaxIters({count})] while (true) {{ if ({i}++ >= {limit}) break;@}} }}",
        ]
        self.counters.append(i)
        self.loops += 1
        if depth == 1 and self.random.random() < 0.1:
            # Long enough for checkpoints every few steps, and damped so that finite differences stay meaningful.
            head = f"[MaxIters(99)] for (int {i} = 0; {i} < {self.random.choice(['96', '90 + k'])}; {i}++)"
            text = f"{head} {{ v += 0.01 * sin(v.yzx * {self.scalar(1)});@}}"
            statement = Statement(text, [[Statement(f"if ({i} > 50 && {self.condition()}) break;")]])
        else:
            statement = Statement(self.random.choice(kinds), [self.block(depth)])
        self.loops -= 1
        self.counters.pop()
        return statement
