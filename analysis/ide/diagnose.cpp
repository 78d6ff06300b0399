#include "analysis/ide/diagnose.h"

#include "analysis/flow/flow.h"
#include "analysis/lint/lint.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::ide {

Diagnostics diagnose(sema::Program& program, ModuleId module, const std::function<bool()>& cancelled) {
  Diagnostics found = flow::checkModule(program, module, cancelled);
  llvm::append_range(found, lint::lintModule(program, module, cancelled));
  found = program.finish(std::move(found));
  lint::dropIgnored(found);
  return found;
}

} // namespace patois::ide
