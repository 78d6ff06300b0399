"""What Vulkan's device cannot do is refused before its driver sees it."""

import pytest

RESULT = "//TEST_INPUT: ubuffer(data=[0], stride=4):out,name=result\nRWStructuredBuffer<float> result;\n"


def kernel(declarations, body):
    return f"{RESULT}{declarations}\n[numthreads(2, 1, 1)] void computeMain(uint id : SV_GroupIndex) {{ {body} }}\n"


@pytest.mark.parametrize(
    ("declarations", "body", "options", "cause"),
    [
        (
            "struct Cell { float2 a; float b[2]; }\ngroupshared Cell cells[65536];\ngroupshared float more[4];",
            "cells[id].a = more[id] = 1; GroupMemoryBarrierWithGroupSync(); result[0] = cells[1].b[id] + more[1];",
            [],
            "1048592 bytes of 'groupshared' memory",
        ),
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
    ids=["shared memory", "binding", "feature"],
)
def test_it_is_named(patois, declarations, body, options, cause):
    assert cause in patois("run", kernel(declarations, body), "--device", "vulkan", *options, status=2).stderr


def test_a_texture_that_is_too_large(patois):
    source = kernel("RWTexture3D<float> wide;", "wide[id] = 1;")
    said = patois("run", source, "--device", "vulkan", "--bind=wide=zeros:1x1x16384", status=1).stderr
    assert "'wide' cannot be bound: it has 16384 texels along an axis" in said
