// The operators of types that conform to the arithmetic interfaces. Those of numbers, enums and pointers are built in.

/// Calls `add`.
[OverloadRank(-3)] __generic<T> T operator+(T a, T b) where T : IArithmetic { return a.add(b); }

/// Calls `add`.
[Differentiable] [OverloadRank(-2)] __generic<T> T operator+(T a, T b) where T : IDifferentiableArithmetic
{
    return a.add(b);
}

/// Calls `add`.
[Differentiable] [OverloadRank(-1)] __generic<T> T operator+(T a, T b) where T : IFloat { return a.add(b); }

/// The operand itself.
__generic<T : IArithmetic> __prefix T operator+(T a) { return a; }

/// Calls `sub`.
[OverloadRank(-3)] __generic<T> T operator-(T a, T b) where T : IArithmetic { return a.sub(b); }

/// Calls `neg`.
[OverloadRank(-3)] __generic<T> __prefix T operator-(T a) where T : IArithmetic { return a.neg(); }

/// Calls `sub`.
[Differentiable] [OverloadRank(-2)] __generic<T> T operator-(T a, T b) where T : IDifferentiableArithmetic
{
    return a.sub(b);
}

/// Calls `neg`.
[Differentiable] [OverloadRank(-2)] __generic<T> __prefix T operator-(T a) where T : IDifferentiableArithmetic
{
    return a.neg();
}

/// Calls `sub`.
[Differentiable] [OverloadRank(-1)] __generic<T> T operator-(T a, T b) where T : IFloat { return a.sub(b); }

/// Calls `neg`.
[Differentiable] [OverloadRank(-1)] __generic<T> __prefix T operator-(T a) where T : IFloat { return a.neg(); }

/// Calls `mul`.
[OverloadRank(-3)] __generic<T> T operator*(T a, T b) where T : IArithmetic { return a.mul(b); }

/// Calls `mul`.
[Differentiable] [OverloadRank(-2)] __generic<T> T operator*(T a, T b) where T : IDifferentiableArithmetic
{
    return a.mul(b);
}

/// Calls `mul`.
[Differentiable] [OverloadRank(-1)] __generic<T> T operator*(T a, T b) where T : IFloat { return a.mul(b); }

/// Calls `div`.
[OverloadRank(-3)] __generic<T> T operator/(T a, T b) where T : IArithmetic { return a.div(b); }

/// Calls `div`.
[Differentiable] [OverloadRank(-2)] __generic<T> T operator/(T a, T b) where T : IDifferentiableArithmetic
{
    return a.div(b);
}

/// Calls `div`.
[Differentiable] [OverloadRank(-1)] __generic<T> T operator/(T a, T b) where T : IFloat { return a.div(b); }

/// Calls `mod`.
[OverloadRank(-3)] __generic<T> T operator%(T a, T b) where T : IArithmetic { return a.mod(b); }

/// Calls `mod`.
[Differentiable] [OverloadRank(-1)] __generic<T> T operator%(T a, T b) where T : IFloat { return a.mod(b); }

/// Calls `lessThan`.
[OverloadRank(-3)] __generic<T : IComparable> bool operator<(T a, T b) { return a.lessThan(b); }

/// Calls `lessThan`.
[OverloadRank(-3)] __generic<T : IComparable> bool operator>(T a, T b) { return b.lessThan(a); }

/// Calls `lessThanOrEquals`.
[OverloadRank(-3)] __generic<T : IComparable> bool operator<=(T a, T b) { return a.lessThanOrEquals(b); }

/// Calls `lessThanOrEquals`.
[OverloadRank(-3)] __generic<T : IComparable> bool operator>=(T a, T b) { return b.lessThanOrEquals(a); }

/// Calls `equals`.
[OverloadRank(-3)] __generic<T : IComparable> bool operator==(T a, T b) { return a.equals(b); }

/// Tests for `none`.
__generic<T> bool operator==(Optional<T> a, __none_t b) { return !a.hasValue; }

/// Tests for `none`.
__generic<T> bool operator==(__none_t a, Optional<T> b) { return !b.hasValue; }

/// Calls `equals`.
[OverloadRank(-3)] __generic<T : IComparable> bool operator!=(T a, T b) { return !a.equals(b); }

/// Tests for `none`.
__generic<T> bool operator!=(Optional<T> a, __none_t b) { return a.hasValue; }

/// Tests for `none`.
__generic<T> bool operator!=(__none_t a, Optional<T> b) { return b.hasValue; }

/// Calls `bitAnd`.
[OverloadRank(-3)] __generic<T : ILogical> T operator&(T a, T b) { return a.bitAnd(b); }

/// Calls `bitOr`.
[OverloadRank(-3)] __generic<T : ILogical> T operator|(T a, T b) { return a.bitOr(b); }

/// Calls `bitXor`.
[OverloadRank(-3)] __generic<T : ILogical> T operator^(T a, T b) { return a.bitXor(b); }

/// Calls `and`.
[OverloadRank(-3)] __generic<T : ILogical> T operator&&(T a, T b) { return a.and(b); }

/// Calls `or`.
[OverloadRank(-3)] __generic<T : ILogical> T operator||(T a, T b) { return a.or(b); }

/// Calls `shl`.
[OverloadRank(-3)] __generic<T : ILogical> T operator<<(T a, int b) { return a.shl(b); }

/// Calls `shr`.
[OverloadRank(-3)] __generic<T : ILogical> T operator>>(T a, int b) { return a.shr(b); }

/// Calls `bitNot`.
[OverloadRank(-3)] __generic<T : ILogical> __prefix T operator~(T a) { return a.bitNot(); }

/// Calls `not`.
[OverloadRank(-3)] __generic<T : ILogical> __prefix T operator!(T a) { return a.not(); }

/// `ifTrue` where the condition holds, else `ifFalse`. Both are evaluated.
[Differentiable] [__inline(Select)] T select<T>(bool condition, T ifTrue, T ifFalse);
/// For each element, `ifTrue` where the condition holds, else `ifFalse`.
[Differentiable] [__inline(Select)]
vector<T, N> select<T, let N : int>(vector<bool, N> condition, vector<T, N> ifTrue, vector<T, N> ifFalse);
/// For each element, `ifTrue` where the condition holds, else `ifFalse`.
[Differentiable] [__inline(Select)]
matrix<T, R, C> select<T, let R : int, let C : int>(matrix<bool, R, C> condition, matrix<T, R, C> ifTrue,
                                                    matrix<T, R, C> ifFalse);

/// Elementwise logical and. Both operands are evaluated.
bool and(bool a, bool b) { return a & b; }
/// Elementwise logical and.
vector<bool, N> and<let N : int>(vector<bool, N> a, vector<bool, N> b) { return a & b; }

/// Elementwise logical or. Both operands are evaluated.
bool or(bool a, bool b) { return a | b; }
/// Elementwise logical or.
vector<bool, N> or<let N : int>(vector<bool, N> a, vector<bool, N> b) { return a | b; }
