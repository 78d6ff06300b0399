// Textures in plain memory, as the CPU and CUDA devices hold them: a header, then each mip level's layers, rows and
// texels. A texel is addressed by x, y, z and layer; a cube's faces are layers. Sampling wraps around.

struct __TextureHeader
{
    uint3 size;
    /// Whole cubes, not faces.
    uint layers;
    /// Or the samples of a multisampled texture, which lie as levels of one size would.
    uint levels;
    bool isPoint;
    uint2 unused;
}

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

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int isMS, int sampleCount, int access, int isShadow, int isCombined, int format>
    _Texture<T, Shape, isArray, isMS, sampleCount, access, isShadow, isCombined, format>
{
    static const bool __isCube = Shape.flavor == __ShapeCube.flavor;
    static const bool __isBuffer = Shape.flavor == __ShapeBuffer.flavor;

    __TextureHeader __header()
    {
        if (__isBuffer)
            return { uint3(__bufferCount(this), 1, 1), 1, 1, true, uint2(0) };
        return __bytesOf(this).Load<__TextureHeader>(0);
    }

    uint4 __size(uint level) { return uint4(max(__header().size >> (isMS != 0 ? 0 : level), 1u), __header().layers * (__isCube ? 6 : 1)); }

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
        return select(__has(texel, level), uint(__isBuffer ? 0 : sizeof(__TextureHeader)) + index * uint(sizeof(T)), 0x80000000u);
    }

    T __read(int4 texel, uint level) { return __has(texel, level) ? *__address(texel, level) : __zero<T>(); }

    float __levelFor(TextureCoord gradX, TextureCoord gradY)
    {
        TextureCoord size = __convert<TextureCoord>(__size(0)) * (__isCube ? 0.5 : 1.0);
        return log2(max(length(gradX * size), length(gradY * size)));
    }

    vector<float, T.elementCount> __filter(bool isPoint, float3 place, int layer, uint level, int4 offset, Optional<float> reference)
    {
        int3 size = int3(__size(level).xyz);
        float3 position = place * float3(size) - (isPoint ? 0.0 : 0.5);
        float3 fraction = isPoint ? float3(0) : position - floor(position);
        vector<float, T.elementCount> sum = 0;
        for (int corner = 0; corner < 1 << Shape.planeDimensions; corner++)
        {
            int3 step = int3(corner, corner >> 1, corner >> 2) & 1;
            float3 weights = select(step != 0 | size == 1, select(size == 1, float3(1 - step), fraction), 1 - fraction);
            int3 texel = __wrap(int3(floor(position)) + step + offset.xyz, size);
            var value = __convert<vector<float, T.elementCount>>(__read(int4(texel, layer), level));
            if (reference.hasValue)
                value = reference.value < value[0] ? 1.0 : 0.0;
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
        layer = isArray == 0 ? 0 : clamp(int(round(location[Shape.dimensions + isArray - 1])), 0, int(__header().layers) - 1);
        if (!__isCube)
            return place;
        place = __cubeFace(place);
        layer = 6 * layer + int(place.z);
        return float3(place.xy, 0);
    }

    int3 __wrap(int3 texel, int3 size) { return __isCube ? clamp(texel, int3(0), size - 1) : (texel % size + size) % size; }

    /// One channel of the four texels that filtering would blend, anticlockwise from the lower left.
    vector<T.Element, 4> __gather(__Location location, int channel, int4 offset)
    {
        int layer;
        int3 size = int3(__size(0).xyz);
        int3 first = int3(floor(__placeOf(location, layer) * float3(size) - 0.5)) + offset.xyz;
        vector<T.Element, 4> result = __zero<vector<T.Element, 4>>();
        for (int corner = 0; corner < 4 && channel < T.elementCount; corner++)
        {
            int3 texel = __wrap(first + int3(int(corner == 1 || corner == 2), int(corner < 2), 0), size);
            result[corner] = __convert<vector<T.Element, T.elementCount>>(__read(int4(texel, layer), 0))[channel];
        }
        return result;
    }

    /// A kernel has no neighbouring fragments to take a level from, so `Sample` reads level 0.
    /// With a reference, a texel counts as 1 when it is greater than that, and else as 0.
    vector<float, T.elementCount> __sample(bool isPoint, __Location location, float level, int4 offset, Optional<float> reference)
    {
        int layer;
        float3 place = __placeOf(location, layer);
        level = clamp(isPoint ? round(level) : level, 0.0, float(__header().levels - 1));
        var result = __filter(isPoint, place, layer, uint(level), offset, reference);
        if (level != floor(level))
            result += (level - floor(level)) * (__filter(isPoint, place, layer, uint(level) + 1, offset, reference) - result);
        return result;
    }
}
