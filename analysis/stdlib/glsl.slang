// GLSL's names, in scope after `import glsl`, `#version` or `-allow-glsl`. A `mat`'s columns are its Slang type's rows.

/// GLSL's types, variables and functions.
namespace __glsl
{
    typealias vec2 = float2;
    typealias vec3 = float3;
    typealias vec4 = float4;

    typealias ivec2 = int2;
    typealias ivec3 = int3;
    typealias ivec4 = int4;

    typealias uvec2 = uint2;
    typealias uvec3 = uint3;
    typealias uvec4 = uint4;

    typealias bvec2 = bool2;
    typealias bvec3 = bool3;
    typealias bvec4 = bool4;

    typealias dvec2 = double2;
    typealias dvec3 = double3;
    typealias dvec4 = double4;

    typealias f16vec2 = half2;
    typealias f16vec3 = half3;
    typealias f16vec4 = half4;

    typealias f32vec2 = float2;
    typealias f32vec3 = float3;
    typealias f32vec4 = float4;

    typealias f64vec2 = double2;
    typealias f64vec3 = double3;
    typealias f64vec4 = double4;

    typealias i8vec2 = int8_t2;
    typealias i8vec3 = int8_t3;
    typealias i8vec4 = int8_t4;

    typealias u8vec2 = uint8_t2;
    typealias u8vec3 = uint8_t3;
    typealias u8vec4 = uint8_t4;

    typealias i16vec2 = int16_t2;
    typealias i16vec3 = int16_t3;
    typealias i16vec4 = int16_t4;

    typealias u16vec2 = uint16_t2;
    typealias u16vec3 = uint16_t3;
    typealias u16vec4 = uint16_t4;

    typealias i32vec2 = int2;
    typealias i32vec3 = int3;
    typealias i32vec4 = int4;

    typealias u32vec2 = uint2;
    typealias u32vec3 = uint3;
    typealias u32vec4 = uint4;

    typealias i64vec2 = int64_t2;
    typealias i64vec3 = int64_t3;
    typealias i64vec4 = int64_t4;

    typealias u64vec2 = uint64_t2;
    typealias u64vec3 = uint64_t3;
    typealias u64vec4 = uint64_t4;

    typealias mat2 = float2x2;
    typealias mat3 = float3x3;
    typealias mat4 = float4x4;
    typealias mat2x2 = float2x2;
    typealias mat2x3 = float2x3;
    typealias mat2x4 = float2x4;
    typealias mat3x2 = float3x2;
    typealias mat3x3 = float3x3;
    typealias mat3x4 = float3x4;
    typealias mat4x2 = float4x2;
    typealias mat4x3 = float4x3;
    typealias mat4x4 = float4x4;

    typealias dmat2 = double2x2;
    typealias dmat3 = double3x3;
    typealias dmat4 = double4x4;
    typealias dmat2x2 = double2x2;
    typealias dmat2x3 = double2x3;
    typealias dmat2x4 = double2x4;
    typealias dmat3x2 = double3x2;
    typealias dmat3x3 = double3x3;
    typealias dmat3x4 = double3x4;
    typealias dmat4x2 = double4x2;
    typealias dmat4x3 = double4x3;
    typealias dmat4x4 = double4x4;

    typealias sampler1D = Sampler1D<float4>;
    typealias sampler2D = Sampler2D<float4>;
    typealias sampler3D = Sampler3D<float4>;
    typealias samplerCube = SamplerCube<float4>;
    typealias sampler2DArray = Sampler2DArray<float4>;
    typealias texture1D = Texture1D<float4>;
    typealias texture2D = Texture2D<float4>;
    typealias texture3D = Texture3D<float4>;
    typealias textureCube = TextureCube<float4>;
    typealias texture2DArray = Texture2DArray<float4>;
    typealias image1D = RWTexture1D<float4>;
    typealias image2D = RWTexture2D<float4>;
    typealias image3D = RWTexture3D<float4>;
    typealias image2DArray = RWTexture2DArray<float4>;

    typealias isampler1D = Sampler1D<int4>;
    typealias isampler2D = Sampler2D<int4>;
    typealias isampler3D = Sampler3D<int4>;
    typealias isamplerCube = SamplerCube<int4>;
    typealias isampler2DArray = Sampler2DArray<int4>;
    typealias itexture1D = Texture1D<int4>;
    typealias itexture2D = Texture2D<int4>;
    typealias itexture3D = Texture3D<int4>;
    typealias itextureCube = TextureCube<int4>;
    typealias itexture2DArray = Texture2DArray<int4>;
    typealias iimage1D = RWTexture1D<int4>;
    typealias iimage2D = RWTexture2D<int4>;
    typealias iimage3D = RWTexture3D<int4>;
    typealias iimage2DArray = RWTexture2DArray<int4>;

    typealias usampler1D = Sampler1D<uint4>;
    typealias usampler2D = Sampler2D<uint4>;
    typealias usampler3D = Sampler3D<uint4>;
    typealias usamplerCube = SamplerCube<uint4>;
    typealias usampler2DArray = Sampler2DArray<uint4>;
    typealias utexture1D = Texture1D<uint4>;
    typealias utexture2D = Texture2D<uint4>;
    typealias utexture3D = Texture3D<uint4>;
    typealias utextureCube = TextureCube<uint4>;
    typealias utexture2DArray = Texture2DArray<uint4>;
    typealias uimage1D = RWTexture1D<uint4>;
    typealias uimage2D = RWTexture2D<uint4>;
    typealias uimage3D = RWTexture3D<uint4>;
    typealias uimage2DArray = RWTexture2DArray<uint4>;

    typealias sampler = SamplerState;
    typealias sampler2DShadow = Sampler2DShadow;
    typealias accelerationStructureEXT = RaytracingAccelerationStructure;

    /// This thread's position in the launch.
    property gl_GlobalInvocationID : uvec3
    {
        get { return spirv_asm { result:$$uint3 = OpLoad builtin(GlobalInvocationId:uint3) }; }
    }

    /// This thread's position in its group.
    property gl_LocalInvocationID : uvec3
    {
        get { return spirv_asm { result:$$uint3 = OpLoad builtin(LocalInvocationId:uint3) }; }
    }

    /// This thread's number in its group.
    property gl_LocalInvocationIndex : uint
    {
        get { return spirv_asm { result:$$uint = OpLoad builtin(LocalInvocationIndex:uint) }; }
    }

    /// This group's position in the launch.
    property gl_WorkGroupID : uvec3 { get { return spirv_asm { result:$$uint3 = OpLoad builtin(WorkgroupId:uint3) }; } }

    /// The number of groups.
    property gl_NumWorkGroups : uvec3
    {
        get { return spirv_asm { result:$$uint3 = OpLoad builtin(NumWorkgroups:uint3) }; }
    }

    /// The number of threads in a group.
    property gl_WorkGroupSize : uvec3 { get { return __groupSize(); } }

    /// The pixel's position.
    property gl_FragCoord : vec4 { get { return spirv_asm { result:$$float4 = OpLoad builtin(FragCoord:float4) }; } }

    /// Whether the primitive faces the viewer.
    property gl_FrontFacing : bool { get { return spirv_asm { result:$$bool = OpLoad builtin(FrontFacing:bool) }; } }

    /// The position within a point.
    property gl_PointCoord : vec2 { get { return spirv_asm { result:$$float2 = OpLoad builtin(PointCoord:float2) }; } }

    /// The vertex's index.
    property gl_VertexIndex : int
    {
        get { uint value = spirv_asm { result:$$uint = OpLoad builtin(VertexIndex:uint) }; return int(value); }
    }

    /// The instance's index.
    property gl_InstanceIndex : int
    {
        get { uint value = spirv_asm { result:$$uint = OpLoad builtin(InstanceIndex:uint) }; return int(value); }
    }

    /// The primitive's index.
    property gl_PrimitiveID : int
    {
        get { uint value = spirv_asm { result:$$uint = OpLoad builtin(PrimitiveId:uint) }; return int(value); }
    }

    /// The vertex's position in clip space.
    out vec4 gl_Position : SV_Position;

    /// The point's size in pixels.
    out float gl_PointSize : SV_PointSize;

    /// The pixel's depth.
    out float gl_FragDepth : SV_Depth;

    /// A blend from `x` to `y`.
    [Differentiable] T mix<T : __RealShape>(T x, T y, T a) { return lerp(x, y, a); }

    /// The remainder, with the sign of `y`.
    [Differentiable] T mod<T : __RealShape>(T x, T y) { return x - y * floor(x / y); }

    /// The angle of the point (`x`, `y`).
    [Differentiable] T atan<T : __RealShape>(T y, T x) { return atan2(y, x); }

    /// The same as `rsqrt`.
    [Differentiable] T inversesqrt<T : __RealShape>(T x) { return rsqrt(x); }

    /// The same as `ddx`.
    [Differentiable] T dFdx<T : __RealShape>(T x) { return ddx(x); }

    /// The same as `ddy`.
    [Differentiable] T dFdy<T : __RealShape>(T x) { return ddy(x); }

    /// The same as `round`.
    [Differentiable] T roundEven<T : __RealShape>(T x) { return round(x); }

    /// `<` for each element.
    T.__Bools lessThan<T : __NumberShape>(T a, T b) { return a < b; }

    /// `<=` for each element.
    T.__Bools lessThanEqual<T : __NumberShape>(T a, T b) { return a <= b; }

    /// `>` for each element.
    T.__Bools greaterThan<T : __NumberShape>(T a, T b) { return a > b; }

    /// `>=` for each element.
    T.__Bools greaterThanEqual<T : __NumberShape>(T a, T b) { return a >= b; }

    /// `==` for each element.
    T.__Bools equal<T : __NumberShape>(T a, T b) { return a == b; }

    /// `!=` for each element.
    T.__Bools notEqual<T : __NumberShape>(T a, T b) { return a != b; }

    /// The same bits as another type.
    T.__Ints floatBitsToInt<T : __RealShape>(T x) { return bit_cast<T.__Ints>(x); }

    /// The same bits as another type.
    T.__UInts floatBitsToUint<T : __RealShape>(T x) { return bit_cast<T.__UInts>(x); }

    /// The same bits as another type.
    T.__Floats intBitsToFloat<T : __IntegerShape>(T x) { return bit_cast<T.__Floats>(x); }

    /// The same bits as another type.
    T.__Floats uintBitsToFloat<T : __IntegerShape>(T x) { return bit_cast<T.__Floats>(x); }

    /// Waits for every thread of the group.
    void barrier() { GroupMemoryBarrierWithGroupSync(); }

    /// The filtered value at a location.
    T texture<T : ITexelElement, S : __ITextureShape, int A, int F>(_Texture<T, S, A, 0, 0, 0, 0, 1, F> s,
                                                                    vector<float, S.dimensions + A> p)
    {
        return s.Sample(p);
    }

    /// The filtered value from a mip level.
    T textureLod<T : ITexelElement, S : __ITextureShape, int A, int F>(_Texture<T, S, A, 0, 0, 0, 0, 1, F> s,
                                                                       vector<float, S.dimensions + A> p, float lod)
    {
        return s.SampleLevel(p, lod);
    }

    /// The filtered value from the mip level that derivatives choose.
    T textureGrad<T : ITexelElement, S : __ITextureShape, int A, int F>(_Texture<T, S, A, 0, 0, 0, 0, 1, F> s,
                                                                        vector<float, S.dimensions + A> p,
                                                                        vector<float, S.dimensions> dx,
                                                                        vector<float, S.dimensions> dy)
    {
        return s.SampleGrad(p, dx, dy);
    }

    /// The value of one texel.
    T texelFetch<T : ITexelElement, S : __ITextureShape, int A, int F>(_Texture<T, S, A, 0, 0, 0, 0, 1, F> s,
                                                                       vector<int, S.dimensions + A> p, int lod)
    {
        return s.__load(s.__texelOf(p), lod);
    }

    /// The size of a mip level.
    vector<int, S.planeDimensions + A> textureSize<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 0, 0, 0, 0, 1, F> s, int lod)
    {
        return __convert<vector<int, S.planeDimensions + A>>(__textureSize(s, lod));
    }

    /// Reads one texel.
    T imageLoad<T : ITexelElement, S : __ITextureShape, int A, int F>(_Texture<T, S, A, 0, 0, 1, 0, 0, F> image,
                                                                      vector<int, S.dimensions + A> p)
    {
        return image.Load(p);
    }

    /// Writes one texel.
    void imageStore<T : ITexelElement, S : __ITextureShape, int A, int F>(_Texture<T, S, A, 0, 0, 1, 0, 0, F> image,
                                                                          vector<int, S.dimensions + A> p, T value)
    {
        image.Store(vector<uint, S.dimensions + A>(p), value);
    }

    /// The size of the image.
    vector<int, S.planeDimensions + A> imageSize<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 0, 0, 1, 0, 0, F> image)
    {
        return __convert<vector<int, S.planeDimensions + A>>(__textureSize(image, 0));
    }

    /// Applies `add` to a variable atomically, and gives what it held.
    T atomicAdd<T : __NumberShape>(__ref T place, T value) { return __atomicAdd(place, value); }

    /// Applies `min` to a variable atomically, and gives what it held.
    T atomicMin<T : __NumberShape>(__ref T place, T value) { return __atomicMin(place, value); }

    /// Applies `max` to a variable atomically, and gives what it held.
    T atomicMax<T : __NumberShape>(__ref T place, T value) { return __atomicMax(place, value); }

    /// Applies `and` to a variable atomically, and gives what it held.
    T atomicAnd<T : __NumberShape>(__ref T place, T value) { return __atomicAnd(place, value); }

    /// Applies `or` to a variable atomically, and gives what it held.
    T atomicOr<T : __NumberShape>(__ref T place, T value) { return __atomicOr(place, value); }

    /// Applies `xor` to a variable atomically, and gives what it held.
    T atomicXor<T : __NumberShape>(__ref T place, T value) { return __atomicXor(place, value); }

    /// Applies `exchange` to a variable atomically, and gives what it held.
    T atomicExchange<T : __NumberShape>(__ref T place, T value) { return __atomicExchange(place, value); }

    /// The matrix product.
    [Differentiable]
    __generic<T : __BuiltinFloatingPointType, int K, int R, int C> matrix<T, C, R> operator*(matrix<T, K, R> a,
                                                                                             matrix<T, C, K> b)
    {
        return mul(b, a);
    }
    /// The matrix product.
    [Differentiable]
    __generic<T : __BuiltinFloatingPointType, int C, int R> vector<T, R> operator*(matrix<T, C, R> m, vector<T, C> v)
    {
        return mul(v, m);
    }
    /// The matrix product.
    [Differentiable]
    __generic<T : __BuiltinFloatingPointType, int C, int R> vector<T, C> operator*(vector<T, R> v, matrix<T, C, R> m)
    {
        return mul(m, v);
    }
}
