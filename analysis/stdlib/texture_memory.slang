// Textures in plain memory, as the CPU and CUDA devices hold them: a header, then each mip level's layers, rows and
// texels. A texel is addressed by x, y, z and layer; a cube's faces are layers.

/// A sampler has one too. The host writes it as `data::TextureHeader`.
struct __TextureHeader
{
    uint3 size;
    /// Whole cubes, not faces.
    uint layers;
    /// Or the samples of a multisampled texture, which lie as levels of one size would.
    uint levels;
    uint isPoint;
    uint2 forOtherDevices;
    /// A reference passes when it is less than a texel (1), equal (2) or greater (4).
    uint comparison;
    /// Every level has the same texel everywhere.
    uint isOneColor;
    __Addressing addressing;
    uint unused;
    // The format, when it holds less than the texel's type. Otherwise it has no bits.
    __ChannelKind kind;
    uint channels;
    uint bits;
    uint padding;
}

enum __Addressing : uint { Wrap, Mirror, Clamp, Border }

enum __ChannelKind : uint { Real, Unsigned, Signed, Unorm, Snorm }

/// The nearest number that a channel of that format can hold.
E __heldAs<E : __BuiltinArithmeticType>(E value, __ChannelKind kind, uint bits)
{
    let most = ~0ull >> (64 - bits);
    if (kind == __ChannelKind.Unsigned)
        return __convert<E>(min(__convert<uint64_t>(value), most));
    if (kind == __ChannelKind.Signed)
        return __convert<E>(clamp(__convert<int64_t>(value), ~int64_t(most / 2), int64_t(most / 2)));

    let real = __convert<float>(value);
    if (kind == __ChannelKind.Real)
        return __convert<E>(bits == 16 ? float(half(real)) : real);
    let unit = float(kind == __ChannelKind.Unorm ? most : most / 2);
    let least = kind == __ChannelKind.Unorm ? 0.0 : -1.0;
    return __convert<E>(isnan(real) ? 0.0 : round(clamp(real, least, 1.0) * unit) / unit);
}

float __compared(float reference, float texel, uint comparison)
{
    let outcome = reference < texel ? 1u : reference == texel ? 2u : 4u;
    return (comparison & outcome) != 0 ? 1.0 : 0.0;
}

[__intrinsic(Watch)] void __missTexel(int4 texel, uint4 size, uint level, uint levels);

[__intrinsic(BitCast)] RWByteAddressBuffer __bytesOf<R>(R resource);

/// A direction as a place on a cube's face, from 0 to 1, and that face's number.
float3 __cubeFace(float3 d)
{
    float3 extent = max(abs(d), 1e-30);
    if (extent.x >= extent.y && extent.x >= extent.z)
        return float3(0.5 + 0.5 * float2(d.x > 0 ? -d.z : d.z, -d.y) / extent.x, d.x > 0 ? 0 : 1);
    if (extent.y >= extent.z)
        return float3(0.5 + 0.5 * float2(d.x, d.y > 0 ? d.z : -d.z) / extent.y, d.y > 0 ? 2 : 3);
    return float3(0.5 + 0.5 * float2(d.z > 0 ? d.x : -d.x, -d.y) / extent.z, d.z > 0 ? 4 : 5);
}

/// The reverse, for a place that may lie past the face's edges.
float3 __cubeDirection(float2 place, int face)
{
    let p = 2 * place - 1;
    let sign = face % 2 == 0 ? 1.0 : -1.0;
    if (face < 2)
        return float3(sign, -p.y, -sign * p.x);
    return face < 4 ? float3(p.x, sign, sign * p.y) : float3(sign * p.x, -p.y, sign);
}

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int isMS, int sampleCount, int access, int isShadow,
          int isCombined, int format>
    _Texture<T, Shape, isArray, isMS, sampleCount, access, isShadow, isCombined, format>
{
    static const bool __isCube = Shape.flavor == __ShapeCube.flavor;
    static const bool __isBuffer = Shape.flavor == __ShapeBuffer.flavor;

    __TextureHeader __header()
    {
        if (!__isBuffer)
            return __bytesOf(this).Load<__TextureHeader>(0);
        var header = __zero<__TextureHeader>();
        header.size = uint3(__bufferCount(this), 1, 1);
        header.layers = 1;
        header.levels = 1;
        return header;
    }

    __TextureHeader __headerOf<S>(S sampler)
    {
        return isCombined != 0 ? __header() : __bytesOf(sampler).Load<__TextureHeader>(0);
    }

    uint4 __size(uint level)
    {
        return uint4(max(__header().size >> (isMS != 0 ? 0 : level), 1u), __header().layers * (__isCube ? 6 : 1));
    }

    /// From a location or an offset.
    int4 __texelOf<I : __BuiltinIntegerType, int N>(vector<I, N> location)
    {
        int4 texel = 0;
        [ForceUnroll] for (int axis = 0; axis < min(N, Shape.dimensions); axis++)
            texel[axis] = __convert<int>(location[axis]);
        if (isArray != 0 && N > Shape.dimensions)
            texel.w = __convert<int>(location[min(N - 1, Shape.dimensions)]);
        return texel;
    }

    bool __has(int4 texel, uint level) { return level < __header().levels && all(uint4(texel) < __size(level)); }

    /// Tells the sanitizer of a texel that does not exist. It is no code otherwise.
    void __expect(int4 texel, uint level)
    {
        if (!__has(texel, level))
            __missTexel(texel, __size(level), level, __header().levels);
    }

    /// One that does not exist is far out of bounds.
    uint __offsetOf(int4 texel, uint level)
    {
        uint index = 0;
        for (uint earlier = 0; earlier < min(level, __header().levels); earlier++)
        {
            uint4 skipped = __size(earlier);
            index += skipped.x * skipped.y * skipped.z * skipped.w;
        }
        uint4 size = __size(level);
        index += ((uint(texel.w) * size.z + uint(texel.z)) * size.y + uint(texel.y)) * size.x + uint(texel.x);
        return select(__has(texel, level), uint(__isBuffer ? 0 : sizeof(__TextureHeader)) + index * uint(sizeof(T)),
                      0x80000000u);
    }

    Ptr<T> __texelAt(int4 texel, uint level)
    {
        return __bufferElement<T, RWByteAddressBuffer, uint>(__bytesOf(this), __offsetOf(texel, level));
    }

    /// The host has done this to all that a kernel cannot write.
    bool __narrows() { return access != 0 && !__isBuffer && __header().bits != 0; }

    /// What the format makes of a texel. The channels that it lacks are 0, but for an alpha of 1.
    T __narrowed(T value)
    {
        if (!__narrows())
            return value;
        let header = __header();
        var channels = __convert<vector<T.Element, T.elementCount>>(value);
        [ForceUnroll] for (int i = 0; i < T.elementCount; i++)
            channels[i] = i < header.channels ? __heldAs(channels[i], header.kind, header.bits)
                : __convert<T.Element>(int(i == 3));
        return __convert<T>(channels);
    }

    T __read(int4 texel, uint level)
    {
        return __has(texel, level) ? __narrowed(*__texelAt(texel, level)) : __zero<T>();
    }

    /// For a write of some channels, which is narrowed when the texel is next used.
    Ptr<T> __writableTexelAt(int4 texel, uint level)
    {
        __expect(texel, level);
        let address = __texelAt(texel, level);
        if (__narrows())
            *address = __narrowed(*address);
        return address;
    }

    /// The level that a call with those options reads.
    float __levelFor(uint options, float level, TextureCoord gradX, TextureCoord gradY)
    {
        if ((options & __hasGradients) != 0)
        {
            TextureCoord size = __convert<TextureCoord>(__size(0)) * (__isCube ? 0.5 : 1.0);
            return log2(max(length(gradX * size), length(gradY * size)));
        }
        if ((options & __hasLevel) == 0)
            __require(__header().levels == 1 || __header().isOneColor != 0,
                "this device has no neighbouring fragments to choose a mip level from: call SampleLevel or SampleGrad, or bind a texture with one level");
        return level;
    }

    vector<float, T.elementCount> __filter(__TextureHeader sampler, float3 place, int layer, uint level, int4 offset,
                                           Optional<float> reference)
    {
        bool isPoint = sampler.isPoint != 0;
        int3 size = int3(__size(level).xyz);
        float3 position = place * float3(size) - (isPoint ? 0.0 : 0.5);
        float3 fraction = isPoint ? float3(0) : position - floor(position);
        bool hasEdges = __isCube || sampler.addressing == __Addressing.Border;
        bool3 isFlat = size == 1 & !(hasEdges & int3(0, 1, 2) < Shape.planeDimensions);
        vector<float, T.elementCount> sum = 0;
        for (int corner = 0; corner < 1 << Shape.planeDimensions; corner++)
        {
            int3 step = int3(corner, corner >> 1, corner >> 2) & 1;
            float3 weights = select(step != 0 | isFlat, select(isFlat, float3(1 - step), fraction), 1 - fraction);
            int3 wanted = int3(floor(position)) + step + offset.xyz;
            int4 texel = __wrap(__isCube && isPoint ? min(wanted, size - 1) : wanted, layer, size, sampler.addressing);
            var value = __convert<vector<float, T.elementCount>>(__read(texel, level));
            if (reference.hasValue)
                value = __compared(reference.value, value[0], sampler.comparison);
            sum += weights.x * weights.y * weights.z * value;
        }
        return sum;
    }

    /// From 0 to 1 across one layer.
    float3 __placeOf(__Location location, out int layer)
    {
        float3 place = 0;
        [ForceUnroll] for (int axis = 0; axis < Shape.dimensions; axis++)
            place[axis] = location[axis];
        layer = isArray == 0 ? 0
            : clamp(int(round(location[Shape.dimensions + isArray - 1])), 0, int(__header().layers) - 1);
        if (!__isCube)
            return place;
        place = __cubeFace(place);
        layer = 6 * layer + int(place.z);
        return float3(place.xy, 0);
    }

    /// With its layer. Past the edge of a cube's face lies the next face.
    int4 __wrap(int3 texel, int layer, int3 size, __Addressing addressing)
    {
        if (!__isCube && addressing == __Addressing.Wrap)
            return int4((texel % size + size) % size, layer);
        if (!__isCube && addressing == __Addressing.Mirror)
        {
            int3 inPair = (texel % (2 * size) + 2 * size) % (2 * size);
            return int4(min(inPair, 2 * size - 1 - inPair), layer);
        }
        if (!__isCube)
        {
            bool3 isCut = addressing == __Addressing.Clamp | int3(0, 1, 2) >= Shape.dimensions;
            return int4(select(isCut, clamp(texel, 0, size - 1), texel), layer);
        }
        let place = __cubeFace(__cubeDirection((float2(texel.xy) + 0.5) / float2(size.xy), layer % 6));
        return int4(min(int2(place.xy * float2(size.xy)), size.xy - 1), 0, layer - layer % 6 + int(place.z));
    }

    /// One channel of the four texels that filtering would blend, anticlockwise from the lower left.
    vector<T.Element, 4> __gather(__TextureHeader sampler, __Location location, int channel, int4 offset)
    {
        int layer;
        int3 size = int3(__size(0).xyz);
        int3 first = int3(floor(__placeOf(location, layer) * float3(size) - 0.5)) + offset.xyz;
        vector<T.Element, 4> result = __zero<vector<T.Element, 4>>();
        for (int corner = 0; corner < 4 && channel < T.elementCount; corner++)
        {
            int4 texel = __wrap(first + int3(int(corner == 1 || corner == 2), int(corner < 2), 0), layer, size,
                                sampler.addressing);
            result[corner] = __convert<vector<T.Element, T.elementCount>>(__read(texel, 0))[channel];
        }
        return result;
    }

    vector<T.Element, 4> __gatherComparedWith(__TextureHeader sampler, __Location location, float reference,
                                              int channel, int4 offset)
    {
        var texels = __convert<float4>(__gather(sampler, location, channel, offset));
        [ForceUnroll] for (int corner = 0; corner < 4; corner++)
            texels[corner] = __compared(reference, texels[corner], sampler.comparison);
        return __convert<vector<T.Element, 4>>(texels);
    }

    /// With a reference, a texel counts as 1 when it passes the sampler's comparison, and else as 0.
    vector<float, T.elementCount> __sample(__TextureHeader sampler, __Location location, float level, int4 offset,
                                           Optional<float> reference)
    {
        int layer;
        float3 place = __placeOf(location, layer);
        level = clamp(sampler.isPoint != 0 ? round(level) : level, 0.0, float(__header().levels - 1));
        var result = __filter(sampler, place, layer, uint(level), offset, reference);
        if (level != floor(level))
            result += (level - floor(level)) *
                (__filter(sampler, place, layer, uint(level) + 1, offset, reference) - result);
        return result;
    }
}
