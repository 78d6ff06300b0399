// The interfaces that generic code is written against.

/// A type that can be constructed without arguments.
interface IDefaultInitializable
{
    __init();
}

/// A type whose values can be tested for equality and ordered.
interface IComparable
{
    /// Whether this equals `other`; what `==` calls.
    bool equals(This other);
    /// Whether this comes before `other`; what `<` calls.
    bool lessThan(This other);
    /// Whether this comes before or equals `other`; what `<=` calls.
    bool lessThanOrEquals(This other);
}

/// A type with a least and a greatest finite value.
interface IRangedValue
{
    /// The greatest finite value.
    static const This maxValue;
    /// The least finite value.
    static const This minValue;
}

/// A type with the operators `+`, `-`, `*`, `/` and `%`.
interface IArithmetic : IComparable
{
    This add(This other);
    This sub(This other);
    This mul(This other);
    This div(This other);
    This mod(This other);
    This neg();
    __init(int val);
    __init(This value);
}

/// A type with bitwise and logical operators.
interface ILogical : IComparable
{
    This shl(int value);
    This shr(int value);
    This bitAnd(This other);
    This bitOr(This other);
    This bitXor(This other);
    This bitNot();
    This and(This other);
    This or(This other);
    This not();
    __init(int val);
}

/// An integer, or a vector of them.
interface IInteger : IArithmetic, ILogical
{
    int toInt();
    int64_t toInt64();
    uint toUInt();
    uint64_t toUInt64();
    __init(int val);
    __init(int64_t val);
}

/// A type that derivatives flow through. What a struct leaves out is synthesised from its fields.
interface IDifferentiable
{
    /// The type of this type's derivatives.
    associatedtype Differential : IDifferentiable;
    /// The derivative of a constant.
    [Differentiable] static Differential dzero();
    /// The sum of two derivatives.
    [Differentiable] static Differential dadd(Differential a, Differential b);
}

/// A handle to differentiable data. Its differential is another handle, and is never summed.
interface IDifferentiablePtrType
{
    /// The type of the handle to the derivatives.
    associatedtype Differential : IDifferentiablePtrType;
}

/// Arithmetic whose operators are differentiable.
interface IDifferentiableArithmetic : IArithmetic, IDifferentiable
{
    [Differentiable] This add(This other);
    [Differentiable] This sub(This other);
    [Differentiable] This mul(This other);
    [Differentiable] This div(This other);
    [Differentiable] This neg();
}

/// A floating-point scalar, vector or matrix, or a type that behaves like one.
interface IFloat : IArithmetic, IDifferentiable
{
    [Differentiable] __init(float value);
    [Differentiable] __init(This value);
    /// The value, or its first element, as a `float`.
    [Differentiable] float toFloat();
    [Differentiable] This add(This other);
    [Differentiable] This sub(This other);
    [Differentiable] This mul(This other);
    [Differentiable] This div(This other);
    [Differentiable] This mod(This other);
    [Differentiable] This neg();
    /// This value times a scalar.
    [Differentiable] This scale<T : __BuiltinFloatingPointType>(T scale);
}

/// A sequence that can be read by index.
interface IArray<T>
{
    /// The number of elements.
    int getCount();
    __subscript(int index) -> T { get; }
}

/// A sequence that can be read and written by index.
interface IRWArray<T> : IArray<T>
{
    __subscript(int index) -> T { get; set; }
}

/// Something that can be called, and may change when it is.
interface IMutatingFunc<TR, each TP>
{
    [mutating] TR operator()(expand each TP p);
}

/// Something that can be called: a lambda, a function, or a struct with `operator()`.
interface IFunc<TR, each TP> : IMutatingFunc<TR, expand each TP>
{
    TR operator()(expand each TP p);
}

/// Something whose call is differentiable, and may change it.
interface IDifferentiableMutatingFunc<TR : IDifferentiable, each TP : IDifferentiable>
    : IMutatingFunc<TR, expand each TP>
{
    [Differentiable] [mutating] TR operator()(expand each TP p);
}

/// Something whose call is differentiable.
interface IDifferentiableFunc<TR : IDifferentiable, each TP : IDifferentiable>
    : IFunc<TR, expand each TP>, IDifferentiableMutatingFunc<TR, expand each TP>
{
    [Differentiable] TR operator()(expand each TP p);
}

/// What every enum conforms to.
interface __EnumType : ILogical
{
    /// The integer type that holds its values.
    associatedtype __Tag : __BuiltinIntegerType;
    __init(__Tag value);
    override bool equals(This other) { return this == other; }
    override bool lessThan(This other) { return this < other; }
    override bool lessThanOrEquals(This other) { return this <= other; }
    override This shl(int value) { return This(__Tag(this) << value); }
    override This shr(int value) { return This(__Tag(this) >> value); }
    override This bitAnd(This other) { return this & other; }
    override This bitOr(This other) { return this | other; }
    override This bitXor(This other) { return this ^ other; }
    override This bitNot() { return ~this; }
    override This and(This other) { return This(bool(this) && bool(other)); }
    override This or(This other) { return This(bool(this) || bool(other)); }
    override This not() { return This(!bool(this)); }
}
