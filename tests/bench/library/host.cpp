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
  const patois::Shader shader = session.shader({.file = words.at(0), .options = {divider + 1, words.end()}});
  if (!shader.compile())
    return 1;
  std::cout << "first" << std::endl;

  for (auto edited = words.begin() + 1; edited != divider; ++edited) {
    std::ifstream file(*edited, std::ios::binary);
    const std::string text(std::istreambuf_iterator<char>(file), {});
    const auto start = std::chrono::steady_clock::now();
    session.setSource(words[0], text);
    if (!shader.isStale() || !shader.compile())
      return 1;
    std::cout << std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count() << "\n";
  }
}
