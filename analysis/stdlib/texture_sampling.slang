// What textures that are read through a sampler can do.

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int sampleCount, int isShadow, int format>
    _Texture<T, Shape, isArray, 0, sampleCount, 0, isShadow, 0, format>
{
    /// The filtered value at a location, from the mip level that its screen-space derivatives choose.
    T Sample(SamplerState s, __Location location) { return __sample(__isPoint(s), location, 0, int4(0)); }
    /// The filtered value at a location, from the mip level that its screen-space derivatives choose.
    T Sample(SamplerState s, __Location location, constexpr __Offset offset)
    {
        return __sample(__isPoint(s), location, 0, __texelOf(offset));
    }
    /// The filtered value at a location, from the mip level that its screen-space derivatives choose.
    T Sample(SamplerState s, __Location location, constexpr __Offset offset, float clamp)
    {
        return __sample(__isPoint(s), location, max(0, clamp), __texelOf(offset));
    }
    /// The filtered value at a location, from the mip level that its screen-space derivatives choose.
    T Sample(SamplerState s, __Location location, constexpr __Offset offset, float clamp, out uint status)
    {
        status = 1;
        return __sample(__isPoint(s), location, max(0, clamp), __texelOf(offset));
    }
    /// Like `Sample`, with a bias added to the mip level.
    T SampleBias(SamplerState s, __Location location, float bias)
    {
        return __sample(__isPoint(s), location, bias, int4(0));
    }
    /// Like `Sample`, with a bias added to the mip level.
    T SampleBias(SamplerState s, __Location location, float bias, constexpr __Offset offset)
    {
        return __sample(__isPoint(s), location, bias, __texelOf(offset));
    }
    /// Like `Sample`, with a bias added to the mip level.
    T SampleBias(SamplerState s, __Location location, float bias, constexpr __Offset offset, float clamp)
    {
        return __sample(__isPoint(s), location, max(bias, clamp), __texelOf(offset));
    }
    /// Like `Sample`, with a bias added to the mip level.
    T SampleBias(SamplerState s, __Location location, float bias, constexpr __Offset offset, float clamp, out uint status)
    {
        status = 1;
        return __sample(__isPoint(s), location, max(bias, clamp), __texelOf(offset));
    }
    /// The filtered value at a location, from the given mip level.
    T SampleLevel(SamplerState s, __Location location, float level)
    {
        return __sample(__isPoint(s), location, level, int4(0));
    }
    /// The filtered value at a location, from the given mip level.
    T SampleLevel(SamplerState s, __Location location, float level, constexpr __Offset offset)
    {
        return __sample(__isPoint(s), location, level, __texelOf(offset));
    }
    /// The filtered value at a location, from the given mip level.
    T SampleLevel(SamplerState s, __Location location, float level, constexpr __Offset offset, out uint status)
    {
        status = 1;
        return __sample(__isPoint(s), location, level, __texelOf(offset));
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(SamplerState s, __Location location, TextureCoord gradX, TextureCoord gradY)
    {
        return __sample(__isPoint(s), location, __levelFor(gradX, gradY), int4(0));
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(SamplerState s, __Location location, TextureCoord gradX, TextureCoord gradY, constexpr vector<int, Shape.dimensions> offset)
    {
        return __sample(__isPoint(s), location, __levelFor(gradX, gradY), __texelOf(offset));
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(SamplerState s, __Location location, TextureCoord gradX, TextureCoord gradY, constexpr vector<int, Shape.dimensions> offset, float clamp)
    {
        return __sample(__isPoint(s), location, max(__levelFor(gradX, gradY), clamp), __texelOf(offset));
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(SamplerState s, __Location location, TextureCoord gradX, TextureCoord gradY, constexpr vector<int, Shape.dimensions> offset, float clamp, out uint status)
    {
        status = 1;
        return __sample(__isPoint(s), location, max(__levelFor(gradX, gradY), clamp), __texelOf(offset));
    }
    /// The share of the texels around a location that pass the comparison.
    float SampleCmp(SamplerComparisonState s, __Location location, float compareValue);
    /// The share of the texels around a location that pass the comparison.
    float SampleCmp(SamplerComparisonState s, __Location location, float compareValue, constexpr __Offset offset);
    /// The share of the texels around a location that pass the comparison.
    float SampleCmp(SamplerComparisonState s, __Location location, float compareValue, constexpr __Offset offset, float clamp);
    /// The share of the texels around a location that pass the comparison.
    float SampleCmp(SamplerComparisonState s, __Location location, float compareValue, constexpr __Offset offset, float clamp, out uint status);
    /// Like `SampleCmp`, at mip level zero.
    float SampleCmpLevelZero(SamplerComparisonState s, __Location location, float compareValue);
    /// Like `SampleCmp`, at mip level zero.
    float SampleCmpLevelZero(SamplerComparisonState s, __Location location, float compareValue, constexpr __Offset offset);
    /// Like `SampleCmp`, at mip level zero.
    float SampleCmpLevelZero(SamplerComparisonState s, __Location location, float compareValue, constexpr __Offset offset, out uint status);
    /// Like `SampleCmp`, at the given mip level.
    float SampleCmpLevel(SamplerComparisonState s, __Location location, float compareValue, float level);
    /// Like `SampleCmp`, at the given mip level.
    float SampleCmpLevel(SamplerComparisonState s, __Location location, float compareValue, float level, constexpr __Offset offset);
    /// Like `SampleCmp`, at the given mip level.
    float SampleCmpLevel(SamplerComparisonState s, __Location location, float compareValue, float level, constexpr __Offset offset, out uint status);
    /// Like `SampleCmp`, with a bias added to the mip level.
    float SampleCmpBias(SamplerComparisonState s, __Location location, float compareValue, float bias);
    /// Like `SampleCmp`, with a bias added to the mip level.
    float SampleCmpBias(SamplerComparisonState s, __Location location, float compareValue, float bias, constexpr __Offset offset);
    /// Like `SampleCmp`, with a bias added to the mip level.
    float SampleCmpBias(SamplerComparisonState s, __Location location, float compareValue, float bias, constexpr __Offset offset, out uint status);
    /// Like `SampleCmp`, at the mip level that the given derivatives choose.
    float SampleCmpGrad(SamplerComparisonState s, __Location location, float compareValue, TextureCoord gradX, TextureCoord gradY);
    /// Like `SampleCmp`, at the mip level that the given derivatives choose.
    float SampleCmpGrad(SamplerComparisonState s, __Location location, float compareValue, TextureCoord gradX, TextureCoord gradY, constexpr __Offset offset);
    /// Like `SampleCmp`, at the mip level that the given derivatives choose.
    float SampleCmpGrad(SamplerComparisonState s, __Location location, float compareValue, TextureCoord gradX, TextureCoord gradY, constexpr __Offset offset, out uint status);
    /// The mip level that `Sample` would use.
    float CalculateLevelOfDetail(SamplerState s, TextureCoord location);
    /// The mip level that `Sample` would use.
    float CalculateLevelOfDetail(SamplerComparisonState s, TextureCoord location);
    /// The mip level that `Sample` would use, before it is limited to those that exist.
    float CalculateLevelOfDetailUnclamped(SamplerState s, TextureCoord location);
    /// The mip level that `Sample` would use, before it is limited to those that exist.
    float CalculateLevelOfDetailUnclamped(SamplerComparisonState s, TextureCoord location);
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(SamplerState s, __Location location)
    {
        return __gather(location, 0, int4(0));
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(SamplerState s, __Location location, out uint status)
    {
        status = 1;
        return __gather(location, 0, int4(0));
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(SamplerState s, __Location location, __Offset offset)
    {
        return __gather(location, 0, __texelOf(offset));
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(SamplerState s, __Location location, __Offset offset, out uint status)
    {
        status = 1;
        return __gather(location, 0, __texelOf(offset));
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(SamplerState s, __Location location)
    {
        return __gather(location, 0, int4(0));
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(SamplerState s, __Location location, out uint status)
    {
        status = 1;
        return __gather(location, 0, int4(0));
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(SamplerState s, __Location location, __Offset offset)
    {
        return __gather(location, 0, __texelOf(offset));
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(SamplerState s, __Location location, __Offset offset, out uint status)
    {
        status = 1;
        return __gather(location, 0, __texelOf(offset));
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(SamplerState s, __Location location)
    {
        return __gather(location, 1, int4(0));
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(SamplerState s, __Location location, out uint status)
    {
        status = 1;
        return __gather(location, 1, int4(0));
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(SamplerState s, __Location location, __Offset offset)
    {
        return __gather(location, 1, __texelOf(offset));
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(SamplerState s, __Location location, __Offset offset, out uint status)
    {
        status = 1;
        return __gather(location, 1, __texelOf(offset));
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(SamplerState s, __Location location)
    {
        return __gather(location, 2, int4(0));
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(SamplerState s, __Location location, out uint status)
    {
        status = 1;
        return __gather(location, 2, int4(0));
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(SamplerState s, __Location location, __Offset offset)
    {
        return __gather(location, 2, __texelOf(offset));
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(SamplerState s, __Location location, __Offset offset, out uint status)
    {
        status = 1;
        return __gather(location, 2, __texelOf(offset));
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(SamplerState s, __Location location)
    {
        return __gather(location, 3, int4(0));
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(SamplerState s, __Location location, out uint status)
    {
        status = 1;
        return __gather(location, 3, int4(0));
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(SamplerState s, __Location location, __Offset offset)
    {
        return __gather(location, 3, __texelOf(offset));
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(SamplerState s, __Location location, __Offset offset, out uint status)
    {
        status = 1;
        return __gather(location, 3, __texelOf(offset));
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(SamplerState s, __Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(SamplerComparisonState s, __Location location, float compareValue);
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(SamplerComparisonState s, __Location location, float compareValue, out uint status);
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(SamplerComparisonState s, __Location location, float compareValue, __Offset offset);
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(SamplerComparisonState s, __Location location, float compareValue, __Offset offset, out uint status);
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(SamplerComparisonState s, __Location location, float compareValue);
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(SamplerComparisonState s, __Location location, float compareValue, out uint status);
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(SamplerComparisonState s, __Location location, float compareValue, __Offset offset);
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(SamplerComparisonState s, __Location location, float compareValue, __Offset offset, out uint status);
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(SamplerComparisonState s, __Location location, float compareValue);
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(SamplerComparisonState s, __Location location, float compareValue, out uint status);
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(SamplerComparisonState s, __Location location, float compareValue, __Offset offset);
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(SamplerComparisonState s, __Location location, float compareValue, __Offset offset, out uint status);
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(SamplerComparisonState s, __Location location, float compareValue);
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(SamplerComparisonState s, __Location location, float compareValue, out uint status);
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(SamplerComparisonState s, __Location location, float compareValue, __Offset offset);
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(SamplerComparisonState s, __Location location, float compareValue, __Offset offset, out uint status);
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(SamplerComparisonState s, __Location location, float compareValue);
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(SamplerComparisonState s, __Location location, float compareValue, out uint status);
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(SamplerComparisonState s, __Location location, float compareValue, __Offset offset);
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(SamplerComparisonState s, __Location location, float compareValue, __Offset offset, out uint status);
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(SamplerComparisonState s, __Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
}

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int sampleCount, int isShadow, int format>
    _Texture<T, Shape, isArray, 0, sampleCount, 0, isShadow, 1, format>
{
    /// The filtered value at a location, from the mip level that its screen-space derivatives choose.
    T Sample(__Location location) { return __sample(__header().isPoint, location, 0, int4(0)); }
    /// The filtered value at a location, from the mip level that its screen-space derivatives choose.
    T Sample(__Location location, constexpr __Offset offset)
    {
        return __sample(__header().isPoint, location, 0, __texelOf(offset));
    }
    /// The filtered value at a location, from the mip level that its screen-space derivatives choose.
    T Sample(__Location location, constexpr __Offset offset, float clamp)
    {
        return __sample(__header().isPoint, location, max(0, clamp), __texelOf(offset));
    }
    /// The filtered value at a location, from the mip level that its screen-space derivatives choose.
    T Sample(__Location location, constexpr __Offset offset, float clamp, out uint status)
    {
        status = 1;
        return __sample(__header().isPoint, location, max(0, clamp), __texelOf(offset));
    }
    /// Like `Sample`, with a bias added to the mip level.
    T SampleBias(__Location location, float bias) { return __sample(__header().isPoint, location, bias, int4(0)); }
    /// Like `Sample`, with a bias added to the mip level.
    T SampleBias(__Location location, float bias, constexpr __Offset offset)
    {
        return __sample(__header().isPoint, location, bias, __texelOf(offset));
    }
    /// Like `Sample`, with a bias added to the mip level.
    T SampleBias(__Location location, float bias, constexpr __Offset offset, float clamp)
    {
        return __sample(__header().isPoint, location, max(bias, clamp), __texelOf(offset));
    }
    /// Like `Sample`, with a bias added to the mip level.
    T SampleBias(__Location location, float bias, constexpr __Offset offset, float clamp, out uint status)
    {
        status = 1;
        return __sample(__header().isPoint, location, max(bias, clamp), __texelOf(offset));
    }
    /// The filtered value at a location, from the given mip level.
    T SampleLevel(__Location location, float level) { return __sample(__header().isPoint, location, level, int4(0)); }
    /// The filtered value at a location, from the given mip level.
    T SampleLevel(__Location location, float level, constexpr __Offset offset)
    {
        return __sample(__header().isPoint, location, level, __texelOf(offset));
    }
    /// The filtered value at a location, from the given mip level.
    T SampleLevel(__Location location, float level, constexpr __Offset offset, out uint status)
    {
        status = 1;
        return __sample(__header().isPoint, location, level, __texelOf(offset));
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(__Location location, TextureCoord gradX, TextureCoord gradY)
    {
        return __sample(__header().isPoint, location, __levelFor(gradX, gradY), int4(0));
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(__Location location, TextureCoord gradX, TextureCoord gradY, constexpr vector<int, Shape.dimensions> offset)
    {
        return __sample(__header().isPoint, location, __levelFor(gradX, gradY), __texelOf(offset));
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(__Location location, TextureCoord gradX, TextureCoord gradY, constexpr vector<int, Shape.dimensions> offset, float clamp)
    {
        return __sample(__header().isPoint, location, max(__levelFor(gradX, gradY), clamp), __texelOf(offset));
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(__Location location, TextureCoord gradX, TextureCoord gradY, constexpr vector<int, Shape.dimensions> offset, float clamp, out uint status)
    {
        status = 1;
        return __sample(__header().isPoint, location, max(__levelFor(gradX, gradY), clamp), __texelOf(offset));
    }
    /// The share of the texels around a location that pass the comparison.
    float SampleCmp(__Location location, float compareValue);
    /// The share of the texels around a location that pass the comparison.
    float SampleCmp(__Location location, float compareValue, constexpr __Offset offset);
    /// The share of the texels around a location that pass the comparison.
    float SampleCmp(__Location location, float compareValue, constexpr __Offset offset, float clamp);
    /// The share of the texels around a location that pass the comparison.
    float SampleCmp(__Location location, float compareValue, constexpr __Offset offset, float clamp, out uint status);
    /// Like `SampleCmp`, at mip level zero.
    float SampleCmpLevelZero(__Location location, float compareValue);
    /// Like `SampleCmp`, at mip level zero.
    float SampleCmpLevelZero(__Location location, float compareValue, constexpr __Offset offset);
    /// Like `SampleCmp`, at mip level zero.
    float SampleCmpLevelZero(__Location location, float compareValue, constexpr __Offset offset, out uint status);
    /// Like `SampleCmp`, at the given mip level.
    float SampleCmpLevel(__Location location, float compareValue, float level);
    /// Like `SampleCmp`, at the given mip level.
    float SampleCmpLevel(__Location location, float compareValue, float level, constexpr __Offset offset);
    /// Like `SampleCmp`, at the given mip level.
    float SampleCmpLevel(__Location location, float compareValue, float level, constexpr __Offset offset, out uint status);
    /// Like `SampleCmp`, with a bias added to the mip level.
    float SampleCmpBias(__Location location, float compareValue, float bias);
    /// Like `SampleCmp`, with a bias added to the mip level.
    float SampleCmpBias(__Location location, float compareValue, float bias, constexpr __Offset offset);
    /// Like `SampleCmp`, with a bias added to the mip level.
    float SampleCmpBias(__Location location, float compareValue, float bias, constexpr __Offset offset, out uint status);
    /// Like `SampleCmp`, at the mip level that the given derivatives choose.
    float SampleCmpGrad(__Location location, float compareValue, TextureCoord gradX, TextureCoord gradY);
    /// Like `SampleCmp`, at the mip level that the given derivatives choose.
    float SampleCmpGrad(__Location location, float compareValue, TextureCoord gradX, TextureCoord gradY, constexpr __Offset offset);
    /// Like `SampleCmp`, at the mip level that the given derivatives choose.
    float SampleCmpGrad(__Location location, float compareValue, TextureCoord gradX, TextureCoord gradY, constexpr __Offset offset, out uint status);
    /// The filtered value at a location, from mip level zero.
    T SampleLevelZero(__Location location) { return __sample(__header().isPoint, location, 0, int4(0)); }
    /// The filtered value at a location, from mip level zero.
    T SampleLevelZero(__Location location, constexpr __Offset offset)
    {
        return __sample(__header().isPoint, location, 0, __texelOf(offset));
    }
    /// The filtered value at a location, from mip level zero.
    T SampleLevelZero(__Location location, constexpr __Offset offset, out uint status)
    {
        status = 1;
        return __sample(__header().isPoint, location, 0, __texelOf(offset));
    }
    /// The mip level that `Sample` would use.
    float CalculateLevelOfDetail(TextureCoord location);
    /// The mip level that `Sample` would use, before it is limited to those that exist.
    float CalculateLevelOfDetailUnclamped(TextureCoord location);
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(__Location location)
    {
        return __gather(location, 0, int4(0));
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(__Location location, out uint status)
    {
        status = 1;
        return __gather(location, 0, int4(0));
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(__Location location, __Offset offset)
    {
        return __gather(location, 0, __texelOf(offset));
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(__Location location, __Offset offset, out uint status)
    {
        status = 1;
        return __gather(location, 0, __texelOf(offset));
    }
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The first channel of the four texels around a location.
    vector<T.Element, 4> Gather(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(__Location location)
    {
        return __gather(location, 0, int4(0));
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(__Location location, out uint status)
    {
        status = 1;
        return __gather(location, 0, int4(0));
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(__Location location, __Offset offset)
    {
        return __gather(location, 0, __texelOf(offset));
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(__Location location, __Offset offset, out uint status)
    {
        status = 1;
        return __gather(location, 0, __texelOf(offset));
    }
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The red channel of the four texels around a location.
    vector<T.Element, 4> GatherRed(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(__Location location)
    {
        return __gather(location, 1, int4(0));
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(__Location location, out uint status)
    {
        status = 1;
        return __gather(location, 1, int4(0));
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(__Location location, __Offset offset)
    {
        return __gather(location, 1, __texelOf(offset));
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(__Location location, __Offset offset, out uint status)
    {
        status = 1;
        return __gather(location, 1, __texelOf(offset));
    }
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The green channel of the four texels around a location.
    vector<T.Element, 4> GatherGreen(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(__Location location)
    {
        return __gather(location, 2, int4(0));
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(__Location location, out uint status)
    {
        status = 1;
        return __gather(location, 2, int4(0));
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(__Location location, __Offset offset)
    {
        return __gather(location, 2, __texelOf(offset));
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(__Location location, __Offset offset, out uint status)
    {
        status = 1;
        return __gather(location, 2, __texelOf(offset));
    }
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The blue channel of the four texels around a location.
    vector<T.Element, 4> GatherBlue(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(__Location location)
    {
        return __gather(location, 3, int4(0));
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(__Location location, out uint status)
    {
        status = 1;
        return __gather(location, 3, int4(0));
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(__Location location, __Offset offset)
    {
        return __gather(location, 3, __texelOf(offset));
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(__Location location, __Offset offset, out uint status)
    {
        status = 1;
        return __gather(location, 3, __texelOf(offset));
    }
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The alpha channel of the four texels around a location.
    vector<T.Element, 4> GatherAlpha(__Location location, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(__Location location, float compareValue);
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(__Location location, float compareValue, out uint status);
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(__Location location, float compareValue, __Offset offset);
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(__Location location, float compareValue, __Offset offset, out uint status);
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The first channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmp(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(__Location location, float compareValue);
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(__Location location, float compareValue, out uint status);
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(__Location location, float compareValue, __Offset offset);
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(__Location location, float compareValue, __Offset offset, out uint status);
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The red channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpRed(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(__Location location, float compareValue);
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(__Location location, float compareValue, out uint status);
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(__Location location, float compareValue, __Offset offset);
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(__Location location, float compareValue, __Offset offset, out uint status);
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The green channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpGreen(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(__Location location, float compareValue);
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(__Location location, float compareValue, out uint status);
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(__Location location, float compareValue, __Offset offset);
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(__Location location, float compareValue, __Offset offset, out uint status);
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The blue channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpBlue(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(__Location location, float compareValue);
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(__Location location, float compareValue, out uint status);
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(__Location location, float compareValue, __Offset offset);
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(__Location location, float compareValue, __Offset offset, out uint status);
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4);
    /// The alpha channel of the four texels around a location, each compared with a value.
    vector<T.Element, 4> GatherCmpAlpha(__Location location, float compareValue, __Offset o1, __Offset o2, __Offset o3, __Offset o4, out uint status);
}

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

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int isMS, int sampleCount, int isShadow, int isCombined, int format>
    _Texture<T, Shape, isArray, isMS, sampleCount, 4, isShadow, isCombined, format>
{
    /// Records what `Sample` would read.
    void WriteSamplerFeedback<S : ITexelElement>(_Texture<S, Shape, isArray, 0, 0, 0, 0, 0, 0> tex, SamplerState samp, __Location location);
    /// Records what `Sample` would read.
    void WriteSamplerFeedback<S : ITexelElement>(_Texture<S, Shape, isArray, 0, 0, 0, 0, 0, 0> tex, SamplerState samp, __Location location, float clamp);
    /// Records what `SampleBias` would read.
    void WriteSamplerFeedbackBias<S : ITexelElement>(_Texture<S, Shape, isArray, 0, 0, 0, 0, 0, 0> tex, SamplerState samp, __Location location, float bias);
    /// Records what `SampleBias` would read.
    void WriteSamplerFeedbackBias<S : ITexelElement>(_Texture<S, Shape, isArray, 0, 0, 0, 0, 0, 0> tex, SamplerState samp, __Location location, float bias, float clamp);
    /// Records what `SampleGrad` would read.
    void WriteSamplerFeedbackGrad<S : ITexelElement>(_Texture<S, Shape, isArray, 0, 0, 0, 0, 0, 0> tex, SamplerState samp, __Location location, float2 ddx, float2 ddy);
    /// Records what `SampleGrad` would read.
    void WriteSamplerFeedbackGrad<S : ITexelElement>(_Texture<S, Shape, isArray, 0, 0, 0, 0, 0, 0> tex, SamplerState samp, __Location location, float2 ddx, float2 ddy, float clamp);
    /// Records what `SampleLevel` would read.
    void WriteSamplerFeedbackLevel<S : ITexelElement>(_Texture<S, Shape, isArray, 0, 0, 0, 0, 0, 0> tex, SamplerState samp, __Location location, float lod);
}

/// Whether a `status` from a tiled texture says that every texel read was in memory.
bool CheckAccessFullyMapped(uint status);

/// An attachment of the render pass, read at the current pixel.
[__builtin(Opaque)] struct __SubpassImpl<T, let isMS : int> {}

extension<T> __SubpassImpl<T, 0>
{
    /// The value at the current pixel.
    T SubpassLoad();
}

extension<T> __SubpassImpl<T, 1>
{
    /// One sample at the current pixel.
    T SubpassLoad(int sample);
}

/// An attachment of the render pass, read at the current pixel.
typealias SubpassInput<T = float4, let isMS : int = 0> = __SubpassImpl<T, isMS>;

/// A multisampled attachment of the render pass, read at the current pixel.
typealias SubpassInputMS<T = float4, let isMS : int = 1> = __SubpassImpl<T, isMS>;
