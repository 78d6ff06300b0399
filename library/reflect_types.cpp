#include "library/reflect_types.h"

#include "analysis/ir/print.h"
#include "analysis/ir/resources.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::library {

using ir::ResourceKind;
using ir::ResourceRole;
using ir::TypeKind;
using layout::Placement;

static_assert(PATOIS_DOUBLE == static_cast<int>(Scalar::Double));
static_assert(PATOIS_TEXTURE_BUFFER == static_cast<int>(ir::TextureShape::Buffer));

namespace {

constexpr ir::AddressSpace device = ir::AddressSpace::Device;

patois_descriptor_type descriptorTypeOf(const ir::Type& type) {
  const ir::ResourceTraits traits = ir::traitsOf(type);
  switch (type.resource) {
  case ResourceKind::StructuredBuffer:
  case ResourceKind::ByteAddressBuffer: return PATOIS_STORAGE_BUFFER;
  case ResourceKind::TexelBuffer: return traits.isWritable ? PATOIS_STORAGE_TEXEL_BUFFER : PATOIS_UNIFORM_TEXEL_BUFFER;
  case ResourceKind::ConstantBuffer:
  case ResourceKind::ParameterBlock:
    return traits.role == ResourceRole::StorageBlock ? PATOIS_STORAGE_BUFFER : PATOIS_UNIFORM_BUFFER;
  case ResourceKind::Texture:
    return traits.isWritable   ? PATOIS_STORAGE_IMAGE
           : traits.isCombined ? PATOIS_COMBINED_IMAGE_SAMPLER
                               : PATOIS_SAMPLED_IMAGE;
  case ResourceKind::Sampler: return PATOIS_SAMPLER;
  case ResourceKind::Other: break;
  }
  return traits.role == ResourceRole::AccelerationStructure ? PATOIS_ACCELERATION_STRUCTURE
         : traits.role == ResourceRole::Subpass             ? PATOIS_INPUT_ATTACHMENT
         : traits.role == ResourceRole::Dynamic             ? PATOIS_MUTABLE_DESCRIPTOR
                                                            : PATOIS_NO_DESCRIPTOR;
}

const layout::Parameter* partOf(const TypeView& view, size_t index) {
  return view.parameter && index < view.parameter->parts.size() ? &view.parameter->parts[index] : nullptr;
}

} // namespace

void listAttributes(Arena& arena, llvm::ArrayRef<ir::UserAttribute> attributes, AttributeList& first, size_t& count) {
  const auto argumentOf = llvm::makeVisitor(
      [](std::monostate) { return patois_argument{PATOIS_NOT_CONSTANT, 0, 0, ""}; },
      [](int64_t number) { return patois_argument{PATOIS_INTEGER, number, static_cast<double>(number), ""}; },
      [](double number) { return patois_argument{PATOIS_REAL, 0, number, ""}; },
      [&](Name text) { return patois_argument{PATOIS_TEXT, 0, 0, arena.text(text.text())}; });

  std::vector<const patois_attribute*> all;
  for (const ir::UserAttribute& attribute : attributes) {
    std::vector<const patois_argument*> arguments;
    for (const auto& argument : attribute.arguments)
      arguments.push_back(arena.keep(std::visit(argumentOf, argument)));

    patois_attribute* made = arena.keep(patois_attribute{.name = arena.text(attribute.name.text())});
    arena.list(arguments, made->arguments, made->argument_count);
    all.push_back(made);
  }
  arena.list(all, first, count);
}

layout::Layout& TypeReflector::engine(layout::Rules rules) {
  return engines.try_emplace(rules, types, layout.rowMajorMatrices, rules, layout::Resources::Descriptors)
      .first->second;
}

/// The library's arrays, pointers, wrappers and resources have what they hold for a first argument.
TermId TypeReflector::argumentOf(TermId term) const {
  const bool hasOne = term && !program[term].args.empty() && program[program[term].args[0]].kind == TermKind::Named;
  return hasOne ? program[term].args[0] : TermId();
}

TermId TypeReflector::declaredTypeAt(Place place) {
  const DeclId decl = program.declAt(place);
  if (!decl || !program[decl].isVariable())
    return {};
  return program.substitute(program.typeOf(decl), instance ? instance : program.selfTerm(decl));
}

TypeView TypeReflector::elementOf(const TypeView& whole, layout::Rules rules) const {
  const bool isImplicit = whole.parameter && whole.parameter->isImplicitBlock;
  return {types[whole.type].element, isImplicit ? whole.term : argumentOf(whole.term), rules, partOf(whole, 0),
          whole.path};
}

const patois_binding* TypeReflector::bindingOf(const layout::Parameter* parameter) const {
  while (parameter && types[parameter->type].kind == TypeKind::Array && !parameter->parts.empty())
    parameter = parameter->parts.data();
  const auto found = bindings.find(parameter);
  return found == bindings.end() ? nullptr : found->second;
}

void TypeReflector::addFields(const TypeView& view, patois_type& out) {
  const ir::Type& type = types[view.type];
  const bool isStruct =
      view.term && program[view.term].decl && program[program[view.term].decl].kind == DeclKind::Struct;
  const auto declared = isStruct ? program.fieldsOf(view.term) : llvm::SmallVector<TermId, 8>();

  std::vector<const patois_variable*> fields;
  for (const auto [index, field] : llvm::enumerate(type.fields)) {
    const layout::Parameter* parameter = partOf(view, index);
    const TermId term = declared.size() == type.fields.size()
                            ? program.substitute(program.typeOf(declared[index]), declared[index])
                            : declaredTypeAt(field.attributes.place);
    const std::string path = (view.path.empty() ? "" : view.path + ".") + field.name.str();

    patois_variable* made = arena.keep(
        patois_variable{.name = arena.text(field.name.text()),
                        .type = describe({parameter ? parameter->type : field.type, term, view.rules, parameter, path}),
                        .offset = engine(view.rules).offsetOf(view.type, index, device),
                        .binding = bindingOf(parameter)});
    listAttributes(arena, field.attributes.users, made->attributes, made->attribute_count);
    fields.push_back(made);
  }

  out.kind = PATOIS_STRUCT;
  arena.list(fields, out.fields, out.field_count);
  if (const ir::StructFacts* facts = types.factsOf(view.type))
    listAttributes(arena, facts->attributes, out.attributes, out.attribute_count);
}

void TypeReflector::addEnumCases(TermId term, patois_type& out) {
  std::vector<const patois_case*> cases;
  for (const DeclId member : llvm::to_vector(program[program[term].decl].members)) {
    if (program[member].kind != DeclKind::EnumCase)
      continue;
    const TermId value = program.constantOf(program.terms().named(member, program[term].args));
    if (value && program[value].kind == TermKind::Integer)
      cases.push_back(arena.keep(patois_case{arena.text(program[member].name.text()), program[value].value}));
  }

  out.kind = PATOIS_ENUM;
  arena.list(cases, out.cases, out.case_count);
}

void TypeReflector::addConformances(const ir::Type& type, patois_type& out) {
  std::vector<const patois_case*> cases;
  for (const ir::Field& field : type.fields)
    cases.push_back(arena.keep(patois_case{arena.text(field.name.text()), field.id}));

  out.kind = PATOIS_INTERFACE;
  arena.list(cases, out.cases, out.case_count);
}

void TypeReflector::addResource(const TypeView& view, patois_type& out) {
  const ir::Type& type = types[view.type];
  const ir::ResourceTraits traits = ir::traitsOf(type);
  out.descriptor_type = descriptorTypeOf(type);
  out.shape = static_cast<patois_texture_shape>(traits.shape);
  out.is_writable = traits.isWritable;
  out.is_array = traits.isArray;
  out.is_multisampled = traits.isMultisampled;
  out.compares = traits.isShadow || traits.role == ResourceRole::Comparison;
  out.kind = layout::isBlock(type)                              ? PATOIS_BLOCK
             : type.resource <= ResourceKind::ByteAddressBuffer ? PATOIS_BUFFER
             : traits.shape != ir::TextureShape::None           ? PATOIS_TEXTURE
                                                                : PATOIS_RESOURCE;
  if (out.kind == PATOIS_RESOURCE)
    return;

  const layout::Rules rules = out.kind == PATOIS_TEXTURE ? layout::Rules::Scalar
                              : view.parameter           ? view.parameter->rules
                                                         : layout.rulesFor(type);
  out.element = describe(elementOf(view, rules));
  if (out.kind == PATOIS_BUFFER)
    out.stride = engine(rules).strideOf(type.element, device);
}

void TypeReflector::addParts(const TypeView& view, patois_type& out) {
  const ir::Type& type = types[view.type];
  layout::Layout& rules = engine(view.rules);
  switch (type.kind) {
  case TypeKind::Scalar:
    out.kind = PATOIS_SCALAR;
    if (view.term && program[view.term].decl && program[program[view.term].decl].kind == DeclKind::Enum)
      addEnumCases(view.term, out);
    return;
  case TypeKind::Vector:
    out.kind = PATOIS_VECTOR;
    out.stride = rules.sizeOf(type.element, device);
    return;
  case TypeKind::Matrix:
    out.kind = PATOIS_MATRIX;
    out.columns = types[type.element].count;
    out.stride = rules.stridesOf(view.type, device).row;
    out.column_stride = rules.stridesOf(view.type, device).column;
    return;
  case TypeKind::Array:
    out.kind = PATOIS_ARRAY;
    out.stride = rules.strideOf(type.element, device);
    out.element = describe(elementOf(view, view.rules));
    return;
  case TypeKind::Pointer:
    out.kind = PATOIS_POINTER;
    out.stride = engine(layout.rulesFor(type)).strideOf(type.element, device);
    out.element = describe(elementOf(view, layout.rulesFor(type)));
    return;
  case TypeKind::Struct:
    if (!type.element)
      return addFields(view, out);
    out.kind = PATOIS_HANDLE;
    out.element = describe({type.element, argumentOf(view.term), view.rules});
    return;
  case TypeKind::Union: return addConformances(type, out);
  case TypeKind::Resource: return addResource(view, out);
  default: return;
  }
}

const patois_type* TypeReflector::describe(const TypeView& view) {
  const ir::Type& type = types[view.type];
  const bool isBound = view.parameter && view.parameter->placement != Placement::None;
  const bool isPlain = !isBound && !partOf(view, 0);
  if (isPlain && types.isTransparent(view.type) && !type.element)
    return describe({layout::heldBy(types, view.type), argumentOf(view.term), view.rules});

  const std::tuple key(view.type, view.term, view.rules);
  if (const auto known = plain.find(key); isPlain && known != plain.end())
    return known->second;

  const layout::Extent extent = engine(view.rules).extentOf(view.type, device);
  patois_type* made =
      arena.keep(patois_type{.name = arena.text(view.term ? program.print(view.term) : ir::typeName(types, view.type)),
                             .size = extent.size,
                             .alignment = extent.alignment,
                             .scalar = static_cast<patois_scalar>(type.scalar),
                             .count = type.kind <= TypeKind::Array ? type.count : 0,
                             .descriptor_type = PATOIS_NO_DESCRIPTOR});
  // Before its parts, which may point to it.
  if (isPlain)
    plain[key] = made;
  addParts(view, *made);

  if (isBound && view.parameter->placement != Placement::Varying)
    bindings[view.parameter] = bind(view, *made);
  return made;
}

} // namespace patois::library
