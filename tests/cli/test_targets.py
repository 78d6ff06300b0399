"""Checking for a target, and finding the files that code names, through the built executable."""

import os
import unittest

from test_cli import CommandTest

WAVES = """
RWStructuredBuffer<float> values;
float total(float x) { return WaveMatch(x).x; }
float mean(float x) { return total(x) / 32; }
[shader("compute")] [numthreads(32, 1, 1)]
void main() { values[0] = mean(values[1]); }
"""


def codes(diagnostics):
    return [each["code"] for each in diagnostics]


class Targets(CommandTest):
    def test_the_settings_target_is_checked_with_the_chain_of_calls(self):
        self.write({"a.slang": WAVES})
        self.assertEqual(self.check("a.slang"), [])

        self.write({"patois.json": {"target": "wgsl"}})
        [error] = self.check("a.slang", status=1)
        self.assertEqual((error["code"], error["line"]), ("E36107", 6))
        self.assertEqual([note["line"] for note in error["notes"]], [6, 4, 3])
        self.assertIn("'total' uses 'WaveMatch", error["notes"][2]["message"])

        self.assertEqual(self.check("a.slang", "-target", "spirv"), [])
        self.assertEqual(self.check("a.slang", "-ignore-capabilities"), [])

    def test_a_profile_is_held_against_the_entry_point(self):
        self.write({"a.slang": WAVES})
        hlsl = ["a.slang", "-target", "hlsl", "-profile"]
        [warning] = self.check(*hlsl, "sm_6_0")
        self.assertEqual(warning["code"], "E41012")
        self.assertIn("'sm_6_5'", warning["message"])
        self.assertEqual(self.check(*hlsl, "sm_6_5"), [])
        self.assertEqual(self.check(*hlsl, "sm_6_0", "-capability", "subgroup_partitioned"), [])

    def test_bindings_overlap_across_modules_and_by_target(self):
        self.write(
            {
                "a.slang": "import b;\n[vk::binding(0)] Texture2D maps[4] : register(t0);\n",
                "b.slang": "[vk::binding(1)] Texture2D other : register(t3);\n",
            }
        )
        self.assertEqual(self.check("a.slang", "-target", "spirv"), [])
        [overlap] = self.check("a.slang", "-target", "hlsl")
        self.assertIn("register t3 of space 0", overlap["message"])

    def test_a_refusal_in_dead_code_is_no_error(self):
        source = """
            RWStructuredBuffer<float> values;
            float pick<let N : int>() { if (N == 1) return 1; }
            [shader("compute")] [numthreads(1, 1, 1)]
            void main() { values[0] = pick<COUNT>(); }
        """
        self.write({"a.slang": source})
        self.patois("compile", "a.slang", "-target", "spirv", "-DCOUNT=1")
        self.assertIn("E41009", self.patois("compile", "a.slang", "-target", "spirv", "-DCOUNT=2", status=1).stderr)
        self.patois("compile", "a.slang", "-target", "hlsl", "-DCOUNT=2")


class Glsl(CommandTest):
    def test_blocks_of_varyings_compile(self):
        source = """#version 450
            layout(location = 0) in vec3 corner;
            layout(location = 2) out Named { vec2 uv; float depth; } passed;
            layout(location = 5) out Unnamed { float fog; };
            out gl_PerVertex { vec4 gl_Position; };
            void main() { passed.uv = corner.xy; passed.depth = corner.z; fog = 1; gl_Position = vec4(corner, 1); }
        """
        self.write({"a.slang": source})
        listing = self.patois("compile", "a.slang", "-target", "spirv", "-entry", "main", "-stage", "vertex").stdout
        for expected in ("Location 2", "Location 3", "Location 5", "BuiltIn Position"):
            self.assertIn(expected, listing)

    def test_inverse_runs_on_the_cpu(self):
        source = "import glsl;\nfloat3x3 inverted(float3x3 m) { return inverse(m); }\n"
        self.write({"a.slang": source})
        printed = self.patois("call", "a.slang", "inverted", "[1,2,3,0,1,4,5,6,0]").stdout
        numbers = [round(float(word)) for word in printed.split("=")[1].strip(" []\n").split(",")]
        self.assertEqual(numbers, [-24, 18, 5, 20, -15, -4, -5, 4, 1])


class Files(CommandTest):
    def test_a_header_of_any_ending_is_found(self):
        self.write({"game/a.slang": '#include "kit/kit.inl"\nReal one;\n', "sdk/kit/kit.inl": "typedef float Real;\n"})
        self.assertEqual(self.check(), [])

    def test_a_missing_header_is_the_only_error(self):
        self.write({"a.slang": '#include "gone.h"\nReal one() { return unit(); }\n'})
        self.assertEqual(codes(self.check("a.slang", status=1)), ["E15300"])

    def test_a_path_in_another_case_gets_a_hint(self):
        self.write({"a.slang": '#include "Kit.h"\nimport lib.lights;\n', "kit.h": "", "lib/Lights.slang": ""})
        header, module = self.check("a.slang", status=1)
        self.assertIn("'kit.h' differs only in case", header["message"])
        self.assertIn("'lib/Lights.slang' differs only in case", module["message"])

    def test_links_and_backslashes_lead_to_one_file(self):
        source = '#include "lib/once.h"\n#include "vendor/once.h"\nimport "lib\\\\two.slang";\nimport vendor.two;\n'
        self.write(
            {
                "a.slang": source + "int three() { return one() + two(); }\n",
                "lib/once.h": "#pragma once\nint one() { return 1; }\n",
                "lib/two.slang": "int two() { return 2; }\n",
            }
        )
        (self.root / "vendor").symlink_to("lib")
        self.assertEqual(self.check("a.slang"), [])

    def test_equal_headers_in_two_folders_are_two_files(self):
        forwarding = '#pragma once\n#include "own.h"\n'
        self.write(
            {
                "a.slang": '#include "x/all.h"\n#include "y/all.h"\nint three() { return one() + two(); }\n',
                "x/all.h": forwarding,
                "y/all.h": forwarding,
                "x/own.h": "int one() { return 1; }\n",
                "y/own.h": "int two() { return 2; }\n",
            }
        )
        self.assertEqual(self.check("a.slang"), [])

    def test_a_folder_that_cannot_be_read_is_named(self):
        # Permissions do not stop root, but a path that is too long stops everyone.
        self.write({"a.slang": "int one() { return 1; }\n"})
        folder = os.open(self.root, os.O_RDONLY)
        for _ in range(20):
            os.mkdir("d" * 250, dir_fd=folder)
            outer, folder = folder, os.open("d" * 250, os.O_RDONLY, dir_fd=folder)
            os.close(outer)
        os.close(folder)

        for command in ("check", "fmt", "test"):
            self.assertRegex(self.patois(command, ".", status=2).stderr, "cannot read '.*ddd'")


if __name__ == "__main__":
    unittest.main()
