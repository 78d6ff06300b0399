// Loads modules, and keeps them in step with their files.
#pragma once

#include "analysis/sema/context.h"

namespace patois::sema {

UnitId addUnit(Declarations& store, std::shared_ptr<const syntax::Unit> unit, ModuleId module);
llvm::ErrorOr<ModuleId> open(Context& cx, StringRef path);
void loadUnit(Context& cx, UnitId id);
void followLink(Context& cx, NodeId node);
void computeVisibility(Declarations& store);
bool refresh(Declarations& store);

} // namespace patois::sema
