"""The layouts of a struct, and the same struct for the host."""

import json
import os
import random
import re
import subprocess

from fixture import ServerTest
from lsp_client import CAPABILITIES

SCENE = "struct §Scene { float gain; float3 sun; float weights[2]; float last; Texture2D sky; }\nParameterBlock<Scene> scene;\n"
COMPILER = os.environ.get("CXX", "c++")


def random_structs(generator):
    types = [
        "float",
        "float2",
        "float3",
        "float4",
        "int3",
        "bool",
        "half",
        "double",
        "uint64_t",
        "float3x3",
        "float2x4",
        "float4x2",
    ]
    text = ""
    for index in range(12):
        fields = [
            f"{generator.choice(types)} f{n}{generator.choice(['', '', '', '[3]', '[1]', '[2][2]'])};" for n in range(4)
        ]
        text += f"struct S{index} {{ {' '.join(fields)} }}\n"
        text += f"ConstantBuffer<S{index}> c{index};\n" if index % 2 else f"StructuredBuffer<S{index}> c{index};\n"
        types += [f"S{index}"] if index < 4 else []
    return text + "[numthreads(1, 1, 1)] void computeMain() {}\n"


class Layouts(ServerTest):
    def layout(self, **params):
        where = {"textDocument": {"uri": self.document.uri}, "position": self.document.position(self.cursor)}
        return self.client.ask("patois/layout", where | params)

    def test_offsets_and_padding(self):
        self.start(SCENE)
        layouts = self.layout()["layouts"]
        found = {
            each["rules"]: ([field["offset"] for field in each["fields"][:4]], each["padding"]) for each in layouts
        }
        self.assertEqual(found["std140"], ([0, 16, 32, 64], 52))
        self.assertEqual(found["std430"], ([0, 16, 28, 36], 20))
        self.assertEqual(found["dx"], ([0, 4, 16, 36], 20))
        self.assertEqual(found["scalar"], ([0, 4, 16, 24], 0))
        self.assertEqual(layouts[0]["uses"], ["scene in SPIR-V", "scene in WGSL"])

    def test_a_block_is_found_again_by_its_name(self):
        self.start("cbuffer Frame { float §time; float2 size; }")
        found = self.layout(format="html")
        self.assertEqual(self.layout(type=found["type"], format="html"), found)
        self.assertRegex(found["html"], r'class="padding"[^>]*span 4"')

    def test_the_action_writes_beside_the_source_and_spares_other_files(self):
        self.start(
            SCENE, capabilities=CAPABILITIES | {"workspace": {"workspaceEdit": {"resourceOperations": ["create"]}}}
        )
        at = self.document.position(self.cursor)
        [action] = self.ask("codeAction", range={"start": at, "end": at}, context={})
        create, write = self.client.ask("workspace/executeCommand", action["command"])["documentChanges"]
        self.assertEqual(create["uri"], (self.root / "Scene.hpp").as_uri())
        self.assertIn("static_assert(offsetof(Scene, last) == 64", write["edits"][0]["newText"])

        (self.root / "Scene.hpp").write_text("// Mine.\n")
        self.assertIn("did not write it", self.refusal("patois/writeHostHeader")["message"])

    def test_a_header_compiles_and_agrees_with_reflection(self):
        for seed, options in enumerate(
            [["spirv"], ["spirv", "-fvk-use-scalar-layout"], ["hlsl"], ["hlsl", "-matrix-layout-row-major"]]
        ):
            with self.subTest(options=options):
                self.start(random_structs(random.Random(seed)))
                outputs = ["-host-header", "host.hpp", "-reflection-json", "r.json", "-o", "code"]
                subprocess.run(
                    [os.environ["PATOIS"], "compile", "main.slang", *outputs, "-target", *options],
                    cwd=self.root,
                    check=True,
                )
                subprocess.run([COMPILER, "-fsyntax-only", "-xc++", "-w", "host.hpp"], cwd=self.root, check=True)

                header = (self.root / "host.hpp").read_text()
                for parameter in json.loads((self.root / "r.json").read_text())["parameters"]:
                    struct = parameter["type"].get("elementType") or parameter["type"]["resultType"]
                    for field in struct["fields"]:
                        offset = field["binding"]["offset"]
                        self.assertTrue(
                            re.search(
                                rf"offsetof\({struct['name']}(_\w+)?, {field['name']}(Last)*\) == {offset},", header
                            ),
                            field,
                        )
