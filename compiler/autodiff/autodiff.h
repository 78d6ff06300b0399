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

/// What tapes cost on a device. Sizes are for one thread, and work is in simple operations.
struct CostModel {
  /// The work of writing 4 bytes to a tape and reading them again: while tapes fit a cache, and once they do not.
  uint32_t nearWord = 16;
  uint32_t farWord = 48;
  uint32_t nearBytes = 32 << 10;
  /// A loop whose state would take more keeps it only every few steps, whatever replaying the others costs.
  uint32_t mostBytes = 256 << 10;
  /// What one loop may spend on values that it could compute again.
  uint32_t spareBytes = 512;
  /// The tapes of an unrolled loop cost nothing up to this size.
  uint32_t registerBytes = 0;
  uint32_t mostUnrolledWork = 0;
};

/// Thousands of threads share each cache, and what misses it is slow. Registers are many.
constexpr CostModel gpuCosts{.nearWord = 12,
                             .farWord = 80,
                             .nearBytes = 1 << 10,
                             .mostBytes = 8 << 10,
                             .spareBytes = 384,
                             .registerBytes = 64,
                             .mostUnrolledWork = 3000};

/// What a backward derivative does when a loop runs longer than its `[MaxIters]`.
enum class Outrun : uint8_t {
  /// It traps, and the host names the loop.
  Stop,
  /// It replays the iterations that the tapes had no room for. Where it cannot, the gradients are NaN.
  Replay,
};

struct PlanOptions {
  Policy policy = Policy::Balanced;
  CostModel costs;
  Outrun outrun = Outrun::Stop;
  /// Give each instruction of a backward derivative its `transforms::Phase`.
  bool tellsPhases = false;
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
