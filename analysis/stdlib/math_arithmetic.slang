// Elementwise arithmetic: magnitudes, extremes, rounding and interpolation.

/// For each element, `a` where the condition holds, else `b`.
[Differentiable] [__intrinsic(Select)] T __choose<T : __RealShape>(T.__Bools condition, T a, T b);

/// For each element, `a` where the condition holds, else `b`.
[__intrinsic(Select)] T __chooseNumber<T : __NumberShape>(T.__Bools condition, T a, T b);

/// The magnitude of each element. Its derivative at 0 is 0.
[Differentiable] [__intrinsic(Abs)] T abs<T : __RealShape>(T x);

/// The magnitude of each element.
[OverloadRank(-1)] [__intrinsic(Abs)] T abs<T : __NumberShape>(T x);

/// The magnitude of each element.
[Differentiable] [__intrinsic(Abs)] T fabs<T : __RealShape>(T x);

/// For each element, -1, 0 or 1 as it is negative, zero or positive.
T.__Ints sign<T : __NumberShape>(T x) { return T.__Ints(x > T(0)) - T.__Ints(x < T(0)); }

/// The magnitude of `x` with the sign of `y`. Where either is 0, its derivative is 0.
[Differentiable] T copysign<T : __RealShape>(T x, T y)
{
    let negative = (y < T(0)) | (T(1) / detach(y) < T(0));
    let result = __choose<T>(negative, -abs(x), abs(x));
    return __choose<T>(y == T(0), detach(result), result);
}

/// The lesser of each two elements. Where they are equal, each gets half of the derivative.
[Differentiable] [__intrinsic(Min)] T min<T : __RealShape>(T x, T y);

/// The lesser of each two elements.
[OverloadRank(-1)] [__intrinsic(Min)] T min<T : __NumberShape>(T x, T y);

/// The lesser of two values, by `lessThan`.
[OverloadRank(-3)] T min<T : IComparable>(T x, T y) { return y < x ? y : x; }

/// The lesser of each two elements; a NaN gives way to the other.
[Differentiable] [__intrinsic(Min)] T fmin<T : __RealShape>(T x, T y);

/// The least of each three elements.
[Differentiable] T min3<T : __RealShape>(T x, T y, T z) { return min(x, min(y, z)); }

/// The least of each three elements.
[Differentiable] T fmin3<T : __RealShape>(T x, T y, T z) { return min(x, min(y, z)); }

/// The least of each three elements.
[OverloadRank(-1)] T min3<T : __NumberShape>(T x, T y, T z) { return min(x, min(y, z)); }

/// The greater of each two elements. Where they are equal, each gets half of the derivative.
[Differentiable] [__intrinsic(Max)] T max<T : __RealShape>(T x, T y);

/// The greater of each two elements.
[OverloadRank(-1)] [__intrinsic(Max)] T max<T : __NumberShape>(T x, T y);

/// The greater of two values, by `lessThan`.
[OverloadRank(-3)] T max<T : IComparable>(T x, T y) { return x < y ? y : x; }

/// The greater of each two elements; a NaN gives way to the other.
[Differentiable] [__intrinsic(Max)] T fmax<T : __RealShape>(T x, T y);

/// The greatest of each three elements.
[Differentiable] T max3<T : __RealShape>(T x, T y, T z) { return max(x, max(y, z)); }

/// The greatest of each three elements.
[Differentiable] T fmax3<T : __RealShape>(T x, T y, T z) { return max(x, max(y, z)); }

/// The greatest of each three elements.
[OverloadRank(-1)] T max3<T : __NumberShape>(T x, T y, T z) { return max(x, max(y, z)); }

/// The middle one of each three elements.
[Differentiable] T median3<T : __RealShape>(T x, T y, T z) { return max(min(x, y), min(max(x, y), z)); }

/// The middle one of each three elements.
[Differentiable] T fmedian3<T : __RealShape>(T x, T y, T z) { return max(min(x, y), min(max(x, y), z)); }

/// The middle one of each three elements.
[OverloadRank(-1)] T median3<T : __NumberShape>(T x, T y, T z) { return max(min(x, y), min(max(x, y), z)); }

/// Each element, limited to the range from `minBound` to `maxBound`. On a bound, the derivative is that of `x`.
[Differentiable] T clamp<T : __RealShape>(T x, T minBound, T maxBound)
{
    let raised = __choose<T>(x >= minBound, x, minBound);
    return __choose<T>(raised > maxBound, maxBound, raised);
}

/// Each element, limited to the range from `minBound` to `maxBound`.
[OverloadRank(-1)] T clamp<T : __NumberShape>(T x, T minBound, T maxBound) { return min(max(x, minBound), maxBound); }

/// Each element, limited to the range from 0 to 1.
[Differentiable] T saturate<T : __RealShape>(T x) { return clamp(x, T(0), T(1)); }

/// `x - y` where that is positive, else 0.
[Differentiable] T fdim<T : __RealShape>(T x, T y) { return __choose<T>(x <= y, T(0), x - y); }

/// Each element, rounded down to a whole number.
[Differentiable] [__intrinsic(Floor)] T floor<T : __RealShape>(T x);

/// Each element, rounded up to a whole number.
[Differentiable] [__intrinsic(Ceil)] T ceil<T : __RealShape>(T x);

/// Each element, rounded towards zero to a whole number.
[Differentiable] [__intrinsic(Trunc)] T trunc<T : __RealShape>(T x);

/// Each element, rounded to the nearest whole number; a tie goes to the even one.
[Differentiable] [__intrinsic(Round)] T round<T : __RealShape>(T x);

/// Each element, rounded to the nearest whole number; a tie goes to the even one.
[Differentiable] [__intrinsic(Round)] T rint<T : __RealShape>(T x);

/// How far each element lies above the whole number below it: `x - floor(x)`.
[Differentiable] T frac<T : __RealShape>(T x) { return x - floor(x); }

/// How far each element lies above the whole number below it: `x - floor(x)`.
[Differentiable] T fract<T : __RealShape>(T x) { return x - floor(x); }

/// Splits each element into its whole part, `ip`, and the fraction that is returned. Both have its sign.
[Differentiable] T modf<T : __RealShape>(T x, out T ip)
{
    ip = trunc(x);
    let sign = copysign(T(1), detach(x));
    return __choose<T>(isinf(x), T(0), sign * x - sign * ip) * sign;
}

/// The remainder of `x / y`, which has the sign of `x`.
[Differentiable] [__intrinsic(Remainder)] T fmod<T : __RealShape>(T x, T y);

/// `x / y`.
[Differentiable] [__intrinsic(Divide)] T divide<T : __RealShape>(T x, T y);

/// The reciprocal of each element.
[Differentiable] T rcp<T : __RealShape>(T x) { return T(1) / x; }

/// `a * b + c`, rounded once.
[Differentiable] [__intrinsic(Fma)] T fma<T : __RealShape>(T a, T b, T c);

/// `mvalue * avalue + bvalue`.
[Differentiable] T mad<T : __RealShape>(T mvalue, T avalue, T bvalue) { return mvalue * avalue + bvalue; }

/// `mvalue * avalue + bvalue`.
[OverloadRank(-1)] T mad<T : __NumberShape>(T mvalue, T avalue, T bvalue) { return mvalue * avalue + bvalue; }

/// Interpolates linearly: `x` where `s` is 0, and `y` where it is 1.
[Differentiable] T lerp<T : __RealShape>(T x, T y, T s)
{
    __target_switch
    {
    // As these define their `mix`.
    case spirv:
    case wgsl:
        return x * (T(1) - s) + y * s;
    default:
        // Exact at both ends, and all the way between equal ones. `y - x` could overflow.
        return fma(s, y, fma(-s, x, x));
    }
}

/// 1 where `x` has reached the edge `y`, else 0.
[Differentiable] T step<T : __RealShape>(T y, T x) { return T(x >= y); }

/// Rises from 0 to 1 as `x` goes from `min` to `max`, along a cubic that is flat at both ends.
[Differentiable] T smoothstep<T : __RealShape>(T min, T max, T x)
{
    let t = saturate((x - min) / (max - min));
    return t * t * (T(3) - T(2) * t);
}

/// Whether each element is not a number.
T.__Bools isnan<T : __RealShape>(T x) { return x != x; }

/// Whether each element is neither infinite nor NaN.
T.__Bools isfinite<T : __RealShape>(T x) { return abs(x) < T(1.0 / 0.0); }

/// Whether each element is infinite.
T.__Bools isinf<T : __RealShape>(T x) { return abs(x) == T(1.0 / 0.0); }

/// Whether any element is true.
[__intrinsic(Any)] bool __any<T : __BoolShape>(T x);

/// Whether any element is other than zero.
bool any<T : __Shape>(T x) { return __any(T.__Bools(x)); }

/// Whether every element is other than zero.
bool all<T : __Shape>(T x) { return !__any(!T.__Bools(x)); }
