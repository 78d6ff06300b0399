// A system value has a type, a direction, and stages that may use it.
struct Clipped
{
    float4 position : SV_Position;
    float distances[2] : SV_ClipDistance;
}

[shader("vertex")]
Clipped sound(uint vertex : SV_VertexID) { return {}; }

[shader("vertex")]
float4 ofAnotherStage(bool front : SV_IsFrontFace) : SV_Position { return 0; }
//~ error E30702 at 'SV_IsFrontFace': 'SV_IsFrontFace' cannot be an input of a vertex shader

[shader("fragment")]
float4 ofAnotherType(uint front : SV_IsFrontFace) : SV_Target { return 0; }
//~ error E30701 at 'SV_IsFrontFace': 'SV_IsFrontFace' cannot have the type 'uint'

[shader("fragment")]
float4 ofAnotherDirection(float depth : SV_Depth) : SV_Target { return 0; }
//~ error E30702 at 'SV_Depth': 'SV_Depth' cannot be an input of a fragment shader

[shader("compute")] [numthreads(1, 1, 1)]
void fewerAxes(uint2 thread : SV_DispatchThreadID) {}

[shader("compute")] [numthreads(1, 1, 1)]
void tooManyAxes(uint4 thread : SV_DispatchThreadID) {}
//~ error E38024 at 'SV_DispatchThreadID': a thread's id is one to three integers, not 'uint4'
