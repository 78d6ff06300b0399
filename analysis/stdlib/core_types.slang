// The built-in types that are not numbers: arrays, tuples, optionals, pointers, strings and differential pairs.

/// `N` values of one type; the same as `T[N]`.
[__builtin(Array)] struct Array<T, let N : int = 0x7fffffff> : IRWArray<T>
{
    /// The number of elements.
    int getCount() { return N; }
}

extension<T : IDifferentiable, let N : int> Array<T, N> : IDifferentiable
{
    typealias Differential = Array<T.Differential, N>;

    [Differentiable] static Differential dzero()
    {
        Differential result;
        [MaxIters(N)] for (int i = 0; i < N; i++)
            result[i] = T.dzero();
        return result;
    }

    [Differentiable] static Differential dadd(Differential a, Differential b)
    {
        Differential result;
        [MaxIters(N)] for (int i = 0; i < N; i++)
            result[i] = T.dadd(a[i], b[i]);
        return result;
    }
}

extension<T : IDifferentiablePtrType, let N : int> Array<T, N> : IDifferentiablePtrType
{
    typealias Differential = Array<T.Differential, N>;
}

/// A fixed sequence of values of any types, named `_0`, `_1` and so on.
[__builtin(Tuple)] struct Tuple<each T> {}

extension<each T : IComparable> Tuple<T> : IComparable
{
    bool equals(This other)
    {
        bool same = true;
        expand same = same && (each this).equals(each other);
        return same;
    }

    bool lessThan(This other)
    {
        int order = 0;
        expand order = order != 0 ? order : (each this).lessThan(each other) ? -1 : (each this).equals(each other) ? 0
            : 1;
        return order < 0;
    }

    bool lessThanOrEquals(This other) { return !other.lessThan(this); }
}

extension<each T : IDifferentiable> Tuple<T> : IDifferentiable
{
    typealias Differential = Tuple<expand (each T).Differential>;
    [Differentiable] static Differential dzero() { return Differential(expand (each T).dzero()); }
    [Differentiable] static Differential dadd(Differential a, Differential b)
    {
        return Differential(expand (each T).dadd(each a, each b));
    }
}

/// The tuple of its arguments.
[__inline(Aggregate)] Tuple<T> makeTuple<each T>(T values) { return Tuple<T>(expand each values); }

/// The elements of one tuple followed by those of another.
Tuple<T, U> concat<each T, each U>(Tuple<T> first, Tuple<U> second)
{
    return Tuple<T, U>(expand each first, expand each second);
}

/// The type of `none`.
[__builtin(NoneLiteral)] struct __none_t {}

/// A value of type `T`, or `none`.
[__builtin(Optional)] struct Optional<T> : IDefaultInitializable
{
    /// Whether it holds a value.
    const bool hasValue;
    /// The value that it holds.
    const T value;

    __init() { this = none; }
    [__inline(Convert)] __init(T val) { this = val; }
}

extension<T : IDifferentiable> Optional<T> : IDifferentiable
{
    typealias Differential = Optional<T.Differential>;
    [Differentiable] static Differential dzero() { return none; }
    [Differentiable] static Differential dadd(Differential a, Differential b)
    {
        if (!a.hasValue)
            return b;
        if (!b.hasValue)
            return a;
        return T.dadd(a.value, b.value);
    }
}

/// A value of type `T` that takes no space when `hasValue` is false.
struct Conditional<T, bool hasValue>
{
    T __storage[hasValue ? 1 : 0];

    [__implicit(150)] __init(T val) { set(val); }

    /// The value, or `none` when `hasValue` is false.
    Optional<T> get()
    {
        if (hasValue)
            return __storage[0];
        return none;
    }

    /// Replaces the value; does nothing when `hasValue` is false.
    [mutating] void set(T newValue)
    {
        if (hasValue)
            __storage[0] = newValue;
    }
}

extension<T> Optional<T>
{
    [__implicit(10)] __init<bool present>(Conditional<T, present> conditional) { this = conditional.get(); }
}

/// A value together with its derivative.
[__builtin(Pair)] struct DifferentialPair<T : IDifferentiable> : IDifferentiable
{
    typealias Differential = DifferentialPair<T.Differential>;
    typealias DifferentialElementType = T.Differential;

    /// The primal value.
    const T p;
    /// The derivative.
    const T.Differential d;

    /// The primal value.
    property v : T { [Differentiable] get { return p; } }
    /// The primal value.
    [Differentiable] T getPrimal() { return p; }
    /// The derivative.
    [Differentiable] T.Differential getDifferential() { return d; }
}

/// A handle together with the handle to its derivatives.
[__builtin(Pair)] struct DifferentialPtrPair<T : IDifferentiablePtrType> : IDifferentiablePtrType
{
    typealias Differential = DifferentialPtrPair<T.Differential>;
    typealias DifferentialElementType = T.Differential;

    /// The primal handle.
    const T p;
    /// The handle to the derivatives.
    const T.Differential d;

    /// The primal handle.
    property v : T { get { return p; } }
}

/// A value paired with a derivative.
[Differentiable] DifferentialPair<T> diffPair<T : IDifferentiable>(T primal, T.Differential diff)
{
    return DifferentialPair<T>(primal, diff);
}

/// A value paired with a zero derivative.
[Differentiable] DifferentialPair<T> diffPair<T : IDifferentiable>(T primal)
{
    return DifferentialPair<T>(primal, T.dzero());
}

/// Replaces a pair's primal value.
[Differentiable] void updatePrimal<T : IDifferentiable>(inout DifferentialPair<T> p, T newPrimal)
{
    p = DifferentialPair<T>(newPrimal, p.d);
}

/// Replaces a pair's derivative.
[Differentiable] void updateDiff<T : IDifferentiable>(inout DifferentialPair<T> p, T.Differential newDiff)
{
    p = DifferentialPair<T>(p.p, newDiff);
}

/// Replaces both halves of a pair.
[Differentiable] void updatePair<T : IDifferentiable>(inout DifferentialPair<T> p, T newPrimal, T.Differential newDiff)
{
    p = DifferentialPair<T>(newPrimal, newDiff);
}

/// The value without its derivative: differentiation treats the result as a constant.
[Differentiable] [__intrinsic(Detach)] T detach<T>(T x);

/// Where the memory behind a pointer lives.
enum AddressSpace : uint64_t { Device, GroupShared, VaryingInput }

/// What may be done through a pointer.
enum Access : uint64_t { ReadWrite, Read, Immutable }

/// The rules by which data is laid out in a buffer.
[sealed] interface IBufferDataLayout {}

/// The layout that the target and the options choose.
struct DefaultDataLayout : IBufferDataLayout {}

/// The layout that the target chooses for push constants.
struct DefaultPushConstantDataLayout : IBufferDataLayout {}

/// GLSL's `std140` layout.
struct Std140DataLayout : IBufferDataLayout {}

/// GLSL's `std430` layout.
struct Std430DataLayout : IBufferDataLayout {}

/// The layout in which everything is aligned as its scalars are.
struct ScalarDataLayout : IBufferDataLayout {}

/// The layout of the C language.
struct CDataLayout : IBufferDataLayout {}

/// The address of a `T`; the same as `T*`.
[__builtin(Pointer)] struct Ptr<T, Access access = Access.ReadWrite, AddressSpace addrSpace = AddressSpace.Device,
                                L : IBufferDataLayout = DefaultDataLayout> {}

/// A pointer to memory that nothing changes while the kernel runs.
typealias ImmutablePtr<T, AddressSpace addrSpace = AddressSpace.Device, L : IBufferDataLayout = DefaultDataLayout> =
    Ptr<T, Access.Immutable, addrSpace, L>;

/// A pointer to data with a chosen layout.
typealias LayoutPtr<T, L : IBufferDataLayout> = Ptr<T, Access.ReadWrite, AddressSpace.Device, L>;

/// The type of `nullptr`.
[__builtin(NullPointer)] struct NullPtr {}

/// Text. On a GPU only literals exist, for `printf` and `getStringHash`.
[__builtin(String)] struct String
{
    __init(int val);
    __init(uint val);
    __init(int64_t val);
    __init(uint64_t val);
    __init(float val);
    __init(double val);
    /// The number of bytes.
    int64_t getLength();
    /// The number of bytes.
    property length : int { get { return int(getLength()); } }
}

/// Another name for `String`.
typealias string = String;

/// Text as the target holds it: a C string.
[__builtin(String)] struct NativeString
{
    __init() { this = ""; }
    /// The number of bytes.
    int getLength();
    /// The address of the first byte.
    Ptr<void> getBuffer();
    /// The number of bytes.
    property length : int { get { return getLength(); } }
}

/// The value whose bits are all zero.
[Differentiable] [__inline(Zero)] T __zero<T>();

/// What `{}` gives for `T`.
T __default<T>() { return {}; }

/// Converts between any two numeric shapes, dropping what does not fit.
[Differentiable] [__inline(Convert)] T __convert<T, U>(U value);
