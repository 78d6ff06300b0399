// Typed 32-bit ids, and the flat stores that they index.
#pragma once

#include <llvm/ADT/DenseMapInfo.h>
#include <llvm/ADT/Hashing.h>

#include <cassert>
#include <compare>
#include <cstdint>
#include <memory>
#include <vector>

namespace patois {

/// An index into a `Store`. A default id is "none" and converts to false.
template <typename Tag>
struct Id {
  static constexpr uint32_t noIndex = UINT32_MAX;
  uint32_t index = noIndex;

  constexpr Id() = default;
  constexpr explicit Id(size_t value) : index(static_cast<uint32_t>(value)) {}
  constexpr explicit operator bool() const { return index != noIndex; }
  friend constexpr bool operator==(Id a, Id b) { return a.index == b.index; }
  friend constexpr bool operator<(Id a, Id b) { return a.index < b.index; }
  friend llvm::hash_code hash_value(Id id) { return llvm::hash_value(id.index); }
};

/// Items addressed by id. Adding an item never moves another, so references stay valid.
template <typename IdT, typename T>
class Store {
public:
  Store() = default;
  Store(const Store& other) {
    for (uint32_t i = 0; i < other.count; ++i)
      add(other[IdT(i)]);
  }
  Store(Store&&) noexcept = default;
  Store& operator=(Store other) noexcept {
    chunks = std::move(other.chunks);
    count = other.count;
    return *this;
  }

  IdT add(T item) {
    if (count % chunkSize == 0)
      chunks.emplace_back().reserve(chunkSize);
    chunks.back().push_back(std::move(item));
    return IdT(count++);
  }
  T& operator[](IdT id) {
    assert(id.index < count);
    return chunks[id.index / chunkSize][id.index % chunkSize];
  }
  const T& operator[](IdT id) const {
    assert(id.index < count);
    return chunks[id.index / chunkSize][id.index % chunkSize];
  }
  uint32_t size() const { return count; }

private:
  static constexpr uint32_t chunkSize = 32;
  std::vector<std::vector<T>> chunks;
  uint32_t count = 0;
};

} // namespace patois

template <typename Tag>
struct llvm::DenseMapInfo<patois::Id<Tag>> {
  using Key = patois::Id<Tag>;
  static Key getEmptyKey() { return Key(UINT32_MAX - 1); }
  static Key getTombstoneKey() { return Key(UINT32_MAX - 2); }
  static unsigned getHashValue(Key id) { return id.index * 37U; }
  static bool isEqual(Key a, Key b) { return a == b; }
};
