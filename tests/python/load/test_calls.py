"""Functions over NumPy's arrays."""

import os
import random
import signal
import threading

import numpy as np
import patois
import pytest
from numpy.testing import assert_allclose, assert_array_equal

SOURCE = """
struct Light : IDifferentiable { float3 colour; float power; int kind; }
struct Rig : IDifferentiable { Light lights[2]; no_diff float gain; }
struct Layer : IDifferentiable { float w; [Differentiable] float eval(float x) { return w * x; } }
enum Side { Left, Right }
uniform float bias;
cbuffer Frame { float2 shift; }
StructuredBuffer<float3> palette;
Texture2D unused;
static const float table[3] = {1, 2, 4};

[Differentiable] float3 mix(float3 a, float t, float2x3 m) { return a * t + m[1] - m[0].zyx; }
[Differentiable] float scale(float x, float gain = 2) { return x * gain; }
[Differentiable] float3 shine(Rig rig) { return rig.gain * rig.lights[0].colour * rig.lights[1].power; }
[Differentiable] Light dim(Light light, out float lost, inout float2 sum) {
  lost = light.power / 4; sum *= light.power; light.power -= lost; return light;
}
[Differentiable] float total(float w[40], float x) {
  float sum = 0; [MaxIters(40)] for (int i = 0; i < 40; ++i) sum += w[i] * x * i; return sum;
}
[Differentiable] float orZero(Optional<float> x) { return x.hasValue ? 3 * x.value : 0; }
T same<T>(T x) { return x; }
float over(float x) { return 1; }
float over(int x) { return 2; }
Side flip(Side side) { return side == Side.Left ? Side.Right : Side.Left; }
float3 paint(int i) { return palette[i] + bias + shift.y * table[i]; }
void count(RWStructuredBuffer<int> bins, int bin) { InterlockedAdd(bins[bin], 1); }
float sample(Texture2D map) { return map.Load(0).x; }
void say(int x) { printf("x is %d\\n", x); }
int spin(RWStructuredBuffer<Atomic<int>> flags) { flags[0].store(1); while (flags[1].load() == 0) {} return 7; }
"""


@pytest.fixture(scope="module")
def model(load):
    return load(SOURCE)


def numbers(*shape):
    return np.random.default_rng(len(shape)).normal(size=shape).astype(np.float32)


def light(power=2.0):
    return {"colour": [1, 2, 3], "power": power, "kind": 5}


def scattered(generator, leading, trailing):
    """An array of some shape that broadcasts to that, in some order in memory."""
    shape = [
        size if generator.random() < 0.7 else 1 for size in leading[generator.randint(0, len(leading)) :]
    ] + trailing
    if generator.random() < 0.5:
        return numbers(*shape)
    order = generator.sample(range(len(shape)), len(shape))
    whole = numbers(*(2 * shape[axis] for axis in order)).transpose(np.argsort(order).astype(int))
    return whole[(*(slice(None, None, generator.choice([2, -2])) for _ in shape), ...)]


def sum_to(gradient, shape):
    gradient = gradient.sum(axis=tuple(range(gradient.ndim - len(shape))))
    return gradient.sum(axis=tuple(axis for axis, size in enumerate(shape) if size == 1), keepdims=True)


def test_random_shapes_and_strides_broadcast_as_in_numpy(model):
    generator = random.Random(24)
    for _ in range(40):
        leading = [generator.choice([1, 2, 3, 19]) for _ in range(generator.randint(0, 3))]
        a, t, m = (scattered(generator, leading, trailing) for trailing in ([3], [], [2, 3]))
        expected = a * t[..., None] + m[..., 1, :] - m[..., 0, ::-1]
        found, pull_back = model.mix.vjp(a, t, m)
        assert found.shape == expected.shape and found.dtype == np.float32
        assert_allclose(found, expected, atol=1e-5)

        seed = numbers(*expected.shape)
        gradients = pull_back(seed)
        assert_allclose(gradients["a"], sum_to(seed * t[..., None], a.shape), atol=1e-3)
        assert_allclose(gradients["t"], sum_to((seed * a).sum(-1), t.shape), atol=1e-3)
        assert_allclose(gradients["m"], sum_to(np.stack([-seed[..., ::-1], seed], -2), m.shape), atol=1e-3)


def test_a_shared_arguments_gradient_stays_exact_over_many_threads(model):
    _, pull_back = model.scale.vjp(np.full(1 << 22, 0.1, np.float32), 3.0)
    assert_allclose(pull_back(1.0)["gain"], (1 << 22) * np.float64(np.float32(0.1)), rtol=1e-7)


def test_a_large_results_memory_is_used_again_only_after_its_last_view(model):
    x = np.ones(1 << 21, np.float32)
    view = model.scale(x, 3.0)[5:]
    address = view.ctypes.data - 5 * x.itemsize
    other = model.scale(x, 7.0)
    assert (view == 3).all() and (other == 7).all()
    del view
    assert model.scale(x, 9.0).ctypes.data == address


def test_no_elements(model):
    found, pull_back = model.mix.vjp(numbers(0, 3), 1.0, numbers(2, 3))
    assert found.shape == (0, 3) and pull_back(found)["m"].tolist() == [[0] * 3] * 2


@pytest.mark.parametrize(
    "name, dtype",
    [
        ("bool", "bool"),
        ("int8_t", "i1"),
        ("uint16_t", "u2"),
        ("int64_t", "i8"),
        ("uint64_t", "u8"),
        ("half", "f2"),
        ("double", "f8"),
    ],
)
def test_each_scalar_survives(model, name, dtype):
    kind = np.dtype(dtype).kind
    values = (
        [np.inf, -np.inf, np.nan, -0.0]
        if kind == "f"
        else [True, False]
        if kind == "b"
        else [np.iinfo(dtype).min, np.iinfo(dtype).max]
    )
    given = np.array(values, dtype)
    assert model[f"same<{name}>"](given).tobytes() == given.tobytes()
    assert model[f"same<{name}>"](values[1]).tobytes() == given[1].tobytes()


def test_structs_are_dictionaries_and_several_results_a_tuple(model):
    (result, lost, total), pull_back = model.dim.vjp(light(np.float32([4, 8])), [1, 10])
    assert {name: value.tolist() for name, value in result.items()} == {
        "colour": [[1, 2, 3]] * 2,
        "power": [3, 6],
        "kind": [5, 5],
    }
    assert lost.tolist() == [1, 2] and total.tolist() == [[4, 40], [8, 80]]

    gradients = pull_back(({"power": 1}, 2, [1, 0]))
    assert gradients["light"].keys() == {"colour", "power"} and gradients["light"]["power"].tolist() == [2.25] * 2
    assert gradients["sum"].tolist() == [12, 0]


def test_lists_of_structs_long_arrays_and_optionals(model):
    found, pull_back = model.shine.vjp({"lights": [light(), light(3)], "gain": 2})
    assert found.tolist() == [6, 12, 18]
    gradient = pull_back([1, 1, 1])["rig"]
    assert gradient.keys() == {"lights"} and [each["power"] for each in gradient["lights"]] == [0, 12]

    _, pull_back = model.total.vjp(numbers(40), np.float32([1, 2]))
    assert_array_equal(pull_back(1)["w"], 3 * np.arange(40))
    maybe = {"hasValue": [True, False], "value": 2}
    assert [each.tolist() for each in model.orZero.jvp([maybe], [{"value": 1}])] == [[6, 0], [3, 0]]
    assert model.orZero.vjp(maybe)[1](1)["x"] == {"value": 3}


def test_jvp_takes_tuples_or_names(model):
    x = numbers(5)
    assert_array_equal(model.scale.jvp((x, 3.0), (np.ones_like(x),))[1], [3] * 5)
    assert_array_equal(model.scale.jvp({"x": x, "gain": 3.0}, {"gain": 1.0})[1], x)


def test_defaults_keywords_methods_enums_and_overloads(model):
    assert model.scale(3) == 6 and model.scale(gain=5, x_=np.float64(3)) == 15
    assert model["Layer.eval"]({"w": 2}, 4) == 8
    assert model.flip([0, 1]).tolist() == [1, 0]
    assert sorted([model["over", 1](0), model["over", 2](0)]) == [1, 2]
    with pytest.raises(patois.Error, match=r"(?s)choose an overload.*over\(int x\)"):
        model.over(0)
    with pytest.raises(patois.Error, match="is generic"):
        model.same(0)
    assert not hasattr(model, "nothing") and "scale" in dir(model)


def test_globals_are_keywords_and_buffers_are_used_in_place(model):
    palette = numbers(3, 3)
    assert_allclose(model.paint([2, 0], palette=palette, bias=1, shift=[0, 2]), palette[[2, 0]] + [[9], [3]], rtol=1e-6)
    bins = np.zeros(3, np.int32)
    assert model.count(bins, np.arange(3000, dtype=np.int32) % 3) is None and bins.tolist() == [1000] * 3
    with pytest.raises(patois.Error, match=r"\.slang:\d+: index 3 is outside the 3"):
        model.count(bins, 3)


@pytest.mark.parametrize(
    "call, error, message",
    [
        (lambda m: m.scale(np.ones(2)), TypeError, r"'x' \(float\) takes float32, not float64"),
        (lambda m: m.scale(np.ones(2, np.complex64)), TypeError, "'x'"),
        (lambda m: m.scale(np.ones(2, ">f4")), TypeError, "'x'"),
        (lambda m: m.scale("2"), TypeError, "'x'.*str"),
        (lambda m: m.scale([[1], [2, 3]]), TypeError, "'x'"),
        (lambda m: m.scale(1e60), ValueError, "'x'.*cannot hold"),
        (lambda m: m.scale(np.zeros(9, np.uint8)[1:].view(np.float32)), ValueError, "'x'.*aligned"),
        (lambda m: m.scale(), TypeError, "'x'.*missing"),
        (lambda m: m.scale(1, 2, 3), TypeError, "takes 2"),
        (lambda m: m.scale(1, x=2), TypeError, "'x' twice"),
        (lambda m: m.scale(1, y=2), TypeError, "no parameter 'y'"),
        (lambda m: m.scale(numbers(2), numbers(3)), ValueError, r"'gain'.*\(3,\).*\(2,\).*'x'"),
        (lambda m: m.scale(np.broadcast_to(np.float32(1), (1 << 20, 1 << 20))), ValueError, "at most"),
        (lambda m: m.scale.vjp(1)[1](numbers(2)), ValueError, "gradient of 'result'"),
        (lambda m: m.mix(numbers(4, 2), 1, numbers(2, 3)), ValueError, r"'a' \(float3\).*\(4, 2\)"),
        (lambda m: m.flip(0.5), TypeError, "'side'"),
        (lambda m: m.flip(2**31), ValueError, "'side'"),
        (lambda m: m.flip([2**31]), ValueError, "'side'"),
        (lambda m: m.flip.vjp(0)[1](0), TypeError, "no backward derivative"),
        (lambda m: m.dim({"colour": [0] * 3, "kind": 1}, [0, 0]), TypeError, "'light.power'.*missing"),
        (lambda m: m.dim(light() | {"hue": 1}, [0, 0]), TypeError, "'light' has no field 'hue'"),
        (lambda m: m.dim.jvp([light(), [0, 0]], [{"kind": 1}]), TypeError, "'light.kind'.*no derivative"),
        (lambda m: m.shine({"lights": [light()], "gain": 1}), TypeError, "'rig.lights'"),
        (lambda m: m.paint(0, palette=numbers(1, 3), bias=0), TypeError, "'shift'.*missing"),
        (lambda m: m.paint(0, palette=numbers(3, 4), bias=0, shift=[0, 0]), ValueError, "'palette'"),
        (lambda m: m.paint(0, palette=numbers(3, 3).T, bias=0, shift=[0, 0]), ValueError, "'palette'.*contiguous"),
        (lambda m: m.paint(0, palette=numbers(3, 3), bias=[0, 1], shift=[0, 0]), ValueError, "'bias'"),
        (lambda m: m.count([0], 0), TypeError, "'bins'.*not a list"),
        (lambda m: m.count(np.broadcast_to(np.int32(0), 1), 0), ValueError, "'bins'.*read-only"),
        (lambda m: m.sample(numbers(2, 2)), TypeError, "'map'.*no array"),
    ],
)
def test_a_wrong_argument_is_named(model, call, error, message):
    with pytest.raises(error, match=message):
        call(model)


def test_a_tangent_with_other_fields_is_refused(load):
    model = load("""
      struct Angle : IDifferentiable {
        typedef float Differential; no_diff float2 unit;
        [Differentiable] static float dzero() { return 0; }
        [Differentiable] static float dadd(float a, float b) { return a + b; }
      }
      [Differentiable] float rise(Angle angle) { return angle.unit.y; }""")
    found, pull_back = model.rise.vjp({"unit": [0, 1]})
    assert found == 1
    with pytest.raises(TypeError, match="'angle' does not have the fields"):
        pull_back(1)


def test_loading(load, tmp_path):
    with pytest.raises(patois.CompileError, match=r"\.slang:2: .*'y'"):
        load("float f(float x) {\n return y; }")
    with pytest.raises(patois.Error, match="none.slang"):
        patois.load(tmp_path / "none.slang")
    with pytest.raises(ValueError, match="vulkan"):
        load("", "vulkan")
    with pytest.warns(UserWarning, match=r"\.slang:1: "):
        load("int f(float x) { return x; }")
    with pytest.warns(UserWarning, match="loses its derivative"):
        load("""interface IShape { [Differentiable] float area(); }
          [Differentiable] float f<S : IShape & IDifferentiable>(S shape) { return shape.area(); }""")
    linked = load("extern static const int k; int f() { return k * N; }", options=["-DN=3", "-constant", "k=5"])
    assert linked.f() == 15


def test_printf_reaches_python(model, capsys):
    model.say(4)
    assert capsys.readouterr().out == "x is 4\n"


def test_other_threads_run_during_a_call(model):
    flags, results = np.zeros(2, np.int32), []
    model.scale(1)
    thread = threading.Thread(target=lambda: results.append(model.spin(flags)))
    thread.start()
    while flags[0] == 0:
        thread.join(0.001)
    assert model.scale(2) == 4
    flags[1] = 1
    thread.join()
    assert results == [7]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_can_call(model):
    x = numbers(100_000)
    model.scale(x)
    if (child := os.fork()) == 0:
        signal.alarm(60)
        os._exit(0 if all((model.scale(x) == 2 * x).all() for _ in range(50)) else 1)
    assert os.waitpid(child, 0)[1] == 0
