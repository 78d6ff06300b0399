#include "compiler/targets/flat/counters.h"

#include "compiler/targets/flat/sums.h"
#include "compiler/transforms/work.h"

#include <llvm/ADT/STLExtras.h>

#include <cstddef>
#include <utility>

namespace patois::flat {

using ir::Intrinsic;

namespace {

uint64_t workOf(const Inst& inst) {
  switch (inst.op) {
  case Op::Intrinsic: return inst.intrinsic == Intrinsic::Watch ? 0 : transforms::workOfScalar(inst.intrinsic);
  case Op::Load: return inst.immediates[0] != 0 ? 0 : 1;
  case Op::Store:
  case Op::Assembly: return 1;
  case Op::Copy: return 2 * inst.immediates[0] / inst.immediates[1];
  case Op::Clear: return inst.immediates[0] / inst.immediates[1];
  default: return 0;
  }
}

Site counterFor(const Function& function, llvm::ArrayRef<InstId> run) {
  Site site{.kind = Site::Counter};
  for (const InstId id : run) {
    const Inst& inst = function.insts[id];
    const uint64_t amount = workOf(inst);
    if (amount == 0)
      continue;
    if (site.work.empty() || site.work.back().place != inst.place || site.work.back().phase != inst.phase)
      site.work.push_back({inst.place, inst.phase});
    site.work.back().amount += amount;
  }
  return site;
}

void count(Builder& out, size_t site, bool asSum) {
  const ValueId launch = out.emit(Type::Address, {.op = Op::Launch});
  const ValueId faults = out.load(Type::Address, out.offset(launch, offsetof(LaunchHeader, faults)), true);
  const ValueId counter = out.offset(faults, static_cast<int64_t>(site * sizeof(Fault) + offsetof(Fault, count)));
  const ValueId one = out.constant(Type::UInt64, 1);
  if (asSum)
    appendSum(out, counter, one);
  else
    out.intrinsic(Type::UInt64, Intrinsic::AtomicAdd, {counter, one});
}

void addCountersTo(Builder& out, std::vector<Site>& sites, bool asSums) {
  Function& function = out.function;
  const std::vector<InstId> all = std::exchange(function.blocks[out.block].insts, {});
  for (llvm::ArrayRef<InstId> rest = all; !rest.empty();) {
    const size_t straight = rest.take_while([&](InstId id) { return function.insts[id].blocks.empty(); }).size();
    const llvm::ArrayRef<InstId> run = rest.take_front(straight + 1);
    rest = rest.drop_front(run.size());

    if (Site site = counterFor(function, run); !site.work.empty()) {
      count(out, sites.size(), asSums);
      sites.push_back(std::move(site));
    }
    llvm::append_range(function.blocks[out.block].insts, run);
  }
}

} // namespace

void addCounters(Kernel& kernel, bool asSums) {
  for (uint32_t i = 0; i < kernel.functions.size(); ++i) {
    Function& function = kernel.functions[FunctionId(i)];
    Builder out(function, function.body);
    for (uint32_t block = 0; block < function.blocks.size() && !function.isCold; ++block) {
      out.block = BlockId(block);
      addCountersTo(out, kernel.sites, asSums);
    }
  }
}

} // namespace patois::flat
