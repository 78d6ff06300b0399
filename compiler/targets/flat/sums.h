// A *sum* is an atomic addition whose result is unused. Nothing can tell when it reaches memory, except an access to
// the same place, or a thread that synchronises with another group. So a target may add up the terms of many threads,
// and touch memory once.
#pragma once

#include "compiler/targets/flat/builder.h"

#include <llvm/ADT/DenseSet.h>

namespace patois::flat {

/// An `AtomicAdd` without a result. Its term may be a `Half`, or zero.
inline bool isSum(const Inst& inst) {
  return inst.op == Op::Intrinsic && inst.intrinsic == ir::Intrinsic::AtomicAdd && inst.results.empty();
}
void appendSum(Builder& out, ValueId address, ValueId term);

bool anyInst(const Kernel& kernel, llvm::function_ref<bool(const Inst&)> test);

/// Each access that may observe a waiting sum needs a test. With too many of them, no sum should wait.
bool hasFewObservers(const Kernel& kernel);

/// The addresses in one function that lead into the group's memory or into constants, where no sum may be kept waiting.
class PrivateAddresses {
public:
  explicit PrivateAddresses(const Function& function);

  bool contains(ValueId address) const { return addresses.contains(address); }
  /// It loads or stores where a sum may be waiting.
  bool mayObserveSums(const Inst& inst) const;
  /// It is a fence, or an atomic operation that other groups can see and that is no sum.
  bool maySynchronize(const Inst& inst) const;

private:
  bool isPublic(ValueId address) const;
  const Function& function;
  llvm::DenseSet<ValueId> addresses;
};

} // namespace patois::flat
