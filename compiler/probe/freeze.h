// Finite differences that respect `detach` and `no_diff`: one run records the values at which the user ends a
// derivative, and the next gets the same values back. Where only the language ends one, they see the true slope.
#pragma once

#include "compiler/autodiff/session.h"
#include "compiler/specialize/specializer.h"

namespace patois::probe {

class Freezer {
public:
  enum Phase : uint8_t { Off, Record, Replay };

  /// That many threads make one call.
  Freezer(specialize::Specializer& specializer, size_t threads);

  /// Rewrites the function and the code that it calls. Their derivatives must have been defined.
  void freeze(ir::FunctionId function);
  /// Starts a thread, whose phase is `Off` until it enters another.
  void begin(ir::Builder& builder, ir::ValueId thread) const;
  void enter(ir::Builder& builder, Phase next) const;

private:
  void freezeCall(ir::Builder& builder, ir::InstId id);
  void freezeOperands(ir::Builder& builder, ir::Inst& inst);
  void freezeResults(ir::Builder& builder, ir::InstId id) const;
  void freezeContents(ir::Builder& builder, ir::ValueId pointer) const;
  bool isCut(const ir::Inst& call) const;
  bool isExcluded(const ir::Function& function, const ir::Parameter& parameter) const;
  bool isExcludedField(ir::TypeId type, int64_t index);
  bool leadsToExcludedField(const ir::Function& function, ir::ValueId pointer);
  ir::ValueId frozen(ir::Builder& builder, ir::ValueId value) const;
  void defineExchange();

  specialize::Specializer& specializer;
  sema::Program& program;
  autodiff::Session& session;
  ir::Module& module;
  int64_t threads;
  ir::GlobalId phase;
  ir::GlobalId position;
  ir::GlobalId record;
  /// Takes a `double`, and gives what the phase makes of it.
  ir::FunctionId exchange;
  llvm::DenseSet<ir::FunctionId> done;
  std::map<std::pair<ir::TypeId, int64_t>, bool> excludedFields;
};

} // namespace patois::probe
