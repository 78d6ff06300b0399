// GLSL's names for several small numbers in one word.

namespace __glsl
{
    /// The same as `unpackUnorm2x16ToFloat`.
    float2 unpackUnorm2x16(uint packed) { return unpackUnorm2x16ToFloat(packed); }

    /// The same as `unpackSnorm2x16ToFloat`.
    float2 unpackSnorm2x16(uint packed) { return unpackSnorm2x16ToFloat(packed); }

    /// The same as `unpackUnorm4x8ToFloat`.
    float4 unpackUnorm4x8(uint packed) { return unpackUnorm4x8ToFloat(packed); }

    /// The same as `unpackSnorm4x8ToFloat`.
    float4 unpackSnorm4x8(uint packed) { return unpackSnorm4x8ToFloat(packed); }

    /// The same as `unpackHalf2x16ToFloat`.
    float2 unpackHalf2x16(uint packed) { return unpackHalf2x16ToFloat(packed); }

    /// The same as `f16tof32`.
    float half2float(uint bits) { return f16tof32(bits); }

    /// The double with those bits, the low word first.
    double packDouble2x32(uint2 words) { return bit_cast<double>(words); }

    /// The bits of a double, the low word first.
    uint2 unpackDouble2x32(double value) { return bit_cast<uint2>(value); }

    /// Joins the parts, the lowest first.
    uint pack32(uint16_t2 parts) { return bit_cast<uint>(parts); }

    /// The parts, the lowest first.
    uint16_t2 unpack16(uint whole) { return bit_cast<uint16_t2>(whole); }

    /// Joins the parts, the lowest first.
    uint pack32(uint8_t4 parts) { return bit_cast<uint>(parts); }

    /// The parts, the lowest first.
    uint8_t4 unpack8(uint whole) { return bit_cast<uint8_t4>(whole); }

    /// Joins the parts, the lowest first.
    uint16_t pack16(uint8_t2 parts) { return bit_cast<uint16_t>(parts); }

    /// The parts, the lowest first.
    uint8_t2 unpack8(uint16_t whole) { return bit_cast<uint8_t2>(whole); }

    /// Joins the parts, the lowest first.
    int pack32(int16_t2 parts) { return bit_cast<int>(parts); }

    /// The parts, the lowest first.
    int16_t2 unpack16(int whole) { return bit_cast<int16_t2>(whole); }

    /// Joins the parts, the lowest first.
    int pack32(int8_t4 parts) { return bit_cast<int>(parts); }

    /// The parts, the lowest first.
    int8_t4 unpack8(int whole) { return bit_cast<int8_t4>(whole); }

    /// Joins the parts, the lowest first.
    int16_t pack16(int8_t2 parts) { return bit_cast<int16_t>(parts); }

    /// The parts, the lowest first.
    int8_t2 unpack8(int16_t whole) { return bit_cast<int8_t2>(whole); }
}
