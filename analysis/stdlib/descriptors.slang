// Bindless resources: handles that stand for a descriptor.

/// The kinds of descriptor.
enum DescriptorKind
{
    Unknown, Texture, CombinedTextureSampler, ConstantBuffer, StorageBuffer, Buffer = StorageBuffer, Sampler,
    AccelerationStructure, UniformTexelBuffer, StorageTexelBuffer
}

/// What may be done through a descriptor.
enum DescriptorAccess { Unknown = -1, Read, ReadWrite, Write, RasterizerOrdered, Feedback }

/// A resource that is bound through a descriptor.
interface IOpaqueDescriptor
{
    /// The kind of its descriptor.
    static const DescriptorKind kind;
    /// What may be done through it.
    static const DescriptorAccess descriptorAccess;
}

/// Plain data that stands for a resource, and has its members.
[__builtin(Opaque)] struct DescriptorHandle<T : IOpaqueDescriptor> : IComparable
{
    uint2 __bits;
    __init(uint2 handleValue) { __bits = handleValue; }
    __init(uint64_t handleValue) { __bits = bit_cast<uint2>(handleValue); }
    bool equals(This other) { return all(__bits == other.__bits); }
    bool lessThan(This other)
    {
        return __bits.y == other.__bits.y ? __bits.x < other.__bits.x : __bits.y < other.__bits.y;
    }
    bool lessThanOrEquals(This other) { return !other.lessThan(this); }
    /// The resource.
    T __target() { return getDescriptorFromHandle(this); }
}

/// The resource that a handle stands for.
__generic<T : IOpaqueDescriptor> __prefix T operator*(DescriptorHandle<T> handle) { return handle.__target(); }

extension<let N : int> vector<uint, N>
{
    __init<T : IOpaqueDescriptor>(DescriptorHandle<T> handle) { this = __convert<This>(handle.__bits); }
}
extension uint64_t
{
    __init<T : IOpaqueDescriptor>(DescriptorHandle<T> handle) { this = bit_cast<uint64_t>(handle.__bits); }
}

/// The same handle, marked as one that may differ between threads.
DescriptorHandle<T> nonuniform<T : IOpaqueDescriptor>(DescriptorHandle<T> handle)
{
    return NonUniformResourceIndex(handle);
}

/// How descriptors are arranged for bindless access on Vulkan.
enum BindlessDescriptorOptions { None, VkMutable }

/// The resource that a handle stands for, found as the target does by default.
T defaultGetDescriptorFromHandle<T : IOpaqueDescriptor>(DescriptorHandle<T> handle,
                                                        BindlessDescriptorOptions options =
                                                        BindlessDescriptorOptions.VkMutable)
{
    __target_switch
    {
    case spvDescriptorHeapEXT:
        return __heapDescriptor<T, uint>(__inDescriptorHeap, handle.__bits.x);
    case spvBindlessTextureNV:
        if (T.kind != DescriptorKind.ConstantBuffer && T.kind != DescriptorKind.StorageBuffer)
            return __heapDescriptor<T, uint64_t>(__atAddress, uint64_t(handle));
        return __heapDescriptor<T, uint>(__heapBinding(T.kind, T.descriptorAccess, options), handle.__bits.x);
    case spirv:
        if (T.kind == DescriptorKind.AccelerationStructure)
            return __heapDescriptor<T, uint64_t>(__atAddress, uint64_t(handle));
        return __heapDescriptor<T, uint>(__heapBinding(T.kind, T.descriptorAccess, options), handle.__bits.x);
    case hlsl:
    case wgsl:
        return __heapDescriptor<T, uint>(0, handle.__bits.x);
    default:
        return *bit_cast<Ptr<T>>(handle.__bits);
    }
}

/// The resource that a handle stands for. A program may export its own.
extern T getDescriptorFromHandle<T : IOpaqueDescriptor>(DescriptorHandle<T> handle)
{
    return defaultGetDescriptorFromHandle(handle);
}

/// Whether a dynamic resource is a sampler.
enum __DynamicResourceKind { General, Sampler }

/// A descriptor whose type is chosen where it is used.
[__builtin(Opaque)] struct __DynamicResource<let kind : __DynamicResourceKind = __DynamicResourceKind.General>
{
    /// The descriptor as a resource of type `T`.
    [__intrinsic(BitCast)] T as<T : IOpaqueDescriptor>();
    /// The descriptor as a resource of type `T`.
    [__intrinsic(BitCast)] T asOpaqueDescriptor<T : IOpaqueDescriptor>();
    /// The descriptor as a resource of type `T`.
    [__intrinsic(BitCast)] T __anyTarget<T>();
}

/// All the descriptors of one kind.
[__builtin(Opaque)] struct __DescriptorHeap<let kind : __DynamicResourceKind>
{
    __subscript(uint index) -> __DynamicResource<kind>
    {
        get
        {
            __target_switch
            {
            case spvDescriptorHeapEXT:
                return __heapDescriptor<__DynamicResource<kind>, uint>(__inDescriptorHeap, index);
            default:
                return __heapDescriptor<__DynamicResource<kind>, uint>(kind == __DynamicResourceKind.Sampler ? 0 : 2,
                                                                       index);
            }
        }
    }
}

/// Every resource descriptor, by index.
uniform __DescriptorHeap<__DynamicResourceKind.General> ResourceDescriptorHeap;

/// Every sampler descriptor, by index.
uniform __DescriptorHeap<__DynamicResourceKind.Sampler> SamplerDescriptorHeap;

/// The same value, promised to be equal in all threads.
T asDynamicUniform<T>(T v) { return v; }

extension<T, L : IBufferDataLayout> StructuredBuffer<T, L> : IOpaqueDescriptor
{
    typealias Handle = DescriptorHandle<This>;
    static const DescriptorKind kind = DescriptorKind.StorageBuffer;
    static const DescriptorAccess descriptorAccess = DescriptorAccess.Read;
}

extension<T, L : IBufferDataLayout> RWStructuredBuffer<T, L> : IOpaqueDescriptor
{
    typealias Handle = DescriptorHandle<This>;
    static const DescriptorKind kind = DescriptorKind.StorageBuffer;
    static const DescriptorAccess descriptorAccess = DescriptorAccess.ReadWrite;
}

extension<T, L : IBufferDataLayout> AppendStructuredBuffer<T, L> : IOpaqueDescriptor
{
    typealias Handle = DescriptorHandle<This>;
    static const DescriptorKind kind = DescriptorKind.StorageBuffer;
    static const DescriptorAccess descriptorAccess = DescriptorAccess.ReadWrite;
}

extension<T, L : IBufferDataLayout> ConsumeStructuredBuffer<T, L> : IOpaqueDescriptor
{
    typealias Handle = DescriptorHandle<This>;
    static const DescriptorKind kind = DescriptorKind.StorageBuffer;
    static const DescriptorAccess descriptorAccess = DescriptorAccess.ReadWrite;
}

extension<T, L : IBufferDataLayout> RasterizerOrderedStructuredBuffer<T, L> : IOpaqueDescriptor
{
    typealias Handle = DescriptorHandle<This>;
    static const DescriptorKind kind = DescriptorKind.StorageBuffer;
    static const DescriptorAccess descriptorAccess = DescriptorAccess.RasterizerOrdered;
}

extension<T, L : IBufferDataLayout> ConstantBuffer<T, L> : IOpaqueDescriptor
{
    typealias Handle = DescriptorHandle<This>;
    static const DescriptorKind kind = DescriptorKind.ConstantBuffer;
    static const DescriptorAccess descriptorAccess = DescriptorAccess.Read;
}

extension<T> TextureBuffer<T> : IOpaqueDescriptor
{
    typealias Handle = DescriptorHandle<This>;
    static const DescriptorKind kind = DescriptorKind.ConstantBuffer;
    static const DescriptorAccess descriptorAccess = DescriptorAccess.Read;
}

extension ByteAddressBuffer : IOpaqueDescriptor
{
    typealias Handle = DescriptorHandle<This>;
    static const DescriptorKind kind = DescriptorKind.StorageBuffer;
    static const DescriptorAccess descriptorAccess = DescriptorAccess.Read;
}

extension RWByteAddressBuffer : IOpaqueDescriptor
{
    typealias Handle = DescriptorHandle<This>;
    static const DescriptorKind kind = DescriptorKind.StorageBuffer;
    static const DescriptorAccess descriptorAccess = DescriptorAccess.ReadWrite;
}

extension RasterizerOrderedByteAddressBuffer : IOpaqueDescriptor
{
    typealias Handle = DescriptorHandle<This>;
    static const DescriptorKind kind = DescriptorKind.StorageBuffer;
    static const DescriptorAccess descriptorAccess = DescriptorAccess.RasterizerOrdered;
}

// In place of a binding, as the compiler's `heapBinding` and `addressBinding`.
static const uint __inDescriptorHeap = 0xFFFFFFFF;
static const uint __atAddress = 0xFFFFFFFE;

[__intrinsic(HeapDescriptor)] T __heapDescriptor<T, I>(uint binding, I index);

/// In the bindless set. With mutable descriptors, all but samplers share one binding.
[ForceInline] uint __heapBinding(DescriptorKind kind, DescriptorAccess access, BindlessDescriptorOptions options)
{
    if (kind == DescriptorKind.Sampler || kind == DescriptorKind.CombinedTextureSampler)
        return kind == DescriptorKind.Sampler ? 0 : 1;
    if (options == BindlessDescriptorOptions.VkMutable)
        return 2;
    switch (kind)
    {
    case DescriptorKind.Texture: return access == DescriptorAccess.Read ? 2 : 3;
    case DescriptorKind.UniformTexelBuffer: return 4;
    case DescriptorKind.StorageTexelBuffer: return 5;
    case DescriptorKind.ConstantBuffer: return 6;
    default: return 7;
    }
}
