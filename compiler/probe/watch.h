// Makes a probe note which branches and custom derivatives each call reaches, and how near it comes to the others.
#pragma once

#include "compiler/autodiff/session.h"
#include "compiler/probe/shape.h"
#include "compiler/specialize/specializer.h"

namespace patois::probe {

class Watcher {
public:
  /// Rewrites the function, its callees, and the custom derivatives that the actions run. The probe must be complete.
  Watcher(specialize::Specializer& specializer, ir::FunctionId function, llvm::ArrayRef<Action> actions);

  /// Once the module is optimised, which shows what can never be reached.
  std::vector<Site> finish(const Shape& shape, ir::GlobalId threadIndex);

private:
  void watch(ir::FunctionId id, bool isReported);
  void watchRules(ir::FunctionId id);
  void watchInst(ir::Builder& builder, const ir::Inst& inst, bool isReported);
  void watchTest(ir::Builder& builder, ir::Intrinsic how, ir::ValueId a, ir::ValueId b);
  void watchCondition(ir::Builder& builder, ir::ValueId condition, bool isReported);
  void noteAtStart(ir::Function& function, ir::BlockId block, Site site,
                   llvm::function_ref<ir::ValueId(ir::Builder&)> outcome);
  void note(ir::Builder& builder, Site site, ir::ValueId outcome, ir::ValueId distance = {});

  specialize::Specializer& specializer;
  autodiff::Session& session;
  ir::Module& module;
  bool runsForward;
  bool runsBackward;
  /// Takes a site's index, its outcome and the distance. It has no body until `finish`, so each call of it stays.
  ir::FunctionId noter;
  std::vector<Site> sites;
  llvm::DenseSet<ir::FunctionId> done;
};

} // namespace patois::probe
