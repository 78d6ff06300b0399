#include "runtime/calls/domain.h"

#include "runtime/calls/tensors.h"
#include "runtime/data/scalars.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>
#include <random>

namespace patois::calls {

using llvm::createStringError;
using llvm::formatv;
using probe::Port;

namespace {

constexpr size_t seededPoints = 8;
constexpr size_t positivePoints = 4;

bool isWithin(llvm::StringRef name, llvm::StringRef whole) {
  return name.consume_front(whole) && (name.empty() || name.front() == '.' || name.front() == '[');
}

const Port& portOf(const probe::Shape& shape, size_t leaf) {
  return *llvm::find_if(shape.ports, [&](const Port& port) { return leaf < port.first + port.count; });
}

/// Refuses numbers that an integer cannot hold.
llvm::Error checkWhole(const std::string& name, const Values& values, llvm::function_ref<Scalar(size_t)> scalarAt) {
  for (const auto [index, number] : llvm::enumerate(values.numbers))
    if (const Scalar scalar = scalarAt(index); !isReal(scalar)) {
      const double limit =
          std::ldexp(1, scalar == Scalar::Bool ? 1 : static_cast<int>(bitWidth(scalar)) - isSigned(scalar));
      if (number != std::trunc(number) || number >= limit || number < (isSigned(scalar) ? -limit : 0))
        return createStringError(
            formatv("'{0}' holds integers, and cannot take {1}", name, llvm::format("%g", number)));
    }
  return llvm::Error::success();
}

/// So that the function sees the same point in its own precision and in `double`.
double roundedTo(Scalar scalar, double value) {
  std::array<uint8_t, sizeof(double)> bytes{};
  data::storeScalar(scalar == Scalar::Double ? Scalar::Float : scalar, value, bytes.data());
  return data::loadScalar(scalar == Scalar::Double ? Scalar::Float : scalar, bytes.data());
}

/// Without a range, a search keeps to numbers that a loop can count to and a `half` can hold.
Domain::Freedom freedomOf(Scalar scalar, std::optional<std::pair<double, double>> range) {
  if (range)
    return {{}, scalar, range->first, isReal(scalar) ? range->second : std::max(range->first, range->second - 1)};
  const double most = scalar == Scalar::Bool ? 1 : !isReal(scalar) ? 1024 : scalar == Scalar::Half ? 6e4 : 1e9;
  return {{}, scalar, isReal(scalar) || isSigned(scalar) ? -most : 0, most};
}

class Dice {
public:
  Dice(uint32_t seed, size_t point) : random(seed + 0x9E3779B9U * point), point(point) {}

  double draw(Scalar scalar, std::optional<std::pair<double, double>> range) {
    const double fraction = std::ldexp(static_cast<double>(random() >> 12), -20);
    if (range) {
      const double value = range->first + fraction * (range->second - range->first);
      return isReal(scalar) ? roundedTo(scalar, value) : std::floor(value);
    }
    if (isReal(scalar))
      return roundedTo(scalar, point < positivePoints ? 0.0625 + 0.875 * fraction : 4 * fraction - 2);
    // Equal indices hide faults of their own, and zero is often outside the domain.
    if (point < 2)
      return static_cast<double>(point);
    return std::floor(fraction * (scalar == Scalar::Bool || point < positivePoints ? 2 : 4));
  }

private:
  std::mt19937 random;
  size_t point;
};

} // namespace

llvm::Expected<Domain> Domain::create(const probe::Shape& shape, const Setup& setup, uint32_t seed, Unbound unbound) {
  Domain domain;
  domain.shape = shape;
  domain.seed = seed;
  domain.mayInvent = unbound == Unbound::Random;
  if (llvm::Error error = pairRegions(shape, setup.pairs).moveInto(domain.regions))
    return error;
  const auto parameters = llvm::map_to_vector(
      llvm::make_filter_range(shape.ports, [](const Port& port) { return port.kind == Port::Argument; }),
      [](const Port& port) { return port.type + " " + port.name; });
  const size_t given = setup.arguments.size();
  if (given != parameters.size() && (given != 0 || (!domain.mayInvent && setup.bindings.empty())))
    return createStringError(formatv("the function takes ({0}), which is not {1} argument{2}",
                                     llvm::join(parameters, ", "), given, given == 1 ? "" : "s"));
  Bindings bindings = setup.bindings;
  for (const auto [port, argument] : llvm::zip(shape.ports, setup.arguments))
    bindings.emplace_back(port.name, argument);
  for (const auto& [name, text] : withoutObjects(bindings))
    if (llvm::Error error = domain.bind(name, text))
      return error;
  if (llvm::Error error = domain.complete(setup.scale))
    return error;
  return domain;
}

llvm::Error Domain::bind(const std::string& name, llvm::StringRef text) {
  Source source;
  if (llvm::Error error = parseValues(text).moveInto(source.values))
    return createStringError("'" + name + "': " + llvm::toString(std::move(error)));
  // A struct that holds one buffer or tensor may stand for it.
  std::vector<Region*> inside;
  for (Region& region : regions)
    if (region.name == name || (isWithin(region.name, name) && !region.isGradient))
      inside.push_back(&region);
  if (inside.size() > 1 || (!inside.empty() && inside[0]->isGradient))
    return createStringError(inside.size() > 1
                                 ? "'" + name + "' holds several buffers: bind each, as in '" + inside[0]->name + "'"
                                 : "'" + name + "' holds a gradient, and takes its size from its primal");
  if (Region* region = inside.empty() ? nullptr : inside[0]) {
    if (llvm::Error error = fill(shape, *region, std::move(source.values)))
      return error;
    return checkWhole(name, region->values, [&](size_t index) { return region->scalarAt(index); });
  }
  for (const auto [index, leaf] : llvm::enumerate(shape.inputs))
    if (isWithin(leaf.name, name))
      source.leaves.push_back(index);
  if (!source.leaves.empty())
    return bindLeaves(name, std::move(source));
  if (llvm::any_of(shape.ports, [&](const Port& port) { return port.name == name; }))
    return llvm::Error::success();
  const auto names = llvm::map_to_vector(shape.ports, [](const Port& port) { return port.name; });
  return createStringError("the function has no input '" + name + "'; it has " + llvm::join(names, ", "));
}

llvm::Error Domain::bindLeaves(const std::string& name, Source source) {
  const size_t width = source.leaves.size();
  const Port& port = portOf(shape, source.leaves[0]);
  Numbers& numbers = source.values.numbers;
  if (source.values.kind > Values::Random && (width > 3 || !port.parameter.empty()))
    return createStringError("'" + name + "' cannot take a system value");
  if (source.values.kind == Values::Given) {
    if (port.kind == Port::Preset && numbers.size() < width)
      numbers.resize(width);
    const size_t count = numbers.size() / width;
    if (count == 0 || numbers.size() % width != 0)
      return createStringError(formatv("'{0}' takes {1} numbers, or a multiple of that, not {2}",
                                       name == port.name ? port.type + " " + name : name, width, numbers.size()));
    if (shape.threadCount() > 1 && count != 1 && (count != shape.threadCount() || !port.parameter.empty()))
      return createStringError(formatv("'{0}' has {1} values; it takes one{2}", name, count,
                                       port.parameter.empty() ? ", or one for each thread" : ""));
    if (shape.threadCount() == 1 && count != 1 && callCount != 1 && count != callCount)
      return createStringError(
          formatv("'{0}' has {1} values, but an earlier argument has {2}", name, count, callCount));
    callCount = shape.threadCount() == 1 ? std::max(callCount, count) : 1;
  }
  llvm::Error error =
      checkWhole(name, source.values, [&](size_t index) { return shape.inputs[source.leaves[index % width]].scalar; });
  sources.push_back(std::move(source));
  return error;
}

llvm::Error Domain::complete(uint64_t scale) {
  inputCount = shape.threadCount() * shape.inputs.size();
  outputCount = shape.threadCount() * shape.outputs.size();
  for (Region& region : regions) {
    if (region.isGradient || region.memory.kind == probe::Memory::Sampler)
      continue;
    if (region.values.kind == Values::Given && region.values.shape.empty() && region.values.numbers.empty()) {
      if (!mayInvent)
        return createStringError("nothing binds '" + region.name + "': give it an array, zeros:SHAPE or random:SHAPE");
      fillByDefault(shape, region, scale);
      inventsLengths = true;
    }
    isRandom |= region.values.kind == Values::Random;
    region.input = std::exchange(inputCount, inputCount + region.count());
    if (region.memory.isWritable)
      region.output = std::exchange(outputCount, outputCount + region.count());
    for (const size_t partner : {region.gradient, region.seed})
      if (partner != Region::none)
        sizeLike(regions[partner], region);
  }
  if (inputCount > mostNumbers)
    return createStringError(formatv("the inputs have more than {0} numbers", mostNumbers));

  // What the user says of a tensor's fields comes later, and so holds.
  std::vector<Source> fields;
  for (const Region& region : regions) {
    uint64_t bytes = 0;
    for (const Scalar scalar : region.element)
      bytes += bitWidth(scalar) / 8;
    for (const auto& [leaf, value] : tensorFields(shape, region.memory, region.extents, bytes))
      fields.push_back({{leaf}, {.numbers = {value}}});
  }
  sources.insert(sources.begin(), fields.begin(), fields.end());

  isSet.resize(shape.inputs.size());
  for (const Source& source : sources) {
    isRandom |= source.values.kind == Values::Random;
    for (const size_t leaf : source.leaves)
      isSet[leaf] = true;
  }
  for (const Port& port : shape.ports)
    for (size_t leaf = port.first; leaf < port.first + port.count; ++leaf) {
      if (!isSet[leaf] && !mayInvent && port.kind == Port::Argument)
        return createStringError("nothing binds '" + shape.inputs[leaf].name + "'");
      isRandom |= !isSet[leaf];
    }
  pointCount = callCount == 1 && isRandom && mayInvent ? seededPoints : callCount;
  return llvm::Error::success();
}

double Domain::valueOf(const Source& source, size_t part, size_t thread, size_t point) const {
  const Numbers& numbers = source.values.numbers;
  if (source.values.kind == Values::Given)
    return numbers[((shape.threadCount() > 1 ? thread : point) * source.leaves.size() + part) % numbers.size()];
  const auto [width, height, depth] = shape.threads;
  const std::array<size_t, 3> id{thread % width, thread / width % height, thread / width / height};
  const probe::Triple& size = shape.groupSize;
  size_t value = id[0] % size[0] + size[0] * (id[1] % size[1] + size[1] * (id[2] % size[2]));
  if (source.values.kind != Values::GroupIndex)
    value = source.values.kind == Values::GroupId         ? id.at(part) / size.at(part)
            : source.values.kind == Values::GroupThreadId ? id.at(part) % size.at(part)
                                                          : id.at(part);
  return static_cast<double>(value);
}

Numbers Domain::point(size_t index) const {
  Dice dice(seed, index);
  const size_t width = shape.inputs.size();
  Numbers numbers(inputCount);
  for (size_t thread = 0; thread < shape.threadCount(); ++thread) {
    double* row = numbers.data() + thread * width;
    for (const auto [at, leaf] : llvm::enumerate(shape.inputs))
      if (mayInvent)
        row[at] = thread == 0 || isReal(leaf.scalar) ? dice.draw(leaf.scalar, {}) : numbers[at];
    for (const Source& source : sources)
      for (const auto [part, leaf] : llvm::enumerate(source.leaves))
        row[leaf] = source.values.kind == Values::Random ? dice.draw(shape.inputs[leaf].scalar, source.values.range)
                                                         : valueOf(source, part, thread, index);
    for (const Port& port : shape.ports)
      if (thread != 0 && (port.kind != Port::Argument || !port.parameter.empty()))
        std::copy_n(numbers.data() + port.first, port.count, row + port.first);
  }
  for (const Region& region : regions)
    for (size_t i = 0; region.input != Region::none && i < region.count(); ++i)
      numbers[region.input + i] = region.values.kind == Values::Random
                                      ? dice.draw(region.scalarAt(i), region.values.range)
                                      : region.values.numbers[i];
  return numbers;
}

bool Domain::inventsSizes() const {
  const auto isWhole = [](const Freedom& freedom) { return isInteger(freedom.scalar); };
  return inventsLengths || llvm::any_of(freedoms(), isWhole);
}

bool Domain::sharesNothing() const {
  return shape.threadCount() == 1 && llvm::all_of(shape.ports, [](const Port& port) { return port.parameter.empty(); });
}

double Domain::Freedom::nearestTo(double value) const {
  return roundedTo(scalar, std::clamp(value, std::min(low, high), std::max(low, high)));
}

std::vector<Domain::Freedom> Domain::freedoms() const {
  // The last source of a leaf is the one that holds.
  std::vector<const Values*> given(shape.inputs.size());
  for (const Source& source : sources)
    for (const size_t leaf : source.leaves)
      given[leaf] = &source.values;

  std::vector<Freedom> all;
  for (const auto [leaf, values] : llvm::enumerate(given)) {
    if (values && values->kind != Values::Random)
      continue;
    Freedom& freedom = all.emplace_back(freedomOf(shape.inputs[leaf].scalar, values ? values->range : std::nullopt));
    for (size_t thread = 0; thread < shape.threadCount(); ++thread)
      freedom.indices.push_back(thread * shape.inputs.size() + leaf);
  }

  for (const Region& region : regions) {
    if (region.input == Region::none || region.values.kind != Values::Random || region.count() == 0)
      continue;
    for (const auto [part, scalar] : llvm::enumerate(region.element)) {
      Freedom& freedom = all.emplace_back(freedomOf(scalar, region.values.range));
      for (size_t index = part; index < region.count(); index += region.element.size())
        freedom.indices.push_back(region.input + index);
    }
  }
  return all;
}

bool Domain::isWorthShowing(size_t input) const {
  if (input >= shape.threadCount() * shape.inputs.size())
    return true;
  const size_t leaf = input % shape.inputs.size();
  const Port& port = portOf(shape, leaf);
  return (port.kind == Port::Argument && port.parameter.empty()) || (input == leaf && !isSet[leaf]);
}

bool Domain::isDegenerate(const Numbers& point) const {
  for (const auto [index, leaf] : llvm::enumerate(shape.inputs))
    if (isInteger(leaf.scalar) && !isSet[index] && point[index] == 0)
      return true;
  return false;
}

std::string Domain::nameOf(size_t index, llvm::ArrayRef<probe::Leaf> leaves, size_t Region::* start) const {
  for (const Region& region : regions)
    if (index >= region.*start && index - region.*start < region.count()) {
      const size_t at = index - region.*start;
      const std::vector<probe::Leaf>& parts = region.memory.element;
      std::string indices;
      uint64_t rest = at / region.element.size();
      for (const uint64_t extent : llvm::reverse(region.extents))
        indices.insert(0, "[" + std::to_string(std::exchange(rest, rest / extent) % extent) + "]");
      return region.name + indices +
             parts[at % parts.size()].name.substr(region.memory.name.size() + std::strlen("[0]"));
    }
  const std::string& name = leaves[index % leaves.size()].name;
  return shape.threadCount() == 1 ? name : name + " of thread " + std::to_string(index / leaves.size());
}

} // namespace patois::calls
