#include "runtime/calls/races.h"

#include <map>

namespace patois::calls {

namespace {

size_t groupOf(const probe::Shape& shape, size_t thread) {
  const auto [width, height, depth] = shape.threads;
  const probe::Triple& size = shape.groupSize;
  return thread % width / size[0] +
         width * (thread / width % height / size[1] + height * (thread / width / height / size[2]));
}

} // namespace

std::optional<Race> findRace(const probe::Shape& shape, const probe::Instruments& instruments, const Numbers& noted) {
  // A barrier orders the threads of one group, and nothing orders those of two.
  std::map<double, size_t> firstThreads;
  std::map<std::tuple<double, size_t, double>, size_t> firstThreadsBetweenBarriers;
  for (size_t entry = 0; entry < noted.size() / probe::UpdateFieldCount; ++entry) {
    const double* fields = &noted[entry * probe::UpdateFieldCount];
    if (fields[probe::UpdateNumber] == 0)
      continue;
    const probe::Update& update = instruments.updates[static_cast<size_t>(fields[probe::UpdateNumber]) - 1];
    const size_t thread = entry / instruments.updateCapacity;
    const size_t group = groupOf(shape, thread);
    const double cell = fields[probe::UpdatedCell];

    const size_t neighbour =
        firstThreadsBetweenBarriers.try_emplace({cell, group, fields[probe::BarriersPassed]}, thread).first->second;
    if (neighbour != thread)
      return Race{update, {neighbour, thread}};
    const size_t first = firstThreads.try_emplace(cell, thread).first->second;
    if (!update.isGroupShared && groupOf(shape, first) != group)
      return Race{update, {first, thread}};
  }
  return std::nullopt;
}

} // namespace patois::calls
