// has: InputLines
// has: OutputTriangleStrip
// has: Invocations 2
// has: BuiltIn Layer
// has: OpEndPrimitive
struct Given { float4 position : SV_Position; float2 clip : SV_ClipDistance0; }
struct Made { float4 position : SV_Position; uint layer : SV_RenderTargetArrayIndex; }

void emit(inout TriangleStream<Made> stream, Given corner, uint layer) { stream.Append({ corner.position + corner.clip.y, layer }); }

[shader("geometry")] [maxvertexcount(4)] [instance(2)]
void widen(line Given ends[2], uint layer : SV_GSInstanceID, inout TriangleStream<Made> stream)
{
    for (int i = 0; i < 4; i++)
        emit(stream, ends[i / 2], layer);
    stream.RestartStrip();
}
