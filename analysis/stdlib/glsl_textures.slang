// GLSL's names for the less common textures, and for what they can do.

namespace __glsl
{
    typealias sampler1DArray = Sampler1DArray<float4>;
    typealias texture1DArray = Texture1DArray<float4>;
    typealias samplerCubeArray = SamplerCubeArray<float4>;
    typealias textureCubeArray = TextureCubeArray<float4>;
    typealias sampler2DMS = Sampler2DMS<float4>;
    typealias texture2DMS = Texture2DMS<float4>;
    typealias sampler2DMSArray = Sampler2DMSArray<float4>;
    typealias texture2DMSArray = Texture2DMSArray<float4>;
    typealias sampler2DRect = Sampler2D<float4>;
    typealias textureBuffer = Buffer<float4>;
    typealias subpassInput = SubpassInput<float4>;
    typealias subpassInputMS = SubpassInputMS<float4>;
    typealias isampler1DArray = Sampler1DArray<int4>;
    typealias itexture1DArray = Texture1DArray<int4>;
    typealias isamplerCubeArray = SamplerCubeArray<int4>;
    typealias itextureCubeArray = TextureCubeArray<int4>;
    typealias isampler2DMS = Sampler2DMS<int4>;
    typealias itexture2DMS = Texture2DMS<int4>;
    typealias isampler2DMSArray = Sampler2DMSArray<int4>;
    typealias itexture2DMSArray = Texture2DMSArray<int4>;
    typealias isampler2DRect = Sampler2D<int4>;
    typealias itextureBuffer = Buffer<int4>;
    typealias isubpassInput = SubpassInput<int4>;
    typealias isubpassInputMS = SubpassInputMS<int4>;
    typealias usampler1DArray = Sampler1DArray<uint4>;
    typealias utexture1DArray = Texture1DArray<uint4>;
    typealias usamplerCubeArray = SamplerCubeArray<uint4>;
    typealias utextureCubeArray = TextureCubeArray<uint4>;
    typealias usampler2DMS = Sampler2DMS<uint4>;
    typealias utexture2DMS = Texture2DMS<uint4>;
    typealias usampler2DMSArray = Sampler2DMSArray<uint4>;
    typealias utexture2DMSArray = Texture2DMSArray<uint4>;
    typealias usampler2DRect = Sampler2D<uint4>;
    typealias utextureBuffer = Buffer<uint4>;
    typealias usubpassInput = SubpassInput<uint4>;
    typealias usubpassInputMS = SubpassInputMS<uint4>;
    typealias image1DArray = RWTexture1DArray<float4>;
    typealias image2DMS = RWTexture2DMS<float4>;
    typealias image2DMSArray = RWTexture2DMSArray<float4>;
    typealias image2DRect = RWTexture2D<float4>;
    typealias imageBuffer = RWBuffer<float4>;
    typealias iimage1DArray = RWTexture1DArray<int4>;
    typealias iimage2DMS = RWTexture2DMS<int4>;
    typealias iimage2DMSArray = RWTexture2DMSArray<int4>;
    typealias iimage2DRect = RWTexture2D<int4>;
    typealias iimageBuffer = RWBuffer<int4>;
    typealias uimage1DArray = RWTexture1DArray<uint4>;
    typealias uimage2DMS = RWTexture2DMS<uint4>;
    typealias uimage2DMSArray = RWTexture2DMSArray<uint4>;
    typealias uimage2DRect = RWTexture2D<uint4>;
    typealias uimageBuffer = RWBuffer<uint4>;
    typealias i64image1D = RWTexture1D<int64_t4>;
    typealias i64image2D = RWTexture2D<int64_t4>;
    typealias i64image3D = RWTexture3D<int64_t4>;
    typealias i64image1DArray = RWTexture1DArray<int64_t4>;
    typealias i64image2DArray = RWTexture2DArray<int64_t4>;
    typealias i64image2DMS = RWTexture2DMS<int64_t4>;
    typealias i64image2DMSArray = RWTexture2DMSArray<int64_t4>;
    typealias i64image2DRect = RWTexture2D<int64_t4>;
    typealias i64imageBuffer = RWBuffer<int64_t4>;
    typealias u64image1D = RWTexture1D<uint64_t4>;
    typealias u64image2D = RWTexture2D<uint64_t4>;
    typealias u64image3D = RWTexture3D<uint64_t4>;
    typealias u64image1DArray = RWTexture1DArray<uint64_t4>;
    typealias u64image2DArray = RWTexture2DArray<uint64_t4>;
    typealias u64image2DMS = RWTexture2DMS<uint64_t4>;
    typealias u64image2DMSArray = RWTexture2DMSArray<uint64_t4>;
    typealias u64image2DRect = RWTexture2D<uint64_t4>;
    typealias u64imageBuffer = RWBuffer<uint64_t4>;
    typealias sampler1DShadow = Sampler1DShadow;
    typealias samplerCubeShadow = SamplerCubeShadow;
    typealias sampler1DArrayShadow = Sampler1DArrayShadow;
    typealias sampler2DArrayShadow = Sampler2DArrayShadow;
    typealias samplerCubeArrayShadow = SamplerCubeArrayShadow;
    typealias samplerShadow = SamplerComparisonState;

    /// Samples with a bias to the level of detail.
    T texture<T : ITexelElement, S : __ITextureShape, int A, int F>(_Texture<T, S, A, 0, 0, 0, 0, 1, F> s,
                                                                    vector<float, S.dimensions + A> p, float bias)
    {
        return s.SampleBias(p, bias);
    }

    /// Samples a whole number of texels away.
    T textureOffset<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 0, 0, 0, 0, 1, F> s, vector<float, S.dimensions + A> p,
        constexpr vector<int, S.planeDimensions> offset)
    {
        return s.Sample(p, offset);
    }

    /// Samples one level, a whole number of texels away.
    T textureLodOffset<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 0, 0, 0, 0, 1, F> s, vector<float, S.dimensions + A> p, float lod,
        constexpr vector<int, S.planeDimensions> offset)
    {
        return s.SampleLevel(p, lod, offset);
    }

    /// Samples by gradients, a whole number of texels away.
    T textureGradOffset<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 0, 0, 0, 0, 1, F> s, vector<float, S.dimensions + A> p, vector<float, S.dimensions> dx,
        vector<float, S.dimensions> dy, constexpr vector<int, S.planeDimensions> offset)
    {
        return s.__sampleWith(s, __hasGradients | __hasOffset, p, 0, dx, dy, offset, 0);
    }

    /// Samples at the location divided by its last component.
    T textureProj<T : ITexelElement, S : __ITextureShape, int F, int N>(_Texture<T, S, 0, 0, 0, 0, 0, 1, F> s,
                                                                        vector<float, N> p)
    {
        return s.Sample(__convert<vector<float, S.dimensions>>(p) / p[N - 1]);
    }

    /// One texel, a whole number of texels away.
    T texelFetchOffset<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 0, 0, 0, 0, 1, F> s, vector<int, S.dimensions + A> p, int lod,
        constexpr vector<int, S.planeDimensions> offset)
    {
        return s.__load(s.__texelOf(p) + s.__texelOf(offset), lod);
    }

    /// One channel of the four texels that filtering would blend.
    [ForceInline]
    vector<T.Element, 4> textureGather<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 0, 0, 0, 0, 1, F> s, vector<float, S.dimensions + A> p, int channel = 0)
    {
        return s.__gatherWith(s, 0, p, channel, 0);
    }

    /// The same, a whole number of texels away.
    [ForceInline]
    vector<T.Element, 4> textureGatherOffset<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 0, 0, 0, 0, 1, F> s, vector<float, S.dimensions + A> p, vector<int, S.planeDimensions> offset,
        int channel = 0)
    {
        return s.__gatherWith(s, __hasOffset, p, channel, offset);
    }

    /// The number of mip levels.
    int textureQueryLevels<T : ITexelElement, S : __ITextureShape, int A, int F>(_Texture<T, S, A, 0, 0, 0, 0, 1, F> s)
    {
        return int(s.__levels());
    }

    /// The level that sampling would read, and the level of detail before it is clamped.
    float2 textureQueryLod<T : ITexelElement, S : __ITextureShape, int A, int D, int F>(
        _Texture<T, S, A, 0, 0, 0, D, 1, F> s, vector<float, S.dimensions> p)
    {
        return __textureDetail(s, s, p);
    }

    /// Compares a depth texture with the last component.
    float texture(sampler2DShadow s, float3 p) { return s.SampleCmp(p.xy, p.z); }

    /// Compares a depth texture with the last component.
    float texture(sampler2DArrayShadow s, float4 p) { return s.SampleCmp(p.xyz, p.w); }

    /// Compares a depth texture with the last component.
    float texture(samplerCubeShadow s, float4 p) { return s.SampleCmp(p.xyz, p.w); }

    /// The attachment at the current pixel.
    T subpassLoad<T>(SubpassInput<T> input) { return input.SubpassLoad(); }

    /// One sample at the current pixel.
    T subpassLoad<T>(SubpassInputMS<T> input, int sample) { return input.SubpassLoad(sample); }

    /// One sample of a texel.
    T imageLoad<T : ITexelElement, S : __ITextureShape, int A, int F>(_Texture<T, S, A, 1, 0, 1, 0, 0, F> image,
                                                                      vector<int, S.dimensions + A> p, int sample)
    {
        return image.Load(p, sample);
    }

    /// Writes one sample of a texel.
    void imageStore<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 1, 0, 1, 0, 0, F> image, vector<int, S.dimensions + A> p, int sample, T value)
    {
        image.__store(image.__texelOf(p), value, sample);
    }

    /// The number of samples in a texel.
    int imageSamples<T : ITexelElement, S : __ITextureShape, int A, int F>(_Texture<T, S, A, 1, 0, 1, 0, 0, F> image)
    {
        return int(image.__samples());
    }

    /// Changes a texel's first channel atomically, and gives what it held.
    T.Element imageAtomicAdd<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 0, 0, 1, 0, 0, F> image, vector<int, S.dimensions + A> p, T.Element value)
    {
        return __atomicAdd(*__texelAddress<T.Element>(image, p, 0), value);
    }

    /// Changes a texel's first channel atomically, and gives what it held.
    T.Element imageAtomicAdd<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 1, 0, 1, 0, 0, F> image, vector<int, S.dimensions + A> p, int sample, T.Element value)
    {
        return __atomicAdd(*__texelAddress<T.Element>(image, p, sample), value);
    }

    /// Changes a texel's first channel atomically, and gives what it held.
    T.Element imageAtomicMin<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 0, 0, 1, 0, 0, F> image, vector<int, S.dimensions + A> p, T.Element value)
    {
        return __atomicMin(*__texelAddress<T.Element>(image, p, 0), value);
    }

    /// Changes a texel's first channel atomically, and gives what it held.
    T.Element imageAtomicMin<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 1, 0, 1, 0, 0, F> image, vector<int, S.dimensions + A> p, int sample, T.Element value)
    {
        return __atomicMin(*__texelAddress<T.Element>(image, p, sample), value);
    }

    /// Changes a texel's first channel atomically, and gives what it held.
    T.Element imageAtomicMax<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 0, 0, 1, 0, 0, F> image, vector<int, S.dimensions + A> p, T.Element value)
    {
        return __atomicMax(*__texelAddress<T.Element>(image, p, 0), value);
    }

    /// Changes a texel's first channel atomically, and gives what it held.
    T.Element imageAtomicMax<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 1, 0, 1, 0, 0, F> image, vector<int, S.dimensions + A> p, int sample, T.Element value)
    {
        return __atomicMax(*__texelAddress<T.Element>(image, p, sample), value);
    }

    /// Changes a texel's first channel atomically, and gives what it held.
    T.Element imageAtomicAnd<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 0, 0, 1, 0, 0, F> image, vector<int, S.dimensions + A> p, T.Element value)
    {
        return __atomicAnd(*__texelAddress<T.Element>(image, p, 0), value);
    }

    /// Changes a texel's first channel atomically, and gives what it held.
    T.Element imageAtomicAnd<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 1, 0, 1, 0, 0, F> image, vector<int, S.dimensions + A> p, int sample, T.Element value)
    {
        return __atomicAnd(*__texelAddress<T.Element>(image, p, sample), value);
    }

    /// Changes a texel's first channel atomically, and gives what it held.
    T.Element imageAtomicOr<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 0, 0, 1, 0, 0, F> image, vector<int, S.dimensions + A> p, T.Element value)
    {
        return __atomicOr(*__texelAddress<T.Element>(image, p, 0), value);
    }

    /// Changes a texel's first channel atomically, and gives what it held.
    T.Element imageAtomicOr<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 1, 0, 1, 0, 0, F> image, vector<int, S.dimensions + A> p, int sample, T.Element value)
    {
        return __atomicOr(*__texelAddress<T.Element>(image, p, sample), value);
    }

    /// Changes a texel's first channel atomically, and gives what it held.
    T.Element imageAtomicXor<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 0, 0, 1, 0, 0, F> image, vector<int, S.dimensions + A> p, T.Element value)
    {
        return __atomicXor(*__texelAddress<T.Element>(image, p, 0), value);
    }

    /// Changes a texel's first channel atomically, and gives what it held.
    T.Element imageAtomicXor<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 1, 0, 1, 0, 0, F> image, vector<int, S.dimensions + A> p, int sample, T.Element value)
    {
        return __atomicXor(*__texelAddress<T.Element>(image, p, sample), value);
    }

    /// Changes a texel's first channel atomically, and gives what it held.
    T.Element imageAtomicExchange<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 0, 0, 1, 0, 0, F> image, vector<int, S.dimensions + A> p, T.Element value)
    {
        return __atomicExchange(*__texelAddress<T.Element>(image, p, 0), value);
    }

    /// Changes a texel's first channel atomically, and gives what it held.
    T.Element imageAtomicExchange<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 1, 0, 1, 0, 0, F> image, vector<int, S.dimensions + A> p, int sample, T.Element value)
    {
        return __atomicExchange(*__texelAddress<T.Element>(image, p, sample), value);
    }

    /// Changes a texel's first channel atomically, and gives what it held.
    T.Element imageAtomicCompSwap<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 0, 0, 1, 0, 0, F> image, vector<int, S.dimensions + A> p, T.Element expected, T.Element value)
    {
        return __atomicCompareExchange(*__texelAddress<T.Element>(image, p, 0), expected, value);
    }

    /// Changes a texel's first channel atomically, and gives what it held.
    T.Element imageAtomicCompSwap<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 1, 0, 1, 0, 0, F> image, vector<int, S.dimensions + A> p, int sample, T.Element expected,
        T.Element value)
    {
        return __atomicCompareExchange(*__texelAddress<T.Element>(image, p, sample), expected, value);
    }

    typealias samplerBuffer = Buffer<float4>;
    typealias isamplerBuffer = Buffer<int4>;
    typealias usamplerBuffer = Buffer<uint4>;
    typealias sampler2DRectShadow = Sampler2DShadow;

    /// `texture` at the location divided by its last component.
    T textureProj<T : ITexelElement, S : __ITextureShape, int F, int N>(_Texture<T, S, 0, 0, 0, 0, 0, 1, F> s,
                                                                        vector<float, N> p, float bias)
    {
        return texture(s, __convert<vector<float, S.dimensions>>(p) / p[N - 1], bias);
    }

    /// `textureOffset` at the location divided by its last component.
    T textureProjOffset<T : ITexelElement, S : __ITextureShape, int F, int N>(
        _Texture<T, S, 0, 0, 0, 0, 0, 1, F> s, vector<float, N> p, constexpr vector<int, S.planeDimensions> offset)
    {
        return textureOffset(s, __convert<vector<float, S.dimensions>>(p) / p[N - 1], offset);
    }

    /// `textureLod` at the location divided by its last component.
    T textureProjLod<T : ITexelElement, S : __ITextureShape, int F, int N>(_Texture<T, S, 0, 0, 0, 0, 0, 1, F> s,
                                                                           vector<float, N> p, float lod)
    {
        return textureLod(s, __convert<vector<float, S.dimensions>>(p) / p[N - 1], lod);
    }

    /// `textureLodOffset` at the location divided by its last component.
    T textureProjLodOffset<T : ITexelElement, S : __ITextureShape, int F, int N>(
        _Texture<T, S, 0, 0, 0, 0, 0, 1, F> s, vector<float, N> p, float lod,
        constexpr vector<int, S.planeDimensions> offset)
    {
        return textureLodOffset(s, __convert<vector<float, S.dimensions>>(p) / p[N - 1], lod, offset);
    }

    /// `textureGrad` at the location divided by its last component.
    T textureProjGrad<T : ITexelElement, S : __ITextureShape, int F, int N>(
        _Texture<T, S, 0, 0, 0, 0, 0, 1, F> s, vector<float, N> p, vector<float, S.dimensions> dx,
        vector<float, S.dimensions> dy)
    {
        return textureGrad(s, __convert<vector<float, S.dimensions>>(p) / p[N - 1], dx, dy);
    }

    /// `textureGradOffset` at the location divided by its last component.
    T textureProjGradOffset<T : ITexelElement, S : __ITextureShape, int F, int N>(
        _Texture<T, S, 0, 0, 0, 0, 0, 1, F> s, vector<float, N> p, vector<float, S.dimensions> dx,
        vector<float, S.dimensions> dy, constexpr vector<int, S.planeDimensions> offset)
    {
        return textureGradOffset(s, __convert<vector<float, S.dimensions>>(p) / p[N - 1], dx, dy, offset);
    }

    /// One element of a buffer.
    T texelFetch<T : ITexelElement>(Buffer<T> s, int index) { return s.Load(index); }

    /// The number of samples in a texel.
    int textureSamples<T : ITexelElement, S : __ITextureShape, int A, int C, int F>(
        _Texture<T, S, A, 1, C, 0, 0, 1, F> s)
    {
        return int(s.__samples());
    }

    /// One channel of four texels, each at its own offset.
    [ForceInline]
    vector<T.Element, 4> textureGatherOffsets<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 0, 0, 0, 0, 1, F> s, vector<float, S.dimensions + A> p,
        vector<int, S.planeDimensions> offsets[4], int channel = 0)
    {
        vector<T.Element, 4> result;
        [ForceUnroll] for (int index = 0; index < 4; index++)
            result[index] = textureGatherOffset(s, p, offsets[index], channel).w;
        return result;
    }

    /// An old name of `textureLod`.
    float4 texture1DLod(sampler1D s, float p, float lod) { return s.SampleLevel(p, lod); }

    /// An old name of `textureProj`.
    float4 texture1DProj(sampler1D s, float2 p) { return textureProj(s, p); }

    /// An old name of `textureProjLod`.
    float4 texture1DProjLod(sampler1D s, float2 p, float lod) { return textureProjLod(s, p, lod); }

    /// An old name of `textureProj`.
    float4 texture1DProj(sampler1D s, float4 p) { return textureProj(s, p); }

    /// An old name of `textureProjLod`.
    float4 texture1DProjLod(sampler1D s, float4 p, float lod) { return textureProjLod(s, p, lod); }

    /// An old name of `textureLod`.
    float4 texture2DLod(sampler2D s, float2 p, float lod) { return s.SampleLevel(p, lod); }

    /// An old name of `textureProj`.
    float4 texture2DProj(sampler2D s, float3 p) { return textureProj(s, p); }

    /// An old name of `textureProjLod`.
    float4 texture2DProjLod(sampler2D s, float3 p, float lod) { return textureProjLod(s, p, lod); }

    /// An old name of `textureProj`.
    float4 texture2DProj(sampler2D s, float4 p) { return textureProj(s, p); }

    /// An old name of `textureProjLod`.
    float4 texture2DProjLod(sampler2D s, float4 p, float lod) { return textureProjLod(s, p, lod); }

    /// An old name of `textureLod`.
    float4 texture3DLod(sampler3D s, float3 p, float lod) { return s.SampleLevel(p, lod); }

    /// An old name of `textureProj`.
    float4 texture3DProj(sampler3D s, float4 p) { return textureProj(s, p); }

    /// An old name of `textureProjLod`.
    float4 texture3DProjLod(sampler3D s, float4 p, float lod) { return textureProjLod(s, p, lod); }

    /// An old name of `textureLod`.
    float4 textureCubeLod(samplerCube s, float3 p, float lod) { return s.SampleLevel(p, lod); }

    /// Compares a depth texture with `p.z`, in the old way.
    float4 shadow1D(sampler1DShadow s, float3 p) { return s.SampleCmp(p.x, p.z); }

    /// The same, in one mip level.
    float4 shadow1DLod(sampler1DShadow s, float3 p, float lod) { return s.SampleCmpLevel(p.x, p.z, lod); }

    /// Compares a depth texture with `p.z`, in the old way.
    float4 shadow1DProj(sampler1DShadow s, float4 p) { return s.SampleCmp(p.x / p.w, p.z / p.w); }

    /// The same, in one mip level.
    float4 shadow1DProjLod(sampler1DShadow s, float4 p, float lod)
    {
        return s.SampleCmpLevel(p.x / p.w, p.z / p.w, lod);
    }

    /// Compares a depth texture with `p.z`, in the old way.
    float4 shadow2D(sampler2DShadow s, float3 p) { return s.SampleCmp(p.xy, p.z); }

    /// The same, in one mip level.
    float4 shadow2DLod(sampler2DShadow s, float3 p, float lod) { return s.SampleCmpLevel(p.xy, p.z, lod); }

    /// Compares a depth texture with `p.z`, in the old way.
    float4 shadow2DProj(sampler2DShadow s, float4 p) { return s.SampleCmp(p.xy / p.w, p.z / p.w); }

    /// The same, in one mip level.
    float4 shadow2DProjLod(sampler2DShadow s, float4 p, float lod)
    {
        return s.SampleCmpLevel(p.xy / p.w, p.z / p.w, lod);
    }

    typealias Sampler2DRect<T : ITexelElement> = Sampler2D<T>;
    typealias SamplerBuffer<T : ITexelElement> = Buffer<T>;

    /// The size of a mip level of a depth texture.
    vector<int, S.planeDimensions + A> textureSize<S : __ITextureShape, int A, int F>(
        _Texture<float, S, A, 0, 0, 0, 1, 1, F> s, int lod)
    {
        return __convert<vector<int, S.planeDimensions + A>>(__textureSize(s, lod));
    }

    /// The size of a texture that has one level.
    vector<int, S.planeDimensions + A>
        textureSize<T : ITexelElement, S : __ITextureShape, int A, int M, int C, int D, int B, int F>(
            _Texture<T, S, A, M, C, 0, D, B, F> s)
    {
        return __convert<vector<int, S.planeDimensions + A>>(__textureSize(s, 0));
    }

    /// The size of an image with several samples in a texel.
    vector<int, S.planeDimensions + A> imageSize<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 1, 0, 1, 0, 0, F> image)
    {
        return __convert<vector<int, S.planeDimensions + A>>(__textureSize(image, 0));
    }

    /// Samples with a bias, a whole number of texels away.
    T textureOffset<T : ITexelElement, S : __ITextureShape, int A, int F>(
        _Texture<T, S, A, 0, 0, 0, 0, 1, F> s, vector<float, S.dimensions + A> p,
        constexpr vector<int, S.planeDimensions> offset, float bias)
    {
        return s.SampleBias(p, bias, offset);
    }
}
