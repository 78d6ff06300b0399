// The values of `--bind`.
#include "runtime/data/arrays.h"
#include "runtime/data/json_numbers.h"
#include "runtime/data/texture.h"

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace patois::data {

namespace {

llvm::Expected<Input> fromJson(const nlohmann::json& value, unsigned depth) {
  constexpr unsigned deepest = 64;
  if (value.is_number_float())
    return Input{.kind = Input::Number, .real = value.get<double>()};
  if (value.is_number_unsigned() && value.get<uint64_t>() > INT64_MAX)
    return Input{.kind = Input::Number, .real = value.get<double>(), .integer = value.get<int64_t>()};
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

/// Each word is the value of one option, as a `//TEST_INPUT` line names it.
llvm::Expected<Input> withSettings(Input input, llvm::StringRef settings) {
  const bool isTexture = input.kind != Input::Sampler;
  for (const llvm::StringRef word : llvm::split(settings, ',')) {
    if (word == "point" || word == "linear")
      input.options["filteringMode"] = word;
    else if (llvm::is_contained(addressingNames, word))
      input.options["addressMode"] = word;
    else if (llvm::is_contained(comparisonNames, word))
      input.options["depthCompare"] = word;
    else if (isTexture && word == "mips")
      input.options["mipMaps"] = "0";
    else if (isTexture && word == "srgb")
      input.options["srgb"] = "";
    else if (isTexture && llvm::expectedToOptional(texelFormatNamed(word)))
      input.options["format"] = word;
    else
      return llvm::createStringError("'" + word + "' is not " +
                                     (isTexture ? "mips, srgb, a format such as rgba8, " : "") +
                                     "a filter (point or linear), an edge (" + llvm::join(addressingNames, ", ") +
                                     ") or a comparison (" + llvm::join(comparisonNames, ", ") + ")");
  }
  return input;
}

} // namespace

llvm::Expected<Input> parseBinding(llvm::StringRef name, llvm::StringRef value) {
  if (llvm::StringRef sizes = value; sizes.consume_front("zeros:")) {
    std::vector<uint64_t> shape;
    for (const llvm::StringRef size : llvm::split(sizes, 'x'))
      if (size.getAsInteger(10, shape.emplace_back()))
        return llvm::createStringError("'zeros:' needs a count of elements, or HEIGHTxWIDTH, not '" + sizes + "'");
    if (shape.size() == 1)
      return Input{.kind = Input::Buffer, .name = name.str(), .count = shape[0]};
    return Input{.kind = Input::Numbers,
                 .name = name.str(),
                 .type = Input::zeros,
                 .array = std::make_shared<Array>(Array{shape})};
  }
  if (llvm::StringRef settings = value; settings.consume_front("sampler:"))
    return withSettings({.kind = Input::Sampler, .name = name.str(), .type = "sampler"}, settings);
  if (llvm::StringRef rest = value; rest.consume_front("texture:")) {
    const auto [settings, texels] = rest.split(':');
    if (texels.empty() || texels.starts_with("texture:") || texels.starts_with("sampler:"))
      return llvm::createStringError("a texture is given as texture:SETTINGS:TEXELS, such as texture:mips:photo.png");
    llvm::Expected<Input> input = parseBinding(name, texels);
    return input ? withSettings(std::move(*input), settings) : input.takeError();
  }
  if (const std::optional<double> number = numberNamed(value))
    return Input{.kind = Input::Number, .name = name.str(), .real = number};
  if (isArrayFile(value)) {
    llvm::Expected<Input> input = readArrayFile(value);
    if (input)
      input->name = name.str();
    return input;
  }
  const auto parsed = nlohmann::json::parse(value.begin(), value.end(), nullptr, false);
  if (parsed.is_discarded())
    return llvm::createStringError("'" + value.take_front(40) +
                                   "' is not JSON, a .npy, .png, .hdr or .obj file, or zeros:COUNT");
  llvm::Expected<Input> input = fromJson(parsed, 0);
  if (input)
    input->name = name.str();
  return input;
}

} // namespace patois::data
