// A record for each unit of the machine's memory, with room only for the pages that have any.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <array>
#include <cstdint>
#include <map>

namespace patois::interpreter {

template <typename Record>
class Shadow {
public:
  Shadow() = default;
  Shadow(const Shadow&) = delete;
  Shadow& operator=(const Shadow&) = delete;

  /// Null where nothing near was ever recorded.
  Record* find(uint64_t unit) {
    Page* page = pageAt(unit / pageUnits);
    return page ? &(*page)[unit % pageUnits] : nullptr;
  }

  Record& at(uint64_t unit) {
    if (Record* found = find(unit))
      return *found;
    Page& page = pages[unit / pageUnits];
    recent[unit / pageUnits % recent.size()] = {unit / pageUnits, &page};
    return page[unit % pageUnits];
  }

  /// Visits the units from `first` up to `end` that have room.
  void forEach(uint64_t first, uint64_t end, llvm::function_ref<void(uint64_t, Record&)> visit) {
    for (auto page = pages.lower_bound(first / pageUnits); page != pages.end() && page->first * pageUnits < end;
         ++page) {
      const uint64_t start = page->first * pageUnits;
      for (uint64_t unit = std::max(first, start); unit < std::min(end, start + pageUnits); ++unit)
        visit(unit, page->second[unit - start]);
    }
  }

  void clear(uint64_t first, uint64_t end) {
    forEach(first, end, [](uint64_t, Record& record) { record = {}; });
  }

private:
  static constexpr uint64_t pageUnits = 256;
  using Page = std::array<Record, pageUnits>;
  struct Entry {
    uint64_t number = UINT64_MAX;
    Page* page = nullptr;
  };

  Page* pageAt(uint64_t number) {
    Entry& entry = recent[number % recent.size()];
    if (entry.number != number) {
      const auto found = pages.find(number);
      entry = {number, found == pages.end() ? nullptr : &found->second};
    }
    return entry.page;
  }

  std::map<uint64_t, Page> pages;
  /// A prime, so that segments do not start at one entry.
  std::array<Entry, 61> recent;
};

} // namespace patois::interpreter
