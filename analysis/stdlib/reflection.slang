// Questions about types, and other things that are settled while compiling.

/// Makes it an error to compile this point with a false condition.
[__intrinsic(StaticAssert)] void static_assert(constexpr bool condition, NativeString message);

/// Marks a variable as used.
void unused<T>(inout T value) {}

/// Marks an `out` parameter as left unwritten on purpose.
void unmodified<T>(out T value) {}

/// Whether the two types are the same.
bool __type_equals<T, U>() { return T is U; }
/// Whether the two values have the same type.
bool __type_equals<T, U>(T t, U u) { return T is U; }

/// Whether `T` is `bool`.
bool __isBool<T>() { return T is bool; }

/// Whether `T` is an integer scalar.
bool __isInt<T>() { return T is __BuiltinIntegerType; }

/// Whether `T` is a signed integer scalar.
bool __isSignedInt<T>() { return __isInt<T>() && T is __BuiltinSignedArithmeticType; }

/// Whether `T` is an unsigned integer scalar.
bool __isUnsignedInt<T>() { return __isInt<T>() && !__isSignedInt<T>(); }

/// Whether `T` is a floating-point scalar.
bool __isFloat<T>() { return T is __BuiltinFloatingPointType; }

/// Whether `T` is `half`.
bool __isHalf<T>() { return T is half; }

/// Whether `T` is a vector.
bool __isVector<T>() { return T is ITexelElement && !(T is __BuiltinType); }

/// The size of `T` in bytes.
int __sizeOf<T>() { return sizeof(T); }
/// The size of the value's type in bytes.
int __sizeOf<T>(T value) { return sizeof(T); }

/// The alignment of `T` in bytes.
int __alignOf<T>() { return alignof(T); }
/// The alignment of the value's type in bytes.
int __alignOf<T>(T value) { return alignof(T); }

/// The distance in bytes from the start of a value to one of its fields.
int __offsetOf<T, F>(T value, F field);

/// The distance in bytes between the elements of an array of `T`.
int __naturalStrideOf<T>() { return sizeof(T); }

/// Stands for a value of `T` where only its type matters.
T __declVal<T>();

/// Converts a number to a floating-point type.
[Differentiable] [__inline(Convert)] T __realCast<T : __BuiltinRealType, U : __BuiltinArithmeticType>(U value);

/// Converts between integer types.
[__inline(Convert)] T __intCast<T : __BuiltinType, U : __BuiltinType>(U value);

/// Converts between floating-point types.
[Differentiable] [__inline(Convert)] T floatCast<T : IFloatingPointCoopElement, U : IFloatingPointCoopElement>(U value);

/// The value as a type that is known to be the same.
[Differentiable] [__inline(Convert)] T __slang_noop_cast<T, U>(U value);

[__intrinsic(Prelude)] void __prelude(String text);

/// Adds text to the start of the generated CUDA code.
void __requirePrelude(constexpr String text)
{
    __target_switch
    {
    case cuda:
        __prelude(text);
        return;
    default:
        return;
    }
}

/// Says that the generated code needs an extension of its target.
void __requireTargetExtension(constexpr String name) {}

/// The threads among which a memory operation is visible.
enum MemoryScope { CrossDevice, Device, Workgroup, Subgroup, Invocation, QueueFamily }

/// Reads what other threads of a scope have made visible.
T loadCoherent<int alignment, MemoryScope scope, T, Access access, AddressSpace space, L : IBufferDataLayout>(
    Ptr<T, access, space, L> ptr)
{
    uint visibleIn = uint(scope);
    return spirv_asm { result:$$T = OpLoad $ptr Aligned|MakePointerVisible|NonPrivatePointer !alignment $visibleIn };
}

/// Writes so that other threads of a scope see it.
void storeCoherent<int alignment, MemoryScope scope, T, AddressSpace space, L : IBufferDataLayout>(
    Ptr<T, Access.ReadWrite, space, L> ptr, T value)
{
    uint availableIn = uint(scope);
    spirv_asm { OpStore $ptr $value Aligned|MakePointerAvailable|NonPrivatePointer !alignment $availableIn };
}

/// Which declarations a user's attribute may stand on.
enum _AttributeTargets { Struct = 1, Var, Function, Param }

/// Whether recomputing a function with side effects deserves a warning.
enum SideEffectBehavior { Warn, Allow }
