// Where a stage's inputs and outputs go: the location or the system value of each scalar, vector, matrix or array.
#pragma once

#include "analysis/language/semantics.h"
#include "compiler/layout/parameters.h"

namespace patois::layout {

struct Interpolation {
  bool isFlat = false;
  bool isLinear = false;
  bool isCentroid = false;
  bool isPerSample = false;
  /// Not interpolated: a fragment reads it at each vertex.
  bool isPerVertex = false;
};

struct Varying {
  Name name;
  ir::TypeId type;
  Place place;
  /// In upper case and without its number; empty when there is none.
  std::string semantic;
  uint32_t semanticIndex = 0;
  std::optional<SystemValue> system;
  /// None for a system value, and for an aggregate of nothing else.
  std::optional<uint32_t> location;
  uint32_t locationCount = 0;
  /// For dual-source blending.
  uint32_t blendIndex = 0;
  Interpolation interpolation;
  bool isInvariant = false;
  /// A matrix that has a location for each column, and not for each row.
  bool isByColumns = false;
  /// The fields of a struct, or the elements of an array of structs.
  std::vector<Varying> parts;
};

/// What a parameter has one of for each vertex or primitive is described once, by that element.
struct StageInterface {
  /// By parameter. What is not a varying, such as a ray's payload, has neither.
  std::vector<std::optional<Varying>> inputs;
  std::vector<std::optional<Varying>> outputs;
  std::optional<Varying> result;
};

/// One for each entry point.
std::vector<StageInterface> layOutVaryings(const ir::Module& module, const ProgramLayout& layout);
/// Of a GLSL `in` or `out` global, whose locations start at `next` unless it says otherwise.
Varying layOutVarying(const ir::Module& module, const ProgramLayout& layout, ir::GlobalId global, uint32_t& next);

/// Those that a value of the type covers. The varying after it may start later.
uint32_t locationsIn(const ir::TypeTable& types, ir::TypeId type);

/// The modifiers of what a geometry shader has one of for each vertex.
constexpr Attr inputPrimitives[] = {Attr::Point, Attr::Line, Attr::Triangle, Attr::LineAdj, Attr::TriangleAdj};

} // namespace patois::layout
