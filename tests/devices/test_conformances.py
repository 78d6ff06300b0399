"""The ids by which a host names what an interface value holds."""

import pytest
from conftest import SLANGC, devices, one_thread

LIGHTS = """interface IDimmable { float level(); }
namespace scene { interface ILight : IDimmable { float power(); } }
struct Screen : IDimmable { float x; float level() { return x + 1; } }
struct Lamp : scene::ILight { float x; float level() { return x + 2; } float power() { return x * 10; } }
struct Sun : scene::ILight { float x; float level() { return x + 3; } float power() { return x * 100; } }
RWStructuredBuffer<float> o;"""
IDS = ["Screen:IDimmable=0", "Lamp:IDimmable=2", "Sun:IDimmable=1", "Sun:scene::ILight=0", "Lamp:scene::ILight=1"]
OPTIONS = [word for each in IDS for word in ("-conformance", each)]
EVERY_DEVICE = devices("cpu", "cuda", "vulkan", "webgpu")


@EVERY_DEVICE
@pytest.mark.parametrize("order", [1, -1])
def test_each_interface_has_its_own(patois, device, order):
    source = one_thread(
        LIGHTS,
        """for (uint id = 0; id < 3; id++) o[id] = createDynamicObject<IDimmable>(id, 5.0).level();
        for (uint id = 0; id < 2; id++) {
            let light = createDynamicObject<scene::ILight>(id, 5.0);
            IDimmable base = light;
            o[3 + id] = light.power() + base.level();
        }""",
    )
    options = [word for each in IDS[::order] for word in ("-conformance", each)]
    assert patois.outputs(source, *options, "--bind=o=zeros:5", "--device", device)["o"] == [6, 8, 7, 508, 57]


@EVERY_DEVICE
def test_an_unknown_id_may_be_copied_but_not_used(patois, device):
    declarations = (
        f"//TEST_INPUT: ubuffer(data=[0 0 7 0 0 0 0 0 0 0 0 0]):name=b\n{LIGHTS} RWStructuredBuffer<IDimmable> b;"
    )
    options = [*OPTIONS, "--bind=o=zeros:1", "--device", device]
    assert patois.outputs(one_thread(declarations, "b[1] = b[0]; o[0] = 1;"), *options) == {"o": [1]}
    for value in "b[0]", "createDynamicObject<IDimmable>(uint(o[0]) + 3, 5.0)":
        said = patois("run", one_thread(declarations, f"o[0] = {value}.level();"), *options, status=1).stderr
        assert "a.slang:8:" in said and "no conformance has (Screen is 0, Lamp is 2, Sun is 1)" in said


def test_in_compiled_code_it_stands_for_the_greatest(patois):
    patois.use_as_slangc(f'exec "{SLANGC}" "$@"')
    source = one_thread(LIGHTS, "o[0] = createDynamicObject<IDimmable>(uint(o[0]), 5.0).level();")
    assert patois.outputs(source, *OPTIONS, "--bind=o=[9]", "--compiler", "slangc") == {"o": [7]}


@pytest.mark.parametrize(
    ("conformance", "cause"),
    [
        ("Moon:IDimmable=5", "has no 'Moon'"),
        ("Lamp:ILight", "has no 'ILight'"),
        ("Screen:scene::ILight", "does not conform"),
        ("Screen:IDimmable=2", "'Lamp' has that id already"),
        ("Screen:IDimmable=x", "TYPE:INTERFACE[=ID]"),
    ],
)
def test_a_conformance_that_means_nothing_is_refused(patois, conformance, cause):
    options = ["-conformance", "Lamp:IDimmable=2", "-conformance", conformance, "-target", "spirv"]
    assert cause in patois("compile", one_thread(LIGHTS, ""), *options, status=2).stderr


@EVERY_DEVICE
def test_halves_and_bit_fields_in_a_payload(patois, device):
    declarations = """interface I { float sum(); }
struct A : I { half x; half2 y; int bits : 5; float sum() { return x + 10 * y.x + 100 * y.y + bits; } }
struct B : I { float sum() { return 0; } }
RWStructuredBuffer<float> o;"""
    body = (
        "A a = {}; a.x = half(o[0]); a.y = half2(-2, 3); a.bits = -3; I i = B(); if (o[0] > 0) i = a; o[0] = i.sum();"
    )
    assert patois.outputs(one_thread(declarations, body), "--bind=o=[0.5]", "--device", device) == {"o": [277.5]}
