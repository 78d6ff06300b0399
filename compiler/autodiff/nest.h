// Where each instruction and value of a reversible body lies among its loops and branches.
#pragma once

#include "compiler/autodiff/activity.h"

#include <vector>

namespace patois::autodiff {

/// A loop's body, named by the loop; none is the function's body.
using Scope = ir::InstId;

class Nest {
public:
  Nest(const ir::Function& function, const Activity& activity);

  /// The control instruction around it; none in the function's own block.
  ir::InstId parentOf(ir::InstId inst) const { return sites[inst.index].parent; }
  Scope scopeOf(ir::InstId inst) const { return sites[inst.index].scope; }
  Scope scopeOf(ir::ValueId value) const;
  /// The loop that carries the value, if it is a loop's parameter.
  ir::InstId carrierOf(ir::ValueId value) const { return carriers[value.index]; }
  bool isCounter(ir::ValueId value) const;
  ir::BlockId blockOf(ir::ValueId value) const;
  /// In program order.
  uint32_t positionOf(ir::InstId inst) const { return sites[inst.index].position; }
  /// 0 for the function's body.
  unsigned depthOf(Scope scope) const { return scope ? sites[scope.index].depth + 1 : 0; }
  /// The scope of that depth which encloses or is `scope`.
  Scope enclosing(Scope scope, unsigned depth) const;
  /// Whether it, or anything in its blocks, is active.
  bool isReversed(ir::InstId inst) const { return sites[inst.index].reversed; }

private:
  struct Site {
    ir::InstId parent;
    Scope scope;
    ir::BlockId block;
    uint32_t position = 0;
    unsigned depth = 0;
    bool reversed = false;
  };

  bool survey(const Activity& activity, ir::BlockId block, ir::InstId parent, Scope scope);

  const ir::Function& function;
  std::vector<Site> sites;
  std::vector<ir::InstId> carriers;
  uint32_t count = 0;
};

} // namespace patois::autodiff
