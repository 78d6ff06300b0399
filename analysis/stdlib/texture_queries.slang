// Texture footprints, and the views that `mips` and `sample` give.

/// The texels that sampling would read.
struct TextureFootprint<let ND : int>
{
    // In the order of SPIR-V's result.
    bool __isSingleLevel;
    vector<uint, ND> __anchor;
    vector<uint, ND> __offset;
    uint2 __mask;
    uint __lod;
    uint __granularity;

    typealias Anchor = vector<uint, ND>;
    typealias Offset = vector<uint, ND>;
    typealias Mask = uint2;
    typealias LOD = uint;
    typealias Granularity = uint;
    /// Where the groups of texels start.
    property anchor : Anchor { get { return __anchor; } }
    /// How far the mask is shifted from the anchor.
    property offset : Offset { get { return __offset; } }
    /// One bit for each group of texels that is read.
    property mask : Mask { get { return __mask; } }
    /// The mip level.
    property lod : LOD { get { return __lod; } }
    /// The size of a group of texels.
    property granularity : Granularity { get { return __granularity; } }
    /// Whether only one mip level is read.
    property isSingleLevel : bool { get { return __isSingleLevel; } }
}

/// The texels that sampling a 2D texture would read.
typealias TextureFootprint2D = TextureFootprint<2>;

/// The texels that sampling a 3D texture would read.
typealias TextureFootprint3D = TextureFootprint<3>;

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int sampleCount, int isShadow, int isCombined,
          int format>
    _Texture<T, Shape, isArray, 0, sampleCount, 0, isShadow, isCombined, format>
{
    typealias Coords = TextureCoord;
    typealias Footprint = TextureFootprint<Shape.dimensions>;
    typealias FootprintGranularity = uint;
    /// What sampling would read from the coarser mip level.
    Footprint queryFootprintCoarse(uint granularity, SamplerState s, Coords coords)
    {
        return spirv_asm { %both = __sampledImage $this $s; result:$$Footprint = OpImageSampleFootprintNV %both $coords $granularity $(true) };
    }
    /// What sampling would read from the coarser mip level.
    Footprint queryFootprintCoarseBias(uint granularity, SamplerState s, Coords coords, float bias)
    {
        return spirv_asm { %both = __sampledImage $this $s; result:$$Footprint = OpImageSampleFootprintNV %both $coords $granularity $(true) Bias $bias };
    }
    /// What sampling would read from the coarser mip level.
    Footprint queryFootprintCoarseClamp(uint granularity, SamplerState s, Coords coords, float clamp)
    {
        return spirv_asm { %both = __sampledImage $this $s; result:$$Footprint = OpImageSampleFootprintNV %both $coords $granularity $(true) MinLod $clamp };
    }
    /// What sampling would read from the coarser mip level.
    Footprint queryFootprintCoarseBiasClamp(uint granularity, SamplerState s, Coords coords, float bias, float clamp)
    {
        return spirv_asm { %both = __sampledImage $this $s; result:$$Footprint = OpImageSampleFootprintNV %both $coords $granularity $(true) Bias|MinLod $bias $clamp };
    }
    /// What sampling would read from the coarser mip level.
    Footprint queryFootprintCoarseLevel(uint granularity, SamplerState s, Coords coords, float lod)
    {
        return spirv_asm { %both = __sampledImage $this $s; result:$$Footprint = OpImageSampleFootprintNV %both $coords $granularity $(true) Lod $lod };
    }
    /// What sampling would read from the coarser mip level.
    Footprint queryFootprintCoarseGrad(uint granularity, SamplerState s, Coords coords, Coords dx, Coords dy)
    {
        return spirv_asm { %both = __sampledImage $this $s; result:$$Footprint = OpImageSampleFootprintNV %both $coords $granularity $(true) Grad $dx $dy };
    }
    /// What sampling would read from the coarser mip level.
    Footprint queryFootprintCoarseGradClamp(uint granularity, SamplerState s, Coords coords, Coords dx, Coords dy,
                                            float clamp)
    {
        return spirv_asm { %both = __sampledImage $this $s; result:$$Footprint = OpImageSampleFootprintNV %both $coords $granularity $(true) Grad|MinLod $dx $dy $clamp };
    }
    /// What sampling would read from the finer mip level.
    Footprint queryFootprintFine(uint granularity, SamplerState s, Coords coords)
    {
        return spirv_asm { %both = __sampledImage $this $s; result:$$Footprint = OpImageSampleFootprintNV %both $coords $granularity $(false) };
    }
    /// What sampling would read from the finer mip level.
    Footprint queryFootprintFineBias(uint granularity, SamplerState s, Coords coords, float bias)
    {
        return spirv_asm { %both = __sampledImage $this $s; result:$$Footprint = OpImageSampleFootprintNV %both $coords $granularity $(false) Bias $bias };
    }
    /// What sampling would read from the finer mip level.
    Footprint queryFootprintFineClamp(uint granularity, SamplerState s, Coords coords, float clamp)
    {
        return spirv_asm { %both = __sampledImage $this $s; result:$$Footprint = OpImageSampleFootprintNV %both $coords $granularity $(false) MinLod $clamp };
    }
    /// What sampling would read from the finer mip level.
    Footprint queryFootprintFineBiasClamp(uint granularity, SamplerState s, Coords coords, float bias, float clamp)
    {
        return spirv_asm { %both = __sampledImage $this $s; result:$$Footprint = OpImageSampleFootprintNV %both $coords $granularity $(false) Bias|MinLod $bias $clamp };
    }
    /// What sampling would read from the finer mip level.
    Footprint queryFootprintFineLevel(uint granularity, SamplerState s, Coords coords, float lod)
    {
        return spirv_asm { %both = __sampledImage $this $s; result:$$Footprint = OpImageSampleFootprintNV %both $coords $granularity $(false) Lod $lod };
    }
    /// What sampling would read from the finer mip level.
    Footprint queryFootprintFineGrad(uint granularity, SamplerState s, Coords coords, Coords dx, Coords dy)
    {
        return spirv_asm { %both = __sampledImage $this $s; result:$$Footprint = OpImageSampleFootprintNV %both $coords $granularity $(false) Grad $dx $dy };
    }
    /// What sampling would read from the finer mip level.
    Footprint queryFootprintFineGradClamp(uint granularity, SamplerState s, Coords coords, Coords dx, Coords dy,
                                          float clamp)
    {
        return spirv_asm { %both = __sampledImage $this $s; result:$$Footprint = OpImageSampleFootprintNV %both $coords $granularity $(false) Grad|MinLod $dx $dy $clamp };
    }
    /// The texels by mip level: `mips[level][location]`.
    property mips : __TextureLayers<T, Shape, isArray, 0, sampleCount, isShadow, isCombined, format>
    {
        get { return { this }; }
    }
}

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int sampleCount, int isShadow, int isCombined,
          int format>
    _Texture<T, Shape, isArray, 1, sampleCount, 0, isShadow, isCombined, format>
{
    /// The texels by sample: `sample[index][location]`.
    property sample : __TextureLayers<T, Shape, isArray, 1, sampleCount, isShadow, isCombined, format>
    {
        get { return { this }; }
    }
}

/// One mip level, or one sample, of a texture.
struct __TextureLayer<T : ITexelElement, Shape : __ITextureShape, int isArray, int isMS, int sampleCount, int isShadow,
                      int isCombined, int format>
{
    _Texture<T, Shape, isArray, isMS, sampleCount, 0, isShadow, isCombined, format> __texture;
    int __index;

    __subscript(vector<int, Shape.dimensions + isArray> location) -> T
    {
        get { return __texture.__load(__texture.__texelOf(location), __index); }
    }
}

/// The mip levels, or the samples, of a texture.
struct __TextureLayers<T : ITexelElement, Shape : __ITextureShape, int isArray, int isMS, int sampleCount, int isShadow,
                       int isCombined, int format>
{
    _Texture<T, Shape, isArray, isMS, sampleCount, 0, isShadow, isCombined, format> __texture;

    __subscript(int index) -> __TextureLayer<T, Shape, isArray, isMS, sampleCount, isShadow, isCombined, format>
    {
        get { return { __texture, index }; }
    }
}
