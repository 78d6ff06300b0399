#include "compiler/probe/describe.h"

#include "analysis/ir/print.h"
#include "analysis/ir/resources.h"
#include "analysis/ir/walk.h"
#include "compiler/autodiff/by_value.h"
#include "compiler/autodiff/session.h"
#include "compiler/layout/layout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace patois::probe {
using namespace ir;
namespace {

constexpr size_t mostLeaves = 16384;

std::optional<Memory::Kind> memoryKindOf(const Type& type) {
  if (type.kind == TypeKind::Pointer)
    return Memory::Buffer;
  if (type.kind != TypeKind::Resource)
    return std::nullopt;
  switch (type.resource) {
  case ResourceKind::StructuredBuffer:
  case ResourceKind::TexelBuffer: return Memory::Buffer;
  case ResourceKind::ByteAddressBuffer: return Memory::Bytes;
  case ResourceKind::Texture: return Memory::Texture;
  case ResourceKind::Sampler: return Memory::Sampler;
  default: return std::nullopt;
  }
}

/// Only the code says what the bytes of a buffer of gradients are.
bool addsOnlyHalves(const Module& module) {
  const auto reaches = [&](llvm::StringRef method) {
    return llvm::any_of(llvm::seq(module.functions.size()), [&](uint32_t index) {
      const Function& function = module.functions[FunctionId(index)];
      return function.fromLibrary && llvm::StringRef(function.name).contains(method);
    });
  };
  return reaches("InterlockedAddF16") && !reaches("InterlockedAddF32");
}

class Describer {
public:
  Describer(specialize::Specializer& specializer, FunctionId id)
      : tangents(specializer.differentiator.session().tangents), module(specializer.module), types(module.types),
        function(module.functions[id]) {}

  llvm::Expected<Shape> run(llvm::ArrayRef<std::string> boundNames) {
    const uint32_t globalCount = module.globals.size();
    for (const auto [index, parameter] : llvm::enumerate(function.parameters))
      if (parameter.passing == ir::Passing::Reference)
        problem = "'" + nameOf(static_cast<int>(index)) + "' is passed by reference";
      else if (parameter.passing != ir::Passing::Out)
        addArgument(static_cast<int>(index), parameter);
    for (uint32_t i = 0; i < globalCount; ++i)
      addGlobal(GlobalId(i), boundNames);
    for (const int output : autodiff::outputsOf(types, function))
      addResult(output);
    if (!problem.empty())
      return llvm::createStringError(problem);
    return std::move(shape);
  }

private:
  std::string nameOf(int index) const {
    if (index < 0)
      return "result";
    const Name name = function.values[function.blocks[function.body].parameters[index]].name;
    return name ? name.str() : "argument" + std::to_string(index + 1);
  }

  void addArgument(int index, const Parameter& parameter) {
    const Type& type = types[parameter.type];
    const bool isInterface = type.kind == TypeKind::Union && !type.fields.empty();
    Port port{.name = nameOf(index), .index = index, .held = isInterface ? type.fields.back().type : parameter.type};
    const size_t firstMemory = shape.memories.size();
    addPort(port, parameter.differentiable && !isInterface, shape.inputs, &shape.memories);
    if (shape.memories.size() != firstMemory) {
      port.parameter = "__argument" + std::to_string(index);
      port.global = module.globals.add({.name = port.parameter, .type = port.held, .place = parameter.place});
    }
    finish(std::move(port), firstMemory);
  }

  void addGlobal(GlobalId id, llvm::ArrayRef<std::string> boundNames) {
    const Global& global = module.globals[id];
    const bool isParameter = global.kind == GlobalKind::Parameter;
    const auto names = [&](llvm::StringRef name) {
      return name.take_until([](char c) { return c == '.' || c == '['; }) == global.name;
    };
    if (!isParameter && llvm::none_of(boundNames, names))
      return;
    // The members of a `cbuffer` are named without it.
    Port port{.kind = isParameter ? Port::Global : Port::Preset,
              .name = global.name.starts_with('$') ? "" : global.name,
              .parameter = isParameter ? global.name : "",
              .global = id,
              .held = global.type};
    const size_t firstMemory = shape.memories.size();
    addPort(port, false, shape.inputs, isParameter ? &shape.memories : nullptr);
    finish(std::move(port), firstMemory);
  }

  void finish(Port port, size_t firstMemory) {
    for (Memory& memory : llvm::drop_begin(shape.memories, firstMemory))
      memory.path.insert(0, port.parameter);
    shape.ports.push_back(std::move(port));
  }

  void addResult(int index) {
    Port port{
        .name = nameOf(index), .index = index, .held = index < 0 ? function.result : function.parameters[index].type};
    std::vector<Memory> unchanged;
    addPort(port, index < 0 ? function.resultDifferentiable : function.parameters[index].differentiable, shape.outputs,
            &unchanged);
    shape.results.push_back(std::move(port));
  }

  void addPort(Port& port, bool isDifferentiable, std::vector<Leaf>& leaves, std::vector<Memory>* memories) {
    port.type = typeName(types, port.held);
    port.first = leaves.size();
    port.isDifferentiable = isDifferentiable && tangents.typeOf(port.held);
    addParts({port.name, "", {}, port.isDifferentiable}, port.held, leaves, memories);
    port.count = leaves.size() - port.first;
  }

  /// `whole` has the name and path of a value of the type. Without `memories`, it must be plain data.
  void addParts(const Leaf& whole, TypeId id, std::vector<Leaf>& leaves, std::vector<Memory>* memories) {
    const Type& type = types[id];
    if (memories && layout::isBlock(type))
      return addParts({whole.name, whole.path}, type.element, leaves, memories);
    if (const std::optional<Memory::Kind> kind = memoryKindOf(type); kind && memories) {
      Memory memory{*kind, whole.name, whole.path, typeName(types, id),
                    type.kind == TypeKind::Pointer || ir::traitsOf(type).isWritable};
      addParts({whole.name + "[0]"}, type.element, memory.element, nullptr);
      if (*kind == Memory::Bytes && addsOnlyHalves(module))
        memory.element.front().scalar = Scalar::Half;
      memories->push_back(std::move(memory));
      return;
    }
    if (type.kind > TypeKind::Struct || (type.kind == TypeKind::Array && type.count == 0) ||
        (whole.isDifferentiable && tangents.isHandle(id)))
      problem = "'" + whole.name + "' has the type '" + typeName(types, id) + "', which is not plain data";
    else if (leaves.size() == mostLeaves)
      problem = "it takes or gives more than " + std::to_string(mostLeaves) + " numbers outside buffers";
    else if (type.kind == TypeKind::Scalar)
      leaves.push_back({whole.name, whole.path, type.scalar, whole.isDifferentiable});
    for (uint32_t i = 0; problem.empty() && i < elementCount(type); ++i) {
      const std::string step =
          type.kind == TypeKind::Struct ? "." + type.fields[i].name.str() : "[" + std::to_string(i) + "]";
      const std::string name = type.kind == TypeKind::Vector && type.count <= 4 ? whole.name + '.' + "xyzw"[i]
                               : whole.name.empty()                             ? step.substr(1)
                                                                                : whole.name + step;
      addParts({name, whole.path + step, {}, whole.isDifferentiable && tangents.partOf(id, i) >= 0},
               elementType(type, i), leaves, memories);
    }
  }

  autodiff::Tangents& tangents;
  Module& module;
  TypeTable& types;
  const Function& function;
  Shape shape;
  std::string problem;
};

} // namespace

llvm::Expected<Shape> describe(specialize::Specializer& specializer, FunctionId function,
                               llvm::ArrayRef<std::string> boundNames) {
  return Describer(specializer, function).run(boundNames);
}

} // namespace patois::probe
