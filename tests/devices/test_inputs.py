"""Textures with levels, layers and samplers from the command line, and `--fill`, on each device."""

import json

import numpy as np
import pytest
from conftest import devices, one_thread


def sampled(patois, device, declaration, calls, *binds):
    body = "".join(f"o[{index}] = t.{call};" for index, call in enumerate(calls))
    source = one_thread(f"{declaration} t; SamplerState s; RWStructuredBuffer<float> o;", body)
    return patois.outputs(source, "--device", device, f"--bind=o=zeros:{len(calls)}", *(f"--bind={b}" for b in binds))[
        "o"
    ]


@devices("cpu", "vulkan", "webgpu")
@pytest.mark.parametrize(
    ("edge", "expected"), [("wrap", [4, 1, 2]), ("mirror", [1, 4, 3]), ("clamp", [1, 4, 4]), ("border", [0, 0, 0])]
)
def test_what_lies_past_an_edge(patois, device, edge, expected):
    if (device, edge) == ("webgpu", "border"):
        pytest.skip("WebGPU has no border")
    calls = [f"SampleLevel(s, float2({u}, 0.5), 0)" for u in (-0.125, 1.125, 1.375)]
    assert sampled(patois, device, "Texture2D<float>", calls, "t=[[1,2,3,4]]", f"s=sampler:{edge},point") == expected


@devices("cpu", "vulkan")
def test_each_mip_level_is_the_mean_of_the_last(patois, device):
    texels = np.random.default_rng(1).random((4, 6))
    calls = ["Load(int3(2, 1, 1))", "Load(int3(0, 0, 2))"]
    found = sampled(patois, device, "Texture2D<float>", calls, f"t=texture:mips:{json.dumps(texels.tolist())}")
    assert found == pytest.approx([texels[2:, 4:].mean(), texels.mean()])


@devices("cpu", "vulkan")
def test_the_faces_of_a_cube_and_the_layers_of_an_array(patois, device):
    np.save(patois.folder / "faces.npy", np.arange(6.0).repeat(4).reshape(12, 2))
    axes = ["1, 0, 0", "-1, 0, 0", "0, 1, 0", "0, -1, 0", "0, 0, 1", "0, 0, -1"]
    calls = [f"SampleLevel(s, float3({axis}), 0)" for axis in axes]
    assert sampled(patois, device, "TextureCube<float>", calls, "t=faces.npy", "s=sampler:point") == list(range(6))
    assert sampled(patois, device, "Texture2DArray<float>", ["Load(int4(1, 0, 1, 0))"], "t=[[[1,2]],[[3,4]]]") == [4]


@devices("cpu", "vulkan")
def test_a_format_rounds_and_srgb_is_decoded(patois, device):
    def first(value):
        return sampled(patois, device, "Texture2D<float>", ["Load(int3(0))"], f"t=texture:{value}")[0]

    assert first("r8:[[0.31]]") == pytest.approx(79 / 255)
    assert first("srgb:[[0.5]]") == pytest.approx(0.214041, abs=1e-6)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("texture:blurry:[[1]]", "'blurry' is not mips"),
        ("[[1,2],[3,4]]", "six square faces"),
        ("texture:mips", "TEXELS"),
    ],
)
def test_a_texture_that_is_wrongly_given(patois, value, cause):
    assert cause in patois("run", one_thread("TextureCube<float> t;", ""), f"--bind=t={value}", status=2).stderr


FILLED = one_thread(
    """struct Item { float3 place; uint next; float2x2 turn; }
StructuredBuffer<Item> items; Texture2D<float> map; SamplerState smooth; uniform float gain; uniform int start;
uniform float* more; RWStructuredBuffer<float> o;""",
    """Item item = items[items[start].next];
    o[0] = item.place.z; o[1] = item.turn[0][1]; o[2] = gain; o[3] = more[5]; o[4] = map.Load(int3(1, 1, 1));""",
)


def test_fill_gives_every_device_the_same_values_for_a_seed(patois):
    def filled(*options):
        return patois.outputs(FILLED, *options)["o"][:5]

    first = filled("--fill=1")
    assert len(set(first)) == 5 and all(0 < abs(value) < 1 for value in first)
    assert filled("--fill=1", "--device=vulkan") == first
    assert not set(filled("--fill=2")) & set(first)
    assert filled("--fill=1", "--bind=gain=9") == [*first[:2], 9, *first[3:]]
