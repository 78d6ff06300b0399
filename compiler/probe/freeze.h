// Finite differences that respect `detach` and `no_diff`: one run records the values at which derivatives end, and the
// next gets the same values back.
#pragma once

#include "compiler/autodiff/session.h"

namespace patois::probe {

class Freezer {
public:
  enum Phase : uint8_t { Off, Record, Replay };

  /// That many threads make one call.
  Freezer(autodiff::Session& session, size_t threads);

  /// Rewrites the function and the differentiable code that it calls. Their derivatives must have been defined.
  void freeze(ir::FunctionId function);
  /// Starts a thread, whose phase is `Off` until it enters another.
  void begin(ir::Builder& builder, ir::ValueId thread) const;
  void enter(ir::Builder& builder, Phase next) const;

private:
  void freezeArguments(ir::Builder& builder, ir::Inst& call) const;
  void freezeResult(ir::Builder& builder, ir::InstId call) const;
  ir::ValueId frozen(ir::Builder& builder, ir::ValueId value) const;
  void defineExchange();
  ir::ValueId addressOf(ir::Builder& builder, ir::GlobalId global) const;

  autodiff::Session& session;
  ir::Module& module;
  int64_t threads;
  ir::GlobalId phase;
  ir::GlobalId position;
  ir::GlobalId record;
  /// Takes a `double`, and gives what the phase makes of it.
  ir::FunctionId exchange;
  llvm::DenseSet<ir::FunctionId> done;
};

} // namespace patois::probe
