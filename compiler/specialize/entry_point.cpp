// Globals, and the function that starts a thread: it initialises the statics, gathers the arguments and calls the
// kernel.
#include "analysis/ir/walk.h"
#include "compiler/specialize/attributes.h"
#include "compiler/specialize/specializer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace patois::specialize {

using ir::GlobalId;
using ir::ValueId;

namespace {

constexpr int64_t mostThreadsInGroup = 1024;

/// Gives the entry point that is being built a further parameter.
ValueId addGroupIdParameter(ir::Builder& out, ir::TypeId type) {
  const Name semantic("SV_GROUPID");
  ir::Parameter parameter{.type = type, .semantic = semantic, .place = out.function.place};
  parameter.attributes.all.push_back({.kind = Attr::Semantic, .words = {semantic}});
  out.function.parameters.push_back(parameter);
  return out.addParameter(out.function.body, type);
}

} // namespace

bool Specializer::isSpecializationConstant(DeclId id) const {
  if (!options.isShader || program[id].kind != DeclKind::Global || program.isInLibrary(program[id].place))
    return false;
  const ir::Attributes attributes = attributesOf(program, id);
  return attributes.has(Attr::ConstantId) || attributes.has(Attr::SpecializationConstant);
}

bool Specializer::isConstant(DeclId id) const {
  const Decl& global = program[id];
  return !isSpecializationConstant(id) && global.has(Trait::Const) && !global.has(Trait::Uniform) &&
         (global.has(Trait::Static) || global.has(Trait::Defined));
}

bool Specializer::isInitializedInPlace(DeclId global) {
  const sema::Body* body = program[program[global].parent].isFunction() ? program.bodyOf(global) : nullptr;
  return body && body->readsOuterLocals();
}

GlobalId Specializer::initializationFlagFor(TermId term) {
  GlobalId& flag = initializationFlags[term];
  const Decl& decl = program[program[term].decl];
  if (!flag)
    flag = module.globals.add(
        {decl.name.str() + ".isSet", ir::GlobalKind::Static, module.types.scalar(Scalar::Bool), decl.place});
  return flag;
}

GlobalId Specializer::globalFor(TermId term) {
  if (const GlobalId known = globals.lookup(term))
    return known;
  const Decl& decl = program[program[term].decl];
  const TermId type = program.substitute(program.typeOf(term), term);
  ir::Global global{decl.name.str(), ir::GlobalKind::Parameter, {}, decl.place};
  checkImported(program[term].decl);
  if (decl.has(Trait::GroupShared))
    global.kind = ir::GlobalKind::GroupShared;
  else if ((decl.has(Trait::Static) && !isSpecializationConstant(program[term].decl)) || isConstant(program[term].decl))
    global.kind = ir::GlobalKind::Static;
  else
    types.expose(type);
  global.type = types.of(type);
  global.isConstant = global.kind == ir::GlobalKind::Static && isConstant(program[term].decl);
  if (types.needsAttributes(global.type))
    global.attributes = attributesOf(program, program[term].decl, term);
  if (isSpecializationConstant(program[term].decl) && program.bodyOf(program[term].decl))
    global.initializer = functionFor(term);
  const GlobalId id = globals[term] = module.globals.add(global);
  if (global.kind == ir::GlobalKind::Static && (isConstant(program[term].decl) || program.bodyOf(program[term].decl)) &&
      !isInitializedInPlace(program[term].decl)) {
    const ir::FunctionId initializer = functionFor(term);
    initializers[id] = initializer;
    // So that a table's constants stand beside their store.
    module.functions[initializer].forceInline |= global.isConstant;
  }
  return id;
}

/// Unused ones too: the host may bind them, and print them.
void Specializer::declareParameters(ModuleId id, llvm::DenseSet<ModuleId>& seen) {
  if (!seen.insert(id).second)
    return;
  const sema::Module source = program.module(id);
  const auto declareImported = [&] {
    for (const ModuleId imported : source.imports)
      declareParameters(imported, seen);
  };
  // Bindings go to a module before its imports.
  if (!options.isShader)
    declareImported();
  for (const DeclId member : source.declarations) {
    const Decl& decl = program[member];
    if (decl.kind != DeclKind::Global || decl.has(Trait::Static) || decl.has(Trait::GroupShared) || isConstant(member))
      continue;
    origin = decl.place;
    globalFor(program.selfTerm(member));
  }
  declareImported();
}

ValueId Specializer::entryArgument(ir::Builder& out, DeclId id, TermId term, bool isField) {
  const Decl& decl = program[id];
  const Name semantic = sema::semanticOf(program, id);
  const auto hasSemantic = [&](TermId field) {
    return static_cast<bool>(sema::semanticOf(program, program[field].decl));
  };
  const bool isStruct = program[term].kind == TermKind::Named && program[program[term].decl].kind == DeclKind::Struct;
  origin = decl.place;
  if (semantic && !decl.has(Trait::Uniform)) {
    out.function.parameters.push_back(
        {.type = types.of(term), .semantic = Name(semantic.text().upper()), .place = decl.place});
    return out.addParameter(out.function.body, types.of(term), decl.name);
  }
  if (isStruct && !decl.has(Trait::Uniform) && llvm::any_of(program.fieldsOf(term), hasSemantic)) {
    llvm::SmallVector<ValueId, 4> fields;
    for (const TermId field : program.fieldsOf(term))
      fields.push_back(entryArgument(out, program[field].decl, program.typeOf(field), true));
    return out.emit(types.of(term), ir::Op::Construct, fields);
  }
  if (isField)
    return out.zero(types.of(term));
  types.expose(term);
  const GlobalId global = module.globals.add({decl.name.str(), ir::GlobalKind::Parameter, types.of(term), decl.place});
  if (types.needsAttributes(types.of(term)))
    module.globals[global].attributes = attributesOf(program, id);
  return out.load(out.emit(module.types.pointer(types.of(term), ir::AddressSpace::Device), ir::Op::GlobalAddress, {},
                           {global.index}));
}

/// The statics that an initializer uses come first.
void Specializer::initialize(ir::Builder& out, GlobalId id, llvm::DenseSet<GlobalId>& done) {
  const ir::Global& global = module.globals[id];
  if (global.kind != ir::GlobalKind::Static || !done.insert(id).second)
    return;
  const ir::FunctionId initializer = initializers.lookup(id);
  if (initializer && !reached.contains(initializer))
    return;
  llvm::SmallVector<ir::FunctionId, 8> used(initializer ? 1 : 0, initializer);
  for (size_t i = 0; i < used.size(); ++i) {
    const ir::Function& function = module.functions[used[i]];
    ir::forEachInst(function, function.body, [&](ir::InstId instId) {
      const ir::Inst& inst = function.insts[instId];
      if (inst.op == ir::Op::Call && !llvm::is_contained(used, inst.callee))
        used.push_back(inst.callee);
      else if (inst.op == ir::Op::GlobalAddress)
        initialize(out, GlobalId(inst.immediates[0]), done);
    });
  }
  out.place = global.place;
  const bool isGroupId = global.name == "__groupId" && program.isInLibrary(global.place);
  const ValueId value = initializer ? out.call(global.type, initializer, {})
                        : isGroupId ? addGroupIdParameter(out, global.type)
                                    : out.zero(global.type);
  out.store(out.emit(module.types.pointer(global.type), ir::Op::GlobalAddress, {}, {id.index}), value);
}

void Specializer::initializeGlobals(ir::Builder& out) {
  llvm::DenseSet<GlobalId> done;
  for (uint32_t i = 0; i < module.globals.size(); ++i)
    initialize(out, GlobalId(i), done);
}

bool Specializer::addEntryPoint(TermId function) {
  const DeclId decl = program[function].decl;
  llvm::DenseSet<ModuleId> seen;
  declareParameters(main, seen);

  ir::EntryPoint entry{module.functions.add(
      {.name = program.print(function), .place = program[decl].place, .result = module.types.voidType()})};
  ir::Builder out(module.types, module.functions[entry.function]);
  out.block = out.function.body = out.newBlock();
  out.place = program[decl].place;
  llvm::SmallVector<ValueId, 4> arguments;
  for (const SignatureParameter& parameter : flatSignature(function).parameters) {
    arguments.push_back(entryArgument(out, parameter.decl, parameter.type, false));
    if (parameter.passing == Passing::In || parameter.passing == Passing::ConstRef)
      continue;
    const ValueId variable = out.variable(types.of(parameter.type));
    out.store(variable, std::exchange(arguments.back(), variable));
  }

  origin = program[decl].place;
  checkEntryPoint(function, Stage::Compute);
  if (const Place attribute = program.attributeOf(decl, Attr::NumThreads)) {
    int64_t threads = 1;
    for (const auto [size, argument] : llvm::zip(entry.groupSize, sema::integerArguments(program, decl, attribute))) {
      const Term& known = program[program.substitute(argument, function)];
      size = known.kind == TermKind::Integer ? std::clamp<int64_t>(known.value, 0, mostThreadsInGroup + 1) : 0;
      threads *= size;
    }
    if (threads < 1 || threads > mostThreadsInGroup)
      unsupported("a group size that is not a constant from 1 to " + std::to_string(mostThreadsInGroup) + " threads");
  }

  const ir::FunctionId kernel = functionFor(function);
  if (!defineReachable(kernel))
    return false;
  initializeGlobals(out);
  out.place = program[decl].place;
  out.call(module.functions[kernel].result, kernel, arguments);
  out.append({.op = ir::Op::Return});
  module.entryPoints.push_back(entry);
  return true;
}

} // namespace patois::specialize
