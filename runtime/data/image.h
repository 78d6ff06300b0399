// All the memory of a launch as one run of bytes, which a device moves to wherever it likes.
#pragma once

#include "compiler/layout/layout.h"
#include "runtime/data/texel_format.h"

#include <llvm/ADT/ArrayRef.h>

#include <cstring>
#include <set>
#include <vector>

namespace patois::data {

struct Output {
  std::string name;
  ir::TypeId element;
  uint64_t offset = 0;
  uint64_t bytes = 0;
  /// A byte address buffer, whose words have no type.
  bool isRaw = false;
  /// Of its elements; null for the kernel's.
  layout::Layout* rules = nullptr;
  /// The slowest size first. Empty when it has only a count.
  std::vector<uint64_t> shape;
  /// Of ragged data: where each row starts, and the last ends.
  std::vector<uint64_t> rows;
  /// Of a texture, as its header has it.
  TexelFormat format;
};

struct Image {
  /// WebAssembly has 4 GiB in all, and a device may copy the image.
  static constexpr uint64_t mostBytes = uint64_t(sizeof(void*) == 8 ? 4 : 1) << 30;
  static constexpr uint64_t alignment = 256;

  /// Starts with the launch block.
  std::vector<uint8_t> bytes;
  /// The places that hold an offset into `bytes`, which must become an address.
  std::set<uint64_t> addresses;
  /// Offsets and lengths, in order, of runs of zeros that a device may make in place of copying them.
  std::vector<std::pair<uint64_t, uint64_t>> zeros;
  uint64_t faults = 0;
  uint64_t log = 0;
  std::vector<Output> outputs;
  /// The resources that nothing binds. Each has one more than its index for an address.
  std::vector<std::string> unbound;

  template <typename T>
  T read(uint64_t offset) const {
    T value;
    std::memcpy(&value, &bytes[offset], sizeof value);
    return value;
  }
  template <typename T>
  void write(uint64_t offset, T value) {
    std::memcpy(&bytes[offset], &value, sizeof value);
  }
  /// For bytes that will start at that address.
  void relocate(uint64_t base) {
    for (const uint64_t offset : addresses)
      write(offset, read<uint64_t>(offset) + base);
  }
};

} // namespace patois::data
