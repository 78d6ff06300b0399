// Cooperative matrices.

/// Matrices that the threads of a wave or group hold and multiply together.
namespace linalg
{
    /// Which operand of a product a matrix is.
    enum CoopMatMatrixUse { MatrixA, MatrixB, MatrixAccumulator }

    /// How a matrix lies in memory.
    enum CoopMatMatrixLayout { RowMajor, ColumnMajor }

    /// What is read outside a tensor.
    enum CoopMatClampMode { Undefined, Constant, ClampToEdge, Repeat, RepeatMirrored }

    /// Which part of a tensor in memory a matrix comes from.
    [__builtin(Opaque)]
    struct TensorLayout<let Dim : uint, let ClampMode : CoopMatClampMode = CoopMatClampMode.Undefined>
    {
        __init();
        /// With these sizes.
        This Dimension<each I : __BuiltinIntegerType>(expand each I values);
        /// With these strides.
        This Stride<each I : __BuiltinIntegerType>(expand each I values);
        /// With an offset and a span for each dimension.
        This Slice<each I : __BuiltinIntegerType>(expand each I values);
        /// With these block sizes.
        This BlockSize<each I : __BuiltinIntegerType>(expand each I values);
        /// With the value that is read outside it.
        This ClampValue(int value);
    }

    /// How a matrix's elements map to a tensor's.
    [__builtin(Opaque)] struct TensorView<let Dim : uint, let HasDimensions : bool, let each Order : uint>
    {
        __init();
        /// With these sizes.
        This Dimension<each I : __BuiltinIntegerType>(expand each I values);
        /// With these strides.
        This Stride<each I : __BuiltinIntegerType>(expand each I values);
        /// Limited to a rectangle of the matrix.
        This Clip(uint rowOffset, uint rowSpan, uint columnOffset, uint columnSpan);
    }

    /// A matrix whose elements are spread over the threads of a scope, for hardware to multiply.
    [__builtin(Opaque)]
    struct CoopMat<T : ICoopElement, let S : MemoryScope, let M : int, let N : int, let R : CoopMatMatrixUse>
        : IRWArray<T>, IArithmetic
    {
        __init();
        __init(T value);
        __init(int value);
        __init<U : ICoopElement, let R1 : CoopMatMatrixUse>(CoopMat<U, S, M, N, R1> other);
        /// One of this thread's elements.
        __subscript(int index) -> T { get; set; }
        /// The number of elements that this thread holds.
        int getCount();
        /// The number of elements that this thread holds.
        static uint GetLength();
        /// The number of rows.
        static int GetRowCount() { return M; }
        /// The number of columns.
        static int GetColumnCount() { return N; }
        /// Sets every element.
        [mutating] void fill(T value);
        /// Sets every element to zero.
        [mutating] void clear();
        /// Converts another matrix's elements into this one.
        [mutating] void copyFrom<U : ICoopElement, let R1 : CoopMatMatrixUse>(CoopMat<U, S, M, N, R1> other);
        /// The same elements as another operand.
        CoopMat<T, S, M, N, R1> convertUse<let R1 : CoopMatMatrixUse>();
        /// The transpose.
        CoopMat<T, S, N, M, CoopMatMatrixUse.MatrixB> Transpose();
        /// Each row combined into one value.
        CoopMat<T, S, M, RN, CoopMatMatrixUse.MatrixAccumulator> ReduceRow<let RN : int>(functype(T, T) -> T combine);
        /// Each column combined into one value.
        CoopMat<T, S, RM, N, CoopMatMatrixUse.MatrixAccumulator> ReduceColumn<let RM : int>(
            functype(T, T) -> T combine);
        /// All elements combined into one value.
        CoopMat<T, S, RM, RN, CoopMatMatrixUse.MatrixAccumulator> ReduceRowAndColumn<let RM : int, let RN : int>(
            functype(T, T) -> T combine);
        /// Each 2 by 2 block combined into one value.
        CoopMat<T, S, M / 2, N / 2, CoopMatMatrixUse.MatrixAccumulator> Reduce2x2(functype(T, T) -> T combine);
        /// A function of the row, the column and the value applied to each element.
        This MapElement<F : IFunc<T, uint, uint, T>>(F map);
        /// Reads a matrix from memory.
        static This Load<let layout : CoopMatMatrixLayout, B>(B source, uint element, uint stride);
        /// Reads a matrix from memory.
        static This Load<let layout : CoopMatMatrixLayout, B>(B source, uint stride);
        /// Reads a matrix from memory.
        static This LoadCoherent<let layout : CoopMatMatrixLayout>(T* source, uint element, uint stride,
                                                                   MemoryScope scope);
        /// Reads a matrix from memory.
        static This Load<let Dim : uint, let Clamp : CoopMatClampMode, B>(B source, uint element,
                                                                          TensorLayout<Dim, Clamp> layout);
        /// Reads a matrix from memory.
        static This Load<U, let Dim : uint, let Clamp : CoopMatClampMode, B>(
            B source, uint element, TensorLayout<Dim, Clamp> layout, functype(U*, uint[Dim], uint[Dim]) -> T decode);
        /// Reads a matrix from memory.
        static This Load<let Dim : uint, let Clamp : CoopMatClampMode, B, let ViewDim : uint, let Has : bool,
                         let each Order : uint>(B source, uint element, TensorLayout<Dim, Clamp> layout,
                                                TensorView<ViewDim, Has, Order> view);
        /// Reads a matrix from memory.
        static This Load<U, let Dim : uint, let Clamp : CoopMatClampMode, B, let ViewDim : uint, let Has : bool,
                         let each Order : uint>(B source, uint element, TensorLayout<Dim, Clamp> layout,
                                                TensorView<ViewDim, Has, Order> view,
                                                functype(U*, uint[Dim], uint[Dim]) -> T decode);
        /// Reads a matrix from memory.
        static This Load<let Dim : uint, let Clamp : CoopMatClampMode, B>(B* source, This outside,
                                                                          TensorLayout<Dim, Clamp> layout);
        /// Reads a matrix from memory.
        static This Load<U, let Dim : uint, let Clamp : CoopMatClampMode, B>(
            B* source, This outside, TensorLayout<Dim, Clamp> layout, functype(U*, uint[Dim], uint[Dim]) -> T decode);
        /// Reads a matrix from memory.
        static This Load<let Dim : uint, let Clamp : CoopMatClampMode, B, let ViewDim : uint, let Has : bool,
                         let each Order : uint>(B* source, This outside, TensorLayout<Dim, Clamp> layout,
                                                TensorView<ViewDim, Has, Order> view);
        /// Reads a matrix from memory.
        static This Load<U, let Dim : uint, let Clamp : CoopMatClampMode, B, let ViewDim : uint, let Has : bool,
                         let each Order : uint>(B* source, This outside, TensorLayout<Dim, Clamp> layout,
                                                TensorView<ViewDim, Has, Order> view,
                                                functype(U*, uint[Dim], uint[Dim]) -> T decode);
        /// Writes the matrix to memory.
        void Store<let layout : CoopMatMatrixLayout, B>(B destination, uint element, uint stride);
        /// Writes the matrix to memory.
        void Store<let layout : CoopMatMatrixLayout, B>(B destination, uint stride);
        /// Writes the matrix to memory.
        void StoreCoherent<let layout : CoopMatMatrixLayout>(T* destination, uint element, uint stride,
                                                             MemoryScope scope);
        /// Writes the matrix to memory.
        void Store<let Dim : uint, let Clamp : CoopMatClampMode, B>(B destination, uint element,
                                                                    TensorLayout<Dim, Clamp> layout);
        /// Writes the matrix to memory.
        void Store<let Dim : uint, let Clamp : CoopMatClampMode, B, let ViewDim : uint, let Has : bool,
                   let each Order : uint>(B destination, uint element, TensorLayout<Dim, Clamp> layout,
                                          TensorView<ViewDim, Has, Order> view);
        /// Writes the matrix to memory.
        void Store<let Dim : uint, let Clamp : CoopMatClampMode, B>(B* destination, TensorLayout<Dim, Clamp> layout);
        /// Writes the matrix to memory.
        void Store<let Dim : uint, let Clamp : CoopMatClampMode, B, let ViewDim : uint, let Has : bool,
                   let each Order : uint>(B* destination, TensorLayout<Dim, Clamp> layout,
                                          TensorView<ViewDim, Has, Order> view);
        This add(This other);
        This sub(This other);
        This mul(This other);
        This div(This other);
        This mod(This other);
        This neg();
        bool equals(This other);
        bool lessThan(This other);
        bool lessThanOrEquals(This other);
    }

    /// Reads a cooperative matrix from memory.
    CoopMat<T, S, M, N, R>
        coopMatLoad<T : ICoopElement, let S : MemoryScope, let M : int, let N : int, let R : CoopMatMatrixUse,
                    let layout : CoopMatMatrixLayout, B>(B source, uint element, uint stride);
    /// Reads a cooperative matrix from memory.
    CoopMat<T, S, M, N, R>
        coopMatLoadCoherent<T : ICoopElement, let S : MemoryScope, let M : int, let N : int, let R : CoopMatMatrixUse,
                            let layout : CoopMatMatrixLayout>(T* source, uint element, uint stride, MemoryScope scope);

    /// `a` times `b`, plus `c`.
    CoopMat<T, S, M, N, CoopMatMatrixUse.MatrixAccumulator>
        coopMatMulAdd<T : ICoopElement, let saturates : bool, U : ICoopElement, V : ICoopElement, W : ICoopElement,
        let S : MemoryScope, let M : int, let K : int, let N : int>(CoopMat<U, S, M, K, CoopMatMatrixUse.MatrixA> a,
            CoopMat<V, S, K, N, CoopMatMatrixUse.MatrixB> b, CoopMat<W, S, M, N, CoopMatMatrixUse.MatrixAccumulator> c);

    /// Every element times a scalar.
    __generic<T : ICoopElement, let S : MemoryScope, let M : int, let N : int, let R : CoopMatMatrixUse>
        CoopMat<T, S, M, N, R> operator*(CoopMat<T, S, M, N, R> a, T b);
    /// Every element times a scalar.
    __generic<T : ICoopElement, let S : MemoryScope, let M : int, let N : int, let R : CoopMatMatrixUse>
        CoopMat<T, S, M, N, R> operator*(T a, CoopMat<T, S, M, N, R> b);
}
