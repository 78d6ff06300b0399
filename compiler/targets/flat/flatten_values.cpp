// Flattens aggregates, addresses and the checks on indices.
#include "compiler/targets/flat/flattener.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::flat {

using ir::AddressSpace;
using ir::Intrinsic;
using ir::TypeKind;

Item FunctionFlattener::value(const ir::Inst& inst) {
  if (inst.op == ir::Op::Intrinsic)
    return intrinsic(inst);
  if (inst.results.empty())
    return {};
  const ir::TypeId type = typeOf(inst.results[0]);
  const ir::ValueId first = inst.operands.empty() ? ir::ValueId() : inst.operands[0];
  const auto immediate = [&] { return out.constant(Type::UInt32, inst.immediates[0]); };
  const auto index = [&] { return cellsOf(inst.operands[1])[0]; };
  const auto pointer = [](const Location& location) { return Item{{location.address}, location}; };

  switch (inst.op) {
  case ir::Op::Constant:
    if (types[type].kind != TypeKind::String)
      return {{out.constant(parent.cells.of(type)[0].type, inst.immediates[0])}};
    parent.kernel.strings.push_back(inst.text.str());
    return {{out.constant(Type::UInt32, static_cast<int64_t>(parent.kernel.strings.size()) - 1)}};
  case ir::Op::Zero: return {storage.zero(type)};
  case ir::Op::Undefined: {
    Values cells;
    for (const Cell& cell : parent.cells.of(type))
      cells.push_back(cell.array ? storage.allocate(cell.array) : out.constant(cell.type, 0));
    return {cells};
  }
  case ir::Op::Construct: return {construct(inst, type)};
  case ir::Op::Splat: return {Values(parent.cells.of(type).size(), cellsOf(first)[0])};
  case ir::Op::Extract: return {extract(typeOf(first), cellsOf(first), immediate())};
  case ir::Op::ExtractAt: return {extract(typeOf(first), cellsOf(first), index())};
  case ir::Op::Insert: return {insert(type, cellsOf(first), immediate(), plain(inst.operands[1]))};
  case ir::Op::InsertAt: return {insert(type, cellsOf(first), index(), plain(inst.operands[2]))};
  case ir::Op::Wrap: {
    Values cells = {out.constant(Type::UInt32, inst.immediates[0] + 1)};
    cells.append(storage.toWords(typeOf(first), plain(first), parent.cells.layout.payloadWords(type)));
    return {cells};
  }
  // Under tag 0 the payload is zero, and so is every case read from it.
  case ir::Op::Unwrap: return {storage.fromWords(type, llvm::ArrayRef(cellsOf(first)).drop_front())};
  case ir::Op::Tag: return {{cellsOf(first)[0]}};
  case ir::Op::Variable:
    if (const auto number = parent.tables.of(inst))
      return pointer(table(*number));
    return pointer({storage.allocate(types[type].element)});
  case ir::Op::GlobalAddress: return pointer(global(ir::GlobalId(inst.immediates[0])));
  case ir::Op::FieldAddress: {
    Location field = locationOf(first);
    const int64_t offset = storage.cellsAt(field).offsetOf(types[typeOf(first)].element, inst.immediates[0]);
    field.address = out.offset(field.address, offset);
    return pointer(field);
  }
  case ir::Op::ElementAddress: return pointer(element(types[typeOf(first)].element, locationOf(first), index()));
  case ir::Op::Load: return {storage.load(type, locationOf(first))};
  default: llvm_unreachable("not an instruction that gives a value");
  }
}

Values FunctionFlattener::construct(const ir::Inst& inst, ir::TypeId type) {
  if (types[type].kind != TypeKind::Array) {
    Values cells;
    for (const ir::ValueId operand : inst.operands)
      cells.append(plain(operand));
    return cells;
  }
  if (const auto number = parent.tables.of(inst))
    return storage.load(type, table(*number));
  const ir::TypeId item = types[type].element;
  const ValueId array = storage.allocate(type);
  for (const auto [index, operand] : llvm::enumerate(inst.operands))
    storage.store(item, {out.offset(array, static_cast<int64_t>(index) * parent.cells.strideOf(item))}, plain(operand));
  return {array};
}

/// The first cell and the number of cells of a field, a row or a component.
std::pair<size_t, size_t> FunctionFlattener::sliceOf(ir::TypeId type, size_t index) {
  const ir::Type& whole = types[type];
  if (whole.kind != TypeKind::Struct) {
    const size_t count = parent.cells.of(whole.element).size();
    return {index * count, count};
  }
  size_t start = 0;
  for (size_t i = 0; i < index; ++i)
    start += parent.cells.of(whole.fields[i].type).size();
  return {start, parent.cells.of(whole.fields[index].type).size()};
}

Values FunctionFlattener::extract(ir::TypeId type, const Values& whole, ValueId index) {
  const ir::Type& shape = types[type];
  if (shape.kind == TypeKind::Array)
    return storage.borrow(shape.element, element(type, {whole[0]}, index));
  const auto part = [&](size_t number) {
    const auto [start, count] = sliceOf(type, number);
    return Values(llvm::ArrayRef(whole).slice(start, count));
  };
  const auto known = out.constantOf(index);
  if (known && (shape.kind == TypeKind::Struct || static_cast<uint64_t>(*known) < shape.count))
    return part(*known);
  check(Site::Index, index, out.constant(Type::UInt64, shape.count));
  Values result = storage.zero(shape.element);
  for (uint32_t i = 0; i < shape.count; ++i)
    result = select(shape.element, out.with(index, Intrinsic::Equal, i), part(i), result);
  return result;
}

Values FunctionFlattener::insert(ir::TypeId type, Values whole, ValueId index, const Values& part) {
  const ir::Type& shape = types[type];
  if (shape.kind == TypeKind::Array) {
    const Values copy = storage.load(type, {whole[0]});
    storage.store(shape.element, element(type, {copy[0]}, index), part);
    return copy;
  }
  const auto known = out.constantOf(index);
  if (known && (shape.kind == TypeKind::Struct || static_cast<uint64_t>(*known) < shape.count)) {
    llvm::copy(part, whole.begin() + sliceOf(type, *known).first);
    return whole;
  }
  check(Site::Index, index, out.constant(Type::UInt64, shape.count));
  for (size_t i = 0; i < whole.size(); ++i) {
    const ValueId isHere = out.with(index, Intrinsic::Equal, static_cast<int64_t>(i / part.size()));
    whole[i] = out.select(isHere, part[i % part.size()], whole[i]);
  }
  return whole;
}

Location FunctionFlattener::element(ir::TypeId type, Location whole, ValueId index) {
  const ir::Type& shape = types[type];
  Cells& cells = storage.cellsAt(whole);
  int64_t stride = whole.stride != 0               ? whole.stride
                   : shape.kind == TypeKind::Array ? cells.strideOf(shape.element)
                                                   : cells.sizeOf(shape.element);
  whole.stride = 0;
  if (shape.kind == TypeKind::Matrix) {
    const layout::MatrixStrides strides = cells.stridesOf(type);
    stride = strides.row;
    whole.stride = strides.column == cells.sizeOf(types[shape.element].element) ? 0 : strides.column;
  }
  if (const ValueId isInside =
          shape.count != 0 ? check(Site::Index, index, out.constant(Type::UInt64, shape.count)) : ValueId())
    whole.guard = whole.guard ? out.intrinsic(Type::Bool, Intrinsic::BitAnd, {whole.guard, isInside}) : isInside;
  whole.address = out.offset(whole.address, index, stride);
  return whole;
}

Location FunctionFlattener::table(size_t number) {
  return {out.emit(Type::Address, {.op = Op::Table, .immediates = {static_cast<int64_t>(number)}}),
          AddressSpace::Device, &parent.memories.tables};
}

Location FunctionFlattener::global(ir::GlobalId id) {
  if (const auto number = parent.tables.of(id))
    return table(*number);
  const auto offset = static_cast<int64_t>(parent.globalOffsets[id.index]);
  switch (parent.module.globals[id].kind) {
  case ir::GlobalKind::Static: return {statics ? out.offset(statics, offset) : out.variable(0)};
  case ir::GlobalKind::GroupShared:
    return {out.offset(out.emit(Type::Address, {.op = Op::Shared}), offset), AddressSpace::GroupShared};
  case ir::GlobalKind::Shared:
  case ir::GlobalKind::Parameter: break;
  }
  return {.address = out.offset(out.emit(Type::Address, {.op = Op::Launch}), offset),
          .space = AddressSpace::Device,
          .cells = &parent.memories.uniforms,
          .isConstant = true};
}

ValueId FunctionFlattener::check(Site::Kind kind, ValueId index, ValueId count, ValueId address) {
  const auto knownIndex = out.constantOf(index);
  const auto knownCount = out.constantOf(count);
  if (kind == Site::Index && (!parent.options.checkIndices || isIndexInBounds))
    return {};
  if (knownIndex && knownCount && static_cast<uint64_t>(*knownIndex) < static_cast<uint64_t>(*knownCount))
    return {};
  // A negative index is a large unsigned one. Narrow comparisons are the cheaper in vectors.
  const bool isNarrow = bytesOf(out.typeOf(index)) <= 4 && knownCount && *knownCount <= INT32_MAX;
  const Type width = isNarrow ? Type::UInt32 : Type::UInt64;
  const ValueId isInside =
      out.intrinsic(Type::Bool, Intrinsic::Less, {out.convert(width, index), out.convert(width, count)});
  out.when(out.compute(Type::Bool, Intrinsic::Not, {isInside}), [&] {
    report({kind, place}, index, count, address);
    return Values();
  });
  return isInside;
}

void FunctionFlattener::report(Site site, ValueId index, ValueId count, ValueId address) {
  const auto as = [&](Type type, ValueId value) { return value ? out.convert(type, value) : out.constant(type, 0); };
  out.append({.op = Op::Call,
              .operands = {out.constant(Type::UInt32, parent.addSite(std::move(site))), as(Type::Int64, index),
                           as(Type::UInt64, count), as(Type::Address, address)},
              .callee = parent.reporter()});
}

Location FunctionFlattener::locationOf(ir::ValueId id) {
  const Item& item = frame->items[id.index];
  if (item.location)
    return *item.location;
  if (out.typeOf(item.cells[0]) == Type::ThreadAddress)
    return {item.cells[0]};
  const ir::Type& pointer = types[typeOf(id)];
  const AddressSpace space = pointer.space == AddressSpace::Thread ? AddressSpace::Device : pointer.space;
  return {item.cells[0], space, &parent.memories.within(pointer)};
}

Values FunctionFlattener::plain(const Item& item, ir::TypeId type) {
  const ir::Type& pointer = types[type];
  if (pointer.kind != TypeKind::Pointer)
    return item.cells;
  const Type wanted = parent.cells.of(type)[0].type;
  ValueId address = item.cells[0];
  const bool isLocal = out.typeOf(address) == Type::ThreadAddress;
  if (out.typeOf(address) != wanted)
    parent.kernel.needsPlainThreads = true;

  Cells& expected = parent.memories.within(pointer);
  Cells& actual = item.location ? storage.cellsAt(*item.location) : isLocal ? parent.cells : expected;
  if (item.location && item.location->stride != 0) {
    parent.unsupported(place, "keeping the address of a row of a column-major matrix");
  } else if (!actual.agreesWith(expected, pointer.element)) {
    parent.exposesThreadLayout |= &actual == &parent.cells || &expected == &parent.cells;
    parent.unsupported(place, "keeping this address in a pointer that has another layout");
  }

  if (item.location && item.location->guard) {
    // Out of bounds, it points to zeros of its own if it is thread storage, and is null otherwise.
    const ValueId elsewhere = isLocal ? storage.allocate(pointer.element) : out.constant(Type::Address, 0);
    if (isLocal)
      out.when(out.compute(Type::Bool, Intrinsic::Not, {item.location->guard}), [&] {
        storage.clear(pointer.element, elsewhere);
        return Values();
      });
    address = out.select(item.location->guard, address, elsewhere);
  }
  return {out.convert(wanted, address)};
}

} // namespace patois::flat
