#include "library/session.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::library {

void Session::keep(const void* owner, std::unique_ptr<Checked> checked) {
  constexpr size_t mostKept = 64;
  // Freed after the lock.
  std::unique_ptr<Checked> oldest;
  const std::scoped_lock lock(mutex);
  kept.emplace_back(owner, std::move(checked));
  if (kept.size() > mostKept) {
    oldest = std::move(kept.front().second);
    kept.pop_front();
  }
}

std::unique_ptr<Checked> Session::take(const void* owner) {
  const std::scoped_lock lock(mutex);
  const auto found = llvm::find_if(kept, [&](const auto& entry) { return entry.first == owner; });
  if (found == kept.end())
    return nullptr;

  std::unique_ptr<Checked> checked = std::move(found->second);
  kept.erase(found);
  return checked;
}

} // namespace patois::library
