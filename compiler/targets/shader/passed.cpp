// A host that reads its layout from SPIR-V finds in `slangc`'s what the source passes to a function by value, read or
// not: samplers, acceleration structures, and small structs of a block's plain data. Ours declares those too.
#include "analysis/ir/walk.h"
#include "compiler/targets/shader/passes.h"

#include <set>

namespace patois::shader {
namespace {

using ir::Op;
using ir::TypeKind;
using layout::Parameter;

constexpr uint64_t mostBytesByValue = 128;

/// The part of the parameters that a value is, or points to, and the block around it.
struct Origin {
  const Parameter* parameter = nullptr;
  const Parameter* block = nullptr;
  auto operator<=>(const Origin&) const = default;
};

using Origins = llvm::DenseMap<ir::ValueId, Origin>;

class Follower {
public:
  Follower(Job& job, Stage stage) : job(job), types(job.source.types), stage(stage) {}

  void follow(ir::FunctionId id, const std::vector<Origin>& arguments) {
    const ir::Function& function = job.source.functions[id];
    if (!function.body || !seen.emplace(id, arguments).second)
      return;

    Origins origins;
    for (const auto& [value, origin] : llvm::zip(function.blocks[function.body].parameters, arguments))
      origins[value] = origin;
    ir::forEachInst(function, function.body, [&](ir::InstId each) {
      const ir::Inst& inst = function.insts[each];
      if (inst.op == Op::Call)
        followCall(inst, origins);
      else if (const Origin origin = originOf(inst, origins); origin.parameter)
        origins[inst.op == Op::Store ? inst.operands[0] : inst.results[0]] = origin;
    });
  }

private:
  /// Of what the instruction gives or stores.
  Origin originOf(const ir::Inst& inst, const Origins& origins) const {
    if (inst.op == Op::GlobalAddress) {
      const ir::GlobalId global(inst.immediates[0]);
      return {job.parameters.positions.contains(global) ? &job.parameters[global] : nullptr};
    }
    if (inst.op == Op::Load || inst.op == Op::Store)
      return origins.lookup(inst.operands.back());

    const Origin whole = inst.operands.empty() ? Origin() : origins.lookup(inst.operands[0]);
    if (!whole.parameter || whole.parameter->parts.empty())
      return {};
    if (inst.op == Op::Intrinsic && inst.intrinsic == ir::Intrinsic::BlockContents)
      return {&whole.parameter->parts[0], whole.parameter};
    if ((inst.op == Op::FieldAddress || inst.op == Op::Extract) &&
        types[whole.parameter->type].kind == TypeKind::Struct)
      return {&whole.parameter->parts[inst.immediates[0]], whole.block};
    return {};
  }

  void followCall(const ir::Inst& call, const Origins& origins) {
    const ir::Function& callee = job.source.functions[call.callee];
    if (callee.fromLibrary)
      return;

    std::vector<Origin> arguments;
    for (const ir::ValueId operand : call.operands)
      if (const Origin origin = arguments.emplace_back(origins.lookup(operand));
          origin.parameter && !callee.forceInline)
        pass(origin);
    follow(call.callee, arguments);
  }

  /// An array of plain data is never small.
  uint64_t plainBytesOf(ir::TypeId id) const {
    const ir::Type& type = types[id];
    if (type.kind == TypeKind::Array)
      return plainBytesOf(type.element) == 0 ? 0 : mostBytesByValue + 1;
    if (type.kind != TypeKind::Struct)
      return type.kind == TypeKind::Resource ? 0 : layout::Layout(types).sizeOf(id);

    uint64_t bytes = 0;
    for (const ir::Field& field : type.fields)
      bytes += plainBytesOf(field.type);
    return bytes;
  }

  void passHandles(const Parameter& parameter) {
    const ir::Type& type = types[parameter.type];
    if (type.kind == TypeKind::Struct)
      for (const Parameter& part : parameter.parts)
        passHandles(part);
    if (type.kind != TypeKind::Resource || parameter.placement != layout::Placement::Descriptor)
      return;

    // In any other stage, an acceleration structure would make the shader need ray tracing for nothing.
    const bool isScene = ir::traitsOf(type).role == ir::ResourceRole::AccelerationStructure && stages::Rays.has(stage);
    if (isScene || type.resource == ir::ResourceKind::Sampler)
      job.passed.insert(&parameter);
  }

  void pass(const Origin& origin) {
    passHandles(*origin.parameter);
    if (!origin.block || origin.block->placement != layout::Placement::Descriptor)
      return;
    if (const uint64_t bytes = plainBytesOf(origin.parameter->type); bytes > 0 && bytes <= mostBytesByValue)
      job.passed.insert(origin.block);
  }

  Job& job;
  const ir::TypeTable& types;
  Stage stage;
  std::set<std::pair<ir::FunctionId, std::vector<Origin>>> seen;
};

} // namespace

void findPassed(Job& job) {
  if (job.target() != Target::Spirv)
    return;
  for (const ir::EntryPoint& entry : job.source.entryPoints)
    Follower(job, entry.stage).follow(entry.function, {});
}

} // namespace patois::shader
