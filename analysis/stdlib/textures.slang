// Textures and samplers. Every kind of texture is one generic type, and its extensions say what each kind can do.

/// A type that a texture can hold: a scalar or a vector of numbers.
interface ITexelElement
{
    /// The type of one channel.
    associatedtype Element : __BuiltinArithmeticType;
    /// The number of channels.
    static const int elementCount;
    __init(Element x);
}

extension<T : __BuiltinArithmeticType> T : ITexelElement
{
    typealias Element = T;
    static const int elementCount = 1;
}

extension<T : __BuiltinArithmeticType, let N : int> vector<T, N> : ITexelElement
{
    static const int elementCount = N;
}

/// The shape of a texture.
[sealed] interface __ITextureShape
{
    static const int flavor;
    /// The number of coordinates that address it.
    static const int dimensions;
    /// The number of dimensions of one image.
    static const int planeDimensions;
}

/// The shapes that are neither cubes nor buffers.
[sealed] interface __ITextureShape1D2D3D : __ITextureShape {}

/// A row of texels.
struct __Shape1D : __ITextureShape1D2D3D
{
    static const int flavor = 1;
    static const int dimensions = 1;
    static const int planeDimensions = 1;
}

/// A rectangle of texels.
struct __Shape2D : __ITextureShape1D2D3D
{
    static const int flavor = 2;
    static const int dimensions = 2;
    static const int planeDimensions = 2;
}

/// A box of texels.
struct __Shape3D : __ITextureShape1D2D3D
{
    static const int flavor = 3;
    static const int dimensions = 3;
    static const int planeDimensions = 3;
}

/// Six squares of texels.
struct __ShapeCube : __ITextureShape
{
    static const int flavor = 4;
    static const int dimensions = 3;
    static const int planeDimensions = 2;
}

/// A buffer of texels.
struct __ShapeBuffer : __ITextureShape
{
    static const int flavor = 5;
    static const int dimensions = 1;
    static const int planeDimensions = 1;
}

/// How a texture is filtered, and how coordinates outside it are treated.
[__builtin(Opaque)] struct SamplerState : IOpaqueDescriptor
{
    typealias Handle = DescriptorHandle<This>;
    static const DescriptorKind kind = DescriptorKind.Sampler;
    static const DescriptorAccess descriptorAccess = DescriptorAccess.Read;
}

/// A sampler that compares each texel with a reference value, as shadow maps need.
[__builtin(Opaque)] struct SamplerComparisonState : IOpaqueDescriptor
{
    typealias Handle = DescriptorHandle<This>;
    static const DescriptorKind kind = DescriptorKind.Sampler;
    static const DescriptorAccess descriptorAccess = DescriptorAccess.Read;
}

/// Any texture. `access` is 0 to read, 1 to read and write, 2 to write, 3 rasterizer-ordered and 4 feedback.
[__builtin(Opaque)] struct _Texture<T : ITexelElement, Shape : __ITextureShape, let isArray : int, let isMS : int,
    let sampleCount : int, let access : int, let isShadow : int, let isCombined : int, let format : int>
        : IOpaqueDescriptor
{
    typealias Handle = DescriptorHandle<This>;
    static const DescriptorKind kind = Shape.flavor == 5
        ? (access == 0 ? DescriptorKind.UniformTexelBuffer : DescriptorKind.StorageTexelBuffer)
        : isCombined != 0 ? DescriptorKind.CombinedTextureSampler : DescriptorKind.Texture;
    static const DescriptorAccess descriptorAccess = DescriptorAccess(access);
    typealias TextureCoord = vector<float, Shape.dimensions>;
    typealias __Location = vector<float, Shape.dimensions + isArray>;
    typealias __Texel = vector<int, Shape.dimensions + isArray>;
    typealias __Index = vector<uint, Shape.dimensions + isArray>;
    typealias __Offset = vector<int, Shape.planeDimensions>;
}

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int sampleCount, int isShadow, int isCombined,
          int format>
    _Texture<T, Shape, isArray, 0, sampleCount, 0, isShadow, isCombined, format>
{
    /// The value of one texel, unfiltered. The last coordinate is the mip level.
    T Load(vector<int, Shape.dimensions + isArray + 1> location)
    {
        return __load(__texelOf(location), location[Shape.dimensions + isArray]);
    }
    /// The value of one texel, unfiltered. The last coordinate is the mip level.
    T Load(vector<int, Shape.dimensions + isArray + 1> location, constexpr __Offset offset)
    {
        return __load(__texelOf(location) + __texelOf(offset), location[Shape.dimensions + isArray]);
    }
    /// The value of one texel, unfiltered. The last coordinate is the mip level.
    T Load(vector<int, Shape.dimensions + isArray + 1> location, constexpr __Offset offset, out uint status)
    {
        status = __residency();
        return __load(__texelOf(location) + __texelOf(offset), location[Shape.dimensions + isArray]);
    }
    /// The value of one texel of mip level zero.
    __subscript(__Index location) -> T
    {
        get { return __load(__texelOf(location), 0); }
    }
}

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int sampleCount, int access, int isShadow,
          int isCombined, int format>
    _Texture<T, Shape, isArray, 1, sampleCount, access, isShadow, isCombined, format>
{
    /// The value of one sample of one texel.
    T Load(__Texel location, int sampleIndex) { return __load(__texelOf(location), sampleIndex); }
    /// The value of one sample of one texel.
    T Load(__Texel location, int sampleIndex, constexpr __Offset offset)
    {
        return __load(__texelOf(location) + __texelOf(offset), sampleIndex);
    }
    /// The value of one sample of one texel.
    T Load(__Texel location, int sampleIndex, constexpr __Offset offset, out uint status)
    {
        status = __residency();
        return Load(location, sampleIndex, offset);
    }
    /// The value of one sample of one texel.
    T Load(vector<int, Shape.dimensions + isArray + 1> locationAndSample)
    {
        return __load(__texelOf(locationAndSample), locationAndSample[Shape.dimensions + isArray]);
    }
    /// Where a sample lies within its pixel.
    float2 GetSamplePosition(int s);
}

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int sampleCount, int isShadow, int isCombined,
          int format>
    _Texture<T, Shape, isArray, 1, sampleCount, 0, isShadow, isCombined, format>
{
    /// The first sample of one texel.
    __subscript(__Index location) -> T { get { return __load(__texelOf(location), 0); } }
    /// One sample of one texel.
    __subscript(__Index location, int sampleIndex) -> T { get { return __load(__texelOf(location), sampleIndex); } }
}

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int sampleCount, int isShadow, int isCombined,
          int format>
    _Texture<T, Shape, isArray, 0, sampleCount, 1, isShadow, isCombined, format>
{
    /// The value of one texel, unfiltered.
    T Load(__Texel location) { return __load(__texelOf(location), 0); }
    /// The value of one texel, unfiltered.
    T Load(__Texel location, __Texel offset) { return __load(__texelOf(location) + __texelOf(offset), 0); }
    /// The value of one texel, unfiltered.
    T Load(__Texel location, __Texel offset, out uint status)
    {
        status = __residency();
        return __load(__texelOf(location) + __texelOf(offset), 0);
    }
    /// Writes one texel.
    void Store(__Index location, T newValue) { __store(__texelOf(location), newValue); }
    /// One texel, to read or write.
    __subscript(__Index location) -> T
    {
        get { return __load(__texelOf(location), 0); }
        [nonmutating] set { __store(__texelOf(location), newValue); }
        [nonmutating] ref { return *__address(__texelOf(location), 0); }
    }
}

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int sampleCount, int isShadow, int isCombined,
          int format>
    _Texture<T, Shape, isArray, 1, sampleCount, 1, isShadow, isCombined, format>
{
    /// One sample of one texel, to read or write.
    __subscript(__Index location, int sampleIndex) -> T
    {
        get { return __load(__texelOf(location), sampleIndex); }
        [nonmutating] set { __store(__texelOf(location), newValue, sampleIndex); }
        [nonmutating] ref { return *__address(__texelOf(location), sampleIndex); }
    }
}

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int sampleCount, int isShadow, int isCombined,
          int format>
    _Texture<T, Shape, isArray, 0, sampleCount, 3, isShadow, isCombined, format>
{
    /// The value of one texel, unfiltered.
    T Load(__Texel location) { return __load(__texelOf(location), 0); }
    /// The value of one texel, unfiltered.
    T Load(__Texel location, __Texel offset) { return __load(__texelOf(location) + __texelOf(offset), 0); }
    /// The value of one texel, unfiltered.
    T Load(__Texel location, __Texel offset, out uint status)
    {
        status = __residency();
        return __load(__texelOf(location) + __texelOf(offset), 0);
    }
    /// Writes one texel.
    void Store(__Index location, T newValue) { __store(__texelOf(location), newValue); }
    /// One texel, to read or write.
    __subscript(__Index location) -> T
    {
        get { return __load(__texelOf(location), 0); }
        [nonmutating] set { __store(__texelOf(location), newValue); }
        [nonmutating] ref { return *__address(__texelOf(location), 0); }
    }
}

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int sampleCount, int isShadow, int isCombined,
          int format>
    _Texture<T, Shape, isArray, 1, sampleCount, 3, isShadow, isCombined, format>
{
    /// One sample of one texel, to read or write.
    __subscript(__Index location, int sampleIndex) -> T
    {
        get { return __load(__texelOf(location), sampleIndex); }
        [nonmutating] set { __store(__texelOf(location), newValue, sampleIndex); }
        [nonmutating] ref { return *__address(__texelOf(location), sampleIndex); }
    }
}

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int sampleCount, int isShadow, int isCombined,
          int format>
    _Texture<T, Shape, isArray, 0, sampleCount, 2, isShadow, isCombined, format>
{
    /// Writes one texel.
    void Store(__Index location, T newValue) { __store(__texelOf(location), newValue); }
    /// One texel, to write.
    __subscript(__Index location) -> T
    {
        [nonmutating] set { __store(__texelOf(location), newValue); }
    }
}

extension<T : ITexelElement, int sampleCount, int access, int isShadow, int isCombined, int format>
    _Texture<T, __ShapeBuffer, 0, 0, sampleCount, access, isShadow, isCombined, format>
{
    /// The value of one element.
    T Load(int location) { return __load(int4(location, 0, 0, 0), 0); }
    /// The value of one element.
    T Load(int location, out uint status) { status = __residency(); return __load(int4(location, 0, 0, 0), 0); }
}

extension<Shape : __ITextureShape, int isArray, int isMS, int sampleCount, int isShadow, int isCombined, int format>
    _Texture<float, Shape, isArray, isMS, sampleCount, 1, isShadow, isCombined, format>
{
    /// Atomically adds to a texel, and gives what it held.
    void InterlockedAddF32(__Index coord, float value, out float originalValue)
    {
        originalValue = __atomicAdd(*__address(__texelOf(coord), 0), value);
    }
    /// Atomically adds to a texel, and gives what it held.
    float InterlockedAddF32(__Index coord, float value) { return __atomicAdd(*__address(__texelOf(coord), 0), value); }
}
