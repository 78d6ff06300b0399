// has: OutputVertices 3
// has: SpacingFractionalOdd
// has: %TessLevelOuter Patch
// has: %result_bulge Location 1
// has: %result_bulge Patch
// has: %constants_bulge Patch
struct Point { float4 position : SV_Position; float2 uv : UV; }
struct Constants { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float bulge : BULGE; }

Constants measure(InputPatch<Point, 3> given, OutputPatch<Point, 3> made)
{
    return { { 1, 2, 3 }, given[0].uv.x, made[2].uv.y };
}

[shader("hull")] [domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("measure")]
Point hull(InputPatch<Point, 3> patch, uint index : SV_OutputControlPointID) { return patch[index]; }

[shader("domain")] [domain("tri")]
float4 domain(const OutputPatch<Point, 3> patch, Constants constants, float3 at : SV_DomainLocation) : SV_Position
{
    return patch[0].position * at.x + patch[1].position * at.y + constants.bulge * constants.inside;
}
