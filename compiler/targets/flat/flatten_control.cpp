// Flattens functions, calls and control flow.
#include "analysis/ir/walk.h"
#include "compiler/targets/flat/flattener.h"
#include "compiler/transforms/ranges.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <cstddef>

namespace patois::flat {

using ir::Intrinsic;

namespace {

size_t countReturns(const ir::Function& function, ir::BlockId block) {
  size_t count = 0;
  for (const ir::InstId id : function.blocks[block].insts) {
    count += function.insts[id].op == ir::Op::Return ? 1 : 0;
    for (const ir::BlockId inner : function.insts[id].blocks)
      count += countReturns(function, inner);
  }
  return count;
}

} // namespace

bool FunctionFlattener::Frame::isUsed(ir::ValueId value) {
  if (used.empty()) {
    used.resize(function.values.size());
    ir::forEachInst(function, function.body, [&](ir::InstId id) {
      for (const ir::ValueId operand : function.insts[id].operands)
        used[operand.index] = true;
    });
  }
  return used[value.index];
}

void FunctionFlattener::writeEntry(const ir::EntryPoint& entry) {
  const ir::Function& function = parent.module.functions[entry.function];
  place = function.place;
  if (parent.staticBytes != 0)
    statics = parent.kernel.statics = out.variable(parent.staticBytes);
  std::vector<Item> arguments;
  for (const auto [parameter, value] : llvm::zip(function.parameters, function.blocks[function.body].parameters))
    arguments.push_back({systemValue(parameter, function.typeOf(value))});
  inlineCall(entry.function, arguments);
  out.append({.op = Op::Return});
}

Values FunctionFlattener::threadId(bool withinGroup) {
  Values id;
  ValueId rest = out.emit(Type::UInt32, {.op = Op::LocalIndex});
  for (const auto [axis, size] : llvm::enumerate(parent.kernel.groupSize)) {
    id.push_back(out.with(rest, Intrinsic::Remainder, size));
    rest = out.with(rest, Intrinsic::Divide, size);
    if (withinGroup)
      continue;
    const ValueId group = out.emit(Type::UInt32, {.op = Op::GroupId, .immediates = {static_cast<int64_t>(axis)}});
    id.back() = out.intrinsic(Type::UInt32, Intrinsic::Add, {out.with(group, Intrinsic::Multiply, size), id.back()});
  }
  return id;
}

Values FunctionFlattener::systemValue(const ir::Parameter& parameter, ir::TypeId type) {
  Values values;
  if (parameter.semantic == "SV_DISPATCHTHREADID" || parameter.semantic == "SV_GROUPTHREADID") {
    values = threadId(parameter.semantic == "SV_GROUPTHREADID");
  } else if (parameter.semantic == "SV_GROUPINDEX") {
    values = {out.emit(Type::UInt32, {.op = Op::LocalIndex})};
  } else if (parameter.semantic == "SV_GROUPID") {
    for (int64_t axis = 0; axis < 3; ++axis)
      values.push_back(out.emit(Type::UInt32, {.op = Op::GroupId, .immediates = {axis}}));
  }
  const llvm::ArrayRef<Cell> cells = parent.cells.of(type);
  const bool isNumeric = types[type].kind == ir::TypeKind::Scalar || types[type].kind == ir::TypeKind::Vector;
  if (!isNumeric || cells.size() > values.size()) {
    parent.unsupported(parameter.place, "a kernel parameter of this type and semantic");
    return storage.zero(type);
  }
  values.truncate(cells.size());
  for (ValueId& value : values)
    value = out.convert(cells[0].type, value);
  return values;
}

/// Its parameters are the statics' address if there are any, storage for the arrays in its result, and its arguments.
void FunctionFlattener::writeFunction(ir::FunctionId id, transforms::Phase phase) {
  out.phase = phase;
  const ir::Function& function = parent.module.functions[id];
  const BlockId body = out.block;
  Frame outermost(function, out.phase);
  frame = &outermost;
  place = function.place;
  if (parent.staticBytes != 0)
    statics = out.addParameter(body, Type::ThreadAddress);
  outermost.result.types = {function.result};
  for (const Cell& cell : parent.cells.of(function.result)) {
    if (cell.array)
      outermost.result.arrays.push_back(out.addParameter(body, Type::ThreadAddress));
    else
      out.function.results.push_back(cell.type);
  }
  for (const ir::ValueId parameter : function.blocks[function.body].parameters)
    for (const Cell& cell : parent.cells.of(function.typeOf(parameter)))
      outermost.items[parameter.index].cells.push_back(out.addParameter(body, cell.type));
  parent.active.push_back(id);
  block(function.body);
  parent.active.pop_back();
  frame = nullptr;
}

void FunctionFlattener::writeReporter() {
  const ValueId site = out.addParameter(out.block, Type::UInt32);
  const ValueId index = out.addParameter(out.block, Type::Int64);
  const ValueId count = out.addParameter(out.block, Type::UInt64);
  const ValueId address = out.addParameter(out.block, Type::Address);
  const ValueId launch = out.emit(Type::Address, {.op = Op::Launch});
  const ValueId faults = out.load(Type::Address, out.offset(launch, offsetof(LaunchHeader, faults)), true);
  const ValueId fault = out.offset(faults, site, sizeof(Fault));
  const ValueId before = out.intrinsic(Type::UInt32, Intrinsic::AtomicExchange, {fault, out.constant(Type::UInt32, 1)});
  out.when(out.with(before, Intrinsic::Equal, 0), [&] {
    for (const auto [axis, id] : llvm::enumerate(threadId(false)))
      out.store(out.offset(fault, static_cast<int64_t>(offsetof(Fault, thread) + 4 * axis)), id);
    out.store(out.offset(fault, offsetof(Fault, index)), index);
    out.store(out.offset(fault, offsetof(Fault, count)), count);
    out.store(out.offset(fault, offsetof(Fault, address)), address);
    return Values();
  });
  out.append({.op = Op::Return});
}

void FunctionFlattener::block(ir::BlockId id) {
  for (const ir::InstId inst : frame->function.blocks[id].insts)
    instruction(inst);
}

void FunctionFlattener::instruction(ir::InstId id) {
  const ir::Inst& inst = frame->function.insts[id];
  if (parent.tables.replace(inst))
    return;
  if (inst.place && !frame->function.fromLibrary)
    place = inst.place;
  out.phase = transforms::within(frame->phase, transforms::phaseOf(inst));
  switch (inst.op) {
  case ir::Op::If:
  case ir::Op::Loop:
  case ir::Op::Switch:
  case ir::Op::Region: control(id); return;
  case ir::Op::Call: call(inst); return;
  case ir::Op::Store:
    storage.store(typeOf(inst.operands[1]), locationOf(inst.operands[0]), plain(inst.operands[1]));
    return;
  case ir::Op::Exit: out.exit(frame->exits[inst.target].inst, send(frame->exits[inst.target], inst.operands)); return;
  case ir::Op::Next: {
    const Receiver& loop = frame->nexts[inst.target];
    out.append({.op = Op::Next, .operands = send(loop, inst.operands, true), .target = loop.inst});
    return;
  }
  case ir::Op::Return:
    if (!frame->returnsDirectly)
      out.append({.op = frame->result.inst ? Op::Exit : Op::Return,
                  .operands = send(frame->result, inst.operands),
                  .target = frame->result.inst});
    else if (!inst.operands.empty())
      frame->returned = frame->items[inst.operands[0].index];
    return;
  case ir::Op::Trap:
    report({Site::Trap, place, inst.text.str()});
    out.append({.op = Op::Stop});
    out.function.mayStop = true;
    return;
  case ir::Op::Unreachable: out.append({.op = Op::Unreachable}); return;
  default: break;
  }
  const bool indexes = inst.op == ir::Op::ElementAddress || inst.op == ir::Op::ExtractAt || inst.op == ir::Op::InsertAt;
  if (indexes && parent.options.checkIndices && !frame->inBounds)
    frame->inBounds = transforms::accessesInBounds(types, frame->function);
  isIndexInBounds = frame->inBounds && frame->inBounds->contains(id);
  Item item = value(inst);
  if (!inst.results.empty())
    frame->items[inst.results[0].index] = std::move(item);
}

FunctionFlattener::Receiver FunctionFlattener::receiver(llvm::ArrayRef<ir::TypeId> received) {
  Receiver result{.types = {received.begin(), received.end()}};
  for (const ir::TypeId type : received)
    for (const Cell& cell : parent.cells.of(type))
      if (cell.array)
        result.arrays.push_back(storage.allocate(cell.array));
  return result;
}

Values FunctionFlattener::send(const Receiver& to, llvm::ArrayRef<ir::ValueId> values, bool mayOverlap) {
  Values scalars;
  llvm::SmallVector<std::pair<ir::TypeId, ValueId>, 2> arrays;
  for (const auto [type, value] : llvm::zip(to.types, values)) {
    const Values cells = plain(frame->items[value.index], type);
    for (const auto [cell, part] : llvm::zip(parent.cells.of(type), cells)) {
      if (cell.array)
        arrays.emplace_back(cell.array, part);
      else
        scalars.push_back(part);
    }
  }
  // One carried array may be the next value of another, so those that could be are set aside first.
  for (size_t i = 0; mayOverlap && arrays.size() > 1 && i < arrays.size(); ++i) {
    auto& [type, from] = arrays[i];
    const bool isApart = out.function.values[from].kind == Value::Variable && !llvm::is_contained(to.arrays, from);
    if (from != to.arrays[i] && !isApart)
      from = storage.load(type, {from})[0];
  }
  for (const auto [array, own] : llvm::zip(arrays, to.arrays))
    storage.copyArray(array.first, {own}, {array.second});
  return scalars;
}

std::vector<Item> FunctionFlattener::receive(const Receiver& from, llvm::function_ref<ValueId(Type)> scalar) {
  std::vector<Item> items;
  const ValueId* array = from.arrays.begin();
  for (const ir::TypeId type : from.types) {
    Item& item = items.emplace_back();
    for (const Cell& cell : parent.cells.of(type))
      item.cells.push_back(cell.array ? *array++ : scalar(cell.type));
  }
  return items;
}

void FunctionFlattener::control(ir::InstId id) {
  const ir::Inst& inst = frame->function.insts[id];
  const auto receiverOf = [&](llvm::ArrayRef<ir::ValueId> values) {
    return receiver(llvm::map_to_vector(values, [&](ir::ValueId value) { return typeOf(value); }));
  };
  const auto bind = [&](llvm::ArrayRef<ir::ValueId> values, std::vector<Item> items) {
    for (auto [value, item] : llvm::zip(values, items))
      frame->items[value.index] = std::move(item);
  };

  InstId flat;
  if (inst.op == ir::Op::Loop) {
    const llvm::ArrayRef<ir::ValueId> carried = frame->function.blocks[inst.blocks[0]].parameters;
    Receiver next = receiverOf(carried);
    flat = next.inst = out.control(Op::Loop, send(next, inst.operands), 1);
    out.function.insts[flat].immediates = {(inst.flags & ir::ForceUnroll) != 0 ? 1 : 0, inst.immediates[0]};
    bind(carried, receive(next, [&](Type type) { return out.addParameter(out.function.insts[flat].blocks[0], type); }));
    frame->nexts[id] = std::move(next);
  } else if (inst.op == ir::Op::Switch) {
    ValueId selector = cellsOf(inst.operands[0])[0];
    if (out.typeOf(selector) == Type::Bool)
      selector = out.convert(Type::Int32, selector);
    flat = out.control(Op::Switch, {selector}, inst.blocks.size());
    for (const int64_t label : inst.immediates)
      out.function.insts[flat].immediates.push_back(*out.constantOf(out.constant(out.typeOf(selector), label)));
  } else if (inst.op == ir::Op::If) {
    flat = out.control(Op::If, cellsOf(inst.operands[0]), 2);
  } else {
    flat = out.control(Op::Region, {}, 1);
  }

  Receiver results = receiverOf(inst.results);
  results.inst = flat;
  bind(inst.results, receive(results, [&](Type type) { return out.addResult(flat, type); }));
  frame->exits[id] = std::move(results);
  for (const auto [index, inner] : llvm::enumerate(inst.blocks)) {
    const llvm::SaveAndRestore inside(out.block, out.function.insts[flat].blocks[index]);
    block(inner);
  }
}

void FunctionFlattener::call(const ir::Inst& inst) {
  const ir::Function& callee = parent.module.functions[inst.callee];
  Item result;
  const auto finish = llvm::make_scope_exit([&] {
    if (!inst.results.empty())
      frame->items[inst.results[0].index] = std::move(result);
  });
  if (!callee.body) {
    parent.unsupported(place, "'" + callee.name + "', which has no body,");
    result.cells = storage.zero(callee.result);
    return;
  }

  const bool isInlined = parent.isInlined(inst.callee);
  std::vector<Item> arguments;
  llvm::SmallVector<std::tuple<ir::TypeId, Location, ValueId>, 2> copies;
  for (const auto [parameter, operand] : llvm::zip(callee.parameters, inst.operands)) {
    arguments.push_back(frame->items[operand.index]);
    if (parameter.passing != ir::Passing::Out && parameter.passing != ir::Passing::InOut)
      continue;
    const Location location = locationOf(operand);
    if (location.space == ir::AddressSpace::Thread && !location.guard && location.stride == 0 &&
        &storage.cellsAt(location) == &parent.cells)
      continue;
    const ir::TypeId type = types[typeOf(operand)].element;
    const ValueId temporary = storage.allocate(type);
    storage.store(type, {temporary}, storage.load(type, location));
    copies.emplace_back(type, location, temporary);
    arguments.back() = {{temporary}, Location{temporary}};
  }

  if (isInlined) {
    result = inlineCall(inst.callee, arguments);
  } else {
    const Receiver returned = receiver({callee.result});
    Inst flat{.op = Op::Call, .callee = parent.functionFor(inst.callee, out.phase)};
    out.function.mayStop |= parent.kernel.functions[flat.callee].mayStop;
    if (statics)
      flat.operands.push_back(statics);
    flat.operands.append(returned.arrays);
    for (const auto [argument, parameter] : llvm::zip(arguments, callee.blocks[callee.body].parameters))
      flat.operands.append(plain(argument, callee.typeOf(parameter)));
    const InstId id = out.append(std::move(flat));
    result = receive(returned, [&](Type type) { return out.addResult(id, type); })[0];
  }
  for (const auto& [type, location, temporary] : copies)
    storage.store(type, location, storage.borrow(type, {temporary}));
}

Item FunctionFlattener::inlineCall(ir::FunctionId id, llvm::ArrayRef<Item> arguments) {
  const ir::Function& callee = parent.module.functions[id];
  const ir::Block& body = callee.blocks[callee.body];
  Frame inner(callee, out.phase);
  for (const auto [parameter, argument] : llvm::zip(body.parameters, arguments))
    inner.items[parameter.index] = argument;
  inner.returnsDirectly =
      callee.insts[body.insts.back()].op == ir::Op::Return && countReturns(callee, callee.body) == 1;

  BlockId start = out.block;
  if (!inner.returnsDirectly) {
    inner.result = receiver({callee.result});
    inner.result.inst = out.control(Op::Region, {}, 1);
    inner.returned = receive(inner.result, [&](Type type) { return out.addResult(inner.result.inst, type); })[0];
    start = out.function.insts[inner.result.inst].blocks[0];
  }
  const llvm::SaveAndRestore inFrame(frame, &inner);
  const llvm::SaveAndRestore inBlock(out.block, start);
  const llvm::SaveAndRestore atPlace(place);
  const llvm::SaveAndRestore inPhase(out.phase);
  parent.active.push_back(id);
  block(callee.body);
  parent.active.pop_back();
  return inner.returned;
}

} // namespace patois::flat
