#include "runtime/debug/values.h"

#include "analysis/ir/print.h"
#include "analysis/ir/walk.h"
#include "compiler/targets/flat/cells.h"
#include "runtime/data/texture.h"
#include "runtime/interpreter/scalars.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace patois::debug {
namespace {

using interpreter::addressOf;
using interpreter::Segment;
using ir::AddressSpace;
using ir::ResourceKind;
using ir::TypeKind;

constexpr uint64_t mostPartsInText = 8;
constexpr unsigned deepestText = 3;
constexpr uint32_t noConformance = 0xFFFFFFFF;

uint64_t sizeOf(const flat::Held& held) { return held.layout->sizeOf(held.type, held.space); }

/// A `bool` is as wide as its layout says.
flat::Type storedAs(const Datum& scalar) {
  return scalar.type().scalar == Scalar::Bool ? flat::unsignedType(sizeOf(scalar.held))
                                              : flat::typeOf(scalar.type().scalar);
}

Datum inDeviceMemory(const Datum& holder, layout::Layout& rules, ir::TypeId type, Word address) {
  return {{type, &rules, AddressSpace::Device}, holder.layouts, address};
}

Datum payloadOf(const Datum& value, size_t index) {
  return inDeviceMemory(value, value.layouts->following(layout::Rules::Scalar), value.type().fields[index].type,
                        value.address + layout::Layout::payloadOffset(value.held.space));
}

/// Of a struct, array, vector or matrix.
Datum elementOf(const Datum& whole, uint64_t index) {
  const ir::Type& type = whole.type();
  layout::Layout& layout = *whole.held.layout;
  const AddressSpace space = whole.held.space;
  Datum part{{ir::elementType(type, static_cast<int64_t>(index)), &layout, space}, whole.layouts, whole.address};

  if (type.kind == TypeKind::Struct) {
    part.address += layout.offsetOf(whole.held.type, index, space);
  } else if (type.kind == TypeKind::Matrix) {
    const layout::MatrixStrides strides = layout.stridesOf(whole.held.type, space);
    part.address += index * strides.row;
    part.stride = strides.column;
  } else if (type.kind == TypeKind::Array) {
    part.address += index * layout.strideOf(type.element, space);
  } else {
    part.address += index * (whole.stride != 0 ? whole.stride : sizeOf(part.held));
  }
  return part;
}

bool isAggregate(const ir::Type& type) {
  return llvm::is_contained({TypeKind::Vector, TypeKind::Matrix, TypeKind::Array, TypeKind::Struct}, type.kind);
}

ir::TypeId findWordType(const ir::TypeTable& types) {
  for (uint32_t i = 0; i < types.size(); ++i)
    if (types[ir::TypeId(i)].kind == TypeKind::Scalar && types[ir::TypeId(i)].scalar == Scalar::UInt32)
      return ir::TypeId(i);
  return {};
}

} // namespace

uint64_t Datum::span() const {
  return stride == 0 ? sizeOf(held) : (type().count - 1) * uint64_t{stride} + elementOf(*this, 0).span();
}

Word Inspector::allocate(uint64_t bytes) {
  const uint64_t offset = scratch.size();
  scratch.resize(offset + bytes + 1);
  machine.memory(Segment::Scratch) = {scratch.data(), scratch.size(), false};
  return addressOf(Segment::Scratch, offset);
}

void Inspector::write(Word address, const uint8_t* bytes, uint64_t count) {
  if (uint8_t* room = machine.bytesAt(address, count); room && bytes)
    std::copy_n(bytes, count, room);
}

Word Inspector::read(Word address, flat::Type type) const {
  const uint8_t* bytes = machine.bytesAt(address, bytesOf(type));
  return bytes ? interpreter::loadWord(type, bytes) : 0;
}

std::vector<Variable> Inspector::shownBy(const interpreter::Scope& scope, bool derivatives) {
  std::vector<Variable> variables;
  size_t next = 0;
  for (const auto [shown, held] : llvm::zip(scope.mark->shown, scope.mark->held)) {
    Datum datum{held, kernel.layouts.get()};
    if (shown.role == ir::Shown::Address) {
      datum.address = thread.operandOf(scope, next++);
    } else {
      flat::Cells cells(*held.layout, held.space);
      datum.address = allocate(sizeOf(held));
      for (const flat::Cell& cell : cells.of(held.type)) {
        const Word word = thread.operandOf(scope, next++);
        const uint64_t count = cell.array ? cells.sizeOf(cell.array) : bytesOf(cell.stored);
        write(datum.address + cell.offset,
              cell.array ? machine.bytesAt(word, count) : reinterpret_cast<const uint8_t*>(&word), count);
      }
    }

    if (derivatives == (shown.role == ir::Shown::Derivative))
      variables.push_back({shown.name, derivatives ? ir::typeName(datum.types(), held.type) : shown.type, datum});
  }
  return variables;
}

std::vector<Variable> Inspector::globals() const {
  const flat::Kernel& flattened = machine.code.kernel;
  std::vector<Variable> variables;
  for (const flat::Global& placed : flattened.globals) {
    const ir::Global& global = kernel.module->globals[placed.id];
    if (global.name.starts_with("__") || llvm::StringRef(global.name).contains('.'))
      continue;

    const Word start = global.kind == ir::GlobalKind::Parameter     ? machine.launch
                       : global.kind == ir::GlobalKind::GroupShared ? addressOf(Segment::Shared)
                       : flattened.statics                          ? machine.addressOfVariable(flattened.statics)
                                                                    : 0;
    variables.push_back({global.name,
                         ir::typeName(kernel.module->types, global.type),
                         {placed.held, kernel.layouts.get(), start + placed.offset}});
  }
  return variables;
}

std::optional<size_t> Inspector::caseOf(const Datum& datum) const {
  const bool hasId = datum.held.space == AddressSpace::Device;
  const Word word = read(datum.address + (hasId ? layout::conformanceIdOffset : 0), flat::Type::UInt32);
  for (const auto [index, field] : llvm::enumerate(datum.type().fields))
    if (word == (hasId ? field.id : index + 1))
      return index;
  return std::nullopt;
}

Datum Inspector::resolved(const Datum& datum) const {
  const ir::Type& type = datum.type();
  if (layout::isBlock(type))
    return resolved(
        inDeviceMemory(datum, datum.layouts->within(type), type.element, read(datum.address, flat::Type::Address)));
  if (const auto index = type.kind == TypeKind::Union ? caseOf(datum) : std::nullopt)
    return resolved(payloadOf(datum, *index));

  const bool isAtomic = type.kind == TypeKind::Struct && type.fields.size() == 1 && type.fields[0].name == "__value";
  return isAtomic ? elementOf(datum, 0) : datum;
}

Inspector::Contents Inspector::contentsOf(const Datum& resource) const {
  const ir::Type& type = resource.type();
  const Word address = read(resource.address, flat::Type::Address);
  if (type.kind == TypeKind::Pointer) {
    const bool isOwn = interpreter::segmentOf(address) != Segment::Image && resource.held.space != AddressSpace::Device;
    const Datum target = isOwn ? Datum{{type.element, resource.held.layout}, resource.layouts, address}
                               : inDeviceMemory(resource, resource.layouts->within(type), type.element, address);
    return {target, 0, machine.bytesAt(address, target.span()) ? 1U : 0U};
  }

  const ir::TypeId element =
      type.resource == ResourceKind::ByteAddressBuffer ? findWordType(resource.types()) : type.element;
  const uint64_t header = type.resource == ResourceKind::Texture ? sizeof(data::TextureHeader) : 0;
  const uint64_t bytes = read(resource.address + layout::addressBytes, flat::Type::UInt64);
  if (!element || bytes <= header || !machine.bytesAt(address, bytes))
    return {};

  layout::Layout& rules = resource.layouts->within(type);
  const uint64_t stride = std::max<uint64_t>(rules.strideOf(element, AddressSpace::Device), 1);
  return {inDeviceMemory(resource, rules, element, address + header), stride, (bytes - header) / stride};
}

uint64_t Inspector::countParts(const Datum& given) const {
  const Datum datum = resolved(given);
  const ir::Type& type = datum.type();
  if (type.kind == TypeKind::Resource || type.kind == TypeKind::Pointer)
    return contentsOf(datum).count;
  return isAggregate(type) ? ir::elementCount(type) : 0;
}

bool Inspector::isList(const Datum& datum) const {
  return llvm::is_contained({TypeKind::Array, TypeKind::Resource}, resolved(datum).type().kind);
}

Variable Inspector::partOf(const Datum& given, uint64_t index) const {
  const Datum whole = resolved(given);
  const ir::Type& type = whole.type();
  Variable part{.name = "[" + std::to_string(index) + "]"};
  if (isAggregate(type)) {
    part.datum = elementOf(whole, index);
  } else {
    const Contents contents = contentsOf(whole);
    part.datum = contents.first;
    part.datum.address += index * contents.stride;
  }

  if (type.kind == TypeKind::Struct && type.fields[index].name)
    part.name = type.fields[index].name.str();
  else if (type.kind == TypeKind::Vector && type.count <= 4)
    part.name = "xyzw"[index];
  part.type = ir::typeName(whole.types(), part.datum.held.type);
  return part;
}

std::string Inspector::textOf(const Datum& given, unsigned depth) const {
  const Datum datum = resolved(given);
  const ir::Type& type = datum.type();
  if (!machine.bytesAt(datum.address, datum.span()))
    return "(no memory)";
  if (type.kind == TypeKind::Scalar)
    return interpreter::textOf(flat::typeOf(type.scalar), read(datum.address, storedAs(datum)));
  if (type.kind == TypeKind::Union)
    return "(holds nothing)";
  if (type.kind == TypeKind::Pointer)
    return "0x" + llvm::utohexstr(read(datum.address, flat::Type::Address), true);

  const uint64_t count = countParts(datum);
  const bool isUnbound =
      type.kind == TypeKind::Resource && !machine.bytesAt(read(datum.address, flat::Type::Address), 1);
  if (isUnbound || (type.kind == TypeKind::Resource && count == 0))
    return isUnbound ? "(not bound)" : type.name;

  std::vector<std::string> parts;
  const uint64_t room = type.kind == TypeKind::Vector ? mostPartsInText
                        : depth < deepestText         ? mostPartsInText >> depth
                                                      : 0;
  for (uint64_t i = 0; i < std::min(count, room); ++i) {
    const Variable part = partOf(datum, i);
    parts.push_back((type.kind == TypeKind::Struct ? part.name + " = " : "") + textOf(part.datum, depth + 1));
  }
  if (count > room)
    parts.emplace_back("...");

  const std::string inside = llvm::join(parts, ", ");
  if (type.kind == TypeKind::Struct)
    return (given.type().kind == TypeKind::Union ? type.name + " {" : "{") + inside + "}";
  return type.kind == TypeKind::Vector ? "(" + inside + ")" : "[" + inside + "]";
}

Datum Inspector::keep(Datum datum, const Inspector& holder) {
  const Word copy = allocate(datum.span());
  write(copy, holder.machine.bytesAt(datum.address, datum.span()), datum.span());
  datum.address = copy;
  return datum;
}

llvm::Error Inspector::assignCase(const Datum& to, const Datum& from, const Inspector& holder) {
  const std::optional<size_t> given = from.type().kind == TypeKind::Union ? holder.caseOf(from) : std::nullopt;
  const Datum value = given ? payloadOf(from, *given) : from;
  const std::string name = ir::typeName(value.types(), value.held.type);
  const auto& cases = to.type().fields;
  const auto* found =
      llvm::find_if(cases, [&](const ir::Field& each) { return ir::typeName(to.types(), each.type) == name; });
  const bool isEmpty = value.type().kind == TypeKind::Union;
  if (found == cases.end() && !isEmpty)
    return llvm::createStringError("the code was not compiled for a '" + name + "' as '" + to.type().name + "'");

  const bool hasId = to.held.space == AddressSpace::Device;
  const size_t index = found - cases.begin();
  const uint32_t tag = isEmpty ? (hasId ? noConformance : 0) : hasId ? found->id : index + 1;
  write(to.address + (hasId ? layout::conformanceIdOffset : 0), reinterpret_cast<const uint8_t*>(&tag), sizeof tag);
  return isEmpty ? llvm::Error::success() : assign(payloadOf(to, index), value, holder);
}

llvm::Error Inspector::assign(const Datum& to, const Datum& from, const Inspector& holder) {
  const ir::Type& type = to.type();
  if (type.kind == TypeKind::Union)
    return assignCase(to, from, holder);
  if (from.type().kind == TypeKind::Union && holder.caseOf(from))
    return assign(to, payloadOf(from, *holder.caseOf(from)), holder);
  if (type.kind != from.type().kind || (isAggregate(type) && ir::elementCount(type) != ir::elementCount(from.type())))
    return llvm::createStringError("a '" + ir::typeName(from.types(), from.held.type) + "' is no '" +
                                   ir::typeName(to.types(), to.held.type) + "'");

  if (type.kind == TypeKind::Scalar) {
    const Word word = holder.read(from.address, storedAs(from));
    write(to.address, reinterpret_cast<const uint8_t*>(&word), to.span());
  } else if (!isAggregate(type)) {
    write(to.address, holder.machine.bytesAt(from.address, to.span()), to.span());
  }

  for (uint64_t i = 0; isAggregate(type) && i < ir::elementCount(type); ++i)
    if (llvm::Error error = assign(elementOf(to, i), elementOf(from, i), holder))
      return error;
  return llvm::Error::success();
}

} // namespace patois::debug
