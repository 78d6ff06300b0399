// The values of `--bind`.
#include "runtime/data/input.h"
#include "runtime/data/npy.h"

#include <nlohmann/json.hpp>

namespace patois::data {

namespace {

llvm::Expected<Input> fromJson(const nlohmann::json& value, unsigned depth) {
  constexpr unsigned deepest = 64;
  if (value.is_number_float())
    return Input{.kind = Input::Number, .real = value.get<double>()};
  if (value.is_number() || value.is_boolean())
    return Input{.kind = Input::Number,
                 .integer = value.is_boolean() ? int64_t{value.get<bool>()} : value.get<int64_t>()};
  if (value.is_string())
    return parseBinding("", value.get<std::string>());
  if (value.is_null() || depth > deepest)
    return llvm::createStringError(value.is_null() ? "null is not a value" : "it is nested too deeply");
  Input list{.kind = Input::List};
  for (const auto& item : value.items()) {
    llvm::Expected<Input> input = fromJson(item.value(), depth + 1);
    if (!input)
      return input;
    input->name = value.is_object() ? item.key() : "";
    list.items.push_back(std::move(*input));
  }
  return list;
}

} // namespace

llvm::Expected<Input> parseBinding(llvm::StringRef name, llvm::StringRef value) {
  if (uint64_t count = 0; value.consume_front("zeros:")) {
    if (value.getAsInteger(10, count))
      return llvm::createStringError("'zeros:' needs a count of elements, not '" + value + "'");
    return Input{.kind = Input::Buffer, .name = name.str(), .count = count};
  }
  if (value.ends_with(".npy")) {
    llvm::Expected<Array> array = readNpy(value);
    if (!array)
      return array.takeError();
    Input list{.kind = Input::List, .name = name.str()};
    for (const double number : array->numbers)
      list.items.push_back({.kind = Input::Number, .real = number});
    return list;
  }
  const auto parsed = nlohmann::json::parse(value.begin(), value.end(), nullptr, false);
  if (parsed.is_discarded())
    return llvm::createStringError("'" + value.take_front(40) + "' is not JSON, a .npy file or zeros:COUNT");
  llvm::Expected<Input> input = fromJson(parsed, 0);
  if (input)
    input->name = name.str();
  return input;
}

} // namespace patois::data
