// Goes on after a crash in one piece of work.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace patois {

/// False if the work crashed on this thread. No destructor of its own has run then.
bool runsWithoutCrash(llvm::function_ref<void()> work);

} // namespace patois
