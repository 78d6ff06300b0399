// Appends instructions to a block of a function.
#pragma once

#include "analysis/ir/ir.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/bit.h>

namespace patois::ir {

class Builder {
public:
  Builder(TypeTable& types, Function& function, BlockId block = {}) : types(types), function(function), block(block) {}

  TypeTable& types;
  Function& function;
  BlockId block;
  /// Given to each instruction that has none.
  Place place;

  BlockId newBlock() { return function.blocks.add({}); }
  ValueId addParameter(BlockId owner, TypeId type, Name name = {}) {
    return function.blocks[owner].parameters.emplace_back(function.values.add({.type = type, .name = name}));
  }
  ValueId addResult(InstId inst, TypeId type) {
    return function.insts[inst].results.emplace_back(function.values.add({.type = type, .definition = inst}));
  }

  InstId append(Inst inst) {
    if (!inst.place)
      inst.place = place;
    return function.blocks[block].insts.emplace_back(function.insts.add(std::move(inst)));
  }
  /// Appends an instruction with one result, or with none when the type is void.
  ValueId emit(TypeId type, Inst inst) {
    const InstId id = append(std::move(inst));
    return types[type].kind == TypeKind::Void ? ValueId() : addResult(id, type);
  }
  ValueId emit(TypeId type, Op op, llvm::ArrayRef<ValueId> operands = {}, llvm::ArrayRef<int64_t> immediates = {}) {
    Inst inst{.op = op};
    inst.operands.assign(operands.begin(), operands.end());
    inst.immediates.assign(immediates.begin(), immediates.end());
    return emit(type, std::move(inst));
  }
  ValueId intrinsic(TypeId type, Intrinsic which, llvm::ArrayRef<ValueId> operands) {
    return emit(type, {.op = Op::Intrinsic, .intrinsic = which, .operands = {operands.begin(), operands.end()}});
  }
  ValueId call(TypeId type, FunctionId callee, llvm::ArrayRef<ValueId> arguments) {
    return emit(type, {.op = Op::Call, .operands = {arguments.begin(), arguments.end()}, .callee = callee});
  }

  ValueId integer(Scalar scalar, int64_t value) { return emit(types.scalar(scalar), Op::Constant, {}, {value}); }
  ValueId real(Scalar scalar, double value) { return integer(scalar, llvm::bit_cast<int64_t>(value)); }
  ValueId zero(TypeId type) { return emit(type, Op::Zero); }
  ValueId variable(TypeId type, Name name = {}) {
    const ValueId pointer = emit(types.pointer(type), Op::Variable);
    function.values[pointer].name = name;
    return pointer;
  }
  ValueId load(ValueId pointer) { return emit(types[function.typeOf(pointer)].element, Op::Load, {pointer}); }
  void store(ValueId pointer, ValueId value) { append({.op = Op::Store, .operands = {pointer, value}}); }
  ValueId extract(ValueId aggregate, int64_t index) {
    const Type& type = types[function.typeOf(aggregate)];
    return emit(type.kind == TypeKind::Struct ? type.fields[index].type : type.element, Op::Extract, {aggregate},
                {index});
  }

  ValueId fieldAddress(ValueId pointer, int64_t field) {
    const Type& type = types[function.typeOf(pointer)];
    return emit(types.pointer(types[type.element].fields[field].type, type.space), Op::FieldAddress, {pointer},
                {field});
  }
  ValueId elementAddress(ValueId pointer, ValueId index) {
    const Type& type = types[function.typeOf(pointer)];
    return emit(types.pointer(types[type.element].element, type.space), Op::ElementAddress, {pointer, index});
  }

  /// Appends a control instruction with that many empty blocks.
  InstId control(Op op, llvm::ArrayRef<ValueId> operands, unsigned blockCount) {
    Inst inst{.op = op, .operands = {operands.begin(), operands.end()}};
    for (unsigned i = 0; i < blockCount; ++i)
      inst.blocks.push_back(newBlock());
    return append(std::move(inst));
  }
  void exit(InstId target, llvm::ArrayRef<ValueId> values = {}) {
    append({.op = Op::Exit, .operands = {values.begin(), values.end()}, .target = target});
  }
  void next(InstId loop, llvm::ArrayRef<ValueId> values = {}) {
    append({.op = Op::Next, .operands = {values.begin(), values.end()}, .target = loop});
  }
  /// Ends a loop's body: it goes on with `carried` while `again` holds, and otherwise gives `results`.
  void repeatWhile(ValueId again, InstId loop, llvm::ArrayRef<ValueId> carried, llvm::ArrayRef<ValueId> results) {
    const Inst& tail = function.insts[control(Op::If, {again}, 2)];
    append({.op = Op::Unreachable});
    block = tail.blocks[0];
    next(loop, carried);
    block = tail.blocks[1];
    exit(loop, results);
  }
  bool isTerminated() const {
    const auto& insts = function.blocks[block].insts;
    return !insts.empty() && isTerminator(function.insts[insts.back()].op);
  }
};

} // namespace patois::ir
