#include "compiler/targets/flat/storage.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::flat {

using ir::AddressSpace;
using ir::Intrinsic;
using ir::TypeId;
using ir::TypeKind;

namespace {

/// The id of an interface value that holds nothing.
constexpr int64_t noConformance = 0xFFFFFFFF;

Type memoryType(const Cell& cell) { return cell.type == Type::Bool ? Type::UInt32 : cell.type; }

uint64_t offsetIn(const Location& location, const Cell& cell, size_t index) {
  return location.stride != 0 ? index * location.stride : cell.offset;
}

} // namespace

llvm::ArrayRef<Cell> Cells::of(TypeId id, AddressSpace space) {
  const auto [entry, isNew] = known.try_emplace({id, space});
  std::vector<Cell>& cells = entry->second;
  if (!isNew)
    return cells;
  const ir::Type& type = layout.types[id];
  const Type scalar = typeOf(type.scalar);
  switch (type.kind) {
  case TypeKind::Void:
  case TypeKind::Term: break;
  case TypeKind::Scalar: cells.push_back({0, scalar}); break;
  case TypeKind::String: cells.push_back({0, Type::UInt32}); break;
  case TypeKind::Array: cells.push_back({0, Type::ThreadAddress, id}); break;
  case TypeKind::Pointer:
    cells.push_back({0, type.space == AddressSpace::Thread ? Type::ThreadAddress : Type::Address});
    break;
  case TypeKind::Resource:
    cells.push_back({0, Type::Address});
    if (!layout::isBlock(type))
      cells.push_back({layout::addressBytes, Type::UInt64});
    break;
  case TypeKind::Vector:
    for (uint64_t i = 0; i < type.count; ++i)
      cells.push_back({i * bytesOf(scalar), scalar});
    break;
  case TypeKind::Matrix: {
    const layout::MatrixStrides strides = layout.stridesOf(id, space);
    for (uint64_t row = 0; row < type.count; ++row)
      for (uint64_t column = 0; column < layout.types[type.element].count; ++column)
        cells.push_back({row * strides.row + column * strides.column, scalar});
    break;
  }
  case TypeKind::Struct:
    for (size_t i = 0; i < type.fields.size(); ++i) {
      const uint64_t offset = layout.offsetOf(id, i, space);
      for (const Cell& cell : of(type.fields[i].type, space))
        cells.emplace_back(cell).offset += offset;
    }
    break;
  case TypeKind::Union:
    cells.push_back(space == AddressSpace::Device ? Cell{layout::conformanceIdOffset, Type::UInt32, {}, id}
                                                  : Cell{0, Type::UInt32});
    for (uint64_t i = 0, count = layout.payloadWords(id); i < count; ++i)
      cells.push_back({layout::Layout::payloadOffset(space) + 4 * i, Type::UInt32});
    break;
  }
  return cells;
}

unsigned Cells::commonWidth(TypeId type) {
  unsigned common = 0;
  for (const Cell& cell : of(type)) {
    const unsigned width = cell.array ? commonWidth(layout.types[cell.array].element) : bytesOf(cell.type);
    if (width == 0 || (common != 0 && width != common))
      return 0;
    common = width;
  }
  return common;
}

bool Cells::isPortable(TypeId type) {
  return llvm::all_of(llvm::zip(of(type), of(type, AddressSpace::Device)), [&](const auto& pair) {
    const auto& [here, there] = pair;
    return here.offset == there.offset && (!here.array || isPortable(layout.types[here.array].element));
  });
}

ValueId Storage::toMemory(const Cell& cell, ValueId value) {
  if (!cell.tagOf)
    return out.convert(memoryType(cell), value);
  ValueId id = out.constant(Type::UInt32, noConformance);
  for (const auto [index, field] : llvm::enumerate(layout.types[cell.tagOf].fields))
    id = out.select(out.with(value, Intrinsic::Equal, static_cast<int64_t>(index) + 1),
                    out.constant(Type::UInt32, field.id), id);
  return id;
}

ValueId Storage::fromMemory(const Cell& cell, ValueId value) {
  if (!cell.tagOf)
    return out.convert(cell.type, value);
  // An id that no conformance has is taken for the last one's, which hosts with only one rely on.
  const auto last = static_cast<int64_t>(layout.types[cell.tagOf].fields.size());
  ValueId tag = out.select(out.with(value, Intrinsic::Equal, noConformance), out.constant(Type::UInt32, 0),
                           out.constant(Type::UInt32, last));
  for (const auto [index, field] : llvm::enumerate(layout.types[cell.tagOf].fields))
    tag = out.select(out.with(value, Intrinsic::Equal, field.id),
                     out.constant(Type::UInt32, static_cast<int64_t>(index) + 1), tag);
  return tag;
}

Values Storage::zero(TypeId type) {
  Values values;
  for (const Cell& cell : cells.of(type)) {
    values.push_back(cell.array ? allocate(cell.array) : out.constant(cell.type, 0));
    if (cell.array)
      clear(cell.array, values.back());
  }
  return values;
}

void Storage::clear(TypeId type, ValueId address) {
  for (const Cell& cell : cells.of(type)) {
    const ValueId at = out.offset(address, static_cast<int64_t>(cell.offset));
    if (!cell.array) {
      out.store(at, out.constant(memoryType(cell), 0));
    } else if (const unsigned width = cells.commonWidth(cell.array)) {
      out.append(
          {.op = Op::Clear, .operands = {at}, .immediates = {static_cast<int64_t>(layout.sizeOf(cell.array)), width}});
    } else {
      const ir::Type& array = layout.types[cell.array];
      const auto stride = static_cast<int64_t>(layout.sizeOf(array.element));
      out.repeat(array.count, [&](ValueId index) { clear(array.element, out.offset(at, index, stride)); });
    }
  }
}

Values Storage::load(TypeId type, const Location& from) { return read(type, from, true); }

Values Storage::borrow(TypeId type, const Location& from) { return read(type, from, static_cast<bool>(from.guard)); }

Values Storage::read(TypeId type, const Location& from, bool copiesArrays) {
  const llvm::ArrayRef<Cell> parts = cells.of(type, from.space);
  Values values(parts.size());
  for (const auto [cell, value] : llvm::zip(parts, values)) {
    if (!cell.array)
      continue;
    value = copiesArrays ? allocate(cell.array) : out.offset(from.address, static_cast<int64_t>(cell.offset));
    if (from.guard)
      out.when(out.compute(Type::Bool, Intrinsic::Not, {from.guard}), [&, array = cell.array, to = value] {
        clear(array, to);
        return Values();
      });
  }
  const Values scalars = out.when(from.guard, [&] {
    Values loaded;
    for (const auto [index, cell] : llvm::enumerate(parts)) {
      if (cell.array && !copiesArrays)
        continue;
      const ValueId at = out.offset(from.address, static_cast<int64_t>(offsetIn(from, cell, index)));
      if (cell.array)
        copyArray(cell.array, {values[index]}, {.address = at, .space = from.space, .isConstant = from.isConstant});
      else
        loaded.push_back(fromMemory(cell, out.load(memoryType(cell), at, from.isConstant)));
    }
    return loaded;
  });
  const ValueId* scalar = scalars.begin();
  for (ValueId& value : values)
    if (!value)
      value = *scalar++;
  return values;
}

void Storage::store(TypeId type, const Location& to, llvm::ArrayRef<ValueId> values) {
  out.when(to.guard, [&] {
    for (const auto [index, cell] : llvm::enumerate(cells.of(type, to.space))) {
      const ValueId at = out.offset(to.address, static_cast<int64_t>(offsetIn(to, cell, index)));
      if (cell.array)
        copyArray(cell.array, {at, to.space}, {values[index]});
      else
        out.store(at, toMemory(cell, values[index]));
    }
    return Values();
  });
}

void Storage::copyArray(TypeId array, const Location& to, const Location& from) {
  if (to.address == from.address)
    return;
  const bool isLocal = to.space == AddressSpace::Thread && from.space == AddressSpace::Thread;
  if (const unsigned width = cells.commonWidth(array); isLocal && width != 0) {
    out.append({.op = Op::Copy,
                .operands = {to.address, from.address},
                .immediates = {static_cast<int64_t>(layout.sizeOf(array)), width}});
    return;
  }
  const TypeId element = layout.types[array].element;
  out.repeat(layout.types[array].count, [&](ValueId index) {
    const auto at = [&](Location location) {
      location.address =
          out.offset(location.address, index, static_cast<int64_t>(layout.sizeOf(element, location.space)));
      return location;
    };
    const Values values = read(element, at(from), from.space != AddressSpace::Thread);
    store(element, at(to), values);
  });
}

Values Storage::toWords(TypeId type, llvm::ArrayRef<ValueId> values, size_t count) {
  Values words(std::max<size_t>(count, wordsIn(type)));
  pack(type, values, 0, words);
  words.resize(count);
  for (ValueId& word : words)
    if (!word)
      word = out.constant(Type::UInt32, 0);
  return words;
}

void Storage::pack(TypeId type, llvm::ArrayRef<ValueId> values, uint64_t offset, Values& words) {
  for (const auto [cell, value] : llvm::zip(packed.of(type, AddressSpace::Device), values)) {
    const uint64_t at = offset + cell.offset;
    if (cell.array) {
      const TypeId element = layout.types[cell.array].element;
      for (uint64_t i = 0; i < layout.types[cell.array].count; ++i)
        pack(element, borrow(element, {out.offset(value, static_cast<int64_t>(i * layout.sizeOf(element)))}),
             at + i * packed.layout.strideOf(element, AddressSpace::Device), words);
      continue;
    }
    const ValueId bits = out.bitCast(unsignedType(bytesOf(cell.type)), toMemory(cell, value));
    ValueId low = out.convert(Type::UInt32, bits);
    if (at % 4 != 0)
      low = out.with(low, Intrinsic::ShiftLeft, static_cast<int64_t>(8 * (at % 4)));
    ValueId& word = words[at / 4];
    word = word ? out.intrinsic(Type::UInt32, Intrinsic::BitOr, {word, low}) : low;
    if (bytesOf(cell.type) == 8)
      words[at / 4 + 1] = out.convert(Type::UInt32, out.with(bits, Intrinsic::ShiftRight, 32));
  }
}

Values Storage::fromWords(TypeId type, llvm::ArrayRef<ValueId> words, uint64_t offset) {
  const auto word = [&](uint64_t index) { return index < words.size() ? words[index] : out.constant(Type::UInt32, 0); };
  Values values;
  for (const Cell& cell : packed.of(type, AddressSpace::Device)) {
    const uint64_t at = offset + cell.offset;
    if (cell.array) {
      const TypeId element = layout.types[cell.array].element;
      const ValueId array = values.emplace_back(allocate(cell.array));
      for (uint64_t i = 0; i < layout.types[cell.array].count; ++i) {
        const Values item = fromWords(element, words, at + i * packed.layout.strideOf(element, AddressSpace::Device));
        store(element, {out.offset(array, static_cast<int64_t>(i * layout.sizeOf(element)))}, item);
      }
      continue;
    }
    ValueId bits = word(at / 4);
    if (at % 4 != 0)
      bits = out.with(bits, Intrinsic::ShiftRight, static_cast<int64_t>(8 * (at % 4)));
    bits = out.convert(unsignedType(bytesOf(cell.type)), bits);
    if (bytesOf(cell.type) == 8) {
      const ValueId high = out.with(out.convert(Type::UInt64, word(at / 4 + 1)), Intrinsic::ShiftLeft, 32);
      bits = out.intrinsic(Type::UInt64, Intrinsic::BitOr, {bits, high});
    }
    values.push_back(fromMemory(cell, out.bitCast(memoryType(cell), bits)));
  }
  return values;
}

} // namespace patois::flat
