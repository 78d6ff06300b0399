// Sampler feedback, and the attachments of a render pass.

/// What a feedback texture records.
interface __BuiltinSamplerFeedbackType : ITexelElement {}

/// Feedback that records the finest mip level that was sampled.
struct SAMPLER_FEEDBACK_MIN_MIP : __BuiltinSamplerFeedbackType
{
    typealias Element = uint;
    static const int elementCount = 1;
    __init(uint x) {}
}

/// Feedback that records which regions of each mip level were sampled.
struct SAMPLER_FEEDBACK_MIP_REGION_USED : __BuiltinSamplerFeedbackType
{
    typealias Element = uint;
    static const int elementCount = 1;
    __init(uint x) {}
}

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int isMS, int sampleCount, int isShadow,
          int isCombined, int format>
    _Texture<T, Shape, isArray, isMS, sampleCount, 4, isShadow, isCombined, format>
{
    /// Records what `Sample` would read.
    void WriteSamplerFeedback<S : ITexelElement>(_Texture<S, Shape, isArray, 0, 0, 0, 0, 0, 0> tex, SamplerState samp,
                                                 __Location location);
    /// Records what `Sample` would read.
    void WriteSamplerFeedback<S : ITexelElement>(_Texture<S, Shape, isArray, 0, 0, 0, 0, 0, 0> tex, SamplerState samp,
                                                 __Location location, float clamp);
    /// Records what `SampleBias` would read.
    void WriteSamplerFeedbackBias<S : ITexelElement>(_Texture<S, Shape, isArray, 0, 0, 0, 0, 0, 0> tex,
                                                     SamplerState samp, __Location location, float bias);
    /// Records what `SampleBias` would read.
    void WriteSamplerFeedbackBias<S : ITexelElement>(_Texture<S, Shape, isArray, 0, 0, 0, 0, 0, 0> tex,
                                                     SamplerState samp, __Location location, float bias, float clamp);
    /// Records what `SampleGrad` would read.
    void WriteSamplerFeedbackGrad<S : ITexelElement>(_Texture<S, Shape, isArray, 0, 0, 0, 0, 0, 0> tex,
                                                     SamplerState samp, __Location location, float2 ddx, float2 ddy);
    /// Records what `SampleGrad` would read.
    void WriteSamplerFeedbackGrad<S : ITexelElement>(_Texture<S, Shape, isArray, 0, 0, 0, 0, 0, 0> tex,
                                                     SamplerState samp, __Location location, float2 ddx, float2 ddy,
                                                     float clamp);
    /// Records what `SampleLevel` would read.
    void WriteSamplerFeedbackLevel<S : ITexelElement>(_Texture<S, Shape, isArray, 0, 0, 0, 0, 0, 0> tex,
                                                      SamplerState samp, __Location location, float lod);
}

/// Whether a `status` from a tiled texture says that every texel read was in memory.
bool CheckAccessFullyMapped(uint status) { return status != 0; }

/// An attachment of the render pass, read at the current pixel.
[__builtin(Opaque)] struct __SubpassImpl<T, let isMS : int> {}

extension<T> __SubpassImpl<T, 0>
{
    /// The value at the current pixel.
    T SubpassLoad() { return __textureLoad<T, This, int2>(this, 0, 0); }
}

extension<T> __SubpassImpl<T, 1>
{
    /// One sample at the current pixel.
    T SubpassLoad(int sample) { return __textureLoad<T, This, int2>(this, 0, sample); }
}

/// An attachment of the render pass, read at the current pixel.
typealias SubpassInput<T = float4, let isMS : int = 0> = __SubpassImpl<T, isMS>;

/// A multisampled attachment of the render pass, read at the current pixel.
typealias SubpassInputMS<T = float4, let isMS : int = 1> = __SubpassImpl<T, isMS>;
