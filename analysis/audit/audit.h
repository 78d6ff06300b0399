// The rules that can wait until declarations and bodies are checked: most warnings, and what a target cannot do.
#pragma once

#include "analysis/language/capability_set.h"
#include "analysis/sema/program.h"

namespace patois::audit {

/// `flow::checkModule`, and then the rules that hold whatever the target is. The result is not `finish`ed.
Diagnostics checkModule(sema::Program& program, ModuleId module, const std::function<bool()>& cancelled = {});

/// Who will compile the code. patois has more of the library in WGSL than `slangc` has.
enum class Compiler : uint8_t { Any, Patois };

/// What these entry points, and the parameters of the module and its imports, cannot do in that language.
Diagnostics checkForTarget(sema::Program& program, ModuleId module, llvm::ArrayRef<sema::EntryPoint> entries,
                           Language language, Compiler compiler);

} // namespace patois::audit
