// Which file a header is seen through, and whether the host's code includes it too.
#include "server/project/editor_workspace.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace patois::project {
namespace {

namespace paths = llvm::sys::path;
using Text = llvm::StringRef;

bool hasInclusionOf(Text text, Text name) {
  for (size_t at = text.find(name); at != Text::npos; at = text.find(name, at + 1)) {
    const Text before = text.slice(text.take_front(at).rfind('\n') + 1, at).ltrim();
    const Text after = text.drop_front(at + name.size());
    if (before.starts_with("#") && before.contains("include") && Text("\"</\\").contains(before.back()) &&
        (after.starts_with("\"") || after.starts_with(">")))
      return true;
  }
  return false;
}

} // namespace

UnitId unitReading(const Opened& opened, const SourceFile& file) {
  const sema::Program& program = *opened.program;
  const auto reads = [&](UnitId unit) {
    return llvm::any_of(ide::parsedUnit(program, unit).text().files,
                        [&](const auto& read) { return read.get() == &file; });
  };
  if (const UnitId own = program.findUnit(file.path()); own && reads(own))
    return own;
  const auto& units = program.module(opened.module).units;
  const auto found = llvm::find_if(units, reads);
  return found == units.end() ? UnitId() : *found;
}

bool EditorWorkspace::includes(const std::string& source, const SourceFile& file, ProgramsByProject& programs) {
  const auto opened = open(source, programs);
  return opened && unitReading(*opened, file);
}

/// Walks up from a file through the headers that name it, to the sources that really include it.
std::vector<std::string> EditorWorkspace::findIncluders(const SourceFile& file, size_t most,
                                                        ProgramsByProject& programs) {
  const size_t mostCandidates = 32 + most;
  Project& project = projectOf(file.path());
  std::vector<std::string> found;
  std::vector<std::string> candidates{file.path()};
  for (size_t i = 0; i < std::min(candidates.size(), mostCandidates) && found.size() < most; ++i) {
    const std::string path = candidates[i];
    if (i > 0 && !isHeader(path)) {
      if (includes(path, file, programs))
        found.push_back(path);
      continue;
    }
    for (const std::string& other : project.shaderFiles())
      if (const auto text = read(other);
          text && text->text().contains(paths::filename(path)) && !llvm::is_contained(candidates, other))
        candidates.push_back(other);
  }
  return found;
}

std::string EditorWorkspace::contextOf(const SourceFile& file, ProgramsByProject& programs) {
  const std::string& path = file.path();
  if (const auto known = includers.find(path); known != includers.end() && includes(known->second.path, file, programs))
    return known->second.path;
  if (!isHeader(path))
    return path;

  for (const std::string& recent : used) {
    const auto open = documents.find(recent);
    if (recent == path || open == documents.end())
      continue;
    const std::string source = isHeader(recent) ? open->second.context : recent;
    if (source.empty() || isHeader(source) || !includes(source, file, programs))
      continue;
    if (documents.contains(path))
      includers.try_emplace(path, source);
    return source;
  }

  const std::vector<std::string> found = findIncluders(file, 1, programs);
  return found.empty() ? path : found.front();
}

std::vector<std::string> EditorWorkspace::includersOf(const std::string& path) {
  constexpr size_t mostIncluders = 64;
  const auto file = read(path);
  return file ? findIncluders(*file, mostIncluders, sweeping) : std::vector<std::string>();
}

void EditorWorkspace::noteUse(const std::string& path) {
  if (used[0] != path && documents.contains(path))
    used = {path, used[0]};
}

bool EditorWorkspace::setIncluder(const std::string& path, const std::string& includer, bool isChosen) {
  if (const auto known = includers.find(path); known != includers.end() && known->second.isChosen && !isChosen)
    return false;
  includers[path] = {includer, isChosen};

  const auto open = documents.find(path);
  if (open == documents.end() || open->second.context == includer)
    return false;
  open->second.context.clear();
  return true;
}

std::string EditorWorkspace::hostIncluderOf(const SourceFile& file) {
  Project& project = projectOf(file.path());
  const auto readHost = [](const std::string& path) { return llvm::MemoryBuffer::getFile(path); };
  std::vector<std::string> reached{file.path()};
  for (size_t i = 0; i < reached.size(); ++i) {
    const std::string name = paths::filename(reached[i]).str();
    for (const std::string& path : project.hostFiles())
      if (const auto text = readHost(path); text && hasInclusionOf((*text)->getBuffer(), name))
        return path;
    for (const std::string& path : project.shaderFiles())
      if (const auto text = isHeader(path) && !llvm::is_contained(reached, path) ? read(path) : nullptr;
          text && hasInclusionOf(text->text(), name))
        reached.push_back(path);
  }
  return "";
}

} // namespace patois::project
