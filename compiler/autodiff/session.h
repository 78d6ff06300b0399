// What the parts of differentiation share: the module, and what is known about each function's derivatives.
#pragma once

#include "compiler/autodiff/autodiff.h"
#include "compiler/autodiff/storage.h"
#include "compiler/autodiff/tangents.h"
#include "compiler/transforms/function_passes.h"

#include <llvm/ADT/DenseSet.h>

#include <array>
#include <map>
#include <optional>

namespace patois::autodiff {

enum class Mode : uint8_t { Forward, Backward };

/// How the custom derivatives that a function reaches exchange derivatives apart from its parameters and result.
enum class HiddenFlow : uint8_t {
  None,
  /// They may make one from nothing: a tangent that a forward rule gives, or a gradient that a backward rule reads.
  Source,
  /// They also write memory, so they must run even when nothing uses what they return.
  Sink,
};

struct Session {
  Session(ir::Module& module, Instances& instances, Diagnostics& diagnostics, PlanOptions options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  struct Origin {
    ir::FunctionId primal;
    Mode mode = Mode::Forward;
    /// How many derivatives deep it is.
    unsigned order = 1;
    bool started = false;
    bool finished = false;
  };

  /// What is known for one mode, by primal function.
  struct Tables {
    llvm::DenseMap<ir::FunctionId, ir::FunctionId> derivatives;
    llvm::DenseMap<ir::FunctionId, HiddenFlow> hiddenFlows;
    /// Empty after an error.
    std::map<ir::FunctionId, std::optional<ir::Function>> prepared;
    llvm::DenseSet<ir::FunctionId> preparing;
    transforms::DerivativeGuards guards;
  };

  Tables& tables(Mode mode) { return byMode[static_cast<size_t>(mode)]; }
  transforms::Context context(Mode mode) { return {module, effects, &tables(mode).guards}; }

  ir::FunctionId derivativeOf(ir::FunctionId function, Mode mode);
  /// Gives any function its body. False after an error.
  bool define(ir::FunctionId function);

  /// The user's derivative, or none.
  ir::FunctionId customOf(ir::FunctionId function, Mode mode);
  /// The function that stands for it in differentiated code: its primal substitute, or itself.
  ir::FunctionId substituteOf(ir::FunctionId function);
  /// Whether derivatives pass through the call.
  bool propagates(const ir::Inst& call);
  /// Whether the flow checks have looked for lost derivatives in its body.
  bool wasChecked(ir::FunctionId function);
  HiddenFlow hiddenFlowOf(ir::FunctionId function, Mode mode);
  /// With that of the substitutes and the transposed rules that reverse mode runs in place of it and its callees.
  transforms::Access accessInReverse(ir::FunctionId function);
  /// The library's function of the operands, the result and a seed, which scales the seed by one operand's partial.
  ir::FunctionId partialOf(ir::Intrinsic intrinsic, size_t operand, ir::TypeId type);

  template <typename... Arguments>
  void report(Place place, const Message<Arguments...>& message, const std::type_identity_t<Arguments>&... arguments) {
    report({.code = message.code, .place = place, .message = fillMessage(message.format, {arguments...})});
  }
  void report(Diagnostic diagnostic);

  ir::Module& module;
  Instances& instances;
  Diagnostics& diagnostics;
  PlanOptions options;
  Tangents tangents;
  transforms::Effects effects;
  /// Of each function that differentiation declared.
  llvm::DenseMap<ir::FunctionId, Origin> origins;
  /// Users' forward derivatives in use. A higher order differentiates them even when they are not marked.
  llvm::DenseSet<ir::FunctionId> customForwards;
  /// What each generated backward derivative keeps, by that derivative.
  std::map<ir::FunctionId, Storage> storage;
  /// The estimates of costs.h, by callee.
  llvm::DenseMap<ir::FunctionId, uint64_t> work;

private:
  std::array<Tables, 2> byMode;
  llvm::DenseMap<ir::FunctionId, transforms::Access> accesses;
  std::map<std::tuple<ir::Intrinsic, size_t, ir::TypeId>, ir::FunctionId> partials;
};

} // namespace patois::autodiff
