// The C interface. No exception crosses it.
#include "library/shader.h"

#include <llvm/Support/ErrorHandling.h>

using namespace patois::library;

struct patois_session {
  std::shared_ptr<Session> session;
};

struct patois_shader : Shader {
  using Shader::Shader;
};

struct patois_file {
  std::optional<std::string> bytes;
  std::exception_ptr thrown;
};

namespace {

template <typename Value, typename Work>
Value orElse(Value fallback, const Work& work) noexcept {
  try {
    return work();
  } catch (...) {
    return fallback;
  }
}

/// With a flag, each text is its value.
void addTexts(std::vector<std::string>& words, const char* const* list, const char* flag = nullptr) {
  for (; list && *list; ++list) {
    if (flag)
      words.emplace_back(flag);
    words.emplace_back(*list);
  }
}

ReadFile readerOf(const patois_session_desc& desc) {
  if (!desc.read_file)
    return {};
  return [read = desc.read_file, user = desc.user](const std::string& path) {
    patois_file file;
    read(user, path.c_str(), &file);
    if (file.thrown)
      std::rethrow_exception(file.thrown);
    return file.bytes;
  };
}

const patois_result* handOver(const SharedResult& result) {
  result->Retain();
  return result.get();
}

void prepareProcess() {
  // LLVM's containers would print, and abort.
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { throw std::bad_alloc(); });
  outOfMemoryOrCrash();
}

} // namespace

const char* patois_version() { return PATOIS_VERSION; }

patois_session* patois_session_create(uint32_t api_version, const patois_session_desc* given) {
  if (api_version == 0 || api_version > PATOIS_API_VERSION)
    return nullptr;
  return orElse<patois_session*>(nullptr, [&] {
    [[maybe_unused]] static const bool isPrepared = (prepareProcess(), true);
    const patois_session_desc desc = given ? *given : patois_session_desc{};
    std::vector<std::string> options;
    addTexts(options, desc.options);
    return new patois_session{std::make_shared<Session>(options, readerOf(desc), desc.leaves_signals_alone == 0)};
  });
}

void patois_session_release(patois_session* session) { delete session; }

void patois_file_set(patois_file* file, const void* bytes, size_t size) {
  try {
    file->bytes = llvm::StringRef(static_cast<const char*>(bytes), size).str();
  } catch (...) {
    file->thrown = std::current_exception();
  }
}

int patois_session_set_source(patois_session* session, const char* path, const char* bytes, size_t size) {
  return orElse(0, [&] {
    session->session->files.setSource(path, bytes ? std::optional(std::string(bytes, size)) : std::nullopt);
    return 1;
  });
}

int patois_session_files_changed(patois_session* session, const char* const* paths) {
  return orElse(0, [&] {
    SessionFiles& files = session->session->files;
    if (!paths)
      files.noteChangeOfAll();
    for (; paths && *paths; ++paths)
      files.noteChange(*paths);
    return 1;
  });
}

void patois_result_release(const patois_result* result) {
  if (result)
    static_cast<const Result*>(result)->Release();
}

patois_shader* patois_shader_create(patois_session* session, const patois_shader_desc* desc) {
  return orElse<patois_shader*>(nullptr, [&] {
    Description description{.file = desc->file ? desc->file : "",
                            .target = desc->target ? desc->target : "spirv",
                            .wantsJson = desc->wants_reflection_json != 0};
    addTexts(description.modules, desc->modules);
    addTexts(description.options, desc->entry_points, "-entry");
    addTexts(description.options, desc->constants, "-constant");
    addTexts(description.options, desc->conformances, "-conformance");
    addTexts(description.options, desc->options);
    return new patois_shader(session->session, description);
  });
}

void patois_shader_release(patois_shader* shader) { delete shader; }

const patois_result* patois_shader_compile(patois_shader* shader, int (*cancelled)(void*), void* user) {
  const auto compile = [&] { return shader->compile([&] { return cancelled && cancelled(user) != 0; }); };
  return handOver(orElse(outOfMemoryOrCrash(), compile));
}

int patois_shader_is_stale(patois_shader* shader) {
  return orElse(1, [&] { return shader->isStale() ? 1 : 0; });
}
