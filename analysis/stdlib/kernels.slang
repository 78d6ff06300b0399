// What a kernel can ask of the launch that runs it.

[__intrinsic(GroupSize)] uint3 __groupSize();
[__intrinsic(GroupThreadIndex)] uint __groupThreadIndex();
uint __groupThreadCount() { return __groupSize().x * __groupSize().y * __groupSize().z; }

/// The kernel's `[numthreads]`.
int3 WorkgroupSize() { return int3(__groupSize()); }

/// Prints the arguments as the format says, which is that of C's `printf`.
[__intrinsic(Print)] void printf<each T>(NativeString format, expand each T args);

/// A hash of a string literal, by which the host can find the string.
[__intrinsic(StringHash)] int getStringHash(String text);

/// Stops the launch, with that cause, unless the condition holds.
[__intrinsic(Unsupported)] void __require(bool condition, NativeString cause);

/// A value that the target cannot give, which is an error only if it is used.
[__intrinsic(Unsupported)] T __unavailable<T>(NativeString what);

/// The `status` of an access. The CPU and CUDA hold all of every resource.
[ForceInline] uint __residency()
{
    __target_switch
    {
    case spirv:
    case wgsl:
    case hlsl:
        return __unavailable<uint>("the residency status of an access");
    default:
        return 1;
    }
}

struct __DynamicObject<U>
{
    uint4 header;
    U payload;
}

[__intrinsic(BitCast)] T __fromDynamicObject<T, U>(__DynamicObject<U> bits);

/// A value of the interface `T`, from the id of a conformance and the bits of the conforming type's value.
T createDynamicObject<T, U>(uint typeId, U value)
{
    __DynamicObject<U> bits = { uint4(0, 0, typeId, 0), value };
    return __fromDynamicObject<T, U>(bits);
}

/// A value of the interface `T` that holds zeros, from the id of a conformance.
T createDynamicObject<T>(uint typeId) { return createDynamicObject<T, uint>(typeId, 0); }
