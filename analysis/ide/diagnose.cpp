#include "analysis/ide/diagnose.h"

#include "analysis/flow/flow.h"

namespace patois::ide {

Diagnostics diagnose(sema::Program& program, ModuleId module, const std::function<bool()>& cancelled) {
  return program.finish(flow::checkModule(program, module, cancelled));
}

} // namespace patois::ide
