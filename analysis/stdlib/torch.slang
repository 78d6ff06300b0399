// PyTorch tensors as CUDA kernels and their host functions see them.

/// A tensor as a kernel sees it.
struct TensorView<T>
{
    // As hosts that were written for `slangc` lay it out. Strides are in bytes. A dimension that it lacks has one element.
    T* __data;
    uint4 __strides;
    uint __lastStride;
    uint4 __sizes;
    uint __lastSize;
    uint __rank;

    [ForceInline] T* __at(uint i0, uint i1 = 0, uint i2 = 0, uint i3 = 0, uint i4 = 0)
    {
        __require(all(uint4(i0, i1, i2, i3) < __sizes) && i4 < __lastSize, "an index is outside the tensor");
        let offsets = vector<int64_t, 4>(i0, i1, i2, i3) * vector<int64_t, 4>(__strides);
        let offset = offsets.x + offsets.y + offsets.z + offsets.w + int64_t(i4) * int64_t(__lastStride);
        return (T*)((uint8_t*)__data + offset);
    }
    [ForceInline] T* __at<let N : int>(vector<uint, N> index)
    {
        static_assert(N <= 5, "a tensor has at most five dimensions");
        uint whole[5] = {};
        [ForceUnroll] for (int axis = 0; axis < N; ++axis)
            whole[axis] = index[axis];
        return __at(whole[0], whole[1], whole[2], whole[3], whole[4]);
    }

    /// The number of dimensions.
    uint dims() { return __rank; }
    /// The length of one dimension.
    uint size(uint i) { return i < 4 ? __sizes[i] : __lastSize; }
    /// The distance in bytes between neighbours along one dimension.
    uint stride(uint i) { return i < 4 ? __strides[i] : __lastStride; }
    /// The address of the first element.
    Ptr<T> data_ptr() { return __data; }
    /// The address of one element.
    Ptr<T> data_ptr_at(uint index) { return __at(index); }
    /// The address of one element.
    Ptr<T> data_ptr_at<let N : int>(vector<uint, N> index) { return __at(index); }
    /// Reads one element.
    T load(uint index) { return *__at(index); }
    /// Reads one element.
    T load(uint x, uint y) { return *__at(x, y); }
    /// Reads one element.
    T load(uint x, uint y, uint z) { return *__at(x, y, z); }
    /// Reads one element.
    T load(uint x, uint y, uint z, uint w) { return *__at(x, y, z, w); }
    /// Reads one element.
    T load(uint i0, uint i1, uint i2, uint i3, uint i4) { return *__at(i0, i1, i2, i3, i4); }
    /// Reads one element.
    T load<let N : int>(vector<uint, N> index) { return *__at(index); }
    /// Writes one element.
    void store(uint index, T value) { *__at(index) = value; }
    /// Writes one element.
    void store(uint x, uint y, T value) { *__at(x, y) = value; }
    /// Writes one element.
    void store(uint x, uint y, uint z, T value) { *__at(x, y, z) = value; }
    /// Writes one element.
    void store(uint x, uint y, uint z, uint w, T value) { *__at(x, y, z, w) = value; }
    /// Writes one element.
    void store(uint i0, uint i1, uint i2, uint i3, uint i4, T value) { *__at(i0, i1, i2, i3, i4) = value; }
    /// Writes one element.
    void store<let N : int>(vector<uint, N> index, T value) { *__at(index) = value; }
    /// Applies `Add` to one element atomically, and gives what it held.
    void InterlockedAdd(uint index, T value, out T original)
    {
        original = __atomicAdd(*__at(index), value);
    }
    /// Applies `Add` to one element atomically, and gives what it held.
    void InterlockedAdd<let N : int>(vector<uint, N> index, T value, out T original)
    {
        original = __atomicAdd(*__at(index), value);
    }
    /// Applies `Min` to one element atomically, and gives what it held.
    void InterlockedMin(uint index, T value, out T original)
    {
        original = __atomicMin(*__at(index), value);
    }
    /// Applies `Min` to one element atomically, and gives what it held.
    void InterlockedMin<let N : int>(vector<uint, N> index, T value, out T original)
    {
        original = __atomicMin(*__at(index), value);
    }
    /// Applies `Max` to one element atomically, and gives what it held.
    void InterlockedMax(uint index, T value, out T original)
    {
        original = __atomicMax(*__at(index), value);
    }
    /// Applies `Max` to one element atomically, and gives what it held.
    void InterlockedMax<let N : int>(vector<uint, N> index, T value, out T original)
    {
        original = __atomicMax(*__at(index), value);
    }
    /// Applies `And` to one element atomically, and gives what it held.
    void InterlockedAnd(uint index, T value, out T original)
    {
        original = __atomicAnd(*__at(index), value);
    }
    /// Applies `And` to one element atomically, and gives what it held.
    void InterlockedAnd<let N : int>(vector<uint, N> index, T value, out T original)
    {
        original = __atomicAnd(*__at(index), value);
    }
    /// Applies `Or` to one element atomically, and gives what it held.
    void InterlockedOr(uint index, T value, out T original)
    {
        original = __atomicOr(*__at(index), value);
    }
    /// Applies `Or` to one element atomically, and gives what it held.
    void InterlockedOr<let N : int>(vector<uint, N> index, T value, out T original)
    {
        original = __atomicOr(*__at(index), value);
    }
    /// Applies `Xor` to one element atomically, and gives what it held.
    void InterlockedXor(uint index, T value, out T original)
    {
        original = __atomicXor(*__at(index), value);
    }
    /// Applies `Xor` to one element atomically, and gives what it held.
    void InterlockedXor<let N : int>(vector<uint, N> index, T value, out T original)
    {
        original = __atomicXor(*__at(index), value);
    }
    /// Applies `Exchange` to one element atomically, and gives what it held.
    void InterlockedExchange(uint index, T value, out T original)
    {
        original = __atomicExchange(*__at(index), value);
    }
    /// Applies `Exchange` to one element atomically, and gives what it held.
    void InterlockedExchange<let N : int>(vector<uint, N> index, T value, out T original)
    {
        original = __atomicExchange(*__at(index), value);
    }
    /// Atomically replaces one element if it equals `compare`.
    void InterlockedCompareExchange(uint index, T compare, T value)
    {
        __atomicCompareExchange(*__at(index), compare, value);
    }
    /// Atomically replaces one element if it equals `compare`.
    void InterlockedCompareExchange<let N : int>(vector<uint, N> index, T compare, T value)
    {
        __atomicCompareExchange(*__at(index), compare, value);
    }
    /// One element.
    __subscript(uint index) -> T
    {
        get { return *__at(index); }
        [nonmutating] set { *__at(index) = newValue; }
        [nonmutating] ref { return *__at(index); }
    }
    /// One element.
    __subscript(uint x, uint y) -> T
    {
        get { return *__at(x, y); }
        [nonmutating] set { *__at(x, y) = newValue; }
        [nonmutating] ref { return *__at(x, y); }
    }
    /// One element.
    __subscript(uint x, uint y, uint z) -> T
    {
        get { return *__at(x, y, z); }
        [nonmutating] set { *__at(x, y, z) = newValue; }
        [nonmutating] ref { return *__at(x, y, z); }
    }
    /// One element.
    __subscript(uint x, uint y, uint z, uint w) -> T
    {
        get { return *__at(x, y, z, w); }
        [nonmutating] set { *__at(x, y, z, w) = newValue; }
        [nonmutating] ref { return *__at(x, y, z, w); }
    }
    /// One element.
    __subscript(uint i0, uint i1, uint i2, uint i3, uint i4) -> T
    {
        get { return *__at(i0, i1, i2, i3, i4); }
        [nonmutating] set { *__at(i0, i1, i2, i3, i4) = newValue; }
        [nonmutating] ref { return *__at(i0, i1, i2, i3, i4); }
    }
    /// One element.
    __subscript(uint2 index) -> T
    {
        get { return *__at(index); }
        [nonmutating] set { *__at(index) = newValue; }
        [nonmutating] ref { return *__at(index); }
    }
    /// One element.
    __subscript(uint3 index) -> T
    {
        get { return *__at(index); }
        [nonmutating] set { *__at(index) = newValue; }
        [nonmutating] ref { return *__at(index); }
    }
    /// One element.
    __subscript(uint4 index) -> T
    {
        get { return *__at(index); }
        [nonmutating] set { *__at(index) = newValue; }
        [nonmutating] ref { return *__at(index); }
    }
}

/// Where a `DiffTensorView` keeps its derivatives.
interface IDiffTensorWrapper
{
    /// Reads a tangent.
    T load_forward<T : __BuiltinFloatingPointType>(uint index);
    /// Reads a tangent.
    T load_forward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index);
    /// Takes in the gradient of a load.
    void load_backward<T : __BuiltinFloatingPointType>(uint index, T gradient);
    /// Takes in the gradient of a load.
    void load_backward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index, T gradient);
    /// Writes a tangent.
    void store_forward<T : __BuiltinFloatingPointType>(uint index, T tangent);
    /// Writes a tangent.
    void store_forward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index, T tangent);
    /// Gives the gradient of a store.
    T store_backward<T : __BuiltinFloatingPointType>(uint index);
    /// Gives the gradient of a store.
    T store_backward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index);
    /// Reads a tangent.
    T loadOnce_forward<T : __BuiltinFloatingPointType>(uint index);
    /// Reads a tangent.
    T loadOnce_forward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index);
    /// Takes in the gradient of a load.
    void loadOnce_backward<T : __BuiltinFloatingPointType>(uint index, T gradient);
    /// Takes in the gradient of a load.
    void loadOnce_backward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index, T gradient);
    /// Writes a tangent.
    void storeOnce_forward<T : __BuiltinFloatingPointType>(uint index, T tangent);
    /// Writes a tangent.
    void storeOnce_forward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index, T tangent);
    /// Gives the gradient of a store.
    T storeOnce_backward<T : __BuiltinFloatingPointType>(uint index);
    /// Gives the gradient of a store.
    T storeOnce_backward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index);
}

/// Derivatives in a second tensor, summed atomically.
struct AtomicAdd : IDiffTensorWrapper
{
    /// The derivatives.
    TensorView<float> diff;
    /// Reads a tangent.
    T load_forward<T : __BuiltinFloatingPointType>(uint index)
    {
        return __convert<T>(diff.load(index));
    }
    /// Reads a tangent.
    T load_forward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index)
    {
        return __convert<T>(diff.load(index));
    }
    /// Takes in the gradient of a load.
    void load_backward<T : __BuiltinFloatingPointType>(uint index, T gradient)
    {
        __atomicAdd(*diff.__at(index), __convert<float>(gradient));
    }
    /// Takes in the gradient of a load.
    void load_backward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index, T gradient)
    {
        __atomicAdd(*diff.__at(index), __convert<float>(gradient));
    }
    /// Writes a tangent.
    void store_forward<T : __BuiltinFloatingPointType>(uint index, T tangent)
    {
        diff.store(index, __convert<float>(tangent));
    }
    /// Writes a tangent.
    void store_forward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index, T tangent)
    {
        diff.store(index, __convert<float>(tangent));
    }
    /// Gives the gradient of a store.
    T store_backward<T : __BuiltinFloatingPointType>(uint index)
    {
        return __convert<T>(__atomicExchange(*diff.__at(index), 0.0f));
    }
    /// Gives the gradient of a store.
    T store_backward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index)
    {
        return __convert<T>(__atomicExchange(*diff.__at(index), 0.0f));
    }
    /// Reads a tangent.
    T loadOnce_forward<T : __BuiltinFloatingPointType>(uint index)
    {
        return __convert<T>(diff.load(index));
    }
    /// Reads a tangent.
    T loadOnce_forward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index)
    {
        return __convert<T>(diff.load(index));
    }
    /// Takes in the gradient of a load.
    void loadOnce_backward<T : __BuiltinFloatingPointType>(uint index, T gradient)
    {
        diff.store(index, __convert<float>(gradient));
    }
    /// Takes in the gradient of a load.
    void loadOnce_backward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index, T gradient)
    {
        diff.store(index, __convert<float>(gradient));
    }
    /// Writes a tangent.
    void storeOnce_forward<T : __BuiltinFloatingPointType>(uint index, T tangent)
    {
        diff.store(index, __convert<float>(tangent));
    }
    /// Writes a tangent.
    void storeOnce_forward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index, T tangent)
    {
        diff.store(index, __convert<float>(tangent));
    }
    /// Gives the gradient of a store.
    T storeOnce_backward<T : __BuiltinFloatingPointType>(uint index)
    {
        return __convert<T>(diff.load(index));
    }
    /// Gives the gradient of a store.
    T storeOnce_backward<T : __BuiltinFloatingPointType, let N : int>(vector<uint, N> index)
    {
        return __convert<T>(diff.load(index));
    }
}

/// A tensor whose loads and stores are differentiable.
struct DiffTensorView<T : __BuiltinFloatingPointType = float, A : IDiffTensorWrapper = AtomicAdd>
{
    /// The values.
    TensorView<T> primal;
    /// Their derivatives.
    A diff;
    __init(TensorView<T> primal, A diff)
    {
        this.primal = primal;
        this.diff = diff;
    }
    __init(TensorView<T> primal)
    {
        this.primal = primal;
        this.diff = __zero<A>();
    }
    /// The number of dimensions.
    uint dims() { return primal.dims(); }
    /// The length of one dimension.
    uint size(uint i) { return primal.size(i); }
    /// The distance in bytes between neighbours along one dimension.
    uint stride(uint i) { return primal.stride(i); }
    /// Reads one element.
    [ForwardDerivative(__loadForward)] [BackwardDerivative(__loadBackward)]
    T load(uint index) { return primal.load(index); }
    /// Reads one element.
    [ForwardDerivative(__loadAtForward)] [BackwardDerivative(__loadAtBackward)]
    T load<let N : int>(vector<uint, N> index) { return primal.load(index); }
    /// Writes one element.
    [ForwardDerivative(__storeForward)] [BackwardDerivative(__storeBackward)]
    void store(uint index, T value) { primal.store(index, value); }
    /// Writes one element.
    [ForwardDerivative(__storeAtForward)] [BackwardDerivative(__storeAtBackward)]
    void store<let N : int>(vector<uint, N> index, T value) { primal.store(index, value); }
    /// Reads an element that no other load reads, so its gradient needs no atomic.
    [ForwardDerivative(__loadOnceForward)] [BackwardDerivative(__loadOnceBackward)]
    T loadOnce(uint index) { return primal.load(index); }
    /// Reads an element that no other load reads, so its gradient needs no atomic.
    [ForwardDerivative(__loadOnceAtForward)] [BackwardDerivative(__loadOnceAtBackward)]
    T loadOnce<let N : int>(vector<uint, N> index) { return primal.load(index); }
    /// Writes an element that no other store writes.
    [ForwardDerivative(__storeOnceForward)] [BackwardDerivative(__storeOnceBackward)]
    void storeOnce(uint index, T value) { primal.store(index, value); }
    /// Writes an element that no other store writes.
    [ForwardDerivative(__storeOnceAtForward)] [BackwardDerivative(__storeOnceAtBackward)]
    void storeOnce<let N : int>(vector<uint, N> index, T value) { primal.store(index, value); }
    /// One element.
    __subscript(uint index) -> T
    {
        [Differentiable] get { return load(index); }
        [Differentiable] [nonmutating] set { store(index, newValue); }
    }
    /// One element.
    __subscript(uint x, uint y) -> T
    {
        [Differentiable] get { return load(uint2(x, y)); }
        [Differentiable] [nonmutating] set { store(uint2(x, y), newValue); }
    }
    /// One element.
    __subscript(uint x, uint y, uint z) -> T
    {
        [Differentiable] get { return load(uint3(x, y, z)); }
        [Differentiable] [nonmutating] set { store(uint3(x, y, z), newValue); }
    }
    /// One element.
    __subscript(uint x, uint y, uint z, uint w) -> T
    {
        [Differentiable] get { return load(uint4(x, y, z, w)); }
        [Differentiable] [nonmutating] set { store(uint4(x, y, z, w), newValue); }
    }
    /// One element.
    __subscript(uint i0, uint i1, uint i2, uint i3, uint i4) -> T
    {
        [Differentiable] get { return load(vector<uint, 5>(i0, i1, i2, i3, i4)); }
        [Differentiable] [nonmutating] set { store(vector<uint, 5>(i0, i1, i2, i3, i4), newValue); }
    }
    /// One element.
    __subscript(uint2 index) -> T
    {
        [Differentiable] get { return load(index); }
        [Differentiable] [nonmutating] set { store(index, newValue); }
    }
    /// One element.
    __subscript(uint3 index) -> T
    {
        [Differentiable] get { return load(index); }
        [Differentiable] [nonmutating] set { store(index, newValue); }
    }
    /// One element.
    __subscript(uint4 index) -> T
    {
        [Differentiable] get { return load(index); }
        [Differentiable] [nonmutating] set { store(index, newValue); }
    }

    DifferentialPair<T> __loadForward(uint index)
    {
        return diffPair(primal.load(index), __convert<T.Differential>(diff.load_forward<T>(index)));
    }
    void __loadBackward(uint index, T.Differential gradient)
    {
        diff.load_backward<T>(index, __convert<T>(gradient));
    }
    DifferentialPair<T> __loadAtForward<let N : int>(vector<uint, N> index)
    {
        return diffPair(primal.load(index), __convert<T.Differential>(diff.load_forward<T>(index)));
    }
    void __loadAtBackward<let N : int>(vector<uint, N> index, T.Differential gradient)
    {
        diff.load_backward<T>(index, __convert<T>(gradient));
    }
    void __storeForward(uint index, DifferentialPair<T> value)
    {
        primal.store(index, value.p);
        diff.store_forward<T>(index, __convert<T>(value.d));
    }
    void __storeBackward(uint index, inout DifferentialPair<T> value)
    {
        value = diffPair(value.p, __convert<T.Differential>(diff.store_backward<T>(index)));
    }
    void __storeAtForward<let N : int>(vector<uint, N> index, DifferentialPair<T> value)
    {
        primal.store(index, value.p);
        diff.store_forward<T>(index, __convert<T>(value.d));
    }
    void __storeAtBackward<let N : int>(vector<uint, N> index, inout DifferentialPair<T> value)
    {
        value = diffPair(value.p, __convert<T.Differential>(diff.store_backward<T>(index)));
    }
    DifferentialPair<T> __loadOnceForward(uint index)
    {
        return diffPair(primal.load(index), __convert<T.Differential>(diff.loadOnce_forward<T>(index)));
    }
    void __loadOnceBackward(uint index, T.Differential gradient)
    {
        diff.loadOnce_backward<T>(index, __convert<T>(gradient));
    }
    DifferentialPair<T> __loadOnceAtForward<let N : int>(vector<uint, N> index)
    {
        return diffPair(primal.load(index), __convert<T.Differential>(diff.loadOnce_forward<T>(index)));
    }
    void __loadOnceAtBackward<let N : int>(vector<uint, N> index, T.Differential gradient)
    {
        diff.loadOnce_backward<T>(index, __convert<T>(gradient));
    }
    void __storeOnceForward(uint index, DifferentialPair<T> value)
    {
        primal.store(index, value.p);
        diff.storeOnce_forward<T>(index, __convert<T>(value.d));
    }
    void __storeOnceBackward(uint index, inout DifferentialPair<T> value)
    {
        value = diffPair(value.p, __convert<T.Differential>(diff.storeOnce_backward<T>(index)));
    }
    void __storeOnceAtForward<let N : int>(vector<uint, N> index, DifferentialPair<T> value)
    {
        primal.store(index, value.p);
        diff.storeOnce_forward<T>(index, __convert<T>(value.d));
    }
    void __storeOnceAtBackward<let N : int>(vector<uint, N> index, inout DifferentialPair<T> value)
    {
        value = diffPair(value.p, __convert<T.Differential>(diff.storeOnce_backward<T>(index)));
    }
}

/// A tensor as a host function sees it.
[__builtin(Opaque)] struct TorchTensor<T>
{
    /// The number of dimensions.
    uint dims();
    /// The length of one dimension.
    uint size(uint i);
    /// The distance in bytes between neighbours along one dimension.
    uint stride(uint i);
    /// The view to give a kernel.
    TensorView<T> getView();
    /// The view to give a kernel.
    TensorView<T> __target();
    /// The address of the first element.
    Ptr<T> data_ptr();
    /// A new tensor of these sizes.
    static TorchTensor<T> alloc(uint index);
    /// A new tensor of these sizes.
    static TorchTensor<T> alloc(uint x, uint y);
    /// A new tensor of these sizes.
    static TorchTensor<T> alloc(uint x, uint y, uint z);
    /// A new tensor of these sizes.
    static TorchTensor<T> alloc(uint x, uint y, uint z, uint w);
    /// A new tensor of these sizes.
    static TorchTensor<T> alloc(uint i0, uint i1, uint i2, uint i3, uint i4);
    /// A new tensor of the same sizes, not filled.
    static TorchTensor<T> emptyLike(TorchTensor<T> other);
    /// A new tensor of the same sizes, filled with zeros.
    static TorchTensor<T> zerosLike(TorchTensor<T> other);
    /// Sets every element to zero.
    void fillZero();
    /// Sets every element.
    void fillValue(T value);
}

// The entry point sets it to its `SV_GroupID`.
static uint3 __groupId;

/// CUDA's `threadIdx`.
uint3 cudaThreadIdx()
{
    let size = __groupSize();
    let index = __groupThreadIndex();
    if (size.y == 1 && size.z == 1)
        return uint3(index, 0, 0);
    return uint3(index % size.x, index / size.x % size.y, index / (size.x * size.y));
}

/// CUDA's `blockIdx`.
uint3 cudaBlockIdx() { return __groupId; }

/// CUDA's `blockDim`.
uint3 cudaBlockDim() { return __groupSize(); }

/// Waits for PyTorch's current CUDA stream.
void syncTorchCudaStream();
