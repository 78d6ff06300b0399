"""The GLSL compatibility module gives valid SPIR-V with the instructions that its names stand for."""

from shader_test import ShaderTest


class Glsl(ShaderTest):
    def expect(self, source, *instructions):
        text = self.compile("import glsl;\n" + source)
        for instruction in instructions:
            self.assertIn(instruction, text)

    def test_ray_queries(self):
        source = """
            accelerationStructureEXT scene;
            RWStructuredBuffer<float> result;
            [shader("compute")] [numthreads(1, 1, 1)] void main()
            {
                rayQueryEXT query;
                rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 255, vec3(0), 0, vec3(1), 9);
                while (rayQueryProceedEXT(query))
                    rayQueryConfirmIntersectionEXT(query);
                if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionTriangleEXT)
                    result[0] = rayQueryGetIntersectionTEXT(query, true);
            }"""
        self.expect(source, "OpRayQueryInitializeKHR", "OpRayQueryProceedKHR", "OpRayQueryGetIntersectionTKHR")

    def test_the_variables_of_a_hit(self):
        source = """
            struct Payload { float3 at; }
            [shader("anyhit")] void main(inout Payload payload, BuiltInTriangleIntersectionAttributes hit)
            {
                payload.at = gl_WorldRayOriginEXT + gl_HitTEXT * gl_WorldRayDirectionEXT;
                if (gl_InstanceCustomIndexEXT == 3)
                    ignoreIntersectionEXT;
            }"""
        self.expect(source, "BuiltIn WorldRayOrigin", "BuiltIn InstanceCustomIndex", "OpIgnoreIntersectionKHR")

    def test_sampling(self):
        source = """
            sampler2D color;
            sampler2DShadow depth;
            samplerBuffer table;
            [shader("fragment")] float4 main(float4 p : P) : SV_Target
            {
                ivec2 offsets[4] = { ivec2(0, 1), ivec2(1, 0), ivec2(2, 0), ivec2(0, 2) };
                return textureProjLod(color, p, 1) + shadow2DProj(depth, p) + texelFetch(table, gl_Layer) +
                       textureGatherOffsets(color, p.xy, offsets);
            }"""
        self.expect(source, "SampleExplicitLod", "SampleDrefImplicitLod", "OpImageFetch", "OpImageGather", "Layer")
