"""What a device cannot do is refused before its driver sees it."""

import pytest

RESULT = "//TEST_INPUT: ubuffer(data=[0], stride=4):out,name=result\nRWStructuredBuffer<float> result;\n"


def kernel(declarations, body):
    return f"{RESULT}{declarations}\n[numthreads(2, 1, 1)] void computeMain(uint id : SV_GroupIndex) {{ {body} }}\n"


@pytest.mark.parametrize(
    ("declarations", "body", "options", "cause"),
    [
        (
            "[[vk::binding(5)]] StructuredBuffer<float> a;\n[[vk::binding(5)]] StructuredBuffer<float> b;",
            "result[0] = a[0] + b[0];",
            ["--bind=a=[1]", "--bind=b=[2]"],
            "'a' and 'b' have the same binding",
        ),
        # Lavapipe has none.
        (
            "RWStructuredBuffer<Atomic<double>> sum;",
            "sum[0].add(1);",
            ["--bind=sum=zeros:1"],
            "atomic sums of 'double'",
        ),
    ],
    ids=["binding", "feature"],
)
def test_vulkan_names_the_cause(patois, declarations, body, options, cause):
    assert cause in patois("run", kernel(declarations, body), "--device", "vulkan", *options, status=2).stderr


@pytest.mark.parametrize("device", ["vulkan", "webgpu"])
def test_too_much_shared_memory(patois, device):
    source = kernel(
        "struct Cell { float2 a; float b[2]; }\ngroupshared Cell cells[65536];\ngroupshared float more[4];",
        "cells[id].a = more[id] = 1; GroupMemoryBarrierWithGroupSync(); result[0] = cells[1].b[id] + more[1];",
    )
    assert "1048592 bytes of 'groupshared' memory" in patois("run", source, "--device", device, status=2).stderr


@pytest.mark.parametrize(
    ("device", "cause"),
    [("vulkan", "it has 16384 texels along an axis"), ("webgpu", "Texture Dimension X value 16384")],
)
def test_a_texture_that_is_too_large(patois, device, cause):
    source = kernel("RWTexture3D<float> wide;", "wide[id] = 1;")
    assert cause in patois("run", source, "--device", device, "--bind=wide=zeros:1x1x16384", status=1).stderr
