// The passes from concrete IR to the legal form. legalize.cpp lists them, with the facts that each needs and gives.
#pragma once

#include "compiler/targets/shader/shader.h"

#include <llvm/ADT/SetVector.h>

namespace patois::shader {

/// What is known to hold of every function that the shader's entry points reach. shader.h spells each out.
enum Fact : uint8_t {
  /// `shader` exists. Its types and pointers are legal, nothing traps, and entry points read and write globals.
  Resolved = 1 << 0,
  /// Each elementwise intrinsic takes scalars or vectors, of types that it has.
  PlainArithmetic = 1 << 1,
  /// So does each wave intrinsic.
  PlainWaves = 1 << 2,
  /// Only vectors are indexed as values.
  IndexedInMemory = 1 << 3,
  /// Each jump is a `break` or a `continue`.
  LimitedExits = 1 << 4,
};
using Facts = uint8_t;

/// What the passes work on. Those before `resolve` change `source`, and those after it `shader`.
struct Job {
  ir::Module& source;
  const layout::ProgramLayout& parameters;
  const TargetOptions& options;
  Diagnostics& diagnostics;
  Shader shader;
  /// The errors that count only if an entry point uses the global.
  std::map<ir::GlobalId, Diagnostic> faults;
  /// What the module declares even if nothing uses it.
  llvm::SetVector<const layout::Parameter*> passed;

  Target target() const { return parameters.target; }
  void unsupported(Place place, const llvm::Twine& what) const {
    diagnostics.push_back(notSupportedIn(target(), place, what));
  }
  /// Each function of the shader, with the entry point that it is for.
  void forEachFunction(llvm::function_ref<void(ir::Function&, const ir::EntryPoint&)> visit);
};

// On the source.

/// watch.cpp. Under `-g2`, marks each place where a variable of the user's is declared or gets a value.
void watchVariables(Job& job);
/// passed.cpp. Fills in `Job::passed`.
void findPassed(Job& job);
/// optimize.cpp. Inlines what passes resources, and unrolls the loops that make what must be constant.
void optimizeSource(Job& job);
/// sums/. In compute shaders, adds up the terms of atomic additions across the wave, and then across the group.
void gatherSums(Job& job);

/// resolve/. Makes the shader, by following addresses, resources and interface values symbolically.
void resolve(Job& job);

// On the shader.

/// arithmetic.cpp. Splits operations on matrices, and spells out those that no shading language has.
void expandArithmetic(Job& job);
/// waves.cpp. Splits wave operations on aggregates.
void expandWaves(Job& job);
/// optimize.cpp. Folds what the passes before it have left.
void cleanUp(Job& job);
/// stage_rules.cpp. Adapts barriers and sampling to the stage, and refuses what the stage lacks.
void fitToStage(Job& job);
/// texture_rules.cpp. Refuses the operations that a texture's shape or format lacks.
void checkTextures(Job& job);
/// ordered.cpp. Puts a fragment shader's accesses to rasterizer-ordered resources inside an interlock.
void orderAccesses(Job& job);
/// indexing.cpp. Moves the arrays and matrices that are indexed at run time into variables.
void indexInMemory(Job& job);
/// exits.cpp.
void limitExits(Job& job);
/// interface.cpp. Fills in `Shader::used`, and refuses varyings that overlap.
void collectInterface(Job& job);

/// form.cpp. The first way in which the function breaks the facts, or the empty string.
std::string validateForm(const Shader& shader, const ir::Function& function, Facts facts);

} // namespace patois::shader
