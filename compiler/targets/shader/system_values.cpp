// The variables of a stage's inputs and outputs, and the system value that each semantic names.
#include "compiler/targets/shader/legalizer.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::shader {

using ir::GlobalId;
using ir::TypeKind;

namespace {

enum Form : uint8_t { Single, Two = 2, Three, Four, Mask, OuterFactors, InnerFactors, Distances };

struct SystemValue {
  llvm::StringLiteral semantic;
  llvm::StringLiteral builtin;
  Scalar scalar;
  Form form;
  /// The stages that read it, and those that write it, by `letterOf`.
  llvm::StringLiteral readers;
  llvm::StringLiteral writers = "";
  llvm::StringLiteral origin = "";
};

constexpr SystemValue systemValues[] = {
    {"SV_POSITION", "FragCoord", Scalar::Float, Four, "f"},
    {"SV_POSITION", "Position", Scalar::Float, Four, "hdg", "vhdgm"},
    {"SV_POINTSIZE", "PointSize", Scalar::Float, Single, "hdg", "vhdgm"},
    {"SV_CLIPDISTANCE", "ClipDistance", Scalar::Float, Distances, "hdgf", "vhdgm"},
    {"SV_CULLDISTANCE", "CullDistance", Scalar::Float, Distances, "hdgf", "vhdgm"},
    {"SV_VERTEXID", "VertexIndex", Scalar::UInt32, Single, "v", "", "BaseVertex"},
    {"SV_INSTANCEID", "InstanceIndex", Scalar::UInt32, Single, "v", "", "BaseInstance"},
    {"SV_VULKANVERTEXID", "VertexIndex", Scalar::UInt32, Single, "v"},
    {"SV_VULKANINSTANCEID", "InstanceIndex", Scalar::UInt32, Single, "v"},
    {"SV_STARTVERTEXLOCATION", "BaseVertex", Scalar::UInt32, Single, "v"},
    {"SV_STARTINSTANCELOCATION", "BaseInstance", Scalar::UInt32, Single, "v"},
    {"SV_DRAWINDEX", "DrawIndex", Scalar::UInt32, Single, "vma"},
    {"SV_DEVICEINDEX", "DeviceIndex", Scalar::UInt32, Single, "vhdgfcmar"},
    {"SV_VIEWID", "ViewIndex", Scalar::UInt32, Single, "vhdgfma"},
    {"SV_PRIMITIVEID", "PrimitiveId", Scalar::UInt32, Single, "hdgfr", "gm"},
    {"SV_RENDERTARGETARRAYINDEX", "Layer", Scalar::UInt32, Single, "f", "vdgm"},
    {"SV_VIEWPORTARRAYINDEX", "ViewportIndex", Scalar::UInt32, Single, "f", "vdgm"},
    {"SV_SHADINGRATE", "ShadingRateKHR", Scalar::UInt32, Single, "f"},
    {"SV_SHADINGRATE", "PrimitiveShadingRateKHR", Scalar::UInt32, Single, "", "vgm"},
    {"SV_CULLPRIMITIVE", "CullPrimitiveEXT", Scalar::Bool, Single, "", "m"},
    {"SV_POINTINDICES", "PrimitivePointIndicesEXT", Scalar::UInt32, Single, "", "m"},
    {"SV_LINEINDICES", "PrimitiveLineIndicesEXT", Scalar::UInt32, Two, "", "m"},
    {"SV_TRIANGLEINDICES", "PrimitiveTriangleIndicesEXT", Scalar::UInt32, Three, "", "m"},
    {"SV_OUTPUTCONTROLPOINTID", "InvocationId", Scalar::UInt32, Single, "h"},
    {"SV_GSINSTANCEID", "InvocationId", Scalar::UInt32, Single, "g"},
    {"SV_DOMAINLOCATION", "TessCoord", Scalar::Float, Three, "d"},
    {"SV_TESSFACTOR", "TessLevelOuter", Scalar::Float, OuterFactors, "d", "h"},
    {"SV_INSIDETESSFACTOR", "TessLevelInner", Scalar::Float, InnerFactors, "d", "h"},
    {"SV_ISFRONTFACE", "FrontFacing", Scalar::Bool, Single, "f"},
    {"SV_POINTCOORD", "PointCoord", Scalar::Float, Two, "f"},
    {"SV_SAMPLEINDEX", "SampleId", Scalar::UInt32, Single, "f"},
    {"SV_VULKANSAMPLEPOSITION", "SamplePosition", Scalar::Float, Two, "f"},
    {"SV_COVERAGE", "SampleMask", Scalar::UInt32, Mask, "f", "f"},
    {"SV_INNERCOVERAGE", "FullyCoveredEXT", Scalar::Bool, Single, "f"},
    {"SV_BARYCENTRICS", "BaryCoordKHR", Scalar::Float, Three, "f"},
    {"SV_FRAGSIZE", "FragSizeEXT", Scalar::UInt32, Two, "f"},
    {"SV_FRAGINVOCATIONCOUNT", "FragInvocationCountEXT", Scalar::UInt32, Single, "f"},
    {"SV_DEPTH", "FragDepth", Scalar::Float, Single, "", "f"},
    {"SV_DEPTHGREATEREQUAL", "FragDepth", Scalar::Float, Single, "", "f"},
    {"SV_DEPTHLESSEQUAL", "FragDepth", Scalar::Float, Single, "", "f"},
    {"SV_STENCILREF", "FragStencilRefEXT", Scalar::UInt32, Single, "", "f"},
    {"SV_DISPATCHTHREADID", "GlobalInvocationId", Scalar::UInt32, Three, "cma"},
    {"SV_GROUPID", "WorkgroupId", Scalar::UInt32, Three, "cma"},
    {"SV_GROUPTHREADID", "LocalInvocationId", Scalar::UInt32, Three, "cma"},
    {"SV_GROUPINDEX", "LocalInvocationIndex", Scalar::UInt32, Single, "cma"},
    {"SV_WAVELANEINDEX", "SubgroupLocalInvocationId", Scalar::UInt32, Single, "vhdgfcmar"},
    {"SV_WAVELANECOUNT", "SubgroupSize", Scalar::UInt32, Single, "vhdgfcmar"},
};

char letterOf(Name stage) { return layout::tracesRays(stage) ? 'r' : stage.text().front(); }

uint32_t scalarsIn(const ir::TypeTable& types, TypeId type) {
  return types[type].kind == TypeKind::Scalar ? 1 : types[type].count * scalarsIn(types, types[type].element);
}

Scalar scalarOf(const ir::TypeTable& types, TypeId type) {
  return types[type].kind == TypeKind::Array ? scalarOf(types, types[type].element) : types[type].scalar;
}

} // namespace

GlobalId Legalizer::builtinGlobal(llvm::StringRef builtin, TypeId type, const Port& port) {
  GlobalId& known = interfaceGlobals[{port.storage, builtin.str()}];
  if (known)
    return known;
  Variable variable{.storage = port.storage,
                    .builtin = builtin,
                    .isPerPatch = builtin.starts_with("TessLevel"),
                    .isPerPrimitive = port.isPerPrimitive};
  variable.interpolation.isFlat =
      port.storage == Storage::Input && entry.stage == "fragment" && isInteger(scalarOf(types, type));
  return known = addGlobal(builtin.str(), port.count != 0 ? types.array(type, port.count) : type, variable);
}

void Legalizer::declareSystemValue(const layout::Varying& varying, const Port& port) {
  const bool isInput = port.storage == Storage::Input;
  const auto* value = llvm::find_if(systemValues, [&](const SystemValue& each) {
    return each.semantic == varying.semantic && (isInput ? each.readers : each.writers).contains(letterOf(entry.stage));
  });
  const TypeId declared = legal.value(varying.type).type;
  Leaf leaf{.isArrayed = port.count != 0};
  if (value == std::end(systemValues)) {
    leaf.global =
        addGlobal(varying.semantic, leaf.isArrayed ? types.array(declared, port.count) : declared, {Storage::Private});
    faults[leaf.global] = shader::unsupported(parameters.target, varying.place,
                                              "'" + varying.semantic + "' as " + (isInput ? "an input" : "an output") +
                                                  " of a " + entry.stage.text() + " shader");
    leaves[&varying] = leaf;
    return;
  }

  const TypeId scalar = types.scalar(value->scalar);
  const uint32_t length = value->form == Mask ? 1 : value->form == OuterFactors ? 4 : 2;
  const TypeId type =
      value->form < Mask ? legal.shape(value->scalar, std::max<uint32_t>(value->form, 1)) : types.array(scalar, length);
  const llvm::StringRef builtin =
      value->builtin == "BaryCoordKHR" && varying.interpolation.isLinear ? "BaryCoordNoPerspKHR" : value->builtin;
  const bool isNew = !interfaceGlobals.contains({port.storage, builtin.str()});
  leaf.global = builtinGlobal(builtin, type, port);
  Variable& variable = shader.variables[leaf.global.index];
  variable.semantic = varying.semantic;
  variable.isInvariant |= varying.isInvariant && !isInput;
  variable.interpolation.isCentroid = builtin.starts_with("BaryCoord") && varying.interpolation.isCentroid;
  variable.interpolation.isPerSample = builtin.starts_with("BaryCoord") && varying.interpolation.isPerSample;
  if (value->form >= Mask)
    leaf.first = value->form == Mask || value->form == Distances ? 0 : varying.semanticIndex;
  if (value->form == Distances) {
    // All the distances of a stage are one array.
    TypeId& whole = shader.module.globals[leaf.global].type;
    leaf.first = isNew ? 0 : types[leaf.isArrayed ? types[whole].element : whole].count;
    whole = types.array(scalar, *leaf.first + scalarsIn(types, declared));
    whole = leaf.isArrayed ? types.array(whole, port.count) : whole;
  }
  if (!value->origin.empty() && parameters.target == layout::Target::Spirv)
    leaf.origin = builtinGlobal(value->origin, scalar);
  if (builtin == "FragDepth")
    entry.attributes.all.push_back({.name = Name("depth"), .words = {Name(varying.semantic)}});
  leaves[&varying] = leaf;
}

void Legalizer::declareVarying(const layout::Varying& varying, const Port& port, const std::string& name) {
  for (const layout::Varying& part : varying.parts)
    declareVarying(part, port, name + "." + part.name.str());
  TypeId type = legal.value(varying.type).type;
  if (!varying.parts.empty() || !type)
    return;
  const TypeKind kind = types[varying.type].kind;
  if (kind == TypeKind::Resource || kind == TypeKind::Union) {
    leaves[&varying] = {addGlobal(name, port.count != 0 ? types.array(type, port.count) : type, {Storage::Private}),
                        port.count != 0};
    return unsupported(varying.place, "a varying of the type '" + types[varying.type].name + "'");
  }
  if (!varying.location)
    return declareSystemValue(varying, port);

  if (scalarOf(types, type) == Scalar::Bool)
    type = types[type].kind == TypeKind::Array
               ? types.array(legal.shape(Scalar::UInt32, scalarsIn(types, types[type].element)), types[type].count)
               : legal.shape(Scalar::UInt32, scalarsIn(types, type));
  Variable variable{.storage = port.storage,
                    .semantic =
                        varying.semantic.empty() ? "" : varying.semantic + std::to_string(varying.semanticIndex),
                    .location = *varying.location,
                    .blendIndex = port.storage == Storage::Output && entry.stage == "fragment" ? varying.blendIndex : 0,
                    .isInvariant = varying.isInvariant && port.storage == Storage::Output,
                    .isPerPatch = port.isPerPatch,
                    .isPerPrimitive = port.isPerPrimitive};
  const bool isFragment = entry.stage == "fragment";
  const bool isInput = port.storage == Storage::Input;
  if (isInput ? entry.stage != "vertex" : !isFragment)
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
  if (global && shader.module.globals[global].type != type)
    unsupported(varying.place, "a second varying at location " + llvm::Twine(variable.location));
  if (!global || shader.module.globals[global].type != type)
    global = addGlobal(name, type, variable, varying.place);
  leaves[&varying] = {global, count != 0};
}

} // namespace patois::shader
