// The partial derivatives of the intrinsics, which both modes share. `NameK` takes the intrinsic's operands, its result
// and a seed `d`, and gives `d` times the partial derivative with respect to operand K. Reverse mode keeps only the
// arguments that a partial reads. They are differentiable themselves, which gives the higher orders.

namespace __partials
{
    /// `d / divisor`, but 0 for 0 / 0: an infinite slope does not spoil a direction in which nothing changes.
    [Differentiable] T quotient<T : __RealShape>(T d, T divisor)
    {
        return d / __choose<T>((divisor == T(0)) & (d == T(0)), T(1), divisor);
    }

    /// All of `d` for the operand that `min` or `max` chose, and half for each when they are equal.
    [Differentiable] T share<T : __RealShape>(T own, T other, T result, T d)
    {
        return __choose<T>(own == other, T(0.5) * d, __choose<T>(own == result, d, T(0)));
    }

    [Differentiable] T Multiply0<T : __RealShape>(T x, T y, T result, T d) { return d * y; }

    [Differentiable] T Multiply1<T : __RealShape>(T x, T y, T result, T d) { return d * x; }

    /// Many seeds meet one divisor, as the components of a vector or in the iterations of a loop, and share its reciprocal.
    [Differentiable] T Divide0<T : __RealShape>(T x, T y, T result, T d) { return d * (T(1) / y); }

    [Differentiable] T Divide1<T : __RealShape>(T x, T y, T result, T d) { return -(d * (T(1) / y)) * result; }

    [Differentiable] T Remainder0<T : __RealShape>(T x, T y, T result, T d) { return d; }

    [Differentiable] T Remainder1<T : __RealShape>(T x, T y, T result, T d) { return -d * round((x - result) / y); }

    [Differentiable] T Fma0<T : __RealShape>(T x, T y, T z, T result, T d) { return d * y; }

    [Differentiable] T Fma1<T : __RealShape>(T x, T y, T z, T result, T d) { return d * x; }

    [Differentiable] T Fma2<T : __RealShape>(T x, T y, T z, T result, T d) { return d; }

    [Differentiable] T Abs0<T : __RealShape>(T x, T result, T d)
    {
        return __choose<T>(x > T(0), d, __choose<T>(x < T(0), -d, T(0)));
    }

    [Differentiable] T Min0<T : __RealShape>(T x, T y, T result, T d) { return share(x, y, result, d); }

    [Differentiable] T Min1<T : __RealShape>(T x, T y, T result, T d) { return share(y, x, result, d); }

    [Differentiable] T Max0<T : __RealShape>(T x, T y, T result, T d) { return share(x, y, result, d); }

    [Differentiable] T Max1<T : __RealShape>(T x, T y, T result, T d) { return share(y, x, result, d); }

    /// At 0 itself, the slope at 1e-7 stands in for infinity, as programs written for other compilers expect.
    [Differentiable] T Sqrt0<T : __RealShape>(T x, T result, T d)
    {
        return d * (T(1) / __choose<T>(result == T(0), T(6.324555320336759e-4L), T(2) * result));
    }

    [Differentiable] T Pow0<T : __RealShape>(T x, T y, T result, T d)
    {
        // At a base of 0 the power may be infinite, which must not meet a factor of 0.
        let flat = (x == T(0)) & ((y == T(0)) | ((d == T(0)) & (y < T(1))));
        return d * y * pow(x, __choose<T>(flat, T(1), y - T(1)));
    }

    [Differentiable] T Pow1<T : __RealShape>(T x, T y, T result, T d)
    {
        let positive = x > T(0);
        return d * __choose<T>(positive, result, T(0)) * log(__choose<T>(positive, x, T(1)));
    }

    [Differentiable] T Exp0<T : __RealShape>(T x, T result, T d) { return d * result; }

    [Differentiable] T Exp20<T : __RealShape>(T x, T result, T d) { return d * result * T(0.69314718055994530942L); }

    [Differentiable] T Log0<T : __RealShape>(T x, T result, T d) { return quotient(d, x); }

    [Differentiable] T Log20<T : __RealShape>(T x, T result, T d)
    {
        return quotient(d, x * T(0.69314718055994530942L));
    }

    [Differentiable] T Log100<T : __RealShape>(T x, T result, T d)
    {
        return quotient(d, x * T(2.30258509299404568402L));
    }

    [Differentiable] T Sin0<T : __RealShape>(T x, T result, T d) { return d * cos(x); }

    [Differentiable] T Cos0<T : __RealShape>(T x, T result, T d) { return -d * sin(x); }

    [Differentiable] T Tan0<T : __RealShape>(T x, T result, T d) { return d * (T(1) + result * result); }

    [Differentiable] T Asin0<T : __RealShape>(T x, T result, T d) { return quotient(d, sqrt((T(1) - x) * (T(1) + x))); }

    [Differentiable] T Acos0<T : __RealShape>(T x, T result, T d)
    {
        return quotient(-d, sqrt((T(1) - x) * (T(1) + x)));
    }

    [Differentiable] T Atan0<T : __RealShape>(T x, T result, T d) { return d / (T(1) + x * x); }

    [Differentiable] T Atan20<T : __RealShape>(T y, T x, T result, T d) { return quotient(d * x, x * x + y * y); }

    [Differentiable] T Atan21<T : __RealShape>(T y, T x, T result, T d) { return quotient(-d * y, x * x + y * y); }

    [Differentiable] T Sinh0<T : __RealShape>(T x, T result, T d) { return d * cosh(x); }

    [Differentiable] T Cosh0<T : __RealShape>(T x, T result, T d) { return d * sinh(x); }

    [Differentiable] T Tanh0<T : __RealShape>(T x, T result, T d)
    {
        let secant = T(1) / cosh(x);
        return d * secant * secant;
    }

    [Differentiable] T Asinh0<T : __RealShape>(T x, T result, T d) { return d / cosh(result); }

    [Differentiable] T Acosh0<T : __RealShape>(T x, T result, T d)
    {
        return quotient(d, sqrt(x - T(1)) * sqrt(x + T(1)));
    }

    [Differentiable] T Atanh0<T : __RealShape>(T x, T result, T d) { return quotient(d, (T(1) - x) * (T(1) + x)); }
}
