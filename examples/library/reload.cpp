// Draws a shader with Vulkan, and draws it again whenever one of its files is saved: reload FILE PICTURE.ppm
//
// All that it knows of the shader is that `cover` and `paint` are its stages. The pipeline's layout and the places of
// the parameters come from the reflection.
#include "renderer.h"

#include <patois/patois.hpp>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <thread>
#include <utility>

namespace {

/// Writes the numbers of each `[Value]` where the shader will read them.
void writeValues(const patois_type& type, std::byte* bytes) {
  for (const patois_variable& field : patois::List(type.fields, type.field_count)) {
    writeValues(*field.type, bytes + field.offset);
    const patois_attribute* value = patois::List(field.attributes, field.attribute_count).find("Value");
    const bool holdsFloats = field.type->scalar == PATOIS_FLOAT && field.type->kind <= PATOIS_VECTOR;
    for (size_t i = 0;
         value && holdsFloats && i < std::min<size_t>(value->argument_count, std::max(field.type->count, 1U)); ++i) {
      const auto number = static_cast<float>(value->arguments[i]->real);
      std::memcpy(bytes + field.offset + i * field.type->stride, &number, sizeof number);
    }
  }
}

std::vector<std::byte> contentsOf(const patois_binding& block) {
  std::vector<std::byte> bytes(block.size);
  writeValues(*block.type->element, bytes.data());
  return bytes;
}

/// Entry points that are compiled apart agree on the bindings of their file's parameters.
Pipeline pipelineOf(const std::vector<patois::Result>& stages) {
  Pipeline pipeline;
  for (const patois::Result& stage : stages) {
    const patois_entry_point& entry = stage.entryPoints()[0];
    pipeline.stages.push_back({static_cast<VkShaderStageFlagBits>(entry.stage), stage.code(), entry.name_in_code});

    for (const patois_binding& binding : patois::List(entry.used, entry.used_count)) {
      if (binding.kind == PATOIS_PUSH_CONSTANTS) {
        pipeline.pushConstants.stages |= entry.stage;
        pipeline.pushConstants.bytes = contentsOf(binding);
      } else if (binding.descriptor_type == PATOIS_UNIFORM_BUFFER && binding.count == 1) {
        pipeline.sets.resize(std::max<size_t>(pipeline.sets.size(), binding.set + 1));
        Pipeline::Data& buffer = pipeline.sets[binding.set][binding.binding];
        buffer.stages |= entry.stage;
        buffer.bytes = contentsOf(binding);
      } else if (binding.kind == PATOIS_DESCRIPTOR) {
        throw std::runtime_error(std::string("this example has nothing to bind to '") + binding.name + "'");
      }
    }
  }
  return pipeline;
}

class Watcher {
public:
  void add(const std::vector<std::string>& paths) {
    for (const std::string& path : paths)
      times.try_emplace(path, timeOf(path));
  }

  std::vector<std::string> changed() {
    std::vector<std::string> paths;
    for (auto& [path, time] : times)
      if (const auto now = timeOf(path); std::exchange(time, now) != now)
        paths.push_back(path);
    return paths;
  }

private:
  static std::filesystem::file_time_type timeOf(const std::string& path) {
    std::error_code isGone;
    return std::filesystem::last_write_time(path, isGone);
  }

  std::map<std::string, std::filesystem::file_time_type> times;
};

void save(const std::string& path, const std::vector<uint8_t>& pixels) {
  std::ofstream file(path, std::ios::binary);
  file << "P6 " << Renderer::size << " " << Renderer::size << " 255\n";
  for (size_t i = 0; i < pixels.size(); i += 4)
    file.write(reinterpret_cast<const char*>(&pixels[i]), 3);
  if (!file.flush())
    throw std::runtime_error("cannot write '" + path + "'");
}

[[noreturn]] void watch(const std::string& file, const std::string& picture) {
  const patois::Session session;
  const std::map<std::string, patois::Shader> shaders{
      {"cover", session.shader({.file = file, .entryPoints = {"cover"}})},
      {"paint", session.shader({.file = file, .entryPoints = {"paint"}})}};
  Renderer renderer;
  Watcher watcher;
  watcher.add({file});

  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
    session.filesChanged(watcher.changed());
    std::string redone;
    std::vector<patois::Result> stages;
    for (const auto& [name, shader] : shaders) {
      const bool isStale = shader.isStale();
      stages.push_back(shader.compile());
      if (!isStale)
        continue;
      redone += " " + name;
      std::cerr << stages.back().log();
      watcher.add(stages.back().files());
    }

    // After an error, the last good picture stays.
    const bool isSound = stages[0] && stages[1];
    if (!redone.empty() && isSound)
      save(picture, renderer.draw(pipelineOf(stages)));
    if (!redone.empty())
      std::cout << (isSound ? "compiled" : "failed") << redone << std::endl;
  }
}

} // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 3)
      throw std::runtime_error("usage: reload FILE PICTURE.ppm");
    watch(argv[1], argv[2]);
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
}
