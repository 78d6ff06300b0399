// Atomic operations and barriers.

/// A scalar that can be loaded, stored and exchanged atomically.
[sealed] interface IAtomicable {}

/// A scalar with atomic sums, minima and maxima.
[sealed] interface IArithmeticAtomicable : IAtomicable, IArithmetic {}

/// An integer with atomic bitwise operations.
[sealed] interface IBitAtomicable : IArithmeticAtomicable, IInteger {}

/// How an atomic operation orders the thread's other memory accesses.
enum MemoryOrder { Relaxed, Acquire, Release, AcquireRelease, SeqCst }

[__intrinsic(AtomicAdd)] T __atomicAdd<T>(__ref T place, T value);
[__intrinsic(AtomicMin)] T __atomicMin<T>(__ref T place, T value);
[__intrinsic(AtomicMax)] T __atomicMax<T>(__ref T place, T value);
[__intrinsic(AtomicAnd)] T __atomicAnd<T>(__ref T place, T value);
[__intrinsic(AtomicOr)] T __atomicOr<T>(__ref T place, T value);
[__intrinsic(AtomicXor)] T __atomicXor<T>(__ref T place, T value);
[__intrinsic(AtomicExchange)] T __atomicExchange<T>(__ref T place, T value);
[__intrinsic(AtomicCompareExchange)] T __atomicCompareExchange<T>(__ref T place, T expected, T value);
[__intrinsic(Barrier)] void __barrier();
[__intrinsic(Fence)] void __fence();

[__intrinsic(AtomicLoad)] T __atomicLoad<T>(__ref T place);

// As `ir::BarrierOption` numbers them.
static const uint __ordersGroupShared = 1;
static const uint __ordersDevice = 2;
static const uint __waitsForGroup = 4;
static const uint __waitsForWave = 8;

[__intrinsic(MemoryBarrier)] void __memoryBarrier(uint options);

[ForceInline] void __synchronize(uint options)
{
    __target_switch
    {
    case spirv:
    case wgsl:
    case hlsl:
        return __memoryBarrier(options);
    default:
        if (options != (__ordersGroupShared | __waitsForGroup))
            __fence();
        if ((options & __waitsForGroup) != 0)
            __barrier();
    }
}

void __order(MemoryOrder order)
{
    if (order != MemoryOrder.Relaxed)
        __fence();
}

T __ordered<T>(T result, MemoryOrder order)
{
    __order(order);
    return result;
}

/// A value in device or `groupshared` memory that threads read and change atomically.
struct Atomic<T : IAtomicable>
{
    T __value;

    /// The value.
    [__ref] T load(MemoryOrder order = MemoryOrder.Relaxed)
    {
        __target_switch
        {
        case spirv:
        case wgsl:
        case hlsl:
            return __ordered(__atomicLoad(__value), order);
        default:
            return __ordered(__atomicCompareExchange(__value, __zero<T>(), __zero<T>()), order);
        }
    }

    /// Replaces the value.
    [__ref] void store(T newValue, MemoryOrder order = MemoryOrder.Relaxed) { exchange(newValue, order); }

    /// Replaces the value, and gives the old one.
    [__ref] T exchange(T newValue, MemoryOrder order = MemoryOrder.Relaxed)
    {
        __order(order);
        return __ordered(__atomicExchange(__value, newValue), order);
    }

    /// Replaces the value if it is `compareValue`, and gives the old one either way.
    [__ref] T compareExchange(T compareValue, T newValue, MemoryOrder successOrder = MemoryOrder.Relaxed,
                              MemoryOrder failOrder = MemoryOrder.Relaxed)
    {
        __order(successOrder);
        return __ordered(__atomicCompareExchange(__value, compareValue, newValue), successOrder);
    }
}

extension<T : IArithmeticAtomicable> Atomic<T>
{
    /// Adds to the value, and gives the old value.
    [__ref] T add(T value, MemoryOrder order = MemoryOrder.Relaxed)
    {
        __order(order);
        return __ordered(__atomicAdd(__value, value), order);
    }

    /// Adds to the value.
    [__ref] void reduceAdd(T value, MemoryOrder order = MemoryOrder.Relaxed) { add(value, order); }

    /// Subtracts from the value, and gives the old value.
    [__ref] T sub(T value, MemoryOrder order = MemoryOrder.Relaxed)
    {
        __order(order);
        return __ordered(__atomicAdd(__value, value.neg()), order);
    }

    /// Subtracts from the value.
    [__ref] void reduceSub(T value, MemoryOrder order = MemoryOrder.Relaxed) { sub(value, order); }

    /// Keeps the lesser value, and gives the old value.
    [__ref] T min(T value, MemoryOrder order = MemoryOrder.Relaxed)
    {
        __order(order);
        return __ordered(__atomicMin(__value, value), order);
    }

    /// Keeps the lesser value.
    [__ref] void reduceMin(T value, MemoryOrder order = MemoryOrder.Relaxed) { min(value, order); }

    /// Keeps the greater value, and gives the old value.
    [__ref] T max(T value, MemoryOrder order = MemoryOrder.Relaxed)
    {
        __order(order);
        return __ordered(__atomicMax(__value, value), order);
    }

    /// Keeps the greater value.
    [__ref] void reduceMax(T value, MemoryOrder order = MemoryOrder.Relaxed) { max(value, order); }
}

extension<T : IBitAtomicable> Atomic<T>
{
    /// Applies `&`, and gives the old value.
    [__ref] T and(T value, MemoryOrder order = MemoryOrder.Relaxed)
    {
        __order(order);
        return __ordered(__atomicAnd(__value, value), order);
    }

    /// Applies `&`.
    [__ref] void reduceAnd(T value, MemoryOrder order = MemoryOrder.Relaxed) { and(value, order); }

    /// Applies `|`, and gives the old value.
    [__ref] T or(T value, MemoryOrder order = MemoryOrder.Relaxed)
    {
        __order(order);
        return __ordered(__atomicOr(__value, value), order);
    }

    /// Applies `|`.
    [__ref] void reduceOr(T value, MemoryOrder order = MemoryOrder.Relaxed) { or(value, order); }

    /// Applies `^`, and gives the old value.
    [__ref] T xor(T value, MemoryOrder order = MemoryOrder.Relaxed)
    {
        __order(order);
        return __ordered(__atomicXor(__value, value), order);
    }

    /// Applies `^`.
    [__ref] void reduceXor(T value, MemoryOrder order = MemoryOrder.Relaxed) { xor(value, order); }

    /// Adds one, and gives the old value.
    [__ref] T increment(MemoryOrder order = MemoryOrder.Relaxed)
    {
        __order(order);
        return __ordered(__atomicAdd(__value, T(1)), order);
    }

    /// Adds one.
    [__ref] void reduceInc(MemoryOrder order = MemoryOrder.Relaxed) { increment(order); }

    /// Subtracts one, and gives the old value.
    [__ref] T decrement(MemoryOrder order = MemoryOrder.Relaxed)
    {
        __order(order);
        return __ordered(__atomicAdd(__value, T(-1)), order);
    }

    /// Subtracts one.
    [__ref] void reduceDec(MemoryOrder order = MemoryOrder.Relaxed) { decrement(order); }
}

/// Changes an `Atomic` atomically, and gives its new value.
__generic<T : IArithmeticAtomicable> T operator+=(__ref Atomic<T> atomic, T value) { return atomic.add(value) + value; }
__generic<T : IArithmeticAtomicable> T operator-=(__ref Atomic<T> atomic, T value) { return atomic.sub(value) - value; }
__generic<T : IBitAtomicable> T operator&=(__ref Atomic<T> atomic, T value) { return atomic.and(value) & value; }
__generic<T : IBitAtomicable> T operator|=(__ref Atomic<T> atomic, T value) { return atomic.or(value) | value; }
__generic<T : IBitAtomicable> T operator^=(__ref Atomic<T> atomic, T value) { return atomic.xor(value) ^ value; }
__generic<T : IBitAtomicable> __prefix T operator++(__ref Atomic<T> atomic) { return atomic.increment() + T(1); }
__generic<T : IBitAtomicable> __postfix T operator++(__ref Atomic<T> atomic) { return atomic.increment(); }
__generic<T : IBitAtomicable> __prefix T operator--(__ref Atomic<T> atomic) { return atomic.decrement() - T(1); }
__generic<T : IBitAtomicable> __postfix T operator--(__ref Atomic<T> atomic) { return atomic.decrement(); }

/// Adds to what is in device or `groupshared` memory, atomically. `original` gets what was there before.
void InterlockedAdd<T : IArithmeticAtomicable>(__ref T dest, T value, out T original)
{
    original = __atomicAdd(dest, value);
}
void InterlockedAdd<T : IArithmeticAtomicable>(__ref T dest, T value) { __atomicAdd(dest, value); }
void InterlockedAdd(__ref uint dest, int value) { __atomicAdd(dest, uint(value)); }
void InterlockedAdd(__ref int dest, uint value) { __atomicAdd(dest, int(value)); }

/// Keeps the lesser of a value and what is in device or `groupshared` memory, atomically. `original` gets what was there before.
void InterlockedMin<T : IArithmeticAtomicable>(__ref T dest, T value, out T original)
{
    original = __atomicMin(dest, value);
}
void InterlockedMin<T : IArithmeticAtomicable>(__ref T dest, T value) { __atomicMin(dest, value); }
void InterlockedMin(__ref uint dest, int value) { __atomicMin(dest, uint(value)); }

/// Keeps the greater of a value and what is in device or `groupshared` memory, atomically. `original` gets what was there before.
void InterlockedMax<T : IArithmeticAtomicable>(__ref T dest, T value, out T original)
{
    original = __atomicMax(dest, value);
}
void InterlockedMax<T : IArithmeticAtomicable>(__ref T dest, T value) { __atomicMax(dest, value); }
void InterlockedMax(__ref uint dest, int value) { __atomicMax(dest, uint(value)); }

/// Applies `&` to what is in device or `groupshared` memory, atomically. `original` gets what was there before.
void InterlockedAnd<T : IBitAtomicable>(__ref T dest, T value, out T original) { original = __atomicAnd(dest, value); }
void InterlockedAnd<T : IBitAtomicable>(__ref T dest, T value) { __atomicAnd(dest, value); }
void InterlockedAnd(__ref uint dest, int value) { __atomicAnd(dest, uint(value)); }
void InterlockedAnd(__ref int dest, uint value) { __atomicAnd(dest, int(value)); }

/// Applies `|` to what is in device or `groupshared` memory, atomically. `original` gets what was there before.
void InterlockedOr<T : IBitAtomicable>(__ref T dest, T value, out T original) { original = __atomicOr(dest, value); }
void InterlockedOr<T : IBitAtomicable>(__ref T dest, T value) { __atomicOr(dest, value); }
void InterlockedOr(__ref uint dest, int value) { __atomicOr(dest, uint(value)); }
void InterlockedOr(__ref int dest, uint value) { __atomicOr(dest, int(value)); }

/// Applies `^` to what is in device or `groupshared` memory, atomically. `original` gets what was there before.
void InterlockedXor<T : IBitAtomicable>(__ref T dest, T value, out T original) { original = __atomicXor(dest, value); }
void InterlockedXor<T : IBitAtomicable>(__ref T dest, T value) { __atomicXor(dest, value); }
void InterlockedXor(__ref uint dest, int value) { __atomicXor(dest, uint(value)); }
void InterlockedXor(__ref int dest, uint value) { __atomicXor(dest, int(value)); }

/// Replaces what is in device or `groupshared` memory, atomically. `original` gets what was there before.
void InterlockedExchange<T : IAtomicable>(__ref T dest, T value, out T original)
{
    original = __atomicExchange(dest, value);
}
void InterlockedExchange<T : IAtomicable>(__ref T dest, T value) { __atomicExchange(dest, value); }
void InterlockedExchange(__ref uint dest, int value) { __atomicExchange(dest, uint(value)); }
void InterlockedExchange(__ref int dest, uint value) { __atomicExchange(dest, int(value)); }

/// Stores a value if the bits in memory are those of `compare`, atomically. `original` gets what was there before.
void InterlockedCompareExchange<T : IAtomicable>(__ref T dest, T compare, T value, out T original)
{
    original = __atomicCompareExchange(dest, compare, value);
}
void InterlockedCompareExchange<T : IAtomicable>(__ref T dest, T compare, T value)
{
    __atomicCompareExchange(dest, compare, value);
}

/// Stores a value if the bits in memory are those of `compare`, atomically.
void InterlockedCompareStore<T : IAtomicable>(__ref T dest, T compare, T value)
{
    __atomicCompareExchange(dest, compare, value);
}
void InterlockedCompareStore(__ref int dest, uint compare, uint value)
{
    __atomicCompareExchange(dest, int(compare), int(value));
}

/// Stores a value if the bits in memory are those of `compare`, atomically. `original` gets what was there before.
void InterlockedCompareExchangeFloatBitwise<T : IAtomicable>(__ref T dest, T compare, T value, out T original)
{
    original = __atomicCompareExchange(dest, compare, value);
}
void InterlockedCompareExchangeFloatBitwise<T : IAtomicable>(__ref T dest, T compare, T value)
{
    __atomicCompareExchange(dest, compare, value);
}

/// Stores a value if the bits in memory are those of `compare`, atomically.
void InterlockedCompareStoreFloatBitwise<T : IAtomicable>(__ref T dest, T compare, T value)
{
    __atomicCompareExchange(dest, compare, value);
}

/// Completes this thread's earlier accesses to all memory before its later ones.
void AllMemoryBarrier() { __synchronize(__ordersGroupShared | __ordersDevice); }

/// Waits for every thread of the group to get here, with its accesses to all memory complete.
void AllMemoryBarrierWithGroupSync() { __synchronize(__ordersGroupShared | __ordersDevice | __waitsForGroup); }

/// Completes this thread's earlier accesses to device memory before its later ones.
void DeviceMemoryBarrier() { __synchronize(__ordersDevice); }

/// Waits for every thread of the group to get here, with its accesses to device memory complete.
void DeviceMemoryBarrierWithGroupSync() { __synchronize(__ordersDevice | __waitsForGroup); }

/// Completes this thread's earlier accesses to `groupshared` memory before its later ones.
void GroupMemoryBarrier() { __synchronize(__ordersGroupShared); }

/// Waits for every thread of the group to get here, with its accesses to `groupshared` memory complete.
void GroupMemoryBarrierWithGroupSync() { __synchronize(__ordersGroupShared | __waitsForGroup); }
