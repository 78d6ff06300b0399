#include "compiler/targets/cuda/sums.h"

#include "compiler/targets/cuda/print.h"
#include "compiler/targets/flat/sums.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/bit.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois::cuda {

using namespace flat;

namespace {

constexpr uint64_t slotBytes = 12;
constexpr uint64_t leastSlots = 32;
constexpr uint64_t mostSlots = 2048;
constexpr uint64_t unknownIterations = 64;
/// A group whose waves make fewer additions than this in all would spend more on a table than it saves.
constexpr uint64_t leastAdditions = 8;
constexpr size_t mostInlinedSites = 32;

// A slot keeps its address until the group ends, so only its sum needs atomic operations. The lock makes a thread that
// settles a slot wait for another that has taken the sum, and has yet to add it.
constexpr llvm::StringLiteral table = R"(static __shared__ u64 sumAddresses[SUM_SLOTS];
static __shared__ Waiting waitingSums[SUM_SLOTS];
static __shared__ u32 sumsLock, threadsEnded;
INLINE u32 slotOf(u64 address, u32 way) { return ((u32)address / 4 + way * (SUM_SLOTS / 2)) % SUM_SLOTS; }
INLINE void beginSums() {
  for (u32 i = threadIdx.x; i < SUM_SLOTS; i += GROUP_THREADS) { sumAddresses[i] = 0; waitingSums[i] = 0; }
  if (threadIdx.x == 0) sumsLock = threadsEnded = 0;
  __syncthreads();
}
static __device__ __noinline__ void settleSlot(u32 slot) {
  while (atomicCAS(&sumsLock, 0u, 1u) != 0) {}
  const Waiting sum = atomicExch(&waitingSums[slot], (Waiting)0);
  if (sum != 0) atomicAdd((Waiting*)((volatile u64*)sumAddresses)[slot], sum);
  __threadfence();
  atomicExch(&sumsLock, 0u);
}
INLINE void settle(char* at, u32 bytes) {
  for (u32 i = 0; i < bytes; i += 4)
    for (u32 way = 0; way < 2; ++way) {
      const u64 word = ((u64)at + i) & ~3ULL;
      if (((volatile u64*)sumAddresses)[slotOf(word, way)] == word) settleSlot(slotOf(word, way));
    }
}
INLINE void endSums() {
  __threadfence_block();
  const u32 active = __activemask(), count = __popc(active), rank = __popc(active & ((1u << threadIdx.x % 32) - 1));
  __syncwarp(active);
  const u32 earlier = __shfl_sync(active, rank == 0 ? atomicAdd(&threadsEnded, count) : 0, __ffs(active) - 1);
  if (earlier + count != GROUP_THREADS) return;
  __syncwarp(active);
  __threadfence_block();
  for (u32 i = rank; i < SUM_SLOTS; i += count)
    if (const Waiting sum = ((volatile Waiting*)waitingSums)[i]) atomicAdd((Waiting*)((volatile u64*)sumAddresses)[i], sum);
}
template <class T> INLINE bool keep(T* at, T) { settle((char*)at, sizeof(T)); return false; }
INLINE bool keep(Waiting* at, Waiting sum) {
  for (u32 way = 0; way < 2 && __isGlobal(at); ++way) {
    const u32 slot = slotOf((u64)at, way);
    u64 owner = ((volatile u64*)sumAddresses)[slot];
    if (owner == 0) owner = atomicCAS(&sumAddresses[slot], 0ULL, (u64)at);
    if (owner == 0 || owner == (u64)at) { atomicAdd(&waitingSums[slot], sum); return true; }
  }
  return false;
}
)";

constexpr llvm::StringLiteral noTable = "template <class T> INLINE bool keep(T*, T) { return false; }\n";

// In `sumOver`, the peers of each block of lanes all hold that block's sum, so any of them can be asked for it.
constexpr llvm::StringLiteral waves = R"(template <class T> INLINE void touch(T* at, T sum) { atomicAdd(at, sum); }
INLINE void touch(f16* at, float sum) { asm volatile("red.add.noftz.f16 [%0], %1;" :: "l"(at), "h"(toHalf(sum).bits) : "memory"); }
template <class T> INLINE void commit(T* at, T sum) { if (sum != 0 && !keep(at, sum)) touch(at, sum); }
INLINE void commit(f16* at, float sum) { if (sum != 0 && !keep(at, f16())) touch(at, sum); }
template <class T> INLINE T sumOver(u32 active, u32 peers, T term) {
#pragma unroll
  for (u32 size = 1; size < 32; size *= 2) {
    const u32 beside = peers & ((1u << size) - 1) << ((threadIdx.x % 32 ^ size) & -size);
    const T other = __shfl_sync(active, term, 31 - __clz(beside));
    if (beside != 0) term += other;
  }
  return term;
}
template <class P, class T> static __device__ __noinline__ void addApart(u32 active, P* at, T term) {
  u32 left = active;
  while (left != 0) {
    const u32 first = __ffs(left) - 1;
    const u32 peers = __ballot_sync(active, __shfl_sync(active, (u64)at, first) == (u64)at);
    if (peers != left && __popc(peers) < 4) break;
    const T sum = (peers & (peers - 1)) == 0 ? term : sumOver(active, peers, term);
    if (threadIdx.x % 32 == first) commit(at, sum);
    left &= ~peers;
  }
  if ((left >> threadIdx.x % 32 & 1) != 0 && term != 0) touch(at, term);
}
template <class P, class T> SUM_INLINING void addTo(u32 active, P* at, T term) {
  const u32 first = __ffs(active) - 1;
  if (__all_sync(active, __shfl_sync(active, (u64)at, first) == (u64)at)) {
    if (active == ~0u) {
#pragma unroll
      for (u32 size = 1; size < 32; size *= 2) term += __shfl_xor_sync(~0u, term, size);
    } else {
      term = sumOver(active, active, term);
    }
    if (threadIdx.x % 32 == first) commit(at, term);
  } else {
    addApart(active, at, term);
  }
  __syncwarp(active);
}
)";

/// Estimates how many sums of one type a thread makes.
class Additions {
public:
  Additions(const Kernel& kernel, Type type) : kernel(kernel), type(type) {}

  uint64_t of(FunctionId id) {
    if (const auto [entry, isNew] = known.try_emplace(id, 0); !isNew)
      return entry->second;
    const Function& function = kernel.functions[id];
    const uint64_t count = in(function, PrivateAddresses(function), function.body);
    return known[id] = count;
  }

private:
  uint64_t in(const Function& function, const PrivateAddresses& own, BlockId block) {
    uint64_t count = 0;
    for (const InstId id : function.blocks[block].insts) {
      const Inst& inst = function.insts[id];
      if (isSum(inst) && !own.contains(inst.operands[0]) && matches(function.values[inst.operands[1]].type))
        ++count;
      if (inst.op == Op::Call)
        count += of(inst.callee);
      const uint64_t bound = inst.op == Op::Loop ? inst.immediates[1] : 1;
      for (const BlockId inner : inst.blocks)
        count += in(function, own, inner) * (bound == 0 ? unknownIterations : std::min(bound, mostSlots));
    }
    return std::min(count, mostSlots);
  }

  bool matches(Type term) const { return term == type || (term == Type::Int32 && type == Type::UInt32); }

  const Kernel& kernel;
  Type type;
  llvm::DenseMap<FunctionId, uint64_t> known;
};

/// Other groups may wait for its sums, or code that we cannot read may look at them.
bool mayPublish(const Function& function) {
  const PrivateAddresses own(function);
  for (uint32_t i = 0; i < function.insts.size(); ++i)
    if (const Inst& inst = function.insts[InstId(i)]; inst.op == Op::Assembly || own.maySynchronize(inst))
      return true;
  return false;
}

} // namespace

SumPlan planSums(const Kernel& kernel) {
  SumPlan plan;
  bool publishes = false;
  for (uint32_t i = 0; i < kernel.functions.size(); ++i) {
    const Function& function = kernel.functions[FunctionId(i)];
    publishes |= mayPublish(function);
    for (uint32_t j = 0; j < function.insts.size(); ++j)
      plan.sites += isSum(function.insts[InstId(j)]) ? 1 : 0;
  }

  if (publishes || kernel.threadsInGroup() <= 32 || !hasFewObservers(kernel))
    return plan;

  uint64_t additions = Additions(kernel, plan.type).of(kernel.entry);
  if (additions == 0)
    additions = Additions(kernel, plan.type = Type::UInt32).of(kernel.entry);
  const uint64_t spareBytes = flatOptions.mostSharedBytes - std::min(kernel.sharedBytes, flatOptions.mostSharedBytes);
  // Half of what is spare, so that the table does not keep other groups off the multiprocessor.
  const uint64_t room = llvm::bit_floor(spareBytes / 2 / slotBytes);
  if (additions * (kernel.threadsInGroup() / 32) >= leastAdditions && room >= leastSlots)
    plan.slots = std::clamp(llvm::bit_ceil(additions), leastSlots, std::min(room, mostSlots));
  return plan;
}

std::string sumsPrelude(const Kernel& kernel, const SumPlan& plan) {
  if (plan.sites == 0)
    return "";
  std::string text = llvm::formatv("#define SUM_INLINING {0}\n",
                                   plan.sites > mostInlinedSites ? "static __device__ __noinline__" : "INLINE");
  if (plan.slots != 0)
    text += llvm::formatv("#define SUM_SLOTS {0}\n#define GROUP_THREADS {1}\ntypedef {2} Waiting;\n", plan.slots,
                          kernel.threadsInGroup(), plan.type == Type::Float ? "float" : "u32");
  return text + (plan.slots != 0 ? table : noTable).str() + waves.str();
}

} // namespace patois::cuda
