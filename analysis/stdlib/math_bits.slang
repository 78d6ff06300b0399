// The bits of numbers: casts that keep them, counts and fields.

/// The bits of `value`, as another type of the same size.
[__intrinsic(BitCast)] T bit_cast<T, U>(U value);

/// The bytes of `value`, as another type; what does not fit is dropped, and what is missing is zero.
[__intrinsic(BitCast)] T reinterpret<T, U>(U value);

/// The same bits, as `float`.
[__intrinsic(BitCast)] float asfloat(int x);
/// The bits of each element, as `float`.
[__intrinsic(BitCast)] vector<float, N> asfloat<let N : int>(vector<int, N> x);
/// The bits of each element, as `float`.
[__intrinsic(BitCast)] matrix<float, N, M> asfloat<let N : int, let M : int>(matrix<int, N, M> x);

/// The same bits, as `float`.
[__intrinsic(BitCast)] float asfloat(uint x);
/// The bits of each element, as `float`.
[__intrinsic(BitCast)] vector<float, N> asfloat<let N : int>(vector<uint, N> x);
/// The bits of each element, as `float`.
[__intrinsic(BitCast)] matrix<float, N, M> asfloat<let N : int, let M : int>(matrix<uint, N, M> x);

/// The same bits, as `float`.
[__intrinsic(BitCast)] float asfloat(float x);
/// The bits of each element, as `float`.
[__intrinsic(BitCast)] vector<float, N> asfloat<let N : int>(vector<float, N> x);
/// The bits of each element, as `float`.
[__intrinsic(BitCast)] matrix<float, N, M> asfloat<let N : int, let M : int>(matrix<float, N, M> x);

/// The same bits, as `int`.
[__intrinsic(BitCast)] int asint(float x);
/// The bits of each element, as `int`.
[__intrinsic(BitCast)] vector<int, N> asint<let N : int>(vector<float, N> x);
/// The bits of each element, as `int`.
[__intrinsic(BitCast)] matrix<int, N, M> asint<let N : int, let M : int>(matrix<float, N, M> x);

/// The same bits, as `int`.
[__intrinsic(BitCast)] int asint(uint x);
/// The bits of each element, as `int`.
[__intrinsic(BitCast)] vector<int, N> asint<let N : int>(vector<uint, N> x);
/// The bits of each element, as `int`.
[__intrinsic(BitCast)] matrix<int, N, M> asint<let N : int, let M : int>(matrix<uint, N, M> x);

/// The same bits, as `int`.
[__intrinsic(BitCast)] int asint(int x);
/// The bits of each element, as `int`.
[__intrinsic(BitCast)] vector<int, N> asint<let N : int>(vector<int, N> x);
/// The bits of each element, as `int`.
[__intrinsic(BitCast)] matrix<int, N, M> asint<let N : int, let M : int>(matrix<int, N, M> x);

/// The same bits, as `uint`.
[__intrinsic(BitCast)] uint asuint(float x);
/// The bits of each element, as `uint`.
[__intrinsic(BitCast)] vector<uint, N> asuint<let N : int>(vector<float, N> x);
/// The bits of each element, as `uint`.
[__intrinsic(BitCast)] matrix<uint, N, M> asuint<let N : int, let M : int>(matrix<float, N, M> x);

/// The same bits, as `uint`.
[__intrinsic(BitCast)] uint asuint(int x);
/// The bits of each element, as `uint`.
[__intrinsic(BitCast)] vector<uint, N> asuint<let N : int>(vector<int, N> x);
/// The bits of each element, as `uint`.
[__intrinsic(BitCast)] matrix<uint, N, M> asuint<let N : int, let M : int>(matrix<int, N, M> x);

/// The same bits, as `uint`.
[__intrinsic(BitCast)] uint asuint(uint x);
/// The bits of each element, as `uint`.
[__intrinsic(BitCast)] vector<uint, N> asuint<let N : int>(vector<uint, N> x);
/// The bits of each element, as `uint`.
[__intrinsic(BitCast)] matrix<uint, N, M> asuint<let N : int, let M : int>(matrix<uint, N, M> x);

/// The same bits, as `half`.
[__intrinsic(BitCast)] half asfloat16(uint16_t x);
/// The bits of each element, as `half`.
[__intrinsic(BitCast)] vector<half, N> asfloat16<let N : int>(vector<uint16_t, N> x);
/// The bits of each element, as `half`.
[__intrinsic(BitCast)] matrix<half, N, M> asfloat16<let N : int, let M : int>(matrix<uint16_t, N, M> x);

/// The same bits, as `half`.
[__intrinsic(BitCast)] half asfloat16(int16_t x);
/// The bits of each element, as `half`.
[__intrinsic(BitCast)] vector<half, N> asfloat16<let N : int>(vector<int16_t, N> x);
/// The bits of each element, as `half`.
[__intrinsic(BitCast)] matrix<half, N, M> asfloat16<let N : int, let M : int>(matrix<int16_t, N, M> x);

/// The same bits, as `half`.
[__intrinsic(BitCast)] half asfloat16(half x);
/// The bits of each element, as `half`.
[__intrinsic(BitCast)] vector<half, N> asfloat16<let N : int>(vector<half, N> x);
/// The bits of each element, as `half`.
[__intrinsic(BitCast)] matrix<half, N, M> asfloat16<let N : int, let M : int>(matrix<half, N, M> x);

/// The same bits, as `int16_t`.
[__intrinsic(BitCast)] int16_t asint16(half x);
/// The bits of each element, as `int16_t`.
[__intrinsic(BitCast)] vector<int16_t, N> asint16<let N : int>(vector<half, N> x);
/// The bits of each element, as `int16_t`.
[__intrinsic(BitCast)] matrix<int16_t, N, M> asint16<let N : int, let M : int>(matrix<half, N, M> x);

/// The same bits, as `int16_t`.
[__intrinsic(BitCast)] int16_t asint16(uint16_t x);
/// The bits of each element, as `int16_t`.
[__intrinsic(BitCast)] vector<int16_t, N> asint16<let N : int>(vector<uint16_t, N> x);
/// The bits of each element, as `int16_t`.
[__intrinsic(BitCast)] matrix<int16_t, N, M> asint16<let N : int, let M : int>(matrix<uint16_t, N, M> x);

/// The same bits, as `int16_t`.
[__intrinsic(BitCast)] int16_t asint16(int16_t x);
/// The bits of each element, as `int16_t`.
[__intrinsic(BitCast)] vector<int16_t, N> asint16<let N : int>(vector<int16_t, N> x);
/// The bits of each element, as `int16_t`.
[__intrinsic(BitCast)] matrix<int16_t, N, M> asint16<let N : int, let M : int>(matrix<int16_t, N, M> x);

/// The same bits, as `uint16_t`.
[__intrinsic(BitCast)] uint16_t asuint16(half x);
/// The bits of each element, as `uint16_t`.
[__intrinsic(BitCast)] vector<uint16_t, N> asuint16<let N : int>(vector<half, N> x);
/// The bits of each element, as `uint16_t`.
[__intrinsic(BitCast)] matrix<uint16_t, N, M> asuint16<let N : int, let M : int>(matrix<half, N, M> x);

/// The same bits, as `uint16_t`.
[__intrinsic(BitCast)] uint16_t asuint16(int16_t x);
/// The bits of each element, as `uint16_t`.
[__intrinsic(BitCast)] vector<uint16_t, N> asuint16<let N : int>(vector<int16_t, N> x);
/// The bits of each element, as `uint16_t`.
[__intrinsic(BitCast)] matrix<uint16_t, N, M> asuint16<let N : int, let M : int>(matrix<int16_t, N, M> x);

/// The same bits, as `uint16_t`.
[__intrinsic(BitCast)] uint16_t asuint16(uint16_t x);
/// The bits of each element, as `uint16_t`.
[__intrinsic(BitCast)] vector<uint16_t, N> asuint16<let N : int>(vector<uint16_t, N> x);
/// The bits of each element, as `uint16_t`.
[__intrinsic(BitCast)] matrix<uint16_t, N, M> asuint16<let N : int, let M : int>(matrix<uint16_t, N, M> x);

/// The `double` with these two halves of its bits.
double asdouble(uint lowbits, uint highbits)
{
    return bit_cast<double>(uint2(lowbits, highbits));
}

/// The `double`s with these two halves of their bits.
double2 asdouble(uint2 lowbits, uint2 highbits)
{
    return double2(asdouble(lowbits.x, highbits.x), asdouble(lowbits.y, highbits.y));
}

/// Splits the bits of a `double` into two halves.
void asuint(double value, out uint lowbits, out uint highbits)
{
    let bits = bit_cast<uint2>(value);
    lowbits = bits.x;
    highbits = bits.y;
}

/// The number of set bits in each element.
[__intrinsic(CountBits)] T __countBits<T : __IntegerShape>(T value);

/// The number of clear bits above the highest set one in each element.
[__intrinsic(CountLeadingZeros)] T __leadingZeros<T : __IntegerShape>(T value);

/// The number of set bits in each element.
T.__UInts countbits<T : __IntegerShape>(T value) { return T.__UInts(__countBits(value)); }

/// Each element with its bits in the opposite order.
[__intrinsic(ReverseBits)] T reversebits<T : __IntegerShape>(T value);

/// The index of the highest set bit, or of the highest clear bit of a negative number; all ones when there is none.
T.__UInts firstbithigh<T : __IntegerShape>(T value)
{
    let bits = __chooseNumber<T>(value < T(0), ~value, value);
    return countbits(~T(0)) - T.__UInts(1) - T.__UInts(__leadingZeros(bits));
}

/// The index of the lowest set bit; all ones when there is none.
T.__UInts firstbitlow<T : __IntegerShape>(T value)
{
    let index = countbits(~value & (value - T(1)));
    return index | (T.__UInts(0) - T.__UInts(value == T(0)));
}

/// The `bits` bits of each element from `offset` on. A signed element extends their sign.
T bitfieldExtract<T : __IntegerShape>(T value, uint offset, uint bits)
{
    if (bits == 0)
        return T(0);
    let unused = __countBits(~T(0)) - T(bits);
    return (value << (unused - T(offset))) >> unused;
}

/// `base`, with its `bits` bits from `offset` on replaced by the lowest bits of `insert`.
T bitfieldInsert<T : __IntegerShape>(T base, T insert, uint offset, uint bits)
{
    if (bits == 0)
        return base;
    let mask = ~(~T(1) << T(bits - 1)) << T(offset);
    return (base & ~mask) | ((insert << T(offset)) & mask);
}

/// The representable number next to `x` in the direction of `y`.
T nextafter<T : __BuiltinFloatingPointType>(T x, T y)
{
    if (x != x || y != y)
        return x + y;
    if (x == y)
        return y;
    let start = x == T(0) ? copysign(T(0), y) : x;
    let away = x == T(0) || (y > x) == (x > T(0));
    if (sizeof(T) == 2)
        return T(asfloat16(uint16_t(int(asuint16(half(start))) + (away ? 1 : -1))));
    if (sizeof(T) == 4)
        return T(asfloat(asint(float(start)) + (away ? 1 : -1)));
    return T(bit_cast<double>(bit_cast<int64_t>(double(start)) + (away ? 1 : -1)));
}

/// For each element, the representable number next to `x` in the direction of `y`.
vector<T, N> nextafter<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> x, vector<T, N> y)
{
    vector<T, N> result;
    [ForceUnroll] for (int i = 0; i < N; i++)
        result[i] = nextafter(x[i], y[i]);
    return result;
}
