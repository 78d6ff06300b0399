#include "library/reflect.h"

#include "compiler/layout/image_formats.h"
#include "library/reflect_types.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::library {

using layout::Parameter;
using layout::Placement;

namespace {

patois_stage stageOf(Stage stage) {
  constexpr Stage byBit[] = {Stage::Vertex,        Stage::Hull,    Stage::Domain,        Stage::Geometry,
                             Stage::Fragment,      Stage::Compute, Stage::Amplification, Stage::Mesh,
                             Stage::RayGeneration, Stage::AnyHit,  Stage::ClosestHit,    Stage::Miss,
                             Stage::Intersection,  Stage::Callable};
  const auto* found = llvm::find(byBit, stage);
  return found == std::end(byBit) ? PATOIS_STAGE_OTHER : static_cast<patois_stage>(1 << (found - byBit));
}

patois_binding_kind kindOf(Placement placement) {
  return placement == Placement::Descriptor     ? PATOIS_DESCRIPTOR
         : placement == Placement::PushConstant ? PATOIS_PUSH_CONSTANTS
         : placement == Placement::ShaderRecord ? PATOIS_SHADER_RECORD
                                                : PATOIS_SPECIALIZATION_CONSTANT;
}

class Reflector {
public:
  Reflector(Arena& arena, sema::Program& program, const driver::LaidOut& shaders, const driver::Format& format)
      : arena(arena), program(program), shaders(shaders), format(format), module(shaders.module),
        layout(shaders.parameters),
        types(arena, program, module.types, layout,
              [this](const TypeView& view, const patois_type& type) { return bind(view, type); }) {}

  const patois_reflection* run() {
    patois_reflection& out = *arena.keep(patois_reflection{});
    describeScope(layout.scopes[0], out);

    const std::vector<layout::StageInterface> interfaces = layout::layOutVaryings(module, layout);
    std::vector<const patois_entry_point*> entries;
    for (const auto [index, entry] : llvm::enumerate(module.entryPoints)) {
      patois_entry_point& made = *arena.keep(patois_entry_point{});
      // A patch function is part of its hull shader, but has parameters of its own.
      types.instance = entry.stage == Stage::Patch ? TermId() : shaders.shaders[entries.size()].function;
      describeScope(layout.scopes[index + 1], made);
      if (entry.stage == Stage::Patch)
        continue;

      describeEntry(entry, made);
      describeVaryings(interfaces[index], made);
      entries.push_back(&made);
      uses.push_back(&made);
    }
    for (const auto [entry, used] : llvm::zip(uses, shaders.legal.used))
      noteUses(used, *entry);

    for (const patois_binding* binding : bindings)
      if (binding->kind == PATOIS_DESCRIPTOR)
        out.set_count = std::max(out.set_count, binding->set + 1);
    arena.list({bindings.begin(), bindings.end()}, out.bindings, out.binding_count);
    arena.list(entries, out.entry_points, out.entry_point_count);
    return &out;
  }

private:
  patois_binding* add(patois_binding binding, layout::Slot slot, const Parameter* parameter) {
    binding.set = slot.set;
    binding.binding = slot.binding;
    binding.register_class = slot.registerClass;
    patois_binding* made = bindings.emplace_back(arena.keep(binding));
    byParameter[parameter].push_back(made);
    return made;
  }

  const char* formatOf(const Parameter& parameter, const patois_type& type) {
    const bool infers = !program.options().target.leavesImageFormatsUnknown;
    const uint8_t index = type.kind == PATOIS_TEXTURE && type.is_writable
                              ? layout::imageFormatOf(module.types, parameter.type, parameter.attributes, infers)
                              : 0;
    return index == 0 ? "" : arena.text(imageFormats()[index].name);
  }

  const patois_binding* bind(const TypeView& view, const patois_type& type) {
    const Parameter& parameter = *view.parameter;
    const std::string name = view.path.empty() ? parameter.name.str() : view.path;
    const bool isDescriptor = parameter.placement == Placement::Descriptor;
    const bool hasSamplerApart = parameter.secondSlot && type.kind == PATOIS_TEXTURE;
    patois_binding binding{.kind = kindOf(parameter.placement),
                           .name = arena.text(name),
                           .descriptor_type = hasSamplerApart ? PATOIS_SAMPLED_IMAGE
                                              : isDescriptor  ? type.descriptor_type
                                                              : PATOIS_NO_DESCRIPTOR,
                           .count = parameter.descriptorCount.value_or(1),
                           .size = type.kind == PATOIS_BLOCK ? type.element->size : type.size,
                           .type = &type,
                           .format = formatOf(parameter, type),
                           .attachment = parameter.attachment};
    const patois_binding* first = add(binding, parameter.slot, &parameter);

    if (parameter.secondSlot) {
      binding.name = arena.text(name + (hasSamplerApart ? ".sampler" : ".counter"));
      binding.descriptor_type = hasSamplerApart ? PATOIS_SAMPLER : PATOIS_STORAGE_BUFFER;
      add(binding, *parameter.secondSlot, &parameter);
    }
    return first;
  }

  template <typename Owner>
  void describeScope(const Parameter& scope, Owner& out) {
    const patois_type& contents = *types.describe({.type = scope.type, .parameter = &scope})->element;
    out.parameters = contents.fields;
    out.parameter_count = contents.field_count;
    out.block = types.bindingOf(&scope);
  }

  void describeEntry(const ir::EntryPoint& entry, patois_entry_point& out) {
    out.name = arena.text(module.functions[entry.function].name);
    const bool keepsName = shaders.shaders.size() > 1 || program.options().target.keepsEntryPointName;
    const bool isRenamed =
        format.dialect ? *format.dialect != cross::Dialect::Metal : format.target == Target::Spirv && !keepsName;
    out.name_in_code = isRenamed ? "main" : out.name;
    out.stage = stageOf(entry.stage);
    llvm::copy(entry.groupSize, out.group_size);
    for (const auto [constant, binding] : llvm::zip(entry.groupSizeConstants, out.group_size_constants))
      binding = constant ? types.bindingOf(&layout[constant]) : nullptr;
    listAttributes(arena, entry.attributes.users, out.attributes, out.attribute_count);
  }

  void addVaryings(const layout::Varying& varying, const std::string& path, std::vector<const patois_varying*>& all) {
    const bool isArray = module.types[varying.type].kind == ir::TypeKind::Array;
    for (const auto [index, part] : llvm::enumerate(varying.parts))
      addVaryings(part, path + (isArray ? "[" + std::to_string(index) + "]" : "." + part.name.str()), all);
    if (!varying.parts.empty())
      return;

    all.push_back(arena.keep(patois_varying{.name = arena.text(path),
                                            .type = types.describe({varying.type}),
                                            .semantic = arena.text(varying.semantic),
                                            .semantic_index = varying.semanticIndex,
                                            .location = varying.location.value_or(0),
                                            .location_count = varying.location ? varying.locationCount : 0}));
  }

  void describeVaryings(const layout::StageInterface& interface, patois_entry_point& out) {
    std::vector<const patois_varying*> inputs;
    std::vector<const patois_varying*> outputs;
    for (const auto [input, output] : llvm::zip(interface.inputs, interface.outputs)) {
      if (input)
        addVaryings(*input, input->name.str(), inputs);
      if (output)
        addVaryings(*output, output->name.str(), outputs);
    }
    if (interface.result)
      addVaryings(*interface.result, "result", outputs);

    arena.list(inputs, out.inputs, out.input_count);
    arena.list(outputs, out.outputs, out.output_count);
  }

  /// The descriptors behind handles belong to no parameter, and only the code says which there are.
  patois_binding* bindlessFor(const shader::Variable& variable) {
    const layout::Slot slot = variable.slot;
    const patois_type* type = types.describe({variable.resource});
    for (patois_binding* known : byParameter[nullptr])
      if (known->set == slot.set && known->binding == slot.binding &&
          (layout.target != Target::Hlsl || known->register_class == slot.registerClass)) {
        if (known->descriptor_type != type->descriptor_type)
          known->descriptor_type = PATOIS_MUTABLE_DESCRIPTOR;
        return known;
      }
    return add({.kind = PATOIS_DESCRIPTOR,
                .name = "bindless",
                .descriptor_type = type->descriptor_type,
                .type = type,
                .format = ""},
               slot, nullptr);
  }

  void noteUses(llvm::ArrayRef<ir::GlobalId> globals, patois_entry_point& entry) {
    std::vector<const patois_binding*> used;
    const auto note = [&](patois_binding* binding) {
      binding->stages |= entry.stage;
      if (!llvm::is_contained(used, binding))
        used.push_back(binding);
    };
    for (const ir::GlobalId global : globals) {
      const shader::Variable& variable = shaders.legal[global];
      if (variable.parameter)
        llvm::for_each(byParameter[variable.parameter], note);
      else if (variable.resource && variable.storage >= shader::Storage::Handle && !variable.isHeap)
        note(bindlessFor(variable));
    }
    arena.list(used, entry.used, entry.used_count);
  }

  Arena& arena;
  sema::Program& program;
  const driver::LaidOut& shaders;
  const driver::Format& format;
  const ir::Module& module;
  const layout::ProgramLayout& layout;
  TypeReflector types;
  std::vector<patois_binding*> bindings;
  std::map<const Parameter*, std::vector<patois_binding*>> byParameter;
  std::vector<patois_entry_point*> uses;
};

} // namespace

const patois_reflection* reflect(Arena& arena, sema::Program& program, const driver::LaidOut& shaders,
                                 const driver::Format& format) {
  return Reflector(arena, program, shaders, format).run();
}

const patois_reflection* listEntryPoints(Arena& arena, pipeline::Compilation& compilation) {
  std::vector<const patois_entry_point*> entries;
  for (const sema::EntryPoint& entry : compilation.program.entryPointsOf(compilation.module)) {
    const char* name = arena.text(compilation.program[entry.function].name.text());
    entries.push_back(
        arena.keep(patois_entry_point{.name = name, .name_in_code = name, .stage = stageOf(entry.stage)}));
  }

  patois_reflection* out = arena.keep(patois_reflection{});
  arena.list(entries, out->entry_points, out->entry_point_count);
  return out;
}

} // namespace patois::library
