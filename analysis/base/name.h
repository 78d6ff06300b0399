// Interned identifiers: equal text is one pointer, in every thread.
#pragma once

#include <llvm/ADT/DenseMapInfo.h>
#include <llvm/ADT/StringMapEntry.h>
#include <llvm/ADT/StringRef.h>

#include <optional>

namespace patois {

class Name {
public:
  Name() = default;
  /// The empty text gives the default name, which converts to false.
  explicit Name(llvm::StringRef text);

  llvm::StringRef text() const { return entry ? entry->getKey() : llvm::StringRef(); }
  std::string str() const { return text().str(); }
  explicit operator bool() const { return entry != nullptr; }
  friend bool operator==(Name a, Name b) { return a.entry == b.entry; }
  friend bool operator==(Name a, llvm::StringRef b) { return a.text() == b; }

private:
  using Entry = llvm::StringMapEntry<std::nullopt_t>;
  friend struct llvm::DenseMapInfo<Name>;
  explicit Name(const Entry* interned) : entry(interned) {}
  const Entry* entry = nullptr;
};

} // namespace patois

template <>
struct llvm::DenseMapInfo<patois::Name> {
  using Pointer = DenseMapInfo<const patois::Name::Entry*>;
  static patois::Name getEmptyKey() { return patois::Name(Pointer::getEmptyKey()); }
  static patois::Name getTombstoneKey() { return patois::Name(Pointer::getTombstoneKey()); }
  static unsigned getHashValue(patois::Name name) { return Pointer::getHashValue(name.entry); }
  static bool isEqual(patois::Name a, patois::Name b) { return a == b; }
};
