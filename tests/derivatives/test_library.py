"""The library's mathematical functions: values against Python's, derivatives against differences of those."""

import math
import struct

from harness import SlangTest, kernel

ANYWHERE = [-2.3, -0.4, 0.02, 0.7, 3.1]
POSITIVE = [2.5e-3, 0.7, 40.0]
UNIT = [-0.9, 0.0, 0.6]


def smoothstep(low, high, x):
    t = min(max((x - low) / (high - low), 0), 1)
    return t * t * (3 - 2 * t)


def refracted(x):
    square = 1 - x * x * (1 - 0.64)
    return 0 if square < 0 else -0.8 * x - (-0.8 * x + math.sqrt(square))


# An expression in x, its meaning, and where to try it.
FUNCTIONS = [
    *((f"{name}(x)", getattr(math, name), ANYWHERE) for name in "sin cos tan atan sinh cosh tanh asinh exp".split()),
    *((f"{name}(x)", getattr(math, name), POSITIVE) for name in "sqrt log log2 log10".split()),
    *((f"{name}(x)", getattr(math, name), UNIT) for name in "asin acos atanh radians degrees".split()),
    ("acosh(x)", math.acosh, [1.1, 9.0]),
    ("exp2(x) + exp10(x) + ldexp(x, x)", lambda x: 2**x + 10**x + x * 2**x, ANYWHERE),
    ("rsqrt(x) + rcp(x)", lambda x: x**-0.5 + 1 / x, POSITIVE),
    ("pow(x, 0.3L) + pow(1.7L, x) + powr(-x, 2.0L)", lambda x: x**0.3 + 1.7**x + x * x, POSITIVE),
    ("pow(x, 3.0L)", lambda x: x**3, ANYWHERE),
    ("atan2(x, -0.5L) + atan2(0.3L, x)", lambda x: math.atan2(x, -0.5) + math.atan2(0.3, x), [-2.3, 0.7]),
    ("sinpi(x) + cospi(x)", lambda x: math.sin(math.pi * x) + math.cos(math.pi * x), ANYWHERE),
    ("fmod(x, 0.9L) + fmod(7.1L, x)", lambda x: math.fmod(x, 0.9) + math.fmod(7.1, x), [-2.3, 0.7, 3.1]),
    ("abs(x) * frac(x) + copysign(x, -1.0L)", lambda x: abs(x) * (x % 1) - abs(x), ANYWHERE),
    ("fma(x, x, x) + lerp(x, 2.0L, x)", lambda x: x * x + x + x + x * (2 - x), ANYWHERE),
    ("min(x, 0.5L) * max(x, -1.0L) + median3(x, 0.0L, 1.0L)", lambda x: min(x, 0.5) * max(x, -1) + sorted([x, 0, 1])[1], ANYWHERE),
    ("clamp(0.2L, x - 1.0L, x) + saturate(x)", lambda x: min(max(0.2, x - 1), x) + min(max(x, 0), 1), ANYWHERE),
    ("smoothstep(-1.0L, 2.0L, x) + smoothstep(x, 4.0L, 1.0L)", lambda x: smoothstep(-1, 2, x) + smoothstep(x, 4, 1), ANYWHERE),
    ("distance(double2(x, 1), double2(2, x))", lambda x: math.hypot(x - 2, 1 - x), ANYWHERE),
    ("normalize(double3(x, 1, 2)).x", lambda x: x / math.sqrt(x * x + 5), ANYWHERE),
    ("cross(double3(x, 1, 2), double3(3, x, x)).z", lambda x: x * x - 3, ANYWHERE),
    ("reflect(double2(x, 1), double2(x, 2)).y", lambda x: 1 - 4 * (x * x + 2), ANYWHERE),
    ("refract(double2(0.6L, -0.8L), double2(0, 1), x).y", refracted, [0.7, 1.3, 3.1]),
    ("determinant(double3x3(x, 1, 2, 3, x, 4, 5, 6, x))", lambda x: x**3 - 37 * x + 56, ANYWHERE),
    ("determinant(double4x4(x, 1, 0, 2, 1, x, 3, 0, 0, 1, x, 1, 2, 0, 1, x))", lambda x: x**4 - 9 * x * x + 5, ANYWHERE),
    ("mul(double2(x, 1), mul(transpose(double2x2(x, 1, 2, 3)), double2x2(1, x, 0, 1))).y", lambda x: x**3 + 3 * x + 3, ANYWHERE),
]  # fmt: skip

NEXT_AFTER_ONE = struct.unpack("f", struct.pack("I", 0x3F800001))[0]
VALUES = {
    "sign(-2.5) + 10 * sign(3)": 9,
    "all(int2(1, 0)) ? 1 : any(float3(0, 0, 2)) ? 2 : 3": 2,
    "round(2.5) + 10 * trunc(-1.7)": -8,
    "isinf(log(float(results[0] * 0.0))) && isnan(sqrt(-1.0)) && isfinite(1e30)": 1,
    "countbits(0xF0F0u) + 100 * firstbithigh(-256) + 10000 * firstbitlow(0x50u)": 40708,
    "int(firstbithigh(0u)) + int(firstbitlow(0))": -2,
    "reversebits(1u)": 2**31,
    "bitfieldExtract(0xF0, 4, 4) + 100 * int(bitfieldExtract(0xF0u, 4, 4))": 1499,
    "bitfieldInsert(0xFFFFu, 0x12u, 4, 8)": 0xF12F,
    "asuint(1.0)": 0x3F800000,
    "asdouble(0u, 0x40040000u)": 2.5,
    "nextafter(1.0, 2.0)": NEXT_AFTER_ONE,
    "f32tof16(-2.0) + f16tof32(0x3E00u)": 0xC000 + 1.5,
    "packUnorm4x8(float4(0, 1, 0.2, 7))": 0xFF33FF00,
    "unpackSnorm2x16ToFloat(packSnorm2x16(float2(1, -3))).y": -1,
    "dot4add_i8packed(0xFF02u, 0x0304u, 100)": 105,
    "mantissa(-48.0) + exponent(-48.0) + 100 * exponent(0.25)": -94.75,
}


class Library(SlangTest):
    def test_values_and_two_derivatives(self):
        source = ""
        calls = []
        for index, (expression, _, points) in enumerate(FUNCTIONS):
            source += f"""
[Differentiable] double f{index}(double x) {{ return {expression}; }}
[Differentiable] double slope{index}(double x) {{ return fwd_diff(f{index})(diffPair(x, 1.0L)).d; }}
void try{index}(inout int at) {{
    double points[] = {{ {", ".join(f"{point}L" for point in points)} }};
    for (int i = 0; i < {len(points)}; i++) {{
        var first = diffPair(points[i]);
        var second = diffPair(points[i]);
        bwd_diff(f{index})(first, 1.0L);
        bwd_diff(slope{index})(second, 1.0L);
        results[at++] = f{index}(points[i]);
        results[at++] = slope{index}(points[i]);
        results[at++] = first.d;
        results[at++] = second.d;
    }}
}}"""
            calls.append(f"try{index}(at);")
        count = 4 * sum(len(points) for _, _, points in FUNCTIONS)
        results = iter(self.results(source + kernel("int at = 0; " + " ".join(calls), count)))
        for expression, meaning, points in FUNCTIONS:
            for x in points:
                h = 1e-3 * min(1, abs(x) or 1)
                slope = (meaning(x + h) - meaning(x - h)) / (2 * h)
                bend = (meaning(x + h) - 2 * meaning(x) + meaning(x - h)) / (h * h)
                got = [next(results) for _ in range(4)]
                with self.subTest(expression=expression, x=x):
                    for value, wanted, error in zip(
                        got, [meaning(x), slope, slope, bend], [1e-12, 1e-4, 1e-4, 5e-3], strict=True
                    ):
                        self.assertAlmostEqual(value, wanted, delta=error * max(1, abs(wanted)))

    def test_bits_and_packing(self):
        source = "float mantissa(float x) { int e; return frexp(x, e); }\n"
        source += "int exponent(float x) { int e; frexp(x, e); return e; }\n"
        body = "".join(f"results[{index}] = double({expression});" for index, expression in enumerate(VALUES))
        self.assertEqual(dict(zip(VALUES, self.results(source + kernel(body, len(VALUES))), strict=True)), VALUES)
