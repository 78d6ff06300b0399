#include "analysis/lint/tracer.h"

#include "analysis/ir/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::lint {
using ir::Inst;
using ir::Intrinsic;
using ir::Op;
using ir::ValueId;
using lower::Drop;
namespace {

/// In fields of fields. Only a pointer lets a type nest without end.
constexpr unsigned deepestField = 16;

bool mayHoldReals(sema::Program& program, TermId type, unsigned depth) {
  if (const std::optional<Scalar> scalar = scalarOf(program, type))
    return isReal(*scalar);
  if (program.builtinOf(type) == Builtin::Array)
    return mayHoldReals(program, program[type].args[0], depth);
  if (llvm::is_contained({Builtin::Void, Builtin::String, Builtin::Pointer, Builtin::Block}, program.builtinOf(type)))
    return false;

  const DeclId decl = program[type].kind == TermKind::Named ? program[type].decl : DeclId();
  if (!decl || program[decl].kind != DeclKind::Struct || program.builtinOf(type) != Builtin::None)
    return !decl || program[decl].kind != DeclKind::Enum;
  return depth == deepestField || llvm::any_of(program.fieldsOf(type), [&](TermId field) {
           return mayHoldReals(program, program.typeOf(field), depth + 1);
         });
}

/// Whether the parts of the type are fields, and the same in every instance of the function.
bool hasFixedFields(sema::Program& program, TermId type) {
  switch (program.builtinOf(type)) {
  case Builtin::Optional:
  case Builtin::Pair: return true;
  case Builtin::Tuple: return !program[type].hasParameters;
  case Builtin::None: return program[type].kind == TermKind::Named;
  default: return false;
  }
}

bool isView(const Inst& inst) {
  return inst.op == Op::Intrinsic &&
         llvm::is_contained({Intrinsic::Open, Intrinsic::Each, Intrinsic::PackQuery}, inst.intrinsic);
}

} // namespace

std::optional<Scalar> scalarOf(sema::Program& program, TermId type) {
  if (program.builtinOf(type) == Builtin::Vector || program.builtinOf(type) == Builtin::Matrix)
    type = program[type].args[0];
  return program.builtinOf(type) == Builtin::Scalar ? std::optional(program[program[type].decl].scalar) : std::nullopt;
}

bool mayHoldReals(sema::Program& program, TermId type) { return type && mayHoldReals(program, type, 0); }

Strands stepped(const Strands& strands) {
  return strands.changed([](Strand& strand) {
    strand.isStepped |= !strand.isBits;
    return true;
  });
}

Summary Tracer::run() {
  summary.signature = program.signatureOf(program.selfTerm(decl));
  summary.outputs.resize(function.parameters.size() + 1);

  State start;
  const bool isDifferentiated = summary.signature.differentiability != Differentiability::None;
  for (const auto [index, declared] : llvm::enumerate(summary.signature.parameters)) {
    const std::optional<Drop> drop = lower::dropAtParameter(program, decl, declared.decl, declared.differentiable);
    if (declared.passing == Passing::Out || lower::isAskedFor(drop))
      continue;
    const ValueId value = function.blocks[function.body].parameters[index];
    Strands& strands = isPointer(value) ? start[value] : values[value.index];
    strands.add({.state = isDifferentiated && !drop ? Strand::Kept : Strand::Plain,
                 .isCopy = true,
                 .source = static_cast<uint32_t>(index)});
  }

  do {
    loopsGrew = false;
    State state = start;
    walk(function.body, state);
  } while (loopsGrew);
  return std::move(summary);
}

void Tracer::walk(ir::BlockId block, State& state) {
  for (const ir::InstId id : function.blocks[block].insts) {
    const Inst& inst = function.insts[id];
    current = &inst;
    if (ir::isControl(inst.op))
      walkControl(id, state);
    else if (inst.op == Op::Exit || inst.op == Op::Next)
      jump(inst, state);
    else if (inst.op == Op::Return)
      leave(inst, state);
    else if (inst.op == Op::Store)
      store(inst.operands[0], values[inst.operands[1].index], state);
    else
      define(inst, inst.op == Op::Call ? call(id, state) : compute(inst, state));
  }
}

void Tracer::walkControl(ir::InstId id, State& state) {
  const Inst& inst = function.insts[id];
  // A region with a term runs once for each element of a pack, so what it leaves is also what it starts from.
  const bool isExpansion = inst.op == Op::Region && inst.term;
  if (inst.op == Op::Loop || isExpansion)
    for (const auto& [variable, strands] : entries[id])
      state[variable].add(strands);

  for (const ir::BlockId block : inst.blocks) {
    State inner = state;
    walk(block, inner);
  }
  state = exits[id];
}

void Tracer::jump(const Inst& inst, const State& state) {
  const Inst& target = function.insts[inst.target];
  const bool repeats = inst.op == Op::Next || (target.op == Op::Region && target.term);
  for (const auto& [variable, strands] : state) {
    if (repeats)
      loopsGrew |= entries[inst.target][variable].add(strands);
    if (inst.op == Op::Exit)
      exits[inst.target][variable].add(strands);
  }

  for (const auto [value, result] : llvm::zip(inst.operands, target.results)) {
    if (!value)
      continue;
    values[result.index].add(target.term ? values[value.index].blended() : values[value.index]);
    if (values[value.index].has(Strand::Kept))
      donors.try_emplace(result, value);
  }
}

void Tracer::leave(const Inst& inst, const State& state) {
  const auto give = [&](size_t output, const Strands& strands, std::optional<Drop> drop, TermId type) {
    if (!lower::isAskedFor(drop))
      summary.outputs[output].add(drop ? lose(strands, {.reason = Drop::Type, .culprit = type}) : strands);
  };

  const auto& declared = summary.signature.parameters;
  for (const auto [index, value] : llvm::enumerate(function.blocks[function.body].parameters)) {
    if (!isPointer(value))
      continue;
    // What it throws follows the parameters that are declared.
    const std::optional<Drop> drop =
        index < declared.size()
            ? lower::dropAtParameter(program, decl, declared[index].decl, declared[index].differentiable)
            : Drop::Type;
    give(index, state.lookup(value), drop, typeOf(value));
  }

  if (!inst.operands.empty())
    give(function.parameters.size(), contentsOf(inst.operands[0], state),
         lower::dropAtResult(program, decl, summary.signature.resultDifferentiable), summary.signature.result);
}

void Tracer::define(const Inst& inst, const Strands& strands) {
  if (inst.results.empty() || strands.empty())
    return;
  const ValueId result = inst.results[0];
  values[result.index].add(strands);

  for (const ValueId operand : inst.operands) {
    const ValueId donor = operand && isPointer(operand) ? locate(operand).variable : operand;
    if (donor && (isPointer(operand) || values[donor.index].has(Strand::Kept)) && strands.has(Strand::Kept))
      donors.try_emplace(result, donor);
  }
}

Strands Tracer::compute(const Inst& inst, State& state) {
  if (inst.op == Op::Intrinsic)
    return computeIntrinsic(inst, state);
  if (inst.results.empty())
    return {};

  const TermId type = typeOf(inst.results[0]);
  const auto operand = [&](size_t index) -> const Strands& { return values[inst.operands[index].index]; };
  Strands result;
  switch (inst.op) {
  case Op::Variable: state.erase(inst.results[0]); return {};
  case Op::Load: return load(inst.operands[0], state);
  case Op::ExtractAt: return operand(0);
  case Op::Extract: return readField(operand(0), typeOf(inst.operands[0]), inst.immediates[0], type);
  case Op::Insert:
    result = writeField(operand(1), type, inst.immediates[0]);
    result.add(operand(0));
    return result;
  case Op::InsertAt:
    result = heldIn(operand(2), type);
    result.add(operand(0));
    return result;
  case Op::Construct:
    for (size_t i = 0; i < inst.operands.size(); ++i)
      result.add(writeField(operand(i), type, static_cast<int64_t>(i)));
    return result;
  default: return {};
  }
}

Strands Tracer::computeIntrinsic(const Inst& inst, State& state) {
  if (isView(inst) && isPointer(inst.operands[0]))
    return {};
  const std::optional<Drop> drop = lower::dropAt(inst);
  if (lower::isAskedFor(drop))
    return {};

  const TermId type = inst.results.empty() ? TermId() : typeOf(inst.results[0]);
  const bool selects = inst.intrinsic == Intrinsic::Select;
  Strands all;
  for (const ValueId operand : llvm::drop_begin(inst.operands, selects ? 1 : 0))
    all.add(selects ? contentsOf(operand, state) : contentsOf(operand, state).blended());
  if (all.empty())
    return all;

  // What a target's own code does with a value cannot be seen.
  if (inst.intrinsic == Intrinsic::Assembly || inst.intrinsic == Intrinsic::SpirvAsm) {
    all = lose(all, {.reason = Drop::Callee});
    for (const ValueId operand : llvm::make_filter_range(inst.operands, [&](ValueId each) { return isPointer(each); }))
      store(operand, all, state);
    if (!type)
      summary.stored.add(all);
  }
  if (!type)
    return {};

  if (drop)
    return lose(all, {.reason = *drop, .culprit = type});
  const std::optional<Scalar> to = scalarOf(program, type);
  const bool converts = inst.intrinsic == Intrinsic::Convert;
  if (converts && to && isInteger(*to) && mayHoldReals(program, typeOf(inst.operands[0])))
    return stepped(lose(all, {.reason = Drop::Rounding, .culprit = type}));
  // The `Detach` that follows a conversion to a generic type says why it has no derivative.
  return converts && program[type].hasParameters ? all : heldIn(all, type);
}

Tracer::Location Tracer::locate(ValueId pointer) const {
  Location location;
  for (const Inst* inst = nullptr; !ir::isVariableOrParameter(function, pointer); pointer = inst->operands[0]) {
    inst = ir::definitionOf(function, pointer);
    // A `ref` accessor that is given a variable gives a part of it.
    const bool isAccessor = inst->op == Op::Call && !inst->operands.empty() && isPointer(inst->operands[0]);
    if (inst->op != Op::FieldAddress && inst->op != Op::ElementAddress && !isView(*inst) && !isAccessor)
      return location;
    location.steps.push_back(inst);
  }
  location.variable = pointer;
  return location;
}

Strands Tracer::load(ValueId pointer, const State& state) {
  const Location location = locate(pointer);
  if (!location.variable) {
    const ValueId start = location.steps.empty() ? pointer : location.steps.back()->operands[0];
    return values[start.index].blended();
  }

  Strands strands = state.lookup(location.variable);
  for (const Inst* step : llvm::reverse(location.steps))
    if (step->op == Op::FieldAddress)
      strands = readField(strands, typeOf(step->operands[0]), step->immediates[0], typeOf(step->results[0]));
    else if (step->op != Op::ElementAddress)
      strands = heldIn(strands.blended(), typeOf(step->results[0]));
  return strands;
}

void Tracer::store(ValueId pointer, Strands strands, State& state) {
  const Location location = locate(pointer);
  if (!location.variable) {
    const auto isAsked = [&](const Inst* step) {
      return step->op == Op::FieldAddress &&
             lower::isAskedFor(dropAtField(typeOf(step->operands[0]), step->immediates[0]));
    };
    if (llvm::none_of(location.steps, isAsked))
      summary.stored.add(lose(strands.blended(), {.reason = Drop::Memory}));
    return;
  }
  if (current->op == Op::Store && strands.has(Strand::Kept))
    donors.try_emplace(location.variable, current->operands[1]);

  // An element is one of many, so writing it leaves what the others hold.
  Path replaced;
  bool replaces = location.steps.size() <= Path::longest;
  for (const Inst* step : llvm::reverse(location.steps)) {
    replaces = replaces && step->op == Op::FieldAddress && hasFixedFields(program, typeOf(step->operands[0]));
    if (replaces)
      replaced.fields.at(replaced.length++) = step->immediates[0];
  }
  for (const Inst* step : location.steps)
    if (step->op == Op::FieldAddress)
      strands = writeField(strands, typeOf(step->operands[0]), step->immediates[0]);
    else
      strands = heldIn(step->op == Op::ElementAddress ? strands : strands.blended(), typeOf(step->operands[0]));

  Strands& held = state[location.variable];
  if (replaces)
    held = held.without(replaced);
  held.add(strands);
}

Strands Tracer::contentsOf(ValueId operand, const State& state) {
  if (!operand)
    return {};
  return isPointer(operand) ? load(operand, state) : values[operand.index];
}

Strands Tracer::readField(const Strands& whole, TermId type, int64_t index, TermId fieldType) {
  if (whole.empty() || program.builtinOf(type) == Builtin::Array || scalarOf(program, type))
    return whole;
  if (!hasFixedFields(program, type))
    return heldIn(whole.blended(), fieldType);
  const std::optional<Drop> drop = dropAtField(type, index);
  if (lower::isAskedFor(drop) || scalarOf(program, fieldType) == Scalar::Bool)
    return {};

  // A strand that ends in the struct as a whole ends in its reals, and has a derivative in those that can hold one.
  const bool holdsReals = mayHoldReals(program, fieldType);
  const Strands narrowed = whole.changed([&](Strand& strand) {
    if (strand.at.length != 0)
      return true;
    strand.isStepped |= !holdsReals && !strand.isCopy && !strand.isBits;
    if (drop && strand.state == Strand::Kept)
      strand.state = Strand::Plain;
    return true;
  });
  return narrowed.field(index);
}

Strands Tracer::writeField(const Strands& part, TermId type, int64_t index) {
  if (part.empty() || program.builtinOf(type) == Builtin::Array || scalarOf(program, type))
    return heldIn(part, type);
  if (!hasFixedFields(program, type))
    return heldIn(part.blended(), type);

  const std::optional<Drop> drop = dropAtField(type, index);
  if (lower::isAskedFor(drop))
    return {};
  if (!drop)
    return part.asField(index);
  return lose(part, {.reason = *drop, .culprit = drop == Drop::Field ? program.fieldsOf(type)[index] : type})
      .asField(index);
}

Strands Tracer::lose(const Strands& strands, Loss loss) {
  if (!strands.has(Strand::Kept))
    return strands;
  loss.place = current->place;
  auto known = llvm::find_if(summary.losses, [&](const Loss& other) {
    return other.place == loss.place && other.reason == loss.reason && other.culprit == loss.culprit;
  });
  if (known == summary.losses.end()) {
    loss.trail = trailTo(*current);
    known = summary.losses.insert(known, std::move(loss));
  }

  return strands.changed([&](Strand& strand) {
    if (strand.state == Strand::Kept) {
      strand.state = Strand::Lost;
      strand.loss = known - summary.losses.begin();
    }
    return true;
  });
}

std::vector<Note> Tracer::trailTo(const Inst& inst) const {
  const auto* start = llvm::find_if(inst.operands, [&](ValueId each) { return values[each.index].has(Strand::Kept); });
  const auto& parameters = function.blocks[function.body].parameters;
  std::vector<Note> trail;
  llvm::SmallVector<ValueId> seen;
  for (ValueId at = start == inst.operands.end() ? ValueId() : *start; at && !llvm::is_contained(seen, at);
       at = donors.lookup(at)) {
    seen.push_back(at);
    const ir::Value& value = function.values[at];
    if (!value.definition) {
      const Place place = function.parameters[llvm::find(parameters, at) - parameters.begin()].place;
      trail.push_back({.place = place, .message = "the derivative comes from '" + value.name.str() + "'"});
      break;
    }

    const Place place = function.insts[value.definition].place;
    // The copy of a parameter that the body changes is made at the function's own place.
    if (value.name && !value.name.text().starts_with("$") && place != function.place)
      trail.push_back({.place = place, .message = "it passes through '" + value.name.str() + "'"});
  }
  std::reverse(trail.begin(), trail.end());
  return trail;
}

Strands Tracer::heldIn(const Strands& strands, TermId type) {
  if (strands.empty() || !type || scalarOf(program, type) == Scalar::Bool)
    return {};
  return isDifferentiable(type) ? strands : lose(strands, {.reason = Drop::Type, .culprit = type});
}

/// Of a pointer, that of what it points to. None for `void`.
TermId Tracer::typeOf(ValueId value) const {
  const ir::Type& type = paths.types[function.typeOf(value)];
  return type.kind == ir::TypeKind::Pointer ? paths.types[type.element].term : type.term;
}

bool Tracer::isDifferentiable(TermId type) {
  const auto [entry, isNew] = differentiableTypes.try_emplace(type);
  if (isNew)
    entry->second = static_cast<bool>(program.differentialOf(type, decl));
  return entry->second;
}

std::optional<Drop> Tracer::dropAtField(TermId type, int64_t index) {
  const auto [entry, isNew] = fieldDrops.try_emplace({type, index});
  if (isNew)
    entry->second = lower::dropAtField(program, type, index, decl);
  return entry->second;
}

} // namespace patois::lint
