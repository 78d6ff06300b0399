// Entry points: each reads its inputs, runs the source's function in place, and writes its outputs.
#include "compiler/targets/shader/resolve/rewriter.h"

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
class StageRunner {
public:
  /// `hull`: for a patch function, the interface of its shader.
  StageRunner(Resolver& parent, const ir::EntryPoint& entry, const layout::StageInterface& interface, ir::Builder& out,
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

  ValueId addressOf(ir::GlobalId global) { return rewriter.globalAddress(global); }

  ValueId invocation() {
    return out.load(rewriter.globalAddress(parent.builtinGlobal("InvocationId", types.scalar(Scalar::UInt32))));
  }

private:
  Port outputPort() const {
    return {Storage::Output,
            stage == Stage::Hull ? parent.entry.attributes.number(Attr::OutputControlPoints).value_or(1) : 0,
            stage == Stage::Patch};
  }

  Address outputAddress(const Varying& varying) {
    return {.root = Root::Varying,
            .type = varying.type,
            .base = stage == Stage::Hull ? invocation() : ValueId(),
            .varying = &varying};
  }

  void declare(size_t index) {
    const ir::Parameter& parameter = function.parameters[index];
    const ir::Type& type = types[parameter.type];
    const ResourceRole role = type.kind == TypeKind::Resource ? ir::traitsOf(type).role : ResourceRole::Plain;
    const bool isArrayed =
        type.kind == TypeKind::Resource || (stage == Stage::Geometry && type.kind == TypeKind::Array);
    const uint32_t count = isArrayed ? type.count : 0;
    Modes& modes = parent.modes;
    for (const Attr primitive : layout::inputPrimitives)
      if (parameter.attributes.has(primitive))
        modes.inputPrimitive = primitive;
    if (role == ResourceRole::PointStream || role == ResourceRole::LineStream || role == ResourceRole::TriangleStream) {
      if (std::exchange(modes.stream, role) != ResourceRole::Plain)
        parent.unsupported(parameter.place, "a second output stream");
    } else if (role == ResourceRole::MeshVertices) {
      modes.vertexCount = count;
    } else if (role == ResourceRole::MeshIndices || role == ResourceRole::MeshPrimitives) {
      modes.primitiveCount = std::max(modes.primitiveCount, count);
    }

    if (const std::optional<Varying>& input = interface.inputs[index])
      parent.declareVarying(*input, {Storage::Input, count, stage == Stage::Domain && !isArrayed}, input->name.str());
    if (const std::optional<Varying>& output = interface.outputs[index])
      parent.declareVarying(
          *output, isArrayed ? Port{Storage::Output, count, false, role == ResourceRole::MeshPrimitives} : outputPort(),
          output->name.str());
    if (role == ResourceRole::MeshIndices)
      declareIndices(parameter);
  }

  void declareIndices(const ir::Parameter& parameter) {
    constexpr const char* builtins[] = {"PrimitivePointIndicesEXT", "PrimitiveLineIndicesEXT",
                                        "PrimitiveTriangleIndicesEXT"};
    constexpr const char* topologies[] = {"point", "line", "triangle"};
    const ir::Type& type = types[parameter.type];
    const uint32_t corners = std::clamp(types[type.element].count, 1U, 3U);
    if (!parent.entry.attributes.word(Attr::OutputTopology).equals_insensitive(topologies[corners - 1]))
      parent.unsupported(parameter.place, "a number of indices that does not fit '[outputtopology]'");

    indices = &parent.madeUpVaryings.emplace_back(Varying{.type = type.element, .place = parameter.place});
    const ir::GlobalId global = parent.builtinGlobal(builtins[corners - 1], shapeWith(types, Scalar::UInt32, corners),
                                                     {Storage::Output, type.count});
    parent.leaves[indices] = {.global = global, .isArrayed = true};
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
    return parameter.attributes.has(Attr::Payload)                        ? Storage::TaskPayload
           : stage == Stage::Callable                                     ? Storage::IncomingCallableData
           : parameter.passing == ir::Passing::In && stage != Stage::Miss ? Storage::HitAttribute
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
    parent.modes.inputs.push_back(whole.global);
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
      parent.unsupported(parameter.place, "this parameter of a " + nameOf(stage) + " shader");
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

  Resolver& parent;
  ir::TypeTable& types;
  const ir::Function& function;
  Stage stage;
  const layout::StageInterface& interface;
  const layout::StageInterface* hull;
  ir::Builder& out;
  Rewriter rewriter;
  const Varying* indices = nullptr;
  std::map<Storage, TypeId> sharedTypes;
  std::vector<std::pair<const Varying*, ValueId>> outputs;
};

} // namespace

void Resolver::declareGlobalVaryings() {
  uint32_t next[2] = {};
  for (const auto& [id, position] : parameters.positions) {
    if (parameters[id].placement != layout::Placement::Varying)
      continue;
    const bool isOutput = source.globals[id].attributes.has(Attr::Out);
    const Varying& varying = globalVaryings[id] = layout::layOutVarying(source, parameters, id, next[isOutput ? 1 : 0]);
    uint32_t vertices = 0;
    for (const Attr primitive : layout::inputPrimitives)
      if (source.globals[id].attributes.has(primitive)) {
        modes.inputPrimitive = primitive;
        vertices = types[source.globals[id].type].count;
      }
    declareVarying(varying, {isOutput ? Storage::Output : Storage::Input, vertices}, varying.name.str());
  }
}

void Resolver::addEntryPoint(size_t index, llvm::ArrayRef<layout::StageInterface> interfaces) {
  entry = source.entryPoints[index];
  modes = {};
  isInPatchFunction = false;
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
  StageRunner stage(*this, source.entryPoints[index], interfaces[index], out);
  const bool hasPatch = index + 1 < source.entryPoints.size() && source.entryPoints[index + 1].stage == Stage::Patch;
  const auto runPatch = [&] {
    isInPatchFunction = true;
    StageRunner(*this, source.entryPoints[index + 1], interfaces[index + 1], out, &interfaces[index]).run();
  };
  const auto choose = [&](ValueId condition, llvm::function_ref<void()> first, llvm::function_ref<void()> second) {
    const ir::InstId choice = out.control(Op::If, {condition}, 2);
    for (const auto [branch, fill] : llvm::enumerate(std::array{first, second})) {
      const llvm::SaveAndRestore inside(out.block, out.function.insts[choice].blocks[branch]);
      fill();
      out.exit(choice);
    }
  };

  const TypeId truth = types.scalar(Scalar::Bool);
  // Direct3D runs the two apart, so there a made-up input says which is wanted.
  if (hasPatch && parameters.target == Target::Hlsl) {
    const ir::GlobalId phase = builtinGlobal("ControlPointPhase", truth);
    choose(out.load(stage.addressOf(phase)), [&] { stage.run(); }, runPatch);
  } else {
    stage.run();
  }
  if (hasPatch && parameters.target != Target::Hlsl) {
    out.intrinsic(types.voidType(), Intrinsic::MemoryBarrier, {out.integer(Scalar::UInt32, ir::WaitsForGroup)});
    choose(out.intrinsic(truth, Intrinsic::Equal, {stage.invocation(), out.integer(Scalar::UInt32, 0)}), runPatch,
           [] {});
  }
  out.append({.op = Op::Return});
  shader.module.entryPoints.push_back(entry);
  shader.modes.push_back(modes);
}

} // namespace patois::shader
