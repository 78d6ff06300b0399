// JSON with comments whose objects know where they are, read in time that is linear in its length.
#pragma once

#include "analysis/base/source.h"

#include <nlohmann/json.hpp>

namespace patois::tasks {

using Json = nlohmann::ordered_json;

/// The first member of each object: its start and end in the file.
constexpr const char* placeKey = "\n";

/// Throws `std::runtime_error`, after setting `fault` to where reading stopped.
Json parsePlaced(const SourceFile& file, uint32_t& fault);
Json withoutPlaces(Json value);

} // namespace patois::tasks
