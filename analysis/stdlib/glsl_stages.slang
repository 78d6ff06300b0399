// GLSL's names for what the graphics stages use, and for operations on bits.

namespace __glsl
{
    typealias f16mat2 = half2x2;
    typealias f16mat3 = half3x3;
    typealias f16mat4 = half4x4;
    typealias f16mat2x2 = half2x2;
    typealias f16mat2x3 = half2x3;
    typealias f16mat2x4 = half2x4;
    typealias f16mat3x2 = half3x2;
    typealias f16mat3x3 = half3x3;
    typealias f16mat3x4 = half3x4;
    typealias f16mat4x2 = half4x2;
    typealias f16mat4x3 = half4x3;
    typealias f16mat4x4 = half4x4;

    /// The draw's first vertex.
    property gl_BaseVertex : int
    {
        get { uint value = spirv_asm { result:$$uint = OpLoad builtin(BaseVertex:uint) }; return int(value); }
    }

    /// The draw's first instance.
    property gl_BaseInstance : int
    {
        get { uint value = spirv_asm { result:$$uint = OpLoad builtin(BaseInstance:uint) }; return int(value); }
    }

    /// The draw's index among those of one command.
    property gl_DrawID : int
    {
        get { uint value = spirv_asm { result:$$uint = OpLoad builtin(DrawIndex:uint) }; return int(value); }
    }

    /// The device's index in its group.
    property gl_DeviceIndex : int
    {
        get { uint value = spirv_asm { result:$$uint = OpLoad builtin(DeviceIndex:uint) }; return int(value); }
    }

    /// The view being drawn.
    property gl_ViewIndex : int
    {
        get { uint value = spirv_asm { result:$$uint = OpLoad builtin(ViewIndex:uint) }; return int(value); }
    }

    /// The sample being shaded.
    property gl_SampleID : int
    {
        get { uint value = spirv_asm { result:$$uint = OpLoad builtin(SampleId:uint) }; return int(value); }
    }

    /// Where that sample lies in its pixel.
    property gl_SamplePosition : float2
    {
        get { return spirv_asm { result:$$float2 = OpLoad builtin(SamplePosition:float2) }; }
    }

    /// The fine derivative along the screen's x.
    T dFdxFine<T : __RealShape>(T x) { return ddx_fine(x); }

    /// The coarse derivative along the screen's x.
    T dFdxCoarse<T : __RealShape>(T x) { return ddx_coarse(x); }

    /// The fine derivative along the screen's y.
    T dFdyFine<T : __RealShape>(T x) { return ddy_fine(x); }

    /// The coarse derivative along the screen's y.
    T dFdyCoarse<T : __RealShape>(T x) { return ddy_coarse(x); }

    /// The sum of the sizes of both fine derivatives.
    T fwidthFine<T : __RealShape>(T x) { return fwidth_fine(x); }

    /// The sum of the sizes of both coarse derivatives.
    T fwidthCoarse<T : __RealShape>(T x) { return fwidth_coarse(x); }

    /// An input at the centre of what the primitive covers.
    [ForceInline] T interpolateAtCentroid<T : __RealShape>(T x) { return EvaluateAttributeAtCentroid(x); }

    /// An input at one sample.
    [ForceInline] T interpolateAtSample<T : __RealShape>(T x, int sample)
    {
        return EvaluateAttributeAtSample(x, sample);
    }

    /// An input that far from the pixel's centre.
    [ForceInline] T interpolateAtOffset<T : __RealShape>(T x, float2 offset)
    {
        return spirv_asm { OpCapability InterpolationFunction; result:$$T = OpExtInst glsl450 InterpolateAtOffset __input $x $offset };
    }

    /// Prints through the validation layers.
    void debugPrintfEXT<each T>(NativeString format, expand each T arguments) { printf(format, expand each arguments); }

    /// Replaces a variable atomically if it holds `expected`, and gives what it held.
    T atomicCompSwap<T : __NumberShape>(__ref T place, T expected, T value)
    {
        return __atomicCompareExchange(place, expected, value);
    }

    /// The number of bits that are set.
    T.__Ints bitCount<T : __IntegerShape>(T x) { return __convert<T.__Ints>(countbits(x)); }

    /// The bits in the opposite order.
    T bitfieldReverse<T : __IntegerShape>(T x) { return reversebits(x); }

    /// The lowest bit that is set, or -1.
    T.__Ints findLSB<T : __IntegerShape>(T x) { return __convert<T.__Ints>(firstbitlow(x)); }

    /// The highest bit that differs from the sign, or -1.
    T.__Ints findMSB<T : __IntegerShape>(T x) { return __convert<T.__Ints>(firstbithigh(x)); }

    /// The sum, and whether it overflowed.
    T uaddCarry<T : __IntegerShape>(T a, T b, out T carry)
    {
        carry = __convert<T>(a + b < a);
        return a + b;
    }

    /// The difference, and whether it is below zero.
    T usubBorrow<T : __IntegerShape>(T a, T b, out T borrow)
    {
        borrow = __convert<T>(a < b);
        return a - b;
    }

    /// Both halves of the product.
    void umulExtended(uint a, uint b, out uint high, out uint low)
    {
        high = uint(uint64_t(a) * uint64_t(b) >> 32);
        low = a * b;
    }

    /// Both halves of each product.
    void umulExtended<int N>(vector<uint, N> a, vector<uint, N> b, out vector<uint, N> high, out vector<uint, N> low)
    {
        high = vector<uint, N>(vector<uint64_t, N>(a) * vector<uint64_t, N>(b) >> 32);
        low = a * b;
    }

    /// Both halves of the product.
    void imulExtended(int a, int b, out int high, out int low)
    {
        high = int(int64_t(a) * int64_t(b) >> 32);
        low = a * b;
    }

    /// Both halves of each product.
    void imulExtended<int N>(vector<int, N> a, vector<int, N> b, out vector<int, N> high, out vector<int, N> low)
    {
        high = vector<int, N>(vector<int64_t, N>(a) * vector<int64_t, N>(b) >> 32);
        low = a * b;
    }

    /// The inverse of a matrix: its cofactors, transposed, over its determinant.
    [Differentiable] matrix<T, N, N> inverse<T : __BuiltinFloatingPointType, int N>(matrix<T, N, N> m)
    {
        let whole = determinant(m);
        var result = m;
        [ForceUnroll] for (int row = 0; row < N; row++)
        {
            [ForceUnroll] for (int column = 0; column < N; column++)
            {
                // With a unit vector for the row, the determinant is the cofactor.
                var replaced = m;
                replaced[row] = vector<T, N>(T(0));
                replaced[row][column] = T(1);
                result[column][row] = determinant(replaced) / whole;
            }
        }
        return result;
    }

    /// The product of each pair of elements.
    [Differentiable]
    matrix<T, C, R> matrixCompMult<T : __BuiltinFloatingPointType, int C, int R>(matrix<T, C, R> a, matrix<T, C, R> b)
    {
        var result = a;
        [ForceUnroll] for (int column = 0; column < C; column++)
            result[column] = a[column] * b[column];
        return result;
    }

    /// The product of a column and a row.
    [Differentiable]
    matrix<T, C, R> outerProduct<T : __BuiltinFloatingPointType, int R, int C>(vector<T, R> column, vector<T, C> row)
    {
        matrix<T, C, R> result;
        [ForceUnroll] for (int index = 0; index < C; index++)
            result[index] = column * row[index];
        return result;
    }

    /// The same as `NonUniformResourceIndex`.
    [ForceInline] T nonuniformEXT<T>(T index) { return NonUniformResourceIndex(index); }

    /// Which of the runs for one primitive this is.
    property gl_InvocationID : int { get { return spirv_asm { result:$$int = OpLoad builtin(InvocationId:int) }; } }

    /// The layer being drawn.
    property gl_Layer : int { get { return spirv_asm { result:$$int = OpLoad builtin(Layer:int) }; } }

    /// The viewport being drawn.
    property gl_ViewportIndex : int { get { return spirv_asm { result:$$int = OpLoad builtin(ViewportIndex:int) }; } }

    /// The pixels that the fragment covers.
    property gl_FragSizeEXT : int2 { get { return spirv_asm { result:$$int2 = OpLoad builtin(FragSizeEXT:int2) }; } }

    /// The most runs of the shader for the fragment.
    property gl_FragInvocationCountEXT : int
    {
        get { return spirv_asm { result:$$int = OpLoad builtin(FragInvocationCountEXT:int) }; }
    }

    /// The pixel's stencil reference.
    out int gl_FragStencilRef : SV_StencilRef;

    /// The opposite of each element.
    vector<bool, N> not<int N>(vector<bool, N> value) { return !value; }

    /// Zero, as GLSL now defines it.
    [deprecated("it always gives 0")] float noise1<T : __RealShape>(T x) { return 0; }

    /// Zero, as GLSL now defines it.
    [deprecated("it always gives 0")] float2 noise2<T : __RealShape>(T x) { return 0; }

    /// Zero, as GLSL now defines it.
    [deprecated("it always gives 0")] float3 noise3<T : __RealShape>(T x) { return 0; }

    /// Zero, as GLSL now defines it.
    [deprecated("it always gives 0")] float4 noise4<T : __RealShape>(T x) { return 0; }
}
