// An interlock must be entered and left exactly once, so it goes around whole statements of the entry point: from the
// first that reaches a rasterizer-ordered resource to the last.
#include "analysis/ir/builder.h"
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/passes.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::shader {

using ir::Op;

namespace {

class Finder {
public:
  explicit Finder(const Shader& shader) : shader(shader) {}

  /// Whether it, or anything within it, reaches an ordered resource.
  bool reaches(const ir::Function& function, const ir::Inst& inst) {
    const auto blockReaches = [&](ir::BlockId block) { return reaches(function, block); };
    const auto isOrdered = [&](ir::ValueId operand) { return isOrderedResource(function, operand); };
    return llvm::any_of(inst.operands, isOrdered) || llvm::any_of(inst.blocks, blockReaches) ||
           (inst.op == Op::Call && reaches(inst.callee));
  }

private:
  bool reaches(const ir::Function& function, ir::BlockId block) {
    return llvm::any_of(function.blocks[block].insts,
                        [&](ir::InstId id) { return reaches(function, function.insts[id]); });
  }

  bool reaches(ir::FunctionId id) {
    const ir::Function& callee = shader.module.functions[id];
    if (!known.contains(id))
      known[id] = reaches(callee, callee.body);
    return known[id];
  }

  /// The resource, or a pointer into it.
  bool isOrderedResource(const ir::Function& function, ir::ValueId value) const {
    const ir::TypeKind kind = shader.module.types[function.typeOf(value)].kind;
    const ir::Inst* source = ir::definitionOf(function, value);
    if (!source || (kind != ir::TypeKind::Pointer && kind != ir::TypeKind::Resource))
      return false;
    if (source->op != Op::GlobalAddress)
      return !source->operands.empty() && isOrderedResource(function, source->operands[0]);

    const ir::TypeId resource = shader[ir::GlobalId(source->immediates[0])].resource;
    return resource && ir::traitsOf(shader.module.types[resource]).isRasterizerOrdered;
  }

  const Shader& shader;
  std::map<ir::FunctionId, bool> known;
};

} // namespace

void orderAccesses(Job& job) {
  ir::Module& module = job.shader.module;
  for (const ir::EntryPoint& entry : module.entryPoints) {
    // HLSL has such resources itself, and other stages have no order to keep.
    if (entry.stage != Stage::Fragment || job.target() == Target::Hlsl)
      continue;

    ir::Function& function = module.functions[entry.function];
    std::vector<ir::InstId>& insts = function.blocks[function.body].insts;
    Finder finder(job.shader);
    const auto isOrdered = [&](ir::InstId id) { return finder.reaches(function, function.insts[id]); };
    const auto first = llvm::find_if(insts, isOrdered) - insts.begin();
    const auto end = llvm::find_if(llvm::reverse(insts), isOrdered).base() - insts.begin();
    if (end == 0)
      continue;

    const Place place = function.insts[insts[first]].place;
    if (job.target() != Target::Spirv)
      job.unsupported(place, "a rasterizer-ordered resource");
    const auto mark = [&](ir::Intrinsic which) {
      return function.insts.add({.op = Op::Intrinsic, .intrinsic = which, .place = place});
    };
    insts.insert(insts.begin() + end, mark(ir::Intrinsic::EndOrdered));
    insts.insert(insts.begin() + first, mark(ir::Intrinsic::BeginOrdered));
  }
}

} // namespace patois::shader
