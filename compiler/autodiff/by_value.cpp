#include "compiler/autodiff/by_value.h"

#include "analysis/ir/walk.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace patois::autodiff {
using namespace ir;
namespace {

/// Calls `rewrite` for each call and return, which appends it to the builder's block along with what it needs.
void rewriteEnds(Builder& builder, llvm::function_ref<void(InstId)> rewrite) {
  Function& function = builder.function;
  forEachBlock(function, function.body, [&](BlockId block) {
    builder.block = block;
    for (const InstId id : std::exchange(function.blocks[block].insts, {})) {
      const Inst& inst = function.insts[id];
      builder.place = inst.place;
      if (inst.op == Op::Call || inst.op == Op::Return)
        rewrite(id);
      else
        function.blocks[block].insts.push_back(id);
    }
  });
}

void define(Builder& builder, ValueId value, Op op, llvm::ArrayRef<ValueId> operands) {
  builder.function.values[value].definition =
      builder.append({.op = op, .operands = {operands.begin(), operands.end()}, .results = {value}});
}

} // namespace

llvm::SmallVector<int> outputsOf(const TypeTable& types, const Function& function) {
  llvm::SmallVector<int> outputs;
  if (types[function.result].kind != TypeKind::Void)
    outputs.push_back(-1);
  for (const auto [index, parameter] : llvm::enumerate(function.parameters))
    if (isOutput(parameter.passing))
      outputs.push_back(static_cast<int>(index));
  return outputs;
}

llvm::SmallVector<ValueId> callByValue(Builder& builder, const Module& module, FunctionId callee,
                                       llvm::ArrayRef<ValueId> arguments) {
  const Function& function = module.functions[callee];
  const InstId call = builder.append(
      {.op = Op::Call, .flags = ByValue, .operands = {arguments.begin(), arguments.end()}, .callee = callee});
  llvm::SmallVector<ValueId> results;
  for (const int output : outputsOf(module.types, function))
    results.push_back(builder.addResult(call, output < 0 ? function.result : function.parameters[output].type));
  return results;
}

void passByValue(Module& module, Function& function) {
  Builder builder(module.types, function, function.body);
  builder.place = function.place;
  Block& body = function.blocks[function.body];
  const std::vector<InstId> insts = std::exchange(body.insts, {});
  llvm::SmallVector<ValueId> outputs;
  for (auto [value, parameter] : llvm::zip(body.parameters, function.parameters)) {
    if (!isOutput(parameter.passing))
      continue;
    const ValueId pointer = outputs.emplace_back(value);
    define(builder, pointer, Op::Variable, {});
    value = function.values.add({.type = parameter.type, .name = function.values[pointer].name});
    if (parameter.passing == Passing::InOut)
      builder.store(pointer, value);
  }
  llvm::append_range(body.insts, insts);

  rewriteEnds(builder, [&](InstId id) {
    Inst& inst = function.insts[id];
    inst.flags |= ByValue;
    llvm::SmallVector<ValueId> written;
    if (inst.op == Op::Return) {
      for (const ValueId output : outputs)
        inst.operands.push_back(builder.load(output));
    } else {
      const Function& callee = module.functions[inst.callee];
      if (inst.results.empty() && module.types[callee.result].kind != TypeKind::Void)
        builder.addResult(id, callee.result);
      for (auto [argument, parameter] : llvm::zip(inst.operands, callee.parameters))
        if (isOutput(parameter.passing)) {
          written.push_back(argument);
          argument =
              parameter.passing == Passing::Out ? builder.emit(parameter.type, Op::Undefined) : builder.load(argument);
        }
    }
    function.blocks[builder.block].insts.push_back(id);
    for (const ValueId pointer : written)
      builder.store(pointer, builder.addResult(id, module.types[function.typeOf(pointer)].element));
  });
}

void passByPointer(Module& module, Function& function) {
  Builder builder(module.types, function, function.body);
  builder.place = function.place;
  Block& body = function.blocks[function.body];
  const std::vector<InstId> insts = std::exchange(body.insts, {});
  llvm::SmallVector<ValueId> outputs;
  for (auto [value, parameter] : llvm::zip(body.parameters, function.parameters)) {
    if (!isOutput(parameter.passing))
      continue;
    outputs.push_back(
        function.values.add({.type = module.types.pointer(parameter.type), .name = function.values[value].name}));
    if (parameter.passing == Passing::InOut)
      define(builder, value, Op::Load, {outputs.back()});
    else
      define(builder, value, Op::Undefined, {});
    value = outputs.back();
  }
  llvm::append_range(body.insts, insts);

  rewriteEnds(builder, [&](InstId id) {
    Inst& inst = function.insts[id];
    const bool byValue = (inst.flags & ByValue) != 0;
    inst.flags &= ~ByValue;
    llvm::SmallVector<ValueId> temporaries;
    if (inst.op == Op::Return) {
      for (const ValueId output : llvm::reverse(outputs))
        builder.store(output, inst.operands.pop_back_val());
    } else if (byValue) {
      for (auto [argument, parameter] : llvm::zip(inst.operands, module.functions[inst.callee].parameters))
        if (isOutput(parameter.passing)) {
          temporaries.push_back(builder.variable(parameter.type));
          if (parameter.passing == Passing::InOut)
            builder.store(temporaries.back(), argument);
          argument = temporaries.back();
        }
    }
    function.blocks[builder.block].insts.push_back(id);
    for (const ValueId temporary : llvm::reverse(temporaries))
      define(builder, inst.results.pop_back_val(), Op::Load, {temporary});
  });
}

} // namespace patois::autodiff
