#include "compiler/autodiff/tangents.h"

#include "analysis/ir/walk.h"
#include "compiler/autodiff/counting.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::autodiff {
using namespace ir;
namespace {

/// Longer arrays are summed by a loop.
constexpr uint32_t longestUnrolledSum = 4;

bool isNumeric(const Type& type) { return type.kind >= TypeKind::Scalar && type.kind <= TypeKind::Matrix; }

} // namespace

TypeId Tangents::typeOf(TypeId type) {
  if (const auto found = tangentTypes.find(type); found != tangentTypes.end())
    return found->second;
  TypeId tangent;
  if (isNumeric(types[type]))
    tangent = isReal(types[type].scalar) ? type : TypeId();
  else if (types[type].kind >= TypeKind::Array && types[type].kind <= TypeKind::Union)
    tangent = instances.tangentOf(type).type;
  return tangentTypes[type] = tangent;
}

bool Tangents::isHandle(TypeId type) {
  if (isNumeric(types[type]) || !typeOf(type))
    return false;
  return types[type].kind == TypeKind::Array ? isHandle(types[type].element) : instances.tangentOf(type).isPointer;
}

int64_t Tangents::partOf(TypeId type, int64_t index) {
  const TypeId tangent = typeOf(type);
  if (!tangent)
    return -1;
  if (types[type].element)
    return index;
  const auto& fields = instances.tangentOf(type).fields;
  const int part = static_cast<size_t>(index) < fields.size() ? fields[index] : -1;
  return part >= 0 && typeOf(types[type].fields[index].type) ? part : -1;
}

bool Tangents::reaches(const Function& function, ValueId pointer) {
  const Inst* address = definitionOf(function, pointer);
  if (!address || (address->op != Op::FieldAddress && address->op != Op::ElementAddress))
    return static_cast<bool>(typeOf(types[function.typeOf(pointer)].element));
  const ValueId base = address->operands[0];
  return reaches(function, base) && partOf(types[function.typeOf(base)].element,
                                           address->op == Op::FieldAddress ? address->immediates[0] : 0) >= 0;
}

bool Tangents::isOpaque(TypeId type) {
  if (types[type].kind != TypeKind::Struct || !typeOf(type))
    return false;
  const Tangent& tangent = instances.tangentOf(type);
  const auto mapped = static_cast<size_t>(llvm::count_if(tangent.fields, [](int part) { return part >= 0; }));
  return tangent.isPointer || tangent.zero || tangent.add || types[tangent.type].kind != TypeKind::Struct ||
         mapped != types[tangent.type].fields.size();
}

bool Tangents::isOptional(TypeId type) {
  return types[type].kind == TypeKind::Struct && instances.tangentOf(type).isOptional;
}

TypeId Tangents::ownerOf(TypeId type, size_t part) {
  const Type& tangent = types[typeOf(type)];
  if (types[type].kind == TypeKind::Array)
    return types[type].element;
  for (size_t i = 0; i < types[type].fields.size(); ++i)
    if (partOf(type, static_cast<int64_t>(i)) == static_cast<int64_t>(part))
      return types[type].fields[i].type;
  const TypeId own = tangent.element ? tangent.element : tangent.fields[part].type;
  return typeOf(own) == own ? own : TypeId();
}

bool Tangents::hasCustomZero(TypeId type) {
  if (!type || isNumeric(types[type]))
    return false;
  if (types[type].kind == TypeKind::Array)
    return hasCustomZero(types[type].element);
  if (instances.tangentOf(type).zero)
    return true;
  const Type& tangent = types[typeOf(type)];
  for (size_t i = 0; tangent.kind == TypeKind::Struct && i < tangent.fields.size(); ++i)
    if (hasCustomZero(ownerOf(type, i)))
      return true;
  return false;
}

ValueId Tangents::zero(Builder& builder, TypeId type) {
  const TypeId tangent = typeOf(type);
  if (!hasCustomZero(type))
    return builder.zero(tangent);
  if (const FunctionId custom = types[type].kind == TypeKind::Array ? FunctionId() : instances.tangentOf(type).zero)
    return builder.call(tangent, custom, {});
  llvm::SmallVector<ValueId> parts;
  for (uint32_t i = 0; i < elementCount(types[tangent]); ++i) {
    const TypeId owner = ownerOf(type, i);
    parts.push_back(owner ? zero(builder, owner) : builder.zero(elementType(types[tangent], i)));
  }
  return builder.emit(tangent, Op::Construct, parts);
}

ValueId Tangents::add(Builder& builder, TypeId type, ValueId a, ValueId b) {
  const TypeId tangent = typeOf(type);
  const Type& shape = types[tangent];
  if (types[type].kind == TypeKind::Struct)
    if (const FunctionId custom = instances.tangentOf(type).add)
      return builder.call(tangent, custom, {a, b});
  if (isNumeric(shape))
    return builder.intrinsic(tangent, Intrinsic::Add, {a, b});
  if (shape.kind == TypeKind::Union)
    return addUnions(builder, type, a, b);
  if (shape.kind == TypeKind::Array && shape.count > longestUnrolledSum) {
    const ValueId sum = builder.variable(tangent);
    builder.store(sum, a);
    addInto(builder, types[type].kind == TypeKind::Array ? type : tangent, sum, b);
    return builder.load(sum);
  }
  llvm::SmallVector<ValueId> parts;
  for (uint32_t i = 0; i < elementCount(shape); ++i) {
    parts.push_back(builder.extract(a, i));
    if (const TypeId owner = ownerOf(type, i))
      parts.back() = add(builder, owner, parts.back(), builder.extract(b, i));
  }
  if (isOptional(type))
    parts[0] = builder.intrinsic(shape.fields[0].type, Intrinsic::Or, {parts[0], builder.extract(b, 0)});
  return builder.emit(tangent, Op::Construct, parts);
}

ValueId Tangents::addUnions(Builder& builder, TypeId type, ValueId a, ValueId b) {
  const TypeId tangent = typeOf(type);
  const auto& cases = types[tangent].fields;
  const BlockId outer = builder.block;
  const InstId id =
      builder.control(Op::Switch, {builder.emit(types.scalar(Scalar::UInt32), Op::Tag, {a})}, cases.size() + 1);
  Inst& choice = builder.function.insts[id];
  for (size_t i = 0; i < cases.size(); ++i) {
    const auto index = static_cast<int64_t>(i);
    choice.immediates.push_back(index + 1);
    builder.block = choice.blocks[i];
    ValueId sum = builder.emit(cases[i].type, Op::Unwrap, {a}, {index});
    if (const TypeId owner = ownerOf(type, i))
      sum = add(builder, owner, sum, builder.emit(cases[i].type, Op::Unwrap, {b}, {index}));
    builder.exit(id, {builder.emit(tangent, Op::Wrap, {sum}, {index})});
  }
  builder.block = choice.blocks.back();
  builder.exit(id, {b});
  builder.block = outer;
  return builder.addResult(id, tangent);
}

void Tangents::addInto(Builder& builder, TypeId type, ValueId address, ValueId addend) {
  if (types[type].kind != TypeKind::Array || types[type].count <= longestUnrolledSum) {
    builder.store(address, add(builder, type, builder.load(address), addend));
    return;
  }
  const TypeId element = typeOf(types[type].element);
  forEachIndex(builder, types[type].count, [&](ValueId index) {
    const ValueId part = builder.emit(element, Op::ExtractAt, {addend, index});
    addInto(builder, types[type].element, builder.elementAddress(address, index), part);
  });
}

} // namespace patois::autodiff
