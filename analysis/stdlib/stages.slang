// What the rasterization stages use: patches, streams, mesh outputs and screen-space derivatives.

/// The control points that a patch starts with.
[__builtin(Opaque)] struct InputPatch<T, let N : int>
{
    __subscript<I : __BuiltinIntegerType>(I index) -> T { [__intrinsic(BufferElement)] [__readonly] [nonmutating] ref; }
}

/// The control points that the hull shader made.
[__builtin(Opaque)] struct OutputPatch<T, let N : int>
{
    __subscript<I : __BuiltinIntegerType>(I index) -> T { [__intrinsic(BufferElement)] [__readonly] [nonmutating] ref; }
}

/// Where a geometry shader puts the points that it makes.
[__builtin(Opaque)] struct PointStream<T>
{
    /// Adds a vertex.
    void Append(T value)
    {
        *__bufferElement<T, This, uint>(this, 0) = value;
        spirv_asm { OpEmitVertex };
    }
    /// Starts a new strip.
    void RestartStrip() { spirv_asm { OpEndPrimitive }; }
}

/// Where a geometry shader puts the lines that it makes.
[__builtin(Opaque)] struct LineStream<T>
{
    /// Adds a vertex.
    void Append(T value)
    {
        *__bufferElement<T, This, uint>(this, 0) = value;
        spirv_asm { OpEmitVertex };
    }
    /// Starts a new strip.
    void RestartStrip() { spirv_asm { OpEndPrimitive }; }
}

/// Where a geometry shader puts the triangles that it makes.
[__builtin(Opaque)] struct TriangleStream<T>
{
    /// Adds a vertex.
    void Append(T value)
    {
        *__bufferElement<T, This, uint>(this, 0) = value;
        spirv_asm { OpEmitVertex };
    }
    /// Starts a new strip.
    void RestartStrip() { spirv_asm { OpEndPrimitive }; }
}

/// The vertices that a mesh shader writes.
[__NonCopyableType] [__builtin(Opaque)] struct OutputVertices<T, let N : uint>
{
    [__writeonly] __subscript(uint index) -> T { [__intrinsic(BufferElement)] [nonmutating] ref; }
}

/// The vertex indices of the primitives that a mesh shader writes.
[__NonCopyableType] [__builtin(Opaque)] struct OutputIndices<T, let N : uint>
{
    [__writeonly] __subscript(uint index) -> T { [__intrinsic(BufferElement)] [nonmutating] ref; }
}

/// The attributes of the primitives that a mesh shader writes.
[__NonCopyableType] [__builtin(Opaque)] struct OutputPrimitives<T, let N : uint>
{
    [__writeonly] __subscript(uint index) -> T { [__intrinsic(BufferElement)] [nonmutating] ref; }
}

/// Says how many vertices and primitives a mesh shader writes.
void SetMeshOutputCounts(uint vertexCount, uint primitiveCount)
{
    spirv_asm { OpSetMeshOutputsEXT $vertexCount $primitiveCount };
}

/// Launches groups of mesh shaders, and gives each the payload.
void DispatchMesh<P>(uint x, uint y, uint z, P payload)
{
    let shared = __stageVariable<P>(__taskPayload);
    *shared = payload;
    GroupMemoryBarrierWithGroupSync();
    spirv_asm { OpEmitMeshTasksEXT $x $y $z $shared };
}

/// How the value changes from this pixel to the next one to the right.
[ForwardDerivative(__forwardDdx)] [BackwardDerivative(__backwardDdx)] [__intrinsic(Ddx)] T ddx<T : __RealShape>(T x);

DifferentialPair<T> __forwardDdx<T : __RealShape>(DifferentialPair<T> x)
{
    return diffPair(ddx(x.p), __convert<T.Differential>(ddx(__convert<T>(x.d))));
}

void __backwardDdx<T : __RealShape>(inout DifferentialPair<T> x, T.Differential d)
{
    x = diffPair(x.p, __convert<T.Differential>(ddx(__convert<T>(d))));
}

/// How the value changes from this pixel to the next one down.
[ForwardDerivative(__forwardDdy)] [BackwardDerivative(__backwardDdy)] [__intrinsic(Ddy)] T ddy<T : __RealShape>(T x);

DifferentialPair<T> __forwardDdy<T : __RealShape>(DifferentialPair<T> x)
{
    return diffPair(ddy(x.p), __convert<T.Differential>(ddy(__convert<T>(x.d))));
}

void __backwardDdy<T : __RealShape>(inout DifferentialPair<T> x, T.Differential d)
{
    x = diffPair(x.p, __convert<T.Differential>(ddy(__convert<T>(d))));
}

/// The sum of the magnitudes of `ddx` and `ddy`.
T fwidth<T : __RealShape>(T x) { return abs(ddx(x)) + abs(ddy(x)); }

/// How the value changes from this pixel to the next one to the right, computed once for each quad.
[ForwardDerivative(__forwardDdxCoarse)] [BackwardDerivative(__backwardDdxCoarse)] [__intrinsic(DdxCoarse)]
T ddx_coarse<T : __RealShape>(T x);

DifferentialPair<T> __forwardDdxCoarse<T : __RealShape>(DifferentialPair<T> x)
{
    return diffPair(ddx_coarse(x.p), __convert<T.Differential>(ddx_coarse(__convert<T>(x.d))));
}

void __backwardDdxCoarse<T : __RealShape>(inout DifferentialPair<T> x, T.Differential d)
{
    x = diffPair(x.p, __convert<T.Differential>(ddx_coarse(__convert<T>(d))));
}

/// How the value changes from this pixel to the next one down, computed once for each quad.
[ForwardDerivative(__forwardDdyCoarse)] [BackwardDerivative(__backwardDdyCoarse)] [__intrinsic(DdyCoarse)]
T ddy_coarse<T : __RealShape>(T x);

DifferentialPair<T> __forwardDdyCoarse<T : __RealShape>(DifferentialPair<T> x)
{
    return diffPair(ddy_coarse(x.p), __convert<T.Differential>(ddy_coarse(__convert<T>(x.d))));
}

void __backwardDdyCoarse<T : __RealShape>(inout DifferentialPair<T> x, T.Differential d)
{
    x = diffPair(x.p, __convert<T.Differential>(ddy_coarse(__convert<T>(d))));
}

/// The sum of the magnitudes of `ddx_coarse` and `ddy_coarse`.
T fwidth_coarse<T : __RealShape>(T x) { return abs(ddx_coarse(x)) + abs(ddy_coarse(x)); }

/// How the value changes from this pixel to the next one to the right, computed for each pixel.
[ForwardDerivative(__forwardDdxFine)] [BackwardDerivative(__backwardDdxFine)] [__intrinsic(DdxFine)]
T ddx_fine<T : __RealShape>(T x);

DifferentialPair<T> __forwardDdxFine<T : __RealShape>(DifferentialPair<T> x)
{
    return diffPair(ddx_fine(x.p), __convert<T.Differential>(ddx_fine(__convert<T>(x.d))));
}

void __backwardDdxFine<T : __RealShape>(inout DifferentialPair<T> x, T.Differential d)
{
    x = diffPair(x.p, __convert<T.Differential>(ddx_fine(__convert<T>(d))));
}

/// How the value changes from this pixel to the next one down, computed for each pixel.
[ForwardDerivative(__forwardDdyFine)] [BackwardDerivative(__backwardDdyFine)] [__intrinsic(DdyFine)]
T ddy_fine<T : __RealShape>(T x);

DifferentialPair<T> __forwardDdyFine<T : __RealShape>(DifferentialPair<T> x)
{
    return diffPair(ddy_fine(x.p), __convert<T.Differential>(ddy_fine(__convert<T>(x.d))));
}

void __backwardDdyFine<T : __RealShape>(inout DifferentialPair<T> x, T.Differential d)
{
    x = diffPair(x.p, __convert<T.Differential>(ddy_fine(__convert<T>(d))));
}

/// The sum of the magnitudes of `ddx_fine` and `ddy_fine`.
T fwidth_fine<T : __RealShape>(T x) { return abs(ddx_fine(x)) + abs(ddy_fine(x)); }

/// Discards the pixel when any element is negative.
void clip<T : __RealShape>(T x) { if (any(x < 0)) discard; }

/// An input interpolated at the centre of the pixel's covered part.
[ForceInline] T EvaluateAttributeAtCentroid<T : __NumberShape>(T x)
{
    return spirv_asm { OpCapability InterpolationFunction; result:$$T = OpExtInst glsl450 InterpolateAtCentroid __input $x };
}

/// An input interpolated at one sample.
[ForceInline] T EvaluateAttributeAtSample<T : __NumberShape>(T x, uint sampleIndex)
{
    return spirv_asm { OpCapability InterpolationFunction; result:$$T = OpExtInst glsl450 InterpolateAtSample __input $x $sampleIndex };
}

/// An input interpolated at an offset from the pixel's centre, in sixteenths.
[ForceInline] T EvaluateAttributeSnapped<T : __NumberShape>(T x, int2 offset)
{
    float2 pixels = float2(offset) / 16;
    return spirv_asm { OpCapability InterpolationFunction; result:$$T = OpExtInst glsl450 InterpolateAtOffset __input $x $pixels };
}

/// An input as one vertex gave it, not interpolated.
[ForceInline] T GetAttributeAtVertex<T>(T attribute, uint vertexIndex)
{
    return spirv_asm
    {
        %pointer = OpTypePointer Input $$T;
        %vertex:%pointer = OpAccessChain __vertices $attribute $vertexIndex;
        result:$$T = OpLoad %vertex
    };
}

/// The number of samples in each pixel of the render target.
uint GetRenderTargetSampleCount();

/// Where a sample lies within its pixel.
float2 GetRenderTargetSamplePosition(int index);

/// Whether this pixel runs only to give its neighbours derivatives.
bool IsHelperLane() { return spirv_asm { result:$$bool = OpIsHelperInvocationEXT }; }

/// Starts a section that overlapping pixels run one at a time.
void beginInvocationInterlock()
{
    spirv_asm
    {
        OpCapability FragmentShaderPixelInterlockEXT;
        OpExecutionMode __entryPoint PixelInterlockOrderedEXT;
        OpBeginInvocationInterlockEXT
    };
}

/// Ends the section that `beginInvocationInterlock` started.
void endInvocationInterlock()
{
    spirv_asm
    {
        OpCapability FragmentShaderPixelInterlockEXT;
        OpExecutionMode __entryPoint PixelInterlockOrderedEXT;
        OpEndInvocationInterlockEXT
    };
}

/// The low 32 bits of the real-time clock.
uint getRealtimeClockLow() { return getRealtimeClock().x; }

/// The real-time clock, low word first.
uint2 getRealtimeClock() { return spirv_asm { result:$$uint2 = OpReadClockKHR Device }; }

/// Stops in the shader debugger.
void debugBreak() { spirv_asm { %set = OpExtInstImport "NonSemantic.DebugBreak"; %none:$$void = OpExtInst %set 1 }; }

/// Rounds the tessellation factors of a quad, scaled along each axis; the inside follows the mean of the edges.
void Process2DQuadTessFactorsAvg(float4 edges, float2 insideScale, out float4 roundedEdges, out float2 roundedInside,
                                 out float2 inside);

/// Rounds the tessellation factors of a quad, scaled along each axis; the inside follows the greatest of the edges.
void Process2DQuadTessFactorsMax(float4 edges, float2 insideScale, out float4 roundedEdges, out float2 roundedInside,
                                 out float2 inside);

/// Rounds the tessellation factors of a quad, scaled along each axis; the inside follows the least of the edges.
void Process2DQuadTessFactorsMin(float4 edges, float2 insideScale, out float4 roundedEdges, out float2 roundedInside,
                                 out float2 inside);

/// Rounds the tessellation factors of a quad; the inside follows the mean of the edges.
void ProcessQuadTessFactorsAvg(float4 edges, float insideScale, out float4 roundedEdges, out float2 roundedInside,
                               out float2 inside);

/// Rounds the tessellation factors of a quad; the inside follows the greatest of the edges.
void ProcessQuadTessFactorsMax(float4 edges, float insideScale, out float4 roundedEdges, out float2 roundedInside,
                               out float2 inside);

/// Rounds the tessellation factors of a quad; the inside follows the least of the edges.
void ProcessQuadTessFactorsMin(float4 edges, float insideScale, out float4 roundedEdges, out float2 roundedInside,
                               out float2 inside);

/// Rounds the tessellation factors of a triangle; the inside follows the mean of the edges.
void ProcessTriTessFactorsAvg(float3 edges, float insideScale, out float3 roundedEdges, out float roundedInside,
                              out float inside);

/// Rounds the tessellation factors of a triangle; the inside follows the greatest of the edges.
void ProcessTriTessFactorsMax(float3 edges, float insideScale, out float3 roundedEdges, out float roundedInside,
                              out float inside);

/// Rounds the tessellation factors of a triangle; the inside follows the least of the edges.
void ProcessTriTessFactorsMin(float3 edges, float insideScale, out float3 roundedEdges, out float roundedInside,
                              out float inside);

/// Rounds the tessellation factors of an isoline.
void ProcessIsolineTessFactors(float detail, float density, out float roundedDetail, out float roundedDensity);

// The variables through which stages reach each other, as `shader::Storage` numbers them.
static const uint __rayPayload = 0;
static const uint __callableData = 1;
static const uint __hitAttribute = 2;
static const uint __hitObjectAttribute = 3;
static const uint __taskPayload = 4;

[__intrinsic(StageVariable)] Ptr<T> __stageVariable<T>(uint storage);
