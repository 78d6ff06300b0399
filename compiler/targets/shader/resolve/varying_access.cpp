// Reads and writes one varying, whose variable may have another type than the source gives it.
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/resolve/rewriter.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::shader {

using ir::Intrinsic;
using ir::Op;

ValueId Rewriter::builtinAddress(llvm::StringRef name, TypeId type) {
  const ir::GlobalId global = parent.builtinGlobal(name, type);
  if (Place& place = parent.shader.module.globals[global].place; !place)
    place = out.place;
  if (parent.shader.module.globals[global].type == type)
    return globalAddress(global);
  // A semantic has declared it with another type.
  const ValueId copy = out.variable(type);
  out.store(copy, reshape(out.load(globalAddress(global)), type));
  return copy;
}

ValueId Rewriter::leafPointer(const Address& address) {
  const Leaf leaf = parent.leaves.lookup(address.varying);
  const ValueId whole = globalAddress(leaf.global);
  return leaf.isArrayed ? out.elementAddress(whole, address.base ? address.base : word(0)) : whole;
}

/// As the address of its variable, for a step into it.
Address Rewriter::enterLeaf(Address address) {
  const Leaf leaf = parent.leaves.lookup(address.varying);
  if (!leaf.global ||
      (!address.varying->isByColumns && shapeOf(leafPointer(address)).element != legal.value(address.type).type)) {
    parent.unsupported(out.place, "using only a part of this varying");
    return {.type = address.type};
  }
  Address entered{.root = Root::Global, .type = address.type, .global = leaf.global, .isPosition = leaf.isFlipped};
  if (leaf.isArrayed)
    entered.steps.push_back({.index = address.base ? address.base : word(0)});
  return entered;
}

ValueId Rewriter::flipped(const Address& address, ValueId value) {
  if (!address.isPosition)
    return value;

  const bool isComponent = shapeOf(value).kind == ir::TypeKind::Scalar;
  const ValueId y = isComponent ? value : out.extract(value, 1);
  const ValueId negated = out.intrinsic(typeOf(y), Intrinsic::Negate, {y});
  return isComponent ? select(with(address.steps.back().index, Intrinsic::Equal, 1), negated, value)
                     : out.emit(typeOf(value), Op::Insert, {value, negated}, {1});
}

ValueId Rewriter::readVarying(const Address& address) {
  const Leaf leaf = parent.leaves.lookup(address.varying);
  const TypeId type = legal.value(address.type).type;
  ValueId value = flipped({.isPosition = leaf.isFlipped}, out.load(leafPointer(address)));
  if (leaf.first) {
    Values scalars;
    appendScalars(value, scalars);
    return assemble(type, llvm::ArrayRef(scalars).drop_front(std::min<size_t>(*leaf.first, scalars.size())));
  }
  if (leaf.origin)
    value = compute(Intrinsic::Subtract, value, out.load(globalAddress(leaf.origin)));
  if (parent.options.usesDxPositionW && parent.shader[leaf.global].builtin == "FragCoord")
    value = out.emit(typeOf(value), Op::Insert,
                     {value, compute(Intrinsic::Divide, out.real(Scalar::Float, 1), out.extract(value, 3))}, {3});
  return reshape(value, type);
}

void Rewriter::writeVarying(const Address& address, ValueId value) {
  const Leaf leaf = parent.leaves.lookup(address.varying);
  const ValueId pointer = leafPointer(address);
  const TypeId stored = shapeOf(pointer).element;
  if (parent.shader[leaf.global].storage == Storage::Input)
    return parent.unsupported(out.place, "writing to an input");
  if (leaf.first) {
    Values scalars;
    appendScalars(value, scalars);
    for (uint32_t i = 0; i < scalars.size() && *leaf.first + i < types[stored].count; ++i)
      out.store(out.elementAddress(pointer, word(*leaf.first + i)), reshape(scalars[i], types[stored].element));
    return;
  }
  value = reshape(value, stored);
  out.store(pointer, flipped({.isPosition = leaf.isFlipped}, value));
}

/// The variable that a fragment shader's input was read from.
ValueId Rewriter::inputBehind(ValueId value, bool isPerVertex) {
  const std::function<ValueId(ValueId)> sourceOf = [&](ValueId each) {
    const ir::Inst* taken = ir::definedBy(out.function, each, Op::Extract);
    const ir::Inst* made = taken ? ir::definedBy(out.function, sourceOf(taken->operands[0]), Op::Construct) : nullptr;
    return made ? sourceOf(made->operands[taken->immediates[0]]) : each;
  };
  const ir::Inst* loaded = ir::definedBy(out.function, sourceOf(value), Op::Load);
  const ValueId root = loaded ? ir::rootOf(out.function, loaded->operands[0]) : ValueId();
  const ir::Inst* global = root ? ir::definedBy(out.function, root, Op::GlobalAddress) : nullptr;
  for (const auto& [varying, leaf] : parent.leaves) {
    if (!global || leaf.global.index != global->immediates[0] || !varying->location ||
        parent.entry.stage != Stage::Fragment)
      continue;
    if (isPerVertex && !leaf.isArrayed)
      parent.isStale |= parent.discoveries.perVertex.insert(varying).second;
    return root;
  }
  parent.unsupported(out.place, "evaluating anything but an input of the fragment shader itself");
  return value;
}

} // namespace patois::shader
