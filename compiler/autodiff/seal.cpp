#include "compiler/autodiff/seal.h"

#include "analysis/ir/walk.h"
#include "compiler/autodiff/by_value.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace patois::autodiff {
using namespace ir;
namespace {

class Sealer {
public:
  Sealer(Tangents& tangents, Function& function)
      : tangents(tangents), function(function), builder(tangents.types, function) {}

  void run() {
    const auto outputs = outputsOf(tangents.types, function);
    forEachBlock(function, function.body, [&](BlockId block) {
      const std::vector<InstId> insts = std::exchange(function.blocks[block].insts, {});
      builder.block = block;
      builder.place = function.place;
      if (block == function.body)
        for (auto [value, parameter] : llvm::zip(function.blocks[block].parameters, function.parameters))
          if (!parameter.differentiable)
            detachAfter(value);
      for (const InstId id : insts) {
        Inst& inst = function.insts[id];
        builder.place = inst.place;
        if (inst.op == Op::Return)
          for (auto [value, output] : llvm::zip(inst.operands, outputs))
            if (!(output < 0 ? function.resultDifferentiable : function.parameters[output].differentiable))
              value = builder.intrinsic(function.typeOf(value), Intrinsic::Detach, {value});
        function.blocks[block].insts.push_back(id);
        if (readsExcludedPart(inst))
          detachAfter(inst.results[0]);
      }
    });
  }

private:
  bool readsExcludedPart(const Inst& inst) {
    if (inst.op == Op::Load)
      return isVariableOrParameter(function, rootOf(function, inst.operands[0])) &&
             !tangents.reaches(function, inst.operands[0]);
    return (inst.op == Op::Extract || inst.op == Op::Unwrap) &&
           tangents.partOf(function.typeOf(inst.operands[0]), inst.immediates[0]) < 0;
  }

  /// The value's uses see it detached; `defined` gets a new id.
  void detachAfter(ValueId& defined) {
    if (!tangents.typeOf(function.typeOf(defined)))
      return;
    const ValueId used = std::exchange(defined, function.values.add(function.values[defined]));
    function.values[used].definition =
        builder.append({.op = Op::Intrinsic, .intrinsic = Intrinsic::Detach, .operands = {defined}, .results = {used}});
  }

  Tangents& tangents;
  Function& function;
  Builder builder;
};

} // namespace

void seal(Tangents& tangents, Function& function) { Sealer(tangents, function).run(); }

} // namespace patois::autodiff
