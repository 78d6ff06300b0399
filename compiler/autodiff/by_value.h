// Inside autodiff, `out` and `inout` are values: see `ir::ByValue`. Every parameter keeps its position, an `out` one
// as a value that means nothing. The outputs are the result, if any, then each `out` and `inout` parameter.
#pragma once

#include "analysis/ir/builder.h"

namespace patois::autodiff {

constexpr bool isOutput(ir::Passing passing) { return passing == ir::Passing::Out || passing == ir::Passing::InOut; }

/// For each output: its parameter, or -1 for the result.
llvm::SmallVector<int> outputsOf(const ir::TypeTable& types, const ir::Function& function);

/// Appends a call in this form, and gives its outputs.
llvm::SmallVector<ir::ValueId> callByValue(ir::Builder& builder, const ir::Module& module, ir::FunctionId callee,
                                           llvm::ArrayRef<ir::ValueId> arguments);

/// Both rewrite the function's own parameters and returns, and its calls.
void passByValue(ir::Module& module, ir::Function& function);
void passByPointer(ir::Module& module, ir::Function& function);

} // namespace patois::autodiff
