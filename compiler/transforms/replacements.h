// Values that stand for others while a pass runs.
#pragma once

#include "analysis/ir/walk.h"

#include <vector>

namespace patois::transforms {

class Replacements {
public:
  void set(ir::ValueId from, ir::ValueId to) {
    if (from.index >= values.size())
      values.resize(from.index + 64);
    values[from.index] = to;
  }
  ir::ValueId operator[](ir::ValueId value) const {
    while (value.index < values.size() && values[value.index])
      value = values[value.index];
    return value;
  }
  void apply(ir::Inst& inst) const {
    for (ir::ValueId& operand : inst.operands)
      operand = (*this)[operand];
  }
  void apply(ir::Function& function) const {
    ir::forEachInst(function, function.body, [&](ir::InstId id) { apply(function.insts[id]); });
  }

private:
  std::vector<ir::ValueId> values;
};

} // namespace patois::transforms
