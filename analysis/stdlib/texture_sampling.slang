// Filtered reads of a texture: through a sampler, and then the same for textures that have their own.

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
        status = __residency();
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
    T SampleBias(SamplerState s, __Location location, float bias, constexpr __Offset offset, float clamp,
                 out uint status)
    {
        status = __residency();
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
        status = __residency();
        return __sampleWith(s, __hasLevel | __hasOffset, location, level, 0, 0, offset, 0);
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(SamplerState s, __Location location, TextureCoord gradX, TextureCoord gradY)
    {
        return __sampleWith(s, __hasGradients, location, 0, gradX, gradY, 0, 0);
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(SamplerState s, __Location location, TextureCoord gradX, TextureCoord gradY,
                 constexpr vector<int, Shape.dimensions> offset)
    {
        return __sampleWith(s, __hasGradients | __hasOffset, location, 0, gradX, gradY, __convert<__Offset>(offset), 0);
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(SamplerState s, __Location location, TextureCoord gradX, TextureCoord gradY,
                 constexpr vector<int, Shape.dimensions> offset, float clamp)
    {
        return __sampleWith(s, __hasGradients | __hasOffset | __hasLeastLevel, location, 0, gradX, gradY,
                            __convert<__Offset>(offset), clamp);
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(SamplerState s, __Location location, TextureCoord gradX, TextureCoord gradY,
                 constexpr vector<int, Shape.dimensions> offset, float clamp, out uint status)
    {
        status = __residency();
        return __sampleWith(s, __hasGradients | __hasOffset | __hasLeastLevel, location, 0, gradX, gradY,
                            __convert<__Offset>(offset), clamp);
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
    float SampleCmp(SamplerComparisonState s, __Location location, float compareValue, constexpr __Offset offset,
                    float clamp)
    {
        return __sampleCompared(s, __hasOffset | __hasLeastLevel, location, compareValue, 0, 0, 0, offset, clamp);
    }
    /// The share of the texels around a location that pass the comparison.
    float SampleCmp(SamplerComparisonState s, __Location location, float compareValue, constexpr __Offset offset,
                    float clamp, out uint status)
    {
        status = __residency();
        return __sampleCompared(s, __hasOffset | __hasLeastLevel, location, compareValue, 0, 0, 0, offset, clamp);
    }
    /// Like `SampleCmp`, at mip level zero.
    float SampleCmpLevelZero(SamplerComparisonState s, __Location location, float compareValue)
    {
        return __sampleCompared(s, __hasLevel, location, compareValue, 0, 0, 0, 0, 0);
    }
    /// Like `SampleCmp`, at mip level zero.
    float SampleCmpLevelZero(SamplerComparisonState s, __Location location, float compareValue,
                             constexpr __Offset offset)
    {
        return __sampleCompared(s, __hasLevel | __hasOffset, location, compareValue, 0, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, at mip level zero.
    float SampleCmpLevelZero(SamplerComparisonState s, __Location location, float compareValue,
                             constexpr __Offset offset, out uint status)
    {
        status = __residency();
        return __sampleCompared(s, __hasLevel | __hasOffset, location, compareValue, 0, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, at the given mip level.
    float SampleCmpLevel(SamplerComparisonState s, __Location location, float compareValue, float level)
    {
        return __sampleCompared(s, __hasLevel, location, compareValue, level, 0, 0, 0, 0);
    }
    /// Like `SampleCmp`, at the given mip level.
    float SampleCmpLevel(SamplerComparisonState s, __Location location, float compareValue, float level,
                         constexpr __Offset offset)
    {
        return __sampleCompared(s, __hasLevel | __hasOffset, location, compareValue, level, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, at the given mip level.
    float SampleCmpLevel(SamplerComparisonState s, __Location location, float compareValue, float level,
                         constexpr __Offset offset, out uint status)
    {
        status = __residency();
        return __sampleCompared(s, __hasLevel | __hasOffset, location, compareValue, level, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, with a bias added to the mip level.
    float SampleCmpBias(SamplerComparisonState s, __Location location, float compareValue, float bias)
    {
        return __sampleCompared(s, __hasBias, location, compareValue, bias, 0, 0, 0, 0);
    }
    /// Like `SampleCmp`, with a bias added to the mip level.
    float SampleCmpBias(SamplerComparisonState s, __Location location, float compareValue, float bias,
                        constexpr __Offset offset)
    {
        return __sampleCompared(s, __hasBias | __hasOffset, location, compareValue, bias, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, with a bias added to the mip level.
    float SampleCmpBias(SamplerComparisonState s, __Location location, float compareValue, float bias,
                        constexpr __Offset offset, out uint status)
    {
        status = __residency();
        return __sampleCompared(s, __hasBias | __hasOffset, location, compareValue, bias, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, at the mip level that the given derivatives choose.
    float SampleCmpGrad(SamplerComparisonState s, __Location location, float compareValue, TextureCoord gradX,
                        TextureCoord gradY)
    {
        return __sampleCompared(s, __hasGradients, location, compareValue, 0, gradX, gradY, 0, 0);
    }
    /// Like `SampleCmp`, at the mip level that the given derivatives choose.
    float SampleCmpGrad(SamplerComparisonState s, __Location location, float compareValue, TextureCoord gradX,
                        TextureCoord gradY, constexpr __Offset offset)
    {
        return __sampleCompared(s, __hasGradients | __hasOffset, location, compareValue, 0, gradX, gradY, offset, 0);
    }
    /// Like `SampleCmp`, at the mip level that the given derivatives choose.
    float SampleCmpGrad(SamplerComparisonState s, __Location location, float compareValue, TextureCoord gradX,
                        TextureCoord gradY, constexpr __Offset offset, out uint status)
    {
        status = __residency();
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
        status = __residency();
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
        status = __residency();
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
        status = __residency();
        return __sampleWith(this, __hasLevel | __hasOffset, location, level, 0, 0, offset, 0);
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(__Location location, TextureCoord gradX, TextureCoord gradY)
    {
        return __sampleWith(this, __hasGradients, location, 0, gradX, gradY, 0, 0);
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(__Location location, TextureCoord gradX, TextureCoord gradY,
                 constexpr vector<int, Shape.dimensions> offset)
    {
        return __sampleWith(this, __hasGradients | __hasOffset, location, 0, gradX, gradY, __convert<__Offset>(offset),
                            0);
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(__Location location, TextureCoord gradX, TextureCoord gradY,
                 constexpr vector<int, Shape.dimensions> offset, float clamp)
    {
        return __sampleWith(this, __hasGradients | __hasOffset | __hasLeastLevel, location, 0, gradX, gradY,
                            __convert<__Offset>(offset), clamp);
    }
    /// The filtered value at a location, from the mip level that the given derivatives choose.
    T SampleGrad(__Location location, TextureCoord gradX, TextureCoord gradY,
                 constexpr vector<int, Shape.dimensions> offset, float clamp, out uint status)
    {
        status = __residency();
        return __sampleWith(this, __hasGradients | __hasOffset | __hasLeastLevel, location, 0, gradX, gradY,
                            __convert<__Offset>(offset), clamp);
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
        status = __residency();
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
        status = __residency();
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
    float SampleCmpLevel(__Location location, float compareValue, float level, constexpr __Offset offset,
                         out uint status)
    {
        status = __residency();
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
        status = __residency();
        return __sampleCompared(this, __hasBias | __hasOffset, location, compareValue, bias, 0, 0, offset, 0);
    }
    /// Like `SampleCmp`, at the mip level that the given derivatives choose.
    float SampleCmpGrad(__Location location, float compareValue, TextureCoord gradX, TextureCoord gradY)
    {
        return __sampleCompared(this, __hasGradients, location, compareValue, 0, gradX, gradY, 0, 0);
    }
    /// Like `SampleCmp`, at the mip level that the given derivatives choose.
    float SampleCmpGrad(__Location location, float compareValue, TextureCoord gradX, TextureCoord gradY,
                        constexpr __Offset offset)
    {
        return __sampleCompared(this, __hasGradients | __hasOffset, location, compareValue, 0, gradX, gradY, offset, 0);
    }
    /// Like `SampleCmp`, at the mip level that the given derivatives choose.
    float SampleCmpGrad(__Location location, float compareValue, TextureCoord gradX, TextureCoord gradY,
                        constexpr __Offset offset, out uint status)
    {
        status = __residency();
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
        status = __residency();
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
}
