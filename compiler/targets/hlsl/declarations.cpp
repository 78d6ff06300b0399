// HLSL's types, variables and resources.
#include "compiler/targets/hlsl/printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois::hlsl {

using ir::ResourceKind;
using ir::TypeKind;
using llvm::formatv;
using shader::Storage;

std::string Printer::scalarName(Scalar scalar) {
  if (bitWidth(scalar) == 8)
    unsupported(llvm::Twine("'") + patois::scalarName(scalar) + "'");
  return scalar == Scalar::Half ? "float16_t" : patois::scalarName(scalar);
}

std::string Printer::shapeName(Scalar scalar, uint32_t count) {
  return scalarName(scalar) + (count > 1 ? std::to_string(count) : "");
}

bool Printer::isWrapped(TypeId array) const {
  const auto isDescriptors = [&](const auto& entry) {
    return shader[entry.first].descriptorCount && module.globals[entry.first].type == array;
  };
  return types[array].flavor == 0 && llvm::none_of(globals, isDescriptors);
}

std::string Printer::subscript(TypeId array, const std::string& index) {
  return (isWrapped(array) ? ".at[" : "[") + index + "]";
}

std::string Printer::declarator(TypeId id, const std::string& name) {
  const ir::Type& type = types[id];
  if (type.kind != TypeKind::Array || type.flavor == 0)
    return typeName(id) + " " + name;
  if (type.count == 0)
    unsupported("an unsized array in a block");
  return declarator(type.element, formatv("{0}[{1}]", name, type.count));
}

std::string Printer::typeName(TypeId id) {
  const ir::Type& type = types[id];
  if (type.kind == TypeKind::Void)
    return "void";
  if (type.kind <= TypeKind::Vector)
    return shapeName(type.scalar, type.count);
  if (type.kind == TypeKind::Matrix)
    return formatv("{0}{1}x{2}", scalarName(type.scalar), type.count, types[type.element].count);
  if (type.kind == TypeKind::Resource && ir::traitsOf(type).role == ir::ResourceRole::RayQuery)
    return "RayQuery<RAY_FLAG_NONE>";
  if (type.kind > TypeKind::Struct) {
    unsupported("a hit object");
    return "";
  }
  std::string& name = aggregateNames[id];
  if (!name.empty())
    return name;
  std::string members;
  if (type.kind == TypeKind::Array)
    members = "  " + declarator(type.element, formatv("at[{0}]", type.count)) + ";\n";
  for (const auto [index, field] : llvm::enumerate(type.fields))
    members += "  " + declarator(field.type, fieldNames(id)[index]) + ";\n";
  name = names.global(type.kind == TypeKind::Array ? formatv("Array_{0}_{1}", typeName(type.element), type.count).str()
                                                   : type.name);
  typeDefinitions += "struct " + name + " {\n" + members + "};\n";
  return name;
}

std::string Printer::declaration(const std::string& name, TypeId type, const std::string& value, bool) {
  return typeName(type) + " " + name + (value.empty() ? ";" : " = " + value + ";");
}

std::string Printer::parameter(ValueId value, const std::string& name) {
  exprs[value] = {name};
  const ir::Type& type = shapeOf(value);
  return (type.kind == TypeKind::Pointer ? "inout " + typeName(type.element) : typeName(function->typeOf(value))) +
         " " + name;
}

std::string Printer::signature(const std::string& name, llvm::ArrayRef<std::string> list, TypeId result) {
  return typeName(result) + " " + name + "(" + llvm::join(list, ", ") + ")";
}

TypeId Printer::contentsOf(ir::GlobalId global) const {
  const TypeId type = module.globals[global].type;
  return shader[global].descriptorCount ? types[type].element : type;
}

bool Printer::isBytes(ir::GlobalId global) const {
  return global && shader[global].resource &&
         types[shader[global].resource].resource == ResourceKind::ByteAddressBuffer;
}

uint32_t Printer::channelsOf(ir::GlobalId texture) const {
  return std::max(types[types[shader[texture].resource].element].count, 1U);
}

const std::string& Printer::memberName(ir::GlobalId block, int64_t field) {
  std::string& name = memberNames[{block, field}];
  if (name.empty())
    name = names.global(fieldNames(contentsOf(block))[field]);
  return name;
}

std::string Printer::constantBuffer(ir::GlobalId global, const std::string& name, const std::string& slot) {
  const auto& members = types[contentsOf(global)].fields;
  const bool areWords = llvm::all_of(members, [](const ir::Field& field) { return field.id % 4 == 0; });
  std::string text = "cbuffer " + name + slot + " {\n";
  for (const auto [index, field] : llvm::enumerate(members))
    text += "  " + declarator(field.type, memberName(global, static_cast<int64_t>(index))) +
            (areWords ? formatv(" : packoffset(c{0}.{1})", field.id / 16, "xyzw"[field.id % 16 / 4]).str() : "") +
            ";\n";
  return text + "};\n";
}

bool Printer::isBoxed(ir::GlobalId global) const {
  return shader[global].storage < Storage::Private && types[module.globals[global].type].kind <= TypeKind::Matrix;
}

std::string Printer::storedType(ir::GlobalId global) {
  const TypeId type = module.globals[global].type;
  if (!isBoxed(global))
    return typeName(type);

  std::string& name = boxNames[type];
  if (name.empty()) {
    name = names.global("Boxed_" + typeName(type));
    typeDefinitions += "struct " + name + " {\n  " + typeName(type) + " value;\n};\n";
  }
  return name;
}

std::string Printer::resourceType(ir::GlobalId global) {
  const shader::Variable& variable = shader[global];
  const ir::Type& type = types[contentsOf(global)];
  const ir::ResourceTraits traits = ir::traitsOf(type);
  if (!variable.resource || (type.kind == TypeKind::Resource && traits.isCombined)) {
    unsupported(variable.resource ? "a handle of a texture with its own sampler"
                                  : "a handle of a buffer with a counter");
    return "";
  }

  std::string written =
      std::string(variable.isWritable && (variable.qualifiers.isCoherent || variable.qualifiers.isVolatile)
                      ? "globallycoherent "
                      : "") +
      (ir::traitsOf(types[variable.resource]).isRasterizerOrdered      ? "RasterizerOrdered"
       : variable.isWritable && type.resource != ResourceKind::Sampler ? "RW"
                                                                       : "");
  if (variable.storage == Storage::Uniform) {
    written = "ConstantBuffer<" + typeName(contentsOf(global)) + ">";
  } else if (isBytes(global)) {
    written += "ByteAddressBuffer";
  } else if (variable.storage == Storage::Buffer && !layout::isBlock(types[variable.resource])) {
    written += "StructuredBuffer<" + typeName(types[type.fields[0].type].element) + ">";
  } else if (type.kind == TypeKind::Resource && type.resource == ResourceKind::Sampler) {
    written = traits.role == ir::ResourceRole::Comparison ? "SamplerComparisonState" : "SamplerState";
  } else if (type.kind == TypeKind::Resource && traits.shape != ir::TextureShape::None) {
    constexpr const char* shapes[] = {"", "Texture1D", "Texture2D", "Texture3D", "TextureCube", "Buffer"};
    written +=
        formatv("{0}{1}{2}<{3}{4}>", shapes[static_cast<int>(traits.shape)], traits.isMultisampled ? "MS" : "",
                traits.isArray ? "Array" : "", variable.normalization.empty() ? "" : variable.normalization.str() + " ",
                shapeName(types[type.element].scalar, channelsOf(global)));
  } else if (type.kind == TypeKind::Resource && traits.role == ir::ResourceRole::AccelerationStructure) {
    written = "RaytracingAccelerationStructure";
  } else {
    unsupported("'" + types[variable.resource].name + "'");
  }
  return written;
}

std::string Printer::descriptor(ir::GlobalId global, const std::string& name) {
  const shader::Variable& variable = shader[global];
  const std::string slot = formatv(" : register({0}{1}{2})", variable.slot.registerClass, variable.slot.binding,
                                   variable.slot.set == 0 ? "" : ", space" + std::to_string(variable.slot.set));
  // A buffer's counter is part of the buffer, and the heaps are HLSL's own.
  if (!variable.resource || !variable.parameter)
    return "";
  if (variable.storage == Storage::Uniform && !variable.descriptorCount)
    return constantBuffer(global, name, slot);
  const uint32_t count = variable.descriptorCount.value_or(0);
  return resourceType(global) + " " + name +
         (!variable.descriptorCount ? ""
          : count == 0              ? "[]"
                                    : "[" + std::to_string(count) + "]") +
         slot + ";\n";
}

std::string Printer::declarations() {
  std::string variables;
  for (const auto& [global, name] : globals) {
    place = module.globals[global].place ? module.globals[global].place : place;
    const Storage storage = shader[global].storage;
    if (storage >= Storage::Handle && storage <= Storage::Buffer)
      variables += descriptor(global, name);
    else if (storage == Storage::HitObjectAttribute || storage > Storage::Output)
      unsupported("'" + module.globals[global].name + "'");
    else if (!parameters.contains(global) && callFor(global).empty())
      variables +=
          formatv("{0} {1} {2};\n",
                  storage == Storage::GroupShared || storage == Storage::TaskPayload ? "groupshared" : "static",
                  storedType(global), name);
  }
  return typeDefinitions + "\n" + variables;
}

} // namespace patois::hlsl
