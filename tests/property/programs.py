"""Seeded random differentiable programs, as trees of statements that stay valid when any of them is removed."""

import random
from dataclasses import dataclass, field

from prelude import KERNEL, THREADS, declarations_for

# In characters. Calls with side effects are inlined, so the time to compile grows faster than this.
SIZES = [1500, 1500, 2000, 2000, 3500]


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
        largest = self.random.choice(SIZES)
        while not self.functions or self.size() > largest:
            self.functions = [self.function(index) for index in range(self.random.randint(1, 3))]
        numbers = [self.random.uniform(-1, 1) for _ in range(8)] + [self.random.randrange(6)]
        self.inputs = " ".join(f"{number:.5f}" for number in numbers)
        self.second_order = self.size() < 1750 and self.random.random() < 0.3

    def size(self):
        return sum(len(function.render("")) for function in self.functions)

    def source(self):
        functions = "".join(function.render("") for function in self.functions)
        kernel = KERNEL % {"last": f"f{len(self.functions) - 1}", "inputs": self.inputs, "threads": THREADS}
        return (
            f"#define SECOND_ORDER {int(self.second_order)}\n{declarations_for(functions + kernel)}{functions}{kernel}"
        )

    def function(self, index):
        self.callees = index
        self.counters = ["k"]
        self.arrays = ["a"]
        self.loops = []
        preference = self.random.choice(["", "", "[PreferRecompute] ", "[PreferCheckpoint] ", "[ForceInline] "])
        return Statement(
            f"[Differentiable] {preference}double f{index}"
            "(double x, double3 v, inout Body s, inout double a[4], out double3 o, int k) {\n"
            "    double y = cos(x); o = v.zxy; double2x2 m = double2x2(v.xy, x, 0.5);\n"
            "    double2 grid[2][2] = { { v.xy, v.zz }, { m[1], double2(y) } }; int order[3] = { 2, k % 3, 0 };\n"
            "    IShape shape = shapeOf(x, v.x, k % 2);@"
            "    return sin(x) + y + v.x - v.y * v.z + m[0][1] - m[1][1] + grid[1][0].x + shape.area(0.5);\n}",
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
            lambda: (
                self.random.choice([f"order[{self.counters[-1]} % 3]"] * 2 + ["shuffle()", "scratch[thread]"])
                + f" % {count}"
            ),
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
                lambda: f"grid[{self.index(2)}][{self.index(2)}][{self.index(2)}]",
                lambda: f"s[{self.index(4)}]",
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
                lambda: f"sin({a} * readWeight({self.index(3)}))",
                lambda: f"fastHalf({a})",
                lambda: f"caught({a}, {b})",
                lambda: f"horner({self.random.choice([*self.arrays, 's.history'])}, {a})",
                lambda: f"bundle({a}, {b}).{self.random.choice(['_0', '_1.x', '_1.y'])}",
                lambda: f"(Spring({a}, y) + Spring(x, {b})).ends[{self.index(2)}].y",
                lambda: f"grownArea(shape, {a})",
                lambda: f"shape.part({a}).size()",
                lambda: f"(({self.place()} *= cos({a})) + {b})",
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
            jumps = [f"return {self.scalar(1)}"] + ["break", "continue"] * 2 * bool(self.loops)
            jumps += [f"break {counter}Loop" for counter in self.loops]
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
            lambda: self.pick(
                lambda: f"shape.grow({self.scalar(1)});",
                lambda: f"fork({self.scalar(1)}, {self.place()}, {self.place()});",
                lambda: f"order[{self.index(3)}] = {self.index(6)};",
                lambda: f"grid[{self.index(2)}] = grid[{self.index(2)}];",
                lambda: f"grid[{self.index(2)}][{self.index(2)}].yx = sin(m[{self.index(2)}] * {self.scalar(1)});",
                lambda: f"m._m01_m10 = select(v.xy > 0.2113, o.yz, cos(s.speed * {self.scalar(1)}));",
                lambda: f"{{ Body old = s; s.push({self.scalar(1)}, {self.index(3)}); y = old[{self.index(4)}]; }}",
                lambda: (
                    f"{{ IShape both[2] = {{ shape, Disc(y) }}; both[{self.index(2)}].grow(x); shape = both[k % 2]; }}"
                ),
                lambda: f"if (let box = shape as Box) {self.place()} = box.sides.y;",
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
            f"{i}Loop: for (int {i} = 0; {i} < {count}; {i}++) {{@}}",
            f"{i}Loop: for (int {i} = {2 * count}; {i} > 0; {i} -= 2) {{@}}",
            f"{i}Loop: [ForceUnroll] for (int {i} = 0; {i} < 2; {i}++) {{@}}",
            f"{i}Loop: [MaxIters({count})] for (int {i} = 0; {i} < {limit}; {i}++) {{@}}",
            f"{{ int {i} = 0; {i}Loop: [MaxIters({count})] do {{ {i}++;@}} while ({i} < {limit}); }}",
            f"{{ int {i} = 0; {i}Loop: [MaxIters({count})] while (true) {{ if ({i}++ >= {limit}) break;@}} }}",
        ]
        self.counters.append(i)
        self.loops.append(i)
        if depth == 1 and self.random.random() < 0.1:
            # Long enough for checkpoints every few steps, and damped so that finite differences stay meaningful.
            head = f"[MaxIters({self.random.choice([96, 99, 4000])})] for (int {i} = 0; {i} < {self.random.choice(['96', '90 + k'])}; {i}++)"
            text = f"{head} {{ v += 0.01 * sin(v.yzx * {self.scalar(1)});@}}"
            statement = Statement(text, [[Statement(f"if ({i} > 50 && {self.condition()}) break;")]])
        else:
            statement = Statement(self.random.choice(kinds), [self.block(depth)])
        self.loops.pop()
        self.counters.pop()
        return statement
