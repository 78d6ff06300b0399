"""What the source says reaches the module, or the shader is refused at that line."""

import re

from shader_test import ShaderTest

HEAD = '[shader("compute")] [numthreads(4, 1, 1)] void k(uint i : SV_GroupIndex)'


def kernel(body, declarations="", attributes=""):
    """The declarations are on line 2, the attributes on line 3 and the body on line 4."""
    return f"RWStructuredBuffer<float> o;\n{declarations}\n{attributes} {HEAD}\n{{ {body} }}"


def fragment(body, declarations="", parameters="float4 p : SV_Position"):
    return f'\n{declarations}\n[shader("fragment")] float4 f({parameters}) : SV_Target\n{{ {body} }}'


class AttributeTest(ShaderTest):
    def text(self, source, target):
        return self.patois(source, "-target", target).stdout

    def assert_refused(self, source, line, cause, *arguments):
        said = self.patois(source, *(arguments or ["-target", "spirv"]), status=1).stderr
        self.assertRegex(said, rf"s\.slang:{line}:\d+: error.*{cause}")

    def test_hints_on_loops_and_branches(self):
        for hint, spirv in ("loop", "OpLoopMerge .* DontUnroll"), ("unroll", "OpLoopMerge .* Unroll"):
            source = kernel(f"[{hint}] for (uint n = 0; n < i; n++) o[n] += 1;")
            self.assertRegex(self.compile(source), spirv)
            self.assertIn(f"[{hint}]", self.text(source, "hlsl"))
        for hint, spirv in ("branch", "DontFlatten"), ("flatten", " Flatten"):
            source = kernel(f"[{hint}] if (i > 1) o[0] = 2;")
            self.assertRegex(self.compile(source), f"OpSelectionMerge .*{spirv}")
            self.assertIn(f"[{hint}]", self.text(source, "hlsl"))
        self.assertIn(
            "OpFunctionCall", self.compile(kernel("o[0] = g(o[1]);", "[noinline] float g(float x) { return x * x; }"))
        )

    def test_precise_marks_what_feeds_it_and_nothing_else(self):
        source = kernel("precise float sum = o[0] * o[1] + o[2]; o[3] = sum; o[4] = o[5] * o[6] + o[7];")
        self.assertEqual(self.compile(source).count("NoContraction"), 2)
        self.assertIn("precise float", self.text(source, "hlsl"))
        self.assert_refused(source, 4, "precise", "-target", "wgsl")

    def test_memory_qualifiers(self):
        for qualifier, decoration in (
            ("globallycoherent", "Coherent"),
            ("volatile", "Volatile"),
            ("writeonly", "NonReadable"),
        ):
            source = kernel("image[i] = 1;", f"{qualifier} RWTexture1D<float> image;")
            self.assertIn(f"OpDecorate %image {decoration}", self.compile(source))

    def test_an_ordered_resource_is_used_inside_an_interlock(self):
        source = fragment(
            "if (p.x > 9) return 0; t[uint2(p.xy)] += 1; return 1;", "RasterizerOrderedTexture2D<float> t;"
        )
        text = self.compile(source)
        self.assertIn("PixelInterlockOrderedEXT", text)
        self.assertEqual(re.findall(r"Op(Begin|End)InvocationInterlock", text), ["Begin", "End"])

    def test_wave_size(self):
        source = kernel("o[i] = WaveGetLaneCount();", attributes="[WaveSize(32)]")
        self.assertIn("[WaveSize(32)]", self.text(source, "hlsl"))

    def test_quads_use_their_own_operations(self):
        text = self.compile(fragment("return QuadReadAcrossX(p) + QuadReadLaneAt(p, 2);"))
        self.assertRegex(text, "(?s)OpGroupNonUniformQuadSwap.*OpGroupNonUniformQuadBroadcast")
        self.assertNotIn("Shuffle ", text.replace("VectorShuffle", ""))

    def test_derivatives_in_a_compute_shader(self):
        text = self.compile(kernel("o[i] = ddx(o[i]);", attributes="[DerivativeGroupLinear]"))
        self.assertIn("SPV_KHR_compute_shader_derivatives", text)

    def test_an_unused_input_keeps_its_place_in_hlsl(self):
        source = fragment("return uv.xyxy;", parameters="float3 normal : NORMAL, float2 uv : TEXCOORD")
        self.assertRegex(self.text(source, "hlsl"), "(?s)NORMAL.*TEXCOORD")

    def test_a_static_assertion_is_decided_for_each_instance(self):
        checked = 'float part<let N : int>(float x) { static_assert(N % 2 == 0, "N is odd"); return x * (N / 2); }'
        self.compile(kernel("o[0] = part<4>(o[1]);", checked))
        for target in "spirv", "hlsl", "wgsl", "cuda", "llvm":
            with self.subTest(target):
                self.assert_refused(kernel("o[0] = part<3>(o[1]);", checked), 2, "N is odd", "-target", target)

    def test_shapes_are_checked_for_each_instance(self):
        shapes = """struct Tile<let each D : int> { int one() { return 1; } }
            Tile<__shapeReduce(D, A)> sum<let A : int, let each D : int>(Tile<D> tile) { return {}; }
            int use<let A : int>() { return sum<A>(Tile<2, 3>()).one(); }"""
        self.compile(kernel("o[0] = use<1>();", shapes))
        self.assert_refused(kernel("o[0] = use<2>();", shapes), 4, "do not fit together")

    def test_a_switch_on_the_stage_is_decided_for_each_entry_point(self):
        source = """
            float pick(float x) { __stage_switch { case fragment: return ddx(x); default: return 77; } }
            [shader("vertex")] float4 v(float x : X) : SV_Position { return pick(x); }
            [shader("fragment")] float4 f(float x : X) : SV_Target { return pick(x); }"""
        text = self.compile(source)
        self.assertEqual(text.count("OpDPdx"), 1)
        self.assertIn("%float 77", text)

    def test_no_needless_capability(self):
        declarations = "struct Bits { uint a : 3; int b : 9; } uniform Bits* bits; uniform float* values;"
        text = self.compile(kernel("if (values != nullptr) o[i] = values[bits[i].a] + bits->b;", declarations))
        self.assertNotIn("Int64", text)

    def test_each_profile_gives_its_version(self):
        for profile, version in ("glsl_450", 3), ("sm_6_0", 3), ("spirv_1_4", 4), ("spirv_1_6", 6):
            with self.subTest(profile):
                self.assertIn(f"Version: 1.{version}", self.compile(kernel("o[0] = 1;"), "-profile", profile))
        unsized = kernel("o[0] = all[i][0];", "Buffer<float> all[];")
        self.assertIn("SPV_EXT_descriptor_indexing", self.compile(unsized, "-profile", "spirv_1_3"))
        for option, name in ("-profile", "spriv_1_4"), ("-capability", "spvRayQuerry"):
            self.assertIn(name, self.patois(kernel(""), "-target", "spirv", option, name, status=2).stderr)

    def test_variables_and_scopes_for_a_debugger(self):
        source = kernel(
            "float total = 0; for (uint n = 0; n < i; n++) total += twice(o[n]); o[0] = total;",
            "float twice(float given) { return 2 * given; }",
        )
        text = self.compile(source, "-g2")
        for name in "total", "given", "twice":
            self.assertIn(f'OpString "{name}"', text)
        self.assertRegex(text, "(?s)DebugLocalVariable.*DebugScope.*Debug(Declare|Value)")
        self.assertNotIn("DebugLocalVariable", self.compile(source, "-g1"))

    def test_what_would_be_invalid_is_refused(self):
        offsets = "struct S {{ float4 a; [vk::offset({})] float b; }} ConstantBuffer<S> s;"
        for line, cause, source in [
            (
                3,
                "location",
                fragment("return a + b;", parameters="[vk::location(1)] float4 a, [vk::location(1)] float4 b"),
            ),
            (2, "within a field", kernel("o[0] = s.b;", offsets.format(8))),
            (2, "multiple of 4", kernel("o[0] = s.b;", offsets.format(18))),
            (2, "format", kernel("t[i] = 1;", '[format("r32ui")] RWTexture1D<float> t;')),
            (4, "gathering", kernel("o[0] = t.Gather(s, 0).x;", "Texture3D t; SamplerState s;")),
            (
                3,
                "compute shader",
                kernel("o[0] = t.SubpassLoad().x;", "[vk::input_attachment_index(0)] SubpassInput t;"),
            ),
            (3, "NodeLaunch", kernel("o[0] = 1;", attributes='[NodeLaunch("thread")]')),
            (2, "__global", kernel("o[0] = count++;", "__global int count;")),
        ]:
            with self.subTest(cause):
                self.assert_refused(source, line, cause)

    def test_a_second_stream_is_refused(self):
        source = """struct V { float4 p : SV_Position; }
            [shader("geometry")] [maxvertexcount(2)] void g(point V v[1], inout PointStream<V> a,
                inout PointStream<V> b) { a.Append(v[0]); b.Append(v[0]); }"""
        self.assert_refused(source, 3, "second output stream")
