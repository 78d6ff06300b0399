"""In compiled code, a loop that outruns its [MaxIters] gives the right gradient, or NaN."""

import subprocess

import pytest
from conftest import SLANGC, devices

THREADS = 16
KERNEL = """RWStructuredBuffer<float2> o;
RWStructuredBuffer<float> state;
[Differentiable] float f(float x, float y, int n) { %s }
[shader("compute")] [numthreads(16, 1, 1)] void main(uint n : SV_DispatchThreadID)
{
    var x = diffPair(0.9);
    var y = diffPair(0.7);
    bwd_diff(f)(x, y, n, 1);
    o[n] = float2(x.d, y.d);
}"""
LOOP = "[MaxIters(BOUND)] for (int i = 0; i < n; i++)"
REPLAYED = {
    "carried": f"{LOOP} x = sin(x) * y + 0.1 * i; return x;",
    "summed": f"float sum = 0; {LOOP} sum += sin(x * i) * y; return sum;",
    "in a branch": f"if (n % 3 != 0) {{ let z = exp(y); {LOOP} {{ if (x > 1.2) continue; x = sin(x * z) + 0.5; }} }} return x;",
    "array": f"float a[3] = {{ x, y, 1 }}; {LOOP} a[i % 3] = sin(a[(i + 1) % 3] + y) * a[i % 3]; a[0] *= x; return a[0] + a[2];",
    "nested": f"{LOOP} {{ [MaxIters(BOUND)] for (int j = 0; j < i; j++) x = sin(x) + 0.1 * y; y = cos(y * x); }} return x * y;",
    "two": f"{LOOP} x = sin(x) + y; {LOOP} y = cos(y) * x; return y;",
    "writes": f"{LOOP} {{ state[n] += 1; x = sin(x) * y + 0.3; }} return x;",
    "unrolled": f"[ForceUnroll] for (int k = 0; k < 2; k++) {LOOP} x = sin(x) * y + 0.3; return x;",
}
# The loop changes what it reads, so nothing says what an earlier iteration saw.
LOST = f"{LOOP} {{ state[n] += 0.1; x = max(sin(x) * state[n], 0.05) + (i == 1 ? y : 0); }} return x;"
VALUES = [f"--bind=o=zeros:{THREADS}", f"--bind=state=zeros:{THREADS}"]


def gradients(patois, body, bound, *options):
    return patois.outputs(KERNEL % body, f"-DBOUND={bound}", *VALUES, *options)


@devices("cpu", "cuda", "vulkan", "webgpu")
@pytest.mark.parametrize("name", REPLAYED)
def test_the_gradient_is_that_of_a_bound_that_is_enough(patois, device, name):
    found = gradients(patois, REPLAYED[name], 3, "--replay-long-loops", "--device", device)
    expected = gradients(patois, REPLAYED[name], THREADS)
    assert found == {"o": pytest.approx(expected["o"], rel=2e-3, abs=1e-5), "state": expected["state"]}


def test_a_loop_with_checkpoints_every_few_steps(patois):
    body = (
        "float4x4 m = x; [MaxIters(BOUND)] for (int i = 0; i < 150 * n; i++) m += 0.001 * sin(m * y); return m[1][2];"
    )
    found = gradients(patois, body, 701, "--replay-long-loops", "--checkpoints", "sparse")["o"]
    assert found == pytest.approx(gradients(patois, body, 150 * THREADS)["o"], rel=1e-4)


@devices("cpu", "cuda", "vulkan", "webgpu")
def test_what_cannot_be_replayed_is_nan(patois, device):
    found = gradients(patois, LOST, 3, "--replay-long-loops", "--device", device)
    expected = gradients(patois, LOST, THREADS)
    assert found["o"][:8] == pytest.approx(expected["o"][:8], rel=2e-3, abs=1e-5)
    assert [number for number in found["o"][8:] if number not in (None, "NaN")] == []
    assert found["state"] == pytest.approx(expected["state"])


@devices("cpu", "cuda", "vulkan", "webgpu")
def test_gradients_that_stay_in_memory_are_nan_too(patois, device):
    source = """RWStructuredBuffer<float> values, seeds, gradients;
void loadBack(int i, float d) { gradients[i] += d; }
[BackwardDerivative(loadBack)] float load(int i) { return values[i]; }
void storeBack(int i, inout DifferentialPair<float> x) { x = diffPair(x.p, seeds[i]); }
[BackwardDerivative(storeBack)] void store(int i, float x) { values[i] = x; }
[Differentiable] void square(int n) { [MaxIters(2)] for (int i = 0; i < n; i++) { let x = load(i); store(i, x * x); } }
[numthreads(1, 1, 1)] void main(uniform int n) { bwd_diff(square)(n); }"""
    values = ["--bind=values=[1,2,3,4]", "--bind=seeds=[1,1,1,1]", "--bind=gradients=zeros:4", "--device", device]
    within, past = (patois.outputs(source, *values, f"--bind=n={n}", "--replay-long-loops") for n in (2, 3))
    assert within["gradients"] == [2, 4, 0, 0]
    assert [number in (None, "NaN") for number in past["gradients"]] == [True, True, True, False]
    assert past["values"] == [1, 4, 9, 4]


def test_it_is_what_compile_writes(patois):
    patois.use_as_slangc(f'exec "{SLANGC}" "$@"')
    found = gradients(patois, REPLAYED["nested"], 2, "--compiler", "slangc")["o"]
    assert found == pytest.approx(gradients(patois, REPLAYED["nested"], THREADS)["o"], rel=2e-3, abs=1e-5)


@pytest.mark.parametrize("body", [REPLAYED["array"], LOST])
def test_hlsl_has_it_too(patois, body):
    patois("compile", KERNEL % body, "-DBOUND=3", "-o", "a.hlsl")
    subprocess.run(
        ["glslangValidator", "-D", "-V", "-S", "comp", "-e", "main", "a.hlsl"], cwd=patois.folder, check=True
    )


def test_a_loop_that_cannot_outrun_its_bound_has_no_code_for_that(patois):
    def loops(limit):
        body = f"[MaxIters(40)] for (int i = 0; i < {limit}; i++) {{ if (x > y * n) break; x = sin(x) + y; }} return x;"
        return patois("compile", KERNEL % body, "-target", "spirv").stdout.count("OpLoopMerge")

    assert loops(40) == 2 < loops(41)
