// Floating-point formats that are only stored and converted.

/// An 8-bit number with 4 bits of exponent and 3 of mantissa.
[__builtin(Opaque)] struct FloatE4M3 : IFloatingPointCoopElement
{
    __init(int value);
    __init<U : IFloatingPointCoopElement>(U value);
}

/// An 8-bit number with 5 bits of exponent and 2 of mantissa.
[__builtin(Opaque)] struct FloatE5M2 : IFloatingPointCoopElement
{
    __init(int value);
    __init<U : IFloatingPointCoopElement>(U value);
}

/// The upper 16 bits of a `float`.
[__builtin(Opaque)] struct BFloat16 : IFloatingPointCoopElement
{
    __init(int value);
    __init<U : IFloatingPointCoopElement>(U value);
}

extension half { __init<U : IFloatingPointCoopElement>(U value); }

extension float { __init<U : IFloatingPointCoopElement>(U value); }

extension double { __init<U : IFloatingPointCoopElement>(U value); }

extension<T : IFloatingPointCoopElement, let N : int> vector<T, N>
{
    [__implicit(500)] __init<U : IFloatingPointCoopElement>(vector<U, N> other);
}

/// The dot product.
BFloat16 dot<let N : int>(vector<BFloat16, N> a, vector<BFloat16, N> b);
