// host FILE EDITED... -- OPTION...: compiles FILE, says so, and then prints the milliseconds of a reload of each edit.
#include <patois/patois.hpp>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto divider = std::ranges::find(words, "--");
  const patois::Session session;
  patois::ShaderDesc desc{.file = words.at(0), .options = {divider + 1, words.end()}};
  std::vector<patois::Shader> shaders{session.shader(desc)};
  const patois::Result first = shaders[0].compile();
  if (!first)
    return 1;
  std::cout << "first" << std::endl;

  // As a renderer keeps them: a shader for each entry point.
  if (std::ranges::count(words, "-entry") == 0) {
    shaders.clear();
    for (const patois_entry_point& entry : first.entryPoints()) {
      desc.entryPoints = {entry.name};
      shaders.emplace_back(session.shader(desc)).compile();
    }
  }

  for (auto edited = words.begin() + 1; edited != divider; ++edited) {
    std::ifstream file(*edited, std::ios::binary);
    const std::string text(std::istreambuf_iterator<char>(file), {});
    const auto start = std::chrono::steady_clock::now();
    session.setSource(words[0], text);
    int redone = 0;
    for (const patois::Shader& shader : shaders)
      redone += shader.isStale() && shader.compile() ? 1 : 0;
    if (redone == 0)
      return 1;
    std::cout << std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() << "\n";
  }
}
