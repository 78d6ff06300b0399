// The function that starts a shader of any stage. It has the shader's varyings for parameters, initialises the statics
// that the shader reaches, and calls it.
#include "analysis/ir/resources.h"
#include "analysis/ir/walk.h"
#include "compiler/specialize/attributes.h"
#include "compiler/specialize/specializer.h"
#include "compiler/transforms/passes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

namespace patois::specialize {

using ir::GlobalId;
using ir::TypeKind;
using ir::ValueId;

namespace {

bool holdsDescriptor(const ir::TypeTable& types, ir::TypeId id) {
  const ir::Type& type = types[id];
  if (type.kind == TypeKind::Resource)
    return ir::traitsOf(type).role < ir::ResourceRole::InputPatch;
  return (type.kind == TypeKind::Array && holdsDescriptor(types, type.element)) ||
         llvm::any_of(type.fields, [&](const ir::Field& field) { return holdsDescriptor(types, field.type); });
}

bool holdsSemantic(const ir::TypeTable& types, ir::TypeId id) {
  return llvm::any_of(types[id].fields, [&](const ir::Field& field) {
    return field.attributes.has(Attr::Semantic) || holdsSemantic(types, field.type);
  });
}

/// Without `uniform`, a parameter is the host's to set when nothing else could give it.
bool isUniform(const ir::TypeTable& types, const ir::Parameter& parameter, Stage stage) {
  const ir::Attributes& attributes = parameter.attributes;
  if (attributes.has(Attr::Uniform))
    return true;
  if (attributes.has(Attr::Semantic) || holdsSemantic(types, parameter.type))
    return false;
  const bool hasNoVaryings = stage == Stage::Compute || stage == Stage::RayGeneration || stage == Stage::Intersection ||
                             stage == Stage::Amplification || (stage == Stage::Mesh && !attributes.has(Attr::Payload));
  return holdsDescriptor(types, parameter.type) ||
         (hasNoVaryings && parameter.passing == ir::Passing::In && types[parameter.type].kind != TypeKind::Resource);
}

} // namespace

void Specializer::declareShaderParameters() {
  llvm::DenseSet<ModuleId> seen;
  declareParameters(main, seen);
}

void Specializer::readGroupSize(TermId function, ir::EntryPoint& entry) {
  const DeclId decl = program[function].decl;
  const Place attribute = program.attributeOf(decl, Attr::NumThreads);
  if (!attribute) {
    for (const auto [size, name] :
         llvm::zip(entry.groupSize, std::array{Attr::LocalSizeX, Attr::LocalSizeY, Attr::LocalSizeZ}))
      size = entry.attributes.number(name).value_or(1);
    return;
  }
  const syntax::Tree& tree = program.unit(attribute.unit).tree(attribute.tree);
  for (const auto [size, constant, argument] :
       llvm::zip(entry.groupSize, entry.groupSizeConstants, tree.children(attribute.node).drop_front())) {
    if (tree[argument].kind == syntax::Kind::Name)
      for (const TermId named : program.resolveName(program[decl].module, tree[argument].name.text()))
        if (program[named].kind == TermKind::Named && isSpecializationConstant(program[named].decl))
          constant = globalFor(named);
    if (constant)
      continue;
    TermId known = program.integerArgument(decl, argument);
    known = known ? program.substitute(known, function) : known;
    if (known && program[known].kind == TermKind::Integer && program[known].value > 0)
      size = program[known].value;
    else
      unsupported("a group size that is not a positive constant");
  }
}

void Specializer::initializeReached(ir::Builder& out, ir::FunctionId root) {
  llvm::SetVector<GlobalId> mentioned;
  for (const ir::FunctionId reachedId : transforms::reachableFrom(module, root)) {
    const ir::Function& function = module.functions[reachedId];
    ir::forEachInst(function, function.body, [&](ir::InstId id) {
      if (const ir::Inst& inst = function.insts[id]; inst.op == ir::Op::GlobalAddress)
        mentioned.insert(GlobalId(inst.immediates[0]));
    });
  }
  std::vector<GlobalId> ordered(mentioned.begin(), mentioned.end());
  llvm::sort(ordered);
  llvm::DenseSet<GlobalId> done;
  for (const GlobalId global : ordered)
    initialize(out, global, done);
}

llvm::SmallVector<ValueId, 4> Specializer::declareShader(TermId function, Stage stage) {
  const DeclId decl = program[function].decl;
  origin = program[decl].place;
  const Signature signature = flatSignature(function);
  ir::EntryPoint entry{.stage = stage, .attributes = attributesOf(program, decl, function, true)};
  for (const SignatureParameter& parameter : signature.parameters)
    types.expose(parameter.type);
  const ir::Function& declared = module.functions[functionFor(function)];
  entry.function = module.functions.add({.name = program[decl].name.str(), .place = origin, .result = declared.result});
  readGroupSize(function, entry);

  ir::Builder out(module.types, module.functions[entry.function]);
  out.block = out.function.body = out.newBlock();
  llvm::SmallVector<ValueId, 4> arguments;
  for (const auto [written, given] : llvm::zip(signature.parameters, declared.parameters)) {
    ir::Parameter parameter = given;
    parameter.attributes = attributesOf(program, written.decl, function);
    parameter.semantic = Name(parameter.attributes.word(Attr::Semantic));
    out.place = parameter.place = parameter.attributes.place;
    const bool isValue = parameter.passing == ir::Passing::In;
    if (!isUniform(module.types, parameter, stage)) {
      out.function.parameters.push_back(parameter);
      arguments.push_back(out.addParameter(
          out.function.body, isValue ? parameter.type : module.types.pointer(parameter.type), written.name));
      continue;
    }
    const GlobalId global = module.globals.add({written.name.str(), ir::GlobalKind::Parameter, parameter.type,
                                                parameter.place, parameter.attributes, entry.function});
    const ValueId value = out.load(out.emit(module.types.pointer(parameter.type, ir::AddressSpace::Device),
                                            ir::Op::GlobalAddress, {}, {global.index}));
    arguments.push_back(isValue ? value : out.variable(parameter.type));
    if (!isValue)
      out.store(arguments.back(), value);
  }

  module.entryPoints.push_back(entry);
  return arguments;
}

bool Specializer::addShader(TermId function, Stage stage) {
  const DeclId decl = program[function].decl;
  checkEntryPoint(function, stage);
  if (!infoOf(options.target).stages.has(stage))
    return false;

  declareShaderParameters();
  const llvm::SmallVector<ValueId, 4> arguments = declareShader(function, stage);
  const ir::EntryPoint entry = module.entryPoints.back();
  ir::Builder out(module.types, module.functions[entry.function], module.functions[entry.function].body);
  const ir::FunctionId shader = functionFor(function);
  if (!defineReachable(shader))
    return false;
  for (uint32_t i = 0; i < module.globals.size(); ++i)
    if (const ir::FunctionId value = module.globals[GlobalId(i)].initializer; value && !defineReachable(value))
      return false;
  initializeReached(out, shader);
  out.place = origin = program[decl].place;
  const ValueId result = out.call(out.function.result, shader, arguments);
  out.emit(module.types.voidType(), ir::Op::Return, result ? llvm::ArrayRef(result) : llvm::ArrayRef<ValueId>());
  if (stage != Stage::Hull || !entry.attributes.has(Attr::PatchConstantFunc))
    return true;
  const auto found = program.resolveName(program[decl].module, entry.attributes.word(Attr::PatchConstantFunc));
  if (found.size() == 1 && !program[found[0]].hasParameters)
    return addShader(found[0], Stage::Patch);
  unsupported("a patch constant function that is overloaded or generic");
  return false;
}

} // namespace patois::specialize
