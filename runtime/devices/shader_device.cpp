#include "runtime/devices/shader_device.h"

#include "analysis/ir/print.h"
#include "analysis/ir/walk.h"
#include "compiler/transforms/passes.h"
#include "runtime/devices/shader_reports.h"

#include <llvm/ADT/STLExtras.h>

#include <cstddef>

namespace patois::devices {

using data::DescriptorSlot;
using ir::ResourceKind;
using layout::Placement;

namespace {

bool isMeasured(const ir::Module& module, ir::GlobalId buffer) {
  bool found = false;
  for (const ir::FunctionId id : transforms::reachableFunctions(module)) {
    const ir::Function& function = module.functions[id];
    ir::forEachInst(function, function.body, [&](ir::InstId each) {
      const ir::Inst& inst = function.insts[each];
      if (inst.op != ir::Op::Intrinsic || inst.intrinsic != ir::Intrinsic::BufferCount)
        return;
      const ir::Inst* root = ir::definedBy(function, ir::rootOf(function, inst.operands[0]), ir::Op::GlobalAddress);
      found |= root && root->immediates[0] == buffer.index;
    });
  }
  return found;
}

/// Gives each parameter its slots, and lists the descriptors that the shader uses.
class Collector {
public:
  Collector(data::Kernel& kernel, const shader::Shader* shader)
      : kernel(kernel), descriptors(*kernel.descriptors), types(kernel.module->types), shader(shader) {
    if (shader)
      for (const std::vector<ir::GlobalId>& globals : shader->used)
        used.insert(globals.begin(), globals.end());
  }

  void add(const layout::Parameter& parameter, const std::string& name) {
    const ir::Type& type = types[parameter.type];
    if (type.kind == ir::TypeKind::Resource || parameter.placement == Placement::SpecializationConstant) {
      descriptors.offsets[&parameter] = kernel.launchBytes;
      kernel.launchBytes += data::Descriptors::countOf(parameter) * sizeof(DescriptorSlot);
      if (parameter.placement != Placement::None)
        bind(parameter, name);
    }
    for (const layout::Parameter& part : parameter.parts)
      add(part, type.kind != ir::TypeKind::Struct ? name
                : name.empty()                    ? part.name.str()
                                                  : name + "." + part.name.str());
  }

  /// Moves each array of bindless descriptors to where the binder will fill it.
  void addHeaps(shader::Shader& legal) {
    for (const ir::GlobalId global : used) {
      shader::Variable& variable = legal.variables[global.index];
      if (variable.storage < shader::Storage::Handle || variable.parameter)
        continue;
      if (!variable.resource || variable.isHeap) {
        problem = "this device cannot bind a descriptor heap, or a handle of a buffer with a counter";
        return;
      }
      variable.parameter = &descriptors.heapFor(types, variable.resource);
      variable.slot = variable.parameter->slot;
      if (!descriptors.offsets.contains(variable.parameter))
        add(*variable.parameter, ir::typeName(types, variable.resource) + ".Handle");
    }
  }

  std::vector<Binding> bindings;
  std::string problem;
  /// The one that is being added.
  uint32_t scope = 0;

private:
  /// The shader's variable for that slot of the parameter, if it uses one.
  std::optional<ir::GlobalId> variableOf(const layout::Parameter& parameter, layout::Slot slot) const {
    for (const ir::GlobalId global : used)
      if (const shader::Variable& variable = (*shader)[global];
          variable.parameter == &parameter &&
          (parameter.placement != Placement::Descriptor ||
           (variable.slot.set == slot.set && variable.slot.binding == slot.binding)))
        return global;
    return std::nullopt;
  }

  Binding::Kind kindOf(const layout::Parameter& parameter) const {
    const ir::Type& type = types[parameter.type];
    if (parameter.placement != Placement::Descriptor)
      return parameter.placement == Placement::PushConstant   ? Binding::PushConstants
             : parameter.placement == Placement::ShaderRecord ? Binding::Record
                                                              : Binding::Constant;
    if (ir::traitsOf(type).role == ir::ResourceRole::AccelerationStructure)
      return Binding::Scene;
    if (layout::isBlock(type))
      return parameter.isStorageBlock ? Binding::Storage : Binding::Uniform;
    return type.resource == ResourceKind::Texture       ? Binding::Texture
           : type.resource == ResourceKind::Sampler     ? Binding::Sampler
           : type.resource == ResourceKind::TexelBuffer ? Binding::TexelBuffer
                                                        : Binding::Storage;
  }

  void bind(const layout::Parameter& parameter, const std::string& name) {
    const ir::Type& type = types[parameter.type];
    Binding binding{.kind = kindOf(parameter),
                    .slot = parameter.slot,
                    .count = data::Descriptors::countOf(parameter),
                    .offset = descriptors.offsets[&parameter],
                    .name = name,
                    .type = parameter.type,
                    .isWritable = parameter.slot.registerClass == 'u',
                    .isOptional = !shader,
                    .scope = scope};
    if (parameter.secondSlot && (!shader || variableOf(parameter, *parameter.secondSlot))) {
      Binding& second = bindings.emplace_back(binding);
      second.kind = binding.kind == Binding::Storage ? Binding::Counter : Binding::Sampler;
      second.slot = *parameter.secondSlot;
    }
    const std::optional<ir::GlobalId> variable = shader ? variableOf(parameter, parameter.slot) : std::nullopt;
    if (shader && !variable)
      return;
    if (type.kind == ir::TypeKind::Resource && type.resource == ResourceKind::Other && binding.kind != Binding::Scene) {
      problem =
          shader ? "'" + name + "' is of type '" + ir::typeName(types, parameter.type) + "', which cannot be bound yet"
                 : "";
      return;
    }
    if (binding.kind == Binding::Storage)
      binding.leastBytes = std::max<uint64_t>(
          descriptors.layoutFor(types, parameter.rules).strideOf(type.element, ir::AddressSpace::Device), 4);
    binding.isMeasured = binding.kind == Binding::Storage && variable && isMeasured(shader->module, *variable);
    if (binding.kind == Binding::Texture || binding.kind == Binding::TexelBuffer) {
      const ir::Type* declared = variable ? &shader->module.types[shader->module.globals[*variable].type] : &type;
      declared = declared->kind == ir::TypeKind::Array ? &shader->module.types[declared->element] : declared;
      const uint8_t format = binding.isWritable ? ir::traitsOf(*declared).format : 0;
      binding.needsFormat = format != 0;
      if (llvm::Error error = data::texelFormatOf(types[type.element], format).moveInto(binding.format))
        problem = llvm::toString(std::move(error));
    }
    bindings.push_back(std::move(binding));
  }

  data::Kernel& kernel;
  data::Descriptors& descriptors;
  const ir::TypeTable& types;
  const shader::Shader* shader;
  /// By any entry point.
  std::set<ir::GlobalId> used;
};

} // namespace

llvm::Error ShaderDevice::compile(ir::Module& module, const LanguageOptions& options, data::Kernel& kernel,
                                  Diagnostics& diagnostics) {
  if (!hasForeignCode)
    reportThroughBuffers(module, kernel);
  kernel.groupSize = module.entryPoints[0].groupSize;
  kernel.descriptors = std::make_unique<data::Descriptors>();
  const layout::ProgramLayout& parameters = kernel.descriptors->parameters =
      layout::layOutParameters(module, language, options);
  const layout::Rules rules =
      parameters.rulesFor({.kind = ir::TypeKind::Resource, .resource = ResourceKind::StructuredBuffer});
  kernel.layout =
      std::make_unique<layout::Layout>(module.types, options.rowMajorMatrices, rules, layout::Resources::Descriptors);

  std::optional<shader::Shader> legal;
  if (!hasForeignCode)
    legal = shader::legalize(module, parameters, options.target, diagnostics);
  if (hasErrors(diagnostics))
    return llvm::Error::success();
  Collector collector(kernel, legal ? &*legal : nullptr);
  for (; collector.scope < parameters.scopes.size(); ++collector.scope)
    collector.add(parameters.scopes[collector.scope], "");
  if (legal)
    collector.addHeaps(*legal);
  if (!collector.problem.empty())
    return llvm::createStringError(collector.problem);
  llvm::Expected<StagePlan> plan = planStages(module, legal ? &*legal : nullptr, kernel);
  if (!plan)
    return plan.takeError();

  programs.push_back({&module.types, std::move(collector.bindings), std::move(*plan)});
  return hasErrors(diagnostics) ? llvm::Error::success() : loadShader(legal ? &*legal : nullptr, options, diagnostics);
}

llvm::Expected<std::vector<Range>> ShaderDevice::rangesOf(const Launch& launch, const Binding& binding) const {
  std::vector<Range> ranges(binding.count);
  Range bound;
  for (uint32_t i = binding.count; i-- > 0;) {
    const uint64_t at = launch.block + binding.offset + i * sizeof(DescriptorSlot);
    const auto slot = image->read<DescriptorSlot>(at);
    if (binding.kind == Binding::Counter && image->addresses.contains(at + offsetof(DescriptorSlot, second)))
      bound = ranges[i] = {slot.second - base, sizeof(uint32_t)};
    else if (binding.kind != Binding::Counter && image->addresses.contains(at))
      bound = ranges[i] = {slot.address - base, slot.bytes};
  }
  if (bound.offset == 0 && !binding.isOptional)
    return llvm::createStringError("the kernel uses '" + binding.name +
                                   "', which nothing binds: give it a //TEST_INPUT line or --bind");
  std::ranges::replace(ranges, Range(), bound);
  return bound.offset == 0 ? std::vector<Range>() : ranges;
}

llvm::Expected<Texels> ShaderDevice::texelsOf(const ir::TypeTable& types, const Binding& binding, Range range) const {
  Texels texels(*image, range.offset, range.bytes, types, types[binding.type], binding.format);
  // The binder has narrowed what is only read.
  const TexelFormat given = texels.header.format;
  if (!binding.isWritable || !given || given == binding.format)
    return texels;
  // Storing an integer that does not fit is undefined, so wider ones will do.
  if (binding.needsFormat && given.isInteger() && given.channels == binding.format.channels)
    return texels;

  if (binding.needsFormat)
    return llvm::createStringError(
        "the shader takes the format of its texel's type; declare the input's with [format]");
  if (!llvm::isPowerOf2_32(given.channels))
    return llvm::createStringError("the device has no format for its texels");
  texels.format = given;
  return texels;
}

std::optional<uint64_t> ShaderDevice::constantOf(const Launch& launch, const Binding& binding) const {
  const auto slot = image->read<DescriptorSlot>(launch.block + binding.offset);
  return slot.second != 0 ? std::optional(slot.address) : std::nullopt;
}

} // namespace patois::devices
