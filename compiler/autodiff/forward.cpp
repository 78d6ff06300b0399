#include "compiler/autodiff/forward.h"

#include "analysis/ir/clone.h"
#include "analysis/ir/walk.h"
#include "compiler/autodiff/activity.h"
#include "compiler/autodiff/by_value.h"
#include "compiler/autodiff/marks.h"
#include "compiler/autodiff/prepare.h"
#include "compiler/autodiff/signatures.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::autodiff {
using namespace ir;
namespace {

class Forward {
public:
  Forward(Session& session, const Function& signature, const Function& source, const Activity& activity,
          Function& derivative)
      : session(session), tangents(session.tangents), signature(signature), source(source), activity(activity),
        derivative(derivative), builder(session.module.types, derivative), primal(source, derivative) {}

  void run() {
    builder.block = derivative.body = derivative.blocks.add({});
    builder.place = derivative.place;
    for (const auto [value, parameter] : llvm::zip(source.blocks[source.body].parameters, derivative.parameters)) {
      const TypeId type = parameter.differentiable ? parameter.type : source.typeOf(value);
      receive(value, builder.addParameter(derivative.body, type, source.values[value].name), parameter.differentiable);
    }
    emitBlock(source.body);
  }

private:
  void receive(ValueId value, ValueId given, bool isPair) {
    primal.values[value] = isPair ? builder.extract(given, 0) : given;
    if (isPair && activity.isActive(value))
      known[value] = builder.extract(given, 1);
  }

  ValueId tangent(ValueId value) {
    const ValueId found = known.lookup(value);
    return found ? found : tangents.zero(builder, source.typeOf(value));
  }

  ValueId pair(ValueId value, TypeId type) {
    return builder.emit(type, Op::Construct, {primal[value], tangent(value)});
  }

  void emitBlock(BlockId block) {
    for (const InstId id : source.blocks[block].insts) {
      const Inst& inst = source.insts[id];
      builder.place = inst.place;
      if (isControl(inst.op))
        emitControl(id);
      else if (inst.target)
        emitJump(inst);
      else if (inst.op == Op::Return)
        emitReturn(inst);
      else if (inst.op == Op::Call && activity.isActive(id))
        emitCall(inst);
      else if (isPlaceMark(inst))
        emitMark(inst);
      else
        emitSimple(id);
    }
  }

  /// The values, then the tangents of those whose receivers are active.
  llvm::SmallVector<ValueId> carried(llvm::ArrayRef<ValueId> values, llvm::ArrayRef<ValueId> receivers) {
    llvm::SmallVector<ValueId> all;
    for (const ValueId value : values)
      all.push_back(primal[value]);
    for (const auto [value, receiver] : llvm::zip(values, receivers))
      if (activity.isActive(receiver))
        all.push_back(tangent(value));
    return all;
  }

  void receiveCarried(llvm::ArrayRef<ValueId> receivers, llvm::function_ref<ValueId(TypeId)> add) {
    for (const ValueId value : receivers) {
      const ValueId copy = primal.values[value] = add(source.typeOf(value));
      derivative.values[copy].name = source.values[value].name;
      derivative.values[copy].declaration = source.values[value].declaration;
    }
    for (const ValueId value : receivers)
      if (activity.isActive(value))
        known[value] = add(tangents.typeOf(source.typeOf(value)));
  }

  void emitControl(InstId id) {
    const Inst& inst = source.insts[id];
    const BlockId outer = builder.block;
    const auto& parameters = source.blocks[inst.blocks[0]].parameters;
    const InstId copyId = primal.targets[id] =
        builder.control(inst.op, carried(inst.operands, parameters), inst.blocks.size());
    Inst& copy = derivative.insts[copyId];
    copy.flags = inst.flags;
    copy.immediates = inst.immediates;
    receiveCarried(parameters, [&](TypeId type) { return builder.addParameter(copy.blocks[0], type); });
    for (const auto [block, into] : llvm::zip(inst.blocks, copy.blocks)) {
      builder.block = into;
      emitBlock(block);
    }
    builder.block = outer;
    receiveCarried(inst.results, [&](TypeId type) { return builder.addResult(copyId, type); });
  }

  void emitJump(const Inst& jump) {
    const Inst& target = source.insts[jump.target];
    if (jump.op == Op::Exit)
      builder.exit(primal.targets[jump.target], carried(jump.operands, target.results));
    else
      builder.next(primal.targets[jump.target], carried(jump.operands, source.blocks[target.blocks[0]].parameters));
  }

  void emitReturn(const Inst& inst) {
    Inst copy{.op = Op::Return, .flags = ByValue};
    for (const auto [value, output] : llvm::zip(inst.operands, outputsOf(tangents.types, signature))) {
      const bool isPair = output < 0 ? derivative.resultDifferentiable : derivative.parameters[output].differentiable;
      copy.operands.push_back(isPair ? pair(value, output < 0 ? derivative.result : derivative.parameters[output].type)
                                     : primal[value]);
    }
    builder.append(std::move(copy));
  }

  void emitCall(const Inst& call) {
    const FunctionId id = session.derivativeOf(call.callee, Mode::Forward);
    const Function& callee = session.module.functions[call.callee];
    const Function& rule = session.module.functions[id];
    const auto counterparts = counterpartsOf(tangents, callee, rule, Mode::Forward);
    llvm::SmallVector<ValueId> arguments(rule.parameters.size());
    for (const auto [value, counterpart] : llvm::zip(call.operands, counterparts))
      if (counterpart.index >= 0)
        arguments[counterpart.index] =
            counterpart.hasDerivative ? pair(value, rule.parameters[counterpart.index].type) : primal[value];
    for (auto [argument, parameter] : llvm::zip(arguments, rule.parameters))
      if (!argument)
        argument = builder.zero(parameter.type);

    const auto results = callByValue(builder, session.module, id, arguments);
    const auto given = outputsOf(tangents.types, rule);
    for (const auto [value, output] : llvm::zip(call.results, outputsOf(tangents.types, callee))) {
      const auto* found = llvm::find(given, output < 0 ? -1 : counterparts[output].index);
      if (found == given.end() || (output >= 0 && counterparts[output].index < 0))
        primal.values[value] = primal[call.operands[output]];
      else
        receive(value, results[found - given.begin()],
                output < 0 ? rule.result != callee.result : counterparts[output].hasDerivative);
    }
  }

  void emitMark(const Inst& mark) {
    builder.append(tangentMark(
        mark, [&](ValueId value) { return primal[value]; }, [&](ValueId value) { return known.lookup(value); }));
  }

  void emitSimple(InstId id) {
    const Inst& inst = source.insts[id];
    Inst& copy = derivative.insts[primal.clone(id, builder.block)];
    // A derivative of higher order needs this call's derivative only if the call has one at this order.
    if (inst.op == Op::Call && !session.propagates(inst))
      copy.flags |= NoDiff;
    if (inst.op == Op::Store) {
      if (activity.isActive(id))
        builder.store(known[inst.operands[0]], tangent(inst.operands[1]));
    } else if (inst.op == Op::FieldAddress || inst.op == Op::ElementAddress) {
      if (activity.isShadowed(inst.results[0]))
        shadowAddress(inst);
    } else if (activity.isActive(id)) {
      const ValueId found = tangentOf(inst);
      known[inst.results[0]] = found;
    }
  }

  void shadowAddress(const Inst& inst) {
    const ValueId base = known[inst.operands[0]];
    const TypeId whole = tangents.types[source.typeOf(inst.operands[0])].element;
    known[inst.results[0]] = inst.op == Op::ElementAddress
                                 ? builder.elementAddress(base, primal[inst.operands[1]])
                                 : builder.fieldAddress(base, tangents.partOf(whole, inst.immediates[0]));
  }

  ValueId tangentOf(const Inst& inst) {
    const TypeId primalType = source.typeOf(inst.results[0]);
    if (inst.op == Op::Variable) {
      const TypeId contents = tangents.types[primalType].element;
      const ValueId shadow = builder.variable(tangents.typeOf(contents));
      builder.store(shadow, tangents.zero(builder, contents));
      return shadow;
    }
    const TypeId type = tangents.typeOf(primalType);
    const ValueId first = inst.operands[0];
    switch (inst.op) {
    case Op::Construct: return tangentOfConstruct(inst, primalType);
    case Op::Splat: return builder.emit(type, Op::Splat, {tangent(first)});
    case Op::Extract:
    case Op::Unwrap:
      return builder.emit(type, inst.op, {tangent(first)}, {tangents.partOf(source.typeOf(first), inst.immediates[0])});
    case Op::Wrap:
      return builder.emit(type, Op::Wrap, {tangent(first)}, {tangents.partOf(primalType, inst.immediates[0])});
    case Op::Insert: {
      const int64_t part = tangents.partOf(primalType, inst.immediates[0]);
      return part < 0 ? tangent(first)
                      : builder.emit(type, Op::Insert, {tangent(first), tangent(inst.operands[1])}, {part});
    }
    case Op::ExtractAt: return builder.emit(type, Op::ExtractAt, {tangent(first), primal[inst.operands[1]]});
    case Op::InsertAt:
      return builder.emit(type, Op::InsertAt, {tangent(first), primal[inst.operands[1]], tangent(inst.operands[2])});
    case Op::Load: return builder.load(known[first]);
    default: return tangentOfIntrinsic(inst, type);
    }
  }

  ValueId tangentOfConstruct(const Inst& inst, TypeId primalType) {
    const TypeId type = tangents.typeOf(primalType);
    llvm::SmallVector<ValueId> parts(elementCount(tangents.types[type]));
    for (const auto [index, operand] : llvm::enumerate(inst.operands))
      if (const int64_t part = tangents.partOf(primalType, static_cast<int64_t>(index)); part >= 0)
        parts[part] = tangent(operand);
    if (tangents.isOptional(primalType))
      parts[0] = primal[inst.operands[0]];
    for (auto [index, part] : llvm::enumerate(parts))
      if (!part)
        part = builder.extract(tangents.zero(builder, primalType), static_cast<int64_t>(index));
    return builder.emit(type, Op::Construct, parts);
  }

  ValueId tangentOfIntrinsic(const Inst& inst, TypeId type) {
    const auto& operands = inst.operands;
    if (inst.intrinsic == Intrinsic::Select)
      return builder.intrinsic(type, Intrinsic::Select,
                               {primal[operands[0]], tangent(operands[1]), tangent(operands[2])});
    ValueId sum;
    for (size_t i = 0; i < operands.size(); ++i) {
      ValueId term = known.lookup(operands[i]);
      if (!term)
        continue;
      if (infoOf(inst.intrinsic).derivative == Derivative::Partials) {
        llvm::SmallVector<ValueId> arguments;
        for (const ValueId operand : operands)
          arguments.push_back(primal[operand]);
        arguments.append({primal[inst.results[0]], term});
        term = builder.call(type, session.partialOf(inst.intrinsic, i, type), arguments);
      } else if (inst.intrinsic == Intrinsic::Convert || inst.intrinsic == Intrinsic::Negate) {
        term = builder.intrinsic(type, inst.intrinsic, {term});
      } else if (inst.intrinsic == Intrinsic::Subtract && i == 1) {
        term = builder.intrinsic(type, Intrinsic::Subtract, {sum ? sum : builder.zero(type), term});
        sum = {};
      }
      sum = sum ? builder.intrinsic(type, Intrinsic::Add, {sum, term}) : term;
    }
    return sum;
  }

  Session& session;
  Tangents& tangents;
  const Function& signature;
  const Function& source;
  const Activity& activity;
  Function& derivative;
  Builder builder;
  Cloner primal;
  /// The tangents that are not zero, and the shadows of pointers.
  llvm::DenseMap<ValueId, ValueId> known;
};

} // namespace

bool buildForward(Session& session, FunctionId primal, Function& derivative) {
  const Function* source = prepared(session, primal, Mode::Forward);
  if (!source)
    return false;
  ActivityQuestion question{.primal = primal, .mode = Mode::Forward};
  for (const auto [value, parameter] : llvm::zip(source->blocks[source->body].parameters, derivative.parameters))
    if (parameter.differentiable && parameter.passing != Passing::Out)
      question.inputs.push_back(value);
  const Activity activity(session, *source, question);
  if (!activity.checkNothingIsLost())
    return false;
  Forward(session, session.module.functions[primal], *source, activity, derivative).run();
  return true;
}

} // namespace patois::autodiff
