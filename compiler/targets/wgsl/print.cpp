// WGSL's declarations and entry points.
#include "analysis/ir/walk.h"
#include "compiler/targets/wgsl/printer.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace patois::wgsl {

using ir::Op;
using ir::TypeKind;
using llvm::formatv;
using shader::Storage;

namespace {

/// Its keywords and reserved words, and the built-in names that we write.
constexpr llvm::StringLiteral reservedWords =
    "alias break case const const_assert continue continuing default diagnostic discard else enable false fn for if "
    "let "
    "loop override requires return struct switch true var while NULL Self abstract active alignas alignof as asm "
    "asm_fragment async attribute auto await become binding_array cast catch class co_await co_return co_yield "
    "coherent "
    "column_major common compile compile_fragment concept const_cast consteval constexpr constinit crate debugger "
    "decltype delete demote demote_to_helper do dynamic_cast enum explicit export extends extern external fallthrough "
    "filter final finally friend from fxgroup get goto groupshared highp impl implements import inline instanceof "
    "interface layout lowp macro macro_rules match mediump meta mod module move mut mutable namespace new nil noexcept "
    "noinline nointerpolation non_coherent noncoherent noperspective null nullptr of operator package packoffset "
    "partition pass patch pixelfragment precise precision premerge priv protected pub public readonly ref regardless "
    "register reinterpret_cast require resource restrict self set shared sizeof smooth snorm static static_assert "
    "static_cast std subroutine super target template this thread_local throw trait try type typedef typeid typename "
    "typeof union unless unorm unsafe unsized use using varying virtual volatile wgsl where with writeonly yield "
    "array atomic bool f16 f32 f64 i32 i64 u32 u64 ptr sampler sampler_comparison vec2 vec3 vec4 mat2x2 mat2x3 mat2x4 "
    "mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 function private workgroup uniform storage read write read_write abs "
    "acos "
    "acosh any arrayLength asin asinh atan atan2 atanh bitcast ceil cos cosh countLeadingZeros countOneBits dpdx dpdy "
    "exp "
    "exp2 floor fma log log2 max min pow reverseBits round select sin sinh sqrt tan tanh trunc atomicAdd atomicAnd "
    "atomicExchange atomicLoad atomicMax atomicMin atomicOr atomicStore atomicXor textureLoad textureStore "
    "textureSample "
    "textureGather textureDimensions workgroupBarrier storageBarrier subgroupAdd subgroupBallot subgroupMax "
    "subgroupMin";

/// For one that the library asks for by SPIR-V's name, and no semantic.
llvm::StringRef nameOfBuiltin(llvm::StringRef builtin) {
  for (const SystemValueInfo& value : allSystemValues())
    if (value.spirv == builtin)
      return value.wgsl;
  return "";
}

} // namespace

Printer::Printer(const shader::Shader& shader, Options options, Diagnostics& diagnostics)
    : text::Printer(shader, Target::Wgsl, reservedWords, diagnostics), options(options) {
  for (const ir::FunctionId id : transforms::reachableFunctions(module)) {
    const ir::Function& owner = module.functions[id];
    ir::forEachInst(owner, owner.body, [&](ir::InstId each) {
      const ir::Inst& inst = owner.insts[each];
      if (inst.op != Op::Intrinsic || ir::familyOf(inst.intrinsic) != ir::Family::Atomic)
        return;
      Path path;
      const ir::Inst* step = ir::definitionOf(owner, inst.operands[0]);
      for (; step && (step->op == Op::FieldAddress || step->op == Op::ElementAddress);
           step = ir::definitionOf(owner, step->operands[0]))
        path.insert(path.begin(), step->op == Op::FieldAddress ? step->immediates[0] : 0);
      if (step && step->op == Op::GlobalAddress)
        atomics[ir::GlobalId(step->immediates[0])].insert(path);
    });
  }
}

std::string Printer::declaration(const std::string& name, TypeId type, const std::string& value, bool isVariable) {
  const std::string written = typeName(type);
  return value.empty() ? "var " + name + ": " + written + ";"
                       : (isVariable ? "var " : "let ") + name + " = " + value + ";";
}

std::string Printer::parameter(ValueId value, const std::string& name) {
  const ir::Type& type = shapeOf(value);
  const bool isPointer = type.kind == TypeKind::Pointer;
  exprs[value] = {isPointer ? "(*" + name + ")" : name};
  return name + ": " +
         (isPointer ? "ptr<function, " + typeName(type.element) + ">" : typeName(function->typeOf(value)));
}

std::string Printer::signature(const std::string& name, llvm::ArrayRef<std::string> list, TypeId result) {
  return "fn " + name + "(" + llvm::join(list, ", ") + ")" +
         (types[result].kind == TypeKind::Void ? "" : " -> " + typeName(result));
}

std::string Printer::argument(ValueId value) {
  const std::string& text = expr(value).text;
  return shapeOf(value).kind != TypeKind::Pointer ? text
         : text.starts_with("(*")                 ? text.substr(2, text.size() - 3)
                                                  : "&" + text;
}

std::string Printer::attributesOf(const text::Port& port, bool isInterpolated) {
  const shader::Variable& variable = shader[port.global];
  place = module.globals[port.global].place ? module.globals[port.global].place : place;
  if (!variable.builtin.empty()) {
    const llvm::StringRef name =
        variable.system ? llvm::StringRef(infoOf(*variable.system).wgsl) : nameOfBuiltin(variable.builtin);
    if (name.empty())
      unsupported("'" + (variable.semantic.empty() ? variable.builtin : variable.semantic) + "'");
    if (name.starts_with("subgroup") && options.enablesSubgroups)
      directives.insert("enable subgroups;");
    return formatv("@builtin({0}){1}", name, variable.isInvariant ? " @invariant" : "");
  }
  const layout::Interpolation& mode = variable.interpolation;
  if (mode.isPerVertex)
    unsupported("an input that is read at each vertex");
  const std::string location = formatv("@location({0})", variable.location + port.index);
  if (isInterpolated && (mode.isFlat || !isReal(types[port.type].scalar)))
    return location + " @interpolate(flat)";
  if (!isInterpolated || !(mode.isLinear || mode.isCentroid || mode.isPerSample))
    return location;
  return formatv("{0} @interpolate({1}, {2})", location, mode.isLinear ? "linear" : "perspective",
                 mode.isPerSample  ? "sample"
                 : mode.isCentroid ? "centroid"
                                   : "center");
}

void Printer::entryPoint(size_t index) {
  const ir::EntryPoint& entry = module.entryPoints[index];
  const bool isFragment = entry.stage == Stage::Fragment;
  const std::vector<text::Port> outputs = portsOf(index, Storage::Output);
  if (entry.stage == Stage::Vertex &&
      llvm::none_of(outputs, [&](const text::Port& port) { return shader[port.global].builtin == "Position"; }))
    unsupported("a vertex shader without 'SV_Position'");
  std::map<std::pair<uint32_t, uint32_t>, ir::GlobalId> slots;
  for (const ir::GlobalId global : shader.used[index]) {
    if (shader[global].storage < Storage::Handle)
      continue;
    if (const auto [taken, isNew] = slots.try_emplace({shader[global].slot.set, shader[global].slot.binding}, global);
        !isNew) {
      place = module.globals[global].place;
      unsupported("one binding for both '" + module.globals[taken->second].name + "' and '" +
                  module.globals[global].name + "'");
    }
  }
  if (isFragment)
    directives.insert("diagnostic(off, derivative_uniformity);");

  std::vector<std::string> inputs;
  std::vector<std::string> copies;
  for (const text::Port& port : portsOf(index, Storage::Input)) {
    std::string name = globals[port.global];
    if (usedByCallees.contains(port.global) || !port.suffix.empty())
      copies.push_back(formatv("{0}{1} = {2};", globals[port.global], port.suffix, name = names.local(name + "In")));
    else
      parameters.insert(port.global);
    inputs.push_back(formatv("{0} {1}: {2}", attributesOf(port, isFragment), name, typeName(port.type)));
  }
  const bool blendsTwo =
      llvm::any_of(outputs, [&](const text::Port& port) { return shader[port.global].blendIndex != 0; });
  if (blendsTwo)
    directives.insert("enable dual_source_blending;");
  std::string result;
  std::vector<std::string> members;
  std::vector<std::string> values;
  if (!outputs.empty())
    typeDefinitions += "struct " + (result = names.global(entryNames[index] + "Output")) + " {\n";
  for (const text::Port& port : outputs) {
    members.push_back(names.field(globals[port.global], members));
    values.push_back(globals[port.global] + port.suffix);
    const shader::Variable& variable = shader[port.global];
    const std::string source =
        blendsTwo && variable.builtin.empty() ? formatv(" @blend_src({0})", variable.blendIndex).str() : "";
    typeDefinitions += formatv("  {0} {1}: {2},\n{3}", attributesOf(port, !isFragment) + source, members.back(),
                               typeName(port.type), &port == &outputs.back() ? "}\n" : "");
  }

  std::vector<std::string> sizes;
  for (const auto [size, constant] : llvm::zip(entry.groupSize, entry.groupSizeConstants))
    sizes.push_back(constant ? "u32(" + globals[constant] + ")" : std::to_string(size));
  line("");
  line(entry.stage == Stage::Compute ? "@compute @workgroup_size(" + llvm::join(sizes, ", ") + ")"
                                     : "@" + nameOf(entry.stage).str());
  open("fn " + entryNames[index] + "(" + llvm::join(inputs, ", ") + ")" + (result.empty() ? "" : " -> " + result));
  for (const std::string& copy : copies)
    line(copy);
  if (outputs.empty()) {
    exprs.clear();
    body(entry.function);
  } else {
    line(functionNames[entry.function] + "();");
    line("return " + result + "(" + llvm::join(values, ", ") + ");");
  }
  close();
}

std::string Printer::declarationOf(ir::GlobalId global, const std::string& name) {
  const shader::Variable& variable = shader[global];
  const TypeId type = module.globals[global].type;
  if (variable.descriptorCount) {
    unsupported("an array of resources");
    return "";
  }
  const std::string slot = formatv("@group({0}) @binding({1})", variable.slot.set, variable.slot.binding);
  switch (variable.storage) {
  case Storage::Handle: return formatv("{0} var {1}: {2};\n", slot, name, resourceName(global));
  case Storage::Uniform: return formatv("{0} var<uniform> {1}: {2};\n", slot, name, typeAt(type, global, {}));
  case Storage::Buffer:
    return formatv("{0} var<storage, {1}> {2}: {3};\n", slot, variable.isWritable ? "read_write" : "read", name,
                   typeAt(type, global, {}));
  case Storage::GroupShared: return formatv("var<workgroup> {0}: {1};\n", name, typeAt(type, global, {}));
  case Storage::SpecializationConstant:
    return formatv("@id({0}) override {1}: {2} = {3};\n", variable.slot.binding, name, typeName(type),
                   constant(types[type].scalar, variable.value).text);
  case Storage::Private:
  case Storage::Input:
  case Storage::Output:
    if (types[type].kind != TypeKind::Resource)
      return parameters.contains(global) ? "" : formatv("var<private> {0}: {1};\n", name, typeName(type)).str();
    [[fallthrough]];
  default: unsupported("'" + module.globals[global].name + "'"); return "";
  }
}

std::string Printer::declarations() {
  std::string variables;
  for (const auto& [global, name] : globals) {
    place = module.globals[global].place ? module.globals[global].place : place;
    variables += declarationOf(global, name);
  }
  // `enable` comes first.
  return llvm::join(llvm::reverse(directives), "\n") + "\n\n" + typeDefinitions + "\n" + variables;
}

std::string print(const shader::Shader& shader, Options options, Diagnostics& diagnostics) {
  return Printer(shader, options, diagnostics).print();
}

} // namespace patois::wgsl
