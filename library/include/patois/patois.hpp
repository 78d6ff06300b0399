// libpatois for C++17 and later: the objects of <patois/patois.h>, which release themselves. Copies share one object.
//
//   patois::Session session({"-I", "shaders"});
//   const patois::Shader shader = session.shader({.file = "blur.slang", .entryPoints = {"blur"}});
//   if (const patois::Result result = shader.compile())
//     for (const patois_binding& binding : result.bindings())
//       ...
#pragma once

#include <patois/patois.h>

#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace patois {

/// A list of the C interface, for a range-based loop: `patois::List(type.fields, type.field_count)`.
template <typename Item>
class List {
public:
  struct iterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = Item;
    using difference_type = std::ptrdiff_t;
    using pointer = const Item*;
    using reference = const Item&;

    const Item* const* at;
    const Item& operator*() const { return **at; }
    const Item* operator->() const { return *at; }
    iterator& operator++() { return *this = {at + 1}; }
    bool operator==(const iterator& other) const { return at == other.at; }
    bool operator!=(const iterator& other) const { return at != other.at; }
  };

  List(const Item* const* items, size_t count) : items(items), count(count) {}

  iterator begin() const { return {items}; }
  iterator end() const { return {items + count}; }
  size_t size() const { return count; }
  const Item& operator[](size_t index) const { return *items[index]; }
  /// The first of that name, or null.
  const Item* find(std::string_view name) const {
    for (const Item& item : *this)
      if (item.name == name)
        return &item;
    return nullptr;
  }

private:
  const Item* const* items;
  size_t count;
};

class Result {
public:
  explicit Result(const patois_result* result) : result(result, patois_result_release) {}

  explicit operator bool() const { return result->status == PATOIS_OK; }
  const patois_result* operator->() const { return result.get(); }

  std::string_view code() const { return {static_cast<const char*>(result->code), result->code_size}; }
  std::string_view log() const { return result->log; }
  List<patois_diagnostic> diagnostics() const { return {result->diagnostics, result->diagnostic_count}; }
  std::vector<std::string> files() const { return {result->files, result->files + result->file_count}; }

  const patois_reflection& reflection() const { return *result->reflection; }
  List<patois_binding> bindings() const { return {reflection().bindings, reflection().binding_count}; }
  List<patois_variable> parameters() const { return {reflection().parameters, reflection().parameter_count}; }
  List<patois_entry_point> entryPoints() const { return {reflection().entry_points, reflection().entry_point_count}; }

private:
  std::shared_ptr<const patois_result> result;
};

/// See `patois_shader_desc`.
struct ShaderDesc {
  std::string file{};
  std::string target = "spirv";
  std::vector<std::string> entryPoints{};
  std::vector<std::string> modules{};
  std::vector<std::string> constants{};
  std::vector<std::string> conformances{};
  std::vector<std::string> options{};
  bool wantsReflectionJson = false;
};

/// Gives a file's bytes, or nothing if there is no such file. It must not throw.
using ReadFile = std::function<std::optional<std::string>(const std::string& path)>;

class Shader {
public:
  /// `cancelled` is asked on this thread, and must not throw.
  Result compile(std::function<bool()> cancelled = {}) const {
    int (*const ask)(void*) = [](void* user) { return (*static_cast<std::function<bool()>*>(user))() ? 1 : 0; };
    return Result(patois_shader_compile(shader.get(), cancelled ? ask : nullptr, &cancelled));
  }
  bool isStale() const { return patois_shader_is_stale(shader.get()) != 0; }

private:
  friend class Session;
  explicit Shader(std::shared_ptr<patois_shader> shader) : shader(std::move(shader)) {}

  std::shared_ptr<patois_shader> shader;
};

/// Only a library that is too old, or a lack of memory, makes it throw.
class Session {
public:
  explicit Session(const std::vector<std::string>& options = {}, ReadFile readFile = {},
                   bool leavesSignalsAlone = false) {
    const auto reader = std::make_shared<ReadFile>(std::move(readFile));
    void (*const read)(void*, const char*, patois_file*) = [](void* user, const char* path, patois_file* file) {
      if (const std::optional<std::string> bytes = (*static_cast<ReadFile*>(user))(path))
        patois_file_set(file, bytes->data(), bytes->size());
    };
    const auto words = listOf(options);
    const patois_session_desc desc{words.data(), *reader ? read : nullptr, reader.get(), leavesSignalsAlone ? 1 : 0};
    session.reset(require(patois_session_create(PATOIS_API_VERSION, &desc)),
                  [reader](patois_session* own) { patois_session_release(own); });
  }

  Shader shader(const ShaderDesc& desc) const {
    const std::vector<const char*> lists[] = {listOf(desc.entryPoints), listOf(desc.modules), listOf(desc.constants),
                                              listOf(desc.conformances), listOf(desc.options)};
    const patois_shader_desc plain{desc.file.c_str(), desc.target.c_str(), lists[0].data(), lists[1].data(),
                                   lists[2].data(),   lists[3].data(),     lists[4].data(), desc.wantsReflectionJson};
    return Shader({require(patois_shader_create(session.get(), &plain)),
                   [keptAlive = session](patois_shader* own) { patois_shader_release(own); }});
  }

  void setSource(const std::string& path, std::string_view text) const {
    require(patois_session_set_source(session.get(), path.c_str(), text.empty() ? "" : text.data(), text.size()));
  }
  void dropSource(const std::string& path) const {
    require(patois_session_set_source(session.get(), path.c_str(), nullptr, 0));
  }
  void filesChanged(const std::vector<std::string>& paths) const {
    require(patois_session_files_changed(session.get(), listOf(paths).data()));
  }
  void anyFileChanged() const { require(patois_session_files_changed(session.get(), nullptr)); }

private:
  static std::vector<const char*> listOf(const std::vector<std::string>& texts) {
    std::vector<const char*> list(texts.size() + 1);
    for (size_t i = 0; i < texts.size(); ++i)
      list[i] = texts[i].c_str();
    return list;
  }

  template <typename Outcome>
  static Outcome require(Outcome outcome) {
    if (outcome)
      return outcome;
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    throw std::runtime_error("libpatois is older than its header, or out of memory");
#else
    std::terminate();
#endif
  }

  std::shared_ptr<patois_session> session;
};

} // namespace patois
