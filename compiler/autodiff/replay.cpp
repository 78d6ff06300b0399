#include "compiler/autodiff/replay.h"

#include "analysis/ir/walk.h"
#include "compiler/autodiff/marks.h"
#include "compiler/transforms/variables.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::autodiff {
using namespace ir;

Replay::Replay(Session& session, const Function& function, const Nest& nest, const StaleReads& staleReads)
    : session(session), function(function), nest(nest), staleReads(staleReads),
      escaping(transforms::escapingVariables(session.module.types, function)), limits(function.insts.size()) {
  forEachInst(function, function.body, [&](InstId id) {
    const Inst& inst = function.insts[id];
    if (const ValueId variable = inst.op == Op::Store ? variableOf(inst) : ValueId())
      stores[variable].push_back(id);
    limits[id.index] = ownLimit(id);
  });
  while (spreadOnce()) {
  }
}

ValueId Replay::variableOf(const Inst& inst) const {
  const ValueId root = rootOf(function, inst.operands[0]);
  return definedBy(function, root, Op::Variable) && !escaping.contains(root) ? root : ValueId();
}

llvm::ArrayRef<InstId> Replay::storesTo(ValueId variable) const {
  const auto found = stores.find(variable);
  return found == stores.end() ? llvm::ArrayRef<InstId>() : found->second;
}

bool Replay::hasEffect(InstId id) const {
  const Inst& inst = function.insts[id];
  if (inst.op == Op::Store)
    return !variableOf(inst);
  return inst.op == Op::Trap || isPlaceMark(inst) || session.effects.of(function, inst).writes;
}

bool Replay::canRepeat(InstId id) const {
  const Cause cause = ownLimit(id).cause;
  return cause == Cause::None || cause == Cause::Requested;
}

bool Replay::isRequested(const Inst& inst) const {
  const Policy policy = session.options.policy;
  if (policy == Policy::RecomputeEverything || (policy == Policy::Balanced && !(inst.flags & Checkpointed)))
    return false;
  if (inst.op == Op::Intrinsic)
    return !inst.results.empty() && isReal(session.module.types[function.typeOf(inst.results[0])].scalar) &&
           infoOf(inst.intrinsic).effect == Effect::Elementwise;
  return inst.op == Op::Call || inst.op == Op::Loop;
}

Limit Replay::ownLimit(InstId id) const {
  const Inst& inst = function.insts[id];
  const bool readsEscaping = inst.op == Op::Load && escaping.contains(rootOf(function, inst.operands[0]));
  if (inst.op != Op::Store && inst.op != Op::Trap && hasEffect(id))
    return {0, session.effects.of(function, inst).isAssumed ? Cause::Opaque : Cause::Effect};
  if (readsEscaping || ((staleReads.contains(id) || !escaping.empty()) && session.effects.of(function, inst).reads))
    return {0, Cause::SharedMemory};
  if (isRequested(inst))
    return {0, Cause::Requested};
  return {nest.depthOf(nest.scopeOf(id))};
}

Limit Replay::limitOfLoad(InstId id, ValueId variable) const {
  const Limit whole = limits[function.values[variable].definition.index];
  const unsigned home = nest.depthOf(nest.scopeOf(variable));
  if (whole.depth < home)
    return whole;
  // A replay sees the variable as its scope left it, which is what the load saw unless a store follows or shares a
  // loop.
  const Scope scope = nest.scopeOf(id);
  const auto writers = storesTo(variable);
  if (nest.depthOf(scope) > home && !writers.empty() &&
      nest.positionOf(writers.back()) > nest.positionOf(nest.enclosing(scope, home + 1)))
    return {home, Cause::Overwritten};
  return {nest.depthOf(scope)};
}

bool Replay::tighten(InstId id, Limit limit) {
  if (limit.depth >= limits[id.index].depth)
    return false;
  limits[id.index] = limit;
  return true;
}

/// A loop that is not reversed needs no bound, so it has no tapes: it runs only where all of it can.
bool Replay::spreadOnce() {
  bool changed = false;
  forEachInst(function, function.body, [&](InstId id) {
    const Inst& inst = function.insts[id];
    const ValueId variable = inst.op == Op::Load || inst.op == Op::Store ? variableOf(inst) : ValueId();
    if (variable && inst.op == Op::Load)
      changed |= tighten(id, limitOfLoad(id, variable));
    for (Scope loop = nest.scopeOf(id); loop && !nest.isReversed(loop); loop = nest.scopeOf(loop)) {
      changed |= tighten(loop, limits[id.index]);
      if (variable && inst.op == Op::Store && limits[loop.index].cause != Cause::None)
        changed |= tighten(function.values[variable].definition, limits[loop.index]);
    }
  });
  return changed;
}

Limit Replay::limitOf(ValueId value) const {
  Limit limit;
  if (const InstId definition = function.values[value].definition)
    limit = limits[definition.index];
  else if (const InstId loop = nest.carrierOf(value))
    limit =
        isRequested(function.insts[loop]) ? Limit{0, Cause::Carried} : Limit{nest.depthOf(loop) - 1, Cause::Carried};
  if (const auto found = preferred.find(value); found != preferred.end() && found->second.depth < limit.depth)
    return found->second;
  return limit;
}

} // namespace patois::autodiff
