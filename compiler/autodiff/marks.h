// What differentiation makes of the marks of `analysis/ir/marks.h`. They are no effect here, so they change neither
// which code is differentiated nor a derivative.
#pragma once

#include "compiler/autodiff/activity.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace patois::autodiff {

/// In a body that passes everything by value: makes marks take values in place of addresses. Where a mark will show a
/// variable's derivative, the variable goes on with a copy of its value, so that all later uses, and no others, count.
void markValues(Tangents& tangents, ir::Function& function, Mode mode);

void removeMarks(ir::Function& function);

/// Gives none for a value whose derivative is not known.
using ValueMap = llvm::function_ref<ir::ValueId(ir::ValueId)>;

/// The mark as it stands in a forward derivative, and in the two halves of a backward one.
ir::Inst tangentMark(const ir::Inst& mark, ValueMap primal, ValueMap tangent);
ir::Inst forwardMark(const ir::Inst& mark, ValueMap primal);
ir::Inst reverseMark(const ir::Inst& mark, ValueMap primal, ValueMap adjoint);

/// Whether the reverse sweep has a counterpart of the instruction, if it comes to its block.
bool isReversedMark(const ir::Inst& inst);
/// Whether it is a mark that only tells where the thread is, and that must therefore run once.
bool isPlaceMark(const ir::Inst& inst);

} // namespace patois::autodiff
