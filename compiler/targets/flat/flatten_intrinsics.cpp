// Flattens intrinsics: elementwise ones into scalars, and buffers, atomics and printing into memory accesses.
#include "compiler/targets/flat/flattener.h"
#include "compiler/targets/flat/sums.h"
#include "compiler/transforms/loops.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/bit.h>

#include <cstddef>

namespace patois::flat {

using ir::AddressSpace;
using ir::Intrinsic;
using ir::TypeKind;

namespace {

/// The hash that hosts look strings up by: each byte plus 65599 times the hash of those before.
uint32_t hashOf(llvm::StringRef text) {
  uint32_t hash = 0;
  for (const char byte : text)
    hash = hash * 65599 + static_cast<uint32_t>(byte);
  return hash;
}

/// Atomically, by exchanging the word that holds it. Gives what was there before.
ValueId addToHalf(Builder& out, ValueId address, ValueId value) {
  const ValueId number = out.convert(Type::UInt64, address);
  const ValueId word = out.convert(Type::Address, out.with(number, Intrinsic::BitAnd, -4));
  const ValueId shift =
      out.with(out.with(out.convert(Type::UInt32, number), Intrinsic::BitAnd, 2), Intrinsic::Multiply, 8);
  const BlockId outer = out.block;
  const InstId loop = out.control(Op::Loop, {out.load(Type::UInt32, word)}, 1);
  out.function.insts[loop].immediates = {0, 0};
  out.block = out.function.insts[loop].blocks[0];
  const ValueId expected = out.addParameter(out.block, Type::UInt32);
  const ValueId old = out.convert(Type::UInt16, out.compute(Type::UInt32, Intrinsic::ShiftRight, {expected, shift}));
  const ValueId before = out.bitCast(Type::Half, old);
  const ValueId sum = out.bitCast(Type::UInt16, out.compute(Type::Half, Intrinsic::Add, {before, value}));
  const ValueId change = out.convert(Type::UInt32, out.intrinsic(Type::UInt16, Intrinsic::BitXor, {old, sum}));
  const ValueId wanted = out.intrinsic(Type::UInt32, Intrinsic::BitXor,
                                       {expected, out.compute(Type::UInt32, Intrinsic::ShiftLeft, {change, shift})});
  const ValueId seen = out.intrinsic(Type::UInt32, Intrinsic::AtomicCompareExchange, {word, expected, wanted});
  const InstId choice = out.control(Op::If, {out.intrinsic(Type::Bool, Intrinsic::Equal, {seen, expected})}, 2);
  out.append({.op = Op::Unreachable});
  out.block = out.function.insts[choice].blocks[0];
  out.exit(loop, {before});
  out.block = out.function.insts[choice].blocks[1];
  out.append({.op = Op::Next, .operands = {seen}, .target = loop});
  out.block = outer;
  return out.addResult(loop, Type::Half);
}

} // namespace

Item FunctionFlattener::intrinsic(const ir::Inst& inst) {
  const ir::TypeId type = inst.results.empty() ? ir::TypeId() : typeOf(inst.results[0]);
  const ir::ValueId first = inst.operands.empty() ? ir::ValueId() : inst.operands[0];
  switch (inst.intrinsic) {
  case Intrinsic::Detach: return frame->items[first.index];
  case Intrinsic::Watch: return mark(inst);
  case Intrinsic::BitCast: {
    if (types[type].kind == TypeKind::Pointer && types[typeOf(first)].kind == TypeKind::Pointer)
      return castPointer(first, type);
    const Values cells = plain(first);
    if (types[type].kind == TypeKind::Resource && types[typeOf(first)].kind == TypeKind::Resource &&
        cells.size() == parent.cells.of(type).size())
      return {cells};

    return {storage.fromWords(type, storage.toWords(typeOf(first), cells, storage.wordsIn(typeOf(first))))};
  }
  case Intrinsic::Any: {
    const Values cells = plain(first);
    ValueId any = cells[0];
    for (const ValueId cell : llvm::drop_begin(cells))
      any = out.intrinsic(Type::Bool, Intrinsic::BitOr, {any, cell});
    return {{any}};
  }
  case Intrinsic::BufferElement:
  case Intrinsic::BufferCount:
  case Intrinsic::BufferCounter: return buffer(inst);
  case Intrinsic::BlockContents:
    return {cellsOf(first), Location{.address = cellsOf(first)[0],
                                     .space = AddressSpace::Device,
                                     .cells = &parent.memories.within(types[typeOf(first)]),
                                     .isConstant = (types[typeOf(first)].flavor & 1) == 0}};
  case Intrinsic::PointerOffset: {
    Location location = locationOf(first);
    const int64_t stride = storage.cellsAt(location).strideOf(types[type].element);
    location.address = out.offset(location.address, cellsOf(inst.operands[1])[0], stride);
    return {{location.address}, location};
  }
  case Intrinsic::Barrier:
    if (&out.function != &parent.kernel.functions[parent.kernel.entry])
      parent.unsupported(place, "a barrier in a recursive function");
    parent.kernel.hasBarriers = true;
    [[fallthrough]];
  case Intrinsic::Fence: out.append({.op = Op::Intrinsic, .intrinsic = inst.intrinsic}); return {};
  case Intrinsic::Print: print(inst); return {type ? storage.zero(type) : Values()};
  case Intrinsic::Assembly: return {assembly(inst, type)};
  case Intrinsic::Prelude:
    if (const std::string* text = stringOf(first); text && !llvm::is_contained(parent.kernel.preludes, *text))
      parent.kernel.preludes.push_back(*text);
    return {};
  case Intrinsic::StringHash: {
    const std::string* text = stringOf(first);
    return {{out.constant(parent.cells.of(type)[0].type, text ? hashOf(*text) : 0)}};
  }
  case Intrinsic::GroupSize: {
    Values size;
    for (const uint32_t threads : parent.kernel.groupSize)
      size.push_back(out.constant(Type::UInt32, threads));
    return {size};
  }
  case Intrinsic::GroupThreadIndex: return {{out.emit(Type::UInt32, {.op = Op::LocalIndex})}};
  case Intrinsic::Unsupported:
    parent.unsupported(place, inst.text.text());
    return {type ? storage.zero(type) : Values()};
  case Intrinsic::Discard: parent.unsupported(place, "'discard'"); return {};
  case Intrinsic::Max:
    if ((inst.flags & transforms::isCommonBound) == 0)
      break;
    if (!parent.options.takesAssembly)
      return {cellsOf(inst.operands[1])};
    // No other `Max` of integers is left in the flat form.
    return {{out.intrinsic(Type::Int32, Intrinsic::Max, {cellsOf(first)[0], cellsOf(inst.operands[1])[0]})}};
  case Intrinsic::NonUniform: return frame->items[first.index];
  case Intrinsic::WaveLaneIndex:
  case Intrinsic::WaveLaneCount: return {{out.intrinsic(Type::UInt32, inst.intrinsic, {})}};
  case Intrinsic::WaveBallot: return {{out.intrinsic(Type::UInt32, inst.intrinsic, cellsOf(first))}};
  case Intrinsic::WaveReadLane: return {readLane(type, plain(first), cellsOf(inst.operands[1])[0])};
  default: break;
  }
  if (ir::familyOf(inst.intrinsic) == ir::Family::Atomic && inst.intrinsic != Intrinsic::AtomicLoad)
    return {atomic(inst)};
  if (ir::familyOf(inst.intrinsic) == ir::Family::Quad) {
    parent.unsupported(place, "a derivative across threads, such as 'ddx',");
    return {storage.zero(type)};
  }
  if (ir::infoOf(inst.intrinsic).effect == ir::Effect::Elementwise)
    return {elementwise(inst)};
  parent.unsupported(place, "the operation '" + ir::infoOf(inst.intrinsic).name + "'");
  return {type ? storage.zero(type) : Values()};
}

/// The memory keeps its own layout, unless either type has a layout argument.
Item FunctionFlattener::castPointer(ir::ValueId pointer, ir::TypeId to) {
  const ir::Type& from = types[typeOf(pointer)];
  Location location = locationOf(pointer);
  Cells& before = storage.cellsAt(location);
  if (from.flavor != types[to].flavor)
    location.cells = &parent.memories.within(types[to]);

  const bool reinterprets = types[to].element != from.element || &storage.cellsAt(location) != &before;
  if (reinterprets && &before == &parent.cells) {
    parent.kernel.needsPlainThreads |= location.space == AddressSpace::Thread;
    parent.exposesThreadLayout |= !before.agreesWith(parent.memories.within(types[to]), from.element);
  }
  return {{location.address}, location};
}

ValueId FunctionFlattener::flushed(ValueId value) {
  constexpr std::array leastNormal{0x1p-14, 0x1p-126, 0x1p-1022};
  const Type type = out.typeOf(value);
  const size_t width = type == Type::Half ? 0 : type == Type::Float ? 1 : 2;
  if (!isReal(type) || parent.target.denormals[width] != "ftz")
    return value;
  const ValueId size = out.compute(type, Intrinsic::Abs, {value});
  const ValueId isDenormal = out.with(size, Intrinsic::Less, llvm::bit_cast<int64_t>(leastNormal[width]));
  return out.select(isDenormal, out.with(value, Intrinsic::Multiply, 0), value);
}

Values FunctionFlattener::elementwise(const ir::Inst& inst) {
  const ir::TypeId type = typeOf(inst.results[0]);
  llvm::SmallVector<Values, 3> operands;
  for (const ir::ValueId operand : inst.operands)
    operands.push_back(plain(operand));
  if (inst.intrinsic == Intrinsic::Select && operands[0].size() == 1)
    return select(type, operands[0][0], operands[1], operands[2]);

  const llvm::ArrayRef<Cell> cells = parent.cells.of(type);
  const auto fits = [&](ir::ValueId operand) {
    const TypeKind kind = types[typeOf(operand)].kind;
    return kind == TypeKind::Scalar || kind == TypeKind::Pointer ||
           ((kind == TypeKind::Vector || kind == TypeKind::Matrix) && cellsOf(operand).size() == cells.size());
  };
  if (!llvm::all_of(inst.operands, fits)) {
    parent.unsupported(place, "the operation '" + ir::infoOf(inst.intrinsic).name + "' on these types");
    return storage.zero(type);
  }
  Values result;
  for (const auto [index, cell] : llvm::enumerate(cells)) {
    Values scalars;
    for (const Values& operand : operands)
      scalars.push_back(flushed(operand[operand.size() == 1 ? 0 : index]));
    result.push_back(flushed(out.compute(cell.type, inst.intrinsic, scalars)));
  }
  return result;
}

Values FunctionFlattener::select(ir::TypeId type, ValueId condition, const Values& then, const Values& otherwise) {
  Values result;
  for (size_t i = 0; i < parent.cells.of(type).size(); ++i)
    result.push_back(out.select(condition, then[i], otherwise[i]));
  return result;
}

Item FunctionFlattener::buffer(const ir::Inst& inst) {
  const ir::Type& resource = types[typeOf(inst.operands[0])];
  const ir::TypeId type = typeOf(inst.results[0]);
  const ValueId address = cellsOf(inst.operands[0])[0];
  const ValueId bytes = cellsOf(inst.operands[0])[1];
  const bool isRaw = resource.resource == ir::ResourceKind::ByteAddressBuffer;
  Cells& contents = parent.memories.within(resource);
  const int64_t stride = isRaw ? 1 : std::max<int64_t>(contents.strideOf(resource.element), 1);
  ValueId count = out.with(bytes, Intrinsic::Divide, stride);

  if (inst.intrinsic != Intrinsic::BufferElement) {
    // Only a buffer that nothing binds has no bytes.
    const ValueId isBound = check(Site::Buffer, out.constant(Type::UInt32, 0), bytes, address);
    if (inst.intrinsic == Intrinsic::BufferCount) {
      // As a vector, the stride follows.
      const llvm::ArrayRef<Cell> wanted = parent.cells.of(type);
      Values shape{out.convert(wanted[0].type, count), out.constant(wanted[0].type, stride)};
      shape.truncate(wanted.size());
      return {shape};
    }
    const Location counter{out.offset(address, -static_cast<int64_t>(counterOffset)), AddressSpace::Device, &contents,
                           isBound};
    return {{counter.address}, counter};
  }

  ValueId index = cellsOf(inst.operands[1])[0];
  if (isRaw) {
    // Devices ignore the low bits of an address that is not aligned. The whole value must fit.
    const layout::Extent extent = contents.extentOf(types[type].element);
    const auto beyond = static_cast<int64_t>(std::max<uint64_t>(extent.size, 1)) - 1;
    index = out.with(index, Intrinsic::BitAnd, -static_cast<int64_t>(std::min(extent.alignment, 4U)));
    count = out.with(out.with(count, Intrinsic::Max, beyond), Intrinsic::Subtract, beyond);
  }
  const ValueId isInside = check(Site::Buffer, index, count, address);
  Location location{out.offset(address, index, stride), AddressSpace::Device, &contents, isInside};
  location.isReadOnly = (resource.flavor & 1) == 0;
  return {{location.address}, location};
}

/// Each component of a vector is atomic on its own.
Values FunctionFlattener::atomic(const ir::Inst& inst) {
  const Location location = locationOf(inst.operands[0]);
  const ir::TypeId type = typeOf(inst.operands[1]);
  const llvm::ArrayRef<Cell> cells = parent.cells.of(type);
  const bool isNumeric = types[type].kind == TypeKind::Scalar || types[type].kind == TypeKind::Vector;
  const bool isHalfSum = isNumeric && cells[0].type == Type::Half && inst.intrinsic == Intrinsic::AtomicAdd;
  const bool isWide = isNumeric && cells[0].type != Type::Bool && bytesOf(cells[0].type) >= 4;
  if (!(isWide || isHalfSum) || location.stride != 0 || location.space == AddressSpace::Thread) {
    parent.unsupported(place, location.space == AddressSpace::Thread ? "an atomic operation on a thread's own variable"
                                                                     : "an atomic operation on this type");
    return storage.zero(type);
  }
  const bool movesBits =
      inst.intrinsic == Intrinsic::AtomicExchange || inst.intrinsic == Intrinsic::AtomicCompareExchange;
  const bool isSum =
      inst.intrinsic == Intrinsic::AtomicAdd && (inst.results.empty() || !frame->isUsed(inst.results[0]));
  if (isSum && parent.options.takesSums && !parent.kernel.isPrecise && !parent.kernel.isCoherent) {
    out.when(location.guard, [&] {
      for (const auto [cell, term] : llvm::zip(cells, cellsOf(inst.operands[1])))
        appendSum(out, out.offset(location.address, static_cast<int64_t>(cell.offset)), term);
      return Values();
    });
    return storage.zero(type);
  }

  // Gradients are often zero, and an atomic operation costs far more than the test.
  ValueId guard = location.guard;
  if (isSum && cells.size() == 1) {
    const ValueId changes = out.with(cellsOf(inst.operands[1])[0], Intrinsic::NotEqual, 0);
    guard = guard ? out.intrinsic(Type::Bool, Intrinsic::BitAnd, {guard, changes}) : changes;
  }
  return out.when(guard, [&] {
    Values before;
    for (const auto [index, cell] : llvm::enumerate(cells)) {
      const Type operand = movesBits ? unsignedType(bytesOf(cell.type)) : cell.type;
      Values operands = {out.offset(location.address, static_cast<int64_t>(cell.offset))};
      for (const ir::ValueId value : llvm::drop_begin(inst.operands))
        operands.push_back(out.bitCast(operand, cellsOf(value)[index]));
      before.push_back(isHalfSum ? addToHalf(out, operands[0], operands[1])
                                 : out.bitCast(cell.type, out.intrinsic(operand, inst.intrinsic, operands)));
    }
    return before;
  });
}

Values FunctionFlattener::readLane(ir::TypeId type, const Values& cells, ValueId lane) {
  Values words = storage.toWords(type, cells, storage.wordsIn(type));
  for (ValueId& word : words)
    word = out.intrinsic(Type::UInt32, Intrinsic::WaveReadLane, {word, out.convert(Type::UInt32, lane)});
  return storage.fromWords(type, words);
}

Values FunctionFlattener::assembly(const ir::Inst& inst, ir::TypeId type) {
  const auto isPlain = [&](ir::ValueId value) {
    return types[typeOf(value)].kind == TypeKind::Scalar && types[typeOf(value)].scalar != Scalar::Half;
  };
  const llvm::StringRef text = inst.text.text();
  bool isSupported = llvm::all_of(inst.operands, isPlain) && llvm::all_of(inst.results, isPlain);
  for (const llvm::StringRef rest : llvm::drop_begin(llvm::split(text, '$')))
    isSupported &= !rest.empty() && static_cast<size_t>(rest[0] - '0') < std::min<size_t>(inst.operands.size(), 10);
  if (!parent.options.takesAssembly || !isSupported) {
    parent.unsupported(place, "the inline code '" + text + "'");
    return type ? storage.zero(type) : Values();
  }
  Inst flat{.op = Op::Assembly, .immediates = {static_cast<int64_t>(parent.kernel.strings.size())}};
  parent.kernel.strings.push_back(text.str());
  for (const ir::ValueId operand : inst.operands)
    flat.operands.push_back(cellsOf(operand)[0]);
  const InstId id = out.append(std::move(flat));
  return type ? Values{out.addResult(id, parent.cells.of(type)[0].type)} : Values();
}

const std::string* FunctionFlattener::stringOf(ir::ValueId id) {
  if (const auto index = out.constantOf(cellsOf(id)[0]);
      index && static_cast<size_t>(*index) < parent.kernel.strings.size())
    return &parent.kernel.strings[*index];
  parent.unsupported(place, "a string that is not a literal");
  return nullptr;
}

void FunctionFlattener::print(const ir::Inst& inst) {
  const std::string* format = stringOf(inst.operands[0]);
  if (!format)
    return;
  Site site{Site::Print, place, *format};
  Values words;
  const std::function<void(ir::TypeId, llvm::ArrayRef<ValueId>)> add = [&](ir::TypeId type,
                                                                           llvm::ArrayRef<ValueId> cells) {
    if (types[type].kind == TypeKind::Struct) {
      for (const auto [index, field] : llvm::enumerate(types[type].fields))
        add(field.type, cells.slice(sliceOf(type, index).first, sliceOf(type, index).second));
      return;
    }
    for (const ValueId cell : cells) {
      const Type scalar = out.typeOf(cell);
      site.arguments.push_back(types[type].kind == TypeKind::String ? std::nullopt : std::optional(scalarOf(scalar)));
      words.push_back(out.convert(isReal(scalar) ? Type::Double : Type::Int64, cell));
    }
  };
  for (const ir::ValueId operand : llvm::drop_begin(inst.operands))
    add(typeOf(operand), plain(operand));
  words.insert(words.begin(), out.constant(Type::Int64, parent.addSite(std::move(site))));

  const auto count = static_cast<int64_t>(words.size());
  const ValueId launch = out.emit(Type::Address, {.op = Op::Launch});
  const ValueId log = out.load(Type::Address, out.offset(launch, offsetof(LaunchHeader, log)), true);
  const ValueId start = out.intrinsic(Type::UInt64, Intrinsic::AtomicAdd, {log, out.constant(Type::UInt64, count)});
  out.when(out.with(start, Intrinsic::Less, logWords - count), [&] {
    for (const auto [index, word] : llvm::enumerate(words))
      out.store(out.offset(out.offset(log, start, 8), static_cast<int64_t>(8 * (index + 1))), word);
    return Values();
  });
}

} // namespace patois::flat
