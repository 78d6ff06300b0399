"""Programs that send a value through types and storage, some of which keep its derivative and some of which do not."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass

RESOURCES = """RWStructuredBuffer<float> cells;
RWStructuredBuffer<Atomic<float>> sums;
RWByteAddressBuffer bytes;
RWTexture2D<float> texels;
Texture2D<float> ramp;
SamplerState smooth;
uniform int zero;
"""
BINDINGS = [
    "cells=zeros:1",
    "sums=zeros:1",
    "bytes=zeros:4",
    "texels=zeros:1x1",
    "ramp=ramp.npy",
    "smooth=sampler:linear",
]


@dataclass(frozen=True)
class Holder:
    """A type, with expressions that put a `float` into it and get it out. `@` stands for their operand."""

    name: str
    pack: str
    unpack: str
    is_differentiable: bool

    def packed(self, value: str) -> str:
        return self.pack.replace("@", value)

    def unpacked(self, value: str) -> str:
        return self.unpack.replace("@", value)


NUMBERS = [
    Holder("float", "@", "@", True),
    Holder("float", "@", "@", True),
    Holder("double", "double(@)", "float(@)", True),
    Holder("float3", "float3(1, @, 2)", "@.zyx.y", True),
    Holder("float2x2", "float2x2(1, 2, @, 3)", "@[1][0]", True),
    Holder("uint", "asuint(@)", "asfloat(@)", False),
    Holder("int2", "bit_cast<int2>(float2(@, 1))", "bit_cast<float2>(@).x", False),
]

# Each is: declarations, the type, how to put `@` in, how to get it out, and whether it is differentiable (None: as
# what it holds). T is the type inside, # makes names unique, and {d} is [Differentiable] where that is wanted.
WRAPPERS = [
    ("struct S# : IDifferentiable { float other; T v; }", "S#", "S#(1.0, @)", "@.v", True),
    ("struct S# { T v; int tag; }", "S#", "S#(@, 1)", "@.v", False),
    ("struct S#<U> : IDifferentiable { U v; float other; }", "S#<T>", "S#<T>(@, 1.0)", "@.v", True),
    ("struct S# : IDifferentiable { T v; {d} __init(T given) { v = given; } }", "S#", "S#(@)", "@.v", True),
    ("struct S# : IDifferentiable { T v; {d} T get() { return v; } }", "S#", "S#(@)", "@.get()", True),
    ("struct S# : IDifferentiable { T v; property p : T { {d} get { return v; } } }", "S#", "S#(@)", "@.p", True),
    ("typealias A# = T[2];\n{d} A# make#(T v) { return { v, v }; }", "A#", "make#(@)", "@[zero]", None),
    ("", "Tuple<T, float>", "makeTuple(@, 1.0)", "@._0", None),
    ("", "Tuple<bool, T>", "makeTuple(true, @)", "@._1", False),
    ("", "Optional<T>", "Optional<T>(@)", "@.value", None),
    (
        "interface I# { {d} T get(); }\nstruct S# : I#, IDifferentiable { T v; [Differentiable] T get() { return v; } }\n"
        "[Differentiable] I# make#(T v) { return S#(v); }",
        "I#",
        "make#(@)",
        "@.get()",
        False,
    ),
    (
        "interface I# : IDifferentiable { {d} T get(); }\nstruct S# : I# { T v; [Differentiable] T get() { return v; } }\n"
        "[Differentiable] I# make#(T v) { return S#(v); }",
        "I#",
        "make#(@)",
        "@.get()",
        True,
    ),
]

# Each is: declarations, and statements that take `a` to `b`, both of the type T.
ANY_STORAGE = [
    ("", "T b = a;"),
    ("", "T b = EMPTY; if (zero == 0) b = a;"),
    ("", "T b = zero == 0 ? a : EMPTY;"),
    ("", "T b = EMPTY; switch (zero) { case 0: b = a; break; default: break; }"),
    ("", "T b = EMPTY; T c# = EMPTY; for (int i = 0; i < 3; i++) { b = c#; c# = a; }"),
    ("", "T b = EMPTY; { defer b = a; }"),
    ("", "T c#[2] = { EMPTY, EMPTY }; c#[zero] = a; T b = c#[0];"),
    ("{d} T pass#(T v) { return v; }", "T b = pass#(a);"),
    ("{d} void pass#(T v, out T w) { w = v; }", "T b; pass#(a, b);"),
    ("{d} void pass#(inout T v, inout T w) { T t = v; v = w; w = t; }", "T c# = a; T b = EMPTY; pass#(b, c#);"),
    ("{d} U pass#<U>(U v) { return v; }", "T b = pass#(a);"),
    ("{d} U pass#<U, each V>(U v, expand each V rest) { return v; }", "T b = pass#(a, 1.0, 2);"),
    (
        "struct B# : IDifferentiable { T v; {d} [mutating] void put(T w) { v = w; } }",
        "B# c# = B#(EMPTY); c#.put(a); T b = c#.v;",
    ),
    ("struct B# { T v; {d} [mutating] void put(T w) { this = B#(w); } }", "B# c# = B#(EMPTY); c#.put(a); T b = c#.v;"),
    (
        "struct B# : IDifferentiable { T v; property p : T { {d} get { return v; } {d} set { v = newValue; } } }",
        "B# c# = B#(EMPTY); c#.p = a; T b = c#.v;",
    ),
    ("", "let c# = (int n) => a; T b = c#(0);"),
    ("", "let c# = (T v) => v; T b = c#(a);"),
    ("{d} T apply#<F : IFunc<T, int>>(F f) { return f(0); }", "T b = apply#((int n) => a);"),
    (
        "struct E# { T v; }\n{d} int fail#(T v) throws E# { throw E#(v); }",
        "T b = EMPTY; do { int n# = try fail#(a); } catch (e : E#) { b = e.v; }",
    ),
    ("static T g#;", "g# = a; T b = g#;"),
    ("static T g#;\n{d} void put#(T v) { g# = v; }\n{d} T get#() { return g#; }", "put#(a); T b = get#();"),
    ("static T g#;\n{d} void put#(out T to, T v) { to = v; }", "put#(g#, a); T b = g#;"),
]
DIFFERENTIABLE_STORAGE = [
    ("{d} U pass#<U : IDifferentiable>(U v) { return v; }", "T b = pass#(a);"),
    ("", "T b = diffPair(a).p;"),
]
FLOAT_STORAGE = [
    ("groupshared float g#[2];", "g#[zero] = a; T b = g#[0];"),
    ("", "cells[0] = a; T b = cells[0];"),
    ("", "bytes.Store<float>(0, a); T b = bytes.Load<float>(0);"),
    ("", "bytes.Store(4, asuint(a)); T b = asfloat(bytes.Load(4));"),
    ("", "bytes.Store<float>(8, 0.0); bytes.InterlockedAddF32(8, a); T b = bytes.Load<float>(8);"),
    ("", "sums[0].store(0.0); sums[0].add(a); T b = sums[0].load();"),
    ("", "texels[uint2(0)] = a; T b = texels[uint2(0)];"),
    ("", "T b = 40 * ramp.SampleLevel(smooth, float2(0.3 + a / 40, 0.5), 0);"),
    ("", "T b = WaveReadLaneFirst(a);"),
    ("", "T c# = 0; float* p# = &c#; *p# = a; T b = c#;"),
    ("{d} U pass#<U : IArithmetic>(U v) { return v + v - v; }", "T b = pass#(a);"),
    ("{d} U pass#<U : IFloat>(U v) { return v + v - v; }", "T b = pass#(a);"),
    ("{d} float pass#<U : __BuiltinFloatingPointType>(float v) { return U(v).toFloat(); }", "T b = pass#<double>(a);"),
    ("", "T b = select(zero == 0, a, 0.0);"),
]


class Program:
    """`f<number>(x)`, with what it needs."""

    def __init__(self, number: int) -> None:
        self.name = f"f{number}"
        self.random = random.Random(number)
        self.declarations: list[str] = []
        self.names = 0
        # Half of the programs take only what may keep a derivative, so that many are run.
        self.is_careful = self.random.random() < 0.5
        statements = [self.leg(index) for index in range(self.random.randint(1, 3))]
        body = "".join(f"    {line}\n" for line in statements)
        head = f"[Differentiable] float {self.name}(float x)\n{{\n    float v0 = x;\n"
        self.text = "".join(f"{line}\n" for line in self.declarations if line)
        self.text += f"{head}{body}    return v{len(statements)} + 0.25 * x;\n}}\n"

    def filler(self, inner: Holder) -> Callable[[str], str]:
        self.names += 1
        mark = "[Differentiable]" if self.is_careful or self.random.random() < 0.8 else ""
        words = {"T": inner.name, "EMPTY": inner.packed("0.5"), "{d}": mark, "#": f"_{self.name}_{self.names}"}
        return lambda text: replaced(text, words)

    def holder(self) -> Holder:
        held = self.random.choice([each for each in NUMBERS if each.is_differentiable or not self.is_careful])
        for _ in range(self.random.choice([0, 0, 1, 1, 2])):
            # A struct that holds an interface value needs more than these few lines.
            if held.name.startswith("I_"):
                break
            choices = [each for each in WRAPPERS if each[4] is not False or not self.is_careful]
            declarations, name, pack, unpack, keeps = self.random.choice(choices)
            fill = self.filler(held)
            self.declarations.append(fill(declarations))
            keeps = held.is_differentiable if keeps is None else keeps
            held = Holder(fill(name), fill(pack).replace("@", held.pack), held.unpacked(fill(unpack)), keeps)
        return held

    def leg(self, index: int) -> str:
        held = self.holder()
        choices = ANY_STORAGE[:10] if self.is_careful else ANY_STORAGE
        choices = choices + (
            DIFFERENTIABLE_STORAGE if held.is_differentiable and not held.name.startswith("I_") else []
        )
        if held.name == "float" and not self.is_careful:
            choices = choices + 2 * FLOAT_STORAGE
        declarations, statements = self.random.choice(choices)
        fill = self.filler(held)
        self.declarations.append(fill(declarations))
        result = f"v{index + 1}"
        start = f"float {result}; {{ {held.name} a = {held.packed(f'v{index}')};"
        return f"{start} {fill(statements)} let t = {held.unpacked('b')}; {result} = t * (1.25 + 0.125 * t); }}"


def replaced(text: str, words: dict[str, str]) -> str:
    return re.sub(r"\bT\b|\bEMPTY\b|\{d\}|#", lambda match: words[match[0]], text)
