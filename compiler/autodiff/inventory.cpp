#include "compiler/autodiff/inventory.h"

#include "analysis/ir/walk.h"
#include "compiler/autodiff/reversible.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::autodiff {
using namespace ir;
namespace {

const char* explain(Cause cause) {
  switch (cause) {
  case Cause::Carried: return "the loop overwrites it, and each iteration's derivative needs its value";
  case Cause::Effect: return "computing it has a side effect, which must not happen twice";
  case Cause::Opaque: return "it comes from code that cannot be compiled here, so running that again may not be safe";
  case Cause::SharedMemory: return "it is read from memory that may be written before the reverse sweep";
  case Cause::Overwritten: return "it is read from an array that is overwritten later";
  case Cause::Requested: return "[PreferCheckpoint] asks to keep it";
  case Cause::Cheaper: return "keeping it costs less than computing it again in each iteration";
  case Cause::None: break;
  }
  return "a loop computes it, and keeping it saves running the loop again";
}

class Inventory {
public:
  Inventory(Session& session, const Function& function, const Nest& nest, const Replay& replay)
      : session(session), function(function), nest(nest), replay(replay) {}

  std::vector<StoredItem> run(const Plan& plan) {
    for (const auto& [value, limit] : plan.tapes) {
      StoredItem& item = add(value, limit.cause);
      for (const InstId loop : dimensionsOf(nest, value, limit)) {
        item.count *= CountedLoop(function, loop).capacity;
        item.loops.push_back(function.insts[loop].place);
      }
      const CountedLoop own(function, nest.scopeOf(value));
      if (own.part == CountedLoop::Rounds && limit.cause == Cause::Carried)
        item.reason = "a checkpoint of a long loop, which costs less than its state at every step";
      else if (own.part == CountedLoop::Steps && limit.depth + 1 == nest.depthOf(nest.scopeOf(value)))
        item.reason = "replayed for the " + std::to_string(own.capacity) + " steps from one checkpoint to the next; " +
                      item.reason;
      if (plan.unrolled.contains(nest.scopeOf(value)))
        item.reason += "; the loop is unrolled, so registers can hold it";
    }
    llvm::append_range(pending, plan.sweeps.at({}).kept);
    while (!pending.empty())
      if (const ValueId value = pending.pop_back_val(); seen.insert(value).second)
        trace(value);
    return std::move(items);
  }

private:
  /// As near to the source as can be told; empty for a value without a name.
  std::string nameOf(ValueId value) const {
    const Inst* inst = definitionOf(function, value);
    if (function.values[value].name || !inst)
      return function.values[value].name.str();
    if (inst->op == Op::Call)
      return session.module.functions[inst->callee].name + "()";
    if (inst->op == Op::Intrinsic && !infoOf(inst->intrinsic).cuda.empty())
      return infoOf(inst->intrinsic).name.lower() + "()";
    if (inst->op == Op::GlobalAddress)
      return session.module.globals[GlobalId(inst->immediates[0])].name;
    const bool isElement = inst->op == Op::ElementAddress || inst->op == Op::ExtractAt ||
                           definedBy(function, value, Intrinsic::BufferElement);
    const bool isPart = inst->op == Op::Extract || inst->op == Op::FieldAddress;
    const std::string whole = isElement || isPart || inst->op == Op::Load ? nameOf(inst->operands[0]) : "";
    if (whole.empty() || inst->op == Op::Load)
      return whole;
    if (isElement)
      return whole + "[]";
    const TypeTable& types = session.module.types;
    const Type& operand = types[function.typeOf(inst->operands[0])];
    const Type& type = inst->op == Op::Extract ? operand : types[operand.element];
    const int64_t index = inst->immediates[0];
    return whole +
           (type.kind == TypeKind::Struct ? "." + type.fields[index].name.str() : "[" + std::to_string(index) + "]");
  }

  StoredItem& add(ValueId value, Cause cause) {
    const Value& described = function.values[value];
    const Inst& origin = function.insts[described.definition ? described.definition : nest.carrierOf(value)];
    StoredItem item{.name = nameOf(value),
                    .type = origin.op == Op::Variable ? session.module.types[described.type].element : described.type,
                    .place = described.declaration ? described.declaration : origin.place,
                    .reason = explain(cause)};
    if (origin.op == Op::Loop && origin.results[0] == value) {
      item.name = "(iterations)";
      item.reason = "the reverse sweep must know how often the loop ran";
    }
    return items.emplace_back(std::move(item));
  }

  /// Follows a value of the real run back to those that only the real run can give.
  void trace(ValueId value) {
    const InstId id = function.values[value].definition;
    if (!id)
      return;
    const Inst& inst = function.insts[id];
    const auto stores = replay.storesTo(value);
    const Cause cause = replay.limitOf(value).cause;
    if (inst.op == Op::Loop || cause != Cause::None ||
        llvm::any_of(stores, [&](InstId store) { return static_cast<bool>(nest.scopeOf(store)); })) {
      add(value, cause);
      return;
    }
    llvm::append_range(pending, inst.operands);
    for (const InstId store : stores)
      llvm::append_range(pending, function.insts[store].operands);
    const size_t index = llvm::find(inst.results, value) - inst.results.begin();
    for (const BlockId block : inst.blocks)
      if (const Inst& last = function.insts[terminatorOf(function, block)]; last.op == Op::Exit)
        pending.push_back(last.operands[index]);
  }

  Session& session;
  const Function& function;
  const Nest& nest;
  const Replay& replay;
  std::vector<StoredItem> items;
  llvm::SmallVector<ValueId> pending;
  llvm::DenseSet<ValueId> seen;
};

} // namespace

std::vector<StoredItem> listStoredItems(Session& session, const Function& function, const Nest& nest,
                                        const Replay& replay, const Plan& plan) {
  return Inventory(session, function, nest, replay).run(plan);
}

} // namespace patois::autodiff
