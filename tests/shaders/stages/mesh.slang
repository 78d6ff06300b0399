// has: OpEmitMeshTasksEXT
// has: OutputPrimitivesEXT 1
// has: BuiltIn PrimitiveTriangleIndicesEXT
// has: %faces_tint PerPrimitive
struct Payload { float offsets[4]; }
struct Corner { float4 position : SV_Position; }
struct Face { bool isHidden : SV_CullPrimitive; float3 tint : TINT; }

groupshared Payload shared;

[shader("amplification")] [numthreads(4, 1, 1)]
void task(uint i : SV_GroupIndex)
{
    shared.offsets[i] = i;
    DispatchMesh(4, 1, 1, shared);
}

[shader("mesh")] [numthreads(3, 1, 1)] [outputtopology("triangle")]
void mesh(uint i : SV_GroupIndex, uint group : SV_GroupID, in payload Payload given, out vertices Corner corners[3],
          out indices uint3 triangles[1], out primitives Face faces[1])
{
    SetMeshOutputCounts(3, 1);
    corners[i].position = 1;
    corners[i].position.x = given.offsets[group];
    triangles[0] = uint3(0, 1, 2);
    faces[0] = { group == 2, float3(1) };
}
