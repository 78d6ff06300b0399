#include "compiler/probe/freeze.h"

#include "analysis/ir/walk.h"
#include "compiler/autodiff/seal.h"
#include "compiler/probe/parameters.h"
#include "compiler/probe/shape.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace patois::probe {
using namespace ir;

Freezer::Freezer(autodiff::Session& session, size_t threads)
    : session(session), module(session.module), threads(static_cast<int64_t>(threads)) {
  const auto add = [&](const char* name, TypeId type) {
    return module.globals.add({.name = name, .kind = GlobalKind::Static, .type = type});
  };
  phase = add("__phase", module.types.scalar(Scalar::Int32));
  position = add("__position", module.types.scalar(Scalar::UInt32));
  record = addBufferOfDoubles(module, recordName);
  defineExchange();
}

ValueId Freezer::addressOf(Builder& builder, GlobalId global) const {
  return builder.emit(module.types.pointer(module.globals[global].type), Op::GlobalAddress, {}, {global.index});
}

void Freezer::begin(Builder& builder, ValueId thread) const {
  enter(builder, Off);
  builder.store(addressOf(builder, position), builder.intrinsic(builder.function.typeOf(thread), Intrinsic::Remainder,
                                                                {thread, builder.integer(Scalar::UInt32, threads)}));
}

void Freezer::enter(Builder& builder, Phase next) const {
  builder.store(addressOf(builder, phase), builder.integer(Scalar::Int32, next));
}

void Freezer::defineExchange() {
  const TypeId real = module.types.scalar(Scalar::Double);
  exchange = module.functions.add({.name = "__exchange", .parameters = {{.type = real}}, .result = real});
  Function& function = module.functions[exchange];
  Builder builder(module.types, function, function.body = function.blocks.add({}));
  const ValueId given = builder.addParameter(function.body, real);
  const ValueId index = builder.load(addressOf(builder, position));
  builder.store(addressOf(builder, position), builder.intrinsic(function.typeOf(index), Intrinsic::Add,
                                                                {index, builder.integer(Scalar::UInt32, threads)}));
  Inst& choice = function.insts[builder.control(Op::Switch, {builder.load(addressOf(builder, phase))}, 3)];
  choice.immediates = {Record, Replay};
  builder.append({.op = Op::Unreachable});
  const auto cell = [&] {
    return builder.intrinsic(module.types.pointer(real, AddressSpace::Device), Intrinsic::BufferElement,
                             {loadParameter(builder, module, record), index});
  };
  for (size_t i = 0; i < choice.blocks.size(); ++i) {
    builder.block = choice.blocks[i];
    if (i == 0)
      builder.store(cell(), given);
    const ValueId result = i == 1 ? builder.load(cell()) : given;
    builder.append({.op = Op::Return, .operands = {result}});
  }
}

ValueId Freezer::frozen(Builder& builder, ValueId value) const {
  const TypeId id = builder.function.typeOf(value);
  const Type& type = module.types[id];
  if (type.kind == TypeKind::Scalar && isReal(type.scalar)) {
    const TypeId real = module.types.scalar(Scalar::Double);
    const ValueId wide = builder.call(real, exchange, {builder.intrinsic(real, Intrinsic::Convert, {value})});
    return builder.intrinsic(id, Intrinsic::Convert, {wide});
  }
  if (type.kind < TypeKind::Vector || type.kind > TypeKind::Struct || elementCount(type) == 0)
    return value;
  llvm::SmallVector<ValueId> parts;
  for (uint32_t i = 0; i < elementCount(type); ++i)
    parts.push_back(frozen(builder, builder.extract(value, i)));
  return builder.emit(id, Op::Construct, parts);
}

void Freezer::freezeArguments(Builder& builder, Inst& call) const {
  for (auto [argument, parameter] : llvm::zip(call.operands, module.functions[call.callee].parameters))
    if (parameter.passing == Passing::In)
      argument = frozen(builder, argument);
    else if (parameter.passing == Passing::InOut)
      builder.store(argument, frozen(builder, builder.load(argument)));
}

/// What it reads from memory may have been perturbed too.
void Freezer::freezeResult(Builder& builder, InstId call) const {
  Function& function = builder.function;
  for (ValueId& result : function.insts[call].results) {
    const ValueId used = std::exchange(result, function.values.add(function.values[result]));
    function.values[used].definition = builder.append({.op = Op::Intrinsic,
                                                       .intrinsic = Intrinsic::Detach,
                                                       .operands = {frozen(builder, result)},
                                                       .results = {used}});
  }
}

void Freezer::freeze(FunctionId id) {
  Function& function = module.functions[id];
  if (!done.insert(id).second || !function.body)
    return;
  // A custom derivative answers for the whole of its function, whatever that detaches inside.
  const bool hasRule = !session.wasChecked(id);
  autodiff::seal(session.tangents, function, hasRule ? autodiff::Sealing::Boundary : autodiff::Sealing::Everywhere);
  llvm::SmallVector<FunctionId> callees;
  Builder builder(module.types, function);
  const auto& parameters = function.blocks[function.body].parameters;
  forEachBlock(function, function.body, [&](BlockId block) {
    builder.block = block;
    for (const InstId each : std::exchange(function.blocks[block].insts, {})) {
      Inst& inst = function.insts[each];
      builder.place = inst.place;
      if (inst.op == Op::Intrinsic && inst.intrinsic == Intrinsic::Detach) {
        if (!hasRule || llvm::is_contained(parameters, inst.operands[0]))
          inst.operands[0] = frozen(builder, inst.operands[0]);
      } else if (inst.op == Op::Call && !hasRule) {
        session.propagates(inst) ? callees.push_back(inst.callee) : freezeArguments(builder, inst);
      }
      function.blocks[block].insts.push_back(each);
      if (inst.op == Op::Call && !hasRule &&
          ((inst.flags & NoDiff) != 0 || module.functions[inst.callee].derivativeIsZero))
        freezeResult(builder, each);
    }
  });
  for (const FunctionId callee : callees)
    freeze(callee);
}

} // namespace patois::probe
