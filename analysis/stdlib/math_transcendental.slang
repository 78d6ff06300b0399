// Elementwise powers, logarithms and trigonometry.

/// The square root of each element.
[Differentiable] [__intrinsic(Sqrt)] T sqrt<T : __RealShape>(T x);

/// The reciprocal of the square root of each element.
[Differentiable] T rsqrt<T : __RealShape>(T x) { return T(1) / sqrt(x); }

/// `x` raised to the power `y`. Where `x` is not positive, the derivative with respect to `y` is 0.
[Differentiable] [__intrinsic(Pow)] T pow<T : __RealShape>(T x, T y);

/// The magnitude of `x` raised to the power `y`.
[Differentiable] T powr<T : __RealShape>(T x, T y) { return pow(abs(x), y); }

/// The number e raised to each element.
[Differentiable] [__intrinsic(Exp)] T exp<T : __RealShape>(T x);

/// 2 raised to each element.
[Differentiable] [__intrinsic(Exp2)] T exp2<T : __RealShape>(T x);

/// 10 raised to each element.
[Differentiable] T exp10<T : __RealShape>(T x) { return pow(T(10), x); }

/// The natural logarithm of each element.
[Differentiable] [__intrinsic(Log)] T log<T : __RealShape>(T x);

/// The base-2 logarithm of each element.
[Differentiable] [__intrinsic(Log2)] T log2<T : __RealShape>(T x);

/// The base-10 logarithm of each element.
[Differentiable] [__intrinsic(Log10)] T log10<T : __RealShape>(T x);

/// As much of an exponent as leaves its power of two a normal number. NaN stays NaN.
[Differentiable] T __normalPartOf<T : __RealShape>(T exp)
{
    let most = T(sizeof(T.__Element) == 2 ? 14 : sizeof(T.__Element) == 4 ? 126 : 1022);
    return __choose<T>(exp > most, most, __choose<T>(exp < -most, -most, exp));
}

/// `x` times 2 raised to `exp`.
[Differentiable] T ldexp<T : __RealShape>(T x, T exp)
{
    // The whole power may be out of range, and three parts span it. The largest is last, so only it rounds.
    let last = __normalPartOf(exp);
    let middle = __normalPartOf(exp - last);
    let first = __normalPartOf(exp - last - middle);

    // The choices keep a driver from multiplying the powers first.
    let once = __choose<T>((first == T(0)) | isinf(x), x, x * exp2(first));
    let twice = __choose<T>((middle == T(0)) | isinf(once), once, once * exp2(middle));
    return twice * exp2(last);
}
/// `x` times two to an integer power.
[Differentiable] T ldexp<T : __RealShape, E : __IntegerShape>(T x, E exp) { return ldexp(x, T(exp)); }

/// Splits each element into a power of two, `exp`, and a fraction from 0.5 up to 1 in magnitude, which is returned.
[Differentiable] T frexp<T : __RealShape>(T x, out T.__Ints exp)
{
    let ordinary = (x != T(0)) & isfinite(x);
    let guess = floor(log2(__choose<T>(ordinary, abs(x), T(0.5)))) + T(1);
    // In two steps, because the whole power may be out of range.
    let first = floor(guess * T(0.5));
    let scaled = x * exp2(-first) * exp2(first - guess);
    let correction = __choose<T>(ordinary, T(abs(scaled) >= T(1)) - T(abs(scaled) < T(0.5)), T(0));
    exp = T.__Ints(guess + correction);
    return scaled * exp2(-correction);
}

/// Each angle, converted from degrees to radians.
[Differentiable] T radians<T : __RealShape>(T x) { return x * T(0.01745329251994329577L); }

/// Each angle, converted from radians to degrees.
[Differentiable] T degrees<T : __RealShape>(T x) { return x * T(57.2957795130823208768L); }

/// The sine of each angle, in radians.
[Differentiable] [__intrinsic(Sin)] T sin<T : __RealShape>(T x);

/// The sine of each angle, in half turns.
[Differentiable] T sinpi<T : __RealShape>(T x) { return sin(x * T(3.14159265358979323846L)); }

/// The angle, in radians, whose sine is each element.
[Differentiable] [__intrinsic(Asin)] T asin<T : __RealShape>(T x);

/// The hyperbolic sine of each element.
[Differentiable] [__intrinsic(Sinh)] T sinh<T : __RealShape>(T x);

/// The inverse hyperbolic sine of each element.
[Differentiable] [__intrinsic(Asinh)] T asinh<T : __RealShape>(T x);

/// The cosine of each angle, in radians.
[Differentiable] [__intrinsic(Cos)] T cos<T : __RealShape>(T x);

/// The cosine of each angle, in half turns.
[Differentiable] T cospi<T : __RealShape>(T x) { return cos(x * T(3.14159265358979323846L)); }

/// The angle, in radians, whose cosine is each element.
[Differentiable] [__intrinsic(Acos)] T acos<T : __RealShape>(T x);

/// The hyperbolic cosine of each element.
[Differentiable] [__intrinsic(Cosh)] T cosh<T : __RealShape>(T x);

/// The inverse hyperbolic cosine of each element.
[Differentiable] [__intrinsic(Acosh)] T acosh<T : __RealShape>(T x);

/// The tangent of each angle, in radians.
[Differentiable] [__intrinsic(Tan)] T tan<T : __RealShape>(T x);

/// The tangent of each angle, in half turns.
[Differentiable] T tanpi<T : __RealShape>(T x) { return tan(x * T(3.14159265358979323846L)); }

/// The angle, in radians, whose tangent is each element.
[Differentiable] [__intrinsic(Atan)] T atan<T : __RealShape>(T x);

/// The hyperbolic tangent of each element.
[Differentiable] [__intrinsic(Tanh)] T tanh<T : __RealShape>(T x);

/// The inverse hyperbolic tangent of each element.
[Differentiable] [__intrinsic(Atanh)] T atanh<T : __RealShape>(T x);

/// The angle of the point (`x`, `y`), in radians from -pi to pi.
[Differentiable] [__intrinsic(Atan2)] T atan2<T : __RealShape>(T y, T x);

/// The sine, `s`, and the cosine, `c`, of each angle, in radians.
[Differentiable] void sincos<T : __RealShape>(T x, out T s, out T c)
{
    s = sin(x);
    c = cos(x);
}
