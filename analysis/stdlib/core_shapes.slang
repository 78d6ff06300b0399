// The built-in numeric types: scalars, and the vectors and matrices of them. The checker gives every `__Shape` its
// operators, conversions and constructors, so a family of functions is written once, over one of these interfaces.

/// A scalar, a vector or a matrix.
[sealed] interface __Shape
{
    /// The type of its elements.
    associatedtype __Element : __BuiltinType;
    /// The same shape with other elements.
    associatedtype __Bools : __BoolShape;
    associatedtype __Ints : __IntegerShape;
    associatedtype __UInts : __IntegerShape;
    associatedtype __Floats : __RealShape;
}

/// A scalar, vector or matrix of `bool`.
[sealed] interface __BoolShape : __Shape {}

/// A scalar, vector or matrix of numbers.
[sealed] interface __NumberShape : __Shape, IArithmetic
{
    override bool equals(This other) { return all(this == other); }
    override bool lessThan(This other) { return __convert<bool>(this < other); }
    override bool lessThanOrEquals(This other) { return __convert<bool>(this <= other); }
    [__intrinsic(Add)] override This add(This other);
    [__intrinsic(Subtract)] override This sub(This other);
    [__intrinsic(Multiply)] override This mul(This other);
    [__intrinsic(Divide)] override This div(This other);
    [__intrinsic(Remainder)] override This mod(This other);
    [__intrinsic(Negate)] override This neg();
}

/// A scalar, vector or matrix of integers.
[sealed] interface __IntegerShape : __NumberShape, IInteger
{
    override This shl(int value) { return this << value; }
    override This shr(int value) { return this >> value; }
    override This bitAnd(This other) { return this & other; }
    override This bitOr(This other) { return this | other; }
    override This bitXor(This other) { return this ^ other; }
    override This bitNot() { return ~this; }
    override This and(This other) { return This(this != 0 & other != 0); }
    override This or(This other) { return This(this != 0 | other != 0); }
    override This not() { return This(this == 0); }
    override int toInt() { return __convert<int>(this); }
    override int64_t toInt64() { return __convert<int64_t>(this); }
    override uint toUInt() { return __convert<uint>(this); }
    override uint64_t toUInt64() { return __convert<uint64_t>(this); }
}

/// A scalar, vector or matrix of `half`, `float` or `double`. It is its own `Differential`.
[sealed] interface __RealShape : __NumberShape, IFloat
{
    __constraint Differential == This;
    [Differentiable] override static This dzero() { return This(0); }
    [Differentiable] override static This dadd(This a, This b) { return a + b; }
    [Differentiable] override float toFloat() { return __convert<float>(this); }
    [Differentiable] [__intrinsic(Add)] override This add(This other);
    [Differentiable] [__intrinsic(Subtract)] override This sub(This other);
    [Differentiable] [__intrinsic(Multiply)] override This mul(This other);
    [Differentiable] [__intrinsic(Divide)] override This div(This other);
    [Differentiable] [__intrinsic(Remainder)] override This mod(This other);
    [Differentiable] [__intrinsic(Negate)] override This neg();
    [Differentiable] override This scale<T : __BuiltinFloatingPointType>(T scale) { return this * This(scale); }
}

/// Any built-in scalar.
[sealed] interface __BuiltinType : __Shape
{
    __constraint __Element == This;
    __constraint __Bools == bool;
    __constraint __Ints == int;
    __constraint __UInts == uint;
    __constraint __Floats == float;
}

/// What a cooperative vector or matrix can hold.
[sealed] interface ICoopElement
{
    __init(int val);
}

/// The floating-point types that a cooperative vector or matrix can hold.
[sealed] interface IFloatingPointCoopElement : ICoopElement {}

/// A built-in integer or floating-point scalar.
[sealed] interface __BuiltinArithmeticType : __BuiltinType, __NumberShape, ICoopElement {}

/// A built-in integer scalar, or `bool`.
[sealed] interface __BuiltinLogicalType : __BuiltinType, ILogical {}

/// A built-in scalar that can be negative.
[sealed] interface __BuiltinSignedArithmeticType : __BuiltinArithmeticType {}

/// A built-in integer scalar.
[sealed] interface __BuiltinIntegerType : __BuiltinArithmeticType, __BuiltinLogicalType, __IntegerShape {}

/// `int` or `uint`.
[sealed] interface __BuiltinInt32Type : __BuiltinIntegerType {}

/// `int64_t` or `uint64_t`.
[sealed] interface __BuiltinInt64Type : __BuiltinIntegerType {}

/// A built-in scalar that stands for a real number.
[sealed] interface __BuiltinRealType : __BuiltinSignedArithmeticType, __RealShape {}

/// `half`, `float` or `double`.
[sealed] interface __BuiltinFloatingPointType : __BuiltinRealType, IFloatingPointCoopElement
{
    /// The ratio of a circle's circumference to its diameter.
    [Differentiable] static This getPi() { return This(3.14159265358979323846L); }
}

/// The absence of a value.
[__builtin(Void)] struct void {}

/// `true` or `false`.
[__builtin(Scalar)] struct bool : __BuiltinLogicalType, __BoolShape, IRangedValue
{
    static const bool maxValue = true;
    static const bool minValue = false;
    bool equals(bool other) { return this == other; }
    bool lessThan(bool other) { return !this && other; }
    bool lessThanOrEquals(bool other) { return !this || other; }
    bool shl(int value) { return (int(this) << value) != 0; }
    bool shr(int value) { return (int(this) >> value) != 0; }
    bool bitAnd(bool other) { return this & other; }
    bool bitOr(bool other) { return this | other; }
    bool bitXor(bool other) { return this ^ other; }
    bool bitNot() { return !this; }
    bool and(bool other) { return this & other; }
    bool or(bool other) { return this | other; }
    bool not() { return !this; }
}

/// An 8-bit signed integer.
[__builtin(Scalar)] struct int8_t : __BuiltinIntegerType, __BuiltinSignedArithmeticType, IRangedValue
{
    static const int8_t maxValue = 127;
    static const int8_t minValue = -128;
}

/// An 8-bit unsigned integer.
[__builtin(Scalar)] struct uint8_t : __BuiltinIntegerType, IRangedValue
{
    static const uint8_t maxValue = 255;
    static const uint8_t minValue = 0;
}

/// A 16-bit signed integer.
[__builtin(Scalar)] struct int16_t : __BuiltinIntegerType, __BuiltinSignedArithmeticType, IRangedValue
{
    static const int16_t maxValue = 32767;
    static const int16_t minValue = -32768;
}

/// A 16-bit unsigned integer.
[__builtin(Scalar)] struct uint16_t : __BuiltinIntegerType, IRangedValue
{
    static const uint16_t maxValue = 65535;
    static const uint16_t minValue = 0;
}

/// A 32-bit signed integer.
[__builtin(Scalar)] struct int : __BuiltinInt32Type, __BuiltinSignedArithmeticType, IBitAtomicable, IRangedValue
{
    static const int maxValue = 2147483647;
    static const int minValue = -2147483647 - 1;
}

/// A 32-bit unsigned integer.
[__builtin(Scalar)] struct uint : __BuiltinInt32Type, IBitAtomicable, IRangedValue
{
    static const uint maxValue = 0xFFFFFFFFu;
    static const uint minValue = 0;
}

/// A 64-bit signed integer.
[__builtin(Scalar)] struct int64_t : __BuiltinInt64Type, __BuiltinSignedArithmeticType, IBitAtomicable, IRangedValue
{
    static const int64_t maxValue = 0x7FFFFFFFFFFFFFFFll;
    static const int64_t minValue = -0x7FFFFFFFFFFFFFFFll - 1;
}

/// A 64-bit unsigned integer.
[__builtin(Scalar)] struct uint64_t : __BuiltinInt64Type, IBitAtomicable, IRangedValue
{
    static const uint64_t maxValue = 0xFFFFFFFFFFFFFFFFull;
    static const uint64_t minValue = 0;
}

/// A signed integer as wide as a pointer.
[__builtin(Scalar)] struct intptr_t : __BuiltinIntegerType, __BuiltinSignedArithmeticType, IRangedValue
{
    static const intptr_t maxValue = intptr_t(int64_t.maxValue);
    static const intptr_t minValue = intptr_t(int64_t.minValue);
    static const int size = 8;
}

/// An unsigned integer as wide as a pointer.
[__builtin(Scalar)] struct uintptr_t : __BuiltinIntegerType, IRangedValue
{
    static const uintptr_t maxValue = uintptr_t(uint64_t.maxValue);
    static const uintptr_t minValue = 0;
    static const int size = 8;
}

/// A 16-bit floating-point number.
[__builtin(Scalar)] struct half : __BuiltinFloatingPointType, IArithmeticAtomicable, IRangedValue
{
    static const half maxValue = 65504.0h;
    static const half minValue = -65504.0h;
}

/// A 32-bit floating-point number.
[__builtin(Scalar)] struct float : __BuiltinFloatingPointType, IArithmeticAtomicable, IRangedValue
{
    static const float maxValue = 3.4028234663852886e38;
    static const float minValue = -3.4028234663852886e38;
}

/// A 64-bit floating-point number.
[__builtin(Scalar)] struct double : __BuiltinFloatingPointType, IArithmeticAtomicable, IRangedValue
{
    static const double maxValue = 1.7976931348623157e308L;
    static const double minValue = -1.7976931348623157e308L;
}

/// Another name for `half`.
typealias float16_t = half;

/// Another name for `float`.
typealias float32_t = float;

/// Another name for `double`.
typealias float64_t = double;

/// Another name for `int`.
typealias int32_t = int;

/// Another name for `uint`.
typealias uint32_t = uint;

/// Another name for `uintptr_t`.
typealias size_t = uintptr_t;

/// Another name for `uintptr_t`.
typealias usize_t = uintptr_t;

/// Another name for `intptr_t`.
typealias ssize_t = intptr_t;

/// `N` values of one scalar type, with swizzles and elementwise operators. `float3` is `vector<float, 3>`.
[__builtin(Vector)] struct vector<T = float, let N : int = 4> : IRWArray<T>
{
    typealias Element = T;
    /// The number of elements.
    int getCount() { return N; }
}

/// The fourth generic argument of a matrix that is stored row by row.
static const int kRowMajorMatrixLayout = 1;

/// The fourth generic argument of a matrix that is stored column by column.
static const int kColumnMajorMatrixLayout = 2;

/// `R` rows of `C` scalars. Operators work elementwise; `mul` is the matrix product. `float3x4` is `matrix<float, 3, 4>`.
[__builtin(Matrix)] struct matrix<T = float, let R : int = 4, let C : int = 4, let L : int = 0> : IRWArray<vector<T, C>>
{
    /// The number of rows.
    int getCount() { return R; }
}

extension<T : __BuiltinType, let N : int> vector<T, N> : __Shape
{
    typealias __Element = T;
    typealias __Bools = vector<bool, N>;
    typealias __Ints = vector<int, N>;
    typealias __UInts = vector<uint, N>;
    typealias __Floats = vector<float, N>;
}
extension<let N : int> vector<bool, N> : __BoolShape {}
extension<T : __BuiltinArithmeticType, let N : int> vector<T, N> : __NumberShape {}
extension<T : __BuiltinIntegerType, let N : int> vector<T, N> : __IntegerShape {}
extension<T : __BuiltinRealType, let N : int> vector<T, N> : __RealShape {}
extension<T : IDifferentiable, let N : int> vector<T, N> : IDifferentiable
{
    typealias Differential = vector<T, N>;
    [Differentiable] static This dzero() { return __zero<This>(); }
    [Differentiable] [__intrinsic(Add)] static This dadd(This a, This b);
}

extension<T : __BuiltinType, let R : int, let C : int, let L : int> matrix<T, R, C, L> : __Shape
{
    typealias __Element = T;
    typealias __Bools = matrix<bool, R, C>;
    typealias __Ints = matrix<int, R, C>;
    typealias __UInts = matrix<uint, R, C>;
    typealias __Floats = matrix<float, R, C>;
}
extension<let R : int, let C : int, let L : int> matrix<bool, R, C, L> : __BoolShape {}
extension<T : __BuiltinArithmeticType, let R : int, let C : int, let L : int> matrix<T, R, C, L> : __NumberShape {}
extension<T : __BuiltinIntegerType, let R : int, let C : int, let L : int> matrix<T, R, C, L> : __IntegerShape {}
extension<T : __BuiltinRealType, let R : int, let C : int, let L : int> matrix<T, R, C, L> : __RealShape {}
extension<T : IDifferentiable, let R : int, let C : int, let L : int> matrix<T, R, C, L> : IDifferentiable
{
    typealias Differential = matrix<T, R, C, L>;
    [Differentiable] static This dzero() { return __zero<This>(); }
    [Differentiable] [__intrinsic(Add)] static This dadd(This a, This b);
}
