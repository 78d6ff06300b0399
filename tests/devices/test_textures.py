"""Samplers, formats and levels give the same texels on every device, or an error."""

import operator

import pytest
from conftest import devices, one_thread

COMPARISONS = {
    "never": lambda a, b: False,
    "less": operator.lt,
    "equal": operator.eq,
    "lessEqual": operator.le,
    "greater": operator.gt,
    "notEqual": operator.ne,
    "greaterEqual": operator.ge,
    "always": lambda a, b: True,
}
WRITTEN = "float4(0.2999, -2.5, 1.7003, 0.1025)"
HELD = {
    ("rgba8", "RGBA8Unorm"): [76 / 255, 0, 1, 26 / 255],
    ("rgba8_snorm", "RGBA8Snorm"): [38 / 127, -1, 1, 13 / 127],
    ("rgba16f", "RGBA16Float"): [0.2998046875, -2.5, 1.7001953125, 0.10247802734375],
    ("rg32f", "RG32Float"): [0.2999, -2.5, 0, 1],
}


@devices("cpu", "cuda", "vulkan")
@pytest.mark.parametrize("name", COMPARISONS)
def test_a_sampler_has_its_comparison(patois, device, name):
    source = one_thread(
        """//TEST_INPUT: Texture2D(size=2, content=one, format=D32Float):name=depths
Texture2D<float> depths; SamplerComparisonState s; RWStructuredBuffer<float> o;""",
        "for (int i = 0; i < 3; i++) o[i] = i < 2 ? depths.SampleCmpLevelZero(s, 0.5, o[i]) : depths.GatherCmp(s, 0.5, o[i]).x;",
    )
    found = patois.outputs(source, f"--bind=s=sampler:point,{name}", "--bind=o=[0.5, 1, 1.5]", "--device", device)["o"]
    assert found == [float(COMPARISONS[name](reference, 1)) for reference in (0.5, 1, 1.5)]


@devices("cpu", "cuda", "vulkan")
@pytest.mark.parametrize("names", HELD)
@pytest.mark.parametrize("where", ["declaration", "input"])
def test_a_format_narrows_what_is_written(patois, device, names, where):
    attribute, option = (f'[format("{names[0]}")]', "") if where == "declaration" else ("", f", format={names[1]}")
    source = one_thread(
        f"""//TEST_INPUT: RWTexture2D(size=1, content=zero{option}):out,name=t
{attribute} RWTexture2D<float4> t; RWStructuredBuffer<float4> o;""",
        f"t[0] = {WRITTEN}; AllMemoryBarrier(); o[0] = t[0]; t[0].x = 0.2999;",
    )
    expected = pytest.approx(HELD[names], abs=1e-6)
    assert patois.outputs(source, "--bind=o=zeros:1", "--device", device) == {"t": expected, "o": expected}


@devices("cpu", "cuda", "vulkan", "webgpu", "interpreter")
def test_a_format_narrows_what_is_bound(patois, device):
    source = one_thread(
        """//TEST_INPUT: Texture2D(size=4, content=gradient, format=R16Float):name=t
Texture2D<float4> t; RWStructuredBuffer<float4> o;""",
        "o[0] = t.Load(int3(1, 2, 0));",
    )
    assert patois.outputs(source, "--bind=o=zeros:1", "--device", device)["o"] == pytest.approx(
        [0.333251953125, 0, 0, 1]
    )


def test_integers_are_clamped_to_a_format_in_a_field(patois):
    source = one_thread(
        'struct Set { [format("rg8i")] RWTexture2D<int2> t[2]; } ParameterBlock<Set> s;', "s.t[1][0] = int2(300, -300);"
    )
    assert patois.outputs(source, "--bind=s.t[1]=zeros:1x1") == {"s.t[1]": [127, -128]}


@pytest.mark.parametrize(
    ("declaration", "given", "cause"),
    [
        (
            '[format("rgba8")] RWTexture2D<float4>',
            "RWTexture2D(format=RGBA16Float)",
            "declared with the format 'rgba8'",
        ),
        ("Texture2D<float4>", "Texture2D(format=RGBA8Sint)", "cannot take the format"),
        ("Texture2D<float4>", "Texture2D(format=RGBA8UnormSrgb)", "cannot be bound yet"),
        ('[format("rgb10_a2")] RWTexture2D<float4>', "RWTexture2D(size=1)", "cannot be bound yet"),
        ("RWBuffer<float4>", "RWTextureBuffer(format=RGBA8Unorm, data=[0])", "texel buffer"),
        ("SamplerComparisonState", "Sampler(depthCompare=below)", "must be one of never, less"),
    ],
)
def test_what_cannot_be_honoured_is_refused(patois, declaration, given, cause):
    said = patois("run", one_thread(f"//TEST_INPUT: {given}:name=t\n{declaration} t;", ""), status=1).stderr
    assert "a.slang:1:" in said and cause in said


@devices("cpu", "cuda")
@pytest.mark.parametrize("call", ["Sample(s, 0.4)", "SampleBias(s, 0.4, 1)"])
def test_a_kernel_has_no_level_to_sample_unless_all_are_alike(patois, device, call):
    def run(options, status):
        declarations = f"//TEST_INPUT: Texture2D({options}):name=t\nTexture2D t; SamplerState s; RWBuffer<float> o;"
        values = ["--bind=o=zeros:1", "--bind=s=sampler:point", "--print", "typed", "--device", device]
        return patois("run", one_thread(declarations, f"o[0] = t.{call}.x;"), *values, status=status)

    said = run("content=gradient", 1).stderr
    assert "a.slang:3:" in said and "SampleLevel" in said
    assert "0.333333" in run("content=gradient, mipMaps=1", 0).stdout
    assert "1.000000" in run("content=one", 0).stdout


@devices("cpu", "cuda", "vulkan", "webgpu", "interpreter")
@pytest.mark.parametrize("load", ["b.Load(0, status)", "t.Load(0, 0, status)"])
def test_a_residency_status_is_true_or_refused(patois, device, load):
    declarations = """//TEST_INPUT: Texture2D(size=1):name=t
Texture2D<float> t; StructuredBuffer<float> b; RWStructuredBuffer<float> o;"""
    options = ["--bind=b=[1]", "--bind=o=zeros:1", "--device", device]
    assert patois.outputs(one_thread(declarations, f"uint status; o[0] = {load};"), *options) == {"o": [1]}

    asking = one_thread(declarations, f"uint status; o[0] = {load} + float(CheckAccessFullyMapped(status));")
    if device in ("cpu", "cuda", "interpreter"):
        assert patois.outputs(asking, *options) == {"o": [2]}
    else:
        said = patois("run", asking, *options, status=1).stderr
        assert "a.slang:3:" in said and "residency" in said


@devices("cpu", "cuda")
def test_filtering_crosses_the_edges_of_a_cube_as_on_vulkan(patois, device):
    source = """//TEST_INPUT: TextureCube(size=4, content=gradient):name=t
TextureCube t; SamplerState s; StructuredBuffer<float3> directions; RWStructuredBuffer<float2> o;
[numthreads(24, 1, 1)] void main(uint i : SV_GroupIndex) { o[i] = t.SampleLevel(s, directions[i], 0).xy; }"""
    near_edges = [[x * a, y * b, c] for a, b, c in [(1, 0.9, 0.3), (0.85, 1, -0.2)] for x in (1, -1) for y in (1, -1)]
    directions = [each[turn:] + each[:turn] for each in near_edges for turn in range(3)]
    values = [f"--bind=directions={directions}", "--bind=o=zeros:24", "--bind=s=sampler:linear"]
    expected = patois.outputs(source, *values, "--device", "vulkan")["o"]
    assert patois.outputs(source, *values, "--device", device)["o"] == pytest.approx(expected, abs=0.01)
