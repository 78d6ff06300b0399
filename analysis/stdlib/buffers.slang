// Buffers of structured elements, and the blocks that hold uniform parameters.

/// Uniform parameters in one buffer. The members of `T` are reached through it.
[__builtin(Block)] struct ConstantBuffer<T, L : IBufferDataLayout = DefaultDataLayout> {}

/// Uniform data and resources that are bound together. The members of `T` are reached through it.
[__builtin(Block)] struct ParameterBlock<T> {}

/// Uniform parameters read through the texture cache. The members of `T` are reached through it.
[__builtin(Block)] struct TextureBuffer<T> {}

/// A GLSL `buffer` block. The members of `T` are reached through it.
[__builtin(Block)] struct GLSLShaderStorageBuffer<T, L : IBufferDataLayout = DefaultDataLayout> {}

[__intrinsic(BufferCount)] uint __bufferCount<B>(B buffer);
[__intrinsic(BufferCount)] uint2 __bufferCountAndStride<B>(B buffer);
[__intrinsic(BufferCounter)] Ptr<uint> __bufferCounter<B>(B buffer);
[__intrinsic(BufferElement)] Ptr<T> __bufferElement<T, B, I : __BuiltinIntegerType>(B buffer, I index);

/// What every structured buffer can do.
[sealed] interface __StructuredBuffer<T>
{
    /// The number of elements, and the bytes from one to the next.
    void GetDimensions(out uint numStructs, out uint stride)
    {
        numStructs = __bufferCount(this);
        __target_switch
        {
        case spirv:
        case wgsl:
        case hlsl:
            stride = uint(sizeof(T[2]) - sizeof(T));
            return;
        default:
            stride = __bufferCountAndStride(this).y;
        }
    }
}

/// What a structured buffer can do when it has indices.
[sealed] interface __IndexedBuffer<T> : __StructuredBuffer<T>
{
    /// The element at an index.
    T Load<I : __BuiltinIntegerType>(I location) { return *__bufferElement<T, This, I>(this, location); }

    /// The element at an index; `CheckAccessFullyMapped(status)` tells whether its memory is resident.
    T Load<I : __BuiltinIntegerType>(I location, out uint status)
    {
        status = __residency();
        return *__bufferElement<T, This, I>(this, location);
    }
}

/// What a structured buffer can do with its hidden counter.
[sealed] interface __CountedBuffer
{
    /// Adds one to the counter atomically, and gives its value from before.
    uint IncrementCounter() { return __atomicAdd(*__bufferCounter(this), 1u); }

    /// Takes one from the counter atomically, and gives its new value.
    uint DecrementCounter() { return __atomicAdd(*__bufferCounter(this), ~0u) - 1u; }
}

/// A read-only array of `T` in device memory.
[__builtin(Opaque)] struct StructuredBuffer<T, L : IBufferDataLayout = DefaultDataLayout>
    : __IndexedBuffer<T>, IArray<T>
{
    /// The element at an index.
    __generic<I : __BuiltinIntegerType> __subscript(I index) -> T
    {
        [__intrinsic(BufferElement)] [__readonly] [nonmutating] ref;
    }

    /// The number of elements.
    int getCount() { return int(__bufferCount(this)); }
}

/// An array of `T` in device memory that a shader can read and write.
[__builtin(Opaque)] struct RWStructuredBuffer<T, L : IBufferDataLayout = DefaultDataLayout>
    : __IndexedBuffer<T>, __CountedBuffer, IRWArray<T>
{
    /// The element at an index.
    __generic<I : __BuiltinIntegerType> __subscript(I index) -> T { [__intrinsic(BufferElement)] [nonmutating] ref; }

    /// The number of elements.
    int getCount() { return int(__bufferCount(this)); }
}

/// A `RWStructuredBuffer` whose accesses by overlapping fragments happen in the order of their primitives.
[__builtin(Opaque)] struct RasterizerOrderedStructuredBuffer<T, L : IBufferDataLayout = DefaultDataLayout>
    : __IndexedBuffer<T>, __CountedBuffer, IRWArray<T>
{
    /// The element at an index.
    __generic<I : __BuiltinIntegerType> __subscript(I index) -> T { [__intrinsic(BufferElement)] [nonmutating] ref; }

    /// The number of elements.
    int getCount() { return int(__bufferCount(this)); }
}

/// A buffer that threads add elements to, in no set order.
[__builtin(Opaque)] struct AppendStructuredBuffer<T, L : IBufferDataLayout = DefaultDataLayout> : __StructuredBuffer<T>
{
    /// Stores a value after the last one.
    void Append(T value) { *__bufferElement<T, This, uint>(this, __atomicAdd(*__bufferCounter(this), 1u)) = value; }
}

/// A buffer that threads take elements from, in no set order.
[__builtin(Opaque)] struct ConsumeStructuredBuffer<T, L : IBufferDataLayout = DefaultDataLayout> : __StructuredBuffer<T>
{
    /// Removes the last element and gives it.
    T Consume() { return *__bufferElement<T, This, uint>(this, __atomicAdd(*__bufferCounter(this), ~0u) - 1u); }
}

/// The address of a buffer's first element.
Ptr<T[]> __getStructuredBufferPtr<T, L : IBufferDataLayout>(RWStructuredBuffer<T, L> buffer)
{
    return Ptr<T[]>(__bufferElement<T, RWStructuredBuffer<T, L>, uint>(buffer, 0u));
}

/// The address of a buffer's first element.
Ptr<T[]> __getStructuredBufferPtr<T, L : IBufferDataLayout>(StructuredBuffer<T, L> buffer)
{
    return Ptr<T[]>(__bufferElement<T, StructuredBuffer<T, L>, uint>(buffer, 0u));
}

/// The value at a pointer whose address is a multiple of `alignment`.
T loadAligned<int alignment, T, Access access, AddressSpace space, L : IBufferDataLayout>(
    Ptr<T, access, space, L> pointer)
{
    return *pointer;
}

/// Stores through a pointer whose address is a multiple of `alignment`.
void storeAligned<int alignment, T, AddressSpace space, L : IBufferDataLayout>(
    Ptr<T, Access.ReadWrite, space, L> pointer, T value)
{
    *pointer = value;
}

/// The same index, marked as one that may differ between the threads of a wave when it selects a resource.
[__intrinsic(NonUniform)] T NonUniformResourceIndex<T>(T index);
