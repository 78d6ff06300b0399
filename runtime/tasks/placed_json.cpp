#include "runtime/tasks/placed_json.h"

#include "analysis/base/trailing_commas.h"

#include <llvm/ADT/StringSet.h>

#include <sstream>

namespace patois::tasks {
namespace {

constexpr size_t deepest = 64;

/// The library's own builders search an object for each key, and with a callback its parent for each object.
class Builder final : public nlohmann::json_sax<Json> {
public:
  explicit Builder(const SourceFile& file) : in(withoutTrailingCommas(file.text())) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(int64_t value) override { return add(value); }
  bool number_unsigned(uint64_t value) override { return add(value); }
  bool number_float(double value, const std::string&) override { return add(value); }
  bool string(std::string& value) override { return add(std::move(value)); }
  bool binary(binary_t&) override { return false; }
  bool start_array(size_t) override { return enter(Json::array()); }
  bool start_object(size_t) override { return enter({{placeKey, Json::array({here()})}}); }

  bool key(std::string& name) override {
    if (!open.back().keys.insert(name).second || name == placeKey)
      throw std::runtime_error("the key '" + name + "' is given twice");
    open.back().key = std::move(name);
    return true;
  }

  bool end_object() override {
    open.back().value[placeKey].push_back(here() + 1);
    return end_array();
  }

  bool end_array() override {
    Json value = std::move(open.back().value);
    open.pop_back();
    return add(std::move(value));
  }

  bool parse_error(size_t, const std::string&, const Json::exception& error) override {
    const auto [head, tail] = llvm::StringRef(error.what()).rsplit(" - ");
    throw std::runtime_error("this is not JSON: " + (tail.empty() ? head.split("] ").second : tail).str());
  }

  /// Of the last character read.
  uint32_t here() {
    return static_cast<uint32_t>(std::max<int64_t>(in.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in), 1)) - 1;
  }

  std::istringstream in;
  Json root;

private:
  struct Level {
    Json value;
    std::string key;
    llvm::StringSet<> keys;
  };

  bool enter(Json value) {
    if (open.size() == deepest)
      throw std::runtime_error("the job is nested too deeply");
    open.push_back({std::move(value)});
    return true;
  }

  bool add(Json value) {
    if (open.empty())
      root = std::move(value);
    else if (Level& level = open.back(); level.value.is_array())
      level.value.push_back(std::move(value));
    else
      level.value.get_ref<Json::object_t&>().emplace_back(std::move(level.key), std::move(value));
    return true;
  }

  std::vector<Level> open;
};

} // namespace

Json parsePlaced(const SourceFile& file, uint32_t& fault) {
  Builder builder(file);
  try {
    Json::sax_parse(builder.in, &builder, Json::input_format_t::json, true, true);
  } catch (const std::runtime_error&) {
    fault = builder.here();
    throw;
  }
  return std::move(builder.root);
}

Json withoutPlaces(Json value) {
  if (value.is_object())
    value.erase(placeKey);
  if (value.is_structured())
    for (Json& item : value)
      item = withoutPlaces(std::move(item));
  return value;
}

} // namespace patois::tasks
