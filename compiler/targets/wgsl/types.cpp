// WGSL's types. Those that the host sees get its offsets by `@size`.
#include "analysis/ir/walk.h"
#include "analysis/language/image_formats.h"
#include "compiler/targets/wgsl/printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois::wgsl {

using ir::TextureShape;
using ir::TypeKind;
using llvm::formatv;

std::string Printer::scalarName(Scalar scalar) {
  switch (scalar) {
  case Scalar::Bool: return "bool";
  case Scalar::Int32: return "i32";
  case Scalar::UInt32: return "u32";
  case Scalar::Float: return "f32";
  case Scalar::Half: directives.insert("enable f16;"); return "f16";
  default: unsupported(llvm::Twine("'") + patois::scalarName(scalar) + "'"); return "u32";
  }
}

std::string Printer::shapeName(Scalar scalar, const ir::Type& shape) {
  return shape.kind == TypeKind::Scalar ? scalarName(scalar)
                                        : formatv("vec{0}<{1}>", shape.count, scalarName(scalar)).str();
}

bool Printer::holdsAtomics(ir::GlobalId global, const Path& path) const {
  const auto found = atomics.find(global);
  return found != atomics.end() && llvm::any_of(found->second, [&](const Path& reached) {
           return llvm::ArrayRef(reached).take_front(path.size()) == llvm::ArrayRef(path);
         });
}

bool Printer::holdsSharedBools(ir::GlobalId global, TypeId id) const {
  if (!global || shader[global].storage != shader::Storage::GroupShared)
    return false;

  const ir::Type& type = types[id];
  if (type.kind == TypeKind::Struct)
    return llvm::any_of(type.fields, [&](const ir::Field& field) { return holdsSharedBools(global, field.type); });
  return type.kind <= TypeKind::Vector ? type.scalar == Scalar::Bool : holdsSharedBools(global, type.element);
}

layout::Extent Printer::extentOf(TypeId id) const {
  const ir::Type& type = types[id];
  const uint32_t width = bitWidth(type.scalar) / 8;
  if (type.kind <= TypeKind::Vector)
    return {uint64_t{width} * std::max(type.count, 1U),
            width * static_cast<uint32_t>(llvm::PowerOf2Ceil(std::max(type.count, 1U)))};
  if (type.kind == TypeKind::Array)
    return {uint64_t{type.flavor} * type.count, extentOf(type.element).alignment};
  uint32_t alignment = 1;
  for (const ir::Field& field : type.fields)
    alignment = std::max(alignment, extentOf(field.type).alignment);
  return {llvm::alignTo(type.count, alignment), alignment};
}

bool Printer::isPadded(TypeId array) const {
  if (types[array].flavor == 0)
    return false;
  const layout::Extent element = extentOf(types[array].element);
  return types[array].flavor > llvm::alignTo(element.size, element.alignment);
}

std::string Printer::subscript(TypeId array, const std::string& index) {
  return "[" + index + (isPadded(array) ? "].value" : "]");
}

std::string Printer::typeAt(TypeId id, ir::GlobalId global, Path path) {
  const ir::Type& type = types[id];
  const bool holdsBools = holdsSharedBools(global, id);
  if (holdsBools && type.kind <= TypeKind::Vector)
    return shapeName(Scalar::UInt32, type);
  if (!holdsBools && !holdsAtomics(global, path)) {
    global = {};
    path.clear();
  }
  if (type.kind == TypeKind::Struct)
    return structAt(id, global, path);
  if (type.kind == TypeKind::Scalar && global) {
    if (bitWidth(type.scalar) != 32)
      unsupported("an atomic operation on anything but 32 bits");
    return type.scalar == Scalar::Int32 ? "atomic<i32>" : "atomic<u32>";
  }
  if (type.kind <= TypeKind::Vector && !global)
    return shapeName(type.scalar, type);
  if (type.kind == TypeKind::Matrix && !global)
    return formatv("mat{0}x{1}<{2}>", type.count, types[type.element].count, scalarName(type.scalar));
  path.push_back(0);
  std::string element = typeAt(type.element, global, path);
  if (type.kind == TypeKind::Array && isPadded(id)) {
    std::string& wrapper = structNames[{id, global, path}];
    if (wrapper.empty())
      typeDefinitions += formatv("struct {0} {{ @size({1}) value: {2} }\n", wrapper = names.global("Padded_" + element),
                                 type.flavor, element);
    element = wrapper;
  }
  return "array<" + element + (type.count == 0 ? "" : ", " + std::to_string(type.count)) + ">";
}

std::string Printer::structAt(TypeId id, ir::GlobalId global, const Path& path) {
  std::string& name = structNames[{id, global, path}];
  if (!name.empty())
    return name;
  const ir::Type& type = types[id];
  name = names.global(type.name);
  const bool isHosts = type.count != 0;
  std::string members =
      isHosts && type.fields[0].id != 0 ? formatv("  @size({0}) unused_: u32,\n", type.fields[0].id).str() : "";
  for (const auto [index, field] : llvm::enumerate(type.fields)) {
    Path inner = path;
    inner.push_back(static_cast<int64_t>(index));
    const uint64_t end = index + 1 < type.fields.size() ? type.fields[index + 1].id : type.count;
    const uint64_t size = isHosts ? extentOf(field.type).size : 0;
    const bool needsSize = size != 0 && end > field.id + size;
    members += formatv("  {0}{1}: {2},\n", needsSize ? formatv("@size({0}) ", end - field.id).str() : "",
                       fieldNames(id)[index], typeAt(field.type, global, inner));
  }
  typeDefinitions += "struct " + name + " {\n" + members + "}\n";
  return name;
}

std::string Printer::resourceName(ir::GlobalId global) {
  const ir::Type& type = types[module.globals[global].type];
  const ir::ResourceTraits traits = ir::traitsOf(type);
  if (type.resource == ir::ResourceKind::Sampler)
    return traits.role == ir::ResourceRole::Comparison ? "sampler_comparison" : "sampler";
  const bool isPlane = traits.shape == TextureShape::Plane;
  const bool isCube = traits.shape == TextureShape::Cube;
  if (type.resource != ir::ResourceKind::Texture || (traits.isArray && !isPlane && !isCube) ||
      (traits.isWritable && isCube) || (traits.isMultisampled && (traits.isArray || traits.isWritable)) ||
      (traits.isShadow && !isPlane && !isCube))
    unsupported("'" + types[shader[global].resource].name + "'");
  const std::string shape = std::string(traits.isMultisampled ? "multisampled_" : "") +
                            (isCube ? "cube" : std::to_string(static_cast<int>(traits.shape)) + "d") +
                            (traits.isArray ? "_array" : "");
  if (traits.isShadow)
    return "texture_depth_" + shape;
  if (!traits.isWritable)
    return "texture_" + shape + "<" + scalarName(types[type.element].scalar) + ">";
  // WGSL needs a format, so one that is not declared holds the texels exactly.
  const uint64_t channels = llvm::PowerOf2Ceil(std::max(types[types[shader[global].resource].element].count, 1U));
  const bool isFloat = types[types[shader[global].resource].element].scalar == Scalar::Float;
  const std::string format = traits.format == 0 && isFloat
                                 ? llvm::StringRef("rgba").take_front(channels).str() + "32float"
                                 : imageFormats()[traits.format].wgsl.str();
  if (format.empty())
    unsupported("a storage texture of the format '" + imageFormats()[traits.format].name + "'");
  return formatv("texture_storage_{0}<{1}, {2}>", shape, format,
                 readTextures.contains(global) ? "read_write" : "write");
}

} // namespace patois::wgsl
