#include "compiler/autodiff/prepare.h"

#include "analysis/ir/clone.h"
#include "analysis/ir/walk.h"
#include "compiler/autodiff/by_value.h"
#include "compiler/autodiff/marks.h"
#include "compiler/autodiff/seal.h"
#include "compiler/layout/layout.h"
#include "compiler/transforms/variables.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

namespace patois::autodiff {
using namespace ir;
namespace {

/// In instructions. A larger callee keeps its own derivative, so that code stays proportional to its source.
constexpr size_t largestInlined = 160;
/// In bytes.
constexpr uint64_t largestCopiedArray = 32;
/// In calls. It ends recursion, which is reported afterwards.
constexpr unsigned deepestArrayUpdate = 6;

/// In instructions, once the callees that cannot be differentiated apart are inlined.
constexpr size_t largestBody = 1'000'000;

constexpr Message<std::string> tooLarge{93003,
                                        "'{0}' is too large to differentiate: reverse mode copies each callee that has "
                                        "side effects into its caller; call those from fewer places, as from a loop"};
constexpr Message<std::string> recursive{55201, "'{0}' calls itself, so it cannot be differentiated"};

/// A body that only calls the function, with no derivative.
Function withoutDerivative(Module& module, FunctionId id) {
  Function function = declarationOf(module.functions[id]);
  function.body = function.blocks.add({});
  Builder builder(module.types, function, function.body);
  builder.place = function.place;
  for (const Parameter& parameter : function.parameters)
    builder.addParameter(function.body,
                         parameter.passing == Passing::In ? parameter.type : module.types.pointer(parameter.type));
  const ValueId result = builder.call(function.result, id, function.blocks[function.body].parameters);
  function.insts[function.blocks[function.body].insts.back()].flags = NoDiff;
  builder.append({.op = Op::Return, .operands = llvm::SmallVector<ValueId, 3>(result ? 1 : 0, result)});
  return function;
}

class Inliner {
public:
  Inliner(Session& session, FunctionId caller, Mode mode)
      : session(session), caller(caller), mode(mode),
        readsGoStale(mode == Mode::Backward && memoryChanges(session, caller)) {}

  /// False after an error.
  bool run(Function& function) {
    // What an inlined callee could leave as a call may have to be inlined here, where more memory changes.
    for (bool inlined = true; inlined && !failed;) {
      inlined = false;
      transforms::inlineCalls(function, [&](const Inst& call) {
        const Function* body = bodyFor(call);
        if (body && function.insts.size() + body->insts.size() > largestBody) {
          session.report(call.place, tooLarge, session.module.functions[caller].name);
          failed = true;
        }
        inlined |= body != nullptr;
        return failed ? nullptr : body;
      });
    }
    return !failed;
  }

private:
  const Function* bodyFor(const Inst& call) {
    if (!canInline(session, call))
      return nullptr;
    const Function* body = prepared(session, call.callee, mode);
    failed |= body == nullptr;
    return body && (mustInline(call.callee) || shouldInline(call, *body)) ? body : nullptr;
  }

  /// A callee's backward derivative runs the callee again, which is right only if that changes nothing and sees the
  /// same.
  bool mustInline(FunctionId callee) const {
    const auto isReference = [](const Parameter& parameter) { return parameter.passing == Passing::Reference; };
    if (llvm::any_of(session.module.functions[callee].parameters, isReference))
      return true;
    const transforms::Access access = mode == Mode::Backward ? session.accessInReverse(callee) : transforms::Access();
    return access.writes || (access.reads && readsGoStale);
  }

  bool shouldInline(const Inst& call, const Function& body) const {
    if (body.fromLibrary)
      return true;
    if (mode == Mode::Backward) {
      if (session.options.policy != Policy::Balanced)
        return session.options.policy == Policy::StoreEverything;
      if (body.preference == CheckpointPreference::Recompute)
        return false;
      if (call.flags & Checkpointed)
        return true;
    }
    return body.forceInline || body.insts.size() <= largestInlined;
  }

  Session& session;
  FunctionId caller;
  Mode mode;
  bool readsGoStale;
  bool failed = false;
};

void resolveCalls(Session& session, Function& function, Mode mode) {
  forEachInst(function, function.body, [&](InstId id) {
    Inst& call = function.insts[id];
    if (call.op != Op::Call)
      return;
    if (!(call.flags & NoDiff) && !session.customOf(call.callee, mode))
      call.callee = session.substituteOf(call.callee);
    if (mode == Mode::Backward && session.module.functions[call.callee].preference == CheckpointPreference::Checkpoint)
      call.flags |= Checkpointed;
  });
}

/// Whether the callee updates a large array that passing by value would copy, and reverse mode then keep, at each call.
bool updatesLargeArray(Session& session, const Function& callee) {
  layout::Layout layout(session.module.types);
  bool found = false;
  for (const Parameter& parameter : callee.parameters) {
    if (!isOutput(parameter.passing))
      continue;
    if (!parameter.differentiable && session.tangents.typeOf(parameter.type))
      return false;
    found |= transforms::holdsArray(session.module.types, parameter.type) &&
             layout.sizeOf(parameter.type) > largestCopiedArray;
  }
  return found && callee.preference != CheckpointPreference::Recompute &&
         session.options.policy != Policy::RecomputeEverything;
}

void inlineArrayUpdates(Session& session, Function& function) {
  std::optional<Function> copy;
  for (unsigned depth = 0; depth < deepestArrayUpdate && (depth == 0 || copy); ++depth) {
    copy.reset();
    transforms::inlineCalls(function, [&](const Inst& call) -> const Function* {
      const Function& callee = session.module.functions[call.callee];
      if (!canInline(session, call) || !updatesLargeArray(session, callee) || !session.define(call.callee))
        return nullptr;
      resolveCalls(session, copy.emplace(callee), Mode::Backward);
      seal(session.tangents, *copy);
      return &*copy;
    });
  }
}

std::optional<Function> prepare(Session& session, FunctionId id, Mode mode) {
  const Function& original = session.module.functions[id];
  if (!original.derivativeIsZero && !session.define(id))
    return std::nullopt;
  Function function = original.derivativeIsZero ? withoutDerivative(session.module, id) : original;
  resolveCalls(session, function, mode);
  if (mode == Mode::Backward)
    inlineArrayUpdates(session, function);
  passByValue(session.module, function);
  markValues(session.tangents, function, mode);
  seal(session.tangents, function);
  function.parameters.clear();
  if (!Inliner(session, id, mode).run(function))
    return std::nullopt;
  const transforms::Context context = session.context(mode);
  transforms::cleanUp(context, function);
  while (transforms::unrollLoops(context, function))
    transforms::cleanUp(context, function);
  return function;
}

} // namespace

bool memoryChanges(Session& session, FunctionId function) {
  return session.accessInReverse(function).writes || session.hiddenFlowOf(function, Mode::Backward) == HiddenFlow::Sink;
}

bool canInline(Session& session, const Inst& call) {
  // A body that was never checked for lost derivatives is checked when it is differentiated on its own.
  return session.propagates(call) && session.wasChecked(call.callee);
}

const Function* prepared(Session& session, FunctionId id, Mode mode) {
  Session::Tables& tables = session.tables(mode);
  if (!tables.prepared.contains(id)) {
    const Session::Origin origin = session.origins.lookup(id);
    if ((origin.started && !origin.finished) || !tables.preparing.insert(id).second) {
      session.report(session.module.functions[id].place, recursive, session.module.functions[id].name);
      return nullptr;
    }
    tables.prepared[id] = prepare(session, id, mode);
    tables.preparing.erase(id);
  }
  const std::optional<Function>& body = tables.prepared[id];
  return body ? &*body : nullptr;
}

} // namespace patois::autodiff
