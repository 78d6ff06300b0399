"""Kernels on Vulkan and WebGPU, both on lavapipe."""

import json

import pytest
from conftest import cases, results_of

pytestmark = pytest.mark.parametrize("device", ["vulkan", "webgpu"])
KERNEL = '[shader("compute")] [numthreads(4, 1, 1)] void main(uint id : SV_DispatchThreadID%s) { %s }\n'


def test_it_is_listed(patois, device):
    listed = {each["name"]: each for each in json.loads(patois("devices", None, "--format", "json").stdout)["devices"]}
    assert listed[device]["available"], listed[device]["description"]


@pytest.mark.parametrize("path", cases(1, 2, 3))
def test_gradients(patois, device, path):
    (values,) = patois.outputs(path, "--device", device).values()
    assert values == results_of(path)


def test_parameters_of_every_kind_give_what_the_cpu_gives(patois, device):
    source = (
        """struct Light { float3 color; float weights[3]; bool isOn; float2x3 turn; StructuredBuffer<float3> places; }
ParameterBlock<Light> light;
cbuffer Frame { int2 size; float gain; }
RWByteAddressBuffer bytes;
RWStructuredBuffer<float3> result;
"""
        + KERNEL
        % (
            ", uniform float bias",
            """
result[id] = light.color * light.weights[id % 3] + light.places[id % 2] + light.turn[1] * gain + size.y + bias;
if (light.isOn) bytes.Store(4 * id, id + bytes.Load(4 * id));""",
        )
    )
    light = {
        "color": [1, 2, 3],
        "weights": [4, 5, 6],
        "isOn": True,
        "turn": [1, 2, 3, 4, 5, 6],
        "places": [7] * 3 + [9] * 3,
    }
    values = {"light": light, "size": [1, 20], "gain": 0.5, "bias": 100, "bytes": [5, 6, 7, 8], "result": [0] * 12}
    options = [f"--bind={name}={json.dumps(value)}" for name, value in values.items()]
    found = patois.outputs(source, *options, "--device", device)
    assert found == patois.outputs(source, *options)
    assert found["bytes"] == [5, 7, 9, 11]


def test_atomics_shared_memory_and_counters(patois, device):
    source = (
        """struct Sums { float real; int least; uint2 counts; }
RWStructuredBuffer<Sums> sums;
AppendStructuredBuffer<uint> sevens;
RWByteAddressBuffer bytes;
groupshared uint total;
"""
        + KERNEL
        % (
            "",
            """
if (id == 0) total = 0;
GroupMemoryBarrierWithGroupSync();
InterlockedAdd(total, id);
GroupMemoryBarrierWithGroupSync();
InterlockedAdd(sums[0].real, 0.5 * total);
InterlockedMin(sums[0].least, -int(id));
InterlockedCompareStore(sums[0].counts.y, 0, 9);
bytes.InterlockedAddF32(0, 0.25);
sevens.Append(7);""",
        )
    )
    found = patois.outputs(
        source, "--bind=sums=zeros:1", "--bind=sevens=zeros:5", "--bind=bytes=zeros:1", "--device", device
    )
    assert found == {"sums": [12, -3, 0, 9], "sevens": [7, 7, 7, 7, 0], "bytes": [0x3F800000]}


def test_textures(patois, device):
    source = (
        """//TEST_INPUT: Texture2D(size=4, content=gradient, arrayLength=2):name=picture
//TEST_INPUT: Sampler:name=smooth
//TEST_INPUT: RWTexture2D(size=2, content=zero, mipMaps=1):out,name=drawn
Texture2DArray<float4> picture;
SamplerState smooth;
RWTexture2D<float> drawn;
"""
        + KERNEL
        % (
            "",
            """
drawn[uint2(id % 2, id / 2)] = picture.SampleLevel(smooth, float3(0.25 + 0.125 * id, 0.5, 1), 0).x + picture.Load(int4(1, 1, 0, 1)).y;""",
        )
    )
    assert patois.outputs(source, "--device", device)["drawn"] == pytest.approx([7 / 6, 8 / 6, 9 / 6, 10 / 6], abs=0.01)


def test_specialisation_constants(patois, device):
    source = "[vk::constant_id(3)] const int step = 2;\nRWStructuredBuffer<int> result;\n" + KERNEL % (
        "",
        "result[id] = id * step;",
    )
    assert patois.outputs(source, "--bind=result=zeros:4", "--device", device) == {"result": [0, 2, 4, 6]}
    assert patois.outputs(source, "--bind=result=zeros:4", "--bind=step=5", "--device", device) == {
        "result": [0, 5, 10, 15]
    }


def test_a_loop_that_outruns_its_bound_is_named(patois, device):
    source = (
        """RWStructuredBuffer<float> result;
[Differentiable] float power(float x, uint n) {
    [MaxIters(2)] for (uint i = 0; i < n; i++) x = sin(x) * x;
    return x;
}
"""
        + KERNEL % ("", "var x = diffPair(result[id]); bwd_diff(power)(x, id, 1); result[id] = x.d;")
    )
    said = patois("run", source, "--bind=result=[1,1,1,1]", "--device", device, status=1).stderr
    assert "a.slang:3:" in said and "in thread (3, 0, 0)" in said


def test_printf(patois, device):
    source = KERNEL % ("", 'if (id == 2) printf("%s %d %.2f\\n", "at", -int(id), id / 8.0);')
    assert patois("run", source, "--device", device).stderr == "at -2 0.25\n"


def test_an_unbound_resource_is_named(patois, device):
    source = "RWStructuredBuffer<int> result;\nTexture2D unused;\n" + KERNEL % ("", "result[id] = 1;")
    assert "'result', which nothing binds" in patois("run", source, "--device", device, status=1).stderr
    assert patois.outputs(source, "--bind=result=zeros:4", "--device", device) == {"result": [1] * 4}
