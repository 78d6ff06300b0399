// The names by which each kind of texture is written.

/// A one-dimensional texture to read or sample.
typealias Texture1D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape1D, 0, 0, sampleCount, 0, 0, 0, format>;

/// A one-dimensional texture to read and write.
typealias RWTexture1D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape1D, 0, 0, sampleCount, 1, 0, 0, format>;

/// A one-dimensional texture to write.
typealias WTexture1D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape1D, 0, 0, sampleCount, 2, 0, 0, format>;

/// A one-dimensional texture that pixels read and write in the order they were drawn.
typealias RasterizerOrderedTexture1D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape1D, 0, 0, sampleCount, 3, 0, 0, format>;

/// A one-dimensional texture together with its sampler.
typealias Sampler1D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape1D, 0, 0, sampleCount, 0, 0, 1, format>;

/// A one-dimensional texture to read and write, together with a sampler.
typealias RWSampler1D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape1D, 0, 0, sampleCount, 1, 0, 1, format>;

/// A one-dimensional texture of depths.
typealias DepthTexture1D<int format = 0> = _Texture<float, __Shape1D, 0, 0, 0, 0, 1, 0, format>;

/// A one-dimensional texture of depths, together with a comparison sampler.
typealias Sampler1DShadow<int format = 0> = _Texture<float, __Shape1D, 0, 0, 0, 0, 1, 1, format>;

/// An array of one-dimensional textures to read or sample.
typealias Texture1DArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape1D, 1, 0, sampleCount, 0, 0, 0, format>;

/// An array of one-dimensional textures to read and write.
typealias RWTexture1DArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape1D, 1, 0, sampleCount, 1, 0, 0, format>;

/// An array of one-dimensional textures to write.
typealias WTexture1DArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape1D, 1, 0, sampleCount, 2, 0, 0, format>;

/// An array of one-dimensional textures that pixels read and write in the order they were drawn.
typealias RasterizerOrderedTexture1DArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape1D, 1, 0, sampleCount, 3, 0, 0, format>;

/// An array of one-dimensional textures together with its sampler.
typealias Sampler1DArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape1D, 1, 0, sampleCount, 0, 0, 1, format>;

/// An array of one-dimensional textures to read and write, together with a sampler.
typealias RWSampler1DArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape1D, 1, 0, sampleCount, 1, 0, 1, format>;

/// An array of one-dimensional textures of depths.
typealias DepthTexture1DArray<int format = 0> = _Texture<float, __Shape1D, 1, 0, 0, 0, 1, 0, format>;

/// An array of one-dimensional textures of depths, together with a comparison sampler.
typealias Sampler1DArrayShadow<int format = 0> = _Texture<float, __Shape1D, 1, 0, 0, 0, 1, 1, format>;

/// A two-dimensional texture to read or sample.
typealias Texture2D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 0, 0, sampleCount, 0, 0, 0, format>;

/// A two-dimensional texture to read and write.
typealias RWTexture2D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 0, 0, sampleCount, 1, 0, 0, format>;

/// A two-dimensional texture to write.
typealias WTexture2D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 0, 0, sampleCount, 2, 0, 0, format>;

/// A two-dimensional texture that pixels read and write in the order they were drawn.
typealias RasterizerOrderedTexture2D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 0, 0, sampleCount, 3, 0, 0, format>;

/// A two-dimensional texture that records what sampling reads.
typealias FeedbackTexture2D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 0, 0, sampleCount, 4, 0, 0, format>;

/// A two-dimensional texture together with its sampler.
typealias Sampler2D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 0, 0, sampleCount, 0, 0, 1, format>;

/// A two-dimensional texture to read and write, together with a sampler.
typealias RWSampler2D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 0, 0, sampleCount, 1, 0, 1, format>;

/// A two-dimensional texture of depths.
typealias DepthTexture2D<int format = 0> = _Texture<float, __Shape2D, 0, 0, 0, 0, 1, 0, format>;

/// A two-dimensional texture of depths, together with a comparison sampler.
typealias Sampler2DShadow<int format = 0> = _Texture<float, __Shape2D, 0, 0, 0, 0, 1, 1, format>;

/// An array of two-dimensional textures to read or sample.
typealias Texture2DArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 1, 0, sampleCount, 0, 0, 0, format>;

/// An array of two-dimensional textures to read and write.
typealias RWTexture2DArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 1, 0, sampleCount, 1, 0, 0, format>;

/// An array of two-dimensional textures to write.
typealias WTexture2DArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 1, 0, sampleCount, 2, 0, 0, format>;

/// An array of two-dimensional textures that pixels read and write in the order they were drawn.
typealias RasterizerOrderedTexture2DArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 1, 0, sampleCount, 3, 0, 0, format>;

/// An array of two-dimensional textures that records what sampling reads.
typealias FeedbackTexture2DArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 1, 0, sampleCount, 4, 0, 0, format>;

/// An array of two-dimensional textures together with its sampler.
typealias Sampler2DArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 1, 0, sampleCount, 0, 0, 1, format>;

/// An array of two-dimensional textures to read and write, together with a sampler.
typealias RWSampler2DArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 1, 0, sampleCount, 1, 0, 1, format>;

/// An array of two-dimensional textures of depths.
typealias DepthTexture2DArray<int format = 0> = _Texture<float, __Shape2D, 1, 0, 0, 0, 1, 0, format>;

/// An array of two-dimensional textures of depths, together with a comparison sampler.
typealias Sampler2DArrayShadow<int format = 0> = _Texture<float, __Shape2D, 1, 0, 0, 0, 1, 1, format>;

/// A multisampled two-dimensional texture to read or sample.
typealias Texture2DMS<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 0, 1, sampleCount, 0, 0, 0, format>;

/// A multisampled two-dimensional texture to read and write.
typealias RWTexture2DMS<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 0, 1, sampleCount, 1, 0, 0, format>;

/// A multisampled two-dimensional texture to write.
typealias WTexture2DMS<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 0, 1, sampleCount, 2, 0, 0, format>;

/// A multisampled two-dimensional texture that pixels read and write in the order they were drawn.
typealias RasterizerOrderedTexture2DMS<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 0, 1, sampleCount, 3, 0, 0, format>;

/// A multisampled two-dimensional texture together with its sampler.
typealias Sampler2DMS<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 0, 1, sampleCount, 0, 0, 1, format>;

/// A multisampled two-dimensional texture to read and write, together with a sampler.
typealias RWSampler2DMS<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 0, 1, sampleCount, 1, 0, 1, format>;

/// A multisampled two-dimensional texture of depths.
typealias DepthTexture2DMS<int format = 0> = _Texture<float, __Shape2D, 0, 1, 0, 0, 1, 0, format>;

/// A multisampled two-dimensional texture of depths, together with a comparison sampler.
typealias Sampler2DMSShadow<int format = 0> = _Texture<float, __Shape2D, 0, 1, 0, 0, 1, 1, format>;

/// An array of multisampled two-dimensional textures to read or sample.
typealias Texture2DMSArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 1, 1, sampleCount, 0, 0, 0, format>;

/// An array of multisampled two-dimensional textures to read and write.
typealias RWTexture2DMSArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 1, 1, sampleCount, 1, 0, 0, format>;

/// An array of multisampled two-dimensional textures to write.
typealias WTexture2DMSArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 1, 1, sampleCount, 2, 0, 0, format>;

/// An array of multisampled two-dimensional textures that pixels read and write in the order they were drawn.
typealias RasterizerOrderedTexture2DMSArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 1, 1, sampleCount, 3, 0, 0, format>;

/// An array of multisampled two-dimensional textures together with its sampler.
typealias Sampler2DMSArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 1, 1, sampleCount, 0, 0, 1, format>;

/// An array of multisampled two-dimensional textures to read and write, together with a sampler.
typealias RWSampler2DMSArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape2D, 1, 1, sampleCount, 1, 0, 1, format>;

/// An array of multisampled two-dimensional textures of depths.
typealias DepthTexture2DMSArray<int format = 0> = _Texture<float, __Shape2D, 1, 1, 0, 0, 1, 0, format>;

/// An array of multisampled two-dimensional textures of depths, together with a comparison sampler.
typealias Sampler2DMSArrayShadow<int format = 0> = _Texture<float, __Shape2D, 1, 1, 0, 0, 1, 1, format>;

/// A three-dimensional texture to read or sample.
typealias Texture3D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape3D, 0, 0, sampleCount, 0, 0, 0, format>;

/// A three-dimensional texture to read and write.
typealias RWTexture3D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape3D, 0, 0, sampleCount, 1, 0, 0, format>;

/// A three-dimensional texture to write.
typealias WTexture3D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape3D, 0, 0, sampleCount, 2, 0, 0, format>;

/// A three-dimensional texture that pixels read and write in the order they were drawn.
typealias RasterizerOrderedTexture3D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape3D, 0, 0, sampleCount, 3, 0, 0, format>;

/// A three-dimensional texture together with its sampler.
typealias Sampler3D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape3D, 0, 0, sampleCount, 0, 0, 1, format>;

/// A three-dimensional texture to read and write, together with a sampler.
typealias RWSampler3D<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __Shape3D, 0, 0, sampleCount, 1, 0, 1, format>;

/// A three-dimensional texture of depths.
typealias DepthTexture3D<int format = 0> = _Texture<float, __Shape3D, 0, 0, 0, 0, 1, 0, format>;

/// A three-dimensional texture of depths, together with a comparison sampler.
typealias Sampler3DShadow<int format = 0> = _Texture<float, __Shape3D, 0, 0, 0, 0, 1, 1, format>;

/// A cube map to read or sample.
typealias TextureCube<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __ShapeCube, 0, 0, sampleCount, 0, 0, 0, format>;

/// A cube map together with its sampler.
typealias SamplerCube<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __ShapeCube, 0, 0, sampleCount, 0, 0, 1, format>;

/// A cube map of depths.
typealias DepthTextureCube<int format = 0> = _Texture<float, __ShapeCube, 0, 0, 0, 0, 1, 0, format>;

/// A cube map of depths, together with a comparison sampler.
typealias SamplerCubeShadow<int format = 0> = _Texture<float, __ShapeCube, 0, 0, 0, 0, 1, 1, format>;

/// An array of cube maps to read or sample.
typealias TextureCubeArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __ShapeCube, 1, 0, sampleCount, 0, 0, 0, format>;

/// An array of cube maps together with its sampler.
typealias SamplerCubeArray<T : ITexelElement = float4, int sampleCount = 0, int format = 0> =
    _Texture<T, __ShapeCube, 1, 0, sampleCount, 0, 0, 1, format>;

/// An array of cube maps of depths.
typealias DepthTextureCubeArray<int format = 0> = _Texture<float, __ShapeCube, 1, 0, 0, 0, 1, 0, format>;

/// An array of cube maps of depths, together with a comparison sampler.
typealias SamplerCubeArrayShadow<int format = 0> = _Texture<float, __ShapeCube, 1, 0, 0, 0, 1, 1, format>;

/// A buffer of formatted elements to read.
typealias Buffer<T : ITexelElement, int format = 0> = _Texture<T, __ShapeBuffer, 0, 0, 0, 0, 0, 0, format>;

/// A buffer of formatted elements to read and write.
typealias RWBuffer<T : ITexelElement, int format = 0> = _Texture<T, __ShapeBuffer, 0, 0, 0, 1, 0, 0, format>;

/// A buffer of formatted elements that pixels read and write in the order they were drawn.
typealias RasterizerOrderedBuffer<T : ITexelElement, int format = 0> =
    _Texture<T, __ShapeBuffer, 0, 0, 0, 3, 0, 0, format>;
