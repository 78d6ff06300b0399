#include "analysis/ide/diagnose.h"

#include "analysis/audit/audit.h"
#include "analysis/lint/lint.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::ide {

Diagnostics diagnose(sema::Program& program, ModuleId module, const std::function<bool()>& cancelled,
                     std::optional<Language> target) {
  Diagnostics found = audit::checkModule(program, module, cancelled);
  if (target && !(cancelled && cancelled()))
    llvm::append_range(
        found, audit::checkForTarget(program, module, program.entryPointsOf(module), *target, audit::Compiler::Any));

  llvm::append_range(found, lint::lintModule(program, module, cancelled));
  found = program.finish(std::move(found));
  lint::dropIgnored(found);
  return found;
}

} // namespace patois::ide
