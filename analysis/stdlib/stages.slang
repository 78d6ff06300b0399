// What the rasterization stages use: patches, streams, mesh outputs and screen-space derivatives.

/// The control points that a patch starts with.
[__builtin(Opaque)] struct InputPatch<T, let N : int>
{
    __subscript<I : __BuiltinIntegerType>(I index) -> T { get; }
}

/// The control points that the hull shader made.
[__builtin(Opaque)] struct OutputPatch<T, let N : int>
{
    __subscript<I : __BuiltinIntegerType>(I index) -> T { get; }
}

/// Where a geometry shader puts the points that it makes.
[__builtin(Opaque)] struct PointStream<T>
{
    /// Adds a vertex.
    void Append(T value);
    /// Starts a new strip.
    void RestartStrip();
}

/// Where a geometry shader puts the lines that it makes.
[__builtin(Opaque)] struct LineStream<T>
{
    /// Adds a vertex.
    void Append(T value);
    /// Starts a new strip.
    void RestartStrip();
}

/// Where a geometry shader puts the triangles that it makes.
[__builtin(Opaque)] struct TriangleStream<T>
{
    /// Adds a vertex.
    void Append(T value);
    /// Starts a new strip.
    void RestartStrip();
}

/// The vertices that a mesh shader writes.
[__NonCopyableType] [__builtin(Opaque)] struct OutputVertices<T, let N : uint>
{
    [__writeonly] __subscript(uint index) -> T { set; ref; }
}

/// The vertex indices of the primitives that a mesh shader writes.
[__NonCopyableType] [__builtin(Opaque)] struct OutputIndices<T, let N : uint>
{
    [__writeonly] __subscript(uint index) -> T { set; ref; }
}

/// The attributes of the primitives that a mesh shader writes.
[__NonCopyableType] [__builtin(Opaque)] struct OutputPrimitives<T, let N : uint>
{
    [__writeonly] __subscript(uint index) -> T { set; ref; }
}

/// Says how many vertices and primitives a mesh shader writes.
void SetMeshOutputCounts(uint vertexCount, uint primitiveCount);

/// Launches groups of mesh shaders, and gives each the payload.
void DispatchMesh<P>(uint x, uint y, uint z, P payload);

/// How the value changes from this pixel to the next one to the right.
[Differentiable] T ddx<T : __RealShape>(T x);

/// How the value changes from this pixel to the next one down.
[Differentiable] T ddy<T : __RealShape>(T x);

/// The sum of the magnitudes of `ddx` and `ddy`.
T fwidth<T : __RealShape>(T x) { return abs(ddx(x)) + abs(ddy(x)); }

/// How the value changes from this pixel to the next one to the right, computed once for each quad.
[Differentiable] T ddx_coarse<T : __RealShape>(T x);

/// How the value changes from this pixel to the next one down, computed once for each quad.
[Differentiable] T ddy_coarse<T : __RealShape>(T x);

/// The sum of the magnitudes of `ddx_coarse` and `ddy_coarse`.
T fwidth_coarse<T : __RealShape>(T x) { return abs(ddx_coarse(x)) + abs(ddy_coarse(x)); }

/// How the value changes from this pixel to the next one to the right, computed for each pixel.
[Differentiable] T ddx_fine<T : __RealShape>(T x);

/// How the value changes from this pixel to the next one down, computed for each pixel.
[Differentiable] T ddy_fine<T : __RealShape>(T x);

/// The sum of the magnitudes of `ddx_fine` and `ddy_fine`.
T fwidth_fine<T : __RealShape>(T x) { return abs(ddx_fine(x)) + abs(ddy_fine(x)); }

/// Discards the pixel when any element is negative.
void clip<T : __RealShape>(T x) { if (any(x < 0)) discard; }

/// An input interpolated at the centre of the pixel's covered part.
T EvaluateAttributeAtCentroid<T : __NumberShape>(T x);

/// An input interpolated at one sample.
T EvaluateAttributeAtSample<T : __NumberShape>(T x, uint sampleIndex);

/// An input interpolated at an offset from the pixel's centre, in sixteenths.
T EvaluateAttributeSnapped<T : __NumberShape>(T x, int2 offset);

/// An input as one vertex gave it, not interpolated.
T GetAttributeAtVertex<T>(T attribute, uint vertexIndex);

/// The number of samples in each pixel of the render target.
uint GetRenderTargetSampleCount();

/// Where a sample lies within its pixel.
float2 GetRenderTargetSamplePosition(int index);

/// Whether this pixel runs only to give its neighbours derivatives.
bool IsHelperLane();

/// Starts a section that overlapping pixels run one at a time.
void beginInvocationInterlock();

/// Ends the section that `beginInvocationInterlock` started.
void endInvocationInterlock();


/// The low 32 bits of the real-time clock.
uint getRealtimeClockLow();

/// The real-time clock, low word first.
uint2 getRealtimeClock();

/// Stops in the shader debugger.
void debugBreak();

/// Rounds the tessellation factors of a quad, scaled along each axis; the inside follows the mean of the edges.
void Process2DQuadTessFactorsAvg(float4 edges, float2 insideScale, out float4 roundedEdges, out float2 roundedInside, out float2 inside);

/// Rounds the tessellation factors of a quad, scaled along each axis; the inside follows the greatest of the edges.
void Process2DQuadTessFactorsMax(float4 edges, float2 insideScale, out float4 roundedEdges, out float2 roundedInside, out float2 inside);

/// Rounds the tessellation factors of a quad, scaled along each axis; the inside follows the least of the edges.
void Process2DQuadTessFactorsMin(float4 edges, float2 insideScale, out float4 roundedEdges, out float2 roundedInside, out float2 inside);

/// Rounds the tessellation factors of a quad; the inside follows the mean of the edges.
void ProcessQuadTessFactorsAvg(float4 edges, float insideScale, out float4 roundedEdges, out float2 roundedInside, out float2 inside);

/// Rounds the tessellation factors of a quad; the inside follows the greatest of the edges.
void ProcessQuadTessFactorsMax(float4 edges, float insideScale, out float4 roundedEdges, out float2 roundedInside, out float2 inside);

/// Rounds the tessellation factors of a quad; the inside follows the least of the edges.
void ProcessQuadTessFactorsMin(float4 edges, float insideScale, out float4 roundedEdges, out float2 roundedInside, out float2 inside);

/// Rounds the tessellation factors of a triangle; the inside follows the mean of the edges.
void ProcessTriTessFactorsAvg(float3 edges, float insideScale, out float3 roundedEdges, out float roundedInside, out float inside);

/// Rounds the tessellation factors of a triangle; the inside follows the greatest of the edges.
void ProcessTriTessFactorsMax(float3 edges, float insideScale, out float3 roundedEdges, out float roundedInside, out float inside);

/// Rounds the tessellation factors of a triangle; the inside follows the least of the edges.
void ProcessTriTessFactorsMin(float3 edges, float insideScale, out float3 roundedEdges, out float roundedInside, out float inside);

/// Rounds the tessellation factors of an isoline.
void ProcessIsolineTessFactors(float detail, float density, out float roundedDetail, out float roundedDensity);
