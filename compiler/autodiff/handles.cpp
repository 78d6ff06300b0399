#include "compiler/autodiff/handles.h"

#include "analysis/ir/walk.h"
#include "compiler/autodiff/by_value.h"
#include "compiler/autodiff/signatures.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace patois::autodiff {
using namespace ir;
namespace {

class Handles {
public:
  Handles(Session& session, Function& function)
      : session(session), tangents(session.tangents), function(function), builder(tangents.types, function) {}

  void run(const Function& primal) {
    for (size_t i = 0; i < primal.parameters.size(); ++i) {
      const Parameter& parameter = primal.parameters[i];
      const bool passes = isPassed(parameter);
      const ValueId handle = builder.addParameter(function.body, passes ? tangents.typeOf(parameter.type)
                                                                        : tangents.types.scalar(Scalar::Bool));
      if (passes)
        known[function.blocks[function.body].parameters[i]] = handle;
      follows |= passes;
    }
    rewrite(function.body);
  }

private:
  bool isPassed(const Parameter& parameter) {
    return carriesDerivative(tangents, parameter) && tangents.isHandle(parameter.type);
  }
  bool isFollowed(TypeId type) { return follows && tangents.isHandle(type); }
  TypeId pointee(ValueId pointer) const { return tangents.types[function.typeOf(pointer)].element; }

  /// A pointer that comes from no parameter has a tangent that leads nowhere.
  ValueId handleOf(ValueId value) {
    const ValueId found = known.lookup(value);
    return found ? found : builder.zero(tangents.typeOf(function.typeOf(value)));
  }

  void rewrite(BlockId block) {
    for (const InstId id : std::exchange(function.blocks[block].insts, {})) {
      Inst& inst = function.insts[id];
      builder.block = block;
      builder.place = inst.place;
      if (inst.op == Op::Call && session.propagates(inst) && inst.results.size() == 1 &&
          isFollowed(function.typeOf(inst.results[0])))
        callForward(inst);
      else if (inst.op == Op::Call && session.propagates(inst))
        passHandles(inst);
      else if (inst.target || inst.op == Op::Loop)
        for (const ValueId value : llvm::to_vector(inst.operands))
          if (isFollowed(function.typeOf(value)))
            inst.operands.push_back(handleOf(value));
      function.blocks[block].insts.push_back(id);
      if (isControl(inst.op))
        rewriteControl(id);
      else if (inst.op == Op::Store && known.contains(inst.operands[0]))
        builder.store(known[inst.operands[0]], handleOf(inst.operands[1]));
      else if (const ValueId handle = follows && inst.results.size() == 1 ? derive(inst) : ValueId())
        known[inst.results[0]] = handle;
    }
  }

  void passHandles(Inst& call) {
    const auto& parameters = session.module.functions[call.callee].parameters;
    for (size_t i = 0; i < parameters.size(); ++i)
      if (isPassed(parameters[i]))
        call.operands.push_back(handleOf(call.operands[i]));
  }

  /// A function that returns such a pointer is differentiated forwards. The call becomes the pointer that this gives.
  void callForward(Inst& call) {
    const FunctionId id = session.derivativeOf(call.callee, Mode::Forward);
    const Function& callee = session.module.functions[call.callee];
    const Function& rule = session.module.functions[id];
    llvm::SmallVector<ValueId> arguments(rule.parameters.size());
    for (const auto [value, counterpart] :
         llvm::zip(call.operands, counterpartsOf(tangents, callee, rule, Mode::Forward)))
      if (counterpart.hasDerivative)
        arguments[counterpart.index] =
            builder.emit(rule.parameters[counterpart.index].type, Op::Construct, {value, handleOf(value)});
      else if (counterpart.index >= 0)
        arguments[counterpart.index] = value;
    const ValueId pair = callByValue(builder, session.module, id, arguments)[0];
    function.insts[function.values[pair].definition].flags |= NoDiff;
    known[call.results[0]] = builder.extract(pair, 1);
    call = {.op = Op::Extract, .operands = {pair}, .results = call.results, .immediates = {0}, .place = call.place};
  }

  void rewriteControl(InstId id) {
    const Inst& inst = function.insts[id];
    for (const BlockId block : inst.blocks) {
      for (const ValueId value : llvm::to_vector(function.blocks[block].parameters))
        if (isFollowed(function.typeOf(value)))
          known[value] = builder.addParameter(block, tangents.typeOf(function.typeOf(value)));
      rewrite(block);
    }
    for (const ValueId value : llvm::to_vector(inst.results))
      if (isFollowed(function.typeOf(value)))
        known[value] = builder.addResult(id, tangents.typeOf(function.typeOf(value)));
  }

  ValueId deriveAddress(const Inst& inst) {
    if (inst.op == Op::Variable)
      return isFollowed(pointee(inst.results[0])) ? builder.variable(tangents.typeOf(pointee(inst.results[0])))
                                                  : ValueId();
    const ValueId base = known.lookup(inst.operands[0]);
    if (!base)
      return {};
    if (inst.op == Op::Load)
      return builder.load(base);
    if (inst.op == Op::ElementAddress)
      return builder.elementAddress(base, inst.operands[1]);
    const int64_t part = tangents.partOf(pointee(inst.operands[0]), inst.immediates[0]);
    return part >= 0 && isFollowed(pointee(inst.results[0])) ? builder.fieldAddress(base, part) : ValueId();
  }

  ValueId derive(const Inst& inst) {
    if (!computesValue(inst.op))
      return inst.op == Op::GlobalAddress ? ValueId() : deriveAddress(inst);
    const TypeId primalType = function.typeOf(inst.results[0]);
    if (!isFollowed(primalType))
      return {};
    const TypeId type = tangents.typeOf(primalType);
    const auto& operands = inst.operands;
    switch (inst.op) {
    case Op::Construct: {
      ValueId whole = builder.zero(type);
      for (const auto [index, operand] : llvm::enumerate(operands))
        whole = withPart(whole, primalType, static_cast<int64_t>(index), operand);
      return whole;
    }
    case Op::Insert: return withPart(handleOf(operands[0]), primalType, inst.immediates[0], operands[1]);
    case Op::Extract:
    case Op::Unwrap:
    case Op::Wrap: {
      const int64_t part =
          tangents.partOf(inst.op == Op::Wrap ? primalType : function.typeOf(operands[0]), inst.immediates[0]);
      return part >= 0 && known.contains(operands[0]) ? builder.emit(type, inst.op, {known[operands[0]]}, {part})
                                                      : ValueId();
    }
    case Op::ExtractAt: return builder.emit(type, Op::ExtractAt, {handleOf(operands[0]), operands[1]});
    case Op::InsertAt:
      return builder.emit(type, Op::InsertAt, {handleOf(operands[0]), operands[1], handleOf(operands[2])});
    default:
      if (inst.op == Op::Intrinsic && inst.intrinsic == Intrinsic::Select)
        return builder.intrinsic(type, Intrinsic::Select, {operands[0], handleOf(operands[1]), handleOf(operands[2])});
      return {};
    }
  }

  ValueId withPart(ValueId whole, TypeId primalType, int64_t index, ValueId element) {
    const int64_t part = tangents.partOf(primalType, index);
    if (part < 0 || !isFollowed(function.typeOf(element)))
      return whole;
    return builder.emit(function.typeOf(whole), Op::Insert, {whole, handleOf(element)}, {part});
  }

  Session& session;
  Tangents& tangents;
  Function& function;
  Builder builder;
  /// Whether any parameter has such a tangent.
  bool follows = false;
  llvm::DenseMap<ValueId, ValueId> known;
};

} // namespace

void addHandles(Session& session, FunctionId primal, Function& function) {
  Handles(session, function).run(session.module.functions[primal]);
}

} // namespace patois::autodiff
