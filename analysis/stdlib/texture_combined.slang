// What textures that have their own sampler can do.

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int sampleCount, int isShadow, int format>
    _Texture<T, Shape, isArray, 0, sampleCount, 0, isShadow, 0, format>
{
    /// The filtered value at a location, from the mip level that its screen-space derivatives choose.
    T Sample(SamplerState s, __Location location)
    {
        return __sampleWith(s, 0, location, 0, 0, 0, 0, 0);
    }
    /// The filtered value at a location, from the mip level that its screen-space derivatives choose.
    T Sample(SamplerState s, __Location location, constexpr __Offset offset)
    {
        return __sampleWith(s, __hasOffset, location, 0, 0, 0, offset, 0);
    }
    /// The filtered value at a location, from the mip level that its screen-space derivatives choose.
    T Sample(SamplerState s, __Location location, constexpr __Offset offset, float clamp)
    {
        return __sampleWith(s, __hasOffset | __hasLeastLevel, location, 0, 0, 0, offset, clamp);
    }
    /// The filtered value at a location, from the mip level that its screen-space derivatives choose.
    T Sample(SamplerState s, __Location location, constexpr __Offset offset, float clamp, out uint status)
    {
        status = 1;
        return __sampleWith(s, __hasOffset | __hasLeastLevel, location, 0, 0, 0, offset, clamp);
    }
    /// Like `Sample`, with a bias added to the mip level.
    T SampleBias(SamplerState s, __Location location, float bias)
    {
        return __sampleWith(s, __hasBias, location, bias, 0, 0, 0, 0);
    }
    /// Like `Sample`, with a bias added to the mip level.
    T SampleBias(SamplerState s, __Location location, float bias, constexpr __Offset offset)
    {
        return __sampleWith(s, __hasBias | __hasOffset, location, bias, 0, 0, offset, 0);
    }
    /// Like `Sample`, with a bias added to the mip level.
    T SampleBias(SamplerState s, __Location location, float bias, constexpr __Offset offset, float clamp)
    {
        return __sampleWith(s, __hasBias | __hasOffset | __hasLeastLevel, location, bias, 0, 0, offset, clamp);
    }
    /// Like `Sample`, with a bias added to the mip level.
    T SampleBias(SamplerState s, __Location location, float bias, constexpr __Offset offset, float clamp, out uint status)
    {
        status = 1;
        return __sampleWith(s, __hasBias | __hasOffset | __hasLeastLevel, location, bias, 0, 0, offset, clamp);
    }
    /// The filtered value at a location, from the given mip level.
    T SampleLevel(SamplerState s, __Location location, float level)
    {
        return __sampleWith(s, __hasLevel, location, level, 0, 0, 0, 0);
    }
    /// The filtered value at a location, from the given mip level.
    T SampleLevel(SamplerState s, __Location location, float level, constexpr __Offset offset)
    {
        return __sampleWith(s, __hasLevel | __hasOffset, location, level, 0, 0, offset, 0);
    }
    /// The filtered value at a location, from the given mip level.
    T SampleLevel(SamplerState s, __Location location, float level, constexpr __Offset offset, out uint status)
    {
        status = 1;
        return __sampleWith(s, __hasLevel | __hasOffset, location, level, 0, 0, offset, 0);
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(SamplerState s, __Location location, TextureCoord gradX, TextureCoord gradY)
    {
        return __sampleWith(s, __hasGradients, location, 0, gradX, gradY, 0, 0);
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(SamplerState s, __Location location, TextureCoord gradX, TextureCoord gradY, constexpr vector<int, Shape.dimensions> offset)
    {
        return __sampleWith(s, __hasGradients | __hasOffset, location, 0, gradX, gradY, __convert<__Offset>(offset), 0);
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(SamplerState s, __Location location, TextureCoord gradX, TextureCoord gradY, constexpr vector<int, Shape.dimensions> offset, float clamp)
    {
        return __sampleWith(s, __hasGradients | __hasOffset | __hasLeastLevel, location, 0, gradX, gradY, __convert<__Offset>(offset), clamp);
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(SamplerState s, __Location location, TextureCoord gradX, TextureCoord gradY, constexpr vector<int, Shape.dimensions> offset, float clamp, out uint status)
    {
        status = 1;
        return __sampleWith(s, __hasGradients | __hasOffset | __hasLeastLevel, location, 0, gradX, gradY, __convert<__Offset>(offset), clamp);
    }
    /// The share of the texels around a location that pass the comparison.
    float SampleCmp(SamplerComparisonState s, __Location location, float compareValue)
    {
        return __sampleCompared(s, 0, location, compareValue, 0, 0, 0, 0, 0);
    }
    /// The share of the texels around a location that pass the comparison.
    float SampleCmp(SamplerComparisonState s, __Location location, float compareValue, constexpr __Offset offset)
    {
        return __sampleCompared(s, __hasOffset, location, compareValue, 0, 0, 0, offset, 0);
    }
    /// The share of the texels around a location that pass the comparison.
    float SampleCmp(SamplerComparisonState s, __Location location, float compareValue, constexpr __Offset offset, float clamp)
    {
        return __sampleCompared(s, __hasOffset | __hasLeastLevel, location, compareValue, 0, 0, 0, offset, clamp);
    }
    /// The share of the texels around a location that pass the comparison.
    float SampleCmp(SamplerComparisonState s, __Location location, float compareValue, constexpr __Offset offset, float clamp, out uint status)
    {
        status = 1;
        return __sampleCompared(s, __hasOffset | __hasLeastLevel, location, compareValue, 0, 0, 0, offset, clamp);
    }
    /// Like `SampleCmp`, at mip level zero.
    float SampleCmpLevelZero(SamplerComparisonState s, __Location location, float compareValue)
    {
        return __sampleCompared(s, __hasLevel, location, compareValue, 0, 0, 0, 0, 0);
    }
    /// Like `SampleCmp`, at mip level zero.
    float SampleCmpLevelZero(SamplerComparisonState s, __Location location, float compareValue, constexpr __Offset offset)
    {
        return __sampleCompared(s, __hasLevel | __hasOffset, location, compareValue, 0, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, at mip level zero.
    float SampleCmpLevelZero(SamplerComparisonState s, __Location location, float compareValue, constexpr __Offset offset, out uint status)
    {
        status = 1;
        return __sampleCompared(s, __hasLevel | __hasOffset, location, compareValue, 0, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, at the given mip level.
    float SampleCmpLevel(SamplerComparisonState s, __Location location, float compareValue, float level)
    {
        return __sampleCompared(s, __hasLevel, location, compareValue, level, 0, 0, 0, 0);
    }
    /// Like `SampleCmp`, at the given mip level.
    float SampleCmpLevel(SamplerComparisonState s, __Location location, float compareValue, float level, constexpr __Offset offset)
    {
        return __sampleCompared(s, __hasLevel | __hasOffset, location, compareValue, level, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, at the given mip level.
    float SampleCmpLevel(SamplerComparisonState s, __Location location, float compareValue, float level, constexpr __Offset offset, out uint status)
    {
        status = 1;
        return __sampleCompared(s, __hasLevel | __hasOffset, location, compareValue, level, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, with a bias added to the mip level.
    float SampleCmpBias(SamplerComparisonState s, __Location location, float compareValue, float bias)
    {
        return __sampleCompared(s, __hasBias, location, compareValue, bias, 0, 0, 0, 0);
    }
    /// Like `SampleCmp`, with a bias added to the mip level.
    float SampleCmpBias(SamplerComparisonState s, __Location location, float compareValue, float bias, constexpr __Offset offset)
    {
        return __sampleCompared(s, __hasBias | __hasOffset, location, compareValue, bias, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, with a bias added to the mip level.
    float SampleCmpBias(SamplerComparisonState s, __Location location, float compareValue, float bias, constexpr __Offset offset, out uint status)
    {
        status = 1;
        return __sampleCompared(s, __hasBias | __hasOffset, location, compareValue, bias, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, at the mip level that the given derivatives choose.
    float SampleCmpGrad(SamplerComparisonState s, __Location location, float compareValue, TextureCoord gradX, TextureCoord gradY)
    {
        return __sampleCompared(s, __hasGradients, location, compareValue, 0, gradX, gradY, 0, 0);
    }
    /// Like `SampleCmp`, at the mip level that the given derivatives choose.
    float SampleCmpGrad(SamplerComparisonState s, __Location location, float compareValue, TextureCoord gradX, TextureCoord gradY, constexpr __Offset offset)
    {
        return __sampleCompared(s, __hasGradients | __hasOffset, location, compareValue, 0, gradX, gradY, offset, 0);
    }
    /// Like `SampleCmp`, at the mip level that the given derivatives choose.
    float SampleCmpGrad(SamplerComparisonState s, __Location location, float compareValue, TextureCoord gradX, TextureCoord gradY, constexpr __Offset offset, out uint status)
    {
        status = 1;
        return __sampleCompared(s, __hasGradients | __hasOffset, location, compareValue, 0, gradX, gradY, offset, 0);
    }
    /// The mip level that `Sample` would use.
    float CalculateLevelOfDetail(SamplerState s, TextureCoord location)
    {
        return __textureDetail(this, s, location).x;
    }
    /// The mip level that `Sample` would use.
    float CalculateLevelOfDetail(SamplerComparisonState s, TextureCoord location)
    {
        return __textureDetail(this, s, location).x;
    }
    /// The mip level that `Sample` would use, before it is limited to those that exist.
    float CalculateLevelOfDetailUnclamped(SamplerState s, TextureCoord location)
    {
        return __textureDetail(this, s, location).y;
    }
    /// The mip level that `Sample` would use, before it is limited to those that exist.
    float CalculateLevelOfDetailUnclamped(SamplerComparisonState s, TextureCoord location)
    {
        return __textureDetail(this, s, location).y;
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(SamplerState s, __Location location)
    {
        return __gatherWith(s, 0, location, 0, 0);
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(SamplerState s, __Location location, out uint status)
    {
        status = 1;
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
        status = 1;
        return __gatherWith(s, __hasOffset, location, 0, offset);
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherWith(s, __hasOffset, location, 0, o1).w, __gatherWith(s, __hasOffset, location, 0, o2).w, __gatherWith(s, __hasOffset, location, 0, o3).w, __gatherWith(s, __hasOffset, location, 0, o4).w};
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherWith(s, __hasOffset, location, 0, o1).w, __gatherWith(s, __hasOffset, location, 0, o2).w, __gatherWith(s, __hasOffset, location, 0, o3).w, __gatherWith(s, __hasOffset, location, 0, o4).w};
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(SamplerState s, __Location location)
    {
        return __gatherWith(s, 0, location, 0, 0);
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(SamplerState s, __Location location, out uint status)
    {
        status = 1;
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
        status = 1;
        return __gatherWith(s, __hasOffset, location, 0, offset);
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherWith(s, __hasOffset, location, 0, o1).w, __gatherWith(s, __hasOffset, location, 0, o2).w, __gatherWith(s, __hasOffset, location, 0, o3).w, __gatherWith(s, __hasOffset, location, 0, o4).w};
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherWith(s, __hasOffset, location, 0, o1).w, __gatherWith(s, __hasOffset, location, 0, o2).w, __gatherWith(s, __hasOffset, location, 0, o3).w, __gatherWith(s, __hasOffset, location, 0, o4).w};
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(SamplerState s, __Location location)
    {
        return __gatherWith(s, 0, location, 1, 0);
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(SamplerState s, __Location location, out uint status)
    {
        status = 1;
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
        status = 1;
        return __gatherWith(s, __hasOffset, location, 1, offset);
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherWith(s, __hasOffset, location, 1, o1).w, __gatherWith(s, __hasOffset, location, 1, o2).w, __gatherWith(s, __hasOffset, location, 1, o3).w, __gatherWith(s, __hasOffset, location, 1, o4).w};
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherWith(s, __hasOffset, location, 1, o1).w, __gatherWith(s, __hasOffset, location, 1, o2).w, __gatherWith(s, __hasOffset, location, 1, o3).w, __gatherWith(s, __hasOffset, location, 1, o4).w};
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(SamplerState s, __Location location)
    {
        return __gatherWith(s, 0, location, 2, 0);
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(SamplerState s, __Location location, out uint status)
    {
        status = 1;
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
        status = 1;
        return __gatherWith(s, __hasOffset, location, 2, offset);
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherWith(s, __hasOffset, location, 2, o1).w, __gatherWith(s, __hasOffset, location, 2, o2).w, __gatherWith(s, __hasOffset, location, 2, o3).w, __gatherWith(s, __hasOffset, location, 2, o4).w};
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherWith(s, __hasOffset, location, 2, o1).w, __gatherWith(s, __hasOffset, location, 2, o2).w, __gatherWith(s, __hasOffset, location, 2, o3).w, __gatherWith(s, __hasOffset, location, 2, o4).w};
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(SamplerState s, __Location location)
    {
        return __gatherWith(s, 0, location, 3, 0);
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(SamplerState s, __Location location, out uint status)
    {
        status = 1;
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
        status = 1;
        return __gatherWith(s, __hasOffset, location, 3, offset);
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherWith(s, __hasOffset, location, 3, o1).w, __gatherWith(s, __hasOffset, location, 3, o2).w, __gatherWith(s, __hasOffset, location, 3, o3).w, __gatherWith(s, __hasOffset, location, 3, o4).w};
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherWith(s, __hasOffset, location, 3, o1).w, __gatherWith(s, __hasOffset, location, 3, o2).w, __gatherWith(s, __hasOffset, location, 3, o3).w, __gatherWith(s, __hasOffset, location, 3, o4).w};
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(SamplerComparisonState s, __Location location, float compareValue)
    {
        return __gatherCompared(s, 0, location, compareValue, 0, 0);
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(SamplerComparisonState s, __Location location, float compareValue, out uint status)
    {
        status = 1;
        return __gatherCompared(s, 0, location, compareValue, 0, 0);
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(SamplerComparisonState s, __Location location, float compareValue, __Offset offset)
    {
        return __gatherCompared(s, __hasOffset, location, compareValue, 0, offset);
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(SamplerComparisonState s, __Location location, float compareValue, __Offset offset, out uint status)
    {
        status = 1;
        return __gatherCompared(s, __hasOffset, location, compareValue, 0, offset);
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherCompared(s, __hasOffset, location, compareValue, 0, o1).w, __gatherCompared(s, __hasOffset, location, compareValue, 0, o2).w, __gatherCompared(s, __hasOffset, location, compareValue, 0, o3).w, __gatherCompared(s, __hasOffset, location, compareValue, 0, o4).w};
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherCompared(s, __hasOffset, location, compareValue, 0, o1).w, __gatherCompared(s, __hasOffset, location, compareValue, 0, o2).w, __gatherCompared(s, __hasOffset, location, compareValue, 0, o3).w, __gatherCompared(s, __hasOffset, location, compareValue, 0, o4).w};
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(SamplerComparisonState s, __Location location, float compareValue)
    {
        return __gatherCompared(s, 0, location, compareValue, 0, 0);
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(SamplerComparisonState s, __Location location, float compareValue, out uint status)
    {
        status = 1;
        return __gatherCompared(s, 0, location, compareValue, 0, 0);
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(SamplerComparisonState s, __Location location, float compareValue, __Offset offset)
    {
        return __gatherCompared(s, __hasOffset, location, compareValue, 0, offset);
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(SamplerComparisonState s, __Location location, float compareValue, __Offset offset, out uint status)
    {
        status = 1;
        return __gatherCompared(s, __hasOffset, location, compareValue, 0, offset);
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherCompared(s, __hasOffset, location, compareValue, 0, o1).w, __gatherCompared(s, __hasOffset, location, compareValue, 0, o2).w, __gatherCompared(s, __hasOffset, location, compareValue, 0, o3).w, __gatherCompared(s, __hasOffset, location, compareValue, 0, o4).w};
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherCompared(s, __hasOffset, location, compareValue, 0, o1).w, __gatherCompared(s, __hasOffset, location, compareValue, 0, o2).w, __gatherCompared(s, __hasOffset, location, compareValue, 0, o3).w, __gatherCompared(s, __hasOffset, location, compareValue, 0, o4).w};
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(SamplerComparisonState s, __Location location, float compareValue)
    {
        return __gatherCompared(s, 0, location, compareValue, 1, 0);
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(SamplerComparisonState s, __Location location, float compareValue, out uint status)
    {
        status = 1;
        return __gatherCompared(s, 0, location, compareValue, 1, 0);
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(SamplerComparisonState s, __Location location, float compareValue, __Offset offset)
    {
        return __gatherCompared(s, __hasOffset, location, compareValue, 1, offset);
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(SamplerComparisonState s, __Location location, float compareValue, __Offset offset, out uint status)
    {
        status = 1;
        return __gatherCompared(s, __hasOffset, location, compareValue, 1, offset);
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherCompared(s, __hasOffset, location, compareValue, 1, o1).w, __gatherCompared(s, __hasOffset, location, compareValue, 1, o2).w, __gatherCompared(s, __hasOffset, location, compareValue, 1, o3).w, __gatherCompared(s, __hasOffset, location, compareValue, 1, o4).w};
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherCompared(s, __hasOffset, location, compareValue, 1, o1).w, __gatherCompared(s, __hasOffset, location, compareValue, 1, o2).w, __gatherCompared(s, __hasOffset, location, compareValue, 1, o3).w, __gatherCompared(s, __hasOffset, location, compareValue, 1, o4).w};
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(SamplerComparisonState s, __Location location, float compareValue)
    {
        return __gatherCompared(s, 0, location, compareValue, 2, 0);
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(SamplerComparisonState s, __Location location, float compareValue, out uint status)
    {
        status = 1;
        return __gatherCompared(s, 0, location, compareValue, 2, 0);
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(SamplerComparisonState s, __Location location, float compareValue, __Offset offset)
    {
        return __gatherCompared(s, __hasOffset, location, compareValue, 2, offset);
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(SamplerComparisonState s, __Location location, float compareValue, __Offset offset, out uint status)
    {
        status = 1;
        return __gatherCompared(s, __hasOffset, location, compareValue, 2, offset);
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherCompared(s, __hasOffset, location, compareValue, 2, o1).w, __gatherCompared(s, __hasOffset, location, compareValue, 2, o2).w, __gatherCompared(s, __hasOffset, location, compareValue, 2, o3).w, __gatherCompared(s, __hasOffset, location, compareValue, 2, o4).w};
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherCompared(s, __hasOffset, location, compareValue, 2, o1).w, __gatherCompared(s, __hasOffset, location, compareValue, 2, o2).w, __gatherCompared(s, __hasOffset, location, compareValue, 2, o3).w, __gatherCompared(s, __hasOffset, location, compareValue, 2, o4).w};
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(SamplerComparisonState s, __Location location, float compareValue)
    {
        return __gatherCompared(s, 0, location, compareValue, 3, 0);
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(SamplerComparisonState s, __Location location, float compareValue, out uint status)
    {
        status = 1;
        return __gatherCompared(s, 0, location, compareValue, 3, 0);
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(SamplerComparisonState s, __Location location, float compareValue, __Offset offset)
    {
        return __gatherCompared(s, __hasOffset, location, compareValue, 3, offset);
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(SamplerComparisonState s, __Location location, float compareValue, __Offset offset, out uint status)
    {
        status = 1;
        return __gatherCompared(s, __hasOffset, location, compareValue, 3, offset);
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherCompared(s, __hasOffset, location, compareValue, 3, o1).w, __gatherCompared(s, __hasOffset, location, compareValue, 3, o2).w, __gatherCompared(s, __hasOffset, location, compareValue, 3, o3).w, __gatherCompared(s, __hasOffset, location, compareValue, 3, o4).w};
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherCompared(s, __hasOffset, location, compareValue, 3, o1).w, __gatherCompared(s, __hasOffset, location, compareValue, 3, o2).w, __gatherCompared(s, __hasOffset, location, compareValue, 3, o3).w, __gatherCompared(s, __hasOffset, location, compareValue, 3, o4).w};
    }
}

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int sampleCount, int isShadow, int format>
    _Texture<T, Shape, isArray, 0, sampleCount, 0, isShadow, 1, format>
{
    /// The filtered value at a location, from the mip level that its screen-space derivatives choose.
    T Sample(__Location location)
    {
        return __sampleWith(this, 0, location, 0, 0, 0, 0, 0);
    }
    /// The filtered value at a location, from the mip level that its screen-space derivatives choose.
    T Sample(__Location location, constexpr __Offset offset)
    {
        return __sampleWith(this, __hasOffset, location, 0, 0, 0, offset, 0);
    }
    /// The filtered value at a location, from the mip level that its screen-space derivatives choose.
    T Sample(__Location location, constexpr __Offset offset, float clamp)
    {
        return __sampleWith(this, __hasOffset | __hasLeastLevel, location, 0, 0, 0, offset, clamp);
    }
    /// The filtered value at a location, from the mip level that its screen-space derivatives choose.
    T Sample(__Location location, constexpr __Offset offset, float clamp, out uint status)
    {
        status = 1;
        return __sampleWith(this, __hasOffset | __hasLeastLevel, location, 0, 0, 0, offset, clamp);
    }
    /// Like `Sample`, with a bias added to the mip level.
    T SampleBias(__Location location, float bias)
    {
        return __sampleWith(this, __hasBias, location, bias, 0, 0, 0, 0);
    }
    /// Like `Sample`, with a bias added to the mip level.
    T SampleBias(__Location location, float bias, constexpr __Offset offset)
    {
        return __sampleWith(this, __hasBias | __hasOffset, location, bias, 0, 0, offset, 0);
    }
    /// Like `Sample`, with a bias added to the mip level.
    T SampleBias(__Location location, float bias, constexpr __Offset offset, float clamp)
    {
        return __sampleWith(this, __hasBias | __hasOffset | __hasLeastLevel, location, bias, 0, 0, offset, clamp);
    }
    /// Like `Sample`, with a bias added to the mip level.
    T SampleBias(__Location location, float bias, constexpr __Offset offset, float clamp, out uint status)
    {
        status = 1;
        return __sampleWith(this, __hasBias | __hasOffset | __hasLeastLevel, location, bias, 0, 0, offset, clamp);
    }
    /// The filtered value at a location, from the given mip level.
    T SampleLevel(__Location location, float level)
    {
        return __sampleWith(this, __hasLevel, location, level, 0, 0, 0, 0);
    }
    /// The filtered value at a location, from the given mip level.
    T SampleLevel(__Location location, float level, constexpr __Offset offset)
    {
        return __sampleWith(this, __hasLevel | __hasOffset, location, level, 0, 0, offset, 0);
    }
    /// The filtered value at a location, from the given mip level.
    T SampleLevel(__Location location, float level, constexpr __Offset offset, out uint status)
    {
        status = 1;
        return __sampleWith(this, __hasLevel | __hasOffset, location, level, 0, 0, offset, 0);
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(__Location location, TextureCoord gradX, TextureCoord gradY)
    {
        return __sampleWith(this, __hasGradients, location, 0, gradX, gradY, 0, 0);
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(__Location location, TextureCoord gradX, TextureCoord gradY, constexpr vector<int, Shape.dimensions> offset)
    {
        return __sampleWith(this, __hasGradients | __hasOffset, location, 0, gradX, gradY, __convert<__Offset>(offset), 0);
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(__Location location, TextureCoord gradX, TextureCoord gradY, constexpr vector<int, Shape.dimensions> offset, float clamp)
    {
        return __sampleWith(this, __hasGradients | __hasOffset | __hasLeastLevel, location, 0, gradX, gradY, __convert<__Offset>(offset), clamp);
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(__Location location, TextureCoord gradX, TextureCoord gradY, constexpr vector<int, Shape.dimensions> offset, float clamp, out uint status)
    {
        status = 1;
        return __sampleWith(this, __hasGradients | __hasOffset | __hasLeastLevel, location, 0, gradX, gradY, __convert<__Offset>(offset), clamp);
    }
    /// The share of the texels around a location that pass the comparison.
    float SampleCmp(__Location location, float compareValue)
    {
        return __sampleCompared(this, 0, location, compareValue, 0, 0, 0, 0, 0);
    }
    /// The share of the texels around a location that pass the comparison.
    float SampleCmp(__Location location, float compareValue, constexpr __Offset offset)
    {
        return __sampleCompared(this, __hasOffset, location, compareValue, 0, 0, 0, offset, 0);
    }
    /// The share of the texels around a location that pass the comparison.
    float SampleCmp(__Location location, float compareValue, constexpr __Offset offset, float clamp)
    {
        return __sampleCompared(this, __hasOffset | __hasLeastLevel, location, compareValue, 0, 0, 0, offset, clamp);
    }
    /// The share of the texels around a location that pass the comparison.
    float SampleCmp(__Location location, float compareValue, constexpr __Offset offset, float clamp, out uint status)
    {
        status = 1;
        return __sampleCompared(this, __hasOffset | __hasLeastLevel, location, compareValue, 0, 0, 0, offset, clamp);
    }
    /// Like `SampleCmp`, at mip level zero.
    float SampleCmpLevelZero(__Location location, float compareValue)
    {
        return __sampleCompared(this, __hasLevel, location, compareValue, 0, 0, 0, 0, 0);
    }
    /// Like `SampleCmp`, at mip level zero.
    float SampleCmpLevelZero(__Location location, float compareValue, constexpr __Offset offset)
    {
        return __sampleCompared(this, __hasLevel | __hasOffset, location, compareValue, 0, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, at mip level zero.
    float SampleCmpLevelZero(__Location location, float compareValue, constexpr __Offset offset, out uint status)
    {
        status = 1;
        return __sampleCompared(this, __hasLevel | __hasOffset, location, compareValue, 0, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, at the given mip level.
    float SampleCmpLevel(__Location location, float compareValue, float level)
    {
        return __sampleCompared(this, __hasLevel, location, compareValue, level, 0, 0, 0, 0);
    }
    /// Like `SampleCmp`, at the given mip level.
    float SampleCmpLevel(__Location location, float compareValue, float level, constexpr __Offset offset)
    {
        return __sampleCompared(this, __hasLevel | __hasOffset, location, compareValue, level, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, at the given mip level.
    float SampleCmpLevel(__Location location, float compareValue, float level, constexpr __Offset offset, out uint status)
    {
        status = 1;
        return __sampleCompared(this, __hasLevel | __hasOffset, location, compareValue, level, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, with a bias added to the mip level.
    float SampleCmpBias(__Location location, float compareValue, float bias)
    {
        return __sampleCompared(this, __hasBias, location, compareValue, bias, 0, 0, 0, 0);
    }
    /// Like `SampleCmp`, with a bias added to the mip level.
    float SampleCmpBias(__Location location, float compareValue, float bias, constexpr __Offset offset)
    {
        return __sampleCompared(this, __hasBias | __hasOffset, location, compareValue, bias, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, with a bias added to the mip level.
    float SampleCmpBias(__Location location, float compareValue, float bias, constexpr __Offset offset, out uint status)
    {
        status = 1;
        return __sampleCompared(this, __hasBias | __hasOffset, location, compareValue, bias, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, at the mip level that the given derivatives choose.
    float SampleCmpGrad(__Location location, float compareValue, TextureCoord gradX, TextureCoord gradY)
    {
        return __sampleCompared(this, __hasGradients, location, compareValue, 0, gradX, gradY, 0, 0);
    }
    /// Like `SampleCmp`, at the mip level that the given derivatives choose.
    float SampleCmpGrad(__Location location, float compareValue, TextureCoord gradX, TextureCoord gradY, constexpr __Offset offset)
    {
        return __sampleCompared(this, __hasGradients | __hasOffset, location, compareValue, 0, gradX, gradY, offset, 0);
    }
    /// Like `SampleCmp`, at the mip level that the given derivatives choose.
    float SampleCmpGrad(__Location location, float compareValue, TextureCoord gradX, TextureCoord gradY, constexpr __Offset offset, out uint status)
    {
        status = 1;
        return __sampleCompared(this, __hasGradients | __hasOffset, location, compareValue, 0, gradX, gradY, offset, 0);
    }
    /// The filtered value at a location, from mip level zero.
    T SampleLevelZero(__Location location)
    {
        return __sampleWith(this, __hasLevel, location, 0, 0, 0, 0, 0);
    }
    /// The filtered value at a location, from mip level zero.
    T SampleLevelZero(__Location location, constexpr __Offset offset)
    {
        return __sampleWith(this, __hasLevel | __hasOffset, location, 0, 0, 0, offset, 0);
    }
    /// The filtered value at a location, from mip level zero.
    T SampleLevelZero(__Location location, constexpr __Offset offset, out uint status)
    {
        status = 1;
        return __sampleWith(this, __hasLevel | __hasOffset, location, 0, 0, 0, offset, 0);
    }
    /// The mip level that `Sample` would use.
    float CalculateLevelOfDetail(TextureCoord location)
    {
        return __textureDetail(this, this, location).x;
    }
    /// The mip level that `Sample` would use, before it is limited to those that exist.
    float CalculateLevelOfDetailUnclamped(TextureCoord location)
    {
        return __textureDetail(this, this, location).y;
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(__Location location)
    {
        return __gatherWith(this, 0, location, 0, 0);
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(__Location location, out uint status)
    {
        status = 1;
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
        status = 1;
        return __gatherWith(this, __hasOffset, location, 0, offset);
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherWith(this, __hasOffset, location, 0, o1).w, __gatherWith(this, __hasOffset, location, 0, o2).w, __gatherWith(this, __hasOffset, location, 0, o3).w, __gatherWith(this, __hasOffset, location, 0, o4).w};
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherWith(this, __hasOffset, location, 0, o1).w, __gatherWith(this, __hasOffset, location, 0, o2).w, __gatherWith(this, __hasOffset, location, 0, o3).w, __gatherWith(this, __hasOffset, location, 0, o4).w};
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(__Location location)
    {
        return __gatherWith(this, 0, location, 0, 0);
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(__Location location, out uint status)
    {
        status = 1;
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
        status = 1;
        return __gatherWith(this, __hasOffset, location, 0, offset);
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherWith(this, __hasOffset, location, 0, o1).w, __gatherWith(this, __hasOffset, location, 0, o2).w, __gatherWith(this, __hasOffset, location, 0, o3).w, __gatherWith(this, __hasOffset, location, 0, o4).w};
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherWith(this, __hasOffset, location, 0, o1).w, __gatherWith(this, __hasOffset, location, 0, o2).w, __gatherWith(this, __hasOffset, location, 0, o3).w, __gatherWith(this, __hasOffset, location, 0, o4).w};
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(__Location location)
    {
        return __gatherWith(this, 0, location, 1, 0);
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(__Location location, out uint status)
    {
        status = 1;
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
        status = 1;
        return __gatherWith(this, __hasOffset, location, 1, offset);
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherWith(this, __hasOffset, location, 1, o1).w, __gatherWith(this, __hasOffset, location, 1, o2).w, __gatherWith(this, __hasOffset, location, 1, o3).w, __gatherWith(this, __hasOffset, location, 1, o4).w};
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherWith(this, __hasOffset, location, 1, o1).w, __gatherWith(this, __hasOffset, location, 1, o2).w, __gatherWith(this, __hasOffset, location, 1, o3).w, __gatherWith(this, __hasOffset, location, 1, o4).w};
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(__Location location)
    {
        return __gatherWith(this, 0, location, 2, 0);
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(__Location location, out uint status)
    {
        status = 1;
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
        status = 1;
        return __gatherWith(this, __hasOffset, location, 2, offset);
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherWith(this, __hasOffset, location, 2, o1).w, __gatherWith(this, __hasOffset, location, 2, o2).w, __gatherWith(this, __hasOffset, location, 2, o3).w, __gatherWith(this, __hasOffset, location, 2, o4).w};
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherWith(this, __hasOffset, location, 2, o1).w, __gatherWith(this, __hasOffset, location, 2, o2).w, __gatherWith(this, __hasOffset, location, 2, o3).w, __gatherWith(this, __hasOffset, location, 2, o4).w};
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(__Location location)
    {
        return __gatherWith(this, 0, location, 3, 0);
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(__Location location, out uint status)
    {
        status = 1;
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
        status = 1;
        return __gatherWith(this, __hasOffset, location, 3, offset);
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherWith(this, __hasOffset, location, 3, o1).w, __gatherWith(this, __hasOffset, location, 3, o2).w, __gatherWith(this, __hasOffset, location, 3, o3).w, __gatherWith(this, __hasOffset, location, 3, o4).w};
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherWith(this, __hasOffset, location, 3, o1).w, __gatherWith(this, __hasOffset, location, 3, o2).w, __gatherWith(this, __hasOffset, location, 3, o3).w, __gatherWith(this, __hasOffset, location, 3, o4).w};
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(__Location location, float compareValue)
    {
        return __gatherCompared(this, 0, location, compareValue, 0, 0);
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(__Location location, float compareValue, out uint status)
    {
        status = 1;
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
        status = 1;
        return __gatherCompared(this, __hasOffset, location, compareValue, 0, offset);
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherCompared(this, __hasOffset, location, compareValue, 0, o1).w, __gatherCompared(this, __hasOffset, location, compareValue, 0, o2).w, __gatherCompared(this, __hasOffset, location, compareValue, 0, o3).w, __gatherCompared(this, __hasOffset, location, compareValue, 0, o4).w};
    }
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherCompared(this, __hasOffset, location, compareValue, 0, o1).w, __gatherCompared(this, __hasOffset, location, compareValue, 0, o2).w, __gatherCompared(this, __hasOffset, location, compareValue, 0, o3).w, __gatherCompared(this, __hasOffset, location, compareValue, 0, o4).w};
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(__Location location, float compareValue)
    {
        return __gatherCompared(this, 0, location, compareValue, 0, 0);
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(__Location location, float compareValue, out uint status)
    {
        status = 1;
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
        status = 1;
        return __gatherCompared(this, __hasOffset, location, compareValue, 0, offset);
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherCompared(this, __hasOffset, location, compareValue, 0, o1).w, __gatherCompared(this, __hasOffset, location, compareValue, 0, o2).w, __gatherCompared(this, __hasOffset, location, compareValue, 0, o3).w, __gatherCompared(this, __hasOffset, location, compareValue, 0, o4).w};
    }
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherCompared(this, __hasOffset, location, compareValue, 0, o1).w, __gatherCompared(this, __hasOffset, location, compareValue, 0, o2).w, __gatherCompared(this, __hasOffset, location, compareValue, 0, o3).w, __gatherCompared(this, __hasOffset, location, compareValue, 0, o4).w};
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(__Location location, float compareValue)
    {
        return __gatherCompared(this, 0, location, compareValue, 1, 0);
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(__Location location, float compareValue, out uint status)
    {
        status = 1;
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
        status = 1;
        return __gatherCompared(this, __hasOffset, location, compareValue, 1, offset);
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherCompared(this, __hasOffset, location, compareValue, 1, o1).w, __gatherCompared(this, __hasOffset, location, compareValue, 1, o2).w, __gatherCompared(this, __hasOffset, location, compareValue, 1, o3).w, __gatherCompared(this, __hasOffset, location, compareValue, 1, o4).w};
    }
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherCompared(this, __hasOffset, location, compareValue, 1, o1).w, __gatherCompared(this, __hasOffset, location, compareValue, 1, o2).w, __gatherCompared(this, __hasOffset, location, compareValue, 1, o3).w, __gatherCompared(this, __hasOffset, location, compareValue, 1, o4).w};
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(__Location location, float compareValue)
    {
        return __gatherCompared(this, 0, location, compareValue, 2, 0);
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(__Location location, float compareValue, out uint status)
    {
        status = 1;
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
        status = 1;
        return __gatherCompared(this, __hasOffset, location, compareValue, 2, offset);
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherCompared(this, __hasOffset, location, compareValue, 2, o1).w, __gatherCompared(this, __hasOffset, location, compareValue, 2, o2).w, __gatherCompared(this, __hasOffset, location, compareValue, 2, o3).w, __gatherCompared(this, __hasOffset, location, compareValue, 2, o4).w};
    }
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherCompared(this, __hasOffset, location, compareValue, 2, o1).w, __gatherCompared(this, __hasOffset, location, compareValue, 2, o2).w, __gatherCompared(this, __hasOffset, location, compareValue, 2, o3).w, __gatherCompared(this, __hasOffset, location, compareValue, 2, o4).w};
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(__Location location, float compareValue)
    {
        return __gatherCompared(this, 0, location, compareValue, 3, 0);
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(__Location location, float compareValue, out uint status)
    {
        status = 1;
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
        status = 1;
        return __gatherCompared(this, __hasOffset, location, compareValue, 3, offset);
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherCompared(this, __hasOffset, location, compareValue, 3, o1).w, __gatherCompared(this, __hasOffset, location, compareValue, 3, o2).w, __gatherCompared(this, __hasOffset, location, compareValue, 3, o3).w, __gatherCompared(this, __hasOffset, location, compareValue, 3, o4).w};
    }
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status)
    {
        status = 1;
        return {__gatherCompared(this, __hasOffset, location, compareValue, 3, o1).w, __gatherCompared(this, __hasOffset, location, compareValue, 3, o2).w, __gatherCompared(this, __hasOffset, location, compareValue, 3, o3).w, __gatherCompared(this, __hasOffset, location, compareValue, 3, o4).w};
    }
}
