// A baseline: the diagnostics that a project has accepted for now, so that only new ones fail its checks.
//
// An entry is a file, a code and the text of the line. So it survives moved lines and reworded messages.
#pragma once

#include "server/cli/report.h"

#include <llvm/Support/Error.h>

namespace patois::cli {

llvm::Error writeBaseline(const std::string& path, llvm::ArrayRef<Report> reports);
/// Removes the reports that the baseline holds.
llvm::Error applyBaseline(const std::string& path, std::vector<Report>& reports);

} // namespace patois::cli
