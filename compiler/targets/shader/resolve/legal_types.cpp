#include "compiler/targets/shader/resolve/legal_types.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::shader {

using ir::TypeKind;
using layout::Rules;

constexpr ir::AddressSpace device = ir::AddressSpace::Device;

layout::Layout& LegalTypes::layout(Rules rules) {
  return layouts.try_emplace(rules, types, parameters.rowMajorMatrices, rules, layout::Resources::Descriptors)
      .first->second;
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
  case TypeKind::Vector: return {type.count == 0 ? TypeId() : shapeWith(types, type.scalar, type.count)};
  case TypeKind::String: return {word};
  case TypeKind::Pointer:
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
  layout::Layout& engine = layout(rules);
  const Scalar scalar = engine.storedAs(type.scalar);
  switch (type.kind) {
  case TypeKind::Scalar: return {types.scalar(scalar)};
  case TypeKind::Vector:
    return {type.count > 4 ? hostArray(types.scalar(scalar), type.count, bitWidth(scalar) / 8)
                           : shapeWith(types, scalar, type.count)};
  case TypeKind::Resource: return {};
  case TypeKind::Matrix: {
    const layout::MatrixStrides strides = engine.stridesOf(source, device);
    const uint32_t columns = types[type.element].count;
    return {engine.isRowMajor(source) ? hostArray(shapeWith(types, scalar, columns), type.count, strides.row)
                                      : hostArray(shapeWith(types, scalar, type.count), columns, strides.column)};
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
  case TypeKind::Struct:
    if (const TypeId held = types.isTransparent(source) ? host(layout::heldBy(types, source), rules).type : TypeId())
      return {held};
    return hostStruct(source, rules);
  default: return {value(source).type};
  }
}

void LegalTypes::checkOffset(const ir::Field& field, uint64_t offset, uint64_t end, Rules rules) {
  constexpr Message<Name, uint64_t, uint64_t> overlaps{92041,
                                                       "'{0}' starts at byte {1}, within a field that ends at {2}"};
  constexpr Message<Name, uint64_t, uint64_t> misaligned{
      92042, "'{0}' starts at byte {1}, but must start at a multiple of {2}"};
  const Place place = field.attributes.placeOf(field.attributes.has(Attr::Offset) ? Attr::Offset : Attr::PackOffset);
  const auto report = [&](const auto& message, uint64_t number) {
    const std::string text =
        fillMessage(message.format, {field.name.str(), std::to_string(offset), std::to_string(number)});
    diagnostics.push_back({.code = message.code, .place = place, .message = text});
  };

  // Vulkan and Direct3D let a vector start anywhere within 16 bytes that it does not leave.
  const ir::Type& type = types[field.type];
  const layout::Extent extent = layout(rules).extentOf(field.type, device);
  const bool isLoose = rules == Rules::Scalar || rules == Rules::C;
  uint64_t alignment = extent.alignment;
  if (type.kind == TypeKind::Vector && parameters.target != Target::Wgsl && !isLoose)
    alignment = offset % 16 + extent.size > 16 ? 16 : bitWidth(layout(rules).storedAs(type.scalar)) / 8;

  if (offset < end)
    report(overlaps, end);
  else if (offset % alignment != 0)
    report(misaligned, alignment);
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
  uint64_t end = 0;
  for (const auto& [offset, index] : order) {
    checkOffset(type.fields[index], offset, end, rules);
    end = offset + engine.sizeOf(type.fields[index].type, device);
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
