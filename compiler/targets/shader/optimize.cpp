// The shared optimisations, steered towards what the legal form needs: known resources and constant operands.
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/passes.h"
#include "compiler/transforms/function_passes.h"
#include "compiler/transforms/loops.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::shader {

using ir::Intrinsic;
using ir::Op;
using ir::TypeId;
using ir::TypeKind;
using transforms::Inlining;

namespace {

/// Resources and pointers stay known only while they are values, or arguments.
bool mustInline(const ir::TypeTable& types, const ir::Function& function) {
  return layout::holdsResource(types, function.result) || types[function.result].kind == TypeKind::Pointer ||
         llvm::any_of(function.parameters, [&](const ir::Parameter& parameter) {
           return (parameter.passing != ir::Passing::In || function.fromLibrary) &&
                  layout::holdsResource(types, parameter.type);
         });
}

bool holds(const ir::TypeTable& types, TypeId whole, TypeId part) {
  const ir::Type& type = types[whole];
  return whole == part || (type.kind == TypeKind::Array && holds(types, type.element, part)) ||
         llvm::any_of(type.fields, [&](const ir::Field& field) { return holds(types, field.type, part); });
}

bool isConstant(const ir::Function& function, ir::ValueId value) {
  const ir::Inst* inst = ir::definitionOf(function, value);
  return inst &&
         (ir::familyOf(inst->op) == ir::OpFamily::Literal || inst->op == Op::Construct || inst->op == Op::Splat) &&
         llvm::all_of(inst->operands, [&](ir::ValueId part) { return isConstant(function, part); });
}

/// It has an offset, a lane of a quad or the condition of a static assertion that is not yet constant.
bool awaitsConstant(const ir::Function& function, const ir::Inst& inst) {
  if (inst.op != Op::Intrinsic)
    return (inst.flags & ir::Static) != 0;
  if (inst.intrinsic == Intrinsic::QuadReadLane)
    return !isConstant(function, inst.operands[1]);
  return inst.intrinsic == Intrinsic::TextureSample && !isConstant(function, inst.operands[ir::sampling::Offset]);
}

bool holdsAny(const ir::Function& function, ir::BlockId block, llvm::function_ref<bool(const ir::Inst&)> test) {
  bool found = false;
  ir::forEachInst(function, block, [&](ir::InstId id) { found = found || test(function.insts[id]); });
  return found;
}

/// An instruction makes the same ray query or hit object each time, so a loop cannot fill an array with them.
bool fillsArrayOfObjects(const ir::TypeTable& types, const ir::Function& function, const ir::Inst& loop) {
  const auto indexes = [&](TypeId object) {
    return holdsAny(function, loop.blocks[0], [&](const ir::Inst& inst) {
      return (inst.op == Op::ElementAddress || inst.op == Op::InsertAt) &&
             !ir::constantOf(function, inst.operands[1]) &&
             holds(types, types[function.typeOf(inst.results[0])].element, object);
    });
  };
  return holdsAny(function, loop.blocks[0], [&](const ir::Inst& inst) {
    return inst.op == Op::Intrinsic && inst.intrinsic == Intrinsic::NewObject &&
           indexes(function.typeOf(inst.results[0]));
  });
}

/// Asks for the inlining and unrolling that may make constants of what must be. False when there is nothing new to ask.
bool askForConstants(ir::Module& module) {
  bool hasAsked = false;
  for (const ir::FunctionId id : transforms::reachableFunctions(module)) {
    ir::Function& function = module.functions[id];
    const auto awaits = [&](const ir::Inst& inst) { return awaitsConstant(function, inst); };
    const bool anyAwaits = holdsAny(function, function.body, awaits);
    hasAsked |= anyAwaits && !std::exchange(function.forceInline, true);

    ir::forEachInst(function, function.body, [&](ir::InstId each) {
      ir::Inst& loop = function.insts[each];
      if (loop.op != Op::Loop || (loop.flags & ir::ForceUnroll))
        return;
      if ((anyAwaits && holdsAny(function, loop.blocks[0], awaits)) ||
          ((loop.flags & ir::PreferStraight) && fillsArrayOfObjects(module.types, function, loop))) {
        loop.flags |= ir::ForceUnroll;
        hasAsked = true;
      }
    });
  }
  return hasAsked;
}

/// A driver does best with a loop of constant length.
void makeBoundsConstant(ir::Module& module) {
  for (const ir::FunctionId id : transforms::reachableFunctions(module)) {
    ir::Function& function = module.functions[id];
    if (!function.body)
      continue;
    ir::forEachInst(function, function.body, [&](ir::InstId each) {
      if (ir::Inst& inst = function.insts[each]; inst.op == Op::Intrinsic && (inst.flags & transforms::isCommonBound))
        inst.operands[0] = inst.operands[1];
    });
  }
}

/// With the initializers of specialisation constants, whose defaults must fold.
void optimize(Job& job) {
  ir::Module& module = job.source;
  const size_t count = module.entryPoints.size();
  for (uint32_t i = 0; i < module.globals.size(); ++i)
    if (const ir::FunctionId initializer = module.globals[ir::GlobalId(i)].initializer)
      module.entryPoints.push_back({initializer});

  // A debugger shows the calls that are left. An entry point's own body must meet its varyings.
  const auto isEntry = [&](const ir::Function& function) {
    return llvm::any_of(module.entryPoints, [&](const ir::EntryPoint& entry) {
      return module.functions[entry.function].place == function.place;
    });
  };
  // In HLSL these stages write through their own parameters, which a function could only be given a copy of.
  const bool inlinesAll =
      job.target() == Target::Hlsl && llvm::any_of(module.entryPoints, [](const ir::EntryPoint& entry) {
        return (Stage::Geometry | Stage::Mesh | Stage::AnyHit).has(entry.stage);
      });
  transforms::optimizeValues(module, [&](const ir::Function& function) {
    if (inlinesAll || mustInline(module.types, function))
      return Inlining::Always;
    const bool isWatched = !job.shader.watched.empty() && !function.fromLibrary && !function.parameters.empty();
    const bool staysCall = isWatched || (function.noInline && job.target() == Target::Spirv);
    return staysCall && !isEntry(function) ? Inlining::Never : Inlining::IfWorthIt;
  });
  module.entryPoints.resize(count);
}

} // namespace

void optimizeSource(Job& job) {
  ir::Module& module = job.source;
  makeBoundsConstant(module);
  optimize(job);
  while (askForConstants(module))
    optimize(job);

  for (const ir::FunctionId id : transforms::reachableFunctions(module))
    transforms::spreadPrecise(module, module.functions[id]);
  if (job.options.floatingPoint == "fast" && transforms::relaxReals(module))
    optimize(job);

  transforms::checkAssertions(module, transforms::Undecided::AreErrors, job.diagnostics);
  for (const ir::FunctionId id : transforms::reachableFunctions(module)) {
    const ir::Function& function = module.functions[id];
    ir::forEachInst(function, function.body, [&](ir::InstId each) {
      if (const ir::Inst& loop = function.insts[each];
          loop.op == Op::Loop && fillsArrayOfObjects(module.types, function, loop))
        job.unsupported(loop.place, "filling an array of ray queries or hit objects in a loop that is not unrolled");
    });
  }
}

void cleanUp(Job& job) {
  transforms::Effects effects(job.shader.module);
  const transforms::Context context{job.shader.module, effects};
  job.forEachFunction([&](ir::Function& function, const ir::EntryPoint&) { transforms::cleanUp(context, function); });
}

} // namespace patois::shader
