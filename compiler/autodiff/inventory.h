// Reads from a plan what it keeps, in the user's terms.
#pragma once

#include "compiler/autodiff/plan.h"

namespace patois::autodiff {

/// Every tape, and what the pullback reads of the real run that arithmetic on the arguments would not give again.
std::vector<StoredItem> listStoredItems(Session& session, const ir::Function& function, const Nest& nest,
                                        const Replay& replay, const Plan& plan);

} // namespace patois::autodiff
