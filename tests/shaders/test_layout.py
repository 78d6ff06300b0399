"""Sets, bindings and offsets. The expected numbers are those of slangc 2026.16."""

import random
import re

from shader_test import ShaderTest


def kernel(declarations, total, parameters=""):
    head = f'[shader("compute")] [numthreads(1, 1, 1)] void k({parameters})'
    return f"{declarations}\n[vk::binding(9, 9)] RWStructuredBuffer<float> o;\n{head} {{ o[0] = {total}; }}"


MIXED = """
    struct Inner { float3 a; float b; float2 c; }
    struct S { float x; float2 v; float3 w; half h; float list[3]; Inner inner; bool flag; float2x3 m; double d; }
    """


class LayoutTest(ShaderTest):
    def slots(self, *arguments, options=()):
        found = self.bindings(kernel(*arguments), *options)
        self.assertEqual(found.pop("o"), (9, 9))
        return found

    def test_an_unused_resource_keeps_its_slot(self):
        declarations = "Buffer<float> a, unused, many[4], b; uniform float u;"
        expected = {"globalParams": (0, 0), "a": (0, 1), "many": (0, 3), "b": (0, 4)}
        self.assertEqual(self.slots(declarations, "a[0] + many[1][0] + b[0] + u"), expected)

    def test_what_is_passed_by_value_is_declared_though_never_read(self):
        declarations = """
            struct Part { float x[N]; SamplerState s; Texture2D t; RaytracingAccelerationStructure a; }
            ParameterBlock<Part> p;
            float one(Part part) { return 1; }
            """
        self.assertEqual(self.slots(declarations.replace("[N]", ""), "one(p)"), {"p": (0, 0), "p_s": (0, 1)})
        self.assertEqual(self.slots(declarations.replace("[N]", "[40]"), "one(p)"), {"p_s": (0, 1)})

    def test_explicit_bindings_come_first(self):
        declarations = "Buffer<float> a; [vk::binding(0)] Buffer<float> b; Buffer<float> c : register(t1, space2);"
        self.assertEqual(self.slots(declarations, "a[0] + b[0] + c[0]"), {"a": (0, 1), "b": (0, 0), "c": (2, 1)})

    def test_each_parameter_block_takes_a_set(self):
        declarations = """
            struct Leaf { Buffer<float> t; }
            struct Outer { float x; ParameterBlock<Leaf> leaf; Buffer<float> t; }
            ParameterBlock<Outer> first; ParameterBlock<Leaf> second;
            """
        total = "first.x + first.leaf.t[0] + first.t[0] + second.t[0]"
        expected = {"first": (0, 0), "first_t": (0, 1), "first_leaf_t": (1, 0), "second_t": (2, 0)}
        self.assertEqual(self.slots(declarations, total), expected)
        shifted = {name: (space + 1, at) for name, (space, at) in expected.items()}
        self.assertEqual(
            self.slots(declarations, total + " + e[0]", "uniform Buffer<float> e"), shifted | {"e": (0, 0)}
        )

    def test_a_module_comes_before_its_imports(self):
        (self.root / "lib.slang").write_text("__exported import base; Buffer<float> theirs;")
        (self.root / "base.slang").write_text("Buffer<float> last;")
        found = self.slots("import lib; ConsumeStructuredBuffer<float> ours;", "theirs[0] + ours.Consume() + last[0]")
        self.assertEqual(found, {"ours": (0, 0), "ours_counter": (0, 1), "theirs": (0, 2), "last": (0, 3)})

    def test_shifts(self):
        declarations = "Buffer<float> t : register(t1); RWBuffer<float> u : register(u1, space1); uniform float g;"
        options = "-fvk-t-shift 10 all -fvk-u-shift 20 1 -fvk-bind-globals 5 3".split()
        found = self.slots(declarations, "t[0] + u[0] + g", options=options)
        self.assertEqual(found, {"t": (0, 11), "u": (1, 21), "globalParams": (3, 5)})

    def offsets(self, declarations, total, *options):
        text = self.compile(kernel(declarations, total), *options)
        described = self.reflection["parameters"][0]["type"]
        fields = (described.get("elementType") or described["resultType"])["fields"]
        offsets = [field["binding"]["offset"] for field in fields]
        self.assertEqual([int(at) for at in re.findall(r"OpMemberDecorate %S \d+ Offset (\d+)", text)], offsets)
        return offsets

    def test_offsets(self):
        constant, structured = (MIXED + "ConstantBuffer<S> s;", "s.x"), (MIXED + "StructuredBuffer<S> s;", "s[0].x")
        self.assertEqual(self.offsets(*constant), [0, 8, 16, 28, 32, 80, 112, 128, 176])
        self.assertEqual(self.offsets(*constant, "-matrix-layout-row-major"), [0, 8, 16, 28, 32, 80, 112, 128, 160])
        self.assertEqual(self.offsets(*structured), [0, 8, 16, 28, 32, 48, 80, 88, 112])
        self.assertEqual(self.offsets(*structured, "-fvk-use-scalar-layout"), [0, 4, 12, 24, 28, 40, 64, 68, 96])
        self.assertEqual(self.offsets(*constant, "-fvk-use-dx-layout"), [0, 4, 16, 28, 32, 80, 104, 112, 152])

    def test_what_may_be_absent(self):
        declarations = (
            "struct S { half a; Optional<half> b; Conditional<double, false> c; half d; } StructuredBuffer<S> s;"
        )
        text = self.compile(kernel(declarations, "s[0].a"))
        self.assertEqual(re.findall(r"OpMemberDecorate %S \d+ Offset (\d+)", text), ["0", "4", "12"])
        self.assertRegex(text, r'OpMemberName %Optional_half_ 0 "value"')

    def test_random_structs_are_valid_and_reflected(self):
        chance = random.Random(7)
        plain = ["float", "half", "double", "int", "bool", "uint16_t"]
        shapes = ["", "2", "3", "4", "2x3", "3x2", "4x4", "1", "1x3"]
        for _ in range(20):
            types, text = [name + shape for name in plain for shape in shapes], ""
            for name in ("A", "B", "S"):
                fields = [f"{chance.choice(types)} f{i}{chance.choice(['', '', '[3]', '[20]'])};" for i in range(4)]
                text += f"struct {name} {{ float first; {' '.join(fields)} }}\n"
                types += [name] * 15
            options = chance.choice(
                [[], [], ["-fvk-use-scalar-layout"], ["-fvk-use-c-layout"], ["-matrix-layout-row-major"]]
            )
            with self.subTest(text, options=options):
                self.offsets(text + "RWStructuredBuffer<S> s;", "(s[1] = s[0]).first", *options)
                self.compile(
                    kernel(text + "ConstantBuffer<S> s; RWByteAddressBuffer b;", "1; b.Store(0, S(s))"), *options
                )
