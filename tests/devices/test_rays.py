"""Ray queries on the Vulkan device, against triangles that the command line gives."""

import pytest
from conftest import one_thread

TRACE = one_thread(
    "RaytracingAccelerationStructure scene; RWStructuredBuffer<float> o;",
    """for (int i = 0; i < 3; i++)
    {
        RayQuery<RAY_FLAG_NONE> query;
        query.TraceRayInline(scene, 0, 0xFF, { float3(2 * i + 0.25, 0.25, 0), 0, float3(0, 0, 1), 100 });
        query.Proceed();
        o[i] = query.CommittedStatus() == COMMITTED_TRIANGLE_HIT ? query.CommittedRayT() : -1;
    }""",
)


def test_each_ray_meets_its_triangle(patois):
    scene = "--bind=scene=[0,0,3, 1,0,3, 0,1,3, 2,0,7, 2,1,7, 3,0,7]"
    assert patois.outputs(TRACE, scene, "--bind=o=zeros:3", "--device", "vulkan")["o"] == pytest.approx([3, 7, -1])


def test_a_triangle_needs_nine_numbers(patois):
    said = patois("run", TRACE, "--bind=scene=[0,0,3]", "--bind=o=zeros:3", "--device", "vulkan", status=2).stderr
    assert "nine numbers" in said
