#include "compiler/probe/freeze.h"

#include "analysis/ir/walk.h"
#include "analysis/lower/drops.h"
#include "compiler/autodiff/by_value.h"
#include "compiler/probe/parameters.h"
#include "compiler/probe/shape.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace patois::probe {
using namespace ir;

Freezer::Freezer(specialize::Specializer& specializer, size_t threads)
    : specializer(specializer), program(specializer.program), session(specializer.differentiator.session()),
      module(session.module), threads(static_cast<int64_t>(threads)) {
  const auto add = [&](const char* name, TypeId type) {
    return module.globals.add({.name = name, .kind = GlobalKind::Static, .type = type});
  };
  phase = add("__phase", module.types.scalar(Scalar::Int32));
  position = add("__position", module.types.scalar(Scalar::UInt32));
  record = addBufferOfDoubles(module, recordName);
  defineExchange();
}

void Freezer::begin(Builder& builder, ValueId thread) const {
  enter(builder, Off);
  builder.store(addressOfStatic(builder, module, position),
                builder.intrinsic(builder.function.typeOf(thread), Intrinsic::Remainder,
                                  {thread, builder.integer(Scalar::UInt32, threads)}));
}

void Freezer::enter(Builder& builder, Phase next) const {
  builder.store(addressOfStatic(builder, module, phase), builder.integer(Scalar::Int32, next));
}

void Freezer::defineExchange() {
  const TypeId real = module.types.scalar(Scalar::Double);
  exchange = module.functions.add({.name = "__exchange", .parameters = {{.type = real}}, .result = real});
  Function& function = module.functions[exchange];
  Builder builder(module.types, function, function.body = function.blocks.add({}));
  const ValueId given = builder.addParameter(function.body, real);
  const ValueId index = builder.load(addressOfStatic(builder, module, position));
  builder.store(
      addressOfStatic(builder, module, position),
      builder.intrinsic(function.typeOf(index), Intrinsic::Add, {index, builder.integer(Scalar::UInt32, threads)}));
  Inst& choice =
      function.insts[builder.control(Op::Switch, {builder.load(addressOfStatic(builder, module, phase))}, 3)];
  choice.immediates = {Record, Replay};
  builder.append({.op = Op::Unreachable});
  for (size_t i = 0; i < choice.blocks.size(); ++i) {
    builder.block = choice.blocks[i];
    if (i == 0)
      builder.store(cellOf(builder, module, record, index), given);
    const ValueId result = i == 1 ? builder.load(cellOf(builder, module, record, index)) : given;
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

bool Freezer::isCut(const Inst& call) const {
  const bool hasRule =
      session.customOf(call.callee, autodiff::Mode::Forward) || session.customOf(call.callee, autodiff::Mode::Backward);
  return lower::isAskedFor(lower::dropAt(call)) || (module.functions[call.callee].derivativeIsZero && !hasRule);
}

/// `this` has the place of its function.
bool Freezer::isExcluded(const Function& function, const Parameter& parameter) const {
  const DeclId owner = function.place ? program.declAt(function.place) : DeclId();
  const DeclId own = parameter.place && parameter.place != function.place ? program.declAt(parameter.place) : DeclId();
  const bool isThis = owner && program[owner].isFunction() && &parameter == function.parameters.begin();
  return (own || isThis) && lower::isAskedFor(lower::dropAtParameter(program, owner, own, true));
}

bool Freezer::isExcludedField(TypeId type, int64_t index) {
  const auto [entry, isNew] = excludedFields.try_emplace({type, index});
  if (const TermId term =
          isNew && module.types[type].kind == TypeKind::Struct ? specializer.types.termOf(type) : TermId())
    entry->second = lower::isAskedFor(lower::dropAtField(program, term, index));
  return entry->second;
}

bool Freezer::leadsToExcludedField(const Function& function, ValueId pointer) {
  const Inst* address = definitionOf(function, pointer);
  if (!address || (address->op != Op::FieldAddress && address->op != Op::ElementAddress))
    return false;
  const TypeId whole = module.types[function.typeOf(address->operands[0])].element;
  return (address->op == Op::FieldAddress && isExcludedField(whole, address->immediates[0])) ||
         leadsToExcludedField(function, address->operands[0]);
}

/// Other threads may be using memory that is not the thread's own.
void Freezer::freezeContents(Builder& builder, ValueId pointer) const {
  if (module.types[builder.function.typeOf(pointer)].space == AddressSpace::Thread)
    builder.store(pointer, frozen(builder, builder.load(pointer)));
}

void Freezer::freezeResults(Builder& builder, InstId id) const {
  Function& function = builder.function;
  for (ValueId& result : function.insts[id].results) {
    const ValueId used = std::exchange(result, function.values.add(function.values[result]));
    function.values[used].definition = builder.append({.op = Op::Intrinsic,
                                                       .intrinsic = Intrinsic::Detach,
                                                       .operands = {frozen(builder, result)},
                                                       .results = {used}});
  }
}

/// What a call gives is frozen as well as what it takes, since it may read memory that has been perturbed.
void Freezer::freezeCall(Builder& builder, InstId id) {
  Function& function = builder.function;
  const Function& callee = module.functions[function.insts[id].callee];
  const bool isWhole = isCut(function.insts[id]);
  llvm::SmallVector<ValueId> outputs;
  for (auto [argument, parameter] : llvm::zip(function.insts[id].operands, callee.parameters)) {
    if (!isWhole && !isExcluded(callee, parameter))
      continue;
    if (parameter.passing == ir::Passing::In)
      argument = frozen(builder, argument);
    if (parameter.passing == ir::Passing::InOut)
      freezeContents(builder, argument);
    if (autodiff::isOutput(parameter.passing))
      outputs.push_back(argument);
  }
  function.blocks[builder.block].insts.push_back(id);

  for (const ValueId pointer : outputs)
    freezeContents(builder, pointer);
  const DeclId decl = callee.place ? program.declAt(callee.place) : DeclId();
  if (isWhole || (decl && program[decl].isFunction() && lower::isAskedFor(lower::dropAtResult(program, decl, true))))
    freezeResults(builder, id);
}

/// Those that go into a `no_diff` field, so that a custom derivative may treat that as a constant.
void Freezer::freezeOperands(Builder& builder, Inst& inst) {
  const Function& function = builder.function;
  for (auto [index, operand] : llvm::enumerate(inst.operands)) {
    const bool isExcluded =
        (inst.op == Op::Construct && isExcludedField(function.typeOf(inst.results[0]), static_cast<int64_t>(index))) ||
        (inst.op == Op::Insert && index == 1 &&
         isExcludedField(function.typeOf(inst.results[0]), inst.immediates[0])) ||
        (inst.op == Op::Store && index == 1 && leadsToExcludedField(function, inst.operands[0]));
    if (isExcluded)
      operand = frozen(builder, operand);
  }
}

void Freezer::freeze(FunctionId id) {
  Function& function = module.functions[id];
  // A custom derivative answers for the whole of its function, whatever that detaches inside.
  if (!done.insert(id).second || !function.body || session.customOf(id, autodiff::Mode::Forward) ||
      session.customOf(id, autodiff::Mode::Backward))
    return;

  // A derivative has forgotten the reasons for its function's drops, which the check of that function judges.
  const bool isDerivative = session.origins.contains(id);
  llvm::SmallVector<FunctionId> callees;
  Builder builder(module.types, function);
  forEachBlock(function, function.body, [&](BlockId block) {
    builder.block = block;
    for (const InstId each : std::exchange(function.blocks[block].insts, {})) {
      Inst& inst = function.insts[each];
      builder.place = inst.place;
      if (inst.op == Op::Call) {
        if (!isCut(inst))
          callees.push_back(inst.callee);
        freezeCall(builder, each);
        continue;
      }

      const bool detaches = inst.op == Op::Intrinsic && inst.intrinsic == Intrinsic::Detach;
      const bool isAskedFor =
          (detaches && (isDerivative || lower::isAskedFor(lower::dropAt(inst)))) ||
          (inst.op == Op::Load && leadsToExcludedField(function, inst.operands[0])) ||
          (inst.op == Op::Extract && isExcludedField(function.typeOf(inst.operands[0]), inst.immediates[0]));
      freezeOperands(builder, inst);
      function.blocks[block].insts.push_back(each);
      if (isAskedFor)
        freezeResults(builder, each);
    }
  });
  for (const FunctionId callee : callees)
    freeze(callee);
}

} // namespace patois::probe
