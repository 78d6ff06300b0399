// Finds where a differentiable function would drop a derivative without saying so.
#include "analysis/flow/checks.h"
#include "analysis/ir/walk.h"
#include "analysis/lower/lower.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::flow {
using ir::Inst;
using ir::Op;
namespace {

constexpr Message<std::string, std::string> lostInCall{
    41022, "the derivative is lost in this call, because '{0}' is not {1}; mark it [Differentiable], or write "
           "'no_diff' before the call"};
constexpr Message<> lostInStore{
    41031, "the derivative is lost in this assignment, because the destination cannot hold one; wrap the value in "
           "'detach' if that is meant"};
constexpr Message<> differentiatesBackward{
    38037, "a function that calls 'bwd_diff' cannot be differentiated; nest 'fwd_diff' inside one 'bwd_diff' instead"};

class DerivativeCheck {
public:
  DerivativeCheck(const Subject& subject, const Graph& graph, Differentiability level, Diagnostics& diagnostics)
      : program(subject.program), function(subject.function), graph(graph), level(level), diagnostics(diagnostics) {
    std::vector<Node> inputs = graph.derivativeInputs;
    std::vector<Node> outputs = graph.derivativeOutputs;
    for (const CallSite& site : graph.calls) {
      if (!site.propagates)
        continue;
      outputs.push_back(site.inputs);
      if (makesDerivative(site.inst->term))
        inputs.push_back(site.outputs);
    }
    carries = graph.after(inputs, Link::Derivative);
    expected = graph.before(outputs, Link::Derivative);
    unknown = graph.after(graph.unknown, Link::Data);
  }

  void run() {
    for (const CallSite& site : graph.calls)
      if (site.inst->term && !site.propagates && !(site.inst->flags & ir::NoDiff))
        checkCall(site);
      else if (site.propagates && carries[site.inputs] && writesToMemory(site))
        report(diagnostics, site.inst->place, lostInStore);
    ir::forEachInst(function, function.body, [&](ir::InstId id) {
      const Inst& inst = function.insts[id];
      if (inst.op == Op::Store && carries[inst.operands[1].index] && !graph.holdsDerivative(inst.operands[0]) &&
          graph.isDifferentiable(inst.operands[1]))
        report(diagnostics, inst.place, lostInStore);
    });
  }

private:
  /// A custom derivative can give one to a result that no argument accounts for, such as a load.
  bool makesDerivative(TermId callee) const {
    if (lower::primalOf(program, callee) != callee || !program[program[callee].decl].isFunction())
      return false;
    const sema::CustomDerivatives custom = program.customDerivativesOf(callee);
    return (custom.forward || custom.backward) &&
           llvm::none_of(program.signatureOf(callee).parameters, [](const auto& each) { return each.differentiable; });
  }

  /// Whether an output that has a derivative is given a buffer's element or a global.
  bool writesToMemory(const CallSite& site) const {
    return llvm::any_of(llvm::zip(site.inst->operands, site.signature.parameters), [&](const auto& both) {
      const auto& [argument, parameter] = both;
      const bool isOutput = parameter.passing == Passing::Out || parameter.passing == Passing::InOut;
      return isOutput && parameter.differentiable && !ir::isVariableOrParameter(function, graph.baseOf(argument));
    });
  }

  void checkCall(const CallSite& site) {
    const Inst& call = *site.inst;
    if (program[call.term].kind == TermKind::Backward) {
      report(diagnostics, call.place, differentiatesBackward);
      return;
    }
    if (!expected[site.outputs])
      return;
    const Decl& callee = program[program[lower::primalOf(program, call.term)].decl];
    const bool isUsers = callee.place && !program.isInLibrary(callee.place) && !callee.has(Trait::Synthesized);
    if (!callee.isFunction() || !(carries[site.inputs] || (isUsers && unknown[site.inputs])))
      return;
    if (!call.results.empty() && expected[call.results[0].index] && site.signature.resultDifferentiable) {
      const bool lacksBackward =
          level == Differentiability::Backward && site.signature.differentiability != Differentiability::None;
      Diagnostic& diagnostic = report(diagnostics, call.place, lostInCall, program.print(call.term),
                                      lacksBackward ? "backward-differentiable" : "differentiable");
      if (isUsers)
        diagnostic.notes.push_back({.place = callee.place, .message = "it is declared here"});
    }
  }

  sema::Program& program;
  const ir::Function& function;
  const Graph& graph;
  Differentiability level;
  Diagnostics& diagnostics;
  /// By node: it may have a derivative; its derivative is used; it is not a constant.
  llvm::BitVector carries;
  llvm::BitVector expected;
  llvm::BitVector unknown;
};

} // namespace

void checkDerivatives(const Subject& subject, const Graph& graph, Differentiability level, Diagnostics& diagnostics) {
  DerivativeCheck(subject, graph, level, diagnostics).run();
}

} // namespace patois::flow
