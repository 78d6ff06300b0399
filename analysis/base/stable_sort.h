// A sort whose result is the same with every C++ library.
#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

namespace patois {

/// As `std::ranges::stable_sort`, which in libstdc++ 12 calls a deprecated function that Clang warns of.
template <typename List, typename Less = std::ranges::less, typename Key = std::identity>
void stableSort(List& items, Less less = {}, Key key = {}) {
  const auto precedes = [&](size_t a, size_t b) {
    return less(std::invoke(key, items[a]), std::invoke(key, items[b]));
  };
  std::vector<size_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](size_t a, size_t b) { return a < b ? !precedes(b, a) : precedes(a, b); });

  List sorted;
  sorted.reserve(items.size());
  for (const size_t index : order)
    sorted.push_back(std::move(items[index]));
  items = std::move(sorted);
}

} // namespace patois
