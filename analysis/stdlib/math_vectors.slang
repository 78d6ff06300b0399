// Geometry: functions of whole vectors.

/// The sum of the products of corresponding elements.
[Differentiable] T dot<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> x, vector<T, N> y)
{
    T sum = x[0] * y[0];
    [ForceUnroll] for (int i = 1; i < N; i++)
        sum += x[i] * y[i];
    return sum;
}

/// The sum of the products of corresponding elements.
[OverloadRank(-1)] T dot<T : __BuiltinArithmeticType, let N : int>(vector<T, N> x, vector<T, N> y)
{
    T sum = x[0] * y[0];
    [ForceUnroll] for (int i = 1; i < N; i++)
        sum += x[i] * y[i];
    return sum;
}

/// The product of two scalars.
[Differentiable] T dot<T : __BuiltinFloatingPointType>(T x, T y) { return x * y; }

/// The vector perpendicular to both, by the right-hand rule, as long as the area that they span.
[Differentiable] vector<T, 3> cross<T : __BuiltinFloatingPointType>(vector<T, 3> left, vector<T, 3> right)
{
    return left.yzx * right.zxy - left.zxy * right.yzx;
}

/// The vector perpendicular to both, by the right-hand rule, as long as the area that they span.
[OverloadRank(-1)] vector<T, 3> cross<T : __BuiltinArithmeticType>(vector<T, 3> left, vector<T, 3> right)
{
    return left.yzx * right.zxy - left.zxy * right.yzx;
}

/// The Euclidean length. Its derivative at the origin is 0.
[Differentiable] T length<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> x)
{
    let square = dot(x, x);
    return __choose<T>(square == T(0), T(0), sqrt(square));
}

/// The magnitude of a scalar.
[Differentiable] T length<T : __BuiltinFloatingPointType>(T x) { return abs(x); }

/// The Euclidean distance between two points.
[Differentiable] T distance<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> x, vector<T, N> y)
{
    return length(y - x);
}

/// The distance between two scalars.
[Differentiable] T distance<T : __BuiltinFloatingPointType>(T x, T y) { return abs(y - x); }

/// The vector of length 1 in the same direction.
[Differentiable] vector<T, N> normalize<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> x)
{
    return x / sqrt(dot(x, x));
}

/// The scalar divided by its magnitude.
[Differentiable] T normalize<T : __BuiltinFloatingPointType>(T x) { return x / abs(x); }

/// The direction `i`, mirrored by a surface whose unit normal is `n`.
[Differentiable] vector<T, N> reflect<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> i, vector<T, N> n)
{
    return i - T(2) * dot(n, i) * n;
}

/// The direction `i`, bent by a surface whose unit normal is `n` and whose ratio of refractive indices is `eta`.
/// Zero under total internal reflection.
[Differentiable]
vector<T, N> refract<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> i, vector<T, N> n, T eta)
{
    let cosine = dot(n, i);
    let square = T(1) - eta * eta * (T(1) - cosine * cosine);
    if (square < T(0))
        return vector<T, N>(T(0));
    return eta * i - (eta * cosine + sqrt(square)) * n;
}

/// The direction `i`, mirrored by a surface whose unit normal is `n`.
[Differentiable] T reflect<T : __BuiltinFloatingPointType>(T i, T n) { return i - T(2) * dot(n, i) * n; }

/// The direction `i`, bent by a surface whose unit normal is `n` and whose ratio of refractive indices is `eta`.
/// Zero under total internal reflection.
[Differentiable] T refract<T : __BuiltinFloatingPointType>(T i, T n, T eta)
{
    let cosine = dot(n, i);
    let square = T(1) - eta * eta * (T(1) - cosine * cosine);
    if (square < T(0))
        return T(T(0));
    return eta * i - (eta * cosine + sqrt(square)) * n;
}

/// `n` if the direction `i` meets the surface with normal `ng` from the front, else `-n`.
[Differentiable]
vector<T, N> faceforward<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> n, vector<T, N> i, vector<T, N> ng)
{
    return dot(ng, i) < T(0) ? n : -n;
}

/// The terms of distance attenuation: (1, `x.y * y.y`, `x.z`, `y.w`).
[Differentiable] vector<T, 4> dst<T : __BuiltinFloatingPointType>(vector<T, 4> x, vector<T, 4> y)
{
    return vector<T, 4>(T(1), x.y * y.y, x.z, y.w);
}

/// The ambient, diffuse and specular terms of Blinn-Phong lighting with the exponent `m`, then 1.
[Differentiable] float4 lit(float n_dot_l, float n_dot_h, float m)
{
    let specular = n_dot_l < 0.0 || n_dot_h < 0.0 ? 0.0 : pow(n_dot_h, m);
    return float4(1.0, max(n_dot_l, 0.0), specular, 1.0);
}

/// The dot product of two pairs of `half`, added to `acc` as a `float`.
float dot2add(half2 x, half2 y, float acc) { return dot(float2(x), float2(y)) + acc; }
