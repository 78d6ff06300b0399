#include "analysis/ir/clone.h"

namespace patois::ir {

ValueId Cloner::operator[](ValueId value) const {
  const auto found = values.find(value);
  return found == values.end() ? value : found->second;
}

ValueId Cloner::cloneValue(ValueId value, InstId definition) {
  Value copy = source.values[value];
  copy.definition = definition;
  return values[value] = destination.values.add(copy);
}

InstId Cloner::clone(InstId id, BlockId into) {
  const InstId copyId = destination.insts.add(source.insts[id]);
  destination.blocks[into].insts.push_back(copyId);
  Inst& copy = destination.insts[copyId];
  copy.flags |= flags;
  if (place)
    copy.place = place;
  for (ValueId& operand : copy.operands)
    operand = (*this)[operand];
  for (ValueId& result : copy.results)
    result = cloneValue(result, copyId);

  if (copy.op == Op::Return && returnTarget) {
    copy.op = Op::Exit;
    copy.target = returnTarget;
  } else if (copy.op == Op::Next && copy.target == peeledLoop) {
    copy.op = Op::Exit;
    copy.target = nextTarget;
  } else if (const auto found = targets.find(copy.target); found != targets.end()) {
    copy.target = found->second;
  }

  if (!copy.blocks.empty())
    targets[id] = copyId;
  for (BlockId& block : copy.blocks) {
    const BlockId original = block;
    block = destination.blocks.add({});
    for (const ValueId parameter : source.blocks[original].parameters)
      destination.blocks[block].parameters.push_back(cloneValue(parameter, {}));
    cloneInsts(original, block);
  }
  return copyId;
}

void Cloner::cloneInsts(BlockId from, BlockId into) {
  for (const InstId id : source.blocks[from].insts)
    clone(id, into);
}

Function declarationOf(const Function& function) {
  // This names every member, so that it fails to compile when there is a new one.
  const auto& [name, place, parameters, result, resultDifferentiable, forwardDifferentiable, backwardDifferentiable,
               derivativeIsZero, forceInline, noInline, isPrecise, fromLibrary, preference, body, insts, values,
               blocks] = function;
  return {name,
          place,
          parameters,
          result,
          resultDifferentiable,
          forwardDifferentiable,
          backwardDifferentiable,
          derivativeIsZero,
          forceInline,
          noInline,
          isPrecise,
          fromLibrary,
          preference};
}

Function compactCopy(const Function& function) {
  Function copy = declarationOf(function);
  copy.body = copy.blocks.add({});
  Cloner cloner(function, copy);
  for (const ValueId parameter : function.blocks[function.body].parameters)
    cloner.values[parameter] =
        copy.blocks[copy.body].parameters.emplace_back(copy.values.add(function.values[parameter]));
  cloner.cloneInsts(function.body, copy.body);
  return copy;
}

} // namespace patois::ir
