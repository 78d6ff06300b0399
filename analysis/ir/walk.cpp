#include "analysis/ir/walk.h"

namespace patois::ir {

void forEachInst(const Function& function, BlockId block, llvm::function_ref<void(InstId)> visit) {
  for (const InstId id : function.blocks[block].insts) {
    visit(id);
    for (const BlockId nested : function.insts[id].blocks)
      forEachInst(function, nested, visit);
  }
}

void forEachBlock(const Function& function, BlockId block, llvm::function_ref<void(BlockId)> visit) {
  visit(block);
  for (const InstId id : function.blocks[block].insts)
    for (const BlockId nested : function.insts[id].blocks)
      forEachBlock(function, nested, visit);
}

size_t countInsts(const Function& function, BlockId block) {
  size_t count = 0;
  forEachBlock(function, block, [&](BlockId each) { count += function.blocks[each].insts.size(); });
  return count;
}

const Inst* definitionOf(const Function& function, ValueId value) {
  const InstId id = function.values[value].definition;
  return id ? &function.insts[id] : nullptr;
}

const Inst* definedBy(const Function& function, ValueId value, Op op) {
  const Inst* inst = definitionOf(function, value);
  return inst && inst->op == op ? inst : nullptr;
}

const Inst* definedBy(const Function& function, ValueId value, Intrinsic intrinsic) {
  const Inst* inst = definedBy(function, value, Op::Intrinsic);
  return inst && inst->intrinsic == intrinsic ? inst : nullptr;
}

std::optional<int64_t> constantOf(const Function& function, ValueId value) {
  const Inst* inst = definedBy(function, value, Op::Constant);
  if (!inst || inst->immediates.empty() || inst->term)
    return std::nullopt;
  return inst->immediates[0];
}

ValueId rootOf(const Function& function, ValueId pointer) {
  for (;;) {
    const Inst* inst = definitionOf(function, pointer);
    if (!inst || (inst->op != Op::FieldAddress && inst->op != Op::ElementAddress))
      return pointer;
    pointer = inst->operands[0];
  }
}

bool isVariableOrParameter(const Function& function, ValueId value) {
  return !function.values[value].definition || definedBy(function, value, Op::Variable);
}

uint32_t elementCount(const Type& type) {
  return type.kind == TypeKind::Struct ? static_cast<uint32_t>(type.fields.size()) : type.count;
}

TypeId elementType(const Type& type, int64_t index) {
  return type.kind == TypeKind::Struct ? type.fields[index].type : type.element;
}

} // namespace patois::ir
