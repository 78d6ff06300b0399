// The globals of the legal form that are not varyings. Each is made when it is first used.
#include "analysis/ir/print.h"
#include "analysis/ir/walk.h"
#include "compiler/layout/image_formats.h"
#include "compiler/targets/shader/resolve/resolver.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::shader {

using ir::GlobalId;
using ir::ResourceKind;
using ir::ResourceRole;
using ir::TypeKind;
using layout::Parameter;
using layout::Placement;

constexpr std::pair<Attr, Storage> stageAttributes[] = {{Attr::RayPayload, Storage::RayPayload},
                                                        {Attr::CallablePayload, Storage::CallableData},
                                                        {Attr::HitAttributes, Storage::HitAttribute},
                                                        {Attr::HitObjectAttributes, Storage::HitObjectAttribute}};

GlobalId Resolver::addGlobal(const std::string& name, TypeId type, Variable variable, Place place) {
  const bool isConstant = !variable.isWritable && variable.storage >= Storage::SpecializationConstant;
  const ir::GlobalKind kind = variable.storage == Storage::Private       ? ir::GlobalKind::Static
                              : variable.storage == Storage::GroupShared ? ir::GlobalKind::GroupShared
                              : isConstant || variable.storage == Storage::Handle || variable.storage == Storage::Input
                                  ? ir::GlobalKind::Parameter
                                  : ir::GlobalKind::Shared;
  shader.variables.push_back(std::move(variable));
  return shader.module.globals.add({name, kind, type, place});
}

void Resolver::nameParameters(const Parameter& parameter, const std::string& path, Qualifiers qualifiers) {
  qualifiers.add(parameter.attributes);
  descriptions[&parameter] = {path, qualifiers};
  for (const Parameter& part : parameter.parts)
    nameParameters(part,
                   types[parameter.type].kind != TypeKind::Struct ? path
                   : path.empty()                                 ? part.name.str()
                                                                  : path + "." + part.name.str(),
                   qualifiers);
}

/// A whole buffer gets what any field in it must have. The promises of a field say nothing of the others.
void Resolver::addFieldQualifiers(TypeId type, Qualifiers& qualifiers) const {
  if (types[type].kind == TypeKind::Array)
    addFieldQualifiers(types[type].element, qualifiers);
  for (const ir::Field& field : types[type].fields) {
    qualifiers.isCoherent |= field.attributes.has(Attr::Coherent);
    qualifiers.isVolatile |= field.attributes.has(Attr::Volatile);
    addFieldQualifiers(field.type, qualifiers);
  }
}

GlobalId Resolver::plainGlobal(GlobalId id) {
  if (const GlobalId known = plainGlobals.lookup(id))
    return known;
  const ir::Global& global = source.globals[id];
  Variable variable{global.kind == ir::GlobalKind::GroupShared ? Storage::GroupShared : Storage::Private};
  for (const auto& [attribute, storage] : stageAttributes)
    variable.storage = global.attributes.has(attribute) ? storage : variable.storage;
  variable.qualifiers.isVolatile = global.kind == ir::GlobalKind::GroupShared && global.attributes.has(Attr::Volatile);
  if (global.kind == ir::GlobalKind::Parameter) {
    variable = {.storage = Storage::SpecializationConstant, .slot = parameters[id].slot, .parameter = &parameters[id]};
    std::optional<int64_t> value = 0;
    if (global.initializer) {
      const ir::Function& function = source.functions[global.initializer];
      const ir::Inst& end = function.insts[ir::terminatorOf(function, function.body)];
      if (end.operands.empty() || !ir::definedBy(function, end.operands[0], ir::Op::Zero))
        value = end.operands.empty() ? std::nullopt : ir::constantOf(function, end.operands[0]);
    }
    if (!value || types[global.type].kind != TypeKind::Scalar)
      unsupported(global.place, "a specialisation constant that is not a scalar with a constant default");
    variable.value = value.value_or(0);
  }
  return plainGlobals[id] = addGlobal(global.name, legal.value(global.type).type, variable, global.place);
}

TypeId Resolver::handleType(const Parameter& parameter, bool isSecond) {
  const ir::Type& declared = types[parameter.type];
  ir::ResourceTraits traits = ir::traitsOf(declared);
  ir::Type type{.kind = TypeKind::Resource, .resource = declared.resource};
  const ir::Type& texel = types[declared.element];
  type.element = types.scalar(sampledScalar(texel.scalar));
  if (isSecond) {
    type.resource = ResourceKind::Sampler;
    traits = ir::ResourceTraits{.role = traits.isShadow ? ResourceRole::Comparison : ResourceRole::Plain};
  } else if (traits.shape != ir::TextureShape::None) {
    traits.isCombined &= !parameter.secondSlot;
    // The host may put an image of any format behind a handle or a dynamic resource.
    const bool infers = !options.leavesImageFormatsUnknown && descriptions.contains(&parameter);
    traits.format = layout::imageFormatOf(types, parameter.type, parameter.attributes, infers);
  }
  type.flavor = traits.flavor();
  return types.intern(type);
}

TypeId Resolver::memoryType(const Parameter& parameter, bool isSecond, TypeId view) {
  const ir::Type& declared = types[parameter.type];
  layout::Layout& engine = legal.layout(parameter.rules);
  const TypeId element = view ? view : isSecond ? types.scalar(Scalar::UInt32) : declared.element;
  const TypeId contents = legal.host(element, parameter.rules).type;
  const std::string name = ir::typeName(types, element);
  if (!layout::isBlock(declared)) {
    const uint64_t stride =
        view || isSecond ? engine.sizeOf(element) : engine.strideOf(element, ir::AddressSpace::Device);
    const TypeId elements =
        contents ? legal.hostArray(contents, 0, stride) : legal.hostArray(types.scalar(Scalar::UInt32), 0, 4);
    return legal.hostBlock("Buffer<" + name + ">", "elements", elements, 1);
  }
  const TypeId block =
      legal.hostBlock(name, "value", contents, std::max<uint64_t>(engine.sizeOf(element, ir::AddressSpace::Device), 1));
  if (types[element].kind == TypeKind::Struct && !types.isTransparent(element))
    types.setFields(block, types[contents].fields);
  return block;
}

GlobalId Resolver::descriptorGlobal(const Parameter& parameter, bool isSecond, TypeId view) {
  const ir::Type& declared = types[parameter.type];
  if (declared.resource == ResourceKind::ByteAddressBuffer && !view)
    view = declared.element;
  GlobalId& known = descriptorGlobals[{&parameter, isSecond, view}];
  if (known)
    return known;
  const ir::ResourceTraits traits = ir::traitsOf(declared);
  const Parameter* origin = descriptions.contains(&parameter) ? &parameter : discoveries.origins[&parameter];
  const auto description = descriptions.find(origin);
  const bool isDeclared = description != descriptions.end();
  Variable variable{.storage = Storage::Handle,
                    .slot = isSecond ? parameter.secondSlot.value_or(parameter.slot) : parameter.slot,
                    .descriptorCount = parameter.descriptorCount,
                    .resource = parameter.type,
                    .parameter = origin,
                    .isWritable = traits.isWritable,
                    .qualifiers = isDeclared ? description->second.qualifiers : Qualifiers(),
                    .normalization = parameter.attributes.word(Attr::Normalized),
                    .isHeap = parameter.slot.binding == heapBinding};
  addFieldQualifiers(declared.element, variable.qualifiers);
  const bool isBuffer = declared.resource <= ResourceKind::ByteAddressBuffer;
  if (isBuffer || layout::isBlock(declared))
    variable.storage = parameter.placement == Placement::PushConstant   ? Storage::PushConstant
                       : parameter.placement == Placement::ShaderRecord ? Storage::ShaderRecord
                       : isBuffer || parameter.isStorageBlock           ? Storage::Buffer
                                                                        : Storage::Uniform;
  else if (parameter.placement == Placement::None)
    variable.storage = Storage::Private;
  if (isBuffer && isSecond)
    variable.resource = {};
  TypeId type =
      variable.storage >= Storage::Uniform ? memoryType(parameter, isSecond, view) : handleType(parameter, isSecond);
  if (parameter.descriptorCount)
    type = types.array(type, *parameter.descriptorCount);
  const std::string name = (isDeclared ? description->second.name : parameter.name.str()) + (!isSecond  ? ""
                                                                                             : isBuffer ? ".counter"
                                                                                                        : ".sampler");
  known = addGlobal(name, type, variable, parameter.attributes.place);
  if (traits.isWritable && traits.shape != ir::TextureShape::None && parameters.target != Target::Hlsl)
    checkFormat(known, parameter);
  return known;
}

void Resolver::checkFormat(GlobalId global, const Parameter& parameter) {
  constexpr Message<std::string, std::string> misfit{92043, "texels of the format '{0}' cannot be read as '{1}'"};

  const ir::Type& handle = types[handleType(parameter, false)];
  const uint8_t index = ir::traitsOf(handle).format;
  const ImageFormat& format = imageFormats()[index];
  const Scalar scalar = types[handle.element].scalar;
  const ChannelKind kind = isReal(scalar)     ? ChannelKind::Real
                           : isSigned(scalar) ? ChannelKind::Signed
                                              : ChannelKind::Unsigned;
  if (index != 0 && (kind != format.kind || format.isWide() != (bitWidth(scalar) == 64)))
    faults[global] = {
        .code = misfit.code,
        .place = parameter.attributes.placeOf(Attr::Format),
        .message = fillMessage(misfit.format, {format.name.str(), ir::typeName(types, types[parameter.type].element)})};
}

GlobalId Resolver::stageGlobal(Storage storage, TypeId type, Place place) {
  GlobalId& known = interfaceGlobals[{storage, std::to_string(type.index)}];
  if (!known)
    known =
        addGlobal(storage == Storage::HitAttribute || storage == Storage::HitObjectAttribute ? "attributes" : "payload",
                  type, {storage}, place);
  return known;
}

const Parameter& Resolver::makeUp(const void* owner, uint32_t number, Parameter parameter) {
  const ir::Type& type = types[parameter.type];
  parameter.rules = parameters.rulesFor(type);
  parameter.isStorageBlock = ir::traitsOf(type).role == ResourceRole::StorageBlock;
  return discoveries.madeUp.try_emplace({owner, number, parameter.type}, std::move(parameter)).first->second;
}

const Parameter& Resolver::viewOf(const Parameter& parameter, TypeId type) {
  Parameter view = parameter;
  view.type = type;
  if (types[parameter.type].resource == ResourceKind::ByteAddressBuffer && parameters.target != Target::Spirv)
    unsupported(parameter.attributes.place, "using a byte address buffer as a structured one");
  if (parameter.type == type)
    return parameter;
  const Parameter& made = makeUp(&parameter, 0, std::move(view));
  discoveries.origins[&made] = descriptions.contains(&parameter) ? &parameter : discoveries.origins[&parameter];
  return made;
}

const Parameter& Resolver::heapOf(uint32_t binding, TypeId type) {
  return makeUp(nullptr, binding,
                {.name = Name("heap"),
                 .type = type,
                 .placement = Placement::Descriptor,
                 .slot = {parameters.bindlessSet, binding},
                 .descriptorCount = 0});
}

const Parameter& Resolver::objectFor(const ir::Inst& inst, TypeId type) {
  return makeUp(
      &inst, 0,
      {.name = Name(ir::traitsOf(types[type]).role == ResourceRole::RayQuery ? "query" : "hit"), .type = type});
}

uint32_t Resolver::numberOf(const Parameter& parameter) {
  std::vector<const Parameter*>& candidates = discoveries.candidates[parameter.type];
  if (const auto known = llvm::find(candidates, &parameter); known != candidates.end())
    return known - candidates.begin();
  isStale |= dispatched.contains(parameter.type);
  candidates.push_back(&parameter);
  return candidates.size() - 1;
}

const std::vector<const Parameter*>& Resolver::candidatesOf(TypeId type) {
  dispatched.insert(type);
  return discoveries.candidates[type];
}

} // namespace patois::shader
