"""Merges of bits under a mask of lanes, which LLVM gets wrong with AVX-512 unless they are kept apart."""

import itertools
import re
import shutil
import subprocess
import unittest

from command import KernelTest

LLC = shutil.which("llc-19") or shutil.which("llc")
THREADS = 16
MERGES = ["(a & M) | (b & ~M)", "(b & M) | (a & ~M)", "(b & ~M) | (a & M)", "(a & M) + (b & ~M)", "a ^ ((a ^ b) & M)"]
CHOICES = ["b % 3 == 0 ? MERGE : a", "b % 3 == 0 ? MERGE : b", "b % 3 == 0 ? a : MERGE"]
FORMS = [choice.replace("MERGE", merge) for choice, merge in itertools.product(CHOICES, MERGES)]
CHOICE = r"(.*) \? (.*) : (.*)"
MASKS = {"uint": 0xFE0000FF, "uint64_t": 0xF00000FFFE0000FF}
BIT_FIELDS = """RWStructuredBuffer<uint> o;
struct Bits { uint low : 8; uint high : 17; }
[numthreads(16, 1, 1)] void computeMain(uint i : SV_GroupIndex)
{
    Bits bits = {};
    bits.low = o[i] + 5;
    for (uint k = 0; k < i % 4; k++)
        bits.high += k;
    o[i] = bits.low + 100 * bits.high;
}"""


def mask_of(scalar, n):
    """One that is used twice would stay in a register, and only one in memory meets the fault."""
    return MASKS[scalar] ^ (n << 9)


def kernel(scalar):
    statements = ""
    for n, form in enumerate(FORMS):
        choice = re.sub(CHOICE, r"select(\1, \2, \3)", form).replace("M", f"{scalar}({mask_of(scalar, n):#x}ull)")
        statements += f"{{ let a = v[{32 * n} + i]; let b = v[{32 * n + 16} + i]; o[{16 * n} + i] = {choice}; }}\n"
    return f"""StructuredBuffer<{scalar}> v; RWStructuredBuffer<{scalar}> o;
[numthreads({THREADS}, 1, 1)] void computeMain(uint i : SV_GroupIndex) {{ {statements} }}"""


class Blends(KernelTest):
    def test_every_width_gives_the_bits_that_python_does(self):
        for scalar, mask in MASKS.items():
            values = [n * 0x9E3779B97F4A7C15 % 2 ** mask.bit_length() for n in range(2 * THREADS * len(FORMS))]
            expected = [
                eval(
                    re.sub(CHOICE, r"(\2) if \1 else (\3)", form),
                    {"a": values[32 * n + i], "b": values[32 * n + 16 + i], "M": mask_of(scalar, n)},
                )
                for n, form in enumerate(FORMS)
                for i in range(THREADS)
            ]
            for lanes in 16, 8, 4, 1:
                with self.subTest(scalar=scalar, lanes=lanes):
                    arguments = ["--bind", f"v={values}", "--bind", f"o=zeros:{len(expected)}", "--lanes", lanes]
                    self.assertEqual(self.outputs(kernel(scalar), *arguments)["o"], expected)

    def test_a_bit_field_that_some_lanes_change(self):
        for lanes in 16, 8, 4, 1:
            found = self.outputs(BIT_FIELDS, "--bind", "o=zeros:16", "--lanes", lanes)["o"]
            self.assertEqual(found, [5, 5, 105, 305] * 4)

    @unittest.skipUnless(LLC, "needs llc")
    def test_no_processor_is_given_the_faulty_instruction(self):
        def masked(text):
            command = [LLC, "-mcpu=skylake-avx512", "-mattr=-prefer-256-bit"]
            code = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
            return re.findall(r"vpternlog.\s+\$(?!255).*\{%k\d\}$", code, re.MULTILINE)

        for source in BIT_FIELDS, *map(kernel, MASKS):
            (self.root / "k.slang").write_text(source)
            text = self.patois("compile", "k.slang", "-target", "llvm").stdout
            self.assertEqual(masked(text), [])
            unfenced = re.sub(r"call (<.*?>) @llvm\.arithmetic\.fence\.\w+\((.*)\)", r"bitcast \2 to \1", text)
            self.assertNotEqual(masked(unfenced), [], source)
