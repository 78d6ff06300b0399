// One function of the user's, compiled for the CPU so that `call` and `gradcheck` can give it numbers.
#pragma once

#include "compiler/pipeline/compilation.h"
#include "runtime/calls/callable.h"
#include "runtime/devices/interpreter.h"

namespace patois::calls {

struct Recipe {
  TermId function;
  /// The shape covers what all of these reach.
  std::vector<probe::Action> actions;
  autodiff::PlanOptions plan;
  /// Without these it runs on the CPU.
  std::optional<devices::InterpreterOptions> interpreter;
  enum Purpose : uint8_t {
    Calling,
    /// It computes in `double` if it can, and notes the branches that it reaches.
    Comparing,
    /// It keeps its own precision, and the sanitizer looks for races between its threads.
    CheckingAsShipped,
  };
  Purpose purpose = Calling;
  /// The kernel leaves the derivatives out, which may let it compute in `double`.
  bool omitsDerivatives = false;
  /// Only the shape is wanted.
  bool onlyDescribes = false;
};

struct Subject {
  /// The error says why the function cannot be called.
  static llvm::Expected<Subject> compile(pipeline::Compilation& compilation, const Recipe& recipe, const Setup& setup);

  std::unique_ptr<specialize::Specialization> specialization;
  probe::Shape shape;
  std::unique_ptr<Callable> callable;
  /// Of the reals that its source computes in.
  Scalar narrowest = Scalar::Float;
  /// The functions with custom derivatives that it reaches, itself included, innermost first.
  std::vector<TermId> rules;
};

/// The size of the groups that the setup's threads run in.
llvm::Expected<probe::Triple> groupSizeOf(const Setup& setup);

} // namespace patois::calls
