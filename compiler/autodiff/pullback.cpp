#include "compiler/autodiff/pullback.h"

#include "analysis/ir/walk.h"
#include "compiler/autodiff/by_value.h"
#include "compiler/autodiff/marks.h"
#include "compiler/autodiff/signatures.h"
#include "compiler/transforms/loops.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::autodiff {
using namespace ir;
namespace {

/// Past this bound, skipping the iterations that a thread did not run may cost more than it gains.
constexpr uint32_t longestAlignedLoop = 64;
/// A shorter loop keeps a constant length, so that it can be unrolled. Others skip what no thread of a wave ran.
constexpr uint32_t longestWholeLoop = 17;

} // namespace

void Pullback::reverse(llvm::ArrayRef<InstId> insts) {
  for (const InstId id : llvm::reverse(insts)) {
    const Inst& inst = source.insts[id];
    if (isReversedMark(inst))
      reversePlace(inst);
    if (!nest.isReversed(id) || inst.op == Op::Variable)
      continue;
    builder.place = inst.place;
    if (inst.op == Op::Loop)
      reverseLoop(id);
    else if (isControl(inst.op))
      reverseBranch(inst);
    else if (inst.op == Op::Call)
      reverseCall(inst);
    else if (inst.op == Op::Store)
      reverseStore(inst);
    else if (const ValueId adjoint = adjoints.find(inst.results[0]))
      reverseValue(inst, adjoint);
  }
}

void Pullback::reversePlace(const Inst& mark) {
  builder.place = mark.place;
  builder.append(reverseMark(
      mark, [&](ValueId value) { return sweeps.primal(value); },
      [&](ValueId value) { return activity.isVaried(value) ? adjoints.findOrZero(value) : ValueId(); }));
}

void Pullback::reverseBranch(const Inst& inst) {
  llvm::SmallVector<ValueId> seeds;
  for (const ValueId result : inst.results)
    seeds.push_back(adjoints.find(result));
  const BlockId outer = builder.block;
  const InstId id = builder.control(inst.op, {sweeps.primal(inst.operands[0])}, inst.blocks.size());
  Inst& branch = builder.function.insts[id];
  branch.immediates = inst.immediates;
  for (const auto [block, into] : llvm::zip(inst.blocks, branch.blocks)) {
    builder.block = into;
    if (const Inst& last = source.insts[terminatorOf(source, block)]; last.op == Op::Exit) {
      adjoints.open(block);
      for (const auto [value, seed] : llvm::zip(last.operands, seeds))
        adjoints.add(value, seed);
      reverse(source.blocks[block].insts);
    }
    builder.exit(id);
  }
  builder.block = outer;
}

void Pullback::reverseIteration(InstId id, llvm::ArrayRef<size_t> carried, llvm::MutableArrayRef<ValueId> state,
                                ValueId lap) {
  const CountedLoop loop(source, id);
  sweeps.enter(id, state[0], lap);
  adjoints.open(source.insts[id].blocks[0]);
  for (const auto [index, seed] : llvm::zip(carried, state.drop_front()))
    adjoints.add(loop.next[index], seed);
  reverse(loop.body);
  sweeps.leave();
  builder.place = source.insts[id].place;
  for (auto [index, adjoint] : llvm::zip(carried, state.drop_front()))
    adjoint = adjoints.findOrZero(loop.parameters[index]);
}

void Pullback::reverseLoop(InstId id) {
  const Inst& inst = source.insts[id];
  const CountedLoop loop(source, id);
  const ValueId count =
      loop.exactCount != 0 ? builder.integer(Scalar::Int32, loop.exactCount) : sweeps.primal(inst.results[0]);
  llvm::SmallVector<size_t> carried;
  llvm::SmallVector<ValueId> adjoint;
  for (size_t i = 0; i < loop.parameters.size(); ++i)
    if (activity.isActive(loop.parameters[i]) || activity.isActive(inst.results[i])) {
      carried.push_back(i);
      adjoint.push_back(adjoints.findOrZero(inst.results[i]));
    }

  if (sweeps.hasFirstLapApart(id))
    reverseFirstLapApart(id, carried, adjoint, count);
  else if (sweeps.runsInLaps(id))
    reverseLaps(id, carried, adjoint, count);
  else
    reverseSteps(id, carried, adjoint, count, {});
  for (const auto [index, sum] : llvm::zip(carried, adjoint))
    adjoints.add(inst.operands[index], sum);
}

void Pullback::reverseSteps(InstId id, llvm::ArrayRef<size_t> carried, llvm::MutableArrayRef<ValueId> adjoint,
                            ValueId count, ValueId lap) {
  const CountedLoop loop(source, id);
  // Threads that start from the bound are all in the same iteration, however many each ran, so what depends on the
  // iteration alone is computed once for them, and their tapes are read side by side.
  const bool startsAtBound = loop.exactCount == 0 && loop.capacity != 0 && loop.capacity <= longestAlignedLoop;
  llvm::SmallVector<ValueId> state{startsAtBound ? builder.integer(Scalar::Int32, loop.capacity) : count};
  if (startsAtBound && loop.capacity > longestWholeLoop && !(sweeps.flagsOf(id) & ForceUnroll))
    state[0] = builder.emit(builder.function.typeOf(count), {.op = Op::Intrinsic,
                                                             .flags = transforms::isCommonBound,
                                                             .intrinsic = Intrinsic::Max,
                                                             .operands = {count, state[0]}});
  llvm::append_range(state, adjoint);

  const BlockId outer = builder.block;
  const InstId reversed = builder.control(Op::Loop, state, 1);
  builder.function.insts[reversed].immediates = {loop.capacity};
  builder.function.insts[reversed].flags = sweeps.flagsOf(id);
  const BlockId body = builder.block = builder.function.insts[reversed].blocks[0];
  for (ValueId& value : state)
    value = builder.addParameter(body, builder.function.typeOf(value));
  const TypeId flagType = builder.types.scalar(Scalar::Bool);
  state[0] = builder.intrinsic(builder.function.typeOf(count), Intrinsic::Subtract,
                               {state[0], builder.integer(Scalar::Int32, 1)});
  const llvm::MutableArrayRef<ValueId> sums = llvm::MutableArrayRef(state).drop_front();

  if (startsAtBound) {
    const InstId ran = builder.control(Op::If, {builder.intrinsic(flagType, Intrinsic::Less, {state[0], count})}, 2);
    builder.block = builder.function.insts[ran].blocks[1];
    builder.exit(ran, sums);
    builder.block = builder.function.insts[ran].blocks[0];
    reverseIteration(id, carried, state, lap);
    builder.exit(ran, sums);
    builder.block = body;
    for (ValueId& sum : sums)
      sum = builder.addResult(ran, builder.function.typeOf(sum));
  } else {
    reverseIteration(id, carried, state, lap);
  }
  builder.repeatWhile(builder.intrinsic(flagType, Intrinsic::Greater, {state[0], builder.integer(Scalar::Int32, 0)}),
                      reversed, state, sums);
  builder.block = outer;
  for (ValueId& sum : adjoint)
    sum = builder.addResult(reversed, builder.function.typeOf(sum));
}

void Pullback::reverseCall(const Inst& call) {
  const FunctionId id = session.derivativeOf(call.callee, Mode::Backward);
  const Function& callee = session.module.functions[call.callee];
  const Function& rule = session.module.functions[id];
  const auto counterparts = counterpartsOf(tangents, callee, rule, Mode::Backward);
  const auto outputs = outputsOf(tangents.types, callee);
  llvm::SmallVector<ValueId> seeds;
  const auto seedOf = [&](int output) {
    return seeds.emplace_back(seedFor(call, call.results[llvm::find(outputs, output) - outputs.begin()]));
  };

  llvm::SmallVector<ValueId> arguments(rule.parameters.size());
  size_t nextHandle = callee.parameters.size();
  for (const auto [index, parameter, counterpart] : llvm::enumerate(callee.parameters, counterparts)) {
    const bool isHandle = carriesDerivative(tangents, parameter) && tangents.isHandle(parameter.type);
    const ValueId handle = isHandle ? call.operands[nextHandle++] : ValueId();
    if (counterpart.index < 0)
      continue;
    ValueId& argument = arguments[counterpart.index];
    argument =
        parameter.passing == Passing::Out ? seedOf(static_cast<int>(index)) : sweeps.primal(call.operands[index]);
    if (!counterpart.hasDerivative || parameter.passing == Passing::Out)
      continue;
    const ValueId tangent = isHandle                              ? sweeps.primal(handle)
                            : parameter.passing == Passing::InOut ? seedOf(static_cast<int>(index))
                                                                  : tangents.zero(builder, parameter.type);
    argument = builder.emit(rule.parameters[counterpart.index].type, Op::Construct, {argument, tangent});
  }
  if (resultCarriesDerivative(tangents, callee) && !arguments.empty())
    arguments.back() = seedOf(-1);
  for (auto [argument, parameter] : llvm::zip(arguments, rule.parameters))
    if (!argument)
      argument = builder.zero(parameter.type);

  called.insert(id);
  const auto results = callByValue(builder, session.module, id, arguments);
  const auto given = outputsOf(tangents.types, rule);
  const bool mayBeUnchosen =
      !seeds.empty() && llvm::all_of(call.results, [&](ValueId result) { return unchosen.contains(result); });
  for (const auto [operand, parameter, counterpart] : llvm::zip(call.operands, callee.parameters, counterparts)) {
    const auto* found = llvm::find(given, counterpart.index);
    if (!counterpart.hasDerivative || parameter.passing == Passing::Out || found == given.end())
      continue;
    const ValueId term = builder.extract(results[found - given.begin()], 1);
    adjoints.add(operand, mayBeUnchosen ? finiteIfUnseeded(builder, seeds, term) : term);
  }
}

ValueId Pullback::shadowAddress(ValueId pointer) {
  const Inst& address = *definitionOf(source, pointer);
  if (address.op == Op::Variable)
    return adjoints.shadowOf(pointer);
  const ValueId base = shadowAddress(address.operands[0]);
  if (address.op == Op::ElementAddress)
    return builder.elementAddress(base, sweeps.primal(address.operands[1]));
  const TypeId whole = tangents.types[source.typeOf(address.operands[0])].element;
  if (tangents.isOptional(whole))
    builder.store(builder.fieldAddress(base, 0), builder.integer(Scalar::Bool, 1));
  return builder.fieldAddress(base, tangents.partOf(whole, address.immediates[0]));
}

void Pullback::reverseStore(const Inst& store) {
  const ValueId shadow = shadowAddress(store.operands[0]);
  adjoints.add(store.operands[1], builder.load(shadow));
  builder.store(shadow, tangents.zero(builder, source.typeOf(store.operands[1])));
}

ValueId Pullback::sumOfElements(ValueId value) {
  const Type& type = tangents.types[builder.function.typeOf(value)];
  if (type.kind == TypeKind::Scalar)
    return value;
  ValueId sum = builder.extract(value, 0);
  for (uint32_t i = 1; i < type.count; ++i)
    sum = builder.intrinsic(type.element, Intrinsic::Add, {sum, builder.extract(value, i)});
  return sumOfElements(sum);
}

void Pullback::reverseValue(const Inst& inst, ValueId adjoint) {
  const TypeId type = source.typeOf(inst.results[0]);
  const ValueId first = inst.operands[0];
  switch (inst.op) {
  case Op::Construct:
    for (const auto [index, operand] : llvm::enumerate(inst.operands))
      if (const int64_t part = tangents.partOf(type, static_cast<int64_t>(index));
          part >= 0 && activity.isActive(operand))
        adjoints.add(operand, builder.extract(adjoint, part));
    break;
  case Op::Splat: adjoints.add(first, sumOfElements(adjoint)); break;
  case Op::Extract: adjoints.addToPart(first, inst.immediates[0], type, adjoint); break;
  case Op::ExtractAt: adjoints.addToElement(first, sweeps.primal(inst.operands[1]), type, adjoint); break;
  case Op::Insert:
  case Op::InsertAt: reverseInsert(inst, adjoint); break;
  case Op::Wrap:
    adjoints.add(first, builder.emit(tangents.typeOf(source.typeOf(first)), Op::Unwrap, {adjoint},
                                     {tangents.partOf(type, inst.immediates[0])}));
    break;
  case Op::Unwrap:
    adjoints.add(first, builder.emit(tangents.typeOf(source.typeOf(first)), Op::Wrap, {adjoint},
                                     {tangents.partOf(source.typeOf(first), inst.immediates[0])}));
    break;
  case Op::Load: tangents.addInto(builder, type, shadowAddress(first), adjoint); break;
  default: reverseIntrinsic(inst, adjoint); break;
  }
}

void Pullback::reverseInsert(const Inst& inst, ValueId adjoint) {
  const ValueId element = inst.operands.back();
  const TypeId type = builder.function.typeOf(adjoint);
  const TypeId elementType = source.typeOf(element);
  if (inst.op == Op::InsertAt) {
    const ValueId index = sweeps.primal(inst.operands[1]);
    adjoints.add(element, builder.emit(tangents.typeOf(elementType), Op::ExtractAt, {adjoint, index}));
    adjoint = builder.emit(type, Op::InsertAt, {adjoint, index, tangents.zero(builder, elementType)});
  } else if (const int64_t part = tangents.partOf(source.typeOf(inst.results[0]), inst.immediates[0]); part >= 0) {
    adjoints.add(element, builder.extract(adjoint, part));
    adjoint = builder.emit(type, Op::Insert, {adjoint, tangents.zero(builder, elementType)}, {part});
  }
  adjoints.add(inst.operands[0], adjoint);
}

ValueId Pullback::applyPartial(const Inst& inst, size_t operand, ValueId adjoint) {
  const TypeId type = source.typeOf(inst.results[0]);
  const FunctionId partial = session.partialOf(inst.intrinsic, operand, type);
  const auto reads = readByPartial(session, partial);
  llvm::SmallVector<ValueId> arguments;
  for (size_t i = 0; i + 1 < reads.size(); ++i)
    arguments.push_back(reads[i] ? sweeps.primal(i < inst.operands.size() ? inst.operands[i] : inst.results[0])
                                 : builder.emit(type, Op::Undefined));

  const ValueId inherited = deciders.lookup(inst.results[0]);
  const ValueId decider = inherited ? inherited : adjoint;
  if (inst.intrinsic == Intrinsic::Multiply && unchosen.isOnlyUser(inst, operand))
    deciders[inst.operands[operand]] = decider;

  // Guarding the one factor of a product leaves it free to fuse with a sum.
  const bool needsGuard = unchosen.needsGuard(inst, operand);
  const bool isProduct = llvm::is_contained({Intrinsic::Multiply, Intrinsic::Fma, Intrinsic::Exp}, inst.intrinsic);
  for (auto [argument, isRead] : llvm::zip(arguments, reads))
    if (needsGuard && isProduct && isRead)
      argument = zeroWhereUnseeded(builder, decider, argument);

  arguments.push_back(adjoint);
  const ValueId term = builder.call(type, partial, arguments);
  return needsGuard && !isProduct ? zeroWhereUnseeded(builder, decider, term) : term;
}

void Pullback::reverseIntrinsic(const Inst& inst, ValueId adjoint) {
  for (const auto [index, operand] : llvm::enumerate(inst.operands)) {
    if (!activity.isActive(operand))
      continue;
    const TypeId type = tangents.typeOf(source.typeOf(operand));
    ValueId term = adjoint;
    if (infoOf(inst.intrinsic).derivative == Derivative::Partials) {
      term = applyPartial(inst, index, adjoint);
    } else if (inst.intrinsic == Intrinsic::Select) {
      const ValueId zero = tangents.zero(builder, source.typeOf(operand));
      term = builder.intrinsic(
          type, Intrinsic::Select,
          {sweeps.primal(inst.operands[0]), index == 1 ? adjoint : zero, index == 1 ? zero : adjoint});
    } else if (inst.intrinsic == Intrinsic::Convert) {
      term = builder.intrinsic(type, Intrinsic::Convert, {adjoint});
    } else if (inst.intrinsic == Intrinsic::Negate || (inst.intrinsic == Intrinsic::Subtract && index == 1)) {
      term = builder.intrinsic(type, Intrinsic::Negate, {adjoint});
    }
    adjoints.add(operand, term);
  }
}

} // namespace patois::autodiff
