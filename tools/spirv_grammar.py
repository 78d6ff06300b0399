"""Writes the tables of analysis/language/spirv_grammar.h from the Khronos grammar files: FOLDER OUTPUT."""

import json
import sys
from pathlib import Path
from typing import Any

Entry = dict[str, Any]


def operands(*kinds: str) -> list[Entry]:
    return [{"kind": kind} for kind in kinds]


def capability(name: str, value: int, extension: str) -> Entry:
    return {"enumerant": name, "value": value, "extensions": [extension], "version": "None"}


def instruction(name: str, opcode: int, needs: str, kinds: str = "IdResultType IdResult IdRef IdRef") -> Entry:
    return {"opname": name, "opcode": opcode, "capabilities": [needs], "operands": operands(*kinds.split())}


# What the library uses, and is newer than the oldest headers that the project builds with.
SPHERES, SWEPT = "RayTracingSpheresGeometryNV", "RayTracingLinearSweptSpheresGeometryNV"
HEAP, UNTYPED, RESULT = "DescriptorHeapEXT", "UntypedPointersKHR", "IdResultType IdResult "
NEWER_INSTRUCTIONS = [
    instruction("OpTypeUntypedPointerKHR", 4417, UNTYPED, "IdResult StorageClass"),
    instruction("OpUntypedVariableKHR", 4418, UNTYPED, RESULT + "StorageClass IdRef*"),
    instruction("OpUntypedAccessChainKHR", 4419, UNTYPED, RESULT + "IdRef IdRef IdRef*"),
    instruction("OpTypeBufferEXT", 5115, HEAP, "IdResult StorageClass"),
    instruction("OpBufferPointerEXT", 5119, HEAP, RESULT + "IdRef"),
    instruction("OpAbortKHR", 5121, "AbortKHR", "IdRef IdRef"),
    instruction("OpUntypedImageTexelPointerEXT", 5126, HEAP, RESULT + "IdRef IdRef IdRef IdRef"),
    instruction("OpMemberDecorateIdEXT", 5127, HEAP, "IdRef LiteralInteger Decoration"),
    instruction("OpConstantSizeOfEXT", 5129, HEAP, RESULT + "IdRef"),
    instruction("OpRayQueryGetIntersectionTriangleVertexPositionsKHR", 5340, "RayQueryPositionFetchKHR"),
    instruction("OpRayQueryGetIntersectionClusterIdNV", 5345, "RayTracingClusterAccelerationStructureNV"),
    instruction("OpRayQueryGetIntersectionSpherePositionNV", 5427, SPHERES),
    instruction("OpRayQueryGetIntersectionSphereRadiusNV", 5428, SPHERES),
    instruction("OpRayQueryGetIntersectionLSSPositionsNV", 5429, SWEPT),
    instruction("OpRayQueryGetIntersectionLSSRadiiNV", 5430, SWEPT),
    instruction("OpRayQueryGetIntersectionLSSHitValueNV", 5431, SWEPT),
    instruction("OpRayQueryIsSphereHitNV", 5438, SPHERES),
    instruction("OpRayQueryIsLSSHitNV", 5439, SWEPT),
]
NEWER_ENUMERANTS: dict[str, list[Entry]] = {
    "SourceLanguage": [{"enumerant": "Slang", "value": 11}],
    "Decoration": [
        {"enumerant": name, "value": value, "capabilities": [HEAP], "parameters": operands("IdRef")}
        for name, value in [("ArrayStrideIdEXT", 5124), ("OffsetIdEXT", 5125)]
    ],
    "Capability": [
        capability(UNTYPED, 4473, "SPV_KHR_untyped_pointers"),
        capability("AbortKHR", 5120, "SPV_KHR_abort"),
        capability(HEAP, 5128, "SPV_EXT_descriptor_heap"),
        capability("QuadControlKHR", 5087, "SPV_KHR_quad_control"),
        capability("RayTracingPositionFetchKHR", 5336, "SPV_KHR_ray_tracing_position_fetch"),
        capability("RayQueryPositionFetchKHR", 5391, "SPV_KHR_ray_tracing_position_fetch"),
        capability(SPHERES, 5418, "SPV_NV_linear_swept_spheres"),
        capability(SWEPT, 5419, "SPV_NV_linear_swept_spheres"),
        capability("RayTracingClusterAccelerationStructureNV", 5437, "SPV_NV_cluster_acceleration_structure"),
        capability("ComputeDerivativeGroupQuadsKHR", 5288, "SPV_KHR_compute_shader_derivatives"),
        capability("ComputeDerivativeGroupLinearKHR", 5350, "SPV_KHR_compute_shader_derivatives"),
        capability("Shader64BitIndexingEXT", 5426, "SPV_EXT_shader_64bit_indexing"),
    ],
    "BuiltIn": [
        {"enumerant": name, "value": value, "capabilities": [needs]}
        for name, value, needs in [
            ("SamplerHeapEXT", 5122, HEAP),
            ("ResourceHeapEXT", 5123, HEAP),
            ("HitTriangleVertexPositionsKHR", 5335, "RayTracingPositionFetchKHR"),
            ("HitIsSphereNV", 5359, SPHERES),
            ("HitIsLSSNV", 5360, SWEPT),
            ("HitSpherePositionNV", 5361, SPHERES),
            ("HitLSSPositionsNV", 5396, SWEPT),
            ("HitSphereRadiusNV", 5420, SPHERES),
            ("HitLSSRadiiNV", 5421, SWEPT),
            ("ClusterIDNV", 5436, "RayTracingClusterAccelerationStructureNV"),
        ]
    ],
    "ExecutionMode": [
        {"enumerant": "QuadDerivativesKHR", "value": 5088, "capabilities": ["QuadControlKHR"]},
        {"enumerant": "RequireFullQuadsKHR", "value": 5089, "capabilities": ["QuadControlKHR"]},
        {"enumerant": "Shader64BitIndexingEXT", "value": 5427, "capabilities": ["Shader64BitIndexingEXT"]},
        capability("MaximallyReconvergesKHR", 6023, "SPV_KHR_maximal_reconvergence"),
    ],
}


def vendor_last(name: str) -> int:
    return 2 if "NV" in name or "AMD" in name or "GOOGLE" in name else 1 if "EXT" in name else 0


def rows(entries: list[Entry], name_key: str, value_key: str, operands_key: str) -> list[str]:
    """Sorted by value, and among names for one value the standard one first."""
    found = []
    extensions: dict[int, list[str]] = {}
    for entry in entries:
        extensions.setdefault(int(str(entry[value_key]), 0), []).extend(entry.get("extensions", []))
    for entry in entries:
        value = int(str(entry[value_key]), 0)
        listed = " ".join(each["kind"] + each.get("quantifier", "") for each in entry.get(operands_key, []))
        needs = sorted((each for each in entry.get("capabilities", []) if each != "Kernel"), key=vendor_last)
        # Only one of a value's names may say which extension has it.
        extension = min(extensions[value] or [""], key=vendor_last)
        version = entry.get("version", "None" if extension else "1.0")
        minor = 255 if version == "None" else int(version[2])
        for name in [entry[name_key], *entry.get("aliases", [])]:
            text = f'{{"{name}", {value}U, "{listed}", "{" ".join(needs)}", "{extension}", {minor}}}'
            found.append((value, vendor_last(name), len(name), text))
    return [text for *_, text in sorted(found)]


def main() -> None:
    folder, output = Path(sys.argv[1]), Path(sys.argv[2])
    core = json.loads((folder / "spirv.core.grammar.json").read_text())
    glsl = json.loads((folder / "extinst.glsl.std.450.grammar.json").read_text())
    kinds = {
        "Op": (False, rows(core["instructions"] + NEWER_INSTRUCTIONS, "opname", "opcode", "operands")),
        "Glsl": (False, rows(glsl["instructions"], "opname", "opcode", "")),
    }
    for kind in core["operand_kinds"]:
        if "enumerants" in kind:
            entries = kind["enumerants"] + NEWER_ENUMERANTS.get(kind["kind"], [])
            kinds[kind["kind"]] = (kind["category"] == "BitEnum", rows(entries, "enumerant", "value", "parameters"))
    lines = ['#include "analysis/language/spirv_grammar.h"', "namespace patois::spirv {"]
    kinds = {name: kind for name, kind in sorted(kinds.items()) if kind[1]}
    for name, (_, table) in kinds.items():
        lines.append(f"static constexpr Entry entries{name}[] = {{\n" + ",\n".join(table) + "};")
    listed = ",\n".join(f'{{"{name}", {str(is_mask).lower()}, entries{name}}}' for name, (is_mask, _) in kinds.items())
    lines.append(f"static constexpr Kind kinds[] = {{\n{listed}}};")
    lines += ["llvm::ArrayRef<Kind> allKinds() { return kinds; }", "}", ""]
    output.write_text("\n".join(lines))


if __name__ == "__main__":
    main()
