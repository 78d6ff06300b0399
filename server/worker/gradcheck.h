// The report of `patois gradcheck`.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

namespace patois::worker {

/// For a terminal, from what `--format json` prints.
std::string gradcheckText(const nlohmann::ordered_json& report);

} // namespace patois::worker
