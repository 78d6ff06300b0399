// Buffers that are addressed in bytes.

/// What every byte address buffer can do.
[sealed] interface __ByteAddressBuffer
{
    /// The size in bytes.
    void GetDimensions(out uint dim) { dim = __bufferCount(this); }

    /// The value of type `T` at a byte offset.
    T Load<T>(uint location) { return *__bufferElement<T, This, uint>(this, location); }

    /// The value at a byte offset that is a multiple of its size.
    T LoadAligned<T>(uint location) { return Load<T>(location); }

    /// The value at a byte offset that is a multiple of `alignment`.
    T LoadAligned<T>(uint location, constexpr uint alignment) { return Load<T>(location); }

    /// The word at a byte offset.
    uint Load(uint location) { return Load<uint>(location); }
    uint Load(uint location, out uint status) { status = __residency(); return Load<uint>(location); }

    /// Two words at a byte offset.
    uint2 Load2(uint location) { return Load<uint2>(location); }
    uint2 Load2(uint location, out uint status) { status = __residency(); return Load<uint2>(location); }

    /// Two words at a byte offset that is a multiple of `alignment`, or of their size.
    uint2 Load2Aligned(uint location, constexpr uint alignment = 8) { return Load<uint2>(location); }

    /// Three words at a byte offset.
    uint3 Load3(uint location) { return Load<uint3>(location); }
    uint3 Load3(uint location, out uint status) { status = __residency(); return Load<uint3>(location); }

    /// Three words at a byte offset that is a multiple of `alignment`, or of their size.
    uint3 Load3Aligned(uint location, constexpr uint alignment = 12) { return Load<uint3>(location); }

    /// Four words at a byte offset.
    uint4 Load4(uint location) { return Load<uint4>(location); }
    uint4 Load4(uint location, out uint status) { status = __residency(); return Load<uint4>(location); }

    /// Four words at a byte offset that is a multiple of `alignment`, or of their size.
    uint4 Load4Aligned(uint location, constexpr uint alignment = 16) { return Load<uint4>(location); }
}

/// What a byte address buffer can do when it can be written.
[sealed] interface __WritableByteAddressBuffer : __ByteAddressBuffer
{
    /// Stores a value at a byte offset.
    void Store<T>(uint address, T value) { *__bufferElement<T, This, uint>(this, address) = value; }
    void Store<T>(uint address, T value, constexpr uint alignment) { Store<T>(address, value); }
    void Store(uint address, uint value) { Store<uint>(address, value); }

    /// Stores a value at a byte offset that is a multiple of `alignment`, or of its size.
    void StoreAligned<T>(uint address, T value, constexpr uint alignment = 0) { Store<T>(address, value); }

    /// Stores two words at a byte offset.
    void Store2(uint address, uint2 value, constexpr uint alignment = 4) { Store<uint2>(address, value); }

    /// Stores two words at a byte offset that is a multiple of their size.
    void Store2Aligned(uint address, uint2 value) { Store<uint2>(address, value); }

    /// Stores three words at a byte offset.
    void Store3(uint address, uint3 value, constexpr uint alignment = 4) { Store<uint3>(address, value); }

    /// Stores three words at a byte offset that is a multiple of their size.
    void Store3Aligned(uint address, uint3 value) { Store<uint3>(address, value); }

    /// Stores four words at a byte offset.
    void Store4(uint address, uint4 value, constexpr uint alignment = 4) { Store<uint4>(address, value); }

    /// Stores four words at a byte offset that is a multiple of their size.
    void Store4Aligned(uint address, uint4 value) { Store<uint4>(address, value); }

    /// Adds to the word at a byte offset, atomically. `original` gets what was there before.
    void InterlockedAdd(uint dest, uint value, out uint original)
    {
        original = __atomicAdd(*__bufferElement<uint, This, uint>(this, dest), value);
    }
    void InterlockedAdd(uint dest, uint value) { __atomicAdd(*__bufferElement<uint, This, uint>(this, dest), value); }

    /// Adds to the 64-bit integer at a byte offset, atomically. `original` gets what was there before.
    void InterlockedAdd64<T : __BuiltinInt64Type>(uint dest, T value, out T original)
    {
        original = __atomicAdd(*__bufferElement<T, This, uint>(this, dest), value);
    }
    void InterlockedAdd64<T : __BuiltinInt64Type>(uint dest, T value)
    {
        __atomicAdd(*__bufferElement<T, This, uint>(this, dest), value);
    }
    void InterlockedAdd64(uint dest, int64_t value)
    {
        __atomicAdd(*__bufferElement<int64_t, This, uint>(this, dest), value);
    }

    /// Adds to the `uint64_t` at a byte offset, atomically, and gives what was there before.
    uint64_t InterlockedAddU64(uint dest, uint64_t value)
    {
        return __atomicAdd(*__bufferElement<uint64_t, This, uint>(this, dest), value);
    }

    /// Keeps the lesser of a value and the word at a byte offset, atomically. `original` gets what was there before.
    void InterlockedMin(uint dest, uint value, out uint original)
    {
        original = __atomicMin(*__bufferElement<uint, This, uint>(this, dest), value);
    }
    void InterlockedMin(uint dest, uint value) { __atomicMin(*__bufferElement<uint, This, uint>(this, dest), value); }

    /// Keeps the lesser of a value and the 64-bit integer at a byte offset, atomically. `original` gets what was there before.
    void InterlockedMin64<T : __BuiltinInt64Type>(uint dest, T value, out T original)
    {
        original = __atomicMin(*__bufferElement<T, This, uint>(this, dest), value);
    }
    void InterlockedMin64<T : __BuiltinInt64Type>(uint dest, T value)
    {
        __atomicMin(*__bufferElement<T, This, uint>(this, dest), value);
    }
    void InterlockedMin64(uint dest, int64_t value)
    {
        __atomicMin(*__bufferElement<int64_t, This, uint>(this, dest), value);
    }

    /// Keeps the lesser of a value and the `uint64_t` at a byte offset, atomically, and gives what was there before.
    uint64_t InterlockedMinU64(uint dest, uint64_t value)
    {
        return __atomicMin(*__bufferElement<uint64_t, This, uint>(this, dest), value);
    }

    /// Keeps the greater of a value and the word at a byte offset, atomically. `original` gets what was there before.
    void InterlockedMax(uint dest, uint value, out uint original)
    {
        original = __atomicMax(*__bufferElement<uint, This, uint>(this, dest), value);
    }
    void InterlockedMax(uint dest, uint value) { __atomicMax(*__bufferElement<uint, This, uint>(this, dest), value); }

    /// Keeps the greater of a value and the 64-bit integer at a byte offset, atomically. `original` gets what was there before.
    void InterlockedMax64<T : __BuiltinInt64Type>(uint dest, T value, out T original)
    {
        original = __atomicMax(*__bufferElement<T, This, uint>(this, dest), value);
    }
    void InterlockedMax64<T : __BuiltinInt64Type>(uint dest, T value)
    {
        __atomicMax(*__bufferElement<T, This, uint>(this, dest), value);
    }
    void InterlockedMax64(uint dest, int64_t value)
    {
        __atomicMax(*__bufferElement<int64_t, This, uint>(this, dest), value);
    }

    /// Keeps the greater of a value and the `uint64_t` at a byte offset, atomically, and gives what was there before.
    uint64_t InterlockedMaxU64(uint dest, uint64_t value)
    {
        return __atomicMax(*__bufferElement<uint64_t, This, uint>(this, dest), value);
    }

    /// Applies `&` to the word at a byte offset, atomically. `original` gets what was there before.
    void InterlockedAnd(uint dest, uint value, out uint original)
    {
        original = __atomicAnd(*__bufferElement<uint, This, uint>(this, dest), value);
    }
    void InterlockedAnd(uint dest, uint value) { __atomicAnd(*__bufferElement<uint, This, uint>(this, dest), value); }

    /// Applies `&` to the 64-bit integer at a byte offset, atomically. `original` gets what was there before.
    void InterlockedAnd64<T : __BuiltinInt64Type>(uint dest, T value, out T original)
    {
        original = __atomicAnd(*__bufferElement<T, This, uint>(this, dest), value);
    }
    void InterlockedAnd64<T : __BuiltinInt64Type>(uint dest, T value)
    {
        __atomicAnd(*__bufferElement<T, This, uint>(this, dest), value);
    }
    void InterlockedAnd64(uint dest, int64_t value)
    {
        __atomicAnd(*__bufferElement<int64_t, This, uint>(this, dest), value);
    }

    /// Applies `&` to the `uint64_t` at a byte offset, atomically, and gives what was there before.
    uint64_t InterlockedAndU64(uint dest, uint64_t value)
    {
        return __atomicAnd(*__bufferElement<uint64_t, This, uint>(this, dest), value);
    }

    /// Applies `|` to the word at a byte offset, atomically. `original` gets what was there before.
    void InterlockedOr(uint dest, uint value, out uint original)
    {
        original = __atomicOr(*__bufferElement<uint, This, uint>(this, dest), value);
    }
    void InterlockedOr(uint dest, uint value) { __atomicOr(*__bufferElement<uint, This, uint>(this, dest), value); }

    /// Applies `|` to the 64-bit integer at a byte offset, atomically. `original` gets what was there before.
    void InterlockedOr64<T : __BuiltinInt64Type>(uint dest, T value, out T original)
    {
        original = __atomicOr(*__bufferElement<T, This, uint>(this, dest), value);
    }
    void InterlockedOr64<T : __BuiltinInt64Type>(uint dest, T value)
    {
        __atomicOr(*__bufferElement<T, This, uint>(this, dest), value);
    }
    void InterlockedOr64(uint dest, int64_t value)
    {
        __atomicOr(*__bufferElement<int64_t, This, uint>(this, dest), value);
    }

    /// Applies `|` to the `uint64_t` at a byte offset, atomically, and gives what was there before.
    uint64_t InterlockedOrU64(uint dest, uint64_t value)
    {
        return __atomicOr(*__bufferElement<uint64_t, This, uint>(this, dest), value);
    }

    /// Applies `^` to the word at a byte offset, atomically. `original` gets what was there before.
    void InterlockedXor(uint dest, uint value, out uint original)
    {
        original = __atomicXor(*__bufferElement<uint, This, uint>(this, dest), value);
    }
    void InterlockedXor(uint dest, uint value) { __atomicXor(*__bufferElement<uint, This, uint>(this, dest), value); }

    /// Applies `^` to the 64-bit integer at a byte offset, atomically. `original` gets what was there before.
    void InterlockedXor64<T : __BuiltinInt64Type>(uint dest, T value, out T original)
    {
        original = __atomicXor(*__bufferElement<T, This, uint>(this, dest), value);
    }
    void InterlockedXor64<T : __BuiltinInt64Type>(uint dest, T value)
    {
        __atomicXor(*__bufferElement<T, This, uint>(this, dest), value);
    }
    void InterlockedXor64(uint dest, int64_t value)
    {
        __atomicXor(*__bufferElement<int64_t, This, uint>(this, dest), value);
    }

    /// Applies `^` to the `uint64_t` at a byte offset, atomically, and gives what was there before.
    uint64_t InterlockedXorU64(uint dest, uint64_t value)
    {
        return __atomicXor(*__bufferElement<uint64_t, This, uint>(this, dest), value);
    }

    /// Replaces the word at a byte offset, atomically. `original` gets what was there before.
    void InterlockedExchange(uint dest, uint value, out uint original)
    {
        original = __atomicExchange(*__bufferElement<uint, This, uint>(this, dest), value);
    }
    void InterlockedExchange(uint dest, uint value)
    {
        __atomicExchange(*__bufferElement<uint, This, uint>(this, dest), value);
    }

    /// Replaces the 64-bit integer at a byte offset, atomically. `original` gets what was there before.
    void InterlockedExchange64<T : __BuiltinInt64Type>(uint dest, T value, out T original)
    {
        original = __atomicExchange(*__bufferElement<T, This, uint>(this, dest), value);
    }
    void InterlockedExchange64<T : __BuiltinInt64Type>(uint dest, T value)
    {
        __atomicExchange(*__bufferElement<T, This, uint>(this, dest), value);
    }
    void InterlockedExchange64(uint dest, int64_t value)
    {
        __atomicExchange(*__bufferElement<int64_t, This, uint>(this, dest), value);
    }

    /// Replaces the `uint64_t` at a byte offset, atomically, and gives what was there before.
    uint64_t InterlockedExchangeU64(uint dest, uint64_t value)
    {
        return __atomicExchange(*__bufferElement<uint64_t, This, uint>(this, dest), value);
    }

    /// Adds to the `float` at a byte offset, atomically. `original` gets what was there before.
    void InterlockedAddF32(uint dest, float value, out float original)
    {
        __target_switch
        {
        case wgsl:
        case hlsl:
            // These have atomic operations on a word's bits only.
            uint seen = 0;
            uint expected;
            do
            {
                expected = seen;
                seen = __atomicCompareExchange(*__bufferElement<uint, This, uint>(this, dest), expected,
                                               asuint(asfloat(expected) + value));
            } while (seen != expected);
            original = asfloat(seen);
            return;
        default:
            original = __atomicAdd(*__bufferElement<float, This, uint>(this, dest), value);
        }
    }
    void InterlockedAddF32(uint dest, float value) { float original; InterlockedAddF32(dest, value, original); }

    /// Adds to the `double` at a byte offset, atomically. `original` gets what was there before.
    void InterlockedAddF64(uint dest, double value, out double original)
    {
        original = __atomicAdd(*__bufferElement<double, This, uint>(this, dest), value);
    }
    void InterlockedAddF64(uint dest, double value)
    {
        __atomicAdd(*__bufferElement<double, This, uint>(this, dest), value);
    }

    /// Adds to the `int64_t` at a byte offset, atomically. `original` gets what was there before.
    void InterlockedAddI64(uint dest, int64_t value, out int64_t original)
    {
        original = __atomicAdd(*__bufferElement<int64_t, This, uint>(this, dest), value);
    }
    void InterlockedAddI64(uint dest, int64_t value)
    {
        __atomicAdd(*__bufferElement<int64_t, This, uint>(this, dest), value);
    }

    /// Replaces the `float` at a byte offset, atomically. `original` gets what was there before.
    void InterlockedExchangeFloat(uint dest, float value, out float original)
    {
        original = __atomicExchange(*__bufferElement<float, This, uint>(this, dest), value);
    }
    void InterlockedExchangeFloat(uint dest, float value)
    {
        __atomicExchange(*__bufferElement<float, This, uint>(this, dest), value);
    }

    /// Stores a value at a byte offset if the bits there are those of `compare`, atomically. `original` gets what was there.
    void InterlockedCompareExchange(uint dest, uint compare, uint value, out uint original)
    {
        original = __atomicCompareExchange(*__bufferElement<uint, This, uint>(this, dest), compare, value);
    }

    /// Stores a value at a byte offset if the bits there are those of `compare`, atomically.
    void InterlockedCompareStore(uint dest, uint compare, uint value)
    {
        __atomicCompareExchange(*__bufferElement<uint, This, uint>(this, dest), compare, value);
    }

    /// Stores a value at a byte offset if the bits there are those of `compare`, atomically. `original` gets what was there.
    void InterlockedCompareExchange64<T : __BuiltinInt64Type>(uint dest, T compare, T value, out T original)
    {
        original = __atomicCompareExchange(*__bufferElement<T, This, uint>(this, dest), compare, value);
    }

    /// Stores a value at a byte offset if the bits there are those of `compare`, atomically.
    void InterlockedCompareStore64<T : __BuiltinInt64Type>(uint dest, T compare, T value)
    {
        __atomicCompareExchange(*__bufferElement<T, This, uint>(this, dest), compare, value);
    }

    /// Stores a value at a byte offset if the bits there are those of `compare`, atomically. `original` gets what was there.
    void InterlockedCompareExchangeU64(uint dest, uint64_t compare, uint64_t value, out uint64_t original)
    {
        original = __atomicCompareExchange(*__bufferElement<uint64_t, This, uint>(this, dest), compare, value);
    }

    /// Stores a value at a byte offset if the bits there are those of `compare`, atomically. `original` gets what was there.
    void InterlockedCompareExchangeFloatBitwise(uint dest, float compare, float value, out float original)
    {
        original = __atomicCompareExchange(*__bufferElement<float, This, uint>(this, dest), compare, value);
    }

    /// Stores a value at a byte offset if the bits there are those of `compare`, atomically.
    void InterlockedCompareStoreFloatBitwise(uint dest, float compare, float value)
    {
        __atomicCompareExchange(*__bufferElement<float, This, uint>(this, dest), compare, value);
    }

    /// Adds to the `half` at a byte offset, atomically. `original` gets what was there before.
    void InterlockedAddF16(uint dest, half value, out half original)
    {
        __target_switch
        {
        case spvAtomicFloat16AddEXT:
            original = __atomicAdd(*__bufferElement<half, This, uint>(this, dest), value);
            return;
        default:
            InterlockedAddF16Emulated(dest, value, original);
        }
    }

    /// `InterlockedAddF16`, by atomic operations on the word that holds the `half`.
    void InterlockedAddF16Emulated(uint dest, half value, out half original)
    {
        uint shift = 8 * (dest & 2);
        uint seen = Load<uint>(dest);
        uint expected;
        do
        {
            expected = seen;
            original = bit_cast<half>(uint16_t(expected >> shift));
            uint sum = (expected & ~(0xFFFFu << shift)) | (uint(bit_cast<uint16_t>(original + value)) << shift);
            seen = __atomicCompareExchange(*__bufferElement<uint, This, uint>(this, dest), expected, sum);
        } while (seen != expected);
    }
}

/// Read-only device memory, addressed in bytes.
[__builtin(Opaque)] struct ByteAddressBuffer : __ByteAddressBuffer {}

/// Device memory that a shader can read and write, addressed in bytes.
[__builtin(Opaque)] struct RWByteAddressBuffer : __WritableByteAddressBuffer {}

/// A `RWByteAddressBuffer` whose accesses by overlapping fragments happen in the order of their primitives.
[__builtin(Opaque)] struct RasterizerOrderedByteAddressBuffer : __WritableByteAddressBuffer {}

/// The same memory as an array of `T`.
[__intrinsic(BitCast)] StructuredBuffer<T> getEquivalentStructuredBuffer<T>(ByteAddressBuffer buffer);
[__intrinsic(BitCast)] RWStructuredBuffer<T> getEquivalentStructuredBuffer<T>(RWByteAddressBuffer buffer);
