#include "compiler/autodiff/counting.h"

namespace patois::autodiff {
using namespace ir;

void forEachIndex(Builder& builder, uint32_t count, llvm::function_ref<void(ValueId)> emitBody) {
  const BlockId outer = builder.block;
  const TypeId indexType = builder.types.scalar(Scalar::Int32);
  const InstId loop = builder.control(Op::Loop, {builder.integer(Scalar::Int32, 0)}, 1);
  builder.function.insts[loop].immediates = {count};
  builder.function.insts[loop].flags = TestsLast;
  builder.block = builder.function.insts[loop].blocks[0];
  const ValueId index = builder.addParameter(builder.block, indexType);
  emitBody(index);
  const ValueId next = builder.intrinsic(indexType, Intrinsic::Add, {index, builder.integer(Scalar::Int32, 1)});
  builder.repeatWhile(builder.intrinsic(builder.types.scalar(Scalar::Bool), Intrinsic::Less,
                                        {next, builder.integer(Scalar::Int32, count)}),
                      loop, {next}, {});
  builder.block = outer;
}

} // namespace patois::autodiff
