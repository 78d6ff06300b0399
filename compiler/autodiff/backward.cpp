#include "compiler/autodiff/backward.h"

#include "analysis/ir/walk.h"
#include "compiler/autodiff/by_value.h"
#include "compiler/autodiff/inventory.h"
#include "compiler/autodiff/prepare.h"
#include "compiler/autodiff/pullback.h"
#include "compiler/autodiff/signatures.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::autodiff {
using namespace ir;
namespace {

constexpr Message<> unboundedLoop{
    30510, "reverse mode must keep values from each iteration of this loop, and cannot tell how many there are; add "
           "[MaxIters(N)]"};

bool checkBounds(Session& session, const Function& source, const Nest& nest, const Plan& plan) {
  bool bounded = true;
  for (const auto& [value, limit] : plan.tapes)
    for (const InstId loop : dimensionsOf(nest, value, limit))
      if (CountedLoop(source, loop).capacity == 0) {
        session.report(source.insts[loop].place, unboundedLoop);
        bounded = false;
      }
  return bounded;
}

/// Connects the derivative's parameters to the sweeps and adjoints of the body.
class Boundary {
public:
  Boundary(Session& session, const Function& primal, const Reversible& reversible, Builder& builder)
      : tangents(session.tangents), primal(primal), reversible(reversible), source(reversible.function),
        builder(builder), counterparts(counterpartsOf(tangents, primal, builder.function, Mode::Backward)) {
    Function& derivative = builder.function;
    builder.block = derivative.body = derivative.blocks.add({});
    builder.place = derivative.place;
    for (const Parameter& parameter : derivative.parameters)
      given.push_back(builder.addParameter(derivative.body, parameter.passing == Passing::Reference
                                                                ? builder.types.pointer(parameter.type)
                                                                : parameter.type));
    for (const auto [value, counterpart] : llvm::zip(source.blocks[source.body].parameters, counterparts))
      if (counterpart.index >= 0) {
        derivative.values[given[counterpart.index]].name = source.values[value].name;
        if (builder.types[source.typeOf(value)].kind == TypeKind::Pointer)
          derivative.values[given[counterpart.index]].type = source.typeOf(value);
      }
  }

  void bindArguments(Sweeps& sweeps) {
    const auto& parameters = source.blocks[source.body].parameters;
    for (const ValueId value : parameters)
      if (builder.types[source.typeOf(value)].kind != TypeKind::Pointer)
        sweeps.bind(value, builder.zero(source.typeOf(value)));
    for (const auto [i, parameter, counterpart] : llvm::enumerate(primal.parameters, counterparts)) {
      if (parameter.passing == Passing::Out)
        continue;
      const ValueId argument = given[counterpart.index];
      sweeps.bind(parameters[i], counterpart.hasDerivative ? builder.extract(argument, 0) : argument);
      if (counterpart.hasDerivative && tangents.isHandle(parameter.type))
        sweeps.bind(reversible.handles[i], builder.extract(argument, 1));
    }
  }

  void seed(Adjoints& adjoints) {
    const Inst& last = source.insts[terminatorOf(source, source.body)];
    for (const auto [value, output] : llvm::zip(last.operands, outputsOf(builder.types, primal))) {
      if (output < 0 ? !resultCarriesDerivative(tangents, primal) : !counterparts[output].hasDerivative)
        continue;
      const ValueId argument = output < 0 ? given.back() : given[counterparts[output].index];
      const bool isPair = output >= 0 && primal.parameters[output].passing == Passing::InOut;
      adjoints.add(value, isPair ? builder.extract(argument, 1) : argument);
    }
  }

  void returnGradients(Adjoints& adjoints) {
    builder.place = builder.function.place;
    Inst last{.op = Op::Return, .flags = ByValue};
    for (const auto [input, counterpart] : llvm::zip(reversible.inputs, counterparts))
      if (counterpart.index >= 0 && builder.function.parameters[counterpart.index].passing == Passing::InOut) {
        const ValueId pair = given[counterpart.index];
        last.operands.push_back(
            builder.emit(builder.function.typeOf(pair), Op::Insert, {pair, adjoints.findOrZero(input)}, {1}));
      }
    builder.append(std::move(last));
  }

private:
  Tangents& tangents;
  const Function& primal;
  const Reversible& reversible;
  const Function& source;
  Builder& builder;
  llvm::SmallVector<Counterpart> counterparts;
  llvm::SmallVector<ValueId> given;
};

} // namespace

bool buildBackward(Session& session, FunctionId primalId, Function& derivative, Storage& storage) {
  const std::optional<Reversible> reversible = makeReversible(session, primalId);
  if (!reversible)
    return false;
  const Function& primal = session.module.functions[primalId];
  const Function& source = reversible->function;
  ActivityQuestion question{.primal = primalId, .mode = Mode::Backward, .countsHiddenFlows = !reversible->isTransposed};
  for (const auto [input, parameter] : llvm::zip(reversible->inputs, primal.parameters))
    if (carriesDerivative(session.tangents, parameter) && parameter.passing != Passing::Out)
      question.inputs.push_back(input);
  const Activity activity(session, source, question);
  if (!activity.checkNothingIsLost())
    return false;

  const Nest nest(source, activity);
  const FunctionId whatRuns = reversible->isTransposed ? session.derivativeOf(primalId, Mode::Forward) : primalId;
  const StaleReads staleReads(session, whatRuns, source, nest);
  Replay replay(session, source, nest, staleReads);
  const Plan plan = makePlan(session, source, activity, nest, replay);
  if (!checkBounds(session, source, nest, plan))
    return false;

  Builder builder(session.module.types, derivative);
  Boundary boundary(session, primal, *reversible, builder);
  const Refills refills = planRefills(session, source, nest, replay, plan);
  Sweeps sweeps(session, source, nest, plan, refills, builder);
  Adjoints adjoints(session.tangents, source, activity, nest, builder);
  Pullback pullback(session, source, activity, nest, sweeps, adjoints, builder);
  boundary.bindArguments(sweeps);
  sweeps.enter({});
  adjoints.open(source.body);
  boundary.seed(adjoints);
  pullback.reverse(source.blocks[source.body].insts);
  for (const FunctionId barrier : staleReads.closingBarriers)
    callByValue(builder, session.module, barrier, {});
  boundary.returnGradients(adjoints);
  sweeps.endPhase(transforms::Phase::Backward);

  storage = {.items = listStoredItems(session, source, nest, replay, plan), .recomputed = pullback.callees().vec()};
  return true;
}

} // namespace patois::autodiff
