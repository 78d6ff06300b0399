// A result of the C interface, with the memory that it points to.
#pragma once

#include "analysis/base/diagnostic.h"
#include "library/include/patois/patois.h"

#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/Support/StringSaver.h>

namespace patois::library {

class Arena {
public:
  template <typename Item>
  Item* keep(const Item& item) {
    return new (memory.Allocate<Item>()) Item(item);
  }
  const char* text(llvm::StringRef text) { return llvm::StringSaver(memory).save(text).data(); }

  /// Sets a list of the C interface, and its count.
  template <typename Item>
  void list(const std::vector<const Item*>& items, const Item* const*& first, size_t& count) {
    first = llvm::ArrayRef(items).copy(memory).data();
    count = items.size();
  }

private:
  llvm::BumpPtrAllocator memory;
};

class Result : public patois_result, public llvm::ThreadSafeRefCountedBase<Result> {
public:
  Result();

  /// They have been `finish`ed. An error among them makes the status `PATOIS_ERRORS`.
  void setDiagnostics(llvm::ArrayRef<Diagnostic> found);
  /// Adds an error that has no place, and takes the code and the reflection away.
  void fail(patois_status how, llvm::StringRef message);
  void setCode(std::string given);

  Arena arena;

private:
  void add(const patois_diagnostic* diagnostic);
  void dropProducts();

  std::vector<const patois_diagnostic*> all;
  std::string logText;
  std::string bytes;
};

using SharedResult = llvm::IntrusiveRefCntPtr<const Result>;

SharedResult failure(patois_status how, llvm::StringRef message);
/// Only the first call needs memory.
SharedResult outOfMemoryOrCrash();

} // namespace patois::library
