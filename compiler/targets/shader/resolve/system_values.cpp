// The variables of a stage's inputs and outputs, and the system value that each semantic names.
#include "compiler/targets/shader/resolve/resolver.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::shader {

using ir::GlobalId;
using ir::TypeKind;

namespace {

/// Empty where Vulkan has no variable for it.
llvm::StringRef builtinFor(const layout::Varying& varying, Stage stage, const Port& port) {
  const SystemValueInfo& value = infoOf(*varying.system);
  const bool isArrayed = port.count != 0;
  if (port.storage == Storage::Input) {
    const bool isOfVertex = value.passesBetweenStages && stages::TakingVertices.has(stage);
    if (isOfVertex ? !isArrayed : !value.readers.has(stage))
      return "";
    if (value.value == SystemValue::Barycentrics && varying.interpolation.isLinear)
      return "BaryCoordNoPerspKHR";
    return stage == Stage::Fragment && !value.spirvInFragment.empty() ? value.spirvInFragment : value.spirv;
  }

  // A hull shader's control points are only vertices, and its patch function gives only the factors.
  const bool isFactor = value.shape == ValueShape::OuterFactors || value.shape == ValueShape::InnerFactors;
  if (stage == Stage::Hull)
    return (isArrayed ? value.passesBetweenStages : isFactor) ? value.spirv : "";
  if (!value.writers.has(stage) || (stage == Stage::Mesh && value.isOfPrimitive != port.isPerPrimitive))
    return "";
  return value.spirv;
}

/// Of Vulkan's variable. Distances start empty, and grow as they are declared.
TypeId typeOf(ir::TypeTable& types, const SystemValueInfo& value, Target target) {
  const TypeId scalar = types.scalar(value.element);
  switch (value.shape) {
  case ValueShape::Two: return types.vector(value.element, 2);
  case ValueShape::Three: return types.vector(value.element, 3);
  case ValueShape::Four: return types.vector(value.element, 4);
  case ValueShape::Flag: return target == Target::Hlsl ? scalar : types.scalar(Scalar::Bool);
  case ValueShape::Mask: return types.array(scalar, 1);
  case ValueShape::OuterFactors: return types.array(scalar, 4);
  case ValueShape::InnerFactors: return types.array(scalar, 2);
  case ValueShape::Distances: return types.array(scalar, 0);
  case ValueShape::Single:
  case ValueShape::Anything: break;
  }
  return scalar;
}

uint32_t scalarsIn(const ir::TypeTable& types, TypeId type) {
  return types[type].kind == TypeKind::Scalar ? 1 : types[type].count * scalarsIn(types, types[type].element);
}

Scalar scalarOf(const ir::TypeTable& types, TypeId type) {
  return types[type].kind == TypeKind::Array ? scalarOf(types, types[type].element) : types[type].scalar;
}

} // namespace

GlobalId Resolver::builtinGlobal(llvm::StringRef builtin, TypeId type, const Port& port) {
  GlobalId& known = interfaceGlobals[{port.storage, builtin.str()}];
  if (known)
    return known;
  Variable variable{.storage = port.storage,
                    .builtin = builtin,
                    .isPerPatch = builtin.starts_with("TessLevel"),
                    .isPerPrimitive = port.isPerPrimitive};
  variable.interpolation.isFlat =
      port.storage == Storage::Input && entry.stage == Stage::Fragment && isInteger(scalarOf(types, type));
  return known = addGlobal(builtin.str(), port.count != 0 ? types.array(type, port.count) : type, variable);
}

void Resolver::declareSystemValue(const layout::Varying& varying, const Port& given) {
  const bool isInput = given.storage == Storage::Input;
  const TypeId declared = legal.value(varying.type).type;
  const llvm::StringRef builtin = varying.system ? builtinFor(varying, entry.stage, given) : "";
  if (builtin.empty()) {
    const GlobalId global = addGlobal(
        varying.semantic, given.count != 0 ? types.array(declared, given.count) : declared, {Storage::Private});
    const char* role = isInput                ? "an input"
                       : given.isPerPrimitive ? "a primitive's output"
                       : given.count != 0     ? "a vertex's output"
                                              : "an output";
    faults[global] =
        notSupportedIn(parameters.target, varying.place,
                       "'" + varying.semantic + "' as " + role + " of a " + nameOf(entry.stage) + " shader");
    leaves[&varying] = {global, given.count != 0};
    return;
  }

  // What is the same for all vertices of an input is one variable, even where each vertex has a field for it.
  const SystemValueInfo& value = infoOf(*varying.system);
  Port port = given;
  port.count = isInput && !value.passesBetweenStages ? 0 : given.count;
  const TypeId type = typeOf(types, value, parameters.target);
  const bool isNew = !interfaceGlobals.contains({port.storage, builtin.str()});
  Leaf leaf{.global = builtinGlobal(builtin, type, port), .isArrayed = port.count != 0};
  if (Place& place = shader.module.globals[leaf.global].place; !place)
    place = varying.place;

  Variable& variable = shader.variables[leaf.global.index];
  variable.system = value.value;
  variable.semantic = varying.semantic;
  variable.isInvariant |= varying.isInvariant && !isInput;
  variable.interpolation.isCentroid = value.value == SystemValue::Barycentrics && varying.interpolation.isCentroid;
  variable.interpolation.isPerSample = value.value == SystemValue::Barycentrics && varying.interpolation.isPerSample;

  if (value.shape == ValueShape::Distances) {
    // All the distances of a stage are one array.
    TypeId& whole = shader.module.globals[leaf.global].type;
    leaf.first = isNew ? 0 : types[leaf.isArrayed ? types[whole].element : whole].count;
    whole = types.array(types[type].element, *leaf.first + scalarsIn(types, declared));
    whole = leaf.isArrayed ? types.array(whole, port.count) : whole;
  } else if (types[type].kind == TypeKind::Array) {
    leaf.first = value.shape == ValueShape::Mask ? 0 : varying.semanticIndex;
  }

  if (!value.spirvOrigin.empty() && parameters.target == Target::Spirv)
    leaf.origin = builtinGlobal(value.spirvOrigin, type);
  leaf.isFlipped = options.invertsY && value.value == SystemValue::Position && !isInput && entry.stage != Stage::Hull;
  if (builtin == "FragDepth")
    modes.depth = value.value;
  leaves[&varying] = leaf;
}

void Resolver::declareVarying(const layout::Varying& varying, const Port& port, const std::string& name) {
  for (const layout::Varying& part : varying.parts)
    declareVarying(part, port, name + "." + part.name.str());
  const TypeId type = legal.value(varying.type).type;
  if (!varying.parts.empty() || !type)
    return;
  const TypeKind kind = types[varying.type].kind;
  if (kind == TypeKind::Resource || kind == TypeKind::Union) {
    leaves[&varying] = {addGlobal(name, port.count != 0 ? types.array(type, port.count) : type, {Storage::Private}),
                        port.count != 0};
    return unsupported(varying.place, "a varying of the type '" + types[varying.type].name + "'");
  }
  varying.location ? declareLocation(varying, port, name) : declareSystemValue(varying, port);
  if (port.storage == Storage::Input)
    modes.inputs.push_back(leaves[&varying].global);
}

void Resolver::declareLocation(const layout::Varying& varying, const Port& port, const std::string& name) {
  TypeId type = legal.value(varying.type).type;
  if (const ir::Type& matrix = types[varying.type]; varying.isByColumns)
    type = types.array(types.vector(matrix.scalar, matrix.count), types[matrix.element].count);
  if (scalarOf(types, type) == Scalar::Bool)
    type = types[type].kind == TypeKind::Array
               ? types.array(shapeWith(types, Scalar::UInt32, scalarsIn(types, types[type].element)), types[type].count)
               : shapeWith(types, Scalar::UInt32, scalarsIn(types, type));
  Variable variable{
      .storage = port.storage,
      .semantic = varying.semantic.empty() ? "" : varying.semantic + std::to_string(varying.semanticIndex),
      .location = *varying.location,
      .locationCount = layout::locationsIn(types, type),
      .blendIndex = port.storage == Storage::Output && entry.stage == Stage::Fragment ? varying.blendIndex : 0,
      .isInvariant = varying.isInvariant && port.storage == Storage::Output,
      .isPerPatch = port.isPerPatch,
      .isPerPrimitive = port.isPerPrimitive};
  const bool isFragment = entry.stage == Stage::Fragment;
  const bool isInput = port.storage == Storage::Input;
  if (isInput ? entry.stage != Stage::Vertex : !isFragment)
    variable.interpolation = varying.interpolation;
  layout::Interpolation& interpolation = variable.interpolation;
  interpolation.isPerVertex =
      isFragment && isInput && (interpolation.isPerVertex || discoveries.perVertex.contains(&varying));
  interpolation.isFlat |=
      isFragment && isInput && scalarOf(types, type) != Scalar::Float && scalarOf(types, type) != Scalar::Half;
  interpolation.isFlat &= !interpolation.isPerVertex;
  const uint32_t count = interpolation.isPerVertex ? 3 : port.count;
  // A hull shader and its patch function read the same inputs.
  GlobalId& global =
      interfaceGlobals[{port.storage, std::to_string(variable.location) + "." + std::to_string(variable.blendIndex)}];
  type = count != 0 ? types.array(type, count) : type;
  if (!global || !isInPatchFunction || !isInput || shader.module.globals[global].type != type)
    global = addGlobal(name, type, variable, varying.place);
  leaves[&varying] = {global, count != 0};
}

} // namespace patois::shader
