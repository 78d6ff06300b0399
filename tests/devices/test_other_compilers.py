"""Each text target is read by a compiler that its users have: DXC under Wine, Tint, glslang and Mesa's OpenGL."""

import json
import os
import subprocess
from pathlib import Path

import pytest
import test_draw
from conftest import cases, one_thread
from test_text_targets import STAGES

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
DXC = ROOT / "node_modules/webgpu/dist/win32-x64/dxcompiler.dll"
SHADERS = ROOT / "tests/shaders"
# For DXC and for glslang.
SHORT_NAMES = {
    "compute": ("cs", "comp"),
    "vertex": ("vs", "vert"),
    "fragment": ("ps", "frag"),
    "geometry": ("gs", "geom"),
    "hull": ("hs", "tesc"),
    "domain": ("ds", "tese"),
    "amplification": ("as", "task"),
    "mesh": ("ms", "mesh"),
    "raygeneration": ("lib", "rgen"),
    "intersection": ("lib", "rint"),
    "anyhit": ("lib", "rahit"),
    "closesthit": ("lib", "rchit"),
    "miss": ("lib", "rmiss"),
    "callable": ("lib", "rcall"),
}
EVERY_STAGE = [
    STAGES,
    test_draw.SLOPED,
    *((SHADERS / f"stages/{name}.slang").read_text() for name in ["geometry", "mesh", "rays", "tessellation"]),
]
HANDLES = one_thread(
    """struct Data { float4 scale; }
uniform Texture2D.Handle map; uniform SamplerState.Handle smooth; uniform RWStructuredBuffer<float4>.Handle results;
uniform ConstantBuffer<Data>.Handle data; uniform RWByteAddressBuffer.Handle bytes;""",
    "results[0] = nonuniform(map).SampleLevel(smooth, float2(0), 0) * data.scale + bytes.Load(4);",
)
BIT_CASTS = one_thread(
    "RWStructuredBuffer<float> o;",
    """let words = bit_cast<uint2>(double(o[0]));
    o[1] = words.y >> 20;
    o[2] = float(bit_cast<double>(uint2(words.x, words.y + (1 << 20)))) + bit_cast<half2>(words.x).y;""",
)


def each_entry(patois, target, sources):
    """Gives the file, the name and the stage of each entry point of the sources."""
    for index, source in enumerate(sources):
        patois("compile", source, "-o", "all.spv", "-reflection-json", "all.json")
        for entry in json.loads((patois.folder / "all.json").read_text())["entryPoints"]:
            name = f"{index}-{entry['name']}.{target}"
            patois("compile", source, "-target", target, "-entry", entry["name"], "-o", name)
            yield name, entry["name"], entry["stage"]


def run(patois, *command, **variables):
    done = subprocess.run(command, cwd=patois.folder, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_dxc_takes_every_stage(patois):
    entries = list(each_entry(patois, "hlsl", [*EVERY_STAGE, HANDLES, BIT_CASTS]))
    assert {stage for _, _, stage in entries} == set(SHORT_NAMES)
    words = [word for file, name, stage in entries for word in (file, f"{SHORT_NAMES[stage][0]}_6_6", name)]

    build = ["x86_64-w64-mingw32-g++-posix", "-std=c++20", "-static", "-I", ROOT, "-o", "check.exe", "-x", "c++"]
    run(patois, *build, HERE / "dxc_check.cpp.txt")
    prefix = os.environ.get("WINEPREFIX", str(Path(os.environ["PATOIS"]).parents[1] / "wine"))
    run(patois, "wine", "check.exe", DXC.resolve(), *words, WINEPREFIX=prefix, WINEDEBUG="-all")


def test_what_hlsl_lacks_of_the_library_is_named(patois):
    said = patois(
        "compile", one_thread("RWStructuredBuffer<uint> o;", "o[0] = getRealtimeClock().x;"), "-o", "a.hlsl", status=1
    )
    assert "a.slang:2:" in said.stderr and "'getRealtimeClock' is not supported in HLSL" in said.stderr


def test_dxil_without_dxc_says_what_is_missing(patois):
    assert "cannot load DXC" in patois("compile", STAGES, "-entry", "paint", "-o", "a.dxil", status=2).stderr


def test_tint_takes_our_wgsl(patois):
    sources = [STAGES, test_draw.CORNER + test_draw.PLACE + test_draw.PAINT, (SHADERS / "mesh.slang").read_text()]
    files = [file for file, _, _ in each_entry(patois, "wgsl", sources)]
    for case in cases(4, 5, 6):
        files.append(f"{case.id}.wgsl")
        patois("compile", case.values[0], "-entry", "computeMain", "-o", files[-1])
    run(patois, "node", HERE / "read_wgsl.mjs", *files)

    patois.write("fn broken( {", "broken.wgsl")
    with pytest.raises(AssertionError, match="expected"):
        run(patois, "node", HERE / "read_wgsl.mjs", "broken.wgsl")


def test_glslang_takes_every_stage(patois):
    for file, _, stage in each_entry(
        patois, "glsl", [each.replace("SV_ClipDistance0", "CLIP") for each in EVERY_STAGE]
    ):
        run(patois, "glslangValidator", "--target-env", "vulkan1.3", "-S", SHORT_NAMES[stage][1], file)


@pytest.mark.parametrize("target", ["opengl", "glsl-es"])
def test_glslang_takes_the_stages_of_opengl(patois, target):
    for file, _, stage in each_entry(patois, target, [STAGES, test_draw.CORNER + test_draw.GEOMETRY]):
        run(patois, "glslangValidator", "-S", SHORT_NAMES[stage][1], file)


@pytest.mark.parametrize("target", ["glsl", "opengl", "glsl-es"])
def test_glsl_gives_the_right_gradients_on_opengl(patois, target):
    source = """[Differentiable] float power(float x, int count) {
    float product = 1;
    [MaxIters(8)] for (int i = 0; i < count; i++) product *= x;
    return product;
}
""" + one_thread(
        "StructuredBuffer<float> given; RWStructuredBuffer<float> found;",
        "var x = diffPair(given[0]); bwd_diff(power)(x, int(given[1]), 1); found[0] = x.d; found[1] = power(x.p, 2);",
    )
    patois("compile", source, "-target", target, "-o", "a.comp")
    assert "float product" in (patois.folder / "a.comp").read_text()
    assert json.loads(run(patois, "python3", HERE / "run_opengl.py", "a.comp", "[3, 4]", "[0, 0]"))[1] == [108, 9]


MATERIAL = """struct Material { float3 tint; Texture2D albedo; Texture2D unused; SamplerState soft; }
ParameterBlock<Material> material;
[vk::binding(5, 2)] StructuredBuffer<float> weights;
[shader("fragment")] float4 shade(float2 place : TEXCOORD, uniform float gain) : SV_Target {
    return material.albedo.Sample(material.soft, place) * float4(material.tint, gain * weights[0]);
}"""


@pytest.mark.parametrize(
    ("target", "expected", "pattern"),
    [
        ("glsl", {("texture", 1), ("sampler", 3), ("storageBuffer", 5)}, "binding = {index}"),
        ("opengl", {("texture", 0), ("storageBuffer", 0), ("uniformBuffer", 1)}, "binding = {index}"),
        ("metal", {("texture", 0), ("sampler", 0), ("buffer", 2)}, "{name} [[{kind}({index})]]"),
    ],
)
def test_the_reflection_has_the_bindings_of_the_text(patois, target, expected, pattern):
    lines = patois("compile", MATERIAL, "-target", target, "-reflection-json", "r.json").stdout.splitlines()
    bindings = json.loads((patois.folder / "r.json").read_text())["targetBindings"]
    assert {(each["kind"], each["index"]) for each in bindings} >= expected
    assert [each["name"] for each in bindings if each.get("descriptor") == {"space": 2, "index": 5}] == ["weights"]

    (albedo,) = (each for each in bindings if each["kind"] == "texture")
    assert albedo["name"].startswith("material_albedo")
    assert any(albedo["name"] in line and pattern.format(**albedo) in line for line in lines)
    assert any(" place" in line for line in lines)


def test_what_a_translation_lacks_is_an_error_at_the_entry_point(patois):
    said = patois("compile", EVERY_STAGE[2], "-target", "metal", status=1).stderr
    assert "a.slang:12:" in said and "'widen' is not supported in Metal" in said
    assert "clip and cull" in patois("compile", EVERY_STAGE[2], "-target", "glsl", status=1).stderr
    assert "-entry" in patois("compile", STAGES, "-target", "glsl", status=2).stderr


def test_glsl_has_doubles_as_words_and_takes_reserved_names(patois):
    source = one_thread(
        "StructuredBuffer<float> sampler; RWStructuredBuffer<float> found;",
        "float input = sampler[0] * 2; uint low, high; asuint(double(input), low, high);"
        "found[0] = float(asdouble(low, high + (1 << 20))) + input;",
    )
    patois("compile", source, "-target", "glsl", "-o", "a.comp")
    assert json.loads(run(patois, "python3", HERE / "run_opengl.py", "a.comp", "[3]", "[0]"))[1] == [18]


def test_glslang_takes_pointers_and_divergent_resources(patois):
    source = """uniform uint* counts; Texture2D pictures[4]; SamplerState near;
[shader("compute")] [numthreads(2, 2, 1)] void computeMain(uint3 id : SV_DispatchThreadID) {
    float seen = pictures[NonUniformResourceIndex(id.x)].Sample(near, float2(id.xy)).x;
    InterlockedAdd(*counts, counts[int(id.y) - 1] + uint(seen));
}"""
    patois("compile", source, "-target", "glsl", "-o", "a.comp")
    run(patois, "glslangValidator", "--target-env", "vulkan1.3", "a.comp")
