// An array value that is indexed at run time is copied into a variable once, where it is defined, not at each use.
#include "analysis/ir/builder.h"
#include "analysis/ir/walk.h"
#include "compiler/transforms/function_passes.h"

#include <utility>

namespace patois::transforms {
using namespace ir;

void spillIndexedArrays(const Context& context, Function& function) {
  TypeTable& types = context.module.types;
  const auto indexesArray = [&](const Inst& inst) {
    return inst.op == Op::ExtractAt && types[function.typeOf(inst.operands[0])].kind == TypeKind::Array;
  };
  // By indexed array: the address of its copy, once that is made.
  llvm::DenseMap<ValueId, ValueId> homes;
  forEachInst(function, function.body, [&](InstId id) {
    if (indexesArray(function.insts[id]))
      homes.try_emplace(function.insts[id].operands[0]);
  });
  if (homes.empty())
    return;

  Builder builder(types, function);
  const auto spill = [&](llvm::ArrayRef<ValueId> values) {
    for (const ValueId value : values)
      if (const auto home = homes.find(value); home != homes.end() && !home->second) {
        home->second = builder.variable(function.typeOf(value), function.values[value].name);
        builder.store(home->second, value);
      }
  };
  forEachBlock(function, function.body, [&](BlockId block) {
    const std::vector<InstId> insts = std::exchange(function.blocks[block].insts, {});
    builder.block = block;
    spill(function.blocks[block].parameters);
    for (const InstId id : insts) {
      Inst& inst = function.insts[id];
      builder.place = inst.place;
      if (indexesArray(inst)) {
        const ValueId address = builder.emit(types.pointer(function.typeOf(inst.results[0])), Op::ElementAddress,
                                             {homes[inst.operands[0]], inst.operands[1]});
        inst.op = Op::Load;
        inst.operands = {address};
        // A row of an indexed array is addressed where it lies.
        if (const auto home = homes.find(inst.results[0]); home != homes.end())
          home->second = address;
      }
      function.blocks[block].insts.push_back(id);
      spill(inst.results);
    }
  });
}

} // namespace patois::transforms
