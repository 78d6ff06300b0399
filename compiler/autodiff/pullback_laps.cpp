// The pullback of a loop that may outrun its bound. refills.h has the terms.
#include "analysis/ir/walk.h"
#include "compiler/autodiff/pullback.h"
#include "compiler/layout/layout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::autodiff {
using namespace ir;
namespace {

/// The bits of a `float` that is NaN whatever others are set.
constexpr int64_t quietNan = 0x7FC00000;

/// A value of the type in which every real is that `float`. A union holds its largest case.
ValueId filledWith(Builder& builder, TypeId id, ValueId real) {
  const Type& type = builder.types[id];
  switch (type.kind) {
  case TypeKind::Scalar:
    if (type.scalar == Scalar::Bool)
      return builder.integer(Scalar::Bool, 1);
    if (!isReal(type.scalar))
      return builder.zero(id);
    return type.scalar == Scalar::Float ? real : builder.intrinsic(id, Intrinsic::Convert, {real});
  case TypeKind::Vector:
  case TypeKind::Matrix:
  case TypeKind::Array:
    return builder.emit(id, Op::Construct,
                        llvm::SmallVector<ValueId>(type.count, filledWith(builder, type.element, real)));
  case TypeKind::Struct: {
    llvm::SmallVector<ValueId> fields;
    for (const Field& field : type.fields)
      fields.push_back(filledWith(builder, field.type, real));
    return builder.emit(id, Op::Construct, fields);
  }
  case TypeKind::Union: {
    layout::Layout layout(builder.types);
    const auto* largest = llvm::max_element(
        type.fields, [&](const Field& a, const Field& b) { return layout.sizeOf(a.type) < layout.sizeOf(b.type); });
    if (largest == type.fields.end())
      return builder.zero(id);
    return builder.emit(id, Op::Wrap, {filledWith(builder, largest->type, real)}, {largest - type.fields.begin()});
  }
  default: return builder.zero(id);
  }
}

/// The active values and variables from outside the loop that its body uses.
llvm::SetVector<ValueId> activeInputsOf(const TypeTable& types, const Function& function, const Activity& activity,
                                        const Nest& nest, InstId loop) {
  llvm::SetVector<ValueId> inputs;
  forEachInst(function, function.insts[loop].blocks[0], [&](InstId id) {
    for (const ValueId operand : function.insts[id].operands) {
      const bool isAddress = types[function.typeOf(operand)].kind == TypeKind::Pointer;
      const ValueId value = isAddress ? rootOf(function, operand) : operand;
      if (activity.isActive(value) && nest.depthOf(nest.scopeOf(value)) < nest.depthOf(loop))
        inputs.insert(value);
    }
  });
  return inputs;
}

} // namespace

void Pullback::reverseLaps(InstId id, llvm::ArrayRef<size_t> carried, llvm::MutableArrayRef<ValueId> adjoint,
                           ValueId count) {
  const TypeId counterType = builder.function.typeOf(count);
  const auto compute = [&](Intrinsic which, ValueId left, ValueId right) {
    return builder.intrinsic(counterType, which, {left, right});
  };
  const TypeId flagType = builder.types.scalar(Scalar::Bool);
  const BlockId outer = builder.block;
  const ValueId capacity = builder.integer(Scalar::Int32, CountedLoop(source, id).capacity);

  // Without a refill the earlier laps read the tapes of the last. They only take NaN to the custom derivatives.
  const llvm::SaveAndRestore lostAround(lost);
  const llvm::SaveAndRestore nanAround(nan);
  if (!sweeps.canRefill(id)) {
    const ValueId hasOutrun = builder.intrinsic(flagType, Intrinsic::Greater, {count, capacity});
    lost = lost ? builder.intrinsic(flagType, Intrinsic::Or, {lost, hasOutrun}) : hasOutrun;
    // From the count, because a driver may fold a constant NaN away.
    const ValueId bits = compute(Intrinsic::BitOr, count, builder.integer(Scalar::Int32, quietNan));
    nan = builder.intrinsic(builder.types.scalar(Scalar::Float), Intrinsic::BitCast, {bits});
  }

  const ValueId last = compute(Intrinsic::Subtract, count, builder.integer(Scalar::Int32, 1));
  llvm::SmallVector<ValueId> state{compute(Intrinsic::Subtract, last, compute(Intrinsic::Remainder, last, capacity))};
  llvm::append_range(state, adjoint);
  const InstId laps = builder.control(Op::Loop, state, 1);
  builder.function.insts[laps].immediates = {0};
  builder.function.insts[laps].flags = TestsLast;

  const BlockId body = builder.block = builder.function.insts[laps].blocks[0];
  for (ValueId& value : state)
    value = builder.addParameter(body, builder.function.typeOf(value));
  const ValueId lap = state[0];
  const llvm::MutableArrayRef<ValueId> sums = llvm::MutableArrayRef(state).drop_front();
  const ValueId steps = compute(Intrinsic::Min, compute(Intrinsic::Subtract, count, lap), capacity);
  reverseSteps(id, carried, sums, steps, lap);

  const ValueId earliest = sweeps.hasFirstLapApart(id) ? capacity : builder.integer(Scalar::Int32, 0);
  const ValueId hasEarlier = builder.intrinsic(flagType, Intrinsic::Greater, {lap, earliest});
  const InstId tail = builder.control(Op::If, {hasEarlier}, 2);
  builder.append({.op = Op::Unreachable});
  builder.block = builder.function.insts[tail].blocks[0];
  if (sweeps.canRefill(id))
    sweeps.refill(id, lap);
  builder.place = source.insts[id].place;
  state[0] = compute(Intrinsic::Subtract, lap, capacity);
  builder.next(laps, state);
  builder.block = builder.function.insts[tail].blocks[1];
  builder.exit(laps, sums);

  builder.block = outer;
  for (ValueId& sum : adjoint)
    sum = builder.addResult(laps, builder.function.typeOf(sum));
  if (!sweeps.canRefill(id))
    spoil(id, carried, adjoint);
}

void Pullback::reverseFirstLapApart(InstId id, llvm::ArrayRef<size_t> carried, llvm::MutableArrayRef<ValueId> adjoint,
                                    ValueId count) {
  const BlockId outer = builder.block;
  const ValueId capacity = builder.integer(Scalar::Int32, CountedLoop(source, id).capacity);
  const ValueId hasOutrun =
      builder.intrinsic(builder.types.scalar(Scalar::Bool), Intrinsic::Greater, {count, capacity});
  const InstId choice = builder.control(Op::If, {hasOutrun}, 2);
  builder.block = builder.function.insts[choice].blocks[1];
  builder.exit(choice, adjoint);

  builder.block = builder.function.insts[choice].blocks[0];
  {
    const llvm::SaveAndRestore later(sweeps.pastFirstLap, id);
    reverseLaps(id, carried, adjoint, count);
  }
  builder.exit(choice, adjoint);

  builder.block = outer;
  for (ValueId& sum : adjoint)
    sum = builder.addResult(choice, builder.function.typeOf(sum));
  const ValueId steps = builder.intrinsic(builder.function.typeOf(count), Intrinsic::Min, {count, capacity});
  reverseSteps(id, carried, adjoint, steps, {});
}

ValueId Pullback::seedFor(const Inst& call, ValueId result) {
  const ValueId seed = adjoints.findOrZero(result);
  if (!lost || session.hiddenFlowOf(call.callee, Mode::Backward) != HiddenFlow::Sink)
    return seed;
  const TypeId type = builder.function.typeOf(seed);
  return builder.intrinsic(type, Intrinsic::Select, {lost, filledWith(builder, type, nan), seed});
}

void Pullback::spoil(InstId id, llvm::ArrayRef<size_t> carried, llvm::MutableArrayRef<ValueId> adjoint) {
  const CountedLoop loop(source, id);
  const BlockId outer = builder.block;
  const InstId choice = builder.control(Op::If, {lost}, 2);
  builder.block = builder.function.insts[choice].blocks[1];
  builder.exit(choice, adjoint);

  builder.block = builder.function.insts[choice].blocks[0];
  const auto nanFor = [&](TypeId primal) { return filledWith(builder, tangents.typeOf(primal), nan); };

  for (const ValueId input : activeInputsOf(builder.types, source, activity, nest, id)) {
    const bool isVariable = definedBy(source, input, Op::Variable) != nullptr;
    const TypeId type = isVariable ? builder.types[source.typeOf(input)].element : source.typeOf(input);
    if (const ValueId home = adjoints.shadowOf(input); home && !tangents.isHandle(type))
      tangents.addInto(builder, type, home, nanFor(type));
  }
  for (auto [index, sum] : llvm::zip(carried, adjoint)) {
    const TypeId type = source.typeOf(loop.parameters[index]);
    sum = tangents.add(builder, type, sum, nanFor(type));
  }
  builder.exit(choice, adjoint);

  builder.block = outer;
  for (ValueId& sum : adjoint)
    sum = builder.addResult(choice, builder.function.typeOf(sum));
}

} // namespace patois::autodiff
