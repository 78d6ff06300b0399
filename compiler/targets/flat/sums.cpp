#include "compiler/targets/flat/sums.h"

namespace patois::flat {

void appendSum(Builder& out, ValueId address, ValueId term) {
  out.append({.op = Op::Intrinsic, .intrinsic = ir::Intrinsic::AtomicAdd, .operands = {address, term}});
}

bool anyInst(const Kernel& kernel, llvm::function_ref<bool(const Inst&)> test) {
  for (uint32_t i = 0; i < kernel.functions.size(); ++i) {
    const Function& function = kernel.functions[FunctionId(i)];
    for (uint32_t j = 0; j < function.insts.size(); ++j)
      if (test(function.insts[InstId(j)]))
        return true;
  }
  return false;
}

bool hasFewObservers(const Kernel& kernel) {
  constexpr size_t mostObservers = 256;
  size_t count = 0;
  for (uint32_t i = 0; i < kernel.functions.size(); ++i) {
    const Function& function = kernel.functions[FunctionId(i)];
    const PrivateAddresses own(function);
    for (uint32_t j = 0; j < function.insts.size(); ++j)
      count += own.mayObserveSums(function.insts[InstId(j)]) ? 1 : 0;
  }
  return count <= mostObservers;
}

PrivateAddresses::PrivateAddresses(const Function& function) : function(function) {
  // Each instruction was added after those that give its operands.
  for (uint32_t i = 0; i < function.insts.size(); ++i) {
    const Inst& inst = function.insts[InstId(i)];
    if (inst.op == Op::Shared || inst.op == Op::Table || (inst.op == Op::Offset && contains(inst.operands[0])))
      addresses.insert(inst.results[0]);
  }
}

bool PrivateAddresses::isPublic(ValueId address) const {
  // What is cold only records a fault.
  return !function.isCold && function.values[address].type == Type::Address && !contains(address);
}

bool PrivateAddresses::mayObserveSums(const Inst& inst) const {
  const bool readsWritable = inst.op == Op::Load && inst.immediates[0] == 0 && inst.immediates[1] == 0;
  return (readsWritable || inst.op == Op::Store) && isPublic(inst.operands[0]);
}

bool PrivateAddresses::maySynchronize(const Inst& inst) const {
  if (inst.op != Op::Intrinsic || isSum(inst))
    return false;
  return inst.intrinsic == ir::Intrinsic::Fence ||
         (ir::familyOf(inst.intrinsic) == ir::Family::Atomic && isPublic(inst.operands[0]));
}

} // namespace patois::flat
