"""Functions at the ends of their ranges, rounding options, and a group's waves."""

import math
import struct

import pytest
from conftest import devices, one_thread

LARGEST = 3.4028234663852886e38


def single(value):
    return struct.unpack("f", struct.pack("f", value))[0] if abs(value) <= LARGEST else math.copysign(math.inf, value)


def bits_of(value):
    return struct.unpack("I", struct.pack("f", single(value)))[0]


def compute(patois, device, statement, points, *options):
    """The statement sets `r` from `p`, which is each point in turn. Floats travel as their bits."""
    source = f"""StructuredBuffer<uint4> points; RWStructuredBuffer<uint> o;
[numthreads({len(points)}, 1, 1)] void main(uint i : SV_GroupIndex)
{{ let p = asfloat(points[i]); float r; {statement}; o[i] = asuint(r); }}"""
    words = [bits_of(number) for point in points for number in [*point, 0, 0, 0][:4]]
    values = [f"--bind=points={words}", f"--bind=o=zeros:{len(points)}"]
    return patois.outputs(source, *values, "--device", device, *options)["o"]


@devices("cpu", "cuda", "vulkan", "webgpu", "interpreter")
@pytest.mark.parametrize("exponent", ["int(p.y)", "p.y"])
def test_ldexp_is_exact_where_the_power_alone_is_out_of_range(patois, device, exponent):
    points = [(1.5e-30, 200), (-3e38, -240), (0.75, 128), (0, 1000), (3, 4), (1e38, -1000), (-1, 500)]
    if device in ("cpu", "cuda", "interpreter"):
        points += [(2**-149, 276), (LARGEST, -276), (1 + 2**-23, -150), (5, -151)]
    expected = [bits_of(math.ldexp(single(x), power)) for x, power in points]
    assert compute(patois, device, f"r = ldexp(p.x, {exponent})", points) == expected


@devices("cpu", "cuda", "vulkan")
def test_ldexp_of_halves_and_doubles(patois, device):
    source = one_thread(
        "RWStructuredBuffer<double> o;",
        "o[0] = ldexp(half(o[0]), 22); o[1] = ldexp(o[1], 1500); o[2] = ldexp(o[2], -2000);",
    )
    found = patois.outputs(source, f"--bind=o={[2**-12, 1e-300, 1e300]}", "--device", device)["o"]
    assert found == pytest.approx([1024, math.ldexp(1e-300, 1500), math.ldexp(1e300, -2000)], rel=1e-13, abs=0)


@devices("cpu", "cuda", "vulkan", "webgpu", "interpreter")
def test_lerp_meets_both_ends_and_does_not_overflow(patois, device):
    cases = {
        (1e8, 1, 1): 1,
        (1, 1e8, 0): 1,
        (-3e38, 3e38, 0.5): 0,
        (-3e38, 3e38, 1): 3e38,
        (2, 6, 0.75): 5,
        (2, 6, -1): -2,
    }
    if device in ("cpu", "cuda", "interpreter"):
        cases |= {(3, 3, step / 17): 3 for step in range(17)}
    # A driver may rewrite what is not precise.
    options = ["-fp-mode", "precise"] * (device == "vulkan")
    found = compute(patois, device, "r = lerp(p.x, p.y, p.z)", list(cases), *options)
    assert found == [bits_of(value) for value in cases.values()]


@devices("cpu", "cuda")
@pytest.mark.parametrize("part", [0, 1])
def test_modf_keeps_signs_and_takes_infinities(patois, device, part):
    numbers = [math.inf, -math.inf, -2, -0.0, 0, -2.75, 1e30, 0.25]
    statement = f"float whole; let rest = modf(p.x, whole); r = {['rest', 'whole'][part]}"
    assert compute(patois, device, statement, [[x] for x in numbers]) == [bits_of(math.modf(x)[part]) for x in numbers]


@devices("cpu", "cuda")
def test_precise_rounds_each_product(patois, device):
    point = (1 + 2**-12, 1 + 2**-12, -(1 + 2**-11))
    assert compute(patois, device, "r = p.x * p.y + p.z", [point], "-fp-mode", "precise") == [0]


def test_precise_is_in_the_text_for_cuda(patois):
    source = one_thread("RWStructuredBuffer<float> o;", "o[0] = o[1] * o[2] + o[3];")
    for options, is_rounded_alone in (["-fp-mode", "precise"], True), ([], False):
        # The helpers that come before the kernel use it either way.
        kernel = patois("compile", source, "-target", "cuda", *options).stdout.split("patois_start", 1)[1]
        assert ("__fmul_rn" in kernel) == is_rounded_alone


@devices("cpu", "cuda")
def test_denormal_numbers_are_flushed_on_request(patois, device):
    points = [(2**-100, 2**-30), (-(2**-130), 2**30), (2**-100, 2**-26)]
    kept = [bits_of(x * y) for x, y in points]
    assert compute(patois, device, "r = p.x * p.y", points, "-denorm-mode-fp32", "preserve") == kept
    assert compute(patois, device, "r = p.x * p.y", points, "-denorm-mode-fp32", "ftz") == [0, 1 << 31, kept[2]]


@devices("cpu", "cuda", "vulkan")
@pytest.mark.parametrize("size", [(64, 1), (5, 9), (3, 1)])
def test_each_wave_has_one_index_of_its_own(patois, device, size):
    source = f"""RWStructuredBuffer<uint3> o;
[numthreads({size[0]}, {size[1]}, 1)] void main(uint i : SV_GroupIndex)
{{ o[i] = uint3(WaveReadLaneFirst(i), WaveGetWaveIndex(), WaveGetNumWaves()); }}"""
    found = patois.outputs(source, f"--bind=o=zeros:{math.prod(size)}", "--device", device)["o"]
    waves = set(zip(found[0::3], found[1::3], strict=True))
    assert sorted(index for _, index in waves) == list(range(len(set(found[0::3]))))
    assert set(found[2::3]) == {len(waves)}


@devices("cpu", "cuda", "vulkan", "webgpu", "interpreter")
def test_a_remainder_has_the_sign_of_what_is_divided(patois, device):
    points = [(-8, 60), (-1, 768), (-7, 3), (7, -3), (-7, -3), (7, 3), (-(2**31), 7)]
    found = compute(patois, device, "r = int(p.x) % int(p.y) + 1000 * (int2(p.xy) % 60).x + 0.5", points)
    assert found == [bits_of(math.fmod(x, y) + 1000 * math.fmod(x, 60) + 0.5) for x, y in points]


def test_a_wave_of_one_has_no_quad(patois):
    source = "RWStructuredBuffer<uint> o;\n[numthreads(16, 1, 1)] void main(uint i : SV_GroupIndex) { o[i] = QuadReadAcrossY(i); }"
    assert patois.outputs(source, "--bind=o=zeros:16") == {"o": [i ^ 2 for i in range(16)]}
    said = patois("run", source, "--bind=o=zeros:16", "--lanes", "1", status=1).stderr
    assert "a.slang:2:" in said and "no quads" in said
