// A function's blocks. A region is a switch with only a default, and the values that exits carry meet in phis.
#include "analysis/ir/walk.h"
#include "compiler/targets/spirv/printer.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::spirv {

using ir::Op;

namespace {

Word hintOf(const ir::Inst& inst, Word straight, Word jumps) {
  return (inst.flags & ir::PreferStraight) ? straight : (inst.flags & ir::PreferJumps) ? jumps : 0;
}

} // namespace

void FunctionPrinter::add(Word opcode, llvm::ArrayRef<Word> operands) { appendInstruction(code, opcode, operands); }

Word FunctionPrinter::emit(Word opcode, Word type, llvm::ArrayRef<Word> operands) {
  if (isConstant) {
    // Specialisation has no bit cast, but adds integers of either sign.
    Words words = {opcode == spv::OpBitcast ? Word(spv::OpIAdd) : opcode};
    words.append(operands.begin(), operands.end());
    if (opcode == spv::OpBitcast)
      words.push_back(parent.word(0));
    return writer.constant(spv::OpSpecConstantOp, type, words);
  }
  Words words = {type, writer.newId()};
  words.append(operands.begin(), operands.end());
  add(opcode, words);
  return words[1];
}

Words FunctionPrinter::idsOf(llvm::ArrayRef<ValueId> values) const {
  Words words;
  for (const ValueId value : values)
    words.push_back(id(value));
  return words;
}

Word FunctionPrinter::typeOf(ValueId value) {
  if (shapeOf(value).kind != ir::TypeKind::Pointer)
    return parent.type(function.typeOf(value));
  return parent.pointerType(parent.type(shapeOf(value).element),
                            storages.try_emplace(value, spv::StorageClassFunction).first->second);
}

int64_t FunctionPrinter::constantOf(ValueId value) const { return ir::constantOf(function, value).value_or(0); }

void FunctionPrinter::startBlock(Word id) {
  add(spv::OpLabel, label = id);
  parent.debug.startBlock();
}

void FunctionPrinter::print(Word id) {
  const llvm::ArrayRef<ValueId> parameters = function.blocks[function.body].parameters;
  Words signature = {parent.type(function.result)};
  for (const ValueId parameter : parameters)
    signature.push_back(typeOf(parameter));
  constexpr size_t mostParameters = 255;
  if (parameters.size() > mostParameters)
    parent.unsupported(function.place, "a function of more than 255 parameters");
  if (const Words where = parent.debug.lineOf(function.place); !where.empty())
    writer.add(Functions, spv::OpLine, where);
  // Never `DontInline`: NVIDIA's driver loses the device on some functions that have it.
  writer.add(Functions, spv::OpFunction,
             {signature[0], id, spv::FunctionControlMaskNone, writer.type(spv::OpTypeFunction, signature)});
  writer.name(id, function.name);
  for (const ValueId parameter : parameters) {
    writer.add(Functions, spv::OpFunctionParameter, {typeOf(parameter), ids[parameter.index] = writer.newId()});
    writer.name(ids[parameter.index], function.values[parameter].name.text());
  }
  writer.add(Functions, spv::OpLabel, label = writer.newId());
  parent.debug.startFunction(function, id, code);
  block(function.body);
  if (parent.namesValues)
    nameValues();
  llvm::append_range(writer.sections[Functions], variables);
  llvm::append_range(writer.sections[Functions], code);
  writer.add(Functions, spv::OpFunctionEnd, {});
}

/// Variables and parameters have their names already, and so has a global that a load only stands for.
void FunctionPrinter::nameValues() {
  for (uint32_t index = 0; index < function.values.size(); ++index) {
    const ValueId value(index);
    const ir::Inst* source = ir::definitionOf(function, value);
    const bool isComputed = source ? source->op != Op::Load && source->op != Op::Variable
                                   : !llvm::is_contained(function.blocks[function.body].parameters, value);
    if (ids[index] != 0 && isComputed && !parent.constants.contains(ids[index]))
      writer.name(ids[index], function.values[value].name.text());
  }
}

Word FunctionPrinter::printConstant() {
  isConstant = true;
  block(function.body);
  return id(function.insts[ir::terminatorOf(function, function.body)].operands[0]);
}

void FunctionPrinter::block(ir::BlockId which) {
  for (const ir::InstId each : function.blocks[which].insts) {
    const ir::Inst& inst = function.insts[each];
    place = inst.place ? inst.place : function.place;
    if (!isConstant && ir::familyOf(inst.op) != ir::OpFamily::Literal)
      parent.debug.locate(inst.place, code);
    switch (inst.op) {
    case Op::If:
    case Op::Switch:
    case Op::Region: branch(each); break;
    case Op::Loop: loop(each); break;
    case Op::Exit:
    case Op::Next: {
      Target& target = targets[inst.target];
      (inst.op == Op::Exit ? target.exits : target.nexts).push_back({label, idsOf(inst.operands)});
      add(spv::OpBranch, inst.op == Op::Exit ? target.merge : target.next);
      break;
    }
    case Op::Return: add(inst.operands.empty() ? spv::OpReturn : spv::OpReturnValue, idsOf(inst.operands)); break;
    case Op::Unreachable:
    case Op::Trap: add(spv::OpUnreachable); break;
    default:
      if (const Word result = operation(inst); !inst.results.empty())
        ids[inst.results[0].index] = result;
    }
  }
}

void FunctionPrinter::nested(ir::BlockId which, Place start) {
  parent.debug.enterScope(start);
  block(which);
  parent.debug.leaveScope();
}

/// `results` are the ids to define, or none for new ones.
void FunctionPrinter::join(llvm::ArrayRef<ValueId> values, llvm::ArrayRef<Word> results, llvm::ArrayRef<Edge> edges) {
  for (const auto [index, value] : llvm::enumerate(values)) {
    Words words = {typeOf(value), results.empty() ? ids[value.index] = writer.newId() : results[index]};
    for (const Edge& edge : edges)
      words.append({edge.values[index], edge.from});
    add(edges.empty() ? spv::OpUndef : spv::OpPhi, words);
  }
}

void FunctionPrinter::branch(ir::InstId which) {
  const ir::Inst& inst = function.insts[which];
  Target& target = targets[which];
  target.merge = writer.newId();
  Words labels;
  for (size_t i = 0; i < inst.blocks.size(); ++i)
    labels.push_back(writer.newId());
  add(spv::OpSelectionMerge,
      {target.merge, hintOf(inst, spv::SelectionControlFlattenMask, spv::SelectionControlDontFlattenMask)});
  if (inst.op == Op::If) {
    add(spv::OpBranchConditional, {id(inst.operands[0]), labels[0], labels[1]});
  } else {
    Words words = {inst.op == Op::Switch ? id(inst.operands[0]) : parent.word(0), labels.back()};
    for (const auto [value, to] : llvm::zip(inst.immediates, labels)) {
      words.append(parent.literal(shapeOf(inst.operands[0]).scalar, value));
      words.push_back(to);
    }
    add(spv::OpSwitch, words);
  }
  for (const auto [inner, start] : llvm::zip(inst.blocks, labels)) {
    startBlock(start);
    nested(inner, inst.place);
  }
  startBlock(target.merge);
  join(inst.results, {}, target.exits);
}

void FunctionPrinter::loop(ir::InstId which) {
  const ir::Inst& inst = function.insts[which];
  const llvm::ArrayRef<ValueId> carried = function.blocks[inst.blocks[0]].parameters;
  Target& target = targets[which];
  const Word header = writer.newId();
  const Word body = writer.newId();
  target.next = writer.newId();
  target.merge = writer.newId();
  const Edge first{label, idsOf(inst.operands)};
  Edge again{target.next};
  for (size_t i = 0; i < carried.size(); ++i)
    again.values.push_back(writer.newId());

  add(spv::OpBranch, header);
  startBlock(header);
  join(carried, {}, {first, again});
  add(spv::OpLoopMerge,
      {target.merge, target.next, hintOf(inst, spv::LoopControlUnrollMask, spv::LoopControlDontUnrollMask)});
  add(spv::OpBranch, body);
  startBlock(body);
  nested(inst.blocks[0], inst.place);
  startBlock(target.next);
  join(carried, again.values, target.nexts);
  add(spv::OpBranch, header);
  startBlock(target.merge);
  join(inst.results, {}, target.exits);
}

void FunctionPrinter::terminate(Word opcode, llvm::ArrayRef<Word> operands) {
  const Word inside = writer.newId();
  const Word after = writer.newId();
  add(spv::OpSelectionMerge, {after, spv::SelectionControlMaskNone});
  add(spv::OpBranchConditional, {parent.constant(Scalar::Bool, 1), inside, after});
  startBlock(inside);
  add(opcode, operands);
  startBlock(after);
}

} // namespace patois::spirv
