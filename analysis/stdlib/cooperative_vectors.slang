// Cooperative vectors: long vectors for small neural networks, which hardware may multiply across a wave.

/// `N` numbers that hardware may multiply by a matrix, together with those of other threads.
struct CoopVec<T : __BuiltinArithmeticType, let N : int> : IRWArray<T>, IArithmetic
{
    T __data[N];
    __init() {}
    __init(T value) { fill(value); }
    __init(int value) { fill(T(value)); }
    __init<U : __BuiltinArithmeticType>(CoopVec<U, N> other) { copyFrom(other); }
    /// The number of elements.
    int getCount() { return N; }
    /// Sets every element.
    [mutating] void fill(T value) { for (int i = 0; i < N; i++) __data[i] = value; }
    /// A vector whose elements are all the same.
    static This replicate(T value) { return This(value); }
    /// Converts another vector's elements into this one.
    [mutating] void copyFrom<U : __BuiltinArithmeticType>(CoopVec<U, N> other)
    {
        for (int i = 0; i < N; i++) __data[i] = T(other[i]);
    }
    /// Reads a vector from memory.
    static This load(ByteAddressBuffer buffer, int byteOffset = 0)
    {
        This r;
        [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = buffer.Load<T>(byteOffset + i * sizeof(T));
        return r;
    }
    /// Reads a vector from memory.
    static This load(RWByteAddressBuffer buffer, int byteOffset = 0)
    {
        This r;
        [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = buffer.Load<T>(byteOffset + i * sizeof(T));
        return r;
    }
    /// Reads a vector from memory.
    static This load<L : IBufferDataLayout>(StructuredBuffer<T, L> buffer, int byteOffset = 0)
    {
        This r;
        [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = buffer[byteOffset / sizeof(T) + i];
        return r;
    }
    /// Reads a vector from memory.
    static This load<L : IBufferDataLayout>(RWStructuredBuffer<T, L> buffer, int byteOffset = 0)
    {
        This r;
        [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = buffer[byteOffset / sizeof(T) + i];
        return r;
    }
    /// Reads a vector from memory.
    static This load(T* buffer, int byteOffset = 0)
    {
        This r;
        [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = buffer[byteOffset / sizeof(T) + i];
        return r;
    }
    /// Reads a vector from memory.
    static This load<let M : int>(__constref T[M] buffer, int byteOffset = 0)
    {
        This r;
        [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = buffer[byteOffset / sizeof(T) + i];
        return r;
    }
    /// Reads a vector from memory.
    static This loadAny<U, let M : int>(__constref U[M] data, int byteOffset = 0);
    /// Reads a vector from memory.
    static This loadCoherent(T* buffer, int byteOffset = 0, MemoryScope scope = MemoryScope.Device)
    {
        This r;
        // The device's scope includes every other that Vulkan has.
        for (int i = 0; i < N; i++)
            r.__data[i] = ::loadCoherent<sizeof(T), MemoryScope.Device>(buffer + (byteOffset / sizeof(T) + i));
        return r;
    }
    /// Writes the vector to memory.
    void store(RWByteAddressBuffer buffer, int byteOffset = 0)
    {
        for (int i = 0; i < N; i++) buffer.Store<T>(byteOffset + i * sizeof(T), __data[i]);
    }
    /// Writes the vector to memory.
    void store<L : IBufferDataLayout>(RWStructuredBuffer<T, L> buffer, int byteOffset = 0)
    {
        for (int i = 0; i < N; i++) buffer[byteOffset / sizeof(T) + i] = __data[i];
    }
    /// Writes the vector to memory.
    void store(T* buffer, int byteOffset = 0)
    {
        for (int i = 0; i < N; i++) buffer[byteOffset / sizeof(T) + i] = __data[i];
    }
    /// Writes the vector to memory.
    void store<let M : int>(__ref T[M] buffer, int byteOffset = 0)
    {
        for (int i = 0; i < N; i++) buffer[byteOffset / sizeof(T) + i] = __data[i];
    }
    /// Writes the vector to memory.
    void storeAny<U, let M : int>(__ref U[M] data, int byteOffset = 0);
    /// Writes the vector to memory.
    void storeCoherent(T* buffer, int byteOffset = 0, MemoryScope scope = MemoryScope.Device)
    {
        for (int i = 0; i < N; i++)
            ::storeCoherent<sizeof(T), MemoryScope.Device>(buffer + (byteOffset / sizeof(T) + i), __data[i]);
    }
    int __compare(This other)
    {
        for (int i = 0; i < N; i++) if (__data[i] != other[i]) return __data[i] < other[i] ? -1 : 1;
        return 0;
    }
    bool equals(This other) { return __compare(other) == 0; }
    bool lessThan(This other) { return __compare(other) < 0; }
    bool lessThanOrEquals(This other) { return __compare(other) <= 0; }
}

extension<T : __BuiltinArithmeticType, let N : int> CoopVec<T, N>
{
    __init<each U : __BuiltinArithmeticType>(expand each U values) { int i = 0; expand __data[i++] = T(each values); }
    __subscript(int index) -> T { get { return __data[index]; } set { __data[index] = newValue; } }
    This add(This other)
    {
        This r;
        [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = __data[i] + other.__data[i];
        return r;
    }
    This sub(This other)
    {
        This r;
        [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = __data[i] - other.__data[i];
        return r;
    }
    This mul(This other)
    {
        This r;
        [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = __data[i] * other.__data[i];
        return r;
    }
    This div(This other)
    {
        This r;
        [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = __data[i] / other.__data[i];
        return r;
    }
    This mod(This other)
    {
        This r;
        [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = __data[i] % other.__data[i];
        return r;
    }
    This neg() { This r; [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = -__data[i]; return r; }
}

// The same again where the elements have derivatives: what is differentiable is decided before `T` is known.
extension<T : __BuiltinFloatingPointType, let N : int> CoopVec<T, N> : IDifferentiableArithmetic
{
    typealias Differential = This;
    [Differentiable] __init<each U : __BuiltinFloatingPointType>(expand each U values)
    {
        int i = 0;
        expand __data[i++] = T(each values);
    }
    __subscript(int index) -> T
    {
        [Differentiable] get { return __data[index]; } [Differentiable] set { __data[index] = newValue; }
    }
    [Differentiable] This add(This other)
    {
        This r;
        [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = __data[i] + other.__data[i];
        return r;
    }
    [Differentiable] This sub(This other)
    {
        This r;
        [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = __data[i] - other.__data[i];
        return r;
    }
    [Differentiable] This mul(This other)
    {
        This r;
        [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = __data[i] * other.__data[i];
        return r;
    }
    [Differentiable] This div(This other)
    {
        This r;
        [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = __data[i] / other.__data[i];
        return r;
    }
    [Differentiable] This mod(This other)
    {
        This r;
        [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = __data[i] % other.__data[i];
        return r;
    }
    [Differentiable] This neg()
    {
        This r;
        [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = -__data[i];
        return r;
    }
}

/// Every element times a scalar.
__generic<T : __BuiltinArithmeticType, let N : int> CoopVec<T, N> operator*(CoopVec<T, N> a, T b)
{
    CoopVec<T, N> r;
    [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = a[i] * b;
    return r;
}
/// Every element times a scalar.
[Differentiable] __generic<T : __BuiltinFloatingPointType, let N : int> CoopVec<T, N> operator*(CoopVec<T, N> a, T b)
{
    CoopVec<T, N> r;
    [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = a[i] * b;
    return r;
}
/// Every element times a scalar.
__generic<T : __BuiltinArithmeticType, let N : int> CoopVec<T, N> operator*(T a, CoopVec<T, N> b) { return b * a; }
/// Every element times a scalar.
[Differentiable] __generic<T : __BuiltinFloatingPointType, let N : int> CoopVec<T, N> operator*(T a, CoopVec<T, N> b)
{
    return b * a;
}

/// `min` of each element.
CoopVec<T, N> min<T : __BuiltinArithmeticType, let N : int>(CoopVec<T, N> a, CoopVec<T, N> b)
{
    CoopVec<T, N> r;
    [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = min(a[i], b[i]);
    return r;
}
/// `min` of each element.
[Differentiable] CoopVec<T, N> min<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> a, CoopVec<T, N> b)
{
    CoopVec<T, N> r;
    [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = min(a[i], b[i]);
    return r;
}

/// `max` of each element.
CoopVec<T, N> max<T : __BuiltinArithmeticType, let N : int>(CoopVec<T, N> a, CoopVec<T, N> b)
{
    CoopVec<T, N> r;
    [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = max(a[i], b[i]);
    return r;
}
/// `max` of each element.
[Differentiable] CoopVec<T, N> max<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> a, CoopVec<T, N> b)
{
    CoopVec<T, N> r;
    [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = max(a[i], b[i]);
    return r;
}

/// `clamp` of each element.
CoopVec<T, N> clamp<T : __BuiltinArithmeticType, let N : int>(CoopVec<T, N> a, CoopVec<T, N> b, CoopVec<T, N> c)
{
    CoopVec<T, N> r;
    [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = clamp(a[i], b[i], c[i]);
    return r;
}
/// `clamp` of each element.
[Differentiable]
CoopVec<T, N> clamp<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> a, CoopVec<T, N> b, CoopVec<T, N> c)
{
    CoopVec<T, N> r;
    [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = clamp(a[i], b[i], c[i]);
    return r;
}

/// `step` of each element.
[Differentiable] CoopVec<T, N> step<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> a, CoopVec<T, N> b)
{
    CoopVec<T, N> r;
    [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = step(a[i], b[i]);
    return r;
}

/// `fma` of each element.
[Differentiable]
CoopVec<T, N> fma<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> a, CoopVec<T, N> b, CoopVec<T, N> c)
{
    CoopVec<T, N> r;
    [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = fma(a[i], b[i], c[i]);
    return r;
}

/// `sin` of each element.
[Differentiable] CoopVec<T, N> sin<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> a)
{
    CoopVec<T, N> r;
    [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = sin(a[i]);
    return r;
}

/// `cos` of each element.
[Differentiable] CoopVec<T, N> cos<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> a)
{
    CoopVec<T, N> r;
    [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = cos(a[i]);
    return r;
}

/// `exp` of each element.
[Differentiable] CoopVec<T, N> exp<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> a)
{
    CoopVec<T, N> r;
    [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = exp(a[i]);
    return r;
}

/// `exp2` of each element.
[Differentiable] CoopVec<T, N> exp2<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> a)
{
    CoopVec<T, N> r;
    [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = exp2(a[i]);
    return r;
}

/// `log` of each element.
[Differentiable] CoopVec<T, N> log<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> a)
{
    CoopVec<T, N> r;
    [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = log(a[i]);
    return r;
}

/// `log2` of each element.
[Differentiable] CoopVec<T, N> log2<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> a)
{
    CoopVec<T, N> r;
    [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = log2(a[i]);
    return r;
}

/// `tanh` of each element.
[Differentiable] CoopVec<T, N> tanh<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> a)
{
    CoopVec<T, N> r;
    [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = tanh(a[i]);
    return r;
}

/// `atan` of each element.
[Differentiable] CoopVec<T, N> atan<T : __BuiltinFloatingPointType, let N : int>(CoopVec<T, N> a)
{
    CoopVec<T, N> r;
    [MaxIters(N)] for (int i = 0; i < N; i++) r.__data[i] = atan(a[i]);
    return r;
}

/// Reads a cooperative vector from memory.
CoopVec<T, N> coopVecLoad<let N : int, T : __BuiltinArithmeticType>(ByteAddressBuffer buffer, int byteOffset = 0)
{
    return CoopVec<T, N>.load(buffer, byteOffset);
}
/// Reads a cooperative vector from memory.
CoopVec<T, N> coopVecLoad<let N : int, T : __BuiltinArithmeticType>(RWByteAddressBuffer buffer, int byteOffset = 0)
{
    return CoopVec<T, N>.load(buffer, byteOffset);
}
/// Reads a cooperative vector from memory.
CoopVec<T, N> coopVecLoad<let N : int, T : __BuiltinArithmeticType, L : IBufferDataLayout>(
    StructuredBuffer<T, L> buffer, int byteOffset = 0)
{
    return CoopVec<T, N>.load(buffer, byteOffset);
}
/// Reads a cooperative vector from memory.
CoopVec<T, N> coopVecLoad<let N : int, T : __BuiltinArithmeticType, L : IBufferDataLayout>(
    RWStructuredBuffer<T, L> buffer, int byteOffset = 0)
{
    return CoopVec<T, N>.load(buffer, byteOffset);
}
/// Reads a cooperative vector from memory.
CoopVec<T, N> coopVecLoad<let N : int, T : __BuiltinArithmeticType>(T* buffer, int byteOffset = 0)
{
    return CoopVec<T, N>.load(buffer, byteOffset);
}

/// Reads a cooperative vector that other threads have made visible.
CoopVec<T, N> coopVecLoadCoherent<let N : int, T : __BuiltinArithmeticType>(T* buffer, int byteOffset = 0,
                                                                            MemoryScope scope = MemoryScope.Device)
{
    return CoopVec<T, N>.loadCoherent(buffer, byteOffset, scope);
}

/// Reads a cooperative vector from group-shared memory.
CoopVec<T, N> coopVecLoadGroupshared<let N : int, T : __BuiltinArithmeticType, let M : int>(__constref T[M] data,
                                                                                            int byteOffset = 0)
{
    return CoopVec<T, N>.load(data, byteOffset);
}
