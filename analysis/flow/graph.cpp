#include "analysis/flow/graph.h"

#include "analysis/ir/walk.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::flow {
using ir::Inst;
using ir::Op;
using ir::ValueId;

Graph::Graph(const Subject& subject, Differentiability level)
    : subject(subject), level(level), successors(subject.function.values.size()), predecessors(successors.size()) {
  enter();
}

llvm::BitVector Graph::reach(const Edges& edges, llvm::ArrayRef<Node> nodes, Link weakest) {
  llvm::BitVector reached(edges.size());
  llvm::SmallVector<Node> pending(nodes);
  while (!pending.empty()) {
    const Node node = pending.pop_back_val();
    if (reached[node])
      continue;
    reached.set(node);
    for (const auto& [other, kind] : edges[node])
      if (kind <= weakest)
        pending.push_back(other);
  }
  return reached;
}

Node Graph::addNode() {
  successors.emplace_back();
  predecessors.emplace_back();
  return static_cast<Node>(successors.size() - 1);
}

void Graph::link(Node from, Node to, Link kind) {
  successors[from].emplace_back(to, kind);
  predecessors[to].emplace_back(from, kind);
}

void Graph::linkValues(ValueId from, ValueId to, bool passesDerivative) {
  if (from && to)
    link(from.index, to.index,
         passesDerivative && isDifferentiable(from) && isDifferentiable(to) ? Link::Derivative : Link::Data);
}

bool Graph::isDifferentiable(ValueId value) const {
  if (level == Differentiability::None)
    return false;
  ir::TypeId type = subject.function.typeOf(value);
  if (subject.types[type].kind == ir::TypeKind::Pointer)
    type = subject.types[type].element;
  const auto [entry, isNew] = differentiableTypes.try_emplace(type);
  if (const TermId term = subject.types[type].term; isNew && term)
    entry->second = static_cast<bool>(subject.program.differentialOf(term, subject.body.decl));
  return entry->second;
}

ValueId Graph::baseOf(ValueId pointer) const {
  for (;;) {
    pointer = ir::rootOf(subject.function, pointer);
    const Inst* inst = ir::definedBy(subject.function, pointer, Op::Intrinsic);
    const bool isView = inst && (inst->intrinsic == ir::Intrinsic::Open || inst->intrinsic == ir::Intrinsic::Each ||
                                 inst->intrinsic == ir::Intrinsic::PackQuery);
    if (!isView)
      return pointer;
    pointer = inst->operands[0];
  }
}

bool Graph::fieldHoldsDerivative(const Inst& access, ValueId whole) const {
  const DeclId field = access.term ? subject.program[access.term].decl : DeclId();
  return isDifferentiable(whole) && !(field && subject.program[field].has(Trait::NoDiff));
}

bool Graph::holdsDerivative(ValueId pointer) const {
  const ir::Function& function = subject.function;
  const Inst* inst = ir::definitionOf(function, pointer);
  if (!inst) {
    const auto& parameters = function.blocks[function.body].parameters;
    return level != Differentiability::None &&
           function.parameters[llvm::find(parameters, pointer) - parameters.begin()].differentiable;
  }
  if (inst->op == Op::Variable)
    return isDifferentiable(pointer);
  if (baseOf(pointer) == pointer)
    return false;
  return holdsDerivative(inst->operands[0]) && isDifferentiable(pointer) &&
         (inst->op != Op::FieldAddress || fieldHoldsDerivative(*inst, inst->operands[0]));
}

void Graph::enter() {
  const ir::Function& function = subject.function;
  State current;
  for (const auto [value, parameter] : llvm::zip(function.blocks[function.body].parameters, function.parameters)) {
    const Node node = parameter.passing == ir::Passing::In ? value.index : (current[value] = addNode());
    if (parameter.passing == ir::Passing::Out)
      continue;
    unknown.push_back(node);
    if (parameter.differentiable)
      derivativeInputs.push_back(node);
  }
  walk(function.body, std::move(current));
}

void Graph::walk(ir::BlockId block, State current) {
  for (const ir::InstId id : subject.function.blocks[block].insts) {
    const Inst& inst = subject.function.insts[id];
    switch (inst.op) {
    case Op::Variable: current[inst.results[0]] = addNode(); break;
    case Op::FieldAddress:
    case Op::ElementAddress:
      for (const ValueId operand : inst.operands)
        linkValues(operand, inst.results[0], false);
      break;
    case Op::Load: load(inst, current); break;
    case Op::Store:
      if (const auto state = write(inst.operands[0], current))
        link(inst.operands[1].index, *state, holdsDerivative(inst.operands[0]) ? Link::Derivative : Link::Data);
      break;
    case Op::Call: call(inst, current); break;
    case Op::Exit:
    case Op::Next: jump(inst, current); break;
    case Op::Return: leave(inst, current); break;
    default: ir::isControl(inst.op) ? walkControl(id, current) : compute(inst, current); break;
    }
  }
}

void Graph::walkControl(ir::InstId id, State& current) {
  const Inst& inst = subject.function.insts[id];
  State after;
  for (auto& [variable, state] : current) {
    after[variable] = addNode();
    if (inst.op == Op::Loop) {
      const Node first = std::exchange(state, addNode());
      link(first, state, Link::Memory);
    }
  }
  exits[id] = after;
  if (inst.op == Op::Loop)
    entries[id] = current;
  for (const ValueId result : inst.results)
    for (const ValueId selector : inst.operands)
      linkValues(selector, result, false);
  for (const ir::BlockId block : inst.blocks)
    walk(block, current);
  exits.erase(id);
  entries.erase(id);
  current = std::move(after);
}

void Graph::jump(const Inst& inst, const State& current) {
  for (const auto& [variable, state] : (inst.op == Op::Exit ? exits : entries)[inst.target])
    link(current.lookup(variable), state, Link::Memory);
  for (const auto [value, result] : llvm::zip(inst.operands, subject.function.insts[inst.target].results))
    linkValues(value, result, true);
}

void Graph::leave(const Inst& inst, const State& current) {
  const ir::Function& function = subject.function;
  if (!inst.operands.empty() && function.resultDifferentiable)
    derivativeOutputs.push_back(inst.operands[0].index);
  for (const auto [value, parameter] : llvm::zip(function.blocks[function.body].parameters, function.parameters))
    if (parameter.passing != ir::Passing::In && parameter.differentiable)
      derivativeOutputs.push_back(current.lookup(value));
}

void Graph::load(const Inst& inst, const State& current) {
  if (inst.results.empty())
    return;
  const ValueId base = baseOf(inst.operands[0]);
  const Node result = inst.results[0].index;
  link(inst.operands[0].index, result, Link::Data);
  if (const auto found = current.find(base); found != current.end()) {
    link(found->second, result, holdsDerivative(inst.operands[0]) ? Link::Derivative : Link::Data);
    return;
  }
  const Inst* global = ir::definedBy(subject.function, base, Op::GlobalAddress);
  const DeclId decl = global ? subject.program[global->term].decl : DeclId();
  if (!decl || !subject.program[decl].has(Trait::Const))
    unknown.push_back(result);
}

std::optional<Node> Graph::write(ValueId pointer, State& current) {
  const auto found = current.find(baseOf(pointer));
  if (found == current.end())
    return std::nullopt;
  const Node earlier = std::exchange(found->second, addNode());
  if (found->first != pointer)
    link(earlier, found->second, Link::Memory);
  return found->second;
}

void Graph::call(const Inst& inst, State& current) {
  CallSite site{.inst = &inst, .inputs = addNode(), .outputs = addNode()};
  if (inst.term)
    site.signature = subject.program.signatureOf(inst.term);
  // The tangent of a differentiable pointer travels forwards in both modes.
  const bool needsOnlyForward =
      level == Differentiability::Backward && site.signature.differentiability == Differentiability::Forward &&
      subject.program.conforms(site.signature.result, subject.program.libraryTerm("IDifferentiablePtrType"));
  site.propagates = level != Differentiability::None && !(inst.flags & ir::NoDiff) &&
                    (site.signature.differentiability >= level || needsOnlyForward);
  if (site.propagates)
    link(site.inputs, site.outputs, Link::Derivative);
  unknown.push_back(site.outputs);

  for (const auto [index, operand] : llvm::enumerate(inst.operands)) {
    const auto* parameter = index < site.signature.parameters.size() ? &site.signature.parameters[index] : nullptr;
    const bool carries = parameter && parameter->differentiable;
    if (subject.types[subject.function.typeOf(operand)].kind != ir::TypeKind::Pointer) {
      if (carries)
        link(operand.index, site.inputs, Link::Derivative);
      continue;
    }
    const Link kind = carries && holdsDerivative(operand) ? Link::Derivative : Link::Data;
    if (const auto found = current.find(baseOf(operand));
        found != current.end() && carries && parameter->passing != Passing::Out)
      link(found->second, site.inputs, kind);
    if (const auto state = write(operand, current))
      link(site.outputs, *state, kind);
  }
  for (const ValueId result : inst.results)
    link(site.outputs, result.index, site.signature.resultDifferentiable ? Link::Derivative : Link::Data);
  calls.push_back(std::move(site));
}

void Graph::compute(const Inst& inst, State& current) {
  const bool isIntrinsic = inst.op == Op::Intrinsic;
  if (isIntrinsic && (inst.intrinsic == ir::Intrinsic::AddressOf || inst.intrinsic == ir::Intrinsic::SpirvAsm))
    for (const ValueId operand : inst.operands)
      if (const auto state = write(operand, current))
        unknown.push_back(*state);
  if (inst.results.empty())
    return;
  const bool detaches = isIntrinsic && inst.intrinsic == ir::Intrinsic::Detach;
  const ValueId result = inst.results[0];
  const TermId type = subject.types[subject.function.typeOf(result)].term;
  const bool buildsStruct = level != Differentiability::None && inst.op == Op::Construct && type &&
                            subject.program.builtinOf(type) == Builtin::None;
  const auto fields = buildsStruct ? subject.program.fieldsOf(type) : llvm::SmallVector<TermId, 8>();
  for (const auto [index, operand] : llvm::enumerate(inst.operands)) {
    bool passes = !detaches;
    if (inst.op == Op::Extract || (inst.op == Op::Insert && index == 1))
      passes = fieldHoldsDerivative(inst, inst.operands[0]);
    else if (index < fields.size())
      passes = !subject.program[subject.program[fields[index]].decl].has(Trait::NoDiff);
    linkValues(operand, result, passes);
  }
}

} // namespace patois::flow
