"""Each file of stages/ compiles to a valid module. `// has:` and `// lacks:` lines are patterns for its text."""

import re
from pathlib import Path

from shader_test import ShaderTest

COMPUTE = 'RWStructuredBuffer<float> o;\n[shader("compute")] [numthreads(1, 1, 1)] void k(uint i : SV_GroupIndex)\n'


class StageTest(ShaderTest):
    def test_stages(self):
        for path in sorted(Path("stages").glob("*.slang")):
            with self.subTest(path.name):
                source = path.read_text(encoding="utf-8")
                options = " ".join(re.findall("^// options: (.*)", source, re.MULTILINE)).split()
                text = self.compile(source, *options)
                for verb, pattern in re.findall("^// (has|lacks): (.*)", source, re.MULTILINE):
                    (self.assertRegex if verb == "has" else self.assertNotRegex)(text, pattern)

                self.patois(source, "-target", "spirv-asm", "-o", "module.txt", *options)
                self.call("spirv-as", "--target-env", "spv1.5", "module.txt", "-o", "again.spv")
                self.call("spirv-val", "--target-env", "vulkan1.3", "again.spv")
                self.assertEqual((self.root / "again.spv").stat().st_size, (self.root / "module.spv").stat().st_size)

    def test_what_cannot_be_done_is_an_error_at_its_line(self):
        for line, cause, source in [
            (2, "SV_Depth", '[shader("vertex")] float4 v(\nout float d : SV_Depth) : SV_Position { d = 1; return 1; }'),
            (2, "SV_VertexID", '[shader("fragment")] float4 f(\nuint i : SV_VertexID) : SV_Target { return i; }'),
            (3, "derivative", COMPUTE + "{ o[0] = ddx(o[1]); }"),
            (2, "compute shader", COMPUTE + "{ o[0] = RayTCurrent(); }"),
            (2, "compute shader", COMPUTE + "{ SetMeshOutputCounts(1, 1); }"),
            (3, "OpNothing", COMPUTE + "{ spirv_asm { OpNothing }; }"),
            (3, "own variable", COMPUTE + "{ uint own = i; InterlockedAdd(own, 1u); o[0] = own; }"),
            (1, "groupshared", 'groupshared float s;\n[shader("fragment")] float4 f() : SV_Target { return s; }'),
        ]:
            with self.subTest(cause):
                message = self.patois(source, "-o", "refused.spv", status=1).stderr
                self.assertRegex(message, rf"s\.slang:{line}:\d+: error.*{cause}")
                self.assertFalse((self.root / "refused.spv").exists())

    def test_a_loop_fills_an_array_of_ray_queries_only_if_it_is_unrolled(self):
        source = """RaytracingAccelerationStructure scene;
            RWStructuredBuffer<int> data;
            [shader("compute")] [numthreads(1, 1, 1)] void main() {
                RayQuery<RAY_FLAG_NONE> queries[3];
                for (int i = 0; i < COUNT; i++)
                    queries[i].TraceRayInline(scene, 0, 0xFF, {float3(i), 0, float3(1), 9});
                data[0] = int(queries[0].Proceed()) + int(queries[2].Proceed());
            }"""
        started = re.findall(r"OpRayQueryInitializeKHR (%\w+)", self.compile(source, "-DCOUNT=3"))
        self.assertEqual(len(set(started)), 3)
        said = self.patois(source, "-DCOUNT=data[1]", "-o", "module.spv", status=1).stderr
        self.assertRegex(said, "s.slang:5:.*array of ray queries")
