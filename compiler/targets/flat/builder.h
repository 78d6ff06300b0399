// Appends flat instructions, and gives every scalar operation one defined meaning on all targets.
#pragma once

#include "compiler/targets/flat/kernel.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace patois::flat {

class Builder {
public:
  explicit Builder(Function& function) : function(function), block(function.body = function.blocks.add({})) {}

  /// Appends to a function that has its body.
  Builder(Function& function, BlockId block) : function(function), block(block) {}

  Function& function;
  BlockId block;
  /// Given to each instruction.
  Place place;
  transforms::Phase phase = transforms::Phase::Forward;

  Type typeOf(ValueId value) const { return function.values[value].type; }
  std::optional<int64_t> constantOf(ValueId value) const;

  ValueId constant(Type type, int64_t bits);
  ValueId variable(uint64_t bytes);
  ValueId addParameter(BlockId owner, Type type);
  ValueId addResult(InstId inst, Type type);
  InstId append(Inst inst);
  ValueId emit(Type type, Inst inst) { return addResult(append(std::move(inst)), type); }

  /// Exactly that instruction.
  ValueId intrinsic(Type type, ir::Intrinsic which, llvm::ArrayRef<ValueId> operands);
  /// An elementwise intrinsic, with what targets leave undefined or lack spelled out.
  ValueId compute(Type type, ir::Intrinsic which, llvm::ArrayRef<ValueId> operands);
  /// `compute` with a constant of the same type on the right.
  ValueId with(ValueId left, ir::Intrinsic which, int64_t right);
  ValueId convert(Type type, ValueId value);
  ValueId bitCast(Type type, ValueId value);
  ValueId select(ValueId condition, ValueId then, ValueId otherwise);

  ValueId offset(ValueId address, int64_t bytes);
  ValueId offset(ValueId address, ValueId count, int64_t stride);
  ValueId load(Type type, ValueId address, bool isConstant = false, bool isReadOnly = false);
  void store(ValueId address, ValueId value) { append({.op = Op::Store, .operands = {address, value}}); }

  InstId control(Op op, llvm::ArrayRef<ValueId> operands, size_t blockCount);
  void exit(InstId target, llvm::ArrayRef<ValueId> values = {});
  /// Gives the values of `then` where the condition holds, and zeros elsewhere. No condition is one that holds.
  Values when(ValueId condition, llvm::function_ref<Values()> then);
  /// Runs the body for each UInt32 below the count.
  void repeat(uint32_t count, llvm::function_ref<void(ValueId)> body);

private:
  ValueId divide(Type type, ir::Intrinsic which, ValueId left, ValueId right);

  llvm::DenseMap<std::pair<unsigned, int64_t>, ValueId> constants;
};

} // namespace patois::flat
