// The launch block of a shader, whose resources are bound apart from its data: a slot for each descriptor.
#pragma once

#include "compiler/layout/parameters.h"

#include <deque>
#include <map>

namespace patois::data {

/// Starts as a resource does in the flat form. A specialisation constant has its value in place of an address.
struct DescriptorSlot {
  uint64_t address = 0;
  uint64_t bytes = 0;
  /// The address of a buffer's counter; for a specialisation constant, not zero once it is set.
  uint64_t second = 0;
};

/// What a draw takes or gives that is no parameter of its shaders. It is bound as a buffer is.
struct Port {
  enum Kind : uint8_t { Attribute, Indices, Target, Depth };

  Kind kind = Attribute;
  /// A structured buffer.
  layout::Parameter parameter;
  /// What it holds when nothing binds it. Without any, an attribute must be bound.
  std::vector<double> defaults;
  /// `--fill` leaves it alone.
  bool isFixed = false;
};

constexpr const char* indicesName = "indices";
constexpr const char* depthName = "depth";

inline std::string targetName(size_t index) { return "target" + std::to_string(index); }

struct Descriptors {
  /// An unsized array of resources has this many slots.
  static constexpr uint32_t unsizedCount = 64;

  layout::ProgramLayout parameters;
  /// Of the first slot of each resource, block and specialisation constant.
  std::map<const layout::Parameter*, uint64_t> offsets;
  std::deque<Port> ports;

  /// The array that the handles of that type index. Each has a binding of its own, so no descriptor need be mutable.
  const layout::Parameter& heapFor(const ir::TypeTable& types, ir::TypeId resource) {
    const layout::Slot slot{parameters.bindlessSet, static_cast<uint32_t>(heaps.size()),
                            (types[resource].flavor & 1) != 0 ? 'u' : 't'};
    layout::Parameter heap{.type = resource,
                           .placement = layout::Placement::Descriptor,
                           .slot = slot,
                           .descriptorCount = 0,
                           .rules = parameters.rulesFor(types[resource])};
    if (layout::isBlock(types[resource]))
      heap.parts.push_back({.type = types[resource].element, .rules = heap.rules});
    return heaps.try_emplace(resource, std::move(heap)).first->second;
  }

  layout::Layout& layoutFor(const ir::TypeTable& types, layout::Rules rules) {
    return layouts.try_emplace(rules, types, parameters.rowMajorMatrices, rules, layout::Resources::Descriptors)
        .first->second;
  }
  static uint32_t countOf(const layout::Parameter& parameter) {
    const uint32_t count = parameter.descriptorCount.value_or(1);
    return count == 0 ? unsizedCount : count;
  }

private:
  std::map<layout::Rules, layout::Layout> layouts;
  std::map<ir::TypeId, layout::Parameter> heaps;
};

} // namespace patois::data
