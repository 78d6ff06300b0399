// Keeps the copies of logical data in step: the host's, and one on the device for each way that launches see it.
#include "runtime/data/arrays.h"
#include "runtime/tasks/state.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::tasks {

void State::placeData() {
  uint64_t end = image.bytes.size();
  const auto allocate = [&](uint64_t bytes) {
    // Before each is room for a buffer's counter or a texture's header.
    const uint64_t start = llvm::alignTo(end, data::Image::alignment) + data::Image::alignment;
    end = start + bytes;
    return start;
  };

  std::vector<Item*> placed;
  for (const Link& link : links) {
    Item& item = items[link.item];
    if (std::exchange(item.isInImage, true))
      continue;
    placed.push_back(&item);
    item.values.offset = allocate(item.values.bytes);
    for (const auto [index, view] : llvm::enumerate(item.views)) {
      view.offset = index == 0 ? item.values.offset : allocate(item.values.bytes);
      view.isStale = index != 0;
    }
    item.rowsOffset = item.values.rows.empty() ? 0 : allocate(sizeof(uint32_t) * item.values.rows.size());
  }
  image.bytes.resize(llvm::alignTo(end + 1, data::Image::alignment));

  for (Item* item : placed) {
    if (item->contents.empty() && item->values.bytes != 0)
      image.zeros.emplace_back(item->values.offset, item->values.bytes);
    llvm::copy(std::exchange(item->contents, {}), image.bytes.data() + item->values.offset);
    for (const auto [index, offset] : llvm::enumerate(item->values.rows))
      image.write(item->rowsOffset + sizeof(uint32_t) * index, static_cast<uint32_t>(offset));
  }

  for (const Link& link : links) {
    const Item& item = items[link.item];
    const bool isRows = link.part == Link::Rows;
    data::Output seen = item.values;
    seen.offset = isRows ? item.rowsOffset : item.views[link.view].offset;
    const uint64_t header = link.part == Link::Texture ? data::writeTextureHeader(image, seen) : 0;
    image.write(link.slot, seen.offset - header);
    image.write<uint64_t>(link.slot + layout::addressBytes,
                          isRows ? sizeof(uint32_t) * seen.rows.size() : seen.bytes + header);
    image.addresses.insert(link.slot);
  }
}

llvm::MutableArrayRef<uint8_t> State::hostBytes(Item& item) {
  if (!item.isInImage) {
    item.contents.resize(item.values.bytes);
    return item.contents;
  }

  const auto bytesAt = [&](uint64_t offset) {
    return llvm::MutableArrayRef(image.bytes).slice(offset, item.values.bytes);
  };
  if (const std::optional<uint32_t> view = std::exchange(item.newerView, std::nullopt)) {
    const uint64_t offset = item.views[*view].offset;
    require(device.download(offset, item.values.bytes));
    if (offset != item.values.offset)
      llvm::copy(bytesAt(offset), bytesAt(item.values.offset).begin());
  }
  return bytesAt(item.values.offset);
}

llvm::MutableArrayRef<uint8_t> State::bytesToReplace(Item& item) {
  item.newerView.reset();
  item.hasContents = true;
  for (View& view : item.views)
    view.isStale = true;
  return hostBytes(item);
}

void State::prepare(const Task& launch) {
  for (const Access& access : launch.accesses) {
    Item& item = items[access.item];
    View& view = item.views[access.view];
    if (!std::exchange(view.isStale, false))
      continue;
    const llvm::ArrayRef<uint8_t> current = hostBytes(item);
    if (view.offset != item.values.offset)
      llvm::copy(current, image.bytes.data() + view.offset);
    require(device.update(view.offset, item.values.bytes));
  }

  for (const Uniform& uniform : launch.uniforms)
    update(uniform);
}

void State::update(const Uniform& uniform) {
  Item& item = items[uniform.item];
  const llvm::ArrayRef<uint8_t> current = hostBytes(item);
  const std::vector<data::PlacedScalar> scalars = data::scalarsOf(*item.values.rules, item.values.element);

  uint64_t first = UINT64_MAX;
  uint64_t end = 0;
  for (const auto [index, to] : llvm::enumerate(uniform.scalars)) {
    const data::PlacedScalar from = scalars[index % scalars.size()];
    const uint8_t* source = &current[index / scalars.size() * (item.values.bytes / item.count) + from.offset];
    const size_t size = data::bytesOf(to.scalar);
    std::array<uint8_t, sizeof(double)> bytes{};
    if (from.scalar == to.scalar)
      std::copy_n(source, size, bytes.begin());
    else
      data::storeScalar(to.scalar, data::loadScalar(from.scalar, source), bytes.data());

    if (std::equal(bytes.begin(), bytes.begin() + size, &image.bytes[to.offset]))
      continue;
    std::copy_n(bytes.begin(), size, &image.bytes[to.offset]);
    first = std::min(first, to.offset);
    end = std::max(end, to.offset + size);
  }

  // A device copies whole words.
  constexpr uint64_t word = 4;
  if (first < end)
    require(device.update(llvm::alignDown(first, word), llvm::alignTo(end, word) - llvm::alignDown(first, word)));
}

void State::noteWrites(const Task& launch) {
  for (const Access& access : launch.accesses) {
    if (!access.writes)
      continue;
    Item& item = items[access.item];
    item.newerView = access.view;
    for (const auto [index, view] : llvm::enumerate(item.views))
      view.isStale = index != access.view;
  }
}

void copyElements(const data::Output& from, llvm::ArrayRef<uint8_t> source, const data::Output& to,
                  llvm::MutableArrayRef<uint8_t> destination) {
  const uint64_t fromStride = from.rules->strideOf(from.element, ir::AddressSpace::Device);
  const uint64_t toStride = to.rules->strideOf(to.element, ir::AddressSpace::Device);
  const std::vector<data::PlacedScalar> fromScalars = data::scalarsOf(*from.rules, from.element);
  const std::vector<data::PlacedScalar> toScalars = data::scalarsOf(*to.rules, to.element);
  if (fromStride == toStride && fromScalars == toScalars && source.size() == destination.size()) {
    llvm::copy(source, destination.begin());
    return;
  }

  for (uint64_t i = 0; i * toStride < destination.size(); ++i)
    for (const auto [read, written] : llvm::zip(fromScalars, toScalars))
      std::copy_n(&source[i * fromStride % source.size() + read.offset], data::bytesOf(read.scalar),
                  &destination[i * toStride + written.offset]);
}

} // namespace patois::tasks
