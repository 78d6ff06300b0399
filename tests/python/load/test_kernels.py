"""Compute shaders and `[CudaKernel]`s."""

import patois
import pytest
import torch
from torch.testing import assert_close

SOURCE = """
struct Particle { float mass; int id; }
struct Settings { float step; RWStructuredBuffer<Particle> particles; }
ParameterBlock<Settings> settings;
groupshared float tile[64];

[shader("compute")] [numthreads(64, 1, 1)]
void axpy(uint3 id : SV_DispatchThreadID, uniform float a, uniform StructuredBuffer<float2> x, uniform float2* y) {
  y[id.x] += a * x[id.x];
}
[numthreads(64, 1, 1)]
void mirror(uint id : SV_DispatchThreadID, uint own : SV_GroupIndex, uniform RWStructuredBuffer<float> values) {
  tile[own] = values[id]; GroupMemoryBarrierWithGroupSync(); values[id] = tile[63 - own];
}
[numthreads(1, 1, 1)] void grow(uint id : SV_DispatchThreadID) { settings.particles[id].mass += settings.step * settings.particles[id].id; }

uint3 place() { return cudaBlockIdx() * cudaBlockDim() + cudaThreadIdx(); }
[CudaKernel] void transpose(TensorView<float> input, TensorView<float> output) {
  let at = place();
  if (at.x < input.size(0) && at.y < input.size(1)) output[at.yx] = input[at.x, at.y];
}
[CudaKernel] void facts(TensorView<float3> points, TensorView<int> said) {
  said[0] = points.dims(); said[1] = points.stride(0); said.store(2, int(points[1].z)); int before;
  said.InterlockedMax(3, 8, before); InterlockedAdd(said[4], 2);
}
[AutoPyBindCUDA] [CudaKernel] [Differentiable] void smooth(DiffTensorView input, DiffTensorView output, no_diff float gain) {
  let i = place().x;
  output[i] = gain * input[i] * input.load(i + 1);
}
"""


@pytest.fixture(scope="module")
def model(load, device):
    return load(SOURCE, device)


@pytest.fixture
def ramp(device):
    return lambda *shape: torch.arange(torch.Size(shape).numel(), dtype=torch.float32, device=device).reshape(shape)


def test_exactly_that_many_threads_work_in_place(model, ramp):
    x, y = ramp(100, 2), ramp(100, 2)
    model.axpy(2, x, y, threads=70)
    assert_close(y, torch.cat([3 * x[:70], x[70:]]))


def test_groups_share_memory(model, ramp):
    values = ramp(128)
    model.mirror(values=values, groups=2)
    assert_close(values, ramp(2, 64).flip(1).flatten())


def test_a_block_is_a_dictionary_and_mixed_elements_are_bytes(model, device):
    particles = torch.tensor([[0, 1], [0, 3]], dtype=torch.int32, device=device)
    model.grow(settings={"step": 0.5, "particles": particles.view(torch.uint8)}, threads=2)
    assert particles.view(torch.float32)[:, 0].tolist() == [0.5, 1.5]
    with pytest.raises(TypeError, match="'settings.particles'.*uint8, 8 for each"):
        model.grow(settings={"step": 0.5, "particles": particles}, threads=2)


@pytest.mark.parametrize("grid", [{"threads": (20, 33)}, {"groups": (5, 5), "group_size": (4, 8)}])
def test_tensor_views_follow_strides(model, ramp, grid):
    given, found = ramp(40, 33)[::2], ramp(20, 33).T
    model.transpose(given, found, **grid)
    assert_close(found, given.T)


def test_what_a_tensor_view_knows(model, ramp):
    said = ramp(5).int()
    model.facts(ramp(4, 3)[::2], said, threads=1)
    assert said.tolist() == [2, 24, 8, 8, 6]
    with pytest.raises(patois.Error, match=r"\.slang:\d+: an index is outside the tensor"):
        model.facts(ramp(1, 3), said, threads=1)
    with pytest.raises(ValueError, match="'points'.*side by side"):
        model.facts(ramp(3, 3).T, said, threads=1)


def test_a_kernels_derivatives_are_pytorchs(model, ramp):
    def smooth(x):
        return 3 * x[:-1] * x[1:]

    x, y, seed = ramp(301), ramp(300), ramp(300) % 7
    model.smooth(x, y, 3, threads=300)
    assert_close(y, smooth(x))

    gradient = torch.zeros_like(x)
    model.smooth.bwd((x, gradient), (y, seed.clone()), 3, threads=300)
    assert_close(gradient, torch.autograd.functional.vjp(smooth, x, seed)[1])
    model.smooth.fwd((x, x % 5), (y, seed), 3, threads=300)
    assert_close(seed, torch.autograd.functional.jvp(smooth, x, x % 5)[1])


@pytest.mark.parametrize(
    "call, error, message",
    [
        (lambda m, x: m.mirror(x), TypeError, "threads= or groups="),
        (lambda m, x: m.mirror(x, threads=64, group_size=32), ValueError, "numthreads"),
        (lambda m, x: m.mirror(x, threads=-1), ValueError, "threads"),
        (lambda m, x: m.mirror(x.requires_grad_(), threads=64), TypeError, "'values'.*requires a gradient"),
        (lambda m, x: m.smooth(x, x, 1, groups=1), TypeError, "group_size="),
        (lambda m, x: m.smooth(x, x, 1, threads=1, group_size=(64, 64)), ValueError, "1024"),
        (lambda m, x: m.smooth.bwd(x, (x, x), 1, threads=1), TypeError, "'input'.*a pair"),
        (lambda m, x: m.smooth.bwd((x, x[1:]), (x, x), 1, threads=1), ValueError, "derivative of 'input'"),
        (lambda m, x: m.mirror.bwd(x, threads=1), TypeError, "no backward derivative"),
    ],
)
def test_a_wrong_launch_is_named(model, ramp, call, error, message):
    with pytest.raises(error, match=message):
        call(model, ramp(64))
