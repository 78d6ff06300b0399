// The pipeline stages that an entry point can be for.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace patois {

enum class Stage : uint8_t {
  /// Nothing says which.
  None,
  Vertex,
  Hull,
  Domain,
  Geometry,
  Fragment,
  Compute,
  Amplification,
  Mesh,
  RayGeneration,
  Intersection,
  AnyHit,
  ClosestHit,
  Miss,
  Callable,
  Dispatch,
  Node,
  /// A hull shader's patch constant function. No source can name it.
  Patch,
};

class StageSet {
public:
  constexpr StageSet() = default;
  constexpr StageSet(Stage stage) : bits(1U << static_cast<unsigned>(stage)) {} // NOLINT(google-explicit-constructor)

  constexpr bool has(Stage stage) const { return (bits & StageSet(stage).bits) != 0; }
  constexpr bool empty() const { return bits == 0; }
  friend constexpr StageSet operator|(StageSet a, StageSet b);

private:
  uint32_t bits = 0;
};

constexpr StageSet operator|(StageSet a, StageSet b) {
  a.bits |= b.bits;
  return a;
}
constexpr StageSet operator|(Stage a, Stage b) { return StageSet(a) | StageSet(b); }

namespace stages {
using enum Stage;
/// Those whose threads form groups of `[numthreads]`.
constexpr StageSet Grouped = Compute | Amplification | Mesh;
/// Those that hand vertices on.
constexpr StageSet MakingVertices = Vertex | Hull | Domain | Geometry | Mesh;
/// Those that take the vertices of a primitive or a patch.
constexpr StageSet TakingVertices = Hull | Domain | Geometry;
constexpr StageSet Drawing = MakingVertices | Fragment | Amplification;
constexpr StageSet Hits = Intersection | AnyHit | ClosestHit;
constexpr StageSet Rays = Hits | RayGeneration | Miss | Callable;
constexpr StageSet All = Drawing | Compute | Rays | Dispatch | Node | Patch;
} // namespace stages

/// As `[shader("...")]` and the reflection spell it.
llvm::StringRef nameOf(Stage stage);
/// By any of its names, in any case.
std::optional<Stage> findStage(llvm::StringRef name);

} // namespace patois
