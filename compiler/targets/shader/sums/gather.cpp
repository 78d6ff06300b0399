// Lanes that add a real to one address add up their terms first. Where nothing can tell, the result then waits in the
// group's memory, and the last wave to end adds it to the buffer.
#include "analysis/ir/walk.h"
#include "compiler/layout/layout.h"
#include "compiler/targets/shader/sums/table.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/bit.h>

#include <utility>

namespace patois::shader {

using ir::Intrinsic;
using ir::Op;
using namespace sums;

namespace {

/// Every Vulkan device has this much for a group.
constexpr uint64_t leastGroupBytes = 16 << 10;
constexpr uint64_t leastSlots = 32;
constexpr uint64_t usualWave = 32;
/// A group whose waves make fewer additions than this in all would spend more on a table than it saves.
constexpr uint64_t leastAdditions = 8;

/// With room for the widest padding.
uint64_t groupBytesOf(const ir::Module& module) {
  layout::Layout layout(module.types);
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < module.globals.size(); ++i)
    if (const ir::Global& global = module.globals[ir::GlobalId(i)]; global.kind == ir::GlobalKind::GroupShared)
      bytes += module.types[global.type].term ? leastGroupBytes : 4 * layout.sizeOf(global.type);
  return bytes;
}

class Gatherer {
public:
  explicit Gatherer(ir::Module& module) : module(module), entry(module.entryPoints[0]) {}

  void run() {
    makeTables();
    for (const ir::FunctionId id : transforms::reachableFunctions(module))
      if (module.functions[id].body)
        rewrite(module.functions[id]);
    if (!tables.empty())
      enclose(module.functions[entry.function]);
  }

private:
  uint32_t threads() const { return entry.groupSize[0] * entry.groupSize[1] * entry.groupSize[2]; }

  void makeTables() {
    const bool isSizeKnown =
        llvm::none_of(entry.groupSizeConstants, [](ir::GlobalId id) { return static_cast<bool>(id); });
    if (module.entryPoints.size() != 1 || module.hasCoherent || !isSizeKnown || threads() <= usualWave)
      return;
    uint64_t spareBytes = leastGroupBytes - std::min(groupBytesOf(module) + sizeof(uint32_t), leastGroupBytes);
    for (Candidate& candidate : findCandidates(module)) {
      const uint64_t room = llvm::bit_floor(spareBytes / Table::slotBytes);
      if (room < leastSlots || candidate.additions * (threads() / usualWave) < leastAdditions)
        return;
      const uint64_t slots = std::clamp(llvm::bit_ceil(candidate.additions), leastSlots, room);
      tables.emplace_back(module, std::move(candidate.buffer), slots);
      spareBytes -= slots * Table::slotBytes;
    }
  }

  /// The table that holds the cell, and the cell's index.
  std::pair<const Table*, ValueId> tableOf(const ir::Function& function, ValueId pointer) const {
    if (const std::optional<Cell> cell = tables.empty() ? std::nullopt : cellOf(module, function, pointer))
      for (const Table& table : tables)
        if (table.buffer == cell->buffer)
          return {&table, cell->index};
    return {};
  }

  void rewrite(ir::Function& function) {
    const llvm::DenseSet<ir::InstId> sums = sumsIn(module.types, function);
    std::vector<ir::BlockId> blocks;
    ir::forEachBlock(function, function.body, [&](ir::BlockId block) { blocks.push_back(block); });

    ir::Builder out(module.types, function);
    Writer code(out);
    for (const ir::BlockId block : blocks)
      for (const ir::InstId id : std::exchange(function.blocks[block].insts, {})) {
        const ir::Inst& inst = function.insts[id];
        out.block = block;
        out.place = inst.place;
        if (sums.contains(id) && gather(code, inst.operands[0], inst.operands[1]))
          continue;
        if (inst.op == Op::Store)
          if (const auto [table, index] = tableOf(function, inst.operands[0]); table)
            table->forget(code, index);
        function.blocks[block].insts.push_back(id);
      }
  }

  bool gather(Writer& code, ValueId pointer, ValueId term) {
    const auto keys = keysOf(module, code.out.function, pointer);
    if (!keys)
      return false;
    ValueId agrees = code.out.integer(Scalar::Bool, 1);
    for (const ValueId key : *keys)
      agrees = code.compute(Intrinsic::And, agrees, code.test(Intrinsic::WaveAllEqual, {key}));

    const std::pair<const Table*, ValueId> home = tableOf(code.out.function, pointer);
    const auto together = [&] {
      const ValueId sum = code.waveSum(term);
      code.when(code.test(Intrinsic::WaveElect), [&] {
        home.first ? home.first->add(code, home.second, pointer, sum) : code.addAtomically(pointer, sum);
      });
    };
    code.choose(agrees, together, [&] { code.addAtomically(pointer, term); });
    return true;
  }

  static void barrier(Writer& code, int options) {
    code.out.intrinsic(code.types.voidType(), Intrinsic::MemoryBarrier, {code.word(options)});
  }

  /// Every way out of the body leads to the end of the tables.
  void enclose(ir::Function& function) {
    ir::Builder out(module.types, function, function.body);
    Writer code(out);
    out.place = function.place;
    const std::vector<ir::InstId> body = std::exchange(function.blocks[function.body].insts, {});

    const TypeId word = module.types.scalar(Scalar::UInt32);
    const ir::GlobalId global =
        module.globals.add({.name = "threadsEnded", .kind = ir::GlobalKind::GroupShared, .type = word});
    const ValueId ended =
        out.emit(module.types.pointer(word, ir::AddressSpace::GroupShared), Op::GlobalAddress, {}, {global.index});
    const ValueId thread = out.intrinsic(word, Intrinsic::GroupThreadIndex, {});
    for (const Table& table : tables)
      table.clear(code, thread, code.word(threads()));
    code.when(code.with(thread, Intrinsic::Equal, 0), [&] { out.store(ended, code.word(0)); });
    barrier(code, ir::OrdersGroupShared | ir::WaitsForGroup);

    const ir::InstId region = out.control(Op::Region, {}, 1);
    function.blocks[function.insts[region].blocks[0]].insts = body;
    ir::forEachInst(function, function.insts[region].blocks[0], [&](ir::InstId id) {
      if (ir::Inst& inst = function.insts[id]; inst.op == Op::Return || inst.op == Op::Trap)
        inst = {.op = Op::Exit, .target = region, .place = inst.place};
    });
    finish(code, ended);
    out.append({.op = Op::Return});
  }

  /// Nothing waits here: a barrier would meet the body's own, if some threads leave early.
  void finish(Writer& code, ValueId ended) {
    barrier(code, ir::OrdersGroupShared);
    const ValueId count = code.waveSum(code.word(1));
    const ValueId rank = code.waveSum(code.word(1), true);
    const ValueId earlier = code.out.variable(code.typeOf(count));
    code.out.store(earlier, code.word(0));
    code.when(code.with(rank, Intrinsic::Equal, 0), [&] {
      code.out.store(earlier, code.out.intrinsic(code.typeOf(count), Intrinsic::AtomicAdd, {ended, count}));
    });

    const ValueId total = code.compute(Intrinsic::Add, code.waveSum(code.out.load(earlier)), count);
    code.when(code.with(total, Intrinsic::Equal, threads()), [&] {
      barrier(code, ir::OrdersGroupShared);
      for (const Table& table : tables)
        table.addToMemory(code, rank, count);
    });
  }

  ir::Module& module;
  const ir::EntryPoint& entry;
  std::vector<Table> tables;
};

} // namespace

void gatherSums(Job& job) {
  const auto computes = [](const ir::EntryPoint& entry) { return entry.stage == Stage::Compute; };
  const bool isPrecise = job.options.floatingPoint == "precise" || job.source.hasPrecise;
  if (job.target() == Target::Spirv && !isPrecise && !job.source.entryPoints.empty() &&
      llvm::all_of(job.source.entryPoints, computes))
    Gatherer(job.source).run();
}

} // namespace patois::shader
