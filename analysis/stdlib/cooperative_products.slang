// Products of cooperative vectors with matrices in memory. The CPU and CUDA devices compute them in each thread.

/// How a matrix lies in memory.
enum CoopVecMatrixLayout { RowMajor, ColumnMajor, InferencingOptimal, TrainingOptimal }

/// How stored numbers are to be read.
enum CoopVecComponentType
{
    FloatE4M3, FloatE5M2, Float16, Float32, Float64, SignedInt8, SignedInt16, SignedInt32, SignedInt64,
    SignedInt8Packed,
    UnsignedInt8, UnsignedInt16, UnsignedInt32, UnsignedInt64, UnsignedInt8Packed
}

/// A matrix in memory times a vector.
CoopVec<T, M> coopVecMatMul<T : __BuiltinArithmeticType, let M : int, let K : int, U : __BuiltinArithmeticType, B>(
    CoopVec<U, K> input, CoopVecComponentType inputType, B weights, int weightsOffset, CoopVecComponentType matrixType,
    CoopVecMatrixLayout layout, bool transpose, uint stride)
{
    return __coopProduct<T, M>(input, inputType, K, __Buffered(__bytesOf(weights)), weightsOffset, matrixType, layout,
                               transpose, stride);
}
/// A matrix in memory times a vector.
CoopVec<T, M> coopVecMatMul<T : __BuiltinArithmeticType, let M : int, let K : int, U : __BuiltinArithmeticType>(
    CoopVec<U, K> input, CoopVecComponentType inputType, void* weights, CoopVecComponentType matrixType,
    CoopVecMatrixLayout layout, bool transpose, uint stride)
{
    return __coopProduct<T, M>(input, inputType, K, __Addressed(weights), 0, matrixType, layout, transpose, stride);
}

/// A matrix in memory times a vector of packed bytes.
CoopVec<T, M>
    coopVecMatMulPacked<T : __BuiltinArithmeticType, let M : int, let K : int, U : __BuiltinArithmeticType, B>(
        CoopVec<U, K> input, CoopVecComponentType inputType, int k, B weights, int weightsOffset,
        CoopVecComponentType matrixType, CoopVecMatrixLayout layout, bool transpose, uint stride)
{
    return __coopProduct<T, M>(input, inputType, k, __Buffered(__bytesOf(weights)), weightsOffset, matrixType, layout,
                               transpose, stride);
}
/// A matrix in memory times a vector of packed bytes.
CoopVec<T, M> coopVecMatMulPacked<T : __BuiltinArithmeticType, let M : int, let K : int, U : __BuiltinArithmeticType>(
    CoopVec<U, K> input, CoopVecComponentType inputType, int k, void* weights, CoopVecComponentType matrixType,
    CoopVecMatrixLayout layout, bool transpose, uint stride)
{
    return __coopProduct<T, M>(input, inputType, k, __Addressed(weights), 0, matrixType, layout, transpose, stride);
}

/// A matrix in memory times a vector, plus a bias.
CoopVec<T, M>
    coopVecMatMulAdd<T : __BuiltinArithmeticType, let M : int, let K : int, U : __BuiltinArithmeticType, B, C>(
        CoopVec<U, K> input, CoopVecComponentType inputType, B weights, int weightsOffset,
        CoopVecComponentType matrixType, C bias, int biasOffset, CoopVecComponentType biasType,
        CoopVecMatrixLayout layout, bool transpose, uint stride)
{
    return __coopProduct<T, M>(input, inputType, K, __Buffered(__bytesOf(weights)), weightsOffset, matrixType, layout,
                               transpose, stride) +
        __coopBias<T, M>(__Buffered(__bytesOf(bias)), biasOffset, biasType);
}
/// A matrix in memory times a vector, plus a bias.
CoopVec<T, M> coopVecMatMulAdd<T : __BuiltinArithmeticType, let M : int, let K : int, U : __BuiltinArithmeticType>(
    CoopVec<U, K> input, CoopVecComponentType inputType, void* weights, CoopVecComponentType matrixType,
    void* bias, CoopVecComponentType biasType, CoopVecMatrixLayout layout, bool transpose, uint stride)
{
    return __coopProduct<T, M>(input, inputType, K, __Addressed(weights), 0, matrixType, layout, transpose, stride) +
        __coopBias<T, M>(__Addressed(bias), 0, biasType);
}

/// A matrix in memory times a vector of packed bytes, plus a bias.
CoopVec<T, M>
    coopVecMatMulAddPacked<T : __BuiltinArithmeticType, let M : int, let K : int, U : __BuiltinArithmeticType, B, C>(
        CoopVec<U, K> input, CoopVecComponentType inputType, int k, B weights, int weightsOffset,
        CoopVecComponentType matrixType, C bias, int biasOffset, CoopVecComponentType biasType,
        CoopVecMatrixLayout layout, bool transpose, uint stride)
{
    return __coopProduct<T, M>(input, inputType, k, __Buffered(__bytesOf(weights)), weightsOffset, matrixType, layout,
                               transpose, stride) +
        __coopBias<T, M>(__Buffered(__bytesOf(bias)), biasOffset, biasType);
}
/// A matrix in memory times a vector of packed bytes, plus a bias.
CoopVec<T, M>
    coopVecMatMulAddPacked<T : __BuiltinArithmeticType, let M : int, let K : int, U : __BuiltinArithmeticType>(
        CoopVec<U, K> input, CoopVecComponentType inputType, int k, void* weights, CoopVecComponentType matrixType,
        void* bias, CoopVecComponentType biasType, CoopVecMatrixLayout layout, bool transpose, uint stride)
{
    return __coopProduct<T, M>(input, inputType, k, __Addressed(weights), 0, matrixType, layout, transpose, stride) +
        __coopBias<T, M>(__Addressed(bias), 0, biasType);
}

/// Adds the outer product of two vectors to a matrix in memory.
void coopVecOuterProductAccumulate<T : __BuiltinArithmeticType, let M : int, let N : int, B>(
    CoopVec<T, M> a, CoopVec<T, N> b, B weights, int weightsOffset, uint stride, CoopVecMatrixLayout layout,
    CoopVecComponentType matrixType)
{
    __coopAccumulate(a, b, __Buffered(__bytesOf(weights)), weightsOffset, stride, layout, matrixType);
}
/// Adds the outer product of two vectors to a matrix in memory.
void coopVecOuterProductAccumulate<T : __BuiltinArithmeticType, let M : int, let N : int>(
    CoopVec<T, M> a, CoopVec<T, N> b, void* weights, uint stride, CoopVecMatrixLayout layout,
    CoopVecComponentType matrixType)
{
    __coopAccumulate(a, b, __Addressed(weights), 0, stride, layout, matrixType);
}

/// Adds a vector to one in memory.
void coopVecReduceSumAccumulate<T : __BuiltinArithmeticType, let N : int, B>(CoopVec<T, N> v, B buffer, int offset)
{
    __coopAccumulate(v, __Buffered(__bytesOf(buffer)), offset);
}
/// Adds a vector to one in memory.
void coopVecReduceSumAccumulate<T : __BuiltinArithmeticType, let N : int>(CoopVec<T, N> v, void* buffer)
{
    __coopAccumulate(v, __Addressed(buffer), 0);
}

interface __IBytes
{
    V read<V>(uint at);
    /// Atomically.
    void add<V>(uint at, V term);
}

struct __Buffered : __IBytes
{
    RWByteAddressBuffer buffer;
    V read<V>(uint at) { return buffer.Load<V>(at); }
    void add<V>(uint at, V term) { __atomicAdd(*__bufferElement<V, RWByteAddressBuffer, uint>(buffer, at), term); }
}

struct __Addressed : __IBytes
{
    void* start;
    V read<V>(uint at) { return *(V*)((uint8_t*)start + at); }
    void add<V>(uint at, V term) { __atomicAdd(*(V*)((uint8_t*)start + at), term); }
}

void __coopAccumulate<T : __BuiltinArithmeticType, let N : int, B : __IBytes>(CoopVec<T, N> v, B sums, int start)
{
    __target_switch
    {
    case cpp:
    case cuda:
        for (int i = 0; i < N; i++)
            sums.add(start + i * sizeof(T), v[i]);
    }
}

void __coopAccumulate<T : __BuiltinArithmeticType, let M : int, let N : int, B : __IBytes>(
    CoopVec<T, M> a, CoopVec<T, N> b, B sums, int start, uint stride, CoopVecMatrixLayout layout,
    CoopVecComponentType type)
{
    __target_switch
    {
    case cpp:
    case cuda:
        static_assert(layout == CoopVecMatrixLayout.RowMajor || layout == CoopVecMatrixLayout.ColumnMajor,
            "this device has only the RowMajor and ColumnMajor layouts");
        static_assert(type == CoopVecComponentType.Float16 || type == CoopVecComponentType.Float32,
            "this device accumulates only into Float16 and Float32");
        bool byRows = layout == CoopVecMatrixLayout.RowMajor;
        for (int row = 0; row < M; row++)
            for (int column = 0; column < N; column++)
            {
                float term = __convert<float>(a[row]) * __convert<float>(b[column]);
                uint line = start + stride * (byRows ? row : column);
                uint index = byRows ? column : row;
                if (type == CoopVecComponentType.Float16)
                    sums.add(line + 2 * index, half(term));
                else
                    sums.add(line + 4 * index, term);
            }
    }
}

double __coopElement<B : __IBytes>(B bytes, uint start, uint index, CoopVecComponentType type)
{
    switch (type)
    {
    case CoopVecComponentType.FloatE4M3: return double(bytes.read<FloatE4M3>(start + index));
    case CoopVecComponentType.FloatE5M2: return double(bytes.read<FloatE5M2>(start + index));
    case CoopVecComponentType.Float16: return double(bytes.read<half>(start + 2 * index));
    case CoopVecComponentType.Float32: return double(bytes.read<float>(start + 4 * index));
    case CoopVecComponentType.Float64: return double(bytes.read<double>(start + 8 * index));
    case CoopVecComponentType.SignedInt16: return double(bytes.read<int16_t>(start + 2 * index));
    case CoopVecComponentType.SignedInt32: return double(bytes.read<int32_t>(start + 4 * index));
    case CoopVecComponentType.SignedInt64: return double(bytes.read<int64_t>(start + 8 * index));
    case CoopVecComponentType.UnsignedInt16: return double(bytes.read<uint16_t>(start + 2 * index));
    case CoopVecComponentType.UnsignedInt32: return double(bytes.read<uint32_t>(start + 4 * index));
    case CoopVecComponentType.UnsignedInt64: return double(bytes.read<uint64_t>(start + 8 * index));
    case CoopVecComponentType.SignedInt8:
    case CoopVecComponentType.SignedInt8Packed: return double(bytes.read<int8_t>(start + index));
    default: return double(bytes.read<uint8_t>(start + index));
    }
}

/// Rounded to the type that it is to be read as.
double __coopInput<U : __BuiltinArithmeticType, let K : int>(CoopVec<U, K> input, int index, CoopVecComponentType type)
{
    if (type == CoopVecComponentType.SignedInt8Packed || type == CoopVecComponentType.UnsignedInt8Packed)
    {
        uint bits = __convert<uint>(input[index / 4]) >> 8 * (index % 4);
        return type == CoopVecComponentType.SignedInt8Packed ? double(int8_t(bits)) : double(bits & 0xFF);
    }
    double value = __convert<double>(input[index]);
    switch (type)
    {
    case CoopVecComponentType.FloatE4M3: return double(FloatE4M3(value));
    case CoopVecComponentType.FloatE5M2: return double(FloatE5M2(value));
    case CoopVecComponentType.Float16: return double(half(value));
    case CoopVecComponentType.SignedInt8: return clamp(round(value), -128.0L, 127.0L);
    case CoopVecComponentType.UnsignedInt8: return clamp(round(value), 0.0L, 255.0L);
    default: return value;
    }
}

CoopVec<T, M>
    __coopProduct<T : __BuiltinArithmeticType, let M : int, let K : int, U : __BuiltinArithmeticType, B : __IBytes>(
        CoopVec<U, K> input, CoopVecComponentType inputType, int k, B weights, int start,
        CoopVecComponentType matrixType, CoopVecMatrixLayout layout, bool transpose, uint stride)
{
    __target_switch
    {
    case cpp:
    case cuda:
        static_assert(layout == CoopVecMatrixLayout.RowMajor || layout == CoopVecMatrixLayout.ColumnMajor,
            "this device has only the RowMajor and ColumnMajor layouts");
        bool byRows = (layout == CoopVecMatrixLayout.RowMajor) != transpose;
        CoopVec<T, M> result;
        for (int row = 0; row < M; row++)
        {
            double sum = 0;
            for (int column = 0; column < k; column++)
                sum += __coopInput(input, column, inputType) *
                    __coopElement(weights, start + stride * (byRows ? row : column), byRows ? column : row, matrixType);
            result[row] = __convert<T>(sum);
        }
        return result;
    }
}

CoopVec<T, M> __coopBias<T : __BuiltinArithmeticType, let M : int, B : __IBytes>(B bias, int start,
                                                                                 CoopVecComponentType type)
{
    CoopVec<T, M> result;
    for (int row = 0; row < M; row++)
        result[row] = __convert<T>(__coopElement(bias, start, row, type));
    return result;
}

extension<T : __BuiltinArithmeticType, let N : int> CoopVec<T, N>
{
    /// Adds a matrix in memory times a vector.
    [mutating] void matMulAccum<U : __BuiltinArithmeticType, let K : int, B>(
        CoopVec<U, K> input, CoopVecComponentType inputType, B weights, int weightsOffset,
        CoopVecComponentType matrixType, CoopVecMatrixLayout layout, bool transpose, uint stride)
    {
        this = this + coopVecMatMul<T, N>(input, inputType, weights, weightsOffset, matrixType,
            layout, transpose, stride);
    }
    /// Adds a matrix in memory times a vector.
    [mutating] void matMulAccumPacked<U : __BuiltinArithmeticType, let K : int, B>(
        CoopVec<U, K> input, CoopVecComponentType inputType, int k, B weights, int weightsOffset,
        CoopVecComponentType matrixType, CoopVecMatrixLayout layout, bool transpose, uint stride)
    {
        this = this + coopVecMatMulPacked<T, N>(input, inputType, k, weights, weightsOffset, matrixType,
            layout, transpose, stride);
    }
    /// Adds a matrix in memory times a vector, and a bias.
    [mutating] void matMulAddAccum<U : __BuiltinArithmeticType, let K : int, B, C>(
        CoopVec<U, K> input, CoopVecComponentType inputType, B weights, int weightsOffset,
        CoopVecComponentType matrixType, C bias, int biasOffset, CoopVecComponentType biasType,
        CoopVecMatrixLayout layout, bool transpose, uint stride)
    {
        this = this + coopVecMatMulAdd<T, N>(input, inputType, weights, weightsOffset, matrixType,
            bias, biasOffset, biasType, layout, transpose, stride);
    }
    /// Adds a matrix in memory times a vector, and a bias.
    [mutating] void matMulAddAccumPacked<U : __BuiltinArithmeticType, let K : int, B, C>(
        CoopVec<U, K> input, CoopVecComponentType inputType, int k, B weights, int weightsOffset,
        CoopVecComponentType matrixType, C bias, int biasOffset, CoopVecComponentType biasType,
        CoopVecMatrixLayout layout, bool transpose, uint stride)
    {
        this = this + coopVecMatMulAddPacked<T, N>(input, inputType, k, weights, weightsOffset, matrixType,
            bias, biasOffset, biasType, layout, transpose, stride);
    }
}
