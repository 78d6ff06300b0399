// PyTorch tensors as CUDA kernels and their host functions see them.

/// A tensor as a kernel sees it.
[__builtin(Opaque)] struct TensorView<T>
{
    /// The number of dimensions.
    uint dims();
    /// The length of one dimension.
    uint size(uint i);
    /// The distance in bytes between neighbours along one dimension.
    uint stride(uint i);
    /// The address of the first element.
    Ptr<T> data_ptr();
    /// The address of one element.
    Ptr<T> data_ptr_at(uint index);
    /// The address of one element.
    Ptr<T> data_ptr_at<let N : int>(vector<uint, N> index);
    /// Reads one element.
    T load(uint index);
    /// Reads one element.
    T load(uint x, uint y);
    /// Reads one element.
    T load(uint x, uint y, uint z);
    /// Reads one element.
    T load(uint x, uint y, uint z, uint w);
    /// Reads one element.
    T load(uint i0, uint i1, uint i2, uint i3, uint i4);
    /// Reads one element.
    T load<let N : int>(vector<uint, N> index);
    /// Writes one element.
    void store(uint index, T value);
    /// Writes one element.
    void store(uint x, uint y, T value);
    /// Writes one element.
    void store(uint x, uint y, uint z, T value);
    /// Writes one element.
    void store(uint x, uint y, uint z, uint w, T value);
    /// Writes one element.
    void store(uint i0, uint i1, uint i2, uint i3, uint i4, T value);
    /// Writes one element.
    void store<let N : int>(vector<uint, N> index, T value);
    /// Applies `Add` to one element atomically, and gives what it held.
    void InterlockedAdd(uint index, T value, out T original);
    /// Applies `Add` to one element atomically, and gives what it held.
    void InterlockedAdd<let N : int>(vector<uint, N> index, T value, out T original);
    /// Applies `Min` to one element atomically, and gives what it held.
    void InterlockedMin(uint index, T value, out T original);
    /// Applies `Min` to one element atomically, and gives what it held.
    void InterlockedMin<let N : int>(vector<uint, N> index, T value, out T original);
    /// Applies `Max` to one element atomically, and gives what it held.
    void InterlockedMax(uint index, T value, out T original);
    /// Applies `Max` to one element atomically, and gives what it held.
    void InterlockedMax<let N : int>(vector<uint, N> index, T value, out T original);
    /// Applies `And` to one element atomically, and gives what it held.
    void InterlockedAnd(uint index, T value, out T original);
    /// Applies `And` to one element atomically, and gives what it held.
    void InterlockedAnd<let N : int>(vector<uint, N> index, T value, out T original);
    /// Applies `Or` to one element atomically, and gives what it held.
    void InterlockedOr(uint index, T value, out T original);
    /// Applies `Or` to one element atomically, and gives what it held.
    void InterlockedOr<let N : int>(vector<uint, N> index, T value, out T original);
    /// Applies `Xor` to one element atomically, and gives what it held.
    void InterlockedXor(uint index, T value, out T original);
    /// Applies `Xor` to one element atomically, and gives what it held.
    void InterlockedXor<let N : int>(vector<uint, N> index, T value, out T original);
    /// Applies `Exchange` to one element atomically, and gives what it held.
    void InterlockedExchange(uint index, T value, out T original);
    /// Applies `Exchange` to one element atomically, and gives what it held.
    void InterlockedExchange<let N : int>(vector<uint, N> index, T value, out T original);
    /// Atomically replaces one element if it equals `compare`.
    void InterlockedCompareExchange(uint index, T compare, T value);
    /// Atomically replaces one element if it equals `compare`.
    void InterlockedCompareExchange<let N : int>(vector<uint, N> index, T compare, T value);
    /// One element.
    __subscript(uint index) -> T { get; [nonmutating] set; [nonmutating] ref; }
    /// One element.
    __subscript(uint x, uint y) -> T { get; [nonmutating] set; [nonmutating] ref; }
    /// One element.
    __subscript(uint x, uint y, uint z) -> T { get; [nonmutating] set; [nonmutating] ref; }
    /// One element.
    __subscript(uint x, uint y, uint z, uint w) -> T { get; [nonmutating] set; [nonmutating] ref; }
    /// One element.
    __subscript(uint i0, uint i1, uint i2, uint i3, uint i4) -> T { get; [nonmutating] set; [nonmutating] ref; }
    /// One element.
    __subscript(uint2 index) -> T { get; [nonmutating] set; [nonmutating] ref; }
    /// One element.
    __subscript(uint3 index) -> T { get; [nonmutating] set; [nonmutating] ref; }
    /// One element.
    __subscript(uint4 index) -> T { get; [nonmutating] set; [nonmutating] ref; }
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

/// A tensor whose loads and stores are differentiable.
struct DiffTensorView<T : __BuiltinFloatingPointType = float, A : IDiffTensorWrapper = AtomicAdd>
{
    /// The values.
    TensorView<T> primal;
    /// Their derivatives.
    A diff;
    __init(TensorView<T> primal, A diff);
    __init(TensorView<T> primal);
    /// The number of dimensions.
    uint dims();
    /// The length of one dimension.
    uint size(uint i);
    /// The distance in bytes between neighbours along one dimension.
    uint stride(uint i);
    /// Reads one element.
    [Differentiable] T load(uint index);
    /// Reads one element.
    [Differentiable] T load<let N : int>(vector<uint, N> index);
    /// Writes one element.
    [Differentiable] void store(uint index, T value);
    /// Writes one element.
    [Differentiable] void store<let N : int>(vector<uint, N> index, T value);
    /// Reads an element that no other load reads, so its gradient needs no atomic.
    [Differentiable] T loadOnce(uint index);
    /// Reads an element that no other load reads, so its gradient needs no atomic.
    [Differentiable] T loadOnce<let N : int>(vector<uint, N> index);
    /// Writes an element that no other store writes.
    [Differentiable] void storeOnce(uint index, T value);
    /// Writes an element that no other store writes.
    [Differentiable] void storeOnce<let N : int>(vector<uint, N> index, T value);
    /// One element.
    __subscript(uint index) -> T { [Differentiable] get; [Differentiable] [nonmutating] set; }
    /// One element.
    __subscript(uint x, uint y) -> T { [Differentiable] get; [Differentiable] [nonmutating] set; }
    /// One element.
    __subscript(uint x, uint y, uint z) -> T { [Differentiable] get; [Differentiable] [nonmutating] set; }
    /// One element.
    __subscript(uint x, uint y, uint z, uint w) -> T { [Differentiable] get; [Differentiable] [nonmutating] set; }
    /// One element.
    __subscript(uint i0, uint i1, uint i2, uint i3, uint i4) -> T
    {
        [Differentiable] get;
        [Differentiable] [nonmutating] set;
    }
    /// One element.
    __subscript(uint2 index) -> T { [Differentiable] get; [Differentiable] [nonmutating] set; }
    /// One element.
    __subscript(uint3 index) -> T { [Differentiable] get; [Differentiable] [nonmutating] set; }
    /// One element.
    __subscript(uint4 index) -> T { [Differentiable] get; [Differentiable] [nonmutating] set; }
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

/// CUDA's `threadIdx`.
uint3 cudaThreadIdx();

/// CUDA's `blockIdx`.
uint3 cudaBlockIdx();

/// CUDA's `blockDim`.
uint3 cudaBlockDim();

/// Waits for PyTorch's current CUDA stream.
void syncTorchCudaStream();
