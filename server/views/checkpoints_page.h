// The checkpoint report as a picture, for `checkpoints --format html` and for an editor's view.
#pragma once

#include "analysis/base/source.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <nlohmann/json_fwd.hpp>

#include <memory>

namespace patois::views {

/// Null for a file that cannot be read.
using SourceReader = llvm::function_ref<std::shared_ptr<const SourceFile>(const std::string& path)>;

/// One self-contained page without scripts, from the JSON of `file`'s report. What differs from `earlier`, another such
/// report or null, is marked. `beside` is the other compiler's report, or null. Whatever has a place carries it as
/// `data-file` and `data-line`.
std::string checkpointsPage(llvm::StringRef file, const nlohmann::json& report, const nlohmann::json& earlier,
                            const nlohmann::json& beside, SourceReader read);

} // namespace patois::views
