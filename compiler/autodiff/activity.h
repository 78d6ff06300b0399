// Which values need a derivative: those that vary with an input and that an output depends on.
#pragma once

#include "compiler/autodiff/session.h"

#include <vector>

namespace patois::autodiff {

struct ActivityQuestion {
  /// Whose signature says which outputs are differentiable.
  ir::FunctionId primal;
  Mode mode = Mode::Forward;
  llvm::SmallVector<ir::ValueId> inputs;
  /// Whether custom derivatives bring in and take out derivatives of their own.
  bool countsHiddenFlows = true;
};

/// Of a prepared body. A variable is active as a whole.
class Activity {
public:
  Activity(Session& session, const ir::Function& function, const ActivityQuestion& question);

  bool isActive(ir::ValueId value) const { return value.index < valueCount && state[value.index] == active; }
  /// Whether it depends on an input, even if no output depends on it.
  bool isVaried(ir::ValueId value) const { return value.index < valueCount && (state[value.index] & varied) != 0; }
  /// Whether the instruction itself, apart from its blocks, has a derivative.
  bool isActive(ir::InstId id) const;
  /// Whether the pointer leads to a part of an active variable that has a derivative.
  bool isShadowed(ir::ValueId pointer) const;
  /// Reports each place where a derivative would be dropped without the source saying so. True when there is none.
  bool checkNothingIsLost() const;

private:
  static constexpr uint8_t varied = 1;
  static constexpr uint8_t useful = 2;
  static constexpr uint8_t active = varied | useful;

  bool canCarry(ir::ValueId value) const;
  void connect(ir::ValueId from, ir::ValueId to);
  void connectInst(ir::InstId id);
  void connectCall(ir::InstId id);
  void spread(uint8_t property);
  bool losesDerivative(const ir::Inst& call) const;

  Session& session;
  const ir::Function& function;
  ActivityQuestion question;
  /// Nodes are the values, then the instructions; of those only calls are used.
  uint32_t valueCount;
  std::vector<uint8_t> state;
  std::vector<std::pair<uint32_t, uint32_t>> edges;
};

} // namespace patois::autodiff
