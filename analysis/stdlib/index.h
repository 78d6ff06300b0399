// The tables that the build generates from the library's source.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace patois::stdlib {

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

struct IndexEntry {
  std::string_view key;
  uint32_t file;
  uint32_t begin;
  uint32_t end;
};

std::span<const EmbeddedFile> embeddedFiles();
/// Sorted by key.
std::span<const IndexEntry> indexEntries();

} // namespace patois::stdlib
