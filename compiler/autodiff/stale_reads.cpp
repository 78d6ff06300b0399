#include "compiler/autodiff/stale_reads.h"

#include "analysis/ir/walk.h"
#include "compiler/autodiff/prepare.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace patois::autodiff {
using namespace ir;
namespace {

/// The variables that some code touches.
struct Footprint {
  std::set<GlobalId> reads;
  std::set<GlobalId> writes;
  bool readsOtherMemory = false;
  bool writesAnyVariable = false;
  bool waits = false;

  void add(const Footprint& other) {
    reads.insert(other.reads.begin(), other.reads.end());
    writes.insert(other.writes.begin(), other.writes.end());
    readsOtherMemory |= other.readsOtherMemory;
    writesAnyVariable |= other.writesAnyVariable;
    waits |= other.waits;
  }
  bool overwrites(const Footprint& reader) const {
    return writesAnyVariable || llvm::any_of(reader.reads, [&](GlobalId each) { return writes.contains(each); });
  }
};

class Footprints {
public:
  explicit Footprints(Session& session) : session(session), module(session.module) {}

  /// Of the instruction itself, without its blocks.
  Footprint of(const Function& function, const Inst& inst) {
    Footprint print = inst.op == Op::Call ? of(inst.callee) : Footprint();
    const transforms::Access access = session.effects.of(function, inst);
    if (inst.op == Op::FieldAddress || inst.op == Op::ElementAddress || (inst.op != Op::Call && !access.any()))
      return print;

    if (inst.op == Op::Intrinsic) {
      print.waits |= inst.intrinsic == Intrinsic::Barrier || inst.intrinsic == Intrinsic::MemoryBarrier;
      print.readsOtherMemory = true;
      print.writesAnyVariable |= inst.intrinsic == Intrinsic::Assembly || inst.intrinsic == Intrinsic::SpirvAsm;
    }
    for (const ValueId operand : llvm::ArrayRef(inst.operands).take_front(inst.op == Op::Store ? 1 : SIZE_MAX))
      if (module.types[function.typeOf(operand)].kind == TypeKind::Pointer)
        addPointer(function, operand, inst.op != Op::Load, print);
    return print;
  }

  /// Of the custom derivatives that reverse mode runs for the callee.
  Footprint ofRules(FunctionId callee) {
    if (const auto [known, isNew] = rules.try_emplace(callee); !isNew)
      return known->second;
    const FunctionId primal = session.customOf(callee, Mode::Backward) ? callee : session.substituteOf(callee);
    for (const Mode mode : {Mode::Backward, Mode::Forward})
      if (const FunctionId rule = session.customOf(primal, mode))
        return rules[callee] = of(rule);

    Footprint print;
    const Function& function = module.functions[primal];
    if (session.define(primal) && function.body)
      forEachInst(function, function.body, [&](InstId id) {
        if (const Inst& inst = function.insts[id]; inst.op == Op::Call && session.propagates(inst))
          print.add(ofRules(inst.callee));
      });
    return rules[callee] = print;
  }

private:
  Footprint of(FunctionId id) {
    // A function that reaches itself, or has no body, may do anything.
    const Footprint anything{.readsOtherMemory = true, .writesAnyVariable = true, .waits = true};
    if (const auto [known, isNew] = functions.try_emplace(id, anything); !isNew)
      return known->second;
    const Function& function = module.functions[id];
    if (!session.define(id) || !function.body)
      return anything;

    Footprint print;
    forEachInst(function, function.body, [&](InstId each) { print.add(of(function, function.insts[each])); });
    return functions[id] = print;
  }

  void addPointer(const Function& function, ValueId pointer, bool mayWrite, Footprint& print) const {
    const ValueId root = rootOf(function, pointer);
    // What a parameter points to is counted where the function is called, or is the caller's own.
    if (definedBy(function, root, Op::Variable) ||
        (!definitionOf(function, root) && module.types[function.typeOf(root)].space == AddressSpace::Thread))
      return;

    if (const Inst* address = definedBy(function, root, Op::GlobalAddress)) {
      const GlobalId global(address->immediates[0]);
      print.reads.insert(global);
      if (mayWrite)
        print.writes.insert(global);
      return;
    }
    const bool isResource =
        definedBy(function, root, Intrinsic::BufferElement) || definedBy(function, root, Intrinsic::BufferCounter) ||
        definedBy(function, root, Intrinsic::BlockContents) || definedBy(function, root, Intrinsic::TexelAddress);
    print.readsOtherMemory = true;
    print.writesAnyVariable |= mayWrite && !isResource;
  }

  Session& session;
  Module& module;
  std::map<FunctionId, Footprint> functions;
  std::map<FunctionId, Footprint> rules;
};

/// Goes through a body from its end, and gathers all that may run after the statement at hand.
class Survey {
public:
  Survey(Session& session, FunctionId primal, const Function& function, const Nest& nest)
      : module(session.module), function(function), nest(nest), footprints(session), later(footprints.ofRules(primal)) {
    // The barriers of the reverse sweep keep no write of the caller's from its reads.
    later.waits = false;
  }

  void visit(BlockId block) {
    for (const InstId id : llvm::reverse(function.blocks[block].insts)) {
      const Inst& inst = function.insts[id];
      if (isControl(inst.op) && inst.op != Op::Loop)
        llvm::for_each(llvm::reverse(inst.blocks), [&](BlockId nested) { visit(nested); });
      else if (block == function.body && isBarrier(inst))
        laterBarriers.insert(inst.callee);
      else
        visitWhole(id);
    }
  }

  llvm::DenseSet<InstId> fresh;
  llvm::SetVector<FunctionId> closingBarriers;

private:
  bool isBarrier(const Inst& inst) {
    return inst.op == Op::Call && inst.operands.empty() && inst.results.empty() &&
           module.functions[inst.callee].fromLibrary && footprints.of(function, inst).waits;
  }

  /// Anything in a loop may follow anything else in it.
  void visitWhole(InstId statement) {
    std::vector<std::pair<InstId, Footprint>> prints;
    const auto add = [&](InstId id) {
      later.add(prints.emplace_back(id, footprints.of(function, function.insts[id])).second);
    };
    add(statement);
    for (const BlockId body : function.insts[statement].blocks)
      forEachInst(function, body, add);

    for (const auto& [id, print] : prints) {
      if (print.reads.empty() || print.readsOtherMemory || later.overwrites(print) || later.waits)
        continue;
      fresh.insert(id);
      if (nest.scopeOf(id) || function.insts[id].op == Op::Call)
        closingBarriers.set_union(laterBarriers);
    }
  }

  const Module& module;
  const Function& function;
  const Nest& nest;
  Footprints footprints;
  Footprint later;
  llvm::SetVector<FunctionId> laterBarriers;
};

} // namespace

StaleReads::StaleReads(Session& session, FunctionId primal, const Function& function, const Nest& nest)
    : memoryChanges(autodiff::memoryChanges(session, primal)) {
  if (!memoryChanges)
    return;
  Survey survey(session, primal, function, nest);
  survey.visit(function.body);
  fresh = std::move(survey.fresh);
  closingBarriers = std::move(survey.closingBarriers);
}

} // namespace patois::autodiff
