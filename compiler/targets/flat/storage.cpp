#include "compiler/targets/flat/storage.h"

#include "compiler/transforms/conformance_ids.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::flat {

using ir::AddressSpace;
using ir::Intrinsic;
using ir::TypeId;

namespace {

/// The id of an interface value that holds nothing.
constexpr int64_t noConformance = 0xFFFFFFFF;

uint64_t offsetIn(const Location& location, const Cell& cell, size_t index) {
  return location.stride != 0 ? index * location.stride : cell.offset;
}

} // namespace

ValueId Storage::toMemory(const Cell& cell, ValueId value) {
  if (!cell.tagOf)
    return out.convert(cell.stored, value);
  ValueId id = out.constant(Type::UInt32, noConformance);
  for (const auto [index, field] : llvm::enumerate(types[cell.tagOf].fields))
    id = out.select(out.with(value, Intrinsic::Equal, static_cast<int64_t>(index) + 1),
                    out.constant(Type::UInt32, field.id), id);
  return id;
}

ValueId Storage::fromMemory(const Cell& cell, ValueId value) {
  if (!cell.tagOf)
    return out.convert(cell.type, value);
  const ValueId unknown = out.constant(Type::UInt32, transforms::unknownTagOf(types[cell.tagOf]));
  ValueId tag = out.select(out.with(value, Intrinsic::Equal, noConformance), out.constant(Type::UInt32, 0), unknown);
  for (const auto [index, field] : llvm::enumerate(types[cell.tagOf].fields))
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
      out.store(at, out.constant(cell.stored, cell.tagOf ? noConformance : 0));
    } else if (const unsigned width = cells.commonWidth(cell.array)) {
      out.append({.op = Op::Clear, .operands = {at}, .immediates = {cells.sizeOf(cell.array), width}});
    } else {
      const ir::Type& array = types[cell.array];
      const int64_t stride = cells.strideOf(array.element);
      out.repeat(array.count, [&](ValueId index) { clear(array.element, out.offset(at, index, stride)); });
    }
  }
}

Values Storage::load(TypeId type, const Location& from) { return read(type, from, true); }

Values Storage::borrow(TypeId type, const Location& from) { return read(type, from, static_cast<bool>(from.guard)); }

Values Storage::read(TypeId type, const Location& from, bool copiesArrays) {
  const llvm::ArrayRef<Cell> parts = cellsAt(from).of(type);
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
        copyArray(cell.array, {values[index]},
                  {.address = at, .space = from.space, .cells = from.cells, .isConstant = from.isConstant});
      else
        loaded.push_back(fromMemory(cell, out.load(cell.stored, at, from.isConstant, from.isReadOnly)));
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
    for (const auto [index, cell] : llvm::enumerate(cellsAt(to).of(type))) {
      const ValueId at = out.offset(to.address, static_cast<int64_t>(offsetIn(to, cell, index)));
      if (cell.array)
        copyArray(cell.array, {at, to.space, to.cells}, {values[index]});
      else
        out.store(at, toMemory(cell, values[index]));
    }
    return Values();
  });
}

void Storage::copyArray(TypeId array, const Location& to, const Location& from) {
  if (to.address == from.address)
    return;
  const auto isOwn = [&](const Location& each) {
    return each.space == AddressSpace::Thread && &cellsAt(each) == &cells;
  };
  const bool isLocal = isOwn(to) && isOwn(from);
  if (const unsigned width = cells.commonWidth(array); isLocal && width != 0) {
    out.append({.op = Op::Copy, .operands = {to.address, from.address}, .immediates = {cells.sizeOf(array), width}});
    return;
  }
  const TypeId element = types[array].element;
  out.repeat(types[array].count, [&](ValueId index) {
    const auto at = [&](Location location) {
      location.address = out.offset(location.address, index, cellsAt(location).strideOf(element));
      return location;
    };
    const Values values = read(element, at(from), !isOwn(from));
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
  for (const auto [cell, value] : llvm::zip(packed.of(type), values)) {
    const uint64_t at = offset + cell.offset;
    if (cell.array) {
      const TypeId element = types[cell.array].element;
      for (int64_t i = 0; i < types[cell.array].count; ++i)
        pack(element, borrow(element, {out.offset(value, i * cells.strideOf(element))}),
             at + i * packed.strideOf(element), words);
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
  for (const Cell& cell : packed.of(type)) {
    const uint64_t at = offset + cell.offset;
    if (cell.array) {
      const TypeId element = types[cell.array].element;
      const ValueId array = values.emplace_back(allocate(cell.array));
      for (int64_t i = 0; i < types[cell.array].count; ++i) {
        const Values item = fromWords(element, words, at + i * packed.strideOf(element));
        store(element, {out.offset(array, i * cells.strideOf(element))}, item);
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
    values.push_back(fromMemory(cell, out.bitCast(cell.stored, bits)));
  }
  return values;
}

} // namespace patois::flat
