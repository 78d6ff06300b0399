#include "runtime/calls/regions.h"

#include "runtime/calls/tensors.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

#include <cmath>

namespace patois::calls {

using llvm::createStringError;
using probe::Memory;

namespace {

size_t findRegion(llvm::ArrayRef<Region> regions, llvm::StringRef name) {
  const auto* found = llvm::find_if(regions, [&](const Region& region) { return region.name == name; });
  return found == regions.end() ? Region::none : found - regions.begin();
}

/// The names that people give the gradient of `layer.weights`.
std::vector<std::string> gradientNamesOf(llvm::StringRef name) {
  const size_t start = name.rfind('.') + 1;
  const std::string owner = name.take_front(start).str();
  const std::string own = name.drop_front(start).str();
  const std::string capital = llvm::toUpper(own.front()) + own.substr(1);
  std::vector<std::string> names;
  for (const std::string& each : {own + "_grad", own + "_grads", own + "_gradient", own + "Grad", own + "Grads",
                                  own + "Gradient", "grad_" + own, "grad" + capital, "d_" + own, "d" + capital})
    names.push_back(owner + each);
  return names;
}

/// Of a tensor or texture; a buffer takes any shape.
std::optional<size_t> rankOf(const probe::Shape& shape, const Memory& memory) {
  if (memory.kind != Memory::Texture)
    return tensorRankOf(shape, memory);
  llvm::SmallVector<llvm::StringRef, 2> groups;
  return llvm::Regex("([123])D").match(memory.type, &groups) ? groups[1].front() - '0' : 2;
}

} // namespace

llvm::Expected<std::vector<Region>> pairRegions(const probe::Shape& shape, const Bindings& pairs) {
  std::vector<Region> regions;
  for (const Memory& memory : shape.memories) {
    Region& region = regions.emplace_back(Region{.memory = memory, .name = publicNameOf(memory)});
    for (const probe::Leaf& leaf : memory.element)
      region.element.push_back(memory.kind == Memory::Bytes ? Scalar::Float : leaf.scalar);
  }
  for (Region& region : regions) {
    region.gradient = findRegion(regions, region.name + outgoingGradient);
    region.seed = findRegion(regions, region.name + incomingGradient);
    if (region.gradient == Region::none && region.seed == Region::none && llvm::any_of(region.element, isReal))
      for (const std::string& name : gradientNamesOf(region.name))
        if (const size_t found = findRegion(regions, name); found != Region::none)
          region.gradient = region.seed = found;
  }
  for (const auto& [primal, gradient] : pairs) {
    for (const std::string& name : {primal, gradient})
      if (findRegion(regions, name) == Region::none)
        return createStringError("the function reaches no buffer, texture or tensor '" + name + "'");
    if (primal == gradient)
      return createStringError("'" + primal + "' cannot hold its own gradient");
    Region& region = regions[findRegion(regions, primal)];
    region.gradient = region.seed = findRegion(regions, gradient);
  }
  for (const Region& region : regions)
    for (const size_t partner : {region.gradient, region.seed})
      if (partner != Region::none)
        regions[partner].isGradient = true;
  return regions;
}

bool holdsGradients(const probe::Shape& shape, const Bindings& pairs) {
  return !pairs.empty() ||
         llvm::any_of(llvm::cantFail(pairRegions(shape, {})), [](const Region& region) { return region.isGradient; });
}

llvm::Error fill(const probe::Shape& shape, Region& region, Values values) {
  const std::optional<size_t> rank = rankOf(shape, region.memory);
  const size_t width = std::max<size_t>(region.element.size(), 1);
  const auto refuse = [&](const llvm::Twine& wanted) {
    return createStringError(llvm::formatv("'{0}' takes {1}, not one of the shape ({2:$[, ]})", region.name,
                                           wanted.str(), llvm::make_range(values.shape.begin(), values.shape.end())));
  };
  if (values.kind > Values::Random || region.memory.kind == Memory::Sampler)
    return createStringError("'" + region.name + "' is of type '" + region.memory.type + "', and cannot take that");
  // `zeros:` and `random:` may count whole elements.
  const bool countsElements = values.shape.size() == rank.value_or(1) &&
                              (values.kind == Values::Random || llvm::all_of(values.numbers, std::logical_not()));
  if (countsElements && !values.areReal && values.count() <= mostNumbers / width) {
    values.shape.push_back(width);
    values.numbers.resize(values.kind == Values::Given ? values.count() : 0);
  }
  if (rank) {
    const auto split = values.shape.begin() + static_cast<ptrdiff_t>(std::min(*rank, values.shape.size()));
    if (values.shape.size() < *rank || Values{.shape = {split, values.shape.end()}}.count() != width)
      return refuse(llvm::formatv("an array of {0} dimension{1}{2}", *rank, *rank == 1 ? "" : "s",
                                  width == 1 ? "" : " with " + std::to_string(width) + " numbers in each element"));
    region.extents.assign(values.shape.begin(), split);
  } else if (values.count() % width != 0) {
    return refuse("an array with " + llvm::Twine(width) + " numbers for each element");
  } else {
    region.extents = {values.count() / width};
  }
  if (region.memory.kind == Memory::Bytes && !values.areReal && values.kind == Values::Given &&
      region.gradient == Region::none &&
      llvm::all_of(values.numbers, [](double number) { return number == std::trunc(number); }))
    region.element = {Scalar::Int32};
  if (region.memory.kind == Memory::Bytes && values.areHalves)
    region.element = {Scalar::Half};
  region.values = std::move(values);
  return llvm::Error::success();
}

void fillByDefault(const probe::Shape& shape, Region& region, uint64_t scale) {
  const size_t rank = rankOf(shape, region.memory).value_or(1);
  region.extents.assign(rank, rank == 1 ? 128 : rank == 2 ? 32 : 8);
  if (rank != 0)
    region.extents[0] *= scale;
  region.values = {.kind = Values::Random};
  // Larger weights saturate a network, whose gradient is then zero whatever its code.
  if (rank > 1 && region.memory.kind != Memory::Texture && llvm::all_of(region.element, isReal))
    region.values.range = {-0.25, 0.25};
}

void sizeLike(Region& gradient, const Region& primal) {
  // Before atomic additions of floats, people kept their bits in integers.
  const bool holdsBits = gradient.element.size() == 1 && !isReal(gradient.element[0]);
  if (gradient.memory.kind == Memory::Bytes && gradient.memory.element.front().scalar == Scalar::Half)
    gradient.element.assign(primal.element.size(), Scalar::Half);
  else if (gradient.memory.kind == Memory::Bytes)
    gradient.element = primal.element;
  else if (holdsBits && bitWidth(gradient.element[0]) == bitWidth(Scalar::Float))
    gradient.element = {Scalar::Float};
  gradient.extents = gradient.element.size() == primal.element.size()
                         ? primal.extents
                         : Extents{llvm::divideCeil(primal.count(), std::max<size_t>(gradient.element.size(), 1))};
}

} // namespace patois::calls
