// The globals that each entry point uses, which are all that a printer shows of it.
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/passes.h"
#include "compiler/transforms/passes.h"

#include <set>

namespace patois::shader {
namespace {

constexpr Message<std::string, std::string, std::string> locationsOverlap{92040,
                                                                          "'{0}' and '{1}' both take location {2}"};

std::set<ir::GlobalId> usedGlobals(const ir::Module& module, const ir::EntryPoint& entry) {
  std::set<ir::GlobalId> globals(entry.groupSizeConstants.begin(), entry.groupSizeConstants.end());
  globals.erase(ir::GlobalId());
  for (const ir::FunctionId id : transforms::reachableFrom(module, entry.function)) {
    const ir::Function& function = module.functions[id];
    ir::forEachInst(function, function.body, [&](ir::InstId each) {
      if (const ir::Inst& inst = function.insts[each]; inst.op == ir::Op::GlobalAddress)
        globals.emplace(inst.immediates[0]);
    });
  }
  return globals;
}

void checkLocations(Job& job, llvm::ArrayRef<ir::GlobalId> used) {
  const auto& globals = job.shader.module.globals;
  std::map<std::tuple<Storage, uint32_t, uint32_t>, ir::GlobalId> owners;
  for (const ir::GlobalId global : used) {
    const Variable& variable = job.shader[global];
    for (uint32_t location = variable.location; location < variable.location + variable.locationCount; ++location) {
      const auto [owner, isFree] = owners.try_emplace({variable.storage, variable.blendIndex, location}, global);
      if (isFree)
        continue;
      const std::string message = fillMessage(
          locationsOverlap.format, {globals[owner->second].name, globals[global].name, std::to_string(location)});
      job.diagnostics.push_back({.code = locationsOverlap.code, .place = globals[global].place, .message = message});
      break;
    }
  }
}

} // namespace

void collectInterface(Job& job) {
  Shader& shader = job.shader;
  for (const auto [entry, modes] : llvm::zip(shader.module.entryPoints, shader.modes)) {
    std::set<ir::GlobalId> used = usedGlobals(shader.module, entry);
    // Direct3D links stages by the order of their signatures, so there an input keeps its place.
    if (job.target() == Target::Hlsl && entry.stage != Stage::Compute)
      used.insert(modes.inputs.begin(), modes.inputs.end());

    for (const ir::GlobalId global : used)
      if (const auto fault = job.faults.find(global); fault != job.faults.end())
        job.diagnostics.push_back(fault->second);
    checkLocations(job, shader.used.emplace_back(used.begin(), used.end()));
  }
}

} // namespace patois::shader
