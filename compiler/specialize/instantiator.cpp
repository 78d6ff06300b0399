#include "compiler/specialize/instantiator.h"

#include "analysis/ir/marks.h"
#include "analysis/ir/walk.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::specialize {

using ir::Intrinsic;
using ir::Op;
using ir::TypeId;
using ir::TypeKind;

namespace {

bool isUnset(const ir::Function& function, ValueId value) {
  const ir::Inst* definition = ir::definitionOf(function, value);
  return definition && ir::isMark(*definition, ir::Mark::Unset);
}

} // namespace

ValueId Instantiator::refuse(const std::string& what, TypeId result) {
  parent.unsupported(what);
  return out.zero(result);
}

void Instantiator::define(TermId callee, TermId forwardsTo) {
  const Values arguments(llvm::ArrayRef(out.function.blocks[out.block].parameters));
  ValueId result;
  if (forwardsTo) {
    result = call(forwardsTo, arguments, out.function.result, 0);
  } else if (const auto which = intrinsicOf(callee)) {
    result = intrinsic(*which, arguments, out.function.result);
  } else if (const Name text = targetIntrinsicOf(program[callee].decl)) {
    out.place = parent.origin;
    result = assembly(text, arguments, out.function.result);
  } else if (const Name block = spirvInstructionOf(program[callee].decl, arguments.size())) {
    out.place = parent.origin;
    result = out.emit(out.function.result, {.op = Op::Intrinsic,
                                            .intrinsic = Intrinsic::SpirvAsm,
                                            .operands = {arguments.begin(), arguments.end()},
                                            .text = block});
  } else if (const ir::Function* source = parent.genericCodeOf(callee)) {
    Frame outermost(*source, callee);
    return body(outermost, arguments);
  }
  out.emit(types.voidType(), Op::Return, listOf(result));
}

void Instantiator::body(Frame& entered, llvm::ArrayRef<ValueId> arguments) {
  const llvm::SaveAndRestore inFrame(frame, &entered);
  const ir::Function& source = entered.source;
  for (const ValueId parameter : source.blocks[source.body].parameters) {
    const size_t count = std::min(typesOf(termOf(parameter)).size(), arguments.size());
    entered.values[parameter.index].assign(arguments.begin(), arguments.begin() + count);
    for (const ValueId argument : arguments.take_front(entered.isInlined ? 0 : count))
      out.function.values[argument].name = source.values[parameter].name;
    arguments = arguments.drop_front(count);
  }
  block(source.body);
}

void Instantiator::findEach(TermId term, llvm::SmallVectorImpl<TermId>& found) const {
  if (program[term].kind == TermKind::Each)
    found.push_back(term);
  else if (program[term].kind != TermKind::Expand)
    for (const TermId argument : program[term].args)
      findEach(argument, found);
}

TermId Instantiator::concrete(TermId term) {
  if (!frame->element) {
    if (const TermId known = frame->terms.lookup(term))
      return known;
    return frame->terms[term] = program.substitute(term, frame->instance);
  }
  llvm::SmallVector<TermId, 2> from;
  llvm::SmallVector<TermId, 2> to;
  findEach(term, from);
  for (const TermId each : from) {
    const Term& pack = program[program.substitute(program[each].args[0], frame->instance)];
    to.push_back(*frame->element < pack.args.size() ? pack.args[*frame->element] : TermTable::error);
  }
  return program.substitute(from.empty() ? term : program.replace(term, from, to), frame->instance);
}

TermId Instantiator::termOf(ValueId generic) {
  const ir::TypeTable& table = parent.generic.types;
  const ir::Type& declared = table[frame->source.typeOf(generic)];
  const TermId term = (declared.kind == TypeKind::Pointer ? table[declared.element] : declared).term;
  return term ? concrete(term) : term;
}

llvm::SmallVector<TypeId, 2> Instantiator::typesOf(TermId term) {
  llvm::SmallVector<TypeId, 2> result;
  for (const TermId element : isPack(term) ? program[term].args : llvm::ArrayRef(term))
    if (element && types[map.of(element)].kind != TypeKind::Void)
      result.push_back(map.of(element));
  return result;
}

Values Instantiator::gather(llvm::ArrayRef<ValueId> generic) const {
  Values values;
  for (const ValueId value : generic)
    values.append(frame->values[value.index]);
  return values;
}

void Instantiator::block(ir::BlockId id) {
  const size_t visibleTags = tags.size();
  const size_t before = parent.diagnostics.size();
  for (const ir::InstId inst : frame->source.blocks[id].insts) {
    // After an error, values may lack the shapes that later instructions rely on.
    if (!out.isTerminated() && parent.diagnostics.size() != before)
      out.append({.op = Op::Unreachable});
    if (out.isTerminated())
      break;
    instruction(inst);
  }
  tags.truncate(visibleTags);
}

void Instantiator::instruction(ir::InstId id) {
  const ir::Inst& inst = frame->source.insts[id];
  if (inst.place && !frame->source.fromLibrary)
    parent.origin = inst.place;
  if (inst.place && !(frame->isInlined && frame->source.fromLibrary))
    out.place = inst.place;
  if (ir::isControl(inst.op))
    return control(id);
  if (ir::isMark(inst))
    return mark(inst);

  Values operands = gather(inst.operands);
  switch (inst.op) {
  case Op::Exit:
    if (const ir::InstId target = frame->targets.lookup(inst.target)) {
      for (const auto [operand, result] : llvm::zip(operands, out.function.insts[target].results))
        operand = coerce(operand, typeOf(result));
      return out.exit(target, operands);
    }
    frame->result = operands;
    return;
  case Op::Next: return out.next(frame->targets.lookup(inst.target));
  case Op::Return: {
    frame->result = operands;
    if (frame->isInlined)
      return;
    const TypeId type = out.function.result;
    if (inst.operands.empty() && types[type].kind != TypeKind::Void)
      checkMissingReturn();

    ir::Inst end{.op = Op::Return};
    if (!inst.operands.empty() && isPack(termOf(inst.operands[0])))
      end.operands = {construct(operands, type)};
    else if (types[type].kind != TypeKind::Void)
      end.operands = {operands.empty() ? out.zero(type) : coerce(operands[0], type)};
    out.append(std::move(end));
    return;
  }
  case Op::Unreachable: out.append({.op = Op::Unreachable}); return;
  case Op::Store:
    for (const auto [pointer, stored] :
         llvm::zip(frame->values[inst.operands[0].index], frame->values[inst.operands[1].index]))
      // An `out` parameter may turn out to be memory that other threads see, which only the user's code writes.
      if (shapeOf(pointer).space == ir::AddressSpace::Thread || !isUnset(out.function, stored))
        out.store(pointer, coerce(stored, shapeOf(pointer).element));
    return;
  default: break;
  }
  Values results = value(inst);
  if (inst.results.empty())
    return;
  for (const ValueId result : results)
    if (Name& name = out.function.values[result].name; !name && !frame->isInlined)
      name = frame->source.values[inst.results[0]].name;
  frame->values[inst.results[0].index] = std::move(results);
}

void Instantiator::control(ir::InstId id) {
  const ir::Inst& inst = frame->source.insts[id];
  if (inst.op == Op::Region && inst.term) {
    Values pack;
    for (size_t i = 0, count = program[concrete(inst.term)].args.size(); i < count; ++i) {
      const llvm::SaveAndRestore atElement(frame->element, std::optional(i));
      block(inst.blocks[0]);
      pack.append(frame->result);
    }
    if (!inst.results.empty())
      frame->values[inst.results[0].index] = pack;
    return;
  }

  const Values operands = gather(inst.operands);
  llvm::SmallVector<ir::BlockId, 2> blocks = inst.blocks;
  ir::Inst made{.op = inst.op, .flags = inst.flags};
  if (inst.op == Op::Loop) {
    made.immediates = {inst.term ? program[concrete(inst.term)].value : 0};
  } else if (inst.op == Op::Switch) {
    made.operands = {operands[0]};
    for (const ValueId label : llvm::drop_begin(operands))
      made.immediates.push_back(ir::constantOf(out.function, label).value_or(0));
  } else if (inst.op == Op::If) {
    // The side that is not taken may make no sense for this instance, or recurse without end.
    if (const auto known = ir::constantOf(out.function, operands[0])) {
      made.op = Op::Region;
      blocks = {inst.blocks[*known != 0 ? 0 : 1]};
    } else {
      made.operands = {operands[0]};
    }
  }
  for (size_t i = 0; i < blocks.size(); ++i)
    made.blocks.push_back(out.newBlock());
  const ir::InstId target = frame->targets[id] = out.append(std::move(made));
  for (const ValueId result : inst.results) {
    frame->values[result.index].clear();
    for (const TypeId type : typesOf(termOf(result))) {
      frame->values[result.index].push_back(out.addResult(target, type));
      out.function.values[frame->values[result.index].back()].name = frame->source.values[result].name;
    }
  }
  for (const auto [index, source] : llvm::enumerate(blocks)) {
    const llvm::SaveAndRestore inside(out.block, out.function.insts[target].blocks[index]);
    block(source);
    if (!out.isTerminated()) {
      refuse("a 'ref' accessor with several returns", types.voidType());
      out.append({.op = Op::Unreachable});
    }
  }

  // What follows a branch that always leaves is as unreachable as the side not taken.
  bool isLeft = inst.op != Op::If || blocks.size() == 2;
  if (!isLeft)
    ir::forEachInst(out.function, out.function.insts[target].blocks[0],
                    [&](ir::InstId inner) { isLeft |= out.function.insts[inner].target == target; });
  if (!isLeft)
    out.append({.op = Op::Unreachable});
}

} // namespace patois::specialize
