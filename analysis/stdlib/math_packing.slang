// Several small numbers in one word.

/// The `half` in the low 16 bits, as a `float`.
float f16tof32(uint value)
{
    __target_switch
    {
    // Without the 16-bit types, which a device may lack.
    case spirv:
        return spirv_asm { %both:$$float2 = OpExtInst glsl450 UnpackHalf2x16 $value; result:$$float = OpCompositeExtract %both 0 };
    default:
        return float(asfloat16(uint16_t(value)));
    }
}

/// The `half`, as a `float`.
float f16tof32(half value) { return float(value); }

/// The nearest `half`, in the low 16 bits.
uint f32tof16(float value)
{
    __target_switch
    {
    case spirv:
        float2 both = float2(value, 0);
        return spirv_asm { result:$$uint = OpExtInst glsl450 PackHalf2x16 $both };
    default:
        return uint(asuint16(half(value)));
    }
}

/// The nearest `half`.
half f32tof16_(float value) { return half(value); }

/// The `half` in the low 16 bits, as a `float`.
vector<float, N> f16tof32<let N : int>(vector<uint, N> value)
{
    vector<float, N> result;
    [ForceUnroll] for (int i = 0; i < N; i++)
        result[i] = f16tof32(value[i]);
    return result;
}

/// The `half`, as a `float`.
vector<float, N> f16tof32<let N : int>(vector<half, N> value) { return vector<float, N>(value); }

/// The nearest `half`, in the low 16 bits.
vector<uint, N> f32tof16<let N : int>(vector<float, N> value)
{
    vector<uint, N> result;
    [ForceUnroll] for (int i = 0; i < N; i++)
        result[i] = f32tof16(value[i]);
    return result;
}

/// The nearest `half`.
vector<half, N> f32tof16_<let N : int>(vector<float, N> value) { return vector<half, N>(value); }

/// Four unsigned bytes in one word.
typealias uint8_t4_packed = uint;

/// Four signed bytes in one word.
typealias int8_t4_packed = uint;

/// The four bytes, lowest first.
uint4 unpackUint4x8ToUint32(uint packedValue) { return (uint4(packedValue) >> uint4(0, 8, 16, 24)) & 0xFFu; }

/// The four bytes, lowest first.
uint4 unpack_u8u32(uint packedValue) { return (uint4(packedValue) >> uint4(0, 8, 16, 24)) & 0xFFu; }

/// The four signed bytes, lowest first.
int4 unpackInt4x8ToInt32(uint packedValue) { return (int4(int(packedValue)) << int4(24, 16, 8, 0)) >> 24; }

/// The four signed bytes, lowest first.
int4 unpack_s8s32(uint packedValue) { return (int4(int(packedValue)) << int4(24, 16, 8, 0)) >> 24; }

/// The four bytes, lowest first.
vector<uint16_t, 4> unpackUint4x8ToUint16(uint packedValue)
{
    return vector<uint16_t, 4>(unpackUint4x8ToUint32(packedValue));
}

/// The four bytes, lowest first.
vector<uint16_t, 4> unpack_u8u16(uint packedValue) { return vector<uint16_t, 4>(unpackUint4x8ToUint32(packedValue)); }

/// The four signed bytes, lowest first.
vector<int16_t, 4> unpackInt4x8ToInt16(uint packedValue)
{
    return vector<int16_t, 4>(unpackInt4x8ToInt32(packedValue));
}

/// The four signed bytes, lowest first.
vector<int16_t, 4> unpack_s8s16(uint packedValue) { return vector<int16_t, 4>(unpackInt4x8ToInt32(packedValue)); }

/// The low byte of each element, in one word; the first is lowest.
uint packUint4x8(uint4 unpackedValue)
{
    let bytes = (unpackedValue & 0xFFu) << uint4(0, 8, 16, 24);
    return bytes.x | bytes.y | bytes.z | bytes.w;
}

/// The low byte of each element, in one word; the first is lowest.
uint pack_u8(uint4 unpackedValue) { return packUint4x8(unpackedValue); }

/// The low byte of each element, in one word; the first is lowest.
uint packUint4x8(vector<uint16_t, 4> unpackedValue) { return packUint4x8(uint4(unpackedValue)); }

/// The low byte of each element, in one word; the first is lowest.
uint pack_u8(vector<uint16_t, 4> unpackedValue) { return packUint4x8(uint4(unpackedValue)); }

/// The low byte of each element, in one word; the first is lowest.
uint packInt4x8(int4 unpackedValue) { return packUint4x8(uint4(unpackedValue)); }

/// The low byte of each element, in one word; the first is lowest.
uint pack_s8(int4 unpackedValue) { return packUint4x8(uint4(unpackedValue)); }

/// Each element, limited to the range from 0 to 255, as a byte of one word.
uint packUint4x8Clamp(int4 unpackedValue) { return packInt4x8(clamp(unpackedValue, int4(0), int4(255))); }

/// Each element, limited to the range from 0 to 255, as a byte of one word.
uint pack_clamp_u8(int4 unpackedValue) { return packInt4x8(clamp(unpackedValue, int4(0), int4(255))); }

/// Each element, limited to the range from -128 to 127, as a byte of one word.
uint packInt4x8Clamp(int4 unpackedValue) { return packInt4x8(clamp(unpackedValue, int4(-128), int4(127))); }

/// Each element, limited to the range from -128 to 127, as a byte of one word.
uint pack_clamp_s8(int4 unpackedValue) { return packInt4x8(clamp(unpackedValue, int4(-128), int4(127))); }

/// The low byte of each element, in one word; the first is lowest.
uint packInt4x8(vector<int16_t, 4> unpackedValue) { return packUint4x8(uint4(unpackedValue)); }

/// The low byte of each element, in one word; the first is lowest.
uint pack_s8(vector<int16_t, 4> unpackedValue) { return packUint4x8(uint4(unpackedValue)); }

/// Each element, limited to the range from 0 to 255, as a byte of one word.
uint packUint4x8Clamp(vector<int16_t, 4> unpackedValue)
{
    return packInt4x8(clamp(int4(unpackedValue), int4(0), int4(255)));
}

/// Each element, limited to the range from 0 to 255, as a byte of one word.
uint pack_clamp_u8(vector<int16_t, 4> unpackedValue)
{
    return packInt4x8(clamp(int4(unpackedValue), int4(0), int4(255)));
}

/// Each element, limited to the range from -128 to 127, as a byte of one word.
uint packInt4x8Clamp(vector<int16_t, 4> unpackedValue)
{
    return packInt4x8(clamp(int4(unpackedValue), int4(-128), int4(127)));
}

/// Each element, limited to the range from -128 to 127, as a byte of one word.
uint pack_clamp_s8(vector<int16_t, 4> unpackedValue)
{
    return packInt4x8(clamp(int4(unpackedValue), int4(-128), int4(127)));
}

/// The low 16 bits of each element, in one word; the first is lowest.
uint __pack2x16(int2 value) { return (uint(value.x) & 0xFFFFu) | uint(value.y) << 16; }

/// Reads a word as four bytes, each from 0 to 1.
float4 unpackUnorm4x8ToFloat(uint packedValue) { return float4(unpackUint4x8ToUint32(packedValue)) / 255.0; }

/// Reads a word as four bytes, each from 0 to 1.
half4 unpackUnorm4x8ToHalf(uint packedValue) { return half4(unpackUnorm4x8ToFloat(packedValue)); }

/// Makes a word of four bytes, each from 0 to 1.
uint packUnorm4x8(float4 unpackedValue) { return packInt4x8(int4(round(saturate(unpackedValue) * 255.0))); }

/// Makes a word of four bytes, each from 0 to 1.
uint packUnorm4x8(half4 unpackedValue) { return packUnorm4x8(float4(unpackedValue)); }

/// Reads a word as four signed bytes, each from -1 to 1.
float4 unpackSnorm4x8ToFloat(uint packedValue)
{
    return max(float4(unpackInt4x8ToInt32(packedValue)) / 127.0, float4(-1.0));
}

/// Reads a word as four signed bytes, each from -1 to 1.
half4 unpackSnorm4x8ToHalf(uint packedValue) { return half4(unpackSnorm4x8ToFloat(packedValue)); }

/// Makes a word of four signed bytes, each from -1 to 1.
uint packSnorm4x8(float4 unpackedValue)
{
    return packInt4x8(int4(round(clamp(unpackedValue, float4(-1.0), float4(1.0)) * 127.0)));
}

/// Makes a word of four signed bytes, each from -1 to 1.
uint packSnorm4x8(half4 unpackedValue) { return packSnorm4x8(float4(unpackedValue)); }

/// Reads a word as two 16-bit fractions, each from 0 to 1.
float2 unpackUnorm2x16ToFloat(uint packedValue)
{
    return float2(uint2(packedValue & 0xFFFFu, packedValue >> 16)) / 65535.0;
}

/// Reads a word as two 16-bit fractions, each from 0 to 1.
half2 unpackUnorm2x16ToHalf(uint packedValue) { return half2(unpackUnorm2x16ToFloat(packedValue)); }

/// Makes a word of two 16-bit fractions, each from 0 to 1.
uint packUnorm2x16(float2 unpackedValue) { return __pack2x16(int2(round(saturate(unpackedValue) * 65535.0))); }

/// Makes a word of two 16-bit fractions, each from 0 to 1.
uint packUnorm2x16(half2 unpackedValue) { return packUnorm2x16(float2(unpackedValue)); }

/// Reads a word as two signed 16-bit fractions, each from -1 to 1.
float2 unpackSnorm2x16ToFloat(uint packedValue)
{
    return max(float2(int2(int(packedValue << 16), int(packedValue)) >> 16) / 32767.0, float2(-1.0));
}

/// Reads a word as two signed 16-bit fractions, each from -1 to 1.
half2 unpackSnorm2x16ToHalf(uint packedValue) { return half2(unpackSnorm2x16ToFloat(packedValue)); }

/// Makes a word of two signed 16-bit fractions, each from -1 to 1.
uint packSnorm2x16(float2 unpackedValue)
{
    return __pack2x16(int2(round(clamp(unpackedValue, float2(-1.0), float2(1.0)) * 32767.0)));
}

/// Makes a word of two signed 16-bit fractions, each from -1 to 1.
uint packSnorm2x16(half2 unpackedValue) { return packSnorm2x16(float2(unpackedValue)); }

/// Reads a word as two `half`s.
float2 unpackHalf2x16ToFloat(uint packedValue) { return f16tof32(uint2(packedValue, packedValue >> 16)); }

/// Reads a word as two `half`s.
half2 unpackHalf2x16ToHalf(uint packedValue) { return half2(unpackHalf2x16ToFloat(packedValue)); }

/// Makes a word of two `half`s.
uint packHalf2x16(float2 unpackedValue) { return __pack2x16(int2(f32tof16(unpackedValue))); }

/// Makes a word of two `half`s.
uint packHalf2x16(half2 unpackedValue) { return packHalf2x16(float2(unpackedValue)); }

/// The dot product of two words of four bytes, added to `acc`.
uint dot4add_u8packed(uint x, uint y, uint acc)
{
    return dot(unpackUint4x8ToUint32(x), unpackUint4x8ToUint32(y)) + acc;
}

/// The dot product of two words of four signed bytes, added to `acc`.
int dot4add_i8packed(uint x, uint y, int acc) { return dot(unpackInt4x8ToInt32(x), unpackInt4x8ToInt32(y)) + acc; }

/// A colour from 0 to 1 as four bytes, with red and blue exchanged.
int4 D3DCOLORtoUBYTE4(float4 color) { return int4(color.zyxw * 255.001953); }

/// Adds to `accum` how much the bytes of `reference` differ from those at each of four offsets in `source`.
/// Zero bytes of `reference` do not count.
uint4 msad4(uint reference, uint2 source, uint4 accum)
{
    let wanted = unpackUint4x8ToUint32(reference);
    let bytes = uint64_t(source.y) << 32 | uint64_t(source.x);
    [ForceUnroll] for (int i = 0; i < 4; i++)
    {
        let difference = abs(int4(wanted) - int4(unpackUint4x8ToUint32(uint(bytes >> (8 * i)))));
        accum[i] += dot(uint4(difference), uint4(wanted != uint4(0)));
    }
    return accum;
}
