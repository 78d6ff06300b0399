#include "compiler/report/checkpoints.h"

#include "analysis/base/stable_sort.h"
#include "analysis/ir/print.h"
#include "analysis/ir/walk.h"
#include "compiler/autodiff/session.h"
#include "compiler/layout/layout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/SaveAndRestore.h>

#include <deque>

namespace patois::report {
namespace {

using autodiff::Mode;
using ir::FunctionId;

Line lineOf(const sema::Program& program, Place place) {
  const FileRange range = place ? program.rangeOf(place) : FileRange();
  return range.file ? Line{range.file->path(), range.file->lineColumn(range.begin).line} : Line();
}

struct Roots {
  /// To report on.
  std::vector<TermId> functions;
  /// To search for `bwd_diff`.
  std::vector<TermId> callers;
  std::vector<DeclId> generics;
};

bool isBackwardDifferentiable(sema::Program& program, TermId term) {
  return program[term].decl && program[program[term].decl].isFunction() &&
         program.signatureOf(term).differentiability == Differentiability::Backward;
}

Roots rootsOfModule(sema::Program& program, ModuleId module) {
  Roots roots;
  for (const DeclId id : program.definitionsOf(module)) {
    const sema::Body* body = program[id].isFunction() ? program.bodyOf(id) : nullptr;
    if (!body || program[id].has(Trait::Synthesized))
      continue;
    const TermId self = program.selfTerm(id);
    const bool isGeneric = program[self].hasParameters;
    if (isBackwardDifferentiable(program, self) && isGeneric)
      roots.generics.push_back(id);
    else if (isBackwardDifferentiable(program, self))
      roots.functions.push_back(self);
    for (uint32_t i = 0; i < body->exprs.size() && !isGeneric; ++i)
      if (const TermId term = (*body)[sema::ExprId(i)].term; term && program[term].kind == TermKind::Backward) {
        roots.callers.push_back(self);
        break;
      }
  }
  for (const sema::EntryPoint& entry : program.entryPointsOf(module))
    if (const TermId self = program.selfTerm(entry.function); !program[self].hasParameters)
      roots.callers.push_back(self);
  return roots;
}

llvm::Expected<Roots> addNamed(sema::Program& program, ModuleId module, llvm::ArrayRef<std::string> names,
                               Roots roots) {
  for (const std::string& name : names) {
    auto terms = program.resolveName(module, name);
    if (terms.empty())
      return llvm::createStringError("there is no function '" + name + "'");
    for (const TermId term : terms) {
      if (!program[term].decl || !program[program[term].decl].isFunction())
        return llvm::createStringError("'" + name + "' is not a function");
      if (program[term].hasParameters)
        roots.generics.push_back(program[term].decl);
      else
        (isBackwardDifferentiable(program, term) ? roots.functions : roots.callers).push_back(term);
    }
  }
  return roots;
}

class Reporter {
public:
  explicit Reporter(specialize::Specializer& specializer)
      : specializer(specializer), program(specializer.program), module(specializer.module),
        session(specializer.differentiator.session()), layout(module.types) {}

  CheckpointReport run(const Roots& roots) {
    for (const TermId term : roots.functions)
      add(specializer.functionFor(term), {});
    for (const TermId term : roots.callers)
      search(specializer.functionFor(term), {});
    for (; !pending.empty(); pending.pop_front())
      visit(pending.front().first, pending.front().second);
    for (const DeclId id : roots.generics)
      if (llvm::none_of(added,
                        [&](FunctionId function) { return module.functions[function].place == program[id].place; }))
        report.skipped.push_back({program.print(program.selfTerm(id)), lineOf(program, program[id].place),
                                  "generic: name an instance with --function"});
    return std::move(report);
  }

private:
  using Path = std::vector<std::string>;

  void add(FunctionId function, const Path& path) {
    if (added.insert(function).second)
      pending.emplace_back(function, path);
  }

  void forEachCall(FunctionId id, llvm::function_ref<void(const ir::Inst&)> use) {
    const ir::Function& function = module.functions[id];
    if (specializer.define(id))
      ir::forEachInst(function, function.body, [&](ir::InstId inst) {
        if (function.insts[inst].op == ir::Op::Call)
          use(function.insts[inst]);
      });
  }

  /// Finds the backward derivatives that ordinary code asks for.
  void search(FunctionId function, Path path) {
    if (!searched.insert(function).second)
      return;
    path.push_back(module.functions[function].name);
    forEachCall(function, [&](const ir::Inst& call) {
      const autodiff::Session::Origin origin = session.origins.lookup(call.callee);
      if (!origin.primal)
        search(call.callee, path);
      else if (origin.mode == Mode::Backward)
        add(origin.primal, path);
    });
  }

  void visit(FunctionId id, Path path) {
    const ir::Function& function = module.functions[id];
    const FunctionId derivative = session.derivativeOf(id, Mode::Backward);
    const FunctionId body = session.origins.lookup(derivative).primal;
    llvm::SetVector<FunctionId> callees;
    specializer.diagnostics.clear();
    if (body && !function.derivativeIsZero)
      forEachCall(body, [&](const ir::Inst& call) {
        if (session.propagates(call))
          callees.insert(call.callee);
      });

    if (!function.fromLibrary) {
      Context context{.function = function.name,
                      .place = lineOf(program, function.place),
                      .declaration = function.place,
                      .callPath = path,
                      .hasCustomDerivative = !body};
      if (const auto peak = peakOf(session, derivative)) {
        context.peakBytes = *peak;
        describe(session.storage[derivative], context);
        advise(id, callees.getArrayRef(), context);
        report.contexts.push_back(std::move(context));
      } else {
        report.skipped.push_back({context.function, context.place, whyNot(), function.place});
      }
      path.push_back(function.name);
    }
    for (const FunctionId callee : callees)
      add(callee, path);
  }

  std::string whyNot() const {
    if (specializer.diagnostics.empty())
      return "it needs a function that cannot be planned";
    const Diagnostic& cause = specializer.diagnostics.back();
    const Line line = lineOf(program, cause.place);
    return cause.message + (line.line != 0 ? " (" + line.file + ":" + std::to_string(line.line) + ")" : "");
  }

  /// None when it cannot be planned. A user's own derivative has no plan, and counts for nothing.
  std::optional<uint64_t> peakOf(autodiff::Session& planner, FunctionId derivative) {
    if (!planner.origins.contains(derivative))
      return 0;
    if (!planner.define(derivative))
      return std::nullopt;
    // A derivative that reaches itself has no peak.
    if (const auto [known, isNew] = peaks[&planner].try_emplace(derivative); !isNew)
      return known->second;
    uint64_t nested = 0;
    for (const FunctionId callee : planner.storage[derivative].recomputed) {
      const auto peak = peakOf(planner, callee);
      if (!peak)
        return std::nullopt;
      nested = std::max(nested, *peak);
    }
    for (const autodiff::StoredItem& item : planner.storage[derivative].items)
      nested += layout.sizeOf(item.type) * item.count;
    return peaks[&planner][derivative] = nested;
  }

  void describe(const autodiff::Storage& storage, Context& context) {
    for (const autodiff::StoredItem& stored : storage.items) {
      Item item{stored.name.empty() ? "(intermediate)" : stored.name,
                ir::typeName(module.types, stored.type),
                stored.place ? lineOf(program, stored.place) : context.place,
                stored.place,
                layout.sizeOf(stored.type),
                stored.count,
                stored.reason};
      context.bytes += item.bytes * item.count;
      for (const auto [index, place] : llvm::enumerate(stored.loops)) {
        // Both halves of a split loop have its place.
        if (index > 0 && place == stored.loops[index - 1])
          continue;
        const Line line = item.loops.emplace_back(lineOf(program, place));
        auto share = llvm::find_if(context.loops, [&](const LoopShare& each) { return each.place == line; });
        (share == context.loops.end() ? context.loops.emplace_back(LoopShare{line}) : *share).bytes +=
            item.bytes * item.count;
      }
      context.items.push_back(std::move(item));
    }
    const auto key = [&](const Item& item) {
      return std::tuple(item.place.file != context.place.file, item.place.file, item.place.line, item.name, item.count,
                        item.type);
    };
    stableSort(context.items, [&](const Item& a, const Item& b) { return key(a) < key(b); });
  }

  void advise(FunctionId id, llvm::ArrayRef<FunctionId> callees, Context& context) {
    for (const FunctionId calleeId : callees) {
      ir::Function& callee = module.functions[calleeId];
      const bool isStored = !llvm::is_contained(session.storage[session.derivativeOf(id, Mode::Backward)].recomputed,
                                                session.derivativeOf(calleeId, Mode::Backward));
      if (context.bytes == 0 || callee.fromLibrary || callee.preference == ir::CheckpointPreference::Recompute ||
          !isStored)
        continue;
      const llvm::SaveAndRestore preferring(callee.preference, ir::CheckpointPreference::Recompute);
      Diagnostics ignored;
      autodiff::Session trial(module, specializer, ignored, session.options);
      trial.customForwards = session.customForwards;
      if (const auto peak = peakOf(trial, trial.derivativeOf(id, Mode::Backward)); peak && *peak < context.peakBytes)
        context.advice.push_back({callee.name, lineOf(program, callee.place), context.peakBytes - *peak});
      peaks.erase(&trial);
    }
  }

  specialize::Specializer& specializer;
  sema::Program& program;
  ir::Module& module;
  autodiff::Session& session;
  layout::Layout layout;
  CheckpointReport report;
  std::deque<std::pair<FunctionId, Path>> pending;
  llvm::DenseSet<FunctionId> added;
  llvm::DenseSet<FunctionId> searched;
  std::map<const autodiff::Session*, std::map<FunctionId, std::optional<uint64_t>>> peaks;
};

} // namespace

llvm::Expected<CheckpointReport> reportCheckpoints(sema::Program& program, ModuleId module,
                                                   llvm::ArrayRef<std::string> names,
                                                   llvm::ArrayRef<std::string> instances, specialize::Options options) {
  llvm::Expected<Roots> roots = names.empty() ? addNamed(program, module, instances, rootsOfModule(program, module))
                                              : addNamed(program, module, names, {});
  if (!roots)
    return roots.takeError();
  options.areInterfacesOpen = true;
  CheckpointReport report;
  specialize::Specialization(program, module, std::move(options)).run([&](specialize::Specializer& specializer) {
    report = Reporter(specializer).run(*roots);
  });
  if (!names.empty() && report.contexts.empty() && report.skipped.empty())
    return llvm::createStringError("'" + names.front() + "' is not backward-differentiable, and reaches no 'bwd_diff'");
  return report;
}

} // namespace patois::report
