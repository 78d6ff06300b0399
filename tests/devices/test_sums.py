"""Atomic additions whose results are unused are gathered. No thread can tell, and no term is lost or added twice."""

import os
import random
import struct

import pytest
from conftest import devices

PROGRAMS = int(os.environ.get("PATOIS_SUM_PROGRAMS", "10"))
GROUPS = 5
# Terms are small whole numbers, so every order of adding gives the same sum.
KERNEL = """RWStructuredBuffer<T> sums;
RWStructuredBuffer<T> own;
RWStructuredBuffer<T> seen;
groupshared T local[4];
[noinline] void add(uint at, T term) { InterlockedAdd(sums[at], term); }
[shader("compute")] [numthreads(SIZE, 1, 1)]
void main(uint id : SV_DispatchThreadID, uint t : SV_GroupIndex, uint g : SV_GroupID)
{
    uint i = 0;
    %s
}"""
PLACES = ["3", "i", "i * 64 + 1", "g", "t % 2", "t / 8", "id * 7 % 300", "t < 5 ? t : 9", "i * 32 + t / 32"]
TERMS = ["1", "t % 3", "i", "id % 5 + i"]
TESTS = ["t % 3 == i % 3", "t > 20", "t == 7", "g == 1", "(id * id + i) % 7 < 4"]
# Each thread, or each group, has cells of `own` to itself.
OBSERVERS = [
    "InterlockedAdd(own[id], T(2)); seen[id] += own[id];",
    "for (uint k = 0; k < 9; k++) InterlockedAdd(own[g * SIZE], T(k)); AllMemoryBarrierWithGroupSync();"
    "seen[id] += own[g * SIZE];",
    "if (t == 0) { for (uint k = 0; k < 9; k++) InterlockedAdd(own[id + k], T(3)); own[id + 1] = T(5); }",
    "if (t == 1) { for (uint k = 0; k < 9; k++) InterlockedAdd(own[id], T(k)); seen[id] = own[id]; }",
    "if (t == 2) { InterlockedAdd(own[id], T(4)); T before; InterlockedAdd(own[id], T(1), before); seen[id] = before; }",
    "if (t == 3) for (uint k = 0; k < 9; k++) { InterlockedAdd(own[id], T(1)); if (k == 4) own[id] = T(20); }",
]
IN_THE_GROUP = (
    "if (t < 4) local[t] = T(0); GroupMemoryBarrierWithGroupSync(); InterlockedAdd(local[t / 64], T(t % 4));"
    "GroupMemoryBarrierWithGroupSync(); seen[id] = local[0];"
)


def statement(choose, depth):
    place, term = choose(PLACES), f"T({choose(TERMS)})"
    forms = [lambda: f"InterlockedAdd(sums[{place}], {term});", lambda: f"add({place}, {term});"]
    if depth > 0:
        forms += [
            lambda: f"if ({choose(TESTS)}) {{ {statement(choose, depth - 1)} }} else {{ {statement(choose, 0)} }}",
            lambda: f"for (uint i = 0; i < {choose(['9', 't % 5'])}; i++) {{ {statement(choose, depth - 1)} }}",
            lambda: f"{statement(choose, depth - 1)} if ({choose(TESTS)} && id % 2 == 0) return;",
        ] * 2
    return choose(forms)()


def agree(patois, device, body, scalar, size):
    options = [f"-DT={scalar}", f"-DSIZE={size}", f"--groups={GROUPS},1,1"]
    options += [f"--bind={name}=zeros:{GROUPS * 160}" for name in ("sums", "own", "seen")]
    expected = patois.outputs(KERNEL % body, *options, "--device=interpreter")
    assert any(any(values) for values in expected.values())
    assert patois.outputs(KERNEL % body, *options, "--device", device) == expected


@devices("cpu", "cuda", "vulkan")
@pytest.mark.parametrize("seed", range(PROGRAMS))
def test_random_sums_are_those_of_single_additions(patois, device, seed):
    choose = random.Random(seed).choice
    body = "add(0, T(1));\n" + "\n".join(statement(choose, 3) for _ in range(3))
    agree(patois, device, body, choose(["float", "float", "uint", "int"]), choose([64, 64, 100, 24, 160]))


@devices("cpu", "cuda", "vulkan")
@pytest.mark.parametrize("body", [*OBSERVERS, IN_THE_GROUP], ids=range(len(OBSERVERS) + 1))
def test_an_access_sees_the_sums_before_it(patois, device, body):
    agree(patois, device, body, "float", 128)


@devices("cpu", "cuda")
@pytest.mark.parametrize("scalar", ["double", "uint64_t"])
def test_wide_sums(patois, device, scalar):
    agree(patois, device, f"for (; i < 9; i++) add(i + t / 40, T(t)); {OBSERVERS[3]}", scalar, 64)


def test_only_a_kernel_with_sums_needs_waves_on_vulkan(patois):
    def listing(body):
        return patois("compile", KERNEL % body, "-DT=float", "-DSIZE=64", "-target", "spirv-asm").stdout

    gathered = listing("for (; i < 9; i++) InterlockedAdd(sums[i], T(t));")
    assert "OpGroupNonUniformFAdd" in gathered and "waitingSums" in gathered
    assert "GroupNonUniform" not in listing("InterlockedAdd(sums[0], T(t), seen[id]);")


ACCUMULATE = """RWByteAddressBuffer sums;
[shader("compute")] [numthreads(64, 1, 1)] void main(uint t : SV_GroupIndex)
{
    let a = CoopVec<T, 2>(T(1), T(t % 2));
    let b = CoopVec<T, 3>(T(1), T(2), T(t % 4));
    coopVecOuterProductAccumulate(a, b, sums, 0, 4 * sizeof(T), CoopVecMatrixLayout.LAYOUT, CoopVecComponentType.STORED);
    coopVecReduceSumAccumulate(b, sums, 12 * sizeof(T));
}"""


@devices("cpu", "cuda", "interpreter")
@pytest.mark.parametrize("scalar, stored, letter", [("float", "Float32", "f"), ("half", "Float16", "e")])
@pytest.mark.parametrize(
    "layout, matrix",
    [
        ("RowMajor", [64, 128, 96, 0, 32, 64, 64, 0, 0, 0, 0, 0]),
        ("ColumnMajor", [64, 32, 0, 0, 128, 64, 0, 0, 96, 64, 0, 0]),
    ],
)
def test_cooperative_vectors_accumulate(patois, device, scalar, stored, letter, layout, matrix):
    options = [f"-DT={scalar}", f"-DSTORED={stored}", f"-DLAYOUT={layout}", "--bind=sums=zeros:16", "--device", device]
    words = patois.outputs(ACCUMULATE, *options)["sums"]
    assert list(struct.unpack_from(f"15{letter}", struct.pack("16I", *words))) == [*matrix, 64, 128, 96]
