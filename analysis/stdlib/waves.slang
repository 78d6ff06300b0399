// Operations across the lanes of a wave. A wave has at most 32 lanes on the CPU and in CUDA, and 128 in a shader.

/// A set of a wave's lanes, one bit for each.
typealias WaveMask = uint;

/// This thread's number within its wave.
[__intrinsic(WaveLaneIndex)] uint WaveGetLaneIndex();

/// The number of lanes in a wave.
[__intrinsic(WaveLaneCount)] uint WaveGetLaneCount();

/// The number of waves in the group.
uint WaveGetNumWaves()
{
    __target_switch
    {
    case spirv:
        return spirv_asm { OpCapability GroupNonUniform; result:$$uint = OpLoad builtin(NumSubgroups:uint) };
    default:
        return (__groupThreadCount() + WaveGetLaneCount() - 1) / WaveGetLaneCount();
    }
}

/// This wave's number within the group.
uint WaveGetWaveIndex()
{
    __target_switch
    {
    // Vulkan does not promise that a wave's threads are consecutive, or that waves are full.
    case spirv:
        return spirv_asm { OpCapability GroupNonUniform; result:$$uint = OpLoad builtin(SubgroupId:uint) };
    default:
        return __groupThreadIndex() / WaveGetLaneCount();
    }
}

[__intrinsic(WaveBallot)] uint __waveBallot(bool condition);
[__intrinsic(WaveReadLane)] T __waveReadLane<T>(T value, uint lane);
[__intrinsic(Equal)] T.__Bools __equal<T : __Shape>(T a, T b);
bool __isSame<T : __Shape>(T a, T b) { return all(__equal(a, b)); }
uint __lanesBelow() { return (1u << WaveGetLaneIndex()) - 1u; }
uint4 __maskOf(uint lane) { return select(uint4(0, 1, 2, 3) == lane / 32, uint4(1u << lane % 32), uint4(0)); }

uint4 __maskBelow(uint lane)
{
    uint4 word = uint4(0, 1, 2, 3);
    return select(word == lane / 32, uint4((1u << lane % 32) - 1u), select(word < lane / 32, uint4(~0u), uint4(0)));
}

uint __firstOf(uint4 lanes)
{
    return lanes.x != 0 ? __firstLane(lanes.x) : lanes.y != 0 ? 32 + __firstLane(lanes.y) : lanes.z != 0
        ? 64 + __firstLane(lanes.z) : 96 + __firstLane(lanes.w);
}

uint __countLanes(uint4 lanes)
{
    return countbits(lanes.x) + countbits(lanes.y) + countbits(lanes.z) + countbits(lanes.w);
}

[__intrinsic(WaveElect)] bool __waveElect();
[__intrinsic(WaveAny)] bool __waveAny(bool condition);
[__intrinsic(WaveAllEqual)] bool __waveAllEqual<T>(T value);
[__intrinsic(WaveBallotWide)] uint4 __waveBallotWide(bool condition);

[__intrinsic(WaveReadFirst)] T __waveReadFirst<T>(T value);

[__intrinsic(WaveFold)] T __waveFoldNatively<T>(__Fold fold, bool isPrefix, T value);

[ForceInline] T __waveFoldActive<T : __NumberShape>(__Fold fold, bool isPrefix, T value)
{
    __target_switch
    {
    case spirv:
    case wgsl:
    case hlsl:
        return __waveFoldNatively(fold, isPrefix, value);
    default:
        return __waveFold(fold, value, isPrefix ? WaveGetLaneLtMask() : uint4(~0u));
    }
}

[ForceInline] T __waveFoldBitsActive<T : __IntegerShape>(__Fold fold, bool isPrefix, T value)
{
    __target_switch
    {
    case spirv:
    case wgsl:
    case hlsl:
        return __waveFoldNatively(fold, isPrefix, value);
    default:
        return __waveFoldBits(fold, value, isPrefix ? WaveGetLaneLtMask() : uint4(~0u));
    }
}

void __waveBarrier()
{
    __target_switch
    {
    case spirv:
    case wgsl:
    case hlsl:
        return __memoryBarrier(__ordersGroupShared | __ordersDevice | __waitsForWave);
    default:
        __waveBallot(true);
        __fence();
    }
}
uint __firstLane(uint lanes) { return countbits(~lanes & (lanes - 1u)); }

enum __Fold { Sum, Product, Min, Max, BitAnd, BitOr, BitXor }

/// The greatest value of the type, or with a negative sign the least.
T __extreme<T : __NumberShape>(double sign)
{
    bool isNarrowSigned = sizeof(T.__Element) < 4 && __convert<double>(__convert<T>(0.5)) == 0 &&
        __convert<double>(__convert<T>(-1)) < 0;
    int limit = 1 << (8 * sizeof(T.__Element) - 1);
    if (isNarrowSigned)
        return __convert<T>(sign > 0 ? limit - 1 : -limit);
    return __convert<T>(sign / 0.0);
}

/// Every active lane visits every other, and takes in those of `members`.
T __waveFold<T : __NumberShape>(__Fold fold, T value, uint4 members)
{
    T result = fold == __Fold.Sum ? __convert<T>(0) : fold == __Fold.Product ? __convert<T>(1)
        : __extreme<T>(fold == __Fold.Min ? 1 : -1);
    for (uint4 rest = WaveActiveBallot(true); any(rest); rest &= ~__maskOf(__firstOf(rest)))
    {
        T other = __waveReadLane(value, __firstOf(rest));
        T next = fold == __Fold.Sum ? result + other : fold == __Fold.Product ? result * other : fold == __Fold.Min
            ? min(result, other) : max(result, other);
        result = select(any(members & __maskOf(__firstOf(rest))), next, result);
    }
    return result;
}

T __waveFoldBits<T : __IntegerShape>(__Fold fold, T value, uint4 members)
{
    T result = __convert<T>(fold == __Fold.BitAnd ? -1 : 0);
    for (uint4 rest = WaveActiveBallot(true); any(rest); rest &= ~__maskOf(__firstOf(rest)))
    {
        T other = __waveReadLane(value, __firstOf(rest));
        T next = fold == __Fold.BitAnd ? result & other : fold == __Fold.BitOr ? result | other : result ^ other;
        result = select(any(members & __maskOf(__firstOf(rest))), next, result);
    }
    return result;
}

/// The sum of the values in all active lanes.
T WaveActiveSum<T : __NumberShape>(T value) { return __waveFoldActive(__Fold.Sum, false, value); }

/// The sum of the values in the active lanes before this one.
T WavePrefixSum<T : __NumberShape>(T value) { return __waveFoldActive(__Fold.Sum, true, value); }

/// The sum of the values in the lanes of `mask`.
T WaveMaskSum<T : __NumberShape>(WaveMask mask, T value) { return __waveFold(__Fold.Sum, value, uint4(mask, 0, 0, 0)); }

/// The sum of the values in the lanes of `mask` before this one.
T WaveMaskPrefixSum<T : __NumberShape>(WaveMask mask, T value)
{
    return __waveFold(__Fold.Sum, value, uint4(mask, 0, 0, 0) & WaveGetLaneLtMask());
}

/// The sum of the values in the lanes of `mask`.
T WaveMultiSum<T : __NumberShape>(T value, uint4 mask) { return __waveFold(__Fold.Sum, value, mask); }

/// The sum of the values in the lanes of `mask` before this one.
T WaveMultiPrefixSum<T : __NumberShape>(T value, uint4 mask)
{
    return __waveFold(__Fold.Sum, value, mask & WaveGetLaneLtMask());
}

/// The sum of the values in the lanes of `mask` before this one.
T WaveMultiPrefixExclusiveSum<T : __NumberShape>(T value, uint4 mask)
{
    return __waveFold(__Fold.Sum, value, mask & WaveGetLaneLtMask());
}

/// The sum of the values in the lanes of `mask` up to and with this one.
T WaveMultiPrefixInclusiveSum<T : __NumberShape>(T value, uint4 mask)
{
    return __waveFold(__Fold.Sum, value, mask & WaveGetLaneLeMask());
}

/// The product of the values in all active lanes.
T WaveActiveProduct<T : __NumberShape>(T value) { return __waveFoldActive(__Fold.Product, false, value); }

/// The product of the values in the active lanes before this one.
T WavePrefixProduct<T : __NumberShape>(T value) { return __waveFoldActive(__Fold.Product, true, value); }

/// The product of the values in the lanes of `mask`.
T WaveMaskProduct<T : __NumberShape>(WaveMask mask, T value)
{
    return __waveFold(__Fold.Product, value, uint4(mask, 0, 0, 0));
}

/// The product of the values in the lanes of `mask` before this one.
T WaveMaskPrefixProduct<T : __NumberShape>(WaveMask mask, T value)
{
    return __waveFold(__Fold.Product, value, uint4(mask, 0, 0, 0) & WaveGetLaneLtMask());
}

/// The product of the values in the lanes of `mask`.
T WaveMultiProduct<T : __NumberShape>(T value, uint4 mask) { return __waveFold(__Fold.Product, value, mask); }

/// The product of the values in the lanes of `mask` before this one.
T WaveMultiPrefixProduct<T : __NumberShape>(T value, uint4 mask)
{
    return __waveFold(__Fold.Product, value, mask & WaveGetLaneLtMask());
}

/// The product of the values in the lanes of `mask` before this one.
T WaveMultiPrefixExclusiveProduct<T : __NumberShape>(T value, uint4 mask)
{
    return __waveFold(__Fold.Product, value, mask & WaveGetLaneLtMask());
}

/// The product of the values in the lanes of `mask` up to and with this one.
T WaveMultiPrefixInclusiveProduct<T : __NumberShape>(T value, uint4 mask)
{
    return __waveFold(__Fold.Product, value, mask & WaveGetLaneLeMask());
}

/// The least of the values in all active lanes.
T WaveActiveMin<T : __NumberShape>(T value) { return __waveFoldActive(__Fold.Min, false, value); }

/// The least of the values in the active lanes before this one.
T WavePrefixMin<T : __NumberShape>(T value) { return __waveFoldActive(__Fold.Min, true, value); }

/// The least of the values in the lanes of `mask`.
T WaveMaskMin<T : __NumberShape>(WaveMask mask, T value) { return __waveFold(__Fold.Min, value, uint4(mask, 0, 0, 0)); }

/// The least of the values in the lanes of `mask` before this one.
T WaveMaskPrefixMin<T : __NumberShape>(WaveMask mask, T value)
{
    return __waveFold(__Fold.Min, value, uint4(mask, 0, 0, 0) & WaveGetLaneLtMask());
}

/// The least of the values in the lanes of `mask`.
T WaveMultiMin<T : __NumberShape>(T value, uint4 mask) { return __waveFold(__Fold.Min, value, mask); }

/// The least of the values in the lanes of `mask` before this one.
T WaveMultiPrefixExclusiveMin<T : __NumberShape>(T value, uint4 mask)
{
    return __waveFold(__Fold.Min, value, mask & WaveGetLaneLtMask());
}

/// The least of the values in the lanes of `mask` up to and with this one.
T WaveMultiPrefixInclusiveMin<T : __NumberShape>(T value, uint4 mask)
{
    return __waveFold(__Fold.Min, value, mask & WaveGetLaneLeMask());
}

/// The greatest of the values in all active lanes.
T WaveActiveMax<T : __NumberShape>(T value) { return __waveFoldActive(__Fold.Max, false, value); }

/// The greatest of the values in the active lanes before this one.
T WavePrefixMax<T : __NumberShape>(T value) { return __waveFoldActive(__Fold.Max, true, value); }

/// The greatest of the values in the lanes of `mask`.
T WaveMaskMax<T : __NumberShape>(WaveMask mask, T value) { return __waveFold(__Fold.Max, value, uint4(mask, 0, 0, 0)); }

/// The greatest of the values in the lanes of `mask` before this one.
T WaveMaskPrefixMax<T : __NumberShape>(WaveMask mask, T value)
{
    return __waveFold(__Fold.Max, value, uint4(mask, 0, 0, 0) & WaveGetLaneLtMask());
}

/// The greatest of the values in the lanes of `mask`.
T WaveMultiMax<T : __NumberShape>(T value, uint4 mask) { return __waveFold(__Fold.Max, value, mask); }

/// The greatest of the values in the lanes of `mask` before this one.
T WaveMultiPrefixExclusiveMax<T : __NumberShape>(T value, uint4 mask)
{
    return __waveFold(__Fold.Max, value, mask & WaveGetLaneLtMask());
}

/// The greatest of the values in the lanes of `mask` up to and with this one.
T WaveMultiPrefixInclusiveMax<T : __NumberShape>(T value, uint4 mask)
{
    return __waveFold(__Fold.Max, value, mask & WaveGetLaneLeMask());
}

/// The bitwise and of the values in all active lanes.
T WaveActiveBitAnd<T : __IntegerShape>(T value) { return __waveFoldBitsActive(__Fold.BitAnd, false, value); }

/// The bitwise and of the values in the active lanes before this one.
T WavePrefixBitAnd<T : __IntegerShape>(T value) { return __waveFoldBitsActive(__Fold.BitAnd, true, value); }

/// The bitwise and of the values in the lanes of `mask`.
T WaveMaskBitAnd<T : __IntegerShape>(WaveMask mask, T value)
{
    return __waveFoldBits(__Fold.BitAnd, value, uint4(mask, 0, 0, 0));
}

/// The bitwise and of the values in the lanes of `mask` before this one.
T WaveMaskPrefixBitAnd<T : __IntegerShape>(WaveMask mask, T value)
{
    return __waveFoldBits(__Fold.BitAnd, value, uint4(mask, 0, 0, 0) & WaveGetLaneLtMask());
}

/// The bitwise and of the values in the lanes of `mask`.
T WaveMultiBitAnd<T : __IntegerShape>(T value, uint4 mask) { return __waveFoldBits(__Fold.BitAnd, value, mask); }

/// The bitwise and of the values in the lanes of `mask` before this one.
T WaveMultiPrefixBitAnd<T : __IntegerShape>(T value, uint4 mask)
{
    return __waveFoldBits(__Fold.BitAnd, value, mask & WaveGetLaneLtMask());
}

/// The bitwise and of the values in the lanes of `mask` before this one.
T WaveMultiPrefixExclusiveBitAnd<T : __IntegerShape>(T value, uint4 mask)
{
    return __waveFoldBits(__Fold.BitAnd, value, mask & WaveGetLaneLtMask());
}

/// The bitwise and of the values in the lanes of `mask` up to and with this one.
T WaveMultiPrefixInclusiveBitAnd<T : __IntegerShape>(T value, uint4 mask)
{
    return __waveFoldBits(__Fold.BitAnd, value, mask & WaveGetLaneLeMask());
}

/// The bitwise or of the values in all active lanes.
T WaveActiveBitOr<T : __IntegerShape>(T value) { return __waveFoldBitsActive(__Fold.BitOr, false, value); }

/// The bitwise or of the values in the active lanes before this one.
T WavePrefixBitOr<T : __IntegerShape>(T value) { return __waveFoldBitsActive(__Fold.BitOr, true, value); }

/// The bitwise or of the values in the lanes of `mask`.
T WaveMaskBitOr<T : __IntegerShape>(WaveMask mask, T value)
{
    return __waveFoldBits(__Fold.BitOr, value, uint4(mask, 0, 0, 0));
}

/// The bitwise or of the values in the lanes of `mask` before this one.
T WaveMaskPrefixBitOr<T : __IntegerShape>(WaveMask mask, T value)
{
    return __waveFoldBits(__Fold.BitOr, value, uint4(mask, 0, 0, 0) & WaveGetLaneLtMask());
}

/// The bitwise or of the values in the lanes of `mask`.
T WaveMultiBitOr<T : __IntegerShape>(T value, uint4 mask) { return __waveFoldBits(__Fold.BitOr, value, mask); }

/// The bitwise or of the values in the lanes of `mask` before this one.
T WaveMultiPrefixBitOr<T : __IntegerShape>(T value, uint4 mask)
{
    return __waveFoldBits(__Fold.BitOr, value, mask & WaveGetLaneLtMask());
}

/// The bitwise or of the values in the lanes of `mask` before this one.
T WaveMultiPrefixExclusiveBitOr<T : __IntegerShape>(T value, uint4 mask)
{
    return __waveFoldBits(__Fold.BitOr, value, mask & WaveGetLaneLtMask());
}

/// The bitwise or of the values in the lanes of `mask` up to and with this one.
T WaveMultiPrefixInclusiveBitOr<T : __IntegerShape>(T value, uint4 mask)
{
    return __waveFoldBits(__Fold.BitOr, value, mask & WaveGetLaneLeMask());
}

/// The bitwise exclusive or of the values in all active lanes.
T WaveActiveBitXor<T : __IntegerShape>(T value) { return __waveFoldBitsActive(__Fold.BitXor, false, value); }

/// The bitwise exclusive or of the values in the active lanes before this one.
T WavePrefixBitXor<T : __IntegerShape>(T value) { return __waveFoldBitsActive(__Fold.BitXor, true, value); }

/// The bitwise exclusive or of the values in the lanes of `mask`.
T WaveMaskBitXor<T : __IntegerShape>(WaveMask mask, T value)
{
    return __waveFoldBits(__Fold.BitXor, value, uint4(mask, 0, 0, 0));
}

/// The bitwise exclusive or of the values in the lanes of `mask` before this one.
T WaveMaskPrefixBitXor<T : __IntegerShape>(WaveMask mask, T value)
{
    return __waveFoldBits(__Fold.BitXor, value, uint4(mask, 0, 0, 0) & WaveGetLaneLtMask());
}

/// The bitwise exclusive or of the values in the lanes of `mask`.
T WaveMultiBitXor<T : __IntegerShape>(T value, uint4 mask) { return __waveFoldBits(__Fold.BitXor, value, mask); }

/// The bitwise exclusive or of the values in the lanes of `mask` before this one.
T WaveMultiPrefixBitXor<T : __IntegerShape>(T value, uint4 mask)
{
    return __waveFoldBits(__Fold.BitXor, value, mask & WaveGetLaneLtMask());
}

/// The bitwise exclusive or of the values in the lanes of `mask` before this one.
T WaveMultiPrefixExclusiveBitXor<T : __IntegerShape>(T value, uint4 mask)
{
    return __waveFoldBits(__Fold.BitXor, value, mask & WaveGetLaneLtMask());
}

/// The bitwise exclusive or of the values in the lanes of `mask` up to and with this one.
T WaveMultiPrefixInclusiveBitXor<T : __IntegerShape>(T value, uint4 mask)
{
    return __waveFoldBits(__Fold.BitXor, value, mask & WaveGetLaneLeMask());
}

/// The active lanes.
WaveMask WaveGetActiveMask() { return __waveBallot(true); }

/// The lanes that are running together here.
WaveMask WaveGetConvergedMask() { return __waveBallot(true); }

/// The active lanes.
uint4 WaveGetActiveMulti() { return WaveActiveBallot(true); }

/// The lanes that are running together here.
uint4 WaveGetConvergedMulti() { return WaveActiveBallot(true); }

/// A mask with only this lane.
uint4 WaveGetLaneEqMask() { return __maskOf(WaveGetLaneIndex()); }

/// A mask of the lanes before this one.
uint4 WaveGetLaneLtMask() { return __maskBelow(WaveGetLaneIndex()); }

/// A mask of this lane and those before it.
uint4 WaveGetLaneLeMask() { return __maskBelow(WaveGetLaneIndex() + 1); }

/// A mask of the lanes after this one.
uint4 WaveGetLaneGtMask() { return __maskBelow(WaveGetLaneCount()) & ~WaveGetLaneLeMask(); }

/// A mask of this lane and those after it.
uint4 WaveGetLaneGeMask() { return WaveGetLaneGtMask() | WaveGetLaneEqMask(); }

/// The active lanes in which the condition holds.
uint4 WaveActiveBallot(bool condition)
{
    __target_switch
    {
    case spirv:
    case wgsl:
    case hlsl:
        return __waveBallotWide(condition);
    default:
        return uint4(__waveBallot(condition), 0, 0, 0);
    }
}

/// The lanes of `mask` in which the condition holds.
WaveMask WaveMaskBallot(WaveMask mask, bool condition) { return __waveBallot(condition) & mask; }

/// Whether this is the first active lane.
bool WaveIsFirstLane()
{
    __target_switch
    {
    case spirv:
    case hlsl:
        return __waveElect();
    default:
        return __firstOf(WaveActiveBallot(true)) == WaveGetLaneIndex();
    }
}

/// Whether this is the first lane of `mask`.
bool WaveMaskIsFirstLane(WaveMask mask) { return __firstLane(mask) == WaveGetLaneIndex(); }

/// Whether the condition holds in every active lane.
bool WaveActiveAllTrue(bool condition) { return !WaveActiveAnyTrue(!condition); }

/// Whether the condition holds in some active lane.
bool WaveActiveAnyTrue(bool condition)
{
    __target_switch
    {
    case spirv:
    case hlsl:
    case wgsl:
        return __waveAny(condition);
    default:
        return any(WaveActiveBallot(condition));
    }
}

/// Whether the condition holds in every lane of `mask`.
bool WaveMaskAllTrue(WaveMask mask, bool condition) { return WaveMaskBallot(mask, !condition) == 0; }

/// Whether the condition holds in some lane of `mask`.
bool WaveMaskAnyTrue(WaveMask mask, bool condition) { return WaveMaskBallot(mask, condition) != 0; }

/// The number of active lanes in which the value is true.
uint WaveActiveCountBits(bool value) { return __countLanes(WaveActiveBallot(value)); }

/// The number of active lanes before this one in which the value is true.
uint WavePrefixCountBits(bool value) { return __countLanes(WaveActiveBallot(value) & WaveGetLaneLtMask()); }

/// The number of lanes of `mask` in which the value is true.
uint WaveMaskCountBits(WaveMask mask, bool value) { return countbits(WaveMaskBallot(mask, value)); }

/// The number of lanes of `mask` before this one in which the value is true.
uint WaveMaskPrefixCountBits(WaveMask mask, bool value) { return WaveMaskCountBits(mask & __lanesBelow(), value); }

/// The number of lanes of `mask` before this one in which the value is true.
uint WaveMultiPrefixCountBits(bool value, uint4 mask)
{
    return __countLanes(WaveActiveBallot(value) & mask & WaveGetLaneLtMask());
}

/// Whether all active lanes have the same value.
bool WaveActiveAllEqual<T : __Shape>(T value)
{
    __target_switch
    {
    case spirv:
        return __waveAllEqual(value);
    default:
        return WaveActiveAllTrue(__isSame(value, WaveReadLaneFirst(value)));
    }
}

/// Whether all lanes of `mask` have the same value.
bool WaveMaskAllEqual<T : __Shape>(WaveMask mask, T value)
{
    return WaveMaskAllTrue(mask, __isSame(value, WaveMaskReadLaneFirst(mask, value)));
}

/// The active lanes that have the same value as this one.
uint4 WaveMatch<T : __Shape>(T value)
{
    uint4 same = 0;
    for (uint4 rest = WaveActiveBallot(true); any(rest); rest &= ~__maskOf(__firstOf(rest)))
        same |= select(__isSame(__waveReadLane(value, __firstOf(rest)), value), __maskOf(__firstOf(rest)), uint4(0));
    return same;
}

/// The lanes of `mask` that have the same value as this one.
WaveMask WaveMaskMatch<T : __Shape>(WaveMask mask, T value) { return WaveMatch(value).x & mask; }

/// The value in the first active lane.
T WaveReadLaneFirst<T>(T value)
{
    __target_switch
    {
    case spirv:
    case wgsl:
    case hlsl:
        return __waveReadFirst(value);
    default:
        return WaveMaskReadLaneFirst(__waveBallot(true), value);
    }
}

/// The value in the first lane of `mask`.
T WaveMaskReadLaneFirst<T>(WaveMask mask, T value) { return __waveReadLane(value, __firstLane(mask)); }

/// The value in the lane that is `delta` further on, wrapping around the wave.
T WaveRotate<T>(T value, uint delta) { return WaveClusteredRotate(value, delta, WaveGetLaneCount()); }

/// The value in the lane that is `delta` further on, wrapping around each cluster of lanes.
T WaveClusteredRotate<T>(T value, uint delta, uint clusterSize)
{
    return __waveReadLane(value,
                          (WaveGetLaneIndex() & ~(clusterSize - 1u)) |
                          ((WaveGetLaneIndex() + delta) & (clusterSize - 1u)));
}

/// This thread's lane, for an operation on its quad.
uint __laneInQuads()
{
    __target_switch
    {
    case cpp:
        __require(WaveGetLaneCount() >= 4, "this kernel runs one thread at a time, so it has no quads");
        return WaveGetLaneIndex();
    default:
        return WaveGetLaneIndex();
    }
}

/// The value in one of the four lanes of this quad.
T QuadReadLaneAt<T>(T value, uint lane)
{
    __target_switch
    {
    case spirv:
    case hlsl:
    case wgsl:
        return __quadReadLane(value, lane & 3u);
    default:
        return __waveReadLane(value, (__laneInQuads() & ~3u) | (lane & 3u));
    }
}

/// `direction` is 0 across x, 1 across y, or 2 across the diagonal.
T __readAcrossQuad<T, uint direction>(T value)
{
    __target_switch
    {
    case spirv:
    case hlsl:
    case wgsl:
        return __quadSwap(value, direction);
    default:
        return __waveReadLane(value, __laneInQuads() ^ (direction + 1));
    }
}

[__intrinsic(QuadReadLane)] T __quadReadLane<T>(T value, uint lane);
[__intrinsic(QuadSwap)] T __quadSwap<T>(T value, uint direction);

/// The value in the quad's other column.
T QuadReadAcrossX<T>(T value) { return __readAcrossQuad<T, 0>(value); }

/// The value in the quad's other row.
T QuadReadAcrossY<T>(T value) { return __readAcrossQuad<T, 1>(value); }

/// The value in the quad's opposite corner.
T QuadReadAcrossDiagonal<T>(T value) { return __readAcrossQuad<T, 2>(value); }

/// Whether the condition holds in some lane of this quad.
bool QuadAny(bool condition)
{
    __target_switch
    {
    case spirv:
    case hlsl:
    case wgsl:
        let inRow = condition | QuadReadAcrossX(condition);
        return inRow | QuadReadAcrossY(inRow);
    default:
        return any(WaveActiveBallot(condition) & __maskOf(__laneInQuads() & ~3u) * 15u);
    }
}

/// Whether the condition holds in every lane of this quad.
bool QuadAll(bool condition) { return !QuadAny(!condition); }

/// The value in a lane.
T WaveReadLaneAt<T>(T value, int lane) { return __waveReadLane(value, uint(lane)); }

/// The value in a lane, among those of `mask`.
T WaveMaskReadLaneAt<T>(WaveMask mask, T value, int lane) { return __waveReadLane(value, uint(lane)); }

/// The value in a lane that is a constant.
T WaveBroadcastLaneAt<T>(T value, int lane) { return __waveReadLane(value, uint(lane)); }

/// The value in a lane that is a constant, among those of `mask`.
T WaveMaskBroadcastLaneAt<T>(WaveMask mask, T value, int lane) { return __waveReadLane(value, uint(lane)); }

/// The value in a lane that each lane chooses.
T WaveShuffle<T>(T value, int lane) { return __waveReadLane(value, uint(lane)); }

/// The value in a lane that each lane chooses, among those of `mask`.
T WaveMaskShuffle<T>(WaveMask mask, T value, int lane) { return __waveReadLane(value, uint(lane)); }

/// Completes the earlier memory accesses of the wave's lanes before their later ones.
void AllMemoryBarrierWithWaveSync() { __waveBarrier(); }

/// Completes the earlier memory accesses of the wave's lanes before their later ones.
void GroupMemoryBarrierWithWaveSync() { __waveBarrier(); }

/// Completes the earlier memory accesses of the lanes of `mask` before their later ones.
void AllMemoryBarrierWithWaveMaskSync(WaveMask mask) { __waveBarrier(); }

/// Completes the earlier memory accesses of the lanes of `mask` before their later ones.
void GroupMemoryBarrierWithWaveMaskSync(WaveMask mask) { __waveBarrier(); }

/// Completes the earlier memory accesses of the lanes of `mask` before their later ones.
void WaveMaskSync(WaveMask mask) { __waveBarrier(); }

/// Completes the earlier memory accesses of the lanes of `mask` before their later ones.
void WaveMaskSharedSync(WaveMask mask) { __waveBarrier(); }
