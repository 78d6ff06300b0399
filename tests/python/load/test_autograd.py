"""Functions over PyTorch's tensors."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import patois
import pytest
import torch
from torch.testing import assert_close

EXAMPLES = Path(__file__).resolve().parents[3] / "examples/python"
SOURCE = """
struct Ray : IDifferentiable { float3 origin; float3 direction; }
interface IShape : IDifferentiable { [Differentiable] float distance(float3 p); }
struct Ball : IShape { float radius; [Differentiable] float distance(float3 p) { return length(p) - radius; } }

[Differentiable] float3 shade(float3 x, float3x3 weights, float gain) { return gain * tanh(mul(weights, x)); }
[Differentiable] float march<S : IShape>(S shape, Ray ray, out int steps, out float3 end) {
  float t = 0; steps = 0;
  [MaxIters(3)] for (; steps < 5; ++steps) t += 0.5 * shape.distance(ray.origin + t * ray.direction);
  end = ray.origin + t * ray.direction; return t;
}
[Differentiable] float lookup(DiffTensorView grid, float u) {
  let i = uint(u); return lerp(grid[i, 1], grid[i + 1, 1], u - i);
}
[Differentiable] float keep(DiffTensorView into, float x) { into[0] = x; return x; }
[Differentiable] float weigh(float x, no_diff float w, StructuredBuffer<float> table) { return x * w * table[0]; }
[BackwardDerivative(wrongBackward)] float wrong(float x) { return x * x; }
void wrongBackward(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d * x.p); }
float plain(float x) { return 2 * x; }
"""


@pytest.fixture(scope="module")
def model(load, device):
    return load(SOURCE, device)


@pytest.fixture(scope="module")
def wide(load, device):
    return load(SOURCE, device, double=True)


@pytest.fixture
def leaf(device):
    torch.manual_seed(24)
    return lambda *shape, dtype=torch.float32: torch.rand(shape, dtype=dtype, device=device, requires_grad=True)


def test_the_gradient_is_pytorchs_own(model, leaf):
    x, weights, gain = leaf(700, 5, 3), leaf(5, 3, 3), leaf()
    found = model.shade(x, weights, gain=gain)
    expected = gain * torch.tanh((weights * x[..., None, :]).sum(-1))
    assert_close(found, expected)
    for seed in (lambda y: y.sum()), (lambda y: y.transpose(0, 1).square().mean()):
        ours, theirs = (torch.autograd.grad(seed(y), (x, weights, gain), retain_graph=True) for y in (found, expected))
        assert_close(ours, theirs, rtol=1e-4, atol=1e-5)


def test_gradcheck_passes_in_both_modes(wide, leaf):
    def marched(radius, origin, direction):
        t, _, end = wide["march<Ball>"]({"radius": radius}, {"origin": origin, "direction": direction})
        return t, end

    def double(*shape):
        return leaf(*shape, dtype=torch.float64)

    assert torch.autograd.gradcheck(
        wide.shade, (double(2, 1, 3), double(3, 3, 3), double()), check_forward_ad=True, nondet_tol=1e-12
    )
    assert torch.autograd.gradcheck(
        marched, (double(), double(3), double(2, 3)), check_forward_ad=True, nondet_tol=1e-12
    )
    assert torch.autograd.gradcheck(wide.lookup, (double(3, 2), 2 * double(6)), check_forward_ad=True, nondet_tol=1e-12)
    assert not torch.autograd.gradcheck(wide.wrong, (double(2),), raise_exception=False)


def test_what_is_not_recorded(model, leaf):
    x = leaf(4)
    with torch.no_grad():
        assert not model.plain(x).requires_grad
    _, steps, end = model["march<Ball>"]({"radius": x}, {"origin": [0, 0, 9], "direction": [0, 0, -1]})
    assert end.requires_grad and not steps.requires_grad and steps.tolist() == [5] * 4


def test_no_gradient_is_lost_in_silence(model, leaf):
    x, w, table = leaf(4), leaf(), leaf(1)
    model.weigh(x, w, table.detach()).sum().backward()
    assert w.grad is None
    with pytest.raises(TypeError, match="'table'.*requires a gradient"):
        model.weigh(x, w, table)
    with pytest.raises(TypeError, match="'x'.*requires a gradient"):
        model.plain(x)
    with pytest.raises(patois.Error, match="second derivative"):
        torch.autograd.grad(model.wrong(x).sum(), x, create_graph=True)
    with pytest.raises(patois.Error, match="stores into a DiffTensorView"):
        model.keep(table.detach(), x).sum().backward()


def test_a_change_before_the_backward_pass_is_noticed_or_harmless(model, leaf):
    x, w = leaf(4), np.array(3, np.float32)
    found = model.weigh(x, w, torch.ones_like(x))
    w[...] = 100
    assert torch.autograd.grad(found.sum(), x)[0].tolist() == [3] * 4

    y = x + 1
    found = model.wrong(y)
    y += 1
    with pytest.raises(RuntimeError, match="inplace"):
        found.sum().backward()


def test_odd_tensors(model, device):
    negated = torch.tensor([1 + 2j], device=device).conj().imag
    assert model.plain(negated).tolist() == [-4]
    special = torch.tensor([float("inf"), float("nan")], device=device)
    assert_close(model.plain(special), special, equal_nan=True)
    for tensor in special.to_sparse(), special.bfloat16(), special.to("meta"):
        with pytest.raises(TypeError, match="'x'"):
            model.plain(tensor)


def test_the_example_finds_its_material(device):
    done = subprocess.run([sys.executable, EXAMPLES / "fit_surface.py", device], capture_output=True, text=True)
    assert done.stdout == "albedo 0.70 0.30 0.10\nroughness 0.45\nspecular 0.20\n", done.stderr


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_cuda_uses_the_callers_stream_and_refuses_the_hosts_arrays(load):
    model = load(SOURCE, "cuda")
    x = torch.zeros(1 << 20, device="cuda")
    model.plain(x)
    torch.cuda.synchronize()
    with torch.cuda.stream(stream := torch.cuda.Stream()):
        torch.cuda._sleep(400_000_000)
        found = model.plain(x.add_(3))
        assert not stream.query()
        assert found.eq(6).all()
    with pytest.raises(TypeError, match="'x'.*cuda:0"):
        model.plain(np.ones(2, np.float32))
    with pytest.raises(TypeError, match="'x'.*the CPU"):
        load(SOURCE).plain(x)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_another_librarys_arrays_on_cuda(load):
    jnp = pytest.importorskip("jax.numpy")
    found, pull_back = load(SOURCE, "cuda").shade.vjp(jnp.zeros((4, 3)), jnp.eye(3), 2.0)
    assert isinstance(found, jnp.ndarray) and found.tolist() == [[0] * 3] * 4
    gradients = pull_back(jnp.ones((4, 3)))
    assert gradients["x"].tolist() == [[2] * 3] * 4 and gradients["weights"].dtype == jnp.float32
