#include "analysis/syntax/parser_memory.h"

#include <llvm/Support/Compiler.h>
#include <llvm/Support/MemAlloc.h>
#include <tree_sitter/api.h>

#include <array>
#include <cstring>
#include <utility>

namespace patois::syntax {
namespace {

/// Stands before each block. It has the block's capacity while that is in use, and else the next free block.
union Header {
  size_t capacity;
  Header* next;
};

constexpr size_t step = 16;
constexpr size_t largestPooled = 512;
/// So that one huge parse does not hold its memory for good.
constexpr unsigned mostOfOneSize = 8192;

struct FreeList {
  Header* first = nullptr;
  unsigned length = 0;
};

thread_local std::array<FreeList, largestPooled / step + 1> freeLists;

Header* headerOf(void* block) { return static_cast<Header*>(block) - 1; }

void* allocate(size_t size) {
  const size_t capacity = (size + step - 1) / step * step;
  Header* header = capacity <= largestPooled ? freeLists[capacity / step].first : nullptr;
  if (header)
    freeLists[capacity / step] = {header->next, freeLists[capacity / step].length - 1};
  else
    header = static_cast<Header*>(llvm::safe_malloc(sizeof(Header) + capacity));
  header->capacity = capacity;
  return header + 1;
}

void release(void* block) {
  if (!block)
    return;
  Header* header = headerOf(block);
  if (header->capacity > largestPooled || freeLists[header->capacity / step].length == mostOfOneSize)
    return std::free(header);
  FreeList& list = freeLists[header->capacity / step];
  header->next = list.first;
  list = {header, list.length + 1};
}

void* allocateZeroed(size_t count, size_t size) { return std::memset(allocate(count * size), 0, count * size); }

void* reallocate(void* block, size_t size) {
  if (block && headerOf(block)->capacity >= size)
    return block;
  void* larger = allocate(size);
  if (block)
    std::memcpy(larger, block, headerOf(block)->capacity);
  release(block);
  return larger;
}

/// A library's threads come and go.
struct FreedWithThread {
  ~FreedWithThread() {
    for (FreeList& list : freeLists)
      for (list.length = mostOfOneSize; list.first;)
        std::free(std::exchange(list.first, list.first->next));
  }
};

} // namespace

void poolParserMemory() {
  thread_local const FreedWithThread pool;
  // The sanitizer has to see every block.
  if (!LLVM_ADDRESS_SANITIZER_BUILD) {
    [[maybe_unused]] static const bool once = (ts_set_allocator(allocate, allocateZeroed, reallocate, release), true);
  }
}

} // namespace patois::syntax
