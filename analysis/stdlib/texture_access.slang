// The few operations that all of a texture's methods come down to. A shader has intrinsics for them, and the other
// devices have texture_memory.slang.

// Which operands count, as `ir::TextureOption` numbers them.
static const uint __hasReference = 1;
static const uint __hasBias = 2;
static const uint __hasLevel = 4;
static const uint __hasGradients = 8;
static const uint __hasOffset = 16;
static const uint __hasLeastLevel = 32;

[__intrinsic(TextureSample)] R __textureSample<R, X, S, L, G, O>(X texture, S sampler, uint options, L location,
    float reference, float level, G gradX, G gradY, O offset, float least);

[__intrinsic(TextureGather)] R __textureGather<R, X, S, L, O>(X texture, S sampler, uint options, L location,
    float reference, int channel, O offset);

[__intrinsic(TextureDetail)] float2 __textureDetail<X, S, L>(X texture, S sampler, L location);

[__intrinsic(TextureLoad)] R __textureLoad<R, X, L>(X texture, L texel, int level);

[__intrinsic(TextureStore)] void __textureStore<X, L, V>(X texture, L texel, int sample, V value);

[__intrinsic(TexelAddress)] Ptr<R> __texelAddress<R, X, L>(X texture, L texel, int sample);

[__intrinsic(TextureSize)] uint4 __textureSize<X>(X texture, uint level);

[__intrinsic(TextureLevels)] uint __textureLevels<X>(X texture);

[__intrinsic(TextureSamples)] uint __textureSamples<X>(X texture);

extension<T : ITexelElement, Shape : __ITextureShape, int isArray, int isMS, int sampleCount, int access, int isShadow,
          int isCombined, int format>
    _Texture<T, Shape, isArray, isMS, sampleCount, access, isShadow, isCombined, format>
{
    /// From x, y, z and layer.
    __Texel __coordinatesOf(int4 texel)
    {
        return __convert<__Texel>(isArray == 0 || Shape.dimensions == 3 ? texel : Shape.dimensions == 2 ? texel.xywz
                                  : texel.xwyz);
    }

    /// `level` is the sample of a multisampled texture.
    T __load(int4 texel, uint level)
    {
        __target_switch
        {
        case spirv:
        case wgsl:
        case hlsl:
            return __textureLoad<T, This, __Texel>(this, __coordinatesOf(texel), int(level));
        default:
            __expect(texel, level);
            return __read(texel, level);
        }
    }

    void __store(int4 texel, T value, uint sample = 0)
    {
        __target_switch
        {
        case spirv:
        case wgsl:
        case hlsl:
            return __textureStore(this, __coordinatesOf(texel), int(sample), value);
        default:
            __expect(texel, sample);
            if (__has(texel, sample))
                *__texelAt(texel, sample) = __narrowed(value);
        }
    }

    Ptr<T> __address(int4 texel, uint level)
    {
        __target_switch
        {
        case spirv:
        case wgsl:
        case hlsl:
            return __texelAddress<T, This, __Texel>(this, __coordinatesOf(texel), int(level));
        default:
            return __writableTexelAt(texel, level);
        }
    }

    uint3 __extent(uint level)
    {
        __target_switch
        {
        case spirv:
        case wgsl:
        case hlsl:
            return __textureSize(this, level).xyz;
        default:
            return __size(level).xyz;
        }
    }

    uint __layers()
    {
        __target_switch
        {
        case spirv:
        case wgsl:
        case hlsl:
            return __textureSize(this, 0)[Shape.planeDimensions];
        default:
            return __header().layers;
        }
    }

    uint __levels()
    {
        __target_switch
        {
        case spirv:
        case wgsl:
        case hlsl:
            return __textureLevels(this);
        default:
            return __header().levels;
        }
    }

    uint __samples()
    {
        __target_switch
        {
        case spirv:
        case wgsl:
        case hlsl:
            return __textureSamples(this);
        default:
            return __header().levels;
        }
    }

    T __sampleWith<S>(S s, uint options, __Location location, float level, TextureCoord gradX, TextureCoord gradY,
                      __Offset offset, float least)
    {
        __target_switch
        {
        case spirv:
        case wgsl:
        case hlsl:
            return __textureSample<T, This, S, __Location, TextureCoord, __Offset>(this, s, options, location, 0, level,
                                                                                   gradX, gradY, offset, least);
        default:
            float wanted = __levelFor(options, level, gradX, gradY);
            return __convert<T>(__sample(__headerOf(s), location, max(wanted, least), __texelOf(offset), none));
        }
    }

    float __sampleCompared<S>(S s, uint options, __Location location, float reference, float level, TextureCoord gradX,
                              TextureCoord gradY, __Offset offset, float least)
    {
        __target_switch
        {
        case spirv:
        case wgsl:
        case hlsl:
            return __textureSample<float, This, S, __Location, TextureCoord, __Offset>(
                this, s, options | __hasReference, location, reference, level, gradX, gradY, offset, least);
        default:
            float wanted = __levelFor(options, level, gradX, gradY);
            return __sample(__headerOf(s), location, max(wanted, least), __texelOf(offset), reference)[0];
        }
    }

    vector<T.Element, 4> __gatherWith<S>(S s, uint options, __Location location, int channel, __Offset offset)
    {
        __target_switch
        {
        case spirv:
        case wgsl:
        case hlsl:
            return __textureGather<vector<T.Element, 4>, This, S, __Location, __Offset>(this, s, options, location, 0,
                                                                                        channel, offset);
        default:
            return __gather(__headerOf(s), location, channel, __texelOf(offset));
        }
    }

    vector<T.Element, 4> __gatherCompared<S>(S s, uint options, __Location location, float reference, int channel,
                                             __Offset offset)
    {
        __target_switch
        {
        case spirv:
        case wgsl:
        case hlsl:
            return __textureGather<vector<T.Element, 4>, This, S, __Location, __Offset>(
                this, s, options | __hasReference, location, reference, channel, offset);
        default:
            return __gatherComparedWith(__headerOf(s), location, reference, channel, __texelOf(offset));
        }
    }

    /// The one texel at each offset.
    vector<T.Element, 4> __gatherEach<S>(S s, __Location location, int channel, __Offset o1, __Offset o2, __Offset o3,
                                         __Offset o4)
    {
        return {__gatherWith(s, __hasOffset, location, channel, o1).w,
                __gatherWith(s, __hasOffset, location, channel, o2).w,
                __gatherWith(s, __hasOffset, location, channel, o3).w,
                __gatherWith(s, __hasOffset, location, channel, o4).w};
    }

    vector<T.Element, 4> __gatherEachCompared<S>(S s, __Location location, float reference, int channel, __Offset o1,
                                                 __Offset o2, __Offset o3, __Offset o4)
    {
        return {__gatherCompared(s, __hasOffset, location, reference, channel, o1).w,
                __gatherCompared(s, __hasOffset, location, reference, channel, o2).w,
                __gatherCompared(s, __hasOffset, location, reference, channel, o3).w,
                __gatherCompared(s, __hasOffset, location, reference, channel, o4).w};
    }
}
