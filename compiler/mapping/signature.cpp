#include "compiler/mapping/signature.h"

#include "analysis/ir/print.h"
#include "analysis/ir/resources.h"
#include "analysis/ir/walk.h"
#include "compiler/autodiff/by_value.h"
#include "compiler/autodiff/session.h"
#include "compiler/layout/layout.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace patois::mapping {

using ir::ResourceKind;
using ir::TypeId;
using ir::TypeKind;

namespace {

constexpr size_t mostLeaves = 4096;

/// False unless the type is numbers alone.
bool findShape(const ir::TypeTable& types, TypeId id, Leaf& leaf) {
  const ir::Type& type = types[id];
  if (type.kind == TypeKind::Scalar) {
    leaf.scalar = type.scalar;
    return true;
  }
  if (type.kind < TypeKind::Vector || type.kind > TypeKind::Array || type.count == 0)
    return false;

  leaf.shape.push_back(type.count);
  return findShape(types, type.element, leaf);
}

bool isTensor(const ir::Type& type) { return type.name.starts_with("TensorView<") && type.fields[0].name == "__data"; }

bool isDiffTensor(const ir::TypeTable& types, const ir::Type& type) {
  return type.name.starts_with("DiffTensorView<") && type.fields.size() == 2 && isTensor(types[type.fields[0].type]) &&
         types[type.fields[1].type].name == "AtomicAdd";
}

bool isBuffer(const ir::Type& type) {
  if (type.kind == TypeKind::Pointer)
    return type.space == ir::AddressSpace::Device;
  return type.kind == TypeKind::Resource && type.resource <= ResourceKind::ByteAddressBuffer &&
         ir::traitsOf(type).role == ir::ResourceRole::Plain;
}

bool isBufferBlock(const sema::Program& program, Place place) {
  return place && program.unit(place.unit).tree(place.tree)[place.node].kind == syntax::Kind::BufferBlock;
}

class Describer {
public:
  explicit Describer(specialize::Specializer& specializer)
      : specializer(specializer), tangents(specializer.differentiator.session().tangents), module(specializer.module),
        types(module.types), globalCount(module.globals.size()) {}

  llvm::Expected<Signature> ofFunction(ir::FunctionId id) {
    const ir::Function& function = module.functions[id];
    const patois::Signature declared = specializer.program.signatureOf(specializer.termOf(id));
    if (declared.error)
      problem = "it throws";
    isDifferentiable = declared.differentiability != Differentiability::None;

    for (const auto [index, parameter] : llvm::enumerate(function.parameters))
      if (parameter.passing == ir::Passing::Reference)
        problem = "'" + nameOf(function, static_cast<int>(index)) + "' is passed by reference";
      else if (parameter.passing != ir::Passing::Out)
        addArgument(function, static_cast<int>(index), declared);
    for (const uint32_t global : llvm::seq(globalCount))
      addGlobal(ir::GlobalId(global), true);
    for (const int output : autodiff::outputsOf(types, function))
      addResult(function, output);
    return finish();
  }

  llvm::Expected<Signature> ofKernel(TermId kernel) {
    const sema::Program& program = specializer.program;
    const auto isOwn = [&](uint32_t global) {
      return llvm::any_of(program[program[kernel].decl].parameters, [&](DeclId parameter) {
        return program[parameter].place == module.globals[ir::GlobalId(global)].place;
      });
    };
    for (const bool areOwn : {true, false})
      for (const uint32_t global : llvm::seq(globalCount))
        if (isOwn(global) == areOwn)
          addGlobal(ir::GlobalId(global), !areOwn);
    return finish();
  }

private:
  /// What a part inherits from those around it.
  struct Where {
    std::string name;
    std::string path;
    Leaf::Derivative derivative = Leaf::None;
    bool isOutput = false;
  };

  llvm::Expected<Signature> finish() {
    if (!problem.empty())
      return llvm::createStringError(problem);
    return std::move(signature);
  }

  static std::string nameOf(const ir::Function& function, int index) {
    if (index < 0)
      return "result";
    const Name name = function.values[function.blocks[function.body].parameters[index]].name;
    return name ? name.str() : "argument" + std::to_string(index + 1);
  }

  Leaf::Derivative derivativeOf(TypeId type, bool isDeclared) {
    return !isDifferentiable || !tangents.typeOf(type) ? Leaf::None : isDeclared ? Leaf::Carried : Leaf::Detached;
  }

  void addArgument(const ir::Function& function, int index, const patois::Signature& declared) {
    const ir::Parameter& own = function.parameters[index];
    const std::string name = nameOf(function, index);
    Parameter parameter{describe(name, own.type, {name, "", derivativeOf(own.type, own.differentiable)}), index};
    for (const SignatureParameter& written : declared.parameters)
      if (written.name == name && written.hasDefault)
        parameter.defaulted = written.decl;
    signature.parameters.push_back(std::move(parameter));
  }

  void addResult(const ir::Function& function, int index) {
    const TypeId type = index < 0 ? function.result : function.parameters[index].type;
    const bool isDeclared = index < 0 ? function.resultDifferentiable : function.parameters[index].differentiable;
    const std::string name = nameOf(function, index);
    signature.results.push_back({describe(name, type, {name, "", derivativeOf(type, isDeclared), true}), index});
  }

  /// Each takes a name of ours, since the user's may clash.
  std::string rename(ir::GlobalId global) { return module.globals[global].name = "g" + std::to_string(global.index); }

  void addGlobal(ir::GlobalId id, bool isGlobal) {
    const ir::Global global = module.globals[id];
    if (global.kind != ir::GlobalKind::Parameter)
      return;

    const std::string path = rename(id);
    const auto add = [&](const std::string& name, TypeId type, const std::string& at) {
      Parameter parameter{describe(name, type, {name, at}), -1, isGlobal};
      parameter.global = id;
      signature.parameters.push_back(std::move(parameter));
    };
    if (!isBufferBlock(specializer.program, global.place) || !layout::isBlock(types[global.type]))
      return add(global.name, global.type, path);
    // The members of a `cbuffer` are named without it.
    for (const ir::Field& field : types[types[global.type].element].fields)
      add(field.name.str(), field.type, path + "." + field.name.str());
  }

  bool hasBitFields(TypeId id) const {
    return llvm::any_of(llvm::seq(types[id].fields.size()),
                        [&](size_t field) { return specializer.types.bitFieldOf(id, field); });
  }

  /// None for a struct or a list.
  std::optional<Leaf> leafFor(TypeId id, const Where& where) {
    const ir::Type& type = types[id];
    Leaf leaf{.name = where.name, .type = ir::typeName(types, id), .parameter = signature.parameters.size()};
    if (findShape(types, id, leaf)) {
      leaf.derivative = isReal(leaf.scalar) ? where.derivative : Leaf::None;
      return leaf;
    }

    leaf.shape.clear();
    const bool hasGradient = isDiffTensor(types, type);
    const ir::Type& view = hasGradient ? types[type.fields[0].type] : type;
    if (isTensor(view) || isBuffer(type)) {
      const TypeId element = isTensor(view) ? types[view.fields[0].type].element : type.element;
      const bool holdsNumbers = findShape(types, element, leaf);
      leaf.kind = isBuffer(type) ? Leaf::Buffer : holdsNumbers ? Leaf::Tensor : Leaf::Unusable;
      leaf.derivative = hasGradient ? Leaf::Carried : Leaf::None;
      leaf.isWritable = type.kind != TypeKind::Resource || ir::traitsOf(type).isWritable;
      if (!holdsNumbers)
        leaf.shape.clear();
      return leaf;
    }

    const bool hasParts = type.kind == TypeKind::Struct ? !hasBitFields(id) && !type.element
                                                        : type.kind == TypeKind::Array && type.count != 0;
    leaf.kind = Leaf::Unusable;
    return hasParts || layout::isBlock(type) ? std::nullopt : std::optional(leaf);
  }

  /// A gradient is given field by field, so the tangent must have nothing else.
  void checkTangent(TypeId id, const Where& where) {
    if (where.derivative != Leaf::Carried || types[id].kind != TypeKind::Struct || tangents.isOptional(id))
      return;
    const ir::Type& tangent = types[tangents.typeOf(id)];
    const auto isMapped = [&](size_t field) { return specializer.tangentOf(id).fields[field] >= 0; };
    const size_t mapped = llvm::count_if(llvm::seq(specializer.tangentOf(id).fields.size()), isMapped);
    if (tangents.isHandle(id) || tangent.kind != TypeKind::Struct || mapped != tangent.fields.size())
      signature.withoutDerivatives = "the derivative of '" + where.name + "' does not have the fields of its type";
  }

  Part describe(const std::string& name, TypeId id, Where where) {
    Part part{.name = name, .type = id};
    std::vector<Leaf>& leaves = where.isOutput ? signature.outputs : signature.inputs;
    if (leaves.size() == mostLeaves)
      problem = "it takes or gives more than " + std::to_string(mostLeaves) + " arrays";
    if (!problem.empty())
      return part;

    std::optional<Leaf> leaf = leafFor(id, where);
    const bool isMemory = leaf ? leaf->kind != Leaf::Numbers : layout::isBlock(types[id]);
    if (isMemory && where.isOutput) {
      problem = "'" + where.name + "' has the type '" + ir::typeName(types, id) + "', which no array can hold";
      return part;
    }
    if (isMemory && where.path.empty()) {
      part.global = module.globals.add({.type = id});
      where.path = rename(part.global);
    }

    if (leaf) {
      leaf->path = where.path;
      part.leaf = leaves.size();
      leaves.push_back(std::move(*leaf));
    } else if (isMemory) {
      const ir::GlobalId holder = part.global;
      part = describe(name, types[id].element, {where.name, where.path});
      part.global = holder;
    } else {
      addParts(part, where);
    }
    return part;
  }

  void addParts(Part& whole, const Where& where) {
    const ir::Type type = types[whole.type];
    whole.isList = type.kind == TypeKind::Array;
    checkTangent(whole.type, where);

    for (uint32_t i = 0; i < ir::elementCount(type) && problem.empty(); ++i) {
      const TypeId element = ir::elementType(type, i);
      const std::string name = whole.isList ? std::to_string(i) : type.fields[i].name.str();
      const std::string step = whole.isList ? "[" + name + "]" : "." + name;
      Where inner{where.name + step, where.path.empty() ? "" : where.path + step, where.derivative, where.isOutput};
      if (where.derivative == Leaf::Carried && tangents.partOf(whole.type, i) < 0)
        inner.derivative = derivativeOf(element, false);
      whole.parts.push_back(describe(name, element, inner));
    }
  }

  specialize::Specializer& specializer;
  autodiff::Tangents& tangents;
  ir::Module& module;
  ir::TypeTable& types;
  uint32_t globalCount;
  bool isDifferentiable = false;
  Signature signature;
  std::string problem;
};

} // namespace

llvm::Expected<Signature> describeFunction(specialize::Specializer& specializer, ir::FunctionId function) {
  return Describer(specializer).ofFunction(function);
}

llvm::Expected<Signature> describeKernel(specialize::Specializer& specializer, TermId kernel) {
  return Describer(specializer).ofKernel(kernel);
}

} // namespace patois::mapping
