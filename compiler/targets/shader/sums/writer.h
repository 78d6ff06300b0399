// Structured code for the sums' pass, without results: values that leave a branch go through variables.
#pragma once

#include "compiler/targets/shader/emitter.h"

#include <llvm/Support/SaveAndRestore.h>

namespace patois::shader::sums {

class Writer : public Emitter {
public:
  using Body = llvm::function_ref<void()>;

  using Emitter::Emitter;

  void choose(ValueId condition, Body then, Body otherwise) {
    const ir::InstId choice = out.control(ir::Op::If, {condition}, 2);
    for (const auto [side, body] : llvm::zip(out.function.insts[choice].blocks, std::array{then, otherwise})) {
      const llvm::SaveAndRestore inside(out.block, side);
      body();
      out.exit(choice);
    }
  }
  void when(ValueId condition, Body then) {
    choose(condition, then, [] {});
  }

  /// The body gives the value for its next run, and whether there is one.
  void repeat(ValueId first, llvm::function_ref<std::pair<ValueId, ValueId>(ValueId)> body) {
    const ir::InstId loop = out.control(ir::Op::Loop, {first}, 1);
    out.function.insts[loop].immediates = {0};
    out.function.insts[loop].flags = ir::TestsLast;
    const llvm::SaveAndRestore inside(out.block, out.function.insts[loop].blocks[0]);
    const auto [next, again] = body(out.addParameter(out.block, typeOf(first)));
    out.repeatWhile(again, loop, {next}, {});
  }

  /// Over the active lanes, or over those below this one.
  ValueId waveSum(ValueId term, bool isPrefix = false) {
    const ValueId fold = word(static_cast<int64_t>(ir::Fold::Sum));
    return out.intrinsic(typeOf(term), ir::Intrinsic::WaveFold,
                         {fold, out.integer(Scalar::Bool, isPrefix ? 1 : 0), term});
  }
  ValueId test(ir::Intrinsic which, llvm::ArrayRef<ValueId> operands = {}) {
    return out.intrinsic(types.scalar(Scalar::Bool), which, operands);
  }
  void addAtomically(ValueId pointer, ValueId term) {
    when(with(term, ir::Intrinsic::NotEqual, 0),
         [&] { out.intrinsic(typeOf(term), ir::Intrinsic::AtomicAdd, {pointer, term}); });
  }
};

} // namespace patois::shader::sums
