// What code written for other compilers, or for one target, expects to find.

/// A reference to a `T`, as a function's result.
[__builtin(Opaque)] struct Ref<T> {}

/// Vulkan's buffer addresses, as DXC spells them.
namespace vk
{
    /// The address of a `T` in a buffer.
    struct BufferPointer<T, let Alignment : int = 0>
    {
        T* _ptr;
        __init(T* ptr) { _ptr = ptr; }
        __init(uint64_t address) { _ptr = (T*)address; }
        /// What it points to.
        Ref<T> Get() { return *_ptr; }
        /// The plain pointer.
        T* getPtr() { return _ptr; }
    }

    /// The same address as a pointer to a related type.
    BufferPointer<U, alignment> static_pointer_cast<U, let alignment : int = 0, T, let a : int>(
        BufferPointer<T, a> source)
    {
        return BufferPointer<U, alignment>((U*)source._ptr);
    }

    /// The same address as a pointer to any type.
    BufferPointer<U, alignment> reinterpret_pointer_cast<U, let alignment : int = 0, T, let a : int>(
        BufferPointer<T, a> source)
    {
        return BufferPointer<U, alignment>((U*)source._ptr);
    }
}

extension uint64_t
{
    __init<T, let a : int>(vk.BufferPointer<T, a> pointer) { this = uint64_t(pointer._ptr); }
}

/// The address of a `T` that is only read.
struct ConstBufferPointer<T, int alignment = 16>
{
    T* _ptr;
    __init(T* ptr) { _ptr = ptr; }
    __init(uint64_t address) { _ptr = (T*)address; }
    __subscript(int index) -> T { get { return _ptr[index]; } }
    /// What it points to.
    T get() { return *_ptr; }
    /// The plain pointer.
    T* getPtr() { return _ptr; }
    /// The pointer to an address.
    static ConstBufferPointer<T> fromUInt(uint64_t address) { return ConstBufferPointer<T>(address); }
    /// The address.
    uint64_t toUInt() { return uint64_t(_ptr); }
    /// Whether it is not null.
    bool isValid() { return _ptr != nullptr; }
}

/// An array whose elements are all the same.
Array<T, N> makeArrayFromElement<T, let N : int>(T element)
{
    Array<T, N> result;
    for (int i = 0; i < N; i++)
        result[i] = element;
    return result;
}
/// An array whose elements are all the same.
[Differentiable] Array<T, N> makeArrayFromElement<T : IDifferentiable, let N : int>(T element)
{
    Array<T, N> result;
    [MaxIters(N)] for (int i = 0; i < N; i++)
        result[i] = element;
    return result;
}

/// Stops the program.
void abort() { abort(""); }
/// Stops the program with a message, formatted as by `printf`.
[ForceInline] void abort<each T>(NativeString format, expand each T arguments)
{
    let message = makeTuple(expand each arguments);
    spirv_asm { __abort $format $message };
}

/// Reads a group-shared value that is the same for the whole group, between two barriers.
T workgroupUniformLoad<T>(__ref T value)
{
    GroupMemoryBarrierWithGroupSync();
    T result = value;
    GroupMemoryBarrierWithGroupSync();
    return result;
}

/// Calls `cooperate` once for each distinct `input` in the wave where that is possible, else `fallback`.
C saturated_cooperation<A : __BuiltinType, B, C>(functype(A, B) -> C cooperate, functype(A, B) -> C fallback, A input,
                                                 B other);

/// Atomically adds to a `half` by way of the word that holds it.
void InterlockedAddF16Emulated(half* destination, half value, out half original)
{
    original = __atomicAdd(*destination, value);
}

/// The address of a byte address buffer's first word.
Ptr<uint[]> __getByteAddressBufferPtr(ByteAddressBuffer buffer)
{
    return Ptr<uint[]>(__bufferElement<uint, ByteAddressBuffer, uint>(buffer, 0u));
}
/// The address of a byte address buffer's first word.
Ptr<uint[]> __getByteAddressBufferPtr(RWByteAddressBuffer buffer)
{
    return Ptr<uint[]>(__bufferElement<uint, RWByteAddressBuffer, uint>(buffer, 0u));
}

/// The same memory as a buffer of `T`.
[__intrinsic(BitCast)] StructuredBuffer<T> __getEquivalentStructuredBuffer<T>(ByteAddressBuffer buffer);
/// The same memory as a buffer of `T`.
[__intrinsic(BitCast)] RWStructuredBuffer<T> __getEquivalentStructuredBuffer<T>(RWByteAddressBuffer buffer);

/// Converts a number to another type.
[__inline(Convert)] T __int_cast<T : __BuiltinArithmeticType, U : __BuiltinArithmeticType>(U value);
/// Converts each element to another type.
[__inline(Convert)]
vector<T, N> __int_cast<T : __BuiltinArithmeticType, U : __BuiltinArithmeticType, let N : int>(vector<U, N> value);

/// The product of a value and a derivative.
[Differentiable] T __mul_p_d<T : __RealShape>(T a, T b) { return a * b; }

/// Applies `add` to a variable atomically, and gives what it held.
T __atomic_add<T>(__ref T place, T value, MemoryOrder order = MemoryOrder.Relaxed)
{
    return __ordered(__atomicAdd(place, value), order);
}

/// Applies `add` to a variable atomically.
void __atomic_reduce_add<T>(__ref T place, T value, MemoryOrder order = MemoryOrder.Relaxed)
{
    __atomic_add(place, value, order);
}

/// Applies `sub` to a variable atomically, and gives what it held.
T __atomic_sub<T : __NumberShape>(__ref T place, T value, MemoryOrder order = MemoryOrder.Relaxed)
{
    return __ordered(__atomicAdd(place, -value), order);
}

/// Applies `sub` to a variable atomically.
void __atomic_reduce_sub<T : __NumberShape>(__ref T place, T value, MemoryOrder order = MemoryOrder.Relaxed)
{
    __atomic_sub(place, value, order);
}

/// Applies `min` to a variable atomically, and gives what it held.
T __atomic_min<T>(__ref T place, T value, MemoryOrder order = MemoryOrder.Relaxed)
{
    return __ordered(__atomicMin(place, value), order);
}

/// Applies `min` to a variable atomically.
void __atomic_reduce_min<T>(__ref T place, T value, MemoryOrder order = MemoryOrder.Relaxed)
{
    __atomic_min(place, value, order);
}

/// Applies `max` to a variable atomically, and gives what it held.
T __atomic_max<T>(__ref T place, T value, MemoryOrder order = MemoryOrder.Relaxed)
{
    return __ordered(__atomicMax(place, value), order);
}

/// Applies `max` to a variable atomically.
void __atomic_reduce_max<T>(__ref T place, T value, MemoryOrder order = MemoryOrder.Relaxed)
{
    __atomic_max(place, value, order);
}

/// Applies `and` to a variable atomically, and gives what it held.
T __atomic_and<T>(__ref T place, T value, MemoryOrder order = MemoryOrder.Relaxed)
{
    return __ordered(__atomicAnd(place, value), order);
}

/// Applies `and` to a variable atomically.
void __atomic_reduce_and<T>(__ref T place, T value, MemoryOrder order = MemoryOrder.Relaxed)
{
    __atomic_and(place, value, order);
}

/// Applies `or` to a variable atomically, and gives what it held.
T __atomic_or<T>(__ref T place, T value, MemoryOrder order = MemoryOrder.Relaxed)
{
    return __ordered(__atomicOr(place, value), order);
}

/// Applies `or` to a variable atomically.
void __atomic_reduce_or<T>(__ref T place, T value, MemoryOrder order = MemoryOrder.Relaxed)
{
    __atomic_or(place, value, order);
}

/// Applies `xor` to a variable atomically, and gives what it held.
T __atomic_xor<T>(__ref T place, T value, MemoryOrder order = MemoryOrder.Relaxed)
{
    return __ordered(__atomicXor(place, value), order);
}

/// Applies `xor` to a variable atomically.
void __atomic_reduce_xor<T>(__ref T place, T value, MemoryOrder order = MemoryOrder.Relaxed)
{
    __atomic_xor(place, value, order);
}

/// Applies `exchange` to a variable atomically, and gives what it held.
T __atomic_exchange<T>(__ref T place, T value, MemoryOrder order = MemoryOrder.Relaxed)
{
    return __ordered(__atomicExchange(place, value), order);
}

/// Adds one to a variable atomically.
void __atomic_reduce_inc<T : __NumberShape>(__ref T place, MemoryOrder order = MemoryOrder.Relaxed)
{
    __atomic_add(place, T(1), order);
}

/// Takes one from a variable atomically.
void __atomic_reduce_dec<T : __NumberShape>(__ref T place, MemoryOrder order = MemoryOrder.Relaxed)
{
    __atomic_add(place, T(-1), order);
}

extension RWByteAddressBuffer
{
    /// Atomically adds to two halves that are packed in one word, and gives what it held.
    uint _NvInterlockedAddFp16x2(uint byteAddress, uint halves)
    {
        return bit_cast<uint>(
            __atomicAdd(*__bufferElement<half2, This, uint>(this, byteAddress), bit_cast<half2>(halves)));
    }
}

/// The number of groups in the launch.
uint3 WorkgroupCount() { return spirv_asm { result:$$uint3 = OpLoad builtin(NumWorkgroups:uint3) }; }

/// The shader clock, low word first.
uint2 clock2x32ARB() { return spirv_asm { result:$$uint2 = OpReadClockKHR Subgroup }; }

/// The shader clock.
uint64_t clockARB() { return bit_cast<uint64_t>(clock2x32ARB()); }

/// Another name for `uint`.
typealias UINT = uint;

/// Atomically adds to two halves at once.
void InterlockedAddF16x2(half2* destination, half2 value, out half2 original)
{
    original = __atomicAdd(*destination, value);
}

/// Like `saturated_cooperation`, with the wave operations for `A` given.
C saturated_cooperation_using<A, B, C>(functype(A, B) -> C cooperate, functype(A, B) -> C fallback,
    functype(A) -> uint4 waveMatch, functype(A, int) -> A broadcast, A input, B other);

/// A reference to an object of a class that does not keep it alive.
[__builtin(Opaque)] struct NativeRef<T>
{
    __init(T value);
}

/// The differential of a type that has nothing to differentiate.
struct NullDifferential : IDifferentiable
{
    float dummy;
}

/// Memory that is read by byte offset.
interface IPhysicalBuffer
{
    /// The value at an offset.
    T LoadByteOffset<T>(int offset);
    /// The address of the first word.
    Ptr<uint[]> GetBufferPointer();
}

/// Memory that is read and written by byte offset.
interface IRWPhysicalBuffer : IPhysicalBuffer
{
    /// Writes a value at an offset.
    void StoreByteOffset<T>(int offset, T element);
}

extension ByteAddressBuffer : IPhysicalBuffer
{
    T LoadByteOffset<T>(int offset) { return Load<T>(offset); }
    Ptr<uint[]> GetBufferPointer() { return __getByteAddressBufferPtr(this); }
}

extension RWByteAddressBuffer : IRWPhysicalBuffer
{
    T LoadByteOffset<T>(int offset) { return Load<T>(offset); }
    Ptr<uint[]> GetBufferPointer() { return __getByteAddressBufferPtr(this); }
    void StoreByteOffset<T>(int offset, T element) { Store<T>(offset, element); }
}
