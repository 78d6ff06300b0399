// Entry points: each reads its inputs, runs the source's function in place, and writes its outputs.
#include "compiler/targets/shader/rewriter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::shader {

using ir::Intrinsic;
using ir::Op;
using ir::ResourceRole;
using ir::TypeKind;
using layout::Varying;

namespace {

/// Runs one of the source's entry points: a shader, or a hull shader's patch function.
class Stage {
public:
  /// `hull`: for a patch function, the interface of its shader.
  Stage(Legalizer& parent, const ir::EntryPoint& entry, const layout::StageInterface& interface, ir::Builder& out,
        const layout::StageInterface* hull = nullptr)
      : parent(parent), types(parent.types), function(parent.source.functions[entry.function]), stage(entry.stage),
        interface(interface), hull(hull), out(out), rewriter(parent, function, out) {}

  void run() {
    out.place = function.place;
    // Before any is read, since clip distances grow as they are declared.
    for (size_t i = 0; i < function.parameters.size(); ++i)
      declare(i);
    if (interface.result)
      parent.declareVarying(*interface.result, outputPort(), "result");
    std::vector<Item> arguments;
    for (size_t i = 0; i < function.parameters.size(); ++i)
      arguments.push_back(argument(i));

    const ir::InstId region = out.control(Op::Region, {}, 1);
    const TypeId type = parent.legal.value(function.result).type;
    const ValueId result = type ? out.addResult(region, type) : ValueId();
    {
      const llvm::SaveAndRestore inside(out.block, out.function.insts[region].blocks[0]);
      rewriter.body(arguments, region);
    }
    out.place = function.place;
    for (const auto& [output, variable] : outputs)
      rewriter.write(outputAddress(*output), out.load(variable));
    if (interface.result)
      rewriter.write(outputAddress(*interface.result), result);
  }

  ValueId invocation() {
    return out.load(rewriter.globalAddress(parent.builtinGlobal("InvocationId", types.scalar(Scalar::UInt32))));
  }

private:
  Port outputPort() const {
    return {Storage::Output, stage == "hull" ? parent.entry.attributes.number("outputcontrolpoints").value_or(1) : 0,
            stage == "patch"};
  }

  Address outputAddress(const Varying& varying) {
    return {.root = Root::Varying,
            .type = varying.type,
            .base = stage == "hull" ? invocation() : ValueId(),
            .varying = &varying};
  }

  void imply(llvm::StringRef name, llvm::StringRef word) {
    parent.entry.attributes.all.push_back({.name = Name(name), .words = {Name(word)}});
  }

  void declare(size_t index) {
    const ir::Parameter& parameter = function.parameters[index];
    const ir::Type& type = types[parameter.type];
    const ResourceRole role = type.kind == TypeKind::Resource ? ir::traitsOf(type).role : ResourceRole::Plain;
    const bool isArrayed = type.kind == TypeKind::Resource || (stage == "geometry" && type.kind == TypeKind::Array);
    const uint32_t count = isArrayed ? type.count : 0;
    for (const char* primitive : layout::inputPrimitives)
      if (parameter.attributes.has(primitive))
        imply("input_primitive", primitive);
    if (role >= ResourceRole::PointStream && role <= ResourceRole::TriangleStream)
      imply("output_primitive", role == ResourceRole::PointStream  ? "point"
                                : role == ResourceRole::LineStream ? "line"
                                                                   : "triangle");
    if (role >= ResourceRole::MeshVertices)
      parent.entry.attributes.all.push_back(
          {Name(role == ResourceRole::MeshVertices ? "maxvertices" : "maxprimitives"), {count}});

    if (const std::optional<Varying>& input = interface.inputs[index])
      parent.declareVarying(*input, {Storage::Input, count, stage == "domain" && !isArrayed}, input->name.str());
    if (const std::optional<Varying>& output = interface.outputs[index])
      parent.declareVarying(
          *output, isArrayed ? Port{Storage::Output, count, false, role == ResourceRole::MeshPrimitives} : outputPort(),
          output->name.str());
    if (role == ResourceRole::MeshIndices) {
      const uint32_t corners = types[type.element].count;
      indices = &parent.madeUpVaryings.emplace_back(Varying{.type = type.element,
                                                            .place = parameter.place,
                                                            .semantic = corners == 3   ? "SV_TRIANGLEINDICES"
                                                                        : corners == 2 ? "SV_LINEINDICES"
                                                                                       : "SV_POINTINDICES"});
      parent.declareVarying(*indices, {Storage::Output, count}, "");
    }
  }

  /// What the patch function's `OutputPatch` holds.
  const Varying* controlPoints() const {
    if (!hull)
      return nullptr;
    const auto output = llvm::find_if(hull->outputs, [](const auto& each) { return each.has_value(); });
    const std::optional<Varying>& found = hull->result || output == hull->outputs.end() ? hull->result : *output;
    return found ? &*found : nullptr;
  }

  Item passed(const ir::Parameter& parameter, const Address& address) {
    return parameter.passing == ir::Passing::In ? rewriter.load(address) : Item(Item::Pointer, address);
  }

  Storage storageOf(const ir::Parameter& parameter) const {
    return parameter.attributes.has("payload")                       ? Storage::TaskPayload
           : stage == "callable"                                     ? Storage::IncomingCallableData
           : parameter.passing == ir::Passing::In && stage != "miss" ? Storage::HitAttribute
                                                                     : Storage::IncomingRayPayload;
  }

  /// Of a payload or of hit attributes. Several parameters are the fields of one.
  Address sharedAddress(size_t index) {
    const Storage storage = storageOf(function.parameters[index]);
    llvm::SmallVector<ir::Field, 0> fields;
    size_t position = 0;
    for (const auto [i, parameter] : llvm::enumerate(function.parameters)) {
      position = i == index ? fields.size() : position;
      if (!interface.inputs[i] && !interface.outputs[i] && types[parameter.type].kind != TypeKind::Resource &&
          storageOf(parameter) == storage)
        fields.push_back({function.values[function.blocks[function.body].parameters[i]].name, parameter.type});
    }
    TypeId& type = sharedTypes[storage];
    if (fields.size() == 1)
      type = fields[0].type;
    else if (!type)
      types.setFields(type = types.declare(TypeKind::Struct, "Payload"), fields);
    const Address whole{.root = Root::Global,
                        .type = type,
                        .isConstant = storage == Storage::TaskPayload,
                        .global = parent.stageGlobal(storage, parent.legal.value(type).type, out.place)};
    return fields.size() == 1 ? whole : rewriter.fieldOf(whole, position);
  }

  Item argument(size_t index) {
    const ir::Parameter& parameter = function.parameters[index];
    const std::optional<Varying>& input = interface.inputs[index];
    const std::optional<Varying>& output = interface.outputs[index];
    const TypeId stored = parent.legal.value(parameter.type).type;
    out.place = parameter.place;
    if (!stored)
      return passed(parameter, {.type = parameter.type});
    if (types[parameter.type].kind == TypeKind::Resource) {
      const bool isIndices = ir::traitsOf(types[parameter.type]).role == ResourceRole::MeshIndices;
      const Varying* varying = input ? &*input : output ? &*output : isIndices ? indices : controlPoints();
      if (varying && varying->type == types[parameter.type].element)
        return passed(parameter, {.root = Root::Varying, .type = parameter.type, .varying = varying});
      parent.unsupported(parameter.place, "this parameter of a " + stage.text() + " shader");
      return passed(parameter, {.type = parameter.type});
    }
    if (!input && !output)
      return passed(parameter, sharedAddress(index));

    const ValueId value =
        input ? rewriter.read({.root = Root::Varying, .type = parameter.type, .varying = &*input}) : ValueId();
    if (parameter.passing == ir::Passing::In)
      return value;
    const ValueId variable = out.variable(stored, input ? input->name : output->name);
    out.store(variable, value ? value : out.zero(stored));
    if (output)
      outputs.emplace_back(&*output, variable);
    return {Item::Pointer, {.root = Root::Local, .type = parameter.type, .base = variable}};
  }

  Legalizer& parent;
  ir::TypeTable& types;
  const ir::Function& function;
  Name stage;
  const layout::StageInterface& interface;
  const layout::StageInterface* hull;
  ir::Builder& out;
  Rewriter rewriter;
  const Varying* indices = nullptr;
  std::map<Storage, TypeId> sharedTypes;
  std::vector<std::pair<const Varying*, ValueId>> outputs;
};

} // namespace

bool Legalizer::hasQuads() const {
  const auto [x, y, z] = entry.groupSize;
  return entry.stage == "fragment" ||
         (entry.stage == "compute" && parameters.target != layout::Target::Wgsl && x * y * z % 4 == 0);
}

void Legalizer::declareGlobalVaryings() {
  uint32_t next[2] = {};
  for (const auto& [id, position] : parameters.positions) {
    if (parameters[id].placement != layout::Placement::Varying)
      continue;
    const bool isOutput = source.globals[id].attributes.has("out");
    const Varying& varying = globalVaryings[id] = layout::layOutVarying(source, id, next[isOutput ? 1 : 0]);
    uint32_t vertices = 0;
    for (const char* primitive : layout::inputPrimitives)
      if (source.globals[id].attributes.has(primitive)) {
        entry.attributes.all.push_back({.name = Name("input_primitive"), .words = {Name(primitive)}});
        vertices = types[source.globals[id].type].count;
      }
    declareVarying(varying, {isOutput ? Storage::Output : Storage::Input, vertices}, varying.name.str());
  }
}

void Legalizer::addEntryPoint(size_t index, llvm::ArrayRef<layout::StageInterface> interfaces) {
  entry = source.entryPoints[index];
  instances.clear();
  interfaceGlobals.clear();
  leaves.clear();
  for (ir::GlobalId& constant : entry.groupSizeConstants)
    constant = constant ? plainGlobal(constant) : constant;
  const ir::Function& original = source.functions[entry.function];
  entry.function =
      shader.module.functions.add({.name = original.name, .place = original.place, .result = types.voidType()});
  ir::Builder out(types, shader.module.functions[entry.function]);
  out.block = out.function.body = out.newBlock();
  declareGlobalVaryings();
  Stage stage(*this, source.entryPoints[index], interfaces[index], out);
  stage.run();

  if (index + 1 < source.entryPoints.size() && source.entryPoints[index + 1].stage == "patch") {
    out.intrinsic(types.voidType(), Intrinsic::MemoryBarrier, {out.integer(Scalar::UInt32, ir::WaitsForGroup)});
    const ValueId isFirst = out.intrinsic(types.scalar(Scalar::Bool), Intrinsic::Equal,
                                          {stage.invocation(), out.integer(Scalar::UInt32, 0)});
    const ir::InstId once = out.control(Op::If, {isFirst}, 2);
    const llvm::SaveAndRestore inside(out.block, out.function.insts[once].blocks[1]);
    out.exit(once);
    out.block = out.function.insts[once].blocks[0];
    Stage(*this, source.entryPoints[index + 1], interfaces[index + 1], out, &interfaces[index]).run();
    out.exit(once);
  }
  out.append({.op = Op::Return});
  shader.module.entryPoints.push_back(entry);
}

} // namespace patois::shader
