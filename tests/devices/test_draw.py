"""`patois draw`, stage by stage. Each picture is held against one that Python computes."""

import json
import os
import signal
import subprocess
import time

import numpy as np
import pytest

SIZE = 16
# The centres of the pixels, from -1 to 1.
X, Y = np.meshgrid(*[(np.arange(SIZE) + 0.5) * 2 / SIZE - 1] * 2)

PAINT = '[shader("fragment")] float4 paint(float4 color : COLOR) : SV_Target { return color; }\n'
CORNER = "struct Corner { float4 color : COLOR; float4 position : SV_Position; }\n"
PLACE = """[shader("vertex")] Corner place(float3 at : POSITION, float4 color : COLOR) {
    return { color, float4(at, 1) };
}
"""
TRIANGLE = [[-0.9, -0.8], [0.83, -0.41], [-0.22, 0.93]]


def draw(patois, source, *options, size=f"{SIZE}x{SIZE}", **bound):
    binds = [f"--bind={name}={value if isinstance(value, str) else json.dumps(value)}" for name, value in bound.items()]
    printed = json.loads(patois("draw", source, "--size", size, "--print", "json", *options, *binds).stdout)
    return {
        name: np.array(values, float).reshape(*printed["types"][name]["shape"], -1)
        for name, values in printed["outputs"].items()
    }


def weights(corners):
    """The barycentric coordinates of each pixel, and whether it is inside."""
    matrix = np.vstack([np.array(corners, float)[:, :2].T, np.ones(3)])
    found = np.stack([X, Y, np.ones_like(X)], -1) @ np.linalg.inv(matrix).T
    assert np.abs(found).min() > 5e-4, "rounding would decide a pixel on an edge"
    return found, (found > 0).all(-1, keepdims=True)


def painted(corners, colors):
    found, inside = weights(corners)
    return inside * (found @ np.array(colors, float))


def same(actual, expected, within=2e-3):
    assert np.ptp(expected) > 0
    np.testing.assert_allclose(actual, expected, atol=within)


def test_a_fragment_shader_alone_covers_the_target(patois):
    source = """uniform float gain;
[shader("fragment")] float4 main(float2 uv : TEXCOORD, float tint : TINT, float4 at : SV_Position,
                                 bool isFront : SV_IsFrontFace) : SV_Target {
    return float4(gain * uv, tint * float(isFront), at.x);
}"""
    expected = np.stack([X + 1, Y + 1, np.full_like(X, 3), (X + 1) * SIZE / 2], -1)
    same(draw(patois, source, gain=2, tint=3)["target0"], expected, 1e-6)


def test_vertices_are_interpolated_and_hidden_by_depth(patois):
    near, far = [[x, y, 0.25] for x, y in TRIANGLE], [[-x, y, 0.75] for x, y in TRIANGLE]
    colors = np.eye(4)[:3].tolist() + [[5, 5, 5, 5]] * 3
    front, back = painted(near, colors[:3]), painted(far, colors[3:])
    in_front, in_back = weights(near)[1], weights(far)[1]

    drawn = draw(patois, CORNER + PLACE + PAINT, "--depth=less", at=near + far, color=colors)
    same(drawn["target0"], np.where(in_front, front, back))
    same(drawn["depth"], np.where(in_front, 0.25, np.where(in_back, 0.75, 1)))
    drawn = draw(patois, CORNER + PLACE + PAINT, "--depth=greater", at=near + far, color=colors)
    same(drawn["target0"], np.where(in_back, back, front))


def test_several_targets_and_uniforms_in_each_stage(patois):
    source = """struct Input { float2 at : POSITION; float2x2 turn : TURN; }
struct Targets { float3 color : SV_Target0; int2 numbers : SV_Target2; }
[shader("vertex")] float4 place(Input input, uniform float scale, uniform int shared) : SV_Position {
    return float4(scale * mul(input.turn, input.at), 0, shared);
}
[shader("fragment")] Targets paint(uniform float3 color, uniform int shared) { return { color, int2(-7, shared) }; }"""
    bound = {"input.at": [[9, 9], *TRIANGLE], "turn": [[0, -1], [1, 0]], "indices": [1, 2, 3]}
    drawn = draw(patois, source, scale=2, shared=2, color=[1, 2, 3], **bound)
    inside = weights([[-y, x] for x, y in TRIANGLE])[1]
    same(drawn["target0"], inside * [1, 2, 3])
    same(drawn["target2"], inside * [-7, 2])


def test_a_vertex_shader_alone_shows_its_outputs(patois):
    colors = np.eye(4)[1:].tolist()
    drawn = draw(patois, CORNER + PLACE, at=[[x, y, 0] for x, y in TRIANGLE], color=colors)
    same(drawn["target0"], weights(TRIANGLE)[1] * np.ones(4))
    same(drawn["target1"], painted(TRIANGLE, colors))


def test_instances_of_a_strip(patois):
    source = (
        CORNER
        + PAINT
        + """[shader("vertex")] Corner place(uint i : SV_VertexID, uint n : SV_InstanceID) {
    return { float4(n + 1), float4(-1.0 + n + 0.5 * (i & 1), -0.5 + (i >> 1), 0, 1) };
}"""
    )
    drawn = draw(patois, source, "--vertices=4", "--instances=2", "--topology=triangleStrip")
    same(drawn["target0"][..., 0], (np.abs(Y) < 0.5) * ((X < -0.5) + 2 * ((X > 0) & (X < 0.5))))


GEOMETRY = """[shader("geometry")] [maxvertexcount(3)]
void widen(point Corner given[1], inout TriangleStream<Corner> stream) {
    float2 corners[3] = { float2(-0.9, -0.8), float2(0.83, -0.41), float2(-0.22, 0.93) };
    for (int i = 0; i < 3; i++)
        stream.Append({ given[0].color * i, float4(given[0].position.x * corners[i], 0, 1) });
}
"""


def test_a_geometry_shader_makes_a_triangle_of_a_point(patois):
    expected = painted([[-x, -y] for x, y in TRIANGLE], [[i, 2 * i, 0, i] for i in range(3)])
    same(draw(patois, CORNER + PLACE + GEOMETRY + PAINT, at=[-1, 0, 0], color=[1, 2, 0, 1])["target0"], expected, 5e-3)
    same(draw(patois, CORNER + GEOMETRY, position=[-1, 0, 0, 1], color=[1, 2, 0, 1])["target1"], expected, 5e-3)


def test_tessellation_follows_a_curve_in_pieces(patois):
    source = (
        CORNER
        + PLACE
        + PAINT
        + """
struct Factors { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; float gain : GAIN; }
Factors measure(InputPatch<Corner, 2> given) { return { { 4, 4, 4, 4 }, { 4, 4 }, given[1].color.x }; }

[shader("hull")] [domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(2)] [patchconstantfunc("measure")]
Corner hull(InputPatch<Corner, 2> given, uint i : SV_OutputControlPointID) { return given[1 - i]; }

[shader("domain")] [domain("quad")]
Corner domain(const OutputPatch<Corner, 2> ends, Factors factors, float2 at : SV_DomainLocation) {
    return { float4(factors.gain * at.x * at.x), float4(lerp(ends[0].position.xy, ends[1].position.xy, at), 0, 1) };
}"""
    )
    drawn = draw(patois, source, at=[[1, 0.5, 0], [-1, -1, 0]], color=[[0] * 4, [3] * 4])
    knots = np.linspace(0, 1, 5)
    same(drawn["target0"][..., 0], (Y < 0.5) * np.interp((X + 1) / 2, knots, 3 * knots**2))


@pytest.mark.parametrize("constants", ["", "Factors factors,", "float edges[4] : SV_TessFactor, float gain : GAIN,"])
def test_a_domain_shader_alone_is_cut_in_four(patois, constants):
    source = f"""{CORNER}
struct Factors {{ float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; float gain : GAIN; }}
[shader("domain")] [domain("quad")]
Corner domain(const OutputPatch<Corner, 2> ends, {constants} float2 at : SV_DomainLocation) {{
    return {{ ends[1].color * at.x * at.x, float4(lerp(ends[0].position.xy, ends[1].position.xy, at), 0, 1) }};
}}"""
    drawn = draw(patois, source, position=[[-1, -1, 0, 1], [1, 0.5, 0, 1]], color=[[0] * 4, [3] * 4])
    knots = np.linspace(0, 1, 5)
    same(drawn["target1"][..., 0], (Y < 0.5) * np.interp((X + 1) / 2, knots, 3 * knots**2))


def test_a_hull_shader_alone_shows_its_control_points(patois):
    source = """struct Point { float level : LEVEL; }
struct Factors { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; }
Factors measure() { return { { 4, 4, 4, 4 }, { 4, 4 } }; }
[shader("hull")] [domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(2)] [patchconstantfunc("measure")]
Point hull(InputPatch<Point, 2> given, uint i : SV_OutputControlPointID) { return { 2 * given[1 - i].level }; }"""
    drawn = draw(patois, source, level=[1, 5], position=[0, 0, 0, 1])
    same(drawn["target1"][..., 0], np.interp((X + 1) / 2, np.linspace(0, 1, 5), [10, 10, 2, 2, 2]))


def test_an_amplification_shader_alone_shows_what_it_launches(patois):
    source = """struct Payload { float level; }
groupshared Payload shared;
void go() { DispatchMesh(3, 2, 1, shared); }
[shader("amplification")] [numthreads(1, 1, 1)] void launch() { shared.level = 7; go(); }"""
    same(draw(patois, source, size="4x3")["payloads"][..., 0], np.array([[7, 7, 7, 0]] * 2 + [[0] * 4]))


def test_a_mesh_shader_alone_takes_the_payload_that_is_bound(patois):
    source = (
        CORNER
        + """struct Payload { float gain; }
[shader("mesh")] [numthreads(3, 1, 1)] [outputtopology("triangle")]
void make(uint i : SV_GroupIndex, uint group : SV_GroupID, in payload Payload given,
          out vertices Corner made[3], out indices uint3 faces[1]) {
    float2 corners[3] = { float2(-0.9, -0.8), float2(0.83, -0.41), float2(-0.22, 0.93) };
    SetMeshOutputCounts(3, 1);
    made[i] = { float4(given.gain + group), float4((1.0 - 2 * group) * corners[i], 0.5 * group, 1) };
    faces[0] = uint3(0, 1, 2);
}"""
    )
    first, second = weights(TRIANGLE)[1], weights(-np.array(TRIANGLE))[1]
    drawn = draw(patois, source, "--groups=2,1,1", launch={"gain": 4})
    same(drawn["target1"][..., :1], np.where(first, 4, 5 * second))


def test_an_intersection_shader_alone_gives_distances(patois):
    source = """struct Hit { float u; }
[shader("intersection")] void slope() { ReportHit(10 + ObjectRayOrigin().x, 0, Hit(0)); }"""
    same(draw(patois, source, scene=[[-1, -1, 0], [1, 1, 4], [0, 0, 2]])["payloads"][..., 0], 10 + X)


def test_an_amplification_shader_launches_meshes(patois):
    source = (
        CORNER
        + PAINT
        + """struct Payload { float signs[2]; }
groupshared Payload shared;
[shader("amplification")] [numthreads(2, 1, 1)] void launch(uint i : SV_GroupIndex) {
    shared.signs[i] = 1.0 - 2 * i;
    DispatchMesh(2, 1, 1, shared);
}
[shader("mesh")] [numthreads(3, 1, 1)] [outputtopology("triangle")]
void make(uint i : SV_GroupIndex, uint group : SV_GroupID, in payload Payload given,
          out vertices Corner made[3], out indices uint3 faces[1]) {
    float2 corners[3] = { float2(-0.9, -0.8), float2(0.83, -0.41), float2(-0.22, 0.93) };
    SetMeshOutputCounts(3, 1);
    made[i] = { float4(group + 1), float4(given.signs[group] * corners[i], 0.5 * group, 1) };
    faces[0] = uint3(0, 1, 2);
}"""
    )
    first, second = weights(TRIANGLE)[1], weights(-np.array(TRIANGLE))[1]
    same(draw(patois, source)["target0"][..., :1], np.where(first, 1, 2 * second))


RAYS = """struct Payload { float4 color; }
RaytracingAccelerationStructure scene;
RWTexture2D<float4> image;
[shader("raygeneration")] void start() {
    float2 at = (DispatchRaysIndex().xy + 0.5) * 2 / DispatchRaysDimensions().xy - 1;
    Payload payload = {};
    TraceRay(scene, 0, 0xFF, 0, 1, 0, { float3(at, -1), 0, float3(0, 0, 1), 100 }, payload);
    image[DispatchRaysIndex().xy] = payload.color;
}
[shader("miss")] void sky(inout Payload payload, uniform float level) { payload.color = level; }
"""


def test_rays_meet_the_triangles_of_an_obj_file(patois):
    source = (
        RAYS
        + """
[shader("anyhit")] void sift(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    if (PrimitiveIndex() == 1) IgnoreHit();
}
[shader("closesthit")] void shade(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    payload.color = float4(hit.barycentrics, RayTCurrent(), 1);
    CallShader(0, payload);
}
[shader("callable")] void tint(inout Payload payload) { payload.color.w = 7; }"""
    )
    corners = "".join(f"v {x} {y} 2\r\n" for x, y in TRIANGLE) + "v -9 -9 0\r\nv 9 -9 0\r\nv 0 9 0\r\n"
    (patois.folder / "two é.obj").write_bytes(("\ufeff" + corners + "f 1 2 3\r\nf -3 -2 -1\r\n").encode())
    found, inside = weights(TRIANGLE)
    expected = np.where(inside, np.dstack([found[..., 1:], np.full_like(X, 3), np.full_like(X, 7)]), 0.25)
    same(draw(patois, source, scene="two é.obj", level=0.25)["target0"], expected)


def test_an_intersection_shader_finds_a_sphere_in_a_box(patois):
    source = (
        RAYS
        + """struct Hit { float3 normal; }
[shader("intersection")] void sphere() {
    float2 at = ObjectRayOrigin().xy;
    if (dot(at, at) < 0.64)
        ReportHit(3 - sqrt(0.64 - dot(at, at)), 0, Hit(float3(at / 0.8, 0)));
}
[shader("closesthit")] void shade(inout Payload payload, Hit hit) { payload.color = float4(hit.normal, RayTCurrent()); }"""
    )
    inside = X**2 + Y**2 < 0.64
    expected = inside[..., None] * np.dstack([X / 0.8, Y / 0.8, 0 * X, 3 - np.sqrt(inside * (0.64 - X**2 - Y**2))])
    same(draw(patois, source, scene=[[-1, -1, 1], [1, 1, 3], [0, 0, 2]])["target0"], expected)


def test_a_hit_shader_alone_is_given_rays(patois):
    source = """struct Payload { float2 place; }
[shader("closesthit")] void shade(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
    payload.place = hit.barycentrics;
}"""
    found, inside = weights(TRIANGLE)
    same(draw(patois, source, scene=[[x, y, 0] for x, y in TRIANGLE])["payloads"], inside * found[..., 1:])


def test_a_fragment_shader_queries_rays(patois):
    source = """RaytracingAccelerationStructure scene;
[shader("fragment")] float main(float2 uv : TEXCOORD) : SV_Target {
    RayQuery<RAY_FLAG_NONE> query;
    query.TraceRayInline(scene, 0, 0xFF, { float3(2 * uv - 1, 0), 0, float3(0, 0, 1), 9 });
    query.Proceed();
    return query.CommittedStatus() == COMMITTED_TRIANGLE_HIT ? query.CommittedRayT() : 0;
}"""
    same(draw(patois, source, scene=[[x, y, 4] for x, y in TRIANGLE])["target0"], 4 * weights(TRIANGLE)[1])


def test_a_mesh_gives_vertices_and_their_normals(patois):
    patois.write("".join(f"v {x} {y} 0\n" for x, y in TRIANGLE) + "vn 0 0.6 0.8\nf 1//1 2//1 3//1\n", "one.obj")
    drawn = draw(patois, CORNER + PLACE + PAINT, at="one.obj", color="one.obj#normals")
    same(drawn["target0"], weights(TRIANGLE)[1] * [0, 0.6, 0.8, 1])


def test_a_kernel_draws_on_its_texture_and_the_file_has_the_picture(patois):
    source = """RWTexture2D<float4> image;
[shader("compute")] [numthreads(4, 4, 1)] void main(uint2 id : SV_DispatchThreadID) { image[id] = float4(id, 0, 1); }"""
    assert patois("draw", source, "--size", "6x3", "-o", "out.npy").stdout == ""
    same(np.load(patois.folder / "out.npy")[..., :2], np.dstack(np.meshgrid(range(6), range(3))))


def test_a_job_draws_what_a_kernel_made_and_another_reads_it(patois):
    patois.write(
        CORNER
        + PLACE
        + PAINT
        + """
RWStructuredBuffer<float3> corners; StructuredBuffer<float4> pixels; RWStructuredBuffer<float> total;
[shader("compute")] [numthreads(1, 1, 1)] void mirror(uint i : SV_DispatchThreadID) { corners[i].x *= -1; }
[shader("compute")] [numthreads(1, 1, 1)] void add() { for (int i = 0; i < 256; i++) total[0] += pixels[i].x; }"""
    )
    drawing = {"draw": ["place", "paint"], "size": "picture"}
    job = {
        "source": "a.slang",
        "data": {
            "corners": {"type": "float3", "values": [[x, y, 0] for x, y in TRIANGLE]},
            "picture": {"type": "float4", "shape": [SIZE, SIZE]},
            "total": {"type": "float", "value": 0},
        },
        "tasks": [
            drawing | {"bind": {"at": "corners", "color": [1, 1, 1, 1], "target0": "picture"}},
            {"kernel": "mirror", "threads": 3, "bind": {"corners": "corners"}},
            drawing | {"bind": {"at": "corners", "color": [2, 2, 2, 2], "target0": "picture"}},
            {"kernel": "add", "threads": 1, "bind": {"pixels": "picture", "total": "total"}},
        ],
        "outputs": ["total"],
    }
    path = patois.write(json.dumps(job), "a.job.json")
    expected = np.where(weights([[-x, y] for x, y in TRIANGLE])[1], 2, weights(TRIANGLE)[1]).sum()
    assert patois.outputs(path, "--device", "vulkan") == {"total": [expected]}
    assert "only the device 'vulkan' draws" in patois("run", path, status=1).stderr


def test_the_code_of_another_compiler_is_drawn(patois):
    patois.use_as_slangc('sed -i "s/return color/return 2 * color/" "$1"; "$PATOIS" compile "$1" -target spirv -o "$5"')
    drawn = draw(
        patois, CORNER + PLACE + PAINT, "--compiler=slangc", at=[[x, y, 0] for x, y in TRIANGLE], color=[1] * 4
    )
    same(drawn["target0"], 2 * weights(TRIANGLE)[1] * np.ones(4))


@pytest.mark.parametrize(
    ("source", "options", "status", "cause"),
    [
        (CORNER + PLACE + PAINT, [], 1, "nothing binds the vertex input 'at'"),
        (CORNER + PLACE, ["--fill=1", "--vertices=97"], 1, "'at' has 96 elements, for 97 vertices"),
        (
            CORNER + PLACE + PAINT.replace("color : COLOR", "color, int more").replace("n color", "n more"),
            [],
            2,
            "nothing",
        ),
        (PAINT + PAINT.replace("paint", "other"), [], 2, "several fragment shaders"),
        ('[shader("miss")] void sky() {}', [], 2, "needs a raygeneration shader"),
        (CORNER + GEOMETRY.replace("(3)", "(100000)"), [], 2, "100000 vertices from a geometry shader"),
        (CORNER + GEOMETRY, ["--fill=1", "--topology=lines"], 1, "cannot draw the topology 'lines'"),
        (PAINT, ["--size=0x4"], 2, "WIDTHxHEIGHT"),
        (PAINT, ["-o", "out.jpg"], 2, "must end in"),
        (RAYS, ["--bind=scene=bad.obj"], 2, "a corner without a position"),
    ],
)
def test_what_cannot_be_drawn_is_named(patois, source, options, status, cause):
    patois.write("v 0 0 0\nf 1 2 3\n", "bad.obj")
    assert cause in patois("draw", source, *options, status=status).stderr


def test_a_shader_that_never_ends_is_interrupted(patois):
    path = patois.write("""uniform uint step;
[shader("fragment")] float main(float2 uv : TEXCOORD) : SV_Target {
    float sum = uv.x;
    for (uint i = 0; i < 1; i += step) sum = sin(sum + i);
    return sum;
}""")
    command = [os.environ["PATOIS"], "draw", path, "--size", "4096x4096"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as drawing:
        time.sleep(1)
        drawing.send_signal(signal.SIGINT)
        assert "interrupted" in drawing.communicate(timeout=60)[1]


SLOPED = """struct Light { float3 color; float reach; }
struct Targets { float4 color : SV_Target; }
cbuffer Scene { Light lights[2]; }
float3 lit(Light light, float distance) { return light.color * exp(-distance * distance / light.reach); }
static float3 sum;
float4 shade(float2 uv, float gain) {
    sum = 0;
    for (int i = 0; i < 2; i++) sum += lit(lights[i], length(uv - i));
    return float4(gain * sum, sin(gain));
}
[shader("fragment")] Targets paint(float2 uv : TEXCOORD, uniform float gain) { return { shade(uv, gain) }; }
RWTexture2D<float4> image;
[shader("compute")] [numthreads(4, 4, 1)] void write(uint2 id : SV_DispatchThreadID, uniform float gain) {
    image[id] = shade((id + 0.5) / 16, gain);
}"""


@pytest.mark.parametrize("entry", ["paint", "write"])
def test_the_derivative_of_a_picture_by_a_uniform(patois, entry):
    def derivative(by):
        lights = [[1, 2, 3, 0.5], [4, 5, 6, 2]]
        return draw(patois, SLOPED, "-entry", entry, "--derivative", by, gain=1.5, lights=lights)["target0"]

    near, far = (((X + 1) / 2 - i)[..., None] ** 2 + ((Y + 1) / 2 - i)[..., None] ** 2 for i in range(2))
    same(
        derivative("gain"),
        np.exp(-near / 0.5) * [1, 2, 3, 0] + np.exp(-far / 2) * [4, 5, 6, 0] + [0, 0, 0, np.cos(1.5)],
    )
    same(derivative("lights[1].reach"), 1.5 * np.exp(-far / 2) * far / 4 * [4, 5, 6, 0])
    same(derivative("Scene.lights[0].color.y"), 1.5 * np.exp(-near / 0.5) * [0, 1, 0, 0])


@pytest.mark.parametrize(
    ("body", "by", "status", "cause"),
    [
        ("return map.Sample(uv * zoom);", "zoom", 1, "would lose a derivative"),
        ("image[uint2(0)].x += zoom; return 0;", "zoom", 1, "written in part"),
        ("return zoom;", "map", 2, "does not name one real number"),
    ],
)
def test_a_derivative_is_not_lost_in_silence(patois, body, by, status, cause):
    source = f"""Sampler2D map; uniform float zoom; RWTexture2D<float4> image;
[shader("fragment")] float4 main(float2 uv : TEXCOORD) : SV_Target {{ {body} }}"""
    assert cause in patois("draw", source, "--derivative", by, "--fill=1", status=status).stderr
