// The sizes of each kind of texture.

extension<T : ITexelElement, int sampleCount, int access, int isShadow, int isCombined, int format>
    _Texture<T, __Shape1D, 0, 0, sampleCount, access, isShadow, isCombined, format>
{
    /// The size of the texture.
    void GetDimensions(out uint width) { let size = __extent(0); width = uint(size.x); }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out uint width, out uint levels)
    {
        let size = __extent(mipLevel);
        width = uint(size.x);
        levels = uint(__levels());
    }
    /// The size of the texture.
    void GetDimensions(out int width) { let size = __extent(0); width = int(size.x); }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out int width, out int levels)
    {
        let size = __extent(mipLevel);
        width = int(size.x);
        levels = int(__levels());
    }
    /// The size of the texture.
    void GetDimensions(out float width) { let size = __extent(0); width = float(size.x); }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out float width, out float levels)
    {
        let size = __extent(mipLevel);
        width = float(size.x);
        levels = float(__levels());
    }
}

extension<T : ITexelElement, int sampleCount, int access, int isShadow, int isCombined, int format>
    _Texture<T, __Shape1D, 1, 0, sampleCount, access, isShadow, isCombined, format>
{
    /// The size of the texture.
    void GetDimensions(out uint width, out uint elements)
    {
        let size = __extent(0);
        width = uint(size.x);
        elements = uint(__layers());
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out uint width, out uint elements, out uint levels)
    {
        let size = __extent(mipLevel);
        width = uint(size.x);
        elements = uint(__layers());
        levels = uint(__levels());
    }
    /// The size of the texture.
    void GetDimensions(out int width, out int elements)
    {
        let size = __extent(0);
        width = int(size.x);
        elements = int(__layers());
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out int width, out int elements, out int levels)
    {
        let size = __extent(mipLevel);
        width = int(size.x);
        elements = int(__layers());
        levels = int(__levels());
    }
    /// The size of the texture.
    void GetDimensions(out float width, out float elements)
    {
        let size = __extent(0);
        width = float(size.x);
        elements = float(__layers());
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out float width, out float elements, out float levels)
    {
        let size = __extent(mipLevel);
        width = float(size.x);
        elements = float(__layers());
        levels = float(__levels());
    }
}

extension<T : ITexelElement, int sampleCount, int access, int isShadow, int isCombined, int format>
    _Texture<T, __Shape2D, 0, 0, sampleCount, access, isShadow, isCombined, format>
{
    /// The size of the texture.
    void GetDimensions(out uint width, out uint height)
    {
        let size = __extent(0);
        width = uint(size.x);
        height = uint(size.y);
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out uint width, out uint height, out uint levels)
    {
        let size = __extent(mipLevel);
        width = uint(size.x);
        height = uint(size.y);
        levels = uint(__levels());
    }
    /// The size of the texture.
    void GetDimensions(out int width, out int height)
    {
        let size = __extent(0);
        width = int(size.x);
        height = int(size.y);
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out int width, out int height, out int levels)
    {
        let size = __extent(mipLevel);
        width = int(size.x);
        height = int(size.y);
        levels = int(__levels());
    }
    /// The size of the texture.
    void GetDimensions(out float width, out float height)
    {
        let size = __extent(0);
        width = float(size.x);
        height = float(size.y);
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out float width, out float height, out float levels)
    {
        let size = __extent(mipLevel);
        width = float(size.x);
        height = float(size.y);
        levels = float(__levels());
    }
}

extension<T : ITexelElement, int sampleCount, int access, int isShadow, int isCombined, int format>
    _Texture<T, __Shape2D, 0, 1, sampleCount, access, isShadow, isCombined, format>
{
    /// The size of the texture.
    void GetDimensions(out uint width, out uint height, out uint samples)
    {
        let size = __extent(0);
        width = uint(size.x);
        height = uint(size.y);
        samples = uint(__samples());
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out uint width, out uint height, out uint samples, out uint levels)
    {
        let size = __extent(mipLevel);
        width = uint(size.x);
        height = uint(size.y);
        samples = uint(__samples());
        levels = uint(__levels());
    }
    /// The size of the texture.
    void GetDimensions(out int width, out int height, out int samples)
    {
        let size = __extent(0);
        width = int(size.x);
        height = int(size.y);
        samples = int(__samples());
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out int width, out int height, out int samples, out int levels)
    {
        let size = __extent(mipLevel);
        width = int(size.x);
        height = int(size.y);
        samples = int(__samples());
        levels = int(__levels());
    }
    /// The size of the texture.
    void GetDimensions(out float width, out float height, out float samples)
    {
        let size = __extent(0);
        width = float(size.x);
        height = float(size.y);
        samples = float(__samples());
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out float width, out float height, out float samples, out float levels)
    {
        let size = __extent(mipLevel);
        width = float(size.x);
        height = float(size.y);
        samples = float(__samples());
        levels = float(__levels());
    }
}

extension<T : ITexelElement, int sampleCount, int access, int isShadow, int isCombined, int format>
    _Texture<T, __Shape2D, 1, 0, sampleCount, access, isShadow, isCombined, format>
{
    /// The size of the texture.
    void GetDimensions(out uint width, out uint height, out uint elements)
    {
        let size = __extent(0);
        width = uint(size.x);
        height = uint(size.y);
        elements = uint(__layers());
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out uint width, out uint height, out uint elements, out uint levels)
    {
        let size = __extent(mipLevel);
        width = uint(size.x);
        height = uint(size.y);
        elements = uint(__layers());
        levels = uint(__levels());
    }
    /// The size of the texture.
    void GetDimensions(out int width, out int height, out int elements)
    {
        let size = __extent(0);
        width = int(size.x);
        height = int(size.y);
        elements = int(__layers());
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out int width, out int height, out int elements, out int levels)
    {
        let size = __extent(mipLevel);
        width = int(size.x);
        height = int(size.y);
        elements = int(__layers());
        levels = int(__levels());
    }
    /// The size of the texture.
    void GetDimensions(out float width, out float height, out float elements)
    {
        let size = __extent(0);
        width = float(size.x);
        height = float(size.y);
        elements = float(__layers());
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out float width, out float height, out float elements, out float levels)
    {
        let size = __extent(mipLevel);
        width = float(size.x);
        height = float(size.y);
        elements = float(__layers());
        levels = float(__levels());
    }
}

extension<T : ITexelElement, int sampleCount, int access, int isShadow, int isCombined, int format>
    _Texture<T, __Shape2D, 1, 1, sampleCount, access, isShadow, isCombined, format>
{
    /// The size of the texture.
    void GetDimensions(out uint width, out uint height, out uint elements, out uint samples)
    {
        let size = __extent(0);
        width = uint(size.x);
        height = uint(size.y);
        elements = uint(__layers());
        samples = uint(__samples());
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out uint width, out uint height, out uint elements, out uint samples,
                       out uint levels)
    {
        let size = __extent(mipLevel);
        width = uint(size.x);
        height = uint(size.y);
        elements = uint(__layers());
        samples = uint(__samples());
        levels = uint(__levels());
    }
    /// The size of the texture.
    void GetDimensions(out int width, out int height, out int elements, out int samples)
    {
        let size = __extent(0);
        width = int(size.x);
        height = int(size.y);
        elements = int(__layers());
        samples = int(__samples());
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out int width, out int height, out int elements, out int samples, out int levels)
    {
        let size = __extent(mipLevel);
        width = int(size.x);
        height = int(size.y);
        elements = int(__layers());
        samples = int(__samples());
        levels = int(__levels());
    }
    /// The size of the texture.
    void GetDimensions(out float width, out float height, out float elements, out float samples)
    {
        let size = __extent(0);
        width = float(size.x);
        height = float(size.y);
        elements = float(__layers());
        samples = float(__samples());
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out float width, out float height, out float elements, out float samples,
                       out float levels)
    {
        let size = __extent(mipLevel);
        width = float(size.x);
        height = float(size.y);
        elements = float(__layers());
        samples = float(__samples());
        levels = float(__levels());
    }
}

extension<T : ITexelElement, int sampleCount, int access, int isShadow, int isCombined, int format>
    _Texture<T, __Shape3D, 0, 0, sampleCount, access, isShadow, isCombined, format>
{
    /// The size of the texture.
    void GetDimensions(out uint width, out uint height, out uint depth)
    {
        let size = __extent(0);
        width = uint(size.x);
        height = uint(size.y);
        depth = uint(size.z);
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out uint width, out uint height, out uint depth, out uint levels)
    {
        let size = __extent(mipLevel);
        width = uint(size.x);
        height = uint(size.y);
        depth = uint(size.z);
        levels = uint(__levels());
    }
    /// The size of the texture.
    void GetDimensions(out int width, out int height, out int depth)
    {
        let size = __extent(0);
        width = int(size.x);
        height = int(size.y);
        depth = int(size.z);
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out int width, out int height, out int depth, out int levels)
    {
        let size = __extent(mipLevel);
        width = int(size.x);
        height = int(size.y);
        depth = int(size.z);
        levels = int(__levels());
    }
    /// The size of the texture.
    void GetDimensions(out float width, out float height, out float depth)
    {
        let size = __extent(0);
        width = float(size.x);
        height = float(size.y);
        depth = float(size.z);
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out float width, out float height, out float depth, out float levels)
    {
        let size = __extent(mipLevel);
        width = float(size.x);
        height = float(size.y);
        depth = float(size.z);
        levels = float(__levels());
    }
}

extension<T : ITexelElement, int sampleCount, int access, int isShadow, int isCombined, int format>
    _Texture<T, __ShapeCube, 0, 0, sampleCount, access, isShadow, isCombined, format>
{
    /// The size of the texture.
    void GetDimensions(out uint width, out uint height)
    {
        let size = __extent(0);
        width = uint(size.x);
        height = uint(size.y);
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out uint width, out uint height, out uint levels)
    {
        let size = __extent(mipLevel);
        width = uint(size.x);
        height = uint(size.y);
        levels = uint(__levels());
    }
    /// The size of the texture.
    void GetDimensions(out int width, out int height)
    {
        let size = __extent(0);
        width = int(size.x);
        height = int(size.y);
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out int width, out int height, out int levels)
    {
        let size = __extent(mipLevel);
        width = int(size.x);
        height = int(size.y);
        levels = int(__levels());
    }
    /// The size of the texture.
    void GetDimensions(out float width, out float height)
    {
        let size = __extent(0);
        width = float(size.x);
        height = float(size.y);
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out float width, out float height, out float levels)
    {
        let size = __extent(mipLevel);
        width = float(size.x);
        height = float(size.y);
        levels = float(__levels());
    }
}

extension<T : ITexelElement, int sampleCount, int access, int isShadow, int isCombined, int format>
    _Texture<T, __ShapeCube, 1, 0, sampleCount, access, isShadow, isCombined, format>
{
    /// The size of the texture.
    void GetDimensions(out uint width, out uint height, out uint elements)
    {
        let size = __extent(0);
        width = uint(size.x);
        height = uint(size.y);
        elements = uint(__layers());
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out uint width, out uint height, out uint elements, out uint levels)
    {
        let size = __extent(mipLevel);
        width = uint(size.x);
        height = uint(size.y);
        elements = uint(__layers());
        levels = uint(__levels());
    }
    /// The size of the texture.
    void GetDimensions(out int width, out int height, out int elements)
    {
        let size = __extent(0);
        width = int(size.x);
        height = int(size.y);
        elements = int(__layers());
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out int width, out int height, out int elements, out int levels)
    {
        let size = __extent(mipLevel);
        width = int(size.x);
        height = int(size.y);
        elements = int(__layers());
        levels = int(__levels());
    }
    /// The size of the texture.
    void GetDimensions(out float width, out float height, out float elements)
    {
        let size = __extent(0);
        width = float(size.x);
        height = float(size.y);
        elements = float(__layers());
    }
    /// The size of one mip level, and the number of levels.
    void GetDimensions(uint mipLevel, out float width, out float height, out float elements, out float levels)
    {
        let size = __extent(mipLevel);
        width = float(size.x);
        height = float(size.y);
        elements = float(__layers());
        levels = float(__levels());
    }
}

extension<T : ITexelElement, int sampleCount, int access, int isShadow, int isCombined, int format>
    _Texture<T, __ShapeBuffer, 0, 0, sampleCount, access, isShadow, isCombined, format>
{
    /// The size of the texture.
    void GetDimensions(out uint width) { let size = __extent(0); width = uint(size.x); }
    /// The size of the texture.
    void GetDimensions(out int width) { let size = __extent(0); width = int(size.x); }
    /// The size of the texture.
    void GetDimensions(out float width) { let size = __extent(0); width = float(size.x); }
}
