#include "compiler/autodiff/adjoints.h"

#include "analysis/ir/walk.h"

namespace patois::autodiff {
using namespace ir;

Adjoints::Adjoints(Tangents& tangents, const Function& source, const Activity& activity, const Nest& nest,
                   Builder& builder)
    : tangents(tangents), source(source), activity(activity), nest(nest), builder(builder) {
  forEachBlock(source, source.body, [&](BlockId block) {
    for (const InstId id : source.blocks[block].insts) {
      const Inst& inst = source.insts[id];
      if (inst.op == Op::Variable)
        noteUse(inst.results[0], block, true);
      // What a loop hands on is seeded in its body's own block.
      const bool endsLoop = inst.target && source.insts[inst.target].op == Op::Loop;
      for (const ValueId operand : inst.operands)
        noteUse(operand, endsLoop ? source.insts[inst.target].blocks[0] : block, inst.op == Op::ExtractAt);
    }
  });
}

void Adjoints::noteUse(ValueId value, BlockId block, bool needsAddress) {
  if (activity.isActive(value) && (needsAddress || nest.blockOf(value) != block) && homes.try_emplace(value).second)
    housed[nest.blockOf(value)].push_back(value);
}

void Adjoints::open(BlockId block) {
  // The body of a loop whose first lap is apart is reversed twice.
  for (const ValueId parameter : source.blocks[block].parameters)
    sums.erase(parameter);
  for (const InstId id : source.blocks[block].insts)
    for (const ValueId result : source.insts[id].results)
      sums.erase(result);
  for (const ValueId value : housed.lookup(block)) {
    const TypeId type =
        definedBy(source, value, Op::Variable) ? tangents.types[source.typeOf(value)].element : source.typeOf(value);
    const ValueId home = homes[value] = builder.variable(tangents.typeOf(type));
    builder.store(home, tangents.zero(builder, type));
  }
}

ValueId Adjoints::find(ValueId value) {
  const ValueId home = homes.lookup(value);
  return home ? builder.load(home) : sums.lookup(value);
}

ValueId Adjoints::findOrZero(ValueId value) {
  const ValueId found = find(value);
  return found ? found : tangents.zero(builder, source.typeOf(value));
}

void Adjoints::add(ValueId value, ValueId term) {
  if (!term || !activity.isActive(value))
    return;
  if (const ValueId home = homes.lookup(value)) {
    tangents.addInto(builder, source.typeOf(value), home, term);
    return;
  }
  ValueId& sum = sums[value];
  sum = sum ? tangents.add(builder, source.typeOf(value), sum, term) : term;
}

void Adjoints::addToPart(ValueId value, int64_t index, TypeId partType, ValueId term) {
  if (!activity.isActive(value))
    return;
  const TypeId type = source.typeOf(value);
  const int64_t part = tangents.partOf(type, index);
  if (tangents.isOptional(type)) {
    add(value, builder.emit(tangents.typeOf(type), Op::Construct, {builder.integer(Scalar::Bool, 1), term}));
    return;
  }
  if (const ValueId home = homes.lookup(value)) {
    const ValueId address = tangents.types[type].kind == TypeKind::Struct
                                ? builder.fieldAddress(home, part)
                                : builder.elementAddress(home, builder.integer(Scalar::Int32, part));
    tangents.addInto(builder, partType, address, term);
    return;
  }
  if (const ValueId sum = sums.lookup(value))
    term = tangents.add(builder, partType, builder.extract(sum, part), term);
  const ValueId whole = findOrZero(value);
  sums[value] = builder.emit(tangents.typeOf(type), Op::Insert, {whole, term}, {part});
}

void Adjoints::addToElement(ValueId value, ValueId index, TypeId elementType, ValueId term) {
  if (activity.isActive(value))
    tangents.addInto(builder, elementType, builder.elementAddress(homes.lookup(value), index), term);
}

} // namespace patois::autodiff
