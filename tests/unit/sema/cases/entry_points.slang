Texture2D<float4> image;
SamplerState linear;
RWStructuredBuffer<uint> counts;
const float ignored = 1; // E31224

struct Varying { float4 position : SV_Position; float2 uv : TEXCOORD; }

[shader("vertex")] Varying vertex(uint id : SV_VertexID) { return {}; }
[shader("fragment")] float4 fragment(Varying input) : SV_Target { return image.Sample(linear, input.uv); }
[shader("vertex")] float depth() : SV_Depth { return 0; } // E30702
[shader("compute")] [numthreads(0, 1, 1)] void empty() {} // E31102
[shader("compute")] [numthreads(8, 8)] void unknown(uint3 id : SV_Thread) { InterlockedAdd(counts[id.x], 1); } // E49999
