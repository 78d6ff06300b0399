#include "runtime/devices/stage_plan.h"

#include "compiler/layout/varyings.h"

#include <llvm/ADT/STLExtras.h>

namespace patois::devices {

using data::Port;
using ir::TypeKind;
using layout::Varying;
using llvm::createStringError;

namespace {

/// Vulkan promises four, and every desktop driver has eight.
constexpr uint32_t mostTargets = 8;
constexpr Stage rasterOrder[] = {Stage::Vertex,        Stage::Hull, Stage::Domain,  Stage::Geometry,
                                 Stage::Amplification, Stage::Mesh, Stage::Fragment};

struct Leaf : Link {
  std::string semantic;
  /// A matrix whose vectors are its columns, as a buffer holds it.
  ir::TypeId byColumns;
  bool isUsed = true;
  /// Of a mesh shader's primitives, or for dual-source blending.
  bool isApart = false;
};

struct Interface {
  Stage stage = Stage::None;
  std::string name;
  std::vector<Leaf> inputs;
  std::vector<Leaf> outputs;
  /// Of its input with the semantic `SV_Position`.
  std::string position = "position";
};

std::string typeText(const Link& link) {
  return scalarName(link.scalar) + (link.components > 1 ? std::to_string(link.components) : "");
}

/// Finds the leaves of each stage's varyings.
class Surveyor {
public:
  Surveyor(const ir::Module& module, const layout::ProgramLayout& parameters)
      : module(module), types(module.types), parameters(parameters) {}

  Interface survey(const ir::EntryPoint& entry, const layout::StageInterface& varyings) const {
    const ir::Function& function = module.functions[entry.function];
    Interface found{entry.stage, function.name};
    for (const auto [parameter, input, output] : llvm::zip(function.parameters, varyings.inputs, varyings.outputs)) {
      const ir::Type& type = types[parameter.type];
      const size_t before = found.outputs.size();
      if (input)
        add(*input, input->name.str(), found.inputs, &found.position);
      if (output)
        add(*output, output->name.str(), found.outputs);
      for (Leaf& leaf : llvm::drop_begin(found.outputs, before))
        leaf.isApart |= type.kind == TypeKind::Resource && ir::traitsOf(type).role == ir::ResourceRole::MeshPrimitives;
    }
    if (varyings.result)
      add(*varyings.result, "result", found.outputs);

    std::array<uint32_t, 2> next{};
    for (const auto& [global, position] : parameters.positions) {
      if (parameters[global].placement != layout::Placement::Varying)
        continue;
      const bool isOutput = module.globals[global].attributes.has(Attr::Out);
      const Varying varying = layout::layOutVarying(module, parameters, global, next.at(isOutput ? 1 : 0));
      add(varying, varying.name.str(), isOutput ? found.outputs : found.inputs);
    }
    return found;
  }

private:
  void add(const Varying& varying, const std::string& name, std::vector<Leaf>& leaves,
           std::string* position = nullptr) const {
    for (const Varying& part : varying.parts)
      add(part, name + "." + part.name.str(), leaves, position);
    if (position && varying.system == SystemValue::Position)
      *position = name;
    if (!varying.parts.empty() || !varying.location)
      return;

    const ir::Type* vector = &types[varying.type];
    uint32_t vectors = 0;
    for (; vector->kind == TypeKind::Array || vector->kind == TypeKind::Matrix; vector = &types[vector->element])
      vectors = std::max(vectors, 1U) * vector->count;
    if (vector->kind != TypeKind::Scalar && vector->kind != TypeKind::Vector)
      return;

    Leaf leaf{{name, vector->scalar == Scalar::Bool ? Scalar::UInt32 : vector->scalar, std::max(vector->count, 1U),
               vectors, *varying.location},
              varying.semantic};
    if (varying.isByColumns) {
      std::swap(leaf.components, leaf.vectors);
      leaf.byColumns = varying.type;
    }
    leaf.isApart = varying.blendIndex != 0;
    leaves.push_back(std::move(leaf));
  }

  const ir::Module& module;
  const ir::TypeTable& types;
  const layout::ProgramLayout& parameters;
};

llvm::Error checkStages(const StagePlan& plan) {
  const auto count = [&](Stage stage) {
    return llvm::count_if(plan.entries, [&](const StagePlan::Entry& entry) { return entry.stage == stage; });
  };
  const StageSet family = plan.kind == StagePlan::Raster ? stages::Drawing
                          : plan.kind == StagePlan::Rays ? stages::Rays
                                                         : StageSet(Stage::Compute);
  for (const StagePlan::Entry& entry : plan.entries) {
    if (!family.has(entry.stage))
      return createStringError("a " + nameOf(plan.entries[0].stage) + " and a " + nameOf(entry.stage) +
                               " shader make no pipeline: choose the stages with -entry");
    if (count(entry.stage) > 1 && (plan.kind != StagePlan::Rays || entry.stage == Stage::RayGeneration))
      return createStringError("there are several " + nameOf(entry.stage) + " shaders: choose the stages with -entry");
  }

  for (const auto& [stage, needed] :
       {std::pair(Stage::Hull, Stage::Domain), {Stage::Domain, Stage::Hull}, {Stage::Amplification, Stage::Mesh}})
    if (plan.has(stage) && !plan.has(needed))
      return createStringError("the " + nameOf(stage) + " shader needs a " + nameOf(needed) + " shader");
  for (const Stage stage : {Stage::Vertex, Stage::Hull, Stage::Geometry})
    if (plan.has(stage) && plan.has(Stage::Mesh))
      return createStringError("a mesh and a " + nameOf(stage) +
                               " shader make no pipeline: choose the stages with -entry");
  if (plan.kind == StagePlan::Rays && !plan.has(Stage::RayGeneration))
    return createStringError("the " + nameOf(plan.entries[0].stage) + " shader needs a raygeneration shader");
  return llvm::Error::success();
}

/// Vulkan joins stages by locations, and leaves an input without its output undefined.
llvm::Error checkJoin(const Interface& from, const Interface& to) {
  for (const Leaf& input : to.inputs) {
    const auto output = llvm::find_if(from.outputs, [&](const Leaf& each) {
      return each.location <= input.location && input.location < each.location + each.locations();
    });
    const bool isGiven = output != from.outputs.end();
    const bool fits = isGiven && isReal(output->scalar) == isReal(input.scalar) &&
                      bitWidth(output->scalar) == bitWidth(input.scalar) && output->components >= input.components;
    if (input.isUsed && !fits)
      return createStringError("'" + to.name + "' reads '" + input.name + "', a " + typeText(input) + " at location " +
                               llvm::Twine(input.location) + ", where '" + from.name + "' writes " +
                               (isGiven ? "the " + typeText(*output) + " '" + output->name + "'" : "nothing"));
  }
  return llvm::Error::success();
}

class RasterPlanner {
public:
  RasterPlanner(ir::Module& module, data::Kernel& kernel, StagePlan& plan)
      : types(module.types), kernel(kernel), plan(plan) {}

  /// The stages are in their order.
  llvm::Error run(llvm::ArrayRef<Interface> stages) {
    for (size_t i = 1; i < stages.size(); ++i)
      if (llvm::Error error = checkJoin(stages[i - 1], stages[i]))
        return error;

    if (!plan.has(Stage::Mesh))
      addAttributes(stages.front());
    addTargets(stages.back());
    addPort(Port::Depth, {data::depthName}, {});

    for (const PlannedPort& port : plan.ports)
      if (bitWidth(port.scalar) == 64)
        return createStringError("'" + port.name + "' has 64-bit numbers, which cannot be drawn with");
    return llvm::Error::success();
  }

private:
  ir::TypeId typeOf(const Link& link) {
    const ir::TypeId vector =
        link.components == 1 ? types.scalar(link.scalar) : types.vector(link.scalar, link.components);
    return link.vectors == 0 ? vector : types.array(vector, link.vectors);
  }

  Port& addPort(Port::Kind kind, const Link& link, ir::TypeId element) {
    element = element ? element : typeOf(link);
    const bool isWritten = kind == Port::Target || kind == Port::Depth;
    const ir::TypeId buffer = types.intern({.kind = TypeKind::Resource,
                                            .resource = ir::ResourceKind::StructuredBuffer,
                                            .flavor = ir::ResourceTraits{.isWritable = isWritten}.flavor(),
                                            .element = element,
                                            .name = typeText(link) + "[]"});
    // No device draws to three channels, so such a target has room for four.
    const layout::Rules rules = isWritten ? layout::Rules::Std430 : layout::Rules::C;

    data::Descriptors& descriptors = *kernel.descriptors;
    Port& port = descriptors.ports.emplace_back(Port{
        kind, {.name = Name(link.name), .type = buffer, .placement = layout::Placement::Descriptor, .rules = rules}});
    descriptors.offsets[&port.parameter] = kernel.launchBytes;
    plan.ports.push_back({link, kind, kernel.launchBytes,
                          descriptors.layoutFor(types, rules).strideOf(element, ir::AddressSpace::Device)});
    kernel.launchBytes += sizeof(data::DescriptorSlot);
    return port;
  }

  void addAttributes(const Interface& first) {
    plan.coversTarget = first.stage == Stage::Fragment;
    std::vector<Link> passed;
    uint32_t freeLocation = 0;
    for (const Leaf& leaf : first.inputs) {

      Port& port = addPort(Port::Attribute, passed.emplace_back(leaf), leaf.byColumns);
      freeLocation = std::max(freeLocation, leaf.location + leaf.locations());
      if (!leaf.isUsed || plan.coversTarget)
        port.defaults.resize(size_t{leaf.components} * leaf.locations());

      // The target is a corner of one triangle, whose sides are twice as long.
      const bool isPlace = leaf.components == 2 && leaf.vectors == 0 && isReal(leaf.scalar) &&
                           (leaf.semantic.empty() || leaf.semantic == "TEXCOORD" || leaf.semantic == "UV");
      if (plan.coversTarget && isPlace) {
        port.defaults = {0, 0, 0, 2, 2, 0};
        port.isFixed = true;
      }
    }

    if (first.stage != Stage::Vertex) {
      passed.push_back(
          {.name = plan.coversTarget ? "$corners" : first.position, .components = 4, .location = freeLocation});
      Port& position = addPort(Port::Attribute, passed.back(), {});
      position.isFixed = plan.coversTarget;
      if (plan.coversTarget)
        position.defaults = {-1, -1, 0, 1, -1, 3, 0, 1, 3, -1, 0, 1};
      plan.vertexPartner = vertexPartner(passed);
    }
    if (!plan.coversTarget)
      addPort(Port::Indices, {data::indicesName, Scalar::UInt32}, {});
  }

  void addTarget(const Link& link, uint32_t location) {
    const Scalar scalar = isReal(link.scalar) ? Scalar::Float : isSigned(link.scalar) ? Scalar::Int32 : Scalar::UInt32;
    addPort(
        Port::Target,
        {data::targetName(location), bitWidth(link.scalar) == 64 ? link.scalar : scalar, link.components, 0, location},
        {});
  }

  void addTargets(const Interface& last) {
    if (last.stage == Stage::Fragment) {
      for (const Leaf& leaf : last.outputs)
        for (uint32_t i = 0; i < leaf.locations() && !leaf.isApart; ++i)
          addTarget(leaf, leaf.location + i);
      return;
    }

    std::vector<Link> shown;
    uint32_t targets = 0;
    addTarget({.components = 4}, targets++);
    for (const Leaf& leaf : last.outputs) {
      if (leaf.isApart || bitWidth(leaf.scalar) == 64 || targets + leaf.locations() > mostTargets)
        continue;
      shown.push_back(leaf);
      for (uint32_t i = 0; i < leaf.locations(); ++i)
        addTarget(leaf, targets++);
    }
    plan.fragmentPartner = fragmentPartner(shown);
  }

  ir::TypeTable& types;
  data::Kernel& kernel;
  StagePlan& plan;
};

/// What the parameters of a stage say of the primitives that it takes.
llvm::Error notePrimitives(const ir::Module& module, const ir::EntryPoint& entry, StagePlan& plan) {
  for (const ir::Parameter& parameter : module.functions[entry.function].parameters) {
    const ir::Type& type = module.types[parameter.type];
    if (type.kind == TypeKind::Resource && ir::traitsOf(type).role == ir::ResourceRole::InputPatch)
      plan.patchPoints = type.count;
    for (const Attr primitive : layout::inputPrimitives)
      plan.inputPrimitive = parameter.attributes.has(primitive) ? primitive : plan.inputPrimitive;
    if (entry.stage == Stage::Mesh && parameter.attributes.has(Attr::Payload) && !plan.has(Stage::Amplification))
      return createStringError("the mesh shader takes a payload, so it needs an amplification shader");
  }
  if (entry.stage == Stage::Hull && plan.patchPoints == 0)
    plan.patchPoints = entry.attributes.number(Attr::OutputControlPoints).value_or(1);
  return llvm::Error::success();
}

/// Another compiler's code may read any input, but nothing is known to be wrong with it.
void markUnused(Interface& interface, const shader::Shader* legal, size_t entry, bool isFirst) {
  for (Leaf& leaf : interface.inputs)
    leaf.isUsed = !legal ? isFirst : llvm::any_of(legal->used[entry], [&](ir::GlobalId global) {
      const shader::Variable& variable = (*legal)[global];
      return variable.storage == shader::Storage::Input && variable.locationCount != 0 &&
             variable.location == leaf.location && !variable.isPerPatch;
    });
}

} // namespace

llvm::Expected<StagePlan> planStages(ir::Module& module, const shader::Shader* legal, data::Kernel& kernel) {
  StagePlan plan;
  for (const auto [index, entry] : llvm::enumerate(module.entryPoints))
    if (entry.stage != Stage::Patch)
      plan.entries.push_back({entry.stage, module.functions[entry.function].name, static_cast<uint32_t>(index + 1)});
  if (plan.entries.size() == 1)
    plan.entries[0].name = "main";

  const Stage first = plan.entries[0].stage;
  plan.kind = stages::Drawing.has(first) ? StagePlan::Raster
              : stages::Rays.has(first)  ? StagePlan::Rays
                                         : StagePlan::Compute;
  if (llvm::Error error = checkStages(plan))
    return error;
  if (plan.kind != StagePlan::Raster)
    return plan;

  const layout::ProgramLayout& parameters = kernel.descriptors->parameters;
  const std::vector<layout::StageInterface> varyings = layout::layOutVaryings(module, parameters);
  std::vector<Interface> ordered;
  for (const Stage stage : rasterOrder)
    for (const auto [index, planned] : llvm::enumerate(plan.entries)) {
      if (planned.stage != stage)
        continue;
      const ir::EntryPoint& entry = module.entryPoints[planned.scope - 1];
      ordered.push_back(Surveyor(module, parameters).survey(entry, varyings[planned.scope - 1]));
      markUnused(ordered.back(), legal, index, ordered.size() == 1);
      if (llvm::Error error = notePrimitives(module, entry, plan))
        return error;
    }

  if (llvm::Error error = RasterPlanner(module, kernel, plan).run(ordered))
    return error;
  return plan;
}

} // namespace patois::devices
