// Linear algebra: products, transposes and determinants.

/// The product of two scalars.
[Differentiable] T mul<T : __BuiltinFloatingPointType>(T x, T y) { return x * y; }

/// The product of two scalars.
[OverloadRank(-1)] T mul<T : __BuiltinArithmeticType>(T x, T y) { return x * y; }

/// The vector, scaled.
[Differentiable] vector<T, N> mul<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> x, T y) { return x * y; }

/// The vector, scaled.
[OverloadRank(-1)] vector<T, N> mul<T : __BuiltinArithmeticType, let N : int>(vector<T, N> x, T y) { return x * y; }

/// The vector, scaled.
[Differentiable] vector<T, N> mul<T : __BuiltinFloatingPointType, let N : int>(T x, vector<T, N> y) { return x * y; }

/// The vector, scaled.
[OverloadRank(-1)] vector<T, N> mul<T : __BuiltinArithmeticType, let N : int>(T x, vector<T, N> y) { return x * y; }

/// The matrix, scaled.
[Differentiable] matrix<T, N, M> mul<T : __BuiltinFloatingPointType, let N : int, let M : int>(matrix<T, N, M> x, T y)
{
    return x * y;
}

/// The matrix, scaled.
[OverloadRank(-1)] matrix<T, N, M> mul<T : __BuiltinArithmeticType, let N : int, let M : int>(matrix<T, N, M> x, T y)
{
    return x * y;
}

/// The matrix, scaled.
[Differentiable] matrix<T, N, M> mul<T : __BuiltinFloatingPointType, let N : int, let M : int>(T x, matrix<T, N, M> y)
{
    return x * y;
}

/// The matrix, scaled.
[OverloadRank(-1)] matrix<T, N, M> mul<T : __BuiltinArithmeticType, let N : int, let M : int>(T x, matrix<T, N, M> y)
{
    return x * y;
}

/// The dot product.
[Differentiable] T mul<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> x, vector<T, N> y)
{
    return dot(x, y);
}

/// The dot product.
[OverloadRank(-1)] T mul<T : __BuiltinArithmeticType, let N : int>(vector<T, N> x, vector<T, N> y)
{
    return dot(x, y);
}

/// A row vector times a matrix.
[Differentiable]
vector<T, M> mul<T : __BuiltinFloatingPointType, let N : int, let M : int>(vector<T, N> left, matrix<T, N, M> right)
{
    vector<T, M> sum = left[0] * right[0];
    [ForceUnroll] for (int i = 1; i < N; i++)
        sum += left[i] * right[i];
    return sum;
}

/// A row vector times a matrix.
[OverloadRank(-1)]
vector<T, M> mul<T : __BuiltinArithmeticType, let N : int, let M : int>(vector<T, N> left, matrix<T, N, M> right)
{
    vector<T, M> sum = left[0] * right[0];
    [ForceUnroll] for (int i = 1; i < N; i++)
        sum += left[i] * right[i];
    return sum;
}

/// A matrix times a column vector.
[Differentiable]
vector<T, N> mul<T : __BuiltinFloatingPointType, let N : int, let M : int>(matrix<T, N, M> left, vector<T, M> right)
{
    vector<T, N> product;
    [ForceUnroll] for (int i = 0; i < N; i++)
        product[i] = dot(left[i], right);
    return product;
}

/// A matrix times a column vector.
[OverloadRank(-1)]
vector<T, N> mul<T : __BuiltinArithmeticType, let N : int, let M : int>(matrix<T, N, M> left, vector<T, M> right)
{
    vector<T, N> product;
    [ForceUnroll] for (int i = 0; i < N; i++)
        product[i] = dot(left[i], right);
    return product;
}

/// The matrix product.
[Differentiable]
matrix<T, R, C> mul<T : __BuiltinFloatingPointType, let R : int, let N : int, let C : int>(matrix<T, R, N> left,
                                                                                           matrix<T, N, C> right)
{
    matrix<T, R, C> product;
    [ForceUnroll] for (int i = 0; i < R; i++)
        product[i] = mul(left[i], right);
    return product;
}

/// The matrix product.
[OverloadRank(-1)]
matrix<T, R, C> mul<T : __BuiltinArithmeticType, let R : int, let N : int, let C : int>(matrix<T, R, N> left,
                                                                                        matrix<T, N, C> right)
{
    matrix<T, R, C> product;
    [ForceUnroll] for (int i = 0; i < R; i++)
        product[i] = mul(left[i], right);
    return product;
}

/// The matrix with its rows as columns.
[Differentiable] matrix<T, M, N> transpose<T : __BuiltinFloatingPointType, let N : int, let M : int>(matrix<T, N, M> x)
{
    matrix<T, M, N> result;
    [ForceUnroll] for (int i = 0; i < N; i++)
        [ForceUnroll] for (int j = 0; j < M; j++)
            result[j][i] = x[i][j];
    return result;
}

/// The matrix with its rows as columns.
[OverloadRank(-1)] matrix<T, M, N> transpose<T : __BuiltinType, let N : int, let M : int>(matrix<T, N, M> x)
{
    matrix<T, M, N> result;
    [ForceUnroll] for (int i = 0; i < N; i++)
        [ForceUnroll] for (int j = 0; j < M; j++)
            result[j][i] = x[i][j];
    return result;
}

/// The determinant of two columns of that row and the next.
[Differentiable] T __minor<T : __BuiltinFloatingPointType, let N : int>(matrix<T, N, N> m, int row, int a, int b)
{
    return m[row][a] * m[row + 1][b] - m[row][b] * m[row + 1][a];
}

/// The determinant of two columns of that row and the next.
[OverloadRank(-1)] T __minor<T : __BuiltinArithmeticType, let N : int>(matrix<T, N, N> m, int row, int a, int b)
{
    return m[row][a] * m[row + 1][b] - m[row][b] * m[row + 1][a];
}

/// The determinant: the signed volume that the rows span.
[Differentiable] T determinant<T : __BuiltinFloatingPointType, let N : int>(matrix<T, N, N> m)
{
    if (N == 1)
        return m[0][0];
    if (N == 2)
        return __minor(m, 0, 0, 1);
    if (N == 3)
        return m[0][0] * __minor(m, 1, 1, 2) - m[0][1] * __minor(m, 1, 0, 2) + m[0][N - 1] * __minor(m, 1, 0, 1);
    return __minor(m, 0, 0, 1) * __minor(m, 2, 2, 3) - __minor(m, 0, 0, 2) * __minor(m, 2, 1, 3) +
           __minor(m, 0, 0, 3) * __minor(m, 2, 1, 2) + __minor(m, 0, 1, 2) * __minor(m, 2, 0, 3) -
           __minor(m, 0, 1, 3) * __minor(m, 2, 0, 2) + __minor(m, 0, 2, 3) * __minor(m, 2, 0, 1);
}

/// The determinant: the signed volume that the rows span.
[OverloadRank(-1)] T determinant<T : __BuiltinArithmeticType, let N : int>(matrix<T, N, N> m)
{
    if (N == 1)
        return m[0][0];
    if (N == 2)
        return __minor(m, 0, 0, 1);
    if (N == 3)
        return m[0][0] * __minor(m, 1, 1, 2) - m[0][1] * __minor(m, 1, 0, 2) + m[0][N - 1] * __minor(m, 1, 0, 1);
    return __minor(m, 0, 0, 1) * __minor(m, 2, 2, 3) - __minor(m, 0, 0, 2) * __minor(m, 2, 1, 3) +
           __minor(m, 0, 0, 3) * __minor(m, 2, 1, 2) + __minor(m, 0, 1, 2) * __minor(m, 2, 0, 3) -
           __minor(m, 0, 1, 3) * __minor(m, 2, 0, 2) + __minor(m, 0, 2, 3) * __minor(m, 2, 0, 1);
}
