// Small questions about a function's instructions, and ways to visit them.
#pragma once

#include "analysis/ir/ir.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <optional>

namespace patois::ir {

/// In program order, a control instruction before its blocks. `visit` must not change the list that holds its argument.
void forEachInst(const Function& function, BlockId block, llvm::function_ref<void(InstId)> visit);
/// A block before those nested in it. `visit` may change the block's list.
void forEachBlock(const Function& function, BlockId block, llvm::function_ref<void(BlockId)> visit);
size_t countInsts(const Function& function, BlockId block);

inline InstId terminatorOf(const Function& function, BlockId block) { return function.blocks[block].insts.back(); }
/// Null for a parameter.
const Inst* definitionOf(const Function& function, ValueId value);
/// Null unless the value comes from that operation.
const Inst* definedBy(const Function& function, ValueId value, Op op);
const Inst* definedBy(const Function& function, ValueId value, Intrinsic intrinsic);
/// The immediate of a scalar constant.
std::optional<int64_t> constantOf(const Function& function, ValueId value);
/// The pointer that a chain of field and element addresses starts from.
ValueId rootOf(const Function& function, ValueId pointer);
bool isVariableOrParameter(const Function& function, ValueId value);

/// Of a struct, array, vector or matrix.
uint32_t elementCount(const Type& type);
TypeId elementType(const Type& type, int64_t index);

} // namespace patois::ir
