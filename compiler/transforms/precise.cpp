// What `precise` covers: every operation that a marked value is computed by, through variables and branches.
#include "analysis/ir/walk.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

namespace patois::transforms {
using namespace ir;
namespace {

class Spreader {
public:
  Spreader(const Module& module, Function& function) : module(module), types(module.types), function(function) {}

  void run() {
    forEachInst(function, function.body, [&](InstId id) { seed(id); });
    if (pending.empty())
      return;

    isMarked.resize(function.values.size());
    forEachInst(function, function.body, [&](InstId id) { findSources(id); });
    while (!pending.empty())
      mark(pending.pop_back_val());
  }

private:
  bool isPreciseField(TypeId structure, int64_t field) const {
    return types[structure].kind == TypeKind::Struct && types[structure].fields[field].attributes.has(Attr::Precise);
  }

  /// Whether the way to the pointer leads through a `precise` field or global.
  bool pointsToPrecise(ValueId pointer) const {
    const Inst* step = definitionOf(function, pointer);
    if (step && step->op == Op::GlobalAddress)
      return module.globals[GlobalId(step->immediates[0])].attributes.has(Attr::Precise);
    if (!step || familyOf(step->op) != OpFamily::Step)
      return false;
    const TypeId whole = types[function.typeOf(step->operands[0])].element;
    return (step->op == Op::FieldAddress && isPreciseField(whole, step->immediates[0])) ||
           pointsToPrecise(step->operands[0]);
  }

  void seed(InstId id) {
    const Inst& inst = function.insts[id];
    if ((inst.flags & Precise) || function.isPrecise)
      llvm::append_range(pending, inst.results);

    if (inst.op == Op::Store && pointsToPrecise(inst.operands[0]))
      pending.push_back(inst.operands[1]);
    if (inst.op == Op::Insert && isPreciseField(function.typeOf(inst.operands[0]), inst.immediates[0]))
      pending.push_back(inst.operands[1]);
    for (size_t i = 0; inst.op == Op::Construct && i < inst.operands.size(); ++i)
      if (isPreciseField(function.typeOf(inst.results[0]), static_cast<int64_t>(i)))
        pending.push_back(inst.operands[i]);
  }

  void findSources(InstId id) {
    const Inst& inst = function.insts[id];
    const auto feed = [&](llvm::ArrayRef<ValueId> receivers) {
      for (const auto [receiver, value] : llvm::zip(receivers, inst.operands))
        sources[receiver].push_back(value);
    };
    if (inst.op == Op::Exit)
      feed(function.insts[inst.target].results);
    else if (inst.op == Op::Next || inst.op == Op::Loop)
      feed(function.blocks[function.insts[inst.op == Op::Loop ? id : inst.target].blocks[0]].parameters);

    for (const ValueId operand : inst.operands)
      if ((inst.op == Op::Store || inst.op == Op::Call) && types[function.typeOf(operand)].kind == TypeKind::Pointer)
        if (const ValueId root = rootOf(function, operand); definedBy(function, root, Op::Variable))
          writers[root].push_back(id);
  }

  void follow(InstId id) {
    Inst& inst = function.insts[id];
    if (isControl(inst.op))
      return;
    if (inst.op == Op::Intrinsic || inst.op == Op::Call)
      inst.flags |= Precise;
    llvm::append_range(pending, inst.operands);
  }

  void mark(ValueId value) {
    if (isMarked[value.index])
      return;
    isMarked[value.index] = true;

    llvm::append_range(pending, sources.lookup(value));
    for (const InstId writer : writers.lookup(value))
      follow(writer);
    if (const InstId definition = function.values[value].definition)
      follow(definition);
  }

  const Module& module;
  const TypeTable& types;
  Function& function;
  llvm::SmallVector<ValueId> pending;
  std::vector<bool> isMarked;
  /// What jumps give to the results of control, and to the values that a loop carries.
  llvm::DenseMap<ValueId, llvm::SmallVector<ValueId, 2>> sources;
  /// By variable.
  llvm::DenseMap<ValueId, llvm::SmallVector<InstId, 2>> writers;
};

} // namespace

void spreadPrecise(const Module& module, Function& function) { Spreader(module, function).run(); }

} // namespace patois::transforms
