#include "compiler/targets/shader/legal_types.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::shader {

using ir::TypeId;
using ir::TypeKind;
using layout::Rules;

constexpr ir::AddressSpace device = ir::AddressSpace::Device;

layout::Layout& LegalTypes::layout(Rules rules) {
  return layouts.try_emplace(rules, types, rowMajorMatrices, rules, layout::Resources::Descriptors).first->second;
}

const LegalTypes::Mapped& LegalTypes::value(TypeId source) {
  const auto known = values.find(source);
  return known != values.end() ? known->second : values.emplace(source, computeValue(source)).first->second;
}

const LegalTypes::Mapped& LegalTypes::host(TypeId source, Rules rules) {
  const auto known = hosts.find({source, rules});
  return known != hosts.end() ? known->second
                              : hosts.emplace(std::pair(source, rules), computeHost(source, rules)).first->second;
}

LegalTypes::Mapped LegalTypes::computeValue(TypeId source) {
  const ir::Type& type = types[source];
  const TypeId word = types.scalar(Scalar::UInt32);
  switch (type.kind) {
  case TypeKind::Void:
  case TypeKind::Term: return {};
  case TypeKind::Scalar: return {source};
  case TypeKind::Vector: return {type.count == 0 ? TypeId() : shape(type.scalar, type.count)};
  case TypeKind::String: return {word};
  case TypeKind::Pointer: return {types.scalar(Scalar::UInt64)};
  case TypeKind::Resource: return {types.vector(Scalar::UInt32, 2)};
  case TypeKind::Matrix:
    if (isReal(type.scalar) && std::min(type.count, types[type.element].count) > 1 &&
        std::max(type.count, types[type.element].count) <= 4)
      return {types.matrix(type.scalar, type.count, types[type.element].count)};
    [[fallthrough]];
  case TypeKind::Array: {
    const TypeId element = value(type.element).type;
    if (!element || type.count == 0)
      return {};
    return {types.intern({.kind = TypeKind::Array, .element = element, .count = type.count, .term = type.term})};
  }
  case TypeKind::Union: {
    const TypeId result = types.declare(TypeKind::Struct, type.name);
    const uint64_t words = std::max<uint64_t>(layout(Rules::Scalar).payloadWords(source), 1);
    types.setFields(result, {{Name("tag"), word}, {Name("payload"), types.array(word, words)}});
    return {result};
  }
  case TypeKind::Struct: break;
  }
  Mapped mapped;
  llvm::SmallVector<ir::Field, 0> fields;
  for (const ir::Field& field : type.fields) {
    const TypeId legal = value(field.type).type;
    mapped.fields.push_back(legal ? static_cast<int>(fields.size()) : -1);
    if (legal)
      fields.push_back({field.name, legal});
  }
  if (!fields.empty())
    types.setFields(mapped.type = types.declare(TypeKind::Struct, type.name), std::move(fields));
  return mapped;
}

TypeId LegalTypes::hostArray(TypeId element, uint32_t count, uint64_t stride, TermId length) {
  return types.intern({.kind = TypeKind::Array,
                       .flavor = static_cast<uint32_t>(stride),
                       .element = element,
                       .count = count,
                       .term = length});
}

TypeId LegalTypes::hostBlock(const std::string& name, llvm::StringRef field, TypeId contents, uint64_t size) {
  const TypeId block = types.declare(TypeKind::Struct, name);
  types.setFields(block, {{Name(field), contents}});
  types.setPayloadBytes(block, size);
  return block;
}

LegalTypes::Mapped LegalTypes::computeHost(TypeId source, Rules rules) {
  const ir::Type& type = types[source];
  const Scalar scalar = type.scalar == Scalar::Bool ? Scalar::UInt32 : type.scalar;
  layout::Layout& engine = layout(rules);
  switch (type.kind) {
  case TypeKind::Scalar: return {types.scalar(scalar)};
  case TypeKind::Vector:
    return {type.count > 4 ? hostArray(types.scalar(scalar), type.count, bitWidth(scalar) / 8)
                           : shape(scalar, type.count)};
  case TypeKind::Resource: return {};
  case TypeKind::Matrix: {
    const layout::MatrixStrides strides = engine.stridesOf(source, device);
    const uint32_t columns = types[type.element].count;
    return {engine.isRowMajor(source) ? hostArray(shape(scalar, columns), type.count, strides.row)
                                      : hostArray(shape(scalar, type.count), columns, strides.column)};
  }
  case TypeKind::Array: {
    const TypeId element = type.flavor == layout::emptyArray ? TypeId() : host(type.element, rules).type;
    return {element ? hostArray(element, type.count, engine.strideOf(type.element, device), type.term) : TypeId()};
  }
  case TypeKind::Union: {
    const TypeId result = types.declare(TypeKind::Struct, type.name);
    llvm::SmallVector<ir::Field, 0> fields;
    for (uint32_t offset = 0; offset < engine.sizeOf(source, device); offset += 4)
      fields.push_back({Name("word" + std::to_string(offset / 4)), types.scalar(Scalar::UInt32), offset});
    types.setPayloadBytes(result, 4 * fields.size());
    types.setFields(result, std::move(fields));
    return {result};
  }
  case TypeKind::Struct: return hostStruct(source, rules);
  default: return {value(source).type};
  }
}

LegalTypes::Mapped LegalTypes::hostStruct(TypeId source, Rules rules) {
  const ir::Type& type = types[source];
  layout::Layout& engine = layout(rules);
  std::vector<std::pair<uint64_t, size_t>> order;
  for (const auto [index, field] : llvm::enumerate(type.fields)) {
    const bool isOpenEnd = index + 1 == type.fields.size();
    if (host(field.type, rules).type && (isOpenEnd || engine.sizeOf(field.type, device) != 0))
      order.emplace_back(engine.offsetOf(source, index, device), index);
  }
  llvm::sort(order);
  Mapped mapped{.fields = std::vector(type.fields.size(), -1)};
  llvm::SmallVector<ir::Field, 0> fields;
  for (const auto& [offset, index] : order) {
    mapped.fields[index] = static_cast<int>(fields.size());
    fields.push_back(
        {type.fields[index].name, host(type.fields[index].type, rules).type, static_cast<uint32_t>(offset)});
  }
  if (fields.empty())
    return mapped;
  mapped.type = types.declare(TypeKind::Struct, type.name);
  types.setFields(mapped.type, std::move(fields));
  types.setPayloadBytes(mapped.type, std::max<uint64_t>(engine.sizeOf(source, device), 1));
  return mapped;
}

} // namespace patois::shader
