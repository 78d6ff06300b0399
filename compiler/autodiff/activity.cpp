#include "compiler/autodiff/activity.h"

#include "analysis/ir/marks.h"
#include "analysis/ir/walk.h"
#include "compiler/autodiff/by_value.h"
#include "compiler/autodiff/signatures.h"
#include "compiler/transforms/variables.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace patois::autodiff {
using namespace ir;
namespace {

constexpr Message<std::string, std::string> lostInCall{
    41022, "differentiating '{0}' would lose a derivative here, because '{1}' is not differentiable; mark it "
           "[Differentiable], or write no_diff before the call"};
constexpr Message<> throughBackward{
    38037, "a backward derivative cannot be differentiated again; nest fwd_diff inside one bwd_diff instead"};
constexpr Message<std::string> addressTaken{
    93002,
    "'{0}' carries a derivative and its address is taken, which cannot be differentiated yet; pass it as 'inout'"};
constexpr Message<std::string> sharedForRule{
    93002, "'{0}' has a custom derivative and is given an array in shared memory as 'out' or 'inout', which cannot be "
           "differentiated yet; let it name the array itself"};

/// Whether the callee was given an address where its custom derivative takes a value or a copy.
bool sharesWithRule(Session& session, const Inst& call, Mode mode) {
  const auto references = [&](FunctionId id) {
    return llvm::count_if(session.module.functions[id].parameters,
                          [](const Parameter& each) { return each.passing == Passing::Reference; });
  };
  return references(call.callee) != 0 && references(call.callee) != references(session.derivativeOf(call.callee, mode));
}

bool outputCarries(Tangents& tangents, const Function& function, int output) {
  return output < 0 ? resultCarriesDerivative(tangents, function)
                    : carriesDerivative(tangents, function.parameters[output]);
}

} // namespace

Activity::Activity(Session& session, const Function& function, const ActivityQuestion& question)
    : session(session), function(function), question(question), valueCount(function.values.size()),
      state(valueCount + function.insts.size()) {
  for (const ValueId input : question.inputs)
    if (canCarry(input))
      state[input.index] |= varied;
  forEachInst(function, function.body, [&](InstId id) { connectInst(id); });
  spread(varied);
  for (auto& [from, to] : edges)
    std::swap(from, to);
  spread(useful);
}

bool Activity::canCarry(ValueId value) const {
  TypeId type = function.typeOf(value);
  if (definedBy(function, value, Op::Variable))
    type = session.module.types[type].element;
  return session.tangents.typeOf(type) && (question.mode == Mode::Forward || !session.tangents.isHandle(type));
}

void Activity::connect(ValueId from, ValueId to) {
  if (canCarry(from) && canCarry(to))
    edges.emplace_back(from.index, to.index);
}

void Activity::connectInst(InstId id) {
  const Inst& inst = function.insts[id];
  Tangents& tangents = session.tangents;
  const auto connectAll = [&](llvm::ArrayRef<ValueId> to) {
    for (const auto [source, destination] : llvm::zip(inst.operands, to))
      connect(source, destination);
  };
  const auto connectPart = [&](ValueId from, ValueId whole, int64_t part) {
    if (tangents.partOf(function.typeOf(whole), part) >= 0)
      connect(from, inst.results[0]);
  };
  switch (inst.op) {
  case Op::Construct:
    for (const auto [index, operand] : llvm::enumerate(inst.operands))
      connectPart(operand, inst.results[0], static_cast<int64_t>(index));
    break;
  case Op::Extract:
  case Op::Unwrap: connectPart(inst.operands[0], inst.operands[0], inst.immediates[0]); break;
  case Op::Wrap: connectPart(inst.operands[0], inst.results[0], inst.immediates[0]); break;
  case Op::Insert:
    connect(inst.operands[0], inst.results[0]);
    connectPart(inst.operands[1], inst.results[0], inst.immediates[0]);
    break;
  case Op::Intrinsic:
    if (infoOf(inst.intrinsic).derivative == Derivative::None && !isMark(inst, Mark::Copy))
      break;
    [[fallthrough]];
  case Op::Splat:
  case Op::ExtractAt:
  case Op::InsertAt:
    for (const ValueId operand : inst.operands)
      connect(operand, inst.results[0]);
    break;
  case Op::Load:
  case Op::Store:
    if (const ValueId root = rootOf(function, inst.operands[0]);
        definedBy(function, root, Op::Variable) && tangents.reaches(function, inst.operands[0]))
      connect(inst.op == Op::Load ? root : inst.operands[1], inst.op == Op::Load ? inst.results[0] : root);
    break;
  case Op::Call: connectCall(id); break;
  case Op::Loop: connectAll(function.blocks[inst.blocks[0]].parameters); break;
  case Op::Next: connectAll(function.blocks[function.insts[inst.target].blocks[0]].parameters); break;
  case Op::Exit: connectAll(function.insts[inst.target].results); break;
  case Op::Return: {
    const Function& primal = session.module.functions[question.primal];
    for (const auto [value, output] : llvm::zip(inst.operands, outputsOf(tangents.types, primal)))
      if (outputCarries(tangents, primal, output) && canCarry(value))
        state[value.index] |= useful;
    break;
  }
  default: break;
  }
}

void Activity::connectCall(InstId id) {
  const Inst& call = function.insts[id];
  if (!session.propagates(call))
    return;
  const uint32_t node = valueCount + id.index;
  const Function& callee = session.module.functions[call.callee];
  const HiddenFlow hidden =
      question.countsHiddenFlows ? session.hiddenFlowOf(call.callee, question.mode) : HiddenFlow::None;
  if (hidden == HiddenFlow::Sink)
    state[node] = active;
  else if (hidden == HiddenFlow::Source)
    state[node] = question.mode == Mode::Forward ? varied : useful;
  for (const auto [argument, parameter] : llvm::zip(call.operands, callee.parameters))
    if (carriesDerivative(session.tangents, parameter) && canCarry(argument))
      edges.emplace_back(argument.index, node);
  for (const auto [result, output] : llvm::zip(call.results, outputsOf(session.module.types, callee)))
    if (outputCarries(session.tangents, callee, output) && canCarry(result))
      edges.emplace_back(node, result.index);
}

void Activity::spread(uint8_t property) {
  std::vector<llvm::SmallVector<uint32_t, 2>> successors(state.size());
  for (const auto& [from, to] : edges)
    successors[from].push_back(to);
  llvm::SmallVector<uint32_t> pending;
  for (uint32_t node = 0; node < state.size(); ++node)
    if (state[node] & property)
      pending.push_back(node);
  while (!pending.empty())
    for (const uint32_t node : successors[pending.pop_back_val()])
      if (!(state[node] & property)) {
        state[node] |= property;
        pending.push_back(node);
      }
}

bool Activity::isShadowed(ValueId pointer) const {
  return isActive(rootOf(function, pointer)) && session.tangents.reaches(function, pointer);
}

bool Activity::isActive(InstId id) const {
  const Inst& inst = function.insts[id];
  if (inst.op == Op::Call)
    return state[valueCount + id.index] == active;
  if (inst.op == Op::Store)
    return isShadowed(inst.operands[0]);
  const auto isActiveValue = [&](ValueId value) { return isActive(value); };
  return llvm::any_of(inst.results, isActiveValue) ||
         (inst.op == Op::Loop && llvm::any_of(function.blocks[inst.blocks[0]].parameters, isActiveValue));
}

bool Activity::losesDerivative(const Inst& call) const {
  const Function& callee = session.module.functions[call.callee];
  if ((call.flags & NoDiff) || callee.derivativeIsZero || session.propagates(call))
    return false;
  return llvm::any_of(call.operands, [&](ValueId value) { return state[value.index] & varied; }) &&
         llvm::any_of(call.results, [&](ValueId value) { return state[value.index] & useful; });
}

bool Activity::checkNothingIsLost() const {
  const Function& primal = session.module.functions[question.primal];
  const bool wasChecked = session.wasChecked(question.primal);
  const auto escaping = transforms::escapingVariables(session.module.types, function);
  bool sound = true;
  forEachInst(function, function.body, [&](InstId id) {
    const Inst& inst = function.insts[id];
    if (inst.op == Op::Variable && escaping.contains(inst.results[0]) && (state[inst.results[0].index] & varied)) {
      session.report(inst.place, addressTaken, function.values[inst.results[0]].name.str());
      sound = false;
    }
    if (inst.op == Op::Call && isActive(id) && sharesWithRule(session, inst, question.mode)) {
      session.report(inst.place, sharedForRule, session.module.functions[inst.callee].name);
      sound = false;
    }
    if (inst.op != Op::Call || !losesDerivative(inst))
      return;
    if (session.origins.contains(inst.callee))
      session.report(inst.place, throughBackward);
    else if (!wasChecked)
      session.report(inst.place, lostInCall, primal.name, session.module.functions[inst.callee].name);
    else
      return;
    sound = false;
  });
  return sound;
}

} // namespace patois::autodiff
