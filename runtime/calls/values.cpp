#include "runtime/calls/values.h"

#include "runtime/data/arrays.h"
#include "runtime/data/json_numbers.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <nlohmann/json.hpp>

namespace patois::calls {

using llvm::createStringError;
using nlohmann::json;

namespace {

constexpr size_t deepest = 32;

bool appendNumbers(const json& value, Numbers& numbers, size_t depth) {
  if (value.is_array())
    return depth < deepest &&
           llvm::all_of(value, [&](const json& item) { return appendNumbers(item, numbers, depth + 1); });
  const std::optional<double> number = data::numberIn(value);
  if (number)
    numbers.push_back(*number);
  return number.has_value();
}

llvm::Expected<Values> generated(llvm::StringRef text) {
  const auto refuse = [&] {
    return createStringError("'" + text + "' is not like zeros:4x3, random:4x3 or random:4x3:-1:1");
  };
  llvm::SmallVector<llvm::StringRef> parts;
  text.split(parts, ':');
  Values values{.kind = parts[0] == "random" ? Values::Random : Values::Given};
  for (const llvm::StringRef extent : llvm::split(parts[1], 'x'))
    if (!llvm::to_integer(extent, values.shape.emplace_back(), 10))
      return refuse();
  if (values.count() > mostNumbers)
    return createStringError(llvm::formatv("'{0}' has more than {1} numbers", text, mostNumbers));
  if (values.kind == Values::Given)
    values.numbers.resize(values.count());
  if (parts.size() == 2)
    return values;
  auto& [low, high] = values.range.emplace();
  if (parts.size() != 4 || values.kind != Values::Random || parts[2].getAsDouble(low) || parts[3].getAsDouble(high))
    return refuse();
  return values;
}

void expand(const std::string& name, const json& value, size_t depth, Bindings& into) {
  if (!value.is_object() || depth == deepest)
    into.emplace_back(name, value.is_string() ? value.get<std::string>() : value.is_object() ? "{" : value.dump());
  else
    for (const auto& field : value.items())
      expand(name + "." + field.key(), field.value(), depth + 1, into);
}

} // namespace

uint64_t Values::count() const { return data::productOf(shape); }

llvm::Expected<Values> parseValues(llvm::StringRef text) {
  constexpr std::pair<llvm::StringRef, Values::Kind> semantics[] = {{"SV_DispatchThreadID", Values::DispatchThreadId},
                                                                    {"SV_GroupThreadID", Values::GroupThreadId},
                                                                    {"SV_GroupID", Values::GroupId},
                                                                    {"SV_GroupIndex", Values::GroupIndex}};
  for (const auto& [name, kind] : semantics)
    if (text.equals_insensitive(name))
      return Values{.kind = kind};
  if (text.starts_with("zeros:") || text.starts_with("random:"))
    return generated(text);
  if (text.ends_with(".npy")) {
    llvm::Expected<data::Array> array = data::readNpy(text);
    if (!array)
      return array.takeError();
    return Values{Values::Given, std::move(array->shape), std::move(array->numbers), isReal(array->scalar),
                  array->scalar == Scalar::Half};
  }
  const json parsed = data::numberNamed(text) ? json(text) : json::parse(text.begin(), text.end(), nullptr, false);
  Values values;
  if (!appendNumbers(parsed, values.numbers, 0))
    return createStringError("'" + text.take_front(40) +
                             "' is not a number, a list such as [1, 2.5], a .npy file, zeros:SHAPE or random:SHAPE");
  for (const json* list = &parsed; list && list->is_array(); list = list->empty() ? nullptr : &list->front())
    values.shape.push_back(list->size());
  if (values.count() != values.numbers.size())
    values.shape = {values.numbers.size()};
  return values;
}

Bindings withoutObjects(const Bindings& bindings) {
  Bindings result;
  for (const auto& [name, text] : bindings)
    if (const json parsed = text.starts_with('{') ? json::parse(text, nullptr, false) : json(); parsed.is_object())
      expand(name, parsed, 0, result);
    else
      result.emplace_back(name, text);
  return result;
}

} // namespace patois::calls
