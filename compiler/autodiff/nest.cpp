#include "compiler/autodiff/nest.h"

namespace patois::autodiff {
using namespace ir;

Nest::Nest(const Function& function, const Activity& activity)
    : function(function), sites(function.insts.size()), carriers(function.values.size()) {
  survey(activity, function.body, {}, {});
}

bool Nest::survey(const Activity& activity, BlockId block, InstId parent, Scope scope) {
  for (const ValueId parameter : function.blocks[block].parameters)
    carriers[parameter.index] = parent;
  bool anyReversed = false;
  for (const InstId id : function.blocks[block].insts) {
    const Inst& inst = function.insts[id];
    Site& site = sites[id.index];
    site = {parent, scope, block, count++, depthOf(scope), activity.isActive(id)};
    for (const BlockId nested : inst.blocks)
      site.reversed |= survey(activity, nested, id, inst.op == Op::Loop ? id : scope);
    anyReversed |= site.reversed;
  }
  return anyReversed;
}

Scope Nest::scopeOf(ValueId value) const {
  const InstId definition = function.values[value].definition;
  return definition ? scopeOf(definition) : carrierOf(value);
}

bool Nest::isCounter(ValueId value) const {
  return carrierOf(value) && function.blocks[blockOf(value)].parameters[0] == value;
}

BlockId Nest::blockOf(ValueId value) const {
  if (const InstId definition = function.values[value].definition)
    return sites[definition.index].block;
  return carrierOf(value) ? function.insts[carrierOf(value)].blocks[0] : function.body;
}

Scope Nest::enclosing(Scope scope, unsigned depth) const {
  while (depthOf(scope) > depth)
    scope = scopeOf(scope);
  return scope;
}

} // namespace patois::autodiff
