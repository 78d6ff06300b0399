// Floating-point formats that are only stored and converted.

/// An 8-bit number with 4 bits of exponent and 3 of mantissa.
[__builtin(Opaque)] struct FloatE4M3 : IFloatingPointCoopElement
{
    uint8_t __bits;
    __init(int value) { this = __coopCast<This>(float(value)); }
    __init<U : IFloatingPointCoopElement>(U value) { this = __coopCast<This>(value); }
}

/// An 8-bit number with 5 bits of exponent and 2 of mantissa.
[__builtin(Opaque)] struct FloatE5M2 : IFloatingPointCoopElement
{
    uint8_t __bits;
    __init(int value) { this = __coopCast<This>(float(value)); }
    __init<U : IFloatingPointCoopElement>(U value) { this = __coopCast<This>(value); }
}

/// The upper 16 bits of a `float`.
[__builtin(Opaque)] struct BFloat16 : IFloatingPointCoopElement
{
    uint16_t __bits;
    __init(int value) { this = __coopCast<This>(float(value)); }
    __init<U : IFloatingPointCoopElement>(U value) { this = __coopCast<This>(value); }
}

[__intrinsic(BitCast)] T __bitsAs<T, U>(U value);

/// The nearest number of 8 bits, with ties to the even one. It saturates at the code `largest`.
uint __toFloat8(float value, int mantissa, int bias, uint largest)
{
    uint sign = asuint(value) >> 24 & 0x80;
    if (value != value)
        return sign | 0x7F;
    int exponent = clamp(int(asuint(value) >> 23 & 0xFF) - 127, 1 - bias, 16);
    float steps = round(min(abs(value), 65536.0) * asfloat(uint(127 + mantissa - exponent) << 23));
    return sign | min((uint(exponent + bias - 1) << mantissa) + uint(steps), largest);
}

float __fromFloat8(uint bits, int mantissa, int bias, uint largest)
{
    uint code = bits & 0x7F;
    int exponent = max(int(code >> mantissa), 1);
    float size = float(code - (uint(exponent - 1) << mantissa)) * asfloat(uint(127 + exponent - bias - mantissa) << 23);
    if (code > largest)
        size = asfloat(code == 0x7C ? 0x7F800000 : 0x7FC00000);
    return bits > 0x7F ? -size : size;
}

T __coopCast<T : IFloatingPointCoopElement, U : IFloatingPointCoopElement>(U value)
{
    if (U is BFloat16)
        return __coopCast<T>(asfloat(uint(__bitsAs<uint16_t>(value)) << 16));
    if (U is FloatE4M3)
        return __coopCast<T>(__fromFloat8(__bitsAs<uint8_t>(value), 3, 7, 0x7E));
    if (U is FloatE5M2)
        return __coopCast<T>(__fromFloat8(__bitsAs<uint8_t>(value), 2, 15, 0x7B));
    if (T is FloatE4M3)
        return __bitsAs<T>(uint8_t(__toFloat8(__slang_noop_cast<float>(value), 3, 7, 0x7E)));
    if (T is FloatE5M2)
        return __bitsAs<T>(uint8_t(__toFloat8(__slang_noop_cast<float>(value), 2, 15, 0x7B)));
    if (T is BFloat16)
    {
        float wide = __slang_noop_cast<float>(value);
        return __bitsAs<T>(uint16_t(wide != wide ? 0x7FFF : asuint(wide) + 0x7FFF + (asuint(wide) >> 16 & 1) >> 16));
    }
    return __slang_noop_cast<T>(value);
}

extension half { __init<U : IFloatingPointCoopElement>(U value) { this = __coopCast<half>(value); } }
extension float { __init<U : IFloatingPointCoopElement>(U value) { this = __coopCast<float>(value); } }
extension double { __init<U : IFloatingPointCoopElement>(U value) { this = __coopCast<double>(value); } }

extension<T : IFloatingPointCoopElement, let N : int> vector<T, N>
{
    [__implicit(500)] __init<U : IFloatingPointCoopElement>(vector<U, N> other)
    {
        [ForceUnroll] for (int i = 0; i < N; i++)
            this[i] = __coopCast<T>(other[i]);
    }
}

/// The dot product.
BFloat16 dot<let N : int>(vector<BFloat16, N> a, vector<BFloat16, N> b)
{
    return BFloat16(dot(vector<float, N>(a), vector<float, N>(b)));
}
