#include "runtime/calls/directions.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace patois::calls {

namespace {

/// A Jacobian with no more rows or columns is compared entry by entry.
constexpr size_t smallSide = 64;
/// In a larger one, so is a parameter with no more numbers.
constexpr size_t smallGroup = 4;
constexpr unsigned mixturesOfEach = 3;

/// The differentiable scalars of one parameter, result or buffer.
struct Group {
  std::string name;
  std::vector<size_t> indices;
};

std::vector<Group> groupsOf(const probe::Shape& shape, llvm::ArrayRef<probe::Port> ports,
                            llvm::ArrayRef<probe::Leaf> leaves) {
  std::vector<Group> groups;
  for (const probe::Port& port : ports) {
    Group& group = groups.emplace_back(Group{port.name});
    // Threads that share a value cannot be given it apart.
    for (size_t thread = 0; thread < shape.threadCount() && (port.parameter.empty() || shape.threadCount() == 1);
         ++thread)
      for (size_t leaf = port.first; leaf < port.first + port.count; ++leaf)
        if (leaves[leaf].isDifferentiable && isReal(leaves[leaf].scalar))
          group.indices.push_back(thread * leaves.size() + leaf);
  }
  return groups;
}

/// From 0.5 to 1, with few enough digits for a `half`.
double randomSize(std::mt19937& random) { return 0.5 + std::ldexp(random() >> 24, -9); }
double randomWeight(std::mt19937& random) { return (random() & 1) != 0 ? randomSize(random) : -randomSize(random); }

Direction sumOf(llvm::ArrayRef<Direction> directions, const char* name, std::mt19937& random) {
  Direction sum{name};
  for (const Direction& direction : directions) {
    sum.weights.push_back(randomWeight(random));
    for (const auto& [index, weight] : direction.terms)
      sum.terms.emplace_back(index, sum.weights.back() * weight);
  }
  return sum;
}

std::vector<Direction> choose(llvm::ArrayRef<Group> groups, llvm::function_ref<std::string(size_t)> nameOf,
                              const char* nameOfSum, std::mt19937& random) {
  size_t total = 0;
  for (const Group& group : groups)
    total += group.indices.size();
  std::vector<Direction> directions;
  for (const Group& group : groups) {
    if (total <= smallSide || group.indices.size() <= smallGroup) {
      for (const size_t index : group.indices)
        directions.push_back({nameOf(index), {{index, 1}}});
      continue;
    }
    for (unsigned i = 1; i <= mixturesOfEach; ++i) {
      Direction& direction = directions.emplace_back(Direction{group.name + " (mixture " + std::to_string(i) + ")"});
      for (const size_t index : group.indices)
        direction.terms.emplace_back(index, randomWeight(random));
    }
  }

  if (directions.size() > 1)
    directions.push_back(sumOf(directions, nameOfSum, random));
  for (Direction& direction : directions)
    direction.seeds = {randomSize(random), -2.5 * randomSize(random)};
  return directions;
}

} // namespace

double Direction::dot(const Numbers& numbers) const {
  double sum = 0;
  for (const auto& [index, weight] : terms)
    sum += weight * numbers[index];
  return sum;
}

double Direction::magnitude(const Numbers& numbers) const {
  double sum = 0;
  for (const auto& [index, weight] : terms)
    sum += std::abs(weight * numbers[index]);
  return sum;
}

Numbers Direction::addedTo(Numbers numbers, double factor) const {
  for (const auto& [index, weight] : terms)
    numbers[index] += factor * weight;
  return numbers;
}

Directions directionsAt(const Domain& domain, const Numbers& point, const Numbers& values, std::mt19937& random) {
  const probe::Shape& shape = domain.shape;
  std::vector<Group> inputs = groupsOf(shape, shape.ports, shape.inputs);
  std::vector<Group> outputs = groupsOf(shape, shape.results, shape.outputs);
  for (const Region& region : domain.regions) {
    if (region.input == Region::none)
      continue;
    Group read{region.name};
    Group written{region.name};
    for (size_t i = 0; i < region.count(); ++i) {
      if (!isReal(region.scalarAt(i)))
        continue;
      const double before = point[region.input + i];
      read.indices.push_back(region.input + i);
      // Storing it may have rounded it.
      const double rounding = std::abs(before) * (region.scalarAt(i) == Scalar::Half ? 0x1p-10 : 0x1p-23);
      const double after = region.output == Region::none ? before : values[region.output + i];
      if (std::abs(after - before) > rounding || std::isnan(after) != std::isnan(before))
        written.indices.push_back(region.output + i);
    }
    if (region.gradient != Region::none && (region.gradient != region.seed || written.indices.empty()))
      inputs.push_back(std::move(read));
    if (region.seed != Region::none)
      outputs.push_back(std::move(written));
  }

  for (const Group& group : outputs)
    for (const size_t index : group.indices)
      if (!std::isfinite(values[index]))
        return {.notFinite = index};
  const auto inputName = [&](size_t index) { return domain.inputName(index); };
  const auto outputName = [&](size_t index) { return domain.outputName(index); };
  return {choose(inputs, inputName, "(all inputs at once)", random),
          choose(outputs, outputName, "(all outputs at once)", random)};
}

} // namespace patois::calls
