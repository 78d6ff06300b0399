// A struct's layouts as a picture: a row for every 16 bytes, with the fields in colour and the padding hatched.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

namespace patois::views {

/// One self-contained page without scripts, from the result of `patois/layout`. Each field carries its place as
/// `data-file` and `data-line`, and each section its rules as `data-rules`.
std::string layoutPage(const nlohmann::json& report);

} // namespace patois::views
