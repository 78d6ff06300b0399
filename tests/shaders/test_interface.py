"""Locations, formats, offsets and reflection of the less usual types. The expected values are slangc 2026.16's."""

import re

from shader_test import ShaderTest

KERNEL = 'RWStructuredBuffer<float> o;\n[shader("compute")] [numthreads(1, 1, 1)] void k() {{ o[0] = {}; }}'


class InterfaceTest(ShaderTest):
    def offset_after(self, field, *options, buffer="ConstantBuffer<S> s;", read="s.last"):
        text = self.compile(f"struct S {{ {field} float last; }} {buffer}" + KERNEL.format(read), *options)
        name, member = re.search(r'OpMemberName (%\w+) (\d+) "last"', text).groups()
        return int(re.search(rf"OpMemberDecorate {name} {member} Offset (\d+)", text)[1])

    def locations(self, source, *options):
        found = re.findall(r"OpDecorate %(\w+) Location (\d+)", self.compile(source, *options))
        return {name: int(location) for name, location in found}

    def test_offsets(self):
        for field, offset in [
            ("float x; DescriptorHandle<Texture2D> a; DescriptorHandle<SamplerState> b;", 24),
            ("float x; Conditional<float, true> a; Conditional<float4, false> b;", 8),
            ("bool4x3 a;", 64),
        ]:
            with self.subTest(field):
                self.assertEqual(self.offset_after(field), offset)
        stored = {"buffer": "RWStructuredBuffer<S> s;", "read": "s[0].last"}
        self.assertEqual(self.offset_after("Atomic<uint> a; Atomic<float> b;", **stored), 8)
        self.assertEqual(self.offset_after("bool a; bool3 b;", "-fvk-use-c-layout", **stored), 4)

    def test_a_block_may_hold_a_wrapper_alone(self):
        self.compile("ConstantBuffer<Conditional<float4, true>> s;" + KERNEL.format("s.get().value.y"))

    def test_a_pointer_has_the_layout_of_its_argument(self):
        for layout, words in ("", 4), (", Access.ReadWrite, AddressSpace.Device, Std430DataLayout", 7):
            source = f"struct S {{ float a; float3 b; float last; }} uniform Ptr<S{layout}> s;" + KERNEL.format(
                "s->last"
            )
            self.assertRegex(self.compile(source), rf"OpBitcast %uint %int_{words}\n.*OpSMulExtended .* %uint_4\n")

    def test_a_matrix_input_takes_a_location_for_each_column(self):
        source = '[shader("vertex")] float4 v(float3x4 m : M, float4 tint : T) : SV_Position { return m[2] * tint; }'
        self.assertEqual(self.locations(source)["tint"], 4)
        self.assertEqual(self.locations(source, "-matrix-layout-row-major")["tint"], 3)

    def test_a_column_major_matrix_passes_by_columns(self):
        source = """[shader("vertex")] float4 v(float4x2 m : M, float z : Z, out float3x2 o : O) : SV_Position
            { o = 0; o[uint(z)] = m[3]; return m[2][1]; }"""
        self.assertEqual(self.locations(source), {"m": 0, "z": 2, "o": 0})
        text = self.compile(source)
        column = re.search(r"(%\w+) = OpAccessChain \S+ %m %u?int_1\n", text)[1]
        self.assertRegex(text, rf"OpAccessChain \S+ {column} %u?int_2\n")

    def test_wgsl_takes_locations_from_semantics(self):
        source = """[shader("vertex")] float4 v(float a : N5, float b : C5, float c : T1, float d : Q1) : SV_Position
            { return a + b + c + d; }"""
        self.assertEqual(re.findall(r"@location\((\d)\)", self.patois(source, "-target", "wgsl").stdout), list("5213"))

    def test_hull_and_domain_agree(self):
        source = """
            struct Corner { float3 p : P; float2 uv : UV; }
            struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float bend : BEND; }
            Patch each() { return { { 1, 1, 1 }, 1, 2 }; }
            [shader("hull")] [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
            [outputcontrolpoints(3)] [patchconstantfunc("each")] Corner h(InputPatch<Corner, 3> all) { return all[0]; }
            [shader("domain")] [domain("tri")]
            float4 d(Patch patch, OutputPatch<Corner, 3> all) : SV_Position { return all[0].uv.xyxy * patch.bend; }"""
        bends = [at for entry in "hd" for name, at in self.locations(source, "-entry", entry).items() if "bend" in name]
        self.assertEqual(bends, [2, 2])

    def test_image_formats(self):
        for declaration, expected in [
            ('[format("r11f_g11f_b10f")] RWTexture2D<float3> t;', "R11fG11fB10f"),
            ('[vk::image_format("rgb10a2")] RWTexture2D<float4> t;', "Rgb10A2"),
            ("RWTexture2D<uint> t;", "R32ui"),
            (
                "__DynamicResource all[]; property RWTexture2D<uint> t { get { return all[1].as<RWTexture2D<uint>>(); } }",
                "Unknown",
            ),
        ]:
            with self.subTest(expected):
                self.assertRegex(self.compile(declaration + KERNEL.format("t[0].x")), f"OpTypeImage .* {expected}")

    def test_a_mesh_shader_flips_a_position_that_it_writes_in_parts(self):
        source = """struct V { float4 p : SV_Position; }
            [shader("mesh")] [numthreads(1, 1, 1)] [outputtopology("point")]
            void m(uint i : SV_GroupID, OutputVertices<V, 1> v, OutputIndices<uint, 1> points)
            { SetMeshOutputCounts(1, 1); v[0].p.xz = 1; v[0].p.y = i; v[0].p.w = 1; points[0] = 0; }"""
        self.assertEqual(self.compile(source, "-fvk-invert-y").count("OpFNegate"), 1)

    def test_reflection_has_user_attributes_and_hashed_strings(self):
        self.compile("""
            [__AttributeUsage(_AttributeTargets.Var)] struct RangeAttribute { int steps; float most; string label; }
            [__AttributeUsage(_AttributeTargets.Struct)] struct PanelAttribute {}
            [__AttributeUsage(_AttributeTargets.Function)] struct PassAttribute { int order; }
            [Panel] struct Look { [Range(2 + 3, -1.5, "Gloss")] float gloss; }
            ConstantBuffer<Look> look;
            RWStructuredBuffer<float> o;
            [Pass(7)] [shader("compute")] [numthreads(1, 1, 1)] void k() { o[0] = look.gloss + getStringHash("hi"); }""")
        look = self.reflection["parameters"][0]["type"]["elementType"]
        self.assertEqual(look["userAttribs"], [{"name": "Panel", "arguments": []}])
        self.assertEqual(look["fields"][0]["userAttribs"], [{"name": "Range", "arguments": [5, -1.5, "Gloss"]}])
        self.assertEqual(self.reflection["entryPoints"][0]["userAttribs"], [{"name": "Pass", "arguments": [7]}])
        self.assertEqual(list(self.reflection["hashedStrings"]), ["hi"])
