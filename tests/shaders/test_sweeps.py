"""Every texture method on every shape, and every system value in every stage: each is refused, or else validates."""

import functools
import os
import re
import subprocess
from pathlib import Path

from shader_test import ShaderTest

ANALYSIS = Path("../../analysis")
TEXTURES = """
    SamplerState s; SamplerComparisonState c; RWByteAddressBuffer o;
    {type} t;
    void keep<T>(T value) {{ o.Store(0, value); }}
    [shader("fragment")] void main(nointerpolation int n : N, float x : X) {{ uint u; int i; float f; o.Store(4, x);
    {lines}
    }}
    """
CORNER = "struct Corner { float4 p : P; } RWByteAddressBuffer o; void keep<T>(T value) { o.Store(0, value); }\n"
PATCH = """
    struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; }
    Factors factors() { return { { 1, 1, 1 }, 1 }; }
    """
TESSELLATES = '[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]'
GROUPED = "[numthreads(1, 1, 1)]"
MESH = f'{GROUPED} [outputtopology("point")] void main(OutputIndices<uint, 1> indices, '
MESH_BODY = "{ SetMeshOutputCounts(1, 1); indices[0] = 0; values[0] = {}; }"
# What follows `[shader(...)]`. `Values` is a struct of system values, and `keepAll` reads each.
READERS = {
    "vertex": "float4 main(Values values) : SV_Position { keepAll(values); return 1; }",
    "fragment": "void main(Values values) { keepAll(values); }",
    "compute": f"{GROUPED} void main(Values values) {{ keepAll(values); }}",
    "amplification": f"{GROUPED} void main(Values values) {{ keepAll(values); DispatchMesh(1, 1, 1, Corner()); }}",
    "mesh": MESH
    + "OutputVertices<Corner, 1> all, Values values) { keepAll(values); SetMeshOutputCounts(1, 1); indices[0] = 0; }",
    "hull": TESSELLATES + '[patchconstantfunc("factors")] Corner main(InputPatch<Corner, 3> all, Values values) '
    "{ keepAll(values); return all[0]; }",
    "hull, of each vertex": TESSELLATES + '[patchconstantfunc("factors")] Corner main(InputPatch<Values, 3> all) '
    "{ keepAll(all[1]); return {}; }",
    "domain": '[domain("tri")] Corner main(OutputPatch<Corner, 3> all, Values values) { keepAll(values); return all[0]; }',
    "domain, of each vertex": '[domain("tri")] Corner main(OutputPatch<Values, 3> all) { keepAll(all[1]); return {}; }',
    "geometry": "[maxvertexcount(1)] void main(point Corner all[1], Values values, inout PointStream<Corner> made) "
    "{ keepAll(values); made.Append(all[0]); }",
    "geometry, of each vertex": "[maxvertexcount(1)] void main(point Values all[1], inout PointStream<Corner> made) "
    "{ keepAll(all[0]); made.Append({}); }",
} | dict.fromkeys(
    ["raygeneration", "intersection", "anyhit", "closesthit", "miss", "callable"], "void main(PARAMETERS) { KEEP }"
)
WRITERS = {
    "vertex": "Values main() { return {}; }",
    "fragment": "Values main() { return {}; }",
    "compute": f"{GROUPED} Values main() {{ return {{}}; }}",
    "mesh, of a vertex": MESH + "OutputVertices<Values, 1> values) " + MESH_BODY,
    "mesh, of a primitive": MESH + "OutputVertices<Corner, 1> all, OutputPrimitives<Values, 1> values) " + MESH_BODY,
    "hull": TESSELLATES + '[patchconstantfunc("factors")] Values main(InputPatch<Corner, 3> all) { return {}; }',
    "domain": '[domain("tri")] Values main(OutputPatch<Corner, 3> all) { return {}; }',
    "geometry": "[maxvertexcount(1)] void main(point Corner all[1], inout PointStream<Values> made) { made.Append({}); }",
}


def argument_for(parameter):
    words = parameter.split()
    if words[0] == "out":
        return words[1][0]
    if words[0].startswith("Sampler"):
        return "c" if "Comparison" in words[0] else "s"
    return (
        "1"
        if "constexpr" in words or "Offset" in parameter
        else "x"
        if re.search("float|Loc|Coord", parameter)
        else "n"
    )


def texture_calls():
    """One for each declaration in the library, and the subscripts."""
    calls = {"keep(t[n]);", "t[n] = {};", "keep(t.mips[n][n]);", "keep(t.sample[n][n]);", "InterlockedAdd(t[n], 1);"}
    for path in (ANALYSIS / "stdlib").glob("texture*.slang"):
        unwrapped = re.sub(r"([,(])\n +", r"\1 ", path.read_text()).replace("( ", "(")
        for result, name, parameters in re.findall(r"^    (\w.*?) ([A-Za-z]\w*)\((.*?)\)(?: \{|;|$)", unwrapped, re.M):
            arguments = ", ".join(map(argument_for, re.findall(r"(?:[^,<]|<[^>]*>)+", parameters)))
            calls.add(
                f"t.{name}({arguments}); keep(u + i + f);" if result == "void" else f"keep(t.{name}({arguments}));"
            )
    # These differ from the red channel's in a constant alone.
    return sorted(call for call in calls if not re.search("Green|Blue|Alpha", call))


def system_values():
    """A declaration of each, with the type that the table gives it."""
    scalars = {"Float": "float", "UInt32": "uint", "Bool": "bool"}
    widths = {"Two": "2", "Three": "3", "Four": "4"}
    rows = re.findall(r"^SYSTEM_VALUE\((\w+), (\w+), (\w+)", (ANALYSIS / "language/semantics.def").read_text(), re.M)
    return {
        name: f"{scalars[element]}{widths.get(shape, '')} v{name}{'[3]' if shape == 'OuterFactors' else ''} : SV_{name}"
        for name, element, shape in rows
    }


class SweepTest(ShaderTest):
    def survivors(self, candidates, source_of):
        """Drops each candidate that is refused at its own line, until the rest compile to a valid module."""
        while candidates:
            source = source_of(candidates)
            (self.root / "s.slang").write_text(source)
            command = [os.environ["PATOIS"], "compile", "s.slang", "-o", "module.spv"]
            done = subprocess.run(command, cwd=self.root, capture_output=True, encoding="utf-8")
            if done.returncode == 0:
                self.call("spirv-val", "--target-env", "vulkan1.3", "module.spv")
                break
            self.assertEqual(done.returncode, 1, done.stderr)
            blamed = {
                source.split("\n")[int(n) - 1].strip(" ,;")
                for n in re.findall(r"^s\.slang:(\d+):\d+: error", done.stderr, re.M)
            }
            left = [each for each in candidates if each.strip(" ,;") not in blamed]
            self.assertLess(len(left), len(candidates), done.stderr + source)
            candidates = left
        return candidates

    def test_texture_methods(self):
        calls = texture_calls()
        names = re.findall(r"^typealias (\w+)<(T|int)", (ANALYSIS / "stdlib/texture_names.slang").read_text(), re.M)
        accepted = {}
        for name, first in names:
            for texel in ["<float4>", "<uint>"] if first == "T" else [""]:
                if texel == "<uint>" and not re.match("(RW)?(Texture|Buffer)", name):
                    continue
                with self.subTest(name + texel):
                    accepted[name + texel] = self.survivors(
                        calls, lambda lines, type=name + texel: TEXTURES.format(type=type, lines="\n".join(lines))
                    )
        self.assertIn("keep(t.Gather(s, x));", accepted["TextureCube<float4>"])
        self.assertNotIn("keep(t.Gather(s, x));", accepted["Texture3D<float4>"])
        self.assertIn("InterlockedAdd(t[n], 1);", accepted["RWTexture2DArray<uint>"])

    def test_system_values(self):
        names = {declaration: name for name, declaration in system_values().items()}

        def source_of(stage, entry, fields):
            used = [f"v{names[field]}" for field in fields]
            head = CORNER + PATCH + "struct Values {\n" + "".join(f"{field};\n" for field in fields) + "}\n"
            head += "void keepAll(Values all) { " + "".join(f"keep(all.{name}); " for name in used) + "}\n"
            entry = entry.replace("PARAMETERS", "\n" + ",\n".join(fields) + "\n")
            return head + f'[shader("{stage}")] ' + entry.replace("KEEP", "".join(f"keep({name}); " for name in used))

        accepted = {}
        for verb, entries in ("read", READERS), ("written", WRITERS):
            for title, entry in entries.items():
                with self.subTest(f"{verb} in {title}"):
                    left = self.survivors(
                        list(names),
                        functools.partial(source_of, title.split(",")[0], entry),
                    )
                    accepted[verb, title] = {names[field] for field in left}
        self.assertIn("IsFrontFace", accepted["read", "fragment"])
        self.assertNotIn("IsFrontFace", accepted["read", "vertex"])
        self.assertIn("CullPrimitive", accepted["written", "mesh, of a primitive"])
        self.assertNotIn("CullPrimitive", accepted["written", "mesh, of a vertex"])
