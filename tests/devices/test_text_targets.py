"""WGSL and HLSL as `patois compile` writes them. glslang compiles the HLSL, which then runs in place of slangc's code."""

import shutil
import subprocess

import pytest
from conftest import cases, results_of

# Direct3D numbers each kind of register apart, so they are given the bindings of the SPIR-V.
THROUGH_HLSL = """set -e
"$PATOIS" compile "$1" -I "$3" -target hlsl -entry computeMain -o "$5.hlsl"
"$PATOIS" compile "$1" -I "$3" -target spirv -entry computeMain -o "$5.spv" -reflection-json "$5.json"
spirv-dis "$5.spv" | sed -nE 's|.*OpDecorate %(\\w+) Binding ([0-9]+)|s/(\\\\b\\1 : register\\\\(.)[0-9]+/\\\\1\\2/|p' > "$5.sed"
sed -Ei -f "$5.sed" "$5.hlsl"
glslangValidator -D -V -S comp -e main --source-entrypoint computeMain "$5.hlsl" -o "$5"
"""

STAGES = """struct Corner { float4 position : SV_Position; float2 uv : TEXCOORD0; nointerpolation uint id : ID; }
ConstantBuffer<float4x4> camera;
Texture2D albedo;
SamplerState smooth;
[shader("vertex")] Corner place(float3 position : POSITION, uint id : SV_VertexID) {
    return { mul(camera, float4(position, 1)), position.xy, id };
}
[shader("fragment")] float4 paint(Corner corner, bool isFront : SV_IsFrontFace) : SV_Target {
    if (!isFront) discard;
    let brightness = corner.position.z * corner.id;
    return albedo.Sample(smooth, corner.uv) * brightness + brightness;
}
"""


@pytest.mark.parametrize("path", cases(4, 5, 6))
def test_hlsl_gives_the_right_gradients(patois, path):
    patois.use_as_slangc(THROUGH_HLSL)
    shutil.copy(path.with_name("imported_lamp.slang"), patois.folder)
    (values,) = patois.outputs(path.read_text(), "--compiler", "slangc").values()
    assert values == results_of(path)


def test_hlsl_has_the_buffers_of_a_parameter_block(patois):
    patois.use_as_slangc(THROUGH_HLSL)
    source = """struct Inputs { int unused; StructuredBuffer<float> first; StructuredBuffer<float> second; }
//TEST_INPUT:set inputs.first = ubuffer(data=[3.0], stride=4)
//TEST_INPUT:set inputs.second = ubuffer(data=[5.0], stride=4)
ParameterBlock<Inputs> inputs;
//TEST_INPUT:ubuffer(count=1, stride=4):out,name=data
RWStructuredBuffer<float> data;
[numthreads(1, 1, 1)] void computeMain() { data[0] = 10 * inputs.first[0] + inputs.second[0]; }"""
    assert patois.outputs(source, "--compiler", "slangc") == {"data": [35]}


def test_hlsl_has_matrices_of_zeros(patois):
    patois.use_as_slangc(THROUGH_HLSL)
    source = """//TEST_INPUT:ubuffer(data=[1.0 2.0], stride=4):out,name=data
RWStructuredBuffer<float> data;
[numthreads(1, 1, 1)] void computeMain() {
    float3x3 m = {};
    for (int i = 0; i < int(data[0]); i++) m[i][i] += 5;
    data[1] = m[int(data[1])][2];
    data[0] = m[0][0];
}"""
    assert patois.outputs(source, "--compiler", "slangc") == {"data": [5, 0]}


@pytest.mark.parametrize(("entry", "stage"), [("place", "vert"), ("paint", "frag")])
def test_hlsl_of_a_graphics_stage_compiles(patois, entry, stage):
    path = patois.write(patois("compile", STAGES, "-target", "hlsl", "-entry", entry).stdout, "a.hlsl")
    subprocess.run(
        ["glslangValidator", "-D", "-V", "-S", stage, "-e", entry, path, "-o", path.with_suffix(".spv")], check=True
    )


def test_wgsl_keeps_names_and_locations(patois):
    text = patois("compile", STAGES, "-target", "wgsl").stdout
    for wanted in [
        "@vertex\nfn place(@location(0) position",
        "@fragment\nfn paint(",
        "var albedo: texture_2d<f32>;",
        "let brightness =",
        "@location(1) @interpolate(flat) corner_id",
        "@builtin(front_facing)",
        "var<uniform> camera",
    ]:
        assert wanted in text


@pytest.mark.parametrize(("target", "type"), [("wgsl", "double"), ("wgsl", "int64_t"), ("hlsl", "int8_t")])
def test_what_a_target_lacks_is_an_error_at_its_line(patois, target, type):
    source = f"""RWStructuredBuffer<float> data;
[shader("compute")] [numthreads(1, 1, 1)] void main() {{
    data[0] = float({type}(data[1]) * {type}(data[2]));
}}"""
    said = patois("compile", source, "-target", target, "-o", "out.txt", status=1).stderr
    assert "a.slang:3:" in said and f"'{type}' is not supported in {target.upper()}" in said
    assert not (patois.folder / "out.txt").exists()


def test_fast_arithmetic_drops_a_loop_whose_result_cancels(patois):
    source = """RWStructuredBuffer<float> data;
[shader("compute")] [numthreads(1, 1, 1)] void main() {
    float x = data[1];
    for (int i = 0; i < 100; i++) x = sin(x);
    data[0] = x - x + 0 * x;
}"""
    assert "sin" in patois("compile", source, "-target", "hlsl").stdout
    assert "sin" not in patois("compile", source, "-target", "hlsl", "-fp-mode", "fast").stdout


def test_wgsl_has_no_room_for_a_combined_sampler_between_two_bindings(patois):
    source = """[vk::binding(0)] Sampler2D first;
[vk::binding(1)] Sampler2D second;
[shader("fragment")] float4 main(float2 uv) : SV_Target { return first.Sample(uv) + second.Sample(uv); }"""
    assert "one binding for both" in patois("compile", source, "-target", "wgsl", status=1).stderr


def test_hlsl_has_line_directives_on_request(patois):
    options = ["-target", "hlsl", "-entry", "paint"]
    assert "#line" not in patois("compile", STAGES, *options).stdout
    assert (
        '#line 9 "a.slang"\n    discard;'
        in patois("compile", STAGES, *options, "-line-directive-mode", "standard").stdout
    )


@pytest.mark.parametrize("texture", ["handle", "ResourceDescriptorHeap[1]"])
def test_wgsl_has_no_descriptor_handles_or_heaps(patois, texture):
    source = f"""uniform Texture2D.Handle handle;
[shader("fragment")] float4 main() : SV_Target {{ Texture2D map = {texture}; return map.Load(int3(0)); }}"""
    stderr = patois("compile", source, "-target", "wgsl", status=1).stderr
    assert ":2:" in stderr
    assert "a descriptor handle or heap is not supported" in stderr
