#include "compiler/layout/parameters.h"

#include "analysis/ir/resources.h"
#include "compiler/layout/slots.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::layout {

using ir::ResourceKind;
using ir::ResourceRole;
using ir::TypeId;
using ir::TypeKind;

namespace {

/// Makes the tree of parameters: what each is, and whether it needs a slot.
class Describer {
public:
  Describer(ir::Module& module, Target target, const LanguageOptions& options)
      : module(module), types(module.types), options(options.target),
        result{target, options.rowMajorMatrices, options.target.bufferLayout} {}

  ProgramLayout run() {
    addScope({}, Stage::None);
    for (const ir::EntryPoint& entry : module.entryPoints)
      addScope(entry.function, entry.stage);
    assignSlots(result, types, options);
    return std::move(result);
  }

private:
  TypeId blockOf(TypeId contents) {
    return types.intern({.kind = TypeKind::Resource, .resource = ResourceKind::ConstantBuffer, .element = contents});
  }

  Placement placementOf(const ir::Attributes& attributes) const {
    const bool isSpirv = result.target == Target::Spirv;
    if (result.target != Target::Hlsl &&
        (attributes.has(Attr::ConstantId) || attributes.has(Attr::SpecializationConstant)))
      return Placement::SpecializationConstant;
    if (isSpirv && attributes.has(Attr::PushConstant))
      return Placement::PushConstant;
    return isSpirv && attributes.has(Attr::ShaderRecord) ? Placement::ShaderRecord : Placement::Descriptor;
  }

  void addScope(ir::FunctionId owner, Stage stage) {
    const TypeId contents = types.declare(TypeKind::Struct, owner ? "EntryPointParams" : "GlobalParams");
    const TypeId nothing = types.declare(TypeKind::Struct, "Nothing");
    llvm::SmallVector<ir::Field, 0> fields;
    std::vector<std::pair<size_t, Parameter>> apart;
    std::vector<size_t> implicitBlocks;
    for (uint32_t i = 0; i < module.globals.size(); ++i) {
      const ir::Global& global = module.globals[ir::GlobalId(i)];
      if (global.kind != ir::GlobalKind::Parameter || global.owner != owner)
        continue;
      result.positions[ir::GlobalId(i)] = {static_cast<uint32_t>(result.scopes.size()),
                                           static_cast<uint32_t>(fields.size())};
      ir::Field field{.name = Name(global.name), .type = global.type, .attributes = global.attributes};
      field.attributes.place = global.place;
      // An entry point's data is pushed already, and its blocks are always descriptors.
      if (owner)
        std::erase_if(field.attributes.all,
                      [](const ir::Attribute& attribute) { return attribute.kind == Attr::PushConstant; });
      const bool isVarying = !owner && (global.attributes.has(Attr::In) || global.attributes.has(Attr::Out));
      const Placement placement = isVarying ? Placement::Varying : placementOf(field.attributes);
      if (placement >= Placement::SpecializationConstant) {
        apart.emplace_back(fields.size(), Parameter{field.name, field.type, field.attributes, placement});
        field.type = nothing;
      } else if (!isBlock(types[innermost(field.type)]) && placement != Placement::Descriptor) {
        field.type = blockOf(field.type);
        implicitBlocks.push_back(fields.size());
      }
      fields.push_back(std::move(field));
    }
    types.setFields(contents, std::move(fields));

    ir::Attributes attributes;
    if (owner)
      attributes.all.push_back({stages::Rays.has(stage) ? Attr::ShaderRecord : Attr::PushConstant});
    else if (options.globalsBinding.size() == 2)
      attributes.all.push_back({Attr::Binding, {options.globalsBinding[0], options.globalsBinding[1]}});
    Parameter& scope = result.scopes.emplace_back(
        describe({Name(owner ? "entryPointParams" : "globalParams"), blockOf(contents), 0, attributes}, {}, {}));
    scope.parts[0].parts.clear();
    describeFields(scope.parts[0]);
    for (auto& [index, parameter] : apart)
      scope.parts[0].parts[index] = std::move(parameter);
    for (const size_t index : implicitBlocks)
      scope.parts[0].parts[index].isImplicitBlock = true;
  }

  TypeId innermost(TypeId type) const {
    return types[type].kind == TypeKind::Array ? innermost(types[type].element) : type;
  }

  void describeFields(Parameter& parameter) {
    for (const ir::Field& field : types[parameter.type].fields)
      parameter.parts.push_back(describe(field, parameter.rules, parameter.descriptorCount));
  }

  Parameter describe(const ir::Field& field, Rules rules, std::optional<uint32_t> count) {
    Parameter parameter{.name = field.name,
                        .type = field.type,
                        .attributes = field.attributes,
                        .descriptorCount = count,
                        .rules = rules};
    const ir::Type& type = types[field.type];
    if (!holdsResource(types, field.type))
      return parameter;
    if (type.kind == TypeKind::Struct)
      describeFields(parameter);
    else if (type.kind == TypeKind::Array)
      parameter.parts.push_back(
          describe({field.name, type.element, 0, field.attributes}, rules, count.value_or(1) * type.count));
    else if (isBlock(type))
      describeBlock(parameter);
    else if (ir::traitsOf(type).role != ResourceRole::Heap)
      describeResource(parameter);
    return parameter;
  }

  void describeBlock(Parameter& block) {
    ir::Type type = types[block.type];
    ir::ResourceTraits traits = ir::traitsOf(type);
    const ir::Attributes& attributes = block.attributes;
    block.placement = placementOf(attributes);
    block.isStorageBlock = traits.role == ResourceRole::StorageBlock;
    if (traits.layout == ir::DataLayout::Default)
      traits.layout = attributes.has(Attr::Std140)               ? ir::DataLayout::Std140
                      : attributes.has(Attr::Std430)             ? ir::DataLayout::Std430
                      : attributes.has(Attr::ScalarLayout)       ? ir::DataLayout::Scalar
                      : block.placement != Placement::Descriptor ? ir::DataLayout::DefaultPushConstant
                                                                 : traits.layout;
    type.flavor = traits.flavor();
    block.rules = result.rulesFor(type);
    block.slot.registerClass = !block.isStorageBlock ? 'b' : traits.isWritable ? 'u' : 't';
    if (!holdsData(type.element))
      block.placement = Placement::None;
    block.parts.push_back(describe({.type = type.element}, block.rules, block.descriptorCount));
  }

  bool holdsData(TypeId id) const {
    const ir::Type& type = types[id];
    if (type.kind == TypeKind::Struct)
      return llvm::any_of(type.fields, [&](const ir::Field& field) { return holdsData(field.type); });
    return type.kind == TypeKind::Array ? type.flavor != emptyArray && holdsData(type.element)
                                        : type.kind != TypeKind::Resource;
  }

  void describeResource(Parameter& parameter) {
    const ir::Type& type = types[parameter.type];
    const ir::ResourceTraits traits = ir::traitsOf(type);
    parameter.placement = Placement::Descriptor;
    parameter.rules = result.rulesFor(type);
    parameter.slot.registerClass = type.resource == ResourceKind::Sampler ? 's' : traits.isWritable ? 'u' : 't';
    if (traits.role == ResourceRole::Counted && result.target != Target::Hlsl)
      parameter.secondSlot = Slot{.registerClass = 'u'};
    else if (traits.isCombined && result.target != Target::Spirv)
      parameter.secondSlot = Slot{.registerClass = 's'};
  }

  ir::Module& module;
  ir::TypeTable& types;
  const TargetOptions& options;
  ProgramLayout result;
};

} // namespace

bool holdsResource(const ir::TypeTable& types, TypeId id) {
  const ir::Type& type = types[id];
  if (type.kind == TypeKind::Struct)
    return llvm::any_of(type.fields, [&](const ir::Field& field) { return holdsResource(types, field.type); });
  return type.kind == TypeKind::Resource ||
         (type.kind == TypeKind::Array && type.flavor != emptyArray && holdsResource(types, type.element));
}

Rules ProgramLayout::rulesFor(const ir::Type& resource) const {
  const ir::ResourceTraits traits = ir::traitsOf(resource);
  const bool isUniform = isBlock(resource) && traits.role != ResourceRole::StorageBlock;
  if (target == Target::Hlsl)
    return isUniform ? Rules::Dx : Rules::Scalar;
  if (target == Target::Wgsl)
    return isUniform                                              ? Rules::Std140
           : resource.resource == ResourceKind::ByteAddressBuffer ? Rules::Scalar
                                                                  : Rules::Std430;
  switch (traits.layout) {
  case ir::DataLayout::Std140: return Rules::Std140;
  case ir::DataLayout::Std430: return Rules::Std430;
  case ir::DataLayout::Scalar: return Rules::Scalar;
  case ir::DataLayout::C: return Rules::C;
  case ir::DataLayout::Default:
  case ir::DataLayout::DefaultPushConstant: break;
  }
  if (bufferLayout == BufferLayout::C)
    return Rules::C;
  const bool isUntyped = resource.kind == TypeKind::Pointer ||
                         (resource.resource == ResourceKind::ByteAddressBuffer && bufferLayout != BufferLayout::Gl);
  if (bufferLayout == BufferLayout::Scalar || isUntyped)
    return Rules::Scalar;
  if (bufferLayout == BufferLayout::Dx)
    return isUniform ? Rules::Dx : Rules::Scalar;
  return isUniform && traits.layout == ir::DataLayout::Default ? Rules::Std140 : Rules::Std430;
}

ProgramLayout layOutParameters(ir::Module& module, Target target, const LanguageOptions& options) {
  return Describer(module, target, options).run();
}

} // namespace patois::layout
