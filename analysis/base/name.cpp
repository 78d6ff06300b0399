#include "analysis/base/name.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Allocator.h>

#include <array>
#include <mutex>

namespace patois {

Name::Name(llvm::StringRef text) {
  if (text.empty())
    return;
  struct Shard {
    std::mutex mutex;
    llvm::StringMap<std::nullopt_t, llvm::BumpPtrAllocator> names;
  };
  // Never destroyed: names outlive every static that holds one.
  static auto& shards = *new std::array<Shard, 16>;
  const uint32_t hash = llvm::StringMapImpl::hash(text);

  // Most names have come up lately, and those need no lock.
  thread_local std::array<const Entry*, 1024> recent{};
  const Entry*& known = recent[hash % recent.size()];
  if (known && known->getKey() == text) {
    entry = known;
    return;
  }

  Shard& shard = shards[hash >> 28];
  const std::scoped_lock lock(shard.mutex);
  entry = known = &*shard.names.try_emplace_with_hash(text, hash).first;
}

} // namespace patois
