#include "compiler/targets/shader/emitter.h"

#include "compiler/transforms/replacements.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::shader {

using ir::Intrinsic;
using ir::Op;
using ir::TypeKind;

TypeId shapeWith(ir::TypeTable& types, Scalar scalar, uint32_t count) {
  if (count == 1)
    return types.scalar(scalar);
  return count > 4 ? types.array(types.scalar(scalar), count) : types.vector(scalar, count);
}

TypeId Emitter::withScalar(TypeId shape, Scalar scalar) {
  return shapeWith(types, scalar, std::max(types[shape].count, 1U));
}

ValueId Emitter::constantLike(TypeId type, double number) {
  const Scalar scalar = types[type].scalar;
  const ValueId value = isReal(scalar) ? out.real(scalar, number) : out.integer(scalar, static_cast<int64_t>(number));
  return types[type].kind == TypeKind::Scalar ? value : out.emit(type, Op::Splat, {value});
}

ValueId Emitter::compute(Intrinsic which, ValueId a, ValueId b) {
  return out.intrinsic(ir::compares(which) ? withScalar(typeOf(a), Scalar::Bool) : typeOf(a), which, {a, b});
}

ValueId Emitter::convert(ValueId value, Scalar to) {
  const Scalar from = shapeOf(value).scalar;
  if (from == to)
    return value;
  if (const auto known = ir::constantOf(out.function, value);
      known && isInteger(from) && isInteger(to) && *known >= 0 && *known <= INT8_MAX)
    return out.integer(to, *known);
  return out.intrinsic(withScalar(typeOf(value), to), Intrinsic::Convert, {value});
}

ValueId Emitter::reinterpret(ValueId value, TypeId to) {
  return typeOf(value) == to ? value : out.intrinsic(to, Intrinsic::BitCast, {value});
}

void Emitter::appendScalars(ValueId value, Values& scalars) {
  if (shapeOf(value).kind == TypeKind::Scalar)
    return scalars.push_back(value);
  for (uint32_t i = 0; i < ir::elementCount(shapeOf(value)); ++i)
    appendScalars(out.extract(value, i), scalars);
}

ValueId Emitter::assembleFrom(TypeId type, llvm::ArrayRef<ValueId>& scalars) {
  if (scalars.empty())
    return out.zero(type);
  if (types[type].kind == TypeKind::Scalar)
    return convert(std::exchange(scalars, scalars.drop_front()).front(), types[type].scalar);
  Values parts;
  for (uint32_t i = 0; i < ir::elementCount(types[type]); ++i)
    parts.push_back(assembleFrom(ir::elementType(types[type], i), scalars));
  return out.emit(type, Op::Construct, parts);
}

ValueId Emitter::reshape(ValueId value, TypeId type) {
  if (typeOf(value) == type)
    return value;
  if (isShape(shapeOf(value)) && isShape(types[type]) && shapeOf(value).count == types[type].count)
    return convert(value, types[type].scalar);
  Values scalars;
  appendScalars(value, scalars);
  return assemble(type, scalars);
}

ValueId Emitter::select(ValueId condition, ValueId then, ValueId otherwise) {
  const TypeId type = typeOf(then);
  if (isShape(types[type])) {
    if (shapeOf(condition).count != types[type].count)
      condition = out.emit(withScalar(type, Scalar::Bool), Op::Splat, {condition});
    return out.intrinsic(type, Intrinsic::Select, {condition, then, otherwise});
  }
  const ir::InstId choice = out.control(Op::If, {condition}, 2);
  for (const auto [side, value] : llvm::zip(out.function.insts[choice].blocks, Values{then, otherwise})) {
    const llvm::SaveAndRestore inside(out.block, side);
    out.exit(choice, {value});
  }
  return out.addResult(choice, type);
}

ValueId Emitter::any(ValueId value) {
  const TypeId flag = types.scalar(Scalar::Bool);
  if (isShape(shapeOf(value))) {
    value = convert(value, Scalar::Bool);
    return typeOf(value) == flag ? value : out.intrinsic(flag, Intrinsic::Any, {value});
  }
  ValueId result = any(out.extract(value, 0));
  for (uint32_t i = 1; i < shapeOf(value).count; ++i)
    result = compute(Intrinsic::Or, result, any(out.extract(value, i)));
  return result;
}

void expandIntrinsics(ir::TypeTable& types, ir::Function& function,
                      llvm::function_ref<Expansion(Emitter&, ir::Inst&)> expand) {
  std::vector<ir::BlockId> blocks;
  ir::forEachBlock(function, function.body, [&](ir::BlockId block) { blocks.push_back(block); });

  ir::Builder out(types, function);
  Emitter emitter(out);
  transforms::Replacements replacements;
  for (const ir::BlockId block : blocks)
    for (const ir::InstId id : std::exchange(function.blocks[block].insts, {})) {
      ir::Inst& inst = function.insts[id];
      const uint32_t firstNew = function.insts.size();
      out.block = block;
      out.place = inst.place;
      const Expansion expansion = inst.op == Op::Intrinsic ? expand(emitter, inst) : std::nullopt;
      for (uint32_t i = firstNew; i < function.insts.size(); ++i)
        function.insts[ir::InstId(i)].flags |= inst.flags & ir::Precise;

      if (!expansion) {
        function.blocks[block].insts.push_back(id);
      } else if (*expansion) {
        Name& name = function.values[*expansion].name;
        name = name ? name : function.values[inst.results[0]].name;
        replacements.set(inst.results[0], *expansion);
      }
    }
  replacements.apply(function);
}

} // namespace patois::shader
