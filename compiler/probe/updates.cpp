#include "compiler/probe/updates.h"

#include "analysis/ir/walk.h"
#include "compiler/probe/parameters.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/xxhash.h>

#include <utility>

namespace patois::probe {
using namespace ir;
namespace {

/// For all threads together. A thread's later updates are not noted.
constexpr size_t mostUpdates = 1 << 18;
/// A cell's number is a hash of its memory and its indices, which a `double` must hold exactly.
constexpr int64_t hashFactor = 1'000'003;
constexpr int64_t hashMask = (int64_t{1} << 52) - 1;

/// A part of a buffer, a texture or a `groupshared` variable.
struct Cell {
  /// The resource, or the variable's address.
  ValueId memory;
  llvm::SmallVector<ValueId, 2> indices;
  llvm::SmallVector<int64_t, 2> fields;
};

std::optional<Cell> cellAt(const Module& module, const Function& function, ValueId pointer) {
  const Inst* address = definitionOf(function, pointer);
  if (!address)
    return std::nullopt;
  if (address->op == Op::GlobalAddress &&
      module.globals[GlobalId(address->immediates[0])].kind == GlobalKind::GroupShared)
    return Cell{pointer};
  if (definedBy(function, pointer, Intrinsic::BufferElement) || definedBy(function, pointer, Intrinsic::PointerOffset))
    return Cell{address->operands[0], {address->operands[1]}};
  if (address->op != Op::FieldAddress && address->op != Op::ElementAddress)
    return std::nullopt;

  std::optional<Cell> cell = cellAt(module, function, address->operands[0]);
  if (cell && address->op == Op::FieldAddress)
    cell->fields.push_back(address->immediates[0]);
  else if (cell)
    cell->indices.push_back(address->operands[1]);
  return cell;
}

/// The cell that the instruction reads or writes, if it is one of the two operations given.
std::optional<Cell> cellUsedBy(const Module& module, const Function& function, const Inst& inst, Op op,
                               Intrinsic onTexel) {
  if (inst.op == Op::Intrinsic && inst.intrinsic == onTexel)
    return Cell{inst.operands[0], {inst.operands[1]}};
  return inst.op == op ? cellAt(module, function, inst.operands[0]) : std::nullopt;
}

/// As the source has it, such as `layer.weights`. Empty if it does not come straight from a global.
std::string nameOf(const Module& module, const Function& function, ValueId memory) {
  const Inst* inst = definitionOf(function, memory);
  if (inst && inst->op == Op::GlobalAddress)
    return module.globals[GlobalId(inst->immediates[0])].name;
  if (inst && (inst->op == Op::Load || definedBy(function, memory, Intrinsic::BlockContents) ||
               definedBy(function, memory, Intrinsic::BitCast)))
    return nameOf(module, function, inst->operands[0]);
  if (!inst || (inst->op != Op::FieldAddress && inst->op != Op::Extract))
    return "";

  const Type& operand = module.types[function.typeOf(inst->operands[0])];
  const Type& whole = inst->op == Op::Extract ? operand : module.types[operand.element];
  const std::string owner = nameOf(module, function, inst->operands[0]);
  if (owner.empty() || whole.kind != TypeKind::Struct)
    return owner.empty() ? "" : owner + "[" + std::to_string(inst->immediates[0]) + "]";
  return owner + "." + whole.fields[inst->immediates[0]].name.str();
}

class UpdateNoter {
public:
  UpdateNoter(Module& module, GlobalId threadIndex, Instruments& instruments)
      : module(module), types(module.types), instruments(instruments), threadIndex(threadIndex),
        barriers(addCounter("__barriers")), count(addCounter("__updateCount")),
        log(addBufferOfDoubles(module, updatesName)) {}

  void rewrite(FunctionId id) {
    Function& function = module.functions[id];
    Builder builder(types, function);
    std::vector<BlockId> blocks;
    forEachBlock(function, function.body, [&](BlockId block) { blocks.push_back(block); });
    for (const BlockId block : blocks) {
      builder.block = block;
      for (const InstId each : std::exchange(function.blocks[block].insts, {})) {
        function.blocks[block].insts.push_back(each);
        const Inst inst = function.insts[each];
        builder.place = inst.place;
        if (inst.op == Op::Intrinsic && inst.intrinsic == Intrinsic::Barrier)
          increment(builder, barriers);
        const std::optional<Cell> cell = cellUsedBy(module, function, inst, Op::Store, Intrinsic::TextureStore);
        if (cell && comesFrom(function, inst.operands.back(), *cell))
          note(builder, id, *cell);
      }
    }
  }

  /// Both counters start at zero.
  void start(Function& entry) {
    const std::vector<InstId> rest = std::exchange(entry.blocks[entry.body].insts, {});
    Builder builder(types, entry, entry.body);
    builder.place = entry.place;
    for (const GlobalId counter : {barriers, count})
      builder.store(addressOfStatic(builder, module, counter), builder.integer(Scalar::UInt32, 0));
    llvm::append_range(entry.blocks[entry.body].insts, rest);
  }

private:
  GlobalId addCounter(const char* name) {
    return module.globals.add({.name = name, .kind = GlobalKind::Static, .type = types.scalar(Scalar::UInt32)});
  }

  static ValueId apply(Builder& builder, Intrinsic which, ValueId a, int64_t b) {
    const TypeId type = builder.function.typeOf(a);
    return builder.intrinsic(type, which, {a, builder.integer(builder.types[type].scalar, b)});
  }

  /// Gives the count before.
  ValueId increment(Builder& builder, GlobalId counter) const {
    const ValueId address = addressOfStatic(builder, module, counter);
    const ValueId before = builder.load(address);
    builder.store(address, apply(builder, Intrinsic::Add, before, 1));
    return before;
  }

  /// Whether the value is computed from a read of the same memory.
  bool comesFrom(const Function& function, ValueId value, const Cell& written) const {
    const std::string name = nameOf(module, function, written.memory);
    llvm::DenseSet<ValueId> seen{value};
    for (llvm::SmallVector<ValueId> pending{value}; !pending.empty();) {
      const Inst* inst = definitionOf(function, pending.pop_back_val());
      if (!inst)
        continue;
      const std::optional<Cell> read = cellUsedBy(module, function, *inst, Op::Load, Intrinsic::TextureLoad);
      if (read && (read->memory == written.memory || (!name.empty() && nameOf(module, function, read->memory) == name)))
        return true;

      llvm::SmallVector<ValueId> sources(read ? llvm::ArrayRef<ValueId>() : llvm::ArrayRef(inst->operands));
      for (const BlockId block : inst->blocks)
        llvm::append_range(sources, function.insts[terminatorOf(function, block)].operands);
      llvm::copy_if(sources, std::back_inserter(pending), [&](ValueId each) { return seen.insert(each).second; });
    }
    return false;
  }

  ValueId numberOf(Builder& builder, const std::string& memory, const Cell& cell) const {
    const TypeId wide = types.scalar(Scalar::UInt64);
    ValueId hash = builder.integer(Scalar::UInt64, static_cast<int64_t>(llvm::xxh3_64bits(memory)));
    const auto mix = [&](ValueId part) {
      hash = builder.intrinsic(
          wide, Intrinsic::Add,
          {apply(builder, Intrinsic::Multiply, hash, hashFactor), builder.intrinsic(wide, Intrinsic::Convert, {part})});
    };

    for (const ValueId index : cell.indices) {
      const Type& type = types[builder.function.typeOf(index)];
      for (uint32_t i = 0; i < std::max(type.count, 1U); ++i)
        mix(type.kind == TypeKind::Vector ? builder.extract(index, i) : index);
    }
    for (const int64_t field : cell.fields)
      mix(builder.integer(Scalar::Int32, field));
    return apply(builder, Intrinsic::BitAnd, hash, hashMask);
  }

  void note(Builder& builder, FunctionId id, const Cell& cell) {
    const Function& function = builder.function;
    const std::string name = nameOf(module, function, cell.memory);
    instruments.updates.push_back(
        {builder.place, name, definedBy(function, cell.memory, Op::GlobalAddress) != nullptr});
    const std::string identity =
        name.empty() ? std::to_string(id.index) + ":" + std::to_string(cell.memory.index) : name;

    // A thread that has filled its entries keeps writing the last.
    const auto capacity = static_cast<int64_t>(instruments.updateCapacity);
    const ValueId own = apply(builder, Intrinsic::Min, increment(builder, count), capacity - 1);
    const ValueId thread = builder.load(addressOfStatic(builder, module, threadIndex));
    const ValueId entry = builder.intrinsic(function.typeOf(own), Intrinsic::Add,
                                            {apply(builder, Intrinsic::Multiply, thread, capacity), own});
    const ValueId first = apply(builder, Intrinsic::Multiply, entry, UpdateFieldCount);

    const auto write = [&](UpdateField field, ValueId value) {
      builder.store(cellOf(builder, module, log, apply(builder, Intrinsic::Add, first, field)),
                    builder.intrinsic(types.scalar(Scalar::Double), Intrinsic::Convert, {value}));
    };
    write(UpdateNumber, builder.integer(Scalar::UInt32, static_cast<int64_t>(instruments.updates.size())));
    write(UpdatedCell, numberOf(builder, identity, cell));
    write(BarriersPassed, builder.load(addressOfStatic(builder, module, barriers)));
  }

  Module& module;
  TypeTable& types;
  Instruments& instruments;
  GlobalId threadIndex;
  GlobalId barriers;
  GlobalId count;
  GlobalId log;
};

} // namespace

void noteUpdates(Module& module, const Shape& shape, GlobalId threadIndex, Instruments& instruments) {
  instruments.updateCapacity = mostUpdates / shape.threadCount();
  UpdateNoter noter(module, threadIndex, instruments);
  for (const FunctionId id : transforms::reachableFunctions(module))
    if (module.functions[id].body)
      noter.rewrite(id);
  noter.start(module.functions[module.entryPoints[0].function]);
}

} // namespace patois::probe
