#include "server/cli/explain.h"

#include "analysis/catalogue/catalogue.h"
#include "server/cli/commands.h"

#include <llvm/Support/raw_ostream.h>

namespace patois::cli {

int explain(llvm::StringRef code) {
  if (code.empty()) {
    for (const catalogue::Entry& entry : catalogue::entries())
      if (entry.isReported())
        llvm::outs() << entry.code << ": " << entry.title << "\n";
    return Success;
  }

  const catalogue::Entry* entry = catalogue::find(code);
  if (!entry)
    return fail("there is no diagnostic or lint '" + code + "'; 'patois explain' lists them");

  llvm::outs() << catalogue::explain(*entry);
  return Success;
}

} // namespace patois::cli
