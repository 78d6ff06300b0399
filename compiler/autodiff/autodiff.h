// Derivatives of concrete functions, as new functions with the signatures of `fwd_diff(f)` and `bwd_diff(f)`.
#pragma once

#include "analysis/base/diagnostic.h"
#include "compiler/autodiff/instances.h"

#include <memory>

namespace patois::autodiff {

enum class Policy : uint8_t {
  /// By cost, and as the attributes say.
  Balanced,
  /// The two extremes, which must give the same gradients.
  StoreEverything,
  RecomputeEverything,
};

struct PlanOptions {
  Policy policy = Policy::Balanced;
  /// Long loops keep their state only every so many steps; 0 keeps it at every step.
  uint32_t checkpointInterval = 0;
};

struct Session;

/// The bodies that it reads must be as specialisation made them: `transforms::optimize` comes afterwards.
class Differentiator {
public:
  Differentiator(ir::Module& module, Instances& instances, Diagnostics& diagnostics, PlanOptions options = {});
  ~Differentiator();
  Differentiator(const Differentiator&) = delete;
  Differentiator& operator=(const Differentiator&) = delete;

  /// The user's own derivative when there is one; otherwise a declaration (`parameters`, `result`) that `define`
  /// completes. Neither reads a body, so both may be called while one is being specialised. Asking twice gives one id.
  ir::FunctionId forward(ir::FunctionId function);
  ir::FunctionId backward(ir::FunctionId function);

  /// Whether this object declared the function, so that `Instances::define` must pass it on to `define`.
  bool owns(ir::FunctionId function) const;
  /// Gives a derivative its body unless it has one. Its callees may still lack theirs. False after an error.
  bool define(ir::FunctionId derivative);

  Session& session() { return *state; }

private:
  std::unique_ptr<Session> state;
};

} // namespace patois::autodiff
