// A kernel around one function, through which a host calls it and its derivatives on plain numbers.
#pragma once

#include "compiler/specialize/specializer.h"

#include <llvm/Support/Error.h>

namespace patois::probe {

/// One scalar of an argument or of an output.
struct Leaf {
  /// As a user writes it: `body.speed.x`, `result`.
  std::string name;
  Scalar scalar = Scalar::Float;
  bool isDifferentiable = false;
};

/// A parameter or the result, as a run of leaves.
struct Port {
  std::string name;
  std::string type;
  size_t first = 0;
  size_t count = 0;
};

enum class Action : uint8_t {
  /// The outputs at `point`.
  Evaluate,
  /// The outputs at `other`, with every value that has no derivative on purpose held as it is at `point`.
  Perturb,
  /// The tangents of the outputs, for the inputs' tangents in `other`.
  Forward,
  /// The gradients of the inputs, for the outputs' seeds in `other`.
  Backward,
};

/// The kernel's one buffer has a row of doubles for each thread: the action, the point, `other`, and the answer.
struct Shape {
  std::vector<Leaf> inputs;
  std::vector<Leaf> outputs;
  std::vector<Port> arguments;
  std::vector<Port> results;

  size_t width() const { return std::max(inputs.size(), outputs.size()); }
  static constexpr size_t pointAt = 1;
  size_t otherAt() const { return pointAt + width(); }
  size_t answerAt() const { return otherAt() + width(); }
  size_t rowLength() const { return answerAt() + width(); }
};

constexpr const char* bufferName = "__probe";

/// Adds the entry point, for those actions, with groups of one thread. An error when the function's signature has more
/// than plain data. The module has no entry point after an error among the specializer's diagnostics.
llvm::Expected<Shape> addProbe(specialize::Specializer& specializer, ir::FunctionId function,
                               llvm::ArrayRef<Action> actions);

/// Makes an optimised module compute in `double` throughout. False, and no change, when its code depends on the bits of
/// a narrower number.
bool widenReals(ir::Module& module);

} // namespace patois::probe
