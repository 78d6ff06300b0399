// The four texels around a location: through a sampler, and then the same for textures that have their own.

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int sampleCount, int isShadow, int format>
    _Texture<T, Shape, isArray, 0, sampleCount, 0, isShadow, 0, format>
{
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(SamplerState s, __Location location)
    {
        return __gatherWith(s, 0, location, 0, 0);
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(SamplerState s, __Location location, out uint status)
    {
        status = __residency();
        return __gatherWith(s, 0, location, 0, 0);
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(SamplerState s, __Location location, __Offset offset)
    {
        return __gatherWith(s, __hasOffset, location, 0, offset);
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(SamplerState s, __Location location, __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherWith(s, __hasOffset, location, 0, offset);
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return __gatherEach(s, location, 0, o1, o2, o3, o4);
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4,
                                out uint status)
    {
        status = __residency();
        return __gatherEach(s, location, 0, o1, o2, o3, o4);
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(SamplerState s, __Location location)
    {
        return __gatherWith(s, 0, location, 0, 0);
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(SamplerState s, __Location location, out uint status)
    {
        status = __residency();
        return __gatherWith(s, 0, location, 0, 0);
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(SamplerState s, __Location location, __Offset offset)
    {
        return __gatherWith(s, __hasOffset, location, 0, offset);
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(SamplerState s, __Location location, __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherWith(s, __hasOffset, location, 0, offset);
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3,
                                   __Offset o4)
    {
        return __gatherEach(s, location, 0, o1, o2, o3, o4);
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3,
                                   __Offset o4, out uint status)
    {
        status = __residency();
        return __gatherEach(s, location, 0, o1, o2, o3, o4);
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(SamplerState s, __Location location)
    {
        return __gatherWith(s, 0, location, 1, 0);
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(SamplerState s, __Location location, out uint status)
    {
        status = __residency();
        return __gatherWith(s, 0, location, 1, 0);
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(SamplerState s, __Location location, __Offset offset)
    {
        return __gatherWith(s, __hasOffset, location, 1, offset);
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(SamplerState s, __Location location, __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherWith(s, __hasOffset, location, 1, offset);
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3,
                                     __Offset o4)
    {
        return __gatherEach(s, location, 1, o1, o2, o3, o4);
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3,
                                     __Offset o4, out uint status)
    {
        status = __residency();
        return __gatherEach(s, location, 1, o1, o2, o3, o4);
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(SamplerState s, __Location location)
    {
        return __gatherWith(s, 0, location, 2, 0);
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(SamplerState s, __Location location, out uint status)
    {
        status = __residency();
        return __gatherWith(s, 0, location, 2, 0);
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(SamplerState s, __Location location, __Offset offset)
    {
        return __gatherWith(s, __hasOffset, location, 2, offset);
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(SamplerState s, __Location location, __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherWith(s, __hasOffset, location, 2, offset);
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3,
                                    __Offset o4)
    {
        return __gatherEach(s, location, 2, o1, o2, o3, o4);
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3,
                                    __Offset o4, out uint status)
    {
        status = __residency();
        return __gatherEach(s, location, 2, o1, o2, o3, o4);
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(SamplerState s, __Location location)
    {
        return __gatherWith(s, 0, location, 3, 0);
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(SamplerState s, __Location location, out uint status)
    {
        status = __residency();
        return __gatherWith(s, 0, location, 3, 0);
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(SamplerState s, __Location location, __Offset offset)
    {
        return __gatherWith(s, __hasOffset, location, 3, offset);
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(SamplerState s, __Location location, __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherWith(s, __hasOffset, location, 3, offset);
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3,
                                     __Offset o4)
    {
        return __gatherEach(s, location, 3, o1, o2, o3, o4);
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3,
                                     __Offset o4, out uint status)
    {
        status = __residency();
        return __gatherEach(s, location, 3, o1, o2, o3, o4);
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(SamplerComparisonState s, __Location location, float compareValue)
    {
        return __gatherCompared(s, 0, location, compareValue, 0, 0);
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(SamplerComparisonState s, __Location location, float compareValue, out uint status)
    {
        status = __residency();
        return __gatherCompared(s, 0, location, compareValue, 0, 0);
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(SamplerComparisonState s, __Location location, float compareValue, __Offset offset)
    {
        return __gatherCompared(s, __hasOffset, location, compareValue, 0, offset);
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(SamplerComparisonState s, __Location location, float compareValue, __Offset offset,
                                   out uint status)
    {
        status = __residency();
        return __gatherCompared(s, __hasOffset, location, compareValue, 0, offset);
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(SamplerComparisonState s, __Location location, float compareValue, __Offset o1,
                                   __Offset o2, __Offset o3, __Offset o4)
    {
        return __gatherEachCompared(s, location, compareValue, 0, o1, o2, o3, o4);
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(SamplerComparisonState s, __Location location, float compareValue, __Offset o1,
                                   __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = __residency();
        return __gatherEachCompared(s, location, compareValue, 0, o1, o2, o3, o4);
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(SamplerComparisonState s, __Location location, float compareValue)
    {
        return __gatherCompared(s, 0, location, compareValue, 0, 0);
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(SamplerComparisonState s, __Location location, float compareValue,
                                      out uint status)
    {
        status = __residency();
        return __gatherCompared(s, 0, location, compareValue, 0, 0);
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(SamplerComparisonState s, __Location location, float compareValue,
                                      __Offset offset)
    {
        return __gatherCompared(s, __hasOffset, location, compareValue, 0, offset);
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(SamplerComparisonState s, __Location location, float compareValue,
                                      __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherCompared(s, __hasOffset, location, compareValue, 0, offset);
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(SamplerComparisonState s, __Location location, float compareValue, __Offset o1,
                                      __Offset o2, __Offset o3, __Offset o4)
    {
        return __gatherEachCompared(s, location, compareValue, 0, o1, o2, o3, o4);
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(SamplerComparisonState s, __Location location, float compareValue, __Offset o1,
                                      __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = __residency();
        return __gatherEachCompared(s, location, compareValue, 0, o1, o2, o3, o4);
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(SamplerComparisonState s, __Location location, float compareValue)
    {
        return __gatherCompared(s, 0, location, compareValue, 1, 0);
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(SamplerComparisonState s, __Location location, float compareValue,
                                        out uint status)
    {
        status = __residency();
        return __gatherCompared(s, 0, location, compareValue, 1, 0);
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(SamplerComparisonState s, __Location location, float compareValue,
                                        __Offset offset)
    {
        return __gatherCompared(s, __hasOffset, location, compareValue, 1, offset);
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(SamplerComparisonState s, __Location location, float compareValue,
                                        __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherCompared(s, __hasOffset, location, compareValue, 1, offset);
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(SamplerComparisonState s, __Location location, float compareValue, __Offset o1,
                                        __Offset o2, __Offset o3, __Offset o4)
    {
        return __gatherEachCompared(s, location, compareValue, 1, o1, o2, o3, o4);
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(SamplerComparisonState s, __Location location, float compareValue, __Offset o1,
                                        __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = __residency();
        return __gatherEachCompared(s, location, compareValue, 1, o1, o2, o3, o4);
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(SamplerComparisonState s, __Location location, float compareValue)
    {
        return __gatherCompared(s, 0, location, compareValue, 2, 0);
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(SamplerComparisonState s, __Location location, float compareValue,
                                       out uint status)
    {
        status = __residency();
        return __gatherCompared(s, 0, location, compareValue, 2, 0);
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(SamplerComparisonState s, __Location location, float compareValue,
                                       __Offset offset)
    {
        return __gatherCompared(s, __hasOffset, location, compareValue, 2, offset);
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(SamplerComparisonState s, __Location location, float compareValue,
                                       __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherCompared(s, __hasOffset, location, compareValue, 2, offset);
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(SamplerComparisonState s, __Location location, float compareValue, __Offset o1,
                                       __Offset o2, __Offset o3, __Offset o4)
    {
        return __gatherEachCompared(s, location, compareValue, 2, o1, o2, o3, o4);
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(SamplerComparisonState s, __Location location, float compareValue, __Offset o1,
                                       __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = __residency();
        return __gatherEachCompared(s, location, compareValue, 2, o1, o2, o3, o4);
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(SamplerComparisonState s, __Location location, float compareValue)
    {
        return __gatherCompared(s, 0, location, compareValue, 3, 0);
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(SamplerComparisonState s, __Location location, float compareValue,
                                        out uint status)
    {
        status = __residency();
        return __gatherCompared(s, 0, location, compareValue, 3, 0);
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(SamplerComparisonState s, __Location location, float compareValue,
                                        __Offset offset)
    {
        return __gatherCompared(s, __hasOffset, location, compareValue, 3, offset);
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(SamplerComparisonState s, __Location location, float compareValue,
                                        __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherCompared(s, __hasOffset, location, compareValue, 3, offset);
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(SamplerComparisonState s, __Location location, float compareValue, __Offset o1,
                                        __Offset o2, __Offset o3, __Offset o4)
    {
        return __gatherEachCompared(s, location, compareValue, 3, o1, o2, o3, o4);
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(SamplerComparisonState s, __Location location, float compareValue, __Offset o1,
                                        __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = __residency();
        return __gatherEachCompared(s, location, compareValue, 3, o1, o2, o3, o4);
    }
}

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int sampleCount, int isShadow, int format>
    _Texture<T, Shape, isArray, 0, sampleCount, 0, isShadow, 1, format>
{
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(__Location location)
    {
        return __gatherWith(this, 0, location, 0, 0);
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(__Location location, out uint status)
    {
        status = __residency();
        return __gatherWith(this, 0, location, 0, 0);
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(__Location location, __Offset offset)
    {
        return __gatherWith(this, __hasOffset, location, 0, offset);
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(__Location location, __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherWith(this, __hasOffset, location, 0, offset);
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return __gatherEach(this, location, 0, o1, o2, o3, o4);
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4,
                                out uint status)
    {
        status = __residency();
        return __gatherEach(this, location, 0, o1, o2, o3, o4);
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(__Location location)
    {
        return __gatherWith(this, 0, location, 0, 0);
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(__Location location, out uint status)
    {
        status = __residency();
        return __gatherWith(this, 0, location, 0, 0);
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(__Location location, __Offset offset)
    {
        return __gatherWith(this, __hasOffset, location, 0, offset);
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(__Location location, __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherWith(this, __hasOffset, location, 0, offset);
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return __gatherEach(this, location, 0, o1, o2, o3, o4);
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4,
                                   out uint status)
    {
        status = __residency();
        return __gatherEach(this, location, 0, o1, o2, o3, o4);
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(__Location location)
    {
        return __gatherWith(this, 0, location, 1, 0);
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(__Location location, out uint status)
    {
        status = __residency();
        return __gatherWith(this, 0, location, 1, 0);
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(__Location location, __Offset offset)
    {
        return __gatherWith(this, __hasOffset, location, 1, offset);
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(__Location location, __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherWith(this, __hasOffset, location, 1, offset);
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return __gatherEach(this, location, 1, o1, o2, o3, o4);
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4,
                                     out uint status)
    {
        status = __residency();
        return __gatherEach(this, location, 1, o1, o2, o3, o4);
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(__Location location)
    {
        return __gatherWith(this, 0, location, 2, 0);
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(__Location location, out uint status)
    {
        status = __residency();
        return __gatherWith(this, 0, location, 2, 0);
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(__Location location, __Offset offset)
    {
        return __gatherWith(this, __hasOffset, location, 2, offset);
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(__Location location, __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherWith(this, __hasOffset, location, 2, offset);
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return __gatherEach(this, location, 2, o1, o2, o3, o4);
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4,
                                    out uint status)
    {
        status = __residency();
        return __gatherEach(this, location, 2, o1, o2, o3, o4);
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(__Location location)
    {
        return __gatherWith(this, 0, location, 3, 0);
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(__Location location, out uint status)
    {
        status = __residency();
        return __gatherWith(this, 0, location, 3, 0);
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(__Location location, __Offset offset)
    {
        return __gatherWith(this, __hasOffset, location, 3, offset);
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(__Location location, __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherWith(this, __hasOffset, location, 3, offset);
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return __gatherEach(this, location, 3, o1, o2, o3, o4);
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4,
                                     out uint status)
    {
        status = __residency();
        return __gatherEach(this, location, 3, o1, o2, o3, o4);
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(__Location location, float compareValue)
    {
        return __gatherCompared(this, 0, location, compareValue, 0, 0);
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(__Location location, float compareValue, out uint status)
    {
        status = __residency();
        return __gatherCompared(this, 0, location, compareValue, 0, 0);
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(__Location location, float compareValue, __Offset offset)
    {
        return __gatherCompared(this, __hasOffset, location, compareValue, 0, offset);
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(__Location location, float compareValue, __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherCompared(this, __hasOffset, location, compareValue, 0, offset);
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3,
                                   __Offset o4)
    {
        return __gatherEachCompared(this, location, compareValue, 0, o1, o2, o3, o4);
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3,
                                   __Offset o4, out uint status)
    {
        status = __residency();
        return __gatherEachCompared(this, location, compareValue, 0, o1, o2, o3, o4);
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(__Location location, float compareValue)
    {
        return __gatherCompared(this, 0, location, compareValue, 0, 0);
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(__Location location, float compareValue, out uint status)
    {
        status = __residency();
        return __gatherCompared(this, 0, location, compareValue, 0, 0);
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(__Location location, float compareValue, __Offset offset)
    {
        return __gatherCompared(this, __hasOffset, location, compareValue, 0, offset);
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(__Location location, float compareValue, __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherCompared(this, __hasOffset, location, compareValue, 0, offset);
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3,
                                      __Offset o4)
    {
        return __gatherEachCompared(this, location, compareValue, 0, o1, o2, o3, o4);
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3,
                                      __Offset o4, out uint status)
    {
        status = __residency();
        return __gatherEachCompared(this, location, compareValue, 0, o1, o2, o3, o4);
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(__Location location, float compareValue)
    {
        return __gatherCompared(this, 0, location, compareValue, 1, 0);
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(__Location location, float compareValue, out uint status)
    {
        status = __residency();
        return __gatherCompared(this, 0, location, compareValue, 1, 0);
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(__Location location, float compareValue, __Offset offset)
    {
        return __gatherCompared(this, __hasOffset, location, compareValue, 1, offset);
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(__Location location, float compareValue, __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherCompared(this, __hasOffset, location, compareValue, 1, offset);
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3,
                                        __Offset o4)
    {
        return __gatherEachCompared(this, location, compareValue, 1, o1, o2, o3, o4);
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3,
                                        __Offset o4, out uint status)
    {
        status = __residency();
        return __gatherEachCompared(this, location, compareValue, 1, o1, o2, o3, o4);
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(__Location location, float compareValue)
    {
        return __gatherCompared(this, 0, location, compareValue, 2, 0);
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(__Location location, float compareValue, out uint status)
    {
        status = __residency();
        return __gatherCompared(this, 0, location, compareValue, 2, 0);
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(__Location location, float compareValue, __Offset offset)
    {
        return __gatherCompared(this, __hasOffset, location, compareValue, 2, offset);
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(__Location location, float compareValue, __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherCompared(this, __hasOffset, location, compareValue, 2, offset);
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3,
                                       __Offset o4)
    {
        return __gatherEachCompared(this, location, compareValue, 2, o1, o2, o3, o4);
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3,
                                       __Offset o4, out uint status)
    {
        status = __residency();
        return __gatherEachCompared(this, location, compareValue, 2, o1, o2, o3, o4);
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(__Location location, float compareValue)
    {
        return __gatherCompared(this, 0, location, compareValue, 3, 0);
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(__Location location, float compareValue, out uint status)
    {
        status = __residency();
        return __gatherCompared(this, 0, location, compareValue, 3, 0);
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(__Location location, float compareValue, __Offset offset)
    {
        return __gatherCompared(this, __hasOffset, location, compareValue, 3, offset);
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(__Location location, float compareValue, __Offset offset, out uint status)
    {
        status = __residency();
        return __gatherCompared(this, __hasOffset, location, compareValue, 3, offset);
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3,
                                        __Offset o4)
    {
        return __gatherEachCompared(this, location, compareValue, 3, o1, o2, o3, o4);
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3,
                                        __Offset o4, out uint status)
    {
        status = __residency();
        return __gatherEachCompared(this, location, compareValue, 3, o1, o2, o3, o4);
    }
}
