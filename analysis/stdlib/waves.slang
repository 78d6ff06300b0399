// Operations across the lanes of a wave. A wave has at most 32 lanes on the devices that run kernels.

/// A set of a wave's lanes, one bit for each.
typealias WaveMask = uint;

/// This thread's number within its wave.
[__intrinsic(WaveLaneIndex)] uint WaveGetLaneIndex();

/// The number of lanes in a wave.
[__intrinsic(WaveLaneCount)] uint WaveGetLaneCount();

/// The number of waves in the group.
uint WaveGetNumWaves() { return (__groupThreadCount() + WaveGetLaneCount() - 1) / WaveGetLaneCount(); }

/// This wave's number within the group.
uint WaveGetWaveIndex() { return __groupThreadIndex() / WaveGetLaneCount(); }

[__intrinsic(WaveBallot)] uint __waveBallot(bool condition);
[__intrinsic(WaveReadLane)] T __waveReadLane<T>(T value, uint lane);
[__intrinsic(Equal)] T.__Bools __equal<T : __Shape>(T a, T b);
bool __isSame<T : __Shape>(T a, T b) { return all(__equal(a, b)); }
uint __lanesBelow() { return (1u << WaveGetLaneIndex()) - 1u; }
uint __lanesUpTo() { return (2u << WaveGetLaneIndex()) - 1u; }
uint __firstLane(uint lanes) { return countbits(~lanes & (lanes - 1u)); }

enum __Fold { Sum, Product, Min, Max, BitAnd, BitOr, BitXor }

/// The greatest value of the type, or with a negative sign the least.
T __extreme<T : __NumberShape>(double sign)
{
    bool isNarrowSigned = sizeof(T.__Element) < 4 && __convert<double>(__convert<T>(0.5)) == 0 && __convert<double>(__convert<T>(-1)) < 0;
    int limit = 1 << (8 * sizeof(T.__Element) - 1);
    if (isNarrowSigned)
        return __convert<T>(sign > 0 ? limit - 1 : -limit);
    return __convert<T>(sign / 0.0);
}

/// Every active lane visits every other, and takes in those of `members`.
T __waveFold<T : __NumberShape>(__Fold fold, T value, uint members)
{
    T result = fold == __Fold.Sum ? __convert<T>(0) : fold == __Fold.Product ? __convert<T>(1) : __extreme<T>(fold == __Fold.Min ? 1 : -1);
    for (uint rest = __waveBallot(true); rest != 0; rest &= rest - 1u)
    {
        T other = __waveReadLane(value, __firstLane(rest));
        T next = fold == __Fold.Sum ? result + other : fold == __Fold.Product ? result * other : fold == __Fold.Min ? min(result, other) : max(result, other);
        result = select((members >> __firstLane(rest) & 1u) != 0, next, result);
    }
    return result;
}

T __waveFoldBits<T : __IntegerShape>(__Fold fold, T value, uint members)
{
    T result = __convert<T>(fold == __Fold.BitAnd ? -1 : 0);
    for (uint rest = __waveBallot(true); rest != 0; rest &= rest - 1u)
    {
        T other = __waveReadLane(value, __firstLane(rest));
        T next = fold == __Fold.BitAnd ? result & other : fold == __Fold.BitOr ? result | other : result ^ other;
        result = select((members >> __firstLane(rest) & 1u) != 0, next, result);
    }
    return result;
}

/// The sum of the values in all active lanes.
T WaveActiveSum<T : __NumberShape>(T value) { return __waveFold(__Fold.Sum, value, ~0u); }

/// The sum of the values in the active lanes before this one.
T WavePrefixSum<T : __NumberShape>(T value) { return __waveFold(__Fold.Sum, value, __lanesBelow()); }

/// The sum of the values in the lanes of `mask`.
T WaveMaskSum<T : __NumberShape>(WaveMask mask, T value) { return __waveFold(__Fold.Sum, value, mask); }

/// The sum of the values in the lanes of `mask` before this one.
T WaveMaskPrefixSum<T : __NumberShape>(WaveMask mask, T value) { return __waveFold(__Fold.Sum, value, mask & __lanesBelow()); }

/// The sum of the values in the lanes of `mask`.
T WaveMultiSum<T : __NumberShape>(T value, uint4 mask) { return __waveFold(__Fold.Sum, value, mask.x); }

/// The sum of the values in the lanes of `mask` before this one.
T WaveMultiPrefixSum<T : __NumberShape>(T value, uint4 mask) { return __waveFold(__Fold.Sum, value, mask.x & __lanesBelow()); }

/// The sum of the values in the lanes of `mask` before this one.
T WaveMultiPrefixExclusiveSum<T : __NumberShape>(T value, uint4 mask) { return __waveFold(__Fold.Sum, value, mask.x & __lanesBelow()); }

/// The sum of the values in the lanes of `mask` up to and with this one.
T WaveMultiPrefixInclusiveSum<T : __NumberShape>(T value, uint4 mask) { return __waveFold(__Fold.Sum, value, mask.x & __lanesUpTo()); }

/// The product of the values in all active lanes.
T WaveActiveProduct<T : __NumberShape>(T value) { return __waveFold(__Fold.Product, value, ~0u); }

/// The product of the values in the active lanes before this one.
T WavePrefixProduct<T : __NumberShape>(T value) { return __waveFold(__Fold.Product, value, __lanesBelow()); }

/// The product of the values in the lanes of `mask`.
T WaveMaskProduct<T : __NumberShape>(WaveMask mask, T value) { return __waveFold(__Fold.Product, value, mask); }

/// The product of the values in the lanes of `mask` before this one.
T WaveMaskPrefixProduct<T : __NumberShape>(WaveMask mask, T value) { return __waveFold(__Fold.Product, value, mask & __lanesBelow()); }

/// The product of the values in the lanes of `mask`.
T WaveMultiProduct<T : __NumberShape>(T value, uint4 mask) { return __waveFold(__Fold.Product, value, mask.x); }

/// The product of the values in the lanes of `mask` before this one.
T WaveMultiPrefixProduct<T : __NumberShape>(T value, uint4 mask) { return __waveFold(__Fold.Product, value, mask.x & __lanesBelow()); }

/// The product of the values in the lanes of `mask` before this one.
T WaveMultiPrefixExclusiveProduct<T : __NumberShape>(T value, uint4 mask) { return __waveFold(__Fold.Product, value, mask.x & __lanesBelow()); }

/// The product of the values in the lanes of `mask` up to and with this one.
T WaveMultiPrefixInclusiveProduct<T : __NumberShape>(T value, uint4 mask) { return __waveFold(__Fold.Product, value, mask.x & __lanesUpTo()); }

/// The least of the values in all active lanes.
T WaveActiveMin<T : __NumberShape>(T value) { return __waveFold(__Fold.Min, value, ~0u); }

/// The least of the values in the active lanes before this one.
T WavePrefixMin<T : __NumberShape>(T value) { return __waveFold(__Fold.Min, value, __lanesBelow()); }

/// The least of the values in the lanes of `mask`.
T WaveMaskMin<T : __NumberShape>(WaveMask mask, T value) { return __waveFold(__Fold.Min, value, mask); }

/// The least of the values in the lanes of `mask` before this one.
T WaveMaskPrefixMin<T : __NumberShape>(WaveMask mask, T value) { return __waveFold(__Fold.Min, value, mask & __lanesBelow()); }

/// The least of the values in the lanes of `mask`.
T WaveMultiMin<T : __NumberShape>(T value, uint4 mask) { return __waveFold(__Fold.Min, value, mask.x); }

/// The least of the values in the lanes of `mask` before this one.
T WaveMultiPrefixExclusiveMin<T : __NumberShape>(T value, uint4 mask) { return __waveFold(__Fold.Min, value, mask.x & __lanesBelow()); }

/// The least of the values in the lanes of `mask` up to and with this one.
T WaveMultiPrefixInclusiveMin<T : __NumberShape>(T value, uint4 mask) { return __waveFold(__Fold.Min, value, mask.x & __lanesUpTo()); }

/// The greatest of the values in all active lanes.
T WaveActiveMax<T : __NumberShape>(T value) { return __waveFold(__Fold.Max, value, ~0u); }

/// The greatest of the values in the active lanes before this one.
T WavePrefixMax<T : __NumberShape>(T value) { return __waveFold(__Fold.Max, value, __lanesBelow()); }

/// The greatest of the values in the lanes of `mask`.
T WaveMaskMax<T : __NumberShape>(WaveMask mask, T value) { return __waveFold(__Fold.Max, value, mask); }

/// The greatest of the values in the lanes of `mask` before this one.
T WaveMaskPrefixMax<T : __NumberShape>(WaveMask mask, T value) { return __waveFold(__Fold.Max, value, mask & __lanesBelow()); }

/// The greatest of the values in the lanes of `mask`.
T WaveMultiMax<T : __NumberShape>(T value, uint4 mask) { return __waveFold(__Fold.Max, value, mask.x); }

/// The greatest of the values in the lanes of `mask` before this one.
T WaveMultiPrefixExclusiveMax<T : __NumberShape>(T value, uint4 mask) { return __waveFold(__Fold.Max, value, mask.x & __lanesBelow()); }

/// The greatest of the values in the lanes of `mask` up to and with this one.
T WaveMultiPrefixInclusiveMax<T : __NumberShape>(T value, uint4 mask) { return __waveFold(__Fold.Max, value, mask.x & __lanesUpTo()); }

/// The bitwise and of the values in all active lanes.
T WaveActiveBitAnd<T : __IntegerShape>(T value) { return __waveFoldBits(__Fold.BitAnd, value, ~0u); }

/// The bitwise and of the values in the active lanes before this one.
T WavePrefixBitAnd<T : __IntegerShape>(T value) { return __waveFoldBits(__Fold.BitAnd, value, __lanesBelow()); }

/// The bitwise and of the values in the lanes of `mask`.
T WaveMaskBitAnd<T : __IntegerShape>(WaveMask mask, T value) { return __waveFoldBits(__Fold.BitAnd, value, mask); }

/// The bitwise and of the values in the lanes of `mask` before this one.
T WaveMaskPrefixBitAnd<T : __IntegerShape>(WaveMask mask, T value) { return __waveFoldBits(__Fold.BitAnd, value, mask & __lanesBelow()); }

/// The bitwise and of the values in the lanes of `mask`.
T WaveMultiBitAnd<T : __IntegerShape>(T value, uint4 mask) { return __waveFoldBits(__Fold.BitAnd, value, mask.x); }

/// The bitwise and of the values in the lanes of `mask` before this one.
T WaveMultiPrefixBitAnd<T : __IntegerShape>(T value, uint4 mask) { return __waveFoldBits(__Fold.BitAnd, value, mask.x & __lanesBelow()); }

/// The bitwise and of the values in the lanes of `mask` before this one.
T WaveMultiPrefixExclusiveBitAnd<T : __IntegerShape>(T value, uint4 mask) { return __waveFoldBits(__Fold.BitAnd, value, mask.x & __lanesBelow()); }

/// The bitwise and of the values in the lanes of `mask` up to and with this one.
T WaveMultiPrefixInclusiveBitAnd<T : __IntegerShape>(T value, uint4 mask) { return __waveFoldBits(__Fold.BitAnd, value, mask.x & __lanesUpTo()); }

/// The bitwise or of the values in all active lanes.
T WaveActiveBitOr<T : __IntegerShape>(T value) { return __waveFoldBits(__Fold.BitOr, value, ~0u); }

/// The bitwise or of the values in the active lanes before this one.
T WavePrefixBitOr<T : __IntegerShape>(T value) { return __waveFoldBits(__Fold.BitOr, value, __lanesBelow()); }

/// The bitwise or of the values in the lanes of `mask`.
T WaveMaskBitOr<T : __IntegerShape>(WaveMask mask, T value) { return __waveFoldBits(__Fold.BitOr, value, mask); }

/// The bitwise or of the values in the lanes of `mask` before this one.
T WaveMaskPrefixBitOr<T : __IntegerShape>(WaveMask mask, T value) { return __waveFoldBits(__Fold.BitOr, value, mask & __lanesBelow()); }

/// The bitwise or of the values in the lanes of `mask`.
T WaveMultiBitOr<T : __IntegerShape>(T value, uint4 mask) { return __waveFoldBits(__Fold.BitOr, value, mask.x); }

/// The bitwise or of the values in the lanes of `mask` before this one.
T WaveMultiPrefixBitOr<T : __IntegerShape>(T value, uint4 mask) { return __waveFoldBits(__Fold.BitOr, value, mask.x & __lanesBelow()); }

/// The bitwise or of the values in the lanes of `mask` before this one.
T WaveMultiPrefixExclusiveBitOr<T : __IntegerShape>(T value, uint4 mask) { return __waveFoldBits(__Fold.BitOr, value, mask.x & __lanesBelow()); }

/// The bitwise or of the values in the lanes of `mask` up to and with this one.
T WaveMultiPrefixInclusiveBitOr<T : __IntegerShape>(T value, uint4 mask) { return __waveFoldBits(__Fold.BitOr, value, mask.x & __lanesUpTo()); }

/// The bitwise exclusive or of the values in all active lanes.
T WaveActiveBitXor<T : __IntegerShape>(T value) { return __waveFoldBits(__Fold.BitXor, value, ~0u); }

/// The bitwise exclusive or of the values in the active lanes before this one.
T WavePrefixBitXor<T : __IntegerShape>(T value) { return __waveFoldBits(__Fold.BitXor, value, __lanesBelow()); }

/// The bitwise exclusive or of the values in the lanes of `mask`.
T WaveMaskBitXor<T : __IntegerShape>(WaveMask mask, T value) { return __waveFoldBits(__Fold.BitXor, value, mask); }

/// The bitwise exclusive or of the values in the lanes of `mask` before this one.
T WaveMaskPrefixBitXor<T : __IntegerShape>(WaveMask mask, T value) { return __waveFoldBits(__Fold.BitXor, value, mask & __lanesBelow()); }

/// The bitwise exclusive or of the values in the lanes of `mask`.
T WaveMultiBitXor<T : __IntegerShape>(T value, uint4 mask) { return __waveFoldBits(__Fold.BitXor, value, mask.x); }

/// The bitwise exclusive or of the values in the lanes of `mask` before this one.
T WaveMultiPrefixBitXor<T : __IntegerShape>(T value, uint4 mask) { return __waveFoldBits(__Fold.BitXor, value, mask.x & __lanesBelow()); }

/// The bitwise exclusive or of the values in the lanes of `mask` before this one.
T WaveMultiPrefixExclusiveBitXor<T : __IntegerShape>(T value, uint4 mask) { return __waveFoldBits(__Fold.BitXor, value, mask.x & __lanesBelow()); }

/// The bitwise exclusive or of the values in the lanes of `mask` up to and with this one.
T WaveMultiPrefixInclusiveBitXor<T : __IntegerShape>(T value, uint4 mask) { return __waveFoldBits(__Fold.BitXor, value, mask.x & __lanesUpTo()); }

/// The active lanes.
WaveMask WaveGetActiveMask() { return __waveBallot(true); }

/// The lanes that are running together here.
WaveMask WaveGetConvergedMask() { return __waveBallot(true); }

/// The active lanes.
uint4 WaveGetActiveMulti() { return WaveActiveBallot(true); }

/// The lanes that are running together here.
uint4 WaveGetConvergedMulti() { return WaveActiveBallot(true); }

/// A mask with only this lane.
uint4 WaveGetLaneEqMask() { return uint4(1u << WaveGetLaneIndex(), 0, 0, 0); }

/// A mask of the lanes before this one.
uint4 WaveGetLaneLtMask() { return uint4(__lanesBelow(), 0, 0, 0); }

/// A mask of this lane and those before it.
uint4 WaveGetLaneLeMask() { return uint4(__lanesUpTo(), 0, 0, 0); }

/// A mask of the lanes after this one.
uint4 WaveGetLaneGtMask() { return uint4(~__lanesUpTo() & ((2u << (WaveGetLaneCount() - 1u)) - 1u), 0, 0, 0); }

/// A mask of this lane and those after it.
uint4 WaveGetLaneGeMask() { return WaveGetLaneGtMask() | WaveGetLaneEqMask(); }

/// The active lanes in which the condition holds.
uint4 WaveActiveBallot(bool condition) { return uint4(__waveBallot(condition), 0, 0, 0); }

/// The lanes of `mask` in which the condition holds.
WaveMask WaveMaskBallot(WaveMask mask, bool condition) { return __waveBallot(condition) & mask; }

/// Whether this is the first active lane.
bool WaveIsFirstLane() { return WaveMaskIsFirstLane(__waveBallot(true)); }

/// Whether this is the first lane of `mask`.
bool WaveMaskIsFirstLane(WaveMask mask) { return __firstLane(mask) == WaveGetLaneIndex(); }

/// Whether the condition holds in every active lane.
bool WaveActiveAllTrue(bool condition) { return __waveBallot(!condition) == 0; }

/// Whether the condition holds in some active lane.
bool WaveActiveAnyTrue(bool condition) { return __waveBallot(condition) != 0; }

/// Whether the condition holds in every lane of `mask`.
bool WaveMaskAllTrue(WaveMask mask, bool condition) { return WaveMaskBallot(mask, !condition) == 0; }

/// Whether the condition holds in some lane of `mask`.
bool WaveMaskAnyTrue(WaveMask mask, bool condition) { return WaveMaskBallot(mask, condition) != 0; }

/// The number of active lanes in which the value is true.
uint WaveActiveCountBits(bool value) { return countbits(__waveBallot(value)); }

/// The number of active lanes before this one in which the value is true.
uint WavePrefixCountBits(bool value) { return WaveMaskCountBits(__lanesBelow(), value); }

/// The number of lanes of `mask` in which the value is true.
uint WaveMaskCountBits(WaveMask mask, bool value) { return countbits(WaveMaskBallot(mask, value)); }

/// The number of lanes of `mask` before this one in which the value is true.
uint WaveMaskPrefixCountBits(WaveMask mask, bool value) { return WaveMaskCountBits(mask & __lanesBelow(), value); }

/// The number of lanes of `mask` before this one in which the value is true.
uint WaveMultiPrefixCountBits(bool value, uint4 mask) { return WaveMaskPrefixCountBits(mask.x, value); }

/// Whether all active lanes have the same value.
bool WaveActiveAllEqual<T : __Shape>(T value) { return WaveMaskAllEqual(__waveBallot(true), value); }

/// Whether all lanes of `mask` have the same value.
bool WaveMaskAllEqual<T : __Shape>(WaveMask mask, T value) { return WaveMaskAllTrue(mask, __isSame(value, WaveMaskReadLaneFirst(mask, value))); }

/// The active lanes that have the same value as this one.
uint4 WaveMatch<T : __Shape>(T value) { return uint4(WaveMaskMatch(~0u, value), 0, 0, 0); }

/// The lanes of `mask` that have the same value as this one.
WaveMask WaveMaskMatch<T : __Shape>(WaveMask mask, T value)
{
    uint same = 0;
    for (uint rest = __waveBallot(true); rest != 0; rest &= rest - 1u)
        same |= uint(__isSame(__waveReadLane(value, __firstLane(rest)), value)) << __firstLane(rest);
    return same & mask;
}

/// The value in the first active lane.
T WaveReadLaneFirst<T>(T value) { return WaveMaskReadLaneFirst(__waveBallot(true), value); }

/// The value in the first lane of `mask`.
T WaveMaskReadLaneFirst<T>(WaveMask mask, T value) { return __waveReadLane(value, __firstLane(mask)); }

/// The value in the lane that is `delta` further on, wrapping around the wave.
T WaveRotate<T>(T value, uint delta) { return WaveClusteredRotate(value, delta, WaveGetLaneCount()); }

/// The value in the lane that is `delta` further on, wrapping around each cluster of lanes.
T WaveClusteredRotate<T>(T value, uint delta, uint clusterSize)
{
    return __waveReadLane(value, (WaveGetLaneIndex() & ~(clusterSize - 1u)) | ((WaveGetLaneIndex() + delta) & (clusterSize - 1u)));
}

/// The value in one of the four lanes of this quad.
T QuadReadLaneAt<T>(T value, uint lane) { return __waveReadLane(value, (WaveGetLaneIndex() & ~3u) | (lane & 3u)); }

/// The value in the quad's other column.
T QuadReadAcrossX<T>(T value) { return __waveReadLane(value, WaveGetLaneIndex() ^ 1u); }

/// The value in the quad's other row.
T QuadReadAcrossY<T>(T value) { return __waveReadLane(value, WaveGetLaneIndex() ^ 2u); }

/// The value in the quad's opposite corner.
T QuadReadAcrossDiagonal<T>(T value) { return __waveReadLane(value, WaveGetLaneIndex() ^ 3u); }

/// Whether the condition holds in some lane of this quad.
bool QuadAny(bool condition) { return WaveMaskAnyTrue(15u << (WaveGetLaneIndex() & ~3u), condition); }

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
void AllMemoryBarrierWithWaveSync() { __waveBallot(true); __fence(); }

/// Completes the earlier memory accesses of the wave's lanes before their later ones.
void GroupMemoryBarrierWithWaveSync() { __waveBallot(true); __fence(); }

/// Completes the earlier memory accesses of the lanes of `mask` before their later ones.
void AllMemoryBarrierWithWaveMaskSync(WaveMask mask) { __waveBallot(true); __fence(); }

/// Completes the earlier memory accesses of the lanes of `mask` before their later ones.
void GroupMemoryBarrierWithWaveMaskSync(WaveMask mask) { __waveBallot(true); __fence(); }

/// Completes the earlier memory accesses of the lanes of `mask` before their later ones.
void WaveMaskSync(WaveMask mask) { __waveBallot(true); __fence(); }

/// Completes the earlier memory accesses of the lanes of `mask` before their later ones.
void WaveMaskSharedSync(WaveMask mask) { __waveBallot(true); __fence(); }
