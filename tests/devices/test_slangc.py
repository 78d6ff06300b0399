"""`--compiler slangc`: with scripts in its place, and with the real one where it is on PATH."""

import json
import re
import shutil

import pytest
from conftest import CASES

CUBE = """struct Body : IDifferentiable { float2 speed; no_diff float mass;
    [Differentiable] float energy(int power, out float momentum) { momentum = mass * speed.x; return pow(speed.y, power); } }
[BackwardDerivative(cubeBackward)] float cube(float x) { return x * x * x; }
void cubeBackward(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, 3 * x.p * x.p * d); }
"""
# patois takes slangc's options.
OURSELVES = 'exec "$PATOIS" compile "$@"'
needs_slangc = pytest.mark.skipif(not shutil.which("slangc"), reason="slangc is not on PATH")


def verdicts(patois, source, *options, status=0):
    done = patois("gradcheck", source, "--compiler", "slangc", "--format", "json", *options, status=status)
    return {each["function"]: each.get("wrong", each["status"]) for each in json.loads(done.stdout)["functions"]}


def test_a_compiler_that_is_right_passes(patois):
    patois.use_as_slangc(OURSELVES)
    assert verdicts(patois, CUBE) == {"Body.energy": "passed", "cube": "passed"}
    said = patois("call", CUBE, "cube", "2", "--grad", "--compiler", "slangc").stdout
    assert said == "From slangc:\nresult = 8.0\nd result / d x = 12.0\n"


def test_the_compiler_that_is_wrong_is_named(patois):
    patois.use_as_slangc('sed -i "s/3 \\* x.p/2 * x.p/" "$1"\n' + OURSELVES)
    assert verdicts(patois, CUBE, "--function", "cube", status=1) == {"cube": ["slangc"]}
    assert "slangc is wrong" in patois("gradcheck", CUBE, "--compiler", "slangc", status=1).stdout
    assert verdicts(patois, CUBE.replace("3 * x.p", "4 * x.p"), "--function", "cube", status=1) == {
        "cube": ["patois", "slangc"]
    }


def test_memory_reaches_its_code(patois):
    patois.use_as_slangc(OURSELVES)
    source = """struct Table { StructuredBuffer<float3> values; RWStructuredBuffer<float3> values_grad; float gain; }
[BackwardDerivative(readBackward)] float3 read(Table t, uint i) { return t.gain * t.values[i]; }
void readBackward(Table t, uint i, float3 d) { t.values_grad[i] += t.gain * d; }"""
    assert verdicts(patois, source, "--function", "read", "--threads", "2", "--bind", "i=SV_GroupIndex") == {
        "read": "passed"
    }


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("kill -SEGV $$", "slangc crashed"),
        ("exec sleep 60", "did not end within 1 seconds"),
        ("echo no licence; exit 3", "failed with status 3"),
        ("true", "wrote no code"),
        (None, "cannot be started"),
    ],
)
@pytest.mark.parametrize("command", ["gradcheck", "checkpoints"])
def test_a_slangc_that_fails_is_reported_as_that(patois, command, script, cause):
    patois.use_as_slangc(script or "")
    if not script:
        (patois.folder / "my slangc").unlink()
    done = patois(
        command, CUBE, "--compiler", "slangc", "--compiler-timeout", "1" if "within" in cause else "60", status=2
    )
    assert cause in done.stderr and 'my slangc" ' in done.stderr and "-entry" in done.stderr
    assert done.stdout == ""


def test_budgets_can_be_held_against_its_report(patois):
    patois.use_as_slangc('''echo code > "$5"
printf "E\\tnote\\t$1\\t3\\t1\\t3\\t2\\tcheckpointing context of 96 bytes associated with: 'cube'\\n"
printf "E\\tspan\\t$1\\t3\\t1\\t3\\t2\\t96 bytes (FixedArray<float, 24> )\\n"''')
    patois.write('{"slangc": "./my slangc", "budgets": {"cube": 64}}', "patois.json")
    patois("check", CUBE)
    said = patois("check", CUBE, "--compiler", "slangc", status=1)
    assert "as slangc compiles it, the backward derivative of 'cube' holds 96 bytes" in said.stdout + said.stderr


@pytest.mark.parametrize(
    ("settings", "target"), [({}, "glsl"), ({"target": "hlsl"}, "hlsl"), ({"target": "wgsl"}, "wgsl")]
)
def test_its_report_is_for_the_projects_target(patois, settings, target):
    patois.use_as_slangc('echo "$@" >> "$(dirname "$0")/arguments"; echo code > "$5"')
    patois.write(json.dumps({"slangc": "./my slangc"} | settings), "patois.json")
    patois("checkpoints", CUBE, "--compiler", "slangc")
    assert set(re.findall(r"-target (\S+)", (patois.folder / "arguments").read_text())) == {target}


@needs_slangc
def test_the_real_one(patois):
    assert verdicts(patois, CASES / "nested-loops-unequal-bounds.slang", "--function", "mixDown", status=1) == {
        "mixDown": ["slangc"]
    }
    assert verdicts(patois, CASES / "same-element-twice.slang", status=1) == {"product": ["slangc"]}
    assert verdicts(patois, CASES / "loop-vector-quotient.slang") == {"exposed": "passed"}
    done = patois(
        "checkpoints", CASES.parents[1] / "bench/kernels/pendulum.slang", "--compiler", "slangc", "--format", "json"
    )
    assert {each["function"]: each["bytes"] for each in json.loads(done.stdout)["contexts"]}["loss"] == 4144


@needs_slangc
@pytest.mark.parametrize(("target", "stores"), [("spirv", True), ("wgsl", True), ("hlsl", False)])
def test_the_real_one_reports_the_code_of_the_target(patois, target, stores):
    patois.write(json.dumps({"target": target}), "patois.json")
    source = """[Differentiable] float f(float x) { __target_switch {
        case hlsl: return x;
        default: for (int i = 0; i < 8; i++) x = sin(x); return x; } }"""
    (context,) = json.loads(patois("checkpoints", source, "--compiler", "slangc", "--format", "json").stdout)[
        "contexts"
    ]
    assert (context["bytes"] >= 32) == stores


@needs_slangc
def test_the_real_one_reports_on_code_that_only_spirv_has(patois):
    source = """float same(float x) { return spirv_asm { result:$$float = OpCopyObject $x }; }
[Differentiable] float f(float x) { for (int i = 0; i < 8; i++) x = sin(x) * no_diff same(x); return x; }"""
    assert "f stores 80 bytes" in patois("checkpoints", source, "--compiler", "slangc").stdout
