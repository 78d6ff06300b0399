// JSON has no infinities and no NaN, so they are the strings that Python's `float` and JavaScript's `Number` read.
#pragma once

#include <nlohmann/json.hpp>

#include <cmath>
#include <optional>

namespace patois::data {

inline nlohmann::ordered_json jsonOf(double number) {
  if (std::isfinite(number))
    return number;
  return std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
}

/// None for any other text.
inline std::optional<double> numberNamed(std::string_view text) {
  if (text == "Infinity" || text == "-Infinity")
    return text == "Infinity" ? HUGE_VAL : -HUGE_VAL;
  return text == "NaN" ? std::optional(std::nan("")) : std::nullopt;
}

/// None for what is no number. A `bool` is 0 or 1.
template <typename Json>
std::optional<double> numberIn(const Json& value) {
  if (value.is_string())
    return numberNamed(value.template get_ref<const std::string&>());
  if (value.is_boolean())
    return value.template get<bool>() ? 1 : 0;
  return value.is_number() ? std::optional(value.template get<double>()) : std::nullopt;
}

} // namespace patois::data
