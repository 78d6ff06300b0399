// Finds two threads that update one cell of memory with nothing to order them.
#pragma once

#include "runtime/calls/values.h"

namespace patois::calls {

struct Race {
  probe::Update update;
  std::array<size_t, 2> threads{};
};

/// `noted` is what a launch left in `probe::updatesName`.
std::optional<Race> findRace(const probe::Shape& shape, const probe::Instruments& instruments, const Numbers& noted);

} // namespace patois::calls
