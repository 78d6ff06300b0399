#include "compiler/autodiff/marks.h"

#include "analysis/ir/marks.h"
#include "analysis/ir/walk.h"
#include "compiler/transforms/replacements.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace patois::autodiff {
using namespace ir;
namespace {

/// The reverse sweep keeps what it shows for each statement and iteration, so a larger variable is left out.
constexpr uint64_t mostShownScalars = 256;

class ValueMarker {
public:
  ValueMarker(Tangents& tangents, Function& function, Mode mode)
      : tangents(tangents), types(tangents.types), function(function), mode(mode), builder(types, function) {}

  void rewrite(BlockId block, InstId loop) {
    for (const InstId id : std::exchange(function.blocks[block].insts, {})) {
      const Inst& inst = function.insts[id];
      builder.block = block;
      builder.place = inst.place;
      if (isPlaceMark(inst) && !isMark(inst, Mark::MissingTexel)) {
        rewriteMark(inst, loop);
        continue;
      }

      function.blocks[block].insts.push_back(id);
      if (inst.op == Op::Loop)
        noteStores(id);
      for (const BlockId nested : inst.blocks)
        rewrite(nested, inst.op == Op::Loop ? id : loop);
    }
  }

private:
  uint64_t scalarsIn(TypeId id) const {
    const Type& type = types[id];
    if (type.kind == TypeKind::Vector || type.kind == TypeKind::Matrix || type.kind == TypeKind::Array)
      return type.count * scalarsIn(type.element);

    uint64_t count = type.fields.empty() ? 1 : 0;
    for (const Field& field : type.fields)
      count += scalarsIn(field.type);
    return count;
  }

  /// Other passes must see through whatever holds a resource or a pointer.
  bool isPlain(TypeId id) const {
    const Type& type = types[id];
    if (type.kind == TypeKind::Struct)
      return llvm::all_of(type.fields, [&](const Field& field) { return isPlain(field.type); });
    if (type.kind == TypeKind::Array)
      return isPlain(type.element);
    return type.kind == TypeKind::Scalar || type.kind == TypeKind::Vector || type.kind == TypeKind::Matrix;
  }

  void noteStores(InstId loop) {
    forEachInst(function, function.insts[loop].blocks[0], [&](InstId id) {
      if (const Inst& inst = function.insts[id]; inst.op == Op::Store)
        stored.insert({loop, rootOf(function, inst.operands[0])});
    });
  }

  /// A copy would make a loop carry a derivative, for which it needs a bound.
  bool canCopy(ValueId variable, InstId loop) {
    const TypeId type = types[function.typeOf(variable)].element;
    const bool suitsLoop = !loop || stored.contains({loop, variable});
    return suitsLoop && isPlain(type) && tangents.typeOf(type) && !tangents.isHandle(type);
  }

  void rewriteMark(const Inst& inst, InstId loop) {
    const Mark original = markOf(inst);
    const bool showsDerivatives = mode == Mode::Forward ? original.kind == Mark::Statement : isReversedMark(inst);
    Mark made{original.kind, original.sweep, original.function};
    llvm::SmallVector<ValueId> operands;
    llvm::SmallVector<std::pair<ValueId, ValueId>> copies;

    for (const auto [shown, operand] : llvm::zip(original.shown, inst.operands)) {
      const bool isAddress = shown.role == Shown::Address;
      const TypeId type = isAddress ? types[function.typeOf(operand)].element : function.typeOf(operand);
      if (scalarsIn(type) > mostShownScalars || (isAddress && !definedBy(function, operand, Op::Variable)))
        continue;

      ValueId value = isAddress ? builder.load(operand) : operand;
      if (isAddress && showsDerivatives && canCopy(operand, loop)) {
        value = builder.emit(type, instOf({.kind = Mark::Copy}, value));
        copies.emplace_back(operand, value);
      }
      made.shown.push_back({shown.name, shown.type, isAddress ? Shown::Value : shown.role});
      operands.push_back(value);
    }

    builder.append(instOf(made, operands));
    for (const auto& [variable, value] : copies)
      builder.store(variable, value);
  }

  Tangents& tangents;
  TypeTable& types;
  Function& function;
  Mode mode;
  Builder builder;
  /// Each loop, with each variable that is written in it.
  llvm::DenseSet<std::pair<InstId, ValueId>> stored;
};

/// The derivatives that the mark showed are of a lower order, and make way for the new ones.
Inst markIn(Mark::Sweep sweep, const Inst& inst, ValueMap primal, ValueMap derivative) {
  const Mark original = markOf(inst);
  Mark made{original.kind, sweep, original.function};
  llvm::SmallVector<ValueId> operands;
  if (original.kind == Mark::MissingTexel)
    llvm::append_range(operands, llvm::map_range(inst.operands, primal));

  for (const auto [shown, operand] : llvm::zip(original.shown, inst.operands)) {
    if (shown.role == Shown::Derivative)
      continue;
    made.shown.push_back(shown);
    operands.push_back(primal(operand));

    if (const ValueId found = derivative(operand)) {
      made.shown.push_back({.name = shown.name, .role = Shown::Derivative});
      operands.push_back(found);
    }
  }
  return instOf(made, operands);
}

} // namespace

bool isPlaceMark(const Inst& inst) { return isMark(inst) && inst.results.empty(); }

bool isReversedMark(const Inst& inst) {
  return isMark(inst, Mark::End) || isMark(inst, Mark::Entry) || isMark(inst, Mark::Enter) || isMark(inst, Mark::Leave);
}

void markValues(Tangents& tangents, Function& function, Mode mode) {
  if (hasMarks(function))
    ValueMarker(tangents, function, mode).rewrite(function.body, {});
}

void removeMarks(Function& function) {
  if (!hasMarks(function))
    return;

  transforms::Replacements replacements;
  forEachInst(function, function.body, [&](InstId id) {
    if (const Inst& inst = function.insts[id]; isMark(inst, Mark::Copy))
      replacements.set(inst.results[0], withoutCopies(function, inst.operands[0]));
  });
  replacements.apply(function);

  forEachBlock(function, function.body, [&](BlockId block) {
    llvm::erase_if(function.blocks[block].insts, [&](InstId id) {
      return isPlaceMark(function.insts[id]) || isMark(function.insts[id], Mark::Copy);
    });
  });
}

Inst tangentMark(const Inst& mark, ValueMap primal, ValueMap tangent) {
  return markIn(Mark::Tangent, mark, primal, tangent);
}

Inst forwardMark(const Inst& mark, ValueMap primal) {
  return markIn(Mark::Forward, mark, primal, [](ValueId) { return ValueId(); });
}

Inst reverseMark(const Inst& mark, ValueMap primal, ValueMap adjoint) {
  Inst reversed = markIn(Mark::Reverse, mark, primal, adjoint);
  if (isMark(mark, Mark::Enter) || isMark(mark, Mark::Leave))
    reversed.immediates[0] = isMark(mark, Mark::Enter) ? Mark::Leave : Mark::Enter;
  return reversed;
}

} // namespace patois::autodiff
