#include "compiler/specialize/instantiator.h"

#include "analysis/ir/walk.h"
#include "compiler/specialize/attributes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::specialize {

using ir::Intrinsic;
using ir::Op;
using ir::TypeId;
using ir::TypeKind;

namespace {

Values listOf(ValueId value) { return value ? Values{value} : Values(); }

} // namespace

/// `[vk::spirv_instruction(opcode, set)]` as a block of assembly.
Name Instantiator::spirvInstructionOf(DeclId function, size_t operands) {
  if (!llvm::is_contained(parent.options.targets, "spirv") || !program.attributeOf(function, "vk_spirv_instruction"))
    return {};
  const ir::Attributes attributes = attributesOf(program, function);
  const std::string number = std::to_string(attributes.number("vk_spirv_instruction").value_or(0));
  const llvm::StringRef set = attributes.word("vk_spirv_instruction");
  std::string text = set.empty()
                         ? "__instruction " + number
                         : "% set = OpExtInstImport \"" + set.str() + "\" ; __instruction OpExtInst % set " + number;
  for (size_t i = 0; i < operands; ++i)
    text += " $";
  return Name(text);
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

Values Instantiator::value(const ir::Inst& inst) {
  const TermId term = inst.results.empty() ? TermId() : termOf(inst.results[0]);
  const auto type = [&] { return term ? map.of(term) : types.voidType(); };
  const Values operands = gather(inst.operands);
  // Only in fields and results is a pack one value.
  const auto unpacked = [&](ValueId whole) {
    Values elements = isPack(term) ? Values() : listOf(types[type()].kind == TypeKind::Void ? ValueId() : whole);
    for (size_t i = 0; isPack(term) && i < program[term].args.size(); ++i)
      elements.push_back(part(whole, i));
    return elements;
  };
  Values results;
  switch (inst.op) {
  case Op::Constant:
    if (inst.term)
      return constant(concrete(inst.term), term);
    if (types[type()].kind == TypeKind::String)
      return {out.emit(type(), {.op = Op::Constant, .text = inst.text})};
    if (types[type()].scalar == Scalar::Float)
      return {out.real(Scalar::Float, static_cast<float>(llvm::bit_cast<double>(inst.immediates[0])))};
    return {out.emit(type(), Op::Constant, {}, inst.immediates)};
  case Op::Zero:
  case Op::Variable:
    for (const TypeId element : typesOf(term))
      results.push_back(inst.op == Op::Zero ? out.zero(element) : out.variable(element));
    return results;
  case Op::Load:
    for (const ValueId pointer : operands)
      results.push_back(out.load(pointer));
    return results;
  case Op::Construct: return listOf(construct(operands, type()));
  case Op::Extract:
  case Op::FieldAddress:
    if (isPack(termOf(inst.operands[0])))
      return {operands[inst.immediates[0]]};
    if (const sema::BitField* field = map.bitFieldOf(typeOf(operands[0]), inst.immediates[0]))
      return {readBits(operands[0], *field, type())};
    return unpacked(part(operands[0], inst.immediates[0]));
  case Op::Insert: return {insert(operands[0], inst.immediates[0], operands[1])};
  case Op::InsertAt: return {out.emit(typeOf(operands[0]), Op::InsertAt, operands)};
  case Op::ExtractAt: {
    const ir::Type& whole = shapeOf(operands[0]);
    const auto index = ir::constantOf(out.function, operands[1]);
    return {index && static_cast<uint64_t>(*index) < whole.count ? part(operands[0], *index)
                                                                 : out.emit(whole.element, Op::ExtractAt, operands)};
  }
  case Op::ElementAddress: {
    const ir::Type& pointer = shapeOf(operands[0]);
    return {out.emit(types.pointer(types[pointer.element].element, pointer.space), Op::ElementAddress, operands)};
  }
  case Op::GlobalAddress:
    if (!inst.immediates.empty())
      return {out.emit(types.pointer(type()), Op::GlobalAddress, {},
                       {parent.initializationFlagFor(concrete(inst.term)).index})};
    return global(concrete(inst.term), term);
  case Op::Call: {
    const bool givesAddress =
        !inst.results.empty() && parent.generic.types[frame->source.typeOf(inst.results[0])].kind == TypeKind::Pointer;
    const TypeId result = givesAddress ? types.pointer(type(), ir::AddressSpace::Device) : type();
    if (inst.term)
      return unpacked(call(concrete(inst.term), operands, result, inst.flags));
    const TermId callee = map.functionOf(typeOf(operands[0]));
    if (!callee)
      return listOf(refuse("a call of a function that is chosen at run time", result));
    return unpacked(call(callee, Values(llvm::drop_begin(operands)), result, inst.flags));
  }
  case Op::Intrinsic: return generic(inst, operands);
  default: llvm_unreachable("lowering does not make this instruction");
  }
}

Values Instantiator::constant(TermId term, TermId type) {
  const Term& known = program[term];
  if (known.kind == TermKind::Pack) {
    Values values;
    for (const auto [index, element] : llvm::enumerate(known.args))
      values.append(constant(element, isPack(type) ? program[type].args[index] : type));
    return values;
  }
  if (known.kind == TermKind::Integer)
    return {convert(out.integer(Scalar::Int64, known.value), map.of(type))};
  if (const TermId subject = subjectOf(term))
    return {split(subject, {}, map.of(type),
                  [&](const Case& each) { return constant(program.replace(term, {subject}, {each.type}), type)[0]; })};
  if (known.kind == TermKind::Named && program[known.decl].kind == DeclKind::Global)
    return {convert(out.load(global(term, program.typeOf(term))[0]), map.of(type))};
  if (const ValueId value = parent.options.isShader ? parent.evaluateLength(out, term) : ValueId())
    return {convert(value, map.of(type))};
  return {refuse("the constant '" + program.print(term) + "'", map.of(type))};
}

/// A constant is computed where it is used, unless it is a table.
Values Instantiator::global(TermId term, TermId type) {
  const TypeId stored = map.of(type);
  ValueId value;
  if (program[term].kind != TermKind::Named) {
    value = constant(term, type)[0];
  } else if (const TermId subject = subjectOf(term)) {
    value = split(subject, {}, stored, [&](const Case& each) {
      const auto actual = [&](TermId part) { return program.replace(part, {subject}, {each.type}); };
      return out.load(global(actual(term), actual(type))[0]);
    });
  } else if (term = program.implementationOf(term); program[term].hasError) {
    value = refuse("a constant that has more than one definition", stored);
  } else if (parent.isConstant(program[term].decl) && types[stored].kind != TypeKind::Array &&
             !parent.isInitializedInPlace(program[term].decl)) {
    const bool isWhole = types[stored].kind == TypeKind::Scalar && !isReal(types[stored].scalar);
    const TermId known = isWhole ? program.constantOf(term) : TermId();
    const TermId folded = known ? program.substitute(known, term) : known;
    value = folded && program[folded].kind == TermKind::Integer ? constant(folded, type)[0]
                                                                : call(term, {}, stored, ir::NoDiff);
  } else {
    const ir::GlobalId id = parent.globalFor(term);
    const ir::Global& global = parent.module.globals[id];
    const ir::AddressSpace space = global.kind == ir::GlobalKind::Parameter ? ir::AddressSpace::Device
                                   : global.kind == ir::GlobalKind::Static  ? ir::AddressSpace::Thread
                                                                            : ir::AddressSpace::GroupShared;
    return {out.emit(types.pointer(global.type, space), Op::GlobalAddress, {}, {id.index})};
  }
  const ValueId variable = out.variable(stored);
  out.store(variable, value);
  return {variable};
}

Values Instantiator::generic(const ir::Inst& inst, const Values& operands) {
  const TermId term = inst.results.empty() ? TermId() : termOf(inst.results[0]);
  const TypeId type = term ? map.of(term) : types.voidType();
  const bool givesAddress =
      term && parent.generic.types[frame->source.typeOf(inst.results[0])].kind == TypeKind::Pointer;
  Values results;
  switch (inst.intrinsic) {
  case Intrinsic::Pack: return operands;
  case Intrinsic::Detach:
    for (const ValueId operand : operands)
      results.push_back(out.intrinsic(typeOf(operand), Intrinsic::Detach, {operand}));
    return results;
  case Intrinsic::Each:
    return {isPack(termOf(inst.operands[0])) ? operands[*frame->element] : part(operands[0], *frame->element)};
  case Intrinsic::PackQuery: {
    const TermId whole = termOf(inst.operands[0]);
    results = isPack(whole) ? operands : Values();
    for (size_t i = 0; !isPack(whole) && i < types[map.of(whole)].fields.size(); ++i)
      results.push_back(givesAddress && isPack(term) ? part(operands[0], i)
                                                     : part(givesAddress ? out.load(operands[0]) : operands[0], i));
    const auto query = static_cast<TermOp>(inst.immediates[0]);
    const size_t count = query == TermOp::First || query == TermOp::Last ? 1 : results.size() - 1;
    const bool keepsFront = query == TermOp::First || query == TermOp::TrimLast;
    results = Values(keepsFront ? llvm::ArrayRef(results).take_front(count) : llvm::ArrayRef(results).take_back(count));
    if (isPack(whole) || isPack(term))
      return results;
    const ValueId value = query == TermOp::First || query == TermOp::Last ? results[0] : construct(results, type);
    if (!givesAddress)
      return {value};
    const ValueId variable = out.variable(type);
    out.store(variable, value);
    return {variable};
  }
  case Intrinsic::Open:
    if (program[term].kind == TermKind::Opened)
      tags.emplace_back(term, findTag(operands[0], program[term].args[0]));
    return operands;
  case Intrinsic::ToInterface: return {toInterface(operands[0], termOf(inst.operands[0]), term)};
  case Intrinsic::Is:
  case Intrinsic::As: return {testType(inst, operands[0])};
  case Intrinsic::AddressOf: return {convert(operands[0], type)};
  case Intrinsic::FunctionValue: return {out.zero(map.closure(concrete(inst.term)))};
  case Intrinsic::Default:
    for (const TermId element : isPack(term) ? program[term].args : llvm::ArrayRef(term)) {
      const TermId callee = element && !map.rootOf(element) ? program.defaultValueOf(element) : TermId();
      const TypeId made = element ? map.of(element) : type;
      results.append(listOf(callee ? call(callee, {}, made, ir::NoDiff) : out.zero(made)));
    }
    return results;
  case Intrinsic::IsTarget:
    return {out.integer(Scalar::Bool, llvm::is_contained(parent.options.targets, inst.text.text()) ? 1 : 0)};
  case Intrinsic::Assembly: return listOf(assembly(inst.text, operands, type));
  case Intrinsic::SpirvAsm:
    if (llvm::is_contained(parent.options.targets, "spirv"))
      return listOf(out.emit(type, {.op = Op::Intrinsic,
                                    .intrinsic = Intrinsic::SpirvAsm,
                                    .operands = {operands.begin(), operands.end()},
                                    .text = inst.text}));
    return listOf(
        out.emit(type, {.op = Op::Intrinsic,
                        .intrinsic = Intrinsic::Unsupported,
                        .text = Name(frame->source.fromLibrary ? "'" + out.function.name + "'" : "spirv_asm")}));
  case Intrinsic::Unsupported:
    // Only a target refuses it: a checkpoint report needs none.
    return listOf(out.emit(type, {.op = Op::Intrinsic, .intrinsic = Intrinsic::Unsupported, .text = inst.text}));
  case Intrinsic::Convert:
    if (givesAddress)
      return operands;
    for (const auto [operand, element] : llvm::zip(operands, typesOf(term)))
      results.push_back(convert(operand, element));
    return results;
  default:
    return listOf(
        intrinsic(inst.intrinsic, operands, givesAddress ? types.pointer(type, ir::AddressSpace::Device) : type));
  }
}

} // namespace patois::specialize
