// GLSL's names for waves and barriers.

namespace __glsl
{
    /// This lane's index in its subgroup.
    property gl_SubgroupInvocationID : uint { get { return WaveGetLaneIndex(); } }

    /// The number of lanes in a subgroup.
    property gl_SubgroupSize : uint { get { return WaveGetLaneCount(); } }

    /// This subgroup's index in its group.
    property gl_SubgroupID : uint { get { return spirv_asm { result:$$uint = OpLoad builtin(SubgroupId:uint) }; } }

    /// The number of subgroups in the group.
    property gl_NumSubgroups : uint { get { return spirv_asm { result:$$uint = OpLoad builtin(NumSubgroups:uint) }; } }

    /// This lane, as a mask.
    property gl_SubgroupEqMask : uint4 { get { return WaveGetLaneEqMask(); } }

    /// The lanes below this one, as a mask.
    property gl_SubgroupLtMask : uint4 { get { return WaveGetLaneLtMask(); } }

    /// The lanes up to this one, as a mask.
    property gl_SubgroupLeMask : uint4 { get { return WaveGetLaneLeMask(); } }

    /// The lanes above this one, as a mask.
    property gl_SubgroupGtMask : uint4 { get { return WaveGetLaneGtMask(); } }

    /// The lanes from this one on, as a mask.
    property gl_SubgroupGeMask : uint4 { get { return WaveGetLaneGeMask(); } }

    /// Whether this is the first active lane.
    bool subgroupElect() { return WaveIsFirstLane(); }

    /// Whether it holds in every active lane.
    bool subgroupAll(bool value) { return WaveActiveAllTrue(value); }

    /// Whether it holds in any active lane.
    bool subgroupAny(bool value) { return WaveActiveAnyTrue(value); }

    /// Whether it holds in every active lane.
    bool allInvocations(bool value) { return WaveActiveAllTrue(value); }

    /// Whether it holds in any active lane.
    bool anyInvocation(bool value) { return WaveActiveAnyTrue(value); }

    /// Whether all active lanes have the same value.
    bool subgroupAllEqual<T : __Shape>(T value) { return WaveActiveAllEqual(value); }

    /// Whether all active lanes agree.
    bool allInvocationsEqual(bool value) { return WaveActiveAllEqual(value); }

    /// A bit for each active lane in which it holds.
    uint4 subgroupBallot(bool value) { return WaveActiveBallot(value); }

    /// One lane's bit.
    bool subgroupBallotBitExtract(uint4 lanes, uint lane) { return any(lanes & __maskOf(lane)); }

    /// This lane's bit.
    bool subgroupInverseBallot(uint4 lanes) { return any(lanes & WaveGetLaneEqMask()); }

    /// How many lanes are in the mask.
    uint subgroupBallotBitCount(uint4 lanes) { return __countLanes(lanes & __maskBelow(WaveGetLaneCount())); }

    /// How many lanes up to this one are in the mask.
    uint subgroupBallotInclusiveBitCount(uint4 lanes) { return __countLanes(lanes & WaveGetLaneLeMask()); }

    /// How many lanes below this one are in the mask.
    uint subgroupBallotExclusiveBitCount(uint4 lanes) { return __countLanes(lanes & WaveGetLaneLtMask()); }

    /// The first lane in the mask.
    uint subgroupBallotFindLSB(uint4 lanes) { return __firstOf(lanes); }

    /// The last lane in the mask.
    uint subgroupBallotFindMSB(uint4 lanes)
    {
        return spirv_asm { result:$$uint = OpGroupNonUniformBallotFindMSB Subgroup $lanes };
    }

    /// The value in the first active lane.
    T subgroupBroadcastFirst<T>(T value) { return WaveReadLaneFirst(value); }

    /// The value in one lane.
    T subgroupBroadcast<T>(T value, uint lane) { return __waveReadLane(value, lane); }

    /// The value in one lane.
    T subgroupShuffle<T>(T value, uint lane) { return __waveReadLane(value, lane); }

    /// The value in the lane whose index differs in those bits.
    T subgroupShuffleXor<T>(T value, uint lane) { return __waveReadLane(value, WaveGetLaneIndex() ^ lane); }

    /// The value that many lanes below.
    T subgroupShuffleUp<T>(T value, uint lane) { return __waveReadLane(value, WaveGetLaneIndex() - lane); }

    /// The value that many lanes above.
    T subgroupShuffleDown<T>(T value, uint lane) { return __waveReadLane(value, WaveGetLaneIndex() + lane); }

    /// The value in one lane of the quad.
    T subgroupQuadBroadcast<T>(T value, uint lane) { return QuadReadLaneAt(value, lane); }

    /// The value across the quad.
    T subgroupQuadSwapHorizontal<T>(T value) { return QuadReadAcrossX(value); }

    /// The value across the quad.
    T subgroupQuadSwapVertical<T>(T value) { return QuadReadAcrossY(value); }

    /// The value across the quad.
    T subgroupQuadSwapDiagonal<T>(T value) { return QuadReadAcrossDiagonal(value); }

    /// The sum over all active lanes.
    T subgroupAdd<T : __NumberShape>(T value) { return WaveActiveSum(value); }

    /// The sum over the active lanes below this one.
    T subgroupExclusiveAdd<T : __NumberShape>(T value) { return WavePrefixSum(value); }

    /// The sum over the active lanes up to this one.
    T subgroupInclusiveAdd<T : __NumberShape>(T value) { return WaveMultiPrefixInclusiveSum(value, uint4(~0u)); }

    /// The sum over the active lanes of this one's cluster.
    T subgroupClusteredAdd<T : __NumberShape>(T value, uint size) { return WaveMultiSum(value, __clusterOf(size)); }

    /// The product over all active lanes.
    T subgroupMul<T : __NumberShape>(T value) { return WaveActiveProduct(value); }

    /// The product over the active lanes below this one.
    T subgroupExclusiveMul<T : __NumberShape>(T value) { return WavePrefixProduct(value); }

    /// The product over the active lanes up to this one.
    T subgroupInclusiveMul<T : __NumberShape>(T value) { return WaveMultiPrefixInclusiveProduct(value, uint4(~0u)); }

    /// The product over the active lanes of this one's cluster.
    T subgroupClusteredMul<T : __NumberShape>(T value, uint size) { return WaveMultiProduct(value, __clusterOf(size)); }

    /// The least over all active lanes.
    T subgroupMin<T : __NumberShape>(T value) { return WaveActiveMin(value); }

    /// The least over the active lanes below this one.
    T subgroupExclusiveMin<T : __NumberShape>(T value) { return WavePrefixMin(value); }

    /// The least over the active lanes up to this one.
    T subgroupInclusiveMin<T : __NumberShape>(T value) { return WaveMultiPrefixInclusiveMin(value, uint4(~0u)); }

    /// The least over the active lanes of this one's cluster.
    T subgroupClusteredMin<T : __NumberShape>(T value, uint size) { return WaveMultiMin(value, __clusterOf(size)); }

    /// The greatest over all active lanes.
    T subgroupMax<T : __NumberShape>(T value) { return WaveActiveMax(value); }

    /// The greatest over the active lanes below this one.
    T subgroupExclusiveMax<T : __NumberShape>(T value) { return WavePrefixMax(value); }

    /// The greatest over the active lanes up to this one.
    T subgroupInclusiveMax<T : __NumberShape>(T value) { return WaveMultiPrefixInclusiveMax(value, uint4(~0u)); }

    /// The greatest over the active lanes of this one's cluster.
    T subgroupClusteredMax<T : __NumberShape>(T value, uint size) { return WaveMultiMax(value, __clusterOf(size)); }

    /// The conjunction over all active lanes.
    T subgroupAnd<T : __IntegerShape>(T value) { return WaveActiveBitAnd(value); }

    /// The conjunction over all active lanes.
    bool subgroupAnd(bool value) { return subgroupAnd(uint(value)) != 0; }

    /// The conjunction over all active lanes.
    vector<bool, N> subgroupAnd<int N>(vector<bool, N> value) { return subgroupAnd(vector<uint, N>(value)) != 0; }

    /// The conjunction over the active lanes below this one.
    T subgroupExclusiveAnd<T : __IntegerShape>(T value) { return WavePrefixBitAnd(value); }

    /// The conjunction over the active lanes below this one.
    bool subgroupExclusiveAnd(bool value) { return subgroupExclusiveAnd(uint(value)) != 0; }

    /// The conjunction over the active lanes below this one.
    vector<bool, N> subgroupExclusiveAnd<int N>(vector<bool, N> value)
    {
        return subgroupExclusiveAnd(vector<uint, N>(value)) != 0;
    }

    /// The conjunction over the active lanes up to this one.
    T subgroupInclusiveAnd<T : __IntegerShape>(T value) { return WaveMultiPrefixInclusiveBitAnd(value, uint4(~0u)); }

    /// The conjunction over the active lanes up to this one.
    bool subgroupInclusiveAnd(bool value) { return subgroupInclusiveAnd(uint(value)) != 0; }

    /// The conjunction over the active lanes up to this one.
    vector<bool, N> subgroupInclusiveAnd<int N>(vector<bool, N> value)
    {
        return subgroupInclusiveAnd(vector<uint, N>(value)) != 0;
    }

    /// The conjunction over the active lanes of this one's cluster.
    T subgroupClusteredAnd<T : __IntegerShape>(T value, uint size) { return WaveMultiBitAnd(value, __clusterOf(size)); }

    /// The conjunction over the active lanes of this one's cluster.
    bool subgroupClusteredAnd(bool value, uint size) { return subgroupClusteredAnd(uint(value), size) != 0; }

    /// The conjunction over the active lanes of this one's cluster.
    vector<bool, N> subgroupClusteredAnd<int N>(vector<bool, N> value, uint size)
    {
        return subgroupClusteredAnd(vector<uint, N>(value), size) != 0;
    }

    /// The disjunction over all active lanes.
    T subgroupOr<T : __IntegerShape>(T value) { return WaveActiveBitOr(value); }

    /// The disjunction over all active lanes.
    bool subgroupOr(bool value) { return subgroupOr(uint(value)) != 0; }

    /// The disjunction over all active lanes.
    vector<bool, N> subgroupOr<int N>(vector<bool, N> value) { return subgroupOr(vector<uint, N>(value)) != 0; }

    /// The disjunction over the active lanes below this one.
    T subgroupExclusiveOr<T : __IntegerShape>(T value) { return WavePrefixBitOr(value); }

    /// The disjunction over the active lanes below this one.
    bool subgroupExclusiveOr(bool value) { return subgroupExclusiveOr(uint(value)) != 0; }

    /// The disjunction over the active lanes below this one.
    vector<bool, N> subgroupExclusiveOr<int N>(vector<bool, N> value)
    {
        return subgroupExclusiveOr(vector<uint, N>(value)) != 0;
    }

    /// The disjunction over the active lanes up to this one.
    T subgroupInclusiveOr<T : __IntegerShape>(T value) { return WaveMultiPrefixInclusiveBitOr(value, uint4(~0u)); }

    /// The disjunction over the active lanes up to this one.
    bool subgroupInclusiveOr(bool value) { return subgroupInclusiveOr(uint(value)) != 0; }

    /// The disjunction over the active lanes up to this one.
    vector<bool, N> subgroupInclusiveOr<int N>(vector<bool, N> value)
    {
        return subgroupInclusiveOr(vector<uint, N>(value)) != 0;
    }

    /// The disjunction over the active lanes of this one's cluster.
    T subgroupClusteredOr<T : __IntegerShape>(T value, uint size) { return WaveMultiBitOr(value, __clusterOf(size)); }

    /// The disjunction over the active lanes of this one's cluster.
    bool subgroupClusteredOr(bool value, uint size) { return subgroupClusteredOr(uint(value), size) != 0; }

    /// The disjunction over the active lanes of this one's cluster.
    vector<bool, N> subgroupClusteredOr<int N>(vector<bool, N> value, uint size)
    {
        return subgroupClusteredOr(vector<uint, N>(value), size) != 0;
    }

    /// The parity over all active lanes.
    T subgroupXor<T : __IntegerShape>(T value) { return WaveActiveBitXor(value); }

    /// The parity over all active lanes.
    bool subgroupXor(bool value) { return subgroupXor(uint(value)) != 0; }

    /// The parity over all active lanes.
    vector<bool, N> subgroupXor<int N>(vector<bool, N> value) { return subgroupXor(vector<uint, N>(value)) != 0; }

    /// The parity over the active lanes below this one.
    T subgroupExclusiveXor<T : __IntegerShape>(T value) { return WavePrefixBitXor(value); }

    /// The parity over the active lanes below this one.
    bool subgroupExclusiveXor(bool value) { return subgroupExclusiveXor(uint(value)) != 0; }

    /// The parity over the active lanes below this one.
    vector<bool, N> subgroupExclusiveXor<int N>(vector<bool, N> value)
    {
        return subgroupExclusiveXor(vector<uint, N>(value)) != 0;
    }

    /// The parity over the active lanes up to this one.
    T subgroupInclusiveXor<T : __IntegerShape>(T value) { return WaveMultiPrefixInclusiveBitXor(value, uint4(~0u)); }

    /// The parity over the active lanes up to this one.
    bool subgroupInclusiveXor(bool value) { return subgroupInclusiveXor(uint(value)) != 0; }

    /// The parity over the active lanes up to this one.
    vector<bool, N> subgroupInclusiveXor<int N>(vector<bool, N> value)
    {
        return subgroupInclusiveXor(vector<uint, N>(value)) != 0;
    }

    /// The parity over the active lanes of this one's cluster.
    T subgroupClusteredXor<T : __IntegerShape>(T value, uint size) { return WaveMultiBitXor(value, __clusterOf(size)); }

    /// The parity over the active lanes of this one's cluster.
    bool subgroupClusteredXor(bool value, uint size) { return subgroupClusteredXor(uint(value), size) != 0; }

    /// The parity over the active lanes of this one's cluster.
    vector<bool, N> subgroupClusteredXor<int N>(vector<bool, N> value, uint size)
    {
        return subgroupClusteredXor(vector<uint, N>(value), size) != 0;
    }

    /// The lanes whose indices differ from this one only below `size`.
    uint4 __clusterOf(uint size)
    {
        uint first = WaveGetLaneIndex() & ~(size - 1);
        return __maskBelow(first + size) & ~__maskBelow(first);
    }

    /// Waits for the subgroup, and orders its memory accesses.
    void subgroupBarrier() { __waveBarrier(); }

    /// Orders this thread's memory accesses.
    void subgroupMemoryBarrier() { AllMemoryBarrier(); }

    /// Orders this thread's memory accesses.
    void memoryBarrier() { AllMemoryBarrier(); }

    /// Orders this thread's memory accesses.
    void subgroupMemoryBarrierBuffer() { DeviceMemoryBarrier(); }

    /// Orders this thread's memory accesses.
    void memoryBarrierBuffer() { DeviceMemoryBarrier(); }

    /// Orders this thread's memory accesses.
    void subgroupMemoryBarrierImage() { DeviceMemoryBarrier(); }

    /// Orders this thread's memory accesses.
    void memoryBarrierImage() { DeviceMemoryBarrier(); }

    /// Orders this thread's memory accesses.
    void subgroupMemoryBarrierShared() { GroupMemoryBarrier(); }

    /// Orders this thread's memory accesses.
    void memoryBarrierShared() { GroupMemoryBarrier(); }

    /// Orders this thread's memory accesses.
    void groupMemoryBarrier() { AllMemoryBarrier(); }

    /// Orders this thread's memory accesses.
    void memoryBarrierAtomicCounter() { DeviceMemoryBarrier(); }

    /// The same as `WaveRotate`.
    T subgroupRotate<T>(T value, uint delta) { return WaveRotate(value, delta); }

    /// The same as `WaveClusteredRotate`.
    T subgroupClusteredRotate<T>(T value, uint delta, uint clusterSize)
    {
        return WaveClusteredRotate(value, delta, clusterSize);
    }

    /// The same as `WaveMatch`.
    uint4 subgroupPartitionNV<T : __Shape>(T value) { return WaveMatch(value); }

    /// The same as `WaveMultiSum`.
    T subgroupPartitionedAddNV<T : __NumberShape>(T value, uint4 lanes) { return WaveMultiSum(value, lanes); }

    /// The same as `WaveMultiPrefixInclusiveSum`.
    T subgroupPartitionedInclusiveAddNV<T : __NumberShape>(T value, uint4 lanes)
    {
        return WaveMultiPrefixInclusiveSum(value, lanes);
    }

    /// The same as `WaveMultiPrefixExclusiveSum`.
    T subgroupPartitionedExclusiveAddNV<T : __NumberShape>(T value, uint4 lanes)
    {
        return WaveMultiPrefixExclusiveSum(value, lanes);
    }

    /// The same as `WaveMultiProduct`.
    T subgroupPartitionedMulNV<T : __NumberShape>(T value, uint4 lanes) { return WaveMultiProduct(value, lanes); }

    /// The same as `WaveMultiPrefixInclusiveProduct`.
    T subgroupPartitionedInclusiveMulNV<T : __NumberShape>(T value, uint4 lanes)
    {
        return WaveMultiPrefixInclusiveProduct(value, lanes);
    }

    /// The same as `WaveMultiPrefixExclusiveProduct`.
    T subgroupPartitionedExclusiveMulNV<T : __NumberShape>(T value, uint4 lanes)
    {
        return WaveMultiPrefixExclusiveProduct(value, lanes);
    }

    /// The same as `WaveMultiMin`.
    T subgroupPartitionedMinNV<T : __NumberShape>(T value, uint4 lanes) { return WaveMultiMin(value, lanes); }

    /// The same as `WaveMultiPrefixInclusiveMin`.
    T subgroupPartitionedInclusiveMinNV<T : __NumberShape>(T value, uint4 lanes)
    {
        return WaveMultiPrefixInclusiveMin(value, lanes);
    }

    /// The same as `WaveMultiPrefixExclusiveMin`.
    T subgroupPartitionedExclusiveMinNV<T : __NumberShape>(T value, uint4 lanes)
    {
        return WaveMultiPrefixExclusiveMin(value, lanes);
    }

    /// The same as `WaveMultiMax`.
    T subgroupPartitionedMaxNV<T : __NumberShape>(T value, uint4 lanes) { return WaveMultiMax(value, lanes); }

    /// The same as `WaveMultiPrefixInclusiveMax`.
    T subgroupPartitionedInclusiveMaxNV<T : __NumberShape>(T value, uint4 lanes)
    {
        return WaveMultiPrefixInclusiveMax(value, lanes);
    }

    /// The same as `WaveMultiPrefixExclusiveMax`.
    T subgroupPartitionedExclusiveMaxNV<T : __NumberShape>(T value, uint4 lanes)
    {
        return WaveMultiPrefixExclusiveMax(value, lanes);
    }

    /// The same as `WaveMultiBitAnd`.
    T subgroupPartitionedAndNV<T : __IntegerShape>(T value, uint4 lanes) { return WaveMultiBitAnd(value, lanes); }

    /// The same as `WaveMultiPrefixInclusiveBitAnd`.
    T subgroupPartitionedInclusiveAndNV<T : __IntegerShape>(T value, uint4 lanes)
    {
        return WaveMultiPrefixInclusiveBitAnd(value, lanes);
    }

    /// The same as `WaveMultiPrefixExclusiveBitAnd`.
    T subgroupPartitionedExclusiveAndNV<T : __IntegerShape>(T value, uint4 lanes)
    {
        return WaveMultiPrefixExclusiveBitAnd(value, lanes);
    }

    /// The same as `WaveMultiBitOr`.
    T subgroupPartitionedOrNV<T : __IntegerShape>(T value, uint4 lanes) { return WaveMultiBitOr(value, lanes); }

    /// The same as `WaveMultiPrefixInclusiveBitOr`.
    T subgroupPartitionedInclusiveOrNV<T : __IntegerShape>(T value, uint4 lanes)
    {
        return WaveMultiPrefixInclusiveBitOr(value, lanes);
    }

    /// The same as `WaveMultiPrefixExclusiveBitOr`.
    T subgroupPartitionedExclusiveOrNV<T : __IntegerShape>(T value, uint4 lanes)
    {
        return WaveMultiPrefixExclusiveBitOr(value, lanes);
    }

    /// The same as `WaveMultiBitXor`.
    T subgroupPartitionedXorNV<T : __IntegerShape>(T value, uint4 lanes) { return WaveMultiBitXor(value, lanes); }

    /// The same as `WaveMultiPrefixInclusiveBitXor`.
    T subgroupPartitionedInclusiveXorNV<T : __IntegerShape>(T value, uint4 lanes)
    {
        return WaveMultiPrefixInclusiveBitXor(value, lanes);
    }

    /// The same as `WaveMultiPrefixExclusiveBitXor`.
    T subgroupPartitionedExclusiveXorNV<T : __IntegerShape>(T value, uint4 lanes)
    {
        return WaveMultiPrefixExclusiveBitXor(value, lanes);
    }
}
